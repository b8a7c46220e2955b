//! Finds the smallest edit that makes a struct right.
//!
//! An edit keeps the fields before the mistake, and replaces a few by those that the shader's
//! layout calls for. It counts only if the fields after it then pass the comparison. If no small
//! edit does, all those fields are replaced too.

use ubo_layout::{Form, round_up};

use super::host::{Fields, Value};
use super::narrowing::last_real_before;
use super::pairing::Sides;
use super::paths::{Leaves, Words};
use super::shader::{Part, Rows, larger, smaller};
use super::subject::{Size, Subject, last_with_data};
use super::walk::{Context, Walk};

/// Each edit that is tried costs a comparison, and a longer one is no easier to read than a list.
const MOST_REMOVED: usize = 4;
const MOST_ADDED: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Edit {
    /// The index of the first field that goes, or that the new ones come before.
    pub first: usize,
    pub removed: usize,
    /// Where the fields before the edit end.
    pub start: usize,
    /// How many members get a new field. The gaps before them get padding.
    pub added: usize,
    /// The offset up to which the new fields are padded.
    pub end: usize,
    /// Where the struct's last field then ends, and the bytes of padding that it needs there.
    pub last_padding: (usize, usize),
}

/// A member that one new field stands for. It is no struct, since those are flattened.
#[derive(Clone, Copy)]
pub(super) struct NewField<'a> {
    pub member: Part<'a>,
    pub end: usize,
    /// Whether a plain type for it would not hold it, or would reach into the next member.
    pub is_crowded: bool,
}

