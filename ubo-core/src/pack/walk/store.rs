//! Writes a leaf: a scalar, a vector or a matrix. In each function, `from` is the leaf's Rust
//! memory, which is its scalars, column after column.
//!
//! Under constant rules, [`Leaf::store_by_rules`] fills the whole slot: a std140 `mat3` goes from
//! 36 bytes to three columns of 16, each with a word of zeros. Under a table,
//! [`Leaf::store_by_table`] stores only the scalars. Most branches are decided while compiling, and
//! exist to make one common type quick.

#![allow(clippy::transmute_ptr_to_ref, reason = "see bytes.rs")]

use core::mem::transmute;

use ubo_layout::{Shape, Width};

use super::bytes::{Register, Unaligned, VEC4_BYTES, WORD_BYTES, store_padded_vec4};
use super::cursor::Cursor;
use super::leaf::{Leaf, VEC3_BYTES, copy_column};
use super::pass::{OPTIMISES, Pass};
use super::slots::Slot;
use super::visit::{Pack, Packed};
use crate::pack::fast::shuffle::Shuffle;
use crate::pack::fast::wide;

/// The bytes of a `bool` in Rust.
const BOOL_BYTES: usize = size_of::<bool>();
/// The bytes of a `mat4`.
const MAT4_BYTES: usize = 4 * VEC4_BYTES;
/// A debug build copies this many bytes without a call.
const HALF_MAT4_BYTES: usize = MAT4_BYTES / 2;
/// The columns of a `mat3`.
const MAT3_COLUMNS: usize = 3;
/// How many scalars of an array a debug build pads in one round of its loop, which has a line for
/// each.
const UNROLLED: usize = 4;

/// Keeps the branch that calls this out of the way of the common one.
#[cold]
#[inline(always)]
fn rarely() {}

/// Stores one column of the leaf type `$leaf`, and zeros up to `$capacity`. `$from` must have the
/// column, and `$to` must have `$capacity` writable bytes, which are no fewer than the column's.
macro_rules! store_column {
    ($leaf:ty, $from:expr, $to:expr, $capacity:expr) => {
        if const { OPTIMISES && <$leaf>::IS_FEW_WORDS } && $capacity == VEC4_BYTES {
            store_padded_vec4($from, <$leaf>::COLUMN_BYTES, $to);
        } else {
            if const { <$leaf>::COLUMN_BYTES < VEC4_BYTES } && $capacity == VEC4_BYTES {
                // One store zeros it all, and the column then overwrites the start.
                put!(u128, $to, 0);
            } else {
                zero!($to, <$leaf>::COLUMN_BYTES, $capacity);
            }
            copy_column!(
                $leaf,
                $from,
                $to,
                <$leaf>::scatter($from, BOOL_BYTES, $to, WORD_BYTES, <$leaf>::ROW_COUNT)
            );
        }
    };
}

