//! The second half of an error, which says what to change. The edit comes first. Then come the
//! options for a struct that is right as it is, and `unchecked` is the last of those.

use ubo_layout::Column;

use super::edit::Edit;
use super::host::Value;
use super::mistake::{Flaw, Mistake};
use super::narrowing::last_real_before;
use super::paths::Leaves;
use super::report::{Report, say};
use super::shader::Part;
use super::swaps::Siblings;

const ALLOW_INACTIVE: &str = "`#[ubo(allow_inactive)]` to it, or for all fields, to the struct";

impl<'a> Report<'a> {
    /// The cure for a struct's own memory, where `edit` makes it right.
    pub const fn cure(&mut self, edit: &Edit, has_other_shaders: bool) {
        let Mistake { flaw, offset, value } = self.mistake;
        if let Some(padding) = self.padding_that_ends_a_split_member() {
            say!(self; "if the shader ignores those bytes, add `#[ubo(unchecked)]` to ", @padding);
            say!(self; ". If it reads them, ");
            return self.edit(edit);
        }
        let field = self.whole_field(&value);
        let is_unread = matches!(flaw, Flaw::Unread)
            && self.sides.block.first_row(field.start, field.end, 0).is_none()
            && !field.allows_inactive()
            && self.member_elsewhere().is_none();
        if is_unread && has_other_shaders {
            say!(self; "if another of its shaders reads ", @field, ", add ");
            say!(self; ALLOW_INACTIVE, ". If not, ");
        }
        if !self.redeclare_in_group() {
            self.edit(edit);
        }
        self.specialization();
        match flaw {
            Flaw::Uncovered(_) => {
                if let (Some(padding), None) = (self.padding_at(offset), self.unequal_arrays()) {
                    self.unchecked(&padding);
                }
                return;
            }
            Flaw::WrongSize | Flaw::PartlyPushed(_) => return,
            _ if field.depth == 0 => return,
            Flaw::Unread if is_unread && !has_other_shaders => {
                say!(self; ". If the shader may lack ", @field, ", add ", ALLOW_INACTIVE);
            }
            Flaw::WrongScalar(row)
                if field.size() == row.basic.scalar.size() && !row.basic.is_bool() =>
            {
                say!(self; ". If the shader casts its bits back, add `#[ubo(like = ");
                say!(self; row.basic.scalar.rust_name(), ")]` to ", @field);
            }
            Flaw::Unread | Flaw::Apart if self.is_too_long(&field) => {
                say!(self; ". If the shader may shorten ", @field, ", add ");
                say!(self; "`#[ubo(allow_inactive)]` to it");
            }
            Flaw::Apart | Flaw::Misnamed(_) | Flaw::Misordered(_)
                if self.may_be_misnamed(&field) =>
            {
                say!(self; ". If ", @field, " is where it should be, add ");
                self.rename(&field, self.subject.part, self.subject.value.start);
                say!(self; " to it");
            }
            _ => {}
        }
        self.unchecked(&field);
    }

    /// Whether to swap two fields is the whole cure. If they are parts of two vectors, the other
    /// parts have to move too.
    pub const fn can_swap(&self, first: &Value, second: &Value) -> bool {
        let block = &self.sides.block;
        let ours = block.first_row(first.start, first.end, 0);
        let theirs = block.first_row(second.start, second.end, 0);
        let is_one_member =
            matches!((ours, theirs), (Some(a), Some(b)) if a.part.start == b.part.start);
        is_one_member || self.has_whole_members(first) || self.has_whole_members(second)
    }

    pub const fn swap(&mut self, first: &Value, second: &Value) {
        self.struct_name(&self.holder_of(first));
        say!(self; "swap `", first.rust_name(), "` and `", second.rust_name(), "`");
    }

