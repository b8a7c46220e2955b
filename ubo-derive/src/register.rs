//! With the feature `audit`, each derive adds its struct to the list that `Audit` reads.
//!
//! From the struct's names and options, this file writes one constant for the crate `inventory` to
//! collect. That constant is plain data, so it adds no code to a build. ubo-core's
//! `audit/registry.rs` describes its fields. A generic struct has no one layout, and is left out.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::LitStr;
use syn::ext::IdentExt;
use ubo_layout::SourceLanguage;
use ubo_reflect::Disk;

use crate::ast::{DeriveKind, PackedStruct};
use crate::attr::UboOptions;
use crate::expand::{self, ShaderChecks};

/// Adds the registration of a `UniformBlock`, a `StorageBlock` or a `GlslStruct` to `checks`.
pub fn packed_struct(input: &PackedStruct, mut checks: ShaderChecks) -> ShaderChecks {
    if !input.parameters().is_empty() {
        return checks;
    }
    let ty = expand::concrete_type(input);
    let (derive, block_options) = match input.derive {
        DeriveKind::Uniform | DeriveKind::Storage => {
            (quote!(Block), quote!(<#ty as __ubo::Derived>::__UBO_OPTIONS))
        }
        // A `GlslStruct` keeps no options for run time.
        DeriveKind::Struct => {
            let (aliases, backends) = (&input.options.aliases, input.options.backends as usize);
            let options = quote!(__ubo::StructOptions {
                aliases: &[#(#aliases),*],
                backends: __ubo::Backends::ALL[#backends],
                ..__ubo::StructOptions::DEFAULT
            });
            (quote!(GlslStruct), options)
        }
    };
    let subject = quote!((__ubo::type_of::<#ty>(), #block_options));
    let ident = &input.syntax.ident;
    checks.items.extend(registration(ident, &input.name, derive, &subject, &input.options));
    checks
}

/// The registration of a `MatchesShader` struct. `subject` gives its description and its options.
pub fn matching_struct(
    ident: &Ident,
    name: &str,
    subject: &TokenStream,
    options: &UboOptions,
) -> TokenStream {
    registration(ident, name, quote!(MatchesShader), subject, options)
}

/// The attribute by which `include_blocks!` tells a derive of the files that it read.
pub fn generated_from(paths: &[&LitStr], options: &UboOptions) -> TokenStream {
    let files = shader_files(paths, options, true);
    quote!(#[ubo(__generated_from { #files })])
}

/// The item that registers the struct `ident`, whose name in the shader is `name`. `derive` is a
/// variant of ubo-core's `Derive`, and `subject` gives the struct's description and its options.
fn registration(
    ident: &Ident,
    name: &str,
    derive: TokenStream,
    subject: &TokenStream,
    options: &UboOptions,
) -> TokenStream {
    let rust_name = ident.unraw().to_string();
    let location = quote_spanned!(ident.span()=> file: ::core::file!(), line: ::core::line!(),);
    let paths: Vec<&LitStr> = options.shaders.iter().map(|shader| &shader.value).collect();
    let shaders = match &options.generated_from {
        Some(files) => quote!(&#files),
        None if paths.is_empty() => quote!(&__ubo::ShaderFiles::NONE),
        None => {
            let files = shader_files(&paths, options, false);
            quote!(&#files)
        }
    };
    quote! {
        __ubo::submit! {
            __ubo::Registration {
                rust_name: #rust_name,
                module: ::core::module_path!(),
                #location
                package: ::core::option_env!("CARGO_PKG_NAME"),
                manifest_dir: ::core::option_env!("CARGO_MANIFEST_DIR"),
                derive: __ubo::Derive::#derive,
                name: #name,
                subject: #subject,
                shaders: #shaders,
            }
        }
    }
}

/// An expression for ubo-core's `ShaderFiles`: the `paths`, and all options for reading them.
/// `is_generated` says that `include_blocks!` made the struct from those files.
fn shader_files(paths: &[&LitStr], options: &UboOptions, is_generated: bool) -> TokenStream {
    let paths = paths.iter().map(|path| without_variable(&path.value()));
    let include_dirs = options.include_dirs.iter().map(|folder| without_variable(folder));
    let preludes = options.preludes.iter().map(|file| without_variable(file));
    let packages = options.packages.iter().map(|(name, folder)| {
        let folder = without_variable(folder);
        quote!((#name, #folder))
    });
    let defines = options.defines.iter().map(|(name, value)| quote!((#name, #value)));
    let undefined = options.undefined.iter().map(ToString::to_string);
    let specialized = options.specialized.iter().flat_map(|given| &given.value);
    let specialized = specialized.map(|(constant, value)| quote!((#constant, #value)));
    let (c_preprocessor, is_vulkan) = (options.c_preprocessor, options.vulkan.is_some());
    let compiled_from = match options.compiled_from {
        None => quote!(__ubo::None),
        Some(SourceLanguage::Hlsl) => quote!(__ubo::Some(__ubo::SourceLanguage::Hlsl)),
        Some(SourceLanguage::Slang) => quote!(__ubo::Some(__ubo::SourceLanguage::Slang)),
        Some(_) => quote!(__ubo::Some(__ubo::SourceLanguage::Glsl)),
    };
    quote! {
        __ubo::ShaderFiles {
            paths: &[#(#paths),*],
            is_generated: #is_generated,
            defines: &[#(#defines),*],
            undefined: &[#(#undefined),*],
            include_dirs: &[#(#include_dirs),*],
            preludes: &[#(#preludes),*],
            packages: &[#(#packages),*],
            c_preprocessor: #c_preprocessor,
            is_vulkan: #is_vulkan,
            compiled_from: #compiled_from,
            specialized: &[#(#specialized),*],
        }
    }
}

/// Fills in the environment variable that `path` may start with. That cannot wait until the audit
/// runs, since `$OUT_DIR` is then that of the package with the test, which need not be this one.
fn without_variable(path: &str) -> String {
    Disk::default().resolve(path).map_or_else(|_| path.into(), |it| it.to_string_lossy().into())
}
