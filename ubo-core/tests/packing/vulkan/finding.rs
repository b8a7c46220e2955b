//! Which block of a module a struct is checked against where its name does not tell: one of several
//! blocks of push constants, or a nameless block at its set and binding.

use glam::Vec4;
use ubo_core::ErrorKind::*;
use ubo_core::*;

use super::module;
use crate::common::assert_error;

#[test]
fn each_struct_takes_its_own_push_constants() {
    #[derive(UniformBlock)]
    #[ubo(push_constant, shader = "../tests/shaders/spirv/pushes.slang.spv")]
    struct Blur {
        radius: f32,
        taps: u32,
    }
    #[derive(UniformBlock)]
    #[ubo(push_constant, shader = "../tests/shaders/spirv/pushes.slang.spv")]
    struct FitsTint {
        color: Vec4,
    }
    #[derive(UniformBlock)]
    #[ubo(push_constant, name = "Blur")]
    struct NamesTheOther {
        color: Vec4,
    }
    let blocks = module("pushes.slang");
    blocks.check::<Blur>().unwrap();
    blocks.check::<FitsTint>().unwrap();
    assert_error(blocks.check::<NamesTheOther>(), Mismatch, &["`color`"]);
    assert_error(blocks.push_constants(), Mismatch, &["`blur`", "`tint`"]);
}

#[test]
fn set_picks_among_nameless_blocks_of_one_binding() {
    #[derive(UniformBlock)]
    #[ubo(shader = "../tests/shaders/spirv/sets.spv", set = 1, binding = 0)]
    struct Material {
        color: Vec4,
        kind: u32,
    }
    #[derive(UniformBlock)]
    #[ubo(set = 1, binding = 0)]
    struct InTheWrongSet {
        time: f32,
    }
    #[derive(UniformBlock)]
    #[ubo(binding = 0)]
    struct InNoSet {
        time: f32,
    }
    let blocks = module("sets");
    blocks.check::<Material>().unwrap();
    assert_error(blocks.check::<InTheWrongSet>(), Mismatch, &[]);
    assert_error(blocks.check::<InNoSet>(), Mismatch, &["sets 0 and 1", "`#[ubo(set = ...)]`"]);
}
