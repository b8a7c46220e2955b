//! Runs an audit: the steps that `mod.rs` lists, in their order.
//!
//! [`run`] takes the calls that were made on an `Audit` and the registered structs. It gives a
//! report, or the error that lists every fault. No step stops at a fault, so that one run tells of
//! them all. The faults for a `with` or a `skip` that did nothing are found here too, since only
//! the end of a run shows that.

use std::collections::HashSet;
use std::format;
use std::path::Path;
use std::rc::Rc;
use std::string::String;
use std::vec::Vec;

use ubo_layout::{Backends, nearest};
use ubo_reflect::{Cures, ReadOptions};

use super::compare::PairComparer;
use super::faults::{AuditFaultKind, Faults, without_repeats};
use super::item::ItemRole;
use super::named_files::read_named_files;
use super::pairing::{PairingOutcome, pair};
use super::paste::Paster;
use super::paths::AuditPaths;
use super::readings::{ReadingId, ShaderReadings};
use super::registry::Registration;
use super::report::{AuditReport, UnreadPaths};
use super::scope::AuditScope;
use super::skips::Skips;
use super::standing::Standings;
use super::structs::{GivenType, RustStructs, is_of_running_package};
use super::survey::Survey;
use super::walk::walk;
use super::{lone_blocks, lone_structs, mismatches, unread};
use crate::error::Error;
use crate::shaders::ShaderBlocks;

/// The fault for a program in which nothing is registered, with its likely causes.
const NO_STRUCTS: &str = "No struct in this program has one of ubo's derives. A struct under \
    `cfg_attr(test, derive(...))` has it only in its own crate's unit tests: not in tests/, in \
    examples/, in a doctest or in another crate. Put this test beside the structs, under src/, or \
    derive without `cfg_attr`. The structs of another crate count only if this one uses it, as in \
    `use renderer as _;`";

/// The calls that were made on an `Audit`.
#[derive(Clone, Default)]
pub(super) struct Calls {
    /// From `read`, `read_with` and `blocks`.
    pub sources: Vec<ShaderSource>,
    /// From `with`.
    pub given: Vec<GivenType>,
    pub skips: Vec<String>,
    pub backends: Backends,
}

/// One call that adds shaders to an audit.
#[derive(Clone)]
pub(super) enum ShaderSource {
    /// A file or a folder, from the working directory, and the options to read it with.
    Path(String, ReadOptions),
    /// A label for messages, and blocks that the user has read already.
    Blocks(String, ShaderBlocks),
}

