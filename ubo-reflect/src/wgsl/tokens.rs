//! Text to tokens. The loops go byte by byte, since a macro runs them unoptimised.

use std::sync::Arc;

#[derive(Clone, Copy, Default)]
pub(super) struct Token<'a> {
    /// Empty at the end.
    pub text: &'a str,
    /// The white space and comments before it.
    pub before: &'a str,
    pub line: u32,
    /// An index into the shader's files.
    pub file: u32,
    /// If it is not certain that the token is there: an index into the reasons.
    pub doubt: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    at: usize,
    pub line: u32,
    file: u32,
    /// The line of a `/*` that never ends.
    pub open_comment: Option<u32>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, file: u32) -> Cursor<'a> {
        Cursor { text, at: 0, line: 1, file, open_comment: None }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The last `len` bytes that were read.
    pub fn behind(&self, len: usize) -> &'a str {
        &self.text[self.at - len..self.at]
    }

    pub fn next(&mut self) -> Token<'a> {
        let before = self.blank();
        Token { before, ..self.take(token_len(self.rest())) }
    }

    /// The next `len` bytes as one token. They hold no line break.
    pub fn take(&mut self, len: usize) -> Token<'a> {
        self.at += len;
        Token { text: self.behind(len), before: "", line: self.line, file: self.file, doubt: None }
    }

    /// The next token, if it is on this line.
    pub fn next_on_line(&mut self) -> Option<Token<'a>> {
        let mut ahead = self.clone();
        let token = Some(ahead.next()).filter(|it| it.line == self.line && !it.text.is_empty())?;
        *self = ahead;
        Some(token)
    }

    /// Skips white space and comments, and returns them.
    pub fn blank(&mut self) -> &'a str {
        let (start, bytes) = (self.at, self.text.as_bytes());
        while self.at < bytes.len() {
            match bytes[self.at] {
                b'\n' => (self.line, self.at) = (self.line + 1, self.at + 1),
                b' ' | b'\t' | 0x0B | 0x0C => self.at += 1,
                b'/' if self.comment() => {}
                0xC2 | 0xE2 | 0xEF => match self.rest().chars().next().filter(|it| is_blank(*it)) {
                    Some(blank) => self.at += blank.len_utf8(),
                    None => break,
                },
                _ => break,
            }
        }
        &self.text[start..self.at]
    }

    /// Skips to the next brace, `#` or quote that is in no comment. Calls `on_member` with each
    /// name on the way that follows a dot.
    pub fn skip_code(&mut self, mut on_member: impl FnMut(&str)) {
        let bytes = self.text.as_bytes();
        while self.at < bytes.len() {
            match bytes[self.at] {
                b'{' | b'}' | b'#' | b'"' => return,
                b'/' if self.comment() => {}
                b'\n' => (self.line, self.at) = (self.line + 1, self.at + 1),
                b'.' => {
                    self.at += 1;
                    self.blank();
                    on_member(&self.rest()[..token_len(self.rest())]);
                }
                _ => self.at += 1,
            }
        }
    }

    /// Whether a `#` is next, and is the first thing on its line.
    pub fn is_at_directive(&self) -> bool {
        let before = || self.text[..self.at].trim_end_matches([' ', '\t']);
        self.text.as_bytes().get(self.at) == Some(&b'#')
            && (before().is_empty() || before().ends_with('\n') || before().ends_with("*/"))
    }

    /// Skips a comment, if one is next. Block comments nest.
    fn comment(&mut self) -> bool {
        let mut rest = &self.text.as_bytes()[self.at..];
        match rest {
            [b'/', b'/', ..] => loop {
                rest = match rest {
                    [] | [b'\n' | 0x0B | 0x0C, ..] => break,
                    [0xC2, 0x85, ..] | [0xE2, 0x80, 0xA8 | 0xA9, ..] => break,
                    [_, rest @ ..] => rest,
                };
            },
            [b'/', b'*', inside @ ..] => {
                let (mut depth, line) = (1, self.line);
                rest = inside;
                while depth > 0 {
                    (depth, rest) = match rest {
                        [b'/', b'*', rest @ ..] => (depth + 1, rest),
                        [b'*', b'/', rest @ ..] => (depth - 1, rest),
                        [byte, rest @ ..] => {
                            self.line += (*byte == b'\n') as u32;
                            (depth, rest)
                        }
                        [] => {
                            self.open_comment = Some(line);
                            break;
                        }
                    };
                }
            }
            _ => return false,
        }
        self.at = self.text.len() - rest.len();
        true
    }
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200E}' | '\u{200F}' | '\u{FEFF}')
}

/// The length of the letters, digits and underscores that `text` starts with.
fn word_len(text: &str) -> usize {
    let (mut len, bytes) = (0, text.as_bytes());
    while len < bytes.len() {
        len += match bytes[len] {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => 1,
            0x80.. => match text[len..].chars().next() {
                Some(letter) if !is_blank(letter) => letter.len_utf8(),
                _ => break,
            },
            _ => break,
        };
    }
    len
}

