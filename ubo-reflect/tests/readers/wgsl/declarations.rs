//! Plain WGSL in one text: its types, constants, attributes and bindings, the mistakes in them, and
//! the code that the reader has to pass over.

use ubo_layout::BlockKind;
use ubo_reflect::FaultKind::{Disputed, Invalid, NotFound};
use ubo_reflect::{Result, Wanted};

use super::{layout_of, read, shader};
use crate::support::{assert_error, block, entry, find_all};

const BLOCK: &str = "struct B { x: f32, y: vec3f } @group(0) @binding(0) var<uniform> b: B;";

/// The value of `expression` as an array's length, in a text that also has `declarations`.
fn length(declarations: &str, expression: &str) -> Result<usize> {
    let text = format!("var<storage> b: array<f32, {expression}>; {declarations}");
    Ok(block(&shader(&text)?, "b")?.size / 4)
}

#[test]
fn what_no_block_needs_causes_no_refusal() {
    let ifs = format!("fn f() {{ if a {{}} {} }}", "else if b {}".repeat(512));
    for other in [
        "enable subgroups; requires pointer_composite_access; diagnostic(off, a.b);",
        "fn f() -> f32 { const B = 1; return undefined(); /* } /* } */ } */ } // {",
        "@must_use @diagnostic(off, x) fn f(@location(0) a: f32) { print(\"{\"); }",
        "struct Other { on: bool, what: Unknown, 1 2 3 } const c = nothing(1 +); alias A = A;",
        "override n = 4; var<workgroup> w: array<f32, n>; var t: texture_2d<f32>; const_assert n;",
        "import missing::{a, b::c}; #import <./missing.wgsl>",
        "#import missing::{\n a,\n b }\n#pragma once\n{{include \"more.wgsl\"}}",
        "var<storage> other: Unknown;",
        &ifs,
    ] {
        assert_eq!(read(&format!("{other}\n{BLOCK}")).unwrap(), "x@0 y@16 /32", "{other}");
        assert_eq!(read(&format!("{BLOCK}\n{other}")).unwrap(), "x@0 y@16 /32", "{other}");
    }
}

#[test]
fn lengths_follow_the_rules_for_constants() {
    let declarations = "const SIZE = vec2(8, 4u); const HALF = 0.5; const LIST = array(3, 5, 7);
        const WIDE: f32 = 16777217; struct P { a: u32, b: vec2i } const P0 = P(6, vec2(1, 2));
        alias U = u32; const HUGE = 1 << 40;";
    for (expression, len) in [
        ("SIZE.x * SIZE[1]", 32),
        ("u32(HALF * 10)", 5),
        ("LIST[2] - LIST[0],", 4),
        ("i32(WIDE) - 16777215", 1),
        ("P0.a + U(P0.b.y)", 8),
        ("HUGE / (HUGE >> 3)", 8),
        ("0x1Fu & ~0xFu", 16),
        ("1 << 2u", 4),
        ("u32(0x1.8p1f) + u32(1e1) + u32(.5e+1h)", 18),
        ("-7 / 2 + -7 % 4 + 10", 4),
        ("u32(-1i) / 0x40000000", 3),
        ("bitcast<u32>(-2i) / 0x40000000", 3),
        ("u32(round(2.5) + ceil(0.1))", 3),
        ("max(2, min(9u, clamp(20, 0, 5)))", 5),
        ("select(1, 6, (2 > 1) && !false)", 6),
        ("firstLeadingBit(64u) + countOneBits(7u)", 9),
        ("dot(vec3(1, 2, 3), vec3<i32>(2))", 12),
        ("array<u32, 2>(4, 9)[1] + u32()", 9),
        ("u32(pow(2.0, 5.0) + log2(8.0))", 35),
        ("u32(ceil(log2(f32(SIZE.x + 1)))) + u32(sqrt(99.0))", 13),
    ] {
        assert_eq!(length(declarations, expression).unwrap(), len, "{expression}");
    }
}

#[test]
fn a_length_that_is_not_certain_is_an_error() {
    for (expression, cause) in [
        ("n", "`override`"),
        ("u32(sin(1.0) * 9)", "`sin(...)`"),
        ("u32(log2(9.0) * 1e7)", "`log2(...)`"),
        ("u32(ceil(log2(16777218f)))", "`log2(...)`"),
        ("u32(0.1h * 100)", "does not belong"),
        ("4 / 0", "undefined"),
        ("4 - 4", "at least 1"),
        ("2.0", "no integer"),
        ("1u + 1i", "i32 stands for u32"),
        ("u32(-1)", "does not fit u32"),
        ("3u << 31", "overflows"),
        ("LOOP", "cycle"),
        ("COUNT", "`ShaderReader::prelude`"),
        ("#{COUNT}u", "`ShaderReader::define`"),
    ] {
        let outcome = length("override n = 4; const LOOP = LOOP + 1;", expression);
        assert_error(outcome, Invalid, &[cause, "line 1"]);
    }
}

