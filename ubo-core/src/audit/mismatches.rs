//! Compares all pairs, and writes the faults for those that differ.
//!
//! One mistake can break many pairs, so there is one entry for each cause. The copies of a block
//! share an entry. So do the structs that fail through the same field's struct: if `Light` is
//! wrong, it is the *culprit*, and each struct that holds a `Light` gets only a line in its entry.
//! The faults for blocks that a back end of wgpu would misread are written here too.

use std::collections::{HashMap, HashSet};
use std::format;
use std::string::String;
use std::vec::Vec;

use super::claims::claim;
use super::copies;
use super::faults::{AuditFaultKind, Faults, grouped};
use super::item::{ItemId, ShaderItem};
use super::paste::Paster;
use super::standing::Standings;
use super::structs::StructId;
use super::survey::Survey;
use crate::schema::{MemberInfo, Schema};

/// A struct, and an item (a block or a struct of a shader) that it is paired with.
type Pair = (StructId, ItemId);

/// What makes failures one entry: a struct, and the hash of the members that it differs from.
type MismatchCause = (StructId, u64);

pub(super) fn add_faults(
    survey: Survey<'_>,
    paster: &Paster<'_>,
    standings: &Standings<'_>,
    faults: &mut Faults,
) {
    let Survey { structs, items, pairs, comparer, .. } = survey;
    let all = structs.iter().flat_map(|(struct_id, _)| {
        pairs.items_of(struct_id).iter().map(move |&item| (struct_id, item))
    });
    let readable = all.filter(|&(_, item)| items[item].schema().is_ok());
    let (right, wrong): (Vec<Pair>, Vec<Pair>) = readable.partition(|&(struct_id, item)| {
        comparer.fits(struct_id, &items[item])
            || is_settled_by_driver(survey, struct_id, &items[item])
    });

    add_mismatches(survey, paster, wrong, faults);
    copies::add_faults(survey, &right, faults);
    add_unportable(survey, &right, &[&standings.covered[..], &standings.plain].concat(), faults);
}

/// Adds an entry for each cause among the pairs that are `wrong`.
fn add_mismatches(survey: Survey<'_>, paster: &Paster<'_>, wrong: Vec<Pair>, faults: &mut Faults) {
    let by_cause = grouped(wrong.into_iter().map(|pair| (cause(survey, pair), pair.1)));
    let own_causes: HashSet<MismatchCause> = by_cause.iter().map(|(cause, _)| *cause).collect();

    let culprits = by_cause
        .iter()
        .map(|((struct_id, _), items)| innermost_culprit(survey, (*struct_id, items[0])));
    let culprits: Vec<Option<Pair>> = culprits.collect();
    // How many failures each culprit is to blame for.
    let mut victims: HashMap<MismatchCause, usize> = HashMap::new();
    for &culprit in culprits.iter().flatten() {
        *victims.entry(cause(survey, culprit)).or_default() += 1;
    }

    // A culprit gets the entry only if it explains several failures, or fails in a pair of its own.
    // Otherwise the outer pair keeps its own error, which knows the whole block.
    let is_shared = |culprit: &Pair| {
        let cause = cause(survey, *culprit);
        victims[&cause] > 1 || own_causes.contains(&cause)
    };
    let entries =
        by_cause.into_iter().zip(culprits).map(|(((struct_id, hash), items), culprit)| {
            let culprit = culprit.filter(is_shared);
            (
                culprit.map_or((struct_id, hash), |pair| cause(survey, pair)),
                Failure { struct_id, items, culprit },
            )
        });
    for (_, failures) in grouped(entries) {
        faults.add(AuditFaultKind::Mismatch, entry(survey, paster, &failures));
    }
}

/// A struct, and items that it differs from in one way.
struct Failure {
    struct_id: StructId,
    items: Vec<ItemId>,
    /// The pair inside this one that is to blame, if the entry is about that one.
    culprit: Option<Pair>,
}

fn cause(survey: Survey<'_>, (struct_id, id): Pair) -> MismatchCause {
    (struct_id, survey.items[id].members_hash())
}

/// Finds a field's struct that differs from the shader's struct of its name inside the item. The
/// search meets a struct before those inside it, so the last one found is the innermost.
fn innermost_culprit(survey: Survey<'_>, (struct_id, item): Pair) -> Option<Pair> {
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
        let found = structs[struct_id].fields.iter().copied().filter(|_| is_new).find(differs);
        culprit = found.map(|field| (field, id)).or(culprit);
        is_new
    });
    culprit
}

/// The entry for `failures`, which have one cause. It shows the difference of the pair that is to
/// blame, and then lists the others.
fn entry(survey: Survey<'_>, paster: &Paster<'_>, failures: &[Failure]) -> String {
    let direct = failures.iter().find(|failure| failure.culprit.is_none());
    let (id, item) = match direct {
        Some(failure) => (failure.struct_id, failure.items[0]),
        None => failures[0].culprit.expect("no failure is direct"),
    };
    let rust_struct = &survey.structs[id];
    let difference = survey.comparer.difference(id, &survey.items[item]);
    // The error calls a packed struct by its name in the shader.
    let is_renamed = !difference.contains(&format!("`{}`", rust_struct.rust_name));
    let rust_name =
        if is_renamed { format!("for `{}`, ", rust_struct.rust_name) } else { String::new() };
    let mut entry = format!("{}: {rust_name}{difference}", rust_struct.location);

    if survey.items[item].is_left_to_driver() && !rust_struct.checked.is_packed {
        entry += "\n  - in an audit, pass a linked program that has this very block to `blocks`";
    }

    // A struct that matches other blocks may have met this one only through a common name.
    let mut matches =
        Vec::from(if rust_struct.goes_by_name() { survey.pairs.items_of(id) } else { &[] });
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
        let lead = format!("so {} differs from", survey.structs[failure.struct_id].title());
        entry += &survey.list(&lead, &failure.items);
    }
    entry
}

/// Whether a pair may pass although its text gives no offsets. That is so if `item` is a `shared`
/// block, and the struct's own memory is also compared with a driver's table of that same block. GL
/// promises equal offsets for `shared` blocks that are declared alike.
fn is_settled_by_driver(survey: Survey<'_>, id: StructId, item: &ShaderItem) -> bool {
    let is_same = |other: &ShaderItem| match (item.schema(), other.schema()) {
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
    // GL puts the block's name and a dot before the members of a block with an instance name.
    let prefix = if block.head().has_prefix { block.head().stem().len() + 1 } else { 0 };
    block.members().iter().map(
        move |MemberInfo { name, gl_type, array_size, row_major, .. }| {
            (&name[prefix..], *gl_type, *array_size, *row_major)
        },
    )
}

/// Adds the faults for WGSL that one of wgpu's back ends would misread or refuse. `right` are the
/// pairs that match, and `blocks` are those that lack no struct.
fn add_unportable(survey: Survey<'_>, right: &[Pair], blocks: &[ItemId], faults: &mut Faults) {
    let Survey { items, pairs, comparer, .. } = survey;
    let of_pair =
        |&(struct_id, id): &Pair| Some((comparer.unportable(&items[id], Some(struct_id))?, id));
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
        faults.add(AuditFaultKind::Mismatch, entry);
    }
}
