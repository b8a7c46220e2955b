//! GL buffers that hold blocks. Apart from the casts in `lend.rs`, each `unsafe` block here calls
//! GL, and needs only a current context that owns the handles.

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
