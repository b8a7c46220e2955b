//! The words in the names on either side, which the rules of words and of swaps compare.
//!
//! A name is split into words, and each is hashed, before the comparison starts (see ubo-layout's
//! `words`). The path `light.diffuse_color` gives these hashes:
//!
//! - its *words*: `light`, `diffuse` and `color`;
//! - its *pairs*, which are neighbouring words of one name and so show their order;
//! - its *phrase*, one hash of all its words in order, which `lightDiffuseColor` has too.
//!
//! A path starts at its *scope*: the block, or the innermost struct that both sides have and whose
//! names agree. So what the two sides call that struct cannot make the names inside it agree.
//!
//! `PathWords` holds one path. `WordedLeaves` lists the members under a field, each with its path.

use ubo_layout::{Outline, Word, is_letters, is_number, join_phrases, number_at, number_word};

use super::host::HostValue;
use super::shader::{NO_NAME, ShaderValue, larger};

/// A subset of the words in one `PathWords`. Bit `i` stands for the word at index `i`.
pub(super) type WordMask = u128;

/// The subset that has only a name's first word, which may be a prefix such as the `m` of `m_near`.
pub(super) const FIRST_WORD: WordMask = 1;

/// The last argument of `PathWords::with_field`, which says whether to add the name's pairs too.
pub(super) const WITH_PAIRS: bool = true;
pub(super) const NO_PAIRS: bool = false;

/// The hashes of one path. There is room for as many as a `WordMask` has bits, and a longer path
/// keeps its first ones.
#[derive(Clone, Copy)]
pub(super) struct PathWords {
    all: [Word; WordMask::BITS as usize],
    pub len: usize,
    /// The phrase of the whole path.
    pub phrase: Word,
}

impl PathWords {
    /// The empty path.
    pub const NONE: PathWords = PathWords { all: [0; WordMask::BITS as usize], len: 0, phrase: 0 };

    pub const fn get(&self, index: usize) -> Word {
        self.all[index]
    }

    /// Adds `word`, unless it is the 0 that stands for no name, or the list is full.
    pub const fn push(&mut self, word: Word) {
        if self.len < self.all.len() && word != 0 {
            self.all[self.len] = word;
            self.len += 1;
        }
    }

    /// This path, with the name of `field` at its end.
    pub const fn with_field(mut self, field: &HostValue, with_pairs: bool) -> PathWords {
        let (table, mut index) = (field.words(), 0);
        let len = table.len() / size_of::<Word>();
        while index < len {
            // The table has the phrase first, then the single words, and then the pairs.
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
    pub const fn of_member(outline: &Outline, member: &ShaderValue) -> PathWords {
        let mut words = PathWords::NONE;
        words.push_member(outline, member);
        words
    }

    /// Adds the name of `member`. In the outline, its words and pairs lie between its phrase and
    /// its short phrase, which is the phrase without a prefix that all its neighbours have.
    const fn push_member(&mut self, outline: &Outline, member: &ShaderValue) {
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

    /// Whether the two paths have a word in common that is made of letters.
    pub const fn meets(&self, other: &PathWords) -> bool {
        self.shared_with(other) & self.letters() != 0
    }

    /// A path that has the phrase of this one, but none of its words.
    pub const fn only_phrase(&self) -> PathWords {
        PathWords { phrase: self.phrase, ..PathWords::NONE }
    }

    /// Which of these words `other` has too.
    pub const fn shared_with(&self, other: &PathWords) -> WordMask {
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

    /// Which of these words are made of letters, and so are no number, pair, phrase or spelling.
    pub const fn letters(&self) -> WordMask {
        let (mut letters, mut index) = (0, 0);
        while index < self.len {
            letters |= (is_letters(self.all[index]) as WordMask) << index;
            index += 1;
        }
        letters
    }
}

/// A member that is a scalar, a vector, a matrix, or an array of those.
#[derive(Clone, Copy)]
pub(super) struct WordedLeaf<'a> {
    pub member: ShaderValue<'a>,
    /// The words, pairs and spellings of its path from the scope, and the array indices in that
    /// path.
    pub words: PathWords,
    /// The index in `words` at which the member's own name starts.
    pub own_words: usize,
}

/// An iterator over the leaf members under one field. If several elements of an array of structs
/// lie wholly under the field, only the first is visited, since the others have the same names.
#[derive(Clone, Copy)]
pub(super) struct WordedLeaves<'a> {
    outline: &'a Outline<'a>,
    scope: ShaderValue<'a>,
    /// The field takes the bytes from `start` up to `end`, and those before `at` have been visited.
    start: usize,
    at: usize,
    end: usize,
    /// The field's spelling. A member that is padding unless a field has its name is visited only
    /// if it has this one.
    spelling: Word,
    /// Where the Rust struct starts that has the field. An index into an array of the shader counts
    /// from the element there, so that it is the same in each element of a Rust array. With `None`,
    /// indices are left out of the paths.
    origin: Option<usize>,
}

impl<'a> WordedLeaves<'a> {
    /// The leaf members under `field`, whose struct starts at `origin`.
    pub const fn under(
        outline: &'a Outline<'a>,
        scope: ShaderValue<'a>,
        field: &HostValue,
        origin: usize,
    ) -> WordedLeaves<'a> {
        let (start, end, spelling) = (field.start, field.end, field.spelling());
        WordedLeaves { outline, scope, start, at: start, end, spelling, origin: Some(origin) }
    }

    pub const fn without_indices(self) -> WordedLeaves<'a> {
        WordedLeaves { origin: None, ..self }
    }

