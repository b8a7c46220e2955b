//! WGSL, as far as that needs no device. Offsets are worked out from the specification.

use glam::{Affine2, Mat2, Mat4, Vec2, Vec3, Vec4};
use ubo_core::ErrorKind::*;
use ubo_core::*;

use crate::common::{assert_error, block};

const SCENE: &str = include_str!("../../../tests/shaders/wgsl/scene.wgsl");

mod included {
    ubo_core::include_blocks!("../tests/shaders/wgsl/scene.wgsl", backends = "primary");
}

#[derive(GlslStruct)]
struct Light {
    color: Vec3,
    power: f32,
}

#[derive(UniformBlock)]
#[ubo(layout = "wgsl", shader = "../tests/shaders/wgsl/scene.wgsl", backends = "primary")]
struct Scene {
    view: Affine2,
    depth: f32,
    #[ubo(max = 4)]
    lights: Vec<Light>,
    #[ubo(size = 32)]
    fog: f32,
    #[ubo(align = 64)]
    near: f32,
}

/// Another constant layout passes where its bytes are right.
#[derive(UniformBlock)]
#[ubo(shader = "../tests/shaders/wgsl/scene.wgsl", name = "model")]
struct Model {
    any_name: Mat4,
}

fn offsets(schema: &Schema) -> Vec<usize> {
    schema.members().iter().map(|member| member.offset).collect()
}

fn only_block(text: &str) -> Result<Schema, Error> {
    ShaderBlocks::from_wgsl(text)?.at(0, 0)
}

#[test]
fn matrices_of_two_rows_are_not_padded() {
    #[derive(Debug, PartialEq, UniformBlock)]
    #[ubo(layout = "wgsl", backends = "primary")]
    struct Sprite {
        m: Affine2,
        f: f32,
    }
    #[derive(UniformBlock)]
    #[ubo(layout = "wgsl", backends = "primary")]
    struct Turn {
        m: Mat2,
        v: Vec2,
    }
    let sprite = Sprite { m: Affine2::IDENTITY, f: 2.0 };
    assert_eq!(sprite.to_fixed()[..], block(32, &[(0, &[1.0]), (12, &[1.0]), (24, &[2.0])]));
    assert_eq!(Sprite::read_fixed(&sprite.to_fixed()).unwrap(), sprite);
    assert_eq!(
        Turn { m: Mat2::ZERO, v: Vec2::ONE }.to_fixed()[..],
        block(24, &[(16, &[1.0, 1.0])])
    );

    #[derive(UniformBlock)]
    struct Padded {
        m: Affine2,
        f: f32,
    }
    let blocks = ShaderBlocks::from_wgsl(
        "struct Padded { m: mat3x2f, f: f32 }\n@group(0) @binding(0) var<uniform> p: Padded;",
    )
    .unwrap();
    assert_error(blocks.check::<Padded>(), Mismatch, &["`m`", "`layout = \"wgsl\"`"]);
    assert_eq!(blocks.layout::<Padded>().unwrap().size(), 32);
}

#[test]
fn a_structs_schema_speaks_its_layouts_language() {
    #[derive(UniformBlock)]
    #[ubo(layout = "wgsl", instance = "fog")]
    struct InWgsl {
        color: Vec3,
    }
    #[derive(UniformBlock)]
    #[ubo(instance = "fog")]
    struct InGlsl {
        color: Vec3,
    }
    let (wgsl, glsl) = (Layout::<InWgsl>::fixed(), Layout::<InGlsl>::fixed());
    for (schema, ty) in [(wgsl.schema(), "`vec3<f32>`"), (glsl.schema(), "`vec3`")] {
        assert_eq!(schema.instance(), Some("fog"));
        assert_error(DynamicBlock::new(&schema).unwrap().set("color", &1.0_f32), Mismatch, &[ty]);
    }
}

