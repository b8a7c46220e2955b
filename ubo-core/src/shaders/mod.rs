//! The blocks of a whole shader, and the checks of structs against them.

#![forbid(unsafe_code)]

mod blocks;
#[cfg(feature = "__reader")]
mod reader;
#[cfg(feature = "glsl")]
mod source;

pub use blocks::ShaderBlocks;
#[cfg(feature = "__reader")]
pub use reader::ShaderReader;
