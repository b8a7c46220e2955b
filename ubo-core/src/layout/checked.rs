//! The types that `check` takes: structs that are packed, and those whose own memory is compared.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "public for generated code only")]

use core::marker::PhantomData;

use ubo_layout::{Options, Type};

use crate::describe::OwnBytes;
use crate::pack::{Derived, type_of};
#[cfg(feature = "std")]
use {super::table::Layout, crate::error::Error, crate::schema::Schema};

#[cfg(feature = "std")]
type Check = fn(&Schema) -> Result<(), Error>;

/// `REFUSED` is true where `MatchesShader` sits beside another of our derives, so that its impl
/// conflicts with none, and the one error is its own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be checked against a shader",
    label = "not a struct that derives `MatchesShader`, `UniformBlock` or `StorageBlock`",
    note = "derive one of them on your struct"
)]
pub trait Checked<const REFUSED: bool = false> {
    const __UBO_SUBJECT: (&'static Type, Options);
    /// The name that finds its block. Only a struct has one.
    const __UBO_NAME: &'static str = Self::__UBO_SUBJECT.0.name();
    /// `None` if the struct's bytes are its own memory.
    #[cfg(feature = "std")]
    const __UBO_PACKED_CHECK: Option<Check> = None;
}

#[diagnostic::do_not_recommend]
impl<T: Derived> Checked for T {
    const __UBO_SUBJECT: (&'static Type, Options) = (type_of::<T>(), T::__UBO_OPTIONS);
    #[cfg(feature = "std")]
    const __UBO_PACKED_CHECK: Option<Check> = Some(Layout::<T>::check_constant);
}

#[diagnostic::do_not_recommend]
impl<T: OwnBytes, const N: usize> Checked for [T; N] {
    const __UBO_SUBJECT: (&'static Type, Options) = (Self::__UBO_BYTES, Options::DEFAULT);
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
