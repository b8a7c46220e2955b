//! A constant cannot allocate, so one comparer of packed structs runs while compiling and another
//! runs later. This one table drives both, so that they cannot part.

use glam::{Mat4, Vec2, Vec3, Vec4};
use ubo_core::{GlslStruct, StorageBlock, UniformBlock};

use crate::table::{self, Case, cases};

const CASES: &[Case] = &cases! {
    // Names, types, order, lengths and major axes.
    "members.frag", "layout(std140) uniform B { float a; vec3 b; mat2 m; int n[5]; };" =>
        right {
            #[derive(UniformBlock)] struct B { a: f32, b: [f32; 3], m: [[f32; 2]; 2], n: [i32; 5] }
        }
        wrong("`b`") {
            #[derive(UniformBlock)] struct B { b: [f32; 3], a: f32, m: [[f32; 2]; 2], n: [i32; 5] }
        }
        wrong("`uint`") {
            #[derive(UniformBlock)] struct B { a: u32, b: [f32; 3], m: [[f32; 2]; 2], n: [i32; 5] }
        }
        wrong("`int[5]`") {
            #[derive(UniformBlock)] struct B { a: f32, b: [f32; 3], m: [[f32; 2]; 2], n: [i32; 6] }
        }
        wrong("has no field") {
            #[derive(UniformBlock)] struct B { a: f32, b: [f32; 3], m: [[f32; 2]; 2] }
        }
        wrong("row_major") {
            #[derive(UniformBlock)] #[ubo(row_major)]
            struct B { a: f32, b: [f32; 3], m: [[f32; 2]; 2], n: [i32; 5] }
        };

    // A struct that states no layout keeps the default where that gives the shader's offsets.
    "std430.frag", "layout(set = 0, std430) uniform A { vec4 x; float y; };
                    layout(set = 1, std430) uniform B { mat2 m; float y; };" =>
        right { #[derive(UniformBlock)] struct A { x: [f32; 4], y: f32 } }
        wrong("std430") { #[derive(UniformBlock)] struct B { m: [[f32; 2]; 2], y: f32 } }
        right {
            #[derive(UniformBlock)] #[ubo(layout = "std430")] struct B { m: [[f32; 2]; 2], y: f32 }
        };
    "shared.frag", "uniform B { float a; };" =>
        wrong("shared") { #[derive(UniformBlock)] struct B { a: f32 } }
        right { #[derive(UniformBlock)] #[ubo(layout = "shared")] struct B { a: f32 } };
    "packed.frag", "layout(packed) uniform B { float a; };" =>
        right { #[derive(UniformBlock)] #[ubo(layout = "packed")] struct B { a: f32 } };

    // The default of a specialization constant is seldom the length that is meant.
    "specialized.comp", "layout(constant_id = 0) const int COUNT = 4;
                         layout(set = 0, std430) buffer B { float weights[COUNT]; };" =>
        wrong("`specialize(COUNT = 8)` or `ShaderBlocks::specialize`. If not, declare") {
            #[derive(StorageBlock)] #[ubo(layout = "std430")] struct B { weights: [f32; 8] }
        }
        wrong(": declare the field as `[f32; 4]`") {
            #[derive(StorageBlock)] #[ubo(layout = "std430")]
            struct B { #[ubo(array)] weights: [u32; 4] }
        };

    // Finding a block by its name, its instance or an alias. The struct's own name comes first.
    "names.frag", "layout(std140) uniform Frame { float a; } frame; \
                   layout(std140) uniform Own { int b; };" =>
        right { #[derive(UniformBlock)] #[ubo(name = "frame")] struct B { a: f32 } }
        right {
            #[derive(UniformBlock)] #[ubo(alias = "Other", alias = "Frame")] struct B { a: f32 }
        }
        wrong("`int`") { #[derive(UniformBlock)] #[ubo(alias = "Frame")] struct Own { b: f32 } }
        wrong("did you mean `Frame`") { #[derive(UniformBlock)] struct Frames { a: f32 } }
        wrong("derive `UniformBlock`") { #[derive(StorageBlock)] struct Frame { a: f32 } };

    // Seeing through a wrapper, where only the field's type tells whether to.
    "wrapper.frag", "struct Data { float data; }; layout(std140) uniform B { Data data; };" =>
        right { #[derive(UniformBlock)] struct B { data: f32 } }
        right { #[derive(UniformBlock)] struct Data { data: f32 } }
        right {
            #[derive(UniformBlock)] struct B { data: Data }
            #[derive(GlslStruct)] struct Data { data: f32 }
        }
        wrong("`int`") { #[derive(UniformBlock)] struct B { data: i32 } };
    "deep.frag", "struct In { int x; }; struct Mid { In data; }; \
                  layout(std140) uniform B { Mid data; };" =>
        right {
            #[derive(UniformBlock)] struct B { data: In } #[derive(GlslStruct)] struct In { x: i32 }
        }
        wrong("`x`") { #[derive(UniformBlock)] struct B { x: i32 } };

    // Of several push-constant blocks, a struct takes the one that it names, or else one that fits.
    "push.wgsl", "struct Move { by: vec2f } struct Tint { color: vec4f } struct Glow { color: \
                  vec4u }
                  var<immediate> a: Move; var<immediate> b: Tint; var<immediate> c: Glow;" =>
        right { #[derive(UniformBlock)] #[ubo(push_constant)] struct Move { by: [f32; 2] } }
        right { #[derive(UniformBlock)] #[ubo(push_constant)] struct Other { color: [u32; 4] } }
        wrong("`color`") {
            #[derive(UniformBlock)] #[ubo(push_constant)] struct Move { color: [f32; 4] }
        }
        wrong("declare the field as `[f32; 4]`") {
            #[derive(UniformBlock)] #[ubo(push_constant)] struct Other { color: [i32; 4] }
        };

    // An array's element is compared wherever the shader uses it, with its stride there.
    "elements.comp", "struct Once { vec2 at; }; struct Twice { vec2 at; }; struct Unused { int a; };
                      layout(std430) buffer A { Once once[4]; Twice twice[]; };
                      layout(std140) uniform B { Twice first[2]; };" =>
        right { #[derive(StorageBlock)] struct Once { at: [f32; 2] } }
        wrong("`vec2`") { #[derive(StorageBlock)] struct Once { at: [i32; 2] } }
        wrong("stride") { #[derive(StorageBlock)] struct Twice { at: [f32; 2] } }
        wrong("`GlslStruct`") { #[derive(UniformBlock)] struct Once { at: [f32; 2] } }
        wrong("no block holds") { #[derive(StorageBlock)] struct Unused { a: i32 } };
    "elements.wgsl", "struct Dot { at: vec2f } struct Wide { @size(32) a: f32 } struct Free { a: \
                      u32 }
                      @group(0) @binding(0) var<storage> dots: array<Dot>;
                      @group(0) @binding(1) var<storage> wide: array<Wide>;" =>
        right { #[derive(UniformBlock)] #[ubo(layout = "wgsl")] struct Dot { at: [f32; 2] } }
        wrong("stride") { #[derive(UniformBlock)] struct Dot { at: [f32; 2] } }
        wrong("stride") { #[derive(StorageBlock)] #[ubo(layout = "wgsl")] struct Wide { a: f32 } }
        right {
            #[derive(StorageBlock)] #[ubo(layout = "wgsl", backends = "primary")]
            struct Wide { #[ubo(size = 32)] a: f32 }
        }
        right { #[derive(StorageBlock)] struct Free { a: u32 } }
        wrong("`u32`") { #[derive(StorageBlock)] struct Free { a: f32 } };
    // A struct that ends in a run-time array is a whole block, even if no variable has it.
    "unbound.wgsl", "struct Dot { pos: vec3f, mass: f32, vel: vec3f }
                     struct Swarm { count: u32, moved: atomic<u32>, dots: array<Dot> }" =>
        right {
            #[derive(StorageBlock)] #[ubo(layout = "wgsl")]
            struct Swarm { count: u32, moved: u32, dots: Vec<Dot> }
            #[derive(GlslStruct)] struct Dot { pos: Vec3, mass: f32, vel: Vec3 }
        }
        wrong("vel") {
            #[derive(StorageBlock)] #[ubo(layout = "wgsl")]
            struct Swarm { count: u32, moved: u32, dots: Vec<Dot> }
            #[derive(GlslStruct)] struct Dot { pos: Vec3, mass: f32 }
        }
        wrong("32") {
            #[derive(StorageBlock)] #[ubo(layout = "wgsl", backends = "primary")]
            struct Swarm { count: u32, #[ubo(size = 28)] moved: u32, dots: Vec<Dot> }
            #[derive(GlslStruct)] struct Dot { pos: Vec3, mass: f32, vel: Vec3 }
        };
    "member.wgsl", "struct In { @size(32) a: f32 } struct B { i: In } \
                    @group(0) @binding(0) var<uniform> b: B;" =>
        wrong("32") { #[derive(UniformBlock)] #[ubo(layout = "wgsl")] struct In { a: f32 } }
        right {
            #[derive(UniformBlock)] #[ubo(layout = "wgsl")] struct In { #[ubo(size = 32)] a: f32 }
        };

    // Composed text. An exact name wins over one that a composer has changed.
    "composed.wgsl", "struct In { uv0_: vec4f } struct A { uv0_: vec4f, i: In } struct B { x1_: \
                      f32, x1: u32 }
                      @group(0) @binding(0) var<uniform> a: A; \
                      @group(0) @binding(1) var<uniform> b: B;" =>
        right {
            #[derive(UniformBlock)] struct A { uv0: [f32; 4], i: In }
            #[derive(GlslStruct)] struct In { uv0: [f32; 4] }
        }
        wrong("uv1") {
            #[derive(UniformBlock)] struct A { uv0: [f32; 4], i: In }
            #[derive(GlslStruct)] struct In { uv1: [f32; 4] }
        }
        right { #[derive(UniformBlock)] struct B { x1_: f32, x1: u32 } }
        wrong("x1") { #[derive(UniformBlock)] struct B { x1: f32 } };

    // Members with no names go by their bytes. `glslc -Os` has left only `gain`, at offset 8.
    "grade.spv", "" =>
        right {
            #[derive(UniformBlock)] #[ubo(binding = 0, allow_inactive)]
            struct G { lift: f32, gamma: f32, gain: f32 }
        }
        right {
            #[derive(UniformBlock)] #[ubo(binding = 0, allow_inactive)]
            struct G { all: [f32; 3], more: [f32; 4] }
        }
        wrong("`lift`") {
            #[derive(UniformBlock)] #[ubo(binding = 0)]
            struct G { lift: f32, gamma: f32, gain: f32 }
        }
        wrong("`gain`") {
            #[derive(UniformBlock)] #[ubo(binding = 0, allow_inactive)]
            struct G { lift: f32, gamma: f32, gain: u32 }
        }
        wrong("at offset 8") {
            #[derive(UniformBlock)] #[ubo(binding = 0, allow_inactive)] struct G { gain: f32 }
        }
        right {
            #[derive(UniformBlock)] #[ubo(binding = 0, layout = "shared")] struct G { gain: f32 }
        }
        wrong("in order") {
            #[derive(UniformBlock)] #[ubo(binding = 0, layout = "shared", allow_inactive)]
            struct G { lift: f32, gamma: f32, gain: f32 }
        };
    "rust-gpu.spv", "" =>
        right {
            #[derive(UniformBlock)] #[ubo(binding = 0)]
            struct C { view: Mat4, eye: Vec4, bones: [Mat4; 2], frame: u32 }
        }
        right {
            #[derive(UniformBlock)] #[ubo(binding = 0)]
            struct C { rows: [Vec4; 13], is_first: bool }
        }
        wrong("`frame`") {
            #[derive(UniformBlock)] #[ubo(binding = 0)]
            struct C { view: Mat4, eye: Vec4, bones: [Mat4; 2], frame: f32 }
        }
        wrong("76") {
            #[derive(UniformBlock)] #[ubo(binding = 0)]
            struct C { view: Mat4, eye: Vec3, bones: [Mat4; 2], frame: u32 }
        };

    // One nameless member costs the others no name.
    "members.spv", "base" =>
        right {
            #[derive(UniformBlock)] struct Scene { tint: Vec4, near: f32, far: f32, lights: [L; 2] }
            #[derive(GlslStruct)] struct L { at: Vec3, radius: f32 }
        }
        right {
            #[derive(UniformBlock)]
            struct Scene { rg: Vec2, ba: Vec2, near: f32, far: f32, lights: [L; 2] }
            #[derive(GlslStruct)] struct L { at: Vec3, radius: f32 }
        }
        wrong("`far`") {
            #[derive(UniformBlock)] struct Scene { tint: Vec4, far: f32, near: f32, lights: [L; 2] }
            #[derive(GlslStruct)] struct L { at: Vec3, radius: f32 }
        }
        wrong("has no field") {
            #[derive(UniformBlock)] struct Scene { tint: Vec4, near: f32, fra: f32, lights: [L; 2] }
            #[derive(GlslStruct)] struct L { at: Vec3, radius: f32 }
        }
        right {
            #[derive(UniformBlock)] #[ubo(layout = "shared")]
            struct Scene { tint: Vec4, far: f32, near: f32, lights: [L; 2] }
            #[derive(GlslStruct)] struct L { at: Vec3, radius: f32 }
        };
    "members.spv", "at radius lights wide items" =>
        right {
            #[derive(UniformBlock)]
            struct Scene { base: Vec4, near: f32, far: f32, spheres: [Vec4; 2] }
        }
        wrong("a length of 3") {
            #[derive(UniformBlock)]
            struct Scene { base: Vec4, near: f32, far: f32, spheres: [Vec4; 3] }
        }
        wrong("a length of 1") {
            #[derive(UniformBlock)]
            struct Scene { base: Vec4, near: f32, far: f32, spheres: [Vec4; 1] }
        }
        right { #[derive(StorageBlock)] #[ubo(layout = "std140")] struct Wide { all: Vec<f32> } }
        wrong("stride of 4") {
            #[derive(StorageBlock)] #[ubo(layout = "std430")] struct Wide { all: Vec<f32> }
        }
        right {
            #[derive(StorageBlock)] struct Items { all: Vec<I> }
            #[derive(GlslStruct)] struct I { weight: f32, size: Vec2 }
        }
        wrong("size") {
            #[derive(StorageBlock)] struct Items { all: Vec<I> }
            #[derive(GlslStruct)] struct I { size: Vec2, weight: f32 }
        };
    "members.spv", "at" =>
        right {
            #[derive(UniformBlock)] struct Scene { base: Vec4, near: f32, far: f32, lights: [L; 2] }
            #[derive(GlslStruct)] struct L { x: f32, y: f32, z: f32, radius: f32 }
        }
        wrong("radius") {
            #[derive(UniformBlock)] struct Scene { base: Vec4, near: f32, far: f32, lights: [L; 2] }
            #[derive(GlslStruct)] struct L { radius: f32, x: f32, y: f32, z: f32 }
        };
};

#[test]
fn the_macros_and_shader_blocks_agree() {
    table::run("both-comparisons", CASES);
}
