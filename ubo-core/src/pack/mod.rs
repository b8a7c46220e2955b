//! The kernel: it writes a Rust value into a block's bytes, and reads one back. It has all of
//! ubo-core's `unsafe` code, apart from GL calls and `buffers/lend.rs`. What it offers to the rest
//! of the crate is safe, whatever the caller passes. This comment is the argument for that, and
//! every `SAFETY` comment in the folder builds on it.
//!
//! | folder | job |
//! | --- | --- |
//! | `entry/` | The ways in: safe functions that check the length of the bytes, then start a visit. |
//! | `walk/` | The visit itself, through structs and arrays down to scalars, vectors and matrices. |
//! | `fast/` | Quicker ways to move the same bytes, which the walk takes where they apply. |
//! | `impls/` | [`Pack`] for every type but a derived struct: scalars, arrays, lists, conversions. |
//! | `paths/` | The paths that `field!` makes, and where they lead in a block. |
//! | `bounds/` | Safe checks and arithmetic that say which bytes a visit may touch. |
//!
//! To follow one write, read `write_fixed` in `entry/fixed.rs`, `visit_struct` in `walk/visit.rs`,
//! and `store_by_rules` in `walk/store.rs`.
//!
//! # Descriptions and markers
//!
//! Every type that can be packed implements [`Pack`], which gives it a *description*: a constant
//! `ubo_layout::Type` that has both its GLSL type and facts about its Rust memory.
//!
//! One Rust type can stand for several GLSL types: `[f32; 3]` is a `vec3`, but `#[ubo(array)]`
//! makes it a `float[3]`. So `Pack` has a parameter, the *marker* `As`, which the derive picks from
//! a field's options. Markers are the empty types in `describe/`, and they nest:
//! `List<8, Array<Natural>>` is a list of up to eight arrays. Each pair of a type and a marker has
//! its own description, `__UBO_TYPE`.
//!
//! # Visits
//!
//! Each pair also has one method, `__ubo_visit(value, at, slot)`. A call of it is a *visit*: it
//! walks a value and its bytes side by side. `at` is a [`Cursor`] at the start of the struct or
//! element around the value, and `slot` says where the value lies from there.
//!
//! The method's type parameter, a [`Pass`], says at compile time what the visit does: it writes, it
//! reads, or it *measures*, which only checks the lengths of lists. A read builds its value where
//! it will stay, so that nested structs are not copied between stack frames. The pass also says
//! which of two sources the offsets come from:
//!
//! - *Constant rules*, such as std140, give each value a *slot*: its own bytes, and the padding up
//!   to the next value. In `{ float a; vec3 b; }` the slot of `a` is bytes 0..16, and that of `b`
//!   is 16..32. Offsets are then known while compiling, so we call such a visit *constant code*.
//! - A *table* holds the offsets that one shader program uses, which are known only at run time. It
//!   is a tree of `ubo_layout::Place`s, and each *place* says where one value lies. A place is
//!   *absent* if the program lacks the value.
//!
//! # Other words
//!
//! - A *basic type* is a scalar, a vector or a matrix. A *word* is four bytes.
//! - A *list* is a field with `max = N`, which fills the start of an array of `N` elements. Its
//!   *count* is a field with `len_of`, which tells the shader how many are in use.
//! - The *tail* is the run-time array that ends a storage block, and the *head* is all before it.
//! - A *run* is consecutive elements of one array, and a *part* is what a `field!` path names.
//! - *Plain data* is a type whose read only moves scalars: it cannot fail or panic, and builds
//!   nothing that needs dropping.
//! - A description is `Converted` if the Rust value does not hold the data in its own memory, but
//!   gives it through a pointer or a conversion.
//! - A *group* is neighbouring members that one copy moves together.
//! - A pass is *wide* if its code is compiled for AVX2.
//!
//! # The contract of a visit
//!
//! The caller of `__ubo_visit` must provide these four things. A `# Safety` section that says "V1
//! for `T`" asks for the first of them, for a value of the type `T`.
//!
//! - **V1, the value.** To measure or write, `value` is valid as a shared reference. To read, it is
//!   aligned, writable memory for one value, with nothing in it to drop.
//! - **V2, the bytes.** They are writable in a write, initialised in a read, and never overlap the
//!   value. Measuring needs none. Under constant rules they are the `slot.capacity` bytes at
//!   `at.bytes + slot.offset`, and are no fewer than the type's packed size. Under a table they are
//!   the `padded_len` bytes of `at.place(slot)`, and that place fits the type (see Fit). A tail
//!   also has one stride for each of the `tail_len` elements that the visit's state names.
//! - **V3, the group.** `slot.group` is `Alone`, with one exception: the type holds the scalars of
//!   a basic type in its own memory, and `value` was derived from a pointer to the whole struct
//!   that `slot` belongs to. V1 and V2 must then hold for every member of the group.
//! - **V4, the processor.** If the pass is wide (`P::IS_WIDE`), the processor has AVX2. Only
//!   `fast/wide.rs` leads into a wide pass, so a call that keeps its caller's pass keeps V4.
//!
//! # Why the contract is kept
//!
//! These invariants hold throughout the kernel. `SAFETY` comments cite them by name.
//!
//! - **Description.** A description is true of the Rust value's memory: its size, its `drop`, and
//!   the offset of each field. If it is a basic type that is not `Converted`, the memory is exactly
//!   the scalars, column after column. This holds because `Pack` is an unsafe trait, which only
//!   this module and the derive implement. The derive proves that the struct has the fields that it
//!   saw, by destructuring it, and it names one impl for each field, by tokens that cannot expand
//!   in two ways. `Pass` and `ConstantRules` are sealed, so the constants and the associated types
//!   of a pass agree with one another.
//! - **Tiling.** Under constant rules a value touches no byte outside its slot, and a write fills
//!   all of the slot. [`member_slots`] cuts a struct's slot into those of its members, and an array
//!   gives each element a stride, so a write leaves no byte uninitialised. Only `Table::rewrite`
//!   skips some bytes, and it takes initialised ones. The first member of a group takes over the
//!   slots of the others, which then touch nothing. Only a block's last member can be a tail.
//! - **Fit.** `bounds/fits.rs` has checked that each place of a table has the shape of its type,
//!   and lies inside its parent. An array that the table marks as obeying a standard owns that
//!   standard's stride for each element, so constant code can visit it, and Tiling holds inside it.
//! - **Cover.** A write of a whole block under a table leaves no byte uninitialised.
//!   `entry/table.rs` first zeros every byte, except in arrays that have a `Filling`.
//!   `walk/arrays/by_table.rs` writes such an array by constant code, which by Tiling fills it. The
//!   two agree, since both ask `Filling::of`.
//! - **Route.** A [`Field`] leads to places that fit the type of its value. `Deref` can lead a
//!   field's name to another struct, so `field!` compares the two descriptions while compiling, and
//!   `paths/route.rs` checks each index. A route has at least one step, so it never names a whole
//!   block, and a tail is never hidden inside the part that it names.
//! - **Invariance.** A table or a path serves one type, and none of its subtypes or supertypes.
//!   Otherwise one that was checked for `for<'a> fn(&'a u8)` would pass for the supertype
//!   `fn(&'static u8)`, which can have another `AsGlsl` impl and so another size. `buffers/lend.rs`
//!   changes only lifetimes, which choose no impl.
//! - **Length.** The kernel never trusts a list to be as long as it was a moment ago, since a
//!   `Deref` or a conversion may give another list each time. A write cuts the list that it gets to
//!   the elements that its bytes can hold.
//! - **Entry.** Each way in compares the length of the bytes with all that the visit can touch. It
//!   does so once, in saturating arithmetic. The bytes and the value are separate borrows, so they
//!   do not overlap. Each starts with a slot that is `Alone` and a pass that is not wide, so V3 and
//!   V4 ask nothing of it, and the comments in `entry/` leave them out.
//! - **Verbatim.** Memory is copied in bulk, or uploaded from where it is, only where constants
//!   prove that the Rust bytes are the packed bytes: there is no padding on either side, and no
//!   `bool`, skipped field or conversion. So each byte is initialised, and none is in a cell. To be
//!   read that way, any bytes must be a valid value too. What a conversion returns is gone after
//!   its visit, so it is never uploaded from where it is.
//! - **Ownership.** A read either initialises all of its value, or leaves nothing there to drop.
//!   The second happens if it fails or unwinds, or if the visit had failed before. So an array or a
//!   struct drops the values before the one that stopped: an array knows the index, and a struct
//!   learns it from `VisitState::last_member`. Plain data needs none of that. Skipped fields get
//!   their defaults last, and all defaults are built before any is stored.
//! - **Panics.** A write that unwinds leaves its bytes half written, but no caller takes them for
//!   initialised. A write only borrows the value, so the value is unharmed.
//!
//! # What the kernel trusts
//!
//! The code below is safe Rust, but a bug in it could cause undefined behaviour.
//!
//! - ubo-layout's `rules.rs`, with `standard.rs` and `sizes.rs`: members come in rising order
//!   without overlap, a size holds all members, and a stride holds an element.
//! - Its `verbatim.rs`, for Verbatim.
//! - Its `types.rs`, `holds.rs`, `member.rs`, `scalar.rs` and `place.rs`: they build a description
//!   as they are told, and give true answers about one, such as `has_lists`, `is_plain_data`,
//!   `has_shape_of`, a scalar's sizes and a shape's `span`.
//! - `walk/slots.rs`, for Tiling.
//! - All of `bounds/`: `fits.rs` for Fit, `checked.rs` for Fit and Cover, `run.rs` for keeping a
//!   run inside its array, and `size.rs` for the lengths that Entry compares.
//! - `paths/path.rs` and `paths/route.rs`, for Route.
//! - Two functions of `fast/plan.rs`. `add` picks only words that hold numbers. `check` proves
//!   while compiling that each load stays inside its side, and gives the word that was picked.
//! - In ubo-derive, `expand/description.rs` for Description, and `expand/visit.rs` for visiting
//!   each member once and in order, through a raw pointer that may reach the whole struct.
//!   `expand/marker.rs` and `once.rs` make those two use the same impl for a field, and
//!   `expand/generics.rs` makes `__UboAt` and `__UboStatic` change only lifetimes.
//!
//! `Place::by_rules` and `==` on places decide only whether the bytes are right, since a table
//! hands over to a standard's constant code only if it has that standard's size and stride too. The
//! kernel trusts nothing in `describe`, `schema` or the shader readers: a bug there gives wrong
//! bytes at worst. `tests/` here, `guards.rs` in this crate's tests, and the repository's
//! tests/ui/guards and tests/drivers/src/leaks.rs try to break each invariant.
//!
//! # Debug builds
//!
//! Games are developed in debug builds, so those must be quick too. There, iterators and most
//! pointer helpers stay calls with checks, which is why the kernel has plain `while` loops and
//! small macros. An `if const` is free in any build. A debug build also checks each store and load
//! against the end of the block (`check_end!` in `walk/bytes.rs`).
//!
//! Most fast paths are quick only once the optimiser has folded their constants, so `OPTIMISES`
//! turns them off in a debug build: all of `fast/` but `flat.rs`. `walk/store.rs` has the few
//! paths that only a debug build takes. CI tests both builds, and the optimised one also on two
//! emulated processors: an x86-64 that has no AVX2, and a 64-bit ARM.

