//! The form of declarations and their qualifiers, whatever they mean.

use crate::Result;
use crate::glsl::errors::Unreadable;
use crate::glsl::lex::{Kind, Token, closing, split};

/// Whether `word` is a qualifier that moves no byte.
pub(super) fn is_harmless(word: &Token) -> bool {
    let scopes = ["", "device", "queuefamily", "workgroup", "subgroup", "shadercall"];
    word.is_any(&["uniform", "buffer", "highp", "mediump", "lowp", "precise", "invariant"])
        || word.is_any(&["readonly", "writeonly", "restrict", "volatile"])
        || word.is_any(&["nonprivate", "nontemporal", "nonuniformEXT"])
        || word.text.strip_suffix("coherent").is_some_and(|scope| scopes.contains(&scope))
}

/// Whether `word` is a qualifier of variables that are no members.
fn is_of_variables(word: &Token) -> bool {
    word.is_any(&["in", "out", "shared", "attribute", "varying"])
        || word.is_any(&["flat", "smooth", "noperspective", "centroid", "sample", "patch"])
}

/// Passes over an engine's markers on lines of their own, such as `@fs lit` or `VERTEX:`.
pub(super) fn after_markers(mut tokens: &[Token]) -> &[Token] {
    while let [first, ..] = tokens {
        let ends_marker = |token: &Token| token.at != first.at || token.is_any(&[";", "{", "}"]);
        let (line, rest) =
            tokens.split_at(tokens.iter().position(ends_marker).unwrap_or(tokens.len()));
        let is_marker = first.kind == Kind::Other || line.last().is_some_and(|last| last.is(":"));
        if !is_marker || rest.first().is_some_and(|next| next.at == first.at) {
            break;
        }
        tokens = rest;
    }
    tokens
}

/// The tokens up to the `;` that ends a declaration, or the `{` that opens its body.
pub(super) fn head_len(tokens: &[Token]) -> usize {
    let mut index = 0;
    while let Some(token) = tokens.get(index).filter(|token| !token.is(";")) {
        if token.is("{") {
            if index == 0 || !tokens[index - 1].is("=") {
                break;
            }
            let Some(close) = closing(&tokens[index..], "{", "}") else { break };
            index += close;
        }
        index += 1;
    }
    index
}

/// The items of the `layout(...)` that starts `tokens`, and what follows it.
pub(super) fn layout(tokens: &[Token]) -> Option<Result<(&[Token], &[Token])>> {
    let [word, open, ..] = tokens else { return None };
    (word.is("layout") && open.is("(")).then(|| {
        let Some(close) = closing(tokens, "(", ")") else {
            let (what, at) = ("the `layout(`".into(), word.at.clone());
            return Err(Unreadable::Open { what, at, ends: "closes", end: ")" }.into());
        };
        Ok((&tokens[2..close], &tokens[close + 1..]))
    })
}

/// What follows the qualifiers that start `tokens`, whatever they say.
pub(super) fn skip_qualifiers(mut tokens: &[Token]) -> &[Token] {
    loop {
        tokens = match (tokens, layout(tokens)) {
            (_, Some(Ok((_, rest)))) => rest,
            ([word, rest @ ..], _) if is_harmless(word) || is_of_variables(word) => rest,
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
