//! Reads the uniform and storage blocks out of GLSL, WGSL and SPIR-V, for
//! [ubo-core](https://docs.rs/ubo-core) and its macros. Depend on that crate: nothing here is
//! stable.
//!
//! A file, a text or a module goes in, with the options of the program that compiles it. A `Shader`
//! comes out, which has an `Entry` for each block: its names, its binding, and either its members
//! with their offsets or the reason why that one block cannot be read.
//!
//! | step | files |
//! | --- | --- |
//! | get the source | `read` picks the reader; `options`, `files` and `disk` feed it |
//! | read one language | `glsl`, `wgsl` and `spirv`, with `expr` for constant expressions |
//! | check and lay out the members | `tree` has the types; then `valid`, `placing` and `block` |
//! | hold the result | `shader`, `entry` and `location`; `usage` tells what is padding |
//! | find what a Rust struct stands for | `find`, `search`, `struct_uses` and `wrapper` |
//! | prepare a comparison with that struct | `outline`, `mirror` and `portability` |
//! | say what went wrong | `fault`, and `absence` for a block that is not there |
//!
//! Without the feature `reader`, only what ubo-core needs for a GL driver's blocks and for Rust
//! structs is built.

#![doc(hidden)]
#![forbid(unsafe_code)]
#![cfg_attr(
    all(feature = "reader", not(any(feature = "glsl", feature = "spirv", feature = "wgsl"))),
    allow(dead_code, unused_variables, reason = "an audit of GL programs reads no language")
)]

// The modules are grouped roughly from the bottom up. tests/architecture checks that no files
// import one another.
mod fault;
mod location;
mod tree;
mod usage;

mod mirror;

mod entry;
mod find;
mod outline;
mod portability;
mod wrapper;

#[cfg(feature = "reader")]
#[cfg_attr(not(any(feature = "glsl", feature = "wgsl")), allow(dead_code, reason = "for text"))]
mod files;
#[cfg(feature = "reader")]
mod options;

#[cfg(feature = "reader")]
mod absence;
#[cfg(feature = "reader")]
mod block;
#[cfg(feature = "reader")]
mod disk;
#[cfg(feature = "reader")]
mod expr;
#[cfg(feature = "reader")]
#[cfg_attr(not(any(feature = "glsl", feature = "wgsl")), allow(dead_code, reason = "for text"))]
mod placing;
#[cfg(feature = "reader")]
mod search;
#[cfg(feature = "reader")]
mod shader;
#[cfg(feature = "reader")]
mod struct_uses;
#[cfg(feature = "reader")]
mod valid;

#[cfg(feature = "glsl")]
mod glsl;
#[cfg(feature = "spirv")]
mod spirv;
#[cfg(feature = "wgsl")]
mod wgsl;

#[cfg(feature = "reader")]
mod read;

pub use entry::{Entry, Key};
pub use fault::{Cures, Fault, FaultKind, Result};
pub use find::{Hit, Rank, Selection, Wanted, find, not_found, several_push_constants};
pub use location::Location;
pub use outline::{Counterpart, OutlineTables};
pub use portability::Holder;
pub use tree::{Declaration, Declared, Handle, Record, Spacing};
pub use usage::Usage;
pub use wrapper::{Body, bodies};
#[cfg(feature = "reader")]
pub use {
    block::DeclaredBlock,
    disk::Disk,
    files::{Files, ImportPaths, Input},
    options::{Constant, ReadOptions},
    read::{language_of, read, read_bytes, read_file, read_path},
    search::Search,
    shader::{Shader, SwitchedOff},
    valid::limits,
};

/// The names from `std` that most files of the GLSL and SPIR-V readers use.
#[cfg(any(feature = "glsl", feature = "spirv"))]
mod prelude {
    pub use std::collections::{BTreeMap, BTreeSet};
    pub use std::sync::Arc;
}
