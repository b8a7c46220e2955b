//! GLSL's preprocessor: the shader's own macros, those that the specification defines, `#version`
//! and `#line`.

use ubo_layout::Qualifier;

use super::reading::{read, shader, type_after};

#[test]
fn macros_and_constants_work_as_in_glsl() {
    let cases = [
        ("#define CAT(a, b) a##b\nuniform B { CAT(vec, 3) CAT(, x); };", "vec3 x@2"),
        (
            "#define N 2\n#define TWICE(x) (x) * 2\n#undef N\n#define N 3\n\
             uniform B { int x[TWICE(N + HOST)]; };",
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
            "#version 300 es\n#if GL_ES && __VERSION__ == 300 && (1 || 1 / 0)\n\
             uniform B { mat2x3 x; };\n#endif",
            "mat2x3 x@3",
        ),
        ("#version 420\nuni\\\r\nform B { /* a\r b */ dvec2 x; // c \\\n int y;\n};", "dvec2 x@4"),
        (
            "#ifndef HOST\n#define HOST 9\n#endif\n@block scene\n\
             layout(std140) uniform B { int x[HOST]; };",
            "int[2] x@5",
        ),
    ];
    for (source, members) in cases {
        assert_eq!(read(source).as_deref(), Ok(members), "{source}");
    }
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
        ("#define FIRST 10\n#line FIRST", "__LINE__ == 10"),
        ("#line 1 7", "__LINE__ == 1 && __FILE__ == 7"),
        ("#define F 3\n#line (F + 1) 2 * F\n#line 9", "__LINE__ == 9 && __FILE__ == 6"),
        ("#line 5 \"a.glsl\"", "__LINE__ == 5"),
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
fn vulkan_is_defined_in_a_file_for_it() {
    let source = "layout(set = 0) uniform B {\n#ifdef VULKAN\nint x;\n#endif\nint y; };";
    assert_eq!(read(source).unwrap(), "int x@3, int y@5");
    assert_eq!(read(&source.replace("set", "binding")).unwrap(), "int y@5");
}

#[test]
fn each_version_starts_afresh() {
    let source = "#version 300 es\nlayout(row_major, std140) uniform;\n#define N 2\n\
        #version 330\n#ifndef N\n#define N 3\n#endif\n\
        uniform B {\n#ifdef GL_ES\nint y;\n#endif\nmat2 m[N]; };";
    assert_eq!(read(source).unwrap(), "mat2[3] m@12");
    let block = shader(&[("a", source)]).unwrap().blocks.remove(0).block.unwrap();
    assert_eq!((block.layout, block.members[0].row_major), (None::<Qualifier>, false));
}

#[test]
fn a_line_or_a_file_that_is_not_certain_is_no_length() {
    for (before, name) in [
        ("#line FIRST", "__LINE__"),
        ("#version 150\n#line 4", "__LINE__"),
        ("#line 4 \"a.glsl\"", "__FILE__"),
        ("#ifdef FOG\n#line 9\n#endif", "__LINE__"),
    ] {
        let text = format!("{before}\nuniform B {{ int x[1 + {name}]; }};");
        assert!(super::reading::read_files(&[("a", &text)]).is_err(), "{text}");
        let unused = text.replace(name, "1");
        assert!(super::reading::read_files(&[("a", &unused)]).is_ok(), "{text}");
    }
}
