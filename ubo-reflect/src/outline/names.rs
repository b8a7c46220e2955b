//! Counts the words in all the names inside a struct, at any depth, for an outline's vocabulary.
//! The comparison with a Rust struct uses the counts to tell whether a field's name points to some
//! other member than the one at its offset.
//!
//! Every name is turned into hashes (see `ubo_layout::words`). `light_dir` has the *words* `light`
//! and `dir`. Its *phrase* stands for those words in that order, and is also the phrase of the path
//! `light.dir`. Its *spelling* stands for the name without case and underscores. A hash of 0 means
//! that there is none.

use ubo_layout::{Word, join_phrases, vocabulary_entry};

/// Hashes, each with the number of members that have it.
type WordCounts = Vec<(Word, u64)>;

/// The names at any depth inside one struct. A member of an array's element counts once for each
/// element. After [`NamesInside::sum_up`], each list is sorted and has each hash once.
#[derive(Default)]
pub(super) struct NamesInside {
    /// Words and spellings. The words of a member's name count for each leaf inside that member.
    words: WordCounts,
    /// The phrase of each member's whole path from the struct.
    phrases: WordCounts,
    /// The same phrases without each word that starts all the names in its struct, such as the `m`
    /// of `m_near` and `m_far`.
    short_phrases: WordCounts,
    /// How many members are leaves, which means that they are no structs.
    leaves: u64,
}

impl NamesInside {
    pub fn add_spelling(&mut self, spelling: Word) {
        self.words.extend((spelling != 0).then_some((spelling, 1)));
    }

    /// Adds a member. `words` is its name's phrase, followed by its words. If the member is a
    /// struct or an array of `copies` structs, `inner` has the names inside that struct.
    pub fn add_member(
        &mut self,
        words: &[Word],
        short_phrase: Word,
        inner: Option<&NamesInside>,
        copies: u64,
    ) {
        let (phrase, words) =
            words.split_first().map_or((0, words), |(phrase, rest)| (*phrase, rest));
        let in_all_copies = |count: u64| count.saturating_mul(copies);

        let leaves = inner.map_or(1, |inner| in_all_copies(inner.leaves));
        self.leaves = self.leaves.saturating_add(leaves);
        self.words.extend(words.iter().map(|&word| (word, leaves)));
        self.phrases.extend((phrase != 0).then_some((phrase, 1)));
        self.short_phrases.extend((short_phrase != 0).then_some((short_phrase, 1)));

        // Each path inside the member starts with the member's own name.
        let Some(inner) = inner else { return };
        let after = |start| {
            move |&(rest, count): &(Word, u64)| (join_phrases(start, rest), in_all_copies(count))
        };
        self.words.extend(inner.words.iter().map(|&(word, count)| (word, in_all_copies(count))));
        self.phrases.extend(inner.phrases.iter().map(after(phrase)));
        self.short_phrases.extend(inner.short_phrases.iter().map(after(short_phrase)));
    }

    /// Sorts each list, and leaves each hash in it once, with the sum of its counts.
    pub fn sum_up(&mut self) {
        for list in [&mut self.words, &mut self.phrases, &mut self.short_phrases] {
            list.sort_unstable();
            list.dedup_by(|(word, count), (kept, sum)| {
                let is_same = word == kept;
                *sum = sum.saturating_add(if is_same { *count } else { 0 });
                is_same
            });
        }
    }

    /// The vocabulary's entries for the struct whose members start at the node `first`. The lists
    /// have to be summed up. A short phrase that is also a whole phrase gets no entry of its own.
    pub fn vocabulary_entries(&self, first: usize) -> impl Iterator<Item = u64> {
        let is_no_whole_phrase = |(phrase, _): &&(Word, u64)| {
            self.phrases.binary_search_by_key(phrase, |&(whole, _)| whole).is_err()
        };
        let short_phrases = self.short_phrases.iter().filter(is_no_whole_phrase);
        let all = self.words.iter().chain(&self.phrases).chain(short_phrases);
        all.map(move |&(word, count)| vocabulary_entry(first, word, count))
    }
}
