//! The macros of [ubo-core](https://docs.rs/ubo-core). Depend on that crate, which re-exports them.
//!
//! The derives only describe a struct: names, types, options, and a visit of each field. Every
//! offset is worked out in ubo-core.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod errors;
mod expand;
mod field_path;
mod model;
mod names;
mod options;
#[cfg(feature = "glsl")]
mod reader;
#[cfg(feature = "glsl")]
mod shader;
mod written;

use proc_macro::TokenStream;

use errors::Errors;
use model::{Input, Role};

/// Makes a struct a GLSL uniform block.
///
/// | `#[ubo(...)]` on the struct | meaning |
/// | --- | --- |
/// | `layout = "std140"`, `"shared"`, `"packed"` | What the shader declares; std140 by default. The last two have no std140 methods. |
/// | `name = "Camera"` | The GLSL name; the struct's by default. |
/// | `instance = "camera"`, `binding = 2` | Used in generated GLSL. |
/// | `allow_inactive` | Fields that a program lacks, and shortened arrays, are no mismatch. `packed` implies it. |
/// | `rename_all = "camelCase"` | serde's spellings, except the kebab ones. |
/// | `row_major` | Store all matrices row by row. |
/// | `shader = "a.frag"`, `defines(N = 4, FOG)`, `include_dirs("lib")` | Compare with that file while compiling. Needs the feature `glsl`. |
/// | `crate = "path"` | Where ubo-core is, if it is renamed or re-exported. |
///
/// | `#[ubo(...)]` on a field | meaning |
/// | --- | --- |
/// | `rename = "uScale"` | The GLSL name. |
/// | `skip` | Not in the block; reads back as its `Default`. |
/// | `array`, `array = 2` | The outermost level, or that many, is an array: `float[3]`, not `vec3`. |
/// | `via = [f32; 3]` | Convert with `Clone + Into`, and back with `TryInto`. |
/// | `row_major`, `column_major` | Storage order. The Rust value is still indexed by column. |
/// | `offset = 64`, `align = 32` | As in GLSL 4.40. |
///
/// A struct with no type or const parameters also gets `fn to_std140(&self) -> [u8; STD140_SIZE]`.
#[proc_macro_derive(UniformBlock, attributes(ubo))]
pub fn derive_uniform_block(input: TokenStream) -> TokenStream {
    derive(input, Role::Uniform)
}

/// Makes a struct a GLSL `buffer` block under std430. Its last field may be a `Vec`.
///
/// It takes the options of [`UniformBlock`](macro@UniformBlock); `layout` can only be `"std430"`.
#[proc_macro_derive(StorageBlock, attributes(ubo))]
pub fn derive_storage_block(input: TokenStream) -> TokenStream {
    derive(input, Role::Storage)
}

/// Makes a struct a GLSL struct, for use in uniform and storage blocks alike.
///
/// Of the options of [`UniformBlock`](macro@UniformBlock), the struct takes `name`, `rename_all` and
/// `crate`, and its fields take all but `offset` and `align`.
#[proc_macro_derive(GlslStruct, attributes(ubo))]
pub fn derive_glsl_struct(input: TokenStream) -> TokenStream {
    derive(input, Role::Struct)
}

fn derive(input: TokenStream, role: Role) -> TokenStream {
    let syntax = syn::parse_macro_input!(input as syn::DeriveInput);
    let mut errors = Errors::default();
    let input = Input::new(&syntax, role, &mut errors);
    #[cfg(feature = "glsl")]
    let checks = shader::compare(&input, &mut errors);
    #[cfg(not(feature = "glsl"))]
    let checks = expand::ShaderChecks::default();
    // The impls are emitted even after a mistake, so that uses of the struct add no errors.
    let mut output = expand::derive(&input, checks);
    output.extend(errors.into_tokens());
    output.into()
}

#[doc(hidden)]
#[proc_macro]
pub fn field(input: TokenStream) -> TokenStream {
    syn::parse_macro_input!(input with field_path::expand).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn include_blocks(input: TokenStream) -> TokenStream {
    #[cfg(feature = "glsl")]
    return syn::parse_macro_input!(input with shader::include_blocks).into();
    #[cfg(not(feature = "glsl"))]
    {
        drop(input);
        let message = errors::needs_glsl("include_blocks!");
        syn::Error::new(proc_macro2::Span::call_site(), message).into_compile_error().into()
    }
}
