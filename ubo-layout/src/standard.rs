//! The layouts that have constant offsets, and the rounding that all their rules use.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Standard {
    Std140,
    Std430,
    /// Everything has the alignment of its scalars, and nothing ends in padding.
    Scalar,
    /// std430, but a member's `align` counts for its struct too, and a block's size is a multiple
    /// of 4.
    Wgsl,
}

impl Standard {
    /// Each is at the index that `as usize` gives.
    pub const ALL: [Standard; 4] =
        [Standard::Std140, Standard::Std430, Standard::Scalar, Standard::Wgsl];

    /// Those that an array inside a table is tried against. An array in WGSL is one in std430.
    pub const OF_ARRAYS: [Standard; 3] = [Standard::Std140, Standard::Std430, Standard::Scalar];

    /// As in `layout = "..."`.
    pub const fn word(self) -> &'static str {
        match self {
            Standard::Std140 => "std140",
            Standard::Std430 => "std430",
            Standard::Scalar => "scalar",
            Standard::Wgsl => "wgsl",
        }
    }
}

pub const fn round_up(size: usize, multiple: usize) -> usize {
    match size % multiple {
        0 => size,
        past => size.saturating_add(multiple - past),
    }
}
