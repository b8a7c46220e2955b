//! [`Pack`] for borrowed and boxed arrays. Each is packed as the array itself.

#[cfg(feature = "std")]
use std::{boxed::Box, rc::Rc, sync::Arc};

use super::convert::{behind, one_way};
use super::{Cursor, Pack, Pass, Slot};
use crate::describe::{Array, ElementMarker, Narrow, Natural};
use ubo_layout::Type;

macro_rules! borrowed {
    ($([$($parameter:tt)*] $marker:ty),+) => {$(
        // SAFETY: the array does the work, and the description claims nothing of the pointer's memory.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($parameter)*, const N: usize> Pack<$marker> for &[T; N] {
            const __UBO_TYPE: &'static Type = &behind::<Self>(<[T; N] as Pack<$marker>>::__UBO_TYPE);

            #[inline]
            unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
                if const { P::READS } {
                    return one_way("it is borrowed", at, slot);
                }
                // SAFETY: the caller's promise, and the reference is valid as long as the value.
                unsafe { <[T; N] as Pack<$marker>>::__ubo_visit::<P>(core::ptr::from_ref(*value).cast_mut(), at, slot) }
            }
        }
    )+};
}
borrowed!([T: Pack] Natural, [T: Pack<Narrow>] Narrow, [T: Pack<As>, As: ElementMarker] Array<As>);

#[cfg(feature = "std")]
macro_rules! owned {
    ($($pointer:ident: $only_owner:expr),+) => {$(
        owned!($pointer, $only_owner, [T: Pack] Natural);
        owned!($pointer, $only_owner, [T: Pack<Narrow>] Narrow);
        owned!($pointer, $only_owner, [T: Pack<As>, As: ElementMarker] Array<As>);
    )+};
    ($pointer:ident, $only_owner:expr, [$($parameter:tt)*] $marker:ty) => {
        // SAFETY: the array does the work, and the description claims nothing of the pointer's memory.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($parameter)*, const N: usize> Pack<$marker> for $pointer<[T; N]> {
            const __UBO_TYPE: &'static Type = &behind::<Self>(<[T; N] as Pack<$marker>>::__UBO_TYPE);

            #[inline]
            unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
                let visit = <[T; N] as Pack<$marker>>::__ubo_visit::<P>;
                if const { !P::READS } {
                    // SAFETY: the caller's promise, and the array lives as long as its pointer.
                    return unsafe { visit(core::ptr::from_ref(&**value).cast_mut(), at, slot) };
                }
                let Some(_entered) = at.enter(slot) else { return };
                if let Err(cause) = super::state::probe_memory::<T>(N) {
                    return at.fail(slot, cause);
                }
                let mut array = $pointer::<[T; N]>::new_uninit();
                let room = $only_owner(&mut array).expect("the pointer is new");
                // SAFETY: the caller's promise, and the array is read straight into the heap.
                unsafe { visit(room.as_mut_ptr(), at, slot) };
                if !at.state().has_failed() {
                    // SAFETY: Ownership: a read that did not fail has initialised the array.
                    unsafe { value.write(array.assume_init()) };
                }
            }
        }
    };
}
#[cfg(feature = "std")]
owned!(Box: Some, Rc: Rc::get_mut, Arc: Arc::get_mut);
