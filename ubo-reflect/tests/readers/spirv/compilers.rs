//! One block, compiled from GLSL, HLSL and Slang and for several versions of SPIR-V, reads the same
//! from each module.

use ubo_layout::{BlockKind, Language};
use ubo_reflect::{ReadOptions, Shader};

use super::{bound, file, get, members, module, read};

#[test]
fn every_version_and_language_gives_one_block() {
    // The sixth member is a `bool`, which each compiler stores as an integer of its own choice.
    let first_five = |shader: &Shader| {
        let block = get(shader, "Matrices").unwrap();
        let each = block.members[..5].iter().map(|member| {
            (member.ty.name(Language::Glsl), member.spacing.offset, member.spacing.row_major)
        });
        each.collect::<Vec<_>>()
    };
    let expected = first_five(&module("matrices.glsl.1.0"));
    for name in ["glsl.1.3", "glsl.1.6", "hlsl", "slang"] {
        let shader = module(&format!("matrices.{name}"));
        assert_eq!(first_five(&shader), expected, "{name}");

        let products = shader.blocks.iter().find(|it| (it.set, it.binding) == (Some(0), Some(1)));
        let products = products.unwrap();
        assert_eq!(products.kind, BlockKind::Storage, "{name}");
        assert_eq!(members(products.block.clone()), "vec4[] products@0", "{name}");
        assert_eq!(products.block.as_ref().unwrap().members[0].spacing.strides, [16], "{name}");
    }
}

#[test]
fn a_module_may_lie_at_an_odd_address() {
    let bytes = [vec![0], file("matrices.glsl.1.0.spv")].concat();
    let shifted = read(&bytes[1..], &ReadOptions::default()).unwrap();
    let fingerprint = |shader| bound(shader, 0).unwrap().fingerprint();
    assert_eq!(fingerprint(&shifted), fingerprint(&module("matrices.glsl.1.0")));
}
