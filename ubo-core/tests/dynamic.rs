//! Blocks with no struct, as far as that needs no driver. Offsets are worked out from the
//! specification.

extern crate glam_034 as glam;

mod common;

use std::alloc::{GlobalAlloc, System};
use std::cell::Cell;

use common::{assert_error, block};
use glam::{Mat3, Vec3, Vec3A, Vec4};
use ubo_core::ErrorKind::*;
use ubo_core::*;

thread_local! {
    /// The bytes that this thread has asked for, and the most that it gets at once.
    static ASKED: Cell<usize> = const { Cell::new(0) };
    static MOST: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

// SAFETY: the system's allocator does the work, and null is how an allocator refuses.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, allocation: std::alloc::Layout) -> *mut u8 {
        ASKED.set(ASKED.get() + allocation.size());
        if allocation.size() > MOST.get() {
            std::ptr::null_mut()
        } else {
            unsafe { System.alloc(allocation) }
        }
    }

    unsafe fn dealloc(&self, memory: *mut u8, allocation: std::alloc::Layout) {
        unsafe { System.dealloc(memory, allocation) }
    }
}

fn allocated(work: impl FnOnce()) -> usize {
    let before = ASKED.get();
    work();
    ASKED.get() - before
}

#[derive(Clone, Copy, Debug, Default, PartialEq, GlslStruct)]
struct Light {
    color: Vec3,
    on: bool,
}

const SOURCE: &str = "struct Light { bool on; vec3 color; };
    layout(std140, binding = 3) uniform Material {
        float gloss; vec4 tint; layout(row_major) mat3 basis; int steps[3]; Light lights[2];
    } material;
    layout(std430) buffer Items { uint count; Light items[]; };";

fn schema(name: &str) -> Schema {
    read_glsl(SOURCE, name)
}

fn read_glsl(text: &str, name: &str) -> Schema {
    ShaderBlocks::from_glsl(text).unwrap().get(name).unwrap()
}

fn zeros(text: &str) -> DynamicBlock {
    DynamicBlock::new(&read_glsl(text, "B")).unwrap()
}

#[test]
fn each_kind_of_value_lands_where_the_rules_say() {
    let mut material = DynamicBlock::new(&schema("Material")).unwrap();
    let light = Light { color: Vec3::splat(7.0), on: true };
    material.set("steps", &vec![9, 9, 9]).unwrap();
    material.set("steps", &[5][..]).unwrap();
    material.set(&String::from("tint"), &Vec4::ONE).unwrap();
    material.set("tint.y", &2.0_f32).unwrap();
    material.set("basis[1]", &Vec3A::new(3.0, 4.0, 5.0)).unwrap();
    material.set("lights[1]", &light).unwrap();
    material.set_numbers("lights[0]", &[0.0, 6.0, 6.0, 6.0]).unwrap();
    let [one, five] = [1, 5].map(f32::from_bits);
    let expected = [
        (16, &[1.0, 2.0, 1.0, 1.0][..]),
        (36, &[3.0]),
        (52, &[4.0]),
        (68, &[5.0]),
        (80, &[five]),
        (144, &[6.0; 3]),
        (160, &[one]),
        (176, &[7.0; 3]),
    ];
    assert_eq!(material.bytes(), block(192, &expected));

    let gloss: f32 = material.get("gloss").unwrap();
    assert_eq!((gloss, material.get::<Mat3>("basis").unwrap().y_axis.z), (0.0, 5.0));
    assert_eq!(material.numbers("basis").unwrap(), [0.0, 0.0, 0.0, 3.0, 4.0, 5.0, 0.0, 0.0, 0.0]);
    let lights: DynamicField<[Light]> = material.schema().field("lights").unwrap();
    assert_eq!(material.get(&lights).unwrap()[1], light);
    material.set(&lights, &[light]).unwrap();
    assert_eq!(material.get::<[Light; 2]>("lights").unwrap(), [light, Light::default()]);
    assert!(material.to_string().contains("Material.tint = [1.0, 2.0, 1.0, 1.0]\n"), "{material}");
    assert!(material.to_string().contains("Material.lights[0].on = true\n"), "{material}");
    assert_eq!(DynamicBlock::from_bytes(material.schema(), material.bytes()).unwrap(), material);
    assert_error(DynamicBlock::from_bytes(material.schema(), &[0; 191]), SliceTooShort, &["192"]);
}