#![allow(missing_docs, reason = "public for generated code only")]

// `walk` comes first, since the others use the macros of its `bytes.rs`.
#[macro_use]
mod walk;

mod bounds;
mod entry;
mod fast;
mod impls;
mod paths;
#[cfg(all(test, feature = "std"))]
mod tests;

pub use entry::destination::Destination;
pub(crate) use entry::elements::{elements_size, write_elements};
pub use entry::fixed::to_array;
pub(crate) use entry::fixed::{fixed_size, read_fixed, write_fixed};
pub use impls::as_glsl::{AsGlsl, GlslType};
pub(crate) use impls::primitives::IsArray;
pub use paths::field::Field;
pub use paths::path::path;
pub use walk::cursor::Cursor;
pub use walk::derived::{Derived, DerivedBlock, memory_of, offset_in, type_of};
pub use walk::pass::{ConstantRules, Pass, ScalarRules, Std140Rules, Std430Rules, WgslRules};
pub use walk::slots::{Slot, member_slots};
pub use walk::visit::{Pack, members_are_read};
#[cfg(feature = "std")]
pub(crate) use {
    entry::elements::{elements_to_vec, read_elements},
    entry::fixed::to_vec,
    entry::measured::Measured,
    entry::part::{Count, Part},
    entry::table::Table,
};
#[cfg(feature = "std")]
pub use {
    entry::fetch::Fetch,
    entry::located::{Located, LocatedArray},
};
