//! Puts an edit into words, as in "insert `_pad12: [u8; 4]` before `tint`".
//!
//! The wording follows what the edit does: it removes fields, inserts some, replaces some, or adds
//! some at the end. If it only gives one field another type, and that field's name suits its
//! member, the cure says to declare the field anew, so that the user keeps their name.
//!
//! The new fields themselves are spelled by `declarations`.

use super::edit::{NewField, StructEdit};
use super::explanation::{Explanation, say};
use crate::check::bytes::host::HostValue;
use crate::check::bytes::mistake::ByteFlaw;
use crate::check::bytes::names::{check_words, intended_member};
use crate::check::bytes::paths::{NO_PAIRS, PathWords, WordedLeaves};
use crate::check::bytes::shader::{NO_NAME, ShaderValue};

impl<'a> Explanation<'a> {
    /// Appends `edit` in words: to declare a field anew, or to remove, replace, insert or add
    /// fields.
    pub const fn edit(&mut self, edit: &StructEdit) {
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
    pub const fn struct_name(&mut self, holder: &HostValue) {
        if holder.depth > 0 {
            say!(self; "in `", holder.ty.name(), "`, ");
        }
    }

    const fn at_the_end(&mut self) {
        say!(self; " at the end of `", self.subject.value.ty.name(), "`");
    }

    /// Names the fields that `edit` removes.
    const fn removed(&mut self, edit: &StructEdit) {
        let members = self.subject.value.ty.members();
        let (first, last) = (&members[edit.first], &members[edit.first + edit.removed - 1]);
        match edit.removed {
            1 => say!(self; "`", first.rust_name, "`"),
            2 => say!(self; "`", first.rust_name, "` and `", last.rust_name, "`"),
            _ => say!(self; "the fields from `", first.rust_name, "` to `", last.rust_name, "`"),
        }
    }

    /// The one new field, if `edit` only gives a field another type, and its name can stay.
    const fn redeclared(&self, edit: &StructEdit) -> Option<NewField<'a>> {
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
    const fn is_named_for(&self, field: &HostValue, member: &ShaderValue<'a>) -> bool {
        let (ours, theirs) = (field.spelling(), member.node.spelling);
        if ours == theirs || ours == NO_NAME || theirs == NO_NAME {
            return true;
        }

        let (outline, scope) = (self.sides.outline, self.subject.shader);
        let (words, moved) = (
            PathWords::NONE.with_field(field, NO_PAIRS),
            field.moved_to(member.start).ending_at(member.end),
        );
        let (leaves, mut first) = (
            WordedLeaves::under(outline, scope, &moved, 0),
            WordedLeaves::under(outline, scope, &moved, 0),
        );
        !self.sides.has_member(ours)
            && matches!(first.next(), Some(leaf) if words.meets(&leaf.words))
            && check_words(outline, &scope, (&moved, &words), leaves).is_none()
            && intended_member(outline, scope, &moved).is_none()
    }

    /// Tries the cure for a field of the wrong size inside a Rust struct that only groups some
    /// members. If the field starts on its namesake, this says to give it another type, and returns
    /// `true`. An edit could only replace the whole group.
    pub const fn redeclare_in_group(&mut self) -> bool {
        let field = self.whole_field(&self.mistake.value);
        let Some(new) = self.subject.new_field(field.start) else { return false };
        let is_sure = field.depth > self.subject.value.depth + 1
            && !field.innermost().is_struct()
            && !new.member.innermost().is_struct()
            && new.member.start == field.start
            && matches!(self.mistake.flaw, ByteFlaw::Apart)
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
}
