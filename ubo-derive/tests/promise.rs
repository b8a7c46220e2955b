//! Mistakes that real renderers have made, each beside the struct that is right, and the options
//! that overrule the check.

mod scratch;
mod table;

use glam::{Mat4, Vec2, Vec3, Vec4};
use table::{Case, cases};
use ubo_core::{GlslStruct, MatchesShader, ShaderBlocks, StorageBlock, UniformBlock};

/// `cases!` with `#[repr(C)]` and the derive on each struct.
macro_rules! own_memory {
    ($($file:literal, $shader:literal => $($verdict:ident $(($words:literal))? {
        $($(#[$($attribute:tt)*])* struct $name:ident { $($fields:tt)* })+
    })+;)+) => {
        cases! {$($file, $shader => $($verdict $(($words))? {
            $(
                #[repr(C)] #[derive(MatchesShader)] $(#[$($attribute)*])*
                struct $name { $($fields)* }
            )+
        })+;)+}
    };
}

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
        cured("`specialize(COUNT = ...)`") { struct B { count: u32, lights: [Vec4; 64] } };
    "joints.wgsl", "struct Skin { joints: array<vec4f, 4>, added: f32 }" =>
        right { struct Skin { joints: [Vec4; 4], added: f32 } }
        cured("a length of 5") { struct Skin { joints: [[f32; 4]; 5] } }
        wrong("a length of 5") { struct Skin { #[ubo(allow_inactive)] joints: [[f32; 4]; 5] } };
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
fn a_wrong_length_or_stride_is_refused() {
    table::run("lengths", LENGTHS_AND_STRIDES);
}

#[test]
fn names_hold_fields_in_their_places() {
    table::run("names", NAMES);
}

#[test]
fn only_what_nothing_reads_is_padding() {
    table::run("padding", PADDING);
}

#[test]
fn a_struct_has_the_size_of_each_use() {
    table::run("sizes", SIZES);
}

#[test]
fn wgsl_is_checked_for_its_back_ends() {
    table::run("backends", BACKENDS);
}

#[test]
fn a_packed_struct_passes_where_its_bytes_are_right() {
    table::run("packed", PACKED);
}

/// Stands for a vector of a math crate that ubo has no feature for.
#[repr(C)]
struct Foreign<S, const N: usize, Rest = ()>([S; N], Rest);

impl<S, const N: usize, Rest> AsRef<[S; N]> for Foreign<S, N, Rest> {
    fn as_ref(&self) -> &[S; N] {
        &self.0
    }
}

#[test]
fn a_type_that_is_nothing_but_an_array_counts_as_that_array() {
    #[repr(C)]
    #[derive(MatchesShader)]
    struct B {
        view: Foreign<f32, 16>,
        cells: [Foreign<u32, 4>; 2],
        range: Foreign<f64, 2>,
    }

    let check = |members: &str| {
        let shader = format!("layout(std140) uniform B {{ {members} }};");
        ShaderBlocks::from_glsl(&shader).unwrap().check::<B>().is_ok()
    };
    assert!(check("mat4 view; uvec4 cells[2]; dvec2 range;"));
    assert!(!check("mat4 view; ivec4 cells[2]; dvec2 range;"));
    assert!(!check("mat4 view; uvec4 cells[2]; vec4 range;"));
}

#[test]
fn a_type_that_hides_its_scalars_is_one_error_that_names_the_cures() {
    let source = "#![allow(dead_code)]
        struct Wide([f32; 3], u32);
        impl AsRef<[f32; 3]> for Wide { fn as_ref(&self) -> &[f32; 3] { &self.0 } }
        #[repr(C)] #[derive(ubo_core::MatchesShader)] struct A { a: Wide, b: [Wide; 2] }";
    let messages = scratch::check("hidden-scalars", source, &[]);
    let [message] = &messages[..] else { panic!("{messages:#?}") };
    assert!(
        message.contains("`Wide`") && message.contains("`cfg(test)` does not reach"),
        "{message}"
    );
}

#[test]
fn a_schema_checks_any_type_that_a_field_can_have() {
    let shader = "@group(0) @binding(0) var<storage> joints: array<mat4x4f, 512>;
                  @group(0) @binding(1) var<uniform> size: vec4u;";
    let blocks = ShaderBlocks::from_wgsl(shader).unwrap();
    let (joints, size) = (blocks.get("joints").unwrap(), blocks.get("size").unwrap());
    joints.check::<[Mat4; 512]>().unwrap();
    size.check::<[u32; 4]>().unwrap();
    size.check::<glam::UVec4>().unwrap();
    for wrong in [joints.check::<[Mat4; 256]>(), size.check::<Vec4>(), size.check::<u32>()] {
        let error = wrong.unwrap_err().to_string();
        assert!(error.contains("check a type such as `["), "{error}");
    }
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

#[test]
fn one_field_needs_no_repr() {
    #[derive(MatchesShader)]
    struct Tint {
        color: Vec4,
    }

    ShaderBlocks::from_wgsl("struct Tint { color: vec4f }").unwrap().check::<Tint>().unwrap();
    ShaderBlocks::from_wgsl("struct Tint { color: vec4u }").unwrap().check::<Tint>().unwrap_err();
}

#[test]
fn structs_may_nest_as_deeply_as_a_shader_s() {
    const DEEPEST: usize = 30;
    let shader =
        (0..DEEPEST).map(|at| format!("struct S{} {{ S{at} inner; float x{at}; }};", at + 1));
    let shader = format!(
        "struct S0 {{ float last; }}; {} layout(std430) buffer B {{ S{DEEPEST} all; uint n; }};",
        shader.collect::<String>()
    );
    let errors = |field: &str, last: &str| {
        let derive = "#[repr(C)] #[derive(ubo_core::MatchesShader)]";
        let structs = (0..DEEPEST)
            .map(|at| format!("{derive} struct S{} {{ {field}: S{at}, x{at}: f32 }}", at + 1));
        let source = format!(
            "#![allow(dead_code)] {derive} struct S0 {{ {last} }} {}
            {derive} #[ubo(shader = \"a.comp\")] struct B {{ every: S{DEEPEST}, n: u32 }}",
            structs.collect::<String>()
        );
        scratch::check("deepest", &source, &[("a.comp", &shader)])
    };
    for field in ["inner", "other"] {
        assert_eq!(errors(field, "end: f32"), [""; 0]);
        let wrong = errors(field, "last: u32");
        assert!(wrong.len() == 1 && wrong[0].contains("declare `last` as `f32`"), "{wrong:#?}");
    }
}
