//! Writes the faults for blocks that lack a struct, for all of their members or for some.
//!
//! The copies of a block share an entry. It says what to paste on each struct that fits the block,
//! and warns if the block looks like a stale copy of one that has a struct. It ends with what to do
//! if the struct has no derive yet, or if only shaders use the block.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::claims::claim;
use super::coverage::Gap;
use super::faults::{AuditFaultKind, Faults, grouped};
use super::item::{ItemId, ItemRole};
use super::lookalikes::{Features, Lookalikes, MOST_SUGGESTIONS, Nearness};
use super::paste::Paster;
use super::standing::Standings;
use super::structs::StructId;
use super::survey::Survey;

/// The items that are `mentioned` get no entry, since the entry of some struct names them already.
pub(super) fn add_faults(
    survey: Survey<'_>,
    paster: &Paster<'_>,
    standings: &Standings<'_>,
    mentioned: &HashSet<ItemId>,
    faults: &mut Faults,
) {
    for (block, gaps) in &standings.partly_covered {
        faults.add(AuditFaultKind::BlockWithoutStruct, partly_covered(survey, *block, gaps));
    }

    let needs =
        grouped(standings.needs.iter().copied().filter(|need| !mentioned.contains(&need.0)));
    let groups = grouped(needs.into_iter().map(|need| (survey.items[need.0].copy_key(), need)));
    if groups.is_empty() {
        return;
    }

    let features = survey.structs.iter().map(|(_, rust_struct)| Features::of_struct(rust_struct));
    let structs = Lookalikes::new(features.collect(), groups.len());
    for (_, group) in groups {
        let copies: Vec<ItemId> = group.iter().map(|(item, _)| *item).collect();
        let holders: Vec<ItemId> = group.iter().flat_map(|(_, blocks)| blocks).copied().collect();
        let entry = heading(survey, &copies, &holders) + &advice(survey, paster, &copies, &structs);
        faults.add(AuditFaultKind::BlockWithoutStruct, entry);
    }
}

/// The start of an entry. `copies` are the copies of one block or array element, and `holders` are
/// the blocks that they are or lie in.
fn heading(survey: Survey<'_>, copies: &[ItemId], holders: &[ItemId]) -> String {
    let item = &survey.items[copies[0]];
    let (at, title, circumstances) =
        (&item.entry.at, item.title(), survey.circumstances(copies[0]));
    let others = survey.list("also", &copies[1..]);
    match item.role {
        ItemRole::Block => format!("{at}: the {title}{circumstances} has no struct{others}"),
        ItemRole::Nested | ItemRole::Declared => format!(
            "{at}: the {title}{circumstances} has no struct in Rust{others}\n  \
             It is the element of an array in {}.",
            survey.some_of(holders)
        ),
    }
}

/// The rest of that entry: a line for each possible cure. `all` has the features of every struct.
fn advice(survey: Survey<'_>, paster: &Paster<'_>, copies: &[ItemId], all: &Lookalikes) -> String {
    let Survey { structs, comparer, pairs, .. } = survey;
    let item = &survey.items[copies[0]];
    let features = Features::of_item(item);
    let with_nearness =
        |id: StructId| (id, Nearness::new(&structs[id], item, features.overlap(all.features(id))));
    let mut candidates: Vec<(StructId, Nearness)> =
        all.of(&features).into_iter().map(with_nearness).collect();
    // A struct that has a block already is offered for another only if names speak for that too,
    // since bytes can fit by chance.
    candidates.retain(|&(id, nearness)| {
        (item.role != ItemRole::Block || !structs[id].is_glsl_struct())
            && (nearness.has_common_words() || !pairs.accounts_for(id))
    });
    candidates.sort_by_key(|&(_, nearness)| Reverse(nearness));
    let (fitting, misfits): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|&(id, _)| comparer.fits(id, item));

    let mut advice = String::new();
    for &(id, _) in fitting.iter().take(MOST_SUGGESTIONS) {
        let (title, paste) = (structs[id].title(), paster.for_struct(id, copies));
        advice += &format!("\n  - if it is for {title}, add:\n      {paste}");
    }
    if let Some(more @ 1..) = fitting.len().checked_sub(MOST_SUGGESTIONS) {
        advice += &format!("\n  - {more} more structs fit it");
    }

    // A struct that names another file, and is much like this block but does not fit it, suggests
    // that the block is an old copy.
    let is_original = |&&(id, nearness): &&(StructId, Nearness)| {
        !structs[id].shaders().is_empty()
            && nearness.is_likely()
            && claim(&structs[id], item).is_some()
    };
    let has_name = |&(id, _): &(StructId, Nearness)| claim(&structs[id], item).is_some();
    if let Some(&(id, _)) =
        misfits.iter().find(is_original).filter(|_| !fitting.iter().any(has_name))
    {
        let difference = comparer.difference(id, item).replace('\n', "\n    ");
        let title = structs[id].title();
        advice +=
            &format!("\n  - {title} has its name, so this may be a stale copy:\n    {difference}");
    }

    // To skip a name that a struct has would excuse the stale copies of that struct's block too. So
    // the block's instance name is offered then, if it has one.
    let a_struct_has_name = misfits.iter().chain(&fitting).any(has_name);
    let instance = item.entry.instance.as_deref().filter(|_| a_struct_has_name);
    let label = instance.map_or(item.entry.label(), String::from);
    let (derive, paste) = paster.for_new_struct(copies);
    advice += &format!(
        "\n  - if its struct has no derive yet, derive `{derive}`, and add:\n      {paste}"
    );
    advice + &format!("\n  - if only shaders use it, add: .skip({label:?})")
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
            "\n  - add it to a range such as {}, or derive `MatchesShader` for another, \
             with:\n      #[ubo(push_constant, offset = {offset}, name = {:?})]",
            writer.title(),
            item.entry.label()
        ),
        false => format!("\n  - end {} with an array of one such element", writer.title()),
    };
    entry + &format!("\n  - if only shaders use it, add: .skip({:?})", item.entry.label())
}