#[test]
fn each_variable_is_a_block() {
    for text in [
        SCENE.into(),
        format!("\u{FEFF}{}", SCENE.replace('\n', "\r\n")),
        SCENE.replace('\n', "\r"),
    ] {
        let blocks = ShaderBlocks::from_wgsl(&text).unwrap();
        let names: Vec<_> = blocks.iter().map(|schema| schema.unwrap().name().to_owned()).collect();
        assert_eq!(names, ["Scene", "model", "weights", "Counters", "Draw"]);
        let scene = blocks.get("scene").unwrap();
        assert_eq!(
            (offsets(&scene)[..3].to_vec(), offsets(&scene)[10..].to_vec(), scene.size()),
            (vec![0, 24, 32], vec![96, 128], 192)
        );
        assert_eq!(blocks.at(2, 5).unwrap().instance(), Some("counters"));
        assert_eq!(
            (blocks.push_constants().unwrap().kind(), blocks.push_constants().unwrap().range()),
            (BlockKind::PushConstant, 0..48)
        );
        blocks.check::<Scene>().unwrap();
        blocks.check::<Model>().unwrap();
        blocks.check::<included::Scene>().unwrap();
        blocks.check::<included::Counters>().unwrap();
        blocks.check::<included::Draw>().unwrap();
        blocks.check::<included::weights>().unwrap();
        assert_error(blocks.get("Scen"), BlockNotFound, &["`Scene`", "`weights`"]);
    }
}

#[test]
fn a_binding_has_room_for_one_element() {
    #[derive(StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct List {
        head: Vec4,
        tail: Vec<f32>,
    }
    let schema = only_block(
        "struct List { head: vec4f, tail: array<f32> } @group(0) @binding(0) var<storage> l: List;",
    )
    .unwrap();
    assert_eq!((Layout::<List>::fixed().min_size(), schema.min_size()), (32, 32));
}

#[test]
fn where_naga_and_the_specification_differ_is_refused() {
    let text = |attribute| {
        format!(
            "struct In {{ @align(16) x: f32 }}
        struct B {{ t: f32, {attribute} i: In, y: f32 }}
        @group(0) @binding(0) var<storage> b: B; @group(0) @binding(1) var<storage> other: f32;"
        )
    };
    assert_error(only_block(&text("")), Unsupported, &["`i`", "@align(16)"]);
    assert_eq!(ShaderBlocks::from_wgsl(&text("")).unwrap().get("other").unwrap().size(), 4);
    assert_eq!(offsets(&only_block(&text("@align(16)")).unwrap()), [0, 16, 32]);
}

#[test]
fn an_alias_does_not_rename_a_block() {
    let schema = only_block(
        "alias First = B; struct B { x: f32 } alias Last = B; \
                             @group(0) @binding(0) var<uniform> b: Last;",
    )
    .unwrap();
    assert_eq!(schema.name(), "B");
}

#[test]
fn generated_text_has_only_what_wgsl_allows() {
    let text = Wgsl::new().uniform::<Scene>(1, 2).finish().unwrap();
    assert!(
        text.contains("@group(1) @binding(2) var<uniform> scene: Scene;")
            && text.contains("@size(32) fog: f32"),
        "{text}"
    );
    assert!(Wgsl::new().uniform::<Model>(0, 0).finish().is_err());

    #[derive(StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Reserved {
        target: f32,
    }
    #[derive(UniformBlock)]
    #[ubo(layout = "wgsl", push_constant)]
    struct Taps {
        taps: [f32; 6],
    }
    assert_error(Wgsl::new().uniform::<Taps>(0, 0).finish(), Unsupported, &["`taps`", "immediate"]);
    #[derive(StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Wide {
        x: f64,
    }
    assert!(
        Wgsl::new()
            .storage::<Reserved>(0, 0)
            .finish()
            .unwrap_err()
            .to_string()
            .contains("`target`")
    );
    assert_error(Wgsl::new().storage::<Wide>(0, 0).finish(), Unsupported, &["`Wide.x`"]);
}

#[test]
fn a_struct_with_a_set_is_declared_only_there() {
    #[derive(UniformBlock)]
    #[ubo(layout = "wgsl", set = 1, binding = 2)]
    struct Fog {
        density: f32,
    }
    let declare = |group, binding| Wgsl::new().uniform::<Fog>(group, binding).finish();
    assert!(declare(1, 2).unwrap().contains("@group(1) @binding(2)"));
    for (group, binding) in [(0, 2), (1, 0)] {
        assert_error(declare(group, binding), Mismatch, &["set 1, binding 2"]);
    }
}
