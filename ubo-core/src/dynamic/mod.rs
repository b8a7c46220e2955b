//! Blocks that no struct mirrors. They have no packer of their own: a path is matched with a Rust type
//! as a whole block is, and the kernel does the rest.

#![forbid(unsafe_code)]

mod block;
mod builder;
mod changes;
mod field;
mod numbers;
mod reshape;
mod values;

pub use block::DynamicBlock;
pub use builder::SchemaBuilder;
pub(crate) use changes::Upload;
pub use field::DynamicField;
