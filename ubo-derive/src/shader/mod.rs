//! What the macros do with shader files.

mod bytes;
mod compare;
mod describe;
mod files;
mod include;
mod memory;
mod program;
mod rust_names;
mod rust_types;
mod target;

pub use bytes::compare_bytes;
pub use compare::compare;
pub use include::include_blocks;