fn token_len(text: &str) -> usize {
    match text.as_bytes() {
        [] => 0,
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number_len(text.as_bytes()),
        [b':', b':', ..] | [b'<', b'<', ..] | [b'>', b'>', ..] | [b'&', b'&', ..] => 2,
        [b'|', b'|', ..] | [b'<' | b'>' | b'=' | b'!', b'=', ..] => 2,
        [b'"', rest @ ..] => match rest.iter().position(|byte| matches!(byte, b'"' | b'\n')) {
            Some(end) if rest[end] == b'"' => end + 2,
            _ => 1,
        },
        [b'#' | b'$' | b'{', ..] => placeholder(text).map_or(1, |(.., len)| len),
        _ => word_len(text).max(1),
    }
}

fn number_len(bytes: &[u8]) -> usize {
    let exponent = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let is_inside = |&at: &usize| match bytes[at] {
        b'+' | b'-' => bytes[at - 1].to_ascii_lowercase() == exponent,
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    1 + (1..bytes.len()).take_while(is_inside).count()
}

/// The name, the suffix and the length of the `#{N}u`, `#N`, `${N}` or `{{ N }}` that `text` starts
/// with. The host replaces it with a value.
pub(super) fn placeholder(text: &str) -> Option<(&str, &str, usize)> {
    let (name, len) = match text.as_bytes() {
        [b'#', b'{', ..] => enclosed_name(text, "}")?,
        [b'$' | b'{', b'{', ..] => template(text)?,
        [b'#' | b'$', ..] => match word_len(&text[1..]) {
            0 => return None,
            len => (&text[1..=len], 1 + len),
        },
        _ => return None,
    };
    let suffix = &text[len..][..word_len(&text[len..])];
    Some((name, suffix, len + suffix.len()))
}

/// The name and the length of the `${N}` or `{{ N }}` that `text` starts with.
pub(super) fn template(text: &str) -> Option<(&str, usize)> {
    match text.as_bytes() {
        [b'$', b'{', ..] => enclosed_name(text, "}"),
        [b'{', b'{', ..] => enclosed_name(text, "}}"),
        _ => None,
    }
}

/// The name between the first two bytes of `text` and `close`, and where that ends.
fn enclosed_name<'t>(text: &'t str, close: &str) -> Option<(&'t str, usize)> {
    let inside = text[2..].trim_start_matches(' ');
    let (name, after) = inside.split_at(word_len(inside));
    let after = after.trim_start_matches(' ').strip_prefix(close).filter(|_| !name.is_empty())?;
    Some((name, text.len() - after.len()))
}

/// Whether `text` is one name, or one number with no sign or point.
pub(super) fn is_word(text: &str) -> bool {
    !text.is_empty() && word_len(text) == text.len()
}

pub(super) fn is_name(text: &str) -> bool {
    matches!(text.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..])
}

/// How many of `tokens` make the name or the path `a::b::c` that they start with.
pub(super) fn path_len(tokens: &[Token<'_>]) -> usize {
    let mut len = 1;
    while len + 1 < tokens.len() && tokens[len].text == "::" {
        len += 2;
    }
    len
}

/// Splits the `@name(arguments)` that `tokens` start with. The last part is what follows it.
pub(super) fn attribute<'t, 'a>(
    tokens: &'t [Token<'a>],
) -> Option<(&'t Token<'a>, &'t [Token<'a>], &'t [Token<'a>])> {
    let [Token { text: "@", .. }, name, rest @ ..] = tokens else { return None };
    let [Token { text: "(", .. }, inside @ ..] = rest else { return Some((name, &[], rest)) };
    let mut depth = 1;
    let close = inside.iter().position(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        // No argument holds these, so an attribute that is never closed costs little.
        depth == 0 || matches!(token.text, "@" | ";")
    });
    Some(match close.filter(|_| depth == 0) {
        Some(close) => (name, &inside[..close], &inside[close + 1..]),
        None => (name, &[], rest),
    })
}

/// The comment beside a member, or else the one above it. `next` is the token after the member.
pub(super) fn comment_of(first: &Token<'_>, next: Option<&Token<'_>>) -> Option<Arc<str>> {
    let beside = next.and_then(|next| words(next.before.split('\n').next()?));
    beside.or_else(|| words(first.before.split_once('\n')?.1))
}

/// Comments, without their marks.
fn words(comments: &str) -> Option<Arc<str>> {
    let lines = comments.trim_start().lines();
    let lines = lines
        .map(|line| line.trim().trim_start_matches(['/', '*', '!']).trim_end_matches("*/").trim());
    let words = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    (!words.is_empty()).then(|| words.into())
}
