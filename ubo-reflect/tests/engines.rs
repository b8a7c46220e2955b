//! The shader reader on the forms that engines write. glslang checks constant expressions too, in
//! tests/drivers.

mod reading;

use reading::{assert_refused, describe, read, read_files, shader};
use ubo_layout::Qualifier;
use ubo_reflect::{Disk, Options};

/// The type of the one member `x` of the block that follows `before`.
#[track_caller]
fn type_after(before: &str, member: &str) -> String {
    let members = read(&format!("{before}\nuniform B {{ {member}; }};")).unwrap();
    members.split(' ').next().unwrap().into()
}

#[test]
fn each_doubtful_file_names_its_line_and_cure() {
    let cases: [(&str, &[&str]); 2] = [
        ("enabled-extension", &["depends on", "`GL_ARB_gpu_shader_fp64`", ".frag:15", ": require"]),
        ("placeholder", &["depends on", "`#SCENE_FIELDS`", ".frag:14", "Write those members out"]),
    ];
    for (file, parts) in cases {
        let shader = reading::glsl(
            &mut Disk::default(),
            &format!("../tests/shaders/doubtful/{file}.frag"),
            &Options::default(),
        );
        assert_refused(describe(shader, "Scene"), parts);
    }
}

#[test]
fn a_block_is_in_doubt_however_it_depends_on_an_extension() {
    let cases = [
        "#ifdef GL_EXT_a\n#define N 2\n#endif\n#ifndef N\n#define N 1\n#endif\nuniform B { int x[N]; };",
        "#ifdef GL_EXT_a\nconst int N = 2;\n#else\nconst int N = 1;\n#endif\nuniform B { int x[N]; };",
        "#ifdef GL_EXT_a\nlayout(row_major) uniform;\n#endif\nuniform B { mat2 x; };",
        "struct S { int a;\n#if defined GL_EXT_a && !defined GL_NV_b\nint b;\n#endif\n}; uniform B { S s; };",
        "#if defined GL_EXT_a && defined GL_NV_b\n#define T int\n#else\n#define T uint\n#endif\nuniform B { T x; };",
        "uniform B { int x;\n#ifdef GL_EXT_a\n#ifdef GL_NV_b\nint y;\n#endif\n#endif\n};",
        "#ifndef GL_EXT_a\nuniform B { int x; };\n#endif",
        "#ifdef GL_EXT_a\nuniform B { int x; };\n#endif",
    ];
    for source in cases {
        assert_refused(read(source), &["depends on the extension `GL_", ": require"]);
    }
    let many: String =
        (0..40).map(|n| format!("#ifdef GL_EXT_other{n}\nvoid f{n}() {{}}\n#endif\n")).collect();
    assert_refused(
        read(&format!("{many}uniform B {{ int x;\n#ifdef GL_NV_b\nint y;\n#endif\n}};")),
        &["`GL_NV_b`", "a.frag:122"],
    );
}

#[test]
fn nothing_is_said_where_no_block_depends_on_it() {
    let others = [
        "#ifdef GL_ARB_a\nvoid f() {}\n#define N 2\n#endif",
        "#ifdef GL_NV_command_list\nlayout(commandBindableNV) uniform;\n#endif",
        "#ifdef GL_ARB_shading_language_420pack\nlayout(binding = 1)\n#endif",
        "#ifdef GL_ARB_a\nuniform Other { int y; };\n#error no\n#endif",
        "#if QUALITY > 1\nvoid f() {}\n#endif",
        "#if defined(NOPE) && QUALITY > 1 || !defined(QUALITY)\n#define int uint\n#endif",
        "#MATERIAL_FUNCTIONS\nvoid f() {\n#VERTEX_CODE\n}\nstruct Unused { int a;\n#FIELDS\n};\n#GLOBALS",
    ];
    for other in others {
        assert_eq!(type_after(other, "int x"), "int", "{other}");
    }
    assert!(read("uniform B {\n#line 9\n#pragma region r\nint x;\n#define A\n};").is_ok());
}

#[test]
fn a_placeholder_counts_anywhere_between_the_braces() {
    for source in [
        "uniform B {\n#FIELDS\nint x; };",
        "struct S { int a;\n#pragma insert_fields\n}; struct T { S s; }; uniform B { T t; };",
        "uniform B { int x;\n#import \"absent\"\n};",
    ] {
        assert_refused(read(source), &["depends on", "a.frag:2"]);
    }
}

#[test]
fn a_value_of_the_host_must_be_glsl() {
    let cases: [(&str, &[&str]); 4] = [
        (
            "uniform B { int x;\n#if QUALITY > 1\nint y;\n#endif\n};",
            &["a.frag:2", "`QUALITY` undefined"],
        ),
        (
            "#if QUALITY == 0\n#define N 1\n#else\n#define N 2\n#endif\nuniform B { int x[N]; };",
            &["a.frag:1"],
        ),
        ("#if MODE\nuniform B { int x; };\n#endif", &["`MODE` leaves `FAST` undefined"]),
        ("uniform B { int x[QUALITY]; };", &["`QUALITY` undefined"]),
    ];
    for (source, parts) in cases {
        assert_refused(read(source), parts);
        assert_refused(read(source), &["never Rust constants"]);
    }
    assert_eq!(
        type_after("#define FAST 3\n#if MODE == 3\n#define N MODE\n#endif", "REAL x[N]"),
        "float[3]"
    );
}

