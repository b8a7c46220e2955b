//! Writes GLSL declarations from descriptions.

mod block;
mod declarations;
mod names;
mod version;
mod writer;

pub use declarations::Glsl;
pub use version::GlslVersion;
