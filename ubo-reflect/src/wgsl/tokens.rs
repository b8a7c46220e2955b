//! Splits WGSL text into tokens, and has helpers that recognise small groups of them.
//!
//! A [`TextCursor`] gives one token at a time, as a slice of the text. It never fails: a character
//! that WGSL lacks is a token of its own. A *placeholder*, which the host or a composer replaces
//! with a value, is one token too:
//!
//! ```text
//! array<f32, #{COUNT}u>   gives   array  <  f32  ,  #{COUNT}u  >
//! ```
//!
//! The main loops go byte by byte, since a procedural macro runs them unoptimised.

use std::sync::Arc;

// WGSL counts these two as line breaks, so they end a `//` comment. Line numbers count only `\n`.
const VERTICAL_TAB: u8 = 0x0B;
const FORM_FEED: u8 = 0x0C;

/// One token, and where it came from. It has no kind: readers look at its text.
#[derive(Clone, Copy, Default)]
pub(super) struct WgslToken<'a> {
    /// The token as it is written. It is empty at the end of the text.
    pub text: &'a str,
    /// The white space and comments between the previous token and this one.
    pub before: &'a str,
    pub line: u32,
    /// An index into the shader's list of files.
    pub file: u32,
    /// `Some` if the token is under an `#if` that cannot be decided, and so may not be there. It is
    /// an index into the shader's list of such doubts.
    pub doubt: Option<u32>,
}

/// A position in one file's text. Clone it to look ahead.
#[derive(Clone)]
pub(super) struct TextCursor<'a> {
    text: &'a str,
    /// The offset of the next byte to read.
    at: usize,
    pub line: u32,
    file: u32,
    /// The line of a `/*` that never ends, once the cursor has passed one.
    pub open_comment: Option<u32>,
}

impl<'a> TextCursor<'a> {
    pub fn new(text: &'a str, file: u32) -> TextCursor<'a> {
        TextCursor { text, at: 0, line: 1, file, open_comment: None }
    }

    /// The text that has not been read yet.
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The last `len` bytes that were read.
    pub fn behind(&self, len: usize) -> &'a str {
        &self.text[self.at - len..self.at]
    }

