//! The faults for pairs that differ. In go all pairs, and out comes one entry for each cause: the
//! copies of a block share one, and so do the structs that fail through the same field's struct.

use std::collections::{HashMap, HashSet};
use std::format;
use std::string::String;
use std::vec::Vec;

use super::copies;
use super::faults::{FaultKind, Faults, grouped};
use super::items::{Item, ItemId};
use super::pairing::claim;
use super::paste::Paster;
use super::standing::Standings;
use super::structs::StructId;
use super::survey::Survey;
use crate::schema::{MemberInfo, Schema};

type Pair = (StructId, ItemId);

/// A struct, and the hash of the members that it differs from.
type Cause = (StructId, u64);

pub(super) fn add_faults(
    survey: Survey<'_>,
    paster: &Paster<'_>,
    standings: &Standings<'_>,
    faults: &mut Faults,
) {
    let Survey { structs, items, pairs, comparer, .. } = survey;
    let all =
        structs.iter().flat_map(|(own, _)| pairs.items_of(own).iter().map(move |&it| (own, it)));
    let readable = all.filter(|&(_, item)| items[item].schema().is_ok());
    let (right, wrong): (Vec<Pair>, Vec<Pair>) = readable.partition(|&(own, item)| {
        comparer.fits(own, &items[item]) || is_settled_by_driver(survey, own, &items[item])
    });

    let by_cause = grouped(wrong.into_iter().map(|pair| (cause(survey, pair), pair.1)));
    let own_causes: HashSet<Cause> = by_cause.iter().map(|(cause, _)| *cause).collect();
    let culprits =
        by_cause.iter().map(|((own, _), items)| innermost_culprit(survey, (*own, items[0])));
    let culprits: Vec<Option<Pair>> = culprits.collect();
    let mut victims: HashMap<Cause, usize> = HashMap::new();
    for &culprit in culprits.iter().flatten() {
        *victims.entry(cause(survey, culprit)).or_default() += 1;
    }
    // A lone pair keeps its own error, which knows the whole block.
    let is_shared = |culprit: &Pair| {
        let cause = cause(survey, *culprit);
        victims[&cause] > 1 || own_causes.contains(&cause)
    };
    let entries = by_cause.into_iter().zip(culprits).map(|(((own, hash), items), culprit)| {
        let culprit = culprit.filter(is_shared);
        (culprit.map_or((own, hash), |it| cause(survey, it)), Failure { own, items, culprit })
    });
    for (_, failures) in grouped(entries) {
        faults.add(FaultKind::Mismatch, entry(survey, paster, &failures));
    }
    copies::add_faults(survey, &right, faults);
    add_unportable(survey, &right, &[&standings.covered[..], &standings.plain].concat(), faults);
}

/// A struct, and items that it differs from in one way.
struct Failure {
    own: StructId,
    items: Vec<ItemId>,
    /// The pair inside this one that is to blame.
    culprit: Option<Pair>,
}

fn cause(survey: Survey<'_>, (own, id): Pair) -> Cause {
    (own, survey.items[id].members_hash())
}

/// A field's struct that differs from the struct of its name inside the item. A struct's fields are
/// met after it, so the last one is the innermost.
fn innermost_culprit(survey: Survey<'_>, (own, item): Pair) -> Option<Pair> {
    let Survey { structs, items, comparer, .. } = survey;
    let (mut visited, mut culprit) = (HashSet::new(), None);
    let inside = items[item].inner.iter().map(|&(_, inner)| inner);
    items.descend(inside, |id| {
        let differs = |&field: &StructId| {
            let can_compare = structs[field].is_glsl_struct() || !items[id].is_left_to_driver();
            can_compare
                && claim(&structs[field], &items[id]).is_some()
                && !comparer.fits(field, &items[id])
        };
        let is_new = visited.insert(id);
        let found = structs[own].fields.iter().copied().filter(|_| is_new).find(differs);
        culprit = found.map(|field| (field, id)).or(culprit);
        is_new
    });
    culprit
}

