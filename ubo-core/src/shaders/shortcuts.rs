//! Makes [`ShaderBlocks`] from a shader's text or module in one call, for a shader that needs no
//! macros, includes or other options. Each method reads with a new [`ShaderReader`].

use super::blocks::ShaderBlocks;
use super::reader::ShaderReader;
use crate::error::Error;

impl ShaderBlocks {
    /// Reads the text that goes to `glShaderSource`, or to a compiler for Vulkan. It opens no file.
    /// Needs the feature `glsl`.
    ///
    /// ```
    /// let source = "layout(std140, binding = 2) uniform Fog { vec3 color; } fog;";
    /// let blocks = ubo_core::ShaderBlocks::from_glsl(source)?;
    /// assert_eq!(blocks.get("fog")?, blocks.at(0, 2)?);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`ShaderReader`], whose defaults these are.
    #[cfg(feature = "glsl")]
    pub fn from_glsl(source: &str) -> Result<ShaderBlocks, Error> {
        ShaderReader::new().read_glsl(source)
    }

    /// Reads WGSL. It opens no file. Needs the feature `wgsl`.
    ///
    /// ```
    /// let source = "@group(1) @binding(0) var<storage> weights: array<f32>;";
    /// assert_eq!(ubo_core::ShaderBlocks::from_wgsl(source)?.get("weights")?.stride(), Some(4));
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`ShaderReader`], whose defaults these are.
    #[cfg(feature = "wgsl")]
    pub fn from_wgsl(source: &str) -> Result<ShaderBlocks, Error> {
        ShaderReader::new().read_wgsl(source)
    }

    /// Reads a SPIR-V module, whose bytes may have any alignment. Needs the feature `spirv`.
    ///
    /// ```
    /// use ubo_core::{Error, ShaderBlocks};
    ///
    /// fn print_blocks(module: &[u8]) -> Result<(), Error> {
    ///     for schema in ShaderBlocks::from_spirv(module)?.iter() {
    ///         println!("{}", schema?);
    ///     }
    ///     Ok(())
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`ShaderReader`], whose defaults these are.
    #[cfg(feature = "spirv")]
    pub fn from_spirv(module: &[u8]) -> Result<ShaderBlocks, Error> {
        ShaderReader::new().read_spirv(module)
    }
}
