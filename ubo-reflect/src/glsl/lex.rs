//! Splits the text of one file into lines of tokens, and has helpers for slices of tokens.
//!
//! Lines are kept apart because a directive ends with its line. A line continues after a final `\`
//! and across a block comment. Comments give no tokens, but their words are attached to a nearby
//! token, so that they can document a generated Rust field:
//!
//! ```glsl
//! // In metres.          <- kept on `float`
//! float radius; // > 0   <- kept on `;`
//! ```
//!
//! The only error is a block comment that never ends. Any other character becomes a token, since
//! text that no block depends on must not stop the reading.

use super::errors::GlslError;
use super::guess::Trace;
use crate::prelude::*;
use crate::{Location, Result};

/// The class of a token, as far as its spelling tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TokenKind {
    /// An identifier or a keyword.
    Word,
    Number,
    /// An operator, a quoted string or a stray character.
    Other,
    /// A marker with no text, which the preprocessor leaves where it skipped a directive. The
    /// number is an index into its list of skipped directives.
    Skipped(u32),
}

/// One token. The lexer gives its text and position, and the preprocessor fills in `is_inert`,
/// `from_host` and `trace`.
#[derive(Clone, Debug)]
pub(super) struct GlslToken {
    pub kind: TokenKind,
    pub text: Arc<str>,
    pub at: Location,
    /// Whether white space or a comment comes directly before the token. That tells `#define F(x)`
    /// from `#define F (x)`.
    pub after_space: bool,
    /// The comment above this token, or for a `;` or `,` the one after it on its line.
    pub comment: Option<Arc<str>>,
    /// Whether this is a macro's name that came out of that same macro. As in C, such a name is
    /// never expanded, so `#define N N` does not loop.
    pub is_inert: bool,
    /// If the token comes from the value of a macro that the host defines, the name of that macro.
    pub from_host: Option<Arc<str>>,
    /// The guesses that could change this token.
    pub trace: Trace,
}

// A reading holds up to three copies of its tokens. With `limits::TOKENS` of them, those must fit
// in 2 GB.
const _: () = assert!(size_of::<GlslToken>() <= 120);

/// The tokens of a file, line by line. No line is empty.
pub(super) type TokenLines = Vec<Vec<GlslToken>>;

impl GlslToken {
    pub fn new(kind: TokenKind, text: &str, at: &Location) -> GlslToken {
        GlslToken {
            kind,
            text: text.into(),
            at: at.clone(),
            after_space: true,
            comment: None,
            is_inert: false,
            from_host: None,
            trace: Trace::default(),
        }
    }

    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&&*self.text)
    }
}

/// Joins `tokens` into text again, with one space wherever the source had any. This is for messages
/// and file names.
pub(super) fn spell(tokens: &[GlslToken]) -> String {
    let pieces =
        tokens.iter().flat_map(|token| [if token.after_space { " " } else { "" }, &token.text]);
    pieces.skip(1).collect()
}

/// Lexes text that is not a whole file, such as a macro's value or two tokens that `##` pastes
/// together, into one flat list.
pub(super) fn lex_piece(text: &str, file: &Arc<str>) -> Result<Vec<GlslToken>> {
    Ok(lex(text, file, true)?.0.concat())
}

/// Returns the lines of `text` that have tokens, and the location of the first `//` comment that
/// ends in a `\`.
///
/// Compilers differ on whether such a comment takes in the next line. Here it does so only if
/// `comments_continue`.
pub(super) fn lex(
    text: &str,
    file: &Arc<str>,
    comments_continue: bool,
) -> Result<(TokenLines, Option<Location>)> {
    let mut first_continued_comment = None;
    let (text, joins) = join_continued_lines(text);
    let mut joins = joins.iter().copied().peekable();
    let mut lines = Vec::new();
    let mut line = Vec::<GlslToken>::new();
    let mut at = Location { file: file.clone(), line: 1, is_imported: false };
    let mut start = 0;
    let mut after_space = true;
    let mut line_is_blank = true;
    let mut comment_above = String::new();

    while let Some(first) = text[start..].chars().next() {
        // Each removed `\` and line break still counts as a line of the file.
        while joins.next_if(|&join| join <= start).is_some() {
            at.line += 1;
        }

        // A token is added at once. For anything else, `len` is the number of bytes to skip.
        let rest = &text[start..];
        let mut comment = None;
        let len = if first == '\n' {
            at.line += 1;
            // A comment documents nothing that follows a blank line or a directive.
            if line_is_blank || line.first().is_some_and(|first| first.is("#")) {
                comment_above.clear();
            }
            end_line(&mut line, &mut lines);
            line_is_blank = true;
            1
        } else if is_blank(first) {
            first.len_utf8()
        } else if rest.starts_with("//") {
            let mut len = rest.find('\n').unwrap_or(rest.len());
            // A join inside the comment means that its line ended in a `\`.
            if let Some(join) = joins
                .clone()
                .find(|&join| join >= start + "//".len())
                .filter(|&join| join < start + len)
            {
                first_continued_comment.get_or_insert_with(|| at.clone());
                if !comments_continue {
                    len = join - start;
                    end_line(&mut line, &mut lines);
                }
            }
            comment = Some(&rest[..len]);
            len
        } else if let Some(body) = rest.strip_prefix("/*") {
            let Some(end) = body.find("*/") else {
                let what = "the comment".into();
                return Err(GlslError::Open { what, at, ends: "ends", end: "*/" }.into());
            };
            at.line += body[..end].matches('\n').count();
            comment = Some(&body[..end]);
            "/*".len() + end + "*/".len()
        } else {
            let (kind, len) = next_token(rest, first);
            let comment = (!comment_above.is_empty())
                .then(|| std::mem::take(&mut comment_above).trim().into());
            line.push(GlslToken {
                after_space,
                comment,
                ..GlslToken::new(kind, &rest[..len], &at)
            });
            start += len;
            after_space = false;
            line_is_blank = false;
            continue;
        };

        if let Some(comment) = comment {
            let words = comment_words(comment);
            match line.last_mut() {
                Some(last) if last.is(";") || last.is(",") => {
                    last.comment = Some(words.trim().into())
                }
                Some(_) => {}
                None => comment_above.extend([" ", &words]),
            }
            line_is_blank = false;
        }
        start += len;
        after_space = true;
    }
    end_line(&mut line, &mut lines);
    Ok((lines, first_continued_comment))
}

