//! GLSL in several files: `#include`, preludes, and the directives with which engines bring a file
//! in.

use super::reading::{
    assert_refused, describe, file, options, read, read_files, shader, shader_with, type_after,
};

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
fn each_idiom_gives_its_block_or_a_cure_that_works() {
    let read = [
        (file("more/call_include.frag", "Sky", ""), "vec4 zenith@2"),
        (file("more/extension_error.vert", "Fog", ""), "float density@7"),
        (file("more/heap_block.vert", "Model", ""), "vec4 tint@4"),
        (file("more/macro_include.frag", "Lamps", "COUNT=3"), "vec4[3] lamp@4"),
        (file("more/macro_include_if.frag", "View", "FOG=1"), "vec4 fog@6, vec4 eye@8"),
        (file("more/namespaced_import.frag", "Sky", "../tests/shaders/more/lib"), "vec4 zenith@2"),
        (file("more/pointer_member.comp", "Table", ""), "Items items@5"),
        (file("more/skipped_import_default.comp", "Grid", ""), "uvec4[] cells@7"),
        (file("more/unrelated_if.frag", "Fog", ""), "float density@7"),
        (file("more/unrelated_if.frag", "Fog", "FAST=1"), "float density@7"),
    ];
    for (outcome, members) in read {
        assert_eq!(outcome.as_deref(), Ok(members));
    }
    assert_refused(file("more/inline_struct.frag", "Box", ""), &["cannot be defined inside `Box`"]);
    assert_refused(file("more/namespaced_import.frag", "Sky", ""), &["include_dirs", ".frag:3"]);
    for block in ["View", "Haze"] {
        assert_refused(
            file("more/macro_include_if.frag", block, ""),
            &["whether `FOG` is defined", ".frag:3"],
        );
    }
    let refusal = file("more/macro_include.frag", "Lamps", "").unwrap_err();
    assert!(refusal.contains("defines(...)") && !refusal.contains("include_dirs"), "{refusal}");
}

#[test]
fn a_macro_may_name_the_file() {
    let source = "#define FILE \"n\"\n#include FILE\nuniform B { int x[N]; };";
    assert_eq!(read_files(&[("a", source), ("n", "#define N 2")]).unwrap(), "int[2] x@3");
}

#[test]
fn preludes_come_first_and_in_order() {
    let files = [
        (
            "a",
            "#version 330\n#include \"q\"\nuniform B { S s[M];\n#ifdef FOG\nint fog;\n#endif\n};",
        ),
        ("p", "#version 330\n#define N 2\n#undef FOG\nlayout(std140) uniform;"),
        ("q", "#pragma once\nconst int M = N + 1; struct S { int i; };"),
    ];
    let with = |preludes: &[&str]| {
        let mut options = options("");
        options.preludes.extend(preludes.iter().map(|path| path.to_string()));
        shader_with(&files, &options)
    };
    assert_eq!(describe(with(&["p", "q"]), "B").unwrap(), "S[3] s@3");
    assert!(with(&["p"]).unwrap().blocks[0].block.as_ref().unwrap().layout.is_some());
    assert_refused(describe(with(&["q", "p"]), "B"), &["`N` is no macro", "a:3"]);
    assert_refused(describe(with(&["gone"]), "B"), &["no shader file \"gone\""]);
}
