//! The faults for whatever an audit could not read: a whole shader, the rest of one, or a block.
//! Those with the same cure most likely have one cause, such as a folder of includes that the
//! reader was not told of, so they are one entry.

use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use ubo_layout::quoted_list;

use super::faults::{FaultKind, Faults, grouped, without_repeats};
use super::items::{ItemId, Role};
use super::readings::OffBlock;
use super::survey::Survey;

/// How many more places an entry names for its one cause.
const MOST_PLACES: usize = 30;

pub(super) fn add_faults(survey: Survey<'_>, faults: &mut Faults) {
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
    let is_excused = |id: ItemId| {
        let item = &survey.items[id];
        let is_needed = item.role == Role::Block && survey.scope.has(id);
        survey.pairs.structs_of(id).is_empty() && (!is_needed || survey.is_named_in_skip(id))
    };
    for id in 0..survey.items.len() {
        if let Some(why) = survey.items[id].schema().err().filter(|_| !is_excused(id)) {
            unread.push((why.into(), survey.items[id].entry.at.to_string()));
        }
    }
    let unread = without_repeats(unread);
    for (_, alike) in grouped(unread.iter().map(|fault| (cause_and_cure(&fault.0).1, fault))) {
        let (first, first_place) = alike[0];
        let mut entry = if first.starts_with(first_place) {
            first.clone()
        } else {
            format!("{first_place}: {first}")
        };
        for (why, place) in alike[1..].iter().take(MOST_PLACES) {
            entry += &match cause_and_cure(why).0 {
                _ if why == first => format!("\n  also {place}"),
                cause if cause.contains(place) => format!("\n  also: {cause}"),
                cause => format!("\n  also {place}: {cause}"),
            };
        }
        if let Some(more @ 1..) = alike.len().checked_sub(1 + MOST_PLACES) {
            entry += &format!("\n  and {more} more");
        }
        faults.add(FaultKind::Unread, entry);
    }

    let open = survey.scope.switched_off.iter().filter(|off| !off.open_macros.is_empty());
    for off in open.filter(|off| !survey.skips.excuses(&off.name)) {
        faults.add(FaultKind::Unread, never_switched_on(off));
    }
}

/// Splits a reader's message, which gives its cause, a colon, and then a sentence with its cure.
fn cause_and_cure(message: &str) -> (&str, &str) {
    let Some((cause, rest)) = message.split_once(": ") else { return (message, message) };
    (cause, rest.split_once(". ").map_or(rest, |(cure, _)| cure))
}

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
