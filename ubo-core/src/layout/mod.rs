//! A struct's bytes: under its constant layout, or under a table that was matched with a shader.

#[cfg(feature = "std")]
mod batch;
mod checked;
mod elements;
mod fixed;
#[cfg(feature = "std")]
mod parts;
#[cfg(feature = "std")]
mod table;

pub use checked::{Checked, IsPacked, NotPacked};
pub use elements::Elements;
pub use fixed::{Block, array_size};
#[cfg(feature = "std")]
pub(crate) use parts::{count_bytes, stage};
#[cfg(feature = "std")]
pub use {batch::BlockBatch, table::Layout};
