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

use crate::files::Loader;
use crate::{Files, Input, Options, Shader};

// TEMPORARY, until this reader has its errors.rs.
type Result<T> = std::result::Result<T, String>;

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

pub(crate) fn read(
    files: &mut dyn Files,
    input: Input<'_>,
    options: &Options,
) -> crate::Result<Shader> {
    let (loader, found, text) = Loader::start(files, input, options)?;
    let mut sources = preprocess::Sources::new(loader);
    let root = sources.add(found.shown, found.file, &text)?;
    Ok(doubts::read(&mut sources, &root, options)?)
}
