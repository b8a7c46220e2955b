//! Visits the elements of an array, a list or a range. In each function, V1 is asked of the `len`
//! values from `first` on. A read that stops drops the elements that it has initialised.

use core::ptr::slice_from_raw_parts_mut;

use super::cursor::Cursor;
use super::leaf::Leaf;
use super::pass::{ByTable, Measure, Measuring, Pass};
use super::slots::Slot;
use super::state::VisitState;
use super::visit::{Pack, Packed};
use crate::pack::bounds::run::{Filling, Run};
use crate::pack::fast::shuffle::Shuffle;
use crate::pack::fast::{flat, wide};
use ubo_layout::{Rules, Standard, Type};

/// Visits the first `len` elements of the array in `slot`. Under constant rules, zeros follow them.
///
/// # Safety
///
/// V1. V2 and V4, for an array of `T` that has at least `len` elements.
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(debug_assertions, inline)]
pub(in crate::pack) unsafe fn visit<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    len: usize,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    if const { P::MEASURES && !T::__UBO_TYPE.has_lists() } {
        return;
    }
    let _entered;
    if const { P::READS && !T::__UBO_TYPE.is_plain_data() } {
        let Some(entered) = at.enter(slot) else { return };
        _entered = entered;
    }
    if const { P::BY_TABLE } {
        // SAFETY: V1: these are the caller's `len` values. V2 and Fit: the array's place has a run
        // of places for `T`. Unless `T` is plain data, a read that has failed returned above.
        unsafe { by_table::<T, As, P>(first, len, at, &Run::inside(at.place(slot), 0)) };
    } else {
        let bytes = add!(at.bytes, slot.offset);
        let mut whole = len;
        if const { !P::MEASURES && P::RULES.cuts_last_stride(T::__UBO_TYPE) } {
            whole = len.min(slot.capacity / const { P::RULES.stride(T::__UBO_TYPE) });
        }
        let used = whole * const { if P::MEASURES { 0 } else { P::RULES.stride(T::__UBO_TYPE) } };
        if const { P::WRITES } {
            // SAFETY: V2: this is the part of the slot that the strides leave.
            unsafe { checked_zero!(at, bytes, used, slot.capacity) };
        }
        // SAFETY: V1: `whole` is at most `len`. Tiling: the slot has `whole` strides. V4: the pass
        // is the caller's.
        unsafe { by_rules::<T, As, P>(first, whole, bytes, at) };
        if const { P::RULES.cuts_last_stride(T::__UBO_TYPE) }
            && whole < len
            && !has_stopped::<T, As, P>(at)
        {
            let last = const { &Slot::here(P::RULES.extent(T::__UBO_TYPE).size) };
            // SAFETY: V1: `whole` is less than `len`. Tiling: after those strides, the slot has
            // the size of one more element. V3: that slot is `Alone`. V4: the pass is the caller's.
            unsafe {
                element::<T, As, P>(first, whole, &Cursor { bytes: add!(bytes, used), ..*at }, last)
            };
        }
    }
    if const { !P::READS && T::__UBO_TYPE.has_lists() } {
        at.state().name_failure(slot.name);
    }
}

/// Reads element `index` of the array in `slot`.
///
/// # Safety
///
/// V1 for one value. V2 and V4, for an array of `T` that has this element, in a pass that reads.
/// The visit has not failed.
#[inline]
pub(in crate::pack) unsafe fn read_one<T: Pack<As>, As, P: Pass>(
    value: *mut T,
    index: usize,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    if const { P::BY_TABLE } {
        let run = Run::inside(at.place(slot), 0).select(index, 1);
        // SAFETY: V1 holds for the one value. V2 and Fit: the run is a part of the array's place.
        // This function requires that the visit has not failed.
        unsafe { by_table::<T, As, P>(value, 1, at, &run) };
    } else {
        let bytes = add!(at.bytes, slot.offset + index * const { P::RULES.stride(T::__UBO_TYPE) });
        let own = const { &Slot::here(P::RULES.extent(T::__UBO_TYPE).size) };
        // SAFETY: V1 holds for the one value. Tiling: the slot has this element, that many strides
        // in. V3: its own slot is `Alone`. V4: the pass is the caller's.
        unsafe { T::__ubo_visit::<P>(value, &Cursor { bytes, ..*at }, own) };
    }
}

/// Checks the lists in `len` values. Only those with `max = _` need the values' places in `run`.
///
/// # Safety
///
/// V1.
#[inline]
pub(in crate::pack) unsafe fn measure<T: Pack<As>, As>(
    first: *mut T,
    len: usize,
    run: &Run<'_>,
    state: &VisitState,
) {
    let at = Cursor::without_bytes(state);
    // SAFETY: V1: these are the caller's `len` values. V2 and V4 ask nothing of a pass that
    // measures, and such a pass goes on safely after a failure, since it builds nothing.
    unsafe {
        if const { T::__UBO_TYPE.has_open_lists() } {
            by_table::<T, As, ByTable<Measuring>>(first, len, &at, run);
        } else {
            visit::<T, As, Measure>(first, len, &at, &Slot::here(0));
        }
    }
}

