//! The edge of the crate: programs and buffers of a GL context, behind [`Driver`].
//!
//! Each `unsafe fn` here has the rule of the public API: the context is current, and the handles
//! are its own.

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
mod names;
mod program;
#[cfg(not(target_family = "wasm"))]
mod raw;
mod shader_blocks;
#[cfg(any(feature = "glow-016", feature = "glow-017", feature = "glow-018"))]
#[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
mod webgl;

pub use bindings::check_bindings;
pub(crate) use buffer::{Buffer, Usage};
pub(crate) use contents::Contents;
pub use context::GlContext;
pub(crate) use driver::{CAN_MAP, Driver};
pub(crate) use limits::Limits;
#[cfg(not(target_family = "wasm"))]
pub use raw::RawGl;
