//! [`Survey`]: everything that an audit has read and paired, as one value that is cheap to copy.
//!
//! The modules that find faults and write the report all start from it. Its methods are their
//! shared ways of naming an item in a message, so that all entries read alike.

use std::collections::HashMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use ubo_layout::shown;

use super::compare::PairComparer;
use super::coverage::Coverage;
use super::faults::joined;
use super::item::{ItemId, Site};
use super::items::ShaderItems;
use super::pairs::Pairs;
use super::paths::AuditPaths;
use super::readings::{ShaderReading, ShaderReadings};
use super::scope::AuditScope;
use super::skips::Skips;
use super::structs::RustStructs;

/// How many variables of one shader struct an entry lists. They have one cause and one cure, so
/// more would tell nothing new.
const MOST_VARIABLES: usize = 3;

/// References to the results of reading and pairing.
#[derive(Clone, Copy)]
pub(super) struct Survey<'a> {
    pub structs: &'a RustStructs,
    pub readings: &'a ShaderReadings,
    pub items: &'a ShaderItems,
    pub scope: &'a AuditScope,
    pub pairs: &'a Pairs,
    pub comparer: &'a PairComparer<'a>,
    pub skips: &'a Skips<'a>,
    pub paths: &'a AuditPaths,
}

impl<'a> Survey<'a> {
    pub fn coverage(self) -> Coverage<'a> {
        Coverage { items: self.items, structs: self.structs, pairs: self.pairs }
    }

    /// The reading to name for an item in scope.
    pub fn reading_of(self, item: ItemId) -> Option<&'a ShaderReading> {
        self.scope.found_in(item).map(|id| &self.readings[id])
    }

    /// Names an item and its location, as in "the uniform block `Camera` at camera.glsl:3".
    pub fn describe(self, id: ItemId) -> String {
        format!("the {} at {}", self.items[id].title(), self.items[id].entry.at)
    }

    /// Says how an item was read, as in " (read through lit.frag, with `LIGHTS = 8`)". It is empty
    /// unless the item's declaration has other layouts, from which this tells it apart.
    pub fn circumstances(self, id: ItemId) -> String {
        let reading = self.reading_of(id).filter(|_| self.items.has_variants(id));
        let told = reading.and_then(|reading| reading.circumstances(self.items[id].site.file));
        told.map_or(String::new(), |told| format!(" (read {told})"))
    }

    /// A line for each of `items`, which starts with a line break and `lead`. Each copy of a
    /// declaration has to be mended, so every copy is listed, but only the first few items that
    /// share one declaration.
    pub fn list(self, lead: &str, items: &[ItemId]) -> String {
        let mut counts: HashMap<&Site, usize> = HashMap::new();
        let is_listed = |&&id: &&ItemId| {
            let count = counts.entry(&self.items[id].members_site).or_default();
            *count += 1;
            *count <= MOST_VARIABLES
        };
        let listed: Vec<ItemId> = items.iter().filter(is_listed).copied().collect();

        let line =
            |&id: &ItemId| format!("\n  {lead} {}{}", self.describe(id), self.circumstances(id));
        let mut lines: String = listed.iter().map(line).collect();
        if listed.len() < items.len() {
            lines +=
                &format!("\n  and {} more of the same declaration", items.len() - listed.len());
        }
        lines
    }

    /// Names the first few of `items`, as in "`a` at a.wgsl:3, `b` at b.wgsl:9 and 4 more".
    pub fn some_of(self, items: &[ItemId]) -> String {
        let entries = items.iter().take(MOST_VARIABLES).map(|&id| &self.items[id].entry);
        let mut phrases: Vec<String> =
            entries.map(|entry| format!("`{}` at {}", shown(&entry.label()), entry.at)).collect();
        if items.len() > phrases.len() {
            phrases.push(format!("{} more", items.len() - phrases.len()));
        }
        joined(phrases)
    }

    /// Whether `skip` was given one of the item's names. That counts as a use of each such name.
    pub fn is_named_in_skip(self, id: ItemId) -> bool {
        let item = &self.items[id];
        let label = item.entry.label();
        let names = item.names().map(|name| &**name).chain([&*label]);
        // Unlike `any`, `count` does not stop at the first name, so each is marked as used.
        names.filter(|name| self.skips.excuses(name)).count() > 0
    }
}
