//! What a comparison by bytes can find, before it is put into words.
//!
//! A `ByteMistake` says which rule was broken, at which offset, and by which Rust value. Each check
//! returns an `Option` of one, where `None` means that it passed. A mistake holds no text, so it is
//! cheap to make: the search for a cure compares many wrong structs, and explains none of them.

use super::host::HostValue;
use super::shader::{ShaderRow, ShaderValue};

/// One breach of one rule.
#[derive(Clone, Copy)]
pub(super) struct ByteMistake<'a> {
    pub flaw: ByteFlaw<'a>,
    /// The first byte that is wrong.
    pub offset: usize,
    /// What Rust has at that offset. If it has no real field there, this is the struct or the array
    /// around the offset.
    pub value: HostValue,
}

/// What is wrong. "The value" and "the field" are the mistake's `value`.
#[derive(Clone, Copy)]
pub(super) enum ByteFlaw<'a> {
    /// The shader reads a byte of this row that is in no real field.
    Uncovered(ShaderRow<'a>),
    /// The value's scalars cannot serve those of this row, by their type or their offset.
    WrongScalar(ShaderRow<'a>),
    /// The shader does not read some scalar of the value.
    Unread,
    /// A row of the value covers only some of this row, and also reaches outside it.
    Cut(ShaderRow<'a>),
    /// The value is a matrix with another major axis or stride than the one that has this row.
    WrongMatrix(ShaderRow<'a>),
    /// A member has the field's name, but the two do not cover the same scalars.
    Apart,
    /// The field lies on this member, but the words of its name point to another.
    Misnamed(ShaderValue<'a>),
    /// The field covers several members, and its name has this one too late or too early, as
    /// `color_pos` does for `pos, color`.
    Misordered(ShaderValue<'a>),
    /// The value and this other field would fit each other's members better than their own.
    Swapped(HostValue),
    /// The value and this later field would fit each other's members just as well as their own.
    Indistinct(HostValue),
    /// The struct does not have the size that it needs.
    WrongSize,
    /// The value is the array that stands for the run-time array, but starts elsewhere or has other
    /// elements.
    WrongTail,
    /// The struct is a range of push constants, and this member is only partly inside it.
    PartlyPushed(ShaderValue<'a>),
}

/// Returns from the function if `$outcome` is a mistake. It does the job of `?`, which a `const fn`
/// cannot use.
macro_rules! stop_at {
    ($outcome:expr) => {
        if let mistake @ Some(_) = $outcome {
            return mistake;
        }
    };
}
pub(super) use stop_at;

impl<'a> ByteFlaw<'a> {
    /// The mistake of this flaw. It comes in a `Some`, so that a check can return it as it is.
    pub const fn at(self, offset: usize, value: &HostValue) -> Option<ByteMistake<'a>> {
        Some(ByteMistake { flaw: self, offset, value: *value })
    }
}
