//! The Rust types that can be checked, and the ways to put the derive on them.

use glam::{Mat4, Vec4};
use ubo_core::{MatchesShader, ShaderBlocks};

use crate::scratch;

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
fn one_field_needs_no_repr() {
    #[derive(MatchesShader)]
    struct Tint {
        color: Vec4,
    }

    ShaderBlocks::from_wgsl("struct Tint { color: vec4f }").unwrap().check::<Tint>().unwrap();
    ShaderBlocks::from_wgsl("struct Tint { color: vec4u }").unwrap().check::<Tint>().unwrap_err();
}

#[test]
fn the_derive_can_be_for_tests_alone() {
    #[repr(C)]
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[cfg_attr(test, derive(MatchesShader), ubo(shader = "../ui/shader/padded.wgsl"))]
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
