//! The option `backends`: WGSL blocks that wgpu's GL back end misreads or refuses.

use glam::{Vec2, Vec3, Vec4};
use ubo_core::{MatchesShader, StorageBlock, UniformBlock};

use crate::scratch;
use crate::table::{self, Case, cases};

const BACKENDS: &[Case] = &cases! {
    "backends.wgsl", "struct Sprite { m: mat3x2f } struct Stored { m: mat3x2f }
                      struct Glow { glow: f32 } struct Big { all: array<vec4f, 1030> }
                      struct Moved { @size(16) a: f32, b: f32 } struct Free { m: mat3x2f }
                      struct Item { m: mat3x2f } struct Items { all: array<Item> }
                      @group(0) @binding(0) var<uniform> sprite: Sprite;
                      @group(0) @binding(1) var<storage> stored: Stored;
                      @group(0) @binding(2) var<uniform> glow: Glow;
                      @group(0) @binding(3) var<uniform> big: Big;
                      @group(0) @binding(4) var<storage> moved: Moved;" =>
        wrong("takes that for 16") {
            #[repr(C)] #[derive(MatchesShader)] struct Sprite { m: [Vec2; 3] }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)] #[ubo(backends = "primary")]
            struct Sprite { m: [Vec2; 3] }
        }
        right { #[repr(C)] #[derive(MatchesShader)] struct Stored { m: [Vec2; 3] } }
        wrong("takes that for 4") {
            #[repr(C)] #[derive(MatchesShader)] struct Moved { a: f32, _pad: Vec3, b: f32 }
        }
        wrong("takes that for 16") {
            #[repr(C)] #[derive(MatchesShader)] struct Free { m: [Vec2; 3] }
        }
        right { #[derive(StorageBlock)] #[ubo(layout = "wgsl")] struct Free { m: glam::Affine2 } }
        right { #[repr(C)] #[derive(MatchesShader)] struct Item { m: [Vec2; 3] } }
        right { #[repr(C)] #[derive(MatchesShader)] struct Glow { glow: f32 } }
        wrong("only a multiple of 16") {
            #[repr(C)] #[derive(MatchesShader)] #[ubo(backends = "all")] struct Glow { glow: f32 }
        }
        wrong("only a multiple of 16") {
            #[derive(UniformBlock)] #[ubo(backends = "all")] struct Glow { glow: f32 }
        }
        right { #[repr(C)] #[derive(MatchesShader)] struct Big { all: [Vec4; 1030] } }
        wrong("takes 16480 bytes") {
            #[repr(C)] #[derive(MatchesShader)] #[ubo(backends = "all")]
            struct Big { all: [Vec4; 1030] }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)] #[ubo(backends = "all")]
            struct Stored { m: [Vec2; 3] }
        };
};

#[test]
fn wgsl_is_checked_for_its_back_ends() {
    table::run("backends", BACKENDS);
}

#[test]
fn backends_need_no_shader_and_reach_included_blocks() {
    let shader =
        "struct Sprite { m: mat3x2f, x: vec2f } @group(0) @binding(0) var<uniform> s: Sprite;";
    let source = r#"#![allow(dead_code)] use {glam::Mat2, ubo_core::*};
        #[derive(UniformBlock)] #[ubo(layout = "wgsl")] struct A { m: glam::Affine2 }
        #[derive(UniformBlock)] #[ubo(layout = "wgsl", backends = "primary")] struct B { m: Mat2 }
        #[derive(StorageBlock)] #[ubo(layout = "wgsl")] struct C { m: glam::Affine2 }
        #[derive(StorageBlock)] #[ubo(layout = "wgsl")] struct D { #[ubo(size = 8)] a: f32, b: f32 }
        #[derive(UniformBlock)] #[ubo(layout = "wgsl", backends = "all")] struct E { glow: f32 }
        #[derive(UniformBlock)] #[ubo(layout = "wgsl", backends = "all")] struct F { g: [f32; 4] }
        mod g { ubo_core::include_blocks!("sprite.wgsl"); }
        mod h { ubo_core::include_blocks!("sprite.wgsl", backends = "primary"); }
        #[derive(UniformBlock)] #[ubo(layout = "wgsl", shader = "sprite.wgsl")]
        struct Sprite { m: glam::Affine2, x: [f32; 2] }"#;
    let messages = scratch::check("backends-alone", source, &[("sprite.wgsl", shader)]);
    let line = |message: &String| message.split(':').nth(1).unwrap().parse().unwrap();
    let mut lines: Vec<usize> = messages.iter().map(line).collect();
    lines.sort_unstable();
    assert_eq!(lines, [2, 5, 6, 8, 10], "{messages:#?}");
    assert!(messages.iter().all(|message| message.contains("backends = ")), "{messages:#?}");
}
