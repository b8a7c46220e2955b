//! Arrays: their lengths, their strides and their elements.

use glam::{Vec2, Vec3, Vec4};
use ubo_core::MatchesShader;

use crate::table::{self, Case, cases};

const CASES: &[Case] = &cases! {
    // Arrays, whatever their lengths, and their elements.
    "arrays.comp", "struct Light { vec3 at; float radius; uint kind; };
                    layout(std140) uniform W { float weights[4]; };
                    layout(std430) buffer Lights { uint count; Light lights[4]; };
                    layout(std430) buffer Long { vec4 all[3000000]; uint last; };
                    layout(std430) buffer List { uint len; vec2 points[]; };
                    layout(std430) buffer Bare { vec3 bare[]; };" =>
        right { #[repr(C)] #[derive(MatchesShader)] struct W { weights: [[f32; 4]; 4] } }
        cured("stride of 4") { #[repr(C)] #[derive(MatchesShader)] struct W { weights: [f32; 13] } }
        cured("stride of 4 in Rust") {
            #[repr(C)] #[derive(MatchesShader)] struct W { weights: [f32; 4], _pad: [f32; 12] }
        }
        cured("stride of 32 in Rust") {
            #[repr(C)] #[derive(MatchesShader)] struct W { weights: [[f32; 8]; 4] }
        }
        cured("a length of 3") {
            #[repr(C)] #[derive(MatchesShader)] struct W { weights: [Vec4; 3] }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct Light { at: Vec3, radius: f32, kind: u32, _pad: [u32; 3] }
        }
        right {
            #[repr(align(16))] #[repr(C)] #[derive(MatchesShader)]
            struct Light { sphere: [f32; 4], kind: u32 }
        }
        cured("has a stride of 32") {
            #[repr(C)] #[derive(MatchesShader)] struct Light { at: Vec3, radius: f32, kind: u32 }
        }
        cured("takes 36 bytes") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Light { at: Vec3, radius: f32, kind: u32, _pad: [u32; 4] }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Lights { count: u32, lights: [L; 4] }
            #[repr(C)] #[derive(MatchesShader)] struct L { sphere: Vec4, kind: u32 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Lights { count: u32, pairs: [P; 2] }
            #[repr(C)] #[derive(MatchesShader)] struct P { light0: L, light1: L }
            #[repr(C)] #[derive(MatchesShader)] struct L { sphere: Vec4, kind: u32 }
        }
        cured("rename = \"lights_1\"") {
            #[repr(C)] #[derive(MatchesShader)] struct Lights { count: u32, pairs: [P; 2] }
            #[repr(C)] #[derive(MatchesShader)] struct P { a: L, b: L }
            #[repr(C)] #[derive(MatchesShader)] struct L { sphere: Vec4, kind: u32 }
        }
        cured("is at offset 4") {
            #[repr(C)] #[derive(MatchesShader)] struct Lights { count: u32, lights: [L; 4] }
            #[repr(C)] #[derive(MatchesShader)]
            struct L { at: Vec3, radius: f32, kind: u32, _end: [u32; 3] }
        }
        wrong("`L` takes 20 bytes") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Lights { count: u32, _pad: [u32; 3], all: [L; 8] }
            #[repr(C)] #[derive(MatchesShader)] struct L { at: Vec3, radius: f32, kind: u32 }
        }
        cured("`lights[0].kind`") {
            #[repr(C)] #[derive(MatchesShader)] struct Lights { count: u32, lights: [L; 4] }
            #[repr(C)] #[derive(MatchesShader)] struct L { sphere: Vec4, kind: f32 }
        }
        cured("a length of 4") {
            #[repr(C)] #[derive(MatchesShader)] struct Lights { count: u32, lights: [L; 3] }
            #[repr(C)] #[derive(MatchesShader)] struct L { sphere: Vec4, kind: u32 }
        }
        wrong("reads `lights[0].more`") {
            #[repr(C)] #[derive(MatchesShader)] struct Lights { count: u32, lights: [L; 4] }
            #[repr(C)] #[derive(MatchesShader)] struct L { sphere: Vec4, kind: u32, more: u32 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Lights { count: u32, lights: [L; 4] }
            #[repr(C)] #[derive(MatchesShader)] #[ubo(allow_inactive)]
            struct L { sphere: Vec4, kind: u32, more: u32 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Long { all: [[f32; 2]; 6000000], last: u32 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct Long { a: [f32; 6000008], b: [[[f32; 1]; 749999]; 8], last: u32 }
        }
        cured("at offset 24000000") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Long { a: [f32; 6000000], b: u32, c: [f32; 5999999], last: u32 }
        }
        right { #[repr(C)] #[derive(MatchesShader)] struct List { len: u32, _pad: u32 } }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct List { len: u32, _pad: u32, points: [Vec2; 0] }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct List { len: u32, _pad: u32, points: [Vec2; 100] }
        }
        cured("is at 8") {
            #[repr(C)] #[derive(MatchesShader)] struct List { len: u32, points: [Vec2; 100] }
        }
        cured("starts at 8") {
            #[repr(C)] #[derive(MatchesShader)] struct List { len: u32, _pad: [u32; 3] }
        }
        right { #[repr(C)] #[derive(MatchesShader)] struct Bare { at: Vec3, _pad: f32 } }
        cured("has a stride of 16") {
            #[repr(C)] #[derive(MatchesShader)] struct Bare { at: Vec3 }
        };

    // Only an array gives a struct a stride. WGSL gives one to a struct that it only declares, too.
    "strides.wgsl", "struct Inner { a: f32, b: f32, pad: f32 } struct Free { a: f32 }
                     struct Outer { @align(16) first: Inner, @align(16) second: Inner }
                     @group(0) @binding(0) var<uniform> outer: Outer;" =>
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Inner { a: f32, b: f32, _pad: [u32; 2] }
        }
        cured("takes 12") { #[repr(C)] #[derive(MatchesShader)] struct Inner { a: f32, b: f32 } }
        cured("has a stride of 4") {
            #[repr(C)] #[derive(MatchesShader)] struct Free { a: f32, _pad: u32 }
        };
};

const LENGTHS_AND_STRIDES: &[Case] = &own_memory! {
    "lights.frag", "layout(std140) uniform B { uint count; vec4 lights[32]; };" =>
        right { struct B { count: u32, lights: [Vec4; 32] } }
        cured("a length of 64") { struct B { count: u32, _pad: [u32; 3], lights: [[f32; 4]; 64] } }
        cured("a length of 16") { struct B { count: u32, lights: [Vec4; 16] } }
        right { struct B { count: u32, #[ubo(allow_inactive)] lights: [Vec4; 64] } }
        wrong("a length of 16") {
            struct B { count: u32, #[ubo(allow_inactive)] lights: [Vec4; 16] }
        };
    "specialized.comp", "#version 450
        layout(constant_id = 0) const int COUNT = 32;
        layout(std140, binding = 0) uniform B { uint count; vec4 lights[COUNT]; };" =>
        right { struct B { count: u32, lights: [Vec4; 32] } }
        wrong("`specialize(COUNT = 64)` or `ShaderBlocks::specialize`. If not, put") {
            struct B { count: u32, lights: [Vec4; 64] }
        };
    "joints.wgsl", "struct Skin { joints: array<vec4f, 4>, added: f32 }" =>
        right { struct Skin { joints: [Vec4; 4], added: f32 } }
        cured("a length of 5") { struct Skin { joints: [[f32; 4]; 5] } }
        wrong("a length of 5") { struct Skin { #[ubo(allow_inactive)] joints: [[f32; 4]; 5] } };
    "unbound.wgsl", "struct Trail { count: u32, points: array<vec4f> }" =>
        right { struct Trail { count: u32, points: [Vec4; 100] } }
        right { struct Trail { count: u32, _pad: [u32; 3] } }
        wrong("a stride of 12") { struct Trail { count: u32, _pad: [u32; 3], points: [Vec3; 4] } }
        wrong("offset 4") { struct Trail { count: u32, points: [[f32; 4]; 100] } };
    "tails.comp", "layout(std430) buffer Points { vec3 p[]; };
                   layout(std140) buffer Weights { float w[]; };
                   layout(std430) buffer Packed { float v[]; };" =>
        right { struct Points { p: [Vec4; 100] } }
        cured("a stride of 12") { struct Points { p: [Vec3; 100] } }
        right { struct Weights { w: [[f32; 4]; 64] } }
        cured("a stride of 4") { struct Weights { w: [f32; 64] } }
        right { struct Packed { v: [f32; 64] } }
        cured("a stride of 16") { struct Packed { v: [Vec4; 64] } };
    "strides.wgsl", "struct Light { at: vec4f, color: vec3f }
                     struct Scene { point_lights: array<Light, 4> }" =>
        right { struct Scene { lights: [GpuLight; 4] } struct GpuLight { at: Vec4, color: Vec3 } }
        cured("`GpuLight` takes 48 bytes in Rust, but `point_lights: array<Light, 4>`") {
            struct Scene { lights: [GpuLight; 4] }
            struct GpuLight { at: Vec4, color: Vec3, _pad: [f32; 5] }
        }
        wrong("a stride of 32") {
            #[ubo(allow_inactive)] struct Scene { lights: [GpuLight; 4] }
            struct GpuLight { at: [f32; 4], color: Vec3 }
        };
    "nested.wgsl", "struct Blur { taps: array<vec4f, 4> } struct Post { gain: vec4f, blur: Blur }
                    struct Flat { gain: vec4f, taps: array<vec4f, 4> }" =>
        cured("`blur.taps` has a length of 3") {
            struct Post { gain: Vec4, blur: GpuBlur } struct GpuBlur { taps: [Vec4; 3] }
        }
        cured("in `GpuBlur`, declare `taps`") {
            struct Flat { gain: Vec4, blur: GpuBlur } struct GpuBlur { taps: [Vec4; 3] }
        };
    "sun.comp", "struct Light { vec4 p; vec3 c; };
                 layout(std140) uniform Sun { Light sun; };
                 layout(std430) buffer Lights { Light all[]; };
                 struct Lamp { vec4 p; };
                 layout(std140) uniform Desk { Lamp lamp; };
                 layout(std430) buffer Lamps { Lamp lamps[]; };" =>
        right { struct Light { p: Vec4, c: Vec3 } }
        wrong("32") { struct Light { p: [f32; 4], c: [f32; 3] } }
        cured("has a stride of 16") { struct Lamp { p: Vec4, _pad: [u32; 60] } }
        right { #[ubo(name = "Desk")] struct Lamp { p: Vec4, _pad: [u32; 60] } }
        right { #[ubo(name = "lamp")] struct Lamp { p: Vec4, _pad: [u32; 60] } };
    "instances.comp", "struct Inst { float glow; };
                       layout(std430) buffer Instances { Inst items[]; };" =>
        right { #[ubo(name = "Instances")] struct One { glow: f32 } }
        wrong("remove `align`") { #[repr(align(16))] struct Inst { glow: f32 } }
        cured("reads `alpha`") { #[ubo(name = "Instances")] struct Two { glow: f32, alpha: f32 } }
        wrong("only `Instances`, `Inst`") { struct Other { glow: f32 } };
    "rows.frag", "layout(std140, row_major) uniform A { mat4x3 m; };
                  layout(std140) uniform B { mat3x4 m; }; layout(std140) uniform C { mat3 m; };" =>
        right { struct A { m: [[f32; 4]; 3] } }
        cured("one vector of") { struct A { m: [[f32; 3]; 4] } }
        cured("one vector of") { struct B { m: [[f32; 3]; 4] } }
        right { struct C { m: [f32; 12] } }
        cured("`m[1]`") { struct C { m: [[f32; 3]; 4] } };
};

#[test]
fn right_structs_pass_and_each_cure_works_when_it_is_pasted() {
    table::run("arrays", CASES);
}

#[test]
fn a_wrong_length_or_stride_is_refused() {
    table::run("lengths", LENGTHS_AND_STRIDES);
}
