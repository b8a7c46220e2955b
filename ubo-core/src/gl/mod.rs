//! The edge of the crate: programs and buffers of a GL context, behind [`Driver`].
//!
//! Each `unsafe fn` here has the rule of the public API: the context is current, and the handles
//! are its own.

mod buffer;
mod context;
mod driver;
#[cfg(any(feature = "glow-016", feature = "glow-017", feature = "glow-018"))]
mod glow;
mod layouts;
mod limits;
mod missing;
mod names;
mod program;
#[cfg(not(target_family = "wasm"))]
mod raw;
mod shader_blocks;

pub(crate) use buffer::{Buffer, Usage};
pub use context::GlContext;
pub(crate) use driver::Driver;
pub(crate) use limits::Limits;
pub(crate) use program::Program;
#[cfg(not(target_family = "wasm"))]
pub use raw::RawGl;
