//! Types that become members by a conversion.

use core::mem::MaybeUninit;

use super::markers::{Natural, Via, With, WriteOnlyVia};
use super::{Cursor, Pack, Pass, Slot, memory_of};
use crate::error::Cause;
use crate::model::{Origin, Type};

/// A type that can be a member of a block. Use it in bounds; to add a type, implement [`AsGlsl`].
///
/// | Rust | GLSL |
/// | --- | --- |
/// | `f32`, `f64`, `i32`, `u32`, `bool` | `float`, `double`, `int`, `uint`, `bool` |
/// | `i64`, `u64` | `int64_t`, `uint64_t`; a `u64` also matches a bindless sampler or image |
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
/// `[f32; 3]` is a `vec3`. A level is an array instead if the field has `#[ubo(array)]`, if its
/// elements are math or `AsGlsl` types, or if its length is not written as a literal. So changing a
/// constant never changes a member's kind. Behind an alias or a type parameter, the derive cannot
/// see how the length was written, and its value alone decides.
///
/// ```
/// const COUNT: usize = 4;
///
/// #[derive(ubo_core::UniformBlock)]
/// struct Block {
///     a: [f32; 4],     // vec4 a;
///     #[ubo(array)]
///     b: [f32; 4],     // float b[4];
///     c: [f32; COUNT], // float c[4];
/// }
///
/// assert_eq!(<Block as ubo_core::UniformBlock>::STD140_SIZE, 16 + 64 + 64);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no GLSL type",
    note = "use `f32`, `f64`, `i32`, `u32`, `i64`, `u64`, `bool`, a `#[derive(GlslStruct)]` struct, a math type (with its ubo-core feature on), or an array of them"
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
///     fn to_glsl(&self) -> f32 { self.0 / 100.0 }
///     fn from_glsl(repr: f32) -> Option<Percent> { (repr <= 1.0).then(|| Percent(repr * 100.0)) }
/// }
///
/// #[derive(UniformBlock)]
/// struct Weather { clouds: Percent }
///
/// let bytes = Weather { clouds: Percent(50.0) }.to_std140();
/// assert_eq!(bytes[..4], 0.5_f32.to_ne_bytes());
/// assert_eq!(Weather::read_std140(&bytes)?.clouds, Percent(50.0));
/// # Ok::<(), ubo_core::Error>(())
/// ```
pub trait AsGlsl: Sized {
    /// What the shader sees.
    type Repr: GlslType;

    /// Converts for a write.
    fn to_glsl(&self) -> Self::Repr;

    /// Converts back after a read. `None`, which is the default, makes the read an
    /// [`InvalidValue`](crate::ErrorKind::InvalidValue) error.
    fn from_glsl(repr: Self::Repr) -> Option<Self> {
        let _ = repr;
        None
    }
}

/// The description of a `T` that leads to a value of `ty`, by a conversion or a pointer.
pub(super) const fn behind<T>(ty: &Type) -> Type {
    Type { kind: ty.kind, origin: Origin::Converted, memory: memory_of::<T>() }
}

/// Fails a read. `why` follows "since".
#[cold]
pub(super) fn one_way(why: &'static str, at: &Cursor<'_>, slot: &Slot) {
    at.state().fail(slot, Cause::OneWay(why));
}

/// Measures or writes what `convert` makes of `value`.
///
/// # Safety
///
/// As for `__ubo_visit` of `R`, in a pass that does not read.
#[inline(always)]
unsafe fn visit_converted<T, R: Pack<As>, As, P: Pass>(
    value: *mut T,
    convert: impl FnOnce(&T) -> R,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    if const { P::MEASURES && !R::__UBO_TYPE.has_lists() } {
        return;
    }
    // SAFETY: the value is valid as a shared reference.
    let mut repr = convert(unsafe { &*value });
    // SAFETY: the caller's promise.
    unsafe { R::__ubo_visit::<P>(&raw mut repr, at, slot) };
    if const { P::MEASURES } {
        // A run-time array that a conversion made is gone after this call.
        at.state().lent.set(None);
    }
}

