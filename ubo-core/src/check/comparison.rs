//! A derived struct and a shader's block, as the macros hand them to constants.

use ubo_layout::{Basic, Language, Member, Rules, Type, same_text};

use super::bytes::ByteComparison;

/// A struct, and the shader's block that it should match.
pub struct Comparison {
    pub rust: &'static Type,
    /// For each field, its member if it has one.
    pub partners: &'static [Option<&'static ShaderMember>],

    pub language: Language,
    /// `None` if offsets come from a driver or from the shader, so that the major axis does not
    /// matter.
    pub rules: Option<Rules>,
    /// Whether fields must have the order of their members.
    pub is_ordered: bool,
    pub allow_inactive: bool,
    /// Follows the other cures for a wrong offset, as in ", or add `#[ubo(layout = \"wgsl\")]`".
    pub other_layout: &'static str,
    /// The fewest bytes that the shader takes.
    pub needed: usize,
    /// The bytes between two of these, if the shader has an array of them.
    pub stride: Option<usize>,
    /// If the struct has constant offsets, and the shader has members with no names.
    pub bytes: Option<&'static ByteComparison<'static>>,
}

impl Comparison {
    /// Whether `bytes` compares the nameless members. Otherwise they are matched in order.
    pub(super) const fn goes_by_bytes(&self) -> bool {
        self.bytes.is_some() && !self.rust.has_open_lists()
    }
}

pub struct ShaderMember {
    pub name: &'static str,
    /// The name as its author wrote it, if a composer has changed it, or else nothing.
    pub plain_name: &'static str,
    /// As the shader spells them, such as `vec3[4]` and `vec3[4] lights`.
    pub type_name: &'static str,
    pub declaration: &'static str,
    /// File and line.
    pub location: &'static str,
    /// The type under all array levels, unless that is a struct of `members`.
    pub basic: Option<Basic>,
    pub members: &'static [ShaderMember],
    /// Whether a module gives this member no name, and whether it gives one of `members` none.
    pub is_nameless: bool,
    pub holds_nameless: bool,
    /// Outermost first; `None` is a run-time length.
    pub lengths: &'static [Option<usize>],
    /// The specialization constant that a length depends on, or nothing.
    pub specialized_by: &'static str,
    pub offset: usize,
    pub strides: &'static [usize],
    pub matrix_stride: usize,
    pub row_major: bool,
    /// The options that would give a field this offset, such as "`#[ubo(align = 32)]`", or nothing.
    pub options: &'static str,
}

/// The index of the item whose `$key` is `$name`. It looks at `$likely` first, so that structs that
/// agree are compared in linear time.
macro_rules! position {
    ($among:expr, $key:ident, $name:expr, $likely:expr) => {{
        let mut step = 0;
        while step < $among.len() && !same_text($among[($likely + step) % $among.len()].$key, $name)
        {
            step += 1;
        }
        if step < $among.len() { Some(($likely + step) % $among.len()) } else { None }
    }};
}

/// The member of `holder` for field `index`. A plain name does not count if a field has the exact
/// one.
pub(super) const fn find_member(
    holder: &ShaderMember,
    fields: &[Member],
    index: usize,
) -> Option<usize> {
    let members = holder.members;
    if index < members.len() && members[index].is_nameless {
        return Some(index);
    }
    if let exact @ Some(_) = position!(members, name, fields[index].name, index) {
        return exact;
    }
    match position!(members, plain_name, fields[index].name, index) {
        Some(found) if position!(fields, name, members[found].name, 0).is_none() => Some(found),
        _ => None,
    }
}

/// The field for member `index` of `holder`.
pub(super) const fn find_field(
    fields: &[Member],
    holder: &ShaderMember,
    index: usize,
) -> Option<usize> {
    if holder.members[index].is_nameless {
        return if index < fields.len() { Some(index) } else { None };
    }
    match position!(fields, name, holder.members[index].name, index) {
        None => position!(fields, name, holder.members[index].plain_name, index),
        exact => exact,
    }
}
