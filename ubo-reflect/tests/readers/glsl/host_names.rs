//! Macros that only the host, the program that compiles the shader, could define. A file's
//! `#ifdef FOG` is a *doubt*, which refuses a block, if it can change that block's members and
//! neither the options nor the text define or undefine `FOG`.

use super::reading::{assert_refused, describe, options, read_with, shader_with, text, worded};

/// Turns each `|` into a line end, so that a case fits on one line.
fn lines(source: &str) -> String {
    source.replace('|', "\n")
}

/// The files that a case may include.
const FILES: [(&str, &str); 5] = [
    ("member", "int fog;"),
    ("wide", "#undef N\n#define N 8"),
    ("nested", "#include \"wide\""),
    ("default", "layout(row_major) uniform;"),
    ("light", "#ifndef LIGHT_H\n#define LIGHT_H 1\nstruct Light { vec4 v; };\n#endif"),
];

fn read(source: &str, words: &str) -> Result<String, String> {
    let source = lines(source);
    let files: Vec<_> = [("a.frag", &*source)].into_iter().chain(FILES).collect();
    describe(shader_with(&files, &options(words)), "B")
}

#[test]
fn each_way_in_which_a_name_changes_a_block_is_a_doubt_with_two_cures() {
    let cases = [
        "uniform B { int x;|#ifdef FOG|int y;|#endif|};",
        "uniform B { int x;|#ifndef FOG|int y;|#endif|};",
        "uniform B { int x;|#if defined(FOG)|int y;|#endif|};",
        "uniform B { int x;|#if FOG|int y;|#endif|};",
        "uniform B { int x;|#if FOG / 4 == 7|int y;|#endif|};",
        "uniform B { int x;|#if 0|#elif FOG|int y;|#endif|};",
        "uniform B { int x|#ifdef FOG|[2]|#endif|; };",
        "uniform B { int x;|#ifdef FOG|#include \"member\"|#endif|};",
        "uniform B { int x;|#ifdef FOG|int y[FOG];|#endif|};",
        "#define ON FOG|uniform B { int x;|#if ON|int y;|#endif|};",
        "struct S { int a;|#ifdef FOG|int b;|#endif|}; struct T { S s; }; uniform B { T t; };",
        "#ifdef FOG|struct S { int a; };|#else|struct S { uint a; };|#endif|uniform B { S s; };",
        "#ifdef FOG|#define N 2|#else|#define N 1|#endif|uniform B { int x[N]; };",
        "#ifdef FOG|#define int uint|#endif|uniform B { int x; };",
        "#ifdef FOG|#define MORE int y;|#else|#define MORE|#endif|uniform B { int x; MORE };",
        "#define N 1|#ifdef FOG|#include \"nested\"|#endif|uniform B { int x[N]; };",
        "#ifdef FOG|#define N 2|#endif|#ifndef N|#define N 1|#endif|uniform B { int x[N]; };",
        "#if FOG|const int N = 2;|#else|const int N = 1;|#endif|const int M = N + 1;
         uniform B { int x[M]; };",
        "#ifdef FOG|layout(std140)|#endif|uniform B { int x; };",
        "layout(|#ifdef FOG|row_major,|#endif|std140) uniform B { mat2 m; };",
        "#ifdef FOG|layout(row_major) uniform;|#endif|in vec2 uv; uniform B { mat2 m; };",
        "#if 0|void f() {|#else|void g() {|#endif|}|#ifdef FOG|layout(row_major) uniform;|#endif
         uniform B { mat2 m; };",
        "#ifdef FOG|uniform layout(row_major);|#endif|in vec2 uv; uniform B { mat2 m; };",
        "#ifdef FOG|#include \"default\"|#endif|in vec2 uv; uniform B { mat2 m; };",
        "#define ROWS layout(row_major) uniform;|#ifdef FOG|ROWS|#endif|; uniform B { mat2 m; };",
        "#ifndef FOG|layout(set = 0) uniform sampler s;|#endif|uniform B { int x; };",
        "#ifdef FOG|layout(local_size_x = 8) in;|#endif|layout(local_size_y = 2) in;
         uniform B { int x[gl_WorkGroupSize.x]; };",
        "#ifdef FOG|#version 300 es|#else|#version 330|#endif
         uniform B { int x;|#ifdef GL_ES|int y;|#endif|};",
        "#ifdef FOG|uniform B { int y; };|#else|uniform B { int x; };|#endif",
        "#ifndef FOG|uniform B { int x; };|#endif|#ifdef FOG|uniform B|{ int y; };|#endif",
        "#define BEGIN(n) uniform n {|#define END };|BEGIN(B) int x;|#ifdef FOG|int y;|#endif|END",
        "#define BLOCK(a, b, m) uniform a##b { m; };|#ifdef FOG|BLOCK(B,|, int y)|#else
         BLOCK(B,|, int x)|#endif",
        "#define CAT(a, b) a##b|#if FOG|#define N1 2|#else|#define N1 1|#endif
         uniform B { int x[CAT(N, 1)]; };",
        "#if FOG|#define FILE \"wide\"|#else|#define FILE \"light\"|#endif|#define N 1
         #include FILE|uniform B { int x[N]; };",
        "uniform B { int x;|#ifdef FOG|int y;|#endif|};|#undef FOG",
        "#if 0|#define FOG|#endif|uniform B { int x;|#ifdef FOG|int y;|#endif|};",
    ];
    for source in cases {
        let parts =
            ["`B` depends on whether `FOG`", "a.frag:", "`defines(...)`", "`undefined(...)`"];
        assert_refused(read(source, "").inspect(|_| println!("{source}")), &parts);
        for cure in ["FOG=28", "!FOG"] {
            assert!(read(source, cure).is_ok(), "{cure}: {source}");
        }
    }
}

#[test]
fn a_name_that_is_spoken_of_or_changes_no_member_is_no_doubt() {
    let cases = [
        "#ifndef H|#define H|uniform B { int x[2]; };|#endif",
        "#if !defined(H)|struct S { int i; };|const int N = 2;|#define H|#endif
         uniform B { int x[N]; };",
        "#ifndef N|#define N 2|#endif|uniform B { int x[N]; };",
        "#ifdef N|#else|#define N 2|#endif|uniform B { int x[N]; };",
        "#ifndef N|#if 1|#define N 2|#endif|#endif|uniform B { int x[N]; };",
        "#ifndef N|const int N = 2;|#endif|uniform B { int x[N]; };",
        "#ifndef FOG|#define FOG 0|#endif|uniform B { int x[2];|#if FOG|int y;|#endif|};",
        "#undef FOG|uniform B { int x[2];|#ifdef FOG|int y;|#endif|};",
        "#version 330|uniform B { int x[2];|#if defined(__cplusplus) + defined VULKAN + GL_ES
         int y;|#endif|};",
        "uniform B { int x[2];|#if FOG && 0|int y;|#endif|};",
        "uniform B { int x[2];|#if 0|#ifdef FOG|int y;|#endif|#endif|};",
        "uniform B { int x[2];|#ifdef FOG|// None yet.|#endif|};",
        "#ifdef FOG|#error no fog|#endif|uniform B { int x[2];|#ifdef FOG|int y;|#endif|};",
        "#ifdef FOG|#define N 1 + 1|#else|#define N 2|#endif|uniform B { int x[N]; };",
        "#ifdef FOG|#define P highp|#else|#define P|#endif|uniform B { P int x[2]; };",
        "#ifdef FOG|uniform B { int x[2]; } a;|#else|uniform B { int x[2]; } b;|#endif",
        "#ifndef FOG|uniform B { int x[2]; };|#endif",
        "#ifdef FOG|layout(row_major) uniform;|#endif|uniform B { int x[2]; };",
        "uniform B { int x[2]; };|#ifdef FOG|layout(std140) uniform;|#define int uint|#endif",
        "uniform A { int a;|#ifdef FOG|int b;|#endif|}; uniform B { int x[2]; };",
        "layout(buffer_reference) buffer P { int a;|#ifdef FOG|int b;|#endif|};
         uniform B { int x[2]; P p; };",
    ];
    for source in cases {
        let outcome = read(source, "");
        assert!(
            outcome.as_ref().is_ok_and(|it| it.starts_with("int[2] x")),
            "{source}: {outcome:?}"
        );
    }
}

#[test]
fn many_names_that_change_other_things_are_no_doubt_and_hide_none() {
    let each = |n| {
        format!(
            "#ifdef F{n}|#include \"light\"|in vec2 uv{n};|uniform U{n} {{ int u{n}; }};
             float f{n}(Light l) {{ return min(b.x, N); }}|#else|#define G{n}|#endif|"
        )
    };
    let (light, block) = ("#include \"light\"|", "const int N = 1; uniform B { Light x[N]; } b;");
    let others: String = (0..400).map(each).collect();
    assert!(read(&format!("{light}{others}{block}"), "").is_ok());
    let few: String = (0..20).map(each).collect();
    assert!(read(&format!("{few}{light}{block}"), "").is_ok());
    let source = format!("{others}uniform B {{ int x;|#ifdef G7|int y;|#endif|}};");
    assert_refused(read(&source, ""), &["depends on whether `F7`"]);
}

#[test]
fn one_error_lists_all_the_names() {
    let source = "#ifdef HIGH|#define SUN|#endif|uniform B { int x;|#if FOG && !defined(FLAT)
        int y;|#endif|#ifdef SUN|int z;|#endif|#ifdef WIND|int w;|#endif|};";
    assert_refused(read(source, ""), &["`HIGH`", "a.frag:1", "change it too: FOG, SUN, WIND"]);
    assert_eq!(read(source, "!HIGH !FOG !SUN !WIND").unwrap(), "int x@4");
    assert_refused(read(source, "!HIGH FOG=1 !SUN !WIND"), &["`FLAT`", "a.frag:5"]);
}

/// The limit on further readings must never turn into a guess.
#[test]
fn a_block_with_too_many_ways_to_try_is_in_doubt() {
    for count in [20, 200] {
        let harmless: String = (0..count).map(|n| format!("#ifdef F{n}|highp|#endif|")).collect();
        let source = format!("uniform B {{|{harmless}int x; }};");
        assert_refused(read(&source, ""), &["may depend on whether `F"]);
        let cure: String = (0..count).map(|n| format!("!F{n} ")).collect();
        assert!(read(&source, &cure).is_ok());
    }
}

#[test]
fn a_text_is_final() {
    let source = lines("uniform B { int x;|#if defined(FOG) + LEVEL|int y;|#endif|};");
    assert_eq!(text(&source).unwrap(), "int x@1");
    assert!(read_with(&source, "").is_err());
}

#[test]
fn another_block_in_the_same_role_is_a_doubt() {
    for (head, instance) in [("layout(push_constant) uniform", ""), ("uniform", "frame")] {
        let source = format!(
            "#ifdef FOG|{head} A {{ vec4 a; }} {instance};|#else|{head} B {{ int b; }} {instance};
             #endif"
        );
        assert_refused(read(&source, ""), &["`FOG`"]);
        assert!(read(&source.replace("vec4 a", "int b"), "").is_ok());
    }
}

#[test]
fn a_struct_is_in_doubt_as_a_block_is() {
    let source = lines("struct S { int a;|#ifdef FOG|int b;|#endif|}; struct T { int a; };");
    let mut structs = shader_with(&[("a", &source)], &options("")).unwrap().structs.into_iter();
    assert!(worded(structs.next().unwrap().block.unwrap_err()).contains("`S` depends on"));
    assert!(structs.next().unwrap().block.is_ok());
}

#[test]
fn a_binding_that_a_name_changes_is_unknown() {
    let source = "#ifdef FOG|#define AT 1|#else|#define AT 2|#endif
        layout(binding = AT) uniform B { int x; };";
    let binding = |words| {
        let entry =
            shader_with(&[("a", &lines(source))], &options(words)).unwrap().blocks.remove(0);
        entry.block.map(|_| entry.binding).unwrap()
    };
    assert_eq!(["", "FOG=1", "!FOG"].map(binding), [None, Some(1), Some(2)]);
}

#[test]
fn a_block_that_only_the_host_switches_on_is_not_listed() {
    let count = |name: &str| {
        let source = format!("#ifdef {name}\nuniform B {{ int x; }};\n#endif");
        shader_with(&[("a", &source)], &options("")).unwrap().blocks.len()
    };
    assert_eq!((count("FOG"), count("GL_EXT_fog")), (0, 1));
}

/// glslang refuses a macro that is defined twice, in two ways. An OpenGL driver may only warn.
#[test]
fn in_vulkan_a_name_that_could_only_redefine_a_macro_is_no_doubt() {
    let source = "#ifdef HALF|#define T float16_t|#endif|#ifdef WIDE|#define T double|#endif
        layout(set = 0) buffer B { T x; };";
    assert_eq!(read(source, "HALF=1").unwrap(), "float16_t x@7");
    assert_refused(read(&source.replace("set", "binding"), "HALF=1"), &["`WIDE`"]);
    let replaced = source.replace("#define T double", "#undef T|#define T double");
    assert_refused(read(&replaced, "HALF=1"), &["`WIDE`"]);
}
