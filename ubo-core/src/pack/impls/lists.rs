//! [`Pack`] for lists, run-time arrays, and the counts that hold their lengths.

use core::mem::MaybeUninit;
use core::ptr::slice_from_raw_parts;
#[cfg(feature = "std")]
use std::{boxed::Box, vec::Vec};

use super::convert::{behind, one_way};
use crate::describe::{
    BorrowedList, ElementMarker, IsList, IsOwnedList, LenOf, List, RunTime, WriteOnlyList,
};
use crate::error::Cause;
#[cfg(feature = "std")]
use crate::pack::entry::fetch::read_vec;
use crate::pack::walk::arrays;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::derived::memory_of;
use crate::pack::walk::pass::Pass;
use crate::pack::walk::slots::Slot;
use crate::pack::walk::verbatim::{Verbatim, VerbatimBytes};
use crate::pack::walk::visit::Pack;
use ubo_layout::{ANY_LENGTH, Kind, Length, Origin, Type};

const fn describe<L>(element: &'static Type, len: Length) -> Type {
    Type { kind: Kind::Array(element, len), origin: Origin::Converted, memory: memory_of::<L>() }
}

/// Measures or writes at most `capacity` of `elements`, and leaves their number for a count.
///
/// # Safety
///
/// V2 and V4, in a pass that does not read, for an array of `capacity` elements.
#[inline(always)]
unsafe fn visit_slice<T: Pack<As>, As, P: Pass>(
    elements: &[T],
    capacity: usize,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    let len = elements.len().min(capacity);
    // SAFETY: Length: both the slice (V1) and the array (V2) have `len` elements.
    unsafe { arrays::visit::<T, As, P>(elements.as_ptr().cast_mut(), len, at, slot) };
    let in_program = if const { P::BY_TABLE } { at.place(slot).count() } else { None };
    at.state().list_len.set(len.min(in_program.unwrap_or(len)));
}

/// # Safety
///
/// V2 and V4, in a pass that does not read, for an array of `max` elements.
#[inline(always)]
unsafe fn visit_list<T: Pack<As>, As, P: Pass>(
    elements: &[T],
    max: usize,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    let in_program = const { P::BY_TABLE }.then(|| open_len(max, at, slot)).flatten();
    let len = elements.len();
    if len > in_program.unwrap_or(max) {
        let cause = match in_program {
            _ if const { !P::MEASURES } => Cause::ListChanged,
            Some(max) => Cause::LongerThanShader { len, max },
            None => Cause::ListTooLong { len, max },
        };
        at.fail(slot, cause);
    }
    let mut slot = *slot;
    if const { P::WRITES && !P::BY_TABLE } {
        let state = at.state();
        state.longest_list.set(state.longest_list.get().max(len));
        if let Some(count) = state.zeros_from.map(|from| from.max(len)).filter(|&count| count < max)
        {
            slot.capacity = count * const { P::RULES.stride(T::__UBO_TYPE) };
        }
    }
    // SAFETY: V2: the slot is the caller's, for `max` elements, or its start, with a stride for
    // each that is written. Tiling: the bytes that it then leaves out are initialised. V4: the pass
    // is the caller's.
    unsafe { visit_slice::<T, As, P>(elements, max, at, &slot) }
}

/// # Safety
///
/// V1 for `L`, and V2 and V4 for an array of `MAX` elements, in a pass that reads.
unsafe fn read_list<L, T: Pack<As>, const MAX: usize, As, P: Pass>(
    value: *mut L,
    at: &Cursor<'_>,
    slot: &Slot,
) where
    (): IsOwnedList<L, Element = T>,
{
    let Some(_entered) = at.enter(slot) else { return };
    let state = at.state();
    let (max, count) = match (open_len(MAX, at, slot), state.count.take()) {
        (None, _) if MAX == ANY_LENGTH => (0, None),
        (in_program, count) => (in_program.unwrap_or(MAX), count),
    };
    let len = match count {
        None => max,
        Some(count) if count >= 0 && count as usize <= max => count as usize,
        Some(count) => return at.fail(slot, Cause::BadCount { count, max }),
    };
    // A list that cannot hold its elements inline is on the heap. It is read into a vector, whose
    // allocation is checked, and which a `Vec` or a `Box<[T]>` takes over as it is.
    #[cfg(feature = "std")]
    if const { size_of::<L>() < MAX.saturating_mul(size_of::<T>()) } {
        // SAFETY: V1: `read_vec` gives memory for `len` elements. V2: the array has that many.
        let read = |first| unsafe { arrays::visit::<T, As, P>(first, len, at, slot) };
        // SAFETY: Ownership: the visit initialises the elements or fails. V1, for the list.
        return unsafe {
            if let Some(elements) = read_vec(len, at, slot, read) {
                value.write(<()>::collect(elements.into_iter()));
            }
        };
    }
    let list = <()>::collect((0..len).map_while(|index| {
        let mut element = MaybeUninit::<T>::uninit();
        if !state.has_failed() {
            // SAFETY: V1: `element` is memory for one. V2: the array has more than `index`.
            unsafe { arrays::read_one::<T, As, P>(element.as_mut_ptr(), index, at, slot) };
        }
        // SAFETY: Ownership: a read that did not fail has initialised it.
        (!state.has_failed()).then(|| unsafe { element.assume_init() })
    }));
    if !state.has_failed() {
        // SAFETY: V1.
        unsafe { value.write(list) };
    }
}

