//! Recognises the form of declarations and of their qualifiers, without evaluating anything.
//!
//! Each function takes a slice of tokens, and returns pieces of it. For `layout(std140, binding =
//! N) uniform Sky { ...
//! };` the *head* is everything before the `{`, and the layout's *items* are `std140` and `binding
//! = N`.

use crate::Result;
use crate::glsl::errors::GlslError;
use crate::glsl::lex::{GlslToken, TokenKind, closing, split};

/// Whether `word` is a qualifier that a block or a member may have, and that moves no byte.
pub(super) fn is_harmless(word: &GlslToken) -> bool {
    let scopes = ["", "device", "queuefamily", "workgroup", "subgroup", "shadercall"];
    word.is_any(&["uniform", "buffer", "highp", "mediump", "lowp", "precise", "invariant"])
        || word.is_any(&["readonly", "writeonly", "restrict", "volatile"])
        || word.is_any(&["nonprivate", "nontemporal", "nonuniformEXT"])
        || word.text.strip_suffix("coherent").is_some_and(|scope| scopes.contains(&scope))
}

/// Whether `word` is a storage or interpolation qualifier of variables outside uniform and storage
/// blocks.
fn is_of_variables(word: &GlslToken) -> bool {
    word.is_any(&["in", "out", "shared", "attribute", "varying"])
        || word.is_any(&["flat", "smooth", "noperspective", "centroid", "sample", "patch"])
}

/// Skips the markers at the start of `tokens`, such as `@fs lit` or `VERTEX:`, with which engines
/// divide a file. A marker has a line to itself, and starts with punctuation or ends in a colon.
pub(super) fn after_markers(mut tokens: &[GlslToken]) -> &[GlslToken] {
    while let [first, ..] = tokens {
        let ends_marker =
            |token: &GlslToken| token.at != first.at || token.is_any(&[";", "{", "}"]);
        let (line, rest) =
            tokens.split_at(tokens.iter().position(ends_marker).unwrap_or(tokens.len()));
        let is_marker =
            first.kind == TokenKind::Other || line.last().is_some_and(|last| last.is(":"));
        if !is_marker || rest.first().is_some_and(|next| next.at == first.at) {
            break;
        }
        tokens = rest;
    }
    tokens
}

/// The number of tokens before the `;` that ends the first declaration, or before the `{` that
/// opens its body. Braces after a `=` are an initializer, and belong to the head.
pub(super) fn head_len(tokens: &[GlslToken]) -> usize {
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

/// If `tokens` start with a `layout(...)`, the tokens inside its parentheses and the tokens after
/// them. It is an error if they never close.
pub(super) fn layout(tokens: &[GlslToken]) -> Option<Result<(&[GlslToken], &[GlslToken])>> {
    let [word, open, ..] = tokens else { return None };
    (word.is("layout") && open.is("(")).then(|| {
        let Some(close) = closing(tokens, "(", ")") else {
            let (what, at) = ("the `layout(`".into(), word.at.clone());
            return Err(GlslError::Open { what, at, ends: "closes", end: ")" }.into());
        };
        Ok((&tokens[2..close], &tokens[close + 1..]))
    })
}

/// What follows the qualifiers that start `tokens`, whatever they say.
pub(super) fn skip_qualifiers(mut tokens: &[GlslToken]) -> &[GlslToken] {
    loop {
        tokens = match (tokens, layout(tokens)) {
            (_, Some(Ok((_, rest)))) => rest,
            ([word, rest @ ..], _) if is_harmless(word) || is_of_variables(word) => rest,
            _ => return tokens,
        };
    }
}

/// Each item of each `layout(...)` in `tokens`, as its name and its value.
pub(super) fn layout_items(mut tokens: &[GlslToken]) -> Vec<(&GlslToken, Option<&[GlslToken]>)> {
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

/// Whether a `layout(...)` in `tokens` has an item called `word`, with or without a value.
pub(super) fn has_layout_word(tokens: &[GlslToken], word: &str) -> bool {
    layout_items(tokens).iter().any(|(name, _)| name.is(word))
}

/// Splits one item of a `layout(...)` into its name and, if it has one, the value after the `=`.
pub(super) fn item(tokens: &[GlslToken]) -> Option<(&GlslToken, Option<&[GlslToken]>)> {
    let (name, rest) = tokens.split_first()?;
    let value = rest.split_first().filter(|(equals, value)| equals.is("=") && !value.is_empty());
    Some((name, value.map(|(_, value)| value)))
}
