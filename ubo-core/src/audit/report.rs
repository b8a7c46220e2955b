//! [`AuditReport`], which an audit gives back when it has found no fault.
//!
//! Its text lists each pair that was proved. It then lists all that the proof does not cover, such
//! as skipped blocks, unread files and `unchecked` fields, so that a pass does not promise more
//! than was checked.

use std::collections::HashSet;
use std::string::String;
use std::vec::Vec;
use std::{fmt, format};

use ubo_layout::Type;

use super::faults::{counted, grouped};
use super::item::ItemId;
use super::readings::OffBlock;
use super::standing::Standings;
use super::survey::Survey;

/// What an [`Audit`](crate::Audit) has proved. Needs the feature `audit`.
///
/// `Display` prints each struct with its block, then whatever was not checked, and the totals.
/// `Debug` prints the same text. The example of [`skip`](crate::Audit::skip) uses both counts.
#[derive(Clone)]
pub struct AuditReport {
    text: String,
    proved: usize,
    skipped: usize,
}

/// The files and folders that lie in a folder which was read, and were not read themselves.
pub(super) struct UnreadPaths {
    /// `skip` named these.
    pub left_out: Vec<String>,
    /// These look like shaders, but have none of the extensions that `read` takes.
    pub passed_over: Vec<String>,
}

impl AuditReport {
    /// How many blocks have a struct. A block that many files include counts once for each layout
    /// that it has. One that needs no struct, such as an array of floats, does not count.
    pub fn proved(&self) -> usize {
        self.proved
    }

    /// How many blocks [`skip`](crate::Audit::skip) has excused by name, in whole or in part.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    pub(super) fn new(survey: Survey<'_>, standings: &Standings<'_>, paths: UnreadPaths) -> Self {
        let Standings { covered, plain, skipped, .. } = standings;
        let blocks = |ids: &[ItemId]| ids.iter().map(|&id| survey.describe(id)).collect();
        let sections: [(&str, Vec<String>); 8] = [
            ("Proved", pairs(survey)),
            ("Plain values and arrays, which need no struct", blocks(plain)),
            ("Skipped", [blocks(skipped), skipped_structs(survey)].concat()),
            ("Left out", paths.left_out),
            (
                "Not read, since no `read` names them and their extensions are not known",
                paths.passed_over,
            ),
            ("Fields with `unchecked`", unchecked_fields(survey)),
            ("Switched off wherever they were read", switched_off(survey)),
            ("Imports that were not followed", skipped_imports(survey)),
        ];

        let mut text = String::new();
        for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
            text += &format!("{title}:\n  {}\n\n", lines.join("\n  "));
        }

        let (proved, skipped, plain) = (covered.len(), skipped.len(), plain.len());
        let all = counted(proved + skipped + plain, ["block", "blocks"]);
        text += &format!("{all}: {proved} proved, {skipped} skipped, {plain} plain");
        AuditReport { text, proved, skipped }
    }
}

/// A line for each struct and each declaration that it matches.
fn pairs(survey: Survey<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for (id, rust_struct) in survey.structs.iter() {
        let items = survey.pairs.items_of(id).iter();
        for (_, layouts) in grouped(items.map(|&item| (&survey.items[item].site, item))) {
            lines.push(format!("{} matches {}", rust_struct.title(), survey.describe(layouts[0])));
            let variants =
                grouped(layouts.iter().map(|&item| (survey.items[item].members_hash(), ())));
            if let (Some(line), count @ 2..) = (lines.last_mut(), variants.len()) {
                *line += &format!(", in {count} layouts");
            }
        }
    }
    lines
}

/// The package's structs that nothing checks. Since the audit has passed, `skip` has named each.
fn skipped_structs(survey: Survey<'_>) -> Vec<String> {
    let structs = survey
        .structs
        .iter()
        .filter(|(_, rust_struct)| rust_struct.is_own && rust_struct.goes_by_name());
    structs
        .filter(|&(id, _)| !survey.pairs.accounts_for(id))
        .map(|(_, rust_struct)| rust_struct.title())
        .collect()
}

/// A line for each field with `unchecked`, at any depth, of each struct that was checked.
fn unchecked_fields(survey: Survey<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for (_, rust_struct) in survey.structs.iter().filter(|&(id, _)| survey.pairs.accounts_for(id)) {
        // A field's struct that is registered has lines of its own, with its own location.
        let registered =
            rust_struct.fields.iter().map(|&field| survey.structs[field].checked.ty.name());
        let mut visited: HashSet<&str> = registered.collect();
        let mut pending: Vec<&Type> = Vec::from([rust_struct.checked.ty.innermost()]);
        pending.retain(|ty| rust_struct.registration.is_some() || !visited.contains(ty.name()));
        while let Some(ty) = pending.pop() {
            for field in ty.members() {
                if field.is_unchecked() {
                    lines.push(format!(
                        "`{}::{}` at {}",
                        ty.name(),
                        field.rust_name,
                        rust_struct.location
                    ));
                }
                pending.extend(
                    Some(field.ty.innermost()).filter(|inner| visited.insert(inner.name())),
                );
            }
        }
    }
    lines
}

/// A line for each block that every reading has switched off.
fn switched_off(survey: Survey<'_>) -> Vec<String> {
    // WGSL's variable and its type are two names for one block.
    let by_location =
        grouped(survey.scope.switched_off.iter().map(|off| ((off.file, off.at.line), off)));
    let line = |offs: &Vec<&OffBlock>| {
        let names = ubo_layout::quoted_list(offs.iter().map(|off| &*off.name));
        format!("{names}, {}", offs[0].reason)
    };
    by_location.iter().map(|(_, offs)| line(offs)).collect()
}

/// A line for each import that was not followed, with the first shader that has it.
fn skipped_imports(survey: Survey<'_>) -> Vec<String> {
    let readings = survey.scope.shaders.iter().map(|&id| &survey.readings[id]);
    let notes = readings.filter_map(|reading| {
        Some((reading.outcome.as_ref().ok()?.skipped_import.as_ref()?, &reading.path))
    });
    let lines = grouped(notes).into_iter();
    lines.map(|(note, paths)| format!("{} may have another block{note}", paths[0])).collect()
}

impl fmt::Display for AuditReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for AuditReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
