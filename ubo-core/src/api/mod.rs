//! What users call. The `unsafe` here only passes GL's promise on, but for the casts in `lend.rs`.

mod blocks;
mod fixed;
mod macros;

pub use blocks::{Std140, StorageBlock, UniformBlock};
pub use fixed::{Block, array_size};

#[cfg(feature = "std")]
#[macro_use]
mod handles;

#[cfg(feature = "std")]
mod arena;
#[cfg(feature = "std")]
mod batch;
#[cfg(feature = "std")]
mod dynamic;
#[cfg(feature = "std")]
mod frame;
#[cfg(feature = "std")]
mod glsl;
#[cfg(feature = "std")]
mod layout;
#[cfg(feature = "std")]
mod parts;
#[cfg(feature = "std")]
mod programs;
#[cfg(all(feature = "std", feature = "__reader"))]
mod readers;
#[cfg(feature = "std")]
mod shader_blocks;
#[cfg(feature = "std")]
mod single;
#[cfg(all(feature = "std", feature = "glsl"))]
mod source;
#[cfg(feature = "std")]
mod storage;
#[cfg(feature = "std")]
mod stream;
#[cfg(feature = "std")]
mod uniform;
#[cfg(feature = "std")]
mod wgsl;

// Rustdoc lists methods in the order of their modules, and these are the least often needed.
#[cfg(feature = "std")]
mod lend;

#[cfg(feature = "std")]
pub use {
    arena::{ArenaSlot, UniformArena},
    batch::BlockBatch,
    dynamic::DynamicBuffer,
    glsl::Glsl,
    layout::Layout,
    shader_blocks::ShaderBlocks,
    storage::StorageBuffer,
    stream::UniformStream,
    uniform::UniformBuffer,
    wgsl::Wgsl,
};
