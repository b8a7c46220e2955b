//! The traits that users get by deriving, and the macros that they call. The derives themselves are
//! in ubo-derive. The methods here are short: they hand a value to `pack`, or a program to `gl`.
//!
//! - `traits` has `UniformBlock`, `StorageBlock` and `Std140`.
//! - `uniform_layout` has the constructors of `Layout` that need those traits.
//! - `macros` has `field!` and `include_blocks!`. `example.frag` is the shader that the example of
//!   `include_blocks!` reads.
//!
//! The only `unsafe` here is that of methods which ask GL, and so need a current context.

mod macros;
mod traits;
#[cfg(feature = "std")]
mod uniform_layout;

pub use traits::{Std140, StorageBlock, UniformBlock};
