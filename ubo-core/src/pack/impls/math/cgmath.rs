//! The points, vectors, quaternions and matrices of cgmath 0.18 as members. The memory of each is
//! its scalars, column after column, so all are copied directly. `Matrix3<f32> => Float 3 x 3`
//! gives the GLSL scalar, the columns and the rows.

use cgmath_018::{
    Matrix2, Matrix3, Matrix4, Point2, Point3, Quaternion, Vector2, Vector3, Vector4,
};

use crate::pack::impls::primitives::unsafe_stored_as;

macro_rules! vectors {
    ($($s:ty => $scalar:ident),+) => {$(
        // SAFETY: each is `repr(C)`, with x, y, z, w in that order.
        unsafe_stored_as!(Direct:
            Point2<$s> => $scalar 1 x 2, Point3<$s> => $scalar 1 x 3,
            Vector2<$s> => $scalar 1 x 2, Vector3<$s> => $scalar 1 x 3,
            Vector4<$s> => $scalar 1 x 4,
        );
    )+};
}
vectors!(
    f32 => Float, f64 => Double, i32 => Int, u32 => Uint, i64 => Int64, u64 => Uint64, bool => Bool
);

// SAFETY: each is `repr(C)`: a matrix is its columns, and a quaternion has its vector part first.
unsafe_stored_as!(Direct:
    Quaternion<f32> => Float 1 x 4, Quaternion<f64> => Double 1 x 4,
    Matrix2<f32> => Float 2 x 2, Matrix3<f32> => Float 3 x 3, Matrix4<f32> => Float 4 x 4,
    Matrix2<f64> => Double 2 x 2, Matrix3<f64> => Double 3 x 3, Matrix4<f64> => Double 4 x 4,
);