impl<T: Pack<As>, As> Leaf<T, As> {
    /// Whether a column is one to three words on both sides, as `store_padded_vec4` needs.
    const IS_FEW_WORDS: bool = Self::COLUMN_BYTES % WORD_BYTES == 0
        && Self::COLUMN_BYTES < VEC4_BYTES
        && !Self::BASIC.is_bool();
    /// Whether the Rust value has the size of a `mat4`.
    const IS_MAT4_SIZED: bool = size_of::<T>() == MAT4_BYTES;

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
            // SAFETY: V1: `from` is the one column. V2: the slot has `capacity` bytes, which hold
            // it.
            return unsafe { store_column!(Self, from, to, slot.capacity) };
        } else if const { P::RULES.is_verbatim(T::__UBO_TYPE, false) && P::IS_WIDE } {
            // SAFETY: the matrix is verbatim, so its memory (V1) is `size_of::<T>()` initialised
            // bytes, and its slot (V2) has as many, apart from those.
            unsafe { wide::copy::<P>(from, to, size_of::<T>()) };
        } else if const { Self::IS_MAT4_SIZED && P::RULES.is_verbatim(T::__UBO_TYPE, false) } {
            // SAFETY: the matrix is verbatim and has `MAT4_BYTES`, so its memory (V1) and its slot
            // (V2) each have two halves. Both array types have an alignment of 1.
            unsafe {
                let from = transmute::<*const u8, &[[u8; HALF_MAT4_BYTES]; 2]>(from);
                let to = transmute::<*mut u8, &mut [Unaligned<[u8; HALF_MAT4_BYTES]>; 2]>(to);
                to[0].value = from[0];
                to[1].value = from[1];
            }
        } else if const { Shuffle::<Packed<T, As>, P, false>::COUNT > 0 } {
            // SAFETY: outside an array, `COUNT` is this one matrix. V1 holds for it at `from`,
            // which a write only loads from. V2: the slot has its size, which is its `packed_size`.
            unsafe { Shuffle::<Packed<T, As>, P, false>::apply(from.cast_mut(), to) };
        } else if const { P::RULES.row_major } {
            // SAFETY: V1: `from` is the matrix. V2: row-major rules give its slot this stride for
            // each row.
            unsafe { Self::store_rows(from, to, const { P::RULES.matrix_stride(Self::BASIC) }) };
        } else if const {
            !OPTIMISES
                && Self::COLUMN_COUNT == MAT3_COLUMNS
                && Self::COLUMN_BYTES == VEC3_BYTES
                && P::RULES.column_stride(Self::BASIC) == VEC4_BYTES
        } {
            // This is a padded `mat3`. A debug build would not unroll the loop of `store_columns`.
            // SAFETY: V1: the value is three columns of `VEC3_BYTES`. V2: the slot has `VEC4_BYTES`
            // for each, which is a `PaddedColumn`. Both array types have an alignment of 1.
            unsafe {
                #[repr(C)]
                struct PaddedColumn(Unaligned<[u8; VEC3_BYTES]>, Unaligned<u32>);
                let from = transmute::<*const u8, &[[u8; VEC3_BYTES]; MAT3_COLUMNS]>(from);
                let to = transmute::<*mut u8, &mut [PaddedColumn; MAT3_COLUMNS]>(to);
                (to[0].0.value, to[1].0.value, to[2].0.value) = (from[0], from[1], from[2]);
                (to[0].1.value, to[1].1.value, to[2].1.value) = (0, 0, 0);
            }
        } else {
            // SAFETY: V1: `from` is the matrix's columns. V2: the rules give its slot a stride for
            // each.
            unsafe { Self::store_columns::<P>(from, to, Self::COLUMN_COUNT) };
        }

        // SAFETY: the range ends at the slot's capacity, so by V2 it is writable.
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
            // SAFETY: V1: `from` is the one column. V2: the place is writable, and by Fit it spans
            // the column.
            return unsafe { store_column!(Self, from, to, Self::COLUMN_BYTES) };
        }

        // What is left is a matrix, an absent value, or a column of a row-major matrix.
        if const { Self::COLUMN_COUNT == 1 } {
            rarely();
        }
        // A scalar is never strided, and testing `ROW_COUNT` removes the code below for one.
        let (Shape::Strided { columns, scalars, .. }, 2..) = (place.shape, Self::ROW_COUNT) else {
            return;
        };
        check_end!(at, to, Self::span(columns, scalars));
        if const { Self::COLUMN_COUNT == 1 } || scalars != Self::SCALAR_BYTES {
            rarely();
            // SAFETY: V1: `from` is the whole value. V2: the place is writable, and by Fit it spans
            // the value at these strides.
            return unsafe { Self::store_scattered(from, to, columns, scalars) };
        }

        let mut left = Self::COLUMN_COUNT;
        while left != 0 {
            // SAFETY: V1: `from` is one of the value's columns. V2 and Fit: the place spans this
            // column, whose scalars are side by side.
            unsafe { store_column!(Self, from, to, Self::COLUMN_BYTES) };
            (from, to) = (add!(from, Self::RUST_COLUMN_BYTES), add!(to, columns));
            left -= 1;
        }
    }

    /// Stores `count` columns under constant rules, each with its padding. They are a matrix's, or
    /// the scalars or vectors of an array, which are spaced alike.
    ///
    /// # Safety
    ///
    /// V1 for `count` columns at `from`, and V2 for that many strides at `to`.
    #[inline(always)]
    pub unsafe fn store_columns<P: Pass>(mut from: *const u8, mut to: *mut u8, mut count: usize) {
        // Code with debug assertions may or may not be optimised. For an array of padded scalars, a
        // few at a time, each padded in a register, are quick either way.
        while const {
            !OPTIMISES
                && Self::RUST_COLUMN_BYTES == WORD_BYTES
                && !Self::BASIC.is_bool()
                && P::RULES.column_stride(Self::BASIC) == VEC4_BYTES
        } && count >= UNROLLED
        {
            // SAFETY: `UNROLLED` columns of one word are left at `from` (V1), and as many strides
            // of a `Register`'s size at `to` (V2). Any four words are a `Register`.
            unsafe {
                let words = transmute::<*const u8, &[Unaligned<u32>; UNROLLED]>(from);
                let strides = transmute::<*mut u8, &mut [Unaligned<Register>; UNROLLED]>(to);
                strides[0].value = transmute::<[u32; 4], Register>([words[0].value, 0, 0, 0]);
                strides[1].value = transmute::<[u32; 4], Register>([words[1].value, 0, 0, 0]);
                strides[2].value = transmute::<[u32; 4], Register>([words[2].value, 0, 0, 0]);
                strides[3].value = transmute::<[u32; 4], Register>([words[3].value, 0, 0, 0]);
            }
            (from, to, count) = (
                add!(from, const { UNROLLED * WORD_BYTES }),
                add!(to, const { UNROLLED * VEC4_BYTES }),
                count - UNROLLED,
            );
        }

        while count != 0 {
            let (source, target) = (from, to);
            from = add!(from, Self::RUST_COLUMN_BYTES);
            to = add!(to, const { P::RULES.column_stride(Self::BASIC) });
            count -= 1;
            // SAFETY: `count` was not 0, so `source` is one of the columns (V1), and `target` one
            // of the strides (V2), which holds a column.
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
            // SAFETY: V1: the row has one scalar of each column, and a matrix has no `bool`s, so
            // they are `COLUMN_BYTES` apart. V2: the row and the zeros fill one of the strides.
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
            // SAFETY: the column is one of the value's (V1), and its scalars at these steps lie
            // inside the span (V2).
            unsafe { Self::scatter(from, Self::RUST_SCALAR_BYTES, to, scalars, Self::ROW_COUNT) };
        }
    }

    /// Stores `count` scalars one by one. They are `from_step` bytes apart in Rust, and `step` in
    /// the block.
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
            // SAFETY: `count` is not 0, so `from` is one of the scalars (V1), and `to` has room for
            // it (V2). Each arm moves the scalar's own width. A `bool` is a byte in Rust, and a
            // word here.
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
