//! The numbers of a scalar, vector or matrix, as constants.

use super::Pack;
use crate::model::{Basic, Scalar, Width};

pub(super) struct Leaf<T, As>(T, As);

/// How one column of a Rust value becomes bytes of a block.
#[derive(Clone, Copy)]
pub(super) enum Column {
    /// Each `bool` grows to a word.
    Bools,
    Copy4,
    Copy8,
    Copy12,
    Copy16,
    Copy24,
    Copy32,
}

impl<T: Pack<As>, As> Leaf<T, As> {
    /// The compiler evaluates constants in branches that are never taken, so other types need one too.
    pub const BASIC: Basic = match T::__UBO_TYPE.as_basic() {
        Some(basic) => basic,
        None => Basic { scalar: Scalar::Float, columns: 1, rows: 1 },
    };
    pub const COLUMN_COUNT: usize = Self::BASIC.columns as usize;
    pub const ROW_COUNT: usize = Self::BASIC.rows as usize;
    pub const SCALAR_BYTES: usize = Self::BASIC.scalar.size();
    pub const COLUMN_BYTES: usize = Self::BASIC.column_size();
    pub const RUST_SCALAR_BYTES: usize = Self::BASIC.scalar.rust_size();
    pub const RUST_COLUMN_BYTES: usize = Self::ROW_COUNT * Self::RUST_SCALAR_BYTES;

    pub const COLUMN: Column = match (Self::BASIC.scalar.width(), Self::ROW_COUNT) {
        _ if Self::BASIC.is_bool() => Column::Bools,
        (Width::Four, 1) => Column::Copy4,
        (Width::Four, 2) | (Width::Eight, 1) => Column::Copy8,
        (Width::Four, 3) => Column::Copy12,
        (Width::Four, 4) | (Width::Eight, 2) => Column::Copy16,
        (Width::Eight, 3) => Column::Copy24,
        (Width::Eight, 4) => Column::Copy32,
        (Width::Four | Width::Eight, 0 | 5..) => panic!("a column has one to four scalars"),
    };
}

/// Copies one column of the leaf type `$leaf`. For a column of `bool`s it runs `$bools` instead.
macro_rules! copy_column {
    ($leaf:ty, $from:expr, $to:expr, $bools:expr) => {
        match const { <$leaf>::COLUMN } {
            $crate::pack::leaf::Column::Bools => $bools,
            $crate::pack::leaf::Column::Copy4 => copy!(4, $from, $to),
            $crate::pack::leaf::Column::Copy8 => copy!(8, $from, $to),
            $crate::pack::leaf::Column::Copy12 => copy!(12, $from, $to),
            $crate::pack::leaf::Column::Copy16 => copy!(16, $from, $to),
            $crate::pack::leaf::Column::Copy24 => copy!(24, $from, $to),
            $crate::pack::leaf::Column::Copy32 => copy!(32, $from, $to),
        }
    };
}
pub(super) use copy_column;
