//! How a Rust type stands for a GLSL one: the public traits, and the markers that options select.

use core::marker::PhantomData;

use crate::pack::Pack;
use crate::plan::Slot;

/// A type that can be a member of a block. Use it in bounds; to add a type, implement [`AsGlsl`].
///
/// | Rust | GLSL |
/// | --- | --- |
/// | `f32`, `f64`, `i32`, `u32`, `bool` | `float`, `double`, `int`, `uint`, `bool` |
/// | `[scalar; 2..=4]` | the vector of that scalar |
/// | `[[f32 or f64; R]; C]`, both 2..=4 | `matCxR`, `dmatCxR`: the outer index is the column |
/// | any other `[T; N]` | an array |
/// | a struct that derives `GlslStruct` or `UniformBlock` | a struct |
/// | a type of glam, mint, nalgebra or cgmath, with its feature | the matching vector or matrix |
/// | a type that implements [`AsGlsl`] | its `Repr` |
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no GLSL type",
    note = "use `f32`, `f64`, `i32`, `u32`, `bool`, a `#[derive(GlslStruct)]` struct, a math type (with its ubo-core feature on), or an array of them"
)]
pub trait GlslType: Pack {}

#[diagnostic::do_not_recommend]
impl<T: Pack> GlslType for T {}

/// Makes a newtype, colour, enum or set of flags a member, by converting it to a [`GlslType`].
///
/// ```
/// use ubo_core::{AsGlsl, UniformBlock};
///
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// enum Fog { Off, Linear }
///
/// impl AsGlsl for Fog {
///     type Repr = u32;
///     fn to_glsl(&self) -> u32 { *self as u32 }
///     fn from_glsl(repr: u32) -> Option<Fog> { [Fog::Off, Fog::Linear].get(repr as usize).copied() }
/// }
///
/// #[derive(UniformBlock)]
/// struct Weather { fog: Fog }
///
/// let bytes = Weather { fog: Fog::Linear }.to_std140();
/// assert_eq!(Weather::read_std140(&bytes)?.fog, Fog::Linear);
/// assert!(Weather::read_std140(&[9; 16]).is_err());
/// # Ok::<(), ubo_core::Error>(())
/// ```
pub trait AsGlsl: Sized {
    /// What the shader sees.
    type Repr: GlslType;

    /// Converts for a write.
    fn to_glsl(&self) -> Self::Repr;

    /// Converts back after a read. `None` makes the read an [`Error`](crate::Error).
    fn from_glsl(repr: Self::Repr) -> Option<Self>;
}

/// The type alone decides.
pub struct Natural;
/// The outermost level is an array, whatever its length. `As` applies to the elements.
pub struct Array<As>(PhantomData<As>);
/// A `Vec` that ends a storage block.
pub struct RuntimeArray<As>(PhantomData<As>);
/// `#[ubo(via = R)]`.
pub struct Via<R, As>(PhantomData<(R, As)>);
/// A block that cannot be a member of another.
pub struct Whole;

/// The markers of values that may be nested, since their size is a constant.
pub trait FixedLength {}
impl FixedLength for Natural {}
impl<As> FixedLength for Array<As> {}

// The next two traits are not on the field's type, or the compiler would show `Pack`'s message.

#[diagnostic::on_unimplemented(
    message = "`#[ubo(array)]` needs a Rust array here, but this level is `{A}`",
    label = "too few array levels",
    note = "remove `array`, or lower its number"
)]
pub trait IsArray<A> {
    type Element;
    const LEN: usize;
}

#[diagnostic::do_not_recommend]
impl<T, const N: usize> IsArray<[T; N]> for () {
    type Element = T;
    const LEN: usize = N;
}

#[diagnostic::on_unimplemented(
    message = "`{T}` does not convert to and from `{Self}`",
    label = "`via` needs conversions",
    note = "it takes `{T}: Clone + Into<{Self}>` and `{Self}: TryInto<{T}>`; failing that, wrap the type and implement `AsGlsl`"
)]
pub trait StandsFor<T>: Sized {
    fn from_field(value: &T) -> Self;
    fn into_field(self) -> Option<T>;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + Into<R>, R: TryInto<T>> StandsFor<T> for R {
    #[inline]
    fn from_field(value: &T) -> R {
        value.clone().into()
    }

    #[inline]
    fn into_field(self) -> Option<T> {
        self.try_into().ok()
    }
}

/// Picks the marker for a storage block's last field, so that a `Vec` works behind an alias too.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot end a storage block",
    label = "no GLSL type",
    note = "use `f32`, `f64`, `i32`, `u32`, `bool`, a `#[derive(GlslStruct)]` struct, a math type (with its ubo-core feature on), or an array or `Vec` of them",
    note = "or convert it with `AsGlsl` or `#[ubo(via = u32)]`, or leave it out with `#[ubo(skip)]`"
)]
pub trait Last<Written>: Pack<<Self as Last<Written>>::As> {
    /// `Written`, or its run-time form.
    type As;
}

#[diagnostic::do_not_recommend]
impl<T: Pack> Last<Natural> for T {
    type As = Natural;
}

#[diagnostic::do_not_recommend]
impl<T: Pack<As>, As: FixedLength, const N: usize> Last<Array<As>> for [T; N] {
    type As = Array<As>;
}

#[cfg(feature = "std")]
#[diagnostic::do_not_recommend]
impl<T: Pack> Last<Natural> for std::vec::Vec<T> {
    type As = RuntimeArray<Natural>;
}

#[cfg(feature = "std")]
#[diagnostic::do_not_recommend]
impl<T: Pack<As>, As: FixedLength> Last<Array<As>> for std::vec::Vec<T> {
    type As = RuntimeArray<As>;
}

/// A value that a conversion refused during a read.
#[derive(Clone, Copy)]
pub struct Rejected {
    pub(crate) field: &'static str,
    pub(crate) type_name: &'static str,
}

impl Rejected {
    #[inline]
    pub(crate) fn new<T>(slot: &Slot) -> Rejected {
        Rejected { field: slot.name, type_name: core::any::type_name::<T>() }
    }
}
