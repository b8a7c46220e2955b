//! [`Pack`] for types that become members by a conversion: those that implement [`AsGlsl`], and
//! fields with the option `via` or `with`.
//!
//! Such a type `T` is described with the shape of the type `R` that it converts to. A write
//! converts into a local `R` and visits that. A read builds a local `R` and converts it back, which
//! may fail. The kernel never looks at a `T`'s memory, so a conversion can be any safe code.

use core::mem::MaybeUninit;

use ubo_layout::{Origin, Type};

use super::as_glsl::AsGlsl;
use crate::describe::{Convert, MadeFrom, Natural, StandsFor, Via, With, WriteOnlyVia};
use crate::error::Cause;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::derived::memory_of;
use crate::pack::walk::pass::Pass;
use crate::pack::walk::slots::Slot;
use crate::pack::walk::visit::Pack;

/// The description of a `T` that leads to a value of `ty`, by a conversion or a pointer. It has the
/// shape of `ty` and is `Converted`, so it claims only the size and the `drop` of `T`'s memory.
pub(in crate::pack) const fn behind<T>(ty: &Type) -> Type {
    Type { kind: ty.kind, origin: Origin::Converted, memory: memory_of::<T>() }
}

/// Fails the read of a field that can only be written. In the message, `why` follows "since".
#[cold]
pub(in crate::pack) fn one_way(why: &'static str, at: &Cursor<'_>, slot: &Slot) {
    at.fail(slot, Cause::OneWay(why));
}

/// Measures or writes what `convert` makes of `value`.
///
/// # Safety
///
/// V1 for `T`, and V2 and V4 for `R`, in a pass that does not read. The slot is `Alone`.
#[inline(always)]
unsafe fn visit_converted<T, R: Pack<As>, As, P: Pass>(
    value: *mut T,
    convert: impl FnOnce(&T) -> R,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    if const { P::MEASURES && !R::__UBO_TYPE.has_lists() } {
        return;
    }

    // SAFETY: the pass does not read, so by V1 `value` is valid as a shared reference.
    let mut repr = convert(unsafe { &*value });
    // SAFETY: V1: `repr` is a local for an `R`. V2 and V3: the caller vouches that the slot is one
    // for an `R`, and `Alone`. V4: the pass is the caller's.
    unsafe { R::__ubo_visit::<P>(&raw mut repr, at, slot) };
    if const { P::MEASURES } {
        // Verbatim: a run-time array that a conversion returned is gone after this call.
        at.state().verbatim.set(None);
    }
}

/// Reads an `R`, and converts it into `value`.
///
/// # Safety
///
/// V1 for `T`, and V2 and V4 for `R`, in a pass that reads. The slot is `Alone`.
#[inline]
unsafe fn read_converted<T, R: Pack<As>, As, P: Pass>(
    value: *mut T,
    convert: impl FnOnce(R) -> Option<T>,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    let Some(_entered) = at.enter(slot) else { return };
    let mut repr = MaybeUninit::<R>::uninit();
    // SAFETY: V1: `repr` is a local for an `R`. V2 and V3: the caller vouches that the slot is one
    // for an `R`, and `Alone`. V4: the pass is the caller's.
    unsafe { R::__ubo_visit::<P>(repr.as_mut_ptr(), at, slot) };
    if at.state().has_failed() {
        return;
    }
    // SAFETY: the read did not fail, so it has initialised `repr` (Ownership), which is not used
    // again.
    match convert(unsafe { core::ptr::read(repr.as_ptr()) }) {
        // SAFETY: by V1, `value` is writable memory for a `T`, with nothing in it to drop.
        Some(converted) => unsafe { core::ptr::write(value, converted) },
        None => at.fail(slot, Cause::Rejected { type_name: core::any::type_name::<T>() }),
    }
}

// SAFETY: the description is `Converted`, so it claims nothing of what `T`'s memory holds. The
// visit of the converted value has the same shape, so it keeps Tiling and Fit. A read stores a `T`
// only as its last step (Ownership).
#[diagnostic::do_not_recommend]
unsafe impl<T: AsGlsl> Pack for T {
    const __UBO_TYPE: &'static Type = &behind::<T>(<T::Repr as Pack>::__UBO_TYPE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[cfg_attr(debug_assertions, inline)]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        // SAFETY: V1 holds for `value`. V2: `behind` gives `T` the shape of what it converts to, so
        // the slot is one for that. By V3, a `Converted` slot is `Alone`. V4: the pass is the
        // caller's.
        unsafe {
            match const { P::READS } {
                true => read_converted::<T, T::Repr, Natural, P>(value, T::from_glsl, at, slot),
                false => visit_converted::<T, T::Repr, Natural, P>(value, T::to_glsl, at, slot),
            }
        }
    }
}

// SAFETY: the description is `Converted`, so it claims nothing of what `T`'s memory holds. The
// visit of the converted value has the same shape, so it keeps Tiling and Fit. A read stores a `T`
// only as its last step (Ownership).
unsafe impl<T, R: StandsFor<T> + Pack<As>, As> Pack<Via<R, As>> for T {
    const __UBO_TYPE: &'static Type = &behind::<T>(R::__UBO_TYPE);

    #[inline]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        // SAFETY: V1 holds for `value`. V2: `behind` gives `T` the shape of what it converts to, so
        // the slot is one for that. By V3, a `Converted` slot is `Alone`. V4: the pass is the
        // caller's.
        unsafe {
            match const { P::READS } {
                true => read_converted::<T, R, As, P>(value, R::into_field, at, slot),
                false => visit_converted::<T, R, As, P>(value, R::from_field, at, slot),
            }
        }
    }
}

// SAFETY: the description is `Converted`, so it claims nothing of what `T`'s memory holds. The
// visit of the converted value has the same shape, so it keeps Tiling and Fit. A read stores a `T`
// only as its last step (Ownership).
unsafe impl<T, R: MadeFrom<T> + Pack<As>, As> Pack<WriteOnlyVia<R, As>> for T {
    const __UBO_TYPE: &'static Type = &behind::<T>(R::__UBO_TYPE);

    #[inline]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        match const { P::READS } {
            true => one_way("its struct is `write_only`", at, slot),
            // SAFETY: V1 holds for `value`. V2: `behind` gives `T` the shape of `R`, so the slot is
            // one for `R`. By V3, a `Converted` slot is `Alone`. V4: the pass is the caller's.
            false => unsafe { visit_converted::<T, R, As, P>(value, R::from_field, at, slot) },
        }
    }
}

// SAFETY: the description is `Converted`, so it claims nothing of what `T`'s memory holds. The
// visit of the converted value has the same shape, so it keeps Tiling and Fit. A read stores a `T`
// only as its last step (Ownership).
unsafe impl<T, S: Convert<FIELD, T, R>, const FIELD: usize, R: Pack<As>, As>
    Pack<With<S, FIELD, R, As>> for T
{
    const __UBO_TYPE: &'static Type = &behind::<T>(R::__UBO_TYPE);

    #[inline]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        match const { P::READS } {
            true => one_way("`with` converts one way", at, slot),
            // SAFETY: V1 holds for `value`. V2: `behind` gives `T` the shape of `R`, so the slot is
            // one for `R`. By V3, a `Converted` slot is `Alone`. V4: the pass is the caller's.
            false => unsafe { visit_converted::<T, R, As, P>(value, S::convert, at, slot) },
        }
    }
}
