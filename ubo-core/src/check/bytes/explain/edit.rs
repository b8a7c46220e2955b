//! Finds the smallest edit that makes a wrong struct pass.
//!
//! An edit keeps the fields before the mistake, removes a few, and adds new ones in their stead:
//! one for each of the next few members of the shader, with padding where the layout has gaps. The
//! fields after it then move, as `#[repr(C)]` would move them.
//!
//! The search tries edits in the order of their size, and takes the first after which those later
//! fields pass the comparison. If no small edit does, all the remaining fields are replaced. The
//! result is a `StructEdit`, which has only numbers, and `listing` puts it into words.

use ubo_layout::{Form, round_up};

use super::narrowing::last_real_before;
use crate::check::bytes::context::WalkContext;
use crate::check::bytes::host::{HostFields, HostValue};
use crate::check::bytes::pairing::Sides;
use crate::check::bytes::paths::{NO_PAIRS, PathWords, WordedLeaves};
use crate::check::bytes::shader::{ENDLESS, NO_NAME, RowSpacing, ShaderValue, larger, smaller};
use crate::check::bytes::subject::{NeededSize, Subject, last_with_data};
use crate::check::bytes::walk::ByteWalk;

/// The bounds of the search. Each edit that is tried costs a comparison, and a longer one is no
/// easier to read than a list of all the fields.
const MOST_REMOVED: usize = 4;
const MOST_ADDED: usize = 3;

/// A change to the fields of the subject's struct.
#[derive(Clone, Copy)]
pub(super) struct StructEdit {
    /// The index of the first field to remove, or of the field that the new ones come before.
    pub first: usize,
    /// How many fields are removed.
    pub removed: usize,
    /// Where the fields before the edit end.
    pub start: usize,
    /// How many members get a new field. The gaps before them get padding.
    pub added: usize,
    /// Where the new fields end, with any padding after them.
    pub end: usize,
    /// Padding to add at the end of the struct: the offset where its last field ends after the
    /// edit, and the number of bytes, which may be 0.
    pub last_padding: (usize, usize),
}

/// A field that an edit adds for one member. That member is never a struct, since each member of a
/// struct gets a field of its own.
#[derive(Clone, Copy)]
pub(super) struct NewField<'a> {
    pub member: ShaderValue<'a>,
    /// Where the field ends.
    pub end: usize,
    /// Whether the usual Rust type for the member would be too short for it, or would reach into
    /// the next member.
    pub is_crowded: bool,
}

impl<'a> Subject<'a> {
    /// The field for the first member that the shader reads from `offset` on.
    pub(super) const fn new_field(&self, offset: usize) -> Option<NewField<'a>> {
        let bound = if let NeededSize::Range(end) = self.size { end } else { ENDLESS };
        let Some(row) = self.shader.first_row(offset, bound, NO_NAME) else { return None };
        let member = self.shader.member_at(row.start);

        let size = match member.node.form {
            Form::Basic(basic, strides) => {
                let RowSpacing { count, stride, .. } = RowSpacing::of(basic, strides);
                count * stride
            }
            Form::Array { stride, .. } => member.len() * stride,
            Form::Struct { .. } => panic!("a struct is flattened"),
        };

