//! The numbers of a scalar, vector or matrix, as constants.

use ubo_layout::{Basic, Scalar};

use super::visit::Pack;

pub(in crate::pack) struct Leaf<T, As>(T, As);

/// How one column of a Rust value becomes bytes of a block.
#[derive(Clone, Copy)]
pub(in crate::pack) enum Column {
    /// Each `bool` grows to a word.
    Bools,
    Copy1,
    Copy2,
    Copy3,
    Copy4,
    Copy6,
    Copy8,
    Copy12,
    Copy16,
    Copy24,
    Copy32,
}

impl<T: Pack<As>, As> Leaf<T, As> {
    /// The compiler evaluates constants in branches that are never taken, so other types need one
    /// too.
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

    pub const COLUMN: Column = match Self::COLUMN_BYTES {
        _ if Self::BASIC.is_bool() => Column::Bools,
        1 => Column::Copy1,
        2 => Column::Copy2,
        3 => Column::Copy3,
        4 => Column::Copy4,
        6 => Column::Copy6,
        8 => Column::Copy8,
        12 => Column::Copy12,
        16 => Column::Copy16,
        24 => Column::Copy24,
        32 => Column::Copy32,
        _ => panic!("a column has one to four scalars"),
    };

    /// The bytes from the first scalar to the end of the last, at these strides.
    #[inline(always)]
    pub const fn span(columns: usize, scalars: usize) -> usize {
        (Self::COLUMN_COUNT - 1) * columns + (Self::ROW_COUNT - 1) * scalars + Self::SCALAR_BYTES
    }
}

/// Copies one column of the leaf type `$leaf`. For a column of `bool`s it runs `$bools` instead.
macro_rules! copy_column {
    ($leaf:ty, $from:expr, $to:expr, $bools:expr) => {
        match const { <$leaf>::COLUMN } {
            $crate::pack::walk::leaf::Column::Bools => $bools,
            $crate::pack::walk::leaf::Column::Copy1 => copy!(1, $from, $to),
            $crate::pack::walk::leaf::Column::Copy2 => copy!(2, $from, $to),
            $crate::pack::walk::leaf::Column::Copy3 => copy!(3, $from, $to),
            $crate::pack::walk::leaf::Column::Copy4 => copy!(4, $from, $to),
            $crate::pack::walk::leaf::Column::Copy6 => copy!(6, $from, $to),
            $crate::pack::walk::leaf::Column::Copy8 => copy!(8, $from, $to),
            $crate::pack::walk::leaf::Column::Copy12 => copy!(12, $from, $to),
            $crate::pack::walk::leaf::Column::Copy16 => copy!(16, $from, $to),
            $crate::pack::walk::leaf::Column::Copy24 => copy!(24, $from, $to),
            $crate::pack::walk::leaf::Column::Copy32 => copy!(32, $from, $to),
        }
    };
}
pub(in crate::pack) use copy_column;