/// Visits `len` elements that each have a whole stride, from `bytes` on.
///
/// # Safety
///
/// V1 and V4. V2, for `len` strides under the constant rules of `P`.
#[inline(always)]
unsafe fn by_rules<T: Pack<As>, As, P: Pass>(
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

/// Visits the elements of `run`. A read gives zeros to those that the run lacks. If the run has a
/// [`Filling`], a write fills each element's whole stride, unless the state keeps padding (Cover).
///
/// # Safety
///
/// V1. V2, for the first `len` of the run's places, which count from the cursor and fit a type of
/// `T`'s shape. The visit has not failed, unless `T` is plain data.
#[inline]
pub(in crate::pack) unsafe fn by_table<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    len: usize,
    at: &Cursor<'_>,
    run: &Run<'_>,
) {
    let active = if len < run.count { len } else { run.count };
    let mut at = Cursor { bytes: add!(at.bytes, run.start), places: run.places, ..*at };
    let may_fill = |has_no_padding: bool| {
        has_no_padding || !matches!(at.state, Some(VisitState { keeps_padding: true, .. }))
    };
    // SAFETY: V1 and V2: `active` is at most `len`, and at most the run's count. Fit: a constant
    // run owns a stride of its standard for each element, and any other has a place that fits `T`.
    // `flat::store` gets a flat struct. V4: these passes are not wide.
    unsafe {
        match Filling::of(run.constant) {
            // An empty run may start anywhere.
            _ if active == 0 => {}
            Some(Filling::Std140)
                if const { !P::MEASURES }
                    && may_fill(
                        const { Rules::STD140.slice_is_verbatim(T::__UBO_TYPE, false) },
                    ) =>
            {
                by_rules::<T, As, P::Std140>(first, active, at.bytes, &at);
            }
            Some(Filling::Std430)
                if const { !P::MEASURES }
                    && may_fill(
                        const { Rules::STD430.slice_is_verbatim(T::__UBO_TYPE, false) },
                    ) =>
            {
                by_rules::<T, As, P::Std430>(first, active, at.bytes, &at);
            }
            None if const { !P::MEASURES }
                && matches!(run.constant, Some(Standard::Scalar))
                && const { Rules::SCALAR.slice_is_verbatim(T::__UBO_TYPE, P::READS) } =>
            {
                by_rules::<T, As, P::Scalar>(first, active, at.bytes, &at);
            }
            _ => match run.stride {
                Some(stride)
                    if const { P::WRITES && T::__UBO_TYPE.is_flat_struct() }
                        && active >= flat::MIN_LEN =>
                {
                    flat::store(T::__UBO_TYPE, first as *const u8, active, &at, stride);
                }
                stride => one_by_one::<T, As, P>(first, active, at, stride),
            },
        }
    }
    if const { P::READS } && !has_stopped::<T, As, P>(&at) {
        at.places = &[];
        // SAFETY: V1: each index is less than `len`. V2: with no place, an element needs no bytes.
        (active..len)
            .all(|index| unsafe { element::<T, As, P>(first, index, &at, &Slot::here(0)) });
    }
}

/// # Safety
///
/// V1. V2, for `len` places: the cursor's first at each `stride`, or with no stride, all of them.
#[inline(never)]
unsafe fn one_by_one<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    len: usize,
    mut at: Cursor<'_>,
    stride: Option<usize>,
) {
    let mut index = 0;
    while index < len {
        // SAFETY: V1: `index` is less than `len`. V2: the cursor's first place is this element's.
        if unsafe { !element::<T, As, P>(first, index, &at, const { &Slot::here(0) }) } {
            return;
        }
        match stride {
            Some(stride) => at.bytes = add!(at.bytes, stride),
            None => at.places = &at.places[1..],
        }
        index += 1;
    }
}

/// Whether a read of such elements has failed.
#[inline(always)]
fn has_stopped<T: Pack<As>, As, P: Pass>(at: &Cursor<'_>) -> bool {
    (const { P::READS && !T::__UBO_TYPE.is_plain_data() }) && at.state().has_failed()
}

/// Visits one element. If a read fails or unwinds, it drops the elements before that one, and
/// returns false.
///
/// # Safety
///
/// V1 to V4 for element `index`. The elements before it were visited.
#[inline(always)]
unsafe fn element<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    index: usize,
    at: &Cursor<'_>,
    slot: &Slot,
) -> bool {
    struct Earlier<T>(*mut [T]);
    impl<T> Drop for Earlier<T> {
        fn drop(&mut self) {
            // SAFETY: Ownership: those elements are initialised, and the read has stopped.
            unsafe { self.0.drop_in_place() };
        }
    }
    if const { !P::READS || T::__UBO_TYPE.is_plain_data() } {
        // SAFETY: this function requires V1 to V4 for element `index`, which is at this address.
        unsafe { T::__ubo_visit::<P>(first.wrapping_add(index), at, slot) };
        return true;
    }
    let earlier = Earlier(slice_from_raw_parts_mut(first, index));
    // SAFETY: this function requires V1 to V4 for element `index`, which is at this address.
    unsafe { T::__ubo_visit::<P>(first.wrapping_add(index), at, slot) };
    if at.state().has_failed() {
        return false;
    }
    core::mem::forget(earlier);
    true
}
