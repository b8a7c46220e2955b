//! Visits a struct. The derive supplies the visit of its members.

use super::{Cursor, Pack, Pass, Slot};
use crate::error::{Cause, Refusal};
use crate::model::{Member, Origin, Rules, Type};

/// # Safety
///
/// As for `__ubo_visit`.
#[inline(always)]
pub(super) unsafe fn visit<T: Pack<As>, As, P: Pass>(value: *mut T, at: &Cursor<'_>, slot: &Slot) {
    if const { P::MEASURES && !T::__UBO_TYPE.has_lists() } {
        return;
    }
    if const { P::READS } && !may_read(T::__UBO_TYPE, at, slot) {
        return;
    }
    let inside = if const { P::BY_TABLE } {
        let place = at.place(slot);
        // An absent struct takes no bytes. Knowing the length also spares each member a test.
        if const { P::WRITES } && place.inner.len() != const { T::__UBO_TYPE.members().len() } {
            return;
        }
        Cursor { bytes: add!(at.bytes, place.offset), places: &place.inner, state: at.state }
    } else {
        Cursor { bytes: add!(at.bytes, slot.offset), places: &[], state: at.state }
    };
    if const { P::WRITES && !P::BY_TABLE } {
        // SAFETY: these are the bytes of the slot that the members' own slots leave out.
        unsafe {
            zero!(inside.bytes, 0, const { first_offset(T::__UBO_TYPE, P::RULES) });
            zero!(
                inside.bytes,
                const { P::RULES.unchecked_block_size(T::__UBO_TYPE) },
                slot.capacity
            );
        }
    }
    // SAFETY: the caller's promise, and the cursor is at the struct's start.
    unsafe { T::__ubo_members::<P>(value, &inside) };
    if const { P::READS } && at.state().has_failed() {
        let made = &T::__UBO_TYPE.members()[..at.state().failed_member.get()];
        // SAFETY: members are read in order, so exactly those before the failed one need dropping.
        unsafe { drop_members(value.cast(), made) };
        at.state().failed_in(slot);
    }
}

pub(super) const fn first_offset(ty: &Type, rules: Rules) -> usize {
    match ty.members() {
        [first, ..] => rules.placer().next(first),
        [] => 0,
    }
}

#[inline(always)]
fn may_read(ty: &Type, at: &Cursor<'_>, slot: &Slot) -> bool {
    let state = at.state();
    if let (Origin::WriteOnly(field), false) = (ty.origin, state.has_failed()) {
        let cause = Cause::OneWay("its struct is `write_only`");
        state.refusal.set(Some(Refusal { field, cause }));
        state.failed_in(slot);
    }
    !state.has_failed()
}

/// # Safety
///
/// These members of the struct at `value` are initialised, and nothing uses them afterwards.
#[cold]
unsafe fn drop_members(value: *mut u8, members: &[Member]) {
    for member in members {
        if let Some(drop) = member.ty.memory.drop {
            // SAFETY: the caller's promise, and the description is true.
            unsafe { drop(value.add(member.rust_offset)) };
        }
    }
}

/// Gives a skipped field its default, once all members are read.
///
/// # Safety
///
/// In a pass that reads, `field` is room for a value.
#[inline(always)]
pub unsafe fn fill_skipped<T, P: Pass>(field: *mut T, default: fn() -> T, at: &Cursor<'_>) {
    if const { P::READS } && !at.state().has_failed() {
        // SAFETY: the caller's promise.
        unsafe { field.write(default()) };
    }
}
