//! Picks the few structs or items that are worth comparing with one that has no partner. Comparing
//! each with each would take minutes in a large project. These guesses only ever lead to advice.

use std::collections::HashMap;
use std::path::Path;
use std::vec::Vec;

use ubo_layout::{PaddingSign, Word, is_letters, number_word, spelling, words};

use super::items::Item;
use super::structs::RustStruct;

/// How many partners an entry suggests.
pub(super) const MOST_SUGGESTIONS: usize = 8;

/// How many comparisons all searches of one kind may make, unless that is too few for each.
const COMPARISONS: usize = 4096;
const FEWEST_CANDIDATES: usize = 8;

/// A word that more things have than this says little, so the later ones do not get a point for it.
const MOST_WITH_ONE_WORD: usize = 64;

/// What a struct or an item can be recognised by.
pub(super) struct Features {
    /// The words of its members' names, sorted, and each once.
    members: Vec<Word>,
    name: Word,
    size: Word,
}

impl Features {
    pub fn of_struct(own: &RustStruct) -> Features {
        let ty = own.checked.ty;
        let size = own.checked.constant_rules().map_or(ty.memory.size, |rules| rules.stride(ty));
        Features::new(own.checked.name, ty.members().iter().map(|field| field.name), size)
    }

    pub fn of_item(item: &Item) -> Features {
        let Ok(schema) = item.schema() else { return Features::new("", [].into_iter(), 0) };
        let record = schema.record().wrapped().map_or(schema.record(), |(_, inner)| inner);
        let members = record.members.iter().map(|member| &*member.name);
        Features::new(&item.entry.name, members, schema.size())
    }

    fn new<'a>(name: &str, members: impl Iterator<Item = &'a str>, size: usize) -> Features {
        let real = members.filter(|name| PaddingSign::of(name) == PaddingSign::None);
        let mut members: Vec<Word> = real.flat_map(words).filter(|&it| is_letters(it)).collect();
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

/// A list of things, to be searched by their features.
pub(super) struct Lookalikes {
    features: Vec<Features>,
    by_word: HashMap<Word, Vec<usize>>,
    candidates: usize,
}

impl Lookalikes {
    /// `searches` is how many there will be.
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

/// How much the names of a struct and an item suggest that they belong together. More is nearer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Nearness {
    /// The sum of the last two fields.
    total: usize,
    /// For a tie: how alike the item's file is named to the struct, and to the struct's file.
    files: usize,
    /// These two are in percent.
    names: usize,
    members: usize,
}

impl Nearness {
    /// `overlap` is that of their [`Features`].
    pub fn new(own: &RustStruct, item: &Item, overlap: usize) -> Nearness {
        let names =
            item.names().map(|name| name_likeness(own.checked.name, name)).max().unwrap_or(0);
        let file = file_stem(&item.entry.at.file);
        let files = name_likeness(own.rust_name, file) + name_likeness(file_stem(&own.place), file);
        Nearness { total: names + overlap, files, names, members: overlap }
    }

    /// Whether they have the same name, or any word of their members' names in common.
    pub fn has_common_words(self) -> bool {
        self.names == 100 || self.members > 0
    }

    /// Whether they are alike enough to be named together even if they do not fit.
    pub fn is_likely(self) -> bool {
        self.members >= 50
    }
}

/// The name of the file at `place`, up to its first dot.
pub(super) fn file_stem(place: &str) -> &str {
    let name = Path::new(place).file_name().and_then(|name| name.to_str()).unwrap_or(place);
    name.split('.').next().unwrap_or(name)
}

/// How alike two names are, in percent: the share of pairs of neighbouring letters that both have.
/// Case and punctuation do not count.
fn name_likeness(a: &str, b: &str) -> usize {
    let [ours, theirs] = [a, b].map(|name| {
        let letters = name.chars().filter(|letter| letter.is_alphanumeric()).take(64);
        let letters: Vec<char> = [' '].into_iter().chain(letters).chain([' ']).collect();
        let pairs = letters.windows(2).map(|it| [it[0], it[1]].map(|it| it.to_ascii_lowercase()));
        let mut pairs: Vec<[char; 2]> = pairs.collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    });
    let common = ours.iter().filter(|pair| theirs.binary_search(pair).is_ok()).count();
    200 * common / (ours.len() + theirs.len())
}