        // The size can be too small, since a driver gives an array of one struct no stride.
        let is_short = member.end != ENDLESS && member.start + size < member.end;
        let is_crowded = is_short || member.start + size > member.limit;
        let end =
            if is_crowded && member.end != ENDLESS { member.end } else { member.start + size };
        Some(NewField { member, end, is_crowded })
    }

    /// The smallest edit that changes the struct from `offset` on, and makes it pass.
    ///
    /// `displaced` is the offset of a field that is meant for a member elsewhere, and that member.
    /// An edit that removes this field has to add one for that member.
    pub(super) const fn edit(
        &self,
        walk: &mut ByteWalk<'a, '_>,
        offset: usize,
        displaced: Option<(usize, ShaderValue)>,
    ) -> StructEdit {
        walk.looks_for_swaps = false;
        let (first, start) = self.kept_before(offset);
        let fields_left = self.value.ty.members().len() - first;

        // `total` is the number of fields that are removed or added. Each edit is tried without
        // padding after its new fields, and then with it.
        let mut total = 0;
        while total <= MOST_REMOVED + MOST_ADDED {
            let mut removed = total.saturating_sub(MOST_ADDED);
            while removed <= smaller(total, smaller(fields_left, MOST_REMOVED)) {
                let (added, last_padding) = (total - removed, (0, 0));
                let edit = StructEdit { first, removed, start, added, end: start, last_padding };
                let found = match self.try_edit(walk, edit, false) {
                    None => self.try_edit(walk, edit, true),
                    found => found,
                };
                match found {
                    Some(edit) if !self.loses_displaced(&edit, displaced) => return edit,
                    _ => {}
                }
                removed += 1;
            }
            total += 1;
        }

        // No small edit works, so replace all the fields from there on.
        let rest = self.replacing_rest(first, start);
        // A field that is kept may have an alignment that rules out the exact size that the struct
        // needs. Then every field has to be replaced.
        let size = rest.end - self.value.start;
        match size % self.alignment_without(&rest) {
            _ if matches!(self.size, NeededSize::AtLeast(_) | NeededSize::HoldsTail) => rest,
            0 => rest,
            _ => self.replacing_rest(0, self.value.start),
        }
    }

    /// Whether `edit` removes the `displaced` field, and ends before the member that it was meant
    /// for.
    const fn loses_displaced(
        &self,
        edit: &StructEdit,
        displaced: Option<(usize, ShaderValue)>,
    ) -> bool {
        let Some((offset, member)) = displaced else { return false };
        let is_removed = self.value.fields().after(offset).index() < edit.first + edit.removed;
        is_removed && edit.end <= member.start
    }

    /// How many fields an edit for a mistake at `offset` can keep, and where they end.
    const fn kept_before(&self, offset: usize) -> (usize, usize) {
        // The kept fields must end by `bound`: before any member that has no field yet, and within
        // the size that the struct needs.
        let holder = &self.value;
        let served = match last_real_before(holder, offset) {
            Some(field) => field.end,
            None => holder.start,
        };
        let mut bound = match self.shader.first_row(served, offset, NO_NAME) {
            Some(row) => larger(row.start, served),
            None => offset,
        };
        if self.size.wanted(holder.size()) < holder.size() {
            bound = smaller(bound, holder.start + self.size.wanted(holder.size()));
        }

        // They must not end inside a member either, so lower the bound until they do not.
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

    /// The edit that replaces the fields from index `first` on by one for each member from the
    /// offset `start` on. It needs no trying, since it follows the shader's layout.
    const fn replacing_rest(&self, first: usize, start: usize) -> StructEdit {
        let (mut added, mut end) = (0, start);
        while let Some(field) = self.new_field(end) {
            (added, end) = (added + 1, field.end);
        }
        let base = self.value.start;
        let removed = self.value.ty.members().len() - first;
        let end = larger(end, base + self.size.wanted(end - base));
        StructEdit { first, removed, start, added, end, last_padding: (0, 0) }
    }

    /// Completes `edit` with its padding, and returns it if it makes the struct pass. With `pads`,
    /// there is padding between its new fields and the next member.
    const fn try_edit(
        &self,
        walk: &mut ByteWalk<'a, '_>,
        mut edit: StructEdit,
        pads: bool,
    ) -> Option<StructEdit> {
        // Find where the new fields end.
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

        // Move the later fields, and see whether padding can give the struct the size that it
        // needs.
        let kept = kept.placed_after(edit.end);
        let (base, end) = (self.value.start, end_of(kept, edit.end));
        let align = self.alignment_without(&edit);
        let size = round_up(end - base, align);
        let wanted = self.size.wanted(size);
        if wanted < size
            || round_up(wanted, align) != wanted && !matches!(self.size, NeededSize::AtLeast(_))
        {
            return None;
        }
        if wanted > size && kept.rest.is_empty() {
            edit.end = base + wanted;
        } else if wanted > size {
            edit.last_padding = (end, base + wanted - end);
        }

        // Compare the later fields at their new offsets.
        let is_idle = edit.removed == 0 && edit.end == edit.start && edit.last_padding.1 == 0;
        let holder = self.value.ending_at(base + wanted);
        let is_right = !is_idle
            && self.keeps_right_tail(kept)
            && walk.compare_fields(&holder, kept, covered, WalkContext::of(self.shader)).is_none()
            && self.after_end(walk, &holder).is_none()
            && !self.names_a_new_member(
                &walk.sides,
                kept,
                self.value.moved_to(edit.start).ending_at(covered),
            );
        if is_right { Some(edit) } else { None }
    }

    /// Whether a field among `kept` is named after a member that gets a new field, in the bytes of
    /// `range`. That field may pass where the edit moves it, but it was meant for that member.
    const fn names_a_new_member(
        &self,
        sides: &Sides<'a>,
        mut kept: HostFields,
        range: HostValue,
    ) -> bool {
        while let Some(field) = kept.next() {
            if !field.looks_real() || sides.namesake(&field, &self.shader).is_some() {
                continue;
            }
            let words = PathWords::NONE.with_field(&field, NO_PAIRS);
            let mut leaves = WordedLeaves::under(sides.outline, self.shader, &range, range.start);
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

    /// Whether the last of the `kept` fields is right for the run-time array, if it stands for
    /// that. The rules of bytes do not show this.
    const fn keeps_right_tail(&self, kept: HostFields) -> bool {
        match (self.size, last_with_data(kept)) {
            (NeededSize::HoldsTail, Some(last)) => self.wrong_tail(&last).is_none(),
            _ => true,
        }
    }

    /// The alignment of the fields that `edit` keeps.
    const fn alignment_without(&self, edit: &StructEdit) -> usize {
        let (mut fields, mut align) = (self.value.fields(), 1);
        while let Some(field) = fields.next() {
            if fields.index() <= edit.first || fields.index() > edit.first + edit.removed {
                align = larger(align, field.alignment());
            }
        }
        align
    }

    /// Whether the struct is too large only because of its `#[repr(align)]`.
    pub const fn is_too_aligned(&self) -> bool {
        let value = &self.value;
        let keeping_all = self.replacing_rest(value.ty.members().len(), value.start);
        let natural_size = round_up(
            end_of(value.fields(), value.start) - value.start,
            self.alignment_without(&keeping_all),
        );
        natural_size < value.size()
            && self.size.wanted(value.size()) < value.size()
            && self.size.wanted(value.size()) >= natural_size
    }

    /// The struct's field number `index`.
    pub const fn field(&self, index: usize) -> Option<HostValue> {
        self.value.fields().skip(index).peek()
    }
}

/// Where the last of `fields` ends, or `end` if there are none.
const fn end_of(mut fields: HostFields, mut end: usize) -> usize {
    while let Some(field) = fields.next() {
        end = field.end;
    }
    end
}
