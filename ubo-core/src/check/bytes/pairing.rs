//! Questions about both sides of a comparison at once: which scalars are compared, which member or
//! struct a field lies on, and which fields are padding.
//!
//! A field's *namesake* is a member of the same name, ignoring case and underscores. Names are
//! compared by a hash of just that, which is called their spelling. A value *covers* a member
//! exactly if the two lie on the same scalars of the shader, whatever padding either has.
//!
//! `repeated_bytes` tells how much of two long arrays need not be compared at all.

use ubo_layout::{Form, Outline, Word};

use super::host::HostValue;
use super::shader::{ENDLESS, NO_NAME, ShaderRow, ShaderValue, larger, smaller};

/// The whole struct and the whole block.
#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    pub rust: HostValue,
    pub block: ShaderValue<'a>,
    pub outline: &'a Outline<'a>,
}

impl<'a> Sides<'a> {
    /// The field with `unchecked` that has the byte at `offset`.
    const fn unchecked_at(&self, offset: usize) -> Option<HostValue> {
        let mut value = self.rust;
        while let Some(inner) = value.inner_at(offset) {
            if inner.is_unchecked() {
                return Some(inner);
            }
            value = inner;
        }
        None
    }

    /// If a field with `unchecked` touches the scalar of `row` at `offset`, that scalar is not
    /// compared. This then gives the offset after both, from which the comparison goes on.
    pub const fn after_unchecked(&self, row: &ShaderRow, offset: usize) -> Option<usize> {
        let width = row.basic.scalar.size();
        let start = offset - (offset - row.start) % width;
        let mut byte = start;
        while byte < start + width {
            if let Some(field) = self.unchecked_at(byte) {
                return Some(larger(field.end, start + width));
            }
            byte += 1;
        }
        None
    }

    /// The first byte from `start` up to `end` that `theirs` reads and that no `unchecked` field
    /// excuses, with the row that has it.
    pub const fn first_compared(
        &self,
        theirs: &ShaderValue<'a>,
        mut start: usize,
        end: usize,
    ) -> Option<(usize, ShaderRow<'a>)> {
        while let Some(row) = theirs.first_row(start, end, NO_NAME) {
            let offset = larger(row.start, start);
            let Some(next) = self.after_unchecked(&row, offset) else { return Some((offset, row)) };
            start = next;
        }
        None
    }

    /// Whether `value` lies on all the scalars of `theirs`, and on no other scalar of `around`. It
    /// does if nothing is read between their two starts, or between their two ends.
    const fn covers_exactly(
        &self,
        value: &HostValue,
        theirs: &ShaderValue<'a>,
        around: &ShaderValue<'a>,
    ) -> bool {
        self.first_compared(theirs, theirs.start, value.start).is_none()
            && self.first_compared(around, value.start, theirs.start).is_none()
            && self.first_compared(around, theirs.end, value.end).is_none()
            && self.first_compared(theirs, value.end, theirs.end).is_none()
    }

    /// The namesake of `field`, at any depth inside `around`, if the field covers it exactly.
    pub const fn namesake(
        &self,
        field: &HostValue,
        around: &ShaderValue<'a>,
    ) -> Option<ShaderValue<'a>> {
        let spelling = field.spelling();
        let Some(row) = around.first_row(field.start, field.end, spelling) else { return None };

