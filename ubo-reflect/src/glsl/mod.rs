//! The GLSL reader. It takes a shader's text and the host's options (the host is the Rust program
//! that compiles the shader), and gives a [`Shader`]: each block with its members and their
//! offsets, or with the reason why those cannot be known.
//!
//! One *reading* of the shader has three stages:
//!
//! 1. `lex` splits each file into lines of tokens.
//! 2. `preprocess` follows the directives and expands the macros, which leaves one list of tokens.
//! 3. `scan` finds the constants, structs and blocks in that list, and skips function bodies.
//!
//! The text does not always settle what a block holds:
//!
//! ```glsl
//! uniform Sky {
//! #ifdef FOG
//!     float density;
//! #endif
//!     vec4 color;
//! };
//! ```
//!
//! If the options do not mention `FOG`, the host may still define it. The reading assumes that it
//! does not, and records that assumption (`guess`). `doubts` then reads the shader again with the
//! assumption reversed. `Sky` comes out differently, so it becomes an error that names `FOG`.
//!
//! `expr` evaluates constant expressions for both `#if` and declarations, `errors` has the
//! messages, and `limits` bounds the work.

mod doubts;
mod errors;
mod expr;
mod guess;
mod lex;
mod limits;
mod preprocess;
mod scan;

use crate::{Files, Input, ReadOptions, Result, Shader};

/// Reads the shader `input`. A problem that concerns only one block is kept in that block's entry,
/// and does not fail the whole shader.
pub(crate) fn read(
    files: &mut dyn Files,
    input: Input<'_>,
    options: &ReadOptions,
) -> Result<Shader> {
    doubts::read(&mut preprocess::GlslFiles::new(files, input, options)?)
}