    /// Skips white space and comments, and takes the next token.
    pub fn next(&mut self) -> WgslToken<'a> {
        let before = self.skip_blank();
        WgslToken { before, ..self.take(token_len(self.rest())) }
    }

    /// Takes the next `len` bytes as one token. They must hold no line break.
    pub fn take(&mut self, len: usize) -> WgslToken<'a> {
        self.at += len;
        WgslToken {
            text: self.behind(len),
            before: "",
            line: self.line,
            file: self.file,
            doubt: None,
        }
    }

    /// The next token, if it is on this line.
    pub fn next_on_line(&mut self) -> Option<WgslToken<'a>> {
        let mut ahead = self.clone();
        let token = Some(ahead.next()).filter(|it| it.line == self.line && !it.text.is_empty())?;
        *self = ahead;
        Some(token)
    }

    /// Skips white space and comments, and returns them.
    pub fn skip_blank(&mut self) -> &'a str {
        let (start, bytes) = (self.at, self.text.as_bytes());
        while self.at < bytes.len() {
            match bytes[self.at] {
                b'\n' => (self.line, self.at) = (self.line + 1, self.at + 1),
                b' ' | b'\t' | VERTICAL_TAB | FORM_FEED => self.at += 1,
                b'/' if self.skip_comment() => {}
                // Each blank that ends a word is skipped here, so that no token starts with one.
                0x80.. => match self.rest().chars().next().filter(|it| is_blank(*it)) {
                    Some(blank) => self.at += blank.len_utf8(),
                    None => break,
                },
                _ => break,
            }
        }
        &self.text[start..self.at]
    }

    /// Skips quickly to the next brace, `#` or quote outside comments. That is all that matters of
    /// a function's body, or of text that is switched off.
    ///
    /// On the way it calls `on_member` with each name that follows a dot. Those show which members
    /// the code really uses, and which are only padding.
    pub fn skip_code(&mut self, mut on_member: impl FnMut(&str)) {
        let bytes = self.text.as_bytes();
        while self.at < bytes.len() {
            match bytes[self.at] {
                b'{' | b'}' | b'#' | b'"' => return,
                b'/' if self.skip_comment() => {}
                b'\n' => (self.line, self.at) = (self.line + 1, self.at + 1),
                b'.' => {
                    self.at += 1;
                    self.skip_blank();
                    on_member(&self.rest()[..token_len(self.rest())]);
                }
                _ => self.at += 1,
            }
        }
    }

    /// Whether a `#` is next, and comes first on its line or directly after a block comment.
    pub fn is_at_directive(&self) -> bool {
        let before = || self.text[..self.at].trim_end_matches([' ', '\t']);
        self.text.as_bytes().get(self.at) == Some(&b'#')
            && (before().is_empty() || before().ends_with('\n') || before().ends_with("*/"))
    }

    /// Skips a comment if one is next, and returns whether it did. WGSL's block comments nest.
    fn skip_comment(&mut self) -> bool {
        let mut rest = &self.text.as_bytes()[self.at..];
        match rest {
            [b'/', b'/', ..] => loop {
                rest = match rest {
                    [] | [b'\n' | VERTICAL_TAB | FORM_FEED, ..] => break,
                    // These are WGSL's other line breaks: U+0085, U+2028 and U+2029.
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

/// Whether `letter` separates tokens: white space, one of the two direction marks that WGSL counts
/// as blank, or a byte-order mark.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200E}' | '\u{200F}' | '\u{FEFF}')
}

/// The length of the letters, digits and underscores that `text` starts with.
fn word_len(text: &str) -> usize {
    let (mut len, bytes) = (0, text.as_bytes());
    while len < bytes.len() {
        len += match bytes[len] {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => 1,
            // Any character outside ASCII counts as a letter, unless it is blank.
            0x80.. => match text[len..].chars().next() {
                Some(letter) if !is_blank(letter) => letter.len_utf8(),
                _ => break,
            },
            _ => break,
        };
    }
    len
}

/// The length in bytes of the token that `text` starts with.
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

/// The length of the number that `bytes` start with, including its suffix. A sign belongs to it
/// only after the letter of an exponent, as in `1e-3` or `0x1p-3`.
fn number_len(bytes: &[u8]) -> usize {
    let exponent = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let is_inside = |&at: &usize| match bytes[at] {
        b'+' | b'-' => bytes[at - 1].to_ascii_lowercase() == exponent,
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    1 + (1..bytes.len()).take_while(is_inside).count()
}

/// If `text` starts with a placeholder, such as `#{N}`, `#N`, `$N`, `${N}` or `{{ N }}`, returns
/// the name in it, any suffix that touches it, and the length of the whole. `#{N}u` gives
/// `("N", "u", 5)`.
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

/// If `text` starts with `${N}` or `{{ N }}`, returns the name and the length of the whole. These
/// are the placeholders that may stand for any text, and not only for a value.
pub(super) fn template(text: &str) -> Option<(&str, usize)> {
    match text.as_bytes() {
        [b'$', b'{', ..] => enclosed_name(text, "}"),
        [b'{', b'{', ..] => enclosed_name(text, "}}"),
        _ => None,
    }
}

/// The name between a two-byte opening, which `text` starts with, and `close`. Also returns the
/// offset after `close`.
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

/// Whether the token `text` is an identifier or a keyword, going by its first character.
pub(super) fn is_name(text: &str) -> bool {
    matches!(text.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..])
}

/// How many of `tokens` make the name or the path `a::b::c` that they start with.
pub(super) fn path_len(tokens: &[WgslToken<'_>]) -> usize {
    let mut len = 1;
    while len + 1 < tokens.len() && tokens[len].text == "::" {
        len += 2;
    }
    len
}

/// If `tokens` start with `@name` or `@name(arguments)`, returns the name, the arguments and the
/// tokens that follow. If the parenthesis never closes, there are no arguments.
pub(super) fn attribute<'t, 'a>(
    tokens: &'t [WgslToken<'a>],
) -> Option<(&'t WgslToken<'a>, &'t [WgslToken<'a>], &'t [WgslToken<'a>])> {
    let [WgslToken { text: "@", .. }, name, rest @ ..] = tokens else { return None };
    let [WgslToken { text: "(", .. }, inside @ ..] = rest else { return Some((name, &[], rest)) };
    let mut depth = 1;
    let close = inside.iter().position(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        // No argument holds these tokens, so the search for a missing `)` can stop at them.
        depth == 0 || matches!(token.text, "@" | ";")
    });
    Some(match close.filter(|_| depth == 0) {
        Some(close) => (name, &inside[..close], &inside[close + 1..]),
        None => (name, &[], rest),
    })
}

/// The comment that documents a member: the one after it on its line, or else those above it.
/// `first` is the member's first token, and `next` is the token after the member.
pub(super) fn comment_of(first: &WgslToken<'_>, next: Option<&WgslToken<'_>>) -> Option<Arc<str>> {
    let beside = next.and_then(|next| words(next.before.split('\n').next()?));
    beside.or_else(|| words(first.before.split_once('\n')?.1))
}

/// The text of `comments` on one line, without the marks that make them comments.
fn words(comments: &str) -> Option<Arc<str>> {
    let lines = comments.trim_start().lines();
    let lines = lines
        .map(|line| line.trim().trim_start_matches(['/', '*', '!']).trim_end_matches("*/").trim());
    let words = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    (!words.is_empty()).then(|| words.into())
}
