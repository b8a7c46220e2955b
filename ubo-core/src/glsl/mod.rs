//! Writes GLSL declarations from descriptions.

#![forbid(unsafe_code)]

mod block;
mod names;
mod version;
mod writer;

pub(crate) use block::Block;
pub use version::GlslVersion;
pub(crate) use writer::write;