#[test]
fn the_specifications_macros_are_defined() {
    let cases = [
        (
            "#version 330\n#extension GL_ARB_a : require",
            "GL_ARB_a == 1 && GL_core_profile && GL_FRAGMENT_PRECISION_HIGH",
        ),
        (
            "#version 150 compatibility",
            "GL_compatibility_profile && GL_core_profile && !defined GL_ES",
        ),
        ("#version 140", "!defined GL_core_profile"),
        ("#version 310 es", "GL_ES && GL_es_profile && !defined GL_core_profile"),
        ("", "__LINE__ == 2 && defined __FILE__ && defined(__LINE__)"),
        ("#line 40", "__LINE__ == 40"),
    ];
    for (before, condition) in cases {
        assert_eq!(
            type_after(&format!("{before}\n#if {condition}\n#define T int\n#endif"), "T x"),
            "int",
            "{condition}"
        );
    }
}

#[test]
fn an_engines_import_is_followed_once_if_it_is_found() {
    let forms = [
        "#import \"n\"",
        "#moj_import <n>",
        "#pragma include \"n\"",
        "#pragma use_import('n')",
        "#include_optional \"n\"",
    ];
    for form in forms {
        let source = format!("{form}\n{form}\nuniform B {{ int x[N]; }};");
        let files = [
            ("a", &*source),
            ("lib/n", "#import \"n\"\nconst int N = 3; uniform Engine { int e; };"),
        ];
        assert_eq!(read_files(&files).unwrap(), "int[3] x@3");
        let imported: Vec<bool> =
            shader(&files).unwrap().blocks.iter().map(|block| block.at.is_imported).collect();
        assert_eq!(imported, [true, false]);

        assert_eq!(type_after(form, "int x"), "int");
        for rest in ["uniform B { int x[N]; };", "uniform B { S s; };", "uniform A { int x; };", ""]
        {
            assert_refused(
                read(&format!("\n{form}\n{rest}")),
                &[&format!("`{form}` at a.frag:2"), "include_dirs"],
            );
        }
    }
    assert!(!read("uniform B { S s; };\n#import \"n\"").unwrap_err().contains("import"));
}

#[test]
fn markers_on_lines_of_their_own_are_skipped() {
    for marker in [
        "@fs lit",
        "@ctype mat4 my_mat4\n@vs a",
        "-- Vertex",
        "[fragment]",
        "$input uv, normal",
        "VERTEX:",
        "%% x",
    ] {
        let source = format!(
            "{marker}\nconst int N = 2;\n{marker}\nstruct S {{ int a; }};\n{marker}\nuniform B {{ S s[N]; }};\n{marker}"
        );
        assert!(read(&source).unwrap().starts_with("S[2] s"), "{marker}");
    }
    assert_refused(read("@ uniform B { int x; };"), &["`@`"]);
}

#[test]
fn qualifiers_come_in_any_order() {
    let layout = |source: &str| {
        let shader = shader(&[("a", source)]).unwrap();
        let block = shader.blocks[0].block.as_ref().unwrap();
        (block.layout, block.members[0].row_major)
    };
    let (std140, std430) = (Some(Qualifier::Std140), Some(Qualifier::Std430));
    let cases = [
        ("uniform layout(row_major); uniform B { mat2 m; };", (None, true)),
        ("layout(row_major) uniform layout(std140); uniform B { mat2 m; };", (std140, true)),
        (
            "buffer layout(std140); restrict buffer layout(std430) readonly B { mat2 m; };",
            (std430, false),
        ),
        (
            "uniform layout(std140) mat4 loose; uniform samplerBuffer buffer; buffer B { mat2 m; };",
            (None, false),
        ),
        (
            "layout(bindless_sampler, std140) uniform; uniform B { highp layout(ROW_MAJOR) mat2 m; };",
            (std140, true),
        ),
        ("layout(std140) uniform B { layout(rgba8) readonly image2D i; };", (std140, false)),
        ("uniform B { mat2 m; }; layout(set = 1) uniform sampler2D t;", (std140, false)),
        ("buffer B { mat2 m; }; layout(push_constant) uniform P { int i; };", (std430, false)),
    ];
    for (source, expected) in cases {
        assert_eq!(layout(source), expected, "{source}");
    }
    assert_refused(read("uniform PACKING;\nuniform B { int x; };"), &["`PACKING`", "defines"]);
}

