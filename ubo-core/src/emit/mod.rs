//! Writes the declarations of blocks as shader text, so that a shader need not repeat what a Rust
//! struct says. The user puts the text before the rest of the shader.
//!
//! `glsl` writes GLSL from structs and from schemas, and `wgsl` writes WGSL from structs. Both
//! refuse a block that the language cannot declare with the very offsets at which ubo packs it.

#![forbid(unsafe_code)]

mod glsl;
mod wgsl;

pub use glsl::{Glsl, GlslVersion};
pub use wgsl::Wgsl;
