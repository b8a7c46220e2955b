//! The public ways to turn a struct into a block's bytes, and back. They need no GL. The code in
//! `pack` does the writing, and these files decide which offsets it writes at.
//!
//! If a struct declares a constant layout such as std140, its offsets are known while compiling.
//! Otherwise they are in a table that was made at run time, by matching the struct with a program
//! or a shader.
//!
//! | offsets | file | has |
//! | --- | --- | --- |
//! | constant | `fixed`, `elements` | [`Block`] for one value, and [`Elements`] for a slice of them |
//! | in a table | `table`, `properties` | `Layout`, the ways to make one, and what it tells |
//! | | `whole`, `parts` | writing and reading a whole value, and one part of it |
//! | | `staging` | sending a part to a buffer, and fetching one |
//! | | `batch` | `BlockBatch`, which puts many values into one string of bytes |
//!
//! `checked` has the bound for the types that can be checked against a shader.

#[cfg(feature = "std")]
mod batch;
mod checked;
mod elements;
mod fixed;

// Rustdoc lists `Layout`'s methods in the order of these modules.
#[cfg(feature = "std")]
mod table;

#[cfg(feature = "std")]
mod properties;

#[cfg(feature = "std")]
mod whole;

#[cfg(feature = "std")]
mod parts;
#[cfg(feature = "std")]
mod staging;

pub use checked::{Checked, IsPacked, NotPacked};
pub use elements::Elements;
pub use fixed::{Block, array_size};
#[cfg(feature = "std")]
pub(crate) use staging::{count_bytes, stage};
#[cfg(feature = "std")]
pub use {batch::BlockBatch, table::Layout};
