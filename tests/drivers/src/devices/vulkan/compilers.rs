//! Modules from each compiler: a device reads each value from where ubo found its member.

use devices::wgpu::naga;
use devices::{Dispatch, Vulkan};
use glam_034::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use ubo_core::{
    DynamicBlock, Layout, MatchesShader, ShaderBlocks, ShaderReader, SourceLanguage, UniformBlock,
};

use super::{floats, module, run, upload};
use crate::harness::{Suite, Tool};

pub fn add(suite: &mut Suite) {
    let tests: [(&str, fn()); 7] = [
        ("a_matrix_means_the_same_in_every_language", a_matrix_means_the_same_in_every_language),
        ("compiled_from_keeps_a_translation", compiled_from_keeps_a_translation),
        ("an_address_steps_by_its_blocks_size", an_address_steps_by_its_blocks_size),
        ("lengths_are_the_devices", lengths_are_the_devices),
        ("hlsl_packs_tightly", hlsl_packs_tightly),
        ("the_forms_of_slang", the_forms_of_slang),
        ("the_forms_of_naga", the_forms_of_naga),
    ];
    for (name, test) in tests {
        suite.with(Tool::Vulkan(false), &format!("vulkan::{name}"), test);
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
