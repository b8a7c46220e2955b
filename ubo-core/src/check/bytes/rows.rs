//! The three rules of bytes, which ignore names:
//!
//! - Each scalar that the shader reads lies on a Rust scalar that can serve it.
//! - Each Rust scalar is read, except at the end of an aligned row of four.
//! - A Rust row covers whole rows of the shader, or lies inside one.
//!
//! A row is a scalar, a vector or one column of a matrix. The walk hands `RowRules` each Rust value
//! that consists of rows, and each gap between values. Every method gets `around`, a value of the
//! shader that holds all that is read in the bytes in question, and searches only that.

use ubo_layout::{Basic, Form, Kind, Scalar};

use super::host::HostValue;
use super::mistake::{ByteFlaw, ByteMistake, stop_at};
use super::pairing::{Sides, repeated_bytes};
use super::shader::{NO_NAME, RowSpacing, ShaderRow, ShaderValue, larger, smaller};

/// Applies the rules of bytes. It also notes the two things that can make one element of an array
/// pass and the next one fail, so that the walk knows when it may skip elements.
pub(super) struct RowRules<'a> {
    pub sides: Sides<'a>,
    /// The size of the largest row of four so far whose end was not read, or 1 if there was none.
    /// Such a row passes only at an offset that is a multiple of its size.
    pub spare_row_size: usize,
    /// How often so far a field with `unchecked` has excused a scalar that a neighbour got wrong.
    pub excuses: usize,
}

impl<'a> RowRules<'a> {
    pub const fn new(sides: Sides<'a>) -> RowRules<'a> {
        RowRules { sides, spare_row_size: 1, excuses: 0 }
    }

    /// Fails if the shader reads any byte from `start` up to `end`, where `holder` has no field.
    pub const fn check_gap(
        &mut self,
        holder: &HostValue,
        around: &ShaderValue<'a>,
        start: usize,
        end: usize,
    ) -> Option<ByteMistake<'a>> {
        if start >= end || around.first_row(start, end, NO_NAME).is_none() {
            return None;
        }
        // The shader reads something here. That is a mistake, unless it is excused.
        self.excuses += 1;
        let Some((offset, row)) = self.sides.first_compared(around, start, end) else {
            return None;
        };
        ByteFlaw::Uncovered(row).at(offset, holder)
    }

    /// Compares a `value` whose `scalar`s form these `rows`, and the gaps after each row.
    pub const fn compare_rows(
        &mut self,
        value: &HostValue,
        (scalar, mut rows): (Scalar, RowSpacing),
        around: &ShaderValue<'a>,
    ) -> Option<ByteMistake<'a>> {
        if let Some(row) = around.first_row(value.start, value.end, NO_NAME) {
            let theirs = RowSpacing::of(row.basic, row.strides);
            let has_its_bytes =
                row.owner.start == value.start && theirs.count * theirs.stride == value.size();
            // A flat array with just the bytes of a matrix, such as `[f32; 12]` for a `mat3`,
            // counts as that matrix's columns.
            if rows.len == value.size() && theirs.count > 1 && has_its_bytes {
                rows = RowSpacing { len: theirs.stride, ..theirs };
            }
        }

        let mut start = value.start;
        while rows.count > 0 {
            stop_at!(self.compare_row(value, scalar, around, start, start + rows.len));
            rows.count -= 1;
            let next = if rows.count == 0 { value.end } else { start + rows.stride };
            stop_at!(self.check_gap(value, around, start + rows.len, next));
            start = next;
        }
        None
    }

    /// Compares the one row of `value` that goes from `start` up to `end` with each row of the
    /// shader under it.
    const fn compare_row(
        &mut self,
        value: &HostValue,
        scalar: Scalar,
        around: &ShaderValue<'a>,
        start: usize,
        end: usize,
    ) -> Option<ByteMistake<'a>> {
        let width = if value.is_packed() { scalar.size() } else { scalar.rust_size() };
        // An optimiser may drop any of the nameless members that one packed vector stands for.
        let may_skip = value.is_packed() && value.allows_inactive();

        // The bytes before `at` have passed.
        let mut at = start;
        while let Some(row) = around.first_row(at, end, NO_NAME) {
            if is_other_matrix(value, &row) {
                return ByteFlaw::WrongMatrix(row).at(at, value);
            }
            if row.start > at && !may_skip {
                return ByteFlaw::Unread.at(at, value);
            }

            if !serves(scalar, value.is_packed(), (start, width), &row) {
                let Some(next) = self.sides.after_unchecked(&row, at) else {
                    return ByteFlaw::WrongScalar(row).at(at, value);
                };
                self.excuses += 1;
                at = smaller(next, end);
                continue;
            }

            // The shader's row starts before the Rust row, and ends inside it.
            if row.start < start && row.end < end {
                stop_at!(self.check_cut(value, &row, row.start, start));
            }
            at = smaller(row.end, end);
            // Skip the repeats in a long array. The last scalar is never skipped, since the
            // shader's row there may go on past the Rust row.
            at += repeated_bytes(around, (start, at, end - width), width, 1);
            // The shader's row starts inside the Rust row, and ends after it.
            if row.end > end && row.start > start {
                stop_at!(self.check_cut(value, &row, end, row.end));
            }
        }

        // The shader reads nothing from `at` on. If any of the row is left, that needs a reason.
        let (size, ends_between_scalars) = (end - start, (at - start) % width == 0);
        let is_shortened = value.allows_inactive()
            && matches!(value.ty.kind, Kind::Array(..))
            && size == value.size();
        if at == end || may_skip || ends_between_scalars && is_shortened {
            return None;
        }
        // A row of four may leave its end unread, as a `[f32; 4]` does for a `vec3`.
        let is_aligned_row_of_four = size == 4 * width && start % size == 0;
        if is_aligned_row_of_four && at > start && ends_between_scalars {
            self.spare_row_size = larger(self.spare_row_size, size);
            return None;
        }
        ByteFlaw::Unread.at(at, value)
    }

    /// Judges a row of `value` that straddles the shader's `row`, and misses its bytes from `start`
    /// up to `end`. That passes only if a field with `unchecked` has taken those bytes out of the
    /// comparison.
    const fn check_cut(
        &mut self,
        value: &HostValue,
        row: &ShaderRow<'a>,
        start: usize,
        end: usize,
    ) -> Option<ByteMistake<'a>> {
        if self.sides.first_compared(&row.owner, start, end).is_some() {
            return ByteFlaw::Cut(*row).at(larger(row.start, value.start), value);
        }
        self.excuses += 1;
        None
    }
}