#[test]
fn a_slice_sets_the_length_of_the_run_time_array() {
    let mut items = DynamicBlock::new(&schema("Items")).unwrap();
    let third: DynamicField<bool> = items.schema().field("items[2].on").unwrap();
    assert_error(items.set(&third, &true), OutOfRange, &["0 elements", "resize"]);
    items.set("items", &[Light { on: true, ..Light::default() }; 3][..]).unwrap();
    assert_eq!(
        (items.len(), items.bytes().len(), items.get(&third).unwrap()),
        (3, 16 + 3 * 32, true)
    );
    items.resize(2).unwrap();
    assert_error(items.get(&third), OutOfRange, &[]);
    assert_error(items.numbers("items[2]"), OutOfRange, &[]);
    items.resize(3).unwrap();
    assert_eq!(items.numbers("items").unwrap().iter().sum::<f64>(), 2.0);
    assert_eq!(DynamicBlock::from_bytes(items.schema(), &[0; 111]).unwrap().len(), 2);
    assert_error(
        DynamicBlock::new(&schema("Material")).unwrap().resize(1),
        OutOfRange,
        &["no run-time array"],
    );
}

#[test]
fn each_mistake_names_its_cure() {
    let mut material = DynamicBlock::new(&schema("Material")).unwrap();
    assert_error(material.set("glos", &1.0_f32), Mismatch, &["did you mean `gloss`"]);
    assert_error(
        material.set("lights[1].colour", &Vec3::ONE),
        Mismatch,
        &["did you mean `lights[1].color`"],
    );
    assert_error(material.set("material.gloss", &1.0_f32), Mismatch, &["did you mean `gloss`"]);
    assert_error(material.set("gloss", &0.5), Mismatch, &["`float`", "`double`", "_f32"]);
    assert_error(material.set("steps", &[1, 2, 3]), Mismatch, &["`int[3]`", "`ivec3`", "slice"]);
    assert_error(material.set("steps", &[1; 4][..]), OutOfRange, &["has 3", "has 4"]);
    assert_error(material.set("steps[3]", &1), OutOfRange, &["3 elements"]);
    assert_error(material.set_numbers("tint", &[1.0]), OutOfRange, &["4 numbers"]);
    for (path, number) in
        [("steps[0]", 0.5), ("steps[0]", 3e9), ("steps[0]", f64::NAN), ("lights[0].on", 2.0)]
    {
        assert_error(material.set_numbers(path, &[number]), InvalidValue, &[path]);
    }
    let other = Schema::std140("Material").member::<f32>("gloss").finish().unwrap();
    assert_error(material.set(&other.field::<f32>("gloss").unwrap(), &1.0), Mismatch, &["differs"]);
    material.set(&schema("material").field::<f32>("gloss").unwrap(), &1.0).unwrap();
}

