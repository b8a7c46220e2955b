//! A file that is no module, or a module that is damaged or cut short, gives an error that names
//! the cause.

use ubo_reflect::{DeclaredBlock, ReadOptions, Result};

use super::codes::{self, HEADER_WORDS, decoration, op};
use super::{assert_refused, bound, file, members, read};

const MODULE: &str = "matrices.glsl.1.0.spv";

fn first_block(bytes: &[u8]) -> Result<DeclaredBlock> {
    bound(&read(bytes, &ReadOptions::default())?, 0)
}

/// The first block, after `edit` has changed the words of each instruction with this opcode.
fn edited(opcode: u32, edit: fn(&mut Vec<u32>)) -> Result<DeclaredBlock> {
    let bytes = file(MODULE);
    let words = bytes.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap()));
    let words: Vec<u32> = words.collect();
    let (mut out, mut rest) = (words[..HEADER_WORDS].to_vec(), &words[HEADER_WORDS..]);
    while let [first, ..] = rest {
        let mut instruction = rest[..(first >> 16) as usize].to_vec();
        rest = &rest[instruction.len()..];
        if first & 0xFFFF == opcode {
            edit(&mut instruction);
        }
        out.extend(instruction);
    }
    first_block(&out.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}

#[test]
fn a_module_that_is_cut_anywhere_is_refused() {
    let whole = file(MODULE);
    for len in 4..whole.len() {
        assert_refused(first_block(&whole[..len]), "cut short");
    }
}

#[test]
fn another_kind_of_file_is_named() {
    assert_refused(first_block(b""), "is empty");
    assert_refused(first_block(&file("matrices.comp")), "is text");
    assert_refused(first_block(b"DXBC\x01\x02\x03\x04"), "`-spirv`");
    assert_refused(first_block(b"\xFF\xFE\x03\0\x02\0#\0\x07\0"), "read the file as bytes");
    assert_refused(first_block(&vec![0; (64 << 20) + 4]), "limit of 64 MiB");
}

#[test]
fn a_damaged_instruction_is_named() {
    assert_refused(edited(op::TYPE_STRUCT, |words| words[0] = op::TYPE_STRUCT), "has length 0");
    assert_refused(edited(op::TYPE_STRUCT, |words| words[2] = words[1]), "cycle");
    let without_offsets = edited(op::MEMBER_DECORATE, |words| {
        if words[3] == decoration::OFFSET {
            words.clear();
        }
    });
    assert_refused(without_offsets, "no `Offset`");
    let overlapping = edited(op::MEMBER_DECORATE, |words| {
        if words[3] == decoration::OFFSET {
            words[4] /= 2;
        }
    });
    assert_refused(overlapping, "runs into");
    let whole = file(MODULE);
    assert_refused(first_block(&[&whole[..12], &[0xFF; 4], &whole[16..]].concat()), "id bound");
}

#[test]
fn a_module_whose_line_endings_were_changed_is_refused() {
    for (old, new) in [(b'\n', &b"\r\n"[..]), (b'\r', b"\n")] {
        let bytes = file(MODULE).split(|&byte| byte == old).collect::<Vec<_>>().join(new);
        assert_refused(first_block(&bytes), "read the file as bytes");
    }
}

#[test]
fn unknown_instructions_and_the_byte_order_change_nothing() {
    let whole = file(MODULE);
    let expected = members(first_block(&whole));
    const NO_SUCH_OPCODE: u32 = 0xFFF0;
    assert_eq!(
        members(edited(op::TYPE_STRUCT, |words| words.extend([2 << 16 | NO_SUCH_OPCODE, 7]))),
        expected
    );
    let swapped: Vec<u8> = whole.chunks(4).flat_map(|word| word.iter().rev()).copied().collect();
    assert_eq!(members(first_block(&swapped)), expected);
}

/// `SPV_ARM_graph`: such a module has no function, and its tensors are no blocks.
#[test]
fn a_data_graph_is_an_entry_point() {
    let (graph_type, graph, empty_name) = (1, 2, 0);
    let instructions: [(u32, &[u32]); 4] = [
        (op::MEMORY_MODEL, &[codes::ADDRESSING_LOGICAL, codes::MEMORY_MODEL_VULKAN]),
        (op::GRAPH_ENTRY_POINT_ARM, &[graph, empty_name]),
        (op::GRAPH_ARM, &[graph_type, graph]),
        (op::GRAPH_END_ARM, &[]),
    ];
    let with = |count: usize| {
        let mut words = vec![codes::MAGIC_NUMBER, codes::VERSION_1_6, 0, graph + 1, 0];
        for (opcode, operands) in &instructions[..count] {
            words.push((1 + operands.len() as u32) << 16 | opcode);
            words.extend(*operands);
        }
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        read(&bytes, &ReadOptions::default()).map(|shader| shader.blocks.len())
    };
    assert_eq!(with(4).unwrap(), 0);
    assert!((1..4).all(|count| with(count).is_err()));
}
