//! The faults for structs that have no block, and for blocks that have no struct. Each entry says
//! what to paste for each partner that would fit. A block that is the first choice of some struct
//! appears in that struct's entry alone, since one attribute mends both.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::format;
use std::path::Path;
use std::string::String;
use std::vec::Vec;

use ubo_layout::Language;

use super::coverage::Gap;
use super::faults::{FaultKind, Faults, grouped};
use super::items::{ItemId, Role};
use super::lookalikes::{Features, Lookalikes, name_likeness};
use super::pairing::claim;
use super::paste::Paster;
use super::standing::Standings;
use super::structs::StructId;
use super::survey::Survey;

const MOST_SUGGESTIONS: usize = 8;

/// The share of member names, in percent, from which a struct that does not fit is worth naming.
const LIKELY_OVERLAP: usize = 50;

/// `rivals` are the groups of structs that share a name.
pub(super) fn add_faults(
    survey: Survey<'_>,
    standings: &Standings<'_>,
    rivals: &[Vec<StructId>],
    faults: &mut Faults,
) {
    let orphans = orphans(survey, rivals);
    for (block, gaps) in &standings.partly_covered {
        faults.add(FaultKind::BlockWithoutStruct, partly_covered(survey, *block, gaps));
    }
    if orphans.is_empty() && rivals.is_empty() && standings.needs.is_empty() {
        return;
    }
    let needs = grouped(standings.needs.iter().copied());
    let searches = orphans.len() + rivals.iter().map(Vec::len).sum::<usize>();
    let needed: HashSet<ItemId> = needs.iter().map(|(item, _)| *item).collect();
    let others = survey.scope.items.iter().copied().filter(|id| !needed.contains(id));
    let mut adviser = Adviser {
        survey,
        paster: Paster::new(survey),
        needed: Shelf::new(survey, needs.iter().map(|(item, _)| *item), searches),
        others: Shelf::new(survey, others, searches),
        mentioned: HashSet::new(),
    };
    for group in rivals {
        faults.add(FaultKind::Rivals, adviser.rivals(group));
    }
    for (own, fields) in &orphans {
        faults.add(FaultKind::StructWithoutBlock, adviser.orphan(*own, fields));
    }

    let features = survey.structs.iter().map(|(_, own)| Features::of_struct(own));
    let structs = Lookalikes::new(features.collect(), adviser.needed.copies.len());
    let left = needs.iter().filter(|(item, _)| !adviser.mentioned.contains(item));
    for (_, group) in grouped(left.map(|need| (copy_key(survey, need.0), need))) {
        let copies: Vec<ItemId> = group.iter().map(|(item, _)| *item).collect();
        let holders: Vec<ItemId> = group.iter().flat_map(|(_, blocks)| blocks).copied().collect();
        faults.add(FaultKind::BlockWithoutStruct, adviser.need(&copies, &holders, &structs));
    }
}

/// The running package's structs that nothing checks. Those that are fields of another come with
/// it, since they need nothing once it has a block.
fn orphans(survey: Survey<'_>, rivals: &[Vec<StructId>]) -> Vec<(StructId, Vec<StructId>)> {
    let Survey { structs, pairs, skips, .. } = survey;
    let rivals: HashSet<StructId> = rivals.iter().flatten().copied().collect();
    let unpaired = structs.iter().filter(|&(id, own)| {
        pairs.items_of(id).is_empty() && own.registration.is_some() && !rivals.contains(&id)
    });
    // Both names are asked for, since that counts as their use.
    let unexcused = unpaired
        .filter(|(_, own)| !(skips.excuses(own.rust_name) | skips.excuses(own.checked.name)));
    // A struct with `shader` has an entry of its own if it has no block.
    let lonely =
        unexcused.filter(|&(id, own)| own.is_own && own.goes_by_name() && !pairs.is_held(id));
    let all: Vec<StructId> = lonely.map(|(id, _)| id).collect();
    let (is_orphan, holders) = (HashSet::<&StructId>::from_iter(&all), all.iter().chain(&rivals));
    let held: HashSet<&StructId> = holders.flat_map(|&id| &structs[id].fields).collect();
    let outermost = all.iter().filter(|id| !held.contains(id)).map(|&id| {
        (id, structs[id].fields.iter().copied().filter(|field| is_orphan.contains(field)).collect())
    });
    outermost.collect()
}

/// The same for items that are copies of one another.
fn copy_key(survey: Survey<'_>, id: ItemId) -> (String, u64) {
    (survey.items[id].entry.label(), survey.items[id].likeness())
}

