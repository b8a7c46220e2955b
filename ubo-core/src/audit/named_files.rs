//! The first rule of pairing: a struct with the option `shader` belongs to its blocks in the files
//! that it names.
//!
//! Each such file is read with the struct's own options, as its derive read it while compiling. If
//! the audit reads that file too, it is read once more for each of the audit's readers, with both
//! sets of options together. Such a reading is a *variant*, and the struct is paired with its block
//! in each.

use std::collections::{HashMap, HashSet};
use std::format;
use std::rc::Rc;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use ubo_layout::BlockKind;
use ubo_reflect::{Cures, Entry, ReadOptions, Wanted};

use super::compare::PairComparer;
use super::item::{FileId, ItemId, ItemRole};
use super::items::ShaderItems;
use super::paths::AuditPaths;
use super::readings::{Findings, ReadingId, ShaderReadings, variant_options};
use super::scope::Amendments;
use super::structs::{RustStruct, RustStructs, StructId};

/// What was found in the files that structs name.
#[derive(Default)]
pub(super) struct NamedFiles {
    /// The pairs that the derives check while compiling, and their variants.
    pub pairs: Vec<(StructId, ItemId)>,
    /// Whatever else in those files has one of the struct's names.
    pub namesakes: Vec<(StructId, ItemId)>,
    /// The blocks that are in a pair, or that hold a struct which is.
    pub blocks: Vec<ItemId>,
    /// How the variants change the readings that the user asked for.
    pub amendments: Amendments,
    /// Each struct whose file no longer gives it a block, and why.
    pub faults: Vec<(StructId, String)>,
}

/// Reads the files that structs name, and pairs those structs. `audited` are the readings that the
/// user asked for.
pub(super) fn read_named_files(
    structs: &RustStructs,
    audited: &[ReadingId],
    paths: &AuditPaths,
    comparer: &PairComparer<'_>,
    readings: &mut ShaderReadings,
) -> NamedFiles {
    let mut audited_by_file: HashMap<FileId, Vec<(ReadingId, Rc<ReadOptions>)>> = HashMap::new();
    for &id in audited {
        let variant = readings[id].options.clone().map(|options| (id, options));
        audited_by_file.entry(readings[id].file).or_default().extend(variant);
    }

    let mut pairer =
        Pairer { structs, comparer, indexes: HashMap::new(), found: Default::default() };
    for (id, rust_struct) in structs.iter() {
        let Some(files) = rust_struct.registration.map(|registration| registration.shaders) else {
            continue;
        };
        for path in files.paths {
            let options =
                Rc::new(paths.shown_options(rust_struct.package_dir(), &files.reading_options()));
            let path = paths.shown(rust_struct.package_dir(), path);
            let reading = readings.read(&path, &options, Cures::MACROS);
            if pairer.pair(id, reading, readings).is_none() && !rust_struct.is_generated() {
                pairer.found.faults.push((id, why_missing(rust_struct, reading, readings)));
            }

            for (asked, reader) in
                audited_by_file.get(&readings[reading].file).into_iter().flatten()
            {
                let variant = Rc::new(variant_options(&options, reader));
                let variant = readings.read(&path, &variant, Cures::LIBRARY);
                let blocks = pairer.pair(id, variant, readings).unwrap_or_default();
                pairer.amend(*asked, variant, blocks, readings);
            }
        }
    }
    pairer.found
}

/// Says why a struct has no block in the file that it names. The struct compiled, so the file must
/// have changed since, or a new file hides one of its includes.
fn why_missing(rust_struct: &RustStruct, reading: ReadingId, readings: &ShaderReadings) -> String {
    let (name, path) = (rust_struct.checked.name, &readings[reading].path);
    match &readings[reading].outcome {
        Err(why) => {
            format!("`{}` names {path}, which cannot be read: {why}", rust_struct.rust_name)
        }
        Ok(_) => format!(
            "`{}` names {path}, which no longer has a block `{name}`. A new file may hide one of \
             its includes: touch the Rust file, and the compiler will say more",
            rust_struct.rust_name
        ),
    }
}

/// Pairs structs in one reading at a time, and gathers the results in `found`.
struct Pairer<'a> {
    structs: &'a RustStructs,
    comparer: &'a PairComparer<'a>,
    /// An index of each reading. Thousands of structs may name one file, too many for each to
    /// search it.
    indexes: HashMap<ReadingId, NameIndex>,
    found: NamedFiles,
}

