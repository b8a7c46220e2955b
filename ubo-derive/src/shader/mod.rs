//! What the macros do with shader files: compare a struct with one, or generate structs from one.
//! ubo-reflect does the parsing.
//!
//! | files | job |
//! | --- | --- |
//! | `files`, `cache` | Read the files, and have Cargo rebuild when one changes. |
//! | `target` | Finds the block or struct that a Rust struct stands for. |
//! | `describe` | Writes a shader's block as a constant, for ubo-core to compare. |
//! | `bytes` | Checks a struct that derives `MatchesShader`. |
//! | `compare`, `pairing` | Check a struct that ubo packs. |
//! | `include`, `program` | Parse `include_blocks!`, and pick its blocks. |
//! | `structs`, `rust_names`, `rust_types` | Write the structs for those blocks. |

mod bytes;
mod cache;
mod compare;
mod describe;
mod files;
mod include;
mod pairing;
mod program;
mod rust_names;
mod rust_types;
mod structs;
mod target;

pub use bytes::compare_bytes;
pub use compare::compare;
pub use include::include_blocks;
