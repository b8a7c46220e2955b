//! glam's types as numbered values, for encase.

use crate::glam_034::{
    IVec2, IVec3, IVec4, Mat2, Mat3, Mat4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4,
};
use crate::values::{Fill, Filler};

macro_rules! glam_types {
    ($make:ident($($borrow:tt)?): $ty:ident $($rest:ident)*) => {
        impl Fill for $ty {
            fn fill(filler: &mut Filler) -> $ty {
                $ty::$make($($borrow)? Fill::fill(filler))
            }
        }
        glam_types!($make($($borrow)?): $($rest)*);
    };
    ($make:ident($($borrow:tt)?):) => {};
}
glam_types!(from_array(): Vec2 Vec3 Vec4 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4);
glam_types!(from_cols_array(&): Mat2 Mat3 Mat4);