/// Whether `letter` is white space, or one of the invisible characters that editors leave in files:
/// a byte-order mark, a zero-width space, a NUL, or the end-of-file mark of DOS.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{FEFF}' | '\u{200B}' | '\0' | '\x1A')
}

/// The text of `comment` on one line, without the marks that start its lines, such as `///<`.
fn comment_words(comment: &str) -> String {
    let lines =
        comment.lines().map(|line| line.trim().trim_start_matches(['/', '*', '!', '<']).trim());
    lines.collect::<Vec<_>>().join(" ")
}

/// Moves `line` to the end of `lines`, unless it is empty. Tokens are large and most lines are
/// short, so the line gives up its spare capacity first.
fn end_line(line: &mut Vec<GlslToken>, lines: &mut TokenLines) {
    if !line.is_empty() {
        line.shrink_to_fit();
        lines.push(std::mem::take(line));
    }
}

/// Removes each `\` that ends a line, together with the line break. Also returns the byte offset of
/// each such join in the new text.
fn join_continued_lines(text: &str) -> (String, Vec<usize>) {
    let mut joined = String::with_capacity(text.len());
    let mut joins = Vec::new();
    for piece in text.split("\\\n") {
        joined.push_str(piece);
        joins.push(joined.len());
    }
    joins.pop();
    (joined, joins)
}

/// The kind and the length in bytes of the token that `rest` starts with. `first` is its first
/// character.
fn next_token(rest: &str, first: char) -> (TokenKind, usize) {
    let bytes = rest.as_bytes();
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    // As in C's preprocessor, a number takes in all letters and points that follow. A sign belongs
    // to it only in an exponent: `1e+2` is one token, and `0x1e+2` is three.
    let is_in_number = |&at: &usize| match bytes[at] {
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E') && !is_hex,
        byte => is_word(byte) || byte == b'.',
    };
    match bytes {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            (TokenKind::Number, (0..bytes.len()).take_while(is_in_number).count())
        }
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            (TokenKind::Word, bytes.iter().take_while(|&&byte| is_word(byte)).count())
        }
        // A quote that is not closed on its line is a stray character.
        [b'"', ..] => match rest[1..].find(['"', '\n']) {
            Some(end) if bytes[end + 1] == b'"' => (TokenKind::Other, end + 2),
            _ => (TokenKind::Other, 1),
        },
        [b'<' | b'>' | b'=' | b'!', b'=', ..] => (TokenKind::Other, 2),
        [a @ (b'<' | b'>' | b'&' | b'|' | b'^' | b'#'), b, ..] if a == b => (TokenKind::Other, 2),
        _ => (TokenKind::Other, first.len_utf8()),
    }
}

/// The index of the `close` bracket that matches the first `open` bracket in `tokens`.
pub(super) fn closing(tokens: &[GlslToken], open: &str, close: &str) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|token| {
        depth += isize::from(token.is(open)) - isize::from(token.is(close));
        depth == 0 && token.is(close)
    })
}

/// Splits `tokens` at each `separator` that is outside all brackets, so `a, f(b, c)` has two
/// pieces.
pub(super) fn split<'a>(
    tokens: &'a [GlslToken],
    separator: &'a str,
) -> impl Iterator<Item = &'a [GlslToken]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += isize::from(token.is_any(&["(", "[", "{"]));
        depth -= isize::from(token.is_any(&[")", "]", "}"]));
        depth == 0 && token.is(separator)
    })
}
