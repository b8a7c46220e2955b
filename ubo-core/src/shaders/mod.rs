//! The blocks of a whole shader, and the checks of structs against them.

#![forbid(unsafe_code)]

mod blocks;
#[cfg(feature = "__reader")]
mod readers;
#[cfg(feature = "glsl")]
mod source;

pub use blocks::ShaderBlocks;
