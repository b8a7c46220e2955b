//! Which forms of WGSL wgpu's OpenGL back end misreads. docs/platforms.md lists them, so a failure
//! here after an update of wgpu means that the list is out of date.

use devices::Wgpu;
use ubo_core::{DynamicBlock, ShaderBlocks};

use crate::harness::{Suite, Tool};
use crate::shapes::{PARTS, WGSL, WgslCase, part};
use crate::values::{assert_words, fill_by_name};

pub fn add(suite: &mut Suite) {
    for number in 0..PARTS {
        suite.with(Tool::WgpuGl, &format!("wgpu_gl::shapes::{number}"), move || shapes(number));
    }
    suite.with(Tool::Vulkan(false), "wgpu::forms", || forms(0));
    suite.with(Tool::WgpuGl, "wgpu_gl::forms", || forms(1));
}

/// The back end reads every shape as plain std140 or std430. So a struct's bytes are read rightly
/// exactly when they are those bytes too.
fn shapes(number: usize) {
    let gpu = Wgpu::open().unwrap();
    for WgslCase { facts, typed, plain_glsl, .. } in part(WGSL, number) {
        let (typed, _) = typed();
        let plain = ShaderBlocks::from_glsl(plain_glsl).unwrap().get("Block").unwrap();
        let len = plain.size_for(3).max(typed.bytes.len()).max(typed.schema.min_size());
        let read = |bytes: &[u8], count| {
            let mut bytes = bytes.to_vec();
            bytes.resize(len, 0);
            gpu.compute(&format!("{}{}", facts.declarations, facts.body), &bytes, &[], count)
        };
        let [mut plain, mut ours] =
            [&plain, &typed.schema].map(|schema| DynamicBlock::new(schema).unwrap());
        let words = fill_by_name(&mut plain, facts.leaves);
        assert_words(&read(plain.bytes(), words.len()), &words, facts.id);

        fill_by_name(&mut ours, facts.leaves);
        if plain.bytes().iter().zip(ours.bytes()).all(|(plain, ours)| plain == ours) {
            assert_words(&read(&typed.bytes, words.len()), &typed.words, facts.id);
        }
    }
}

/// An address space, the block's members, a scalar among them, its offset by WGSL's specification,
/// and the offset that the OpenGL back end reads.
const FORMS: &[(&str, &str, &str, [u32; 2])] = &[
    // A matrix of two rows.
    ("uniform", "m: mat2x2f", "m[1].x", [8, 16]),
    ("uniform", "m: mat3x2f, x: f32", "x", [24, 48]),
    ("uniform", "m: array<mat4x2f, 2>", "m[1][0].x", [32, 64]),
    ("uniform", "m: mat2x3f, x: f32", "x", [32, 32]),
    ("storage", "m: mat3x2f, x: f32", "x", [24, 24]),
    ("immediate", "m: mat3x2f, x: f32", "x", [24, 24]),
    ("immediate", "m: mat3x2f, x: f32", "m[2].y", [20, 20]),
    ("immediate", "m: mat3x3f, x: f32", "m[2].y", [36, 36]),
    ("immediate", "a: f32, v: vec3f, s: Small", "s.x", [28, 28]),
    // An attribute that moves a member or an element.
    ("uniform", "@size(16) a: f32, x: f32", "x", [16, 4]),
    ("uniform", "a: f32, @align(16) x: f32", "x", [16, 4]),
    ("uniform", "a: f32, @align(32) s: Small", "s.x", [32, 16]),
    ("storage", "@size(16) a: f32, x: f32", "x", [16, 4]),
    ("storage", "a: f32, @align(16) s: Small", "s.x", [16, 4]),
    ("storage", "s: array<Padded, 2>", "s[1].x", [16, 4]),
    ("immediate", "@size(28) a: f32, x: f32", "x", [28, 4]),
    ("immediate", "a: f32, @align(16) x: f32", "x", [16, 4]),
    // The cures that our errors offer for a uniform.
    ("uniform", "a: f32, @align(16) s: Small", "s.x", [16, 16]),
    ("uniform", "@size(16) a: f32, s: Small", "s.x", [16, 16]),
    ("uniform", "@size(16) s: Small, x: f32", "x", [16, 16]),
    ("uniform", "s: array<Padded, 2>", "s[1].x", [16, 16]),
];

/// `column` picks the offsets to expect.
fn forms(column: usize) {
    let gpu = Wgpu::open().unwrap();
    let offsets: Vec<u8> = (0..32).flat_map(|word| (4.0 * word as f32).to_ne_bytes()).collect();
    let misread = FORMS.iter().filter_map(|&(space, members, scalar, expected)| {
        let (variables, unused) = match space {
            "immediate" => ("var<uniform> unused: vec4f; var<immediate>".into(), "_ = unused;"),
            _ => (format!("var<{space}>"), ""),
        };
        let source = format!(
            "struct Small {{ x: f32 }} struct Padded {{ @size(16) x: f32 }} struct B {{ {members} }}
            @group(0) @binding(0) {variables} b: B;
            @group(0) @binding(1) var<storage, read_write> seen: u32;
            @compute @workgroup_size(1) fn main() {{ {unused} seen = u32(b.{scalar}); }}"
        );
        let pushed = ShaderBlocks::from_wgsl(&source).unwrap().push_constants();
        let immediates = &offsets[..pushed.map_or(0, |schema| schema.size())];
        let seen = gpu.compute(&source, &offsets, immediates, 1)[0];
        (seen != expected[column]).then_some((space, members, scalar, seen))
    });
    assert_eq!(misread.collect::<Vec<_>>(), []);
}
