//! The shader reader alone: its errors, its limits, and what it must pass over.

mod reading;

use reading::{Memory, assert_refused, describe, read, read_files};
use ubo_reflect::{Disk, Options};

#[test]
fn each_bad_file_names_its_cause() {
    let cases: [(&str, &[&str]); 7] = [
        ("missing-include", &["\"lib/absent.glsl\"", "`../tests/shaders/bad`, `more`"]),
        ("length-from-host", &["`MAX_LIGHTS`", "defines(...)", ".frag:11"]),
        ("include-cycle", &["include-cycle.frag -> ../tests/shaders/bad/include-cycle.frag"]),
        ("cut-short", &["block `Scene`", ".frag:6", "never closes"]),
        ("open-if", &["`#ifndef GUARD`", ".frag:2", "never ends"]),
        ("unknown-type", &["`Light`", ".frag:7"]),
        ("block-switched-off", &["`Scene`", "`#ifdef USE_BLOCKS`", "false", "defines(...)"]),
    ];
    for (file, parts) in cases {
        let host = Options { include_dirs: vec!["more".into()], ..Options::default() };
        let shader = reading::glsl(
            &mut Disk::default(),
            &format!("../tests/shaders/bad/{file}.frag"),
            &host,
        );
        assert_refused(describe(shader, "Scene"), parts);
    }
}

#[test]
fn bodies_and_unrelated_declarations_never_refuse() {
    let others = [
        "struct Unused { Nope x[UNKNOWN]; }; uniform Other { Unused u; }; const int BAD = 1 / 0;",
        "const float PI = 3.14e+0; const vec2 V[2] = { vec2(0), vec2(1) }; uniform sampler2D t[N];",
        "void f() { uniform B { int no; }; $ ' \" @ }",
        "#define F(a, b) a\nvoid f() { F(1); F(; }",
        "void f() {\n#include <absent>\n#error pick one\n#if 1.5 >\n#endif\n}",
        "in Vertex { vec2 uv; } v; layout(push_constant) uniform P { nope x; };",
        "#define LOOP LOOP + OTHER\n#define OTHER LOOP\nint x = LOOP;",
        "#if 0\ndon't {{ \n#error no\n#if 1/0\n#endif\n#endif",
    ];
    for other in others {
        let block = "layout(std140) uniform B { float x; };";
        assert_eq!(read(&format!("{block}\n{other}\n")).unwrap(), "float x@1", "{other}");
        assert!(read(&format!("{other}\n{block}")).unwrap().starts_with("float x@"), "{other}");
    }
    assert_eq!(read("uniform B { float x; }; void main() { if (").unwrap(), "float x@1");
}

#[test]
fn macros_and_constants_work_as_in_glsl() {
    let cases = [
        ("#define CAT(a, b) a##b\nuniform B { CAT(vec, 3) CAT(, x); };", "vec3 x@2"),
        (
            "#define N 2\n#define TWICE(x) (x) * 2\n#undef N\n#define N 3\nuniform B { int x[TWICE(N + HOST)]; };",
            "int[10] x@5",
        ),
        ("#define G F\n#define F(t) t x;\nuniform B { G\n(uint) };", "uint x@3"),
        (
            "#define EMPTY()\n#define PAREN (2)\nuniform B { EMPTY() bool x[PAREN]; };",
            "bool[2] x@3",
        ),
        (
            "const highp uint A = ~0u >> 30, C = A * 010;\nuniform B { float[A] x[C], y; };",
            "float[24][3] x@2, float[3] y@2",
        ),
        (
            "#version 300 es\n#if GL_ES && __VERSION__ == 300 && (1 || 1 / 0)\nuniform B { mat2x3 x; };\n#endif",
            "mat2x3 x@3",
        ),
        ("#version 420\nuni\\\r\nform B { /* a\r b */ dvec2 x; // c \\\n int y;\n};", "dvec2 x@4"),
        (
            "#ifndef HOST\n#define HOST 9\n#endif\n@block scene\nlayout(std140) uniform B { int x[HOST]; };",
            "int[2] x@5",
        ),
    ];
    for (source, members) in cases {
        assert_eq!(read(source).as_deref(), Ok(members), "{source}");
    }
}

#[test]
fn includes_look_beside_the_file_and_then_in_the_folders() {
    let files = [
        ("s/a.frag", "#include \"x.glsl\"\n#include </y.glsl>\nuniform B { int x[X], y[Y]; };"),
        ("s/x.glsl", "#ifndef X\n#define X 1\n#include \"x.glsl\"\n#endif"),
        ("lib/x.glsl", "#define X 9"),
        ("lib/y.glsl", "#include \"deep\\z.glsl\""),
        ("lib/deep/z.glsl", "#define Y 2"),
    ];
    assert_eq!(read_files(&files).unwrap(), "int[1] x@3, int[2] y@3");
}