pub(super) fn run(
    calls: &Calls,
    registered: &[&'static Registration],
) -> Result<AuditReport, Error> {
    let paths =
        &AuditPaths::new(registered.iter().copied().filter(|entry| is_of_running_package(entry)));
    let skips = &Skips::new(&calls.skips, paths);
    let structs = &RustStructs::new(registered, &calls.given);
    let comparer = &PairComparer::new(structs, calls.backends);
    let mut faults = Faults::default();
    if structs.len() == 0 {
        faults.add(AuditFaultKind::NoStructs, NO_STRUCTS.into());
    }

    // Read the shaders, and pair their items with the structs.
    let mut readings = ShaderReadings::new(paths);
    let (audited, unread_paths) = read_sources(calls, paths, skips, &mut readings, &mut faults);
    let named = read_named_files(structs, &audited, paths, comparer, &mut readings);
    for (struct_id, why) in &named.faults {
        faults.add(AuditFaultKind::Unread, format!("{}: {why}", structs[*struct_id].location));
    }
    let (readings, items) = (&readings, &readings.items);
    let scope = &AuditScope::new(&audited, &named.amendments, readings);
    let PairingOutcome { pairs, rivals } = &pair(structs, items, scope, &named);

    // Judge the pairs, and whatever has no partner.
    let survey = Survey { structs, readings, items, scope, pairs, comparer, skips, paths };
    let standings = Standings::new(survey, &named.blocks);
    unread::add_faults(survey, &mut faults);
    let paster = &Paster::new(survey);
    mismatches::add_faults(survey, paster, &standings, &mut faults);
    let mentioned = lone_structs::add_faults(survey, paster, &standings, rivals, &mut faults);
    lone_blocks::add_faults(survey, paster, &standings, &mentioned, &mut faults);
    add_unused_calls(survey, &mut faults);

    faults.into_result()?;
    Ok(AuditReport::new(survey, &standings, unread_paths))
}

/// Reads all that the calls name. Gives the readings, each once, and the paths that were not read.
/// A path that cannot be followed is added to `faults`.
fn read_sources(
    calls: &Calls,
    paths: &AuditPaths,
    skips: &Skips<'_>,
    readings: &mut ShaderReadings,
    faults: &mut Faults,
) -> (Vec<ReadingId>, UnreadPaths) {
    let (mut audited, mut obstacles) = (Vec::new(), Vec::new());
    let (mut left_out, mut passed_over) = (Vec::new(), Vec::new());
    for source in &calls.sources {
        match source {
            ShaderSource::Blocks(label, blocks) => {
                audited.push(readings.add(label, blocks, &paths.working_dir));
            }
            ShaderSource::Path(path, options) => {
                let options = Rc::new(paths.shown_options(&paths.working_dir, options));
                let found = walk(&paths.shown(&paths.working_dir, path), paths, skips);
                let each = found.shaders.iter();
                audited.extend(each.map(|path| readings.read(path, &options, Cures::LIBRARY)));
                left_out.extend(found.left_out);
                passed_over.extend(found.passed_over);
                obstacles.extend(found.obstacles);
            }
        }
    }

    for (path, why) in without_repeats(obstacles) {
        faults.add(AuditFaultKind::Unread, format!("{path}: {why}"));
    }

    // Another call may have read what one left out, with a reader of its own.
    let read: HashSet<&Path> =
        audited.iter().flat_map(|&id| Path::new(&readings[id].path).ancestors()).collect();
    let [left_out, passed_over] = [left_out, passed_over].map(|mut paths| {
        paths.retain(|path| !read.contains(Path::new(path)));
        without_repeats(paths)
    });
    (without_repeats(audited), UnreadPaths { left_out, passed_over })
}

/// Adds a fault for each `with` or `skip` that did nothing. Such a call is most likely misspelled,
/// or left over.
fn add_unused_calls(survey: Survey<'_>, faults: &mut Faults) {
    let Survey { structs, items, scope, pairs, skips, .. } = survey;
    let item_names = || scope.items.iter().flat_map(|&id| items[id].names()).map(|name| &**name);
    let names = || item_names().chain(structs.iter().map(|(_, rust_struct)| rust_struct.rust_name));
    let why_unused = |name: &str| match nearest(name, names()) {
        _ if names().any(|other| other == name) => {
            "everything of this name is paired already, so remove the call".into()
        }
        Some(near) => format!("nothing has this name. Did you mean {near:?}?"),
        None => String::from("nothing that was read has this name, so remove the call"),
    };

    for (name, id) in structs.given.iter().filter(|(_, id)| pairs.items_of(*id).is_empty()) {
        let rust_struct = &structs[*id];
        let call = format!("`with::<{}>({name:?})`", rust_struct.rust_name);
        faults.add(
            AuditFaultKind::UnusedCall,
            format!("{}: {call} finds no block: {}", rust_struct.location, why_unused(name)),
        );
    }

    // A `skip` may rightly name a shader's struct that no block holds, or one in a block that no
    // Rust struct covers. No earlier step asks about those, so their names are counted as used
    // here.
    if skips.unused().next().is_some() {
        let mut exposed = survey.coverage().exposed(scope);
        exposed.retain(|&id| items[id].role != ItemRole::Block && pairs.structs_of(id).is_empty());
        exposed.into_iter().for_each(|id| _ = survey.is_named_in_skip(id));
    }

    for (name, is_on_disk) in skips.unused() {
        let why = match is_on_disk {
            true => "this path is in no folder that is read, so remove the call".into(),
            false if name.contains(['/', '.']) => {
                "there is no such file or folder. Write the path as for `read`".into()
            }
            false => why_unused(name),
        };
        faults.add(AuditFaultKind::UnusedCall, format!("`skip({name:?})` excuses nothing: {why}"));
    }
}
