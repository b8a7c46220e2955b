//! Checks that need real types and numbers, so they run in constants and not in the macro.

#![allow(missing_docs, reason = "public for generated code only")]

mod offset;
mod shader;

pub use offset::check_offset;
pub use shader::{Comparison, check_binding};
