//! Writes the faults for structs that pairing has left without a block.
//!
//! An *orphan* is a struct that found no block. *Rivals* are structs that ask for one block by the
//! same name, so that none of them got it. For each, this file looks for the items (blocks and
//! structs of shaders) that the struct fits, and its entry says what to paste to pair it with each
//! of them, the nearest first.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::claims::claim;
use super::faults::{AuditFaultKind, Faults, grouped};
use super::item::{ItemId, ItemRole};
use super::lookalikes::{Features, Lookalikes, MOST_SUGGESTIONS, Nearness, file_stem};
use super::paste::Paster;
use super::standing::Standings;
use super::structs::StructId;
use super::survey::Survey;

/// Adds an entry for each group of `rivals` and each orphan. Gives the items that an entry names as
/// a struct's likely block. Those need no entry of their own, since one attribute mends both
/// faults.
pub(super) fn add_faults(
    survey: Survey<'_>,
    paster: &Paster<'_>,
    standings: &Standings<'_>,
    rivals: &[Vec<StructId>],
    faults: &mut Faults,
) -> HashSet<ItemId> {
    let orphans = orphans(survey, rivals);
    let searches = orphans.len() + rivals.iter().map(Vec::len).sum::<usize>();
    if searches == 0 {
        return HashSet::new();
    }

    let needed: HashSet<ItemId> = standings.needs.iter().map(|&(item, _)| item).collect();
    // An item is open to advice too if none of its structs fits it. They may have come by it
    // through a common name.
    let is_misfit = |id: ItemId| {
        let paired = survey.pairs.structs_of(id);
        !paired.is_empty()
            && !paired.iter().any(|&struct_id| survey.comparer.fits(struct_id, &survey.items[id]))
    };
    let all = survey.scope.items.iter().copied();
    let (open, settled): (Vec<_>, Vec<_>) =
        all.partition(|id| needed.contains(id) || is_misfit(*id));
    let mut adviser = Adviser {
        survey,
        paster,
        open: Shelf::new(survey, open, searches),
        settled: Shelf::new(survey, settled, searches),
        needed,
        has_unread: faults.has(AuditFaultKind::Unread),
        fields: survey
            .structs
            .iter()
            .flat_map(|(_, rust_struct)| &rust_struct.fields)
            .copied()
            .collect(),
        mentioned: HashSet::new(),
    };

    for group in rivals {
        faults.add(AuditFaultKind::Rivals, adviser.rivals(group));
    }
    for (struct_id, fields) in &orphans {
        faults.add(AuditFaultKind::StructWithoutBlock, adviser.orphan(*struct_id, fields));
    }
    adviser.mentioned
}

/// The running package's structs that nothing checks. Only the outermost are listed, each with the
/// orphans among its fields, since a field's struct needs nothing once the outer one has a block.
fn orphans(survey: Survey<'_>, rivals: &[Vec<StructId>]) -> Vec<(StructId, Vec<StructId>)> {
    let Survey { structs, pairs, skips, .. } = survey;
    let rivals: HashSet<StructId> = rivals.iter().flatten().copied().collect();
    let mut all = Vec::new();
    for (id, rust_struct) in structs.iter() {
        if !pairs.items_of(id).is_empty()
            || rust_struct.registration.is_none()
            || rivals.contains(&id)
        {
            continue;
        }
        // `|` asks about both names, where `||` might not, so that each counts as used.
        let is_excused =
            skips.excuses(rust_struct.rust_name) | skips.excuses(rust_struct.checked.name);
        // A struct with `shader` that has no block is a fault of the file that it names.
        if !is_excused && rust_struct.is_own && rust_struct.goes_by_name() && !pairs.is_held(id) {
            all.push(id);
        }
    }

    let is_orphan: HashSet<&StructId> = all.iter().collect();
    let held: HashSet<&StructId> =
        all.iter().chain(&rivals).flat_map(|&id| &structs[id].fields).collect();
    let outermost = all.iter().filter(|id| !held.contains(id)).map(|&id| {
        (id, structs[id].fields.iter().copied().filter(|field| is_orphan.contains(field)).collect())
    });
    outermost.collect()
}

