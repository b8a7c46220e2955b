//! The rules of bytes. Each scalar of the shader lies on a Rust scalar that serves it, each Rust
//! scalar is read, and a Rust row covers whole rows of the shader or lies inside one.

use ubo_layout::{Basic, Form, Kind, Scalar};

use super::host::Value;
use super::mistake::{Flaw, Mistake, stop_at};
use super::pairing::{Sides, repeating};
use super::shader::{Part, Row, Rows, larger, smaller};

/// Applies the rules of bytes, and remembers what keeps two elements of an array from being alike.
pub(super) struct RowRules<'a> {
    pub sides: Sides<'a>,
    /// The size of the largest row of four whose end was not read. Such a row needs an offset that
    /// is a multiple of its size.
    pub spare_row_size: usize,
    /// How often a field with `unchecked` has excused a scalar of its neighbour.
    pub excuses: usize,
}

impl<'a> RowRules<'a> {
    pub const fn new(sides: Sides<'a>) -> RowRules<'a> {
        RowRules { sides, spare_row_size: 1, excuses: 0 }
    }

    /// Fails if the shader reads any byte from `start` up to `end`, where `holder` has no field.
    pub const fn gap(
        &mut self,
        holder: &Value,
        around: &Part<'a>,
        start: usize,
        end: usize,
    ) -> Option<Mistake<'a>> {
        if start >= end || around.first_row(start, end, 0).is_none() {
            return None;
        }
        self.excuses += 1;
        let Some((offset, row)) = self.sides.first_compared(around, start, end) else {
            return None;
        };
        Flaw::Uncovered(row).at(offset, holder)
    }

    /// Compares a value that has `rows` of `scalar`s.
    pub const fn value(
        &mut self,
        value: &Value,
        (scalar, mut rows): (Scalar, Rows),
        around: &Part<'a>,
    ) -> Option<Mistake<'a>> {
        if let Some(row) = around.first_row(value.start, value.end, 0) {
            let theirs = Rows::of(row.basic, row.strides);
            let has_its_bytes =
                row.part.start == value.start && theirs.count * theirs.stride == value.size();
            // A flat array counts as the columns of a matrix.
            if rows.len == value.size() && theirs.count > 1 && has_its_bytes {
                rows = Rows { len: theirs.stride, ..theirs };
            }
        }
        let mut start = value.start;
        while rows.count > 0 {
            stop_at!(self.row(value, scalar, around, start, start + rows.len));
            rows.count -= 1;
            let next = if rows.count == 0 { value.end } else { start + rows.stride };
            stop_at!(self.gap(value, around, start + rows.len, next));
            start = next;
        }
        None
    }

    const fn row(
        &mut self,
        value: &Value,
        scalar: Scalar,
        around: &Part<'a>,
        start: usize,
        end: usize,
    ) -> Option<Mistake<'a>> {
        let width = if value.is_packed() { scalar.size() } else { scalar.rust_size() };
        // An optimiser may drop any of the nameless members that one packed vector stands for.
        let may_skip = value.is_packed() && value.allows_inactive();
        let mut at = start;
        while let Some(row) = around.first_row(at, end, 0) {
            if is_other_matrix(value, &row) {
                return Flaw::WrongMatrix(row).at(at, value);
            }
            if row.start > at && !may_skip {
                return Flaw::Unread.at(at, value);
            }
            if !serves(scalar, value.is_packed(), (start, width), &row) {
                let Some(next) = self.sides.after_unchecked(&row, at) else {
                    return Flaw::WrongScalar(row).at(at, value);
                };
                self.excuses += 1;
                at = smaller(next, end);
                continue;
            }
            if row.start < start && row.end < end {
                stop_at!(self.cut(value, &row, row.start, start));
            }
            at = smaller(row.end, end);
            // The last scalar is never skipped, since its row may go on past this one.
            at += repeating(around, (start, at, end - width), width, 1);
            if row.end > end && row.start > start {
                stop_at!(self.cut(value, &row, end, row.end));
            }
        }
        let (size, ends_between_scalars) = (end - start, (at - start) % width == 0);
        let is_shortened = value.allows_inactive()
            && matches!(value.ty.kind, Kind::Array(..))
            && size == value.size();
        if at == end || may_skip || ends_between_scalars && is_shortened {
            return None;
        }
        if size == 4 * width && start % size == 0 && at > start && ends_between_scalars {
            self.spare_row_size = larger(self.spare_row_size, size);
            return None;
        }
        Flaw::Unread.at(at, value)
    }

    /// A row of `value` has all of `row` but its bytes from `start` up to `end`, and has more.
    const fn cut(
        &mut self,
        value: &Value,
        row: &Row<'a>,
        start: usize,
        end: usize,
    ) -> Option<Mistake<'a>> {
        if self.sides.first_compared(&row.part, start, end).is_some() {
            return Flaw::Cut(*row).at(larger(row.start, value.start), value);
        }
        self.excuses += 1;
        None
    }
}

