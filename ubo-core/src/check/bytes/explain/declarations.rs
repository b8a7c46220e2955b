//! Spells the fields that an edit adds as Rust that can be pasted, such as `_pad12: [u8; 4]` or
//! `light_color: [f32; 3]`.
//!
//! A new field is named after its member's path, and gets the Rust type that the outline has for
//! that member. Where no plain type has the member's bytes, it gets a byte array and `unchecked`.
//! New names are kept distinct from those of the fields that stay.
//!
//! The text of a message has a fixed capacity, so long lists are cut short.

use ubo_layout::{Column, round_up, same_text, spelling};

use super::edit::{NewField, StructEdit};
use super::explanation::{Explanation, say};
use super::narrowing::counterpart;
use crate::check::bytes::host::HostValue;
use crate::check::bytes::shader::{ENDLESS, NO_NAME, ShaderValue, larger};
use crate::check::bytes::subject::last_array;

impl<'a> Explanation<'a> {
    /// A list stops once only this many bytes are left in the text, so that the sentences after it
    /// still fit.
    pub const ROOM_FOR_ONE_MORE: usize = 1000;

    /// Appends `verb`, and then the declarations of the fields and the padding that `edit` adds.
    pub const fn new_fields(&mut self, verb: &str, edit: &StructEdit) {
        say!(self; verb, "`");
        let (mut at, mut count) = (edit.start, 0);
        while let (true, Some(new)) = (count < edit.added, self.subject.new_field(at)) {
            if self.text.room() < Explanation::ROOM_FOR_ONE_MORE {
                return say!(self; "`, and then the members from ", %new.member, " on,");
            }

            say!(self; if count > 0 { ", " } else { "" });
            if new.member.start > at {
                self.padding(at, new.member.start, edit);
                say!(self; ", ");
            }
            say!(self; if self.has_plain_type(&new) { "" } else { "#[ubo(unchecked)] " });
            self.before_name();
            let name_start = self.text.len;
            self.member_path(self.subject.shader, &new.member, 0);
            self.make_unique(name_start, edit);
            self.after_name();
            self.new_type(&new);
            (at, count) = (new.end, count + 1);
        }

        if edit.end > at {
            say!(self; if count > 0 { ", " } else { "" });
            self.padding(at, edit.end, edit);
        }
        say!(self; "`");
    }

