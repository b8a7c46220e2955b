//! Writes the second half of a message, the cure, for a struct whose own memory is compared.
//!
//! The edit that makes the struct match comes first, unless `specialize` may be what is missing.
//! After it come the options for a struct that is right as it is, each with its condition:
//! `allow_inactive`, `like` or `rename`. The last is always `unchecked`, if it applies at all,
//! since it gives up the check for a field.
//!
//! Two fields that the rule of swaps has refused get a cure of their own: to swap them, or to
//! `rename` them.

use ubo_layout::Column;

use super::edit::StructEdit;
use super::explanation::{Explanation, say};
use super::narrowing::last_real_before;
use crate::check::bytes::host::HostValue;
use crate::check::bytes::mistake::{ByteFlaw, ByteMistake};
use crate::check::bytes::paths::WordedLeaves;
use crate::check::bytes::shader::{NO_NAME, ShaderValue};
use crate::check::bytes::swaps::Siblings;

/// Follows the word "add", to offer that option.
const ALLOW_INACTIVE: &str = "`#[ubo(allow_inactive)]` to it, or for all fields, to the struct";

impl<'a> Explanation<'a> {
    /// Appends `edit`, and the options that could be meant in its stead. `has_other_shaders` says
    /// that another shader may read a field that this one does not.
    pub const fn cure(&mut self, edit: &StructEdit, has_other_shaders: bool) {
        let ByteMistake { flaw, offset, value } = self.mistake;
        if let Some(padding) = self.padding_that_ends_a_split_member() {
            say!(self; "if the shader ignores those bytes, add `#[ubo(unchecked)]` to ", @padding);
            say!(self; ". If it reads them, ");
            return self.edit(edit);
        }

        // If the struct serves other shaders too, removing an unread field is not the likeliest
        // cure.
        let field = self.whole_field(&value);
        let is_unread = matches!(flaw, ByteFlaw::Unread)
            && self.sides.block.first_row(field.start, field.end, NO_NAME).is_none()
            && !field.allows_inactive()
            && self.member_elsewhere().is_none();
        if is_unread && has_other_shaders {
            say!(self; "if another of its shaders reads ", @field, ", add ");
            say!(self; ALLOW_INACTIVE, ". If not, ");
        }

        self.specialization();
        if !self.redeclare_in_group() {
            self.edit(edit);
        }

        // Offer the one option that suits the flaw, and then `unchecked`.
        match flaw {
            ByteFlaw::Uncovered(_) => {
                if let (Some(padding), None) = (self.padding_at(offset), self.unequal_arrays()) {
                    self.unchecked(&padding);
                }
                return;
            }
            ByteFlaw::WrongSize | ByteFlaw::PartlyPushed(_) => return,
            _ if field.depth == 0 => return,
            ByteFlaw::Unread if is_unread && !has_other_shaders => {
                say!(self; ". If the shader may lack ", @field, ", add ", ALLOW_INACTIVE);
            }
            ByteFlaw::WrongScalar(row)
                if field.size() == row.basic.scalar.size() && !row.basic.is_bool() =>
            {
                say!(self; ". If the shader casts its bits back, add `#[ubo(like = ");
                say!(self; row.basic.scalar.rust_name(), ")]` to ", @field);
            }
            ByteFlaw::Unread | ByteFlaw::Apart if self.is_too_long(&field) => {
                say!(self; ". If the shader may shorten ", @field, ", add ");
                say!(self; "`#[ubo(allow_inactive)]` to it");
            }
            ByteFlaw::Apart | ByteFlaw::Misnamed(_) | ByteFlaw::Misordered(_)
                if self.may_be_misnamed(&field) =>
            {
                say!(self; ". If ", @field, " is where it should be, add ");
                self.rename(&field, self.subject.shader, self.subject.value.start);
                say!(self; " to it");
            }
            _ => {}
        }
        self.unchecked(&field);
    }

    /// Whether swapping two fields is the whole cure. It is not if each is only a piece of a
    /// different vector, since the other pieces would have to move too.
    pub const fn can_swap(&self, first: &HostValue, second: &HostValue) -> bool {
        let block = &self.sides.block;
        let ours = block.first_row(first.start, first.end, NO_NAME);
        let theirs = block.first_row(second.start, second.end, NO_NAME);
        let is_one_member =
            matches!((ours, theirs), (Some(a), Some(b)) if a.owner.start == b.owner.start);
        is_one_member || self.has_whole_members(first) || self.has_whole_members(second)
    }

    /// Says to swap two fields.
    pub const fn swap(&mut self, first: &HostValue, second: &HostValue) {
        self.struct_name(&self.holder_of(first));
        say!(self; "swap `", first.rust_name(), "` and `", second.rust_name(), "`");
    }

