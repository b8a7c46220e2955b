//! The second half of an error about a struct that ubo packs. Its fields have no padding to edit,
//! so the cure is an option.

use ubo_layout::Column;

use super::Packing;
use super::mistake::{Flaw, Mistake};
use super::report::{Report, say};

const ALLOW_INACTIVE: &str = "put `#[ubo(allow_inactive)]` on the block";

impl Report<'_> {
    pub const fn packed_cure(&mut self, &Packing { other_layout, has_own_block, .. }: &Packing) {
        // The names and the types of members that have names have been compared already.
        let (block, Mistake { value, offset, .. }) = (self.sides.block, self.mistake);
        let is_named = self.sides.has_member(self.whole_field(&value).spelling())
            || match block.first_row(offset, offset + 1, 0) {
                Some(row) => row.part.node.spelling != 0,
                None => false,
            };
        let moved =
            if let Flaw::Apart = self.mistake.flaw { self.member_elsewhere() } else { None };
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
            (Flaw::WrongSize, _) => {
                say!(self; "give the fields the shader's padding, `size` and `align`")
            }
            _ if is_named && !other_layout.is_empty() => say!(self; "change the shader"),
            _ if !options.is_empty() => say!(self; "use ", options, ", or change the shader"),
            _ if is_named => {
                say!(self; "give the fields the shader's order and no option that moves them, or ");
                say!(self; "change the shader");
            }
            (Flaw::Unread, None) => say!(self; "add `#[ubo(skip)]`, or ", ALLOW_INACTIVE),
            (Flaw::Unread, Some((array, _))) if self.is_too_long(&array) => {
                say!(self; "shorten it, or ", ALLOW_INACTIVE);
            }
            _ => say!(self; "give the fields the shader's types, order and offsets"),
        }
        say!(self; other_layout);
    }
}
