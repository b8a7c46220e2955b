//! The kernel: it moves values into and out of a block's bytes. It has all `unsafe` code outside GL
//! calls and `buffers/lend.rs`. What it offers to the rest of the crate is safe, whatever the
//! caller passes.
//!
//! # Markers
//!
//! One Rust type can stand for several GLSL types: `[f32; 3]` is a `vec3`, but `#[ubo(array)]`
//! makes it a `float[3]`. So [`Pack`] has a parameter, `As`, which the derive picks from a field's
//! options. It is one of the empty types in `describe/`, and they nest: `List<8, Array<Natural>>`
//! is a list of up to eight arrays. Each pair of type and marker has one description, `__UBO_TYPE`.
//!
//! # Visits
//!
//! Each pair also has one method, `__ubo_visit(value, at, slot)`, which walks a value and its bytes
//! side by side. Its parameter, a [`Pass`], says at compile time what the walk does (measure lists,
//! write or read) and where it finds offsets (in constant rules, or in a table of `Place`s). A read
//! builds its value in place, so that nested structs are not copied between stack frames.
//!
//! Safe code gets in through five files: `entry.rs` (a block under constant rules), `elements.rs`
//! (a slice of blocks), `table.rs` (a block under a table), `part.rs` (what a `field!` names) and
//! `located.rs` (a value in a block that has no struct).
//!
//! # The contract of a visit
//!
//! The caller of `__ubo_visit` provides these four. A function whose `# Safety` section names them
//! needs them for the type that it names.
//!
//! - **V1, the value.** To measure or write, `value` is valid as a shared reference. To read, it is
//!   aligned, writable memory for one value, with nothing in it to drop.
//! - **V2, the bytes.** They are writable in a write, initialised in a read, and apart from the
//!   value. Measuring needs none. Under constant rules they are the `slot.capacity` bytes at
//!   `at.bytes + slot.offset`, and are no fewer than the type's size. Under a table they are the
//!   `padded_len` bytes of `at.place(slot)`, which fits the type. A run-time array also has a
//!   stride for each of the state's `tail_len` elements.
//! - **V3, the group.** `slot.group` is `Alone`, unless the type holds the scalars of a basic type
//!   in its own memory, and `value` was derived from a pointer to the struct that `slot` is of.
//!   V1 and V2 then hold for every member of the group.
//! - **V4, the processor.** If `P::IS_WIDE`, it has AVX2.
//!
//! # Why the contract is kept
//!
//! `SAFETY` comments cite these by name.
//!
//! - **Description.** A description is true of the Rust value's memory: its size, its `drop`, the
//!   offset of each field, and for a basic type that is not `Converted`, that the memory is its
//!   scalars, column after column. `Pack` is an unsafe trait, which only this module and the derive
//!   implement. The derive proves that the struct has the fields that it saw, by destructuring it.
//!   It names one impl for each field, by tokens that cannot expand in two ways.
//!   `Pass` and `ConstantRules` are sealed, so a pass's constants and associated types agree.
//! - **Tiling.** Under constant rules a value touches no byte outside its slot. [`member_slots`]
//!   cuts a struct's slot into its members', and an array gives each element a stride. A write
//!   fills all of its slot, so it leaves no byte uninitialised; only `Table::rewrite`, whose bytes
//!   are initialised, skips some. The first member of a group takes the others' slots too, and they
//!   touch nothing. Only a block's last member is a run-time array.
//! - **Fit.** `fits.rs` has checked that each place of a table has the shape of its type, and lies
//!   inside its parent. An array that is marked constant has that standard's stride for each
//!   element, so Tiling holds inside it.
//! - **Cover.** A write of a whole block under a table leaves no byte uninitialised. `table.rs`
//!   zeros every byte first, but for those of arrays that have a `Filling`, and `arrays::by_table`
//!   writes such an array by constant code, where Tiling holds. Both ask `Filling::of`.
//! - **Route.** A [`Field`] leads to places that fit its value's type. `field!` compares the two
//!   descriptions while compiling, since `Deref` can lead a name to another struct, and `route.rs`
//!   checks each index. A route has a step at least, so only its last can hold a run-time array.
//! - **Invariance.** A table or a path serves one type. Otherwise one that was checked for
//!   `for<'a> fn(&'a u8)` would pass for its supertype `fn(&'static u8)`, which can have another
//!   `AsGlsl` and so another size. `buffers/lend.rs` changes only lifetimes, which choose no impl.
//! - **Length.** No length is asked for twice and trusted. A `Deref` or a conversion may give
//!   another list each time, so a write cuts what it gets to the elements that its bytes hold.
//! - **Entry.** Each way in compares the length of the bytes with all that the visit can touch,
//!   once, in saturating arithmetic. They are borrowed apart from the value. It starts with a slot
//!   that is `Alone` and a pass that is not wide, so V3 and V4 ask nothing of it.
//! - **Verbatim.** Memory is copied in bulk, or uploaded from where it is, only where constants
//!   prove that the Rust bytes are the packed bytes: no padding on either side, and no `bool`,
//!   skipped field or conversion. So each byte is initialised, and none is in a cell. To be read
//!   that way, any bytes must be a value too. What a conversion returns is gone after its visit,
//!   so it is never uploaded from where it is.
//! - **Ownership.** A read either initialises all of its value, or leaves nothing there to drop.
//!   The second happens if it fails or unwinds, or if the visit had failed before. So an array or a
//!   struct drops the values before the one that stopped: an array knows the index, and a struct
//!   learns it from `VisitState::last_member`. Plain data needs none of that. Skipped fields get
//!   their defaults last, and all are built before any is stored.
//! - **Panics.** A write that unwinds leaves bytes half written, but nobody takes them for
//!   initialised. It only ever borrows the value.
//!
//! # What it trusts
//!
//! These files have no `unsafe` code, but a bug in one could cause undefined behaviour.
//!
//! - ubo-layout's `rules.rs`, with `standard.rs` and `sizes.rs`: that members come in rising order
//!   without overlap, that a size holds all members, that a stride holds an element, and
//!   `is_verbatim`.
//! - Its `types.rs`, `scalar.rs` and `place.rs`: the methods that only look, such as `has_lists`,
//!   `is_plain_data`, `has_shape_of`, a scalar's sizes and a shape's `span`.
//! - `slots.rs`, `fits.rs` and `route.rs`, for Tiling, Fit and Route.
//! - `run.rs`, that a run lies inside its array, and `size.rs`, for the lengths that Entry
//!   compares.
//! - `plan.rs`: `add`, that a shuffle picks only the words of numbers, and `check`, which proves
//!   while compiling that each load stays inside its side and gives the word that was picked.
//! - `Place::by_rules` and `==` on places only for which bytes are right: a table runs the constant
//!   code only if it has that standard's size and stride too.
//! - The derive's `expand/description.rs` and `expand/visit.rs`, for Description, and for visiting
//!   each member once and in order, through a raw pointer that may reach its whole struct. Its
//!   `expand/marker.rs` and `once.rs`, that both use the same impl for a field. Its
//!   `expand/generics.rs`, that `__UboAt` and `__UboStatic` change only lifetimes.
//!
//! It trusts nothing in `describe`, `schema` or the readers. A bug there gives wrong bytes at
//! worst. `tests.rs` here, tests/guards.rs, and the repository's tests/ui/guards and
//! tests/drivers/src/leaks.rs try to break each point.
//!
//! # Debug builds
//!
//! Games are developed in debug builds, where iterators and most pointer helpers stay calls with
//! checks. Hence the plain loops and the small macros; `if const` is free in any build. There, each
//! store and load is also checked against the end of the block (`bytes.rs`).
//!
//! Three fast paths are quick only once the optimiser has folded their constants, so `OPTIMISES`
//! turns them off in a debug build: `group.rs` copies neighbouring members at once, `shuffle.rs`
//! moves words in registers as `plan.rs` says, and `wide.rs` picks AVX2 at run time. `store.rs` has
//! the few paths that only a debug build takes. CI tests both builds, and the optimised one
//! also on an emulated processor that has no AVX2.

#![allow(missing_docs, reason = "public for generated code only")]

// It comes first, since the others use the macros of its `bytes.rs`.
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
