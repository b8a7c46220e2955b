//! The vectors, points, quaternions and matrices of mint as members. A row matrix is converted to
//! its column matrix, and all else is copied directly.
//!
//! mint names a matrix's rows first, and GLSL its columns, so `ColumnMatrix2x3` is a `mat3x2`. The
//! numbers below, as in `3 x 2`, are in GLSL's order.

use mint::*;

use crate::pack::impls::as_glsl::AsGlsl;
use crate::pack::impls::primitives::unsafe_stored_as;

macro_rules! vectors {
    ($($s:ty => $scalar:ident),+) => {$(
        // SAFETY: each is `repr(C)`, with x, y, z, w in that order.
        unsafe_stored_as!(Direct:
            Vector2<$s> => $scalar 1 x 2, Vector3<$s> => $scalar 1 x 3,
            Vector4<$s> => $scalar 1 x 4,
            Point2<$s> => $scalar 1 x 2, Point3<$s> => $scalar 1 x 3,
        );
    )+};
}
vectors!(
    f32 => Float, f64 => Double, i32 => Int, u32 => Uint, i64 => Int64, u64 => Uint64, bool => Bool
);

macro_rules! matrices {
    ($s:ty => $scalar:ident) => {
        // SAFETY: a quaternion is `repr(C)`, with the vector part before the scalar part.
        unsafe_stored_as!(Direct: Quaternion<$s> => $scalar 1 x 4);
        matrices!($s => $scalar:
            ColumnMatrix2 RowMatrix2 2 x 2, ColumnMatrix2x3 RowMatrix2x3 3 x 2,
            ColumnMatrix2x4 RowMatrix2x4 4 x 2,
            ColumnMatrix3x2 RowMatrix3x2 2 x 3, ColumnMatrix3 RowMatrix3 3 x 3,
            ColumnMatrix3x4 RowMatrix3x4 4 x 3,
            ColumnMatrix4x2 RowMatrix4x2 2 x 4, ColumnMatrix4x3 RowMatrix4x3 3 x 4,
            ColumnMatrix4 RowMatrix4 4 x 4
        );
    };
    ($s:ty => $scalar:ident: $($by_column:ident $by_row:ident $columns:tt x $rows:tt),+) => {$(
        // SAFETY: a column matrix is `repr(C)`, with one column vector after another.
        unsafe_stored_as!(Direct: $by_column<$s> => $scalar $columns x $rows);

        crate::describe::own_bytes!(Converted: $by_row<$s> => $scalar $columns x $rows);

        impl AsGlsl for $by_row<$s> {
            type Repr = $by_column<$s>;

            #[inline]
            fn to_glsl(&self) -> Self::Repr {
                (*self).into()
            }

            #[inline]
            fn from_glsl(repr: Self::Repr) -> Option<Self> {
                Some(repr.into())
            }
        }
    )+};
}
matrices!(f32 => Float);
matrices!(f64 => Double);
