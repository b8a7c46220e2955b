//! The two macros that read shader files.

mod compare;
mod describe;
mod files;
mod include;
mod program;
mod rust_names;
mod rust_types;
mod target;

pub use compare::compare;
pub use include::include_blocks;
