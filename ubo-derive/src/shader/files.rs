//! Reads the shader files that a macro names, and makes Cargo watch them.
//!
//! Cargo does not know what a macro reads. So the output has an `include_bytes!` for each file that
//! was loaded, includes and imports too, and an `option_env!` for each environment variable in a
//! path. A change to any of them then rebuilds the crate.

use std::collections::BTreeSet;
use std::sync::Arc;

use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;
use ubo_reflect::{Constant, Cures, Disk, Fault, Shader};

use super::cache;
use crate::attr::UboOptions;
use crate::errors::Errors;

/// Cargo watches only the file that a symbolic link led to, and so would not notice that the link
/// leads elsewhere now. A crate that reads a shader through one is therefore checked in every
/// build, by depending on this variable: Cargo gives it to rustc, and takes it for changed each
/// time.
const ALWAYS_CHANGED: &str = "CARGO_MAKEFLAGS";

/// The text of `fault`, with its cure worded for the macros' options.
pub fn message(fault: &Fault) -> String {
    fault.worded(Cures::MACROS).to_string()
}

/// Reads each of `paths` with the options `given`, and adds an error for each that cannot be read.
/// Adds to `items` what makes Cargo rebuild the crate when a file that was read changes, or a
/// variable in a path does.
pub fn read_all(
    paths: &[&LitStr],
    given: &UboOptions,
    items: &mut TokenStream,
    errors: &mut Errors,
) -> Vec<(LitStr, Arc<Shader>)> {
    let options = reading_options(given);
    let mut disk = Disk::of_crate();
    let mut files = Vec::new();
    for &path in paths {
        match cache::read_file(&mut disk, &path.value(), &options) {
            Ok(shader) => files.push((LitStr::new(&path.value(), path.span()), shader)),
            Err(fault) => errors.at(path, message(&fault)),
        }
    }

    let loaded: BTreeSet<&String> = disk.loaded.iter().collect();
    let paths_as_text: Vec<String> = paths.iter().map(|path| path.value()).collect();
    let variables =
        paths_as_text.iter().chain(options.paths()).filter_map(|path| Disk::variable(path));
    let variables = variables.map(|(name, _)| name).filter(|name| ubo_layout::is_identifier(name));
    let variables = variables.chain(disk.has_followed_a_link.get().then_some(ALWAYS_CHANGED));
    items.extend(quote! {
        #(const _: &[::core::primitive::u8] = ::core::include_bytes!(#loaded);)*
        #(const _: () = { let _ = ::core::option_env!(#variables); };)*
    });

    // Each constant in `specialize(...)` must be in some file. That can be known only if all were
    // read.
    let shaders = || files.iter().map(|(_, shader)| &**shader);
    let mut constants = options.specialized.iter().map(|(constant, _)| constant);
    let unknown = constants.find_map(|constant| Shader::check_constant(shaders(), constant).err());
    if let (Some(given), Some(fault), true) =
        (&given.specialized, unknown, files.len() == paths.len())
    {
        errors.at(&given.key, message(&fault));
        files.clear();
    }
    files
}

/// The options for ubo-reflect's readers, from those that the macro was `given`.
fn reading_options(given: &UboOptions) -> ubo_reflect::ReadOptions {
    let specialized = given.specialized.iter().flat_map(|given| &given.value);
    ubo_reflect::ReadOptions {
        defines: given.defines.clone(),
        undefined: given.undefined.iter().map(ToString::to_string).collect(),
        include_dirs: given.include_dirs.clone(),
        preludes: given.preludes.clone(),
        packages: given.packages.clone(),
        c_preprocessor: given.c_preprocessor,
        is_vulkan: given.vulkan.is_some(),
        compiled_from: given.compiled_from,
        specialized: specialized.map(|(name, value)| (Constant::named(name), *value)).collect(),
    }
}
