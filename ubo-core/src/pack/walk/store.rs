//! Writes scalars, vectors and matrices. In each function, `from` is the memory of the leaf type:
//! its scalars, column after column.

#![allow(clippy::transmute_ptr_to_ref, reason = "see bytes.rs")]

use core::mem::transmute;

use ubo_layout::{Shape, Width};

use super::bytes::{Register, Unaligned, store_padded_row};
use super::cursor::Cursor;
use super::leaf::{Leaf, copy_column};
use super::pass::{OPTIMISES, Pass};
use super::slots::Slot;
use super::visit::{Pack, Packed};
use crate::pack::fast::shuffle::Shuffle;
use crate::pack::fast::wide;

/// Keeps the branch that calls this out of the way of the common one.
#[cold]
#[inline(always)]
fn rarely() {}

/// Stores one column of the type `$leaf`, and zeros up to `$capacity`.
macro_rules! store_column {
    ($leaf:ty, $from:expr, $to:expr, $capacity:expr) => {
        if const {
            OPTIMISES && matches!(<$leaf>::COLUMN_BYTES, 4 | 8 | 12) && !<$leaf>::BASIC.is_bool()
        } && $capacity == 16
        {
            store_padded_row($from, <$leaf>::COLUMN_BYTES, $to);
        } else {
            if const { <$leaf>::COLUMN_BYTES < 16 } && $capacity == 16 {
                put!(u128, $to, 0);
            } else {
                zero!($to, <$leaf>::COLUMN_BYTES, $capacity);
            }
            copy_column!($leaf, $from, $to, <$leaf>::scatter($from, 1, $to, 4, <$leaf>::ROW_COUNT));
        }
    };
}

impl<T: Pack<As>, As> Leaf<T, As> {
    /// Stores the value in its slot, with all padding.
    ///
    /// # Safety
    ///
    /// V1 for the scalars at `from`, V2 and V4, in a write under constant rules.
    #[inline(always)]
    pub unsafe fn store_by_rules<P: Pass>(from: *const u8, at: &Cursor<'_>, slot: &Slot) {
        let to = add!(at.bytes, slot.offset);
        check_end!(at, to, slot.capacity);
        if cfg!(debug_assertions) && slot.capacity < const { P::RULES.basic(Self::BASIC).size } {
            super::bytes::overrun();
        }
        if const { Self::COLUMN_COUNT == 1 } {
            // SAFETY: V1. V2: the slot has `capacity` bytes, which hold the one column.
            return unsafe { store_column!(Self, from, to, slot.capacity) };
        } else if const { P::RULES.is_verbatim(T::__UBO_TYPE, false) && P::IS_WIDE } {
            // SAFETY: Verbatim: by V1 and V2, both sides have the value's bytes.
            unsafe { wide::copy::<P>(from, to, size_of::<T>()) };
        } else if const { P::RULES.is_verbatim(T::__UBO_TYPE, false) && size_of::<T>() == 64 } {
            // SAFETY: Verbatim: both sides have 64 bytes. A debug build copies halves without a
            // call.
            unsafe {
                let from = transmute::<*const u8, &[[u8; 32]; 2]>(from);
                let to = transmute::<*mut u8, &mut [Unaligned<[u8; 32]>; 2]>(to);
                to[0].value = from[0];
                to[1].value = from[1];
            }
        } else if const { Shuffle::<Packed<T, As>, P, false>::COUNT > 0 } {
            // SAFETY: outside an array, `COUNT` is this one matrix. V1 holds for it at `from`,
            // which a write only loads from. V2: the slot has its size, which is its `packed_size`.
            unsafe { Shuffle::<Packed<T, As>, P, false>::run(from.cast_mut(), to) };
        } else if const { P::RULES.row_major } {
            // SAFETY: V1. V2: the rules give the matrix one such stride for each row.
            unsafe { Self::store_rows(from, to, const { P::RULES.matrix_stride(Self::BASIC) }) };
        } else if const {
            !OPTIMISES
                && Self::COLUMN_COUNT == 3
                && Self::COLUMN_BYTES == 12
                && P::RULES.column_stride(Self::BASIC) == 16
        } {
            // A debug build would not unroll the loop below.
            // SAFETY: V1: a `mat3` has three columns of 12 bytes. V2: the slot has 16 for each.
            unsafe {
                #[repr(C)]
                struct Column(Unaligned<[u8; 12]>, Unaligned<u32>);
                let from = transmute::<*const u8, &[[u8; 12]; 3]>(from);
                let to = transmute::<*mut u8, &mut [Column; 3]>(to);
                (to[0].0.value, to[1].0.value, to[2].0.value) = (from[0], from[1], from[2]);
                (to[0].1.value, to[1].1.value, to[2].1.value) = (0, 0, 0);
            }
        } else {
            // SAFETY: V1. V2: the rules give the matrix one stride for each column.
            unsafe { Self::store_columns::<P>(from, to, Self::COLUMN_COUNT) };
        }
        // SAFETY: V2: this is the rest of the slot.
        unsafe { zero!(to, const { P::RULES.basic(Self::BASIC).size }, slot.capacity) };
    }

