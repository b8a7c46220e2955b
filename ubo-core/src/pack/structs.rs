//! Visits a struct. The derive supplies the visit of its members.

use core::ptr::slice_from_raw_parts_mut;

use super::state::VisitState;
use super::{Cursor, Pack, Pass, Slot, wide};
use crate::error::Cause;
use ubo_layout::{Member, Origin, Rules, Type};

/// # Safety
///
/// As for `__ubo_visit`.
#[inline(always)]
pub(super) unsafe fn visit<T: Pack<As>, As, P: Pass>(value: *mut T, at: &Cursor<'_>, slot: &Slot) {
    if const { P::MEASURES && !T::__UBO_TYPE.has_lists() } {
        return;
    }
    if const { wide::applies_to_struct::<P>(T::__UBO_TYPE) } {
        let memory = slice_from_raw_parts_mut(value.cast(), size_of::<T>());
        let bytes = slice_from_raw_parts_mut(add!(at.bytes, slot.offset), slot.capacity);
        let again = |value: *mut u8, bytes| {
            let slot = Slot { offset: 0, ..*slot };
            // SAFETY: the caller's promise, since these are the same addresses.
            unsafe { visit::<T, As, P::Wide>(value.cast(), &Cursor { bytes, ..*at }, &slot) }
        };
        // SAFETY: Tiling: with no run-time array, the visit touches just the struct and its slot.
        if unsafe { wide::try_visit::<P>(memory, bytes, again) } {
            return;
        }
    }
    let inside = if const { P::BY_TABLE } {
        let place = at.place(slot);
        // An absent struct takes no bytes. Knowing the length also spares each member a test.
        if const { P::WRITES } && place.inner.len() != const { T::__UBO_TYPE.members().len() } {
            return;
        }
        Cursor { bytes: add!(at.bytes, place.offset), places: &place.inner, ..*at }
    } else {
        Cursor { bytes: add!(at.bytes, slot.offset), ..*at }
    };
    if const { P::WRITES && !P::BY_TABLE } {
        // SAFETY: Tiling: both lie inside the slot, before the first member's and after the last one's.
        unsafe {
            checked_zero!(at, inside.bytes, 0, const { first_offset(T::__UBO_TYPE, P::RULES) });
            checked_zero!(
                at,
                inside.bytes,
                const { P::RULES.unchecked_block_size(T::__UBO_TYPE) },
                slot.capacity
            );
        }
    }
    // SAFETY: the caller's promise, and the cursor is at the struct's start.
    unsafe {
        if const { !P::READS || T::__UBO_TYPE.is_plain_data() } {
            T::__ubo_members::<P>(value, &inside);
        } else {
            read_with_care::<T, As, P>(value, &inside, slot);
        }
    }
}

const fn first_offset(ty: &Type, rules: Rules) -> usize {
    match ty.members() {
        [first, ..] => rules.placer().next(first),
        [] => 0,
    }
}

/// # Safety
///
/// As for `__ubo_members`, in a pass that reads.
#[inline(always)]
unsafe fn read_with_care<T: Pack<As>, As, P: Pass>(value: *mut T, at: &Cursor<'_>, slot: &Slot) {
    let Some(_entered) = at.enter(slot) else { return };
    let state = at.state();
    if let Origin::WriteOnly(field) = const { T::__UBO_TYPE.origin } {
        return state.refuse(field, Cause::OneWay("its struct is `write_only`"));
    }
    state.last_member.set(0);
    let partial =
        Partial { value: value.cast(), members: const { T::__UBO_TYPE.members() }, state };
    // SAFETY: the caller's promise.
    unsafe { T::__ubo_members::<P>(value, at) };
    if !state.has_failed() {
        core::mem::forget(partial);
    }
}

/// A struct that is being read. If that fails or unwinds, this drops the members that were made.
struct Partial<'a> {
    value: *mut u8,
    members: &'static [Member],
    state: &'a VisitState,
}

impl Drop for Partial<'_> {
    #[cold]
    fn drop(&mut self) {
        for member in self.members.iter().take(self.state.last_member.get()) {
            if let Some(drop) = member.ty.memory.drop {
                // SAFETY: Ownership: this member was made, and nothing will use it. Description: it is
                // at that offset, and this is its `drop`.
                unsafe { drop(self.value.add(member.rust_offset)) };
            }
        }
    }
}

/// Whether a struct's skipped fields are due. If one of their defaults panics, all members are dropped.
#[inline(always)]
pub fn members_are_read(at: &Cursor<'_>) -> bool {
    let state = at.state();
    if !state.has_failed() {
        state.last_member.set(usize::MAX);
    }
    !state.has_failed()
}
