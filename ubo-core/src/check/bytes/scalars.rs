//! The rules of bytes: each scalar of the shader lies on a Rust scalar that serves it, and each
//! field is read.

use ubo_layout::{Basic, Form, Kind, Scalar};

use super::host::{Run, Value};
use super::mistake::{Earliest, Flaw, Mistake};
use super::shader::{Part, Runs};

pub(super) struct Scalars<'a, 'b> {
    pub block: Part<'a>,
    pub found: &'b mut Earliest<'a>,
}

impl<'a> Scalars<'a, '_> {
    /// Compares each scalar of `part` with what `value` has there.
    pub const fn cover(&mut self, part: Part<'a>, value: Value) {
        if part.end <= self.found.from || part.start >= self.found.before {
            return;
        }
        let mut value = value.narrow(part.start, part.end);
        match part.node.form {
            Form::Basic(basic, strides) => self.basic(part, basic, strides, value),
            Form::Array { stride, .. } => {
                let first = part.index_from(self.found.from);
                self.elements(part, stride, (first, part.len()), value);
            }
            Form::Struct { len, .. } => {
                let mut index = 0;
                while index < len {
                    let member = part.inner(index);
                    match value.step(member.start, member.end) {
                        Some(holder) if holder.repeats_in(&self.block) => {}
                        Some(holder) => self.cover(member, holder),
                        None => self.cover(member, value),
                    }
                    index += 1;
                }
            }
        }
    }

    /// Compares a range of elements. Where they lie inside a Rust array, the two sides repeat after
    /// the least common multiple of their strides, so the cost does not follow the lengths.
    const fn elements(
        &mut self,
        array: Part<'a>,
        stride: usize,
        (mut index, len): (usize, usize),
        mut value: Value,
    ) {
        'elements: while index < len && array.inner(index).start < self.found.before {
            let element = array.inner(index);
            value.seek(element.start);
            let mut holder = Some(value);
            while let Some(mut outer) = holder {
                if let (Some((_, _, ours @ 1..)), 1..) = (outer.as_array(), stride) {
                    let period = ours / greatest_common_divisor(ours, stride);
                    let held = outer.end.saturating_sub(element.end) / stride + 1;
                    let held = if held < len - index { held } else { len - index };
                    if period < held && element.start >= self.found.from {
                        self.elements(array, stride, (index, index + period), outer);
                        index += held;
                        continue 'elements;
                    }
                }
                holder = outer.step(element.start, element.end);
            }
            self.cover(element, value);
            index += 1;
        }
    }

    const fn basic(&mut self, part: Part<'a>, basic: Basic, strides: (usize, usize), value: Value) {
        let Runs { mut count, stride, len } = Runs::of(basic, strides);
        let mut start = part.start;
        while count > 0 {
            let mut offset = if start < self.found.from { self.found.from } else { start };
            while offset < start + len {
                let leaf = value.narrow(offset, offset + 1);
                let is_padding =
                    !leaf.underscored.is_empty() && !self.block.has_name(leaf.underscored);
                let run = match leaf.run_at(offset) {
                    Some(run) if !is_padding => run,
                    _ => return self.found.note(Flaw::Uncovered, offset, leaf, part),
                };
                if basic.columns > 1 && !has_columns(&leaf, part.start, strides) {
                    return self.found.note(Flaw::Matrix, offset, leaf, part);
                }
                match self.served(basic.scalar, offset - start, run, offset, leaf.is_packed) {
                    0 => {
                        let flaw = Flaw::Scalar(run.scalar, basic.scalar);
                        return self.found.note(flaw, offset, leaf, part);
                    }
                    bytes => offset += bytes,
                }
            }
            (count, start) = (count - 1, start + stride);
        }
    }

    /// How many bytes from `offset` on `run` serves, for scalars of type `theirs` that started
    /// `before` bytes earlier.
    const fn served(
        &self,
        theirs: Scalar,
        before: usize,
        run: Run,
        offset: usize,
        is_packed: bool,
    ) -> usize {
        let (into_ours, into_theirs) = ((offset - run.start) % run.width, before % theirs.size());
        let is_same = match (run.scalar, theirs) {
            (Scalar::Bool, Scalar::Bool | Scalar::Int | Scalar::Uint) => is_packed,
            (Scalar::Int | Scalar::Uint, Scalar::Bool) => true,
            (ours, theirs) => ours as u8 == theirs as u8,
        };
        let is_piece = is_integer(theirs)
            && (is_integer(run.scalar) || matches!(run.scalar, Scalar::Float16))
            && run.width < theirs.size()
            && into_theirs + run.width <= theirs.size();
        match (run.scalar, theirs, into_ours, into_theirs) {
            (_, _, 0, 0) if is_same => run.end - offset,
            (_, _, 0, _) if is_piece => run.width,
            (Scalar::Uint64, Scalar::Uint, 0, 0) if self.has_uint_at(offset + 4) => 4,
            (Scalar::Uint64, Scalar::Uint, 4, 0) if self.has_uint_at(offset - 4) => 4,
            _ => 0,
        }
    }

    const fn has_uint_at(&self, offset: usize) -> bool {
        let Some((first, part)) = self.block.read_from(offset) else { return false };
        first == offset
            && matches!(part.node.form, Form::Basic(Basic { scalar: Scalar::Uint, .. }, _))
    }

    /// Finds the fields inside `value` that nothing reads. Call it last: if some scalar was not
    /// served, a field that starts where the shader has a gap is the likely cause.
    pub const fn unread(&mut self, mut value: Value) {
        while let Some(field) = value.next_field() {
            if field.allow_inactive || field.start == field.end || field.repeats_in(&self.block) {
                continue;
            }
            let inner = field.innermost();
            let next = self.block.read_from(field.start);
            let is_read = matches!(next, Some((first, _)) if first < field.end);
            let lacks_scalars = matches!(
                self.found.mistake,
                Some(Mistake { flaw: Flaw::Uncovered | Flaw::Scalar(..), .. })
            );
            match next {
                Some((first, _)) if first == field.start && !inner.is_struct() => {}
                _ if field.is_padding() => continue,
                _ if is_read && inner.is_struct() => self.unread(inner),
                Some((first, part)) if lacks_scalars && first == part.member.1 => {
                    self.found.note(Flaw::Misplaced, field.start, field, part.whole_member());
                }
                _ if is_read => {}
                _ => self.found.note(Flaw::Unread, field.start, field, self.block),
            }
            // What is packed must land, so all of an array has to be there.
            if let (true, Some((_, len, stride))) = (field.is_packed, field.as_array()) {
                let last = field.start + (len - 1) * stride;
                let is_endless = field.ty.is_tail() && self.block.end == usize::MAX;
                if !is_endless && !self.block.reads(last, field.end) {
                    self.found.note(Flaw::Long, last, field, self.block);
                }
            }
        }
    }
}

/// Whether `leaf` is no matrix, or has the columns of one with these `strides` at `start`.
const fn has_columns(leaf: &Value, start: usize, strides: (usize, usize)) -> bool {
    let Kind::Basic(ours @ Basic { columns: 2.., .. }) = leaf.ty.kind else { return true };
    let (columns, scalars) = leaf.strides(ours);
    columns == strides.0 && scalars == strides.1 && start.abs_diff(leaf.start) % columns == 0
}

const fn is_integer(scalar: Scalar) -> bool {
    !scalar.has_matrices() && !matches!(scalar, Scalar::Bool)
}

const fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
