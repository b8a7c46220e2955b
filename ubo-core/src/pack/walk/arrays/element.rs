//! x

use core::ptr::slice_from_raw_parts_mut;

use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::pass::Pass;
use crate::pack::walk::slots::Slot;
use crate::pack::walk::visit::Pack;

/// Whether a read of such elements has failed.
#[inline(always)]
pub(super) fn has_stopped<T: Pack<As>, As, P: Pass>(at: &Cursor<'_>) -> bool {
    (const { P::READS && !T::__UBO_TYPE.is_plain_data() }) && at.state().has_failed()
}

/// Visits one element. If a read fails or unwinds, it drops the elements before that one, and
/// returns false.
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
