//! The error of an audit that fails. In go its faults, each already in words, and out comes one
//! message: a line that counts them, and then an entry for each, sorted by kind. An entry starts
//! with its place, as a compiler's message does.

use std::collections::{HashMap, HashSet};
use std::format;
use std::hash::Hash;
use std::string::String;
use std::vec::Vec;

use crate::error::{Error, ErrorKind};

/// What would be in too many entries is said once, if any entry has the text before it.
const FOOTNOTES: [(&str, &str); 3] = [
    (
        "`ShaderReader::",
        "To use a `ShaderReader`, call `.read_with(&reader, path)` for `.read(path)`.",
    ),
    (
        "has no derive yet",
        "For a generic struct or a plain array, no attribute helps: add \
         `.with::<Type>(\"Block\")`.",
    ),
    ("#[ubo(", "Under `cfg_attr(test, derive(...))`, write `#[cfg_attr(test, ubo(...))]`."),
];

/// In the order of the message. What kept the audit from reading comes first, since it may be the
/// cause of all the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FaultKind {
    NoStructs,
    Unread,
    Mismatch,
    Rivals,
    StructWithoutBlock,
    BlockWithoutStruct,
    UnusedCall,
}

impl FaultKind {
    /// What the first line says of one such fault, and of several.
    fn nouns(self) -> [&'static str; 2] {
        match self {
            FaultKind::NoStructs => ["program with no struct"; 2],
            FaultKind::Unread => ["problem with reading", "problems with reading"],
            FaultKind::Mismatch => ["mismatch", "mismatches"],
            FaultKind::Rivals => ["name that structs share", "names that structs share"],
            FaultKind::StructWithoutBlock => ["struct with no block", "structs with no block"],
            FaultKind::BlockWithoutStruct => ["block with no struct", "blocks with no struct"],
            FaultKind::UnusedCall => ["call that does nothing", "calls that do nothing"],
        }
    }
}

#[derive(Default)]
pub(super) struct Faults(Vec<(FaultKind, String)>);

impl Faults {
    pub fn add(&mut self, kind: FaultKind, entry: String) {
        self.0.push((kind, entry));
    }

    pub fn has(&self, kind: FaultKind) -> bool {
        self.0.iter().any(|(own, _)| *own == kind)
    }

    /// Fails if there is any fault.
    pub fn into_result(self) -> Result<(), Error> {
        let Faults(mut all) = self;
        if all.is_empty() {
            return Ok(());
        }
        all.sort_by_key(|(kind, _)| *kind);
        let counts = all.chunk_by(|a, b| a.0 == b.0).map(|alike| match alike[0].0 {
            FaultKind::NoStructs => "no derive at all".into(),
            kind => counted(alike.len(), kind.nouns()),
        });
        let mut message = format!("the audit found {}.", joined(counts.collect()));
        all.iter().for_each(|(_, entry)| message.extend(["\n\n", entry]));
        for (sign, footnote) in FOOTNOTES {
            if all.iter().any(|(_, entry)| entry.contains(sign)) {
                message.extend(["\n\n", footnote]);
            }
        }
        Err(Error::new(ErrorKind::Mismatch, message))
    }
}

/// As in "1 block" or "2 blocks".
pub(super) fn counted(count: usize, [one, several]: [&str; 2]) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// As in "a, b and c".
pub(super) fn joined(mut parts: Vec<String>) -> String {
    match parts.pop() {
        Some(last) if !parts.is_empty() => format!("{} and {last}", parts.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Puts the values of one key together. The groups keep the order of their first values, so a
/// report never depends on a hash.
pub(super) fn grouped<K: Hash + Eq + Clone, V>(
    all: impl IntoIterator<Item = (K, V)>,
) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut positions) = (Vec::<(K, Vec<V>)>::new(), HashMap::new());
    for (key, value) in all {
        let position = *positions.entry(key).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(value);
    }
    groups
}

/// Keeps the first of each value.
pub(super) fn without_repeats<T: Clone + Eq + Hash>(mut all: Vec<T>) -> Vec<T> {
    let mut seen = HashSet::new();
    all.retain(|value| seen.insert(value.clone()));
    all
}
