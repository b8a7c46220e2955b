//! A member of a shader's block, as the macros hand it to constants.

use ubo_layout::{Basic, Member, same_text};

pub struct ShaderMember {
    pub name: &'static str,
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

/// Looks at `$likely` first, so that structs that agree are compared in linear time.
macro_rules! find {
    ($among:expr, $name:expr, $likely:expr, $is_nameless:expr) => {{
        if $is_nameless {
            return if $likely < $among.len() { Some($likely) } else { None };
        }
        let mut step = 0;
        while step < $among.len() {
            let index = ($likely + step) % $among.len();
            if same_text($among[index].name, $name) {
                return Some(index);
            }
            step += 1;
        }
        None
    }};
}

/// The member of `holder` for field `index`.
pub(super) const fn find_member(
    holder: &ShaderMember,
    fields: &[Member],
    index: usize,
) -> Option<usize> {
    find!(holder.members, fields[index].name, index, holder.is_nameless)
}

/// The field for member `index` of `holder`.
pub(super) const fn find_field(
    fields: &[Member],
    holder: &ShaderMember,
    index: usize,
) -> Option<usize> {
    find!(fields, holder.members[index].name, index, holder.is_nameless)
}
