//! The types that `check` takes: structs that are packed, and those whose own memory is compared.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "public for generated code only")]

use core::marker::PhantomData;

use ubo_layout::{StructOptions, Type};

use crate::describe::OwnBytes;
use crate::pack::{Derived, type_of};
#[cfg(feature = "std")]
use crate::schema::CheckedType;

/// `REFUSED` is true where `MatchesShader` sits beside another of our derives, so that its impl
/// conflicts with none, and the one error is its own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be checked against a shader",
    label = "not a struct that derives `MatchesShader`, `UniformBlock` or `StorageBlock`",
    note = "derive one of them on your struct"
)]
pub trait Checked<const REFUSED: bool = false> {
    const __UBO_SUBJECT: (&'static Type, StructOptions);
    /// The name that finds its block. Only a struct has one.
    const __UBO_NAME: &'static str = Self::__UBO_SUBJECT.0.name();
    /// Whether ubo packs it. Otherwise its bytes are its own memory.
    const __UBO_PACKS: bool = false;
}

#[cfg(feature = "std")]
impl CheckedType {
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

/// Tells whether `T` has one of the derives that pack. The inherent constant hides [`NotPacked`]'s.
pub struct IsPacked<T>(PhantomData<T>);

impl<T: Derived> IsPacked<T> {
    pub const ANSWER: bool = true;
}

pub trait NotPacked {
    const ANSWER: bool = false;
}

impl<T> NotPacked for IsPacked<T> {}
