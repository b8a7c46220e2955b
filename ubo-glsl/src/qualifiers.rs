//! The qualifiers of a block or a member. They may come in any order, and a later one wins.

use crate::constants::Scope;
use crate::lex::{Token, closing, split};
use crate::prelude::*;
use crate::{Packing, Result};

/// Qualifiers that move no byte.
const HARMLESS: [&str; 20] = [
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

#[derive(Clone, Copy, Default)]
pub(crate) struct Qualifiers {
    pub layout: Option<Packing>,
    pub row_major: bool,
    pub binding: Option<u32>,
    pub offset: Option<usize>,
    pub align: Option<usize>,
}

/// The items of the `layout(...)` that starts `tokens`, and what follows it.
fn layout(tokens: &[Token]) -> Option<Result<(&[Token], &[Token])>> {
    let [word, open, ..] = tokens else { return None };
    (word.is("layout") && open.is("(")).then(|| {
        let close = closing(tokens, "(", ")")
            .ok_or_else(|| format!("the `layout(` at {} never closes: add `)`", word.at))?;
        Ok((&tokens[2..close], &tokens[close + 1..]))
    })
}

/// What follows the qualifiers that start `tokens`, whatever they say.
pub(crate) fn skip_all(mut tokens: &[Token]) -> &[Token] {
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
pub(crate) fn layout_items(mut tokens: &[Token]) -> Vec<(&Token, Option<&[Token]>)> {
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

fn item(tokens: &[Token]) -> Option<(&Token, Option<&[Token]>)> {
    let (name, rest) = tokens.split_first()?;
    let value = rest.split_first().filter(|(equals, value)| equals.is("=") && !value.is_empty());
    Some((name, value.map(|(_, value)| value)))
}

/// Whether a layout qualifier with no value is one that cannot move a member. Any other may be the
/// host's macro, so it is never guessed.
fn moves_nothing(name: &str) -> bool {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_uppercase());
    let is_vendors =
        name.starts_with(|first: char| first.is_ascii_lowercase()) && name.len() - stem.len() >= 2;
    let format = ["rgba", "rgb", "rg", "r"].iter().find_map(|channels| name.strip_prefix(channels));
    let is_image_format = format.is_some_and(|bits| {
        ["8", "10", "11", "16", "32", "64"].iter().any(|size| bits.starts_with(size))
    });
    is_vendors
        || is_image_format
        || ["bindless_sampler", "bindless_image", "bound_sampler", "bound_image"].contains(&name)
}

impl Scope {
    /// Reads the qualifiers that start `tokens`, and returns what follows them.
    pub(crate) fn qualifiers<'a>(
        &self,
        mut tokens: &'a [Token],
        qualifiers: &mut Qualifiers,
    ) -> Result<&'a [Token]> {
        loop {
            tokens = match (tokens, layout(tokens).transpose()?) {
                (_, Some((items, rest))) => {
                    split(items, ",")
                        .filter_map(item)
                        .try_for_each(|(name, value)| self.layout_item(name, value, qualifiers))?;
                    rest
                }
                ([word, rest @ ..], _) if HARMLESS.contains(&&*word.text) => rest,
                _ => return Ok(tokens),
            };
        }
    }

    fn layout_item(
        &self,
        Token { text, at, .. }: &Token,
        value: Option<&[Token]>,
        qualifiers: &mut Qualifiers,
    ) -> Result<()> {
        // Desktop GLSL ignores case here.
        match (&*text.to_ascii_lowercase(), value) {
            ("binding", Some(value)) => {
                let binding = self.evaluate(value).and_then(|binding| binding.integer());
                qualifiers.binding = binding.ok().and_then(|binding| binding.try_into().ok());
            }
            ("offset", Some(value)) => qualifiers.offset = Some(self.number("offset", value, 0)?),
            ("align", Some(value)) => match self.number("alignment", value, 1)? {
                align if align.is_power_of_two() => qualifiers.align = Some(align),
                align => {
                    return Err(format!("the alignment at {at} is {align}: use a power of two"));
                }
            },
            (_, Some(_)) => {}
            (axis @ ("row_major" | "column_major"), None) => {
                qualifiers.row_major = axis == "row_major"
            }
            (name, None) => match Packing::ALL.into_iter().find(|layout| layout.word() == name) {
                Some(layout) => qualifiers.layout = Some(layout),
                None if moves_nothing(text) => {}
                None => {
                    return Err(format!(
                        "`{text}` at {at} is no layout qualifier of a block: if it is the host's macro, pass it in `defines(...)`{}",
                        self.skipped
                    ));
                }
            },
        }
        Ok(())
    }
}
