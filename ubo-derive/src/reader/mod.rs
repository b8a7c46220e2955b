//! Reads the blocks of a shader file, as people really write them: `lex`, then `preprocess` (with
//! `macros`), then `scan` (with `members`). `evaluate` serves both `#if` and array lengths.
//!
//! It depends on `std` alone, so that tests and the fuzzer can include it by path.

mod declarations;
mod evaluate;
mod lex;
mod macros;
mod members;
mod preprocess;
mod scan;

use std::path::{Path, PathBuf};

pub use declarations::*;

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
pub type Result<T> = std::result::Result<T, String>;

/// Where files come from.
pub trait Files {
    /// The one name of the regular file at `path`, if there is one.
    fn locate(&self, path: &Path) -> Option<PathBuf>;
    /// At most `limit` bytes of a file that was located.
    fn load(&mut self, file: &Path, limit: usize) -> std::io::Result<Vec<u8>>;
}

/// The files under a folder. It remembers which were read.
pub struct Disk {
    pub root: PathBuf,
    pub loaded: Vec<PathBuf>,
}

impl Files for Disk {
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        self.root.join(path).canonicalize().ok().filter(|file| file.is_file())
    }

    fn load(&mut self, file: &Path, limit: usize) -> std::io::Result<Vec<u8>> {
        use std::io::Read;
        let mut bytes = Vec::new();
        std::fs::File::open(file)?.take(limit as u64).read_to_end(&mut bytes)?;
        self.loaded.push(file.into());
        Ok(bytes)
    }
}

/// Reads the shader at `path`, as if the host had put `defines` before its first line.
pub fn read(
    files: &mut dyn Files,
    path: &str,
    defines: &[(String, String)],
    include_dirs: &[String],
) -> Result<Shader> {
    scan::scan(path, preprocess::run(files, path, defines, include_dirs)?)
}
