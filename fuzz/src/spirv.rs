//! The SPIR-V reader must answer any bytes, quickly and without a panic, and a block that it gives
//! must take values.

#![no_main]

use ubo_core::{DynamicBlock, Glsl, GlslVersion, Schema, ShaderReader, SourceLanguage};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // The header's last word is reserved, so it can pick the option.
    let reader = match input.get(16) {
        Some(1) => ShaderReader::new().compiled_from(SourceLanguage::Glsl),
        Some(2) => ShaderReader::new().compiled_from(SourceLanguage::Hlsl),
        _ => ShaderReader::new(),
    };
    let Ok(blocks) = reader.read_spirv(input) else { return };
    for blocks in blocks.specialize(3, 5).into_iter().chain([blocks]) {
        let elements = ["Light", "Particle", "Vertex"].map(|name| blocks.get(name));
        for schema in blocks.iter().chain(elements) {
            match schema {
                Ok(schema) if schema.size_for(2) < 1 << 14 => takes_values(&schema),
                Ok(_) => {}
                Err(error) => assert!(!error.to_string().is_empty()),
            }
        }
    }
});

fn takes_values(schema: &Schema) {
    let mut block = DynamicBlock::new(schema).unwrap();
    block.resize(2).ok();
    for member in schema.members().iter().take(20) {
        let path = member.name.split_once('.').map_or(&*member.name, |(_, path)| path);
        if let Ok(numbers) = block.numbers(path) {
            block.set_numbers(path, &vec![1.0; numbers.len()]).unwrap();
        }
    }
    assert!(block.set_schema(schema).unwrap().is_empty() && !block.to_string().is_empty());
    Glsl::new(GlslVersion::Core(450)).schema(schema).finish().ok();
}
