//! A block may depend on what its text cannot tell: the driver's extensions, the compiler's
//! version, or text that an engine puts in. The reader has to refuse such a block with a cure (an
//! edit) that works, and to refuse no block on which every reading agrees.

use super::reading::{assert_refused, file, read, read_with, text, type_after};

#[test]
fn each_doubtful_file_names_its_line_and_cure() {
    let cases: [(&str, &[&str]); 2] = [
        ("enabled-extension", &["depends on", "`GL_ARB_gpu_shader_fp64`", ".frag:15", ": require"]),
        ("placeholder", &["depends on", "`#SCENE_FIELDS`", ".frag:14", "Write those members out"]),
    ];
    for (name, parts) in cases {
        assert_refused(file(&format!("doubtful/{name}.frag"), "Scene", ""), parts);
    }
}

#[test]
fn a_block_is_in_doubt_however_it_depends_on_an_extension() {
    let cases = [
        "#ifdef GL_EXT_a\n#define N 2\n#endif\n#ifndef N\n#define N 1\n#endif\n\
         uniform B { int x[N]; };",
        "#ifdef GL_EXT_a\nconst int N = 2;\n#else\nconst int N = 1;\n#endif\n\
         uniform B { int x[N]; };",
        "#ifdef GL_EXT_a\nlayout(row_major) uniform;\n#endif\nuniform B { mat2 x; };",
        "struct S { int a;\n#if defined GL_EXT_a && !defined GL_NV_b\nint b;\n#endif\n};\
         uniform B { S s; };",
        "#if defined GL_EXT_a && defined GL_NV_b\n#define T int\n#else\n#define T uint\n#endif\n\
         uniform B { T x; };",
        "uniform B { int x;\n#ifdef GL_EXT_a\n#ifdef GL_NV_b\nint y;\n#endif\n#endif\n};",
        "#ifndef GL_EXT_a\nuniform B { int x; };\n#endif",
        "#ifdef GL_EXT_a\nuniform B { int x; };\n#endif",
    ];
    for source in cases {
        assert_refused(read(source), &["depends on the extension `GL_", ": require"]);
        assert_refused(text(source), &["depends on the extension `GL_", "`undefined(...)`"]);
        let is_settled =
            |outcome: Result<_, String>| !outcome.is_err_and(|it| it.contains("depend"));
        assert!(is_settled(read_with(source, "!GL_EXT_a !GL_NV_b")), "{source}");
        read_with(source, "GL_EXT_a=1 GL_NV_b=1").or(read_with(source, "!GL_EXT_a")).unwrap();
    }
    let many: String =
        (0..40).map(|n| format!("#ifdef GL_EXT_other{n}\nvoid f{n}() {{}}\n#endif\n")).collect();
    assert_refused(
        read(&format!("{many}uniform B {{ int x;\n#ifdef GL_NV_b\nint y;\n#endif\n}};")),
        &["`GL_NV_b`", "a.frag:122"],
    );
}

#[test]
fn a_block_is_in_doubt_where_compilers_or_hosts_differ() {
    let around = |before: &str, condition: &str| {
        format!("{before}\nuniform B {{ int x;\n{condition}\nint y;\n#endif\n}};")
    };
    let cases = [
        (around("", "#if __VERSION__ >= 330"), "no `#version`"),
        (around("", "#if __VERSION__ == 410"), "no `#version`"),
        (around("", "#ifdef GL_ES"), "no `#version`"),
        (around("", "#ifndef GL_core_profile"), "no `#version`"),
        (around("layout(set = 0) uniform sampler s;", "#ifdef GL_SPIRV"), "`GL_SPIRV`"),
        (around("#version 330", "#if 0x80000000 > 0"), "32 bits"),
        (around("#version 330", "#if (1 << 30) * 4"), "32 bits"),
        (around("#import <gone>", "#if LEVEL == 2"), "`LEVEL`"),
        (around("#import <gone>", "#if defined(LEVEL) && LEVEL == 0"), "`LEVEL`"),
        ("#import <gone>\n#ifndef N\n#define N 1\n#endif\nuniform B { int x[N]; };".into(), "`N`"),
        ("uniform B { float w[int(0.29 * 100.0)]; };".into(), "precision"),
        (
            "const float F = 0.29 * 100.0; const int N = int(F); uniform B { float w[N]; };".into(),
            "precision",
        ),
        ("#version 330\nuniform B { int x; // c:\\\nint y;\n};".into(), "a.frag:2"),
    ];
    for (source, part) in cases {
        assert_refused(read(&source), &["depends on", part]);
    }
    assert_refused(
        read(&around("#define Q Host(Q)", "#if Q")),
        &["cannot be evaluated", "a.frag:3"],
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
        "#if !defined(HOST) && QUALITY > 1 || !defined(QUALITY)\n#define int uint\n#endif",
        "#MATERIAL_FUNCTIONS\nvoid f() {\n#VERTEX_CODE\n}\n\
         struct Unused { int a;\n#FIELDS\n};\n#GLOBALS",
    ];
    for other in others {
        assert_eq!(type_after(other, "int x"), "int", "{other}");
    }
    assert!(read("uniform B {\n#line 9\n#pragma region r\nint x;\n#define A\n};").is_ok());
}

