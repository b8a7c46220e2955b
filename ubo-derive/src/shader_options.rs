//! Checks the options that name and read shaders, which needs no reader.

use syn::{Generics, LitStr};
use ubo_layout::Language::{self, Glsl, SpirV, Wgsl};

use crate::attr::Options;
use crate::errors::Errors;

const GENERIC: &str = "a generic struct has no one layout to compare: remove `shader`, and call \
    `check_source` or `ShaderBlocks::check` in a test";

/// Each option for reading, and the languages in which it means something.
const READING: [(&str, &[Language]); 9] = [
    ("defines", &[Glsl, Wgsl]),
    ("undefined", &[Glsl, Wgsl]),
    ("include_dirs", &[Glsl, Wgsl]),
    ("prelude", &[Glsl, Wgsl]),
    ("packages", &[Wgsl]),
    ("c_preprocessor", &[Wgsl]),
    ("vulkan", &[Glsl, SpirV]),
    ("specialize", &[Glsl, SpirV]),
    ("compiled_from", &[SpirV]),
];

pub fn check_struct(options: &Options, generics: &Generics, errors: &mut Errors) {
    let is_generic = generics.params.len() > generics.lifetimes().count();
    if let Some(shader) = options.shaders.first().filter(|_| is_generic) {
        return errors.at(&shader.key, GENERIC);
    }
    let paths: Vec<_> = options.shaders.iter().map(|shader| &shader.value).collect();
    check(&paths, options, errors);
}

/// Checks that each of `paths` can be read, and that each option for reading has a file that it is
/// for.
pub fn check(paths: &[&LitStr], options: &Options, errors: &mut Errors) {
    let mut languages = Vec::new();
    for path in paths {
        match language_of(&path.value()) {
            Ok(language) => languages.push(language),
            Err(message) => return errors.at(path, message),
        }
    }
    for key in &options.keys {
        let Some((_, served)) = READING.iter().find(|(name, _)| key == name) else { continue };
        if paths.is_empty() {
            let cure = "add `shader = \"...\"`, or remove it";
            errors.at(key, format!("`{key}` is for reading a shader: {cure}"));
        } else if !served.iter().any(|language| languages.contains(language)) {
            errors.at(key, format!("`{key}` does nothing to a file in this language: remove it"));
        }
    }
    for name in &options.undefined {
        if options.defines.iter().any(|(defined, _)| name == defined) {
            errors.at(name, format!("`{name}` is in `defines(...)` too: remove one"));
        }
    }
}

/// Fails unless the reader for `path` is there.
pub fn language_of(path: &str) -> Result<Language, String> {
    let is_on = [cfg!(feature = "glsl"), cfg!(feature = "wgsl"), cfg!(feature = "spirv")];
    #[cfg(feature = "reader")]
    let language = ubo_reflect::language_of(&ubo_reflect::Disk::of_crate(), path);
    #[cfg(not(feature = "reader"))]
    let language = Language::of_path(path);
    match language {
        None => Err(format!("{path:?} {}", Language::NOT_COMPILED)),
        Some(language) if is_on[language as usize] => Ok(language),
        Some(language) => Err(format!(
            "reading {path:?} needs the feature `{}` of ubo-core: turn it on",
            language.feature()
        )),
    }
}
