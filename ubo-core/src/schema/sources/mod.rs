//! Makes a `Schema` from each thing that can describe a block. (One more maker, for a list of
//! members, is `dynamic/builder.rs`.)
//!
//! | from | file |
//! | --- | --- |
//! | what a driver reports | `report.rs`, which has `names.rs` fold the flat names into a tree |
//! | a block that a reader found in GLSL, WGSL or SPIR-V | `shader.rs` |
//! | a Rust struct and its table of offsets | `rust.rs` |

mod names;
mod report;
mod rust;
#[cfg(feature = "__reader")]
mod shader;

pub(crate) use names::Repeat;
pub(crate) use report::Report;
#[cfg(feature = "audit")]
pub(crate) use shader::Surroundings;