        // Only a member that holds the first row under the field can be covered by it.
        let mut next = if spelling == NO_NAME { None } else { Some(*around) };
        while let Some(theirs) = next {
            if theirs.node.spelling == spelling && self.covers_exactly(field, &theirs, around) {
                return Some(theirs);
            }
            next = theirs.inner_at(row.start);
        }
        None
    }

    /// The innermost struct inside `around` that `value` covers exactly.
    pub const fn same_struct(
        &self,
        value: &HostValue,
        around: &ShaderValue<'a>,
    ) -> Option<ShaderValue<'a>> {
        let Some(row) = around.first_row(value.start, value.end, NO_NAME) else { return None };
        let (mut next, mut found) = (Some(*around), None);
        while let Some(theirs) = next {
            // If this one ends too early, so does everything inside it.
            if self.first_compared(around, theirs.end, value.end).is_some() {
                break;
            }
            if theirs.is_struct() && self.covers_exactly(value, &theirs, around) {
                found = Some(theirs);
            }
            next = theirs.inner_at(row.start);
        }
        found
    }

    /// Whether any member at any depth has this spelling.
    pub const fn has_member(&self, spelling: Word) -> bool {
        spelling != NO_NAME && self.outline.count(self.block.node, spelling) > 0
    }

    /// A member at any depth inside `holder` that has this spelling, wherever it lies. The search
    /// prefers the holder's own members, and otherwise enters the first that has one inside.
    pub const fn member_spelled(
        &self,
        mut holder: ShaderValue<'a>,
        spelling: Word,
    ) -> Option<ShaderValue<'a>> {
        while self.outline.count(holder.node, spelling) > 0 {
            let (mut index, mut deeper) = (0, None);
            while index < holder.len() {
                let member = holder.inner(index);
                if member.node.spelling == spelling {
                    return Some(member);
                }
                if deeper.is_none() && self.outline.count(member.innermost().node, spelling) > 0 {
                    deeper = Some(member.innermost());
                }
                index += 1;
            }
            let Some(inner) = deeper else { break };
            holder = inner;
        }
        None
    }

    /// Whether some member has this spelling, but no field of that spelling lies on its first
    /// scalar.
    pub const fn lacks_namesake(&self, spelling: Word) -> bool {
        if spelling == NO_NAME {
            return false;
        }
        let Some(member) = self.member_spelled(self.block, spelling) else { return false };
        let Some(row) = member.first_row(0, ENDLESS, NO_NAME) else { return false };

        let mut value = self.rust;
        while let Some(inner) = value.inner_at(row.start) {
            if inner.spelling() == spelling {
                return false;
            }
            value = inner;
        }
        true
    }

    /// Whether `field` holds values for the shader. A field that is named like padding does so only
    /// if a member has its name, and it either lies on that member or no other field of that name
    /// does.
    pub const fn is_real(&self, field: &HostValue, around: &ShaderValue<'a>) -> bool {
        if field.looks_real() || field.start == field.end || field.is_unchecked() {
            return field.looks_real();
        }
        let spelling = field.spelling();
        self.has_member(spelling)
            && (self.namesake(field, around).is_some() || self.lacks_namesake(spelling))
    }
}

/// How many bytes from `at` on can be skipped, because they must get the verdict of the bytes
/// before them. This keeps the cost of an array from growing with its length.
///
/// The Rust side repeats every `step` bytes from `start` up to `end`, and has passed up to `at`. If
/// an array of the shader lies there too, the two together repeat with the period
///
/// ```text
/// lcm(step, the shader's stride, row_size)
/// ```
///
/// where `row_size` is any further alignment that a verdict has depended on. Once a whole period
/// has passed, so will all whole steps up to the end of either array.
pub(super) const fn repeated_bytes(
    around: &ShaderValue,
    (start, at, end): (usize, usize, usize),
    step: usize,
    row_size: usize,
) -> usize {
    let mut next = if at < end { Some(*around) } else { None };
    while let Some(theirs) = next {
        if let Form::Array { stride: stride @ 1.., .. } = theirs.node.form {
            let period = least_common_multiple(least_common_multiple(step, stride), row_size);
            let array_end = smaller(
                theirs.start.saturating_add(theirs.len().saturating_mul(stride)),
                theirs.limit,
            );
            let steps = smaller(end, array_end).saturating_sub(at) / step;
            if steps > 0 && at.saturating_sub(larger(start, theirs.start)) >= period {
                return steps * step;
            }
        }
        next = theirs.inner_at(at);
    }
    0
}

const fn least_common_multiple(a: usize, b: usize) -> usize {
    // Euclid's algorithm leaves the greatest common divisor in `divisor`.
    let (mut divisor, mut rest) = (a, b);
    while rest > 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (a / divisor).saturating_mul(b)
}
