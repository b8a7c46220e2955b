//! The vectors, points, quaternions and matrices of nalgebra 0.34 and 0.35 as members. All are
//! copied directly.
//!
//! nalgebra names a matrix's rows first, and GLSL its columns, so `Matrix2x3` is a `mat3x2`. The
//! numbers below, as in `3 x 2`, are in GLSL's order.

use crate::pack::impls::primitives::unsafe_stored_as;

macro_rules! vectors {
    ($($s:ty => $scalar:ident),+) => {$(
        // SAFETY: each is `repr(C)` around one array of its coordinates.
        unsafe_stored_as!(Direct:
            Vector2<$s> => $scalar 1 x 2, Vector3<$s> => $scalar 1 x 3,
            Vector4<$s> => $scalar 1 x 4,
            Point2<$s> => $scalar 1 x 2, Point3<$s> => $scalar 1 x 3, Point4<$s> => $scalar 1 x 4,
        );
    )+};
}

macro_rules! matrices {
    ($($s:ty => $scalar:ident),+) => {$(
        // SAFETY: a matrix is `repr(C)` around an array of columns, and a quaternion around the
        // vector i, j, k, w. `Unit` is transparent, and its length is no matter of memory safety.
        unsafe_stored_as!(Direct:
            Matrix2<$s> => $scalar 2 x 2, Matrix2x3<$s> => $scalar 3 x 2,
            Matrix2x4<$s> => $scalar 4 x 2,
            Matrix3x2<$s> => $scalar 2 x 3, Matrix3<$s> => $scalar 3 x 3,
            Matrix3x4<$s> => $scalar 4 x 3,
            Matrix4x2<$s> => $scalar 2 x 4, Matrix4x3<$s> => $scalar 3 x 4,
            Matrix4<$s> => $scalar 4 x 4,
            Quaternion<$s> => $scalar 1 x 4, UnitQuaternion<$s> => $scalar 1 x 4,
            UnitVector2<$s> => $scalar 1 x 2, UnitVector3<$s> => $scalar 1 x 3,
            UnitVector4<$s> => $scalar 1 x 4,
        );
    )+};
}

macro_rules! nalgebra {
    ($($feature:literal $nalgebra:ident),+) => {$(
        #[cfg(feature = $feature)]
        const _: () = {
            use $nalgebra::*;

            vectors!(
                f32 => Float, f64 => Double, i32 => Int, u32 => Uint, i64 => Int64, u64 => Uint64,
                bool => Bool
            );
            matrices!(f32 => Float, f64 => Double);
        };
    )+};
}

nalgebra!("nalgebra-034" nalgebra_034, "nalgebra-035" nalgebra_035);
