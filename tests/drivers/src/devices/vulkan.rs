//! Vulkan's layouts, as glslang decorates them and as a device reads them. Each module is valid and
//! stays within the buffers that it is given, which is all that the `unsafe` blocks need.

use std::process::Command;
use std::{env, fs};

use devices::wgpu::naga;
use devices::{Buffer, Dispatch, Vulkan};
use glam_034::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use half::f16;
use ubo_core::{
    Block, DynamicBlock, Glsl, GlslStruct, GlslVersion, Layout, MatchesShader, ShaderBlocks,
    ShaderReader, SourceLanguage, StorageBlock, UniformBlock,
};

use crate::harness::{Suite, Tool};
use crate::shapes::{PARTS, VULKAN, VulkanCase, part};
use crate::values::{assert_words, fill_by_name};

pub fn add(suite: &mut Suite) {
    for number in 0..PARTS {
        suite
            .with(Tool::Vulkan(true), &format!("vulkan::shapes::{number}"), move || shapes(number));
    }
    let tests: [(&str, fn()); 8] = [
        ("a_matrix_means_the_same_in_every_language", a_matrix_means_the_same_in_every_language),
        ("compiled_from_keeps_a_translation", compiled_from_keeps_a_translation),
        ("hlsl_packs_tightly", hlsl_packs_tightly),
        ("the_forms_of_slang", the_forms_of_slang),
        ("pushed_scalar_pointed_to_and_small", pushed_scalar_pointed_to_and_small),
        ("an_address_steps_by_its_blocks_size", an_address_steps_by_its_blocks_size),
        ("the_forms_of_naga", the_forms_of_naga),
        ("lengths_are_the_devices", lengths_are_the_devices),
    ];
    for (name, test) in tests {
        suite.with(Tool::Vulkan(false), &format!("vulkan::{name}"), test);
    }
    suite.with(
        Tool::Vulkan(true),
        "vulkan::generated_glsl_has_the_same_offsets",
        generated_glsl_has_the_same_offsets,
    );
}

