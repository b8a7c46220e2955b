//! What must hold of any reading of a text, in GLSL and in WGSL.

use ubo_layout::Language;
use ubo_reflect::{Cures, Result, Shader, Wanted};

/// Each member has a type's name and no empty array, and each fault has words.
pub fn check(language: Language, reading: Result<Shader>) {
    let faults = match reading {
        Err(fault) => vec![fault],
        Ok(shader) => {
            let entries = || shader.blocks.iter().chain(&shader.structs);
            for member in entries().flat_map(|entry| &entry.block).flat_map(|it| &it.members) {
                assert!(!member.ty.name(language).is_empty());
                assert!(member.ty.lengths().all(|len| len != Some(0)));
            }
            let unread = entries().filter_map(|entry| entry.block.clone().err());
            unread.chain(shader.search(Wanted::named("Light")).err()).collect()
        }
    };
    assert!(faults.iter().all(|fault| !fault.worded(Cures::LIBRARY).to_string().is_empty()));
}
