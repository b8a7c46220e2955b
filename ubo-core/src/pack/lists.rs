//! [`Pack`] for lists, run-time arrays, and the counts that hold their lengths.

use core::mem::MaybeUninit;

#[cfg(feature = "std")]
use std::{boxed::Box, vec::Vec};

use super::convert::one_way;
use super::state::probe_memory;
use super::verbatim::{Verbatim, VerbatimBytes};
use super::{Cursor, Pack, Pass, Slot, arrays, memory_of};
use crate::describe::{
    BorrowedList, ElementMarker, IsList, IsOwnedList, LenOf, List, RunTime, WriteOnlyList,
};
use crate::error::Cause;
use ubo_layout::{ANY_LENGTH, Kind, Length, Origin, Type};

const fn describe<L>(element: &'static Type, len: Length) -> Type {
    Type { kind: Kind::Array(element, len), origin: Origin::Converted, memory: memory_of::<L>() }
}

/// Measures or writes at most `capacity` of `elements`, and leaves their number for a count.
///
/// # Safety
///
/// As for `__ubo_visit`, in a pass that does not read, for an array with `capacity` elements.
#[inline(always)]
unsafe fn visit_slice<T: Pack<As>, As, P: Pass>(
    elements: &[T],
    capacity: usize,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    let len = elements.len().min(capacity);
    // SAFETY: Length: both the slice and the array have `len` elements.
    unsafe { arrays::visit::<T, As, P>(elements.as_ptr().cast_mut(), len, at, slot) };
    let in_program = if const { P::BY_TABLE } { at.place(slot).count() } else { None };
    at.state().list_len.set(len.min(in_program.unwrap_or(len)));
}

/// # Safety
///
/// As for `__ubo_visit`, in a pass that does not read, for an array of `max` elements.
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
    // SAFETY: the caller's promise.
    unsafe { visit_slice::<T, As, P>(elements, max, at, slot) }
}

