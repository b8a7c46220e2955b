//! Writes WGSL declarations from Rust structs. `declarations.rs` has the public builder, [`Wgsl`],
//! which collects the variables to declare. `writer.rs` spells out each with its structs, and asks
//! `names.rs` which names are reserved.

mod declarations;
mod names;
mod writer;

pub use declarations::Wgsl;
