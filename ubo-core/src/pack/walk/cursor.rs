//! The position of a visit in a block. A [`Cursor`] points at the start of a struct or of an
//! array's element, and a [`Slot`] picks one value from there. Each level of a visit makes a new
//! cursor for the level inside it. The cursor also leads to the state that all levels share, so it
//! is how a visit reports a failure.

use ubo_layout::Place;

use super::slots::Slot;
use super::state::VisitState;

/// The start of a struct or of an element, in the block's bytes and in its table.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// What the offsets of slots and places count from. Only a pass that writes stores through it.
    pub(in crate::pack) bytes: *mut u8,
    /// The end of the block, for the checks of a debug build.
    pub(in crate::pack) end: *const u8,
    /// Under a table, the places of the struct's members, or first the place of the element.
    pub(in crate::pack) places: &'a [Place],
    /// A write of a value with no lists needs no state, nor does a read of plain data.
    pub(in crate::pack) state: Option<&'a VisitState>,
}

impl<'a> Cursor<'a> {
    /// A cursor at the start of a block of `len` bytes, with no table.
    #[inline(always)]
    pub(in crate::pack) fn new(
        bytes: *mut u8,
        len: usize,
        state: Option<&'a VisitState>,
    ) -> Cursor<'a> {
        Cursor { bytes, end: add!(bytes, len), places: &[], state }
    }

    /// A cursor for a pass that measures.
    #[inline(always)]
    pub(in crate::pack) fn without_bytes(state: &'a VisitState) -> Cursor<'a> {
        Cursor::new(core::ptr::null_mut(), 0, Some(state))
    }

    /// The place of the value in `slot`. It is absent if the table has none for it.
    #[inline(always)]
    pub(in crate::pack) fn place(&self, slot: &Slot) -> &'a Place {
        if slot.index < self.places.len() { &self.places[slot.index] } else { Place::absent() }
    }

    /// The visit's state. Panics if the way in gave it none.
    #[inline(always)]
    pub(in crate::pack) fn state(&self) -> &'a VisitState {
        match self.state {
            Some(state) => state,
            None => unreachable!(),
        }
    }

    /// Starts to read a value that is not plain data. Keep the guard until that read ends. Gives
    /// `None` if the visit has failed already, so that nothing more may be built.
    #[inline(always)]
    pub(in crate::pack) fn enter<'s>(&self, slot: &'s Slot) -> Option<Entered<'a, 's>> {
        if self.state().has_failed() { None } else { Some(Entered { state: self.state(), slot }) }
    }

    /// Makes the visit fail in `slot`, unless it has failed before. It is inlined for the reason
    /// that [`VisitState::refuse`] gives.
    #[cold]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::pack) fn fail(&self, slot: &Slot, cause: crate::error::Cause) {
        if let Some(_entered) = self.enter(slot) {
            self.state().refuse("", cause);
        }
    }
}

/// A guard around the read of one value. When it is dropped, even by unwinding, it records the
/// value as the member that was left last, and gives its name to a failure that has none yet.
pub(in crate::pack) struct Entered<'a, 's> {
    state: &'a VisitState,
    slot: &'s Slot,
}

impl Drop for Entered<'_, '_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.state.last_member.set(self.slot.index);
        self.state.name_failure(self.slot.name);
    }
}
