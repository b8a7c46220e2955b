//! Finds the blocks that rest on a guess. Further readings guess the other way, and a block that comes
//! out differently is in doubt. An `#error` counts only if no reading avoids it.

use crate::Location;

use crate::Options;
use crate::glsl::guess::{Guess, Reversed};
use crate::glsl::preprocess::{self, Source, Sources};
use crate::glsl::scan::{self, Reading};
use crate::glsl::{Result, Shader};
use crate::prelude::*;

/// Each guess costs one more reading. Those past this number are only tried all together.
const MOST_READINGS: usize = 16;

/// Up to this many guesses, each is tried alone even if all together change nothing.
const FEW: usize = 4;

/// What another reading finds.
#[derive(Default)]
struct Changed {
    /// Of the blocks that came out differently.
    names: BTreeSet<Arc<str>>,
    blocks: Vec<crate::Entry<crate::Result<crate::Block>>>,
}

pub(crate) fn read(sources: &mut Sources<'_>, root: &Source, host: &Options) -> Result<Shader> {
    let mut output = preprocess::run(sources, root, host, &Reversed::new())?;
    let host = &Options {
        is_vulkan: host.is_vulkan || scan::is_for_vulkan(&output.tokens),
        ..host.clone()
    };
    if host.is_vulkan && output.asks_for_vulkan {
        output = preprocess::run(sources, root, host, &Reversed::new())?;
    }
    let mut first = scan::scan(&root.shown, output, host, &Reversed::new());
    let guesses = core::mem::take(&mut first.guesses);
    let mut stops = core::mem::take(&mut first.stops);
    if let Some(fault) = first.fault.take() {
        return Err(stops.into_iter().next().unwrap_or(fault));
    }
    let own = fingerprints(&first.shader);
    let known: BTreeSet<String> = stops.iter().cloned().collect();
    let mut blamed = BTreeSet::new();
    let has_many = guesses.len() > MOST_READINGS;

    // A reading that fails is one that no driver would compile, so it tells nothing.
    let mut changed_by = |reversed: Reversed<'_>| -> Option<Changed> {
        let output = preprocess::run(sources, root, host, &reversed).ok()?;
        let other = scan::scan(&root.shown, output, host, &reversed);
        let reached: BTreeSet<&String> = other.stops.iter().collect();
        stops.retain(|stop| reached.contains(stop));
        // Among many guesses that are taken together, one that fails must not hide the others.
        let fails = other.fault.is_some() || other.stops.iter().any(|stop| !known.contains(stop));
        if fails && !(has_many && reversed.len() > 1) {
            return None;
        }
        let theirs = fingerprints(&other.shader);
        let names = own.keys().chain(theirs.keys());
        let names = names.filter(|name| own.get(*name) != theirs.get(*name)).cloned().collect();
        Some(Changed { names, blocks: other.shader.blocks })
    };
    let by_all = if guesses.len() > 1 { changed_by(guesses.keys().collect()) } else { None };
    let tries_each = guesses.len() <= FEW
        || !known.is_empty()
        || by_all.as_ref().is_none_or(|changed| !changed.names.is_empty());
    // Versions exclude each other, so all together try only one of them.
    let alone = guesses
        .iter()
        .rev()
        .filter(|(guess, _)| tries_each || matches!(guess, Guess::NotVersion { .. }));
    for (guess, places) in alone.take(MOST_READINGS) {
        blame(
            &mut first,
            &mut blamed,
            guess,
            places,
            changed_by([guess].into()).unwrap_or_default(),
        );
    }
    if let (Some((guess, places)), Some(changed)) =
        (guesses.iter().rev().nth(if has_many { MOST_READINGS } else { 0 }), by_all)
    {
        blame(&mut first, &mut blamed, guess, places, changed);
    }
    if let Some(stop) = stops.into_iter().next() {
        return Err(stop);
    }
    Ok(first.shader)
}

/// What each name's declarations are like. One that cannot be read is `None`.
fn fingerprints(shader: &Shader) -> BTreeMap<Arc<str>, BTreeSet<(u8, Option<u64>)>> {
    let mut all: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for declared in &shader.blocks {
        let fingerprint = declared.block.as_ref().ok().map(|block| block.fingerprint());
        all.entry(declared.name.clone()).or_default().insert((declared.kind as u8, fingerprint));
    }
    all
}

/// Makes each of the `changed` blocks an error, unless a graver guess has been `blamed` for it.
fn blame(
    reading: &mut Reading,
    blamed: &mut BTreeSet<Arc<str>>,
    guess: &Guess,
    places: &[(usize, Location)],
    changed: Changed,
) {
    // Of the lines that need the guess, the last before a block's end is most likely the one.
    let doubt = |name: &str, end: usize| {
        let before = places.partition_point(|(position, _)| *position < end);
        Err(guess.doubt(name, &places[before.saturating_sub(1)].1).into())
    };
    let names: BTreeSet<_> = changed.names.difference(blamed).cloned().collect();
    let mut hidden = names.clone();
    for (entry, &end) in reading.shader.blocks.iter_mut().zip(&reading.ends) {
        hidden.remove(&entry.name);
        if names.contains(&entry.name) && entry.block.is_ok() {
            entry.block = doubt(&entry.name, end);
        }
    }
    for entry in changed.blocks.into_iter().filter(|entry| hidden.remove(&entry.name)) {
        reading.shader.blocks.push(crate::Entry { block: doubt(&entry.name, 0), ..entry });
    }
    blamed.extend(names);
}
