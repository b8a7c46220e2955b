//! The ways into this crate. Each takes a shader's file or bytes and the [`ReadOptions`], picks the
//! reader for the shader's language, and gives that reader's [`Shader`].
//!
//! An error from here means that the shader as a whole cannot be read. A fault in just one block is
//! kept in that block's entry.

use ubo_layout::Language;

use crate::disk::Disk;
use crate::fault::{Result, faults};
use crate::files::{Files, Input};
use crate::options::ReadOptions;
use crate::shader::Shader;

/// The language of the file at `path`. A file that starts as compiled code does is SPIR-V, and
/// otherwise its extension decides. `None` for a language that has to be compiled first, such as
/// HLSL.
pub fn language_of(files: &dyn Files, path: &str) -> Option<Language> {
    // SPIR-V's magic number in each byte order, and Direct3D's. The SPIR-V reader refuses the last
    // with an error that says how to compile the shader for Vulkan.
    const COMPILED: [&[u8]; 3] = [b"\x03\x02\x23\x07", b"\x07\x23\x02\x03", b"DXBC"];
    let first_word = files.peek(path, size_of::<u32>());
    let is_compiled = COMPILED.contains(&&*first_word);
    if is_compiled { Some(Language::SpirV) } else { Language::of_path(path) }
}

/// Reads the file at `path`, in the language that [`language_of`] gives.
pub fn read_file(disk: &mut Disk, path: &str, options: &ReadOptions) -> Result<Shader> {
    disk.check_variables(path, options)?;
    read_path(disk, path, options)
}

/// [`read_file`] from any `files`, and with no check of environment variables in paths.
pub fn read_path(files: &mut dyn Files, path: &str, options: &ReadOptions) -> Result<Shader> {
    let language =
        language_of(files, path).ok_or_else(|| NoReader::NotCompiled { path: path.into() })?;
    read(language, files, Input::File(path), options)
}

/// Reads a text or a module that is in no file.
pub fn read_bytes(
    disk: &mut Disk,
    language: Language,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<Shader> {
    disk.check_variables("", options)?;
    read(language, disk, Input::Bytes(bytes), options)
}

/// Reads `input` as `language`. Fails if the feature for that language is off.
pub fn read(
    language: Language,
    files: &mut dyn Files,
    input: Input<'_>,
    options: &ReadOptions,
) -> Result<Shader> {
    match language {
        #[cfg(feature = "glsl")]
        Language::Glsl => crate::glsl::read(files, input, options),
        #[cfg(feature = "wgsl")]
        Language::Wgsl => crate::wgsl::read(files, input, options),
        #[cfg(feature = "spirv")]
        Language::SpirV => crate::spirv::read(files, input, options),
        #[allow(unreachable_patterns, reason = "every reader may be on")]
        _ => Err(NoReader::FeatureOff { feature: language.feature() }.into()),
    }
}

faults!(
    #[cures(_)]
    enum NoReader {
        #[says("{path:?} {}", Language::NOT_COMPILED)]
        NotCompiled { path: String },
        #[kind(Disputed)]
        #[says("reading this shader needs the feature `{feature}` of ubo-core: turn it on")]
        FeatureOff { feature: &'static str },
    }
);
