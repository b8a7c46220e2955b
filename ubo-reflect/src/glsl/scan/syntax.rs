//! The form of qualifiers, whatever they mean.

use crate::glsl::Result;
use crate::glsl::lex::{Token, closing, split};

/// Qualifiers that move no byte.
pub(super) const HARMLESS: [&str; 20] = [
    "uniform",
    "buffer",
    "highp",
    "mediump",
    "lowp",
    "precise",
    "invariant",
    "readonly",
    "writeonly",
    "restrict",
    "coherent",
    "volatile",
    "devicecoherent",
    "queuefamilycoherent",
    "workgroupcoherent",
    "subgroupcoherent",
    "shadercallcoherent",
    "nonprivate",
    "nontemporal",
    "nonuniformEXT",
];

/// Qualifiers of variables that are no members.
const OF_VARIABLES: [&str; 11] = [
    "in",
    "out",
    "shared",
    "attribute",
    "varying",
    "flat",
    "smooth",
    "noperspective",
    "centroid",
    "sample",
    "patch",
];

/// The items of the `layout(...)` that starts `tokens`, and what follows it.
pub(super) fn layout(tokens: &[Token]) -> Option<Result<(&[Token], &[Token])>> {
    let [word, open, ..] = tokens else { return None };
    (word.is("layout") && open.is("(")).then(|| {
        let close = closing(tokens, "(", ")")
            .ok_or_else(|| format!("the `layout(` at {} never closes: add `)`", word.at))?;
        Ok((&tokens[2..close], &tokens[close + 1..]))
    })
}

/// What follows the qualifiers that start `tokens`, whatever they say.
pub(super) fn skip_qualifiers(mut tokens: &[Token]) -> &[Token] {
    loop {
        tokens = match (tokens, layout(tokens)) {
            (_, Some(Ok((_, rest)))) => rest,
            ([word, rest @ ..], _)
                if HARMLESS.contains(&&*word.text) || OF_VARIABLES.contains(&&*word.text) =>
            {
                rest
            }
            _ => return tokens,
        };
    }
}

/// Each item of each `layout(...)` in `tokens`, as its name and its value.
pub(super) fn layout_items(mut tokens: &[Token]) -> Vec<(&Token, Option<&[Token]>)> {
    let mut found = Vec::new();
    while let [_, next @ ..] = tokens {
        tokens = match layout(tokens) {
            Some(Ok((items, rest))) => {
                found.extend(split(items, ",").filter_map(item));
                rest
            }
            Some(Err(_)) => break,
            None => next,
        };
    }
    found
}

pub(super) fn item(tokens: &[Token]) -> Option<(&Token, Option<&[Token]>)> {
    let (name, rest) = tokens.split_first()?;
    let value = rest.split_first().filter(|(equals, value)| equals.is("=") && !value.is_empty());
    Some((name, value.map(|(_, value)| value)))
}
