//! The SPIR-V reader. Its input is either a real compiler's module, which tests/shaders/spirv/build
//! makes, or a module that `assembler` puts together.

mod assembler;
mod codes;
mod compilers;
mod constants;
mod costs;
mod damage;
mod matrices;
mod names;
mod pointers;

use ubo_layout::Language;
use ubo_reflect::{DeclaredBlock, Disk, ReadOptions, Result, Shader, Wanted};

use crate::support::{find_all, vulkan_file as file};

fn read(bytes: &[u8], options: &ReadOptions) -> Result<Shader> {
    ubo_reflect::read_bytes(&mut Disk::default(), Language::SpirV, bytes, options)
}

/// Reads `name`.spv of tests/shaders/spirv, with no options.
fn module(name: &str) -> Shader {
    read(&file(&format!("{name}.spv")), &ReadOptions::default()).unwrap()
}

/// The one block or struct that `name` finds.
fn get(shader: &Shader, name: &str) -> Result<DeclaredBlock> {
    let found = find_all(shader, Wanted::named(name))?;
    assert_eq!(found.len(), 1, "{name}");
    found[0].block.clone()
}

/// The first block at `binding`, in any set.
fn bound(shader: &Shader, binding: u32) -> Result<DeclaredBlock> {
    shader.blocks.iter().find(|entry| entry.binding == Some(binding)).unwrap().block.clone()
}

/// The members of `block` and their offsets, as in `float near@0, row_major mat4 view@16`.
fn members(block: Result<DeclaredBlock>) -> String {
    let block = block.unwrap();
    let each = block.members.iter().map(|member| {
        let axis = if member.spacing.row_major { "row_major " } else { "" };
        format!("{axis}{}@{}", member.spelled(Language::Glsl), member.spacing.offset)
    });
    each.collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T>, phrase: &str) {
    let message = format!("{:?}", outcome.map(drop).unwrap_err());
    assert!(message.contains(phrase), "no {phrase:?} in: {message}");
}
