//! What a text cannot tell about itself, and the idioms of engines that lead there.

mod reading;

use reading::Result;
use reading::{assert_refused, describe, read, read_files, shader};
use ubo_layout::Qualifier;
use ubo_reflect::{Disk, Options};

fn file(name: &str, block: &str, defines: &[(&str, &str)], dirs: &[&str]) -> Result<String> {
    let defines: Vec<_> =
        defines.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    let dirs: Vec<_> = dirs.iter().map(|dir| format!("../tests/shaders/more/{dir}")).collect();
    let host = Options { defines: defines.into(), include_dirs: dirs.into(), ..Options::default() };
    describe(
        reading::glsl(&mut Disk::default(), &format!("../tests/shaders/more/{name}"), &host),
        block,
    )
}

#[test]
fn each_idiom_gives_its_block_or_a_cure_that_works() {
    let read = [
        (file("call_include.frag", "Sky", &[], &[]), "vec4 zenith@2"),
        (file("extension_error.vert", "Fog", &[], &[]), "float density@7"),
        (file("heap_block.vert", "Model", &[], &[]), "vec4 tint@4"),
        (file("macro_include.frag", "Lamps", &[("COUNT", "3")], &[]), "vec4[3] lamp@4"),
        (file("macro_include_if.frag", "View", &[("FOG", "1")], &[]), "vec4 fog@6, vec4 eye@8"),
        (file("namespaced_import.frag", "Sky", &[], &["lib"]), "vec4 zenith@2"),
        (file("pointer_member.comp", "Table", &[], &[]), "Items items@5"),
        (file("skipped_import_default.comp", "Grid", &[], &[]), "uvec4[] cells@7"),
        (file("unrelated_if.frag", "Fog", &[], &[]), "float density@7"),
        (file("unrelated_if.frag", "Fog", &[("FAST", "1")], &[]), "float density@7"),
    ];
    for (outcome, members) in read {
        assert_eq!(outcome.as_deref(), Ok(members));
    }
    assert_refused(
        file("inline_struct.frag", "Box", &[], &[]),
        &["cannot be defined inside `Box`"],
    );
    assert_refused(file("namespaced_import.frag", "Sky", &[], &[]), &["include_dirs", ".frag:3"]);
    for block in ["View", "Haze"] {
        assert_refused(
            file("macro_include_if.frag", block, &[], &[]),
            &["whether `FOG` is defined", ".frag:3"],
        );
    }
    let refusal = file("macro_include.frag", "Lamps", &[], &[]).unwrap_err();
    assert!(refusal.contains("defines(...)") && !refusal.contains("include_dirs"), "{refusal}");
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
fn nothing_is_said_where_every_reading_agrees() {
    let others = [
        "#ifdef GL_ES\nprecision highp float;\n#endif",
        "#if __VERSION__ < 330\n#error too old\n#endif",
        "#import <gone>\n#ifndef N\n#error needs N\n#endif",
        "#if Host(1)\n#error no\n#endif",
        "#if 0x80000000 & 1\n#define int uint\n#endif",
        "const int UNUSED = int(0.29 * 100.0); // c:\\\n\n",
        "float\nimportance(x)\n{ return\nimportance(x)\n+ 1.0;\nimportant(x);\n}\n#ifdef N\n#define int uint\n#endif",
    ];
    for other in others {
        assert!(
            read(&format!("{other}\nuniform B {{ int x[int(0.25 * 8.0)]; }};"))
                .unwrap()
                .starts_with("int[2] x"),
            "{other}"
        );
    }
    let guarded = "#import <gone>\n#ifndef B_H\n#define B_H\nuniform B { int x; };\n#endif";
    assert_eq!(read(guarded).unwrap(), "int x@4");
    assert_eq!(read("#version 420\nuniform B { int x; // c:\\\nint y;\n};").unwrap(), "int x@2");
    assert_eq!(read("buffer B { shared int v; };").unwrap(), "int v@1");
    let by_macro = [
        ("a", "#define FILE \"n\"\n#include FILE\nuniform B { int x[N]; };"),
        ("n", "#define N 2"),
    ];
    assert_eq!(read_files(&by_macro).unwrap(), "int[2] x@3");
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
        #version 330\n#ifndef N\n#define N 3\n#endif\nuniform B {\n#ifdef GL_ES\nint y;\n#endif\nmat2 m[N]; };";
    assert_eq!(read(source).unwrap(), "mat2[3] m@12");
    let block = shader(&[("a", source)]).unwrap().blocks.remove(0).block.unwrap();
    assert_eq!((block.layout, block.members[0].row_major), (None::<Qualifier>, false));
}

#[test]
fn offsets_fall_only_in_vulkan_and_never_overlap() {
    let source = |layout, second| {
        format!(
            "layout({layout}) uniform B {{ layout(offset = 16) vec4 a; layout(offset = {second}) vec4 b; }};"
        )
    };
    let block = shader(&[("a", &source("set = 0", 0))]).unwrap().blocks.remove(0).block.unwrap();
    assert_eq!(
        (block.members[0].spacing.offset, block.members[1].spacing.offset, block.size),
        (16, 0, 32)
    );
    assert_refused(read(&source("std140", 0)), &["only in Vulkan"]);
    assert_refused(read(&source("set = 0", 16)), &["runs into"]);
    assert_refused(read(&source("std140", 36)), &["multiple of 16"]);
}
