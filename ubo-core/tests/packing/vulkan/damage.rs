//! A module with random words changed gives an error, or a schema that a `DynamicBlock` can use. It
//! never gives a block whose members lie outside it.

use ubo_core::{DynamicBlock, ShaderBlocks};

use super::file;

/// Damage to the header would only get the whole module refused.
const HEADER_WORDS: usize = 5;

#[test]
fn a_damaged_module_gives_a_block_that_holds_its_members_or_an_error() {
    let (rng, mut read) = (&mut fastrand::Rng::with_seed(1), 0);
    let names = ["features", "forms.slang", "lengths", "dxc", "pointers", "widths", "names.slang"];
    for name in names.repeat(500) {
        let mut bytes = file(&format!("{name}.spv"));
        for _ in 0..rng.usize(1..4) {
            let (at, choices) = (
                4 * rng.usize(HEADER_WORDS..bytes.len() / 4),
                [0, rng.u32(..40), rng.u32(..), u32::MAX],
            );
            bytes[at..at + 4].copy_from_slice(&choices[rng.usize(..4)].to_le_bytes());
        }
        for schema in ShaderBlocks::from_spirv(&bytes)
            .iter()
            .flat_map(ShaderBlocks::iter)
            .flatten()
            .filter(|schema| schema.min_size() < 1 << 16)
        {
            assert!(
                schema.members().iter().all(|member| member.offset < schema.min_size()),
                "{schema}"
            );
            read += usize::from(!DynamicBlock::new(&schema).unwrap().to_string().is_empty());
        }
    }
    assert!(read > 1000);
}
