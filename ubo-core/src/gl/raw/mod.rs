//! A back end of function pointers alone.

mod context;
mod driver;
mod functions;

pub use context::RawGl;
