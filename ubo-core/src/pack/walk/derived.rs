//! What the derives implement beside [`Pack`], and what they call to describe a struct.

use ubo_layout::{Memory, StructOptions, Type};

use super::pass::ConstantRules;
use super::visit::Pack;

/// A struct with one of the three derives. `REFUSED` is explained in `check/derives.rs`.
///
/// # Safety
///
/// It is described as a struct, and `__UboAt` differs from it in lifetimes alone.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a block",
    label = "not a struct that derives `UniformBlock` or `StorageBlock`",
    note = "derive one of them on your struct. A block has named members, so wrap a bare value in \
            a struct with one field"
)]
pub unsafe trait Derived<const REFUSED: bool = false>:
    Pack<<Self as Derived<REFUSED>>::__UboAs>
{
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
    #[doc(hidden)]
    type __UboStatic: 'static;
    /// The rules of the struct's `layout`, if that is constant.
    #[doc(hidden)]
    type __UboRules: ConstantRules;
}

pub const fn type_of<T: Derived>() -> &'static Type {
    <T as Pack<T::__UboAs>>::__UBO_TYPE
}

pub const fn memory_of<T>() -> Memory {
    /// # Safety
    ///
    /// `value` points to a `T` that nothing uses afterwards.
    unsafe fn drop<T>(value: *mut u8) {
        // SAFETY: `value` points to a `T` that nothing uses afterwards.
        unsafe { value.cast::<T>().drop_in_place() }
    }
    Memory {
        size: size_of::<T>(),
        drop: if core::mem::needs_drop::<T>() { Some(drop::<T>) } else { None },
    }
}

/// Where `field` lies in the struct at `value`. `offset_of!` is a constant of its own for each
/// field, which takes a fifth of the time of a user's rebuild.
///
/// # Safety
///
/// `field` was derived from `value`, and points into the same struct.
pub const unsafe fn offset_in<T, F>(value: *const T, field: *const F) -> usize {
    // SAFETY: both point into one struct.
    unsafe { field.cast::<u8>().offset_from(value.cast()) as usize }
}

/// Keeps a type from standing for its subtypes and supertypes: see Invariance in `mod.rs`.
pub(in crate::pack) type Invariant<T> = core::marker::PhantomData<fn(&T) -> &T>;
