//! Refuses a block that naga_oil and a preprocessor that follows C would lay out differently.
//!
//! Nothing in a file says which of the two reads it. So a shader with a line that they read
//! differently is read once in each way, unless naga_oil could not compose it at all.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use ubo_layout::shown;

use super::dialects::Quirk;
use super::errors::Error;
use crate::block::DeclaredBlock;
use crate::entry::Entry;
use crate::fault::{FaultKind, Result};
use crate::location::Location;
use crate::shader::Shader;

/// By name, what the last of a shader's own `#define`s gives in naga_oil. See
/// `Line::define_in_naga_oil`.
pub(super) type Hoisted = HashMap<String, Option<String>>;

#[derive(Clone, Copy)]
pub(super) enum Dialect<'a> {
    C,
    NagaOil(&'a Hoisted),
}

/// What one reading shows about how naga_oil would take the shader.
#[derive(Default)]
pub(super) struct Signs {
    /// The first line of each kind that it reads in its own way.
    pub quirks: BTreeMap<Quirk, Location>,
    pub hoisted: Hoisted,
    /// Whether an option or an `#include` says that the engine has its own preprocessor.
    pub follows_c: bool,
    /// Whether naga_oil would stop with an error.
    pub is_refused: bool,
}

/// Makes an error of each block and struct of `shader` that differs in `by_naga_oil`. One that only
/// a single reading has cannot be misread.
pub(super) fn refuse_differences(shader: &mut Shader, by_naga_oil: &Shader, signs: &Signs) {
    let each = signs.quirks.iter().map(|(quirk, at)| {
        let (behaviour, cure) = quirk.explained();
        format!("At {at}, naga_oil {behaviour}: {cure}.")
    });
    let quirks: Arc<str> = each.collect::<Vec<_>>().join(" ").into();
    compare(&mut shader.blocks, &by_naga_oil.blocks, &quirks);
    compare(&mut shader.structs, &by_naga_oil.structs, &quirks);
}

fn compare(
    ours: &mut [Entry<Result<DeclaredBlock>>],
    theirs: &[Entry<Result<DeclaredBlock>>],
    quirks: &Arc<str>,
) {
    let key = |entry: &Entry<_>| entry.instance.clone().unwrap_or_else(|| entry.name.clone());
    // Of two errors only the kinds are compared, since either one refuses the block.
    let outline = |entry: &Entry<Result<DeclaredBlock>>| match &entry.block {
        Ok(block) => Ok((block.fingerprint(), entry.kind, entry.elements)),
        Err(fault) => Err(fault.kind()),
    };
    let theirs: HashMap<_, _> = theirs.iter().map(|entry| (key(entry), entry)).collect();
    for entry in ours {
        let Some(other) = theirs.get(&key(entry)) else { continue };
        entry.set = entry.set.filter(|_| entry.set == other.set);
        entry.binding = entry.binding.filter(|_| entry.binding == other.binding);
        if outline(entry) != outline(other) {
            let (name, at, quirks) = (shown(&entry.name), entry.at.clone(), quirks.clone());
            let error = match entry.block.clone() {
                Ok(_) => Error::ComposersDiffer { name, at, quirks },
                Err(cause) if cause.kind() == FaultKind::Disputed => continue,
                Err(cause) => Error::OnlyInC { cause, quirks },
            };
            entry.block = Err(error.into());
        }
    }
}
