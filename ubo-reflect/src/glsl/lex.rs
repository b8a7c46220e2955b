//! Text to lines of tokens. Any text is accepted but a comment that never ends.

use super::errors::Unreadable;
use super::guess::Trace;
use crate::prelude::*;
use crate::{Location, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Word,
    Number,
    /// An operator, a quoted string or a stray character.
    Other,
    /// Marks the place of a directive that was skipped, which has this index.
    Skipped(u32),
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub text: Arc<str>,
    pub at: Location,
    pub after_space: bool,
    /// The comment above this token, or for a `;` or `,` the one after it on its line.
    pub comment: Option<Arc<str>>,
    /// A macro's name that came out of that macro, and so is never expanded.
    pub inert: bool,
    /// The host's macro whose value this is a part of.
    pub from_host: Option<Arc<str>>,
    pub trace: Trace,
}

// A reading holds up to three copies of its tokens, which at the limit must fit in 2 GB.
const _: () = assert!(size_of::<Token>() <= 120);

impl Token {
    pub fn new(kind: Kind, text: &str, at: &Location) -> Token {
        Token {
            kind,
            text: text.into(),
            at: at.clone(),
            after_space: true,
            comment: None,
            inert: false,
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

/// Tokens as they were written, for messages and file names.
pub(super) fn spell(tokens: &[Token]) -> String {
    let pieces =
        tokens.iter().flat_map(|token| [if token.after_space { " " } else { "" }, &token.text]);
    pieces.skip(1).collect()
}

/// The tokens of a macro's value, or of two tokens that are pasted together.
pub(super) fn lex_piece(text: &str, file: &Arc<str>) -> Result<Vec<Token>> {
    Ok(lex(text, file, true)?.0.concat())
}

/// The lines that have tokens, and the first `//` comment that ends in a `\`. A line goes on after
/// a final `\` and across a block comment, but such a comment only if `comments_continue`.
pub(super) fn lex(
    text: &str,
    file: &Arc<str>,
    comments_continue: bool,
) -> Result<(Vec<Vec<Token>>, Option<Location>)> {
    let mut continued = None;
    let (text, splices) = splice(text);
    let mut splices = splices.iter().copied().peekable();
    let mut lines = Vec::new();
    let mut line = Vec::<Token>::new();
    let mut at = Location { file: file.clone(), line: 1, is_imported: false };
    let mut start = 0;
    let mut after_space = true;
    let mut line_is_blank = true;
    let mut above = String::new();
    while let Some(first) = text[start..].chars().next() {
        while splices.next_if(|&splice| splice <= start).is_some() {
            at.line += 1;
        }
        let rest = &text[start..];
        let mut comment = None;
        let len = if first == '\n' {
            at.line += 1;
            if line_is_blank || line.first().is_some_and(|first| first.is("#")) {
                above.clear();
            }
            end_line(&mut line, &mut lines);
            line_is_blank = true;
            1
        } else if first.is_whitespace() || matches!(first, '\u{FEFF}' | '\u{200B}' | '\0' | '\x1A')
        {
            first.len_utf8()
        } else if rest.starts_with("//") {
            let mut len = rest.find('\n').unwrap_or(rest.len());
            if let Some(splice) = splices
                .clone()
                .find(|&splice| splice >= start + 2)
                .filter(|&splice| splice < start + len)
            {
                continued.get_or_insert_with(|| at.clone());
                if !comments_continue {
                    len = splice - start;
                    end_line(&mut line, &mut lines);
                }
            }
            comment = Some(&rest[..len]);
            len
        } else if let Some(body) = rest.strip_prefix("/*") {
            let Some(end) = body.find("*/") else {
                let what = "the comment".into();
                return Err(Unreadable::Open { what, at, ends: "ends", end: "*/" }.into());
            };
            at.line += body[..end].matches('\n').count();
            comment = Some(&body[..end]);
            end + 4
        } else {
            let (kind, len) = token(rest, first);
            let comment = (!above.is_empty()).then(|| std::mem::take(&mut above).trim().into());
            line.push(Token { after_space, comment, ..Token::new(kind, &rest[..len], &at) });
            start += len;
            after_space = false;
            line_is_blank = false;
            continue;
        };
        if let Some(comment) = comment {
            let words = comment
                .lines()
                .map(|line| line.trim().trim_start_matches(['/', '*', '!', '<']).trim());
            let words = words.collect::<Vec<_>>().join(" ");
            match line.last_mut() {
                Some(last) if last.is(";") || last.is(",") => {
                    last.comment = Some(words.trim().into())
                }
                Some(_) => {}
                None => above.extend([" ", &words]),
            }
            line_is_blank = false;
        }
        start += len;
        after_space = true;
    }
    end_line(&mut line, &mut lines);
    Ok((lines, continued))
}

/// Tokens are large and most lines are short, so a line keeps no spare room.
fn end_line(line: &mut Vec<Token>, lines: &mut Vec<Vec<Token>>) {
    if !line.is_empty() {
        line.shrink_to_fit();
        lines.push(std::mem::take(line));
    }
}

/// Joins continued lines, and gives the places of the joins.
fn splice(text: &str) -> (String, Vec<usize>) {
    let mut joined = String::with_capacity(text.len());
    let mut splices = Vec::new();
    for piece in text.split("\\\n") {
        joined.push_str(piece);
        splices.push(joined.len());
    }
    splices.pop();
    (joined, splices)
}

fn token(rest: &str, first: char) -> (Kind, usize) {
    let bytes = rest.as_bytes();
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let is_number = |&at: &usize| match bytes[at] {
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E') && !is_hex,
        byte => is_word(byte) || byte == b'.',
    };
    match bytes {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            (Kind::Number, (0..bytes.len()).take_while(is_number).count())
        }
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            (Kind::Word, bytes.iter().take_while(|&&byte| is_word(byte)).count())
        }
        [b'"', ..] => match rest[1..].find(['"', '\n']) {
            Some(end) if bytes[end + 1] == b'"' => (Kind::Other, end + 2),
            _ => (Kind::Other, 1),
        },
        [b'<' | b'>' | b'=' | b'!', b'=', ..] => (Kind::Other, 2),
        [a @ (b'<' | b'>' | b'&' | b'|' | b'^' | b'#'), b, ..] if a == b => (Kind::Other, 2),
        _ => (Kind::Other, first.len_utf8()),
    }
}

/// The index of the `close` that matches the first `open`.
pub(super) fn closing(tokens: &[Token], open: &str, close: &str) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|token| {
        depth += isize::from(token.is(open)) - isize::from(token.is(close));
        depth == 0 && token.is(close)
    })
}

/// Splits at each `separator` that is outside all brackets.
pub(super) fn split<'a>(
    tokens: &'a [Token],
    separator: &'a str,
) -> impl Iterator<Item = &'a [Token]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += isize::from(token.is_any(&["(", "[", "{"]));
        depth -= isize::from(token.is_any(&[")", "]", "}"]));
        depth == 0 && token.is(separator)
    })
}