/// Items that a struct might be meant for, to be searched by their features.
struct Shelf {
    /// The items, with the copies of each together. The order is that of `lookalikes`.
    copies: Vec<Vec<ItemId>>,
    lookalikes: Lookalikes,
}

/// An item that a struct might be meant for, with its copies.
struct Choice {
    copies: Vec<ItemId>,
    nearness: Nearness,
    /// Whether the struct fits every copy.
    fits: bool,
}

impl Shelf {
    /// Keeps those of `all` that a struct could supply the bytes of. `searches` is how many structs
    /// will look for a partner.
    fn new(survey: Survey<'_>, mut all: Vec<ItemId>, searches: usize) -> Shelf {
        all.retain(|&id| match survey.items[id].role {
            ItemRole::Block => true,
            ItemRole::Nested => survey.items[id].is_element(),
            ItemRole::Declared => !survey.items[id].lacks_offsets(),
        });
        let groups = grouped(all.into_iter().map(|id| (survey.items[id].copy_key(), id)));
        let copies: Vec<Vec<ItemId>> = groups.into_iter().map(|(_, copies)| copies).collect();
        let features = copies.iter().map(|copies| Features::of_item(&survey.items[copies[0]]));
        Shelf { lookalikes: Lookalikes::new(features.collect(), searches), copies }
    }

    /// The items that are most like the struct, the nearest first. With `is_split`, the copies of
    /// an item are one choice only if their files have one stem, as `sky.frag` and `sky.frag.spv`
    /// do.
    fn choices(&self, survey: Survey<'_>, id: StructId, is_split: bool) -> Vec<Choice> {
        let (rust_struct, features) =
            (&survey.structs[id], Features::of_struct(&survey.structs[id]));
        let mut choices = Vec::new();
        for index in self.lookalikes.of(&features) {
            let file = |item: ItemId| {
                let schema = survey.items[item].schema().ok().filter(|_| is_split);
                schema.map(|schema| file_stem(&schema.record().at.file))
            };
            let overlap = features.overlap(self.lookalikes.features(index));
            for (_, copies) in grouped(self.copies[index].iter().map(|&item| (file(item), item))) {
                let item = &survey.items[copies[0]];
                let nearness = Nearness::new(rust_struct, item, overlap);
                let fits = copies.iter().all(|&copy| survey.comparer.fits(id, &survey.items[copy]));
                choices.push(Choice { copies, nearness, fits });
            }
        }
        choices.sort_by_key(|choice| Reverse(choice.nearness));
        choices
    }
}

/// Writes the entries.
struct Adviser<'a> {
    survey: Survey<'a>,
    paster: &'a Paster<'a>,
    /// The items that have no struct, or none that fits. These are offered first.
    open: Shelf,
    /// All other items, which are offered only if no open one fits.
    settled: Shelf,
    /// The items that would have an entry for lacking a struct.
    needed: HashSet<ItemId>,
    /// Whether some shader or block could not be read.
    has_unread: bool,
    /// The structs that are a field of any other.
    fields: HashSet<StructId>,
    /// The items that the entries so far have named as a struct's likely block.
    mentioned: HashSet<ItemId>,
}