/// For a list with `max = _`, the length of the program's array, if it has that.
#[inline(always)]
fn open_len(max: usize, at: &Cursor<'_>, slot: &Slot) -> Option<usize> {
    if max == ANY_LENGTH { at.place(slot).count() } else { None }
}

macro_rules! lists {
    ($($marker:ident: $bound:ident, |$value:pat_param, $at:ident, $slot:ident| $read:expr;)+) => {$(
        // SAFETY: at most `MAX` elements are visited, and the description claims nothing of `L`.
        unsafe impl<L, const MAX: usize, As: ElementMarker> Pack<$marker<MAX, As>> for L
        where
            (): $bound<L, Element: Pack<As>>,
        {
            const __UBO_TYPE: &'static Type =
                &describe::<L>(<() as $bound<L>>::Element::__UBO_TYPE, Length::UpTo(MAX));

            #[inline]
            unsafe fn __ubo_visit<P: Pass>(value: *mut Self, $at: &Cursor<'_>, $slot: &Slot) {
                // SAFETY: V1 gives a read memory for the list, and lets any other pass borrow it.
                // V2: the list is described as an array of `MAX` elements, so the slot is one for
                // such an array. V4: the pass is the caller's.
                unsafe {
                    if const { P::READS } {
                        let $value = value;
                        return $read;
                    }
                    visit_list::<_, As, P>(<() as $bound<L>>::elements(&*value), MAX, $at, $slot)
                }
            }
        }
    )+};
}

lists! {
    List: IsOwnedList, |value, at, slot| read_list::<L, _, MAX, As, P>(value, at, slot);
    BorrowedList: IsList, |_, at, slot| one_way("it is borrowed", at, slot);
    WriteOnlyList: IsList, |_, at, slot| one_way("its struct is `write_only`", at, slot);
}

/// # Safety
///
/// V2 and V4, in a pass that does not read, for a run-time array.
#[inline(always)]
unsafe fn visit_tail<T: Pack<As>, As, P: Pass>(elements: &[T], at: &Cursor<'_>, slot: &Slot) {
    let state = at.state();
    if const { P::MEASURES } {
        // SAFETY: V2: measuring needs no bytes, so any length fits.
        unsafe { visit_slice::<T, As, P>(elements, usize::MAX, at, slot) };
        let bytes = slice_from_raw_parts(elements.as_ptr().cast(), size_of_val(elements));
        let standards = const { Verbatim::of(T::__UBO_TYPE) };
        return state.verbatim.set(Some(VerbatimBytes { bytes, standards }));
    }
    if state.skips_tail {
        return state.list_len.set(elements.len());
    }
    if elements.len() != state.tail_len {
        at.fail(slot, Cause::ListChanged);
    }
    let slot = tail_slot::<T, As, P>(at, slot);
    // SAFETY: V2: the bytes have `tail_len` strides. Length: no more elements are visited.
    unsafe { visit_slice::<T, As, P>(elements, state.tail_len, at, &slot) }
}

/// Under constant rules, the slot of a run-time array has the state's `tail_len` strides.
#[inline(always)]
fn tail_slot<T: Pack<As>, As, P: Pass>(at: &Cursor<'_>, slot: &Slot) -> Slot {
    let stride = const { if P::BY_TABLE { 0 } else { P::RULES.stride(T::__UBO_TYPE) } };
    Slot { capacity: at.state().tail_len * stride, ..*slot }
}

