//! WGSL's layout, as wgpu's shaders read it.

use devices::Wgpu;
use glam_034::{Affine2, Mat2, Vec2, Vec3};
use half::f16;
use ubo_core::{
    Block, DynamicBlock, GlslStruct, Layout, ShaderBlocks, StorageBlock, UniformBlock, Wgsl,
};

use crate::harness::{Suite, Tool};
use crate::shapes::{PARTS, WGSL, WgslCase, part};
use crate::values::{assert_words, fill_by_name};

pub fn add(suite: &mut Suite) {
    for number in 0..PARTS {
        suite.with(Tool::Vulkan(false), &format!("wgpu::shapes::{number}"), move || shapes(number));
    }
    suite.with(
        Tool::Vulkan(false),
        "wgpu::matrices_of_two_rows_and_immediates",
        matrices_of_two_rows_and_immediates,
    );
    suite.with(
        Tool::Vulkan(false),
        "wgpu::a_layout_follows_the_shader",
        a_layout_follows_the_shader,
    );
    suite.with(Tool::Vulkan(false), "wgpu::half_floats", half_floats);
    suite.with(Tool::Vulkan(false), "wgpu::a_shader_writes_a_block", a_shader_writes_a_block);
    suite.with(Tool::WgpuGl, "wgpu_gl::a_shader_writes_a_block", a_shader_writes_a_block);
}

fn shapes(number: usize) {
    let gpu = Wgpu::open().unwrap();
    for WgslCase { facts, typed, encase, .. } in part(WGSL, number) {
        let ((typed, generated), id) = (typed(), facts.id);
        let run = |declarations: &str, bytes: &[u8], words: &[u32], step| {
            let mut bytes = bytes.to_vec();
            bytes.resize(bytes.len().max(typed.schema.min_size()), 0);
            let seen =
                gpu.compute(&format!("{declarations}{}", facts.body), &bytes, &[], words.len());
            assert_words(&seen, words, &format!("{id}, {step}"));
        };
        run(facts.declarations, &typed.bytes, &typed.words, "constant");
        run(
            &generated.unwrap_or_else(|error| panic!("{id}: {error}")),
            &typed.bytes,
            &typed.words,
            "generated",
        );
        if let Some(mut theirs) = encase.map(|pack| pack()) {
            // encase pads a run-time array to the block's alignment, which can add to its length.
            if typed.schema.stride().is_some() {
                assert!(theirs.drain(typed.bytes.len()..).all(|byte| byte == 0), "{id}");
            }
            assert!(theirs == typed.bytes, "{id}: encase differs");
        }

        let schema = ShaderBlocks::from_wgsl(facts.declarations).unwrap().get("b").unwrap();
        assert_eq!(schema, typed.schema, "{id}");
        let mut block = DynamicBlock::new(&schema).unwrap();
        let words = fill_by_name(&mut block, facts.leaves);
        run(facts.declarations, block.bytes(), &words, "by name");
    }
}

/// What a shader with these declarations reads from each of `values`.
fn floats(declarations: &str, values: &[&str], block: &[u8], immediates: &[u8]) -> Vec<f32> {
    let copies =
        values.iter().enumerate().map(|(index, value)| format!("seen[{index}] = f32({value});"));
    let source = format!(
        "{declarations} @group(0) @binding(1) var<storage, read_write> seen: array<f32>;
        @compute @workgroup_size(1) fn main() {{ {} }}",
        copies.collect::<String>()
    );
    Wgpu::open()
        .unwrap()
        .compute(&source, block, immediates, values.len())
        .into_iter()
        .map(f32::from_bits)
        .collect()
}

