//! Where a visit is.

use super::joint::{Joint, join};
use super::state::VisitState;
use ubo_layout::{Place, Rules, Type};

/// The start of a struct, or of an element.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// Only written through in a pass that writes.
    pub(super) bytes: *mut u8,
    /// The end of the block, for the checks of a debug build.
    pub(super) end: *const u8,
    /// Under a table, the places of what starts here.
    pub(super) places: &'a [Place],
    /// A write of a value with no lists needs none, nor does a read of plain data.
    pub(super) state: Option<&'a VisitState>,
}

impl<'a> Cursor<'a> {
    /// At the start of a block of `len` bytes.
    #[inline(always)]
    pub(super) fn new(bytes: *mut u8, len: usize, state: Option<&'a VisitState>) -> Cursor<'a> {
        Cursor { bytes, end: add!(bytes, len), places: &[], state }
    }

    /// For a pass that measures.
    #[inline(always)]
    pub(super) fn without_bytes(state: &'a VisitState) -> Cursor<'a> {
        Cursor::new(core::ptr::null_mut(), 0, Some(state))
    }

    #[inline(always)]
    pub(super) fn place(&self, slot: &Slot) -> &'a Place {
        if slot.index < self.places.len() { &self.places[slot.index] } else { Place::absent() }
    }

    #[inline(always)]
    pub(super) fn state(&self) -> &'a VisitState {
        match self.state {
            Some(state) => state,
            None => unreachable!(),
        }
    }

    /// Starts to read a value that is no plain data. `None` if the visit has failed already, so that
    /// nothing more may be made.
    #[inline(always)]
    pub(super) fn enter<'s>(&self, slot: &'s Slot) -> Option<Entered<'a, 's>> {
        if self.state().has_failed() { None } else { Some(Entered(self.state(), slot)) }
    }

    /// Makes the visit fail in `slot`, unless it has failed before.
    #[cold]
    pub(super) fn fail(&self, slot: &Slot, cause: crate::error::Cause) {
        if let Some(_entered) = self.enter(slot) {
            self.state().refuse("", cause);
        }
    }
}

/// Tells the holder of a value which member was left last, also when a read fails or unwinds there.
pub(super) struct Entered<'a, 's>(&'a VisitState, &'s Slot);

impl Drop for Entered<'_, '_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.last_member.set(self.1.index);
        self.0.name_failure(self.1.name);
    }
}

/// A value's position in the struct or array that holds it.
#[derive(Clone, Copy)]
pub struct Slot {
    /// Under constant rules, where it starts.
    pub(super) offset: usize,
    /// Under constant rules, the bytes that it fills: its own, then zeros up to the next value.
    pub(super) capacity: usize,
    /// Under constant rules, whether it is copied along with its neighbours.
    pub(super) joint: Joint,
    /// Which member it is. That also selects its place in a table.
    pub(super) index: usize,
    /// The Rust field, for errors. Empty for an element.
    pub(super) name: &'static str,
}

impl Slot {
    /// `capacity` bytes, right where the cursor is.
    #[inline(always)]
    pub(super) const fn here(capacity: usize) -> Slot {
        Slot { offset: 0, capacity, joint: Joint::Alone, index: 0, name: "" }
    }
}

/// The slots of a struct's `N` members. They tile it, from its first member to its size as a block.
pub const fn member_slots<const N: usize>(ty: &Type, rules: Rules) -> [Slot; N] {
    let members = ty.members();
    assert!(members.len() == N);
    let mut slots = [Slot::here(0); N];
    let mut placer = rules.placer();
    let mut index = 0;
    while index < N {
        let member = &members[index];
        let offset = placer.next(member);
        slots[index] =
            Slot { offset, capacity: 0, joint: Joint::Alone, index, name: member.rust_name };
        index += 1;
    }
    let mut next = placer.block_size(ty);
    while index > 0 {
        index -= 1;
        slots[index].capacity = next - slots[index].offset;
        next = slots[index].offset;
    }
    // Evaluating this would lengthen every debug build.
    if !cfg!(debug_assertions) {
        join(&mut slots, members, rules);
    }
    slots
}
