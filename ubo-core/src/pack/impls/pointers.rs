//! [`Pack`] for an array behind `&`, `Box`, `Rc` or `Arc`. Each is packed as the array itself, so a
//! large array need not be on the stack.
//!
//! A write follows the pointer. A read builds the array straight on the heap, and fails for a `&`,
//! which would have nothing to borrow from.

#[cfg(feature = "std")]
use std::{boxed::Box, rc::Rc, sync::Arc};

use ubo_layout::Type;

use super::convert::{behind, one_way};
use crate::describe::{Array, ElementMarker, Narrow, Natural};
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::pass::Pass;
use crate::pack::walk::slots::Slot;
use crate::pack::walk::visit::Pack;

/// Reads an array straight into the heap. `L` is a pointer that takes it over.
///
/// # Safety
///
/// V1 for `L`, and V2 to V4 for the array, in a pass that reads. The slot is `Alone`.
#[cfg(feature = "std")]
unsafe fn read_boxed<L: From<Box<[T; N]>>, T, const N: usize, As, P: Pass>(
    value: *mut L,
    at: &Cursor<'_>,
    slot: &Slot,
) where
    [T; N]: Pack<As>,
{
    let Some(_entered) = at.enter(slot) else { return };
    // SAFETY: V1: `read_vec` gives memory for `N` elements, which is memory for the array. V2 and
    // V3: the caller vouches that the slot is one for that array, and `Alone`. V4: the pass is the
    // caller's.
    let read = |first: *mut T| unsafe { <[T; N]>::__ubo_visit::<P>(first.cast(), at, slot) };
    // SAFETY: `read` initialises the elements or fails, as `read_vec` needs (Ownership).
    if let Some(elements) = unsafe { crate::pack::entry::fetch::read_vec(N, at, slot, read) } {
        let Ok(array) = Box::<[T; N]>::try_from(elements) else { unreachable!() };
        // SAFETY: by V1, `value` is writable memory for an `L`, with nothing in it to drop.
        unsafe { value.write(array.into()) };
    }
}

/// Implements `Pack` for each pointer, under each marker that an array can have. `borrowed` or
/// `owned` picks what a read does.
macro_rules! pointers {
    (@borrowed $marker:ty, $value:ident, $at:ident, $slot:ident) => {
        one_way("it is borrowed", $at, $slot)
    };
    (@owned $marker:ty, $value:ident, $at:ident, $slot:ident) => {
        read_boxed::<Self, T, N, $marker, P>($value, $at, $slot)
    };
    ($($pointer:ty, $read:ident;)+) => {$(
        pointers!($pointer, $read, [T: Pack] Natural);
        pointers!($pointer, $read, [T: Pack<Narrow>] Narrow);
        pointers!($pointer, $read, [T: Pack<As>, As: ElementMarker] Array<As>);
    )+};
    ($pointer:ty, $read:ident, [$($parameter:tt)*] $marker:ty) => {
        // SAFETY: the description is `Converted`, so it claims nothing of what the pointer's memory
        // holds. The array's visit has the same shape, so it keeps Tiling and Fit. A read stores
        // the pointer only once the array is whole (Ownership).
        #[diagnostic::do_not_recommend]
        unsafe impl<$($parameter)*, const N: usize> Pack<$marker> for $pointer {
            const __UBO_TYPE: &'static Type =
                &behind::<Self>(<[T; N] as Pack<$marker>>::__UBO_TYPE);

            #[inline]
            unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
                // SAFETY: V1: the array is valid as long as its pointer. V3: the description is
                // `Converted`, so the slot is `Alone`. V2: the pointer has the array's shape, so
                // the slot is one for the array. V4: the pass is the caller's.
                unsafe {
                    if const { P::READS } {
                        return pointers!(@$read $marker, value, at, slot);
                    }
                    let array = core::ptr::from_ref::<[T; N]>(&**value).cast_mut();
                    <[T; N] as Pack<$marker>>::__ubo_visit::<P>(array, at, slot)
                }
            }
        }
    };
}

pointers!(&[T; N], borrowed;);
#[cfg(feature = "std")]
pointers!(Box<[T; N]>, owned; Rc<[T; N]>, owned; Arc<[T; N]>, owned;);
