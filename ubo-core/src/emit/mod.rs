//! Writes declarations for shaders, from structs and schemas.

#![forbid(unsafe_code)]

mod glsl;
mod wgsl;

pub use glsl::{Glsl, GlslVersion};
pub use wgsl::Wgsl;
