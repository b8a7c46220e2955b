//! A GL context with no window, and a way to read what a shader saw, for examples and tests.
//!
//! Each `unsafe fn` has glow's rule: the context is current, and the handles are its own.

#![allow(clippy::missing_safety_doc)]

#[cfg(not(target_family = "wasm"))]
mod context;
mod program;

#[cfg(not(target_family = "wasm"))]
pub use context::{Api, Headless, INSTALL};
pub use program::{link, link_probe, read_words};
