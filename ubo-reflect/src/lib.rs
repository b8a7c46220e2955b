//! What the shader readers of [ubo-core](https://docs.rs/ubo-core) have in common: the tree that each
//! one yields, and the rules that place its members. Depend on that crate: nothing here is stable.

#![doc(hidden)]
#![forbid(unsafe_code)]

extern crate alloc;

mod block;
#[cfg(any(feature = "glsl", feature = "wgsl"))]
mod expr;
pub mod files;
pub mod rules;
mod shader;
mod structs;
mod types;

#[cfg(feature = "glsl")]
pub mod glsl;
#[cfg(feature = "spirv")]
pub mod spirv;
#[cfg(feature = "wgsl")]
pub mod wgsl;

pub use block::{Block, Kind};
pub use shader::{Constant, Declared, Doubt, Language, Shader, SwitchedOff};
pub use structs::{Base, Location, Member, Place, Struct};
pub use types::{Packing, Scalar};

/// What `std` would have brought.
pub mod prelude {
    pub use alloc::collections::{BTreeMap, BTreeSet};
    /// A tree may go to another thread, wherever there are threads.
    #[cfg(not(target_has_atomic = "ptr"))]
    pub use alloc::rc::Rc as Arc;
    pub use alloc::string::{String, ToString};
    #[cfg(target_has_atomic = "ptr")]
    pub use alloc::sync::Arc;
    pub use alloc::vec::Vec;
    pub use alloc::{format, vec};
}

/// Each is far above real use. They keep a wrong file from hanging or crashing the compiler.
pub mod limits {
    /// Of structs and array levels together. Constants are evaluated at most 128 calls deep.
    pub const TYPE_NESTING: usize = 32;
    /// Members of a block, counting a struct's again for each member of its type.
    pub const MEMBERS: usize = 16_384;
    /// Scalars of a block.
    pub const SCALARS: usize = 1 << 26;
    /// Bytes of a block: what GL can address.
    pub const BYTES: usize = i32::MAX as usize & !15;
}

/// Starts the message for a block that is well formed, but that compilers lay out differently.
pub const DISPUTED: &str = "compilers disagree: ";

/// A message that names the cause, its place and the cure.
pub type Result<T> = core::result::Result<T, prelude::String>;
