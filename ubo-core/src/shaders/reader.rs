//! `ShaderBlocks` from a shader's file, text or module.

use std::path::Path;
use std::string::{String, ToString};
use std::sync::Arc;

use ubo_layout::SourceLanguage;
use ubo_reflect::{Constant, Disk, ReadOptions, Shader};

use super::blocks::{ShaderBlocks, Source};
use crate::error::Error;
use crate::schema::Catalog;

/// Reads shaders as a renderer keeps them, with the options that the macros have. Needs the feature
/// `glsl`, `wgsl` or `spirv`.
///
/// A path is from the working directory, and may start with an environment variable, as in
/// `$OUT_DIR/sky.spv`. An option that means nothing in a shader's language is passed over, so one
/// reader serves a whole project.
///
/// ```
/// use ubo_core::ShaderReader;
///
/// let reader = ShaderReader::new().define("MAX_LIGHTS", "8").undefine("FOG");
/// let blocks = reader.read_glsl("layout(std140) uniform Lights { vec4 colors[MAX_LIGHTS]; };")?;
/// assert_eq!(blocks.get("Lights")?.size(), 128);
/// # Ok::<(), ubo_core::Error>(())
/// ```
///
/// # Errors
///
/// Each call that reads gives [`InvalidSource`](crate::ErrorKind::InvalidSource) if the shader as a
/// whole cannot be read. A fault in one block is an error only for those who ask for that block.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ShaderReader(pub(crate) ReadOptions);

fn text(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().into()
}

impl ShaderReader {
    /// A reader with no options, which is what [`ShaderBlocks::from_glsl`] and its like use.
    pub fn new() -> ShaderReader {
        ShaderReader::default()
    }

    /// A macro, condition or constant that the host defines. It replaces an earlier word on `name`.
    pub fn define(self, name: impl Into<String>, value: impl ToString) -> ShaderReader {
        let name = name.into();
        let mut reader = self.without(&name);
        reader.0.defines.push((name, value.to_string()));
        reader
    }

    /// A name that the host does not define, so that a file may ask about it with no doubt.
    pub fn undefine(self, name: impl Into<String>) -> ShaderReader {
        let name = name.into();
        let mut reader = self.without(&name);
        reader.0.undefined.push(name);
        reader
    }

    fn without(mut self, name: &str) -> ShaderReader {
        self.0.defines.retain(|(other, _)| other != name);
        self.0.undefined.retain(|other| other != name);
        self
    }

    /// A folder in which includes and imports are looked for.
    pub fn include_dir(mut self, folder: impl AsRef<Path>) -> ShaderReader {
        self.0.include_dirs.push(text(folder));
        self
    }

    /// A file that the host puts before the shader.
    pub fn prelude(mut self, file: impl AsRef<Path>) -> ShaderReader {
        self.0.preludes.push(text(file));
        self
    }

    /// The folder of another WESL package.
    pub fn package(mut self, name: impl Into<String>, folder: impl AsRef<Path>) -> ShaderReader {
        self.0.packages.push((name.into(), text(folder)));
        self
    }

