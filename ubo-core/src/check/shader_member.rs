//! A member of a shader's block, as the macros hand it to constants.

use ubo_layout::{Basic, Member, same_text};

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
    /// Whether those have no names, and are matched in order.
    pub is_nameless: bool,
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

/// The member of `holder` for field `index`. A plain name does not count if a field has the exact one.
pub(super) const fn find_member(
    holder: &ShaderMember,
    fields: &[Member],
    index: usize,
) -> Option<usize> {
    let members = holder.members;
    if holder.is_nameless {
        return if index < members.len() { Some(index) } else { None };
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
    if holder.is_nameless {
        return if index < fields.len() { Some(index) } else { None };
    }
    match position!(fields, name, holder.members[index].name, index) {
        None => position!(fields, name, holder.members[index].plain_name, index),
        exact => exact,
    }
}