    /// The cure for two fields that no word tells apart: a `rename` for each, if their order is
    /// right. It also lists the other `siblings` that share no word with their members, which would
    /// fail next.
    pub const fn renames(
        &mut self,
        first: &HostValue,
        second: &HostValue,
        siblings: &Siblings<'a>,
    ) {
        say!(self; "if it is, ");
        self.struct_name(&siblings.holder);
        let (mut fields, mut verb) = (siblings.fields, "add ");
        while let Some(field) = fields.next() {
            let is_either = field.start == first.start || field.start == second.start;
            let is_read = self.sides.block.first_row(field.start, field.end, NO_NAME).is_some();
            let has_room = self.text.room() > Explanation::ROOM_FOR_ONE_MORE;
            if is_read && has_room && (is_either || siblings.scores_nothing(&field)) {
                say!(self; verb);
                self.rename(&field, siblings.scope, siblings.holder.start);
                say!(self; " to `", field.rust_name(), "`");
                verb = ", and ";
            }
        }
        say!(self; ". If it is not, swap them");
        self.unchecked(first);
    }

    /// Offers to turn the check off for `field`.
    const fn unchecked(&mut self, field: &HostValue) {
        say!(self; ". As a last resort, `#[ubo(unchecked)]` turns the check off for ", @field);
    }

    /// Offers `specialize`, if the mistake is in an array whose length follows a specialization
    /// constant.
    const fn specialization(&mut self) {
        let Some((array, member)) = self.unequal_arrays() else { return };
        let constant = self.column(&member, Column::SpecializedBy);
        // The field's length counts the shader's elements only if their strides are equal.
        let len = match (array.as_array(), member.stride()) {
            (Some((_, len, ours)), Some(theirs)) if ours == theirs => Some(len),
            _ => None,
        };
        if !constant.is_empty() {
            self.text.offer_specialize(constant, len);
        }
    }

    /// Whether `field` is an array that holds all of the shader's array, and then further elements
    /// that nothing reads.
    pub const fn is_too_long(&self, field: &HostValue) -> bool {
        let Some((array, member)) = self.unequal_arrays() else { return false };
        let has_stride = matches!((array.as_array(), member.stride()),
            (Some((_, _, ours)), Some(theirs)) if ours == theirs);
        array.start == field.start
            && has_stride
            && member.end < array.end
            && self.sides.block.first_row(member.end, array.end, NO_NAME).is_none()
    }

    /// The padding field under the end of a member, if the member's start is spread over several
    /// fields, or lies on a narrower scalar. An example is `near: f32, far: f32, _pad: [f32; 2]`
    /// for a `vec4`. Whoever wrote that has most likely seen the member, and means to leave its end
    /// unused.
    const fn padding_that_ends_a_split_member(&self) -> Option<HostValue> {
        let ByteMistake { flaw, offset, value } = self.mistake;
        let (member, end) = match (flaw, self.namesake()) {
            (ByteFlaw::Uncovered(row), _) => (row.owner, offset),
            (ByteFlaw::Apart, Some(member)) if member.start == value.start => (member, value.end),
            _ => return None,
        };
        let (Some(padding), Some(row)) =
            (self.padding_at(end), member.first_row(end, end + 1, NO_NAME))
        else {
            return None;
        };

        let Some(before) = last_real_before(&self.holder_of(&padding), end) else { return None };
        let splits_a_scalar = (end - row.start) % row.basic.scalar.size() != 0;
        match before.end == end && (before.start > member.start || splits_a_scalar) {
            true if padding.end >= member.end => Some(padding),
            _ => None,
        }
    }

    /// Whether `field` may be right but for its name. It is not if the member that it is named
    /// after has no other field, or if it covers only a piece of a member.
    const fn may_be_misnamed(&self, field: &HostValue) -> bool {
        let is_missed = match self.mistake.flaw {
            _ if self.member_elsewhere().is_none() => false,
            ByteFlaw::Apart => self.sides.lacks_namesake(field.spelling()),
            _ => true,
        };
        !is_missed && self.has_whole_members(field)
    }

    /// Whether the shader reads `field`, and each member under it has a name and lies wholly under
    /// it.
    const fn has_whole_members(&self, field: &HostValue) -> bool {
        let mut leaves =
            WordedLeaves::under(self.sides.outline, self.subject.shader, field, field.start);
        let mut is_read = false;
        while let Some(leaf) = leaves.next() {
            if leaf.member.start < field.start || leaf.member.end > field.end || !leaf.has_name() {
                return false;
            }
            is_read = true;
        }
        is_read
    }

    /// Appends a `rename` that would pass for `field`, whose struct starts at `origin`. It joins
    /// the paths of the members under the field, or has the path of the struct that the field
    /// covers.
    const fn rename(&mut self, field: &HostValue, scope: ShaderValue<'a>, origin: usize) {
        say!(self; "`#[ubo(rename = \"");
        let same_struct =
            if field.is_struct() { self.sides.same_struct(field, &scope) } else { None };
        let mut leaves = WordedLeaves::under(self.sides.outline, scope, field, origin);
        let mut separator = "";
        while let Some(leaf) = leaves.next() {
            say!(self; separator);
            let member = if let Some(member) = same_struct { member } else { leaf.member };
            self.member_path(scope, &member, origin);
            // Several fields share this member, so each keeps its own name as a suffix.
            if member.start < field.start || member.end > field.end {
                say!(self; "_", field.rust_name());
            }
            if same_struct.is_some() || self.text.room() < Explanation::ROOM_FOR_ONE_MORE {
                break;
            }
            separator = "_";
        }
        say!(self; "\")]`");
    }
}
