//! Refuses a block that naga_oil and a preprocessor that follows C would lay out differently.
//!
//! ```wgsl
//! #ifndef N
//! #define N 4
//! #endif
//! struct Taps { taps: array<vec4f, #{N}> }
//! ```
//!
//! If the host defines `N` as 16, C's preprocessor gives 16 taps. naga_oil gives 4, since it
//! applies each `#define` whatever the conditions around it.
//!
//! Nothing in a file says which of the two reads it. So a shader with a line that they take
//! differently is read once in each way, unless naga_oil could not compose it at all. This file
//! compares the two results, and `dialects` knows the lines.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use ubo_layout::shown;

use super::dialects::Quirk;
use super::errors::WgslError;
use crate::block::DeclaredBlock;
use crate::entry::Entry;
use crate::fault::{FaultKind, Result};
use crate::location::Location;
use crate::shader::Shader;

/// The `#define`s that naga_oil lifts out of a shader's own text and applies to all of it: for each
/// name, the last one's value. That is `None` if it is no plain integer or `bool`. See
/// `DirectiveLine::define_in_naga_oil`.
pub(super) type HoistedDefines = HashMap<String, Option<String>>;

/// How one reading takes `#` lines.
#[derive(Clone, Copy)]
pub(super) enum DirectiveDialect<'a> {
    /// As C's preprocessor does.
    C,
    /// As naga_oil does, with the defines that the first reading collected.
    NagaOil(&'a HoistedDefines),
}

/// What one reading shows about how naga_oil would take the shader.
#[derive(Default)]
pub(super) struct NagaOilSigns {
    /// The first line of each kind that naga_oil reads otherwise than C.
    pub quirks: BTreeMap<Quirk, Location>,
    pub hoisted: HoistedDefines,
    /// Whether an option or an `#include` says that the engine has its own preprocessor.
    pub follows_c: bool,
    /// Whether naga_oil would stop with an error.
    pub is_refused: bool,
}

/// Makes an error of each block and struct of `shader` that differs in `by_naga_oil`. One that only
/// a single reading has is left alone, since it has only one layout.
pub(super) fn refuse_differences(shader: &mut Shader, by_naga_oil: &Shader, signs: &NagaOilSigns) {
    let sentences = signs.quirks.iter().map(|(quirk, at)| {
        let (behaviour, cure) = quirk.explained();
        format!("At {at}, naga_oil {behaviour}: {cure}.")
    });
    let quirks: Arc<str> = sentences.collect::<Vec<_>>().join(" ").into();
    compare(&mut shader.blocks, &by_naga_oil.blocks, &quirks);
    compare(&mut shader.structs, &by_naga_oil.structs, &quirks);
}

/// Compares the entries of C's reading, `ours`, with those of the same variable or name in
/// naga_oil's. A set or a binding that differs becomes unknown. `quirks` explains the difference in
/// messages.
fn compare(
    ours: &mut [Entry<Result<DeclaredBlock>>],
    theirs: &[Entry<Result<DeclaredBlock>>],
    quirks: &Arc<str>,
) {
    let key = |entry: &Entry<_>| entry.instance.clone().unwrap_or_else(|| entry.name.clone());
    // Of two errors only the kinds are compared, since either one refuses the block.
    let summary = |entry: &Entry<Result<DeclaredBlock>>| match &entry.block {
        Ok(block) => Ok((block.fingerprint(), entry.kind, entry.elements)),
        Err(fault) => Err(fault.kind()),
    };

    let theirs: HashMap<_, _> = theirs.iter().map(|entry| (key(entry), entry)).collect();
    for entry in ours {
        let Some(other) = theirs.get(&key(entry)) else { continue };
        entry.set = entry.set.filter(|_| entry.set == other.set);
        entry.binding = entry.binding.filter(|_| entry.binding == other.binding);
        if summary(entry) != summary(other) {
            let (name, at, quirks) = (shown(&entry.name), entry.at.clone(), quirks.clone());
            let error = match entry.block.clone() {
                Ok(_) => WgslError::ComposersDiffer { name, at, quirks },
                Err(cause) if cause.kind() == FaultKind::Disputed => continue,
                Err(cause) => WgslError::OnlyInC { cause, quirks },
            };
            entry.block = Err(error.into());
        }
    }
}
