//! x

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
        // SAFETY: Verbatim: the values' memory is these strides. V2: the two do not overlap.
        return unsafe { wide::copy::<P>(from, to, len * stride) };
    }
    if let Some(try_wide) = only_if!(wide::applies::<P>(), try_wide::<T, As, P>(_, _, _, _)) {
        // SAFETY: `try_wide` asks for the same values and strides as this function does.
        if unsafe { try_wide(first, len, bytes, at) } {
            return;
        }
    }
    if const { P::WRITES && !P::IS_WIDE && is_one_column(T::__UBO_TYPE) } {
        // SAFETY: V1 and Description: each element is one column. V2: an array has their stride.
        return unsafe { Leaf::<T, As>::store_columns::<P>(first as *const u8, bytes, len) };
    }
    let mut index = 0;
    if const { Shuffle::<Packed<T, As>, P, true>::COUNT > 0 } {
        let count = Shuffle::<Packed<T, As>, P, true>::COUNT;
        while index < len - len % count {
            let (values, bytes) = (first.wrapping_add(index).cast(), add!(bytes, index * stride));
            // SAFETY: V1 and V2: `count` more elements are left, on both sides.
            unsafe { Shuffle::<Packed<T, As>, P, true>::run(values, bytes) };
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

const fn is_one_column(ty: &Type) -> bool {
    matches!(ty.stored_basic(), Some(basic) if !basic.is_matrix())
}

/// Runs [`by_rules`] in its AVX2 form, if that pays. Returns whether it did.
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
        // SAFETY: V1 and V2: these are the same addresses. V4: `try_visit` has found AVX2.
        unsafe { by_rules::<T, As, P::Wide>(first.cast(), len, bytes, at) }
    };
    // SAFETY: V1 and V2 cover both slices. Tiling: the visit touches nothing else of either side.
    unsafe { wide::try_visit::<P>(values, strides, visit) }
}
