//! The traits that the derives implement, and the macros that users call. The `unsafe` here only
//! passes GL's promise on.

mod macros;
mod traits;
#[cfg(feature = "std")]
mod uniform_layout;

pub use traits::{Std140, StorageBlock, UniformBlock};
