//! What only the macros compare once they have found a block or a struct: `set`, `binding`, and a
//! `GlslStruct` by itself. both_comparisons.rs has the rest.

use crate::scratch;

const FILES: [(&str, &str); 2] = [
    (
        "a.frag",
        "struct Light { vec3 at; float radius; };
         layout(set = 1, binding = 2) uniform B { Light light; float a; };",
    ),
    (
        "a.wgsl",
        "struct Light { at: vec3f, radius: f32 } struct B { light: Light, a: f32 }
         @group(1) @binding(2) var<uniform> b: B;",
    ),
];

/// Each case is a derive, more options, a struct, and the words of its error if it is wrong.
fn assert_verdicts(name: &str, cases: &[(&str, &str, &str, Option<&str>)]) {
    let all = || FILES.iter().flat_map(|(file, _)| cases.iter().map(move |case| (file, case)));
    let line = |(file, (derive, options, item, _)): (_, &(_, _, _, _))| {
        format!(
            "const _: () = {{ #[allow(dead_code)] #[derive(ubo_core::{derive})] \
             #[ubo(shader = {file:?}, {options})] struct {item} }};\n"
        )
    };
    let shared = "#[derive(ubo_core::GlslStruct)] pub struct Lamp { at: [f32; 3], radius: f32 }";
    let messages = scratch::check(name, &(all().map(line).collect::<String>() + shared), &FILES);
    for (line, (file, case)) in (1..).zip(all()) {
        let start = format!("lib.rs:{line}:");
        let own: Vec<_> = messages.iter().filter(|it| it.starts_with(&start)).collect();
        let is_as_expected = match case.3 {
            None => own.is_empty(),
            Some(words) => own.iter().any(|message| message.contains(words)),
        };
        assert!(is_as_expected, "{file}, {case:?}: {own:#?}");
    }
}

#[test]
fn set_is_compared_as_binding_is() {
    let case = |options, words| ("UniformBlock", options, "B { light: Lamp, a: f32 }", words);
    let cases = [
        case("set = 1, binding = 2", None),
        case("set = 1", None),
        case("set = 0, binding = 2", Some("set = 1")),
        case("set = 1, binding = 3", Some("binding = 2")),
    ];
    assert_verdicts("sets", &cases);
}

#[test]
fn a_glsl_struct_is_compared_by_names_types_and_order() {
    let case = |options, item, words| ("GlslStruct", options, item, words);
    let cases = [
        case("", "Light { at: [f32; 3], radius: f32 }", None),
        case("alias = \"Light\"", "Spot { at: [f32; 3], radius: f32 }", None),
        case("", "Spot { at: [f32; 3], radius: f32 }", Some("`Spot`")),
        case("", "Light { at: [f32; 3], range: f32 }", Some("`range`")),
        case("", "Light { at: [f32; 3], radius: u32 }", Some("`radius`")),
        case("", "Light { radius: f32, at: [f32; 3] }", Some("`radius`")),
        case("", "Light { at: [f32; 3] }", Some("radius")),
    ];
    assert_verdicts("structs", &cases);
}
