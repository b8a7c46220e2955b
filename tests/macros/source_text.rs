//! A struct against a shader's text: with `#[ubo(shader)]`, `check_source` and `from_source`.

use ubo_core::{Error, ErrorKind, GlslStruct, Layout, StorageBlock, UniformBlock, field};

use crate::common::{assert_error, block};
use crate::scratch;

const SHADER: &str = include_str!("../ui/shader/blocks.glsl");

/// `None` for a call that must pass, or else the kind of its error and a part of the message.
type Expected = Option<(ErrorKind, &'static str)>;

struct Case {
    /// With the attribute `shader`.
    source: &'static str,
    when_compiling: &'static str,
    outcomes: [(Result<(), Error>, Expected); 2],
}

/// Each case has a struct, what `cargo check` says of it, and what the two calls give.
macro_rules! cases {
    ($(
        $([$inner:item])? => $derive:ident $name:ident ($($option:tt)*) $fields:tt
        $when_compiling:literal, $checked:expr, $from_source:expr;
    )+) => {[$({
        $(#[derive(GlslStruct)] $inner)?
        #[derive($derive)]
        #[ubo($($option)*)]
        struct $name $fields
        Case {
            source: stringify!(
                $(#[derive(GlslStruct)] $inner)?
                #[derive($derive)] #[ubo(shader = "blocks.glsl", $($option)*)]
                pub struct $name $fields
            ),
            when_compiling: $when_compiling,
            outcomes: [
                ($name::check_source(SHADER), $checked),
                (Layout::<$name>::from_source(SHADER).map(drop), $from_source),
            ],
        }
    }),+]};
}

/// What only moves members is no mistake for `from_source`, which follows the shader.
#[test]
fn every_mismatch_in_all_three_ways() {
    let mismatch = |part| Some((ErrorKind::Mismatch, part));
    let both = |part| [mismatch(part); 2];
    let not_found = |part| Some((ErrorKind::BlockNotFound, part));
    let unknown = Some((ErrorKind::Unsupported, "only a driver knows"));
    let [wrong_type, length, nested, vector, spelling, no_field, no_member, renamed, tail, max] = [
        "`fogColor` at line 7 is `vec3`",
        "`[Light; 4]`",
        "`lights[].radius` at line 4 is `float`",
        "`#[ubo(array)]`",
        "rename = \"fogColor\"",
        "`weights` (`float[3]`) at line 8 has no field",
        "block `Fog` at line 6",
        "`lights[].range`",
        "`Vec<Light>`",
        "`max = 3`",
    ]
    .map(both);
    let cases = cases! {
        => UniformBlock Fog (rename_all = "camelCase")
        { fog_color: [i32; 3], #[ubo(array)] weights: [f32; 3] }
        "`ivec3` in Rust", wrong_type[0], wrong_type[1];
        => UniformBlock Fog (rename_all = "camelCase") { fog_color: [f32; 3], weights: [f32; 3] }
        "`#[ubo(array)]`", vector[0], vector[1];
        => UniformBlock Fog () { fog_color: [f32; 3], #[ubo(array)] weights: [f32; 3] }
        "did you mean", spelling[0], spelling[1];
        => UniformBlock Fog (rename_all = "camelCase") { fog_color: [f32; 3] }
        "has no field", no_field[0], no_field[1];
        => UniformBlock Fog (rename_all = "camelCase")
        { fog_color: [f32; 3], #[ubo(array)] weights: [f32; 3], density: f32 }
        "no member `density`", no_member[0], no_member[1];
        => UniformBlock Fog (rename_all = "camelCase")
        { fog_color: [f32; 3], #[ubo(max = 4)] weights: Vec<f32> }
        "`max = 3`", max[0], max[1];
        => UniformBlock Fog (rename_all = "camelCase")
        { #[ubo(array)] weights: [f32; 3], fog_color: [f32; 3] }
        "shader's order",
        mismatch("is at offset 48, but member `fogColor` at line 7 is at offset 0"), None;
        => UniformBlock Fog (rename_all = "camelCase", binding = 2)
        { fog_color: [f32; 3], #[ubo(array)] weights: [f32; 3] }
        "`binding = 1`", None, None;
        => UniformBlock Fog (rename_all = "camelCase", layout = "shared")
        { fog_color: [f32; 3], #[ubo(array)] weights: [f32; 3] }
        "says `layout(std140)`", None, None;
        [struct Light { position: [f32; 3], radius: f32 }]
        => UniformBlock Lights () { lights: [Light; 8] }
        "`Light[8]` in Rust", length[0], length[1];
        [struct Light { position: [f32; 3], radius: u32 }]
        => UniformBlock Lights () { lights: [Light; 4] }
        "`uint` in Rust", nested[0], nested[1];
        [struct Light { position: [f32; 3], range: f32 }]
        => UniformBlock Lights () { lights: [Light; 4] }
        "no member `range`", renamed[0], renamed[1];
        [struct Light { radius: f32, position: [f32; 3] }]
        => UniformBlock Lights () { lights: [Light; 4] }
        "shader's order", mismatch("`lights[0].radius` at line 4 is at offset 12"), None;
        => UniformBlock Placed ()
        { view: [[f32; 4]; 4], #[ubo(offset = 128)] time: f32, after: f32 }
        "column_major in Rust", mismatch("at line 14 is at offset 0, row_major"), None;
        => UniformBlock Placed () { #[ubo(row_major)] view: [[f32; 4]; 4], time: f32, after: f32 }
        "`#[ubo(offset = 128)]`", mismatch("at line 15 is at offset 128"), None;
        => UniformBlock Placed () {
            #[ubo(row_major)] view: [[f32; 4]; 4],
            #[ubo(offset = 128)] time: f32,
            #[ubo(align = 32)] after: f32,
        }
        "offset 160 in Rust", mismatch("at line 16 is at offset 132"), None;
        => UniformBlock Loose () { x: f32 }
        "no layout qualifier", mismatch("has no layout qualifier"), unknown;
        => UniformBlock Camera () { x: f32 }
        "no block `Camera`", not_found("only `Fog`, `Lights`"), not_found("no block `Camera`");
        => UniformBlock Items () { count: u32 }
        "derive `StorageBlock`",
        not_found("at line 21 is a storage block"), not_found("derive `StorageBlock`");
        [struct Light { position: [f32; 3], radius: f32 }]
        => StorageBlock Items () { count: u32, items: [Light; 8] }
        "`Vec<Light>`", tail[0], tail[1];
        => StorageBlock Unqualified () { values: Vec<f32> }
        "add `#[ubo(layout = \"shared\")]`", mismatch("the struct is std430"), unknown;
        => StorageBlock Wide () { values: Vec<f32> }
        "add `#[ubo(layout = \"std140\")]`", mismatch("with elements 16 bytes apart"), None;
    };

    let module = |(index, case): (usize, &Case)| {
        format!("pub mod m{index} {{ use ubo_core::*; {} }}\n", case.source.replace('\n', " "))
    };
    let source: String = cases.iter().enumerate().map(module).collect();
    let messages = scratch::check("mismatches", &source, &[("blocks.glsl", SHADER)]);
    for (line, Case { source, when_compiling, outcomes }) in (1..).zip(cases) {
        let own: Vec<_> = messages
            .iter()
            .filter(|message| message.starts_with(&format!("lib.rs:{line}:")))
            .collect();
        assert!(
            matches!(own[..], [message] if message.contains(when_compiling)),
            "{source}: {own:?}"
        );
        for (outcome, expected) in outcomes {
            match expected {
                Some((kind, part)) => assert_error(outcome, kind, &[part]),
                None => outcome.unwrap(),
            }
        }
    }
}

#[derive(UniformBlock)]
#[ubo(allow_inactive)]
struct Variant {
    fog: [f32; 4],
    #[ubo(len_of = weights)]
    count: i32,
    #[ubo(max = 4)]
    weights: Vec<f32>,
}

#[test]
fn a_variant_passes_only_if_the_constant_bytes_are_right() {
    let text = |members: &str| format!("layout(std140) uniform Variant {{ {members} }};");
    for members in ["vec4 fog; int count; float weights[4];", "vec4 fog; int count;", "vec4 fog;"] {
        Variant::check_source(&text(members)).unwrap();
    }
    assert_error(
        Variant::check_source(&text("int count;")),
        ErrorKind::Mismatch,
        &["offset 16", "offset 0"],
    );
    let shorter = text("vec4 fog; int count; float weights[2];");
    assert_error(
        Variant::check_source(&shorter),
        ErrorKind::Mismatch,
        &["counts up to 4", "has 2 elements"],
    );

    let (value, mut bytes) =
        (Variant { fog: [0.0; 4], count: 0, weights: vec![1.0, 2.0, 3.0] }, [0xAA; 64]);
    let layout = Layout::from_source(&shorter).unwrap();
    layout.write(&value, &mut bytes).unwrap();
    assert_eq!(bytes[..], block(64, &[(16, &[f32::from_bits(2)]), (32, &[1.0]), (48, &[2.0])]));
    layout.write_field(field!(Variant, count), &4, &mut bytes).unwrap();
    assert_eq!(layout.read(&bytes).unwrap().weights, [1.0, 2.0]);

    Layout::from_source(&text("int count;")).unwrap().write(&value, &mut bytes).unwrap();
    assert_eq!(bytes[..4], 3_i32.to_ne_bytes());
    let uncounted = Layout::<Variant>::from_source(&text("float weights[2];")).unwrap();
    assert_eq!(uncounted.read(&block(32, &[(16, &[5.0])])).unwrap().weights, [0.0, 5.0, 0.0, 0.0]);
}

#[test]
fn text_that_does_not_tell_is_invalid() {
    let block = "layout(std140) uniform Variant { vec4 fog; };";
    let cases: [(String, &[&str]); 6] = [
        (format!("#include \"x\"\n{block}"), &["line 1", "no file is opened"]),
        ("#import \"x\"".into(), &["`#import \"x\"` at line 1"]),
        (block.replace("fog", "weights[N]"), &["`N`", "a `#define` in the text"]),
        (block.replace("};", "\n#MORE\n};"), &["`#MORE` at line 2"]),
        (
            block.replace("};", "\n#ifdef GL_EXT_x\nint count;\n#endif\n};"),
            &["`GL_EXT_x`", "line 2"],
        ),
        (" ".repeat((4 << 20) + 1), &["4 MiB"]),
    ];
    for (text, parts) in cases {
        assert_error(Variant::check_source(&text), ErrorKind::InvalidSource, parts);
        assert_error(Layout::<Variant>::from_source(&text), ErrorKind::InvalidSource, parts);
    }
}

#[test]
fn every_stage_in_a_text_counts() {
    let text = "layout(std140) uniform Variant { vec4 fog; int count; };
        layout(std140) uniform Variant { int count; vec4 fog; };";
    assert_error(Variant::check_source(text), ErrorKind::Mismatch, &["line 2"]);
    assert_error(Layout::<Variant>::from_source(text), ErrorKind::Mismatch, &["line 2"]);
}

/// Listing each element would take minutes and gigabytes.
#[test]
fn the_length_of_an_array_costs_nothing() {
    #[derive(GlslStruct)]
    struct Cell {
        a: f32,
        b: [f32; 2],
    }
    #[derive(StorageBlock)]
    struct Grid {
        cells: Box<[[Cell; 4000]; 4000]>,
    }
    let text = "struct Cell { vec2 b; float a; };
        layout(std430, binding = 3) buffer Grid { Cell cells[4000][4000]; };";
    let layout = Layout::from_source(text).unwrap();
    assert_eq!((layout.name(), layout.binding(), layout.size()), ("Grid", Some(3), 256_000_000));
    assert_eq!(layout.offset_of(field!(Grid, cells[1][2].a)).unwrap(), 4002 * 16 + 8);
}

/// glium's issue 1918.
#[test]
fn a_std140_buffer_has_a_stride_of_16() {
    #[derive(Debug, PartialEq, StorageBlock)]
    #[ubo(layout = "std140")]
    struct Wide {
        values: Vec<f32>,
    }
    let (layout, value, mut bytes) =
        (Layout::fixed(), Wide { values: vec![1.0, 2.0, 3.0] }, [0xAA; 48]);
    layout.write(&value, &mut bytes).unwrap();
    assert_eq!(bytes[..], block(48, &[(0, &[1.0]), (16, &[2.0]), (32, &[3.0])]));
    assert_eq!(
        (layout.size(), layout.stride(), layout.size_for(usize::MAX)),
        (0, Some(16), usize::MAX)
    );
    assert_eq!(
        (layout.read(&bytes).unwrap(), &layout),
        (value, &Layout::from_source(SHADER).unwrap())
    );
}

#[test]
fn a_block_that_an_extension_may_switch_on_is_listed_as_an_error() {
    let text = "#if GL_some_extension\nlayout(std140) uniform Fog { float density; };\n#endif";
    let blocks = ubo_core::ShaderBlocks::from_glsl(text).unwrap();
    let [outcome] = blocks.iter().collect::<Vec<_>>().try_into().unwrap();
    assert_error(outcome, ErrorKind::InvalidSource, &["`Fog`", "`GL_some_extension`", "line 1"]);
    let reader = ubo_core::ShaderReader::new().undefine("GL_some_extension");
    assert_eq!(reader.read_glsl(text).unwrap().iter().len(), 0);
}