    /// Says that WGSL's `#if` and `#define` go to an engine's own preprocessor, which follows C.
    /// Without this or an `#include`, a block that naga_oil would lay out otherwise is an error.
    ///
    /// ```
    /// use ubo_core::ShaderReader;
    ///
    /// // naga_oil would take the 4, whatever the host says.
    /// let text = "#ifndef N\n#define N 4\n#endif\nvar<storage> taps: array<f32, #{N}>;";
    /// let reader = ShaderReader::new().define("N", 16);
    /// assert!(reader.read_wgsl(text)?.get("taps").is_err());
    /// assert_eq!(reader.c_preprocessor().read_wgsl(text)?.get("taps")?.size(), 64);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn c_preprocessor(mut self) -> ShaderReader {
        self.0.c_preprocessor = true;
        self
    }

    /// Reads GLSL as a compiler for Vulkan does, even if nothing in the text shows that it is for
    /// Vulkan.
    pub fn vulkan(mut self) -> ShaderReader {
        self.0.is_vulkan = true;
        self
    }

    /// What a module was compiled from, which decides what its matrices mean. It overrides the
    /// module's own word. If neither says, a block with a `RowMajor` matrix is refused.
    pub fn compiled_from(mut self, language: SourceLanguage) -> ShaderReader {
        self.0.compiled_from = Some(language);
        self
    }

    /// Reads a file: WGSL if it ends in `.wgsl` or `.wesl`, SPIR-V if it ends in `.spv` or starts
    /// as a module does, and otherwise GLSL.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<ShaderBlocks, Error> {
        let path = text(path);
        let shader = ubo_reflect::read_file(&mut Disk::default(), &path, &self.0);
        self.blocks(shader, || {
            move |options: &ReadOptions| {
                ubo_reflect::read_file(&mut Disk::default(), &path, options)
            }
        })
    }

    /// Reads the text that goes to `glShaderSource`, or to a compiler for Vulkan. A name that
    /// nothing defines is undefined. Needs the feature `glsl`.
    #[cfg(feature = "glsl")]
    pub fn read_glsl(&self, source: &str) -> Result<ShaderBlocks, Error> {
        self.read_bytes(ubo_layout::Language::Glsl, source.as_bytes())
    }

    /// Reads WGSL, in which a condition that nothing defines is false. Needs the feature `wgsl`.
    #[cfg(feature = "wgsl")]
    pub fn read_wgsl(&self, source: &str) -> Result<ShaderBlocks, Error> {
        self.read_bytes(ubo_layout::Language::Wgsl, source.as_bytes())
    }

    /// Reads a SPIR-V module, whose bytes may have any alignment. Needs the feature `spirv`.
    ///
    /// A block is shown as its author wrote it, without a compiler's wrappers and affixes.
    ///
    /// | the shader has | ubo shows |
    /// | --- | --- |
    /// | a structured buffer, or `ConstantBuffer<float4x4>` | a block of one member, both named as the variable |
    /// | an append buffer `alive` | the blocks `alive` and `alive_counter` |
    /// | loose uniforms | `Globals`, or from Slang `GlobalParams` and `EntryPointParams` |
    /// | `cbuffer ubo { UBO ubo; }` | a block that also matches the struct `UBO` |
    /// | a `bool` | the integer that SPIR-V stores, which a `bool` field matches |
    /// | Slang's bit fields | the integer `bit_field_backing_0` |
    /// | a member with no name | `_m0`, `_m1` and so on |
    /// | a pointer to a struct | a storage block whose size is its stride |
    ///
    /// glslang does not record a `buffer_reference`'s stride, so it is taken from the code that
    /// steps the address. With no such code, the size follows the alignment of the loads, and a
    /// struct's stride is not compared.
    ///
    /// A module may have 64 MiB and an id bound of 4,194,303, and a name is cut at 1,024 bytes.
    /// Instructions that the reader does not know are passed over.
    #[cfg(feature = "spirv")]
    pub fn read_spirv(&self, module: &[u8]) -> Result<ShaderBlocks, Error> {
        self.read_bytes(ubo_layout::Language::SpirV, module)
    }

    #[cfg(any(feature = "glsl", feature = "spirv", feature = "wgsl"))]
    fn read_bytes(
        &self,
        language: ubo_layout::Language,
        bytes: &[u8],
    ) -> Result<ShaderBlocks, Error> {
        let read = move |bytes: &[u8], options: &ReadOptions| {
            ubo_reflect::read_bytes(&mut Disk::default(), language, bytes, options)
        };
        self.blocks(read(bytes, &self.0), || {
            let bytes = bytes.to_vec();
            move |options: &ReadOptions| read(&bytes, options)
        })
    }

    /// `again` gives a function that reads the shader again. Only specializing needs that.
    fn blocks<F>(
        &self,
        shader: ubo_reflect::Result<Shader>,
        again: impl FnOnce() -> F,
    ) -> Result<ShaderBlocks, Error>
    where
        F: Fn(&ReadOptions) -> ubo_reflect::Result<Shader>,
        F: Send + Sync + std::panic::RefUnwindSafe + 'static,
    {
        let shader = shader.map_err(Error::of_fault)?;
        let source = (!shader.constants.is_empty())
            .then(|| Source { reading: Arc::new(again()), options: self.0.clone() });
        Ok(ShaderBlocks { catalog: Arc::new(Catalog::Shader(shader)), source })
    }
}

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
    /// # Errors
    ///
    /// As for [`ShaderReader`], whose defaults these are.
    #[cfg(feature = "spirv")]
    pub fn from_spirv(module: &[u8]) -> Result<ShaderBlocks, Error> {
        ShaderReader::new().read_spirv(module)
    }

    /// The same blocks with the specialization constant whose `constant_id` is `id` set to `value`.
    /// As in Vulkan, an array's length follows it, and no offset moves. A file is read again. Needs
    /// the feature `glsl` or `spirv`.
    ///
    /// # Errors
    ///
    /// [`InvalidSource`](crate::ErrorKind::InvalidSource) if an array then has no element, or runs
    /// into the next member, and [`Mismatch`](crate::ErrorKind::Mismatch) if the shader has no such
    /// constant.
    pub fn specialize(&self, id: u32, value: u32) -> Result<ShaderBlocks, Error> {
        let old = if let Catalog::Shader(shader) = &*self.catalog { Some(shader) } else { None };
        let constant = Constant { id: Some(id), name: None };
        Shader::check_constant(old.into_iter(), &constant).map_err(Error::of_fault)?;
        let mut source = self.source.clone().expect("a shader with constants keeps its source");
        source.options.specialized.push((constant, value));
        let new = (source.reading)(&source.options).map_err(Error::of_fault)?;
        let pairs = new.blocks.iter().zip(old.iter().flat_map(|old| &old.blocks));
        for (new, _) in pairs.filter(|(_, old)| old.block.is_ok()) {
            new.block.as_ref().map_err(Error::of_fault)?;
        }
        Ok(ShaderBlocks { catalog: Arc::new(Catalog::Shader(new)), source: Some(source) })
    }
}
