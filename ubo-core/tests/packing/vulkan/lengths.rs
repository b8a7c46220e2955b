//! `ShaderBlocks::specialize` and the macros' option `specialize`, for array lengths that follow
//! specialization constants.

use glam::Vec3;
use ubo_core::ErrorKind::*;
use ubo_core::*;

use super::{both, offsets};
use crate::common::assert_error;

mod specialized {
    ubo_core::include_blocks!(
        "../tests/shaders/spirv/lengths.spv",
        specialize(N = 8),
        only(Lights)
    );
}

#[test]
fn a_length_follows_its_constant() {
    #[derive(GlslStruct)]
    struct Light {
        color: Vec3,
        power: f32,
    }
    #[derive(UniformBlock)]
    #[ubo(shader = "../tests/shaders/spirv/lengths.comp", specialize(N = 8))]
    struct Lights {
        ambient: f32,
        lights: [Light; 8],
    }
    for blocks in both("lengths") {
        assert_error(blocks.check::<Lights>(), Mismatch, &["specialize"]);
        let longer = blocks.specialize(3, 8).unwrap();
        longer.check::<Lights>().unwrap();
        longer.check::<specialized::Lights>().unwrap();
        assert_eq!((longer.at(1, 2).unwrap().size(), blocks.at(1, 2).unwrap().size()), (144, 32));
        assert_eq!(offsets(blocks.specialize(4, 1).unwrap().get("Middle")), [0, 64]);
        assert!(blocks.specialize(4, 5).unwrap_err().to_string().contains("`after`"));
        // glslang leaves room for one element where the length is an expression.
        assert!(blocks.get("Computed").unwrap_err().to_string().contains("`after`"));
        assert_eq!(longer.get("Last").unwrap().size(), 272);
        assert!(blocks.specialize(3, 0).is_err() && blocks.specialize(9, 1).is_err());
        assert_eq!(offsets(blocks.get("layers")), [0]);
    }
}

#[test]
fn specializing_one_constant_keeps_the_value_of_another() {
    for blocks in both("widths") {
        let blocks = blocks.specialize(1, 2).unwrap().specialize(5, 10).unwrap();
        let length = |binding| blocks.at(0, binding).unwrap().members()[0].array_size;
        assert_eq!([5, 6].map(length), [8, 20]);
    }
}
