//! What a comparison by bytes can find, before it is put into words.

use super::host::Value;
use super::shader::{Part, Row};

#[derive(Clone, Copy)]
pub(super) struct Mistake<'a> {
    pub flaw: Flaw<'a>,
    /// The first byte that is wrong.
    pub offset: usize,
    /// What Rust has there. If it has no real field, this is the struct or the array around.
    pub value: Value,
}

#[derive(Clone, Copy)]
pub(super) enum Flaw<'a> {
    /// The shader reads a byte that is in no real field.
    Uncovered(Row<'a>),
    /// The value's scalars do not serve those of this row.
    WrongScalar(Row<'a>),
    /// A scalar of the value is not read.
    Unread,
    /// A row of the value has some of this row, and something else.
    Cut(Row<'a>),
    /// The value is a matrix with another major axis or stride than the one that has this row.
    WrongMatrix(Row<'a>),
    /// A member has the field's name, and the two cover other scalars.
    Apart,
    /// The field lies on this member, but its words speak of another.
    Misnamed(Part<'a>),
    /// The field's words name this member too late or too early among those under it.
    Misordered(Part<'a>),
    /// The value's words and those of this later field agree better with each other's members.
    Swapped(Value),
    /// No word tells the value from this later field.
    Indistinct(Value),
    /// The struct does not have the size that it needs.
    WrongSize,
    /// The value is an array that starts elsewhere than the run-time array, or has other elements.
    WrongTail,
    /// The struct is a range of push constants, and this member is only partly inside it.
    PartlyPushed(Part<'a>),
}

/// Returns from the function if `$outcome` is a mistake. A constant has no `?`.
macro_rules! stop_at {
    ($outcome:expr) => {
        if let mistake @ Some(_) = $outcome {
            return mistake;
        }
    };
}
pub(super) use stop_at;

impl<'a> Flaw<'a> {
    pub const fn at(self, offset: usize, value: &Value) -> Option<Mistake<'a>> {
        Some(Mistake { flaw: self, offset, value: *value })
    }
}
