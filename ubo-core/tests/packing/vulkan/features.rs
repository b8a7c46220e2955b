//! Structs, both generated and written out, for what only Vulkan has: push constants, the scalar
//! layout, 8-bit and 16-bit types, and offsets that are lower than the member's before.

use glam::Vec4;
use ubo_core::ErrorKind::*;
use ubo_core::*;

use super::{both, offsets};
use crate::common::assert_error;

mod from_module {
    ubo_core::include_blocks!("../tests/shaders/spirv/features.spv");
}
mod from_text {
    ubo_core::include_blocks!(
        "../tests/shaders/spirv/features.comp",
        only(Push, Node, Small, Mesh, Falling)
    );
}

#[test]
fn structs_from_the_text_and_from_the_module_fit_both() {
    for blocks in both("features") {
        let push = blocks.push_constants().unwrap();
        assert_eq!(
            (push.range(), push.name(), offsets(Ok(push.clone()))),
            (16..48, "Push", vec![16, 36, 40])
        );
        assert_eq!(blocks.get("Mesh").unwrap().stride(), Some(32));
        macro_rules! check {
            ($($name:ident)+) => {$(
                blocks.check::<from_module::$name>().unwrap();
                blocks.check::<from_text::$name>().unwrap();
            )+};
        }
        check!(Push Node Small Mesh Falling);

        #[derive(StorageBlock)]
        struct Falling {
            high: Vec4,
            low: Vec4,
        }
        assert_error(blocks.check::<Falling>(), Mismatch, &["offset"]);
        assert_eq!(
            blocks.layout::<Falling>().unwrap().offset_of(field!(Falling, high)).unwrap(),
            16
        );
    }
}

#[test]
fn a_push_constant_block_ends_at_its_last_member() {
    #[derive(UniformBlock)]
    #[ubo(push_constant)]
    struct Any {
        w: [f32; 5],
        gain: f32,
    }
    assert_eq!(Any { w: [0.0; 5], gain: 1.0 }.to_fixed()[20..], 1.0_f32.to_ne_bytes());
    Any::check_source("layout(push_constant) uniform P { float w[5]; float gain; };").unwrap();
    assert_error(
        Any::check_source("layout(std430) uniform Any { float w[5]; float gain; };"),
        BlockNotFound,
        &["push"],
    );
}
