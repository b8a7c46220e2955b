//! Types, the layout rules, and places. It imports nothing from the crate.
//!
//! It has no `unsafe`, but the kernel relies on much of it. `pack/mod.rs` says on what.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "public for generated code only")]

mod options;
mod place;
#[cfg(feature = "std")]
mod placing;
mod rules;
mod scalar;
mod text;
mod types;

pub use options::{BlockKind, Language, Options, Qualifier};
pub(crate) use place::{Place, Shape};

pub(crate) use rules::{Extent, MAX_SIZE, round_up};
pub use rules::{Rules, Standard};
pub(crate) use scalar::Width;
pub use scalar::{Basic, Scalar};
pub(crate) use text::{Text, is_identifier, same_text};
pub use types::{ANY_LENGTH, Kind, Length, Member, Memory, Origin, Type};

/// Whether this is a build for browsers, where glow calls WebGL2. Under Emscripten it calls a C library.
pub const ON_THE_WEB: bool = cfg!(all(target_family = "wasm", not(target_os = "emscripten")));
