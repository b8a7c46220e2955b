//! Reads scalars, vectors and matrices.

#![allow(clippy::transmute_ptr_to_ref, reason = "see bytes.rs")]

use ubo_layout::{Shape, Width};

use super::cursor::Cursor;
use super::leaf::{Leaf, copy_column};
use super::pass::Pass;
use super::slots::Slot;
use super::visit::{Pack, Packed};
use crate::pack::fast::shuffle::Shuffle;

impl<T: Pack<As>, As> Leaf<T, As> {
    /// Initialises the value at `to`: its scalars, column after column.
    ///
    /// # Safety
    ///
    /// V1 for the scalars at `to`, V2 and V4, in a pass that reads.
    #[inline(always)]
    pub unsafe fn load<P: Pass>(mut to: *mut u8, at: &Cursor<'_>, slot: &Slot) {
        let (offset, shape) = match const { P::BY_TABLE } {
            true => (at.place(slot).offset, at.place(slot).shape),
            false => (slot.offset, const { Shape::by_rules(Self::BASIC, P::RULES) }),
        };
        let (columns, scalars) = match shape {
            Shape::Vector(_) if const { Self::COLUMN_COUNT == 1 } => (0, Self::SCALAR_BYTES),
            Shape::Strided { columns, scalars, .. } => (columns, scalars),
            // SAFETY: V1, and zeros are valid for every scalar. An inactive member reads as those.
            _ => return unsafe { to.write_bytes(0, size_of::<T>()) },
        };
        let mut from = add!(at.bytes.cast_const(), offset);
        let mut left = Self::COLUMN_COUNT;
        check_end!(at, from, Self::span(columns, scalars));
        if const { Shuffle::<Packed<T, As>, P, false>::COUNT > 0 } {
            // SAFETY: outside an array, `COUNT` is this one matrix. V1 holds for it at `to`. V2: no
            // shuffle is planned under a table, so the slot has the matrix's `packed_size`.
            return unsafe { Shuffle::<Packed<T, As>, P, false>::run(to, from.cast_mut()) };
        }
        while left != 0 {
            // SAFETY: V2: the bytes span this column. V1 and Description: so does the value. The
            // move of 16 bytes ends inside the next column of the value, and inside this stride.
            unsafe {
                match scalars == Self::SCALAR_BYTES {
                    // One move, whose last word the next column overwrites.
                    true if const { Self::RUST_COLUMN_BYTES == 12 && !P::BY_TABLE }
                        && left > 1
                        && columns == 16 =>
                    {
                        copy!(16, from, to)
                    }
                    true => copy_column!(Self, from, to, Self::gather(from, scalars, to)),
                    false => Self::gather(from, scalars, to),
                }
            }
            from = add!(from, columns);
            to = add!(to, Self::RUST_COLUMN_BYTES);
            left -= 1;
        }
    }

    /// Loads one column, scalar by scalar.
    ///
    /// # Safety
    ///
    /// V2 for the column's scalars at `from`, `step` apart, and V1 for one column at `to`.
    #[inline]
    unsafe fn gather(from: *const u8, step: usize, to: *mut u8) {
        for row in 0..Self::ROW_COUNT {
            let from = add!(from, row * step);
            let to = add!(to, row * Self::RUST_SCALAR_BYTES);
            // SAFETY: V1 and V2 cover this scalar. Any word gives a `bool`, and any bits a number.
            unsafe {
                match const { Self::BASIC.scalar.width() } {
                    Width::Four if const { Self::BASIC.is_bool() } => {
                        put!(bool, to, get!([u8; 4], from) != [0; 4]);
                    }
                    Width::One => copy!(1, from, to),
                    Width::Two => copy!(2, from, to),
                    Width::Four => copy!(4, from, to),
                    Width::Eight => copy!(8, from, to),
                }
            }
        }
    }
}
