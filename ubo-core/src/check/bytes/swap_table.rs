//! Finds the pairs of fields that the rule of swaps has to compare.
//!
//! To try all pairs would take quadratic time. But a swap can only tie if one of the two fields
//! scores no less at the other's place. That place then has the rarest word that the field scores
//! with, or a word that it does not score with. So each field is filed under those few words, and
//! each place looks up its own.

use ubo_layout::{Member, Word};

use super::mistake::{Mistake, stop_at};
use super::paths::Mask;
use super::swaps::{Entrant, Inside, NO_SCORE, Siblings, Tally, is_same_member};

/// One entry of the table that fields are filed in. A constant cannot allocate, so the caller
/// brings the table. If it is too short the check is slower, and no less exact.
#[derive(Clone, Copy)]
pub struct SwapSlot {
    /// The last slot that was filed with this one's index as its hash, and for which struct.
    newest: Option<usize>,
    generation: usize,
    /// The word, mixed with the field's scalars.
    key: Word,
    field: Option<(&'static Member, usize)>,
    inside: Inside,
    /// The slot that was filed before it with the same hash.
    older: Option<usize>,
    /// The newest of those whose field is not inside the same member.
    older_outside: Option<usize>,
}

impl SwapSlot {
    /// Enough for each member and each field, unless their names have many words in common.
    pub const PER_MEMBER: usize = 2;

    pub const EMPTY: SwapSlot = SwapSlot {
        newest: None,
        generation: 0,
        key: 0,
        field: None,
        inside: None,
        older: None,
        older_outside: None,
    };
}

/// The table, which one struct after another uses.
pub(super) struct SwapTable<'s> {
    slots: &'s mut [SwapSlot],
    /// Tells the slots of the current struct from those of earlier ones.
    generation: usize,
    used: usize,
}

impl<'s> SwapTable<'s> {
    /// `slots` must not be empty.
    pub const fn new(slots: &'s mut [SwapSlot]) -> SwapTable<'s> {
        SwapTable { slots, generation: 0, used: 0 }
    }

    pub const fn check<'a>(&mut self, siblings: &Siblings<'a>) -> Option<Mistake<'a>> {
        (self.generation, self.used) = (self.generation + 1, 0);
        let (mut fields, mut previous) = (siblings.fields, None);
        while let Some(field) = fields.next() {
            let Some(entrant) = siblings.entrant(field) else { continue };
            if let Some(previous) = &previous {
                stop_at!(siblings.compare_inside_one_member(previous, &entrant));
            }
            stop_at!(self.file(siblings, &entrant));
            previous = Some(entrant);
        }
        let mut fields = siblings.fields;
        while let Some(field) = fields.next() {
            let Some(entrant) = siblings.entrant(field) else { continue };
            let mut leaves = siblings.leaves(&field);
            while let Some(mut leaf) = leaves.next() {
                leaf.words.push(leaf.words.phrase);
                let mut index = 0;
                while index < leaf.words.len {
                    stop_at!(self.look_up(siblings, &entrant, leaf.words.get(index)));
                    index += 1;
                }
            }
        }
        None
    }

    const fn file<'a>(&mut self, siblings: &Siblings<'a>, own: &Entrant) -> Option<Mistake<'a>> {
        let Tally { rarest: (rarest, _), missed, .. } =
            siblings.tally_at(&own.field, &own.field, true);
        if missed.len == Mask::BITS as usize || self.used + missed.len >= self.slots.len() {
            return siblings.compare_with_all(own);
        }
        // Two fields that both score nothing can only gain by a swap.
        if rarest == NO_SCORE {
            stop_at!(self.look_up(siblings, own, NO_SCORE));
        }
        self.insert(own, rarest);
        let mut index = 0;
        while index < missed.len {
            self.insert(own, missed.get(index));
            index += 1;
        }
        None
    }

    const fn insert(&mut self, own: &Entrant, word: Word) {
        let key = word ^ own.scalars;
        let (hash, older) = self.newest(key);
        let older_outside = match older {
            Some(older) if is_same_member(self.slots[older].inside, own.inside) => {
                self.slots[older].older_outside
            }
            _ => older,
        };
        let slot = &mut self.slots[self.used];
        (slot.key, slot.inside) = (key, own.inside);
        (slot.older, slot.older_outside) = (older, older_outside);
        slot.field = Some((own.field.field.expect("an entrant is a field"), own.field.start));
        (self.slots[hash].newest, self.slots[hash].generation) = (Some(self.used), self.generation);
        self.used += 1;
    }

    /// The hash of `key`, and the last slot that was filed with it.
    const fn newest(&self, key: Word) -> (usize, Option<usize>) {
        // The two lowest bits of a word are no hash.
        let hash = ((key >> 2) % self.slots.len() as Word) as usize;
        let SwapSlot { newest, generation, .. } = self.slots[hash];
        (hash, if generation == self.generation { newest } else { None })
    }

    /// Compares `own` with each field of the same scalars that is filed under `word`.
    const fn look_up<'a>(
        &self,
        siblings: &Siblings<'a>,
        own: &Entrant,
        word: Word,
    ) -> Option<Mistake<'a>> {
        let key = word ^ own.scalars;
        let mut next = self.newest(key).1;
        while let Some(index) = next {
            let slot = &self.slots[index];
            if is_same_member(slot.inside, own.inside) {
                next = slot.older_outside;
                continue;
            }
            let (member, start) = slot.field.expect("a slot that is filed has a field");
            if slot.key == key && start != own.field.start {
                let other = siblings.holder.field(member, start, member.ty.memory.size);
                stop_at!(siblings.compare(&own.field, &other));
            }
            next = slot.older;
        }
        None
    }
}