/// # Safety
///
/// V1 for `L`, and V2 and V4 for a run-time array, in a pass that reads.
#[cfg(feature = "std")]
unsafe fn read_tail<L: From<Vec<T>>, T: Pack<As>, As, P: Pass>(
    value: *mut L,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    // A count never cuts a run-time array.
    at.state().count.set(None);
    let Some(_entered) = at.enter(slot) else { return };
    let (len, slot) = (at.state().tail_len, &tail_slot::<T, As, P>(at, slot));
    // SAFETY: V1: `read_vec` gives memory for `len` elements. V2: the bytes have that many strides.
    let read = |first| unsafe { arrays::visit::<T, As, P>(first, len, at, slot) };
    // SAFETY: Ownership: the visit initialises the elements or fails.
    if let Some(elements) = unsafe { read_vec(len, at, slot, read) } {
        // SAFETY: V1.
        unsafe { value.write(elements.into()) };
    }
}

macro_rules! tails {
    ($($slice:ty, |$value:pat_param, $at:ident, $slot:ident| $read:expr;)+) => {$(
        // SAFETY: at most the state's `tail_len` elements are visited. Verbatim: the slice that
        // measuring notes stays where it is while the value is borrowed.
        #[diagnostic::do_not_recommend]
        unsafe impl<T: Pack<As>, As: ElementMarker> Pack<RunTime<As>> for $slice {
            const __UBO_TYPE: &'static Type = &describe::<Self>(T::__UBO_TYPE, Length::RunTime);

            #[inline]
            unsafe fn __ubo_visit<P: Pass>(value: *mut Self, $at: &Cursor<'_>, $slot: &Slot) {
                // SAFETY: V1 gives a read memory for the list, and lets any other pass borrow it.
                // V2: it is described as a run-time array, so the bytes have the state's `tail_len`
                // strides. V4: the pass is the caller's.
                unsafe {
                    if const { P::READS } {
                        let $value = value;
                        return $read;
                    }
                    visit_tail::<T, As, P>(&*value, $at, $slot)
                }
            }
        }
    )+};
}

tails! {
    &[T], |_, at, slot| one_way("it is borrowed", at, slot);
}
#[cfg(feature = "std")]
tails! {
    Vec<T>, |value, at, slot| read_tail::<Self, T, As, P>(value, at, slot);
    Box<[T]>, |value, at, slot| read_tail::<Self, T, As, P>(value, at, slot);
}

/// Holds for the types of a count. A bound on the field's type would show `Pack`'s message instead.
///
/// # Safety
///
/// `T` has the memory of an `i32`, and is described as a scalar of that size.
#[diagnostic::on_unimplemented(
    message = "`len_of` needs a `u32` or an `i32`, but this field is `{T}`",
    label = "no count",
    note = "use `u32` for GLSL's `uint`, or `i32` for its `int`"
)]
pub unsafe trait IsCount<T> {
    const TYPE: &'static Type;
}

// SAFETY: a `u32` has four bytes, and any bits are one.
#[diagnostic::do_not_recommend]
unsafe impl IsCount<u32> for () {
    const TYPE: &'static Type = <u32 as Pack>::__UBO_TYPE;
}

// SAFETY: it is an `i32`.
#[diagnostic::do_not_recommend]
unsafe impl IsCount<i32> for () {
    const TYPE: &'static Type = <i32 as Pack>::__UBO_TYPE;
}

// A count is visited right before its list in a read, and right after it in any other pass.
// SAFETY: an `i32` does the work, and the description claims nothing of the field's memory.
unsafe impl<T> Pack<LenOf> for T
where
    (): IsCount<T>,
{
    const __UBO_TYPE: &'static Type = &behind::<T>(<() as IsCount<T>>::TYPE);

    #[inline]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        let state = at.state();
        let mut count = i32::try_from(state.list_len.get()).unwrap_or(i32::MAX);
        // SAFETY: V1: `count` is a local. V2: a `uint` has the size and the place of an `int`. V3:
        // the description is `Converted`, so the slot is `Alone`. V4: the pass is the caller's.
        unsafe { <i32 as Pack>::__ubo_visit::<P>(&raw mut count, at, slot) };
        if const { P::READS } {
            // SAFETY: V1, and `IsCount`: `value` is memory for an `i32`.
            unsafe { value.cast::<i32>().write(count) };
            if !(const { P::BY_TABLE } && at.place(slot).is_absent()) {
                state.count.set(state.count.get().or(Some(count)));
            }
        }
    }
}