#[test]
fn nothing_is_said_where_every_reading_agrees() {
    let others = [
        "#ifdef GL_ES\nprecision highp float;\n#endif",
        "#if __VERSION__ < 330\n#error too old\n#endif",
        "#import <gone>\n#ifndef N\n#error needs N\n#endif",
        "#if Host(1)\n#error no\n#endif",
        "#if 0x80000000 & 1\n#define int uint\n#endif",
        "const int UNUSED = int(0.29 * 100.0); // c:\\\n\n",
        "float\nimportance(x)\n{ return\nimportance(x)\n+ 1.0;\nimportant(x);\n}\n\
         #ifdef N\nuniform C { int c; };\n#endif",
    ];
    for other in others {
        assert_eq!(type_after(other, "int x[int(0.25 * 8.0)]"), "int[2]", "{other}");
    }
    let guarded = "#import <gone>\n#ifndef B_H\n#define B_H\nuniform B { int x; };\n#endif";
    assert_eq!(read(guarded).unwrap(), "int x@4");
    assert_eq!(read("#version 420\nuniform B { int x; // c:\\\nint y;\n};").unwrap(), "int x@2");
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
fn a_condition_needs_a_number_for_a_flag() {
    let source = "uniform B { int x;\n#if FOG\nint y;\n#endif\n};";
    for flag in ["FOG=true", "FOG=false"] {
        assert_refused(read_with(source, flag), &["a.frag:2", "give `FOG` the value 1 or 0"]);
    }
    assert_ne!(read_with(source, "FOG=1").unwrap(), read_with(source, "FOG=0").unwrap());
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
fn the_cure_of_each_doubt_works() {
    let around = |before: &str, condition: &str| {
        format!("{before}\nuniform B {{ int x;\n{condition}\nint y;\n#endif\n}};")
    };
    let (short, long) = ("int x@2", "int x@2, int y@4");
    let vulkan = "layout(set = 0) uniform sampler s;";
    let cases = [
        (around("", "#if __VERSION__ >= 330"), "__VERSION__=330", long),
        (around("", "#ifdef GL_ES"), "__VERSION__=330", short),
        (around("", "#ifdef GL_ES"), "__VERSION__=300 GL_ES=1", long),
        (around("#version 330", "#ifdef GL_ES"), "", short),
        (around(vulkan, "#ifdef GL_SPIRV"), "GL_SPIRV=100", long),
        (around(vulkan, "#ifdef GL_SPIRV"), "!GL_SPIRV", short),
        (around("#extension GL_EXT_a : require", "#if GL_EXT_a"), "", long),
        (around("#import <gone>", "#if LEVEL == 2"), "LEVEL=2", long),
        (around("#import <gone>", "#if LEVEL == 2"), "!LEVEL", short),
        (around("#define Q Host(Q)", "#if Q"), "Q=1", long),
    ];
    for (source, words, members) in cases {
        assert_eq!(read_with(&source, words).as_deref(), Ok(members), "{source}");
    }
}
