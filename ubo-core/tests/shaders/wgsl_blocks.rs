//! What `ShaderBlocks` makes of the blocks that were read from WGSL: their schemas, and which of
//! them a struct is checked against. The WGSL reader itself is tested in ubo-reflect.

use ubo_core::{Schema, ShaderBlocks, UniformBlock};

#[test]
fn a_schema_has_the_sizes_and_the_binding_that_were_read() {
    let text = "@group(2) @binding(3) var<uniform> a: vec3f;
        @group(#{HOST}) @binding(1) var<uniform> b: mat3x3f; var<push_constant> c: f32;
        @group(0) @binding(0) var<storage> d: binding_array<S, 4>; struct S { x: f32 }";
    let blocks = ShaderBlocks::from_wgsl(text).unwrap();
    let schemas = ["a", "b"].map(|name| blocks.get(name).unwrap());
    assert_eq!(schemas.each_ref().map(|it| (it.size(), it.min_size())), [(12, 12), (48, 48)]);
    assert_eq!(schemas.map(|it| (it.set(), it.binding())), [(Some(2), Some(3)), (None, Some(1))]);
    assert_eq!(blocks.push_constants().unwrap().name(), "c");
    assert!(blocks.get("d[3]").is_ok() && blocks.get("d[4]").is_err());
}

#[test]
fn members_have_no_variables_name_before_their_own() {
    let text = "struct S { a: f32 } struct B { s: S, list: array<f32, 2> } var<storage> b: B;
        struct Tile { a: vec3f, n: u32, m: u32 }";
    let blocks = ShaderBlocks::from_wgsl(text).unwrap();
    let describe = |name| {
        let schema = blocks.get(name).unwrap();
        let members = schema.members().iter().map(|it| format!("{}@{} ", it.name, it.offset));
        format!("{}/{}", members.collect::<String>(), schema.size())
    };
    assert_eq!(describe("b"), "s.a@0 list[0]@4 /12");
    // A struct that is only declared can be asked for, but is not listed.
    assert_eq!((&*describe("Tile"), blocks.iter().len()), ("a@0 n@12 m@16 /32", 1));
}

#[test]
fn a_block_that_both_branches_of_a_condition_declare_is_one_block() {
    let block = "struct B { z: f32 } @group(0) @binding(0) var<uniform> b: B;";
    let text = format!("@if(FOG) {{ {block} }} @else {{ {block} }}");
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("both-branches.wgsl");
    std::fs::write(&path, text).unwrap();
    assert_eq!(ubo_core::ShaderReader::new().read(path).unwrap().get("b").unwrap().size(), 4);
}

#[test]
fn each_struct_takes_the_immediates_that_it_fits() {
    #[derive(UniformBlock)]
    #[ubo(layout = "wgsl", push_constant)]
    struct Tint {
        color: [f32; 4],
    }
    #[derive(UniformBlock)]
    #[ubo(layout = "wgsl", push_constant)]
    struct Index {
        first: u32,
    }
    #[derive(UniformBlock)]
    #[ubo(layout = "wgsl", push_constant)]
    struct Neither {
        first: f32,
    }
    let text = "struct A { color: vec4f } struct B { first: u32 }
        var<immediate> a: A; var<immediate> b: B;";
    let blocks = ShaderBlocks::from_wgsl(text).unwrap();
    blocks.check::<Tint>().unwrap();
    blocks.check::<Index>().unwrap();
    assert!(blocks.check::<Neither>().is_err());
}

#[test]
fn a_struct_matches_composed_text_by_the_names_that_were_written() {
    #[derive(UniformBlock)]
    #[ubo(layout = "wgsl")]
    struct View {
        uv0: [f32; 2],
    }
    for (structure, variable) in [
        ("ViewX_naga_oil_mod_XMJSXM6K7OJSW4X", "main_viewX_naga_oil_mod_XMJSXM6K7OJSW4X"),
        ("package_render_View", "package_render__1main_view"),
        ("_1my_engine__1view_types_View", "_1my_engine_bindings__1main_view"),
        ("engine_view_View", "engine_view__1main_view"),
    ] {
        let text =
            format!("struct {structure} {{ uv0_: vec2f }} var<uniform> {variable}: {structure};");
        let blocks = ShaderBlocks::from_wgsl(&text).unwrap();
        assert_eq!(blocks.get("View").unwrap(), blocks.get("main_view").unwrap(), "{text}");
        blocks.check::<View>().unwrap();
    }
}

/// This would take minutes or gigabytes if each schema spelled out all 4,096 members' paths.
#[test]
fn schemas_share_a_large_struct() {
    let level = |n: usize| format!("struct S{n} {{ a: S{0}, b: S{0} }}\n", n + 1);
    let types = (0..12).map(level).collect::<String>() + "alias S12 = f32;";
    let name = "n".repeat(300_000);
    let cases = [
        (400, (0..400).map(|index| format!("var<storage> v{index}: S0;\n")).collect()),
        (1, format!("var<storage> {name}: S0;")),
        (1, format!("struct B {{ {name}: S0 }} var<storage> b: B;")),
        (1, format!("struct {name} {{ x: S0 }} var<storage> b: array<{name}, 1>;")),
    ];
    let test = move || {
        for (count, variables) in cases {
            let blocks = ShaderBlocks::from_wgsl(&format!("{types}{variables}")).unwrap();
            let schemas: Vec<Schema> = blocks.iter().map(Result::unwrap).collect();
            assert_eq!((schemas.len(), schemas[0].size()), (count, 4 << 12));
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn push_constants_that_fit_no_block_get_the_error_of_the_one_with_their_names() {
    #[derive(UniformBlock)]
    #[ubo(push_constant)]
    struct Other {
        color: [i32; 4],
    }

    let text = "struct Move { by: vec2f } struct Tint { color: vec4f }
        var<immediate> a: Move; var<immediate> b: Tint;";
    let blocks = ShaderBlocks::from_wgsl(text).unwrap();
    for error in [blocks.check::<Other>().unwrap_err(), blocks.layout::<Other>().unwrap_err()] {
        assert!(error.to_string().contains("`Tint`"), "{error}");
    }
}

#[test]
fn a_struct_with_a_run_time_array_has_the_same_layout_without_its_variable() {
    #[derive(ubo_core::StorageBlock)]
    #[ubo(layout = "wgsl")]
    struct Trail {
        count: u32,
        points: Vec<[f32; 3]>,
    }
    for variable in ["var<storage> trail: Trail;", ""] {
        let text = format!("struct Trail {{ count: u32, points: array<vec3f> }} {variable}");
        let blocks = ShaderBlocks::from_wgsl(&text).unwrap();
        let schema = blocks.get("Trail").unwrap();
        assert_eq!((schema.size(), schema.stride(), schema.min_size()), (16, Some(16), 32));

        blocks.check::<Trail>().unwrap();
        let mut bytes = [0; 32];
        let trail = Trail { count: 7, points: vec![[f32::from_bits(1); 3]] };
        blocks.layout().unwrap().write(&trail, &mut bytes).unwrap();
        assert_eq!(crate::common::words(&bytes), [7, 0, 0, 0, 1, 1, 1, 0]);
    }
}
