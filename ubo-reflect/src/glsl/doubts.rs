//! Finds the blocks that rest on a guess. Further readings guess the other way, and a block that comes
//! out differently is in doubt. An `#error` counts only if no reading avoids it.

use crate::{Kind, Location};

use crate::glsl::guess::{Guess, Reversed};
use crate::glsl::preprocess::{self, Source, Sources};
use crate::glsl::scan::{self, Reading};
use crate::glsl::{Host, Result, Shader};
use crate::prelude::*;

/// Each guess costs one more reading. Those past this number are only tried all together.
const MOST_READINGS: usize = 16;

/// Up to this many guesses, each is tried alone even if all together change nothing.
const FEW: usize = 4;

pub(crate) fn read(sources: &mut Sources<'_>, root: &Source, host: &Host<'_>) -> Result<Shader> {
    let mut output = preprocess::run(sources, root, host, &Reversed::new())?;
    let host = &Host { is_vulkan: host.is_vulkan || scan::is_for_vulkan(&output.tokens), ..*host };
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
    let has_many = guesses.len() > MOST_READINGS;

    // A reading that fails is one that no driver would compile, so it tells nothing.
    let mut changed_by = |reversed: Reversed<'_>| -> Option<BTreeSet<Arc<str>>> {
        let output = preprocess::run(sources, root, host, &reversed).ok()?;
        let other = scan::scan(&root.shown, output, host, &reversed);
        let reached: BTreeSet<&String> = other.stops.iter().collect();
        stops.retain(|stop| reached.contains(stop));
        // Among many guesses that are taken together, one that fails must not hide the others.
        let fails = other.fault.is_some() || other.stops.iter().any(|stop| !known.contains(stop));
        if fails && !(has_many && reversed.len() > 1) {
            return None;
        }
        let other = fingerprints(&other.shader);
        Some(
            own.keys()
                .chain(other.keys())
                .filter(|name| own.get(*name) != other.get(*name))
                .cloned()
                .collect(),
        )
    };
    let by_all = if guesses.len() > 1 { changed_by(guesses.keys().collect()) } else { None };
    let tries_each = guesses.len() <= FEW
        || !known.is_empty()
        || by_all.as_ref().is_none_or(|changed| !changed.is_empty());
    // Versions exclude each other, so all together try only one of them.
    let alone = guesses
        .iter()
        .rev()
        .filter(|(guess, _)| tries_each || matches!(guess, Guess::NotVersion { .. }));
    for (guess, places) in alone.take(MOST_READINGS) {
        blame(&mut first, guess, places, &changed_by([guess].into()).unwrap_or_default());
    }
    if let (Some((guess, places)), Some(changed)) =
        (guesses.iter().rev().nth(if has_many { MOST_READINGS } else { 0 }), by_all)
    {
        blame(&mut first, guess, places, &changed);
    }
    if let Some(stop) = stops.into_iter().next() {
        return Err(stop);
    }
    for declared in &mut first.shader.blocks {
        if let Some(doubt) = declared.doubt.take_if(|doubt| doubt.is_error) {
            declared.block = Err(doubt.about(&declared.name));
        }
    }
    Ok(first.shader)
}

/// What each name's declarations are like. One that cannot be read is `None`.
fn fingerprints(shader: &Shader) -> BTreeMap<Arc<str>, BTreeSet<(Kind, Option<u64>)>> {
    let mut all: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for declared in &shader.blocks {
        let fingerprint = declared.block.as_ref().ok().map(|block| block.fingerprint());
        all.entry(declared.name.clone()).or_default().insert((declared.kind, fingerprint));
    }
    all
}

/// Gives each of the `changed` blocks a doubt, unless it has one as grave.
fn blame(
    reading: &mut Reading,
    guess: &Guess,
    places: &[(usize, Location)],
    changed: &BTreeSet<Arc<str>>,
) {
    // Of the lines that need the guess, the last before a block's end is most likely the one.
    let doubt = |end: usize| {
        guess.doubt(
            &places[places.partition_point(|(position, _)| *position < end).saturating_sub(1)].1,
        )
    };
    let mut hidden = changed.clone();
    for (declared, &end) in reading.shader.blocks.iter_mut().zip(&reading.ends) {
        hidden.remove(&declared.name);
        if changed.contains(&declared.name) {
            let doubt = doubt(end);
            if declared.doubt.as_ref().is_none_or(|old| doubt.is_error && !old.is_error) {
                declared.doubt = Some(doubt);
            }
        }
    }
    for name in hidden {
        reading.shader.hidden.entry(name).or_insert_with(|| doubt(0));
    }
}
