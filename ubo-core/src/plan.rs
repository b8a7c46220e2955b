//! Where each value goes: constants worked out from the rules, or entries of a driver's table.

#![allow(missing_docs, reason = "public for generated code only")]

use crate::describe::{Basic, Scalar, Type};
use crate::rules::Rules;

/// Selects at compile time how packing finds a value's place.
pub trait Mode {
    /// Whether places come from a table of `Entry` instead of from `RULES`.
    const QUERIED: bool;
    const RULES: Rules;
    type RowMajor: Mode;
    type ColumnMajor: Mode;
}

/// Places follow from std140 or std430.
pub struct Fixed<const STD140: bool, const ROW_MAJOR: bool = false>;

impl<const STD140: bool, const ROW_MAJOR: bool> Mode for Fixed<STD140, ROW_MAJOR> {
    const QUERIED: bool = false;
    const RULES: Rules = Rules { std140: STD140, row_major: ROW_MAJOR };
    type RowMajor = Fixed<STD140, true>;
    type ColumnMajor = Fixed<STD140, false>;
}

pub(crate) type Std140Mode = Fixed<true>;
pub(crate) type Std430Mode = Fixed<false>;

/// Places come from a table.
pub struct Queried;

impl Mode for Queried {
    const QUERIED: bool = true;
    const RULES: Rules = Rules::STD140;
    type RowMajor = Queried;
    type ColumnMajor = Queried;
}

/// A value's place, relative to the struct or array that holds it.
#[derive(Clone, Copy)]
pub struct Slot {
    pub(crate) offset: usize,
    /// The bytes that the value fills: its own, then zeros up to the next value.
    pub(crate) room: usize,
    /// In a table, the index of the value's first entry.
    pub(crate) entry: usize,
    /// The Rust field, for errors. Empty for anything else.
    pub(crate) name: &'static str,
}

impl Slot {
    /// `room` bytes, right where the cursor is.
    #[inline(always)]
    pub(crate) const fn here(room: usize) -> Slot {
        Slot { offset: 0, room, entry: 0, name: "" }
    }
}

/// The bytes of a struct that its members' slots fill.
#[derive(Clone, Copy)]
pub struct Filled {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

/// The slots of a struct's `N` members.
pub struct Plan<const N: usize> {
    pub slots: [Slot; N],
    pub filled: Filled,
}

impl<const N: usize> Plan<N> {
    pub const fn new(ty: &Type, rules: Rules) -> Self {
        let members = ty.members();
        let mut slots = [Slot::here(0); N];
        let (mut placer, mut entry, mut index) = (rules.placer(), 0, 0);
        while index < N {
            let member = &members[index];
            let offset = placer.next(member);
            slots[index] = Slot { offset, room: 0, entry, name: member.rust_name };
            entry += member.ty.entries();
            index += 1;
        }
        let end = placer.block_size(members);
        let mut start = end;
        while index > 0 {
            index -= 1;
            slots[index].room = start - slots[index].offset;
            start = slots[index].offset;
        }
        Plan { slots, filled: Filled { start, end } }
    }
}

/// The place of one name that GL reports: a basic value, or an array of them.
///
/// Scalar `r` of column `c` of element `e` is at
/// `offset + e * array_stride + c * column_stride + r * scalar_stride`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub offset: u32,
    /// How many elements the program has: 1 if this is no array.
    pub len: u32,
    pub array_stride: u32,
    pub column_stride: u32,
    pub scalar_stride: u32,
    pub basic: Basic,
}

impl Entry {
    /// What the program lacks. Its `len` and `scalar_stride` are 0, and no other entry's are.
    pub const INACTIVE: Entry = Entry {
        offset: 0,
        len: 0,
        array_stride: 0,
        column_stride: 0,
        scalar_stride: 0,
        basic: Basic { scalar: Scalar::Float, columns: 1, rows: 1 },
    };

    /// One value at offset 0, whose matrix stride is between rows if `row_major`.
    pub const fn single(basic: Basic, matrix_stride: usize, row_major: bool) -> Entry {
        let (stride, scalar) = (matrix_stride as u32, basic.scalar.size() as u32);
        let (column_stride, scalar_stride) = match (basic.is_matrix(), row_major) {
            (false, _) => (0, scalar),
            (true, false) => (stride, scalar),
            (true, true) => (scalar, stride),
        };
        Entry { offset: 0, len: 1, array_stride: 0, column_stride, scalar_stride, basic }
    }

    /// One value at offset 0, as `rules` store it.
    pub const fn fixed(basic: Basic, rules: Rules) -> Entry {
        Entry::single(basic, rules.matrix_stride(basic), rules.row_major)
    }
}
