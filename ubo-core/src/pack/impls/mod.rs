//! The implementations of `Pack` for all types but derived structs.

pub(super) mod as_glsl;
mod convert;
mod counts;
mod lists;
mod math;
mod pointers;
pub(super) mod primitives;
mod tails;
