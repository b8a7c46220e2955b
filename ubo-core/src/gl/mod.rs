//! The edge of the crate: programs and buffers of a GL context.

mod adapter;
mod buffer;
mod limits;
mod program;
mod storage;
mod stream;
mod uniform;

pub use adapter::GlContext;
pub(crate) use program::Program;
pub use storage::StorageBuffer;
pub use stream::UniformStream;
pub use uniform::UniformBuffer;