impl<'a> Subject<'a> {
    /// The field for the first member that the shader reads from `offset` on.
    pub const fn new_field(&self, offset: usize) -> Option<NewField<'a>> {
        let bound = if let Size::Range(end) = self.size { end } else { usize::MAX };
        let Some(row) = self.part.first_row(offset, bound, 0) else { return None };
        let member = self.part.member_at(row.start);
        let size = match member.node.form {
            Form::Basic(basic, strides) => {
                let Rows { count, stride, .. } = Rows::of(basic, strides);
                count * stride
            }
            Form::Array { stride, .. } => member.len() * stride,
            Form::Struct { .. } => panic!("a struct is flattened"),
        };
        // A driver gives an array of one struct no stride.
        let is_short = member.end != usize::MAX && member.start + size < member.end;
        let is_crowded = is_short || member.start + size > member.limit;
        let end =
            if is_crowded && member.end != usize::MAX { member.end } else { member.start + size };
        Some(NewField { member, end, is_crowded })
    }

    /// The edit for a mistake at `offset`. If it removes the `displaced` field of this offset, it
    /// has to add one for that member.
    pub const fn edit(
        &self,
        walk: &mut Walk<'a, '_>,
        offset: usize,
        displaced: Option<(usize, Part)>,
    ) -> Edit {
        walk.looks_for_swaps = false;
        let (first, start) = self.kept_before(offset);
        let left = self.value.ty.members().len() - first;
        let mut total = 0;
        while total <= MOST_REMOVED + MOST_ADDED {
            let mut removed = total.saturating_sub(MOST_ADDED);
            while removed <= smaller(total, smaller(left, MOST_REMOVED)) {
                let (added, last_padding) = (total - removed, (0, 0));
                let edit = Edit { first, removed, start, added, end: start, last_padding };
                let found = match self.tried(walk, edit, false) {
                    None => self.tried(walk, edit, true),
                    found => found,
                };
                match found {
                    Some(edit) if !self.loses(&edit, displaced) => return edit,
                    _ => {}
                }
                removed += 1;
            }
            total += 1;
        }
        let rest = self.replacing_rest(first, start);
        // A field that is kept may align the struct so that it cannot have its size.
        let size = rest.end - self.value.start;
        match size % self.alignment_without(&rest) {
            _ if matches!(self.size, Size::AtLeast(_) | Size::HoldsTail) => rest,
            0 => rest,
            _ => self.replacing_rest(0, self.value.start),
        }
    }

    const fn loses(&self, edit: &Edit, displaced: Option<(usize, Part)>) -> bool {
        let Some((offset, member)) = displaced else { return false };
        let is_removed = self.value.fields().after(offset).index() < edit.first + edit.removed;
        is_removed && edit.end <= member.start
    }

    /// How many fields come before `offset` and end between two members, and where they end.
    const fn kept_before(&self, offset: usize) -> (usize, usize) {
        let holder = &self.value;
        let served = match last_real_before(holder, offset) {
            Some(field) => field.end,
            None => holder.start,
        };
        let mut bound = match self.part.first_row(served, offset, 0) {
            Some(row) => larger(row.start, served),
            None => offset,
        };
        if self.size.wanted(holder.size()) < holder.size() {
            bound = smaller(bound, holder.start + self.size.wanted(holder.size()));
        }
        loop {
            let (mut fields, mut count, mut end) = (holder.fields(), 0, holder.start);
            while let Some(field) = fields.next() {
                if field.end > bound {
                    break;
                }
                (count, end) = (count + 1, field.end);
            }
            match self.new_field(end) {
                Some(NewField { member, .. }) if member.start < end && count > 0 => {
                    bound = member.start;
                }
                _ => return (count, end),
            }
        }
    }

    const fn replacing_rest(&self, first: usize, start: usize) -> Edit {
        let (mut added, mut end) = (0, start);
        while let Some(field) = self.new_field(end) {
            (added, end) = (added + 1, field.end);
        }
        let base = self.value.start;
        let removed = self.value.ty.members().len() - first;
        let end = larger(end, base + self.size.wanted(end - base));
        Edit { first, removed, start, added, end, last_padding: (0, 0) }
    }

    /// Works out the rest of `edit`, if it makes the struct right. With `pads`, it puts padding
    /// between its new fields and the next member.
    const fn tried(&self, walk: &mut Walk<'a, '_>, mut edit: Edit, pads: bool) -> Option<Edit> {
        let mut count = 0;
        while count < edit.added {
            let Some(field) = self.new_field(edit.end) else { return None };
            (count, edit.end) = (count + 1, field.end);
        }
        let (covered, kept) = (edit.end, self.value.fields().skip(edit.first + edit.removed));
        match (pads, self.new_field(covered), kept.peek()) {
            (false, ..) => {}
            (true, Some(next), Some(field))
                if next.member.start > covered && field.looks_real() =>
            {
                edit.end = next.member.start;
            }
            (true, ..) => return None,
        }
        let kept = kept.placed_after(edit.end);
        let (base, end) = (self.value.start, end_of(kept, edit.end));
        let align = self.alignment_without(&edit);
        let size = round_up(end - base, align);
        let wanted = self.size.wanted(size);
        if wanted < size
            || round_up(wanted, align) != wanted && !matches!(self.size, Size::AtLeast(_))
        {
            return None;
        }
        if wanted > size && kept.rest.is_empty() {
            edit.end = base + wanted;
        } else if wanted > size {
            edit.last_padding = (end, base + wanted - end);
        }
        let is_idle = edit.removed == 0 && edit.end == edit.start && edit.last_padding.1 == 0;
        let holder = self.value.ending_at(base + wanted);
        let is_right = !is_idle
            && self.keeps_right_tail(kept)
            && walk.fields(&holder, kept, covered, Context::of(self.part)).is_none()
            && self.after_end(walk, &holder).is_none()
            && !self.names_a_new_member(
                &walk.sides,
                kept,
                self.value.moved_to(edit.start).ending_at(covered),
            );
        if is_right { Some(edit) } else { None }
    }

    /// Whether a field among `kept` has the name of a member that gets a new field in `range`. It
    /// may pass where it is now, but it was meant for that member.
    const fn names_a_new_member(&self, sides: &Sides<'a>, mut kept: Fields, range: Value) -> bool {
        while let Some(field) = kept.next() {
            if !field.looks_real() || sides.namesake(&field, &self.part).is_some() {
                continue;
            }
            let words = Words::NONE.and(&field, false);
            let mut leaves = Leaves::under(sides.outline, self.part, &range, range.start);
            while let Some(leaf) = leaves.next() {
                if leaf.is_named_in(&words) {
                    return true;
                }
            }
            if field.is_struct() && self.names_a_new_member(sides, field.fields(), range) {
                return true;
            }
        }
        false
    }

    /// The rules of bytes do not show whether an array among `kept` is right for a run-time array.
    const fn keeps_right_tail(&self, kept: Fields) -> bool {
        match (self.size, last_with_data(kept)) {
            (Size::HoldsTail, Some(last)) => self.wrong_tail(&last).is_none(),
            _ => true,
        }
    }

    /// The alignment of the fields that `edit` keeps.
    const fn alignment_without(&self, edit: &Edit) -> usize {
        let (mut fields, mut align) = (self.value.fields(), 1);
        while let Some(field) = fields.next() {
            if fields.index() <= edit.first || fields.index() > edit.first + edit.removed {
                align = larger(align, field.alignment());
            }
        }
        align
    }

    /// Whether `#[repr(align)]` keeps the struct from having the size that it needs.
    pub const fn is_too_aligned(&self) -> bool {
        let (value, nothing) =
            (&self.value, self.replacing_rest(self.value.ty.members().len(), self.value.start));
        let own = round_up(
            end_of(value.fields(), value.start) - value.start,
            self.alignment_without(&nothing),
        );
        own < value.size()
            && self.size.wanted(value.size()) < value.size()
            && self.size.wanted(value.size()) >= own
    }

    /// The field of this index.
    pub const fn field(&self, index: usize) -> Option<Value> {
        self.value.fields().skip(index).peek()
    }
}

const fn end_of(mut fields: Fields, mut end: usize) -> usize {
    while let Some(field) = fields.next() {
        end = field.end;
    }
    end
}
