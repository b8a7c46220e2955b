//! Checks that need real types and numbers, so they run in constants and not in the macro.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "public for generated code only")]

mod derives;
mod offset;
mod shader;

pub use derives::{Derives, Free, NoDerive};
pub use offset::{check_offset, ends};
pub use shader::{Comparison, require};
