//! What only Vulkan has: push constants, the scalar layout, pointers, and 8-bit and 16-bit types.

use devices::{Dispatch, Vulkan};
use glam_034::{Vec2, Vec3, Vec4};
use half::f16;
use ubo_core::{
    Block, Glsl, GlslStruct, GlslVersion, Layout, ShaderBlocks, StorageBlock, UniformBlock,
};

use super::{compile, floats, module};
use crate::harness::{Suite, Tool};

pub fn add(suite: &mut Suite) {
    suite.with(
        Tool::Vulkan(false),
        "vulkan::pushed_scalar_pointed_to_and_small",
        pushed_scalar_pointed_to_and_small,
    );
    suite.with(
        Tool::Vulkan(true),
        "vulkan::generated_glsl_has_the_same_offsets",
        generated_glsl_has_the_same_offsets,
    );
}

#[derive(Clone, Copy, GlslStruct)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
}

#[derive(Clone, Copy, GlslStruct)]
struct Tagged {
    tag: u64,
    weight: f32,
}

#[derive(StorageBlock)]
#[ubo(layout = "scalar", shader = "../shaders/spirv/features.spv")]
struct Mesh {
    one: Tagged,
    after: f32,
    two: [Tagged; 2],
    last: f32,
    vertices: Vec<Vertex>,
}

#[derive(StorageBlock)]
#[ubo(shader = "../shaders/spirv/features.comp")]
struct Node {
    next: u64,
    weight: f32,
}

#[derive(UniformBlock)]
#[ubo(push_constant, shader = "../shaders/spirv/features.comp")]
struct Pushed {
    #[ubo(offset = 16)]
    w: [f32; 5],
    gain: f32,
    first: u64,
}

#[derive(UniformBlock)]
#[ubo(layout = "std430", shader = "../shaders/spirv/features.spv")]
struct Small {
    a: f16,
    #[ubo(narrow)]
    b: u8,
    c: f32,
    #[ubo(narrow)]
    d: [i16; 3],
    e: [[f16; 3]; 2],
    #[ubo(narrow, array)]
    f: [i8; 3],
    g: i64,
}

#[derive(StorageBlock)]
#[ubo(shader = "../shaders/spirv/features.comp")]
struct Falling {
    low: Vec4,
    high: Vec4,
}

fn pushed_scalar_pointed_to_and_small() {
    let (device, h) = (&Vulkan::open().unwrap(), f16::from_f32);
    let buffer = |bytes: Vec<u8>| device.buffer(&bytes).unwrap();
    let next = buffer(Node { next: 0, weight: 4.0 }.to_fixed_vec()).address;
    let first = buffer(Node { next, weight: 3.0 }.to_fixed_vec()).address;
    let pushed = Pushed { w: [0.0, 0.0, 0.0, 0.0, 1.0], gain: 2.0, first }.to_fixed();
    let range = Layout::<Pushed>::fixed().range();
    assert_eq!(range, 16..48);
    let small = Small {
        a: h(5.0),
        b: 6,
        c: 7.0,
        d: [0, 0, -8],
        e: [[h(0.0); 3], [h(0.0), h(0.0), h(9.0)]],
        f: [0, 0, -10],
        g: -11 << 32,
    };
    let vertex = |y| Vertex { position: Vec3::ZERO, normal: Vec3::Y * y, uv: Vec2::Y * y };
    let tagged = |weight| Tagged { tag: 12 << 32, weight };
    let mesh = Mesh {
        one: tagged(0.0),
        after: 13.0,
        two: [tagged(0.0), tagged(14.0)],
        last: 15.0,
        vertices: vec![vertex(0.0), vertex(16.0), vertex(17.0)],
    };
    let dispatch = Dispatch {
        module: &module("features"),
        uniforms: &[&buffer(small.to_fixed_vec())],
        storage: &[
            &buffer(mesh.to_fixed_vec()),
            &buffer(Falling { low: Vec4::X * 19.0, high: Vec4::X * 18.0 }.to_fixed_vec()),
        ],
        push_offset: range.start,
        push_bytes: &pushed[range],
    };
    let expected = [1, 2, 3, 4, 5, 6, 7, -8, 9, -10, -11, 12, 13, 14, 15, 16, 17, 3, 18, 19];
    assert_eq!(floats(device, dispatch, 20), expected.map(|number| number as f32));
}

fn generated_glsl_has_the_same_offsets() {
    let glsl = || Glsl::new(GlslVersion::Core(450));
    let blocks = |glsl: Glsl| {
        ShaderBlocks::from_spirv(&compile(&format!(
            "#version 450\n{}void main() {{}}",
            glsl.finish().unwrap()
        )))
        .unwrap()
    };
    blocks(glsl().uniform::<Pushed>()).check::<Pushed>().unwrap();
    blocks(glsl().uniform::<Small>()).check::<Small>().unwrap();
    blocks(glsl().storage::<Mesh>()).check::<Mesh>().unwrap();
}