impl Pairer<'_> {
    /// Pairs a struct in one reading. Gives the blocks that are involved, or `None` if the reading
    /// has nothing for the struct.
    fn pair(
        &mut self,
        id: StructId,
        reading: ReadingId,
        all: &ShaderReadings,
    ) -> Option<Vec<ItemId>> {
        let (rust_struct, items) = (&self.structs[id], &all.items);
        let findings = all[reading].outcome.as_ref().ok()?;
        let index = self.indexes.entry(reading).or_insert_with(|| NameIndex::new(findings, items));
        let candidates = index.candidates(rust_struct.wanted());
        let (mut chosen, is_choice) = choose(rust_struct, &candidates, items)?;

        // As while compiling, a struct needs to fit only one of several blocks of push constants.
        // The same goes for a generated struct, since `include_blocks!` writes one for each of
        // several blocks of one name. If it fits none, the first is kept for the error.
        if is_choice || rust_struct.is_generated() {
            let fits = |&item: &ItemId| self.comparer.fits(id, &items[item]);
            if chosen.iter().any(fits) { chosen.retain(fits) } else { chosen.truncate(1) }
        }

        let blocks = chosen.iter().filter_map(|item| index.holders.get(item));
        let blocks: Vec<ItemId> = blocks.flatten().copied().collect();
        self.found.blocks.extend(&blocks);
        self.found.pairs.extend(chosen.into_iter().map(|item| (id, item)));
        self.found.namesakes.extend(candidates.into_iter().map(|item| (id, item)));
        Some(blocks)
    }

    /// Has `blocks`, from the reading `variant`, replace the blocks of the same declarations in the
    /// reading `asked`. If `asked` failed as a whole, `variant` stands in for it.
    fn amend(
        &mut self,
        asked: ReadingId,
        variant: ReadingId,
        blocks: Vec<ItemId>,
        all: &ShaderReadings,
    ) {
        if variant == asked {
            return;
        }
        let amendments = &mut self.found.amendments;
        if all[asked].outcome.is_err() && all[variant].outcome.is_ok() {
            amendments.stand_ins.entry(asked).or_insert(variant);
        }
        let replacements = blocks.into_iter().map(|block| (block, variant));
        amendments.blocks.entry(asked).or_default().extend(replacements);
    }
}

/// Picks the struct's items among `candidates`, by the rule that the derives use
/// (`Shader::search`). The flag says whether the struct has to fit only one of them.
fn choose(
    rust_struct: &RustStruct,
    candidates: &[ItemId],
    items: &ShaderItems,
) -> Option<(Vec<ItemId>, bool)> {
    let find = |role: ItemRole, wanted: Wanted<'_>| {
        let ids: Vec<ItemId> =
            candidates.iter().copied().filter(|&id| items[id].role == role).collect();
        let entries: Vec<Entry<()>> = ids.iter().map(|&id| items[id].entry.clone()).collect();
        let found = ubo_reflect::find(&entries, wanted)?;
        Some((found.hits.iter().map(|hit| ids[hit.index]).collect::<Vec<_>>(), found.is_choice))
    };

    let wanted = rust_struct.wanted();
    let as_struct = Wanted { kind: None, binding: None, ..wanted };
    let nested = find(ItemRole::Nested, as_struct);
    if rust_struct.is_glsl_struct() {
        return nested
            .or_else(|| find(ItemRole::Declared, as_struct))
            .or_else(|| find(ItemRole::Block, wanted));
    }

    let Some((mut chosen, is_choice)) = find(ItemRole::Block, wanted) else {
        let has_offsets = |(ids, _): &(Vec<ItemId>, bool)| !items[ids[0]].lacks_offsets();
        return nested.or_else(|| find(ItemRole::Declared, as_struct).filter(has_offsets));
    };

    // A struct that has a block of its own still needs the stride of each array of it.
    let names_a_struct = |&block: &ItemId| {
        let (entry, language) = (&items[block].entry, items[block].language);
        entry.is_pointee || wanted.names_struct_of(entry, language)
    };
    if !is_choice && chosen.iter().any(names_a_struct) {
        let has_stride = |&id: &ItemId| items[id].is_element() && !items[id].is_left_to_driver();
        chosen.extend(nested.into_iter().flat_map(|(ids, _)| ids).filter(has_stride));
    }
    Some((chosen, is_choice))
}

/// The items of one reading, by everything that a struct can find them by.
#[derive(Default)]
struct NameIndex {
    by_name: HashMap<Arc<str>, Vec<ItemId>>,
    /// The blocks that have no names, which a struct can find by their bindings.
    nameless: Vec<ItemId>,
    /// The blocks of push constants, which a struct can find by their kind alone.
    push_constants: Vec<ItemId>,
    /// For each item, the blocks that it is or lies in.
    holders: HashMap<ItemId, Vec<ItemId>>,
}

impl NameIndex {
    fn new(findings: &Findings, items: &ShaderItems) -> NameIndex {
        let mut index = NameIndex::default();
        for &block in &findings.blocks {
            let entry = &items[block].entry;
            index.nameless.extend(entry.is_nameless.then_some(block));
            index.push_constants.extend((entry.kind == BlockKind::PushConstant).then_some(block));
            items.descend([block], |item| {
                let holders = index.holders.entry(item).or_default();
                let (is_new, is_new_here) = (holders.is_empty(), holders.last() != Some(&block));
                holders.extend(is_new_here.then_some(block));
                if is_new {
                    index.add_names(item, items);
                }
                is_new_here
            });
        }
        findings.declared.iter().for_each(|&item| index.add_names(item, items));
        index
    }

    fn add_names(&mut self, item: ItemId, items: &ShaderItems) {
        for name in items[item].names() {
            self.by_name.entry(name.clone()).or_default().push(item);
        }
    }

    /// Each item that `wanted` might find, once.
    fn candidates(&self, wanted: Wanted<'_>) -> Vec<ItemId> {
        let named = wanted.stems().filter_map(|name| self.by_name.get(name));
        let nameless = wanted.binding.map(|_| &self.nameless);
        let pushed = (wanted.kind == Some(BlockKind::PushConstant)).then_some(&self.push_constants);
        let mut seen = HashSet::new();
        named
            .chain(nameless)
            .chain(pushed)
            .flatten()
            .copied()
            .filter(|&id| seen.insert(id))
            .collect()
    }
}
