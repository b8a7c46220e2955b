//! Finds the pairs of fields that the rule of swaps has to compare.
//!
//! To try all pairs would take quadratic time. But a pair can only fail if one of the two fields
//! scores no less at the other's offset than at its own. The members at that offset must then have
//! every word that the field scores with now, and so its rarest one. Or they must have a word that
//! the field does not score with now.
//!
//! So a first pass files each field in a hash table, under those few words. A second pass looks up
//! the words of the members under each field, and compares that field with the ones it finds.

use ubo_layout::{Member, Word};

use super::mistake::{ByteMistake, stop_at};
use super::paths::WordMask;
use super::swaps::{NO_SCORE, Siblings, SoleMember, SwapCandidate, Tally, is_same_member};

/// One entry of the table that fields are filed in. A constant cannot allocate, so the caller
/// brings the entries. With too few of them the check is slower, and no less exact.
///
/// The table is a hash table with chains, in one slice. So each entry does two unrelated jobs:
/// `newest` and `generation` are the head of the chain for the hash that equals its index, and the
/// other fields are one link of some chain.
#[derive(Clone, Copy)]
pub struct SwapEntry {
    /// The index of the last entry that was filed under this hash.
    newest: Option<usize>,
    /// The table's generation when `newest` was set. If it is an older one, the chain is empty.
    generation: usize,
    /// The word that the field is filed under, mixed with the hash of its scalars.
    key: Word,
    /// The field, and its offset.
    field: Option<(&'static Member, usize)>,
    inside: SoleMember,
    /// The entry that was filed before this one under the same hash.
    older: Option<usize>,
    /// The newest of the older entries whose field is not inside the same member. A look-up skips
    /// to there, since fields inside one member are not compared.
    older_outside: Option<usize>,
}

impl SwapEntry {
    /// How many entries to bring for each member and each field. That is enough unless their names
    /// have many words in common.
    pub const PER_MEMBER: usize = 2;

    pub const EMPTY: SwapEntry = SwapEntry {
        newest: None,
        generation: 0,
        key: 0,
        field: None,
        inside: None,
        older: None,
        older_outside: None,
    };
}

/// The table. One struct after another uses it, each for its own fields.
pub(super) struct SwapTable<'s> {
    entries: &'s mut [SwapEntry],
    /// Counts those structs. Raising it empties the table, with no need to clear each entry.
    generation: usize,
    /// How many entries hold a field of the current struct.
    used: usize,
}

impl<'s> SwapTable<'s> {
    /// `entries` must not be empty.
    pub const fn new(entries: &'s mut [SwapEntry]) -> SwapTable<'s> {
        SwapTable { entries, generation: 0, used: 0 }
    }

    /// Applies the rule of swaps to the fields of one struct.
    pub const fn check<'a>(&mut self, siblings: &Siblings<'a>) -> Option<ByteMistake<'a>> {
        (self.generation, self.used) = (self.generation + 1, 0);

        // File each field under its words.
        let (mut fields, mut previous) = (siblings.fields, None);
        while let Some(field) = fields.next() {
            let Some(candidate) = siblings.candidate(field) else { continue };
            if let Some(previous) = &previous {
                stop_at!(siblings.compare_inside_one_member(previous, &candidate));
            }
            stop_at!(self.file(siblings, &candidate));
            previous = Some(candidate);
        }

        // Look up the words of the members under each field.
        let mut fields = siblings.fields;
        while let Some(field) = fields.next() {
            let Some(candidate) = siblings.candidate(field) else { continue };
            let mut leaves = siblings.leaves(&field);
            while let Some(mut leaf) = leaves.next() {
                leaf.words.push(leaf.words.phrase);
                let mut index = 0;
                while index < leaf.words.len {
                    stop_at!(self.look_up(siblings, &candidate, leaf.words.get(index)));
                    index += 1;
                }
            }
        }
        None
    }

    /// Files `own` under the words at which it could score no less. If its list of words may be
    /// incomplete, or the table has no room, it is compared with all its siblings instead.
    const fn file<'a>(
        &mut self,
        siblings: &Siblings<'a>,
        own: &SwapCandidate,
    ) -> Option<ByteMistake<'a>> {
        let Tally { rarest: (rarest, _), missed, .. } =
            siblings.tally_at(&own.field, &own.field, true);
        if missed.len == WordMask::BITS as usize || self.used + missed.len >= self.entries.len() {
            return siblings.compare_with_all(own);
        }

        // Two fields that both score nothing can only tie or gain by a swap. No member's word leads
        // to them, so they find each other here.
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

    /// Puts `own` at the head of the chain for `word`.
    const fn insert(&mut self, own: &SwapCandidate, word: Word) {
        let key = word ^ own.scalars;
        let (hash, older) = self.newest(key);
        let older_outside = match older {
            Some(older) if is_same_member(self.entries[older].inside, own.inside) => {
                self.entries[older].older_outside
            }
            _ => older,
        };

        let entry = &mut self.entries[self.used];
        (entry.key, entry.inside) = (key, own.inside);
        (entry.older, entry.older_outside) = (older, older_outside);
        entry.field = Some((own.field.field.expect("an entrant is a field"), own.field.start));
        (self.entries[hash].newest, self.entries[hash].generation) =
            (Some(self.used), self.generation);
        self.used += 1;
    }

    /// The hash of `key`, and the index of the last entry that was filed under that hash.
    const fn newest(&self, key: Word) -> (usize, Option<usize>) {
        // The lowest bits of a word say what kind it is, and so are not evenly spread.
        const KIND_BITS: u32 = 2;
        let hash = ((key >> KIND_BITS) % self.entries.len() as Word) as usize;
        let SwapEntry { newest, generation, .. } = self.entries[hash];
        (hash, if generation == self.generation { newest } else { None })
    }

    /// Compares `own` with each field of the same scalars that is filed under `word`.
    const fn look_up<'a>(
        &self,
        siblings: &Siblings<'a>,
        own: &SwapCandidate,
        word: Word,
    ) -> Option<ByteMistake<'a>> {
        let key = word ^ own.scalars;
        let mut next = self.newest(key).1;
        while let Some(index) = next {
            let entry = &self.entries[index];
            if is_same_member(entry.inside, own.inside) {
                next = entry.older_outside;
                continue;
            }
            let (member, start) = entry.field.expect("an entry that is filed has a field");
            if entry.key == key && start != own.field.start {
                let other = siblings.holder.field(member, start, member.ty.memory.size);
                stop_at!(siblings.compare(&own.field, &other));
            }
            next = entry.older;
        }
        None
    }
}
