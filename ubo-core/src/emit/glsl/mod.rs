//! Writes GLSL declarations in two steps. `block.rs` turns a struct or a schema into one common
//! form, and `writer.rs` spells that out. The writer asks `version.rs` what the chosen version of
//! GLSL can say, and `names.rs` which names are reserved. `declarations.rs` has the public builder,
//! [`Glsl`].

mod block;
mod declarations;
mod names;
mod version;
mod writer;

pub use declarations::Glsl;
pub use version::GlslVersion;
