//! Visits one element of an array, for the loops of the files beside this one.
//!
//! This is where arrays keep the invariant Ownership of `pack/mod.rs`: if the read of an element
//! fails or panics, the elements before it are dropped, so the array is left with nothing to drop.
//! Writes, and reads of plain data, skip all that.

use core::ptr::slice_from_raw_parts_mut;

use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::pass::Pass;
use crate::pack::walk::slots::Slot;
use crate::pack::walk::visit::Pack;

/// Whether this is a read that has failed. It is constantly false if `T` is plain data, whose read
/// cannot fail, and may have no state to ask.
#[inline(always)]
pub(super) fn has_stopped<T: Pack<As>, As, P: Pass>(at: &Cursor<'_>) -> bool {
    (const { P::READS && !T::__UBO_TYPE.is_plain_data() }) && at.state().has_failed()
}

/// Visits element `index` of the values at `first`. If a read fails or unwinds, it drops the
/// elements before that one. Returns whether the visit may go on.
///
/// # Safety
///
/// V1 to V4 for element `index`. The elements before it were visited.
#[inline(always)]
pub(super) unsafe fn element<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    index: usize,
    at: &Cursor<'_>,
    slot: &Slot,
) -> bool {
    /// Drops the elements that were read before, unless it is forgotten.
    struct Earlier<T>(*mut [T]);
    impl<T> Drop for Earlier<T> {
        fn drop(&mut self) {
            // SAFETY: the earlier elements were read, so they are initialised. This runs only if
            // the read has stopped, so nothing will use them (Ownership).
            unsafe { self.0.drop_in_place() };
        }
    }

    if const { !P::READS || T::__UBO_TYPE.is_plain_data() } {
        // SAFETY: this address is element `index`. The caller vouches for its memory (V1), and that
        // the cursor, slot and pass are right for it (V2 to V4).
        unsafe { T::__ubo_visit::<P>(first.wrapping_add(index), at, slot) };
        return true;
    }

    let earlier = Earlier(slice_from_raw_parts_mut(first, index));
    // SAFETY: this address is element `index`. The caller vouches for its memory (V1), and that the
    // cursor, slot and pass are right for it (V2 to V4).
    unsafe { T::__ubo_visit::<P>(first.wrapping_add(index), at, slot) };
    if at.state().has_failed() {
        return false;
    }
    core::mem::forget(earlier);
    true
}
