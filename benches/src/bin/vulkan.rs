//! Vulkan's constant layouts against a copy, and the SPIR-V reader against spirq.

use std::hint::black_box;

use glam::{Mat4, Vec2, Vec3, Vec4};
use ubo_benches::{copy, heading, row};
use ubo_core::{Block, GlslStruct, ShaderBlocks, StorageBlock, UniformBlock};

#[derive(Clone, Default, GlslStruct)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
}

#[derive(StorageBlock)]
#[ubo(layout = "scalar")]
struct Scalar {
    vertices: Vec<Vertex>,
}

#[derive(StorageBlock)]
#[ubo(layout = "std430")]
struct Std430 {
    vertices: Vec<Vertex>,
}

#[derive(Clone, Copy, Default, UniformBlock)]
#[ubo(push_constant)]
#[repr(C)]
struct Draw {
    model: Mat4,
    tint: Vec4,
    origin: Vec3,
    id: u32,
}

#[derive(UniformBlock)]
#[ubo(push_constant)]
struct Push {
    w: [f32; 5],
    gain: f32,
    first: u64,
}

fn vertices(layout: &str, block: impl Block) {
    let mut out = block.to_fixed_vec();
    let mut theirs = copy(out.len());
    // One contender's turn evicts the other's bytes, so a single copy would time a cold cache.
    row(
        &format!("100,000 vertices, {layout}, 8 times"),
        "`memcpy`",
        || (0..8).for_each(|_| black_box(&block).write_fixed(black_box(&mut out)).unwrap()),
        || (0..8).for_each(|_| theirs()),
    );
}

fn main() {
    heading("Vulkan:");
    vertices("scalar", Scalar { vertices: vec![Vertex::default(); 100_000] });
    vertices("std430", Std430 { vertices: vec![Vertex::default(); 100_000] });

    let draw = Draw::default();
    row(
        "`to_fixed` of push constants",
        "a `repr(C)` copy",
        || _ = black_box(black_box(&draw).to_fixed()),
        || _ = black_box(*black_box(&draw)),
    );

    let module = &include_bytes!("../../../tests/shaders/spirv/features.spv")[..];
    row(
        "`from_spirv` and one `layout`",
        "spirq",
        || drop(ShaderBlocks::from_spirv(black_box(module)).unwrap().layout::<Push>().unwrap()),
        || {
            drop(
                spirq::ReflectConfig::new()
                    .spv(black_box(module))
                    .ref_all_rscs(true)
                    .reflect()
                    .unwrap(),
            )
        },
    );
}
