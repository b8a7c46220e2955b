//! Guesses which partner a lone struct or item (a block or a struct of a shader) was meant for. The
//! guesses only ever lead to advice, and never to a pair.
//!
//! Comparing each struct with each item would take minutes in a large project. So [`Lookalikes`]
//! picks a few candidates by their [`Features`]: the words in their members' names, their own names
//! and their sizes. [`Nearness`] then ranks the candidates for the message.

use std::collections::HashMap;
use std::path::Path;
use std::vec::Vec;

use ubo_layout::{PaddingSign, Word, is_letters, number_word, spelling, words};

use super::item::ShaderItem;
use super::structs::RustStruct;

/// How many partners an entry suggests.
pub(super) const MOST_SUGGESTIONS: usize = 8;

/// How many comparisons all searches of one kind may make together.
const COMPARISONS: usize = 4096;

/// How many candidates each search may have even where that is more than its share of those.
const FEWEST_CANDIDATES: usize = 8;

/// The share of common words in their members' names, in percent, from which a struct and an item
/// are likely to belong together.
const LIKELY_OVERLAP: usize = 50;

/// How many letters of a name count for its likeness to another.
const MOST_NAME_LETTERS: usize = 64;

/// A word that more things have than this says little. Only this many of them get points for it,
/// which bounds the time of a search.
const MOST_WITH_ONE_WORD: usize = 64;

/// What a struct or an item can be recognised by. Each feature is a `Word`, which is a hash, so
/// that one index serves for all of them.
pub(super) struct Features {
    /// The words of its members' names, sorted, and each once.
    members: Vec<Word>,
    name: Word,
    size: Word,
}

impl Features {
    pub fn of_struct(rust_struct: &RustStruct) -> Features {
        let ty = rust_struct.checked.ty;
        let size =
            rust_struct.checked.constant_rules().map_or(ty.memory.size, |rules| rules.stride(ty));
        Features::new(rust_struct.checked.name, ty.members().iter().map(|field| field.name), size)
    }

    pub fn of_item(item: &ShaderItem) -> Features {
        let Ok(schema) = item.schema() else { return Features::new("", [].into_iter(), 0) };
        let record = schema.record().wrapped().map_or(schema.record(), |(_, inner)| inner);
        let members = record.members.iter().map(|member| &*member.name);
        Features::new(&item.entry.name, members, schema.size())
    }

    fn new<'a>(name: &str, members: impl Iterator<Item = &'a str>, size: usize) -> Features {
        let real = members.filter(|name| PaddingSign::of(name) == PaddingSign::None);
        let mut members: Vec<Word> =
            real.flat_map(words).filter(|&word| is_letters(word)).collect();
        members.sort_unstable();
        members.dedup();
        Features { members, name: spelling(name), size: number_word(size) }
    }

    fn words(&self) -> impl Iterator<Item = Word> {
        self.members.iter().copied().chain([self.name, self.size])
    }

    /// The share of the words in their members' names that the two have in common, in percent.
    pub fn overlap(&self, other: &Features) -> usize {
        let common = self.members.iter().filter(|word| other.members.binary_search(word).is_ok());
        100 * common.count() / self.members.len().max(other.members.len()).max(1)
    }
}

/// A list of structs or of items, to be searched by their features.
pub(super) struct Lookalikes {
    features: Vec<Features>,
    /// The indices of the things that have each word.
    by_word: HashMap<Word, Vec<usize>>,
    /// How many things one search gives at most.
    candidates: usize,
}

impl Lookalikes {
    /// `searches` is how many searches there will be, which share [`COMPARISONS`] between them.
    pub fn new(features: Vec<Features>, searches: usize) -> Lookalikes {
        let mut by_word: HashMap<Word, Vec<usize>> = HashMap::new();
        for (index, each) in features.iter().enumerate() {
            each.words().for_each(|word| by_word.entry(word).or_default().push(index));
        }
        let candidates = (COMPARISONS / searches.max(1)).max(FEWEST_CANDIDATES);
        Lookalikes { features, by_word, candidates }
    }

    pub fn features(&self, index: usize) -> &Features {
        &self.features[index]
    }

    /// The indices of the things that are most like `sought`, in rising order. In all but a large
    /// project, that is every one.
    pub fn of(&self, sought: &Features) -> Vec<usize> {
        if self.features.len() <= self.candidates {
            return (0..self.features.len()).collect();
        }

        let mut scores: HashMap<usize, usize> = HashMap::new();
        for alike in sought.words().filter_map(|word| self.by_word.get(&word)) {
            // The rarer a word is, the more it tells.
            let points = 1 + MOST_WITH_ONE_WORD / alike.len();
            for &index in alike.iter().take(MOST_WITH_ONE_WORD) {
                *scores.entry(index).or_default() += points;
            }
        }

        let mut best: Vec<usize> = scores.keys().copied().collect();
        best.sort_by_cached_key(|index| (std::cmp::Reverse(scores[index]), *index));
        best.truncate(self.candidates);
        best.sort_unstable();
        best
    }
}

/// How much the names of a struct and an item suggest that they belong together. More is nearer,
/// and the fields are compared in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Nearness {
    /// The sum of `names` and `members`.
    total: usize,
    /// For a tie: how alike the item's file is named to the struct, and to the struct's file.
    files: usize,
    /// How alike the struct's name is to the nearest of the item's, in percent.
    names: usize,
    /// The [overlap](Features::overlap) of their members' names, in percent.
    members: usize,
}

impl Nearness {
    /// `overlap` is that of their [`Features`].
    pub fn new(rust_struct: &RustStruct, item: &ShaderItem, overlap: usize) -> Nearness {
        let names = item
            .names()
            .map(|name| name_likeness(rust_struct.checked.name, name))
            .max()
            .unwrap_or(0);
        let file = file_stem(&item.entry.at.file);
        let files = name_likeness(rust_struct.rust_name, file)
            + name_likeness(file_stem(&rust_struct.location), file);
        Nearness { total: names + overlap, files, names, members: overlap }
    }

    /// Whether they have the same name, or any word of their members' names in common.
    pub fn has_common_words(self) -> bool {
        self.names == 100 || self.members > 0
    }

    /// Whether they are alike enough to be named together even if they do not fit.
    pub fn is_likely(self) -> bool {
        self.members >= LIKELY_OVERLAP
    }
}

/// The name of the file at `location`, up to its first dot: `sky` for `shaders/sky.frag.spv`.
pub(super) fn file_stem(location: &str) -> &str {
    let name = Path::new(location).file_name().and_then(|name| name.to_str()).unwrap_or(location);
    name.split('.').next().unwrap_or(name)
}

/// How alike two names are, in percent: the share of pairs of neighbouring letters that both have.
/// Case and punctuation do not count.
fn name_likeness(a: &str, b: &str) -> usize {
    let [ours, theirs] = [a, b].map(|name| {
        let letters =
            name.chars().filter(|letter| letter.is_alphanumeric()).take(MOST_NAME_LETTERS);
        let letters: Vec<char> = [' '].into_iter().chain(letters).chain([' ']).collect();
        let pairs = letters
            .windows(2)
            .map(|pair| [pair[0], pair[1]].map(|letter| letter.to_ascii_lowercase()));
        let mut pairs: Vec<[char; 2]> = pairs.collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    });
    let common = ours.iter().filter(|pair| theirs.binary_search(pair).is_ok()).count();
    // This is the Dice coefficient, 2 * common / (ours + theirs), times 100.
    200 * common / (ours.len() + theirs.len())
}
