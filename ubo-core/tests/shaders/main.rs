//! The tests that read or write a shader's declarations, and pack nothing.

#[path = "../common/mod.rs"]
mod common;

mod glsl_output;
mod shader_reader;
mod side_by_side;
mod wgsl_blocks;
