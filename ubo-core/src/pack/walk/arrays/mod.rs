//! Visits the elements of an array, a list or a range of either.
//!
//! The functions here find the array in its slot or place, and hand its elements to `by_rules.rs`
//! under constant rules, or to `by_table.rs` under a table. Those two pick the quickest way to move
//! them. The slowest is one visit for each, by `element.rs`, which also drops the earlier elements
//! if a read stops.
//!
//! Throughout this folder, V1 is asked of the `len` values that lie side by side from `first` on.

mod by_rules;
mod by_table;
mod element;

use by_rules::by_rules;
pub(in crate::pack) use by_table::by_table;
use element::{element, has_stopped};

use super::cursor::Cursor;
use super::pass::{ByTable, Measure, Measuring, Pass};
use super::slots::Slot;
use super::state::VisitState;
use super::visit::Pack;
use crate::pack::bounds::run::Run;

/// Visits the first `len` elements of the array in `slot`. A write under constant rules zeros the
/// rest of the slot.
///
/// # Safety
///
/// V1 for the `len` values. V2 and V4, for an array of `T` that has at least `len` elements.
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

        // `whole` counts the elements that own a whole stride. That is all of them, except under
        // the scalar layout, where an array ends with its last element and not with its last
        // stride.
        let mut whole = len;
        if const { !P::MEASURES && P::RULES.cuts_last_stride(T::__UBO_TYPE) } {
            whole = len.min(slot.capacity / const { P::RULES.stride(T::__UBO_TYPE) });
        }
        let used = whole * const { if P::MEASURES { 0 } else { P::RULES.stride(T::__UBO_TYPE) } };
        if const { P::WRITES } {
            // SAFETY: the range ends at the slot's capacity, so by V2 it is writable.
            unsafe { checked_zero!(at, bytes, used, slot.capacity) };
        }
        // SAFETY: V1: `whole` is at most `len`. Tiling: the slot has `whole` strides. V4: the pass
        // is the caller's.
        unsafe { by_rules::<T, As, P>(first, whole, bytes, at) };

        // The last element may be left, with a slot of only its own size.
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
        // SAFETY: V1 holds for the one value. V2 and Fit: the run is cut from the array's place.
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

/// Checks the lengths of the lists in `len` values. `run` has the values' places, which only lists
/// with `max = _` need.
///
/// # Safety
///
/// V1: the `len` values at `first` are valid as shared references.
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
