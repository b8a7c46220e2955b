//! Lists of numbers as bytes. A macro writes each as one literal, which costs rustc far less after
//! every edit than an expression for each number would.

/// Number `index` of a table. `from_le_bytes` would be several calls, and calls are what makes a
/// constant slow.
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

#[cfg(feature = "std")]
pub fn number_table(numbers: &[u64]) -> std::vec::Vec<u8> {
    let mut table = std::vec::Vec::with_capacity(8 * numbers.len());
    numbers.iter().for_each(|number| table.extend_from_slice(&number.to_le_bytes()));
    table
}
