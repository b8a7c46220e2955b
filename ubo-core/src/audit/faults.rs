//! Collects the faults of an audit, and makes its one error of them.
//!
//! Each fault comes already in words, as an *entry* that starts with a file and a line, as a
//! compiler's message does. The error has a line that counts the faults, the entries sorted by
//! kind, and any footnotes. The small helpers for wording and grouping that entries need are here
//! too.

use std::collections::{HashMap, HashSet};
use std::format;
use std::hash::Hash;
use std::string::String;
use std::vec::Vec;

use crate::error::{Error, ErrorKind};

/// Advice that would be repeated in too many entries. The second text of each pair ends the error,
/// once, if any entry contains the first.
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

/// The kinds of fault, in the order of the message. What kept the audit from reading comes first,
/// since it may be the cause of all the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum AuditFaultKind {
    /// No struct in the program has a derive.
    NoStructs,
    /// A path, a shader or a block cannot be read.
    Unread,
    /// A pair differs, copies of a block contradict one another, or a back end would misread a
    /// block.
    Mismatch,
    /// Several structs ask for one block by the same name.
    Rivals,
    StructWithoutBlock,
    BlockWithoutStruct,
    /// A `with` or a `skip` does nothing.
    UnusedCall,
}

impl AuditFaultKind {
    /// What the first line says of one such fault, and of several.
    fn nouns(self) -> [&'static str; 2] {
        match self {
            AuditFaultKind::NoStructs => ["program with no struct"; 2],
            AuditFaultKind::Unread => ["problem with reading", "problems with reading"],
            AuditFaultKind::Mismatch => ["mismatch", "mismatches"],
            AuditFaultKind::Rivals => ["name that structs share", "names that structs share"],
            AuditFaultKind::StructWithoutBlock => ["struct with no block", "structs with no block"],
            AuditFaultKind::BlockWithoutStruct => ["block with no struct", "blocks with no struct"],
            AuditFaultKind::UnusedCall => ["call that does nothing", "calls that do nothing"],
        }
    }
}

/// The faults so far, each as its kind and its entry.
#[derive(Default)]
pub(super) struct Faults(Vec<(AuditFaultKind, String)>);

impl Faults {
    pub fn add(&mut self, kind: AuditFaultKind, entry: String) {
        self.0.push((kind, entry));
    }

    pub fn has(&self, kind: AuditFaultKind) -> bool {
        self.0.iter().any(|(added, _)| *added == kind)
    }

    /// Fails if there is any fault.
    pub fn into_result(self) -> Result<(), Error> {
        let Faults(mut all) = self;
        if all.is_empty() {
            return Ok(());
        }

        all.sort_by_key(|(kind, _)| *kind);
        let counts = all.chunk_by(|a, b| a.0 == b.0).map(|alike| match alike[0].0 {
            AuditFaultKind::NoStructs => "no derive at all".into(),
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
pub(super) fn joined(mut phrases: Vec<String>) -> String {
    match phrases.pop() {
        Some(last) if !phrases.is_empty() => format!("{} and {last}", phrases.join(", ")),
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