    /// Stores the value where a table says, with no padding.
    ///
    /// # Safety
    ///
    /// V1 for the scalars at `from`, and V2, in a write under a table.
    #[inline(always)]
    pub unsafe fn store_by_table(mut from: *const u8, at: &Cursor<'_>, slot: &Slot) {
        let place = at.place(slot);
        let mut to = add!(at.bytes, place.offset);
        if const { Self::COLUMN_COUNT == 1 } && matches!(place.shape, Shape::Vector(_)) {
            check_end!(at, to, Self::COLUMN_BYTES);
            // SAFETY: V1. V2 and Fit: the place spans the column.
            return unsafe { store_column!(Self, from, to, Self::COLUMN_BYTES) };
        }
        if const { Self::COLUMN_COUNT == 1 } {
            rarely();
        }
        let (Shape::Strided { columns, scalars, .. }, 2..) = (place.shape, Self::ROW_COUNT) else {
            return;
        };
        check_end!(at, to, Self::span(columns, scalars));
        if const { Self::COLUMN_COUNT == 1 } || scalars != Self::SCALAR_BYTES {
            rarely();
            // SAFETY: V1. V2 and Fit: the place spans these strides.
            return unsafe { Self::store_scattered(from, to, columns, scalars) };
        }
        let mut left = Self::COLUMN_COUNT;
        while left != 0 {
            // SAFETY: V1. V2 and Fit: the place spans this column, whose scalars are side by side.
            unsafe { store_column!(Self, from, to, Self::COLUMN_BYTES) };
            (from, to) = (add!(from, Self::RUST_COLUMN_BYTES), add!(to, columns));
            left -= 1;
        }
    }

    /// Stores a matrix's columns under constant rules, or an array's vectors, which are spaced
    /// alike.
    ///
    /// # Safety
    ///
    /// V1 for `count` columns at `from`, and V2 for that many strides at `to`.
    #[inline(always)]
    pub unsafe fn store_columns<P: Pass>(mut from: *const u8, mut to: *mut u8, mut count: usize) {
        // With debug assertions, the code may or may not be optimised. Four scalars at a time, each
        // padded in a register, are quick either way.
        while const {
            !OPTIMISES
                && Self::RUST_COLUMN_BYTES == 4
                && !Self::BASIC.is_bool()
                && P::RULES.column_stride(Self::BASIC) == 16
        } && count >= 4
        {
            // SAFETY: V1 and V2: four columns and strides are left. Any 16 bytes are a `Register`.
            unsafe {
                let words = transmute::<*const u8, &[Unaligned<u32>; 4]>(from);
                let strides = transmute::<*mut u8, &mut [Unaligned<Register>; 4]>(to);
                strides[0].value = transmute::<[u32; 4], Register>([words[0].value, 0, 0, 0]);
                strides[1].value = transmute::<[u32; 4], Register>([words[1].value, 0, 0, 0]);
                strides[2].value = transmute::<[u32; 4], Register>([words[2].value, 0, 0, 0]);
                strides[3].value = transmute::<[u32; 4], Register>([words[3].value, 0, 0, 0]);
            }
            (from, to, count) = (add!(from, 16), add!(to, 64), count - 4);
        }
        while count != 0 {
            let (source, target) = (from, to);
            from = add!(from, Self::RUST_COLUMN_BYTES);
            to = add!(to, const { P::RULES.column_stride(Self::BASIC) });
            count -= 1;
            // SAFETY: V1 and V2: this is one of those columns, and one of those strides.
            unsafe {
                store_column!(Self, source, target, const { P::RULES.column_stride(Self::BASIC) })
            };
        }
    }

    /// Stores a row-major matrix, with the padding after each row.
    ///
    /// # Safety
    ///
    /// V1 for the matrix. V2 for `stride` bytes at `to` for each row, which hold the row.
    #[inline]
    unsafe fn store_rows(from: *const u8, to: *mut u8, stride: usize) {
        for row in 0..Self::ROW_COUNT {
            let (from, to) = (add!(from, row * Self::SCALAR_BYTES), add!(to, row * stride));
            // SAFETY: V1: the row has one scalar of each column. V2: it and the zeros fill a
            // stride.
            unsafe {
                Self::scatter(from, Self::COLUMN_BYTES, to, Self::SCALAR_BYTES, Self::COLUMN_COUNT);
                zero!(to, Self::COLUMN_COUNT * Self::SCALAR_BYTES, stride);
            }
        }
    }

    /// Stores the value scalar by scalar, with these steps between columns and between scalars.
    ///
    /// # Safety
    ///
    /// V1 for the value, and V2 for its `span` at these steps.
    #[inline(never)]
    unsafe fn store_scattered(from: *const u8, to: *mut u8, columns: usize, scalars: usize) {
        for column in 0..Self::COLUMN_COUNT {
            let (from, to) =
                (add!(from, column * Self::RUST_COLUMN_BYTES), add!(to, column * columns));
            // SAFETY: V1 and V2 cover this column's scalars.
            unsafe { Self::scatter(from, Self::RUST_SCALAR_BYTES, to, scalars, Self::ROW_COUNT) };
        }
    }

    /// Stores `count` scalars, one by one.
    ///
    /// # Safety
    ///
    /// V1 and V2 for `count` scalars, each side at its own step.
    #[inline]
    unsafe fn scatter(
        mut from: *const u8,
        from_step: usize,
        mut to: *mut u8,
        step: usize,
        mut count: usize,
    ) {
        while count != 0 {
            // SAFETY: V1 and V2 cover this scalar. A `bool` has one byte in Rust, and four here.
            unsafe {
                match const { Self::BASIC.scalar.width() } {
                    Width::Four if const { Self::BASIC.is_bool() } => {
                        put!(u32, to, get!(u8, from) as u32)
                    }
                    Width::One => copy!(1, from, to),
                    Width::Two => copy!(2, from, to),
                    Width::Four => copy!(4, from, to),
                    Width::Eight => copy!(8, from, to),
                }
            }
            (from, to) = (add!(from, from_step), add!(to, step));
            count -= 1;
        }
    }
}
