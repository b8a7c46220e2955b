//! Writes WGSL declarations from descriptions.

mod declarations;
mod names;
mod writer;

pub use declarations::Wgsl;
