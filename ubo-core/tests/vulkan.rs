//! Vulkan's GLSL and SPIR-V, as far as that needs no device. Offsets are the compilers' decorations.

extern crate glam_034 as glam;

mod common;

use common::assert_error;
use glam::{Affine3A, Vec3, Vec4};
use ubo_core::ErrorKind::*;
use ubo_core::*;

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../tests/shaders/spirv/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn module(name: &str) -> ShaderBlocks {
    ShaderBlocks::from_spirv(&file(&format!("{name}.spv"))).unwrap()
}

/// A shader from its text, and from its module.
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

mod from_module {
    ubo_core::include_blocks!("../tests/shaders/spirv/features.spv");
}
mod from_text {
    ubo_core::include_blocks!(
        "../tests/shaders/spirv/features.comp",
        only(Push, Node, Small, Mesh, Falling)
    );
}
mod from_slang {
    ubo_core::include_blocks!("../tests/shaders/spirv/forms.slang.spv");
}
mod from_dxc {
    ubo_core::include_blocks!("../tests/shaders/spirv/dxc.spv");
}
mod specialized {
    ubo_core::include_blocks!(
        "../tests/shaders/spirv/lengths.spv",
        specialize(N = 8),
        only(Lights)
    );
}

#[test]
fn text_and_module_agree() {
    for blocks in both("features") {
        let push = blocks.push_constants().unwrap();
        assert_eq!(
            (push.range(), push.name(), offsets(Ok(push.clone()))),
            (16..48, "Push", vec![16, 36, 40])
        );
        assert_eq!(offsets(blocks.at(0, 0)), [0, 2, 4, 8, 16, 32, 40]);
        assert_eq!(offsets(blocks.get("Mesh"))[..8], [0, 8, 12, 16, 24, 44, 48, 60]);
        assert_eq!(blocks.get("Mesh").unwrap().stride(), Some(32));
        assert_eq!(
            (offsets(blocks.get("Node")), blocks.get("Node").unwrap().kind()),
            (vec![0, 8], BlockKind::Storage)
        );
        macro_rules! check {
            ($($name:ident)+) => {$(
                blocks.check::<from_module::$name>().unwrap();
                blocks.check::<from_text::$name>().unwrap();
            )+};
        }
        check!(Push Node Small Mesh Falling);

        #[derive(StorageBlock)]
        struct Falling {
            high: Vec4,
            low: Vec4,
        }
        assert_error(blocks.check::<Falling>(), Mismatch, &["offset"]);
        assert_eq!(
            blocks.layout::<Falling>().unwrap().offset_of(field!(Falling, high)).unwrap(),
            16
        );
    }
}

#[test]
fn a_push_constant_block_ends_at_its_last_member() {
    #[derive(UniformBlock)]
    #[ubo(push_constant)]
    struct Any {
        w: [f32; 5],
        gain: f32,
    }
    assert_eq!(Any { w: [0.0; 5], gain: 1.0 }.to_fixed()[20..], 1.0_f32.to_ne_bytes());
    Any::check_source("layout(push_constant) uniform P { float w[5]; float gain; };").unwrap();
    assert_error(
        Any::check_source("layout(std430) uniform Any { float w[5]; float gain; };"),
        BlockNotFound,
        &["push"],
    );
}

#[test]
fn a_length_follows_its_constant() {
    #[derive(GlslStruct)]
    struct Light {
        color: Vec3,
        power: f32,
    }
    #[derive(UniformBlock)]
    #[ubo(shader = "../tests/shaders/spirv/lengths.comp", specialize(N = 8))]
    struct Lights {
        ambient: f32,
        lights: [Light; 8],
    }
    for blocks in both("lengths") {
        assert_error(blocks.check::<Lights>(), Mismatch, &["specialize"]);
        let longer = blocks.specialize(3, 8).unwrap();
        longer.check::<Lights>().unwrap();
        longer.check::<specialized::Lights>().unwrap();
        assert_eq!((longer.at(1, 2).unwrap().size(), blocks.at(1, 2).unwrap().size()), (144, 32));
        assert_eq!(offsets(blocks.specialize(4, 1).unwrap().get("Middle")), [0, 64]);
        assert!(blocks.specialize(4, 5).unwrap_err().to_string().contains("`after`"));
        // glslang leaves room for one element where the length is an expression.
        assert!(blocks.get("Computed").unwrap_err().to_string().contains("`after`"));
        assert_eq!(longer.get("Last").unwrap().size(), 272);
        assert!(blocks.specialize(3, 0).is_err() && blocks.specialize(9, 1).is_err());
        assert_eq!(offsets(blocks.get("layers")), [0]);
    }
}

