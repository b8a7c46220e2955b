//! Where a visit is.

use ubo_layout::Place;

use super::slots::Slot;
use super::state::VisitState;

/// The start of a struct, or of an element.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// Only written through in a pass that writes.
    pub(in crate::pack) bytes: *mut u8,
    /// The end of the block, for the checks of a debug build.
    pub(in crate::pack) end: *const u8,
    /// Under a table, the places of what starts here.
    pub(in crate::pack) places: &'a [Place],
    /// A write of a value with no lists needs none, nor does a read of plain data.
    pub(in crate::pack) state: Option<&'a VisitState>,
}

impl<'a> Cursor<'a> {
    /// At the start of a block of `len` bytes.
    #[inline(always)]
    pub(in crate::pack) fn new(
        bytes: *mut u8,
        len: usize,
        state: Option<&'a VisitState>,
    ) -> Cursor<'a> {
        Cursor { bytes, end: add!(bytes, len), places: &[], state }
    }

    /// For a pass that measures.
    #[inline(always)]
    pub(in crate::pack) fn without_bytes(state: &'a VisitState) -> Cursor<'a> {
        Cursor::new(core::ptr::null_mut(), 0, Some(state))
    }

    #[inline(always)]
    pub(in crate::pack) fn place(&self, slot: &Slot) -> &'a Place {
        if slot.index < self.places.len() { &self.places[slot.index] } else { Place::absent() }
    }

    #[inline(always)]
    pub(in crate::pack) fn state(&self) -> &'a VisitState {
        match self.state {
            Some(state) => state,
            None => unreachable!(),
        }
    }

    /// Starts to read a value that is no plain data. `None` if the visit has failed already, so
    /// that nothing more may be built.
    #[inline(always)]
    pub(in crate::pack) fn enter<'s>(&self, slot: &'s Slot) -> Option<Entered<'a, 's>> {
        if self.state().has_failed() { None } else { Some(Entered(self.state(), slot)) }
    }

    /// Makes the visit fail in `slot`, unless it has failed before.
    #[cold]
    pub(in crate::pack) fn fail(&self, slot: &Slot, cause: crate::error::Cause) {
        if let Some(_entered) = self.enter(slot) {
            self.state().refuse("", cause);
        }
    }
}

/// Tells the struct around a value which member was left last, even if a read fails or unwinds.
pub(in crate::pack) struct Entered<'a, 's>(&'a VisitState, &'s Slot);

impl Drop for Entered<'_, '_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.last_member.set(self.1.index);
        self.0.name_failure(self.1.name);
    }
}