/// Items that a struct might be meant for, with the copies of each together.
struct Shelf {
    copies: Vec<Vec<ItemId>>,
    lookalikes: Lookalikes,
}

impl Shelf {
    fn new(survey: Survey<'_>, all: impl Iterator<Item = ItemId>, searches: usize) -> Shelf {
        let has_offsets = |&id: &ItemId| match survey.items[id].role {
            Role::Block => true,
            Role::Nested => survey.items[id].is_element(),
            Role::Declared => survey.items[id].language == Language::Wgsl,
        };
        let groups = grouped(all.filter(has_offsets).map(|id| (copy_key(survey, id), id)));
        let copies: Vec<Vec<ItemId>> = groups.into_iter().map(|(_, copies)| copies).collect();
        let features = copies.iter().map(|copies| Features::of_item(&survey.items[copies[0]]));
        Shelf { lookalikes: Lookalikes::new(features.collect(), searches), copies }
    }
}

struct Adviser<'a> {
    survey: Survey<'a>,
    paster: Paster<'a>,
    /// The items that need a struct, and all others.
    needed: Shelf,
    others: Shelf,
    /// The items that are the first choice of a struct.
    mentioned: HashSet<ItemId>,
}

impl Adviser<'_> {
    fn rivals(&mut self, group: &[StructId]) -> String {
        let structs = self.survey.structs;
        let first = &structs[group[0]];
        let mut entry = format!(
            "{}: {} structs ask for the same block, as `{}`, so each has to name its files in \
             `shader`",
            first.place,
            group.len(),
            first.checked.name
        );
        for &id in group {
            entry += &format!("\n  {}:{}", structs[id].title(), self.advice_for_struct(id, true));
        }
        entry
    }

    fn orphan(&mut self, id: StructId, fields: &[StructId]) -> String {
        let structs = self.survey.structs;
        let own = &structs[id];
        let mut entry = format!("{}: `{}` has no block", own.place, own.rust_name);
        for &field in fields {
            entry += &format!("\n  nor has its field's struct {}", structs[field].title());
        }
        entry + &self.advice_for_struct(id, false)
    }

    /// A line for each item that the struct fits. Rivals may be meant for different copies of one
    /// block, so each `is_rival` gets a line for each copy.
    fn advice_for_struct(&mut self, id: StructId, is_rival: bool) -> String {
        let survey = self.survey;
        let (own, features) = (&survey.structs[id], Features::of_struct(&survey.structs[id]));
        let fitting = |shelf: &Shelf| -> Vec<Vec<ItemId>> {
            let alike = shelf.lookalikes.of(&features).into_iter().map(|at| &shelf.copies[at]);
            alike.filter(|it| survey.comparer.fits(id, &survey.items[it[0]])).cloned().collect()
        };
        let (mut choices, mut state) = (fitting(&self.needed), ", which has no struct");
        if choices.is_empty() {
            (choices, state) = (fitting(&self.others), "");
        }
        if is_rival {
            let by_declaration = |copies: Vec<ItemId>| {
                grouped(copies.into_iter().map(|id| (&survey.items[id].members_site, id)))
            };
            choices = choices.into_iter().flat_map(by_declaration).map(|(_, ids)| ids).collect();
        }
        choices.sort_by_cached_key(|copies| Reverse(nearness(survey, id, copies[0])));
        self.mentioned.extend(choices.first().into_iter().flatten());

        let mut advice = String::new();
        for copies in choices.iter().take(MOST_SUGGESTIONS) {
            let (item, paste) = (survey.describe(copies[0]), self.paster.for_struct(id, copies));
            advice += &format!("\n  - it fits {item}{state}. If it is meant for that, add:");
            advice += &format!("\n      {paste}{}", survey.list("    also for", &copies[1..]));
        }
        if let Some(more @ 1..) = choices.len().checked_sub(MOST_SUGGESTIONS) {
            advice += &format!("\n  - it fits {more} more");
        }
        if !choices.is_empty() {
            return advice;
        }
        let alike = self.needed.lookalikes.of(&features).into_iter().map(|at| {
            let copies = &self.needed.copies[at];
            let overlap = features.overlap(self.needed.lookalikes.features(at));
            (overlap, nearness(survey, id, copies[0]), Reverse(copies))
        });
        if let Some((LIKELY_OVERLAP.., _, Reverse(copies))) = alike.max() {
            let (item, paste) = (survey.describe(copies[0]), self.paster.for_struct(id, copies));
            advice += &format!(
                "\n  - it fits none, but is most like {item}. To see how they differ, add:"
            );
            advice += &format!("\n      {paste}");
        } else {
            advice += "\n  - it fits none that was read: pass its shader to `read` or `blocks`";
        }
        advice
            + &format!(
                "\n  - if no block reads it, remove its derive, or add: .skip({:?})",
                own.rust_name
            )
    }

    /// The entry for `copies` of one block or element, which are or lie in the blocks `holders`.
    fn need(&self, copies: &[ItemId], holders: &[ItemId], structs: &Lookalikes) -> String {
        let survey = self.survey;
        let item = &survey.items[copies[0]];
        let circumstances = survey.circumstances(copies[0]);
        let mut entry = match item.role {
            Role::Block => format!("{}: the {} has no struct", item.entry.at, item.title()),
            _ => format!("{}: the {} has no struct in Rust", item.entry.at, item.title()),
        };
        entry += &(circumstances + &survey.list("also", &copies[1..]));
        if item.role != Role::Block {
            entry += &format!("\n  It is the element of an array in {}.", survey.some_of(holders));
        }

        let features = Features::of_item(item);
        let (mut fitting, others): (Vec<StructId>, Vec<StructId>) =
            structs.of(&features).into_iter().partition(|&id| {
                let may_cover = item.role != Role::Block || !survey.structs[id].is_glsl_struct();
                may_cover && survey.comparer.fits(id, item)
            });
        fitting.sort_by_cached_key(|&id| Reverse(nearness(survey, id, copies[0])));
        for &id in fitting.iter().take(MOST_SUGGESTIONS) {
            let (own, paste) = (survey.structs[id].title(), self.paster.for_struct(id, copies));
            entry += &format!("\n  - {own} fits it. If that is meant for it, add:\n      {paste}");
        }
        if let Some(more @ 1..) = fitting.len().checked_sub(MOST_SUGGESTIONS) {
            entry += &format!("\n  - {more} more structs fit it");
        }
        // A struct that has the block's name and names other files is likely to be for this copy too.
        let namesakes = others.into_iter().filter(|&id| claim(&survey.structs[id], item).is_some());
        let closest =
            namesakes.map(|id| (features.overlap(structs.features(id)), Reverse(id))).max();
        if let (Some((LIKELY_OVERLAP.., Reverse(id))), []) = (closest, &fitting[..]) {
            let difference = survey.comparer.difference(id, item).replace('\n', "\n    ");
            let own = survey.structs[id].title();
            entry += &format!(
                "\n  - {own} has its name, so this may be a stale copy:\n    {difference}"
            );
        }
        let (paste, label) = (self.paster.for_new_struct(copies), item.entry.label());
        let otherwise = if fitting.is_empty() { "" } else { "or " };
        entry += &format!(
            "\n  - {otherwise}derive `MatchesShader` for its struct, with:\n      {paste}"
        );
        entry + &format!("\n  - if only shaders use it, add: .skip({label:?})")
    }
}

