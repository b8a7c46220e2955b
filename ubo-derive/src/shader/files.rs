//! Reads shader files, each with the reader for its extension.

#![cfg_attr(
    not(all(feature = "glsl", feature = "spirv")),
    allow(dead_code, unused_variables, unused_mut, reason = "each reader needs a part")
)]

use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;
use ubo_reflect::files::{Disk, Files};
use ubo_reflect::{Constant, Result, Shader};

use crate::attr::Options;
use crate::errors::{Errors, feature_for};

/// Each of `paths` that can be read. Adds to `items` what makes Cargo rebuild the crate when a file changes.
pub fn read_all<'a>(
    paths: &[&'a LitStr],
    options: &Options,
    items: &mut TokenStream,
    errors: &mut Errors,
) -> Vec<(&'a LitStr, Shader)> {
    let named = options.specialized.iter().flat_map(|given| &given.value);
    let specialized: Vec<(Constant, u32)> = named
        .map(|(name, value)| {
            (Constant { id: name.parse().ok(), name: Some(name.as_str().into()) }, *value)
        })
        .collect();
    let mut disk = Disk {
        root: std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into(),
        loaded: Vec::new(),
    };
    let mut files = Vec::new();
    for &path in paths {
        match read(&mut disk, &path.value(), options, &specialized) {
            Ok(shader) => files.push((path, shader)),
            Err(message) => errors.at(path, message),
        }
    }
    for file in disk.loaded {
        items.extend(quote!(
            const _: &[::core::primitive::u8] = ::core::include_bytes!(#file);
        ));
    }
    let shaders = files.iter().map(|(_, shader)| shader);
    let unknown = specialized
        .iter()
        .find_map(|(constant, _)| Shader::check_constant(shaders.clone(), constant).err());
    if let (Some(given), Some(message), true) =
        (&options.specialized, unknown, files.len() == paths.len())
    {
        errors.at(&given.key, message);
        files.clear();
    }
    files
}

fn read(
    disk: &mut Disk,
    path: &str,
    options: &Options,
    specialized: &[(Constant, u32)],
) -> Result<Shader> {
    let file = disk.locate(path).ok_or_else(|| {
        format!("there is no shader file {path:?}: paths start at the folder of your Cargo.toml")
    })?;
    let unreadable = |error: String| format!("cannot read {path}: {error}");
    match feature_for(path) {
        #[cfg(feature = "wgsl")]
        "wgsl" => ubo_reflect::wgsl::read(
            &disk.load(&file, ubo_reflect::wgsl::MOST_BYTES).map_err(unreadable)?,
            path,
        ),
        #[cfg(feature = "spirv")]
        "spirv" => ubo_reflect::spirv::read(
            &disk.load(&file, ubo_reflect::spirv::MOST_BYTES).map_err(unreadable)?,
            path,
            specialized,
        ),
        #[cfg(feature = "glsl")]
        "glsl" => {
            let host = ubo_reflect::glsl::Host {
                defines: options.defines.as_ref().map_or(&[], |given| &given.value),
                include_dirs: options.include_dirs.as_ref().map_or(&[], |given| &given.value),
                is_vulkan: options.vulkan.is_some(),
                specialized,
            };
            ubo_reflect::glsl::read(disk, path, &host)
        }
        _ => unreachable!("`valid` has checked the features"),
    }
}
