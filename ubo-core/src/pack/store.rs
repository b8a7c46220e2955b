//! Writes scalars, vectors and matrices. In each function, `from` is the memory of the leaf type:
//! its scalars, column after column.

#![allow(clippy::transmute_ptr_to_ref, reason = "see bytes.rs")]

use core::mem::transmute;

use super::bytes::{Register, Room, store_padded_row};
use super::cursor::Cursor;
use super::leaf::{Leaf, copy_column};
use super::pass::Pass;
use super::shuffle::{self, Shuffle};
use super::slots::Slot;
use super::visit::Pack;
use super::wide;
use ubo_layout::{Shape, Width};

/// Keeps the branch that calls this out of the way of the common one.
#[cold]
#[inline(always)]
fn rarely() {}

/// Stores one column of the type `$leaf`, and zeros up to `$capacity`.
macro_rules! store_column {
    ($leaf:ty, $from:expr, $to:expr, $capacity:expr) => {
        if const {
            matches!(<$leaf>::COLUMN_BYTES, 4 | 8 | 12)
                && !<$leaf>::BASIC.is_bool()
                && !cfg!(debug_assertions)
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
    /// As for `__ubo_visit`, under constant rules.
    #[inline(always)]
    pub unsafe fn store_by_rules<P: Pass>(from: *const u8, at: &Cursor<'_>, slot: &Slot) {
        let to = add!(at.bytes, slot.offset);
        check_end!(at, to, slot.capacity);
        if cfg!(debug_assertions) && slot.capacity < const { P::RULES.basic(Self::BASIC).size } {
            super::bytes::overrun();
        }
        if const { Self::COLUMN_COUNT == 1 } {
            // SAFETY: Tiling: the slot has `capacity` bytes, which hold the one column.
            return unsafe { store_column!(Self, from, to, slot.capacity) };
        } else if const { P::RULES.is_verbatim(T::__UBO_TYPE, false) && P::IS_WIDE } {
            // SAFETY: Verbatim: both sides have the value's bytes.
            unsafe { wide::copy::<P>(from, to, size_of::<T>()) };
        } else if const { P::RULES.is_verbatim(T::__UBO_TYPE, false) && size_of::<T>() == 64 } {
            // SAFETY: Verbatim: both sides have 64 bytes. A debug build copies halves without a call.
            unsafe {
                let from = transmute::<*const u8, &[[u8; 32]; 2]>(from);
                let to = transmute::<*mut u8, &mut [Room<[u8; 32]>; 2]>(to);
                to[0].value = from[0];
                to[1].value = from[1];
            }
        } else if const { shuffle::applies::<P>(Self::BASIC) } {
            // SAFETY: the rules give the matrix 16 bytes for each of its vectors.
            unsafe { Shuffle::<T, As, P>::run(from.cast_mut(), to) };
        } else if const { P::RULES.row_major } {
            // SAFETY: the rules give the matrix one such stride for each row.
            unsafe { Self::store_rows(from, to, const { P::RULES.matrix_stride(Self::BASIC) }) };
        } else if const {
            cfg!(debug_assertions)
                && Self::COLUMN_COUNT == 3
                && Self::COLUMN_BYTES == 12
                && P::RULES.column_stride(Self::BASIC) == 16
        } {
            // SAFETY: a `mat3` has three columns of 12 bytes, and they are 16 apart.
            // A debug build would not unroll the loop below.
            unsafe {
                #[repr(C)]
                struct Column(Room<[u8; 12]>, Room<u32>);
                let from = transmute::<*const u8, &[[u8; 12]; 3]>(from);
                let to = transmute::<*mut u8, &mut [Column; 3]>(to);
                (to[0].0.value, to[1].0.value, to[2].0.value) = (from[0], from[1], from[2]);
                (to[0].1.value, to[1].1.value, to[2].1.value) = (0, 0, 0);
            }
        } else {
            // SAFETY: the rules give the matrix one stride for each column.
            unsafe { Self::store_columns::<P>(from, to, Self::COLUMN_COUNT) };
        }
        // SAFETY: this is the rest of the slot.
        unsafe { zero!(to, const { P::RULES.basic(Self::BASIC).size }, slot.capacity) };
    }

    /// Stores the value where a table says, with no padding.
    ///
    /// # Safety
    ///
    /// As for `__ubo_visit`, under a table.
    #[inline(always)]
    pub unsafe fn store_by_table(mut from: *const u8, at: &Cursor<'_>, slot: &Slot) {
        let place = at.place(slot);
        let mut to = add!(at.bytes, place.offset);
        if const { Self::COLUMN_COUNT == 1 } && matches!(place.shape, Shape::Vector(_)) {
            check_end!(at, to, Self::COLUMN_BYTES);
            // SAFETY: Fit: the place spans the column.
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
            // SAFETY: Fit: the place spans these strides.
            return unsafe { Self::store_scattered(from, to, columns, scalars) };
        }
        let mut left = Self::COLUMN_COUNT;
        while left != 0 {
            // SAFETY: the same, and a column's scalars are side by side.
            unsafe { store_column!(Self, from, to, Self::COLUMN_BYTES) };
            (from, to) = (add!(from, Self::RUST_COLUMN_BYTES), add!(to, columns));
            left -= 1;
        }
    }

    /// Stores a matrix's columns under constant rules, or an array's vectors, which are spaced alike.
    ///
    /// # Safety
    ///
    /// `from` has `count` columns, and `to` that many strides.
    #[inline(always)]
    pub unsafe fn store_columns<P: Pass>(mut from: *const u8, mut to: *mut u8, mut count: usize) {
        // With debug assertions, the code may or may not be optimised. Four scalars at a time, each
        // padded in a register, are quick either way.
        while const {
            cfg!(debug_assertions)
                && Self::RUST_COLUMN_BYTES == 4
                && !Self::BASIC.is_bool()
                && P::RULES.column_stride(Self::BASIC) == 16
        } && count >= 4
        {
            // SAFETY: these are four of the columns and of the strides, and any 16 bytes are a `Register`.
            unsafe {
                let words = transmute::<*const u8, &[Room<u32>; 4]>(from);
                let strides = transmute::<*mut u8, &mut [Room<Register>; 4]>(to);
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
            // SAFETY: this is one of those columns, and one of those strides.
            unsafe {
                store_column!(Self, source, target, const { P::RULES.column_stride(Self::BASIC) })
            };
        }
    }

    /// Stores a row-major matrix, with the padding after each row.
    ///
    /// # Safety
    ///
    /// `to` has `stride` bytes for each row, which hold it.
    #[inline]
    unsafe fn store_rows(from: *const u8, to: *mut u8, stride: usize) {
        for row in 0..Self::ROW_COUNT {
            let (from, to) = (add!(from, row * Self::SCALAR_BYTES), add!(to, row * stride));
            // SAFETY: the row has one scalar of each column, and the zeros end its stride.
            unsafe {
                Self::scatter(from, Self::COLUMN_BYTES, to, Self::SCALAR_BYTES, Self::COLUMN_COUNT);
                zero!(to, Self::COLUMN_COUNT * Self::SCALAR_BYTES, stride);
            }
        }
    }

    /// # Safety
    ///
    /// `to` spans the value at these strides.
    #[inline(never)]
    unsafe fn store_scattered(from: *const u8, to: *mut u8, columns: usize, scalars: usize) {
        for column in 0..Self::COLUMN_COUNT {
            let (from, to) =
                (add!(from, column * Self::RUST_COLUMN_BYTES), add!(to, column * columns));
            // SAFETY: the caller's promise.
            unsafe { Self::scatter(from, Self::RUST_SCALAR_BYTES, to, scalars, Self::ROW_COUNT) };
        }
    }

    /// Stores `count` scalars, one by one.
    ///
    /// # Safety
    ///
    /// Each side has that many, at its own step.
    #[inline]
    unsafe fn scatter(
        mut from: *const u8,
        from_step: usize,
        mut to: *mut u8,
        step: usize,
        mut count: usize,
    ) {
        while count != 0 {
            // SAFETY: the caller's promise.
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