    pub const fn next(&mut self) -> Option<WordedLeaf<'a>> {
        'leaves: while self.at < self.end {
            let Some(row) = self.scope.first_row(self.at, self.end, self.spelling) else { break };

            // Go down from the scope to the member that has this row, and collect its path.
            let mut leaf = WordedLeaf { member: self.scope, words: PathWords::NONE, own_words: 0 };
            while leaf.member.index != row.owner.index && leaf.member.innermost().is_struct() {
                let (outer, index) = (leaf.member, leaf.member.count_up_to(row.start) - 1);
                leaf.member = outer.inner(index);
                let Some(stride) = outer.stride() else {
                    leaf.words.push(leaf.member.node.spelling);
                    leaf.own_words = leaf.words.len;
                    leaf.words.push_member(self.outline, &leaf.member);
                    continue;
                };
                // If the element before this one was wholly under the field, skip the rest of the
                // array.
                if index > 0 && leaf.member.start - stride >= self.start {
                    self.at = outer.end;
                    continue 'leaves;
                }
                // If the field covers only some of the array, the index is a word, so that `light1`
                // agrees with `lights[1]`.
                if let (Some(origin), true) =
                    (self.origin, outer.start < self.start || outer.end > self.end)
                {
                    leaf.words.push(number_word(index + 1 - larger(outer.count_up_to(origin), 1)));
                }
            }

            self.at = leaf.member.end;
            return Some(leaf);
        }
        None
    }
}

/// The member at `offset`, at any depth, whose path from `scope` has this `phrase`. The path may be
/// taken with or without the prefixes that all members of a struct have, such as the `m` of
/// `m_near`.
pub(super) const fn member_with_phrase<'a>(
    outline: &Outline,
    scope: &ShaderValue<'a>,
    offset: usize,
    phrase: Word,
) -> Option<ShaderValue<'a>> {
    let (mut member, mut full, mut short): (_, Word, Word) = (*scope, 0, 0);
    while let Some(inner) = member.inner_at(offset) {
        member = inner;
        if let (first, len @ 1..) = member.node.words {
            full = join_phrases(full, outline.word(first));
            short = join_phrases(short, outline.word(first + len - 1));
            if (full == phrase || short == phrase) && !member.node.needs_namesake {
                return Some(member);
            }
        }
    }
    None
}

impl WordedLeaf<'_> {
    pub const fn has_name(&self) -> bool {
        self.member.node.spelling != NO_NAME
    }

    /// Which words of this member's own name `other` lacks. Bit 0 stands for the name's first word,
    /// and numbers do not count.
    pub const fn missing_from(&self, other: &PathWords) -> WordMask {
        let missing = self.words.letters() & !self.words.shared_with(other);
        if let Some(own) = missing.checked_shr(self.own_words as u32) { own } else { 0 }
    }

    /// Whether `other` has all the words and numbers of this member's own name. It may lack the
    /// first word, which may be a prefix, as long as it has some word of the name.
    pub const fn is_named_in(&self, other: &PathWords) -> bool {
        let (missing, mut index) = (self.missing_from(other), self.own_words);
        let shared = self.words.shared_with(other);
        while index < self.words.len
            && (shared >> index & 1 == 1 || !is_number(self.words.get(index)))
        {
            index += 1;
        }
        let has_numbers = index == self.words.len;
        self.has_name()
            && has_numbers
            && missing <= FIRST_WORD
            && missing != self.missing_from(&PathWords::NONE)
    }
}
