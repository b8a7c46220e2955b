//! The GLSL reader.

// Each module imports only those above it. tests/architecture.rs checks that.

// Text to lines of tokens.
mod lex;

// What a shader cannot tell about itself.
mod guess;

// Constant expressions, for `#if` and for array lengths alike.
mod expr;

// Lines of tokens to one list of them.
mod preprocess;

// Tokens to blocks.
mod scan;

// Reads a shader again, to see whether a block rests on a guess.
mod doubts;

use crate::files::FileError;
pub use crate::files::Files;
use crate::prelude::*;
use crate::{Constant, Result, Shader};

/// Each is far above real use. They keep a wrong file from hanging or crashing the compiler.
mod limits {
    /// Tokens read, counting a file again each time it is included.
    pub const TOKENS: usize = 4 << 20;
    pub const INCLUDES: usize = 16_384;
    pub const INCLUDE_DEPTH: usize = 64;
    /// Tokens that macros take and make.
    pub const EXPANSION: usize = 1 << 20;
    /// Of `#if`, of macro calls inside arguments, and of parentheses and operators.
    pub const NESTING: usize = 256;
    pub use crate::limits::{SCALARS, TYPE_NESTING};
}

/// What the program that compiles the shader adds to it.
#[derive(Default)]
pub struct Host<'a> {
    /// Macros that come before the first line.
    pub defines: &'a [(String, String)],
    pub include_dirs: &'a [String],
    pub is_vulkan: bool,
    pub specialized: &'a [(Constant, u32)],
}

/// Reads the shader at `path`.
pub fn read(files: &mut dyn Files, path: &str, host: &Host<'_>) -> Result<Shader> {
    let mut sources = preprocess::Sources::new(Some(files));
    let found = sources.loader.locate(path).ok_or_else(|| FileError::Missing(path.into()))?;
    let root = sources.open(found)?;
    doubts::read(&mut sources, &root, host)
}

/// Reads a shader that is all in `text`.
pub fn read_text(text: &[u8], specialized: &[(Constant, u32)]) -> Result<Shader> {
    let mut sources = preprocess::Sources::new(None);
    let text = sources.loader.decode("", text)?;
    let root = sources.add(String::new(), String::new(), &text)?;
    doubts::read(&mut sources, &root, &Host { specialized, ..Host::default() })
}
