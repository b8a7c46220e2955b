//! [`ShaderReader`] turns a shader's file, text or SPIR-V module into [`ShaderBlocks`]. It only
//! collects the options: what the host (the user's program) defines, includes or puts before the
//! shader when it compiles it. ubo-reflect does the reading.
//!
//! A shader that has specialization constants also keeps a way to be read again, since
//! `ShaderBlocks::specialize` works by reading it with one more option.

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
/// For files that the engine joins to others before it compiles them:
///
/// ```
/// use ubo_core::{Error, ShaderBlocks, ShaderReader};
///
/// fn read_sky() -> Result<ShaderBlocks, Error> {
///     ShaderReader::new()
///         .prelude("shaders/common.wesl")
///         .include_dir("shaders/lib")
///         .package("engine", "../engine/shaders") // For `import engine::view::View;`.
///         .read("shaders/sky.wesl")
/// }
/// ```
///
/// # Errors
///
/// Each call that reads gives [`InvalidSource`](crate::ErrorKind::InvalidSource) if the shader as a
/// whole cannot be read. A fault in one block is an error only for those who ask for that block.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ShaderReader(pub(crate) ReadOptions);

/// ubo-reflect takes paths as text.
fn path_text(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().into()
}

impl ShaderReader {
    /// A reader with no options, which is what [`ShaderBlocks::from_glsl`] and its like use.
    pub fn new() -> ShaderReader {
        ShaderReader::default()
    }

    /// Says that your program defines this macro, condition or constant when it compiles the
    /// shader. It replaces an earlier `define` or `undefine` of `name`.
    pub fn define(self, name: impl Into<String>, value: impl ToString) -> ShaderReader {
        let name = name.into();
        let mut reader = self.without(&name);
        reader.0.defines.push((name, value.to_string()));
        reader
    }

    /// Says that your program does not define `name`. If a block in a file depends on `#ifdef FOG`,
    /// ubo refuses to guess, and the block is an error until you define or undefine `FOG`.
    pub fn undefine(self, name: impl Into<String>) -> ShaderReader {
        let name = name.into();
        let mut reader = self.without(&name);
        reader.0.undefined.push(name);
        reader
    }

    /// Forgets any earlier `define` or `undefine` of `name`.
    fn without(mut self, name: &str) -> ShaderReader {
        self.0.defines.retain(|(other, _)| other != name);
        self.0.undefined.retain(|other| other != name);
        self
    }

    /// Adds a folder in which includes and imports are looked for.
    pub fn include_dir(mut self, folder: impl AsRef<Path>) -> ShaderReader {
        self.0.include_dirs.push(path_text(folder));
        self
    }

    /// Adds a file that your program puts before the shader.
    pub fn prelude(mut self, file: impl AsRef<Path>) -> ShaderReader {
        self.0.preludes.push(path_text(file));
        self
    }

    /// Says in which folder the WESL package `name` is, for imports from it.
    pub fn package(mut self, name: impl Into<String>, folder: impl AsRef<Path>) -> ShaderReader {
        self.0.packages.push((name.into(), path_text(folder)));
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
    ///
    /// ```
    /// use ubo_core::ShaderReader;
    ///
    /// // In OpenGL only the driver knows this block's offsets. In Vulkan it is std140.
    /// let text = "uniform Fog { vec4 color; };";
    /// assert!(ShaderReader::new().read_glsl(text)?.get("Fog").is_err());
    /// assert_eq!(ShaderReader::new().vulkan().read_glsl(text)?.get("Fog")?.size(), 16);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn vulkan(mut self) -> ShaderReader {
        self.0.is_vulkan = true;
        self
    }

    /// Says which language a SPIR-V module was compiled from, which decides what its matrices mean.
    /// It overrides what the module says. If neither says, a block with a `RowMajor` matrix is
    /// refused.
    ///
    /// ```
    /// use ubo_core::{Error, Schema, ShaderReader, SourceLanguage};
    ///
    /// fn camera(stripped_module: &[u8]) -> Result<Schema, Error> {
    ///     let reader = ShaderReader::new().compiled_from(SourceLanguage::Hlsl);
    ///     reader.read_spirv(stripped_module)?.at(0, 0)
    /// }
    /// ```
    pub fn compiled_from(mut self, language: SourceLanguage) -> ShaderReader {
        self.0.compiled_from = Some(language);
        self
    }

    /// Reads a file: WGSL if it ends in `.wgsl` or `.wesl`, SPIR-V if it ends in `.spv` or starts
    /// as a module does, and otherwise GLSL.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<ShaderBlocks, Error> {
        let path = path_text(path);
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

    /// Wraps a `shader` that was just read. `again` makes a function that reads it with other
    /// options. It is called only if the shader can be specialized, since that function holds a
    /// copy of the source.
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
    /// The same blocks with the specialization constant whose `constant_id` is `id` set to `value`.
    /// As in Vulkan, an array's length follows it, and no offset moves. A file is read again. Needs
    /// the feature `glsl` or `spirv`.
    ///
    /// ```
    /// use ubo_core::ShaderBlocks;
    ///
    /// let blocks = ShaderBlocks::from_glsl(
    ///     "layout(constant_id = 3) const int COUNT = 2;
    ///      layout(set = 0, binding = 0) uniform Lights { vec4 colors[COUNT]; };",
    /// )?;
    /// assert_eq!(blocks.get("Lights")?.size(), 2 * 16);
    /// assert_eq!(blocks.specialize(3, 8)?.get("Lights")?.size(), 8 * 16);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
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

        // If the value breaks a block that was sound, that is this call's error.
        let pairs = new.blocks.iter().zip(old.iter().flat_map(|old| &old.blocks));
        for (new, _) in pairs.filter(|(_, old)| old.block.is_ok()) {
            new.block.as_ref().map_err(Error::of_fault)?;
        }
        Ok(ShaderBlocks { catalog: Arc::new(Catalog::Shader(new)), source: Some(source) })
    }
}
