//! Evaluates constant expressions, such as the `2 * MAX_LIGHTS` of an array's length or the
//! condition of an `#if`. Tokens go in, and an [`ExprValue`] or an [`ExprCause`] comes out.
//!
//! GLSL and WGSL share the values, the operators and most built-in functions. Each of their readers
//! implements [`Parser`] to supply the tokens, and to say what its literals and names mean. The
//! SPIR-V reader uses only [`Number`].
//!
//! - `number` has scalars and their operators.
//! - `value` has vectors, arrays and structs.
//! - `functions` has constructors and built-in functions.
//! - `parser` has the grammar.
//! - `cause` has the reasons why an expression has no value.

#![cfg_attr(
    not(all(feature = "glsl", feature = "wgsl")),
    allow(dead_code, unused_imports, reason = "each reader needs only some of this")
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
