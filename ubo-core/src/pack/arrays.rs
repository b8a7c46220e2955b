//! Visits the elements of an array, a list or a range. In each function `first` and `len` are a
//! slice, of values or of room for them, as in `__ubo_visit`. A read that stops leaves none made.

use core::ptr::slice_from_raw_parts_mut;

use super::cursor::Cursor;
use super::leaf::Leaf;
use super::pass::{ByTable, Measure, Measuring, Pass};
use super::run::Run;
use super::shuffle::{self, Shuffle};
use super::slots::Slot;
use super::state::VisitState;
use super::visit::Pack;
use super::{flat, wide};
use ubo_layout::{Rules, Standard};

/// Visits the first `len` elements of the array in `slot`. Under constant rules, zeros follow them.
///
/// # Safety
///
/// As for `__ubo_visit`, for an array of `T` that has at least `len` elements.
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(debug_assertions, inline)]
pub(super) unsafe fn visit<T: Pack<As>, As, P: Pass>(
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
        // SAFETY: Fit, for such an array.
        unsafe { by_table::<T, As, P>(first, len, at, &Run::inside(at.place(slot), 0)) };
    } else {
        let bytes = add!(at.bytes, slot.offset);
        let mut whole = len;
        if const { !P::MEASURES && P::RULES.cuts_last_stride(T::__UBO_TYPE) } {
            whole = len.min(slot.capacity / const { P::RULES.stride(T::__UBO_TYPE) });
        }
        let used = whole * const { if P::MEASURES { 0 } else { P::RULES.stride(T::__UBO_TYPE) } };
        if const { P::WRITES } {
            // SAFETY: this is the part of the slot that the strides leave.
            unsafe { checked_zero!(at, bytes, used, slot.capacity) };
        }
        // SAFETY: Tiling: the slot has these strides.
        unsafe { by_rules::<T, As, P>(first, whole, bytes, at) };
        if const { P::RULES.cuts_last_stride(T::__UBO_TYPE) }
            && whole < len
            && !has_stopped::<T, As, P>(at)
        {
            let last = const { &Slot::here(P::RULES.extent(T::__UBO_TYPE).size) };
            // SAFETY: Tiling: after those strides, the slot has the size of one more element.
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
/// As for [`visit`], for an array that has this element.
#[inline]
pub(super) unsafe fn read_one<T: Pack<As>, As, P: Pass>(
    value: *mut T,
    index: usize,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    if const { P::BY_TABLE } {
        let run = Run::inside(at.place(slot), 0).select(index, 1);
        // SAFETY: Fit: the run is a part of the array's place.
        unsafe { by_table::<T, As, P>(value, 1, at, &run) };
    } else {
        let bytes = add!(at.bytes, slot.offset + index * const { P::RULES.stride(T::__UBO_TYPE) });
        let own = const { &Slot::here(P::RULES.extent(T::__UBO_TYPE).size) };
        // SAFETY: Tiling: the slot has this element, that many strides in.
        unsafe { T::__ubo_visit::<P>(value, &Cursor { bytes, ..*at }, own) };
    }
}

/// Checks the lists in `len` values. Only those with `max = _` need `run`, which has the values' places.
///
/// # Safety
///
/// `first` and `len` are a slice of values.
#[inline]
pub(super) unsafe fn measure<T: Pack<As>, As>(
    first: *mut T,
    len: usize,
    run: &Run<'_>,
    state: &VisitState,
) {
    let at = Cursor::without_bytes(state);
    // SAFETY: the caller's promise, and measuring touches no bytes.
    unsafe {
        if const { T::__UBO_TYPE.has_open_lists() } {
            by_table::<T, As, ByTable<Measuring>>(first, len, &at, run);
        } else {
            visit::<T, As, Measure>(first, len, &at, &Slot::here(0));
        }
    }
}

/// # Safety
///
/// Unless the pass only measures, `bytes` has `len` strides under its rules.
#[inline(always)]
unsafe fn by_rules<T: Pack<As>, As, P: Pass>(
    mut first: *mut T,
    mut len: usize,
    mut bytes: *mut u8,
    at: &Cursor<'_>,
) {
    if const { !P::MEASURES && P::RULES.slice_is_verbatim(T::__UBO_TYPE, P::READS) } {
        let (from, to) =
            if const { P::WRITES } { (first as *mut u8, bytes) } else { (bytes, first as *mut u8) };
        let size = len * size_of::<T>();
        check_end!(at, bytes, size);
        // SAFETY: Verbatim: the slice's memory is these strides. Entry: they do not overlap.
        return unsafe {
            match const { P::IS_WIDE } {
                true => wide::copy::<P>(from, to, size),
                false => core::ptr::copy_nonoverlapping(from, to, size),
            }
        };
    }
    if const { wide::applies::<P>() } {
        let values = slice_from_raw_parts_mut(first.cast(), len * size_of::<T>());
        let size = len * const { P::RULES.stride(T::__UBO_TYPE) };
        let strides = slice_from_raw_parts_mut(bytes, size);
        let visit = |first: *mut u8, bytes| {
            // SAFETY: the caller's promise, since these are the same addresses.
            unsafe { by_rules::<T, As, P::Wide>(first.cast(), len, bytes, at) }
        };
        // SAFETY: the visit touches just this slice and these strides.
        if unsafe { wide::try_visit::<P>(values, strides, visit) } {
            return;
        }
    }
    if const { shuffle::applies_to_groups::<P>(T::__UBO_TYPE) } {
        // SAFETY: `applies_to_groups` holds, and these are the elements and their strides.
        let done = unsafe { Shuffle::<T, As, P>::run_groups(first.cast(), bytes, len) };
        first = first.wrapping_add(done);
        bytes = add!(bytes, 16 * done);
        len -= done;
    }
    if const { P::WRITES && matches!(T::__UBO_TYPE.stored_basic(), Some(basic) if !basic.is_matrix()) }
    {
        check_end!(at, bytes, len * const { P::RULES.column_stride(Leaf::<T, As>::BASIC) });
        // SAFETY: Description: each element is one column. The stride of columns is that of the array.
        return unsafe { Leaf::<T, As>::store_columns::<P>(first as *const u8, bytes, len) };
    }
    let mut at = Cursor { bytes, ..*at };
    let mut index = 0;
    while index < len {
        let slot = const { &Slot::here(P::RULES.stride(T::__UBO_TYPE)) };
        if const { P::IS_WIDE && P::WRITES } {
            wide::fetch_ahead(at.bytes, slot.capacity);
        } else if const { P::IS_WIDE } {
            wide::fetch_ahead(first.wrapping_add(index).cast(), size_of::<T>());
        }
        // SAFETY: Tiling: the cursor is at the element's stride.
        if unsafe { !element::<T, As, P>(first, index, &at, slot) } {
            return;
        }
        at.bytes = add!(at.bytes, slot.capacity);
        index += 1;
    }
}

/// # Safety
///
/// The run's places fit a type of `T`'s shape, and are valid from the cursor on, as far as the first
/// `len` of them go. The visit has not failed, unless `T` is plain data.
#[inline]
pub(super) unsafe fn by_table<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    len: usize,
    at: &Cursor<'_>,
    run: &Run<'_>,
) {
    let active = if len < run.count { len } else { run.count };
    let mut at = Cursor { bytes: add!(at.bytes, run.start), places: run.places, ..*at };
    let fills = |verbatim: bool| {
        verbatim || !matches!(at.state, Some(VisitState { keeps_padding: true, .. }))
    };
    // SAFETY: Fit: a constant run has the standard's stride, and owns one for each element.
    // Otherwise, the caller's promise.
    unsafe {
        match run.constant {
            // An empty run may start anywhere.
            _ if active == 0 => {}
            Some(Standard::Std140)
                if const { !P::MEASURES }
                    && fills(const { Rules::STD140.slice_is_verbatim(T::__UBO_TYPE, false) }) =>
            {
                by_rules::<T, As, P::Std140>(first, active, at.bytes, &at);
            }
            Some(Standard::Std430)
                if const { !P::MEASURES }
                    && fills(const { Rules::STD430.slice_is_verbatim(T::__UBO_TYPE, false) }) =>
            {
                by_rules::<T, As, P::Std430>(first, active, at.bytes, &at);
            }
            Some(Standard::Scalar)
                if const { !P::MEASURES && Rules::SCALAR.slice_is_verbatim(T::__UBO_TYPE, P::READS) } =>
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
        // SAFETY: with no place, an element touches no bytes.
        (active..len)
            .all(|index| unsafe { element::<T, As, P>(first, index, &at, &Slot::here(0)) });
    }
}

/// # Safety
///
/// As for [`by_table`], with the cursor at the run's start.
#[inline(never)]
unsafe fn one_by_one<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    len: usize,
    mut at: Cursor<'_>,
    stride: Option<usize>,
) {
    let mut index = 0;
    while index < len {
        // SAFETY: Fit: the cursor's first place is this element's.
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

/// False if a read has failed. The elements before this one are dropped then, and if it unwinds.
///
/// # Safety
///
/// As for `__ubo_visit`, and the elements before `index` were visited.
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
            // SAFETY: Ownership: those elements were made, and the read has stopped.
            unsafe { self.0.drop_in_place() };
        }
    }
    if const { !P::READS || T::__UBO_TYPE.is_plain_data() } {
        // SAFETY: the caller's promise.
        unsafe { T::__ubo_visit::<P>(first.wrapping_add(index), at, slot) };
        return true;
    }
    let earlier = Earlier(slice_from_raw_parts_mut(first, index));
    // SAFETY: the caller's promise.
    unsafe { T::__ubo_visit::<P>(first.wrapping_add(index), at, slot) };
    if at.state().has_failed() {
        return false;
    }
    core::mem::forget(earlier);
    true
}
