//! Names the four layouts whose offsets are constants, and has the rounding that their rules use.
//!
//! `rules.rs` says what each layout does. GL's `shared` and `packed` are not among them, since the
//! driver picks those offsets: `Qualifier` in `options.rs` has all six.

/// A layout whose offsets follow from the types alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Standard {
    /// Arrays and structs are aligned to at least 16 bytes.
    Std140,
    /// Arrays and structs are aligned only as their elements and members are.
    Std430,
    /// Everything has the alignment of its scalars, and nothing ends in padding.
    Scalar,
    /// As std430, but a member's `align` raises its struct's alignment too, and a block's size is a
    /// multiple of 4.
    Wgsl,
}

impl Standard {
    /// Every variant, each at the index that `as usize` gives.
    pub const ALL: [Standard; 4] =
        [Standard::Std140, Standard::Std430, Standard::Scalar, Standard::Wgsl];

    /// The layouts that an array in a table of offsets is compared with, to see whether constant
    /// code can write it. WGSL is left out, since its arrays are those of std430.
    pub const OF_ARRAYS: [Standard; 3] = [Standard::Std140, Standard::Std430, Standard::Scalar];

    /// The layout as it is written in `layout = "..."`.
    pub const fn word(self) -> &'static str {
        match self {
            Standard::Std140 => "std140",
            Standard::Std430 => "std430",
            Standard::Scalar => "scalar",
            Standard::Wgsl => "wgsl",
        }
    }
}

/// The least multiple of `multiple` that is at least `size`, or `usize::MAX` if there is none.
pub const fn round_up(size: usize, multiple: usize) -> usize {
    match size % multiple {
        0 => size,
        past => size.saturating_add(multiple - past),
    }
}
