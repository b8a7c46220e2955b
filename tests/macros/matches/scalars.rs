//! Bytes count, and spellings do not: which fields serve which scalars, vectors and matrices.

use glam::{Affine3, Affine3A, Mat2, Mat3, Mat3A, Mat4, Vec2, Vec3A, Vec4};
use ubo_core::{MatchesShader, ShaderBlocks};

use crate::table::{self, Case, cases};

const CASES: &[Case] = &cases! {
    // Bytes count, and spellings do not.
    "sky.wgsl", "struct Sky { view: mat4x4f, sun: vec3f, pad0: u32, steps: u32 }
                 @group(0) @binding(0) var<uniform> sky: Sky;" =>
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct Sky { view: [f32; 16], sun: [f32; 3], _pad: u32, steps: u32, _end: [u32; 3] }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Sky { view: Mat4, sun: Vec3A, steps: u32 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct Sky { a: [Vec4; 4], b: Vec2, c: f32, _pad: f32, d: [u32; 4] }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct Sky(
                [[f32; 4]; 5], [u8; 4],
                #[ubo(rename = "pad")] [String; 0], #[ubo(rename = "pad")] [u8; 12]
            );
        }
        cured("is at offset 76 in Rust, but `steps: u32` at") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Sky { view: [f32; 16], sun: [f32; 3], steps: u32, _end: [u32; 3] }
        }
        cured("is at 80") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Sky {
                view: [f32; 16], sun: [f32; 3], _pad: [u32; 2], steps: u32, _end: [u32; 3]
            }
        }
        cured("is at 64") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Sky {
                view: [f32; 16], _more: u64, sun: [f32; 3], _pad: u32, steps: u32, _end: [u32; 3]
            }
        }
        cured("holds `i32`") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Sky { view: [f32; 16], sun: [f32; 3], _pad: u32, steps: i32, _end: [u32; 3] }
        }
        cured("takes offsets 0 to 48") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Sky { view: [f32; 12], sun: [f32; 3], _pad: u32, steps: u32, _end: [u32; 3] }
        }
        cured("takes 84 bytes in Rust") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Sky { view: [f32; 16], sun: [f32; 3], _pad: u32, steps: u32 }
        }
        cured("`sun: [f32; 3]") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Sky { view: [f32; 16], steps: u32, _end: [u32; 3] }
        }
        cured("is padding") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Sky { view: [f32; 16], _a: [f32; 4], steps: u32, _end: [u32; 3] }
        }
        cured("at offset 76") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Sky { m: [f32; 16], dir: [f32; 3], count: u32, _end: [u32; 3] }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)] #[ubo(allow_inactive)]
            struct Sky { view: Mat4, sun: [f32; 3], spare: u32, steps: u32 }
        }
        wrong("reads `spare`") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Sky { view: [f32; 16], sun: [f32; 3], spare: u32, steps: u32, _end: [u32; 3] }
        }
        cured("ends at offset 76") {
            #[repr(C)] #[derive(MatchesShader)] #[ubo(allow_inactive)]
            struct Sky { view: [f32; 16], sun: [f32; 3] }
        };

    // Which scalars serve which.
    "scalars.comp", "#version 450
                     #extension GL_EXT_buffer_reference : require
                     layout(buffer_reference) buffer Node { float x; };
                     layout(std430) buffer A { bool on; uint color; uvec2 id; Node next; };
                     layout(std430) buffer One { uint low; };
                     layout(std430) buffer Real { float x; };" =>
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct A { on: u32, color: u32, id: [u32; 2], next: u64 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct A { on: i32, color: [u8; 4], id: u64, next: [u32; 2] }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct A { on: u32, color: [half::f16; 2], x: u16, y: i8, z: u8, w: u32, next: u64 }
        }
        cured("takes offsets 0 to 1") {
            #[repr(C)] #[derive(MatchesShader)]
            struct A { on: bool, color: u32, id: [u32; 2], next: u64 }
        }
        cured("holds `f32`") {
            #[repr(C)] #[derive(MatchesShader)]
            struct A { on: f32, color: u32, id: [u32; 2], next: u64 }
        }
        cured("holds `f64`") {
            #[repr(C)] #[derive(MatchesShader)] struct A { on: u32, color: u32, id: f64, next: u64 }
        }
        cured("`color`") {
            #[repr(C)] #[derive(MatchesShader)]
            struct A { on: u32, color: [u8; 3], id: [u32; 2], next: u64 }
        }
        cured("reads nothing at 4") { #[repr(C)] #[derive(MatchesShader)] struct One { low: u64 } }
        wrong("is padding") {
            #[repr(C)] #[derive(MatchesShader)] struct One { flag: u8, _pad: [u8; 3] }
        }
        cured("holds `u8`") { #[repr(C)] #[derive(MatchesShader)] struct Real { x: [u8; 4] } }
        cured("holds `f16`") {
            #[repr(C)] #[derive(MatchesShader)] struct Real { x: [half::f16; 2] }
        };

    // Matrices.
    "matrices.frag", "layout(std140) uniform A { mat3 m; }; layout(std140) uniform B { mat2 m; };
                      layout(std140, row_major) uniform C { mat4 m; }; \
                      layout(std140) uniform D { mat4x3 m; };
                      layout(std430) buffer E { mat2 m; }; layout(std430) buffer F { mat4 m[4]; \
                      };" =>
        right { #[repr(C)] #[derive(MatchesShader)] struct A { m: Mat3A } }
        right { #[repr(C)] #[derive(MatchesShader)] struct A { m: [Vec4; 3] } }
        cured("reads nothing at 48") { #[repr(C)] #[derive(MatchesShader)] struct A { m: Mat4 } }
        cured("columns 12 bytes apart") {
            #[repr(C)] #[derive(MatchesShader)] struct A { m: Mat3, _pad: [f32; 3] }
        }
        cured("columns 8 bytes apart") {
            #[repr(C)] #[derive(MatchesShader)] struct B { m: [Mat2; 2] }
        }
        right { #[repr(C)] #[derive(MatchesShader)] struct C { m: [f32; 16] } }
        cured("rows 16 bytes apart") { #[repr(C)] #[derive(MatchesShader)] struct C { m: Mat4 } }
        right { #[repr(C)] #[derive(MatchesShader)] struct E { m: Mat2 } }
        cured("reads `m[1]`") { #[repr(C)] #[derive(MatchesShader)] struct E { m: [[f32; 4]; 2] } }
        right { #[repr(C)] #[derive(MatchesShader)] struct F { m: [[f32; 4]; 16] } }
        right { #[repr(C)] #[derive(MatchesShader)] struct D { m: Affine3A } }
        wrong("columns 12") {
            #[repr(C)] #[derive(MatchesShader)] struct D { m: Affine3, _pad: Vec4 }
        };
};

#[test]
fn right_structs_pass_and_each_cure_works_when_it_is_pasted() {
    table::run("scalars", CASES);
}

#[test]
fn a_matrix_of_rows_serves_only_a_row_major_member() {
    #[repr(C)]
    #[derive(MatchesShader)]
    struct B {
        m: mint::RowMatrix3x4<f32>,
    }

    let check = |member: &str| {
        let shader = format!("layout(std140) uniform B {{ {member} m; }};");
        ShaderBlocks::from_glsl(&shader).unwrap().check::<B>()
    };
    check("layout(row_major) mat4x3").unwrap();
    assert!(check("mat3x4").unwrap_err().to_string().contains("has rows 16 bytes apart"));
}
