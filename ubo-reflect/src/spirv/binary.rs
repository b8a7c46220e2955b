//! Splits a module into instructions, and refuses one that is damaged or cut short.

use super::codes::op;
use super::errors::Damaged;
use crate::prelude::*;
use crate::{Location, Result};

pub(crate) const MAX_BYTES: usize = 64 << 20;
/// The specification's own limit.
const MAX_ID_BOUND: u32 = (1 << 22) - 1;
const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

/// The module's words in this machine's byte order. They include a whole header.
pub(crate) fn words(bytes: &[u8], at: &Location) -> Result<Vec<u32>> {
    let at = at.clone();
    if bytes.len() > MAX_BYTES {
        return Err(Damaged::TooLarge { at, limit: MAX_BYTES }.into());
    }
    let is_text = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
    let is_big_endian = match bytes.first_chunk() {
        Some(&first) if u32::from_le_bytes(first) == MAGIC => false,
        Some(&first) if u32::from_be_bytes(first) == MAGIC => true,
        Some(b"DXBC") => return Err(Damaged::ForDirect3d { at }.into()),
        None if bytes.is_empty() => return Err(Damaged::Empty { at }.into()),
        _ if bytes.iter().take(256).all(is_text) => return Err(Damaged::Text { at }.into()),
        _ => return Err(Damaged::NoMagic { at }.into()),
    };
    if bytes.len() % 4 != 0 || bytes.len() < 4 * HEADER_WORDS {
        return Err(Damaged::OddSize { at, size: bytes.len() }.into());
    }
    let each = bytes.chunks_exact(4).map(|it| u32::from_le_bytes([it[0], it[1], it[2], it[3]]));
    let words: Vec<u32> =
        if is_big_endian { each.map(u32::swap_bytes).collect() } else { each.collect() };
    match words[3] {
        0..=MAX_ID_BOUND => Ok(words),
        bound => Err(Damaged::IdBound { at, bound, limit: MAX_ID_BOUND }.into()),
    }
}

/// The opcode and the operands of each instruction, up to the first whose length is wrong.
pub(crate) fn instructions(words: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    let mut rest = &words[HEADER_WORDS..];
    std::iter::from_fn(move || {
        let first = rest.first()?;
        let operands = rest.get(1..(first >> 16) as usize)?;
        rest = &rest[1 + operands.len()..];
        Some((first & 0xFFFF, operands))
    })
}

/// Visits each instruction outside a function. Fails unless the module is whole: one that is cut
/// between two instructions lacks an entry point, or a function that is called. One of ARM's data
/// graphs counts as a function.
pub(crate) fn declarations<'a>(
    words: &'a [u32],
    at: &Location,
    mut visit: impl FnMut(u32, &'a [u32]),
) -> Result<()> {
    const LINKAGE: u32 = 5;
    let (mut has_memory_model, mut is_library, mut is_in_function) = (false, false, false);
    let (mut called, mut defined) = (BTreeSet::new(), BTreeSet::new());
    let mut end = HEADER_WORDS;
    for (opcode, operands) in instructions(words) {
        end += 1 + operands.len();
        match (opcode, operands) {
            (op::MEMORY_MODEL, _) => has_memory_model = true,
            (op::CAPABILITY, [LINKAGE]) => is_library = true,
            (op::ENTRY_POINT, [_, function, ..])
            | (op::GRAPH_ENTRY_POINT, [function, ..])
            | (op::FUNCTION_CALL, [_, _, function, ..]) => {
                called.insert(function);
            }
            (op::FUNCTION | op::GRAPH, [_, function, ..]) => {
                defined.insert(function);
                is_in_function = true;
            }
            (op::FUNCTION_END | op::GRAPH_END, _) => is_in_function = false,
            _ if is_in_function => {}
            _ => visit(opcode, operands),
        }
    }
    let has_entry = has_memory_model && (is_library || !called.is_empty());
    let (at, byte) = (at.clone(), 4 * end);
    match words.get(end) {
        Some(0..=0xFFFF) => Err(Damaged::ZeroLength { at, byte }.into()),
        Some(_) => Err(Damaged::CutInside { at, byte }.into()),
        None if has_entry && !is_in_function && called.is_subset(&defined) => Ok(()),
        None => Err(Damaged::CutBetween { at }.into()),
    }
}
