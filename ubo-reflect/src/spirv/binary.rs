//! Splits a module's bytes into instructions, and refuses a module that is damaged or cut short.
//!
//! A module is a list of 32-bit words, in either byte order (section 2.3 of the specification).
//! Five words of header come first. Each instruction then starts with a word that has the
//! instruction's length in words in its high half, and its opcode in its low half. The other words
//! are its operands.
//!
//! A module has no checksum and no end mark, so a cut between two instructions shows only in what
//! is missing. [`declarations`] looks for that.

use super::codes::{capability, header, op};
use super::errors::DamagedModule;
use crate::prelude::*;
use crate::{Location, Result};

/// The limit on the size of a module.
pub(crate) const MAX_BYTES: usize = 64 << 20;
/// The specification's own limit on the header's id bound (section 2.17).
const MAX_ID_BOUND: u32 = (1 << 22) - 1;
const WORD_BYTES: usize = 4;
/// A file that is no module is called text if this many bytes at its start look like text.
const SNIFFED_BYTES: usize = 256;

/// The length in words of the instruction that starts with `first_word`, that word included.
fn word_count(first_word: u32) -> usize {
    (first_word >> 16) as usize
}

fn opcode_of(first_word: u32) -> u32 {
    first_word & 0xFFFF
}

/// The module's words in this machine's byte order. They include a whole header. If `bytes` are no
/// module, the error says what they seem to be.
pub(crate) fn words(bytes: &[u8], at: &Location) -> Result<Vec<u32>> {
    let at = at.clone();
    if bytes.len() > MAX_BYTES {
        return Err(DamagedModule::TooLarge { at, limit: MAX_BYTES }.into());
    }

    let is_text = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
    let is_big_endian = match bytes.first_chunk() {
        Some(&first) if u32::from_le_bytes(first) == header::MAGIC_NUMBER => false,
        Some(&first) if u32::from_be_bytes(first) == header::MAGIC_NUMBER => true,
        Some(b"DXBC") => return Err(DamagedModule::ForDirect3d { at }.into()),
        None if bytes.is_empty() => return Err(DamagedModule::Empty { at }.into()),
        _ if bytes.iter().take(SNIFFED_BYTES).all(is_text) => {
            return Err(DamagedModule::Text { at }.into());
        }
        _ => return Err(DamagedModule::NoMagic { at }.into()),
    };
    if bytes.len() % WORD_BYTES != 0 || bytes.len() < WORD_BYTES * header::WORDS {
        return Err(DamagedModule::OddSize { at, size: bytes.len() }.into());
    }

    let each =
        bytes.chunks_exact(WORD_BYTES).map(|it| u32::from_le_bytes([it[0], it[1], it[2], it[3]]));
    let words: Vec<u32> =
        if is_big_endian { each.map(u32::swap_bytes).collect() } else { each.collect() };
    match words[header::BOUND] {
        0..=MAX_ID_BOUND => Ok(words),
        bound => Err(DamagedModule::IdBound { at, bound, limit: MAX_ID_BOUND }.into()),
    }
}

/// The opcode and the operands of each instruction. It stops before the first instruction whose
/// length is 0, or reaches past the end of the module.
pub(crate) fn instructions(words: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    let mut rest = &words[header::WORDS..];
    std::iter::from_fn(move || {
        let first = *rest.first()?;
        let operands = rest.get(1..word_count(first))?;
        rest = &rest[1 + operands.len()..];
        Some((opcode_of(first), operands))
    })
}

/// Calls `visit` with the opcode and the operands of each declaration, which is an instruction
/// outside a function. One of ARM's data graphs counts as a function.
///
/// Fails unless the module is whole. A module that is cut between two instructions ends inside a
/// function, or lacks its entry point or a function that is called. Only a library may have no
/// entry point.
pub(crate) fn declarations<'a>(
    words: &'a [u32],
    at: &Location,
    mut visit: impl FnMut(u32, &'a [u32]),
) -> Result<()> {
    let (mut has_memory_model, mut is_library, mut is_in_function) = (false, false, false);
    let (mut called, mut defined) = (BTreeSet::new(), BTreeSet::new());
    let mut end = header::WORDS;
    for (opcode, operands) in instructions(words) {
        end += 1 + operands.len();
        match (opcode, operands) {
            (op::MEMORY_MODEL, _) => has_memory_model = true,
            (op::CAPABILITY, [capability::LINKAGE]) => is_library = true,
            (op::ENTRY_POINT, [_, function, ..])
            | (op::GRAPH_ENTRY_POINT_ARM, [function, ..])
            | (op::FUNCTION_CALL, [_, _, function, ..]) => {
                called.insert(function);
            }
            (op::FUNCTION | op::GRAPH_ARM, [_, function, ..]) => {
                defined.insert(function);
                is_in_function = true;
            }
            (op::FUNCTION_END | op::GRAPH_END_ARM, _) => is_in_function = false,
            _ if is_in_function => {}
            _ => visit(opcode, operands),
        }
    }

    // If a word is left at `end`, it starts an instruction whose length is wrong.
    let has_entry = has_memory_model && (is_library || !called.is_empty());
    let (at, byte) = (at.clone(), WORD_BYTES * end);
    match words.get(end) {
        Some(&first) if word_count(first) == 0 => {
            Err(DamagedModule::ZeroLength { at, byte }.into())
        }
        Some(_) => Err(DamagedModule::CutInside { at, byte }.into()),
        None if has_entry && !is_in_function && called.is_subset(&defined) => Ok(()),
        None => Err(DamagedModule::CutBetween { at }.into()),
    }
}
