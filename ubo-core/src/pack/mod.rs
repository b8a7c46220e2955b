//! The kernel: it moves values into and out of a block's bytes, and has all `unsafe` code outside
//! GL calls. What it offers to the rest of the crate is safe, whatever the caller passes.
//!
//! # Markers
//!
//! One Rust type can stand for several GLSL types: `[f32; 3]` is a `vec3`, but `#[ubo(array)]` makes
//! it a `float[3]`. So [`Pack`] has a parameter, `As`, which the derive picks from a field's options.
//! It is one of the empty types in `markers.rs`, and they nest: `List<8, Array<Natural>>` is a list
//! of up to eight arrays. Each pair of type and marker has one description, `__UBO_TYPE`.
//!
//! # Passes
//!
//! Each pair also has one method, `__ubo_visit`, which walks a value and its bytes side by side. Its
//! parameter, a [`Pass`], says at compile time what the walk does (measure lists, write or read) and
//! where it finds offsets (in constants, or in a table of `Place`s). A read builds its value in
//! place, so that nested structs are not copied from one stack frame to the next.
//!
//! # Why it is sound
//!
//! 1. **A description is true.** `Pack` is an unsafe trait, which only this module and the derive
//!    implement. The derive proves that the struct has the fields that it saw, by destructuring it.
//! 2. **A visit stays in the place that it is given.** Under constant rules, `Plan` gives a struct's
//!    members slots that tile it, so a write also fills every byte. Under a table, each value touches
//!    the `padded_len` bytes of its `Place` and no others.
//! 3. **A table is checked against the description**, by `Table::new`: each place has the shape of
//!    its type and lies inside its parent, and the root lies inside the block. Nothing is trusted
//!    from the code that matches names, so a bug there gives wrong bytes at worst.
//! 4. **A path leads to a place of its value's shape.** `field!` compares the two while compiling,
//!    since `Deref` can lead a field's name to another struct.
//! 5. **A table or a path serves one type.** Both are invariant. Otherwise one that was checked for
//!    `for<'a> fn(&'a u8)` would pass for its supertype `fn(&'static u8)`, which can have another
//!    `AsGlsl` and so another size.
//! 6. **No length is asked for twice and trusted.** A `Deref` or a conversion may give another list
//!    each time, so a write cuts what it gets to the room that it has.
//! 7. **Each entry point compares the slice with the block's size**, once, in saturating arithmetic.
//!
//! tests/guards.rs and tests/ui/guards try to break each of these from safe code.
//!
//! # Style
//!
//! Games are developed in debug builds, where iterators and most pointer helpers stay calls with
//! checks. Hence the plain loops and the small macros; `if const` is free in any build.

#![allow(missing_docs, reason = "public for generated code only")]

#[macro_use]
mod bytes;

mod advice;
mod arrays;
mod convert;
mod cursor;
mod entry;
mod flat;
mod impls;
mod leaf;
mod lists;
mod load;
mod markers;
mod math;
#[cfg(feature = "std")]
mod part;
mod pass;
mod path;
mod pointers;
mod store;
mod structs;
#[cfg(feature = "std")]
mod table;

pub use advice::{Borrowed, Last, Narrow, Optional, PointerSized, Unbounded};
pub use convert::{AsGlsl, Convert, GlslType};
pub use cursor::{Cursor, Plan, Slot};
#[cfg(feature = "std")]
pub(crate) use entry::Measured;
pub use entry::to_std140;
pub(crate) use entry::{fixed_size, read_fixed, write_fixed};
pub use impls::GlslArray;
pub use markers::{
    Array, BlockOnly, BorrowedList, LenOf, List, Natural, RunTime, Skipped, Via, With,
    WriteOnlyList, WriteOnlyVia,
};
#[cfg(feature = "std")]
pub(crate) use part::{Count, Fetch, Part};
pub use pass::Pass;
pub(crate) use pass::{Std140, Std430};
pub use path::{Field, path};
pub use structs::fill_skipped;
#[cfg(feature = "std")]
pub(crate) use table::Table;

use crate::model::{Memory, Options, Type};

/// Packs a type in the way that the marker `As` selects.
///
/// # Safety
///
/// `__UBO_TYPE` is true of the Rust value's memory, and `__ubo_visit` keeps to its contract.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a member of a GLSL block",
    label = "no GLSL type",
    note = "use `f32`, `f64`, `i32`, `u32`, `i64`, `u64`, `bool`, a `#[derive(GlslStruct)]` struct, a math type (with its ubo-core feature on), or an array of them",
    note = "or convert it with `AsGlsl` or `#[ubo(via = u32)]`, or leave it out with `#[ubo(skip)]`",
    note = "a list needs `#[ubo(max = N)]`; a `StorageBlock`, or a block with `offset`, `align` or a block-level `row_major`, is never a member"
)]
pub unsafe trait Pack<As = Natural>: Sized {
    #[doc(hidden)]
    const __UBO_TYPE: &'static Type;

    /// Does what `P` says with `value` and its bytes. The default is that for a struct.
    ///
    /// # Safety
    ///
    /// To measure or write, `value` is valid as a shared reference. To read, it is room for a value,
    /// which is initialised afterwards unless the cursor's state has failed.
    ///
    /// Under constant rules, `slot.capacity` bytes at `slot.offset` are valid, and no fewer than the type
    /// takes. Under a table, `at.place(slot)` was checked for a type of this shape, and its bytes are
    /// valid. Either way, so are the state's `tail_len` elements of a run-time array.
    #[doc(hidden)]
    #[inline]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        // SAFETY: the caller's promise.
        unsafe { structs::visit::<Self, As, P>(value, at, slot) }
    }

    /// Visits each member of a struct, in order.
    ///
    /// # Safety
    ///
    /// As for `__ubo_visit`, with the cursor at the struct's start.
    #[doc(hidden)]
    #[inline]
    unsafe fn __ubo_members<P: Pass>(_value: *mut Self, _at: &Cursor<'_>) {}
}

/// A struct with one of the three derives. `REFUSED` is explained in `check/derives.rs`.
///
/// # Safety
///
/// It is described as a struct, and `__UboAt` differs from it in lifetimes alone.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a block",
    label = "not a struct that derives `UniformBlock` or `StorageBlock`",
    note = "derive one of them on your struct. A block has named members, so wrap a bare value in a struct with one field"
)]
pub unsafe trait Derived<const REFUSED: bool = false>:
    Pack<<Self as Derived<REFUSED>>::__UboAs>
{
    #[doc(hidden)]
    type __UboAs;
    /// The same struct, borrowing for `'a`.
    #[doc(hidden)]
    type __UboAt<'a>
    where
        Self: 'a;
    #[doc(hidden)]
    const __UBO_OPTIONS: Options = Options::DEFAULT;
    /// Fails to evaluate where the constant offsets are known to be wrong for one of the shaders.
    #[doc(hidden)]
    const __UBO_FITS: () = ();
}

pub const fn type_of<T: Derived>() -> &'static Type {
    <T as Pack<T::__UboAs>>::__UBO_TYPE
}

pub const fn memory_of<T>() -> Memory {
    /// `value` is a `T` that nothing uses afterwards.
    unsafe fn drop<T>(value: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { value.cast::<T>().drop_in_place() }
    }
    Memory {
        size: size_of::<T>(),
        drop: if core::mem::needs_drop::<T>() { Some(drop::<T>) } else { None },
    }
}

/// Keeps a type from standing for its subtypes and supertypes: see point 5 above.
type Invariant<T> = core::marker::PhantomData<fn(&T) -> &T>;
