//! The two macros that read shader files.

mod compare;
mod describe;
mod include;
mod rust_names;

pub use compare::compare;
pub use include::include_blocks;

use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;

use crate::options::Options;
use crate::reader::{self, Disk, Shader};

/// Reads a shader of the crate that is being compiled. Adds to `items` what makes Cargo rebuild
/// that crate when one of the files changes.
fn read(path: &LitStr, options: &Options, items: &mut TokenStream) -> reader::Result<Shader> {
    let root = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into();
    let mut disk = Disk { root, loaded: Vec::new() };
    let shader = reader::read(&mut disk, &path.value(), &options.defines, &options.include_dirs);
    for file in disk.loaded.iter().map(|file| file.to_string_lossy()) {
        items.extend(quote!(
            const _: &[::core::primitive::u8] = ::core::include_bytes!(#file);
        ));
    }
    shader
}
