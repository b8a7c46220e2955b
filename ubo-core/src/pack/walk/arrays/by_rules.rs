//! Visits an array's elements under constant rules, where element `i` owns the stride that starts
//! at `i * stride`. It takes the first of these that applies:
//!
//! 1. One copy, if the values' memory is their packed bytes.
//! 2. This same code compiled for AVX2, if the array is long.
//! 3. In a write, a loop over columns, if each element is a scalar or a vector.
//! 4. Shuffles of a few elements at a time, and a visit for each element that is left.

use core::ptr::slice_from_raw_parts_mut;

use ubo_layout::Type;

use super::element::element;
use crate::pack::fast::shuffle::Shuffle;
use crate::pack::fast::wide;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::leaf::Leaf;
use crate::pack::walk::pass::Pass;
use crate::pack::walk::slots::Slot;
use crate::pack::walk::visit::{Pack, Packed};

/// Visits `len` elements that each have a whole stride, from `bytes` on.
///
/// # Safety
///
/// V1 and V4. V2, for `len` strides under the constant rules of `P`.
#[inline(always)]
pub(super) unsafe fn by_rules<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    len: usize,
    bytes: *mut u8,
    at: &Cursor<'_>,
) {
    let stride = const { if P::MEASURES { 0 } else { P::RULES.stride(T::__UBO_TYPE) } };
    if const { !P::MEASURES } {
        check_end!(at, bytes, len * stride);
    }

    if const { !P::MEASURES && P::RULES.slice_is_verbatim(T::__UBO_TYPE, P::READS) } {
        let (from, to) =
            if const { P::WRITES } { (first as *mut u8, bytes) } else { (bytes, first as *mut u8) };
        // SAFETY: the slice is verbatim, so the values (V1) and the strides (V2) both have
        // `len * stride` bytes. The source has no padding, any bytes that are read are values, and
        // by V2 the two do not overlap.
        return unsafe { wide::copy::<P>(from, to, len * stride) };
    }

    if let Some(try_wide) = only_if!(wide::applies::<P>(), try_wide::<T, As, P>(_, _, _, _)) {
        // SAFETY: `first` is the caller's `len` values (V1), and `bytes` its `len` strides (V2).
        if unsafe { try_wide(first, len, bytes, at) } {
            return;
        }
    }

    if const { P::WRITES && !P::IS_WIDE && is_one_column(T::__UBO_TYPE) } {
        // SAFETY: V1 and Description: each of the `len` values is one column. V2: `bytes` has a
        // stride for each, and an array of vectors has the stride of columns.
        return unsafe { Leaf::<T, As>::store_columns::<P>(first as *const u8, bytes, len) };
    }

    let mut index = 0;
    if const { Shuffle::<Packed<T, As>, P, true>::COUNT > 0 } {
        let count = Shuffle::<Packed<T, As>, P, true>::COUNT;
        while index < len - len % count {
            let (values, bytes) = (first.wrapping_add(index).cast(), add!(bytes, index * stride));
            // SAFETY: `COUNT` is not 0. `index` is a multiple of it, below the last multiple within
            // `len`, so that many values (V1) and strides (V2) are left.
            unsafe { Shuffle::<Packed<T, As>, P, true>::apply(values, bytes) };
            index += count;
        }
    }

    let mut at = Cursor { bytes: add!(bytes, index * stride), ..*at };
    while index < len {
        let slot = const { &Slot::here(P::RULES.stride(T::__UBO_TYPE)) };
        // SAFETY: V1: `index` is less than `len`. Tiling: the cursor is at that element's stride.
        // V3: the slot is `Alone`. V4: the pass is the caller's.
        if unsafe { !element::<T, As, P>(first, index, &at, slot) } {
            return;
        }
        at.bytes = add!(at.bytes, stride);
        index += 1;
    }
}

/// Whether `ty` is a scalar or a vector that the Rust value holds in its own memory.
const fn is_one_column(ty: &Type) -> bool {
    matches!(ty.stored_basic(), Some(basic) if !basic.is_matrix())
}

/// Runs [`by_rules()`] in its AVX2 form, if that pays. Returns whether it did.
///
/// # Safety
///
/// V1. V2, for `len` strides under the constant rules of `P`.
#[inline(always)]
unsafe fn try_wide<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    len: usize,
    bytes: *mut u8,
    at: &Cursor<'_>,
) -> bool {
    let values = slice_from_raw_parts_mut(first.cast(), len * size_of::<T>());
    let strides = slice_from_raw_parts_mut(bytes, len * const { P::RULES.stride(T::__UBO_TYPE) });
    let visit = |first: *mut u8, bytes| {
        // SAFETY: V1 and V2: `try_visit` hands back the addresses of the caller's values and
        // strides. V4: it calls this only once it has found AVX2.
        unsafe { by_rules::<T, As, P::Wide>(first.cast(), len, bytes, at) }
    };
    // SAFETY: the two slices are the values (V1) and their strides (V2), so the one that `P` stores
    // to is writable. The closure reaches them only through its arguments, and by Tiling touches no
    // other bytes.
    unsafe { wide::try_visit::<P>(values, strides, visit) }
}
