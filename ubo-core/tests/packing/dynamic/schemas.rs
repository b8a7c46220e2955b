//! Making a `Schema`: from a shader, a list of members or a table, and within which limits.

use super::*;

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
