//! The two traits that users see in place of the hidden, unsafe [`Pack`]. [`GlslType`] is its name
//! in bounds. [`AsGlsl`] is the safe way to add a type: `convert.rs` packs such a type as whatever
//! it converts to.

#![forbid(unsafe_code)]

use crate::pack::walk::visit::Pack;

/// A type that can be a member of a block. Use it in bounds; to add a type, implement [`AsGlsl`].
///
/// | Rust | GLSL |
/// | --- | --- |
/// | `f32`, `f64`, `i32`, `u32`, `bool` | `float`, `double`, `int`, `uint`, `bool` |
/// | `i64`, `u64` | `int64_t`, `uint64_t`; a `u64` also matches a bindless sampler or image |
/// | `half::f16`, with the feature `half` | `float16_t` |
/// | `[scalar; 2..=4]` | the vector of that scalar |
/// | `[[f32 or f64; R]; C]`, both 2..=4 | `matCxR`, `dmatCxR`: the outer index is the column |
/// | any other `[T; N]`, and every [`GlslArray`](crate::GlslArray) | an array |
/// | an array behind `&`, `Box`, `Rc` or `Arc` | the same as the array itself |
/// | a struct that derives `GlslStruct` or `UniformBlock` | a struct |
/// | a type of glam, mint, nalgebra or cgmath, with its feature | the matching vector or matrix |
/// | a type that implements [`AsGlsl`] | its `Repr` |
///
/// # Vector or array?
///
/// `[f32; 3]` is a `vec3`. A Rust array of two to four elements is a GLSL array instead if:
///
/// - the field has `#[ubo(array)]`;
/// - its elements are a math crate's types, or implement `AsGlsl`;
/// - or its length is not written as a literal, so that changing a constant never turns an array
///   into a vector.
///
/// The derive cannot see how a length was written behind a type alias or a type parameter. There,
/// `[f32; COUNT]` is a vector whenever `COUNT` is 2, 3 or 4.
///
/// ```
/// const COUNT: usize = 4;
/// type Weights = [f32; COUNT];
///
/// #[derive(ubo_core::UniformBlock)]
/// struct Block {
///     a: [f32; 4],     // vec4 a;
///     #[ubo(array)]
///     b: [f32; 4],     // float b[4];
///     c: [f32; COUNT], // float c[4];
///     d: Weights,      // vec4 d;
/// }
///
/// assert_eq!(<Block as ubo_core::UniformBlock>::STD140_SIZE, 16 + 64 + 64 + 16);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no GLSL type",
    note = "use `f32`, `f64`, `i32`, `u32`, `i64`, `u64`, `bool`, a `#[derive(GlslStruct)]` \
            struct, a math type (with its ubo-core feature on), or an array of them"
)]
pub trait GlslType: Pack {}

#[diagnostic::do_not_recommend]
impl<T: Pack> GlslType for T {}

/// Makes a colour, a unit or a set of flags a member, by converting it to a [`GlslType`].
/// For a plain newtype or enum, [derive it](macro@crate::AsGlsl).
///
/// ```
/// use ubo_core::{AsGlsl, UniformBlock};
///
/// #[derive(Debug, PartialEq)]
/// struct Percent(f32);
///
/// impl AsGlsl for Percent {
///     type Repr = f32;
///
///     fn to_glsl(&self) -> f32 {
///         self.0 / 100.0
///     }
///
///     fn from_glsl(repr: f32) -> Option<Percent> {
///         (repr <= 1.0).then(|| Percent(repr * 100.0))
///     }
/// }
///
/// #[derive(UniformBlock)]
/// struct Weather {
///     clouds: Percent,
/// }
///
/// let bytes = Weather { clouds: Percent(50.0) }.to_std140();
/// assert_eq!(bytes[..4], 0.5_f32.to_ne_bytes());
/// assert_eq!(Weather::read_std140(&bytes)?.clouds, Percent(50.0));
/// # Ok::<(), ubo_core::Error>(())
/// ```
pub trait AsGlsl: Sized {
    /// The type that the shader sees.
    type Repr: GlslType;

    /// Converts the value when a block is written.
    fn to_glsl(&self) -> Self::Repr;

    /// Converts back when a block is read. Return `None` to make the read fail with an
    /// [`InvalidValue`](crate::ErrorKind::InvalidValue) error. The default always does, which suits
    /// a type that is only written.
    fn from_glsl(repr: Self::Repr) -> Option<Self> {
        let _ = repr;
        None
    }
}
