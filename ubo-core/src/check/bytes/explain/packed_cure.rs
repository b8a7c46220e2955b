//! Writes the second half of a message, the cure, for a struct that ubo packs.
//!
//! Such a struct has no padding fields to edit, since its offsets follow from its layout and its
//! options. So the cure is another `layout`, an option such as `offset` or `skip`, another order of
//! the fields, or a change to the shader.

use ubo_layout::Column;

use super::explanation::{Explanation, say};
use crate::check::bytes::Packing;
use crate::check::bytes::mistake::{ByteFlaw, ByteMistake};
use crate::check::bytes::shader::NO_NAME;

const ALLOW_INACTIVE: &str = "put `#[ubo(allow_inactive)]` on the block";

impl Explanation<'_> {
    /// Appends the first cure that applies, and then any other layout that could be meant.
    pub const fn packed_cure(&mut self, &Packing { other_layout, has_own_block, .. }: &Packing) {
        // Members that have names have had their names and types compared already. So if the
        // mistake `is_named`, only an offset can be wrong.
        let (block, ByteMistake { value, offset, .. }) = (self.sides.block, self.mistake);
        let is_named = self.sides.has_member(self.whole_field(&value).spelling())
            || match block.first_row(offset, offset + 1, NO_NAME) {
                Some(row) => row.owner.node.spelling != NO_NAME,
                None => false,
            };
        let moved =
            if let ByteFlaw::Apart = self.mistake.flaw { self.member_elsewhere() } else { None };
        let options =
            if let Some(member) = moved { self.column(&member, Column::Options) } else { "" };

        match (self.mistake.flaw, self.unequal_arrays()) {
            _ if has_own_block => {
                say!(self; "give the struct the `layout` of that array, or its padding, `size` ");
                say!(self; "and `align`. If it is only for the block that holds one, name that ");
                return say!(self; "block or its variable with `#[ubo(name = \"...\")]`");
            }
            _ if is_named && self.sides.rust.allows_inactive() => {
                say!(self; "what the shader leaves out has moved it, so put the optional parts ");
                return say!(self; "at the end, or write through `bind_layout`");
            }
            (ByteFlaw::WrongSize, _) => {
                say!(self; "give the fields the shader's padding, `size` and `align`")
            }
            _ if is_named && !other_layout.is_empty() => say!(self; "change the shader"),
            _ if !options.is_empty() => say!(self; "use ", options, ", or change the shader"),
            _ if is_named => {
                say!(self; "give the fields the shader's order and no option that moves them, or ");
                say!(self; "change the shader");
            }
            (ByteFlaw::Unread, None) => say!(self; "add `#[ubo(skip)]`, or ", ALLOW_INACTIVE),
            (ByteFlaw::Unread, Some((array, _))) if self.is_too_long(&array) => {
                say!(self; "shorten it, or ", ALLOW_INACTIVE);
            }
            _ => say!(self; "give the fields the shader's types, order and offsets"),
        }
        say!(self; other_layout);
    }
}
