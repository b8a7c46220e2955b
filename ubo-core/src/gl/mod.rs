//! Everything that talks to OpenGL: asking a linked program about its blocks, and moving bytes into
//! and out of buffers. The rest of the crate works on layouts and bytes, with no GL.
//!
//! Unless it says otherwise, each `unsafe fn` here asks of its caller what the public API asks of
//! the user: the GL context is current on this thread, and the programs and buffers that are passed
//! belong to that context.
//!
//! - **Reaching GL.** `context` has the public trait [`GlContext`], which leads to a [`Driver`]
//!   (`driver`): the few GL calls that ubo makes. The *back ends* that implement it are `glow` and
//!   `raw`, and `webgl` helps `glow` in a browser. `names` has GL's constants, and `limits` the
//!   context's limits.
//! - **Programs.** `program` lists a program's blocks, `members` reads their offsets, and `find`
//!   looks a block up by name. `layouts` and `shader_blocks` build the public API on those.
//! - **Buffers.** `buffer` owns a GL buffer, and `transfers` moves its bytes.
//! - **`check_bindings`,** in `bindings`. `bound` asks which buffer is at a binding point, `labels`
//!   tells what that buffer holds, and `contents` compares that with a block.

mod bindings;
mod bound;
mod buffer;
mod contents;
mod context;
mod driver;
mod find;
#[cfg(any(feature = "glow-016", feature = "glow-017", feature = "glow-018"))]
mod glow;
mod labels;
mod layouts;
mod limits;
mod members;
mod names;
mod program;
#[cfg(not(target_family = "wasm"))]
mod raw;
mod shader_blocks;
mod transfers;
#[cfg(any(feature = "glow-016", feature = "glow-017", feature = "glow-018"))]
#[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
mod webgl;

pub use bindings::check_bindings;
pub(crate) use buffer::{BufferUsage, GlBuffer};
pub(crate) use contents::BufferContents;
pub use context::GlContext;
pub(crate) use driver::{CAN_MAP, Driver};
pub(crate) use limits::Limits;
#[cfg(not(target_family = "wasm"))]
pub use raw::RawGl;
