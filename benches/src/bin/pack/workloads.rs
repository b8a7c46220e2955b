//! The blocks, declared once for every contender and family of math types.

/// A vector or matrix from its scalars, column after column.
pub trait Make {
    fn make(next: &mut dyn FnMut() -> f32) -> Self;
}

/// Implements [`Make`] through an array of the given type.
macro_rules! make {
    ($($ty:ty: $array:ty => $convert:expr),+ $(,)?) => {$(
        impl $crate::workloads::Make for $ty {
            fn make(next: &mut dyn FnMut() -> f32) -> Self {
                $convert(<$array as $crate::workloads::Make>::make(next))
            }
        }
    )+};
}
pub(crate) use make;

impl Make for f32 {
    fn make(next: &mut dyn FnMut() -> f32) -> f32 {
        next()
    }
}

impl<T: Make, const N: usize> Make for [T; N] {
    fn make(next: &mut dyn FnMut() -> f32) -> Self {
        std::array::from_fn(|_| T::make(next))
    }
}

macro_rules! make_glam {
    ($($glam:ident),+) => {$(make! {
        $glam::Vec2: [f32; 2] => From::from,
        $glam::Vec3: [f32; 3] => From::from,
        $glam::Vec4: [f32; 4] => From::from,
        $glam::Mat3: [f32; 9] => |m| $glam::Mat3::from_cols_array(&m),
        $glam::Mat4: [f32; 16] => |m| $glam::Mat4::from_cols_array(&m),
    })+};
}
make_glam!(glam, glam_022, glam_033);
make! { u32: f32 => |_| 1, bool: f32 => |_| true }

/// A value whose floats are counted up from `first`. Integers are 1, so that one can stand for a
/// `bool`.
pub fn value<T: Make>(first: usize) -> T {
    let mut count = first as f32;
    T::make(&mut || {
        count += 1.0;
        count
    })
}

macro_rules! block {
    ($(#[$meta:meta])* $name:ident { $($(#[$option:meta])* $field:ident: $ty:ty),+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        pub struct $name { $($(#[$option])* pub $field: $ty),+ }

        impl $crate::workloads::Make for $name {
            fn make(next: &mut dyn FnMut() -> f32) -> Self {
                $name { $($field: $crate::workloads::Make::make(next)),+ }
            }
        }
    };
}
pub(crate) use block;

/// Declares the blocks with `Vec2` to `Mat4`, `Bool` and `Element` (a `float` in an array) as they
/// are in scope. `flat` goes on structs with no array, `short` on the one with a short array, and
/// `long` on the others.
macro_rules! blocks {
    (
        flat: $(#[$flat:meta])*, short: $(#[$short:meta])*, long: $(#[$long:meta])*,
        float3: $(#[$float3:meta])*
    ) => {
        use $crate::workloads::block;
        block!(
            $(#[$short])* Transform { scale: f32, translation: Vec3,
            $(#[$float3])* rotation: [Element; 3], projection: Mat4 }
        );
        block!(
            $(#[$flat])* Camera { view: Mat4, projection: Mat4, both: Mat4, eye: Vec3, time: f32,
            size: Vec2, frame: u32, fog: Bool }
        );
        block!(
            $(#[$flat])* Light { position: Vec3, radius: f32, color: Vec3, power: f32,
            direction: Vec3, kind: u32 }
        );
        block!($(#[$long])* Lights { lights: [Light; 64], count: u32, normal: Mat3 });
        block!($(#[$long])* Skin { bones: [Mat4; 128], weights: [Element; 256] });
        block!($(#[$flat])* Object { model: Mat4, normal: Mat3, color: Vec4, id: u32 });
    };
}
pub(crate) use blocks;

/// Writes one block as std140.
pub trait Write {
    fn write(&self, out: &mut [u8]);
}
