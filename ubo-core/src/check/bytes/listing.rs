//! Writes an edit as Rust that can be pasted.

use ubo_layout::{Column, round_up, same_text, spelling};

use super::edit::{Edit, NewField};
use super::host::Value;
use super::mistake::Flaw;
use super::names::{check_words, member_worded};
use super::narrowing::counterpart;
use super::paths::{Leaves, Words};
use super::report::{Report, say};
use super::shader::{Part, larger};
use super::subject::last_array;

impl<'a> Report<'a> {
    /// A list stops while this many bytes are left, so that the sentences after it fit.
    pub const ROOM_FOR_ONE_MORE: usize = 1000;

    pub const fn edit(&mut self, edit: &Edit) {
        let holder = self.subject.value;
        let first = self.subject.field(edit.first);
        let has_new = edit.end > edit.start;
        if self.subject.is_too_aligned() {
            say!(self; "remove `align` from the `repr` of `", holder.ty.name(), "`");
            return;
        }
        if edit.removed > 0 || has_new && first.is_some() {
            self.struct_name(&holder);
        }
        match (first, self.redeclared(edit)) {
            (Some(field), Some(new)) => {
                say!(self; "declare `", field.rust_name(), "` as `");
                self.new_type(&new);
                say!(self; "`");
            }
            _ if !has_new && edit.removed == 0 => {}
            _ if !has_new => {
                say!(self; "remove ");
                self.removed(edit);
            }
            _ if edit.removed > 0 => {
                self.new_fields("put ", edit);
                say!(self; " in place of ");
                self.removed(edit);
            }
            (Some(next), _) => {
                self.new_fields("insert ", edit);
                say!(self; " before `", next.rust_name(), "`");
            }
            (None, _) => {
                self.new_fields("add ", edit);
                self.at_the_end();
            }
        }
        if let (offset, bytes @ 1..) = edit.last_padding {
            say!(self; if has_new || edit.removed > 0 { ", and add `" } else { "add `" });
            self.padding(offset, offset + bytes, edit);
            say!(self; "`");
            self.at_the_end();
        }
        self.definitions(edit);
    }

    /// The cure for a type that is no struct, and so has no fields to edit.
    pub const fn other_type(&mut self) {
        match self.subject.new_field(0) {
            Some(only)
                if self.subject.new_field(only.end).is_none()
                    && !only.member.innermost().is_struct() =>
            {
                say!(self; "check a type such as `");
                self.new_type(&only);
                say!(self; "`");
            }
            _ => say!(self; "check a struct that has a field for each member, or an array of them"),
        }
    }

    /// Says which struct to edit, unless that is the one that is checked.
    pub const fn struct_name(&mut self, holder: &Value) {
        if holder.depth > 0 {
            say!(self; "in `", holder.ty.name(), "`, ");
        }
    }

    const fn at_the_end(&mut self) {
        say!(self; " at the end of `", self.subject.value.ty.name(), "`");
    }

    const fn removed(&mut self, edit: &Edit) {
        let members = self.subject.value.ty.members();
        let (first, last) = (&members[edit.first], &members[edit.first + edit.removed - 1]);
        match edit.removed {
            1 => say!(self; "`", first.rust_name, "`"),
            2 => say!(self; "`", first.rust_name, "` and `", last.rust_name, "`"),
            _ => say!(self; "the fields from `", first.rust_name, "` to `", last.rust_name, "`"),
        }
    }

