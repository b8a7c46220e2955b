//! A shader's blocks as [ubo-core](https://docs.rs/ubo-core) and its macros see them: the tree of
//! types, the rule that finds a block, and a reader for each language. Depend on that crate:
//! nothing here is stable.

#![doc(hidden)]
#![forbid(unsafe_code)]
#![cfg_attr(
    all(feature = "reader", not(any(feature = "glsl", feature = "spirv", feature = "wgsl"))),
    allow(dead_code, unused_variables, reason = "an audit of GL programs reads no language")
)]

// Each module imports only those above it. tests/architecture.rs checks that.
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
mod block;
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
    files::{Disk, Files, ImportPaths, Input},
    options::{Constant, ReadOptions},
    read::{language_of, read, read_bytes, read_file, read_path},
    search::Search,
    shader::{Shader, SwitchedOff},
    valid::limits,
};

/// What most files of the readers use.
#[cfg(any(feature = "glsl", feature = "spirv"))]
mod prelude {
    pub use std::collections::{BTreeMap, BTreeSet};
    pub use std::sync::Arc;
}
