//! x

use ubo_layout::Type;

use super::convert::behind;
use crate::describe::LenOf;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::pass::Pass;
use crate::pack::walk::slots::Slot;
use crate::pack::walk::visit::Pack;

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
