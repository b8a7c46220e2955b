//! The public buffer types. Each owns a GL buffer, packs values into it, and binds it.
//!
//! | type | file | holds | is built on |
//! | --- | --- | --- | --- |
//! | `UniformBuffer` | `uniform` | one value of a uniform block | `single` |
//! | `StorageBuffer` | `storage` | one value of a storage block | `single` |
//! | `UniformStream` | `stream` | a frame's values of one block | `frame` |
//! | `UniformArena` | `arena` | a frame's values of any blocks | `frame` |
//! | `DynamicBuffer` | `dynamic` | a block that has no struct | |
//!
//! `handles` has macros for the methods that several of these share, and `lend` changes the
//! lifetime of a struct that borrows. Apart from the casts in `lend`, each `unsafe` block here only
//! calls GL, and needs only a current context that owns the handles.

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
