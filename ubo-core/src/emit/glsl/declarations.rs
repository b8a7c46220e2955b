//! [`Glsl`], the public builder of GLSL declarations. It collects blocks from derived structs and
//! from schemas, and `finish` has `writer.rs` spell them out. A block that GLSL cannot declare is
//! kept as its error until then, so that the calls can be chained.

#![forbid(unsafe_code)]

use std::string::String;
use std::vec::Vec;

use super::{block::BlockToDeclare, version::GlslVersion, writer};
use crate::derives::{StorageBlock, UniformBlock};
use crate::error::Error;
use crate::pack::{Derived, type_of};
use crate::schema::Schema;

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
    blocks: Vec<Result<BlockToDeclare, Error>>,
}

impl Glsl {
    /// Starts with no blocks.
    pub fn new(version: GlslVersion) -> Glsl {
        Glsl { version, blocks: Vec::new() }
    }

    /// Adds a uniform block.
    pub fn uniform<T: UniformBlock>(self) -> Glsl {
        self.block::<T>(type_of::<T>().name())
    }

    /// Adds a storage block.
    ///
    /// ```
    /// use ubo_core::{Glsl, GlslVersion, StorageBlock};
    ///
    /// #[derive(StorageBlock)]
    /// #[ubo(layout = "std430")]
    /// struct Samples { values: Vec<f32> }
    ///
    /// assert_eq!(
    ///     Glsl::new(GlslVersion::Core(430)).storage::<Samples>().finish()?,
    ///     "layout(std430) buffer Samples {\n    float values[];\n};\n",
    /// );
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn storage<T: StorageBlock>(self) -> Glsl {
        self.block::<T>(type_of::<T>().name())
    }

    /// Adds a uniform block that is called `name` in the shader, whatever the struct is called.
    ///
    /// ```
    /// use ubo_core::{Glsl, GlslVersion, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Light { color: [f32; 4] }
    ///
    /// let text = Glsl::new(GlslVersion::Core(330)).uniform_named::<Light>("Sun").finish()?;
    /// assert_eq!(text, "layout(std140) uniform Sun {\n    vec4 color;\n};\n");
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn uniform_named<T: UniformBlock>(self, name: &str) -> Glsl {
        self.block::<T>(name)
    }

    /// Adds a storage block that is called `name` in the shader, whatever the struct is called.
    ///
    /// ```
    /// use ubo_core::{Glsl, GlslVersion, StorageBlock};
    ///
    /// #[derive(StorageBlock)]
    /// #[ubo(layout = "std430")]
    /// struct Counter { hits: u32 }
    ///
    /// let text = Glsl::new(GlslVersion::Core(430)).storage_named::<Counter>("Visible").finish()?;
    /// assert_eq!(text, "layout(std430) buffer Visible {\n    uint hits;\n};\n");
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn storage_named<T: StorageBlock>(self, name: &str) -> Glsl {
        self.block::<T>(name)
    }

    fn block<T: Derived>(mut self, name: &str) -> Glsl {
        self.blocks.push(BlockToDeclare::of_struct(name, type_of::<T>(), T::__UBO_OPTIONS));
        self
    }

    /// Adds a block that has the very offsets of `schema`. If GLSL cannot say those,
    /// [`finish`](Self::finish) is [`Unsupported`](crate::ErrorKind::Unsupported). A struct whose
    /// name is not known is named after its member.
    ///
    /// ```
    /// use ubo_core::{Glsl, GlslVersion, Schema};
    ///
    /// let schema = Schema::std140("Material").typed("gloss", "float").finish()?;
    /// let text = Glsl::new(GlslVersion::Es(300)).schema(&schema).finish()?;
    /// assert_eq!(text, "layout(std140) uniform Material {\n    highp float gloss;\n};\n");
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn schema(mut self, schema: &Schema) -> Glsl {
        self.blocks.push(BlockToDeclare::of_schema(schema));
        self
    }

    /// The declarations, each struct once and before its use, with no `#version` line. Where the
    /// version lacks `binding`, that is left out, and `bind_layout` sets it. The text starts with
    /// the `#extension` lines that it needs, so put it before any other declaration.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) for anything else that the version cannot
    /// say, and [`InvalidName`](crate::ErrorKind::InvalidName) for a name that is reserved or taken
    /// twice.
    pub fn finish(self) -> Result<String, Error> {
        writer::write(self.version, self.blocks)
    }
}
