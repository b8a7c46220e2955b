//! `ShaderBlocks` from a shader's text or module.

#![forbid(unsafe_code)]

use std::sync::Arc;
use std::vec::Vec;

use ubo_reflect::{Constant, Shader};

use super::blocks::ShaderBlocks;
use crate::error::{Error, ErrorKind};
use crate::schema::Catalog;

type Reader = fn(&[u8], &[(Constant, u32)]) -> ubo_reflect::Result<Shader>;

/// It has no source unless the shader has specialization constants.
#[derive(Clone, Default)]
pub(crate) struct Input {
    source: Option<(Reader, Arc<[u8]>)>,
    specialized: Vec<(Constant, u32)>,
}

impl ShaderBlocks {
    fn read(reader: Reader, bytes: &[u8]) -> Result<ShaderBlocks, Error> {
        let shader = reader(bytes, &[]);
        let source = shader
            .as_ref()
            .is_ok_and(|shader| !shader.constants.is_empty())
            .then(|| (reader, bytes.into()));
        Ok(ShaderBlocks {
            catalog: Arc::new(Catalog::of_shader(shader)?),
            input: Input { source, specialized: Vec::new() },
        })
    }

    /// Reads the text that goes to `glShaderSource`, or to a compiler for Vulkan. It opens no file. Needs
    /// the feature `glsl`.
    ///
    /// ```
    /// let blocks = ubo_core::ShaderBlocks::from_glsl("layout(std140, binding = 2) uniform Fog { vec3 color; } fog;")?;
    /// assert_eq!(blocks.get("fog")?, blocks.at(0, 2)?);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`InvalidSource`](ErrorKind::InvalidSource) if the text as a whole cannot be read, as with `#include "x"`.
    #[cfg(feature = "glsl")]
    pub fn from_glsl(source: &str) -> Result<ShaderBlocks, Error> {
        ShaderBlocks::read(ubo_reflect::glsl::read_text, source.as_bytes())
    }

    /// Reads WGSL. Needs the feature `wgsl`.
    ///
    /// ```
    /// let blocks = ubo_core::ShaderBlocks::from_wgsl("@group(1) @binding(0) var<storage> weights: array<f32>;")?;
    /// assert_eq!(blocks.get("weights")?.stride(), Some(4));
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`InvalidSource`](ErrorKind::InvalidSource), with the line, if naga cannot parse the text, if it is
    /// past a limit, or if it is not composed yet and still has an `#import`.
    #[cfg(feature = "wgsl")]
    pub fn from_wgsl(source: &str) -> Result<ShaderBlocks, Error> {
        ShaderBlocks::read(|bytes, _| ubo_reflect::wgsl::read(bytes, ""), source.as_bytes())
    }

    /// Reads a SPIR-V module, whose bytes may have any alignment. Needs the feature `spirv`.
    ///
    /// # Errors
    ///
    /// [`InvalidSource`](ErrorKind::InvalidSource) if the bytes are no whole module.
    #[cfg(feature = "spirv")]
    pub fn from_spirv(module: &[u8]) -> Result<ShaderBlocks, Error> {
        ShaderBlocks::read(
            |bytes, specialized| ubo_reflect::spirv::read(bytes, "", specialized),
            module,
        )
    }

    /// The same blocks with the specialization constant whose `constant_id` is `id` set to `value`. As in
    /// Vulkan, an array's length follows it, and no offset moves. Needs the feature `glsl` or `spirv`.
    ///
    /// # Errors
    ///
    /// [`InvalidSource`](ErrorKind::InvalidSource) if an array then has no element, or runs into the next
    /// member, and [`Mismatch`](ErrorKind::Mismatch) if the shader has no such constant.
    pub fn specialize(&self, id: u32, value: u32) -> Result<ShaderBlocks, Error> {
        let constant = Constant { id: Some(id), name: None };
        Shader::check_constant(self.catalog.shader.iter(), &constant)
            .map_err(|message| Error::new(ErrorKind::Mismatch, message))?;
        let mut input = self.input.clone();
        input.specialized.push((constant, value));
        let (reader, bytes) =
            input.source.as_ref().expect("a shader with constants keeps its source");
        let catalog = Catalog::of_shader(reader(bytes, &input.specialized))?;
        let pairs = catalog
            .shader
            .iter()
            .zip(&self.catalog.shader)
            .flat_map(|(new, old)| new.blocks.iter().zip(&old.blocks));
        if let Some((index, _)) =
            pairs.enumerate().find(|(_, (new, old))| new.block.is_err() && old.block.is_ok())
        {
            catalog.schema(index)?;
        }
        Ok(ShaderBlocks { catalog: Arc::new(catalog), input })
    }
}
