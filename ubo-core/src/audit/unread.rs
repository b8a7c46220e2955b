//! Writes the faults for whatever an audit could not read: a whole shader, the rest of one after a
//! brace that never closes, a block, or a block that no reading switches on.
//!
//! Faults that offer the same cure (the edit that mends them) most likely have one cause, such as a
//! folder of includes that the reader was not told of. So they share one entry.

use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use ubo_layout::quoted_list;

use super::faults::{AuditFaultKind, Faults, grouped, without_repeats};
use super::item::{ItemId, ItemRole};
use super::readings::OffBlock;
use super::survey::Survey;

/// How many more locations an entry names after its first.
const MOST_LOCATIONS: usize = 30;

pub(super) fn add_faults(survey: Survey<'_>, faults: &mut Faults) {
    let unread = unreadable(survey);
    for (_, alike) in grouped(unread.iter().map(|fault| (cause_and_cure(&fault.0).1, fault))) {
        faults.add(AuditFaultKind::Unread, entry(&alike));
    }

    let open = survey.scope.switched_off.iter().filter(|off| !off.open_macros.is_empty());
    for off in open.filter(|off| !survey.skips.excuses(&off.name)) {
        faults.add(AuditFaultKind::Unread, never_switched_on(off));
    }
}

/// The reason and the location of each shader and each item that cannot be read.
fn unreadable(survey: Survey<'_>) -> Vec<(String, String)> {
    let mut unread: Vec<(String, String)> = Vec::new();
    for reading in survey.scope.shaders.iter().map(|&id| &survey.readings[id]) {
        match &reading.outcome {
            Err(why) => unread.push((why.clone(), reading.path.clone())),
            Ok(findings) => unread.extend(findings.unclosed.iter().map(|brace| {
                let why =
                    format!("the `{{` at {brace} never closes, so it may hide blocks: close it");
                (why, reading.path.clone())
            })),
        }
    }

    // An item need not be readable if no struct stands for it, and none has to.
    let is_excused = |id: ItemId| {
        let item = &survey.items[id];
        let is_needed = item.role == ItemRole::Block && survey.scope.has(id);
        survey.pairs.structs_of(id).is_empty() && (!is_needed || survey.is_named_in_skip(id))
    };
    for id in 0..survey.items.len() {
        if let Some(why) = survey.items[id].schema().err().filter(|_| !is_excused(id)) {
            unread.push((why.into(), survey.items[id].entry.at.to_string()));
        }
    }
    without_repeats(unread)
}

/// The one entry for reasons and locations that have the same cure. Only the first is told in full.
fn entry(alike: &[&(String, String)]) -> String {
    let (first, first_location) = alike[0];
    let mut entry = if first.starts_with(first_location) {
        first.clone()
    } else {
        format!("{first_location}: {first}")
    };
    for (why, location) in alike[1..].iter().take(MOST_LOCATIONS) {
        entry += &match cause_and_cure(why).0 {
            _ if why == first => format!("\n  also {location}"),
            cause if cause.contains(location) => format!("\n  also: {cause}"),
            cause => format!("\n  also {location}: {cause}"),
        };
    }
    if let Some(more @ 1..) = alike.len().checked_sub(1 + MOST_LOCATIONS) {
        entry += &format!("\n  and {more} more");
    }
    entry
}

/// Splits a reader's message, which gives its cause, a colon, and then a sentence with its cure.
fn cause_and_cure(message: &str) -> (&str, &str) {
    let Some((cause, rest)) = message.split_once(": ") else { return (message, message) };
    (cause, rest.split_once(". ").map_or(rest, |(cure, _)| cure))
}

/// The entry for a block that is switched off by a macro which no reader settles.
fn never_switched_on(OffBlock { name, at, reason, open_macros, .. }: &OffBlock) -> String {
    let macros = quoted_list(open_macros.iter().map(|name| &**name));
    let first = &open_macros[0];
    format!(
        "{at}: the block `{name}` was not read, since it is {reason}, and no reader of that file \
         defines or undefines {macros}\n  \
         - to check it, call `read_with` once more, with this added to your reader: \
         .define({first:?}, 1)\n  \
         - if the program never switches it on, add `.undefine({first:?})` to your reader, or to \
         the audit: .skip({name:?})"
    )
}
