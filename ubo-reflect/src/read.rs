//! Picks the reader for a shader.

use ubo_layout::Language;

use crate::fault::{Result, faults};
use crate::files::{Disk, Files, Input};
use crate::options::ReadOptions;
use crate::shader::Shader;

/// The language of the file at `path`: that of its extension, but SPIR-V if it starts as compiled
/// code does. `None` for a language that has to be compiled first.
pub fn language_of(files: &dyn Files, path: &str) -> Option<Language> {
    // SPIR-V's magic number in each byte order, and Direct3D's, for which that reader has a cure.
    const COMPILED: [&[u8]; 3] = [b"\x03\x02\x23\x07", b"\x07\x23\x02\x03", b"DXBC"];
    let is_compiled = COMPILED.contains(&&*files.peek(path, 4));
    if is_compiled { Some(Language::SpirV) } else { Language::of_path(path) }
}

/// Reads the file at `path`, in the language that [`language_of`] gives.
pub fn read_file(disk: &mut Disk, path: &str, options: &ReadOptions) -> Result<Shader> {
    disk.check_variables(path, options)?;
    read_path(disk, path, options)
}

/// [`read_file`] from any `files`.
pub fn read_path(files: &mut dyn Files, path: &str, options: &ReadOptions) -> Result<Shader> {
    let language =
        language_of(files, path).ok_or_else(|| Unread::NotCompiled { path: path.into() })?;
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
        _ => Err(Unread::FeatureOff { feature: language.feature() }.into()),
    }
}

faults!(
    #[cures(_)]
    enum Unread {
        #[says("{path:?} {}", Language::NOT_COMPILED)]
        NotCompiled { path: String },
        #[kind(Disputed)]
        #[says("reading this shader needs the feature `{feature}` of ubo-core: turn it on")]
        FeatureOff { feature: &'static str },
    }
);