    /// The one new field, if `edit` only gives a field another type and its name can stay.
    const fn redeclared(&self, edit: &Edit) -> Option<NewField<'a>> {
        let (1, 1, Some(old), Some(new)) = (
            edit.removed,
            edit.added,
            self.subject.field(edit.first),
            self.subject.new_field(edit.start),
        ) else {
            return None;
        };
        let name_can_stay = old.looks_real()
            && (!old.innermost().is_struct() || self.own_element(&new.member).is_some())
            && self.is_named_for(&old, &new.member);
        let has_no_padding = new.member.start == edit.start && new.end == edit.end;
        if name_can_stay && has_no_padding && self.has_plain_type(&new) { Some(new) } else { None }
    }

    /// Whether the name of `field` would pass, and would not mislead, if it lay on `member` alone.
    const fn is_named_for(&self, field: &Value, member: &Part<'a>) -> bool {
        let (ours, theirs) = (field.spelling(), member.node.spelling);
        if ours == theirs || ours == 0 || theirs == 0 {
            return true;
        }
        let (outline, scope) = (self.sides.outline, self.subject.part);
        let (words, moved) =
            (Words::NONE.and(field, false), field.moved_to(member.start).ending_at(member.end));
        let (leaves, mut first) =
            (Leaves::under(outline, scope, &moved, 0), Leaves::under(outline, scope, &moved, 0));
        !self.sides.has_member(ours)
            && matches!(first.next(), Some(leaf) if words.meets(&leaf.words))
            && check_words(outline, &scope, (&moved, &words), leaves).is_none()
            && member_worded(outline, scope, &moved).is_none()
    }

    /// Gives another type to a field inside a struct that only groups some members, if that field
    /// starts on its own member and has the wrong size. Says whether it has.
    pub const fn redeclare_in_group(&mut self) -> bool {
        let field = self.whole_field(&self.mistake.value);
        let Some(new) = self.subject.new_field(field.start) else { return false };
        let is_sure = field.depth > self.subject.value.depth + 1
            && !field.innermost().is_struct()
            && !new.member.innermost().is_struct()
            && new.member.start == field.start
            && matches!(self.mistake.flaw, Flaw::Apart)
            && field.spelling() == new.member.node.spelling
            && self.has_plain_type(&new);
        if is_sure {
            self.struct_name(&self.holder_of(&field));
            say!(self; "declare `", field.rust_name(), "` as `");
            self.new_type(&new);
            say!(self; "`");
        }
        is_sure
    }

    const fn new_fields(&mut self, verb: &str, edit: &Edit) {
        say!(self; verb, "`");
        let (mut at, mut count) = (edit.start, 0);
        while let (true, Some(new)) = (count < edit.added, self.subject.new_field(at)) {
            if self.text.room() < Report::ROOM_FOR_ONE_MORE {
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
            self.member_path(self.subject.part, &new.member, 0);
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

    /// Padding is named after its offset in the struct, which no other new field has.
    const fn padding(&mut self, start: usize, end: usize, edit: &Edit) {
        self.before_name();
        let name_start = self.text.len;
        say!(self; "_pad", #start - self.subject.value.start);
        self.make_unique(name_start, edit);
        self.after_name();
        say!(self; "[u8; ", #end - start, "]");
    }

    const fn written_since(&self, start: usize) -> &str {
        match core::str::from_utf8(self.text.as_str().as_bytes().split_at(start).1) {
            Ok(text) => text,
            Err(_) => panic!("text is added in whole strings"),
        }
    }

    /// Adds `_` to the name that starts at `name_start` while a field that `edit` keeps has it.
    const fn make_unique(&mut self, name_start: usize, edit: &Edit) {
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

    /// A tuple struct's field gets its name from an option.
    const fn is_tuple(&self) -> bool {
        matches!(self.subject.value.ty.members(), [first, ..] if same_text(first.rust_name, "0"))
    }

    const fn before_name(&mut self) {
        say!(self; if self.is_tuple() { "#[ubo(rename = \"" } else { "" });
    }

    const fn after_name(&mut self) {
        say!(self; if self.is_tuple() { "\")] " } else { ": " });
    }

    /// The names and indices that lead from `outer` to `member`, joined by `_`. Indices count from
    /// the element at `origin`.
    pub const fn member_path(&mut self, mut outer: Part<'a>, member: &Part<'a>, origin: usize) {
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
        // `light.color` must not get the name of a member `light_color`.
        let own = spelling(self.written_since(name_start));
        if own != member.node.spelling && member.node.spelling != 0 && self.sides.has_member(own) {
            say!(self; "_inner");
        }
    }

    const fn has_plain_type(&self, new: &NewField) -> bool {
        !new.is_crowded && !self.column(&new.member, Column::RustType).is_empty()
    }

    /// The Rust struct that is the element of `member` already, if the array has one level.
    const fn own_element(&self, member: &Part<'a>) -> Option<Value> {
        let Some(field) = self.subject.value.inner_at(member.start) else { return None };
        match (counterpart(&self.sides, &field, &self.subject.part), field.as_array()) {
            (Some(theirs), Some((element, _, stride))) if theirs.index == member.index => {
                let fits =
                    element.is_struct() && matches!(member.stride(), Some(it) if it == stride);
                // Rust may align the element more than the shader does, and so move the array or
                // the end of its struct.
                let (holder, align) = (self.subject.value, field.alignment());
                let can_align =
                    self.subject.size.wanted(round_up(holder.size(), align)) % align == 0;
                if fits && can_align { Some(element) } else { None }
            }
            _ => None,
        }
    }

    const fn new_type(&mut self, new: &NewField<'a>) {
        let member = &new.member;
        if !self.has_plain_type(new) {
            return say!(self; "[u8; ", #new.end - member.start, "]");
        }
        let element = match self.own_element(member) {
            Some(element) => element.ty.name(),
            None => self.column(member, Column::RustType),
        };
        // The struct decides how many elements of a run-time array it holds.
        let len = match (member.end, last_array(&self.subject.value)) {
            (usize::MAX, Some(array)) => match array.as_array() {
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

    /// Lists the structs that the new fields need.
    const fn definitions(&mut self, edit: &Edit) {
        let (mut at, mut count, mut is_first) = (edit.start, 0, true);
        while let (true, Some(new)) = (count < edit.added, self.subject.new_field(at)) {
            let definitions = self.column(&new.member, Column::Definitions);
            let is_needed = self.has_plain_type(&new) && self.own_element(&new.member).is_none();
            let has_room = definitions.len() + Report::ROOM_FOR_ONE_MORE / 2 < self.text.room();
            if is_needed && has_room && !definitions.is_empty() {
                let lead = ". That needs, with `#[repr(C)]` and this derive, `";
                say!(self; if is_first { lead } else { " and `" }, definitions, "`");
                is_first = false;
            }
            (at, count) = (new.end, count + 1);
        }
    }
}
