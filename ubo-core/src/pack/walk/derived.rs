//! What the derives implement beside [`Pack`], and the `const fn`s that their code calls to
//! describe a struct.
//!
//! A storage block with a run-time array can be written, but cannot be a member, so a derived
//! struct does not always implement `Pack` with the default marker. [`Derived`] names the marker
//! that it does have, and so is the bound that the ways in ask of a block.

use ubo_layout::{Memory, StructOptions, Type};

use super::pass::ConstantRules;
use super::visit::Pack;

/// A struct that derives `UniformBlock`, `StorageBlock` or `GlslStruct`. `REFUSED` is true only for
/// a second derive on one struct, as `check/derives.rs` explains.
///
/// # Safety
///
/// `Self` is described as a struct, and `__UboAt` differs from it in lifetimes alone.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a block",
    label = "not a struct that derives `UniformBlock` or `StorageBlock`",
    note = "derive one of them on your struct. A block has named members, so wrap a bare value in \
            a struct with one field"
)]
pub unsafe trait Derived<const REFUSED: bool = false>:
    Pack<<Self as Derived<REFUSED>>::__UboAs>
{
    /// The marker under which the struct implements `Pack`.
    #[doc(hidden)]
    type __UboAs;
    /// This struct, borrowing for `'a`.
    #[doc(hidden)]
    type __UboAt<'a>
    where
        Self: 'a;
    #[doc(hidden)]
    const __UBO_OPTIONS: StructOptions = StructOptions::DEFAULT;
    /// Whether the struct has the option `layout`, `push_constant` or `shader`.
    #[doc(hidden)]
    const __UBO_STATES_LAYOUT: bool = false;
    /// Fails to evaluate where the constant offsets are known to be wrong for one of the shaders.
    #[doc(hidden)]
    const __UBO_FITS: () = ();
}

/// What a block derive adds where the struct's type parameters are `'static`. `Block` builds on it.
///
/// # Safety
///
/// `__UboStatic` differs from `Self` in lifetimes alone.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a block",
    label = "not a struct that derives `UniformBlock` or `StorageBlock`",
    note = "derive one of them on your struct. Its type parameters must be `'static`"
)]
pub unsafe trait DerivedBlock<const REFUSED: bool = false> {
    /// This struct, with `'static` for each lifetime.
    #[doc(hidden)]
    type __UboStatic: 'static;
    /// The rules of the struct's `layout`, if that is constant.
    #[doc(hidden)]
    type __UboRules: ConstantRules;
}

/// The description of the struct `T`.
pub const fn type_of<T: Derived>() -> &'static Type {
    <T as Pack<T::__UboAs>>::__UBO_TYPE
}

/// What a description says of a `T`'s memory: its size, and how to drop it.
pub const fn memory_of<T>() -> Memory {
    /// # Safety
    ///
    /// `value` points to a `T` that nothing uses afterwards.
    unsafe fn drop<T>(value: *mut u8) {
        // SAFETY: the caller vouches that a `T` is there, and that nothing uses it again, so it is
        // dropped once.
        unsafe { value.cast::<T>().drop_in_place() }
    }
    Memory {
        size: size_of::<T>(),
        drop: if core::mem::needs_drop::<T>() { Some(drop::<T>) } else { None },
    }
}

/// The offset of `field` in the struct at `value`. The derive uses this in place of `offset_of!`,
/// which is a constant of its own for each field, and so takes a fifth of the time of a user's
/// rebuild.
///
/// # Safety
///
/// `field` was derived from `value`, and points into the same struct.
pub const unsafe fn offset_in<T, F>(value: *const T, field: *const F) -> usize {
    // SAFETY: the caller vouches that both point into one allocation, and any distance is a whole
    // number of bytes.
    unsafe { field.cast::<u8>().offset_from(value.cast()) as usize }
}

/// Keeps a type from standing for its subtypes and supertypes: see Invariance in `pack/mod.rs`.
pub(in crate::pack) type Invariant<T> = core::marker::PhantomData<fn(&T) -> &T>;
