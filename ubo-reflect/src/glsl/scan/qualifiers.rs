//! The qualifiers of a block or a member. They may come in any order, and a later one wins.

use ubo_layout::Qualifier;

use super::scope::Scope;
use super::syntax::{is_harmless, item, layout};
use crate::Result;
use crate::glsl::errors::Unreadable;
use crate::glsl::lex::{Token, split};

#[derive(Clone, Default)]
pub(super) struct Qualifiers {
    pub set: Option<u32>,
    pub layout: Option<Qualifier>,
    pub row_major: bool,
    pub binding: Option<u32>,
    pub offset: Option<usize>,
    pub align: Option<usize>,
    pub reference_align: Option<usize>,
}

/// Whether a layout qualifier with no value is one that cannot move a member. Any other may be the
/// host's macro.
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
        || ["buffer_reference", "descriptor_heap", "push_constant"].contains(&name)
}

impl Scope {
    /// Reads the qualifiers that start `tokens`, and returns what follows them.
    pub(super) fn qualifiers<'a>(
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
                // Mesa takes `shared` on a member, where it means nothing.
                ([word, rest @ ..], _) if is_harmless(word) || word.is("shared") => rest,
                _ => return Ok(tokens),
            };
        }
    }

    /// A binding, a set or an id. `None` if only the host knows it.
    pub(super) fn index(&self, value: &[Token]) -> Option<u32> {
        self.evaluate(value).ok()?.integer().ok()?.try_into().ok()
    }

    fn layout_item(
        &self,
        Token { text, at, .. }: &Token,
        value: Option<&[Token]>,
        qualifiers: &mut Qualifiers,
    ) -> Result<()> {
        let alignment = |value| match self.number("alignment", value, 1)? {
            align if align.is_power_of_two() => Result::Ok(align),
            align => Err(Unreadable::Alignment { at: at.clone(), align }.into()),
        };
        // Desktop GLSL ignores case here.
        match (&*text.to_ascii_lowercase(), value) {
            ("binding", Some(value)) => qualifiers.binding = self.index(value),
            ("set", Some(value)) => qualifiers.set = self.index(value),
            ("offset", Some(value)) => qualifiers.offset = Some(self.number("offset", value, 0)?),
            ("align", Some(value)) => qualifiers.align = Some(alignment(value)?),
            ("buffer_reference_align", Some(value)) => {
                qualifiers.reference_align = Some(alignment(value)?)
            }
            (_, Some(_)) => {}
            (axis @ ("row_major" | "column_major"), None) => {
                qualifiers.row_major = axis == "row_major"
            }
            (name, None) => match Qualifier::from_word(name).filter(|it| *it != Qualifier::Wgsl) {
                Some(layout) => qualifiers.layout = Some(layout),
                None if moves_nothing(text) => {}
                None => {
                    let (name, at) = (text.clone(), at.clone());
                    let what = "layout qualifier that ubo knows";
                    return Err(self.noting(Unreadable::NoQualifier { name, at, what }));
                }
            },
        }
        Ok(())
    }
}
