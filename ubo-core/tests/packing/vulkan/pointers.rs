//! A struct behind an address must have the stride that the shader steps the address by.

use glam::Vec3;
use ubo_core::ErrorKind::*;
use ubo_core::*;

use super::module;
use crate::common::assert_error;

#[test]
fn a_struct_with_another_stride_is_refused() {
    #[derive(StorageBlock)]
    #[ubo(layout = "scalar", shader = "../tests/shaders/spirv/pointers.slang.spv")]
    struct Cast {
        color: Vec3,
    }
    #[derive(StorageBlock)]
    #[ubo(layout = "std430", name = "Cast")]
    struct Padded {
        color: Vec3,
    }
    let blocks = module("pointers.slang");
    blocks.check::<Cast>().unwrap();
    assert_error(blocks.check::<Padded>(), Mismatch, &["stride of 16", "of 12"]);
}

#[test]
fn a_struct_that_is_an_element_too_must_fit_both_strides() {
    #[derive(StorageBlock)]
    #[ubo(layout = "scalar", name = "Both")]
    struct Pointee {
        normal: Vec3,
    }
    #[derive(StorageBlock)]
    #[ubo(layout = "std430", name = "Both")]
    struct Element {
        normal: Vec3,
    }
    let blocks = module("pointers.slang");
    assert_error(blocks.check::<Pointee>(), Mismatch, &["of 16 in the shader"]);
    assert_error(blocks.check::<Element>(), Mismatch, &["of 12 in the shader"]);
}

#[test]
fn generated_structs_have_the_strides_of_their_pointers() {
    include_blocks!("../tests/shaders/spirv/pointers.spv", only(Tight, Usual, Wide, Odd));
    assert_eq!([Tight::FIXED_STRIDE, Usual::FIXED_STRIDE, Odd::FIXED_STRIDE], [4, 16, 20]);
    // No constant layout gives this one, so it is `shared`.
    assert_eq!(module("pointers").layout::<Wide>().unwrap().size(), 64);
}
