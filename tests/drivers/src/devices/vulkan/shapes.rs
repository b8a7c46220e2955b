//! Real and random blocks: the GLSL reader gives glslang's offsets, and a device reads each value.

use devices::{Dispatch, Vulkan};
use ubo_core::{DynamicBlock, ShaderBlocks};

use super::{compile, run};
use crate::harness::{Suite, Tool};
use crate::shapes::{PARTS, VULKAN, VulkanCase, part};
use crate::values::{assert_words, fill_by_name};

pub fn add(suite: &mut Suite) {
    for number in 0..PARTS {
        suite
            .with(Tool::Vulkan(true), &format!("vulkan::shapes::{number}"), move || shapes(number));
    }
}

fn shapes(number: usize) {
    let device = &Vulkan::open().unwrap();
    for VulkanCase { facts, scalar } in part(VULKAN, number) {
        for qualifier in ["std140", "std430", "scalar"] {
            let step = format!("{}, {qualifier}", facts.id);
            let source = format!(
                "#version 450\n#extension GL_EXT_scalar_block_layout : require\n{}
                layout(binding = 1) buffer Seen {{ uint seen[]; }};\n{}",
                facts.declarations.replace("std430", qualifier),
                facts.body
            );
            let module = &compile(&source);
            let [written, compiled] =
                [ShaderBlocks::from_glsl(&source), ShaderBlocks::from_spirv(module)]
                    .map(|blocks| blocks.unwrap().get("Block").unwrap());
            let places = |schema: &ubo_core::Schema| {
                Vec::from_iter(schema.members().iter().map(|member| {
                    (
                        member.name.replace("Block.", ""),
                        member.offset,
                        member.array_stride,
                        member.matrix_stride,
                        member.row_major,
                    )
                }))
            };
            assert_eq!(places(&written), places(&compiled), "{step}");
            if qualifier != "scalar" {
                continue;
            }
            // A module names no layout, so where std430 fits too, it has that layout's end padding.
            let padding = compiled.size_for(3) - written.size_for(3);
            assert!(padding < 32 && (padding == 0 || compiled.stride().is_none()), "{step}");
            let mut block = DynamicBlock::new(&compiled).unwrap();
            let words = fill_by_name(&mut block, facts.leaves);
            let typed = scalar.map(|typed| typed()).map(|typed| (typed.bytes, typed.words));
            for (bytes, words) in typed.into_iter().chain([(block.bytes().into(), words)]) {
                let dispatch = Dispatch {
                    module,
                    storage: &[&device.buffer(&bytes).unwrap()],
                    ..Default::default()
                };
                assert_words(&run(device, dispatch, words.len()), &words, &step);
            }
        }
    }
}
