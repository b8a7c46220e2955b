//! Walks the Rust struct in the order of its offsets, applies each rule where it belongs, and stops
//! at the first mistake.
//!
//! For each field, the walk judges its name, then the gap before it, and then its bytes, for which
//! it enters a struct or an array. After a struct's last field comes the rule of swaps.
//!
//! That rule is slow, so the walk counts the fields that could need it. A field is *pinned* if its
//! name would fail at any other offset, as when it lies on the only member of that name. Otherwise
//! it is *loose*. It takes two loose fields to make a swap that goes unnoticed.

use ubo_layout::{Form, OwnField, number_word};

use super::context::WalkContext;
use super::host::{HostFields, HostValue};
use super::mistake::{ByteFlaw, ByteMistake, stop_at};
use super::namesakes::{MemberCursor, away_from_namesake, listed_element};
use super::pairing::{Sides, repeated_bytes};
use super::rows::{RowRules, is_twin};
use super::shader::{NO_NAME, ShaderValue, smaller};
use super::swap_table::SwapTable;
use super::swaps::Siblings;

/// The state of one comparison.
pub(super) struct ByteWalk<'a, 's> {
    pub sides: Sides<'a>,
    pub rows: RowRules<'a>,
    swaps: SwapTable<'s>,
    /// How many pinned fields the walk has met inside Rust structs that only group members. If this
    /// grows while the walk is inside a field, that field is pinned by what it holds.
    pinned: usize,
    /// Whether to look for a swap that would mend a wrong name. That only improves the message, so
    /// it is off while cures are tried.
    pub looks_for_swaps: bool,
    /// The struct in which the rule of swaps last found a mistake. The cure needs its other fields.
    pub swapped_among: Option<Siblings<'a>>,
}

impl<'a, 's> ByteWalk<'a, 's> {
    pub const fn new(sides: Sides<'a>, swaps: SwapTable<'s>) -> ByteWalk<'a, 's> {
        ByteWalk {
            sides,
            rows: RowRules::new(sides),
            swaps,
            pinned: 0,
            looks_for_swaps: true,
            swapped_among: None,
        }
    }

    /// Gets ready for another walk, with the same swap table.
    pub const fn restart(&mut self, sides: Sides<'a>) {
        (self.sides, self.rows) = (sides, RowRules::new(sides));
    }

