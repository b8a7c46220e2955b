//! Text to tokens. It refuses what would take naga too deep, and text that is not composed yet.

use std::ops::Range;

use super::Result;

use crate::wgsl::{Lines, limits};

pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// The comments on the lines above, and the one after it on its own line.
    pub above: Range<usize>,
    pub after: Option<&'a str>,
}

pub(crate) fn lex<'a>(text: &'a str, lines: &Lines) -> Result<Vec<Token<'a>>> {
    let mut tokens: Vec<Token<'a>> = Vec::new();
    let mut depth = Depth::default();
    let mut start = 0;
    // Where the line after the last token starts, once it has.
    let mut above = Some(0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let len = if let Some(len) = comment_len(rest) {
            if let (None, Some(last)) = (above, tokens.last_mut()) {
                last.after = Some(&rest[..len]);
            }
            len
        } else if first.is_whitespace() || matches!(first, '\u{200E}' | '\u{200F}') {
            above = above.or((first == '\n').then_some(start));
            first.len_utf8()
        } else {
            let is_number = first.is_ascii_digit();
            let is_word = |letter: char| {
                letter.is_alphanumeric()
                    || letter == '_'
                    || !letter.is_ascii() && !letter.is_whitespace()
                    || is_number && letter == '.'
            };
            let len =
                rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()).max(first.len_utf8());
            let token = &rest[..len];
            let is_import = token == "import"
                && depth.open.is_empty()
                && tokens.last().is_none_or(|last| matches!(last.text, ";" | "}"));
            if token == "#" || rest.starts_with("::") || is_import {
                let line: String =
                    rest.chars().take_while(|&letter| letter != '\n').take(60).collect();
                return Err(format!(
                    "`{}` at {} is for a composer such as naga_oil or WESL, and is no WGSL: pass the composed text",
                    line.trim(),
                    lines.at(start)
                ));
            }
            depth.step(token).map_err(|what| {
                format!("the shader at {} is past the limit of {what}", lines.at(start))
            })?;
            tokens.push(Token {
                text: token,
                start,
                above: above.take().unwrap_or(start)..start,
                after: None,
            });
            len
        };
        start += len;
    }
    depth
        .finish()
        .map_err(|what| format!("the shader at {} is past the limit of {what}", lines.at(start)))?;
    Ok(tokens)
}

/// The length of the comment that `text` starts with. Block comments nest.
fn comment_len(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(
            text.find(['\n', '\u{B}', '\u{C}', '\u{85}', '\u{2028}', '\u{2029}'])
                .unwrap_or(text.len()),
        );
    }
    text.strip_prefix("/*")?;
    let mut open = 0;
    let mut position = 0;
    while let Some(pair) = text.as_bytes().get(position..position + 2) {
        open += i32::from(pair == b"/*") - i32::from(pair == b"*/");
        position += if pair == b"/*" || pair == b"*/" { 2 } else { 1 };
        if open == 0 {
            return Some(position);
        }
    }
    Some(text.len())
}

/// An upper bound on the depth of the syntax tree.
#[derive(Default)]
struct Depth {
    open: Vec<Level>,
    current: Level,
    declarations: usize,
}

/// What is between two brackets. Its items end at `,` or `;`.
#[derive(Default)]
struct Level {
    operators: usize,
    /// Of the brackets in this item.
    deepest_inside: usize,
    deepest_item: usize,
}

impl Depth {
    /// The error names a limit and a cure.
    fn step(&mut self, token: &str) -> Result<()> {
        match token {
            "(" | "[" | "{" if self.open.len() == limits::NESTING => {
                return Err(format!(
                    "{} nested brackets: flatten it with `let` or a function",
                    limits::NESTING
                ));
            }
            "(" | "[" | "{" => {
                self.current.operators += usize::from(token != "{");
                self.open.push(std::mem::take(&mut self.current));
            }
            ")" | "]" | "}" => {
                self.end_item()?;
                let inside = self.current.deepest_item;
                self.current = self.open.pop().unwrap_or_default();
                self.current.deepest_inside = self.current.deepest_inside.max(inside);
            }
            "," | ";" => self.end_item()?,
            "else" | "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<" | ">" | "=" | "!"
            | "~" | "." => self.current.operators += 1,

            _ => {}
        }
        if self.open.is_empty() && matches!(token, ";" | "}") {
            self.end_item()?;
            self.declarations += 1;
            if self.declarations > limits::DECLARATIONS {
                return Err(format!(
                    "{} declarations: move the blocks to a file of their own",
                    limits::DECLARATIONS
                ));
            }
        }
        Ok(())
    }

    fn end_item(&mut self) -> Result<()> {
        let depth = self.current.operators + self.current.deepest_inside;
        self.current =
            Level { deepest_item: self.current.deepest_item.max(depth), ..Level::default() };
        match depth <= limits::CHAIN {
            true => Ok(()),
            false => {
                Err(format!("{} operators or `else`s in one statement: split it", limits::CHAIN))
            }
        }
    }

    /// naga builds the tree of a text that is cut short too, before it finds that out.
    fn finish(&mut self) -> Result<()> {
        (0..=self.open.len()).try_for_each(|_| self.step(")"))
    }
}
