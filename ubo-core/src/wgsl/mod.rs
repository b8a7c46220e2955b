//! Writes WGSL declarations from descriptions.

#![forbid(unsafe_code)]

mod names;
mod writer;

pub(crate) use writer::{Variable, write};