fn matrices_of_two_rows_and_immediates() {
    #[derive(UniformBlock)]
    #[ubo(layout = "wgsl", backends = "primary")]
    struct Sprite {
        m: Affine2,
        f: f32,
        turn: Mat2,
        v: Vec2,
    }
    #[derive(UniformBlock)]
    #[ubo(layout = "wgsl", push_constant)]
    struct Draw {
        tint: Vec3,
        turn: Mat2,
        gain: f32,
    }
    let sprite = Sprite {
        m: Affine2::from_translation(Vec2::new(1.0, 2.0)),
        f: 3.0,
        turn: Mat2::from_cols_array(&[4.0, 5.0, 6.0, 7.0]),
        v: Vec2::new(8.0, 9.0),
    };
    let draw = Draw { tint: Vec3::splat(10.0), turn: Mat2::ZERO, gain: 11.0 }.to_fixed();
    assert_eq!(draw.len(), 48);
    let declarations = Wgsl::new().uniform::<Sprite>(0, 0).uniform::<Draw>(0, 0).finish().unwrap();
    let values =
        ["sprite.m[2].y", "sprite.f", "sprite.turn[1].x", "sprite.v.y", "draw.tint.z", "draw.gain"];
    assert_eq!(
        floats(&declarations, &values, &sprite.to_fixed(), &draw),
        [2.0, 3.0, 6.0, 9.0, 10.0, 11.0]
    );
}

fn a_layout_follows_the_shader() {
    #[derive(GlslStruct)]
    struct Inner {
        x: f32,
    }
    #[derive(StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Moved {
        is_on: bool,
        inner: Inner,
        hits: u32,
        tail: Vec<f32>,
    }
    let declarations = "struct Inner { @align(16) x: f32 }
        struct Moved { @size(20) hits: atomic<u32>, @align(16) inner: Inner, @align(64) is_on: \
        u32, tail: array<f32> }
        @group(0) @binding(0) var<storage, read_write> b: Moved;";
    let layout: Layout<Moved> = ShaderBlocks::from_wgsl(declarations).unwrap().layout().unwrap();
    let mut bytes = vec![0; layout.size_for(2).max(layout.min_size())];
    layout
        .write(
            &Moved { is_on: true, inner: Inner { x: 2.0 }, hits: 3, tail: vec![4.0, 5.0] },
            &mut bytes,
        )
        .unwrap();
    let values = ["b.is_on", "b.inner.x", "atomicLoad(&b.hits)", "b.tail[1]"];
    assert_eq!(floats(declarations, &values, &bytes, &[]), [1.0, 2.0, 3.0, 5.0]);
}

fn half_floats() {
    #[derive(StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Halves {
        a: f16,
        v: [f16; 3],
        b: f16,
        m: [[f16; 3]; 2],
        c: f32,
    }
    let h = f16::from_f32;
    let halves = Halves {
        a: h(1.0),
        v: [h(2.0); 3],
        b: h(3.0),
        m: [[h(0.0); 3], [h(4.0), h(5.0), h(6.0)]],
        c: 7.0,
    };
    let declarations = Wgsl::new().storage::<Halves>(0, 0).finish().unwrap();
    let values = ["halves.a", "halves.v.z", "halves.b", "halves.m[1].y", "halves.c"];
    assert_eq!(
        floats(&declarations, &values, &halves.to_fixed_vec(), &[]),
        [1.0, 2.0, 3.0, 5.0, 7.0]
    );
}

fn a_shader_writes_a_block() {
    #[derive(StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Input {
        gain: f32,
    }
    #[derive(Debug, PartialEq, StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Output {
        total: f32,
        turn: Mat2,
        tint: Vec3,
    }
    let declarations =
        Wgsl::new().storage::<Input>(0, 0).storage_mut::<Output>(0, 1).finish().unwrap();
    let source = format!(
        "{declarations} @compute @workgroup_size(1) fn main() {{
            output = Output(input.gain, mat2x2f(2, 3, 4, 5), vec3f(6, 7, 8));
        }}"
    );
    let words =
        Wgpu::open().unwrap().compute(&source, &Input { gain: 1.0 }.to_fixed_vec(), &[], 12);
    let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_ne_bytes).collect();
    assert_eq!(
        Output::read_fixed(&bytes).unwrap(),
        Output {
            total: 1.0,
            turn: Mat2::from_cols_array(&[2.0, 3.0, 4.0, 5.0]),
            tint: Vec3::new(6.0, 7.0, 8.0)
        }
    );
}
