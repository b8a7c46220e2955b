//! What each API demands of the buffer for a block.

use crate::{BlockKind, Language};

/// What runs a shader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    OpenGl,
    Vulkan,
    Wgpu,
}

impl Api {
    pub const fn of(language: Language, is_vulkan: bool) -> Api {
        match language {
            Language::Wgsl => Api::Wgpu,
            Language::Glsl if !is_vulkan => Api::OpenGl,
            Language::Glsl | Language::SpirV => Api::Vulkan,
        }
    }

    /// The least buffer that the API takes for a block, or 0 if it takes any that has the members.
    /// `buffer` is the size that ubo or a driver gives the block, and `in_wgsl` that of its type.
    pub const fn least_buffer(self, kind: BlockKind, buffer: usize, in_wgsl: usize) -> usize {
        match (self, kind) {
            (Api::Wgpu, _) => in_wgsl,
            (Api::OpenGl, BlockKind::Uniform) => buffer,
            (Api::OpenGl | Api::Vulkan, _) => 0,
        }
    }
}