fn entry(survey: Survey<'_>, paster: &Paster<'_>, failures: &[Failure]) -> String {
    let direct = failures.iter().find(|failure| failure.culprit.is_none());
    let (id, item) = match direct {
        Some(failure) => (failure.own, failure.items[0]),
        None => failures[0].culprit.expect("no failure is direct"),
    };
    let own = &survey.structs[id];
    let difference = survey.comparer.difference(id, &survey.items[item]);
    // The error calls a packed struct by its name in the shader.
    let is_renamed = !difference.contains(&format!("`{}`", own.rust_name));
    let rust_name = if is_renamed { format!("for `{}`, ", own.rust_name) } else { String::new() };
    let mut entry = format!("{}: {rust_name}{difference}", own.place);

    if survey.items[item].is_left_to_driver() && !own.checked.is_packed {
        entry += "\n  - in an audit, pass a linked program that has this very block to `blocks`";
    }
    let mut matches = Vec::from(if own.goes_by_name() { survey.pairs.items_of(id) } else { &[] });
    matches.retain(|&other| survey.comparer.fits(id, &survey.items[other]));
    // Another variant of the same declaration is no other block.
    matches.retain(|&other| survey.items[other].members_site != survey.items[item].members_site);
    if let Some(paste) = paster.for_own_files(id, &matches) {
        entry += &format!(
            "\n  - if only its name is the same, keep the struct to the blocks that it \
             matches:\n      {paste}"
        );
    }
    let circumstances = survey.circumstances(item);
    if !circumstances.is_empty() {
        entry += &format!("\n  in {}{circumstances}", survey.describe(item));
    }
    entry.extend(direct.map(|failure| survey.list("also", &failure.items[1..])));
    for failure in failures.iter().filter(|failure| failure.culprit.is_some()) {
        let lead = format!("so {} differs from", survey.structs[failure.own].title());
        entry += &survey.list(&lead, &failure.items);
    }
    entry
}

/// Whether `item` is a `shared` block of a text, and the struct's own memory is compared with a
/// driver's table of that same block instead. Equal `shared` blocks have equal offsets.
fn is_settled_by_driver(survey: Survey<'_>, id: StructId, item: &Item) -> bool {
    let is_same = |other: &Item| match (item.schema(), other.schema()) {
        (Ok(text), Ok(table)) => {
            (text.name(), text.kind()) == (table.head().stem(), table.kind())
                && declarations(text).eq(declarations(table))
        }
        _ => false,
    };
    let mut others = survey.pairs.items_of(id).iter().map(|&other| &survey.items[other]);
    item.is_shared
        && !survey.structs[id].checked.is_packed
        && others.any(|other| other.is_from_driver() && is_same(other))
}

/// The name, type, length and major axis of each member of `block`.
fn declarations(block: &Schema) -> impl Iterator<Item = (&str, u32, usize, bool)> {
    let prefix = if block.head().has_prefix { block.head().stem().len() + 1 } else { 0 };
    block.members().iter().map(
        move |MemberInfo { name, gl_type, array_size, row_major, .. }| {
            (&name[prefix..], *gl_type, *array_size, *row_major)
        },
    )
}

/// The faults for WGSL that one of wgpu's back ends would misread or refuse. `right` are the pairs
/// that match, and `blocks` those that lack no struct.
fn add_unportable(survey: Survey<'_>, right: &[Pair], blocks: &[ItemId], faults: &mut Faults) {
    let Survey { items, pairs, comparer, .. } = survey;
    let of_pair = |&(own, id): &Pair| Some((comparer.unportable(&items[id], Some(own))?, id));
    let mut refusals: Vec<(String, ItemId)> = right.iter().filter_map(of_pair).collect();
    let refused: HashSet<ItemId> = refusals.iter().map(|&(_, id)| id).collect();
    // A block that is an array or a plain value has limits too, though no struct stands for it.
    for &id in blocks.iter().filter(|&&id| !survey.coverage().has_writer(id)) {
        let elements = || items[id].inner.iter().map(|&(_, element)| element);
        if elements().all(|element| !refused.contains(&element)) {
            let writer = elements().flat_map(|element| pairs.structs_of(element)).next().copied();
            refusals.extend(comparer.unportable(&items[id], writer).map(|why| (why, id)));
        }
    }
    for (why, refused) in grouped(refusals) {
        let entry = format!(
            "{}: {why}\n  - for every block at once, the audit's `backends` sets that option, as \
             in: .backends(WgpuBackends::Primary){}",
            items[refused[0]].entry.at,
            survey.list("also", &refused[1..])
        );
        faults.add(FaultKind::Mismatch, entry);
    }
}
