//! [`Checked`] is the bound of `ShaderBlocks::check` and `Schema::check`. It gives them, as
//! constants, a type's description and options. Two kinds of type have it: structs that ubo packs
//! (`UniformBlock` and `StorageBlock`), and types whose own memory the shader reads
//! (`MatchesShader`, and arrays).
//!
//! A struct cannot be of both kinds. [`IsPacked`] lets the derive `MatchesShader` find out that it
//! sits beside one of the others, and say so in one clear error.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "public for generated code only")]

use core::marker::PhantomData;

use ubo_layout::{StructOptions, Type};

use crate::describe::OwnBytes;
use crate::pack::{Derived, type_of};
#[cfg(feature = "std")]
use crate::schema::CheckedType;

/// A type that can be checked against a shader.
///
/// `REFUSED` is true only in the impl that `MatchesShader` writes for a struct that is packed too.
/// That keeps the impl from conflicting with the one for all packed structs, so that the user sees
/// the derive's own error and no other.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be checked against a shader",
    label = "not a struct that derives `MatchesShader`, `UniformBlock` or `StorageBlock`",
    note = "derive one of them on your struct"
)]
pub trait Checked<const REFUSED: bool = false> {
    /// The type's description, and the options on it.
    const __UBO_SUBJECT: (&'static Type, StructOptions);
    /// The name that finds its block. Only a struct has one.
    const __UBO_NAME: &'static str = Self::__UBO_SUBJECT.0.name();
    /// Whether ubo packs it. Otherwise its bytes are its own memory.
    const __UBO_PACKS: bool = false;
}

#[cfg(feature = "std")]
impl CheckedType {
    /// The constants of `T` as a value, for code that is not generic.
    pub(crate) const fn of<T: Checked>() -> CheckedType {
        let (ty, options) = T::__UBO_SUBJECT;
        CheckedType { name: T::__UBO_NAME, ty, options, is_packed: T::__UBO_PACKS }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Derived> Checked for T {
    const __UBO_SUBJECT: (&'static Type, StructOptions) = (type_of::<T>(), T::__UBO_OPTIONS);
    const __UBO_PACKS: bool = true;
}

#[diagnostic::do_not_recommend]
impl<T: OwnBytes, const N: usize> Checked for [T; N] {
    const __UBO_SUBJECT: (&'static Type, StructOptions) =
        (Self::__UBO_BYTES, StructOptions::DEFAULT);
    const __UBO_NAME: &'static str = "";
}

/// `IsPacked::<T>::ANSWER` tells whether `T` has one of the derives that pack. If it has, the
/// inherent constant exists, and Rust prefers that to the one of [`NotPacked`].
pub struct IsPacked<T>(PhantomData<T>);

impl<T: Derived> IsPacked<T> {
    pub const ANSWER: bool = true;
}

/// Gives [`IsPacked`] its answer for all other types.
pub trait NotPacked {
    const ANSWER: bool = false;
}

impl<T> NotPacked for IsPacked<T> {}
