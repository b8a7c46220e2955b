//! [`Pack`] for the *tail*: the run-time array that ends a storage block, which in Rust is a `Vec`,
//! a `Box<[T]>` or a slice.
//!
//! No description holds its length. Measuring finds the length, and the way in sizes the bytes from
//! it. For a read, the way in works it out from the bytes. Either way it reaches the write or the
//! read as the state's `tail_len`, and no more elements than that are visited.

use core::ptr::{copy_nonoverlapping, slice_from_raw_parts};
#[cfg(feature = "std")]
use std::{boxed::Box, vec::Vec};

use ubo_layout::{Length, Type};

use super::convert::one_way;
use super::lists::{describe, visit_slice};
use crate::describe::{ElementMarker, RunTime};
use crate::error::Cause;
#[cfg(feature = "std")]
use crate::pack::entry::fetch::read_vec;
use crate::pack::walk::arrays;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::pass::Pass;
use crate::pack::walk::slots::Slot;
use crate::pack::walk::verbatim::{Verbatim, VerbatimBytes};
use crate::pack::walk::visit::Pack;

/// Measures or writes a run-time array. Measuring also notes the slice's memory, in case it can be
/// uploaded as it is.
///
/// # Safety
///
/// V2 and V4, in a pass that does not read, for a run-time array.
#[inline(always)]
unsafe fn visit_tail<T: Pack<As>, As, P: Pass>(elements: &[T], at: &Cursor<'_>, slot: &Slot) {
    let state = at.state();
    if const { P::MEASURES } {
        // SAFETY: V2: measuring needs no bytes, so any length fits. V4: the pass is the caller's.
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
    // SAFETY: V2: the bytes have `tail_len` strides, and that is the capacity given, so no more are
    // visited even if the list has changed (Length). V4: the pass is the caller's.
    unsafe { visit_slice::<T, As, P>(elements, state.tail_len, at, &slot) }
}

/// Under constant rules, the slot of a run-time array has the state's `tail_len` strides.
#[inline(always)]
fn tail_slot<T: Pack<As>, As, P: Pass>(at: &Cursor<'_>, slot: &Slot) -> Slot {
    let stride = const { if P::BY_TABLE { 0 } else { P::RULES.stride(T::__UBO_TYPE) } };
    Slot { capacity: at.state().tail_len * stride, ..*slot }
}

/// Builds `L` from all `tail_len` elements.
///
/// # Safety
///
/// V1 for `L`, and V2 and V4 for a run-time array, in a pass that reads.
#[cfg(feature = "std")]
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn read_tail<L: From<Vec<T>>, T: Pack<As>, As, P: Pass>(
    value: *mut L,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    // A count never cuts a run-time array.
    at.state().count.set(None);
    let Some(_entered) = at.enter(slot) else { return };
    let (len, slot) = (at.state().tail_len, &tail_slot::<T, As, P>(at, slot));
    // SAFETY: V1: `read_vec` gives new memory for `len` elements. V2: the bytes have that many
    // strides. Verbatim: where they are copied at once, those strides are the elements' memory.
    let read = |first: *mut T| unsafe {
        if const { !P::BY_TABLE && P::RULES.slice_is_verbatim(T::__UBO_TYPE, P::READS) } {
            // The visit would copy them too, but in a way that suits only a constant length.
            check_end!(at, add!(at.bytes, slot.offset), slot.capacity);
            copy_nonoverlapping(add!(at.bytes, slot.offset), first.cast(), slot.capacity);
        } else {
            arrays::visit::<T, As, P>(first, len, at, slot);
        }
    };
    // SAFETY: `read` initialises the elements or fails, as `read_vec` needs (Ownership).
    if let Some(elements) = unsafe { read_vec(len, at, slot, read) } {
        // SAFETY: by V1, `value` is writable memory for an `L`, with nothing in it to drop.
        unsafe { value.write(elements.into()) };
    }
}

/// Implements `Pack` for each type of run-time array. A line has the type, and what a read does.
macro_rules! tails {
    ($($slice:ty, |$value:pat_param, $at:ident, $slot:ident| $read:expr;)+) => {$(
        // SAFETY: the description is `Converted`, so it claims nothing of what the type's memory
        // holds. At most the state's `tail_len` elements are visited, which keeps Tiling and Fit. A
        // read stores the value only once it is whole (Ownership). The slice that measuring notes
        // stays where it is while the value is borrowed (Verbatim).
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
