//! What a shader cannot tell about itself.
//!
//! An `#if` may ask about an extension, which the driver may or may not have, or about a name that
//! the host left undefined by mistake. The first reading takes each as undefined. Further readings
//! guess the other way, and a block that comes out differently is in doubt.

use crate::includes::{Source, Sources};
use crate::prelude::*;
use crate::{Host, Location, Result, Shader, preprocess, scan};

/// Each guess costs one more reading. Those past this number are only tried all together.
const MOST_READINGS: usize = 16;

/// Up to this many guesses, each is tried alone even if all together change nothing.
const FEW: usize = 4;

pub(crate) const WHAT_DEFINES_TAKES: &str = "the values in `defines(...)` are GLSL text, such as `4`, `float` or a macro \
    of the shader's, and never Rust constants: write the number there";

#[derive(Clone, Debug)]
pub struct Doubt {
    /// Follows "depends on", and ends with the cure.
    pub(crate) cause: Rc<str>,
    /// Whether it is certainly a mistake.
    pub is_error: bool,
}

impl Doubt {
    pub fn about(&self, block: &str) -> String {
        format!("`{block}` depends on {}", self.cause)
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Guess {
    /// That the driver lacks this extension.
    Extension(Rc<str>),
    /// That a name which the host's macro `define` leaves in one `#if` stands for 0.
    HostValue { file: Rc<str>, line: usize, define: Rc<str>, name: Rc<str> },
}

/// Where each guess was needed, with the number of tokens that came before.
pub(crate) type Guesses = BTreeMap<Guess, Vec<(usize, Location)>>;

/// A reading, and for each of its blocks the number of tokens up to its end.
pub(crate) struct Reading {
    pub shader: Shader,
    pub ends: Vec<usize>,
}

pub(crate) fn read(sources: &mut Sources<'_>, root: &Source, host: &Host<'_>) -> Result<Shader> {
    let mut output = preprocess::run(sources, root, host, &BTreeSet::new())?;
    let guesses = core::mem::take(&mut output.guesses);
    let mut first = scan::scan(&root.shown, output, host.is_vulkan)?;
    let own = fingerprints(&first.shader);
    // A reading that fails is one that no driver would compile, so it tells nothing.
    let mut changed_by = |reversed: BTreeSet<&Guess>| -> Option<BTreeSet<Rc<str>>> {
        let output = preprocess::run(sources, root, host, &reversed).ok()?;
        let other = fingerprints(&scan::scan(&root.shown, output, host.is_vulkan).ok()?.shader);
        Some(
            own.keys()
                .chain(other.keys())
                .filter(|name| own.get(*name) != other.get(*name))
                .cloned()
                .collect(),
        )
    };
    // The host's mistakes come first, since they are errors.
    let Some((first_guess, first_places)) = guesses.last_key_value() else {
        return Ok(first.shader);
    };
    let by_all = changed_by(guesses.keys().collect());
    if guesses.len() > 1
        && (guesses.len() <= FEW || by_all.as_ref().is_none_or(|changed| !changed.is_empty()))
    {
        for (guess, places) in guesses.iter().rev().take(MOST_READINGS) {
            blame(&mut first, guess, places, &changed_by([guess].into()).unwrap_or_default());
        }
    }
    blame(&mut first, first_guess, first_places, &by_all.unwrap_or_default());
    for declared in &mut first.shader.blocks {
        if let Some(doubt) = declared.doubt.take_if(|doubt| doubt.is_error) {
            declared.block = Err(doubt.about(&declared.name));
        }
    }
    Ok(first.shader)
}

/// What each name's declarations are like. One that cannot be read is `None`.
fn fingerprints(shader: &Shader) -> BTreeMap<Rc<str>, BTreeSet<(bool, Option<u64>)>> {
    let mut all: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for declared in &shader.blocks {
        let fingerprint = declared.block.as_ref().ok().map(|block| block.fingerprint());
        all.entry(declared.name.clone()).or_default().insert((declared.is_storage, fingerprint));
    }
    all
}

/// Gives each of the `changed` blocks a doubt, unless it has one as grave.
fn blame(
    reading: &mut Reading,
    guess: &Guess,
    places: &[(usize, Location)],
    changed: &BTreeSet<Rc<str>>,
) {
    // Of the lines that need the guess, the last before a block's end is most likely the one.
    let doubt = |end: usize| {
        describe(
            guess,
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

fn describe(guess: &Guess, at: &Location) -> Doubt {
    let cause = match guess {
        Guess::Extension(name) => format!(
            "the extension `{name}`, which {at} asks about, and which a driver may or may not have. It is \
             read as absent. If your drivers have it, write `#extension {name} : require`, or pass it in \
             `defines(...)`; if not, ask about a macro of your own there"
        ),
        Guess::HostValue { define, name, .. } => format!(
            "the condition at {at}, where the value of `{define}` leaves `{name}` undefined, so that it \
             would count as 0: {WHAT_DEFINES_TAKES}"
        ),
    };
    Doubt { cause: cause.into(), is_error: matches!(guess, Guess::HostValue { .. }) }
}
