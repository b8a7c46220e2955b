//! What `#[derive(MatchesShader)]` records about a field, for the comparison of a struct's own
//! memory with a shader.
//!
//! That comparison runs in a constant, where work on text is slow. So the derive hashes the field's
//! name (see `words.rs`), and turns its options into flags.

use crate::Word;

/// What `MatchesShader` knows of a field, beside its type and its offset.
#[derive(Clone, Copy, Debug)]
pub struct OwnField {
    /// The [`spelling`](crate::spelling) of the field's name.
    pub spelling: Word,
    /// The `words` of the field's name, as a `number_table`.
    pub words: &'static [u8],
    /// The alignment of the field's Rust type.
    pub align: usize,
    /// The constants below, joined with `|`.
    pub flags: u8,
}

impl OwnField {
    /// The field's name has a padding word, or starts with `_`.
    pub const NAMED_LIKE_PADDING: u8 = 1;
    /// The field has the option `unchecked`.
    pub const UNCHECKED: u8 = 2;
    /// The field has the option `allow_inactive`.
    pub const ALLOWS_INACTIVE: u8 = 4;
    /// The field's struct has `allow_inactive`, which reaches the fields of nested structs too.
    pub const STRUCT_ALLOWS_INACTIVE: u8 = 8;
    /// The field's type is written as that of the field before it, and neither has an option. The
    /// comparison can then skip what it has already seen.
    pub const REPEATS_TYPE: u8 = 16;

    /// The record of a field that is aligned as `T` is.
    pub const fn of<T>(spelling: Word, words: &'static [u8], flags: u8) -> OwnField {
        OwnField { spelling, words, align: align_of::<T>(), flags }
    }
}
