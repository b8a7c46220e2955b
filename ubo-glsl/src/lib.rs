//! The shader reader of [ubo-core](https://docs.rs/ubo-core). Depend on that crate: nothing here is
//! stable, and it changes with any release.

// The stages are `lex`, then `preprocess` (with `conditionals`, `includes` and `macros`), then `scan`
// (with `qualifiers`, `members` and `constants`). `evaluate` serves both `#if` and array lengths.
// `doubts` reads a shader again, to see whether a block rests on something that had to be guessed.

#![doc(hidden)]
// Cargo builds this crate for the target whenever ubo-core has `glsl`, even without `std`.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod conditionals;
mod constants;
mod declarations;
mod doubts;
mod evaluate;
mod functions;
mod includes;
mod lex;
mod macros;
mod members;
mod preprocess;
mod qualifiers;
mod scan;
mod types;
mod value;

pub use declarations::{Block, Declared, Location, Member, Packing, Shader, Struct};
pub use doubts::Doubt;
pub use types::{Base, Scalar};

/// What `std` would have brought.
mod prelude {
    pub use alloc::collections::{BTreeMap, BTreeSet};
    pub use alloc::rc::Rc;
    pub use alloc::string::{String, ToString};
    pub use alloc::vec::Vec;
    pub use alloc::{format, vec};
}
use prelude::*;

/// Each is far above real use. They keep a wrong file from hanging or crashing the compiler.
mod limits {
    /// Bytes of a shader and its includes together.
    pub const SOURCE_BYTES: usize = 4 << 20;
    /// Tokens read, counting a file again each time it is included.
    pub const TOKENS: usize = 4 << 20;
    pub const INCLUDES: usize = 16_384;
    pub const INCLUDE_DEPTH: usize = 64;
    /// Tokens that macros take and make.
    pub const EXPANSION: usize = 1 << 20;
    /// Of `#if`, of macro calls inside arguments, and of parentheses and operators.
    pub const NESTING: usize = 256;
    /// Of structs and array levels together. Constants are evaluated at most 128 calls deep.
    pub const TYPE_NESTING: usize = 32;
    /// Members of a block, counting a struct's again for each member of its type.
    pub const MEMBERS: usize = 16_384;
    /// Scalars of a block. With all padding it stays within the 2 GiB that GL can address.
    pub const SCALARS: usize = 1 << 26;
}

/// A message that names the cause, its place and the cure.
pub type Result<T> = core::result::Result<T, String>;

/// Where files come from.
pub trait Files {
    /// The one name of the regular file at `path`, if there is one.
    fn locate(&self, path: &str) -> Option<String>;
    /// At most `limit` bytes of a file that was located.
    fn load(&mut self, file: &str, limit: usize) -> Result<Vec<u8>>;
}

/// What the program that compiles the shader adds to it.
#[derive(Default)]
pub struct Host<'a> {
    /// Macros that come before the first line.
    pub defines: &'a [(String, String)],
    pub include_dirs: &'a [String],
    pub is_vulkan: bool,
}

/// Reads the shader at `path`.
pub fn read(files: &mut dyn Files, path: &str, host: &Host<'_>) -> Result<Shader> {
    let file = files.locate(path).ok_or_else(|| {
        format!("there is no shader file {path:?}: paths start at the folder of your Cargo.toml")
    })?;
    let mut sources = includes::Sources::new(Some(files));
    let root = sources.open(path, file)?;
    doubts::read(&mut sources, &root, host)
}

/// Reads a shader that is all in `text`. Its messages need [`reword_for_text`].
pub fn read_text(text: &str) -> Result<Shader> {
    let mut sources = includes::Sources::new(None);
    let root = sources.add("", String::new(), text.as_bytes())?;
    doubts::read(&mut sources, &root, &Host::default())
}

/// Messages name an option of the macros as their cure, and a text has no options.
pub fn reword_for_text(message: &str) -> String {
    message.replace("`defines(...)`", "a `#define` in the text")
}