/// # Safety
///
/// As for `__ubo_visit`, in a pass that reads, for an array of `max` elements.
unsafe fn read_list<L, As, P: Pass>(value: *mut L, max: usize, at: &Cursor<'_>, slot: &Slot)
where
    (): IsOwnedList<L, Element: Pack<As>>,
{
    let Some(_entered) = at.enter(slot) else { return };
    let state = at.state();
    let (max, count) = match (open_len(max, at, slot), state.count.take()) {
        (None, _) if max == ANY_LENGTH => (0, None),
        (in_program, count) => (in_program.unwrap_or(max), count),
    };
    let len = match count {
        None => max,
        Some(count) if count >= 0 && count as usize <= max => count as usize,
        Some(count) => return at.fail(slot, Cause::BadCount { count, max }),
    };
    if let Err(cause) = probe_memory::<<() as IsOwnedList<L>>::Element>(len) {
        return at.fail(slot, cause);
    }
    let elements = (0..len).map_while(|index| {
        let mut element = MaybeUninit::<<() as IsOwnedList<L>>::Element>::uninit();
        if !state.has_failed() {
            // SAFETY: the index is below `max`.
            unsafe { arrays::read_one::<_, As, P>(element.as_mut_ptr(), index, at, slot) };
        }
        // SAFETY: Ownership: a read that did not fail has initialised it.
        (!state.has_failed()).then(|| unsafe { element.assume_init() })
    });
    let list = <()>::collect(Expected { elements, left: len });
    if !state.has_failed() {
        // SAFETY: `value` is room for one.
        unsafe { value.write(list) };
    }
}

/// For a list with `max = _`, the length of the program's array, if it has that.
#[inline(always)]
fn open_len(max: usize, at: &Cursor<'_>, slot: &Slot) -> Option<usize> {
    if max == ANY_LENGTH { at.place(slot).count() } else { None }
}

/// Has a list allocate once, for as many elements as a read gives unless it fails.
struct Expected<I> {
    elements: I,
    left: usize,
}

impl<I: Iterator> Iterator for Expected<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.left = self.left.saturating_sub(1);
        self.elements.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

macro_rules! lists {
    ($($marker:ident: $bound:ident, |$value:pat_param, $at:ident, $slot:ident| $read:expr;)+) => {$(
        // SAFETY: at most `MAX` elements are visited, and the description claims nothing of `L`'s memory.
        unsafe impl<L, const MAX: usize, As: ElementMarker> Pack<$marker<MAX, As>> for L
        where
            (): $bound<L, Element: Pack<As>>,
        {
            const __UBO_TYPE: &'static Type = &describe::<L>(<() as $bound<L>>::Element::__UBO_TYPE, Length::UpTo(MAX));

            #[inline]
            unsafe fn __ubo_visit<P: Pass>(value: *mut Self, $at: &Cursor<'_>, $slot: &Slot) {
                // SAFETY: the caller's promise.
                unsafe {
                    match (const { P::READS }, value) {
                        (true, $value) => $read,
                        (false, _) => visit_list::<_, As, P>(<() as $bound<L>>::elements(&*value), MAX, $at, $slot),
                    }
                }
            }
        }
    )+};
}

lists! {
    List: IsOwnedList, |value, at, slot| read_list::<L, As, P>(value, MAX, at, slot);
    BorrowedList: IsList, |_, at, slot| one_way("it is borrowed", at, slot);
    WriteOnlyList: IsList, |_, at, slot| one_way("its struct is `write_only`", at, slot);
}

/// # Safety
///
/// As for `__ubo_visit`, in a pass that does not read, for a run-time array.
#[inline(always)]
unsafe fn visit_tail<T: Pack<As>, As, P: Pass>(elements: &[T], at: &Cursor<'_>, slot: &Slot) {
    let state = at.state();
    if const { P::MEASURES } {
        let bytes =
            core::ptr::slice_from_raw_parts(elements.as_ptr().cast(), size_of_val(elements));
        // SAFETY: measuring touches no bytes.
        unsafe { visit_slice::<T, As, P>(elements, usize::MAX, at, slot) };
        return state
            .lent
            .set(Some(VerbatimBytes { bytes, verbatim: const { Verbatim::of(T::__UBO_TYPE) } }));
    }
    if state.skips_tail {
        return state.list_len.set(elements.len());
    }
    if elements.len() != state.tail_len {
        at.fail(slot, Cause::ListChanged);
    }
    // SAFETY: Length: the bytes have room for `tail_len` elements.
    unsafe {
        visit_slice::<T, As, P>(elements, state.tail_len, at, &tail_slot::<T, As, P>(at, slot))
    }
}

/// Under constant rules, a run-time array's slot has a stride for each element that there is room for.
#[inline(always)]
fn tail_slot<T: Pack<As>, As, P: Pass>(at: &Cursor<'_>, slot: &Slot) -> Slot {
    let stride = const { if P::BY_TABLE { 0 } else { P::RULES.stride(T::__UBO_TYPE) } };
    Slot { capacity: at.state().tail_len * stride, ..*slot }
}

/// # Safety
///
/// As for `__ubo_visit`, in a pass that reads, for a run-time array.
#[cfg(feature = "std")]
unsafe fn read_tail<L: From<Vec<T>>, T: Pack<As>, As, P: Pass>(
    value: *mut L,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    let state = at.state();
    // A count never cuts a run-time array.
    state.count.set(None);
    let Some(_entered) = at.enter(slot) else { return };
    let mut elements = Vec::new();
    if elements.try_reserve_exact(state.tail_len).is_err() {
        return at.fail(
            slot,
            Cause::OutOfMemory { bytes: state.tail_len.saturating_mul(size_of::<T>()) },
        );
    }
    // SAFETY: the vector has room for the `tail_len` elements that the bytes hold.
    unsafe {
        arrays::visit::<T, As, P>(
            elements.as_mut_ptr(),
            state.tail_len,
            at,
            &tail_slot::<T, As, P>(at, slot),
        )
    };
    if !state.has_failed() {
        // SAFETY: Ownership: a read that did not fail has initialised them all, and `value` is room for an `L`.
        unsafe {
            elements.set_len(state.tail_len);
            value.write(elements.into());
        }
    }
}

macro_rules! tails {
    ($($slice:ty, |$value:pat_param, $at:ident, $slot:ident| $read:expr;)+) => {$(
        // SAFETY: at most the state's `tail_len` elements are visited. The slice that is lent stays
        // where it is while the value is borrowed.
        #[diagnostic::do_not_recommend]
        unsafe impl<T: Pack<As>, As: ElementMarker> Pack<RunTime<As>> for $slice {
            const __UBO_TYPE: &'static Type = &describe::<Self>(T::__UBO_TYPE, Length::RunTime);

            #[inline]
            unsafe fn __ubo_visit<P: Pass>(value: *mut Self, $at: &Cursor<'_>, $slot: &Slot) {
                // SAFETY: the caller's promise.
                unsafe {
                    match (const { P::READS }, value) {
                        (true, $value) => $read,
                        (false, _) => visit_tail::<T, As, P>(&*value, $at, $slot),
                    }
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

/// It is not on the field's type, or the compiler would show `Pack`'s message.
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

// SAFETY: as it says.
#[diagnostic::do_not_recommend]
unsafe impl IsCount<u32> for () {
    const TYPE: &'static Type = <u32 as Pack>::__UBO_TYPE;
}

// SAFETY: as it says.
#[diagnostic::do_not_recommend]
unsafe impl IsCount<i32> for () {
    const TYPE: &'static Type = <i32 as Pack>::__UBO_TYPE;
}

// A count is visited right before its list in a read, and right after it in any other pass.
// SAFETY: it is packed as the `i32` whose memory it has.
unsafe impl<T> Pack<LenOf> for T
where
    (): IsCount<T>,
{
    const __UBO_TYPE: &'static Type = <() as IsCount<T>>::TYPE;

    #[inline]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        let state = at.state();
        let mut count = i32::try_from(state.list_len.get()).unwrap_or(i32::MAX);
        // SAFETY: the caller's promise.
        unsafe { <i32 as Pack>::__ubo_visit::<P>(&raw mut count, at, slot) };
        if const { P::READS } {
            // SAFETY: `value` is room for an `i32`.
            unsafe { value.cast::<i32>().write(count) };
            if !(const { P::BY_TABLE } && at.place(slot).is_absent()) {
                state.count.set(state.count.get().or(Some(count)));
            }
        }
    }
}
