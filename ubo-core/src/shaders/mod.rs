//! All the blocks of one shader or program, read once and then asked for by name. This is where a
//! user's struct meets a shader at run time.
//!
//! `blocks.rs` has [`ShaderBlocks`], which finds a block's schema or a struct's layout, and
//! `checks.rs` checks a struct against it. `reader.rs` has `ShaderReader`, which reads GLSL, WGSL
//! or SPIR-V with the host's options. `shortcuts.rs` and `source.rs` have the ways to read one with
//! no options. (A linked program's blocks are read in `gl/shader_blocks.rs`.)

#![forbid(unsafe_code)]

mod blocks;
mod checks;
#[cfg(feature = "__reader")]
mod reader;
#[cfg(any(feature = "glsl", feature = "spirv", feature = "wgsl"))]
mod shortcuts;
#[cfg(feature = "glsl")]
mod source;

pub use blocks::ShaderBlocks;
#[cfg(feature = "__reader")]
pub use reader::ShaderReader;
