//! Which bytes of a `DynamicBlock` count as changed, and what it keeps under a new schema.

use super::*;
use crate::allocator::allocated;

#[test]
fn changes_are_one_range() {
    let mut material = DynamicBlock::new(&schema("Material")).unwrap();
    assert_eq!([material.take_changed(), material.take_changed()], [Some(0..192), None]);
    material.set("steps[1]", &1).unwrap();
    material.set("tint", &Vec4::ONE).unwrap();
    assert_eq!(material.take_changed(), Some(16..100));
    let small = ShaderBlocks::from_glsl("layout(scalar) buffer B { uint a; uint8_t b[5]; };")
        .unwrap()
        .get("B")
        .unwrap();
    material.set_schema(&small).unwrap();
    assert_eq!(material.take_changed(), Some(0..9));
    material.set_numbers("b[1]", &[255.0]).unwrap();
    assert_eq!(material.take_changed(), Some(4..8));
}

#[test]
fn a_new_schema_keeps_what_still_exists() {
    let mut material = DynamicBlock::new(&schema("Material")).unwrap();
    let basis = Mat3::from_cols_array(&std::array::from_fn(|index| index as f32));
    material.set("basis", &basis).unwrap();
    material.set("gloss", &1.0_f32).unwrap();
    material.set("steps", &[1, 2, 3][..]).unwrap();
    material.set("lights[1].color", &Vec3::ONE).unwrap();
    let edited = "struct L { vec3 color; }; layout(std430) buffer B { mat3 basis; int gloss; \
                  int steps[2]; L lights[]; };";
    let dropped =
        material.set_schema(&ShaderBlocks::from_glsl(edited).unwrap().get("B").unwrap()).unwrap();
    assert_eq!(dropped, ["gloss", "tint", "steps[2..]", "lights[].on"]);
    assert_eq!((material.get("basis").unwrap(), material.get("gloss").unwrap()), (basis, 0));
    assert_eq!(material.numbers("steps").unwrap(), [1.0, 2.0]);
    assert_eq!(material.numbers("lights").unwrap(), [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
}

#[test]
fn three_halves_change_whole_words() {
    let text = "enable f16; struct B { a: f16, b: f16, c: f16 }
        @group(0) @binding(0) var<uniform> b: B;";
    let schema = ShaderBlocks::from_wgsl(text).unwrap().get("B").unwrap();
    let mut block = DynamicBlock::new(&schema).unwrap();
    assert_eq!((block.take_changed(), block.bytes().len()), (Some(0..8), 8));
    block.set("c", &half::f16::ONE).unwrap();
    assert_eq!(block.take_changed(), Some(4..8));
}

#[test]
fn saving_and_loading_by_paths_loses_nothing() {
    let listed = |name| schema(name).paths().map(|(path, ty)| ty + " " + &path).collect::<Vec<_>>();
    assert_eq!(listed("Items"), ["uint count", "Light[] items"]);
    assert_eq!(
        listed("Material")[2..6],
        ["mat3 basis", "int[3] steps", "bool lights[0].on", "vec3 lights[0].color"]
    );

    let text = "struct S { int grid[2][3]; vec2 v; };
        layout(std430) buffer B { S s[2][2]; layout(row_major) mat2 m; ivec2 tail[]; };";
    let bytes: Vec<u8> = (1..=200).map(|byte| byte % 64).collect();
    let saved = DynamicBlock::from_bytes(&read_glsl(text, "B"), &bytes).unwrap();
    let mut loaded = zeros(text);
    for (path, _) in saved.schema().paths() {
        loaded.set_numbers(&path, &saved.numbers(&path).unwrap()).unwrap();
    }
    assert_eq!((loaded.len(), loaded.bytes()), (7, &bytes[..]));
    assert_error(loaded.set_numbers("tail", &[1.0; 3]), OutOfRange, &["2 numbers for each"]);
    assert_error(loaded.set_numbers("tail", &[0.5; 2]), InvalidValue, &[]);
    assert_eq!(loaded, saved);
}

#[test]
fn a_copy_leaves_defaults_and_names_an_array_once() {
    let mut old = zeros(
        "struct P { float mass, gone; };
        layout(std430) buffer B { float kept; int retyped; float taps[2]; P all[]; };",
    );
    old.set("kept", &1.0_f32).unwrap();
    old.set("taps", &[2.0_f32; 2][..]).unwrap();
    old.resize(100_000).unwrap();
    old.set("all[99999].mass", &3.0_f32).unwrap();
    let mut new = zeros(
        "struct P { float mass; };
        layout(std430) buffer B { float taps[3]; float retyped, added, kept; P all[]; };",
    );
    for path in ["taps[2]", "retyped", "added", "kept"] {
        new.set(path, &9.0_f32).unwrap();
    }
    new.take_changed();
    let bytes = allocated(|| assert_eq!(new.copy_from(&old).unwrap(), ["retyped", "all[].gone"]));
    assert!(bytes < 500_000, "{bytes}");
    assert_eq!(new.bytes()[..24], block(24, &[(0, &[2.0, 2.0, 9.0, 9.0, 9.0, 1.0])]));
    assert_eq!(new.get::<f32>("all[99999].mass").unwrap(), 3.0);
    assert_eq!(new.take_changed(), Some(0..400_024));
}

#[test]
fn a_conversion_that_panics_changes_nothing() {
    struct Positive(f32);
    impl AsGlsl for Positive {
        type Repr = f32;
        fn to_glsl(&self) -> f32 {
            if self.0 < 0.0 {
                std::panic::resume_unwind(Box::new(()));
            }
            self.0
        }
    }
    #[derive(GlslStruct)]
    struct Range {
        near: Positive,
        far: Positive,
    }
    let text = "struct Range { float near, far; };
        layout(std430) buffer B { Range range; float taps[3]; float rest[]; };";
    let schema = ShaderBlocks::from_glsl(text).unwrap().get("B").unwrap();
    let mut block = DynamicBlock::new(&schema).unwrap();
    block.set_numbers("rest", &[1.0, 2.0, 3.0]).unwrap();
    block.set_numbers("taps", &[4.0, 5.0, 6.0]).unwrap();
    let before = block.clone();
    let list = |numbers: &[f32]| numbers.iter().copied().map(Positive).collect::<Vec<_>>();
    type Attempt<'a> = &'a dyn Fn(&mut DynamicBlock) -> Result<(), Error>;
    let attempts: [Attempt<'_>; 4] = [
        &|block| block.set("range", &Range { near: Positive(9.0), far: Positive(-1.0) }),
        &|block| block.set("taps", &list(&[9.0, -1.0])),
        &|block| block.set("rest", &list(&[9.0, -1.0])),
        &|block| block.set("rest", &list(&[9.0, 9.0, 9.0, 9.0, -1.0])),
    ];
    for (index, attempt) in attempts.into_iter().enumerate() {
        let attempt = std::panic::AssertUnwindSafe(|| attempt(&mut block));
        assert!(std::panic::catch_unwind(attempt).is_err());
        assert_eq!((block.bytes(), block.len()), (before.bytes(), 3), "attempt {index}");
    }
    block.set("rest", &list(&[7.0])).unwrap();
    assert_eq!(block.numbers("rest").unwrap(), [7.0]);
}