#[test]
fn predeclared_names_may_be_shadowed() {
    let text = "var<storage> b: B; struct B { a: f32, v: vec3f, c: array<vec2<f32>, min>, d: u32 }
        alias f32 = f16; const min = 3; struct vec3f { x: i32 }";
    assert_eq!(read(text).unwrap(), "a@0 v.x@4 c[0]@8 d@20 /24");
}

#[test]
fn templates_may_end_together() {
    let text = "const c: array<vec2<u32>,1>=array(vec2(2u));
        var<storage,read_write>b:array<array<atomic<u32>,c[0].y>,(8>>1)>;";
    assert_eq!(block(&shader(text).unwrap(), "b").unwrap().size, 32);
}

#[test]
fn a_bare_vector_takes_no_padding() {
    let shader = shader("var<uniform> v: vec3f; var<uniform> m: mat3x3f;").unwrap();
    let sizes =
        ["v", "m"].map(|name| block(&shader, name).map(|it| (it.size, it.min_size)).unwrap());
    assert_eq!(sizes, [(12, 12), (48, 48)]);
}

#[test]
fn a_binding_may_be_absent_or_unknown() {
    let text = "const G = 2; @binding(G + 1,) @group(G) var<uniform> a: f32;
        @group(#{HOST}) @binding(1) var<uniform> b: f32; var<push_constant> c: f32;
        @group(0) @binding(0) var<storage> d: binding_array<S, 4>; struct S { x: f32 }";
    let shader = shader(text).unwrap();
    let bound = ["a", "b"].map(|name| entry(&shader, name).map(|it| (it.set, it.binding)).unwrap());
    assert_eq!(bound, [(Some(2), Some(3)), (None, Some(1))]);
    let push_constants = Wanted { kind: Some(BlockKind::PushConstant), ..Wanted::named("") };
    let found = find_all(&shader, push_constants).unwrap();
    assert!(matches!(&found[..], [only] if *only.name == *"c" && only.block.is_ok()));
    assert!(block(&shader, "d[3]").is_ok() && block(&shader, "d[4]").is_err());
}

#[test]
fn a_struct_that_is_only_declared_is_found() {
    let declares = shader("struct Tile { a: vec3f, n: u32, m: u32 }").unwrap();
    assert_eq!(declares.blocks.len(), 0);
    assert_eq!(layout_of(block(&declares, "Tile").unwrap()), "a@0 n@12 m@16 /32");
    // A struct that no buffer can hold does not make its file wrong.
    assert!(shader("struct Flags { on: bool }").is_ok());
}

#[test]
fn the_cure_for_nagas_forgotten_align_names_the_member() {
    let text = |mid: &str, outer: &str| {
        format!(
            "struct Inner {{ @align(32) a: f32 }} struct Mid {{ {mid} i: Inner, y: f32 }}
            struct Outer {{ {outer} m: Mid, z: f32 }} var<storage> b: Outer;"
        )
    };
    assert_error(read(&text("", "")), Disputed, &["`z`", "`@align(32)` on `Mid.i`"]);
    assert_eq!(read(&text("@align(32)", "")).unwrap(), "m.i.a@0 m.y@32 z@64 /96");
    let declared = block(&shader(&text("", "")).unwrap(), "Mid");
    assert_error(declared, Disputed, &["36", "64", "`Mid.i`"]);
}

#[test]
fn composed_text_is_found_by_the_names_that_were_written() {
    for (structure, variable) in [
        ("ViewX_naga_oil_mod_XMJSXM6K7OJSW4X", "main_viewX_naga_oil_mod_XMJSXM6K7OJSW4X"),
        ("package_render_View", "package_render__1main_view"),
        ("_1my_engine__1view_types_View", "_1my_engine_bindings__1main_view"),
        ("engine_view_View", "engine_view__1main_view"),
    ] {
        let text =
            format!("struct {structure} {{ uv0_: vec2f }} var<uniform> {variable}: {structure};");
        let shader = shader(&text).unwrap();
        for name in ["View", "main_view"] {
            let found = entry(&shader, name).unwrap();
            assert_eq!(found.instance.as_deref(), Some(variable), "{text}");
            assert!(found.block.member("uv0").is_some(), "{text}");
            assert_eq!(layout_of(found.block), "uv0_@0 /8", "{text}");
        }
    }
    let text = "var<uniform> package_a_b: vec4f; var<uniform> b: f32; var<uniform> my_sun: f32;";
    assert_eq!(read(text).unwrap(), "b@0 /4");
    assert_error(block(&shader(text).unwrap(), "sun"), NotFound, &[]);
}

#[test]
fn a_mistake_in_a_block_names_its_line() {
    for (members, cause) in [
        ("x f32", "`f32` does not belong"),
        ("x: f32; y: f32", "`;` does not belong"),
        ("x: bool", "no buffer can hold"),
        ("x: mat2x2<u32>", "no buffer can hold"),
        ("x: Light", "`Light`"),
        ("x: f32, x: f32", "twice"),
        ("x: array<B, 2>", "cycle"),
        ("@size(8) x: vec3f", "at least 12"),
        ("@align(24) x: f32", "a power of two"),
        ("x: array<f32>, y: f32", "no length"),
    ] {
        let text = format!("\r\n\rstruct B {{ {members} }}\nvar<storage> b: B;");
        assert_error(read(&text), Invalid, &[cause, "line 3"]);
        assert_error(block(&shader(&text).unwrap(), "B"), Invalid, &[cause]);
    }
    assert_error(shader("\n\nstruct B { x f32 }"), Invalid, &["line 3"]);
    assert_error(read("var<uniform> b: array<f32>;"), Invalid, &["`var<storage>`"]);
    assert_error(read(&format!("{BLOCK} struct B {{ x: u32 }}")), Invalid, &["remove one"]);
    assert_error(read(&format!("fn f() {{\n{BLOCK}")), Invalid, &["line 1", "never closes"]);
    assert_error(read(&format!("\n/* /* */{BLOCK}")), Invalid, &["line 2", "`*/`"]);
}

#[test]
fn an_attribute_that_is_unknown_or_repeated_fails_its_block_alone() {
    for (attributes, phrases) in [
        ("@algin(16)", &["`@algin`", "`@align`"][..]),
        ("@padded", &["`@padded`"]),
        ("@size(16) @size(32)", &["two `@size`s"]),
        ("@align(16) @size(16) @align(16)", &["two `@align`s"]),
    ] {
        let text =
            format!("struct B {{\n{attributes} x: f32 }} var<storage> b: B; var<storage> c: f32;");
        assert_error(read(&text), Invalid, &[phrases, &["line 2"]].concat());
        assert!(block(&shader(&text).unwrap(), "c").is_ok());
    }
    let vertex = "struct B { @location(0) @interpolate(flat) x: u32 } var<storage> b: B;";
    assert_eq!(read(vertex).unwrap(), "x@0 /4");
}

#[test]
fn newer_types_are_read_or_refused_for_their_true_reason() {
    for pair in ["vec2u", "vec2<u32>"] {
        let text = format!("struct B {{ n: u32, most: atomic<{pair}> }} var<storage> b: B;");
        assert_eq!(read(&text).unwrap(), "n@0 most@8 /16");
    }
    for ty in ["buffer", "buffer<64>"] {
        assert_error(read(&format!("var<storage> b: {ty};")), Invalid, &["`buffer`", "views"]);
    }
    assert_eq!(read("struct buffer { x: f32 } var<storage> b: buffer;").unwrap(), "x@0 /4");
}

/// By the specification's formula, `2.5 - 0.1 * trunc(2.5 / 0.1)` is 0. The exact remainder is
/// nearly 0.1.
#[test]
fn a_float_remainder_that_compilers_round_differently_is_refused() {
    let with = |remainder: &str| {
        read(&format!("var<storage> b: array<f32, 1 + u32(20 * ({remainder}))>;"))
    };
    for remainder in ["2.5f % 0.1", "2.5 % 0.1", "(vec2f(2.5) % 0.1).y"] {
        assert_error(with(remainder), Invalid, &["`%`"]);
    }
    assert_eq!(with("2.75f % 0.5").unwrap(), "b[0]@0 /24");
}

/// An input method for Chinese or Japanese types U+3000 for a space.
#[test]
fn each_of_unicodes_spaces_separates_tokens() {
    for space in ('\u{80}'..=char::MAX).filter(|letter| letter.is_whitespace()) {
        let text = format!("{BLOCK} fn f() {{ let a = b. x; }}").replace(' ', &space.to_string());
        assert_eq!(read(&text).unwrap(), "x@0 y@16 /32", "{space:?}");
    }
}
