//! Writes GLSL declarations from descriptions.

#![forbid(unsafe_code)]

mod names;
mod version;
mod writer;

pub use version::GlslVersion;
pub(crate) use writer::{Block, write};
