//! Visits the elements of an array, a list or a range. In each function `first` and `len` are a
//! slice, of values or of room for them, as in `__ubo_visit`. A read that fails leaves none made.

use super::cursor::VisitState;
use super::leaf::Leaf;
use super::{Cursor, Pack, Pass, Slot, flat};
use crate::model::{Place, Shape, Standard};

/// Consecutive elements in a table. Those past `count` are absent.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    /// What the places' offsets count from.
    pub start: usize,
    /// With a `stride`, the first element's place. Otherwise, each element's.
    pub places: &'a [Place],
    pub stride: Option<usize>,
    pub count: usize,
    pub constant: Option<Standard>,
}

impl<'a> Run<'a> {
    /// The elements of the array at `place`, whose holder is at `start`.
    #[inline]
    pub fn inside(place: &'a Place, start: usize) -> Run<'a> {
        let (stride, count, constant) = match place.shape {
            Shape::Even { count, stride, constant } => (Some(stride), count, constant),
            _ => (None, place.inner.len(), None),
        };
        Run {
            start: start.saturating_add(place.offset),
            places: &place.inner,
            stride,
            count,
            constant,
        }
    }

    /// The `len` elements from `index` on.
    #[inline]
    pub fn select(mut self, index: usize, len: usize) -> Run<'a> {
        self.count = self.count.saturating_sub(index).min(len);
        match self.stride {
            Some(stride) => self.start = self.start.saturating_add(index.saturating_mul(stride)),
            None => self.places = &self.places[index.min(self.places.len())..][..self.count],
        }
        self
    }
}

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
    if const { P::READS } && at.state().has_failed() {
        return;
    }
    if const { P::MEASURES && !T::__UBO_TYPE.has_lists() } {
        return;
    } else if const { P::BY_TABLE } {
        // SAFETY: the place was checked for such an array.
        unsafe {
            by_table::<T, As, P>(first, len, at.bytes, &Run::inside(at.place(slot), 0), at.state)
        };
    } else {
        let bytes = add!(at.bytes, slot.offset);
        if const { P::WRITES } {
            // SAFETY: this is the part of the slot that the elements leave.
            unsafe { zero!(bytes, len * const { P::RULES.stride(T::__UBO_TYPE) }, slot.capacity) };
        }
        // SAFETY: the slot, or the room of a run-time array, has a stride for each element.
        unsafe { by_rules::<T, As, P>(first, len, bytes, at.state) };
    }
    if const { !P::WRITES || T::__UBO_TYPE.has_lists() } && at.state().has_failed() {
        at.state().failed_in(slot);
    }
}

/// Visits element `index` of the array in `slot`.
///
/// # Safety
///
/// As for [`visit`], for an array that has this element.
#[inline]
pub(super) unsafe fn visit_one<T: Pack<As>, As, P: Pass>(
    value: *mut T,
    index: usize,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    if const { P::BY_TABLE } {
        let run = Run::inside(at.place(slot), 0).select(index, 1);
        // SAFETY: the run is a part of the array's checked place.
        unsafe { by_table::<T, As, P>(value, 1, at.bytes, &run, at.state) };
    } else {
        let offset = slot.offset + index * const { P::RULES.stride(T::__UBO_TYPE) };
        // SAFETY: the slot has a stride for each element.
        unsafe { by_rules::<T, As, P>(value, 1, add!(at.bytes, offset), at.state) };
    }
}

/// # Safety
///
/// Unless the pass only measures, `bytes` has `len` strides under its rules.
#[inline(always)]
unsafe fn by_rules<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    len: usize,
    bytes: *mut u8,
    state: Option<&VisitState>,
) {
    if const { !P::MEASURES && P::RULES.slice_is_verbatim(T::__UBO_TYPE, P::READS) } {
        let (from, to) =
            if const { P::WRITES } { (first as *mut u8, bytes) } else { (bytes, first as *mut u8) };
        // SAFETY: the slice's memory is these strides, byte for byte, with no padding.
        return unsafe { core::ptr::copy_nonoverlapping(from, to, len * size_of::<T>()) };
    }
    if const { P::WRITES && matches!(T::__UBO_TYPE.stored_basic(), Some(basic) if !basic.is_matrix()) }
    {
        // SAFETY: each element is one column, and the stride of columns is that of the array.
        return unsafe { Leaf::<T, As>::store_columns::<P>(first as *const u8, bytes, len) };
    }
    let mut at = Cursor { bytes, places: &[], state };
    let mut index = 0;
    while index < len {
        let slot = const { &Slot::here(P::RULES.stride(T::__UBO_TYPE)) };
        // SAFETY: the cursor is at the element's stride.
        if unsafe { !element::<T, As, P>(first, index, &at, slot) } {
            return;
        }
        at.bytes = add!(at.bytes, slot.capacity);
        index += 1;
    }
}

/// # Safety
///
/// The run's places were checked for a type of `T`'s shape, and are valid from `bytes` on, as far
/// as the first `len` of them go.
#[inline]
pub(super) unsafe fn by_table<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    len: usize,
    bytes: *mut u8,
    run: &Run<'_>,
    state: Option<&VisitState>,
) {
    let bytes = add!(bytes, run.start);
    let active = if len < run.count { len } else { run.count };
    let mut at = Cursor { bytes, places: run.places, state };
    let fills =
        |verbatim: bool| verbatim || !matches!(state, Some(VisitState { keeps_padding: true, .. }));
    // SAFETY: a constant run has the standard's stride, and owns one for each element. Otherwise,
    // the caller's promise.
    unsafe {
        match run.constant {
            Some(Standard::Std140)
                if fills(const { P::Std140::RULES.slice_is_verbatim(T::__UBO_TYPE, false) }) =>
            {
                by_rules::<T, As, P::Std140>(first, active, bytes, at.state);
            }
            Some(Standard::Std430)
                if fills(const { P::Std430::RULES.slice_is_verbatim(T::__UBO_TYPE, false) }) =>
            {
                by_rules::<T, As, P::Std430>(first, active, bytes, at.state);
            }
            _ => match run.stride {
                Some(stride)
                    if const { P::WRITES && T::__UBO_TYPE.is_flat_struct() }
                        && active >= flat::MIN_LEN =>
                {
                    flat::store(
                        T::__UBO_TYPE,
                        first as *const u8,
                        active,
                        bytes,
                        stride,
                        &run.places[0],
                    );
                }
                stride => one_by_one::<T, As, P>(first, active, at, stride),
            },
        }
    }
    if const { P::READS } && !at.state().has_failed() {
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
        // SAFETY: the cursor's first place is this element's.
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

/// False if a read has failed. The elements before this one are dropped then.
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
    // SAFETY: the caller's promise.
    unsafe { T::__ubo_visit::<P>(first.wrapping_add(index), at, slot) };
    if const { P::READS && T::__UBO_TYPE.stored_basic().is_none() } && at.state().has_failed() {
        // SAFETY: those elements were made, and the failure means that nothing will use them.
        unsafe { core::ptr::slice_from_raw_parts_mut(first, index).drop_in_place() };
        return false;
    }
    true
}