#[test]
fn every_version_and_language_gives_one_block() {
    let first = module("matrices.glsl.1.0");
    for name in ["glsl.1.3", "glsl.1.6", "hlsl", "slang"] {
        let blocks = module(&format!("matrices.{name}"));
        let types = |blocks: &ShaderBlocks| {
            Vec::from_iter(
                blocks.get("Matrices").unwrap().members()[..5]
                    .iter()
                    .map(|member| (member.type_name().to_owned(), member.offset, member.row_major)),
            )
        };
        assert_eq!(types(&blocks), types(&first), "{name}");
        let products = blocks.at(0, 1).unwrap();
        assert_eq!((products.kind(), products.stride()), (BlockKind::Storage, Some(16)));
        products.field::<Vec4>("products[1]").unwrap();
    }
    // At an odd address.
    let bytes = [vec![0], file("matrices.glsl.1.0.spv")].concat();
    assert_eq!(
        ShaderBlocks::from_spirv(&bytes[1..]).unwrap().at(0, 0).unwrap(),
        first.at(0, 0).unwrap()
    );
}

#[test]
fn the_forms_of_dxc() {
    #[derive(UniformBlock)]
    #[ubo(layout = "shared", shader = "../tests/shaders/spirv/dxc.spv")]
    #[allow(clippy::upper_case_acronyms)]
    struct UBO {
        affine: Affine3A,
        near: f32,
        eye: Vec3,
    }
    let blocks = module("dxc");
    let names: Vec<_> = blocks.iter().map(|schema| schema.unwrap().name().to_owned()).collect();
    assert_eq!(names, ["ubo", "Other", "products", "Push", "Globals"]);
    assert_eq!(blocks.get("$Globals").unwrap().name(), "Globals");
    for layout in [blocks.layout::<UBO>(), blocks.layout_named("ubo")] {
        let members = layout.unwrap().members().to_vec();
        assert_eq!((members[0].row_major, members[2].offset), (false, 68));
    }
    blocks.layout::<from_dxc::ubo>().unwrap();
    blocks.check::<from_dxc::Push>().unwrap();
    module("forms.slang").check::<from_slang::Scene>().unwrap();
}

/// The module with each instruction replaced by what `edit` makes of it.
fn edited(name: &str, mut edit: impl FnMut(u32, &mut Vec<u32>)) -> Vec<u8> {
    let words: Vec<u32> =
        file(name).chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect();
    let (mut out, mut rest) = (words[..5].to_vec(), &words[5..]);
    while let [first, ..] = rest {
        let mut instruction = rest[..(first >> 16) as usize].to_vec();
        rest = &rest[instruction.len()..];
        edit(first & 0xFFFF, &mut instruction);
        out.extend(instruction);
    }
    out.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn a_bad_module_is_an_error() {
    const STRUCT: u32 = 30;
    const MEMBER_DECORATE: u32 = 72;
    const OFFSET: u32 = 35;
    let refusal = |bytes: &[u8]| {
        let error = ShaderBlocks::from_spirv(bytes).and_then(|blocks| blocks.at(0, 0)).unwrap_err();
        assert!(matches!(error.kind(), InvalidSource | InvalidTable), "{error}");
        error.to_string()
    };
    let name = "matrices.glsl.1.0.spv";
    let whole = file(name);
    for len in 0..whole.len() {
        refusal(&whole[..len]);
    }
    assert!(refusal(&file("matrices.comp")).contains("text"));
    let is_offset = |code, words: &[u32]| code == MEMBER_DECORATE && words[3] == OFFSET;
    assert!(
        refusal(&edited(name, |code, words| if code == STRUCT {
            words[0] = code
        }))
        .contains("length")
    );
    refusal(&edited(name, |code, words| {
        if code == STRUCT {
            words[2] = words[1]
        }
    }));
    assert!(
        refusal(&edited(name, |code, words| if is_offset(code, words) {
            words.clear()
        }))
        .contains("Offset")
    );
    assert!(
        refusal(&edited(name, |code, words| if is_offset(code, words) {
            words[4] /= 2
        }))
        .contains("runs into")
    );
    refusal(&[&whole[..12], &[0xFF; 4], &whole[16..]].concat());

    let with_unknown = edited(name, |code, words| {
        if code == STRUCT {
            words.extend([2 << 16 | 0xFFF0, 7])
        }
    });
    assert_eq!(
        ShaderBlocks::from_spirv(&with_unknown).unwrap().at(0, 0).unwrap(),
        module("matrices.glsl.1.0").at(0, 0).unwrap()
    );
}

#[test]
fn a_damaged_module_gives_a_block_that_holds_its_members_or_an_error() {
    let (rng, mut read) = (&mut fastrand::Rng::with_seed(1), 0);
    for name in ["features.spv", "forms.slang.spv", "lengths.spv", "dxc.spv"].repeat(1000) {
        let mut bytes = file(name);
        for _ in 0..rng.usize(1..4) {
            let (at, choices) =
                (4 * rng.usize(5..bytes.len() / 4), [0, rng.u32(..40), rng.u32(..), u32::MAX]);
            bytes[at..at + 4].copy_from_slice(&choices[rng.usize(..4)].to_le_bytes());
        }
        for schema in ShaderBlocks::from_spirv(&bytes)
            .iter()
            .flat_map(ShaderBlocks::iter)
            .flatten()
            .filter(|schema| schema.min_size() < 1 << 16)
        {
            assert!(
                schema.members().iter().all(|member| member.offset < schema.min_size()),
                "{schema}"
            );
            read += usize::from(!DynamicBlock::new(&schema).unwrap().to_string().is_empty());
        }
    }
    assert!(read > 1000);
}
