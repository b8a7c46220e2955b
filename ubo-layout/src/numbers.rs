//! Stores a list of `u64`s as little-endian bytes, and reads one back in a constant.
//!
//! A macro writes such a table as one byte-string literal. After every edit that costs rustc far
//! less than an expression for each number would.

/// The number at `index` in a table that `number_table` made. The shifts are written out because
/// `from_le_bytes` would take several calls, and calls are what makes a constant slow.
pub const fn number_at(table: &[u8], index: usize) -> u64 {
    let at = 8 * index;
    table[at] as u64
        | (table[at + 1] as u64) << 8
        | (table[at + 2] as u64) << 16
        | (table[at + 3] as u64) << 24
        | (table[at + 4] as u64) << 32
        | (table[at + 5] as u64) << 40
        | (table[at + 6] as u64) << 48
        | (table[at + 7] as u64) << 56
}

/// The bytes of `numbers`, eight for each.
#[cfg(feature = "std")]
pub fn number_table(numbers: &[u64]) -> std::vec::Vec<u8> {
    let mut table = std::vec::Vec::with_capacity(8 * numbers.len());
    numbers.iter().for_each(|number| table.extend_from_slice(&number.to_le_bytes()));
    table
}
