//! The kernel: it moves values into and out of a block's bytes, and has all `unsafe` code outside GL
//! calls and `api/lend.rs`. What it offers to the rest of the crate is safe, whatever the caller passes.
//!
//! # Markers
//!
//! One Rust type can stand for several GLSL types: `[f32; 3]` is a `vec3`, but `#[ubo(array)]` makes
//! it a `float[3]`. So [`Pack`] has a parameter, `As`, which the derive picks from a field's options.
//! It is one of the empty types in `markers/`, and they nest: `List<8, Array<Natural>>` is a list
//! of up to eight arrays. Each pair of type and marker has one description, `__UBO_TYPE`.
//!
//! # Passes
//!
//! Each pair also has one method, `__ubo_visit`, which walks a value and its bytes side by side. Its
//! parameter, a [`Pass`], says at compile time what the walk does (measure lists, write or read) and
//! where it finds offsets (in constants, or in a table of `Place`s). A read builds its value in
//! place, so that nested structs are not copied from one stack frame to the next.
//!
//! Safe code gets in through four files: `entry.rs` (a block under constant rules), `table.rs` (a
//! block under a table), `part.rs` (what a `field!` names) and `located.rs` (a value in a block that
//! has no struct).
//!
//! An optimised build has three short cuts under constant rules: `joint.rs` copies neighbouring members
//! at once, `shuffle.rs` pads and transposes in registers, and `wide.rs` picks AVX2 at run time.
//!
//! # Why it is sound
//!
//! Each `SAFETY` comment cites these by name. "The caller's promise" is the `# Safety` section of
//! the function that it is in.
//!
//! - **Description.** A description is true of the Rust value's memory: its size, its `drop`, the
//!   offset of each field, and for a basic type that is not `Converted`, that the memory is its
//!   scalars, column after column. `Pack` is an unsafe trait, which only this module and the derive
//!   implement. The derive proves that the struct has the fields that it saw, by destructuring it.
//! - **Tiling.** Under constant rules a value gets a [`Slot`] that is no smaller than its size, and
//!   touches no other byte. [`member_slots`] cuts a struct's slot into its members', and an array
//!   gives each element a stride. A write fills all of its slot, so it leaves no byte uninitialised.
//!   A leader of neighbours takes its followers' slots too, and they touch nothing.
//! - **Fit.** Under a table a value touches only the `padded_len` bytes of its `Place`. `fits.rs` has
//!   checked that each place has the shape of its type and lies inside its parent. An array that is
//!   marked constant has that standard's stride for each element, so Tiling holds inside it.
//! - **Route.** A [`Field`] leads to places that fit its value's type. `field!` compares the two
//!   descriptions while compiling, since `Deref` can lead a name to another struct, and `route.rs`
//!   checks each index. A route has a step at least, so only its last can hold a run-time array.
//! - **Invariance.** A table or a path serves one type. Otherwise one that was checked for
//!   `for<'a> fn(&'a u8)` would pass for its supertype `fn(&'static u8)`, which can have another
//!   `AsGlsl` and so another size. `api/lend.rs` changes only lifetimes, which choose no impl.
//! - **Length.** No length is asked for twice and trusted. A `Deref` or a conversion may give another
//!   list each time, so a write cuts what it gets to the room that it has.
//! - **Entry.** Each way in compares the slice with all that the visit can touch, once, in saturating
//!   arithmetic. The slice is borrowed apart from the value, so the two do not overlap.
//! - **Verbatim.** Memory is copied in bulk, or lent to GL, only where constants prove that the Rust
//!   bytes are the packed bytes: no padding, `bool`, skipped field or conversion, so each byte is
//!   initialised and none is in a cell. To be read that way, any bytes must be a value too. What is
//!   lent lives as long as the borrow of the value that was measured, so what a conversion made is
//!   never lent.
//! - **Ownership.** A read gets room for a value, and either fills all of it, or leaves nothing there
//!   to drop. The second happens if it fails or unwinds, or if the visit had failed before. So whoever
//!   holds several values drops those that came before the one that stopped: an array knows the
//!   index, and a struct learns it from [`VisitState::last_member`]. Plain data needs none of that.
//!   Skipped fields are made last, all before any is stored.
//! - **Panics.** A write that unwinds leaves bytes half written, but nobody takes them for
//!   initialised. It only ever borrows the value.
//!
//! In a debug build, each store and load is also checked against the end of the block (`bytes.rs`).
//!
//! # What it trusts
//!
//! - `model/rules.rs`: that members come in rising order without overlap, that a size holds all
//!   members, that a stride holds an element, and `is_verbatim`.
//! - `model/types.rs`, `scalar.rs` and `place.rs`: the methods that only look, such as `has_lists`,
//!   `is_plain_data`, `has_shape_of`, a scalar's sizes and a shape's `span`.
//! - `Place::by_rules` and `==` on places only for which bytes are right: a table runs the constant
//!   code only if it has that standard's size and stride too.
//! - The derive's `expand/description.rs` and `expand/visit.rs`, for Description, and for visiting each
//!   member once and in order, through a raw pointer that may reach its whole struct.
//!
//! It trusts nothing in `markers`, `reflect` or the readers. A bug there gives wrong bytes at worst.
//! tests/guards.rs, tests/ui/guards and `tests.rs` here try to break each point.
//!
//! # Style
//!
//! Games are developed in debug builds, where iterators and most pointer helpers stay calls with
//! checks. Hence the plain loops and the small macros; `if const` is free in any build.

#![allow(missing_docs, reason = "public for generated code only")]

#[macro_use]
mod bytes;

mod arrays;
mod as_glsl;
mod convert;
mod cursor;
mod entry;
#[cfg(feature = "std")]
mod fetch;
mod field;
#[cfg(feature = "std")]
mod fits;
mod flat;
mod impls;
mod joint;
mod leaf;
mod lists;
mod load;
#[cfg(feature = "std")]
mod located;
mod math;
#[cfg(feature = "std")]
mod part;
mod pass;
mod path;
mod pointers;
mod route;
mod run;
mod shuffle;
mod state;
mod store;
mod structs;
#[cfg(feature = "std")]
mod table;
#[cfg(all(test, feature = "std"))]
mod tests;

mod verbatim;
mod wide;

pub use as_glsl::{AsGlsl, GlslType};
pub use cursor::{Cursor, Slot, member_slots};
#[cfg(feature = "std")]
pub(crate) use entry::Measured;
pub use entry::to_array;
pub(crate) use entry::{fixed_size, read_fixed, write_fixed};
#[cfg(feature = "std")]
pub use fetch::Fetch;
pub use field::Field;
pub(crate) use impls::IsArray;
#[cfg(feature = "std")]
pub use located::{Located, LocatedArray};
#[cfg(feature = "std")]
pub(crate) use part::{Count, Part};
pub use pass::{ConstantRules, Pass, ScalarRules, Std140Rules, Std430Rules, WgslRules};
pub use path::path;
pub use structs::members_are_read;
#[cfg(feature = "std")]
pub(crate) use table::Table;

use crate::describe::Natural;
use ubo_layout::{Memory, Options, Type};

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
    /// which is filled as Ownership says.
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
    /// Those of the struct's `layout`, if that is constant.
    #[doc(hidden)]
    type __UboRules: ConstantRules;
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

/// Keeps a type from standing for its subtypes and supertypes: see Invariance above.
type Invariant<T> = core::marker::PhantomData<fn(&T) -> &T>;
