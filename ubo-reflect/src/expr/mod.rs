//! Constant expressions. GLSL and WGSL share the values, the operators and most built-in functions.
//! Each reader implements [`Parser`] to say what its literals and names mean.

#![cfg_attr(
    not(all(feature = "glsl", feature = "wgsl")),
    allow(dead_code, unused_imports, reason = "each reader needs a part")
)]

mod cause;
mod functions;
mod number;
mod parser;
mod value;

pub(crate) use cause::ExprCause;
pub(crate) use functions::{call, vector};
pub(crate) use number::{Number, NumberType};
pub(crate) use parser::{ExprContext, Parser};
pub(crate) use value::ExprValue;
