//! The rules of `MatchesShader`, while compiling and at run time, and the cures of its errors.
//! tests/net has the random shaders, and tests/drivers more of them, with a driver as the oracle.

mod scratch;
mod table;

use glam::{Affine3, Affine3A, IVec4, Mat2, Mat3, Mat3A, Mat4, UVec4, Vec2, Vec3, Vec3A, Vec4};
use table::{Case, cases};
use ubo_core::{BlockInfo, MatchesShader, MemberInfo, Schema, ShaderBlocks};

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

    // The two sides may nest differently.
    "nested.wgsl", "struct Plane { normal: vec3f, distance: f32 }
                    struct Flat { a: u32, first: u32, second: u32, b: u32 }
                    struct Deep { plane: Plane, size: vec2f, x: f32, y: f32 }
                    struct Wrap { normal: Plane }" =>
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Flat { a: u32, both: P, b: u32 }
            #[repr(C)] #[derive(MatchesShader)] struct P { first: u32, second: u32 }
        }
        wrong("`both.first`") {
            #[repr(C)] #[derive(MatchesShader)] struct Flat { a: u32, both: P, b: u32 }
            #[repr(C)] #[derive(MatchesShader)] struct P { second: u32, first: u32 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct Deep { normal: Vec3, distance: f32, size: Vec2, x: f32, y: f32 }
        }
        cured("is at 12") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Deep { distance: f32, normal: Vec3, size: Vec2, x: f32, y: f32 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct Deep { floor: Vec4, extent: V, x: f32, y: f32 }
            #[repr(C)] #[derive(MatchesShader)] struct V { width: f32, height: f32 }
        }
        cured("`floor.distance`") {
            #[repr(C)] #[derive(MatchesShader)] struct Deep { floor: P, size: Vec2, x: f32, y: f32 }
            #[repr(C)] #[derive(MatchesShader)] struct P { distance: f32, normal: Vec3 }
        }
        right { #[repr(C)] #[derive(MatchesShader)] struct Wrap { normal: Vec3, distance: f32 } }
        cured("`P` ends at offset 12") {
            #[repr(C)] #[derive(MatchesShader)] struct Deep { plane: P, size: Vec2, x: f32, y: f32 }
            #[repr(C)] #[derive(MatchesShader)] struct P { normal: Vec3 }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Plane { all: W }
            #[repr(transparent)] #[derive(MatchesShader)]
            struct W(std::marker::PhantomData<u8>, Vec4);
        }
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Plane { all: G<f32, 4> }
            #[repr(C)] #[derive(MatchesShader)] struct G<T, const N: usize> { items: [T; N] }
        }
        right {
            #[repr(C)] #[derive(MatchesShader)]
            struct Plane { #[ubo(like = [f32; 3])] normal: Rgb, distance: f32 }
            #[allow(dead_code)] struct Rgb(f32, f32, f32);
        }
        cured("holds `u32`") {
            #[repr(C)] #[derive(MatchesShader)] struct Plane { normal: Vec3, distance: u32 }
        }
        wrong("holds `i32`") {
            #[repr(C)] #[derive(MatchesShader)]
            struct Plane { #[ubo(like = [i32; 3])] normal: Vec3, distance: f32 }
        };

    // A struct that repeats is compared once, but only if the shader's repeats too.
    "twice.wgsl", "struct F { x: f32 } struct U { x: u32 } struct G { x: f32, y: f32 } \
                   struct H { y: f32, x: f32 }
                   struct Same { a: F, b: F } struct Other { a: F, b: U } struct Turned { a: \
                   G, b: H }
                   struct Apart { a: G, pad: vec2f, b: G, c: vec2f }
                   struct All { same: Same, other: Other, turned: Turned, apart: Apart }
                   @group(0) @binding(0) var<storage> all: All;" =>
        right {
            #[repr(C)] #[derive(MatchesShader)] struct Same { a: F, b: F }
            #[repr(C)] #[derive(MatchesShader)] struct F { x: f32 }
        }
        wrong("`b.x`") {
            #[repr(C)] #[derive(MatchesShader)] struct Other { a: F, b: F }
            #[repr(C)] #[derive(MatchesShader)] struct F { x: f32 }
        }
        wrong("swapped") {
            #[repr(C)] #[derive(MatchesShader)] struct Turned { a: G, b: G }
            #[repr(C)] #[derive(MatchesShader)] struct G { x: f32, y: f32 }
        }
        wrong("`b` takes offsets 16 to 32") {
            #[repr(C)] #[derive(MatchesShader)] struct Apart { a: G, b: G }
            #[repr(C)] #[derive(MatchesShader)] struct G { x: f32, y: f32, _end: Vec2 }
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
    table::run("matching", CASES);
}

#[test]
fn the_derive_can_be_for_tests_alone() {
    #[repr(C)]
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[cfg_attr(test, derive(MatchesShader), ubo(shader = "../tests/ui/shader/padded.wgsl"))]
    struct Dot {
        at: [f32; 3],
        #[cfg_attr(test, ubo(like = u32))]
        kind: std::num::Wrapping<u32>,
        radius: f32,
        _end: [u32; 3],
    }

    let check = |shader| ShaderBlocks::from_wgsl(shader).unwrap().check::<Dot>();
    check("struct Dot { at: vec3f, kind: u32, radius: f32 }").unwrap();
    check("struct Dot { at: vec3f, kind: f32, radius: f32 }").unwrap_err();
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

#[test]
fn a_table_may_place_each_element_on_its_own() {
    #[repr(C)]
    #[derive(MatchesShader)]
    struct Light {
        near: f32,
        far: f32,
    }
    #[repr(C)]
    #[derive(MatchesShader)]
    #[ubo(allow_inactive)]
    struct Scene {
        count: f32,
        lights: [Light; 3],
    }

    let check = |members: &[(&str, usize)]| {
        const GL_FLOAT: u32 = 0x1406;
        let members = members.iter().map(|&(name, offset)| {
            let name = name.into();
            MemberInfo { name, gl_type: GL_FLOAT, array_size: 1, offset, ..Default::default() }
        });
        let info = BlockInfo { data_size: 28, members: members.collect(), ..Default::default() };
        Schema::from_info(&info).unwrap().check::<Scene>().map_err(|error| error.to_string())
    };
    check(&[("lights[0].far", 8), ("lights[2].near", 20), ("lights[2].far", 24)]).unwrap();
    check(&[("lights[0].far", 8), ("lights[1].far", 16)]).unwrap();
    for wrong in [
        &[("lights[0].far", 8), ("lights[2].near", 24), ("lights[2].far", 20)][..],
        &[("lights[0].far", 8), ("lights[2].near", 12), ("lights[2].far", 16)],
        &[("lights[0].far", 4), ("lights[1].far", 12)],
    ] {
        assert!(check(wrong).unwrap_err().contains("`lights["), "{wrong:?}");
    }
}

#[test]
fn a_table_hides_the_start_of_no_array_of_scalars() {
    #[repr(C)]
    #[derive(MatchesShader)]
    #[ubo(allow_inactive)]
    struct Blur {
        taps: [[f32; 4]; 2],
        grid: [[[f32; 4]; 2]; 3],
    }

    let check = |members: &[(&str, usize)]| {
        let members = members.iter().map(|&(name, offset)| {
            let (name, gl_type, array_size, array_stride) = (name.into(), 0x1406, 2, 16);
            MemberInfo { name, gl_type, array_size, array_stride, offset, ..Default::default() }
        });
        let info = BlockInfo { data_size: 128, members: members.collect(), ..Default::default() };
        Schema::from_info(&info).unwrap().check::<Blur>().is_ok()
    };
    assert!(check(&[("taps[0]", 0), ("grid[0][0]", 32), ("grid[2][0]", 96)]));
    assert!(!check(&[("taps[0]", 4), ("grid[0][0]", 32), ("grid[2][0]", 96)]));
    assert!(!check(&[("taps[0]", 0), ("grid[0][0]", 32), ("grid[2][0]", 100)]));
}