impl Adviser<'_> {
    /// The entry for a group of structs that share a name.
    fn rivals(&mut self, group: &[StructId]) -> String {
        let structs = self.survey.structs;
        let first = &structs[group[0]];
        let mut entry = format!(
            "{}: {} structs go by the name `{}`, so each needs `shader` to say which blocks are \
             its own",
            first.location,
            group.len(),
            first.checked.name
        );
        for &id in group {
            let advice = self.advice(id, true).replace('\n', "\n  ");
            entry += &format!("\n  {}{advice}", structs[id].title());
        }
        entry
    }

    /// The entry for a struct that has no block. `fields` are the orphans among its fields.
    fn orphan(&mut self, id: StructId, fields: &[StructId]) -> String {
        let structs = self.survey.structs;
        let rust_struct = &structs[id];
        let mut entry =
            format!("{}: `{}` has no block", rust_struct.location, rust_struct.rust_name);
        for &field in fields {
            entry += &format!("\n  nor has its field's struct {}", structs[field].title());
        }
        entry + &self.advice(id, false)
    }

    /// Makes one choice of all that have one name, where that name alone would pair them. Copies of
    /// a block in two languages, say, are different items but take one attribute.
    fn merged_by_name(&self, id: StructId, fitting: Vec<Choice>) -> Vec<Choice> {
        let item = |choice: &Choice| &self.survey.items[choice.copies[0]];
        let mut merged = Vec::new();
        for (_, mut alike) in
            grouped(fitting.into_iter().map(|choice| (item(&choice).entry.label(), choice)))
        {
            if self.paster.is_name_enough(id, item(&alike[0])) {
                let others: Vec<ItemId> = alike.drain(1..).flat_map(|other| other.copies).collect();
                alike[0].copies.extend(others);
            }
            merged.extend(alike);
        }
        merged.sort_by_key(|choice| Reverse(choice.nearness));
        merged
    }

    /// The lines that say what to do about one struct. Rivals may be meant for different copies of
    /// one block, so a struct that `is_rival` gets a line for each copy.
    fn advice(&mut self, id: StructId, is_rival: bool) -> String {
        let (survey, rust_struct) = (self.survey, &self.survey.structs[id]);
        let (mut fitting, misfits): (Vec<Choice>, Vec<Choice>) =
            self.open.choices(survey, id, is_rival).into_iter().partition(|choice| choice.fits);
        if fitting.is_empty() {
            fitting = self.settled.choices(survey, id, is_rival);
            fitting.retain(|choice| choice.fits && choice.nearness.has_common_words());
        }

        // A rival is most likely meant for one of the blocks whose name it has.
        let has_name =
            |choice: &Choice| claim(rust_struct, &survey.items[choice.copies[0]]).is_some();
        if is_rival && fitting.iter().any(has_name) {
            fitting.retain(has_name);
        } else if is_rival && self.fields.contains(&id) {
            return "\n  - it is a field of another struct, and fits no block of its name, so it \
                    needs nothing once the others have `shader`"
                .into();
        }
        if !is_rival {
            fitting = self.merged_by_name(id, fitting);
        }

        let mut advice = String::new();
        for Choice { copies, .. } in fitting.iter().take(MOST_SUGGESTIONS) {
            let state = if self.needed.contains(&copies[0]) { ", which has no struct" } else { "" };
            let (item, paste) = (survey.describe(copies[0]), self.paster.for_struct(id, copies));
            advice += &format!("\n  - if it is for {item}{state}, add:\n      {paste}");
            advice += &survey.list("  That is also for", &copies[1..]);
        }
        if let Some(more @ 1..) = fitting.len().checked_sub(MOST_SUGGESTIONS) {
            advice += &format!("\n  - it fits {more} more");
        }
        if is_rival && fitting.len() > 1 {
            advice +=
                "\n  - if it is for several, paste one, and add only the `shader` of the others";
        }

        let likely =
            fitting.iter().take(MOST_SUGGESTIONS).filter(|choice| choice.nearness.is_likely());
        self.mentioned.extend(likely.flat_map(|choice| &choice.copies));
        // Bytes can fit by chance. Only names make it likely that the struct's block was found.
        if let Some(best) = fitting.first().filter(|best| best.nearness.has_common_words()) {
            self.mentioned.extend(&best.copies);
            return advice;
        }

        // No block that fits is convincing, so the other causes are offered.
        if let Some(Choice { copies, .. }) =
            misfits.iter().find(|choice| choice.nearness.is_likely())
        {
            let (item, paste) = (survey.describe(copies[0]), self.paster.for_struct(id, copies));
            advice += &format!(
                "\n  - it is much like {item}, but does not fit that. To see how they differ, \
                 add:\n      {paste}"
            );
        } else if self.has_unread {
            return advice + "\n  - its block may be in what could not be read, so mend that first";
        } else {
            advice += "\n  - if its shader was not read, pass that to `read` or `blocks`";
        }
        let skip = if is_rival {
            String::new()
        } else {
            format!(", or add: .skip({:?})", rust_struct.rust_name)
        };
        advice + "\n  - if no block reads it, remove its derive" + &skip
    }
}