#[test]
fn any_path_gives_a_value_or_an_error_that_changes_nothing() {
    let pieces = [
        "gloss",
        "tint",
        "basis",
        "steps",
        "lights",
        "items",
        "on",
        "color",
        ".",
        ".",
        ".x",
        ".w",
        "[0]",
        "[1]",
        "[2]",
        "[3]",
        "[",
        "]",
        "[]",
        "[-1]",
        "[+1]",
        "[99999999999999999999999]",
        "[67108862]",
        " ",
        "é",
        "\0",
        "",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut blocks = ["Material", "Items"].map(|name| DynamicBlock::new(&schema(name)).unwrap());
    let mut landed = 0;
    for _ in 0..30_000 {
        let block = &mut blocks[rng.usize(..2)];
        let path: String = (0..rng.usize(1..5))
            .map(|step| {
                let choices = if step == 0 && rng.bool() { 6 } else { pieces.len() };
                pieces[rng.usize(..choices)]
            })
            .collect();
        let before = block.clone();
        block.take_changed();
        let outcome = match rng.u8(..5) {
            0 => block.set(&*path, &rng.f32()),
            1 => block.set(&path, &Vec3::splat(rng.f32())),
            2 => block.set(&path, &vec![Light { color: Vec3::ONE, on: true }; rng.usize(..4)]),
            3 => block.set(&path, &vec![rng.i32(..); rng.usize(..5)]),
            _ => block.set_numbers(&path, &[1.0, 0.5, 0.0, 0.25][..rng.usize(..5)]),
        };
        let changed = block.take_changed();
        if outcome.is_err() {
            assert!(*block == before && changed.is_none(), "{path}");
            continue;
        }
        landed += 1;
        let changed = changed.unwrap_or(0..0);
        assert!(changed.start % 4 == 0 && changed.end % 4 == 0 && block.numbers(&path).is_ok());
        assert!(
            (0..block.bytes().len())
                .all(|at| changed.contains(&at) || block.bytes()[at] == before.bytes()[at]),
            "{path}"
        );
    }
    assert!(landed > 300, "{landed}");
}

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
fn halves_are_rounded_as_ieee_754_says() {
    let schema = ShaderBlocks::from_glsl("layout(scalar) buffer B { float16_t h; };")
        .unwrap()
        .get("B")
        .unwrap();
    let mut block = DynamicBlock::new(&schema).unwrap();
    for bits in (0..0x7C00).step_by(7).chain([0x7BFF]) {
        let [low, high] =
            [bits, bits + 1].map(|bits| half::f16::from_bits(bits).to_f64().min(65_536.0));
        for number in [low, (low + high) / 2.0, -high, f64::INFINITY] {
            if number.is_finite() && half::f16::from_f64(number).is_infinite() {
                assert_error(block.set_numbers("h", &[number]), InvalidValue, &["`h`"]);
                continue;
            }
            block.set_numbers("h", &[number]).unwrap();
            assert_eq!(
                block.get::<half::f16>("h").unwrap(),
                half::f16::from_f64(number),
                "{number}"
            );
            assert_eq!(block.numbers("h").unwrap(), [half::f16::from_f64(number).to_f64()]);
        }
    }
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
fn scalars_vectors_and_matrices_allocate_nothing() {
    let mut material = DynamicBlock::new(&schema("Material")).unwrap();
    let tint: DynamicField<Vec4> = schema("Material").field("tint").unwrap();
    let bytes = allocated(|| {
        material.set(&tint, &material.get(&tint).unwrap()).unwrap();
        material.set("basis", &material.get::<Mat3>("basis").unwrap()).unwrap();
        material.set("basis[2]", &material.get::<Vec3A>("lights[1].color").unwrap()).unwrap();
        material.set("lights[0].on", &material.get::<bool>("lights[1].on").unwrap()).unwrap();
    });
    assert_eq!(bytes, 0);
}

#[test]
fn a_schema_costs_its_declarations_and_too_much_is_an_error() {
    let build = |len| Schema::std430("B").array::<Light>("lights", len).finish();
    let read = |len: usize| {
        ShaderBlocks::from_glsl(&SOURCE.replace("lights[2]", &format!("lights[{len}]")))
            .unwrap()
            .get("Material")
            .unwrap()
    };
    assert!(allocated(|| drop((build(100_000_000).unwrap(), read(10_000_000)))) < 300_000);
    assert_error(build(usize::MAX), LimitExceeded, &["2 GiB"]);

    MOST.set(1 << 20);
    let huge = build(1_000_000).unwrap();
    assert_error(DynamicBlock::new(&huge), LimitExceeded, &["memory ran out"]);
    let mut items = DynamicBlock::new(&schema("Items")).unwrap();
    assert_error(items.resize(1_000_000), LimitExceeded, &["memory ran out"]);
    assert_error(items.resize(usize::MAX), LimitExceeded, &["2 GiB"]);
    assert_eq!(items.bytes().len(), 16);

    items.set("items", &vec![Light { color: Vec3::ONE, on: true }; 1000]).unwrap();
    let (before, wider) = (items.clone(), SOURCE.replace("bool on;", "bool on; mat4 more[20];"));
    for schema in [huge, read_glsl(&wider, "Items")] {
        assert_error(items.set_schema(&schema), LimitExceeded, &["memory ran out"]);
        assert!(items == before);
    }
    MOST.set(usize::MAX);
}

#[test]
fn a_batch_that_memory_cannot_hold_is_an_error() {
    let block = DynamicBlock::new(&schema("Material")).unwrap();
    let mut batch = BlockBatch::new(1 << 24);
    let first = batch.push_dynamic(&block).unwrap();
    MOST.set(1 << 20);
    let error = batch.push_dynamic(&block).unwrap_err();
    MOST.set(usize::MAX);
    assert_eq!((error.kind(), batch.bytes().len()), (LimitExceeded, first.end));
    assert!(error.to_string().ends_with("memory ran out: free some"), "{error}");
}

#[test]
fn a_read_that_memory_cannot_hold_is_an_error() {
    #[derive(StorageBlock)]
    #[ubo(layout = "std430")]
    struct Large {
        boxed: Box<[u32; 100_000]>,
        #[ubo(max = 100_000)]
        list: Vec<u32>,
        tail: Vec<u32>,
    }
    let layout = Layout::<Large>::fixed();
    let bytes = vec![0; layout.size_for(100_000)];
    MOST.set(399_999);
    let outcomes = [
        layout.read(&bytes).map(drop),
        layout.read_field(field!(Large, list), &bytes).map(drop),
        layout.read_field(field!(Large, tail), &bytes).map(drop),
        layout.read_field(field!(Large, tail[..]), &bytes).map(drop),
    ];
    MOST.set(400_000);
    assert!(layout.read(&bytes).is_ok());
    MOST.set(usize::MAX);
    outcomes
        .into_iter()
        .for_each(|outcome| assert_error(outcome, LimitExceeded, &["400000 bytes"]));
}

#[test]
fn a_list_of_members_is_checked() {
    let start = || Schema::std140("B").member::<f32>("a");
    assert_error(start().member::<f32>("a").finish(), InvalidName, &["twice"]);
    assert_error(start().member::<f32>("b; }").finish(), InvalidName, &["no identifier"]);
    assert_error(Schema::std140("").member::<f32>("a").finish(), InvalidName, &[]);
    assert_error(start().array::<f32>("b", 0).finish(), OutOfRange, &["length of 0"]);
    assert_error(Schema::std430("B").finish(), OutOfRange, &["no members"]);
    let reserved = start().member::<f32>("sample").finish().unwrap();
    assert_error(
        Glsl::new(GlslVersion::Core(450)).schema(&reserved).finish(),
        InvalidName,
        &["`sample`"],
    );
}

#[test]
fn every_source_gives_the_same_schema() {
    #[derive(UniformBlock)]
    struct B {
        a: f32,
        lights: [Light; 2],
    }
    let built =
        Schema::std140("B").member::<f32>("a").array::<Light>("lights", 2).finish().unwrap();
    let text = Glsl::new(GlslVersion::Core(330)).schema(&built).finish().unwrap();
    assert_eq!(
        text,
        "struct Light {\n    vec3 color;\n    bool on;\n};\n\n\
         layout(std140) uniform B {\n    float a;\n    Light lights[2];\n};\n"
    );
    assert_eq!(ShaderBlocks::from_glsl(&text).unwrap().get("B").unwrap(), built);
    assert_eq!(Layout::<B>::fixed().schema(), built);
    assert_eq!(Layout::<B>::from_schema(&built).unwrap(), Layout::fixed());
    assert_ne!(
        Schema::std140("B").array::<Light>("lights", 2).member::<f32>("a").finish().unwrap(),
        built
    );
    assert_error(Layout::<B>::from_schema(&schema("Items")), Mismatch, &["`StorageBlock`"]);

    let mut batch = BlockBatch::new(64);
    let ranges = [0, 1].map(|_| batch.push_dynamic(&DynamicBlock::new(&built).unwrap()).unwrap());
    assert_eq!(ranges, [0..48, 64..112]);
}

#[test]
fn blocks_are_found_by_name_and_binding_and_harm_no_other() {
    fn is_shared<T: Clone + std::fmt::Debug + Send + Sync>(_: &T) {}
    let blocks = ShaderBlocks::from_glsl(
        "layout(std140, binding = 1) uniform Lamps { vec4 a; } lamps[2]; \
         uniform Shared { float b; }; layout(std140) uniform Broken { Nope c; };
         layout(std140, binding = 5) uniform Twin { float d; } left; \
         layout(std140, binding = 6) uniform Twin { float d; } right;",
    )
    .unwrap();
    is_shared(&(
        blocks.clone(),
        DynamicBlock::new(&schema("Items")).unwrap(),
        schema("Items").field::<u32>("count").unwrap(),
    ));
    assert_eq!(
        blocks.iter().map(|schema| schema.is_ok()).collect::<Vec<_>>(),
        [true, false, false, true, true]
    );
    let second = blocks.get("Lamps[1]").unwrap();
    assert_eq!(
        (second.name(), second.set(), second.binding(), second.instance(), second.kind()),
        ("Lamps[1]", Some(0), Some(2), Some("lamps"), BlockKind::Uniform)
    );
    assert_eq!(
        (blocks.at(0, 2).unwrap(), second.members()[0].type_name()),
        (second, "vec4".into())
    );
    assert_error(blocks.get("Shared"), Unsupported, &["query", "vulkan"]);
    assert_error(blocks.get("Broken"), InvalidSource, &["`Nope`"]);
    assert_error(blocks.get("Twin"), Mismatch, &["`left`, `right`"]);
    for missing in [blocks.get("Lamps[2]"), blocks.at(1, 1), blocks.push_constants()] {
        assert_error(missing, BlockNotFound, &["`Lamps`, `Shared`"]);
    }
    #[derive(UniformBlock)]
    struct Twin {
        d: f32,
    }
    blocks.check::<Twin>().unwrap();
    assert_eq!(blocks.layout::<Twin>().unwrap(), blocks.layout_named("right").unwrap());
}

#[test]
fn no_number_is_changed_on_its_way() {
    let mut block = zeros("layout(std430) buffer B { float f; uint64_t u; int64_t i; };");
    let odd = 9_007_199_254_740_993_u64;
    for (path, number) in [("f", 1e39), ("f", -1e39), ("u", odd as f64), ("i", -(odd as f64))] {
        assert_error(block.set_numbers(path, &[number]), InvalidValue, &[path]);
    }
    for (path, number) in [("f", f64::INFINITY), ("f", f32::MAX.into()), ("u", (odd - 2) as f64)] {
        block.set_numbers(path, &[number]).unwrap();
        assert_eq!(block.numbers(path).unwrap(), [number]);
    }
    block.set("u", &odd).unwrap();
    assert_error(block.numbers("u"), InvalidValue, &["9007199254740993", "`get`"]);
    assert!(block.to_string().contains("u = 9007199254740993\n"), "{block}");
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
fn a_field_writes_bytes_that_the_caller_owns() {
    let (items, mut bytes) = (schema("Items"), [0xAA; 16 + 2 * 32 + 5]);
    let on = |index| items.field::<bool>(&format!("items[{index}].on")).unwrap();
    on(1).write(&true, &mut bytes).unwrap();
    assert_eq!(bytes[44..56], *[[0xAA; 4], 1_u32.to_ne_bytes(), [0xAA; 4]].as_flattened());

    let (all, light) = (items.field::<[Light]>("items").unwrap(), Light::default());
    let before = bytes;
    assert_error(on(2).write(&true, &mut bytes), OutOfRange, &["2 elements"]);
    assert_error(all.write(&[light; 3], &mut bytes), OutOfRange, &["has 2", "has 3"]);
    let count = items.field::<u32>("count").unwrap();
    assert_error(count.write(&1, &mut bytes[..15]), SliceTooShort, &["16 bytes"]);
    assert_error(count.read(&bytes[..15]), SliceTooShort, &[]);
    assert_eq!(bytes, before);

    let lit = Light { color: Vec3::ONE, on: true };
    all.write(&[lit], &mut bytes).unwrap();
    assert_eq!(all.read(&bytes).unwrap(), [lit, light]);
    assert_eq!((count.read(&bytes).unwrap(), &bytes[80..]), (0xAAAA_AAAA, &[0xAA; 5][..]));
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
fn a_wrapper_is_seen_through() {
    const PLAIN: &str = "layout(std140) uniform B { float gain, data; };";
    const WRAPPED: &str = "struct S { float data, gain; }; layout(std140) uniform B { S data; };";
    let (mut plain, mut wrapped) = (zeros(PLAIN), zeros(WRAPPED));
    let paths: Vec<_> = wrapped.schema().paths().map(|(path, _)| path).collect();
    assert_eq!(paths, ["data.data", "gain"]);
    wrapped.set("gain", &1.0_f32).unwrap();
    wrapped.set("data.data", &2.0_f32).unwrap();
    assert_eq!(wrapped.numbers("data").unwrap(), [2.0, 1.0], "the exact path wins");
    assert_error(wrapped.set("gian", &1.0_f32), Mismatch, &["`gain`"]);

    assert!(plain.copy_from(&wrapped).unwrap().is_empty());
    assert_eq!(plain.bytes(), block(16, &[(0, &[1.0, 2.0])]));
    let renamed = read_glsl(&WRAPPED.replace("S data", "S other"), "B");
    for mut block in [plain, wrapped] {
        assert!(block.set_schema(&renamed).unwrap().is_empty());
        assert_eq!(block.numbers("other").unwrap(), [2.0, 1.0]);
    }
}

#[test]
fn types_can_be_chosen_at_run_time() {
    let lamp =
        read_glsl("layout(std140) uniform L { float a[2]; layout(row_major) mat2x3 m; };", "L");
    let builder = Schema::std430("B").typed("grid", " vec3 [2][ 3 ]").nested("lamp", &lamp);
    let built = builder.typed("rest", "uvec2[]").instance("b").finish().unwrap();
    let text = "struct L { float a[2]; mat2x3 m; };
        layout(std430) buffer B { vec3 grid[2][3]; layout(row_major) L lamp; uvec2 rest[]; } b;";
    assert_eq!((built.size(), built.stride(), built.min_size()), (128, Some(8), 136));
    assert_eq!((&built, built.members()), (&read_glsl(text, "B"), read_glsl(text, "B").members()));
    let declared = Glsl::new(GlslVersion::Core(450)).schema(&built).finish().unwrap();
    assert!(declared.starts_with("struct L {") && declared.ends_with("} b;\n"), "{declared}");

    let typed = |name| Schema::std430("B").typed("a", name);
    for name in ["vec5", "", "float[", "float[-1]", "float[2]x", "sampler2D", "float b; int"] {
        assert_error(typed(name).finish(), InvalidName, &["`a`", "`vec3[4]`"]);
    }
    assert_error(typed("float[0]").finish(), OutOfRange, &[]);
    assert_error(typed("float[99999999999999999999999]").finish(), LimitExceeded, &[]);
    assert_error(typed("float").instance("a b").finish(), InvalidName, &[]);
    for misplaced in [
        typed("float[]").typed("b", "int"),
        typed("float[2][]"),
        typed("float").nested("b", &built),
        Schema::std140("B").typed("a", "float[]"),
    ] {
        assert_error(misplaced.finish(), Unsupported, &["run-time length"]);
    }
}

#[test]
fn nesting_has_limits() {
    for (names, most) in [(&["a"][..], 32), (&["a", "b"], 13)] {
        let wrap = |inner: &Schema| {
            let add = |builder: SchemaBuilder, name: &&str| builder.nested(name, inner);
            names.iter().fold(Schema::std430("S"), add).finish()
        };
        let leaf = Schema::std430("S").typed("x", "float").finish().unwrap();
        let deepest = (0..most).fold(leaf, |inner, _| wrap(&inner).unwrap());
        assert_error(wrap(&deepest), LimitExceeded, &["`a`", "16,384"]);
    }
}

#[test]
fn a_table_of_the_callers_own_is_a_schema() {
    fn set<V: DynamicValue + ?Sized>(block: &mut DynamicBlock, path: &str, value: &V) {
        block.set(path, value).unwrap();
    }
    let mut members = schema("Material").members()[..2].to_vec();
    (members[0].offset, members[1].offset) = (20, 4);
    let mut info =
        BlockInfo { name: "Material".into(), data_size: 24, members, ..Default::default() };
    let mut material = DynamicBlock::new(&Schema::from_info(&info).unwrap()).unwrap();
    set(&mut material, "gloss", &2.0_f32);
    set(&mut material, "tint", &Vec4::ONE);
    assert_eq!(material.bytes(), block(32, &[(4, &[1.0; 4]), (20, &[2.0])]));
    info.members[0].offset = 16;
    assert_error(Schema::from_info(&info), InvalidTable, &["overlaps"]);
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
