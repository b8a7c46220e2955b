//! Checks the option `shader`, and the options that say how to read one, before any file is parsed.
//!
//! It finds a file whose language has no feature turned on, and an option that means nothing for
//! the files that are named, such as `packages` beside GLSL. This file is built even with no
//! reader, so that the error can name the feature to turn on.

use syn::{Generics, LitStr};
use ubo_layout::Language::{self, Glsl, SpirV, Wgsl};

use crate::attr::UboOptions;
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

/// Checks the options of a struct that may name shaders.
pub fn check_struct(options: &UboOptions, generics: &Generics, errors: &mut Errors) {
    let is_generic = generics.params.len() > generics.lifetimes().count();
    if let Some(shader) = options.shaders.first().filter(|_| is_generic) {
        return errors.at(&shader.key, GENERIC);
    }
    let paths: Vec<_> = options.shaders.iter().map(|shader| &shader.value).collect();
    check(&paths, options, errors);
}

/// Checks that there is a reader for each of `paths`, and that each option for reading applies to
/// at least one of them.
pub fn check(paths: &[&LitStr], options: &UboOptions, errors: &mut Errors) {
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

/// The language of the file at `path`, or an error's text if no reader for it is turned on.
pub fn language_of(path: &str) -> Result<Language, String> {
    // These are in the order of `Language::ALL`.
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
