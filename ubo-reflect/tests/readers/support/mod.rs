//! What the tests of all readers share: ways to pick a block out of a `Shader`, to list its
//! members, and to check an error. `host` builds the options of a read, and `tree` puts files on
//! disk.

mod host;
mod tree;

use ubo_reflect::{
    Cures, Declaration, DeclaredBlock, Entry, FaultKind, Record, Result, Search, Shader, Wanted,
};

pub use host::HostOptions;
pub use tree::FileTree;

/// The bytes of a file in tests/shaders/spirv, which has Vulkan shaders and their compiled modules.
pub fn vulkan_file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../tests/shaders/spirv/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// All the blocks or structs that `wanted` finds.
pub fn find_all(shader: &Shader, wanted: Wanted) -> Result<Vec<Entry<Result<DeclaredBlock>>>> {
    Ok(match shader.search(wanted)? {
        Search::Blocks(found) => {
            found.hits.iter().map(|hit| shader.blocks[hit.index].clone()).collect()
        }
        Search::Struct(uses) => uses,
    })
}

/// The one block or struct that `name` finds. A shader may repeat it, but the copies have to agree.
pub fn entry(shader: &Shader, name: &str) -> Result<Entry<DeclaredBlock>> {
    let entries = find_all(shader, Wanted::named(name))?;
    let first = entries[0].with_block(entries[0].block.clone()?);
    for other in &entries[1..] {
        assert_eq!(other.block.clone()?.fingerprint(), first.block.fingerprint(), "{name}");
        assert_eq!((other.set, other.binding), (first.set, first.binding), "{name}");
    }
    Ok(first)
}

/// The block of [`entry`].
pub fn block(shader: &Shader, name: &str) -> Result<DeclaredBlock> {
    entry(shader, name).map(|entry| entry.block)
}

/// Each member at any depth that is no struct, with its path and its offset from the start of
/// `record`. An array is listed by its first element, as in `lights[0].color`.
pub fn flattened(record: &Record) -> Vec<(String, usize)> {
    let of_member = |member: &Declaration| {
        let path = format!("{}{}", member.name, "[0]".repeat(member.ty.lengths().count()));
        let start = member.spacing.offset;
        let Some(inner) = member.inner_record() else { return vec![(path, start)] };
        let inside = flattened(inner).into_iter();
        inside.map(|(rest, offset)| (format!("{path}.{rest}"), start + offset)).collect()
    };
    record.members.iter().flat_map(of_member).collect()
}

/// Asserts that `outcome` is an error of this kind, and that its message, as `ShaderReader` would
/// word it, has all the `phrases`.
#[track_caller]
pub fn assert_error<T>(outcome: Result<T>, kind: FaultKind, phrases: &[&str]) {
    let fault = outcome.map(drop).unwrap_err();
    let message = fault.worded(Cures::LIBRARY).to_string();
    assert_eq!(fault.kind(), kind, "{message}");
    for phrase in phrases {
        assert!(message.contains(phrase), "no {phrase:?} in: {message}");
    }
}
