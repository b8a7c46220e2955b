//! `include_blocks!`, which generates structs from shader files.
//!
//! This file parses the macro's arguments and runs the steps: `files.rs` reads the shaders,
//! `program.rs` picks their blocks, and `structs.rs` writes a struct for each. The structs have
//! ubo's derives on them, so the compiler then expands them as it would a user's own.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{LitStr, Token};
use ubo_layout::Language;

use super::program;
use super::structs::StructWriter;
use crate::attr::{OptionSite, UboOptions};
use crate::errors::Errors;
use crate::shader_options;

/// The input is `$crate, "path", ..., options`, as ubo-core's `include_blocks!` passes it on.
pub fn include_blocks(input: ParseStream) -> syn::Result<TokenStream> {
    const USAGE: &str = "expected `include_blocks!(\"shaders/a.vert\", \"shaders/a.frag\", \
        defines(...), include_dirs(...))`";
    let krate: TokenTree = input.parse()?;
    input.parse::<Token![,]>()?;
    let mut paths: Vec<LitStr> = Vec::new();
    while paths.is_empty() || input.peek(LitStr) {
        paths.push(input.parse().map_err(|error| syn::Error::new(error.span(), USAGE))?);
        input.parse::<Option<Token![,]>>()?;
    }
    let mut options = UboOptions::default();
    let mut errors = Errors::default();
    let mut items = TokenStream::new();
    options.parse_list(input, OptionSite::Include, &mut errors)?;
    let paths: Vec<&LitStr> = paths.iter().collect();
    shader_options::check(&paths, &options, &mut errors);
    if errors.count() > 0 {
        return Ok(errors.into_tokens());
    }

    let files = super::files::read_all(&paths, &options, &mut items, &mut errors);
    // If a file could not be read, a block that is missing may be in it, so the errors of picking
    // are dropped.
    let mut dropped_errors = Errors::default();
    let mut picked = program::pick(
        &files,
        options.only.as_deref(),
        if errors.count() == 0 { &mut errors } else { &mut dropped_errors },
    );
    // A block that is a member too must be declared before those that hold it.
    picked.sort_by_key(|picked| {
        if picked.shader.language == Language::Glsl { 0 } else { picked.block.nesting() }
    });

    #[cfg(feature = "audit")]
    let origin = crate::register::generated_from(&paths, &options);
    #[cfg(not(feature = "audit"))]
    let origin = TokenStream::new();
    let mut writer = StructWriter::new(krate, &options, origin, &picked, items);
    for block in &picked {
        if let Err(message) = writer.block(block) {
            errors.at(block.path, message);
        }
    }
    writer.items.extend(errors.into_tokens());
    Ok(writer.items)
}
