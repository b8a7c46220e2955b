//! GLSL declarations from derived structs.

#![forbid(unsafe_code)]

use std::string::String;
use std::vec::Vec;

use super::{StorageBlock, UniformBlock};
use crate::error::Error;
use crate::glsl::{self, Block, GlslVersion};
use crate::pack::{Derived, type_of};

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

impl Glsl {
    /// Starts with no blocks.
    pub fn new(version: GlslVersion) -> Glsl {
        Glsl { version, blocks: Vec::new() }
    }

    /// Adds a uniform block.
    pub fn uniform<T: UniformBlock>(self) -> Glsl {
        self.block::<T>()
    }

    /// Adds a storage block.
    pub fn storage<T: StorageBlock>(self) -> Glsl {
        self.block::<T>()
    }

    fn block<T: Derived>(mut self) -> Glsl {
        self.blocks.push(Block { ty: type_of::<T>(), options: T::__UBO_OPTIONS });
        self
    }

    /// The declarations, each struct once and before its use, with no `#version` line. `binding` is
    /// left out where the version lacks it. If a block has 64-bit integers, the text starts with
    /// the `#extension` line for them, so put it before any other declaration.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) for anything else that the version cannot say,
    /// and [`InvalidName`](crate::ErrorKind::InvalidName) for a name that is reserved or taken twice.
    pub fn finish(self) -> Result<String, Error> {
        glsl::write(self.version, &self.blocks)
    }
}