/// How near the names of a struct and an item are. Where those tie, their files' names decide.
fn nearness(survey: Survey<'_>, own: StructId, item: ItemId) -> (usize, usize) {
    fn stem(file: &str) -> &str {
        let name = Path::new(file).file_name().and_then(|name| name.to_str()).unwrap_or(file);
        name.split('.').next().unwrap_or(name)
    }
    let (own, item) = (&survey.structs[own], &survey.items[item]);
    let by_name = item.names().map(|name| name_likeness(own.checked.name, name)).max();
    let by_file =
        [own.rust_name, stem(&own.place)].map(|it| name_likeness(it, stem(&item.entry.at.file)));
    (by_name.unwrap_or(0), by_file[0] + by_file[1])
}

/// The entry for a block whose structs leave out the members `gaps`.
fn partly_covered(survey: Survey<'_>, block: ItemId, gaps: &[Gap<'_>]) -> String {
    let (item, Gap { member, offset, .. }) = (&survey.items[block], &gaps[0]);
    let others =
        if gaps.len() > 1 { format!(" and {} more", gaps.len() - 1) } else { String::new() };
    let mut entry = format!(
        "{}: the {} has no struct for its member `{}`{}{others}",
        item.entry.at,
        item.title(),
        member.spelled(item.language),
        member.at.phrase()
    );
    let writer = survey.coverage().writers(block).next().expect("a struct covers a part");
    entry += &match writer.is_range() {
        true => format!(
            "\n  - add it to a range such as {}, or derive `MatchesShader` for another, with:\n      \
             #[ubo(push_constant, offset = {offset}, name = {:?})]",
            writer.title(),
            item.entry.label()
        ),
        false => format!(
            "\n  - end {} with an array of its elements. One element is enough",
            writer.title()
        ),
    };
    entry + &format!("\n  - if only shaders use it, add: .skip({:?})", item.entry.label())
}
