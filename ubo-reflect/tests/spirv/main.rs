//! The SPIR-V reader. The modules are compilers' output, from tests/shaders/spirv/build, or are
//! put together here.

mod assembler;
mod constants;
mod costs;
mod damage;
mod matrices;
mod names;
mod pointers;

use ubo_layout::Language;
use ubo_reflect::{DeclaredBlock, Disk, ReadOptions, Result, Search, Shader, Wanted};

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../tests/shaders/spirv/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read(bytes: &[u8], options: &ReadOptions) -> Result<Shader> {
    ubo_reflect::read_bytes(&mut Disk::default(), Language::SpirV, bytes, options)
}

fn module(name: &str) -> Shader {
    read(&file(&format!("{name}.spv")), &ReadOptions::default()).unwrap()
}

/// The one block or struct that `name` finds.
fn get(shader: &Shader, name: &str) -> Result<DeclaredBlock> {
    let found = match shader.search(Wanted::named(name))? {
        Search::Blocks(found) => {
            found.hits.iter().map(|hit| shader.blocks[hit.index].clone()).collect()
        }
        Search::Struct(uses) => uses,
    };
    assert_eq!(found.len(), 1, "{name}");
    found[0].block.clone()
}

fn bound(shader: &Shader, binding: u32) -> Result<DeclaredBlock> {
    shader.blocks.iter().find(|entry| entry.binding == Some(binding)).unwrap().block.clone()
}

/// As in `float near@0, row_major mat4 view@16`.
fn members(block: Result<DeclaredBlock>) -> String {
    let block = block.unwrap();
    let each = block.members.iter().map(|member| {
        let axis = if member.spacing.row_major { "row_major " } else { "" };
        format!("{axis}{}@{}", member.spelled(Language::Glsl), member.spacing.offset)
    });
    each.collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T>, part: &str) {
    let message = format!("{:?}", outcome.map(drop).unwrap_err());
    assert!(message.contains(part), "no {part:?} in: {message}");
}
