//! A struct has the size that each use needs, whether it is packed or uploaded as it is.

use glam::{Mat4, Vec2, Vec3, Vec4};
use ubo_core::{GlslStruct, MatchesShader, StorageBlock, UniformBlock};

use crate::table::{self, Case, cases};

const SIZES: &[Case] = &own_memory! {
    "screen.frag", "layout(std140) uniform Screen { vec2 size; };" =>
        right { struct Screen { size: Vec2, _pad: Vec2 } }
        cured("takes 16") { struct Screen { size: Vec2 } }
        cured("takes 16") { #[ubo(allow_inactive)] struct Screen { size: Vec2 } };
    "vulkan.frag", "layout(set = 0, binding = 0) uniform Screen { vec2 size; };" =>
        right { struct Screen { size: Vec2 } };
    "sizes.wgsl", "struct Tint { tint: vec4f, mapped: u32 }
                   struct List { count: u32, items: array<vec4f> }
                   @group(0) @binding(0) var<uniform> tint: Tint;
                   @group(0) @binding(1) var<storage> list: List;" =>
        cured("takes 32") {
            #[ubo(allow_inactive)] struct Tint { tint: [f32; 4], mapped: u32, more: u32 }
        }
        right { struct List { count: u32, _pad: [u32; 3] } }
        right { struct List { count: u32, items: [Vec4; 8] } }
        cured("starts at 16") { struct List { count: u32 } };
    "pushed.wgsl", "struct Blur { radius: f32, sigma: f32 }
                    struct Tone { gamma: f32, exposure: f32 }
                    var<immediate> blur: Blur; var<immediate> tone: Tone;" =>
        wrong("several blocks of push constants") {
            #[ubo(push_constant)] struct TonePush { exposure: f32, gamma: f32 }
        }
        cured("swapped") {
            #[ubo(push_constant, name = "Tone")] struct TonePush { exposure: f32, gamma: f32 }
        };
    "range.frag", "layout(push_constant) uniform Push { layout(offset = 64) uint color; };" =>
        right { #[ubo(push_constant, offset = 64)] struct Fragment { color: u32 } }
        cured("offset = 64") { struct Push { color: u32 } }
        wrong("say `offset = 64`") {
            #[ubo(push_constant, offset = 68)] struct Fragment { color: u32 }
        }
        cured("declare `color` as `u32`") {
            #[ubo(push_constant, offset = 64)] struct Fragment { color: u16 }
        };
    "ranges.frag", "layout(push_constant) uniform Push { mat4 model; vec4 tint; };" =>
        right { #[ubo(push_constant, offset = 0)] struct Vertex { model: Mat4 } }
        right { #[ubo(push_constant, offset = 64)] struct Fragment { tint: Vec4 } }
        wrong("offset = 0") { #[ubo(push_constant)] struct Vertex { model: Mat4 } }
        cured("offset = 64") { struct Push { tint: Vec4 } }
        wrong("takes 0 to 64") {
            #[ubo(push_constant, offset = 0)] struct Vertex { rows: [Vec4; 3] }
        }
        wrong("takes 0 to 64") {
            #[ubo(push_constant, offset = 48)] struct Rest { rest: [Vec4; 2] }
        };
};

const PACKED: &[Case] = &cases! {
    "packed.wgsl", "struct Bones { m: mat3x4f, after: f32 } struct Flat { m: mat3x2f }
                    @group(0) @binding(0) var<uniform> bones: Bones;
                    @group(0) @binding(1) var<storage> flat: Flat;" =>
        right { #[derive(UniformBlock)] struct Bones { m: [Vec4; 3], after: f32 } }
        wrong("`m`") { #[derive(UniformBlock)] struct Bones { m: [Vec4; 4], after: f32 } }
        wrong("`m`") { #[derive(UniformBlock)] struct Bones { m: [Vec3; 3], after: f32 } }
        right { #[derive(StorageBlock)] #[ubo(layout = "wgsl")] struct Flat { m: [Vec2; 3] } }
        wrong("`m") {
            #[derive(StorageBlock)] #[ubo(layout = "std140")] struct Flat { m: [Vec2; 3] }
        }
        wrong("delete it") {
            #[derive(UniformBlock)] struct Bones { m: [Vec4; 3], after: f32, _pad: f32 }
        };
    "rows.frag", "layout(std140, row_major) uniform B { mat4 m; };" =>
        wrong("`m`") { #[derive(UniformBlock)] struct B { m: [Vec4; 4] } };
    "open.frag", "struct S { vec4 v[4]; float b; };
                  layout(std140) uniform A { vec4 v[4]; float a; };
                  layout(std140) uniform B { S s; float a; };" =>
        right { #[derive(UniformBlock)] struct A { a: f32, #[ubo(max = _)] v: Vec<Vec4> } }
        wrong("`a`") { #[derive(UniformBlock)] struct A { a: f32, #[ubo(max = 4)] v: Vec<Vec4> } }
        right {
            #[derive(UniformBlock)] struct B { a: f32, s: S }
            #[derive(GlslStruct)] struct S { b: f32, #[ubo(max = _)] v: Vec<Vec4> }
        };
    "elements.comp", "struct Range { float near; float far; };
                      layout(std140) uniform Sun { Range sun; };
                      layout(std430) buffer Ranges { Range all[]; };
                      struct Light { vec4 p; vec3 c; };
                      layout(std140) uniform Lamp { Light lamp; };
                      layout(std430) buffer Lights { Light lights[]; };" =>
        wrong("has a stride of 8") { #[derive(UniformBlock)] struct Range { near: f32, far: f32 } }
        right { #[derive(UniformBlock)] #[ubo(name = "Sun")] struct Range { near: f32, far: f32 } }
        right { #[derive(UniformBlock)] struct Light { p: Vec4, c: Vec3 } };
};

#[test]
fn a_struct_has_the_size_of_each_use() {
    table::run("sizes", SIZES);
}

#[test]
fn a_packed_struct_passes_where_its_bytes_are_right() {
    table::run("packed", PACKED);
}