#[test]
fn lengths_use_any_constant() {
    let cases = [
        ("const float T[] = float[](0.5, sin(1.0), 1e-3);", "T.length()", 3),
        ("const vec2 T[] = { vec2(0), { 1, 2 }, };", "T.length() + int(T[1].y)", 4),
        ("uniform mat3x2 m[5];", "m.length() * m[0].length() * m[0][0].length()", 30),
        ("uniform A { float w[7]; } a;", "a.w.length()", 7),
        ("highp const ivec2 S = ivec2(2, 3) * 2;", "S.x * S[1] + S.yx.g", 28),
        ("struct P { int a; uint b; }; const P p = P(1, 6);", "p.b", 6),
        (
            "layout(local_size_x = 8, local_size_y = 2) in;",
            "gl_WorkGroupSize.x * gl_WorkGroupSize.y",
            16,
        ),
        ("const float F = 5;", "int(ceil(F / 2))", 3),
        ("const int N = 4; int f(const int N); int g(in float a, const int N);", "N", 4),
        ("layout(constant_id = 0) const int N = 9;", "N", 9),
    ];
    for (before, length, expected) in cases {
        assert_eq!(
            type_after(before, &format!("int x[{length}]")),
            format!("int[{expected}]"),
            "{before}"
        );
    }
    assert_refused(read("uniform int n; uniform B { int x[n]; };"), &["`n`"]);
    assert_refused(read("uniform B { int x[2.0]; };"), &["`2.0` is no integer"]);
}

#[test]
fn types_of_every_width_are_read() {
    for (name, expected) in [
        ("uint64_t", "uint64_t"),
        ("i64vec3", "i64vec3"),
        ("f32vec2", "vec2"),
        ("usampler2DArray", "usampler2DArray"),
        ("image3D", "image3D"),
        ("iimage2D", "iimage2D"),
    ] {
        assert_eq!(type_after("", &format!("{name} x")), expected);
    }
    for name in ["float16_t", "f16mat2x3", "u8vec4", "int16_t"] {
        assert_eq!(type_after("", &format!("{name} x")), name);
    }
    assert_refused(read("uniform B { bf16vec2 x; };"), &["`bf16vec2`", "does not support"]);
}

#[test]
fn the_hint_for_a_switched_off_block_names_a_block() {
    let header = "#ifdef __cplusplus\nnamespace app { struct A { int a; }; }\n#endif\n";
    let empty = |source: &str| String::from(shader(&[("a", source)]).unwrap().empty());
    assert!(empty(header).contains("declares no block"));
    assert!(
        empty(&format!("{header}#ifdef ON\nuniform Z {{ int z; }};\n#endif"))
            .starts_with("`Z` is under `#ifdef ON`")
    );
}

/// Windows and wasm give the main thread 1 MiB.
#[test]
fn the_deepest_nesting_fits_a_small_stack() {
    let deep = |open: &str, close: &str| format!("{}1{}", open.repeat(255), close.repeat(255));
    let lengths = [
        deep("(", ")"),
        deep("abs(", ")"),
        deep("A[", "]"),
        deep("F(", ")"),
        deep("1 ? ", " : 1"),
        deep("+ ", ""),
        deep("int[](", ")[0]"),
    ];
    let read_all = move || {
        for length in lengths {
            let source = format!(
                "#define F(x) x\nconst int A[] = {{ 1, 1 }}; uniform B {{ int x[{length}]; }};"
            );
            assert_eq!(
                describe(
                    ubo_reflect::read_bytes(
                        &mut Disk::default(),
                        ubo_layout::Language::Glsl,
                        source.as_bytes(),
                        &Options::default()
                    )
                    .map_err(String::from),
                    "B"
                )
                .unwrap(),
                "int[1] x@2"
            );
        }
    };
    std::thread::Builder::new().stack_size(800 << 10).spawn(read_all).unwrap().join().unwrap();
}

/// Each length is the one that glslang gives.
#[test]
fn integers_keep_their_width() {
    let cases = [
        ("int(uint8_t(200) + uint8_t(100))", 44),
        ("int(uint8_t(200) + 100)", 300),
        ("int(int8_t(100) * int8_t(3))", 44),
        ("int(~uint8_t(200))", 55),
        ("int(uint16_t(3) - uint16_t(4))", 65535),
        ("int(65535us + 3us)", 2),
        ("int(uint16_t(1) << 15 >> 14)", 2),
        ("int((uint64_t(1) << 40) >> 38)", 4),
        ("int(uint64_t(65536) * uint64_t(65536) / 1073741824u)", 4),
        ("int(9007199254740993l - 9007199254740992l)", 1),
        ("int(max(9007199254740993ul, 9007199254740992ul) % 10ul)", 3),
        ("int(int64_t(-1) < 1u) + 1", 2),
    ];
    for (length, expected) in cases {
        let block = read(&format!("uniform B {{ float a[{length}]; }};"));
        assert_eq!(block, Ok(format!("float[{expected}] a@1")), "{length}");
    }
}