    /// Declares a padding field for the bytes from `start` up to `end`. It is named after its
    /// offset in the struct, so no two new fields get the same name.
    pub const fn padding(&mut self, start: usize, end: usize, edit: &StructEdit) {
        self.before_name();
        let name_start = self.text.len;
        say!(self; "_pad", #start - self.subject.value.start);
        self.make_unique(name_start, edit);
        self.after_name();
        say!(self; "[u8; ", #end - start, "]");
    }

    /// The text that has been appended since it had the length `start`.
    const fn written_since(&self, start: usize) -> &str {
        match core::str::from_utf8(self.text.as_str().as_bytes().split_at(start).1) {
            Ok(text) => text,
            Err(_) => panic!("text is added in whole strings"),
        }
    }

    /// Takes the name that was just written, from `name_start` on, and appends `_` until no field
    /// that `edit` keeps has that name.
    const fn make_unique(&mut self, name_start: usize, edit: &StructEdit) {
        let (members, mut index) = (self.subject.value.ty.members(), 0);
        while index < members.len() && self.text.room() > 0 {
            let is_kept = index < edit.first || index >= edit.first + edit.removed;
            if is_kept && same_text(members[index].rust_name, self.written_since(name_start)) {
                say!(self; "_");
                index = 0;
            } else {
                index += 1;
            }
        }
    }

    /// Whether the struct to edit is a tuple struct.
    const fn is_tuple(&self) -> bool {
        matches!(self.subject.value.ty.members(), [first, ..] if same_text(first.rust_name, "0"))
    }

    /// Opens a new field's name. A tuple struct's field can only get its name from a `rename`.
    const fn before_name(&mut self) {
        say!(self; if self.is_tuple() { "#[ubo(rename = \"" } else { "" });
    }

    /// Closes the name, so that the type can follow.
    const fn after_name(&mut self) {
        say!(self; if self.is_tuple() { "\")] " } else { ": " });
    }

    /// Appends the names and indices that lead from `outer` to `member`, joined by `_`. An index
    /// counts from the element that is at the offset `origin`.
    pub const fn member_path(
        &mut self,
        mut outer: ShaderValue<'a>,
        member: &ShaderValue<'a>,
        origin: usize,
    ) {
        let (mut separator, name_start) = ("", self.text.len);
        while outer.index != member.index {
            let index = outer.count_up_to(member.start) - 1;
            let (name, inner) =
                (self.column(&outer.inner(index), Column::Field), outer.inner(index));
            if outer.stride().is_some() {
                say!(self; separator, #index + 1 - larger(outer.count_up_to(origin), 1));
            } else if !name.is_empty() {
                say!(self; separator, name);
                separator = "_";
            }
            outer = inner;
        }

        // The field for `light.color` must not become the namesake of a member `light_color`.
        let own = spelling(self.written_since(name_start));
        if own != member.node.spelling
            && member.node.spelling != NO_NAME
            && self.sides.has_member(own)
        {
            say!(self; "_inner");
        }
    }

    /// Whether an ordinary Rust type has just the bytes that `new` needs.
    pub const fn has_plain_type(&self, new: &NewField) -> bool {
        !new.is_crowded && !self.column(&new.member, Column::RustType).is_empty()
    }

    /// The user's own struct, if they already have one for the elements of the array `member` and
    /// it can stay. The array must have one level.
    pub const fn own_element(&self, member: &ShaderValue<'a>) -> Option<HostValue> {
        let Some(field) = self.subject.value.inner_at(member.start) else { return None };
        match (counterpart(&self.sides, &field, &self.subject.shader), field.as_array()) {
            (Some(theirs), Some((element, _, stride))) if theirs.index == member.index => {
                let fits = element.is_struct()
                    && matches!(member.stride(), Some(their_stride) if their_stride == stride);
                // Rust may align the element more strictly than the shader does, and so move the
                // array or the end of the struct that holds it.
                let (holder, align) = (self.subject.value, field.alignment());
                let can_align =
                    self.subject.size.wanted(round_up(holder.size(), align)) % align == 0;
                if fits && can_align { Some(element) } else { None }
            }
            _ => None,
        }
    }

    /// Appends the Rust type for `new`.
    pub const fn new_type(&mut self, new: &NewField<'a>) {
        let member = &new.member;
        if !self.has_plain_type(new) {
            return say!(self; "[u8; ", #new.end - member.start, "]");
        }

        let element = match self.own_element(member) {
            Some(element) => element.ty.name(),
            None => self.column(member, Column::RustType),
        };
        // A run-time array keeps the length that the struct has given it.
        let len = match (member.end, last_array(&self.subject.value)) {
            (ENDLESS, Some(array)) => match array.as_array() {
                Some((_, len, _)) if self.subject.holds_tail() => len,
                _ => member.len(),
            },
            _ => member.len(),
        };
        match member.stride() {
            Some(_) => say!(self; "[", element, "; ", #len, "]"),
            None => say!(self; element),
        }
    }

    /// Appends the definitions of the structs that the new fields' types name, as far as there is
    /// room.
    pub const fn definitions(&mut self, edit: &StructEdit) {
        let (mut at, mut count, mut is_first) = (edit.start, 0, true);
        while let (true, Some(new)) = (count < edit.added, self.subject.new_field(at)) {
            let definitions = self.column(&new.member, Column::Definitions);
            let is_needed = self.has_plain_type(&new) && self.own_element(&new.member).is_none();
            let has_room =
                definitions.len() + Explanation::ROOM_FOR_ONE_MORE / 2 < self.text.room();
            if is_needed && has_room && !definitions.is_empty() {
                let lead = ". That needs, with `#[repr(C)]` and this derive, `";
                say!(self; if is_first { lead } else { " and `" }, definitions, "`");
                is_first = false;
            }
            (at, count) = (new.end, count + 1);
        }
    }
}