/// Whether `value` has exactly the arrays, rows and scalars of `member`, which starts at the same
/// offset. Such a value passes the rules of bytes. Most fields are twins of their members, and this
/// test is far quicker than the rules.
pub(super) const fn is_twin(mut value: HostValue, mut member: ShaderValue) -> bool {
    while let Form::Array { len: Some(their_len), stride: their_stride, .. } = member.node.form {
        let Some((element, len, stride)) = value.as_array() else { return false };
        if len != their_len || stride != their_stride {
            return false;
        }
        (value, member) = (element, member.inner(0));
    }

    // The member is now a scalar, a vector or a matrix. Rust may spell a matrix as an array of its
    // columns.
    let Form::Basic(basic, strides) = member.node.form else { return false };
    let (scalar, ours) = match (value.rows(), value.as_array()) {
        (Some(rows), _) => rows,
        (None, Some((column, count, stride))) => match column.rows() {
            Some((scalar, RowSpacing { count: 1, len, .. })) => {
                (scalar, RowSpacing { count, stride, len })
            }
            _ => return false,
        },
        (None, None) => return false,
    };

    let theirs = RowSpacing::of(basic, strides);
    let has_other_axis = matches!(value.ty.kind, Kind::Basic(own @ Basic { columns: 2.., .. })
        if value.strides(own).1 != strides.1);
    scalar as u8 == basic.scalar as u8
        && (ours.count == theirs.count && ours.stride == theirs.stride && ours.len == theirs.len)
        && !has_other_axis
}

/// Whether `value` and the owner of `row` are both matrices, but differ in a stride or in their
/// major axis.
const fn is_other_matrix(value: &HostValue, row: &ShaderRow) -> bool {
    let Kind::Basic(ours @ Basic { columns: 2.., .. }) = value.ty.kind else { return false };
    let (columns, scalars) = value.strides(ours);
    row.basic.is_matrix() && (columns != row.strides.0 || scalars != row.strides.1)
}

/// Whether Rust scalars of type `ours`, one every `width` bytes from `start` on, can serve those of
/// `row`. The types must fit, and the scalars of the two sides must line up.
const fn serves(
    ours: Scalar,
    is_packed: bool,
    (start, width): (usize, usize),
    row: &ShaderRow,
) -> bool {
    let theirs = row.basic.scalar;
    let can_stand_for = match (ours, theirs) {
        // A shader's `bool` takes four bytes. So does a packed one, but in memory it takes one.
        (Scalar::Bool, Scalar::Bool | Scalar::Int | Scalar::Uint) => is_packed,
        (Scalar::Int | Scalar::Uint, Scalar::Bool) => true,
        // An address or a handle is read in two halves by a shader that has no 64-bit integers.
        (Scalar::Uint64, Scalar::Uint) => true,
        _ if ours as u8 == theirs as u8 => true,
        // The shader may unpack several narrow values from one integer.
        (Scalar::Float16, _) => is_integer(theirs) && width < theirs.size(),
        _ => is_integer(ours) && is_integer(theirs) && width < theirs.size(),
    };
    can_stand_for && start.abs_diff(row.start) % smaller(width, theirs.size()) == 0
}

/// Only floating-point types have matrices, so any other type but `bool` is an integer.
const fn is_integer(scalar: Scalar) -> bool {
    !scalar.has_matrices() && !matches!(scalar, Scalar::Bool)
}
