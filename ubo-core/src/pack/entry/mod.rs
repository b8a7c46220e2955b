//! The ways in: the safe functions through which the rest of the crate uses the kernel.
//!
//! Each keeps the invariant Entry of `pack/mod.rs` in the same steps. A write measures the value's
//! lists, compares the length of the bytes with all that the visit can touch, and then visits. A
//! read finds how many elements the bytes hold, and visits fresh memory for the value.
//!
//! | way in | what it writes or reads |
//! | --- | --- |
//! | `fixed.rs` | A whole block, under constant rules. |
//! | `elements.rs` | A slice of blocks, as an array under constant rules. |
//! | `table.rs` | A whole block, under a table. |
//! | `part.rs` | The part of a block that a `field!` path names, under a table. |
//! | `located.rs` | One value in a block that has no struct. |
//!
//! They share `measured.rs` (a value whose lists fit), `destination.rs` (the memory that a write
//! fills), and `build.rs` and `fetch.rs` (the memory that a read fills).

mod build;
pub(super) mod destination;
pub(super) mod elements;
#[cfg(feature = "std")]
pub(super) mod fetch;
pub(super) mod fixed;
#[cfg(feature = "std")]
pub(super) mod located;
pub(super) mod measured;
#[cfg(feature = "std")]
pub(super) mod part;
#[cfg(feature = "std")]
pub(super) mod table;
