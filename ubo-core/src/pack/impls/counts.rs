//! [`Pack`] for a *count*: a `u32` or an `i32` field with `#[ubo(len_of = ...)]`, which tells the
//! shader how many elements of a list are in use.
//!
//! The number passes between the two fields through the visit's state. A write visits the count
//! right after its list, ignores the field's own value, and stores the length that the list left in
//! the state. A read visits the count right before its list, and leaves the number in the state for
//! the list.

use ubo_layout::Type;

use super::convert::behind;
use crate::describe::LenOf;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::pass::Pass;
use crate::pack::walk::slots::Slot;
use crate::pack::walk::visit::Pack;

/// Holds for the types `T` that a count can have. It is implemented for `()`, since for a bound on
/// the field's own type the compiler would show `Pack`'s message instead of this one.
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

// SAFETY: `T` is `i32` itself, with its own description.
#[diagnostic::do_not_recommend]
unsafe impl IsCount<i32> for () {
    const TYPE: &'static Type = <i32 as Pack>::__UBO_TYPE;
}

// SAFETY: the description is `Converted`, so it claims nothing of what the field's memory holds.
// The visit of an `i32` has the same size, so it keeps Tiling and Fit. A read always stores the
// field, which needs no dropping (Ownership).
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
            // SAFETY: by V1 `value` is writable memory for a `T`, which by `IsCount` is memory for
            // an `i32`.
            unsafe { value.cast::<i32>().write(count) };
            // A count that the program lacks reads as 0, which must not empty the list. Of several
            // counts, the first decides.
            if !(const { P::BY_TABLE } && at.place(slot).is_absent()) {
                state.count.set(state.count.get().or(Some(count)));
            }
        }
    }
}
