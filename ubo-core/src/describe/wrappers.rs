//! Wrappers that say how their content is packed.
//!
//! An option such as `#[ubo(array)]` needs a field to stand on, and the `Repr` of an `AsGlsl` type
//! has none. These wrappers put that choice into the type instead. Each has exactly the memory of
//! what it wraps.

use core::marker::PhantomData;

/// A Rust array that is a GLSL array at every length.
///
/// A plain `[f32; 4]` is a `vec4`. On a field, `#[ubo(array)]` says otherwise. Use this type where
/// there is no field to mark, as in the `Repr` of a generic [`AsGlsl`](crate::AsGlsl).
///
/// ```
/// use ubo_core::{AsGlsl, GlslArray, UniformBlock};
///
/// struct Kernel<const N: usize>([f32; N]);
///
/// impl<const N: usize> AsGlsl for Kernel<N> {
///     type Repr = GlslArray<f32, N>;
///
///     fn to_glsl(&self) -> Self::Repr {
///         GlslArray(self.0)
///     }
/// }
///
/// #[derive(UniformBlock)]
/// struct Blur {
///     taps: Kernel<4>, // float taps[4];
/// }
///
/// assert_eq!(Blur::STD140_SIZE, 64);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct GlslArray<T, const N: usize>(pub [T; N]);

impl<T: Default, const N: usize> Default for GlslArray<T, N> {
    fn default() -> Self {
        GlslArray(core::array::from_fn(|_| T::default()))
    }
}

/// A `T` that is packed with the marker `As`. `#[derive(AsGlsl)]` uses it as the `Repr` of a
/// newtype whose field needs a marker that `GlslArray` cannot stand for.
#[repr(transparent)]
pub struct Marked<T, As>(pub T, pub PhantomData<As>);
