//! Blocks that no struct mirrors. They have no packer of their own: a path is matched with a Rust
//! type as a whole block is, and the kernel does the rest.

#![forbid(unsafe_code)]

// Rustdoc lists `DynamicBlock`'s methods in the order of these modules.
mod block;
mod builder;
mod changes;
mod field;
mod keys;
mod numbers;
mod reshape;
mod scalars;
mod undo;
mod values;

pub use block::DynamicBlock;
pub use builder::SchemaBuilder;
pub(crate) use changes::{Unsent, Upload};
pub use field::DynamicField;
pub use values::DynamicValue;
