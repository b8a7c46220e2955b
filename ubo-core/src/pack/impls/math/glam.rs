//! The vectors, quaternions and matrices of glam 0.29 to 0.34 as members. Each version has its own
//! feature and its own types, so one macro repeats the impls for each.
//!
//! Most are copied directly: `Mat3 => Float 3 x 3` gives the GLSL scalar, the columns and the rows.
//! Those that may hold more than their scalars, such as `Vec3A`, are converted to plain arrays.

/// Implements `AsGlsl`. A line has the type, the array that it converts to, and the functions that
/// convert there and back.
macro_rules! converted {
    (matrices: $($ty:ty => $repr:ty),+) => {
        converted!($($ty => $repr, <$ty>::to_cols_array_2d, |m| <$ty>::from_cols_array_2d(&m);)+);
    };
    ($($ty:ty => $repr:ty, $to:expr, $from:expr;)+) => {$(
        impl crate::pack::impls::as_glsl::AsGlsl for $ty {
            type Repr = $repr;

            #[inline]
            fn to_glsl(&self) -> $repr {
                $to(self)
            }

            #[inline]
            fn from_glsl(repr: $repr) -> Option<Self> {
                Some($from(repr))
            }
        }
    )+};
}

/// Implements everything for each version: its feature, its crate, and `Affine3` if it has that
/// type.
macro_rules! glam {
    ($($feature:literal $glam:ident $($affine3:ident)?),+) => {$(
        #[cfg(feature = $feature)]
        const _: () = {
            use $glam::*;

            // SAFETY: each is `repr(C)` or wraps a SIMD register, with x, y, z, w in that order and
            // one column after another.
            crate::pack::impls::primitives::unsafe_stored_as!(Direct:
                Vec2 => Float 1 x 2, Vec3 => Float 1 x 3, Vec4 => Float 1 x 4,
                DVec2 => Double 1 x 2, DVec3 => Double 1 x 3, DVec4 => Double 1 x 4,
                Quat => Float 1 x 4, DQuat => Double 1 x 4,
                IVec2 => Int 1 x 2, IVec3 => Int 1 x 3, IVec4 => Int 1 x 4,
                UVec2 => Uint 1 x 2, UVec3 => Uint 1 x 3, UVec4 => Uint 1 x 4,
                I64Vec2 => Int64 1 x 2, I64Vec3 => Int64 1 x 3, I64Vec4 => Int64 1 x 4,
                U64Vec2 => Uint64 1 x 2, U64Vec3 => Uint64 1 x 3, U64Vec4 => Uint64 1 x 4,
                BVec2 => Bool 1 x 2, BVec3 => Bool 1 x 3, BVec4 => Bool 1 x 4,
                Mat2 => Float 2 x 2, Mat3 => Float 3 x 3, Mat4 => Float 4 x 4,
                DMat2 => Double 2 x 2, DMat3 => Double 3 x 3, DMat4 => Double 4 x 4,
                $($affine3 => Float 4 x 3,)?
            );

            // These hold masks, padding or a fourth lane of garbage, which must not reach a block.
            converted! {
                Vec3A => [f32; 3], Vec3A::to_array, Vec3A::from_array;
                BVec3A => [bool; 3], |mask: &BVec3A| (*mask).into(), BVec3A::from_array;
                BVec4A => [bool; 4], |mask: &BVec4A| (*mask).into(), BVec4A::from_array;
            }
            converted!(matrices:
                Mat3A => [[f32; 3]; 3], Affine2 => [[f32; 2]; 3], Affine3A => [[f32; 3]; 4],
                DAffine2 => [[f64; 2]; 3], DAffine3 => [[f64; 3]; 4]
            );
            crate::describe::own_bytes!(Direct:
                Vec3A => Float 1 x 3, Mat3A => Float 3 x 3, Affine2 => Float 3 x 2,
                Affine3A => Float 4 x 3, DAffine2 => Double 3 x 2, DAffine3 => Double 4 x 3,
            );
        };
    )+};
}

glam!(
    "glam-029" glam_029, "glam-030" glam_030, "glam-031" glam_031 Affine3,
    "glam-032" glam_032 Affine3, "glam-033" glam_033 Affine3, "glam-034" glam_034 Affine3
);
