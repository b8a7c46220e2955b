//! The words of a path on either side, such as `light` and `color` for `light.color`.
//!
//! A path starts at its *scope*: the block, or the innermost struct that both sides have and whose
//! names agree. So what the two sides call that struct cannot make the names inside it agree.

use ubo_layout::{Outline, Word, is_letters, is_number, join_phrases, number_at, number_word};

use super::host::Value;
use super::shader::{Part, larger};

/// A set of the words in one `Words`, with a bit for each index.
pub(super) type Mask = u128;

/// A list of words. A path with more than fit keeps its first ones.
#[derive(Clone, Copy)]
pub(super) struct Words {
    all: [Word; Mask::BITS as usize],
    pub len: usize,
    /// The phrase of the whole path.
    pub phrase: Word,
}

impl Words {
    pub const NONE: Words = Words { all: [0; Mask::BITS as usize], len: 0, phrase: 0 };

    pub const fn get(&self, index: usize) -> Word {
        self.all[index]
    }

    pub const fn push(&mut self, word: Word) {
        if self.len < self.all.len() && word != 0 {
            self.all[self.len] = word;
            self.len += 1;
        }
    }

    /// This path, with the name of `field` at its end. Pairs of words count only `with_pairs`.
    pub const fn and(mut self, field: &Value, with_pairs: bool) -> Words {
        let (table, mut index) = (field.words(), 0);
        let len = table.len() / size_of::<Word>();
        while index < len {
            match number_at(table, index) {
                phrase if index == 0 => self.phrase = join_phrases(self.phrase, phrase),
                word if with_pairs || is_letters(word) || is_number(word) => self.push(word),
                _ => break,
            }
            index += 1;
        }
        self
    }

    /// The words and the pairs of the name of `member`.
    pub const fn of_member(outline: &Outline, member: &Part) -> Words {
        let mut words = Words::NONE;
        words.push_member(outline, member);
        words
    }

    const fn push_member(&mut self, outline: &Outline, member: &Part) {
        let (first, len) = member.node.words;
        if len > 0 {
            self.phrase = join_phrases(self.phrase, outline.word(first));
        }
        let mut index = 1;
        while index + 1 < len {
            self.push(outline.word(first + index));
            index += 1;
        }
    }

    /// Whether the two have a word of letters in common.
    pub const fn meets(&self, other: &Words) -> bool {
        self.shared_with(other) & self.letters() != 0
    }

    /// No words, but the phrase of this path.
    pub const fn only_phrase(&self) -> Words {
        Words { phrase: self.phrase, ..Words::NONE }
    }

    /// Those of these words that `other` has too.
    pub const fn shared_with(&self, other: &Words) -> Mask {
        let (mut shared, mut index) = (0, 0);
        let theirs = other.all.split_at(other.len).0;
        while index < self.len {
            let (word, mut rest) = (self.all[index], theirs);
            while let [first, others @ ..] = rest {
                if *first == word {
                    shared |= 1 << index;
                    break;
                }
                rest = others;
            }
            index += 1;
        }
        shared
    }

    /// Those of these words that are made of letters.
    pub const fn letters(&self) -> Mask {
        let (mut letters, mut index) = (0, 0);
        while index < self.len {
            letters |= (is_letters(self.all[index]) as Mask) << index;
            index += 1;
        }
        letters
    }
}

/// A member that holds no struct.
#[derive(Clone, Copy)]
pub(super) struct Leaf<'a> {
    pub part: Part<'a>,
    /// The words, the pairs and the spellings of its path, and the indices in it.
    pub words: Words,
    /// Where the words of its own name start among those.
    pub own_words: usize,
}

/// The leaves under a range of bytes. Of the elements that lie wholly in it, only the first counts.
#[derive(Clone, Copy)]
pub(super) struct Leaves<'a> {
    outline: &'a Outline<'a>,
    scope: Part<'a>,
    start: usize,
    at: usize,
    end: usize,
    /// Lets a member that needs a namesake be seen.
    spelling: Word,
    /// Where the Rust struct starts that has the field. Indices count from the element there, so
    /// they are the same in each element of a Rust array. With `None`, they are no words.
    origin: Option<usize>,
}

impl<'a> Leaves<'a> {
    /// Those under `field`, whose struct starts at `origin`.
    pub const fn under(
        outline: &'a Outline<'a>,
        scope: Part<'a>,
        field: &Value,
        origin: usize,
    ) -> Leaves<'a> {
        let (start, end, spelling) = (field.start, field.end, field.spelling());
        Leaves { outline, scope, start, at: start, end, spelling, origin: Some(origin) }
    }

    pub const fn without_indices(self) -> Leaves<'a> {
        Leaves { origin: None, ..self }
    }

    pub const fn next(&mut self) -> Option<Leaf<'a>> {
        'leaves: while self.at < self.end {
            let Some(row) = self.scope.first_row(self.at, self.end, self.spelling) else { break };
            let mut leaf = Leaf { part: self.scope, words: Words::NONE, own_words: 0 };
            while leaf.part.index != row.part.index && leaf.part.innermost().is_struct() {
                let (outer, index) = (leaf.part, leaf.part.count_up_to(row.start) - 1);
                leaf.part = outer.inner(index);
                let Some(stride) = outer.stride() else {
                    leaf.words.push(leaf.part.node.spelling);
                    leaf.own_words = leaf.words.len;
                    leaf.words.push_member(self.outline, &leaf.part);
                    continue;
                };
                if index > 0 && leaf.part.start - stride >= self.start {
                    self.at = outer.end;
                    continue 'leaves;
                }
                if let (Some(origin), true) =
                    (self.origin, outer.start < self.start || outer.end > self.end)
                {
                    leaf.words.push(number_word(index + 1 - larger(outer.count_up_to(origin), 1)));
                }
            }
            self.at = leaf.part.end;
            return Some(leaf);
        }
        None
    }
}

/// The member at `offset` whose path from `scope` has `phrase`, with or without common prefixes.
pub(super) const fn member_with_phrase<'a>(
    outline: &Outline,
    scope: &Part<'a>,
    offset: usize,
    phrase: Word,
) -> Option<Part<'a>> {
    let (mut part, mut full, mut short) = (*scope, 0, 0);
    while let Some(inner) = part.inner_at(offset) {
        part = inner;
        if let (first, len @ 1..) = part.node.words {
            full = join_phrases(full, outline.word(first));
            short = join_phrases(short, outline.word(first + len - 1));
            if (full == phrase || short == phrase) && !part.node.needs_namesake {
                return Some(part);
            }
        }
    }
    None
}

impl Leaf<'_> {
    pub const fn has_name(&self) -> bool {
        self.part.node.spelling != 0
    }

    /// The words of this member's own name that `other` lacks, from the lowest bit on. Numbers do
    /// not count.
    pub const fn missing_from(&self, other: &Words) -> Mask {
        let missing = self.words.letters() & !self.words.shared_with(other);
        if let Some(own) = missing.checked_shr(self.own_words as u32) { own } else { 0 }
    }

    /// Whether `other` has the words and the numbers of this member's own name, but perhaps for a
    /// prefix.
    pub const fn is_named_in(&self, other: &Words) -> bool {
        let (missing, mut index) = (self.missing_from(other), self.own_words);
        let shared = self.words.shared_with(other);
        while index < self.words.len
            && (shared >> index & 1 == 1 || !is_number(self.words.get(index)))
        {
            index += 1;
        }
        let has_numbers = index == self.words.len;
        self.has_name() && has_numbers && missing <= 1 && missing != self.missing_from(&Words::NONE)
    }
}