#[test]
fn nothing_is_guessed() {
    let cases: [(&str, &[&str]); 14] = [
        ("layout(std140, frobnicate) uniform B { int x; };", &["`frobnicate`", "defines"]),
        ("LAYOUT uniform B { float x; };", &["`LAYOUT`", "defines"]),
        ("layout(PACKING) uniform;\nuniform B { float x; };", &["`PACKING`", "a.frag:1"]),
        ("uniform B { HIGHP float x; };", &["`HIGHP`", "defines"]),
        ("const int N = int(sin(2.5)); uniform B { float x[N]; };", &["`sin(...)`", "defines"]),
        ("uniform B { float x[1 - 1]; };", &["is 0"]),
        ("uniform B { float x[]; };", &["no length"]),
        ("uniform B { float x float y; };", &["`float x float y;`"]),
        ("uniform B { float x; int x; };", &["twice"]),
        ("#define HOST 3\nuniform B { float x[HOST]; };", &["`HOST`", "#ifndef HOST"]),
        ("#define F(a, a) a\nuniform B { float x[F(1)]; };", &["a.frag:1", "`a` twice", "rename"]),
        ("#error need MODE\nuniform B { float x; };", &["need MODE"]),
        ("/* open\nuniform B { float x; };", &["a.frag:1", "never ends"]),
        ("u\0n\0i\0f\0o\0r\0m\0", &["UTF-16", "UTF-8"]),
    ];
    for (source, parts) in cases {
        assert_refused(read(source), parts);
    }
}

#[test]
fn each_limit_gives_an_error() {
    let chain =
        |count: usize, step: &dyn Fn(usize) -> String| (1..=count).map(step).collect::<String>();
    let nested = |open: &str, close: &str| {
        format!("uniform B {{ int x[{}1{}]; }};", open.repeat(300), close.repeat(300))
    };
    let cases = [
        (" ".repeat((4 << 20) + 1), "4 MiB"),
        (
            chain(40, &|n| format!("#define M{n} M{0} M{0}\n", n - 1)) + "M40",
            "limit of 1048576 tokens",
        ),
        (
            format!("#define D(x) x##x\n#define E(x) D(x)\n{}a{}", "E(".repeat(60), ")".repeat(60)),
            "limit of 1048576 tokens",
        ),
        (format!("#define F(x) x\n{}", nested("F(", ")")), "limit of 256"),
        (nested("(", ")"), "limit of 256"),
        (nested("- ", ""), "limit of 256"),
        ("#if 1\n".repeat(300), "limit of 256"),
        (
            format!(
                "struct S0 {{ int x; }}; {} uniform B {{ S99 s; }};",
                chain(99, &|n| format!("struct S{n} {{ S{} s; }};", n - 1))
            ),
            "32 levels",
        ),
        (
            format!(
                "struct S0 {{ int x; }}; {} uniform B {{ S25 s; }};",
                chain(25, &|n| format!("struct S{n} {{ S{} a, b; }};", n - 1))
            ),
            "16384 members",
        ),
        ("uniform B { mat4 x[65536][65536][65536][65536]; };".into(), "scalars"),
    ];
    for (source, limit) in cases {
        assert_refused(read(&source), &[limit]);
    }
    for (count, repeats, limit) in [(70, 1, "depth limit of 64"), (30, 2, "limit of 16384")] {
        let files: Vec<_> = (0..=count)
            .map(|n| {
                (
                    format!("f{n}"),
                    format!("#include \"f{}\"\n", n + 1).repeat(repeats * usize::from(n < count)),
                )
            })
            .collect();
        assert_refused(
            read_files(&files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>()),
            &[limit],
        );
    }
    let repeated = [
        ("a", &*"#include \"b\"\n".repeat(500)),
        ("b", &format!("#if 0\n{}\n#endif", "; ".repeat(10_000))),
    ];
    assert_refused(read_files(&repeated), &["limit of 4194304 tokens"]);
}

#[test]
fn comments_stay_with_their_members() {
    let source = "uniform B { // not a member's\n /// Above,\n /// twice.\n int a;\n int b; /* After. */\n // Loose.\n\n int c; };";
    let shader = reading::glsl(&mut Memory(&[("a", source)]), "a", &Options::default()).unwrap();
    let comments: Vec<_> = shader.blocks[0]
        .block
        .as_ref()
        .unwrap()
        .members
        .iter()
        .map(|member| member.comment.as_deref())
        .collect();
    assert_eq!(comments, [Some("Above, twice."), Some("After."), None]);
}
