//! Splits the body of a struct into its members, and drops those that WESL's `@if` switches off.
//!
//! This comes before any member is read, so that the names in a switched-off member are never
//! looked up. With `undefined(FOG)`, the struct `{ @if(FOG) fog: Fog, color: vec4f }` has one
//! member, and `Fog` need not exist.

use std::ops::Range;

use super::conditions::{BranchChain, Truth};
use super::text::WgslText;
use super::tokens::{WgslToken, attribute};
use crate::fault::Result;

/// The range of tokens of each member that is switched on, including its attributes and its comma.
/// `body` includes the struct's braces. Fails if only the host could tell whether a member is
/// there.
pub(super) fn present(text: &WgslText<'_>, body: Range<usize>) -> Result<Vec<Range<usize>>> {
    let (mut members, mut chain) = (Vec::new(), BranchChain::default());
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
        // Text that is not one name, a colon and a type may hide another member, as after a missing
        // comma. So it is kept even if it is switched off, and reading it gives the error.
        let is_whole = member.iter().rposition(|token| token.text == ":") == Some(1);
        members.extend((is_on || !is_whole).then_some(start..end));
        start = end;
    }
    Ok(members)
}

/// The number of tokens in the member that starts `tokens`: up to and including the next comma
/// outside all brackets, or up to the struct's closing brace.
fn member_len(tokens: &[WgslToken<'_>]) -> usize {
    let (mut parentheses, mut templates) = (0, 0);
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "}" => return index,
            "(" | "[" => parentheses += 1,
            ")" | "]" => parentheses -= 1,
            // Inside parentheses, `<` and `>` may be operators.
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