    /// Names the members of two fields that no word tells apart, and of all others among their
    /// `siblings` that would come next.
    pub const fn renames(&mut self, first: &Value, second: &Value, siblings: &Siblings<'a>) {
        say!(self; "if it is, ");
        self.struct_name(&siblings.holder);
        let (mut fields, mut verb) = (siblings.fields, "add ");
        while let Some(field) = fields.next() {
            let is_either = field.start == first.start || field.start == second.start;
            let is_read = self.sides.block.first_row(field.start, field.end, 0).is_some();
            let has_room = self.text.room() > Report::ROOM_FOR_ONE_MORE;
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

    const fn unchecked(&mut self, field: &Value) {
        say!(self; ". As a last resort, `#[ubo(unchecked)]` turns the check off for ", @field);
    }

    const fn specialization(&mut self) {
        let Some((_, member)) = self.unequal_arrays() else { return };
        let constant = self.column(&member, Column::SpecializedBy);
        if !constant.is_empty() {
            say!(self; ". Its length follows a specialization constant, which `specialize(");
            say!(self; constant, " = ...)` sets");
        }
    }

    /// Whether `field` is an array that has all of the shader's, and after that nothing that is
    /// read.
    pub const fn is_too_long(&self, field: &Value) -> bool {
        let Some((array, member)) = self.unequal_arrays() else { return false };
        let has_stride = matches!((array.as_array(), member.stride()),
            (Some((_, _, ours)), Some(theirs)) if ours == theirs);
        array.start == field.start
            && has_stride
            && member.end < array.end
            && self.sides.block.first_row(member.end, array.end, 0).is_none()
    }

    /// Padding under the end of a member whose start is spread over several fields, or over a
    /// narrow one. Whoever writes that has most likely seen the member, and means to leave it so.
    const fn padding_that_ends_a_split_member(&self) -> Option<Value> {
        let Mistake { flaw, offset, value } = self.mistake;
        let (member, end) = match (flaw, self.namesake()) {
            (Flaw::Uncovered(row), _) => (row.part, offset),
            (Flaw::Apart, Some(member)) if member.start == value.start => (member, value.end),
            _ => return None,
        };
        let (Some(padding), Some(row)) = (self.padding_at(end), member.first_row(end, end + 1, 0))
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

    /// Whether `field` may be right but for its name. It is not, if its own member lacks a field.
    const fn may_be_misnamed(&self, field: &Value) -> bool {
        let is_missed = match self.mistake.flaw {
            _ if self.member_elsewhere().is_none() => false,
            Flaw::Apart => self.sides.lacks_namesake(field.spelling()),
            _ => true,
        };
        !is_missed && self.has_whole_members(field)
    }

    /// Whether the shader reads `field`, and no member lies only partly under it.
    const fn has_whole_members(&self, field: &Value) -> bool {
        let mut leaves = Leaves::under(self.sides.outline, self.subject.part, field, field.start);
        let mut is_read = false;
        while let Some(leaf) = leaves.next() {
            if leaf.part.start < field.start || leaf.part.end > field.end || !leaf.has_name() {
                return false;
            }
            is_read = true;
        }
        is_read
    }

    /// A `rename` made of the names of the members under `field`, whose struct starts at `origin`.
    const fn rename(&mut self, field: &Value, scope: Part<'a>, origin: usize) {
        say!(self; "`#[ubo(rename = \"");
        let same_struct =
            if field.is_struct() { self.sides.same_struct(field, &scope) } else { None };
        let mut leaves = Leaves::under(self.sides.outline, scope, field, origin);
        let mut separator = "";
        while let Some(leaf) = leaves.next() {
            say!(self; separator);
            let member = if let Some(member) = same_struct { member } else { leaf.part };
            self.member_path(scope, &member, origin);
            if member.start < field.start || member.end > field.end {
                say!(self; "_", field.rust_name());
            }
            if same_struct.is_some() || self.text.room() < Report::ROOM_FOR_ONE_MORE {
                break;
            }
            separator = "_";
        }
        say!(self; "\")]`");
    }
}
