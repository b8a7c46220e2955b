//! The two macros that read shader files.

mod compare;
mod describe;
mod include;
mod program;
mod rust_names;
mod rust_types;

use std::io::Read;
use std::path::PathBuf;

pub use compare::compare;
pub use include::include_blocks;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::LitStr;
use ubo_glsl::{Files, Host, Shader};

use crate::attr::Options;

/// The files of the crate that is being compiled. It remembers which were read.
struct Disk {
    root: PathBuf,
    loaded: Vec<String>,
}

impl Files for Disk {
    fn locate(&self, path: &str) -> Option<String> {
        let file = self.root.join(path).canonicalize().ok().filter(|file| file.is_file())?;
        Some(file.to_string_lossy().into())
    }

    fn load(&mut self, file: &str, limit: usize) -> ubo_glsl::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = std::fs::File::open(file)
            .and_then(|file| file.take(limit as u64).read_to_end(&mut bytes));
        read.map_err(|error| error.to_string())?;
        self.loaded.push(file.into());
        Ok(bytes)
    }
}

/// Reads a shader. Adds to `items` what makes Cargo rebuild the crate when one of its files changes.
fn read(path: &LitStr, options: &Options, items: &mut TokenStream) -> ubo_glsl::Result<Shader> {
    let root = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into();
    let mut disk = Disk { root, loaded: Vec::new() };
    let host = Host {
        defines: options.defines.as_ref().map_or(&[], |given| &given.value),
        include_dirs: options.include_dirs.as_ref().map_or(&[], |given| &given.value),
        is_vulkan: options.vulkan.is_some(),
    };
    let shader = ubo_glsl::read(&mut disk, &path.value(), &host);
    for file in disk.loaded {
        items.extend(quote!(
            const _: &[::core::primitive::u8] = ::core::include_bytes!(#file);
        ));
    }
    shader
}

/// Stable Rust has no way for a macro to warn, but using something deprecated does.
fn warning(path: &LitStr, message: &str) -> TokenStream {
    let name = quote_spanned!(path.span()=> SHADER_IN_DOUBT);
    quote! {
        const _: () = {
            #[deprecated(note = #message)]
            const #name: () = ();
            #name
        };
    }
}
