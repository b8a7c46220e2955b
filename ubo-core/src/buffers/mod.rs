//! GL buffers that hold blocks. The `unsafe` here only passes GL's promise on, but for the casts in `lend.rs`.

#[macro_use]
mod handles;

mod arena;
mod dynamic;
mod frame;
mod single;
mod storage;
mod stream;
mod uniform;

// Rustdoc lists methods in the order of their modules, and these are the least often needed.
mod lend;

pub use arena::{ArenaSlot, UniformArena};
pub use dynamic::DynamicBuffer;
pub use storage::StorageBuffer;
pub use stream::UniformStream;
pub use uniform::UniformBuffer;
