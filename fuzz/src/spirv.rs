//! The SPIR-V reader must answer any bytes, quickly and without a panic, and a block that it gives
//! must take values.

#![no_main]

use ubo_core::{DynamicBlock, Glsl, GlslVersion, ShaderBlocks};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(blocks) = ShaderBlocks::from_spirv(input) else { return };
    for blocks in blocks.specialize(3, 5).into_iter().chain([blocks]) {
        for schema in blocks.iter().flatten().filter(|schema| schema.size_for(2) < 1 << 14) {
            let mut block = DynamicBlock::new(&schema).unwrap();
            block.resize(2).ok();
            for member in schema.members().iter().take(20) {
                let path = member.name.split_once('.').map_or(&*member.name, |(_, path)| path);
                if let Ok(numbers) = block.numbers(path) {
                    block.set_numbers(path, &vec![1.0; numbers.len()]).unwrap();
                }
            }
            assert!(block.set_schema(&schema).unwrap().is_empty() && !block.to_string().is_empty());
            Glsl::new(GlslVersion::Core(450)).schema(&schema).finish().ok();
        }
    }
});
