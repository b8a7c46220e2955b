//! Where a visit is, and what it has to remember.

use core::cell::Cell;

use crate::error::{Cause, Error, Refusal};
use crate::model::{Place, Rules, Standard, Type};

/// The start of a struct, or of an element.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// Only written through in a pass that writes.
    pub(super) bytes: *mut u8,
    /// Under a table, the places of what starts here.
    pub(super) places: &'a [Place],
    /// A write of a value with no lists needs none.
    pub(super) state: Option<&'a VisitState>,
}

impl<'a> Cursor<'a> {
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
}

/// A value's position in the struct or array that holds it.
#[derive(Clone, Copy)]
pub struct Slot {
    /// Under constant rules, where it starts.
    pub(super) offset: usize,
    /// Under constant rules, the bytes that it fills: its own, then zeros up to the next value.
    pub(super) capacity: usize,
    /// Which member it is. That also selects its place in a table.
    pub(super) index: usize,
    /// The Rust field, for errors. Empty for an element.
    pub(super) name: &'static str,
}

impl Slot {
    /// `capacity` bytes, right where the cursor is.
    #[inline(always)]
    pub(super) const fn here(capacity: usize) -> Slot {
        Slot { offset: 0, capacity, index: 0, name: "" }
    }
}

/// The slots of a struct's `N` members. They tile it, from its first member to its size as a block.
pub struct Plan<const N: usize>;

impl<const N: usize> Plan<N> {
    pub const fn slots(ty: &Type, rules: Rules) -> [Slot; N] {
        let members = ty.members();
        assert!(members.len() == N);
        let mut slots = [Slot::here(0); N];
        let mut placer = rules.placer();
        let mut index = 0;
        while index < N {
            let member = &members[index];
            slots[index] =
                Slot { offset: placer.next(member), capacity: 0, index, name: member.rust_name };
            index += 1;
        }
        let mut next = placer.block_size(ty.has_tail());
        while index > 0 {
            index -= 1;
            slots[index].capacity = next - slots[index].offset;
            next = slots[index].offset;
        }
        slots
    }
}

/// A user's slice, which may already be the bytes that a block needs.
#[derive(Clone, Copy)]
pub(super) struct VerbatimBytes {
    pub bytes: *const [u8],
    pub verbatim: Verbatim,
}

/// Under which standards a slice's memory is its packed bytes.
#[derive(Clone, Copy)]
pub(super) struct Verbatim([bool; 2]);

impl Verbatim {
    pub const fn of(element: &Type) -> Verbatim {
        Verbatim([
            Rules::STD140.slice_is_verbatim(element, false),
            Rules::STD430.slice_is_verbatim(element, false),
        ])
    }

    #[inline]
    pub fn under(self, standard: Standard) -> bool {
        self.0[standard as usize]
    }
}

/// What one visit of a whole block or part shares.
#[derive(Default)]
pub(super) struct VisitState {
    /// How many elements of a run-time array the bytes have room for.
    pub tail_len: usize,
    /// Whether those elements are left out, because they are uploaded from where they are.
    pub skips_tail: bool,
    /// Whether a write under a table must leave padding alone.
    pub keeps_padding: bool,
    /// The length of the list that was measured or written last, for its count.
    pub list_len: Cell<usize>,
    /// The count that was just read, for the list that is read next.
    pub count: Cell<Option<i32>>,
    /// The memory of the run-time array that was measured.
    pub lent: Cell<Option<VerbatimBytes>>,
    /// Once this is set, a read makes nothing more that would need dropping.
    pub refusal: Cell<Option<Refusal>>,
    /// The member that a read failed in, of the struct that it is leaving.
    pub failed_member: Cell<usize>,
}

impl VisitState {
    #[inline(always)]
    pub fn has_failed(&self) -> bool {
        self.refusal.get().is_some()
    }

    #[cold]
    pub fn fail(&self, slot: &Slot, cause: Cause) {
        if !self.has_failed() {
            self.refusal.set(Some(Refusal { field: "", cause }));
            self.failed_in(slot);
        }
    }

    /// Call this on leaving each value that a failure lies in. The innermost field gives its name.
    #[cold]
    pub fn failed_in(&self, slot: &Slot) {
        if let Some(Refusal { field: "", cause }) = self.refusal.get() {
            self.refusal.set(Some(Refusal { field: slot.name, cause }));
        }
        self.failed_member.set(slot.index);
    }

    /// `name` is for a failure that lies in no field.
    #[inline]
    pub fn outcome(&self, name: &'static str) -> Result<(), Error> {
        match self.refusal.get() {
            None => Ok(()),
            Some(Refusal { field: "", cause }) => Err(Refusal { field: name, cause }.into_error()),
            Some(refusal) => Err(refusal.into_error()),
        }
    }
}