    /// Compares `value` and all that is inside it.
    pub const fn compare_value(
        &mut self,
        value: &HostValue,
        context: WalkContext<'a, '_>,
    ) -> Option<ByteMistake<'a>> {
        if value.is_struct() {
            let (inner, pinned) = (context.entering(&self.sides, value), self.pinned);
            let mistake = self.compare_fields(value, value.fields(), value.start, inner);
            // In a new scope, a name pins a field within the struct, but says nothing about where
            // the struct itself lies.
            if inner.scope.index != context.scope.index {
                self.pinned = pinned;
            }
            return mistake;
        }
        match value.rows() {
            Some(rows) => self.rows.compare_rows(value, rows, &context.around),
            None => self.compare_elements(value, context),
        }
    }

    /// Compares the fields in `all`, and every gap from the offset `covered` to the end of
    /// `holder`. They are all the fields of `holder`, or when a cure is tried, its last ones.
    pub const fn compare_fields(
        &mut self,
        holder: &HostValue,
        all: HostFields,
        mut covered: usize,
        context: WalkContext<'a, '_>,
    ) -> Option<ByteMistake<'a>> {
        let around = &context.around;
        let (mut fields, mut members) = (all, MemberCursor::of(around, covered));
        let mut previous_member: Option<ShaderValue> = None;
        // The rule of swaps is needed if this count of loose fields gets above 1.
        let mut loose = 0;

        while let Some(field) = fields.next() {
            // Apply the rule of namesakes. Padding is skipped, and so becomes part of the next gap.
            let namesake = match members.namesake(&field) {
                _ if field.is_unchecked() => {
                    stop_at!(self.rows.check_gap(holder, around, covered, field.start));
                    (covered, previous_member) = (field.end, None);
                    continue;
                }
                Some(member) => Some(member),
                None if !self.sides.is_real(&field, around) => continue,
                None if !self.sides.has_member(field.spelling()) => None,
                None => match self.sides.namesake(&field, around) {
                    None => {
                        let mistake = away_from_namesake(&self.sides, &field);
                        stop_at!(self.or_swap(mistake, holder, all, &context));
                        None
                    }
                    found => found,
                },
            };

            // Apply the rule of words. After it, `member` is the one that the field is named after.
            let (pinned_before, mut member) = (self.pinned, namesake);
            if namesake.is_none() {
                let (pinned_to, mistake) = context.judge_words(&self.sides, &field, holder);
                stop_at!(self.or_swap(mistake, holder, all, &context));
                member = pinned_to;
            }

            // Apply the rules of bytes, to the gap before the field and to the field itself.
            stop_at!(self.rows.check_gap(holder, around, covered, field.start));
            // rustc allows a constant only 128 frames. So the field is entered from here and not
            // from a helper, and each level of nesting takes just two frames.
            if !self.is_settled(&field, member, previous_member, around) {
                let path = &context.path_into(self.sides.outline, &field, member.is_some());
                let inner = WalkContext {
                    around: if let Some(member) = member { member } else { *around },
                    scope: context.scope,
                    path,
                    is_in_field: true,
                    is_on_member: context.is_on_member || member.is_some(),
                };
                stop_at!(self.compare_value(&field, inner));
            }

            // Count the field as loose or as pinned. One that lies on a shared name counts twice,
            // since a field that is not counted could be swapped with it.
            if member.is_none() && self.pinned == pinned_before {
                loose +=
                    1 + context.lies_on_shared_name(self.sides.outline, &field, loose) as usize;
            }
            // Only a struct that groups members needs to know whether a field in it is pinned.
            if context.is_in_field && member.is_some() && self.pinned == pinned_before {
                let is_unique = namesake.is_none()
                    || self.sides.outline.count(context.scope.node, field.spelling()) == 1;
                self.pinned += is_unique as usize;
            }

            previous_member =
                if matches!(member, Some(own) if own.start == field.start) { member } else { None };
            covered = field.end;
        }
        stop_at!(self.rows.check_gap(holder, around, covered, holder.end));

        // A packed struct's fields have been paired with their members by name or by order.
        if loose > 1 && !holder.is_packed() {
            let siblings = context.siblings(&self.sides, holder, all);
            if let mistake @ Some(_) = self.swaps.check(&siblings) {
                self.swapped_among = Some(siblings);
                return mistake;
            }
        }
        None
    }

    /// Whether the bytes of `field` are sure to pass, so that the walk need not enter it. `member`
    /// is the member that it is named after. `previous` is that of the field before, if those two
    /// start together.
    const fn is_settled(
        &self,
        field: &HostValue,
        member: Option<ShaderValue<'a>>,
        previous: Option<ShaderValue>,
        around: &ShaderValue,
    ) -> bool {
        match &member {
            Some(member) if member.start == field.start => {
                is_twin(*field, *member) || self.repeats(field, member, previous)
            }
            Some(_) => false,
            None => {
                field.allows_inactive()
                    && around.first_row(field.start, field.end, NO_NAME).is_none()
            }
        }
    }

    /// Passes `mistake` on. But if it is a wrong name that a swap of two `fields` would mend, this
    /// gives that swap instead, which is the clearer message.
    const fn or_swap(
        &self,
        mistake: Option<ByteMistake<'a>>,
        holder: &HostValue,
        fields: HostFields,
        context: &WalkContext<'a, '_>,
    ) -> Option<ByteMistake<'a>> {
        let Some(ByteMistake { flaw: ByteFlaw::Apart | ByteFlaw::Misnamed(_), value, .. }) =
            &mistake
        else {
            return mistake;
        };
        if self.looks_for_swaps && value.depth == holder.depth + 1 && !holder.is_packed() {
            let siblings = context.siblings(&self.sides, holder, fields);
            stop_at!(siblings.mending_swap(value, context.path));
        }
        mistake
    }

    /// Whether `field` and its `member` are structs that repeat the pair just before them, and so
    /// get its verdict. Without this, structs that nest as `{ a: T, b: T }` would double the cost
    /// at each level.
    const fn repeats(
        &self,
        field: &HostValue,
        member: &ShaderValue,
        previous: Option<ShaderValue>,
    ) -> bool {
        let Some(previous) = previous else { return false };
        let (Form::Struct { first: first_member, .. }, Form::Struct { first: previous_first, .. }) =
            (member.node.form, previous.node.form)
        else {
            return false;
        };
        field.has(OwnField::REPEATS_TYPE)
            && first_member == previous_first
            && member.start - previous.start == field.size()
            && member.end <= field.end
            && field.size() % self.rows.spare_row_size == 0
    }

    /// Compares the elements of `array`, and the gaps between them. It skips the elements that must
    /// get the verdict of earlier ones.
    const fn compare_elements(
        &mut self,
        array: &HostValue,
        context: WalkContext<'a, '_>,
    ) -> Option<ByteMistake<'a>> {
        let Some((first, _, stride @ 1..)) = array.as_array() else { return None };
        let around = &context.around;
        // `at` is the next element. Those from `alike_from` up to there can stand for later ones.
        let (mut alike_from, mut at) = (array.start, array.start);
        while at < array.end {
            let element = first.moved_to(at);
            // Skip the elements that the shader lacks.
            if array.allows_inactive() {
                let Some(row) = around.first_row(at, array.end, NO_NAME) else { break };
                if row.start >= element.end {
                    // Only a driver drops elements from the middle, and it then lists the others
                    // one by one. Inside an array of the shader, an unread element means a wrong
                    // stride.
                    if row.start < at + stride || around.has_array_across(at) {
                        return ByteFlaw::Unread.at(at, &element);
                    }
                    at += (row.start - at) / stride * stride;
                    continue;
                }
            }

            // If a driver has listed this element, it must have the same index on both sides.
            let (excuses, mut inner) = (self.rows.excuses, context);
            if let Some(listed) = listed_element(around, &element) {
                if listed.node.spelling != number_word((at - array.start) / stride) {
                    return ByteFlaw::Misnamed(listed).at(at, &element);
                }
                inner.around = if element.end <= listed.limit { listed } else { *around };
            }

            stop_at!(self.compare_value(&element, inner));
            at = smaller(at + stride, array.end);
            stop_at!(self.rows.check_gap(array, around, element.end, at));

            // An `unchecked` field before the array may have excused a scalar of the first element.
            // That element then says nothing about the others.
            if element.start == array.start && excuses != self.rows.excuses {
                alike_from = at;
            }
            at += repeated_bytes(
                around,
                (alike_from, at, array.end),
                stride,
                self.rows.spare_row_size,
            );
        }
        None
    }
}
