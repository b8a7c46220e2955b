//! Which block a struct is compared with, and in which of its shaders.

use glam::{IVec4, Mat4, UVec4, Vec2, Vec4};
use ubo_core::MatchesShader;

use crate::scratch;
use crate::table::{self, Case, cases};

const CASES: &[Case] = &cases! {
    // Finding a block of any kind.
    "push.wgsl", "struct Move { by: vec2f } struct Glow { color: vec4u } struct Halves { a: \
                  f16, b: f16, c: f16 }
                  var<immediate> a: Move; var<immediate> c: Glow;
                  @group(0) @binding(0) var<uniform> tint: vec3f;
                  @group(0) @binding(1) var<uniform> halves: Halves;" =>
        right { #[repr(C)] #[derive(MatchesShader)] struct Move { by: Vec2 } }
        right {
            #[repr(C)] #[derive(MatchesShader)] #[ubo(push_constant, name = "Glow")]
            struct Other { color: UVec4 }
        }
        wrong("`color`") {
            #[repr(C)] #[derive(MatchesShader)] #[ubo(push_constant, name = "Glow")]
            struct Other { color: IVec4 }
        }
        wrong("has no block `Other`") {
            #[repr(C)] #[derive(MatchesShader)] struct Other { color: UVec4 }
        }
        right { #[repr(C)] #[derive(MatchesShader)] struct Halves { all: [half::f16; 3] } }
        right {
            #[repr(packed)] #[repr(C)] #[derive(MatchesShader)] #[ubo(alias = "tint")]
            struct Rgb { r: f32, g: f32, b: f32 }
        }
        cured("`_tag` is padding") {
            #[repr(packed)] #[repr(C)] #[derive(MatchesShader)] #[ubo(alias = "tint")]
            struct Rgb { _tag: u8, rgb: [f32; 3] }
        };
    "shared.frag", "uniform B { float a; };" =>
        wrong("only a driver knows") { #[repr(C)] #[derive(MatchesShader)] struct B { a: f32 } };
    "rust-gpu.spv", "" =>
        right {
            #[repr(C)] #[derive(MatchesShader)] #[ubo(binding = 0)]
            struct C { view: Mat4, eye: Vec4, bones: [Mat4; 2], frame: u32 }
        }
        cured("a nameless `uint`") {
            #[repr(C)] #[derive(MatchesShader)] #[ubo(binding = 0)]
            struct C { view: Mat4, eye: Vec4, bones: [Mat4; 2], frame: f32 }
        };
    "members.spv", "base" =>
        cured("`_pad` is padding") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Scene { _pad: Vec4, near: f32, far: f32, lights: [Vec4; 2] }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct Scene {
                #[ubo(rename = "spare")] _pad: Vec4, near: f32, far: f32, lights: [Vec4; 2]
            }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct Scene { tint: Vec4, near: f32, far: f32, lights: [Vec4; 2] }
        }
        cured("swapped") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Scene { tint: Vec4, far: f32, near: f32, lights: [Vec4; 2] }
        };
};

#[test]
fn right_structs_pass_and_each_cure_works_when_it_is_pasted() {
    table::run("finding", CASES);
}

#[test]
fn a_field_that_only_another_shader_reads_is_not_to_be_removed() {
    let files =
        [("a.wgsl", "struct M { at: vec4f }"), ("b.wgsl", "struct M { at: vec4f, tint: vec4f }")];
    let source = r#"#![allow(dead_code)] #[repr(C)] #[derive(ubo_core::MatchesShader)]
        #[ubo(shader = "a.wgsl", shader = "b.wgsl")] struct M { at: [f32; 4], tint: [f32; 4] }"#;
    let files = files
        .map(|(name, text)| (name, format!("{text} @group(0) @binding(0) var<uniform> m: M;")));
    let files = files.each_ref().map(|(name, text)| (*name, &**text));
    let messages = scratch::check("two-shaders", source, &files);
    let [message] = &messages[..] else { panic!("{messages:#?}") };
    assert!(message.contains(": if another of its shaders reads `tint`, add"), "{message}");
    let cured = source.replace("tint:", "#[ubo(allow_inactive)] tint:");
    assert_eq!(scratch::check("two-shaders", &cured, &files), [""; 0]);
}
