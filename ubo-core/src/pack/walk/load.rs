//! Reads a leaf: a scalar, a vector or a matrix. It finds the strides in the rules or the table,
//! and copies column after column into the Rust value, leaving the padding behind. Any word but
//! zero gives a `true`, and a value that the program lacks reads as zeros.

#![allow(clippy::transmute_ptr_to_ref, reason = "see bytes.rs")]

use ubo_layout::{Shape, Width};

use super::bytes::{VEC4_BYTES, WORD_BYTES};
use super::cursor::Cursor;
use super::leaf::{Leaf, VEC3_BYTES, copy_column};
use super::pass::Pass;
use super::slots::Slot;
use super::visit::{Pack, Packed};
use crate::pack::fast::registers;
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
        // These are the bytes between columns, and between the scalars of one column.
        let (columns, scalars) = match shape {
            Shape::Vector(_) if const { Self::COLUMN_COUNT == 1 } => (0, Self::SCALAR_BYTES),
            Shape::Strided { columns, scalars, .. } => (columns, scalars),
            // The program lacks the value.
            // SAFETY: V1: `to` is memory for a `T`, which is only scalars, and zeros are valid for
            // each.
            _ => return unsafe { to.write_bytes(0, size_of::<T>()) },
        };

        let mut from = add!(at.bytes.cast_const(), offset);
        let mut left = Self::COLUMN_COUNT;
        check_end!(at, from, Self::span(columns, scalars));
        if const { Shuffle::<Packed<T, As>, P, false>::COUNT > 0 } {
            // SAFETY: outside an array, `COUNT` is this one matrix. V1 holds for it at `to`. V2: no
            // shuffle is planned under a table, so the slot has the matrix's `packed_size`.
            return unsafe { Shuffle::<Packed<T, As>, P, false>::apply(to, from.cast_mut()) };
        }

        while left != 0 {
            // SAFETY: `left` is not 0, so the bytes span this column (V2), and the value has room
            // for it (V1, Description). The move of a whole `vec4` is made only if another column
            // follows, so it ends inside that column of the value, and inside this stride.
            unsafe {
                match scalars == Self::SCALAR_BYTES {
                    true if const { registers::applies::<P>() && !Self::BASIC.is_bool() } => {
                        registers::copy(from, to, Self::RUST_COLUMN_BYTES)
                    }
                    // One move is quicker than two, and the next column overwrites its last word.
                    true if const { Self::RUST_COLUMN_BYTES == VEC3_BYTES && !P::BY_TABLE }
                        && left > 1
                        && columns == VEC4_BYTES =>
                    {
                        copy!(VEC4_BYTES, from, to)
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
            // SAFETY: the row is one of the column's, so `from` has this scalar (V2), and `to` has
            // room for it (V1). Each arm moves the scalar's own width. Any bits are a number, and a
            // `bool` comes from a comparison.
            unsafe {
                match const { Self::BASIC.scalar.width() } {
                    Width::Four if const { Self::BASIC.is_bool() } => {
                        put!(bool, to, get!([u8; WORD_BYTES], from) != [0; WORD_BYTES]);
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
