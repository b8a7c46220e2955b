//! A module may leave members nameless. Such members are compared with a struct's fields by their
//! offsets and scalar types.

use glam::{Mat4, Vec4};
use ubo_core::ErrorKind::*;
use ubo_core::*;

use super::module;
use crate::common::{assert_error, block};

#[test]
fn a_struct_of_four_vectors_serves_a_matrix() {
    #[derive(UniformBlock)]
    #[ubo(shader = "../tests/shaders/spirv/rust-gpu.spv", binding = 0)]
    struct Camera {
        view: Mat4,
        eye: Vec4,
        bones: [Mat4; 2],
        frame: u32,
    }
    #[derive(UniformBlock)]
    #[ubo(binding = 0)]
    struct WrongScalar {
        view: Mat4,
        eye: Vec4,
        bones: [Mat4; 2],
        frame: f32,
    }
    let blocks = module("rust-gpu");
    blocks.check::<Camera>().unwrap();
    assert_error(blocks.check::<WrongScalar>(), Mismatch, &["`frame`"]);

    let view = Mat4::from_cols_array(&std::array::from_fn(|index| index as f32));
    let camera = Camera { view, eye: Vec4::ONE, bones: [Mat4::IDENTITY, view], frame: 7 };
    let mut bytes = [0xFF; 224];
    blocks.layout().unwrap().write(&camera, &mut bytes).unwrap();
    assert_eq!(bytes, camera.to_std140());
}

#[test]
fn a_member_that_an_optimiser_dropped_moves_no_other() {
    #[derive(UniformBlock)]
    #[ubo(shader = "../tests/shaders/spirv/grade.spv", binding = 0, allow_inactive)]
    struct Grade {
        lift: f32,
        gamma: f32,
        gain: f32,
    }
    #[derive(UniformBlock)]
    #[ubo(layout = "shared", binding = 0, allow_inactive)]
    struct InOrder {
        lift: f32,
        gamma: f32,
        gain: f32,
    }
    let blocks = module("grade");
    let (grade, mut bytes) = (Grade { lift: 1.0, gamma: 2.0, gain: 3.0 }, [0; 16]);
    blocks.layout().unwrap().write(&grade, &mut bytes).unwrap();
    assert_eq!(bytes[8..12], block(4, &[(0, &[3.0])]));
    assert_eq!(bytes[8..12], grade.to_fixed()[8..12]);
    assert_error(blocks.layout::<InOrder>(), Mismatch, &[]);
}

#[test]
fn a_base_class_costs_the_other_members_no_name() {
    #[derive(GlslStruct)]
    struct Base {
        time: f32,
    }
    #[derive(UniformBlock)]
    #[ubo(shader = "../tests/shaders/spirv/dxc-records.spv")]
    struct Derived {
        base: Base,
        near: f32,
        far: f32,
    }
    #[derive(UniformBlock)]
    #[ubo(name = "Derived")]
    struct Swapped {
        base: Base,
        far: f32,
        near: f32,
    }
    let blocks = module("dxc-records");
    blocks.check::<Derived>().unwrap();
    assert_error(blocks.check::<Swapped>(), Mismatch, &["`far` is at offset 16"]);
}
