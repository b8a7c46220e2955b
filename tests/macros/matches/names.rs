//! Names hold fields in their places, and tell padding from real fields and members.

use glam::{Mat4, Vec2, Vec3, Vec3A, Vec4};
use ubo_core::MatchesShader;

use crate::table::{self, Case, cases};

const CASES: &[Case] = &cases! {
    // Names, which ignore case and underscores, and padding on both sides.
    "names.frag", "layout(std140) uniform B { float zNear; float zFar; float pad0; int _reserved; \
                   vec3 eye; float fov; };" =>
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct B { z_near: f32, z_far: f32, unused: [bool; 8], eye: [f32; 3], fov: f32 }
        }
        right { #[repr(C)] #[derive(MatchesShader)] struct B { planes: Vec2, eye_and_fov: Vec4 } }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct B { _z_near: f32, z_far: f32, _gap: Chars, eye_fov: Vec4 }
            #[allow(dead_code)] struct Chars([char; 2]);
        }
        cured("swapped") {
            #[repr(C)] #[derive(MatchesShader)]
            struct B { z_far: f32, z_near: f32, _pad: u64, eye: [f32; 3], fov: f32 }
        }
        cured("is at 28") {
            #[repr(C)] #[derive(MatchesShader)]
            struct B { z_near: f32, z_far: f32, _pad: u64, fov: f32, eye: [f32; 3] }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct B {
                #[ubo(rename = "zNear")] z_far: f32, #[ubo(rename = "zFar")] z_near: f32, rest: Vec4
            }
        }
        wrong("reads `depth`") {
            #[repr(C)] #[derive(MatchesShader)]
            struct B { z_near: f32, z_far: f32, depth: f32, eye: Vec4 }
        }
        cured("takes 16 to 28") {
            #[repr(C)] #[derive(MatchesShader)]
            struct B { z_near: f32, z_far: f32, _pad: u64, eye: [f32; 4], fov: f32 }
        }
        cured("in place of `eye` and `_pad`") {
            #[repr(C)] #[derive(MatchesShader)]
            struct B { z_near: f32, z_far: f32, _gap: u64, eye: [f32; 2], _pad: f32, fov: f32 }
        }
        cured("in place of `eye` and `z`") {
            #[repr(C)] #[derive(MatchesShader)]
            struct B { planes: Vec2, _gap: u64, eye: Vec2, z: f32, fov: f32 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct B {
                planes: Vec2, _gap: u64, eye_xy: Vec2, eye_z: f32, fov: f32
            }
        }
        cured("add `#[ubo(unchecked)]` to `_z`") {
            #[repr(C)] #[derive(MatchesShader)]
            struct B { planes: Vec2, _gap: u64, x: f32, y: f32, _z: f32, fov: f32 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct B {
                planes: Vec2, _gap: u64, x: f32, y: f32, #[ubo(rename = "rest")] _z: f32, fov: f32
            }
        }
        cured("is at 4") {
            #[repr(C)] #[derive(MatchesShader)]
            struct B { z_near: f32, z_mid: f32, z_far: f32, eye: Vec4 }
        }
        cured("takes offsets 16 to 32") {
            #[repr(C)] #[derive(MatchesShader)] struct B { z_near: f32, z_far: f32, eye: Vec3A }
        };
};

const NAMES: &[Case] = &own_memory! {
    "prefixed.frag", "layout(std140) uniform A { float uTime; vec2 uRes; };
                      layout(std140) uniform B { vec3 uDir; float uPower; };
                      layout(std140) uniform C { float u_near; float uFar; vec2 size; };
                      layout(std140) uniform D { mat4 proj; mat4 proj_inv; };
                      layout(std140) uniform E { vec4 a; vec4 b; };
                      layout(std140) uniform F { vec2 view_0, view_1, proj_0, proj_1; };
                      layout(std140) uniform G { vec3 light_dir; float light_power; };
                      layout(std140) uniform H { vec2 width_height; };
                      layout(std140) uniform I { vec3 uSun; float uSunPower; };" =>
        right { struct A { time: f32, _pad: f32, res: [f32; 2] } }
        cured("`res` is at offset 4") { struct A { time: f32, res: [f32; 2], scale: f32 } }
        right { struct B { dir_power: [f32; 4] } }
        cured("lies on `float uPower`") { struct B { dir: [f32; 4] } }
        cured("another order") { struct B { power_dir: [f32; 4] } }
        right { struct C { near: f32, far: f32, width: f32, height: f32 } }
        cured("if they are swapped") { struct C { far: f32, near: f32, size: Vec2 } }
        right { struct D { proj_matrix: Mat4, proj_inv_matrix: Mat4 } }
        cured("if they are swapped") { struct D { proj_inv_matrix: Mat4, proj_matrix: Mat4 } }
        cured("`#[ubo(rename = \"a\")]` to `ping`") { struct E { ping: Vec4, pong: Vec4 } }
        right { struct E { a: Vec4, pong: Vec4 } }
        right { struct F { view: Vec4, proj: Vec4 } }
        cured("if they are swapped") { struct F { proj: Vec4, view: Vec4 } }
        right { struct H { width: f32, height: f32, _pad: Vec2 } }
        cured("if they are swapped") { struct H { height: f32, width: f32, _pad: Vec2 } }
        wrong("`#[ubo(like = f32)]`") { struct H { width: f32, bits: u32, _pad: Vec2 } }
        right { struct H { width: f32, #[ubo(like = f32)] bits: u32, _pad: Vec2 } }
        right { struct I { sun: Vec3, sun_power: f32 } }
        cured("lies on `float uSunPower`") { struct I { sun: Vec4 } }
        right { struct G { light: Vec4 } }
        cured("lies on `float light_power`") { struct G { light_dir_xyz: Vec4 } };
    "twice.wgsl", "struct L { color: vec4f } struct A { color: vec4f, lights: array<L, 2> }
                   struct B { clip_from_view: mat4x4f, view_from_clip: mat4x4f }
                   struct C { sun: L, moon: L }
                   struct P { p: vec4f, q: vec4f } struct W { p: P }" =>
        right { struct W { p: P } struct P { p: Vec4, q: Vec4 } }
        right { struct W { p: Vec4, q: Vec4 } }
        cured("swapped") { struct W { p: P } struct P { q: Vec4, p: Vec4 } }
        right { struct A { color: Vec4, lights: [L; 2] } struct L { color: Vec4 } }
        right { struct B { clip_from_view: Mat4, view_from_clip: Mat4 } }
        cured("swapped") { struct B { view_from_clip: Mat4, clip_from_view: Mat4 } }
        right { struct C { color: Vec4, moon_color: Vec4 } }
        cured("swapped") { struct C { moon_color: Vec4, color: Vec4 } };
};

const PADDING: &[Case] = &own_memory! {
    "padding.comp", "layout(std430) buffer A { uint pad_h; uint pad_w; };
                     layout(std430) buffer B { uint count; uint _tail; float _p0; uint last; };
                     layout(std430) buffer C { uint count; uint pad0; } c;
                     void main() { c.count = c.pad0; }" =>
        right { struct A { pad_h: u32, pad_w: u32 } }
        cured("swapped") { struct A { pad_w: u32, pad_h: u32 } }
        right { struct B { count: u32, _gap: [u8; 8], last: u32 } }
        right { struct B { count: u32, _tail: u32, _p0: f32, last: u32 } }
        cured("reads `extra`") { struct B { count: u32, extra: u32, _gap: u32, last: u32 } }
        right { struct B { count: u32, #[ubo(allow_inactive)] extra: u32, _gap: u32, last: u32 } }
        right { struct C { count: u32, pad0: u32 } }
        cured("`_gap` is padding") { struct C { count: u32, _gap: u32 } };
    "used.wgsl", "struct A { size: vec3f, _depth: f32 } struct B { size: vec3f, _spare: f32 }
                  @group(0) @binding(0) var<uniform> a: A;
                  fn f() -> f32 { /* b._spare */ return a. _depth; }" =>
        cured("`_pad` is padding") { struct A { size: Vec3, _pad: f32 } }
        right { struct B { size: Vec3, _pad: f32 } };
    "unchecked.wgsl", "struct A { rect: vec4f } struct B { opacity: u32 }
                       struct C { id: u32, kind: u32, size: vec2f }" =>
        cured("add `#[ubo(unchecked)]` to `_padding`") {
            struct A { u: f32, v: f32, _padding: [f32; 2] }
        }
        cured("add `#[ubo(unchecked)]` to `_pad`") {
            struct B { opacity: half::f16, _pad: half::f16 }
        }
        right { struct C { id: u32, #[ubo(unchecked)] host_only: char, size: Vec2 } }
        wrong("`size`") { struct C { id: u32, #[ubo(unchecked)] host_only: [char; 2], size: Vec2 } }
        wrong("`id`") { struct C { id: f32, #[ubo(unchecked)] host_only: char, size: Vec2 } };
};

#[test]
fn right_structs_pass_and_each_cure_works_when_it_is_pasted() {
    table::run("spellings", CASES);
}

#[test]
fn names_hold_fields_in_their_places() {
    table::run("names", NAMES);
}

#[test]
fn only_what_nothing_reads_is_padding() {
    table::run("padding", PADDING);
}
