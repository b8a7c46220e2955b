//! Everything that an audit has read and paired. The modules that find its faults and write its
//! report all start from this, and share its ways of naming a place.

use std::collections::HashMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use ubo_layout::shown;

use super::compare::Comparer;
use super::coverage::Coverage;
use super::faults::joined;
use super::items::{ItemId, Items, Site};
use super::pairs::Pairs;
use super::paths::Paths;
use super::readings::{Reading, Readings};
use super::scope::Scope;
use super::skips::Skips;
use super::structs::RustStructs;

/// How many variables of one shared struct an entry lists. They have one cause and one cure.
const MOST_VARIABLES: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Survey<'a> {
    pub structs: &'a RustStructs,
    pub readings: &'a Readings,
    pub items: &'a Items,
    pub scope: &'a Scope,
    pub pairs: &'a Pairs,
    pub comparer: &'a Comparer<'a>,
    pub skips: &'a Skips<'a>,
    pub paths: &'a Paths,
}

impl<'a> Survey<'a> {
    pub fn coverage(self) -> Coverage<'a> {
        Coverage { items: self.items, structs: self.structs, pairs: self.pairs }
    }

    /// The reading to name for an item in scope.
    pub fn reading_of(self, item: ItemId) -> Option<&'a Reading> {
        self.scope.found_in(item).map(|id| &self.readings[id])
    }

    /// As in "the uniform block `Camera` at camera.glsl:3".
    pub fn describe(self, id: ItemId) -> String {
        format!("the {} at {}", self.items[id].title(), self.items[id].entry.at)
    }

    /// As in " (read through lit.frag, with `LIGHTS = 8`)", if that tells the item from others of
    /// the same declaration.
    pub fn circumstances(self, id: ItemId) -> String {
        let reading = self.reading_of(id).filter(|_| self.items.has_variants(id));
        let told = reading.and_then(|reading| reading.circumstances(self.items[id].site.file));
        told.map_or(String::new(), |told| format!(" (read {told})"))
    }

    /// A line for each of `items`, which starts with a line break and `lead`. Each copy of a
    /// declaration has to be mended, so all of those are listed.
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

    /// As in "`a` at a.wgsl:3, `b` at b.wgsl:9 and 4 more".
    pub fn some_of(self, items: &[ItemId]) -> String {
        let entries = items.iter().take(MOST_VARIABLES).map(|&id| &self.items[id].entry);
        let mut parts: Vec<String> =
            entries.map(|entry| format!("`{}` at {}", shown(&entry.label()), entry.at)).collect();
        if items.len() > parts.len() {
            parts.push(format!("{} more", items.len() - parts.len()));
        }
        joined(parts)
    }

    /// Whether `skip` was given one of the item's names. That counts as a use of each such name.
    pub fn is_named_in_skip(self, id: ItemId) -> bool {
        let item = &self.items[id];
        let label = item.entry.label();
        let names = item.names().map(|name| &**name).chain([&*label]);
        names.filter(|name| self.skips.excuses(name)).count() > 0
    }
}
