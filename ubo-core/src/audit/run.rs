//! The steps of `Audit::run`, in their order. In go the calls that were made and the registered
//! structs, and out comes a report or the error that lists every fault.

use std::collections::HashSet;
use std::format;
use std::path::Path;
use std::rc::Rc;
use std::string::String;
use std::vec::Vec;

use ubo_layout::{Backends, nearest};
use ubo_reflect::{Cures, ReadOptions};

use super::compare::Comparer;
use super::faults::{FaultKind, Faults, without_repeats};
use super::items::Role;
use super::named_files::read_named_files;
use super::pairing::{Pairing, pair};
use super::paste::Paster;
use super::paths::Paths;
use super::readings::{ReadingId, Readings};
use super::registry::Registration;
use super::report::{AuditReport, UnreadPaths};
use super::scope::Scope;
use super::skips::Skips;
use super::standing::Standings;
use super::structs::{Given, RustStructs, is_of_running_package};
use super::survey::Survey;
use super::walk::walk;
use super::{lone_blocks, lone_structs, mismatches, unread};
use crate::error::Error;
use crate::shaders::ShaderBlocks;

const NO_STRUCTS: &str = "No struct in this program has one of ubo's derives. A struct under \
    `cfg_attr(test, derive(...))` has it only in its own crate's unit tests: not in tests/, in \
    examples/, in a doctest or in another crate. Put this test beside the structs, under src/, or \
    derive without `cfg_attr`. The structs of another crate count only if this one uses it, as in \
    `use renderer as _;`";

/// The calls that were made on an `Audit`.
#[derive(Clone, Default)]
pub(super) struct Calls {
    pub sources: Vec<ShaderSource>,
    pub given: Vec<Given>,
    pub skips: Vec<String>,
    pub backends: Backends,
}

#[derive(Clone)]
pub(super) enum ShaderSource {
    /// A file or a folder, from the working directory.
    Path(String, ReadOptions),
    /// With its label.
    Blocks(String, ShaderBlocks),
}

pub(super) fn run(
    calls: &Calls,
    registered: &[&'static Registration],
) -> Result<AuditReport, Error> {
    let paths = &Paths::new(registered.iter().copied().filter(|it| is_of_running_package(it)));
    let skips = &Skips::new(&calls.skips, paths);
    let structs = &RustStructs::new(registered, &calls.given);
    let comparer = &Comparer::new(structs, calls.backends);
    let mut faults = Faults::default();
    if structs.len() == 0 {
        faults.add(FaultKind::NoStructs, NO_STRUCTS.into());
    }

    let mut readings = Readings::new(paths);
    let (audited, unread_paths) = read_sources(calls, paths, skips, &mut readings, &mut faults);
    let named = read_named_files(structs, &audited, paths, comparer, &mut readings);
    for (own, why) in &named.faults {
        faults.add(FaultKind::Unread, format!("{}: {why}", structs[*own].place));
    }
    let (readings, items) = (&readings, &readings.items);
    let scope = &Scope::new(&audited, &named.amendments, readings);
    let Pairing { pairs, rivals } = &pair(structs, items, scope, &named);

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

/// Gives the readings, each once, and the paths that were not read.
fn read_sources(
    calls: &Calls,
    paths: &Paths,
    skips: &Skips<'_>,
    readings: &mut Readings,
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
        faults.add(FaultKind::Unread, format!("{path}: {why}"));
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

/// A `with` or a `skip` that does nothing is most likely misspelled, or left over.
fn add_unused_calls(survey: Survey<'_>, faults: &mut Faults) {
    let Survey { structs, items, scope, pairs, skips, .. } = survey;
    let item_names = || scope.items.iter().flat_map(|&id| items[id].names()).map(|name| &**name);
    let names = || item_names().chain(structs.iter().map(|(_, own)| own.rust_name));
    let why = |name: &str| match nearest(name, names()) {
        _ if names().any(|other| other == name) => {
            "everything of this name is paired already, so remove the call".into()
        }
        Some(near) => format!("nothing has this name. Did you mean {near:?}?"),
        None => String::from("nothing that was read has this name, so remove the call"),
    };
    for (name, id) in structs.given.iter().filter(|(_, id)| pairs.items_of(*id).is_empty()) {
        let own = &structs[*id];
        let call = format!("`with::<{}>({name:?})`", own.rust_name);
        faults.add(
            FaultKind::UnusedCall,
            format!("{}: {call} finds no block: {}", own.place, why(name)),
        );
    }
    // `skip` may name a struct that no block holds, or one in a block that no struct covers.
    if skips.unused().next().is_some() {
        let mut exposed = survey.coverage().exposed(scope);
        exposed.retain(|&id| items[id].role != Role::Block && pairs.structs_of(id).is_empty());
        exposed.into_iter().for_each(|id| _ = survey.is_named_in_skip(id));
    }
    for (name, is_on_disk) in skips.unused() {
        let why = match is_on_disk {
            true => "this path is in no folder that is read, so remove the call".into(),
            false if name.contains(['/', '.']) => {
                "there is no such file or folder. Write the path as for `read`".into()
            }
            false => why(name),
        };
        faults.add(FaultKind::UnusedCall, format!("`skip({name:?})` excuses nothing: {why}"));
    }
}
