//! What users call. The `unsafe` here only passes GL's promise on, but for the casts in `lend.rs`.

#[cfg(feature = "std")]
#[macro_use]
mod handles;

#[cfg(feature = "std")]
mod arena;
#[cfg(feature = "std")]
mod batch;
mod blocks;
mod fixed;
#[cfg(feature = "std")]
mod frame;
#[cfg(feature = "std")]
mod glsl;
#[cfg(feature = "std")]
mod layout;
#[cfg(feature = "std")]
mod lend;
mod macros;
#[cfg(feature = "std")]
mod parts;
#[cfg(feature = "std")]
mod programs;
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

pub use blocks::{Std140, StorageBlock, UniformBlock};
pub use fixed::{Block, array_size};
#[cfg(feature = "std")]
pub use {
    arena::{ArenaSlot, UniformArena},
    batch::BlockBatch,
    glsl::Glsl,
    layout::Layout,
    storage::StorageBuffer,
    stream::UniformStream,
    uniform::UniformBuffer,
};
