//! Rust structs and schemas against Vulkan's shaders, as GLSL text and as SPIR-V modules, with no
//! device. The expected offsets are the decorations that real compilers wrote. The readers
//! themselves are tested in ubo-reflect.

mod compilers;
mod damage;
mod features;
mod finding;
mod lengths;
mod nameless;
mod pointers;

use ubo_core::{Error, Schema, ShaderBlocks};

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../tests/shaders/spirv/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The blocks of `name`.spv in tests/shaders/spirv.
fn module(name: &str) -> ShaderBlocks {
    ShaderBlocks::from_spirv(&file(&format!("{name}.spv"))).unwrap()
}

/// The blocks of a shader, read from its text and from its module.
fn both(name: &str) -> [ShaderBlocks; 2] {
    [
        ShaderBlocks::from_glsl(&String::from_utf8(file(&format!("{name}.comp"))).unwrap())
            .unwrap(),
        module(name),
    ]
}

fn offsets(schema: Result<Schema, Error>) -> Vec<usize> {
    schema.unwrap().members().iter().map(|member| member.offset).collect()
}
