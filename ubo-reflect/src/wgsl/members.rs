//! Finds which of a struct's members are there, before any of them is read.

use std::ops::Range;

use super::conditions::{Chain, Truth};
use super::directives::Text;
use super::tokens::{Token, attribute};
use crate::fault::Result;

/// The tokens of each member in `body`, with its attributes and its comma, less those that an `@if`
/// switches off. `body` has the struct's braces. Fails if only the host could tell.
pub(super) fn present(text: &Text<'_>, body: Range<usize>) -> Result<Vec<Range<usize>>> {
    let (mut members, mut chain) = (Vec::new(), Chain::default());
    let mut start = body.start + 1;
    while start < body.end && text.tokens[start].text != "}" {
        let (mut rest, mut is_on) = (&text.tokens[start..body.end], true);
        while let Some((name, arguments, after)) = attribute(rest) {
            match text.settings.attribute(name.text, arguments, || text.at(name), &mut chain) {
                Some(Truth::Unsure(doubt, _)) => return Err(doubt),
                truth => is_on &= !matches!(truth, Some(Truth::No)),
            }
            rest = after;
        }
        let member = &rest[..member_len(rest)];
        let end = body.end - rest.len() + member.len();
        // What is not one name, a colon and a type may hide other members. So it is kept, and
        // reading it is an error.
        let is_whole = member.iter().rposition(|token| token.text == ":") == Some(1);
        members.extend((is_on || !is_whole).then_some(start..end));
        start = end;
    }
    Ok(members)
}

/// How many of `tokens` come before the struct's closing brace, or up to and with the next comma
/// outside any brackets.
fn member_len(tokens: &[Token<'_>]) -> usize {
    let (mut parentheses, mut templates) = (0, 0);
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "}" => return index,
            "(" | "[" => parentheses += 1,
            ")" | "]" => parentheses -= 1,
            _ if parentheses > 0 => {}
            "<" => templates += 1,
            ">" => templates -= 1,
            ">>" => templates -= 2,
            "," if templates <= 0 => return index + 1,
            _ => {}
        }
    }
    tokens.len()
}