/// Reads an `R`, and makes `value` of it.
///
/// # Safety
///
/// As for `__ubo_visit` of `R`, in a pass that reads.
#[inline]
unsafe fn read_converted<T, R: Pack<As>, As, P: Pass>(
    value: *mut T,
    convert: impl FnOnce(R) -> Option<T>,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    let mut repr = MaybeUninit::<R>::uninit();
    // SAFETY: the caller's promise.
    unsafe { R::__ubo_visit::<P>(repr.as_mut_ptr(), at, slot) };
    if at.state().has_failed() {
        return;
    }
    // SAFETY: a read that did not fail has initialised it.
    match convert(unsafe { core::ptr::read(repr.as_ptr()) }) {
        // SAFETY: `value` is room for one.
        Some(converted) => unsafe { core::ptr::write(value, converted) },
        None => at.state().fail(slot, Cause::Rejected { type_name: core::any::type_name::<T>() }),
    }
}

// SAFETY: `Repr` does the work, and the description claims nothing of `T`'s memory.
#[diagnostic::do_not_recommend]
unsafe impl<T: AsGlsl> Pack for T {
    const __UBO_TYPE: &'static Type = &behind::<T>(<T::Repr as Pack>::__UBO_TYPE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[cfg_attr(debug_assertions, inline)]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        // SAFETY: the caller's promise.
        unsafe {
            match const { P::READS } {
                true => read_converted::<T, T::Repr, Natural, P>(value, T::from_glsl, at, slot),
                false => visit_converted::<T, T::Repr, Natural, P>(value, T::to_glsl, at, slot),
            }
        }
    }
}

// The next two traits are not on the field's type, or the compiler would show `Pack`'s message.

#[diagnostic::on_unimplemented(
    message = "`{T}` does not convert to and from `{Self}`",
    label = "`via` needs conversions both ways",
    note = "it takes `{T}: Clone + Into<{Self}>`, and `{Self}: TryInto<{T}>` for reading",
    note = "to convert one way only, put `#[ubo(write_only)]` on the struct, or give the function in `with = ...`"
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

#[diagnostic::on_unimplemented(
    message = "`{T}` does not convert to `{Self}`",
    label = "`via` needs a conversion",
    note = "it takes `{T}: Clone + Into<{Self}>`; failing that, give the function in `with = ...`"
)]
pub trait MadeFrom<T> {
    fn from_field(value: &T) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + Into<R>, R> MadeFrom<T> for R {
    #[inline]
    fn from_field(value: &T) -> R {
        value.clone().into()
    }
}

/// The `with` function of a struct's field number `FIELD`.
pub trait Convert<const FIELD: usize, T, R> {
    fn convert(value: &T) -> R;
}

// SAFETY: as for `AsGlsl`.
unsafe impl<T, R: StandsFor<T> + Pack<As>, As> Pack<Via<R, As>> for T {
    const __UBO_TYPE: &'static Type = &behind::<T>(R::__UBO_TYPE);

    #[inline]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        // SAFETY: the caller's promise.
        unsafe {
            match const { P::READS } {
                true => read_converted::<T, R, As, P>(value, R::into_field, at, slot),
                false => visit_converted::<T, R, As, P>(value, R::from_field, at, slot),
            }
        }
    }
}

// SAFETY: as for `AsGlsl`.
unsafe impl<T, R: MadeFrom<T> + Pack<As>, As> Pack<WriteOnlyVia<R, As>> for T {
    const __UBO_TYPE: &'static Type = &behind::<T>(R::__UBO_TYPE);

    #[inline]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        match const { P::READS } {
            true => one_way("its struct is `write_only`", at, slot),
            // SAFETY: the caller's promise.
            false => unsafe { visit_converted::<T, R, As, P>(value, R::from_field, at, slot) },
        }
    }
}

// SAFETY: as for `AsGlsl`.
unsafe impl<T, S: Convert<FIELD, T, R>, const FIELD: usize, R: Pack<As>, As>
    Pack<With<S, FIELD, R, As>> for T
{
    const __UBO_TYPE: &'static Type = &behind::<T>(R::__UBO_TYPE);

    #[inline]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        match const { P::READS } {
            true => one_way("`with` converts one way", at, slot),
            // SAFETY: the caller's promise.
            false => unsafe { visit_converted::<T, R, As, P>(value, S::convert, at, slot) },
        }
    }
}
