//! Types that become members by a conversion.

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

/// The description of a `T` that leads to a value of `ty`, by a conversion or a pointer.
pub(in crate::pack) const fn behind<T>(ty: &Type) -> Type {
    Type { kind: ty.kind, origin: Origin::Converted, memory: memory_of::<T>() }
}

/// Fails a read. `why` follows "since".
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
    // SAFETY: V1.
    let mut repr = convert(unsafe { &*value });
    // SAFETY: V1: `repr` is a local. V2 to V4: this function requires a slot for `R` that is
    // `Alone`, and the pass is the caller's.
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
    // SAFETY: V1: `repr` is a local. V2 to V4: this function requires a slot for `R` that is
    // `Alone`, and the pass is the caller's.
    unsafe { R::__ubo_visit::<P>(repr.as_mut_ptr(), at, slot) };
    if at.state().has_failed() {
        return;
    }
    // SAFETY: Ownership: a read that did not fail has initialised it.
    match convert(unsafe { core::ptr::read(repr.as_ptr()) }) {
        // SAFETY: V1.
        Some(converted) => unsafe { core::ptr::write(value, converted) },
        None => at.fail(slot, Cause::Rejected { type_name: core::any::type_name::<T>() }),
    }
}

// SAFETY: `Repr` does the work, and the Description claims nothing of `T`'s memory.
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

// SAFETY: `R` does the work, and the Description claims nothing of `T`'s memory.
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

// SAFETY: `R` does the work, and the Description claims nothing of `T`'s memory.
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

// SAFETY: `R` does the work, and the Description claims nothing of `T`'s memory.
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