/// Whether `value` has just the arrays, the rows and the scalars of `member`, which starts where it
/// does. Most fields do, and this is far quicker than the rules that it stands in for.
pub(super) const fn is_twin(mut value: Value, mut member: Part) -> bool {
    while let Form::Array { len: Some(their_len), stride: their_stride, .. } = member.node.form {
        let Some((element, len, stride)) = value.as_array() else { return false };
        if len != their_len || stride != their_stride {
            return false;
        }
        (value, member) = (element, member.inner(0));
    }
    let Form::Basic(basic, strides) = member.node.form else { return false };
    let (scalar, ours) = match (value.rows(), value.as_array()) {
        (Some(rows), _) => rows,
        (None, Some((column, count, stride))) => match column.rows() {
            Some((scalar, Rows { count: 1, len, .. })) => (scalar, Rows { count, stride, len }),
            _ => return false,
        },
        (None, None) => return false,
    };
    let theirs = Rows::of(basic, strides);
    let has_other_axis = matches!(value.ty.kind, Kind::Basic(own @ Basic { columns: 2.., .. })
        if value.strides(own).1 != strides.1);
    scalar as u8 == basic.scalar as u8
        && (ours.count == theirs.count && ours.stride == theirs.stride && ours.len == theirs.len)
        && !has_other_axis
}

/// Whether both are matrices, with other strides or another major axis.
const fn is_other_matrix(value: &Value, row: &Row) -> bool {
    let Kind::Basic(ours @ Basic { columns: 2.., .. }) = value.ty.kind else { return false };
    let (columns, scalars) = value.strides(ours);
    row.basic.is_matrix() && (columns != row.strides.0 || scalars != row.strides.1)
}

/// Whether scalars of type `ours`, one every `width` bytes from `start` on, serve those of `row`.
const fn serves(ours: Scalar, is_packed: bool, (start, width): (usize, usize), row: &Row) -> bool {
    let theirs = row.basic.scalar;
    let can_stand_for = match (ours, theirs) {
        // In memory a `bool` is one byte.
        (Scalar::Bool, Scalar::Bool | Scalar::Int | Scalar::Uint) => is_packed,
        (Scalar::Int | Scalar::Uint, Scalar::Bool) => true,
        // An address or a handle, for a shader that has no 64-bit integers.
        (Scalar::Uint64, Scalar::Uint) => true,
        _ if ours as u8 == theirs as u8 => true,
        // Several narrow values, which the shader unpacks from one integer.
        (Scalar::Float16, _) => is_integer(theirs) && width < theirs.size(),
        _ => is_integer(ours) && is_integer(theirs) && width < theirs.size(),
    };
    can_stand_for && start.abs_diff(row.start) % smaller(width, theirs.size()) == 0
}

const fn is_integer(scalar: Scalar) -> bool {
    !scalar.has_matrices() && !matches!(scalar, Scalar::Bool)
}
