//! GLSL declarations from derived structs.

mod names;
mod version;
mod writer;

use std::string::String;
use std::vec::Vec;

pub use version::GlslVersion;

use crate::block::{Options, StorageBlock, Struct, UniformBlock, type_of};
use crate::describe::Type;
use crate::error::Error;

/// Writes the GLSL declarations of blocks, so that a shader need not repeat them.
///
/// ```
/// use ubo_core::{Glsl, GlslVersion, UniformBlock};
///
/// #[derive(UniformBlock)]
/// #[ubo(instance = "fog", binding = 1)]
/// struct Fog { color: [f32; 3], density: f32 }
///
/// assert_eq!(
///     Glsl::new(GlslVersion::Core(450)).uniform::<Fog>().finish()?,
///     "layout(std140, binding = 1) uniform Fog {\n    vec3 color;\n    float density;\n} fog;\n",
/// );
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "call `finish` to get the text"]
pub struct Glsl {
    version: GlslVersion,
    blocks: Vec<Block>,
}

#[derive(Clone, Copy, Debug)]
struct Block {
    ty: &'static Type,
    options: Options,
    storage: bool,
}

impl Glsl {
    /// Starts with no blocks.
    pub fn new(version: GlslVersion) -> Glsl {
        Glsl { version, blocks: Vec::new() }
    }

    /// Adds a uniform block.
    pub fn uniform<T: UniformBlock>(self) -> Glsl {
        self.block::<T>(false)
    }

    /// Adds a storage block.
    pub fn storage<T: StorageBlock>(self) -> Glsl {
        self.block::<T>(true)
    }

    fn block<T: Struct>(mut self, storage: bool) -> Glsl {
        self.blocks.push(Block { ty: type_of::<T>(), options: T::__UBO_OPTIONS, storage });
        self
    }

    /// The declarations, each struct once and before its use, with no `#version` line. `binding` is
    /// left out where the version lacks it.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) for anything else that the version cannot say,
    /// and [`InvalidName`](crate::ErrorKind::InvalidName) for a name that is reserved or taken twice.
    pub fn finish(self) -> Result<String, Error> {
        self.version.check()?;
        writer::write(self.version, &self.blocks)
    }
}
