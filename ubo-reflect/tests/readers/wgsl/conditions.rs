//! `@if` and `#if`. In a file, a condition on a name that nobody has defined or undefined is a
//! *doubt*: the reader refuses each block that the name could change, and no other. In a text that
//! is in no file, such a name is undefined.

use ubo_reflect::FaultKind::{Invalid, NotFound};

use super::{host, read, read_file};
use crate::support::{FileTree, HostOptions, assert_error, entry};

const CURES: [&str; 3] = ["`FOG`", "`ShaderReader::define`", "`ShaderReader::undefine`"];

fn with_members(members: &str) -> String {
    format!("struct B {{\n{members}\nz: f32 }}\n@group(0) @binding(0) var<uniform> b: B;")
}

#[test]
fn a_condition_that_can_change_a_block_is_a_doubt_in_a_file() {
    for text in [
        with_members("@if(FOG) a: f32,"),
        with_members("#ifdef FOG\na: f32,\n#endif"),
        with_members("#ifndef FOG\n#else\na: f32,\n#endif"),
        with_members("#if FOG >= 1 // why\na: f32,\n#endif"),
        with_members("#if 0\n#elif defined(FOG)\na: f32,\n#endif"),
        format!(
            "#undef A\n#ifdef FOG\n#define A\n#endif\n{}",
            with_members("#ifdef A\na: f32,\n#endif")
        ),
        "@if(FOG) struct B { a: f32, z: f32 } @else struct B { z: f32 } var<uniform> b: B;".into(),
        "struct A { a: f32, z: f32 } struct Z { z: f32 }
            @if(FOG) { var<uniform> b: A; } @if(!FOG) { var<storage> b: Z; }"
            .into(),
        "struct A { a: f32, z: f32 } struct Z { z: f32 }
            var<uniform> b:\n#ifdef FOG\nA\n#else\nZ\n#endif\n;"
            .into(),
    ] {
        assert_error(read_file(&text, host()), Invalid, &CURES);
        assert_eq!(read_file(&text, host().define("FOG", 1)).unwrap(), "a@0 z@4 /8", "{text}");
        assert_eq!(read_file(&text, host().undefine("FOG")).unwrap(), "z@0 /4", "{text}");
        assert_eq!(read(&text).unwrap(), "z@0 /4", "{text}");
    }
}

#[test]
fn a_doubt_reaches_through_constants_and_shadowed_names() {
    for text in [
        "@if(FOG) const N = 2; @else const N = 1; var<uniform> b: array<vec4f, N>;",
        "@if(FOG) alias f32 = f16; var<uniform> b: vec4<f32>;",
        "#ifdef FOG\n#define f32 f16\n#endif\nvar<uniform> b: vec4<f32>;",
        "#ifdef FOG\nconst N = 2;\n#else\n#include \"gone\"\n#endif\nvar<uniform> b: array<f32,N>;",
    ] {
        assert_error(read_file(text, host()), Invalid, &CURES);
    }
}

#[test]
fn a_condition_that_cannot_change_a_block_is_no_doubt() {
    let block = with_members("");
    for text in [
        format!("@if(FOG) fn f() {{ @if(X) {{}} }} struct V {{ @if(FOG) a: f32 }} {block}"),
        format!("#ifdef FOG\nfn f(a: f32) {{\n#else\nfn f() {{\n#endif\nconst B = 1; }}\n{block}"),
        format!("fn f() {{\n#ifdef A\nif a {{\n#endif\n#ifdef A\n}}\n#endif\n}}\n{block}"),
        format!(
            "#ifndef GUARD\n#define GUARD\n{}\n#endif",
            with_members("#ifndef GUARD\n?\n#endif")
        ),
        format!("#ifdef FOG\n{block}\n#endif"),
        format!("@if(FOG) {{ {block} }} @else {{ {block} }}"),
        with_members("@if(FOG && false) a: f32, @if(!(true || FOG)) b: array<f32, 2>,"),
    ] {
        assert_eq!(read_file(&text, host()).unwrap(), "z@0 /4", "{text}");
    }
}

#[test]
fn a_binding_that_a_doubt_decides_is_unknown() {
    for text in [
        "@if(A) @group(1) @binding(2) var<uniform> b: f32;
            @else @group(1) @binding(3) var<uniform> b: f32;",
        "@group(1)\n#ifdef A\n@binding(2)\n#else\n@binding(3)\n#endif\nvar<uniform> b: f32;",
    ] {
        let tree = FileTree::new(&[("a.wesl", text)]);
        let binding =
            |options: HostOptions| entry(&options.read(&tree.shader)?, "b").map(|it| it.binding);
        assert_eq!(binding(host()).unwrap(), None);
        assert_eq!(binding(host().undefine("A")).unwrap(), Some(3));
    }
}

#[test]
fn only_the_first_branch_that_holds_is_taken() {
    for members in [
        "@if(A) a: f32, @elif(B) b: f32, @else c: f32,",
        "#if A == true\na: f32,\n#else if B != 0\nb: f32,\n#else // rest\nc: f32,\n#endif",
    ] {
        for (a, b, taken) in [("true", "1", "a"), ("false", "1", "b"), ("false", "false", "c")] {
            let options = host().define("A", a).define("B", b);
            assert_eq!(
                read_file(&with_members(members), options).unwrap(),
                format!("{taken}@0 z@4 /8")
            );
        }
    }
    let text = with_members("#ifdef A\na: f32,\n#else ifdef B\nb: f32,\n#endif");
    assert_eq!(read_file(&text, host().undefine("A").define("B", 0)).unwrap(), "b@0 z@4 /8");
}

#[test]
fn the_host_gives_values_and_types() {
    for ty in [
        "array<f32, constants::N>",
        "array<f32, #{N}u>",
        "array<f32, #N>",
        "array<${T}, {{ N }}>",
        "array<T, N>",
    ] {
        let text = format!("var<storage> b: {ty};");
        assert_eq!(
            read_file(&text, host().define("N", 3).define("T", "f32")).unwrap(),
            "b[0]@0 /12"
        );
        assert_error(read_file(&text, host()), Invalid, &["`ShaderReader::define`", "a.wgsl:1"]);
    }
    let text = "#ifndef N\n#define N (1 + 1) // two\n#endif\nvar<storage> b: array<f32, #{N}>;";
    for text in [text, &text.replace("#ifndef N", "#if !defined(N)")] {
        assert_eq!(read_file(text, host()).unwrap(), "b[0]@0 /8");
    }
    assert_eq!(read_file(text, host().define("N", 5)).unwrap(), "b[0]@0 /20");
    assert_error(read_file(text, host().define("N", "1 + 1")), Invalid, &["parentheses"]);
    assert_error(read(&format!("{text}\n#undef N\n#define N 3")), Invalid, &["defined again"]);
}

#[test]
fn a_block_that_is_switched_off_says_so() {
    for text in ["\n@if(FOG) var<uniform> b: f32;", "\n#ifdef FOG\nvar<uniform> b: f32;\n#endif"] {
        assert_error(read(text), NotFound, &["line 2", "`ShaderReader::define`"]);
    }
}

#[test]
fn a_condition_that_is_wrong_is_an_error() {
    assert_error(read(&with_members("#ifdef A")), Invalid, &["line 2", "`#endif`"]);
    assert_error(read(&with_members("#else")), Invalid, &["line 2", "`#if`"]);
    assert_error(read(&with_members("@if(A B) a: f32,")), Invalid, &["line 2", "condition"]);
}
