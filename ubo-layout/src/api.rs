//! How large a buffer each graphics API demands for a block.
//!
//! A buffer that holds every member may still be too short: OpenGL and wgpu want the padding at the
//! end of some blocks too. `MatchesShader` asks here, so that it can refuse a struct whose size the
//! API would refuse.

use crate::{BlockKind, Language};

/// The graphics API that runs a shader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    OpenGl,
    Vulkan,
    Wgpu,
}

impl Api {
    /// The API for a shader in `language`. `is_vulkan` says that GLSL is written for Vulkan.
    pub const fn of(language: Language, is_vulkan: bool) -> Api {
        match language {
            Language::Wgsl => Api::Wgpu,
            Language::Glsl if !is_vulkan => Api::OpenGl,
            Language::Glsl | Language::SpirV => Api::Vulkan,
        }
    }

    /// The smallest buffer that the API takes for a block, or 0 if it takes any that holds the
    /// members. `buffer` is the size that ubo or a driver gives the block, and `in_wgsl` is the
    /// size of the block's type in WGSL.
    pub const fn least_buffer(self, kind: BlockKind, buffer: usize, in_wgsl: usize) -> usize {
        match (self, kind) {
            (Api::Wgpu, _) => in_wgsl,
            (Api::OpenGl, BlockKind::Uniform) => buffer,
            (Api::OpenGl | Api::Vulkan, _) => 0,
        }
    }
}