fn module(name: &str) -> Vec<u8> {
    fs::read(format!("{}/../shaders/spirv/{name}.spv", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn compile(source: &str) -> Vec<u8> {
    let file = format!(
        "{}/{}.comp",
        env!("CARGO_TARGET_TMPDIR"),
        env::var("UBO_TEST").unwrap().replace(':', "")
    );
    fs::write(&file, source).unwrap();
    let output = Command::new("glslangValidator")
        .args([
            "--auto-map-bindings",
            "--target-env",
            "vulkan1.2",
            &file,
            "-o",
            &format!("{file}.spv"),
        ])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}{source}", String::from_utf8_lossy(&output.stdout));
    fs::read(file + ".spv").unwrap()
}

/// Runs a module whose last binding takes `count` words, and gives those.
fn run(device: &Vulkan, dispatch: Dispatch, count: usize) -> Vec<u32> {
    let seen = device.buffer(&vec![0; 4 * count]).unwrap();
    unsafe {
        device.run(&Dispatch { storage: &[dispatch.storage, &[&seen]].concat(), ..dispatch })
    }
    .unwrap();
    seen.words()
}

fn floats(device: &Vulkan, dispatch: Dispatch, count: usize) -> Vec<f32> {
    run(device, dispatch, count).into_iter().map(f32::from_bits).collect()
}

fn upload<T: Block>(device: &Vulkan, layout: &Layout<T>, value: &T, len: usize) -> Buffer {
    let mut bytes = vec![0; layout.size_for(len)];
    layout.write(value, &mut bytes).unwrap();
    device.buffer(&bytes).unwrap()
}

fn shapes(number: usize) {
    let device = &Vulkan::open().unwrap();
    for VulkanCase { facts, scalar } in part(VULKAN, number) {
        for qualifier in ["std140", "std430", "scalar"] {
            let step = format!("{}, {qualifier}", facts.id);
            let source = format!(
                "#version 450\n#extension GL_EXT_scalar_block_layout : require\n{}
                layout(binding = 1) buffer Seen {{ uint seen[]; }};\n{}",
                facts.declarations.replace("std430", qualifier),
                facts.body
            );
            let module = &compile(&source);
            let [written, compiled] =
                [ShaderBlocks::from_glsl(&source), ShaderBlocks::from_spirv(module)]
                    .map(|blocks| blocks.unwrap().get("Block").unwrap());
            let places = |schema: &ubo_core::Schema| {
                Vec::from_iter(schema.members().iter().map(|member| {
                    (
                        member.name.replace("Block.", ""),
                        member.offset,
                        member.array_stride,
                        member.matrix_stride,
                        member.row_major,
                    )
                }))
            };
            assert_eq!(places(&written), places(&compiled), "{step}");
            if qualifier != "scalar" {
                continue;
            }
            // A module names no layout, so where std430 fits too, it has that layout's end padding.
            let padding = compiled.size_for(3) - written.size_for(3);
            assert!(padding < 32 && (padding == 0 || compiled.stride().is_none()), "{step}");
            let mut block = DynamicBlock::new(&compiled).unwrap();
            let words = fill_by_name(&mut block, facts.leaves);
            let typed = scalar.map(|typed| typed()).map(|typed| (typed.bytes, typed.words));
            for (bytes, words) in typed.into_iter().chain([(block.bytes().into(), words)]) {
                let dispatch = Dispatch {
                    module,
                    storage: &[&device.buffer(&bytes).unwrap()],
                    ..Default::default()
                };
                assert_words(&run(device, dispatch, words.len()), &words, &step);
            }
        }
    }
}

fn a_matrix_means_the_same_in_every_language() {
    #[derive(UniformBlock)]
    #[ubo(layout = "shared")]
    struct Matrices {
        square: Mat4,
        affine: Affine3A,
        by_rows: Affine3A,
        bones: [Mat4; 2],
        spot: Vec4,
        is_on: bool,
    }
    let numbered = |first: f32| {
        Mat4::from_cols_array(&std::array::from_fn(|index| first + (index * index) as f32))
    };
    let [affine, by_rows] = [20.0, 30.0].map(|first| {
        Affine3A::from_cols_array(&std::array::from_fn(|index| first + (index * index) as f32))
    });
    let value = Matrices {
        square: numbered(1.0),
        affine,
        by_rows,
        bones: [numbered(2.0), numbered(3.0)],
        spot: Vec4::new(2.0, 3.0, 5.0, 1.0),
        is_on: true,
    };
    let moved = |by: Affine3A, last| by.transform_point3(value.spot.truncate()).extend(last);
    let expected = [
        value.square * value.spot,
        moved(affine, 1.0),
        moved(by_rows, 0.0),
        value.bones[1] * value.spot,
    ];
    let device = &Vulkan::open().unwrap();
    for name in ["glsl.1.0", "glsl.1.3", "stripped", "hlsl", "slang"] {
        let module = &module(&format!("matrices.{name}"));
        let reader = match name {
            "stripped" => ShaderReader::new().compiled_from(SourceLanguage::Glsl),
            _ => ShaderReader::new(),
        };
        let layout =
            Layout::from_schema(&reader.read_spirv(module).unwrap().at(0, 0).unwrap()).unwrap();
        let dispatch = Dispatch {
            module,
            uniforms: &[&upload(device, &layout, &value, 0)],
            ..Default::default()
        };
        assert_eq!(
            floats(device, dispatch, 16),
            expected.map(|product| product.to_array()).concat(),
            "{name}"
        );
    }
}

fn compiled_from_keeps_a_translation() {
    use SourceLanguage::{Glsl, Hlsl};
    let device = &Vulkan::open().unwrap();
    let view = Mat4::from_translation(Vec3::new(10.0, 20.0, 30.0));
    let cases = [("optimized", Hlsl), ("g0", Hlsl), ("stripped", Hlsl), ("slang", Glsl)];
    for (name, language) in cases {
        let module = &module(&format!("camera.{name}"));
        let blocks = ShaderReader::new().compiled_from(language).read_spirv(module).unwrap();
        let mut block = DynamicBlock::new(&blocks.at(0, 0).unwrap()).unwrap();
        block.set(if language == Glsl { "view" } else { "_m0" }, &view).unwrap();
        let buffer = device.buffer(block.bytes()).unwrap();
        assert_eq!(buffer.words()[12..15], [10.0, 20.0, 30.0].map(f32::to_bits), "{name}");
        let dispatch = Dispatch { module, uniforms: &[&buffer], ..Default::default() };
        assert_eq!(floats(device, dispatch, 4), [11.0, 22.0, 33.0, 1.0], "{name}");
    }
}

fn an_address_steps_by_its_blocks_size() {
    let device = &Vulkan::open().unwrap();
    // The address of three blocks in a row, whose members count up from 1, 101 and 201.
    let three = |blocks: &ShaderBlocks, name: &str, paths: &[&str]| {
        let mut block = DynamicBlock::new(&blocks.get(name).unwrap()).unwrap();
        let bytes = [0.0, 100.0, 200.0].map(|first| {
            for path in paths {
                let count = block.numbers(path).unwrap().len();
                let numbers = (1..=count).map(|index| first + index as f64);
                block.set_numbers(path, &numbers.collect::<Vec<_>>()).unwrap();
            }
            block.bytes().to_vec()
        });
        device.buffer(&bytes.concat()).unwrap().address
    };

    let glsl = &module("pointers");
    let blocks = &ShaderBlocks::from_spirv(glsl).unwrap();
    let mut push = DynamicBlock::new(&blocks.push_constants().unwrap()).unwrap();
    for name in ["Tight", "Usual", "Wide", "Odd", "Single"] {
        push.set(&*name.to_lowercase(), &three(blocks, name, &["weight"])).unwrap();
    }
    push.set("two", &2).unwrap();
    let dispatch = Dispatch { module: glsl, push_bytes: push.bytes(), ..Default::default() };
    assert_eq!(floats(device, dispatch, 5), [101.0, 101.0, 201.0, 201.0, 1.0]);

    let slang = &module("pointers.slang");
    let blocks = &ShaderBlocks::from_spirv(slang).unwrap();
    let mut push = DynamicBlock::new(&blocks.push_constants().unwrap()).unwrap();
    push.set("items", &three(blocks, "Item", &["weight"])).unwrap();
    push.set("joints", &three(blocks, "Joint", &["pose", "rest"])).unwrap();
    push.set("cast", &three(blocks, "Cast", &["color"])).unwrap();
    let dispatch = Dispatch { module: slang, push_bytes: push.bytes(), ..Default::default() };
    assert_eq!(floats(device, dispatch, 4), [201.0, 111.0, 112.0, 102.0]);
}

fn lengths_are_the_devices() {
    let (device, module) = (&Vulkan::open().unwrap(), &module("widths"));
    let blocks = ShaderBlocks::from_spirv(module).unwrap();
    let length = |binding| blocks.at(0, binding).unwrap().members()[0].array_size as u32;
    let seen = run(device, Dispatch { module, ..Default::default() }, 9);
    assert_eq!(Vec::from_iter((1..=9).map(length)), seen);
}

fn hlsl_packs_tightly() {
    ubo_core::include_blocks!("../shaders/spirv/forms.hlsl.spv", only(Tight));
    #[derive(UniformBlock)]
    #[ubo(layout = "shared")]
    struct Fog {
        density: f32,
        color: Vec3,
    }
    let (device, module) = (&Vulkan::open().unwrap(), &module("forms.hlsl"));
    let blocks = ShaderBlocks::from_spirv(module).unwrap();
    let fog = upload(
        device,
        &blocks.layout().unwrap(),
        &Fog { density: 0.0, color: Vec3::new(0.0, 9.0, 0.0) },
        0,
    );
    let tight = upload(
        device,
        &blocks.layout().unwrap(),
        &Tight { near: 1.0, eye: [2.0, 3.0, 4.0], taps: [[5.0, 6.0], [7.0, 8.0]] },
        0,
    );
    assert_eq!(
        floats(device, Dispatch { module, uniforms: &[&fog, &tight], ..Default::default() }, 5),
        [1.0, 2.0, 4.0, 8.0, 9.0]
    );
}

fn the_forms_of_slang() {
    let (device, module) = (&Vulkan::open().unwrap(), &module("forms.slang"));
    let blocks = ShaderBlocks::from_spirv(module).unwrap();
    let filled = |name, values: &[(&str, f32)]| {
        let mut block = DynamicBlock::new(&blocks.get(name).unwrap()).unwrap();
        block.resize(usize::from(block.schema().stride().is_some())).unwrap();
        values.iter().for_each(|(path, value)| block.set(*path, value).unwrap());
        block
    };
    let buffer = |block: DynamicBlock| device.buffer(block.bytes()).unwrap();
    let mut first = filled("Node", &[]);
    first.set("next", &buffer(filled("Node", &[("weight", 3.0)])).address).unwrap();
    let mut push = filled("push", &[("gain", 5.0)]);
    push.set("first", &buffer(first).address).unwrap();
    let dispatch = Dispatch {
        module,
        uniforms: &[
            &buffer(filled("GlobalParams", &[("time", 1.0)])),
            &buffer(filled("Scene", &[("taps[2]", 2.0), ("lights[1].power", 4.0)])),
        ],
        storage: &[
            &buffer(filled("near", &[("near[0].power", 8.0)])),
            &buffer(filled("far", &[("far[0].power", 16.0)])),
        ],
        push_offset: 0,
        push_bytes: push.bytes(),
    };
    assert_eq!(floats(device, dispatch, 2), [31.0, 15.0]);
}

fn the_forms_of_naga() {
    const SOURCE: &str = "
        struct Sprite { place: mat3x2f, depth: f32 }
        @group(0) @binding(0) var<uniform> sprite: Sprite;
        @group(0) @binding(1) var<storage, read_write> seen: array<f32>;
        @compute @workgroup_size(1) fn main() {
            seen[0] = (sprite.place * vec3(0, 0, 1)).y;
            seen[1] = sprite.depth;
        }";
    #[repr(C)]
    #[derive(MatchesShader)]
    #[ubo(binding = 0)]
    struct Sprite {
        place: [Vec2; 3],
        depth: f32,
    }
    #[repr(C)]
    #[derive(MatchesShader)]
    #[ubo(name = "Sprite", binding = 0)]
    struct AsStd140 {
        place: [Vec4; 3],
        depth: f32,
    }
    let parsed = naga::front::wgsl::parse_str(SOURCE).unwrap();
    let mut validator = naga::valid::Validator::new(Default::default(), Default::default());
    let info = validator.validate(&parsed).unwrap();
    let device = &Vulkan::open().unwrap();
    for has_names in [true, false] {
        let mut options = naga::back::spv::Options::default();
        options.flags.set(naga::back::spv::WriterFlags::DEBUG, has_names);
        let words = naga::back::spv::write_vec(&parsed, &info, &options, None).unwrap();
        let module = &Vec::from_iter(words.into_iter().flat_map(u32::to_ne_bytes));
        let blocks = ShaderBlocks::from_spirv(module).unwrap();
        blocks.check::<Sprite>().unwrap();
        blocks.check::<AsStd140>().unwrap_err();
        if !has_names {
            continue;
        }
        let schema = blocks.get("Sprite").unwrap();
        assert_eq!((schema.name(), schema.binding()), ("Sprite", Some(0)));
        blocks.get("seen").unwrap().field::<f32>("seen[1]").unwrap();
        let mut block = DynamicBlock::new(&schema).unwrap();
        block.set("place_col2", &Vec2::new(1.0, 2.0)).unwrap();
        block.set("depth", &3.0_f32).unwrap();
        let buffer = device.buffer(block.bytes()).unwrap();
        let dispatch = Dispatch { module, uniforms: &[&buffer], ..Default::default() };
        assert_eq!(floats(device, dispatch, 2), [2.0, 3.0]);
    }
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
