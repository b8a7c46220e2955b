//! Blocks and structs in GLSL: their qualifiers, types, offsets and comments, and the code around
//! them that the reader has to pass over.

use ubo_layout::Qualifier;
use ubo_reflect::{Search, Wanted};

use super::reading::{assert_refused, read, shader, type_after};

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
            "{marker}\nconst int N = 2;\n{marker}\nstruct S {{ int a; }};\n{marker}\n\
             uniform B {{ S s[N]; }};\n{marker}"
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
            "uniform layout(std140) mat4 loose; uniform samplerBuffer buffer;\
             buffer B { mat2 m; };",
            (None, false),
        ),
        (
            "layout(bindless_sampler, std140) uniform;\
             uniform B { highp layout(ROW_MAJOR) mat2 m; };",
            (std140, true),
        ),
        ("layout(std140) uniform B { layout(rgba8) readonly image2D i; };", (std140, false)),
        ("uniform B { mat2 m; }; layout(set = 1) uniform sampler2D t;", (std140, false)),
        ("buffer B { mat2 m; }; layout(push_constant) uniform P { int i; };", (std430, false)),
    ];
    for (source, expected) in cases {
        assert_eq!(layout(source), expected, "{source}");
    }
    assert_eq!(read("buffer B { shared int v; };").unwrap(), "int v@1");
    assert_refused(read("uniform PACKING;\nuniform B { int x; };"), &["`PACKING`", "defines"]);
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
fn offsets_fall_only_in_vulkan_and_never_overlap() {
    let source = |layout, second| {
        format!(
            "layout({layout}) uniform B {{ layout(offset = 16) vec4 a; \
             layout(offset = {second}) vec4 b; }};"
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

#[test]
fn comments_stay_with_their_members() {
    let source = "uniform B { // not a member's\n /// Above,\n /// twice.\n int a;\n\
        int b; /* After. */\n // Loose.\n\n int c; };";
    let block = shader(&[("a", source)]).unwrap().blocks.remove(0).block.unwrap();
    let comments: Vec<_> = block.members.iter().map(|member| member.comment.as_deref()).collect();
    assert_eq!(comments, [Some("Above, twice."), Some("After."), None]);
}

/// Each stride is what glslang adds for `B(address) + 1`.
#[test]
fn a_buffer_reference_is_as_large_as_its_stride() {
    let cases = [
        ("", "float w;", 16),
        (", buffer_reference_align = 4", "float w;", 4),
        (", buffer_reference_align = 64", "float w;", 64),
        (", buffer_reference_align = 4", "vec4 v; float w;", 20),
        (", buffer_reference_align = 4", "S s;", 16),
        (", buffer_reference_align = 4", "mat3 m;", 48),
        (", buffer_reference_align = 4, std140", "float w[3];", 48),
        (", buffer_reference_align = 4, scalar", "S s;", 12),
        (", buffer_reference_align = 4, scalar", "S s[2];", 28),
    ];
    let sizes = |before: &str, layout: &str, members: &str| {
        let source = format!(
            "{before}\nstruct S {{ double d; float f; }};
            layout(buffer_reference{layout}) buffer B {{ {members} }};"
        );
        let block = shader(&[("a", &source)]).unwrap().blocks.remove(0).block.unwrap();
        (block.size, block.stride)
    };
    let stepping = "#extension GL_EXT_buffer_reference2 : require";
    for (layout, members, stride) in cases {
        assert_eq!(sizes(stepping, layout, members), (stride, Some(stride)), "{layout} {members}");
    }
    assert_eq!(sizes(stepping, "", "uint n; float w[];"), (4, None));
    // With no arithmetic on addresses, the shader has no stride for a struct to match.
    assert_eq!(sizes("", "", "float w;"), (4, None));
}

#[test]
fn a_struct_is_found_with_its_stride_in_each_block() {
    let source = "struct S { vec2 v; float f; }; struct Lone { int i; };
        layout(std140) uniform A { S a[2]; };
        layout(buffer_reference, scalar) buffer P { S p[]; };";
    let shader = shader(&[("a", source)]).unwrap();
    let Ok(Search::Struct(uses)) = shader.search(Wanted::named("S")) else { panic!("no struct") };
    let sizes: Vec<_> = uses.iter().map(|used| used.block.as_ref().unwrap().size).collect();
    assert_eq!(sizes, [16, 12]);
    let lone = shader.search_struct(Wanted::named("Lone")).unwrap();
    assert_eq!(&*lone[0].block.as_ref().unwrap().members[0].name, "i");
    let refusal = format!("{:?}", shader.search(Wanted::named("Lone")).err().unwrap());
    assert!(refusal.contains("no block holds the struct `Lone` at a:1"), "{refusal}");
}
