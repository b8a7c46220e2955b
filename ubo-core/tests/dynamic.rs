//! Blocks with no struct, as far as that needs no driver. Offsets are worked out from the specification.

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
    ShaderBlocks::from_glsl(SOURCE).unwrap().get(name).unwrap()
}

#[test]
fn each_kind_of_value_lands_where_the_rules_say() {
    let mut material = DynamicBlock::new(&schema("Material"));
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
    let mut items = DynamicBlock::new(&schema("Items"));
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
        DynamicBlock::new(&schema("Material")).resize(1),
        OutOfRange,
        &["no run-time array"],
    );
}

#[test]
fn each_mistake_names_its_cure() {
    let mut material = DynamicBlock::new(&schema("Material"));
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
    let mut blocks = ["Material", "Items"].map(|name| DynamicBlock::new(&schema(name)));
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
    let mut material = DynamicBlock::new(&schema("Material"));
    assert_eq!([material.take_changed(), material.take_changed()], [Some(0..192), None]);
    material.set("steps[1]", &1).unwrap();
    material.set("tint", &Vec4::ONE).unwrap();
    assert_eq!(material.take_changed(), Some(16..100));
    let small = ShaderBlocks::from_glsl("layout(scalar) buffer B { uint a; uint8_t b[5]; };")
        .unwrap()
        .get("B")
        .unwrap();
    material.set_schema(&small);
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
    let mut block = DynamicBlock::new(&schema);
    for bits in (0..0x7C00).step_by(7).chain([0x7BFF]) {
        let [low, high] =
            [bits, bits + 1].map(|bits| half::f16::from_bits(bits).to_f64().min(65_536.0));
        for number in [low, (low + high) / 2.0, -high, 1e300] {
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
    let mut material = DynamicBlock::new(&schema("Material"));
    let basis = Mat3::from_cols_array(&std::array::from_fn(|index| index as f32));
    material.set("basis", &basis).unwrap();
    material.set("gloss", &1.0_f32).unwrap();
    material.set("steps", &[1, 2, 3][..]).unwrap();
    material.set("lights[1].color", &Vec3::ONE).unwrap();
    let edited = "struct L { vec3 color; }; layout(std430) buffer B { mat3 basis; int gloss; int steps[2]; L lights[]; };";
    let dropped = material.set_schema(&ShaderBlocks::from_glsl(edited).unwrap().get("B").unwrap());
    assert_eq!(dropped, ["gloss", "tint", "steps[2]", "lights[0].on", "lights[1].on"]);
    assert_eq!((material.get("basis").unwrap(), material.get("gloss").unwrap()), (basis, 0));
    assert_eq!(material.numbers("steps").unwrap(), [1.0, 2.0]);
    assert_eq!(material.numbers("lights").unwrap(), [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
}

#[test]
fn scalars_vectors_and_matrices_allocate_nothing() {
    let mut material = DynamicBlock::new(&schema("Material"));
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
    let mut huge = DynamicBlock::new(&build(1_000_000).unwrap());
    assert_error(huge.set("lights[0].on", &true), LimitExceeded, &["memory ran out"]);
    assert_error(BlockBatch::new(1).push_dynamic(&huge), LimitExceeded, &["memory ran out"]);
    let mut items = DynamicBlock::new(&schema("Items"));
    assert_error(items.resize(1_000_000), LimitExceeded, &["memory ran out"]);
    assert_error(items.resize(usize::MAX), LimitExceeded, &["2 GiB"]);
    assert_eq!(items.bytes().len(), 16);
    MOST.set(usize::MAX);
}

#[test]
fn a_read_that_memory_cannot_hold_is_an_error() {
    #[derive(StorageBlock)]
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
        "struct Light {\n    vec3 color;\n    bool on;\n};\n\nlayout(std140) uniform B {\n    float a;\n    Light lights[2];\n};\n"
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
    let ranges = [0, 1].map(|_| batch.push_dynamic(&DynamicBlock::new(&built)).unwrap());
    assert_eq!(ranges, [0..48, 64..112]);
}

#[test]
fn blocks_are_found_by_name_and_binding_and_harm_no_other() {
    fn is_shared<T: Clone + std::fmt::Debug + Send + Sync>(_: &T) {}
    let blocks = ShaderBlocks::from_glsl(
        "layout(std140, binding = 1) uniform Lamps { vec4 a; } lamps[2]; uniform Shared { float b; }; layout(std140) uniform Broken { Nope c; };
         layout(std140, binding = 5) uniform Twin { float d; } left; layout(std140, binding = 6) uniform Twin { float d; } right;",
    )
    .unwrap();
    is_shared(&(
        blocks.clone(),
        DynamicBlock::new(&schema("Items")),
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
