//! Questions about both sides at once: which scalars are compared, which member is a field's, and
//! which fields are padding.
//!
//! A field's *namesake* is a member of the same name, but for case and underscores.

use ubo_layout::{Form, Outline, Word};

use super::host::Value;
use super::shader::{Part, Row, larger, smaller};

/// The whole struct and the whole block.
#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    pub rust: Value,
    pub block: Part<'a>,
    pub outline: &'a Outline<'a>,
}

impl<'a> Sides<'a> {
    /// The field with `unchecked` that has the byte at `offset`.
    const fn unchecked_at(&self, offset: usize) -> Option<Value> {
        let mut value = self.rust;
        while let Some(inner) = value.inner_at(offset) {
            if inner.is_unchecked() {
                return Some(inner);
            }
            value = inner;
        }
        None
    }

    /// If a field with `unchecked` touches the scalar of `row` at `offset`, the offset from which
    /// the comparison goes on.
    pub const fn after_unchecked(&self, row: &Row, offset: usize) -> Option<usize> {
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

    /// The first byte from `start` up to `end` that `part` reads and that is compared, and its row.
    pub const fn first_compared(
        &self,
        part: &Part<'a>,
        mut start: usize,
        end: usize,
    ) -> Option<(usize, Row<'a>)> {
        while let Some(row) = part.first_row(start, end, 0) {
            let offset = larger(row.start, start);
            let Some(next) = self.after_unchecked(&row, offset) else { return Some((offset, row)) };
            start = next;
        }
        None
    }

    /// Whether `value` lies on all the scalars of `part`, and on no others of `around`.
    const fn covers_exactly(&self, value: &Value, part: &Part<'a>, around: &Part<'a>) -> bool {
        self.first_compared(part, part.start, value.start).is_none()
            && self.first_compared(around, value.start, part.start).is_none()
            && self.first_compared(around, part.end, value.end).is_none()
            && self.first_compared(part, value.end, part.end).is_none()
    }

    /// The namesake inside `around` that `field` covers exactly.
    pub const fn namesake(&self, field: &Value, around: &Part<'a>) -> Option<Part<'a>> {
        let spelling = field.spelling();
        let Some(row) = around.first_row(field.start, field.end, spelling) else { return None };
        let mut next = if spelling == 0 { None } else { Some(*around) };
        while let Some(part) = next {
            if part.node.spelling == spelling && self.covers_exactly(field, &part, around) {
                return Some(part);
            }
            next = part.inner_at(row.start);
        }
        None
    }

    /// The innermost struct inside `around` that `value` covers exactly.
    pub const fn same_struct(&self, value: &Value, around: &Part<'a>) -> Option<Part<'a>> {
        let Some(row) = around.first_row(value.start, value.end, 0) else { return None };
        let (mut next, mut found) = (Some(*around), None);
        while let Some(part) = next {
            // All that is inside a part that is too short is too short as well.
            if self.first_compared(around, part.end, value.end).is_some() {
                break;
            }
            if part.is_struct() && self.covers_exactly(value, &part, around) {
                found = Some(part);
            }
            next = part.inner_at(row.start);
        }
        found
    }

    /// Whether any member at any depth has this spelling.
    pub const fn has_member(&self, spelling: Word) -> bool {
        spelling != 0 && self.outline.count(self.block.node, spelling) > 0
    }

    /// A member inside `holder` that has this spelling, from as few levels down as one pass finds.
    pub const fn member_spelled(&self, mut holder: Part<'a>, spelling: Word) -> Option<Part<'a>> {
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

    /// Whether some member has this spelling, and no field of that spelling lies on it.
    pub const fn lacks_namesake(&self, spelling: Word) -> bool {
        if spelling == 0 {
            return false;
        }
        let Some(member) = self.member_spelled(self.block, spelling) else { return false };
        let Some(row) = member.first_row(0, usize::MAX, 0) else { return false };
        let mut value = self.rust;
        while let Some(inner) = value.inner_at(row.start) {
            if inner.spelling() == spelling {
                return false;
            }
            value = inner;
        }
        true
    }

    /// Whether `field` holds values for the shader. One that is named like padding does if it lies
    /// on its namesake, or if that member has no other field.
    pub const fn is_real(&self, field: &Value, around: &Part<'a>) -> bool {
        if field.looks_real() || field.start == field.end || field.is_unchecked() {
            return field.looks_real();
        }
        let spelling = field.spelling();
        self.has_member(spelling)
            && (self.namesake(field, around).is_some() || self.lacks_namesake(spelling))
    }
}

/// How many bytes from `at` on are sure to give the verdict of the bytes before them.
///
/// Rust repeats every `step` bytes from `start` up to `end`, and has been compared up to `at`. If
/// an array of the shader lies there too, both repeat after the least common multiple of their
/// strides. So the cost of an array does not follow its length. `row_size` is a further period.
pub(super) const fn repeating(
    around: &Part,
    (start, at, end): (usize, usize, usize),
    step: usize,
    row_size: usize,
) -> usize {
    let mut next = if at < end { Some(*around) } else { None };
    while let Some(part) = next {
        if let Form::Array { stride: stride @ 1.., .. } = part.node.form {
            let period = least_common_multiple(least_common_multiple(step, stride), row_size);
            let array_end =
                smaller(part.start.saturating_add(part.len().saturating_mul(stride)), part.limit);
            let steps = smaller(end, array_end).saturating_sub(at) / step;
            if steps > 0 && at.saturating_sub(larger(start, part.start)) >= period {
                return steps * step;
            }
        }
        next = part.inner_at(at);
    }
    0
}

const fn least_common_multiple(a: usize, b: usize) -> usize {
    let (mut divisor, mut rest) = (a, b);
    while rest > 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (a / divisor).saturating_mul(b)
}
