//! Reads the qualifiers before a block or a member, and keeps those that affect its bytes or its
//! binding. They may come in any order, and a later one overrides an earlier one: `layout(std430,
//! row_major) readonly layout(column_major)` gives std430 with column-major matrices.
//!
//! An unknown word in a `layout(...)` is an error, since it may be a macro of the host's that
//! stands for a layout. An unknown item with a value, such as `location = 0`, is ignored.

use ubo_layout::Qualifier;

use super::scope::GlslScope;
use super::syntax::{is_harmless, item, layout};
use crate::Result;
use crate::glsl::errors::GlslError;
use crate::glsl::lex::{GlslToken, split};

/// What the qualifiers so far say. A value is `None` if none gave it. `set` and `binding` are also
/// `None` if their expressions cannot be evaluated.
#[derive(Clone, Default)]
pub(super) struct Qualifiers {
    pub set: Option<u32>,
    pub layout: Option<Qualifier>,
    pub row_major: bool,
    pub binding: Option<u32>,
    pub offset: Option<usize>,
    pub align: Option<usize>,
    /// The value of `buffer_reference_align`.
    pub reference_align: Option<usize>,
}

/// Whether `name`, a layout qualifier with no value, is known not to move any member. Any other
/// word may be the host's macro.
fn moves_nothing(name: &str) -> bool {
    // A vendor's qualifier starts in lower case and ends in two or more capitals, as
    // `shaderRecordEXT` does.
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_uppercase());
    let has_vendor_suffix =
        name.starts_with(|first: char| first.is_ascii_lowercase()) && name.len() - stem.len() >= 2;
    // An image format is channels followed by bits, as in `rgba16f`.
    let format = ["rgba", "rgb", "rg", "r"].iter().find_map(|channels| name.strip_prefix(channels));
    let is_image_format = format.is_some_and(|bits| {
        ["8", "10", "11", "16", "32", "64"].iter().any(|size| bits.starts_with(size))
    });
    has_vendor_suffix
        || is_image_format
        || ["bindless_sampler", "bindless_image", "bound_sampler", "bound_image"].contains(&name)
        || ["buffer_reference", "descriptor_heap", "push_constant"].contains(&name)
}

impl GlslScope {
    /// Adds the qualifiers that start `tokens` to `qualifiers`, and returns the tokens that follow
    /// them.
    pub(super) fn qualifiers<'a>(
        &self,
        mut tokens: &'a [GlslToken],
        qualifiers: &mut Qualifiers,
    ) -> Result<&'a [GlslToken]> {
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

    /// Evaluates a binding, a set or a constant's id. Returns `None`, and no error, if that fails,
    /// since the host may supply the number and no member depends on it.
    pub(super) fn index(&self, value: &[GlslToken]) -> Option<u32> {
        self.evaluate(value).ok()?.integer().ok()?.try_into().ok()
    }

    /// Applies one item of a `layout(...)`, such as `std140` or `offset = 16`.
    fn layout_item(
        &self,
        GlslToken { text, at, .. }: &GlslToken,
        value: Option<&[GlslToken]>,
        qualifiers: &mut Qualifiers,
    ) -> Result<()> {
        let alignment = |value| match self.number("alignment", value, 1)? {
            align if align.is_power_of_two() => Result::Ok(align),
            align => Err(GlslError::Alignment { at: at.clone(), align }.into()),
        };
        // Desktop GLSL ignores the case of layout qualifiers.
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
                    return Err(self.with_import_note(GlslError::NoQualifier { name, at, what }));
                }
            },
        }
        Ok(())
    }
}
