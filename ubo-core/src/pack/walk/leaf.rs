//! The sizes of a *leaf*: a scalar, a vector or a matrix, where a visit stops descending and moves
//! bytes. In Rust's memory a leaf is its scalars, column after column, and a scalar or a vector is
//! one column.
//!
//! [`Leaf`] turns the type's description into constants, so that even a debug build copies a column
//! with one move of a fixed size. `store.rs` and `load.rs` have its methods.

use ubo_layout::{Basic, Scalar};

use super::visit::Pack;

/// The bytes of a `vec3`, which is also a column of a `mat3`.
pub(super) const VEC3_BYTES: usize = 12;

/// The constants and the code for the leaf type `T`, under the marker `As`. It is never built.
pub(in crate::pack) struct Leaf<T, As>(T, As);

/// How one column moves between a Rust value and a block. `Copy12` copies 12 bytes, and so on.
#[derive(Clone, Copy)]
pub(in crate::pack) enum ColumnCopy {
    /// Each `bool` is a byte in Rust, and a word in the block.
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
    /// The leaf's GLSL type. The compiler evaluates constants even in branches that are never
    /// taken, so a `T` that is no leaf gets a `float`, which nothing uses.
    pub const BASIC: Basic = match T::__UBO_TYPE.as_basic() {
        Some(basic) => basic,
        None => Basic { scalar: Scalar::Float, columns: 1, rows: 1 },
    };
    pub const COLUMN_COUNT: usize = Self::BASIC.columns as usize;
    pub const ROW_COUNT: usize = Self::BASIC.rows as usize;
    /// The size of a scalar in the block.
    pub const SCALAR_BYTES: usize = Self::BASIC.scalar.size();
    /// The size of a column in the block, without padding.
    pub const COLUMN_BYTES: usize = Self::BASIC.column_size();
    /// The size of a scalar in Rust. It differs from `SCALAR_BYTES` only for a `bool`.
    pub const RUST_SCALAR_BYTES: usize = Self::BASIC.scalar.rust_size();
    pub const RUST_COLUMN_BYTES: usize = Self::ROW_COUNT * Self::RUST_SCALAR_BYTES;

    pub const COLUMN: ColumnCopy = match Self::COLUMN_BYTES {
        _ if Self::BASIC.is_bool() => ColumnCopy::Bools,
        1 => ColumnCopy::Copy1,
        2 => ColumnCopy::Copy2,
        3 => ColumnCopy::Copy3,
        4 => ColumnCopy::Copy4,
        6 => ColumnCopy::Copy6,
        8 => ColumnCopy::Copy8,
        12 => ColumnCopy::Copy12,
        16 => ColumnCopy::Copy16,
        24 => ColumnCopy::Copy24,
        32 => ColumnCopy::Copy32,
        _ => panic!("a column has one to four scalars"),
    };

    /// The bytes from the first scalar to the end of the last, if columns are `columns` bytes
    /// apart, and the scalars of one column `scalars`.
    #[inline(always)]
    pub const fn span(columns: usize, scalars: usize) -> usize {
        (Self::COLUMN_COUNT - 1) * columns + (Self::ROW_COUNT - 1) * scalars + Self::SCALAR_BYTES
    }
}

/// Copies one column of the leaf type `$leaf`: both `$from` and `$to` must have its `COLUMN_BYTES`.
/// For a column of `bool`s it runs `$bools` instead.
macro_rules! copy_column {
    ($leaf:ty, $from:expr, $to:expr, $bools:expr) => {
        match const { <$leaf>::COLUMN } {
            $crate::pack::walk::leaf::ColumnCopy::Bools => $bools,
            $crate::pack::walk::leaf::ColumnCopy::Copy1 => copy!(1, $from, $to),
            $crate::pack::walk::leaf::ColumnCopy::Copy2 => copy!(2, $from, $to),
            $crate::pack::walk::leaf::ColumnCopy::Copy3 => copy!(3, $from, $to),
            $crate::pack::walk::leaf::ColumnCopy::Copy4 => copy!(4, $from, $to),
            $crate::pack::walk::leaf::ColumnCopy::Copy6 => copy!(6, $from, $to),
            $crate::pack::walk::leaf::ColumnCopy::Copy8 => copy!(8, $from, $to),
            $crate::pack::walk::leaf::ColumnCopy::Copy12 => copy!(12, $from, $to),
            $crate::pack::walk::leaf::ColumnCopy::Copy16 => copy!(16, $from, $to),
            $crate::pack::walk::leaf::ColumnCopy::Copy24 => copy!(24, $from, $to),
            $crate::pack::walk::leaf::ColumnCopy::Copy32 => copy!(32, $from, $to),
        }
    };
}
pub(in crate::pack) use copy_column;
