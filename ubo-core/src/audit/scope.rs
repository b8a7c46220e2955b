//! Decides which items (blocks and structs of shaders) an audit has to account for.
//!
//! It starts from all items of the readings that the user asked for, and drops those that no real
//! shader has:
//!
//! - A *header* is a file with no entry point that other shaders include. Read alone, it lacks
//!   their macros and types. So where they see one of its blocks, their view is the one that
//!   counts.
//! - Where a struct names a file with options of its own, the block as those options give it
//!   replaces the block as it is without them.
//! - A struct that a block holds counts as that block lays it out, and not as it is declared.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::vec::Vec;

use super::item::{FileId, ItemId, ItemRole, Site};
use super::readings::{Findings, OffBlock, ReadingId, ShaderReadings};

/// What the structs' own options change about the readings that the user asked for.
#[derive(Default)]
pub(super) struct Amendments {
    /// For a reading that failed as a whole, a reading of the same file that worked, with a
    /// struct's options.
    pub stand_ins: HashMap<ReadingId, ReadingId>,
    /// For a reading, the blocks that replace those which it has for the same declarations. Each
    /// comes with the reading that found it.
    pub blocks: HashMap<ReadingId, Vec<(ItemId, ReadingId)>>,
}

/// The items and the readings that an audit has to account for.
pub(super) struct AuditScope {
    /// The items to account for, in the order in which they were met.
    pub items: Vec<ItemId>,
    /// By an item's id, the reading that messages name for it, or `None` if it is not in scope.
    found_in: Vec<Option<ReadingId>>,
    /// The readings whose faults count. Those of headers do not.
    pub shaders: Vec<ReadingId>,
    /// The blocks that no reading has switched on.
    pub switched_off: Vec<OffBlock>,
}

impl AuditScope {
    /// `audited` are the readings that the user asked for.
    pub fn new(
        audited: &[ReadingId],
        amendments: &Amendments,
        readings: &ShaderReadings,
    ) -> AuditScope {
        let items = &readings.items;
        let actual = |id: &ReadingId| *amendments.stand_ins.get(id).unwrap_or(id);
        let findings = |id: &ReadingId| readings[actual(id)].outcome.as_ref().ok();
        let included: HashSet<FileId> = audited
            .iter()
            .filter_map(findings)
            .flat_map(|found| &found.included)
            .copied()
            .collect();
        let is_header = |&id: &ReadingId| {
            included.contains(&readings[id].file) && !readings.has_entry_point(id)
        };
        let (headers, shaders): (Vec<ReadingId>, Vec<ReadingId>) =
            audited.iter().partition(|id| is_header(id));

        // A header adds only the declarations that no shader has shown.
        let sightings = |id: &ReadingId| {
            let replacements = amendments.blocks.get(id).map_or(&[][..], Vec::as_slice);
            sightings(findings(id), actual(id), replacements, readings)
        };
        let mut roots: Vec<(ItemId, ReadingId)> = shaders.iter().flat_map(sightings).collect();
        let seen: HashSet<&Site> = roots.iter().map(|&(item, _)| &items[item].site).collect();
        let (also_in_shaders, only_in_headers): (Vec<_>, Vec<_>) =
            (headers.iter().flat_map(sightings))
                .partition(|&(item, _)| seen.contains(&items[item].site));
        roots.extend(only_in_headers);

        // Headers that no shader includes, but only other headers, count as shaders themselves.
        let in_use: HashSet<FileId> = shaders
            .iter()
            .filter_map(findings)
            .flat_map(|found| &found.included)
            .copied()
            .collect();
        let lone_headers = headers.iter().filter(|&&id| !in_use.contains(&readings[id].file));
        let mut scope = AuditScope {
            items: Vec::new(),
            found_in: std::vec![None; items.len()],
            shaders: shaders.iter().chain(lone_headers).map(actual).collect(),
            switched_off: Vec::new(),
        };
        scope.add_roots(roots, readings);

        // A header is the better file to name, if it gives the same layout when it is read alone.
        for (item, header) in also_in_shaders {
            if scope.has(item) && items[item].site.file == readings[header].file {
                scope.found_in[item] = Some(header);
            }
        }
        scope.switched_off = scope.never_switched_on(readings);
        scope
    }

    pub fn has(&self, item: ItemId) -> bool {
        self.found_in[item].is_some()
    }

    pub fn found_in(&self, item: ItemId) -> Option<ReadingId> {
        self.found_in[item]
    }

    /// Adds the blocks among `roots` with all the structs inside them, and then the declared
    /// structs that no block holds.
    fn add_roots(&mut self, roots: Vec<(ItemId, ReadingId)>, readings: &ShaderReadings) {
        let items = &readings.items;
        let (blocks, mut declared): (Vec<_>, Vec<_>) =
            roots.into_iter().partition(|&(item, _)| items[item].role == ItemRole::Block);
        // A declared struct with a run-time array stands for a block, and so holds other structs.
        // Those that hold any go first.
        declared.sort_by_key(|&(item, _)| items[item].inner.is_empty());

        let mut held: HashSet<&Site> = HashSet::new();
        for (root, reading) in blocks.into_iter().chain(declared) {
            if items[root].role == ItemRole::Declared && held.contains(&items[root].site) {
                continue;
            }
            items.descend([root], |item| {
                let is_new = !self.has(item);
                if is_new {
                    self.items.push(item);
                    self.found_in[item] = Some(reading);
                    let is_held = items[item].role != ItemRole::Declared;
                    held.extend(is_held.then_some(&items[item].members_site));
                }
                is_new
            });
        }
    }

    /// The blocks that conditions switch off in some shader, and that no other reading has.
    fn never_switched_on(&self, readings: &ShaderReadings) -> Vec<OffBlock> {
        let items = &readings.items;
        let blocks =
            self.items.iter().map(|&id| &items[id]).filter(|item| item.role == ItemRole::Block);
        let mut known: HashSet<(FileId, &Arc<str>)> =
            blocks.flat_map(|block| block.names().map(|name| (block.site.file, name))).collect();
        let findings = self.shaders.iter().flat_map(|&id| &readings[id].outcome);
        let mut all: Vec<&OffBlock> = findings.flat_map(|found| &found.switched_off).collect();
        // Only the first sighting of a block is kept. If one shader leaves the block's macro open,
        // it does not help that another settles it, so such sightings go first.
        all.sort_by_key(|off| off.open_macros.is_empty());
        all.into_iter().filter(|off| known.insert((off.file, &off.name))).cloned().collect()
    }
}

/// The blocks and declared structs that the reading `id` has found, each with the reading that has
/// it. `replacements` stand in for its own items of the same declarations.
fn sightings(
    findings: Option<&Findings>,
    id: ReadingId,
    replacements: &[(ItemId, ReadingId)],
    readings: &ShaderReadings,
) -> Vec<(ItemId, ReadingId)> {
    let site = |item: ItemId| &readings.items[item].site;
    let replaced: HashSet<&Site> = replacements.iter().map(|&(item, _)| site(item)).collect();
    let found = findings.into_iter().flat_map(|all| all.blocks.iter().chain(&all.declared));
    let kept = found.filter(|&&item| replaced.is_empty() || !replaced.contains(site(item)));
    kept.map(|&item| (item, id)).chain(replacements.iter().copied()).collect()
}
