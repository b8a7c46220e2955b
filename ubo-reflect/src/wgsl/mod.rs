//! The WGSL reader. It reads only the declarations that a block depends on, so nothing else in a
//! shader can cause a refusal.

// Each module imports only those above it. tests/architecture checks that.
mod errors;
mod mangled;
mod predeclared;
mod tokens;

// Files to tokens, and tokens to a list of declarations.
mod conditions;
mod directives;
mod outline;

// Names to declarations, in any module.
mod modules;
mod names;

// Declarations to types and values, and variables to blocks.
mod constructors;
mod types;

mod evaluate;

mod blocks;

use std::cell::OnceCell;

use crate::fault::Result;
use crate::files::{Files, Input, Loader};
use crate::options::Options;
use crate::shader::Shader;

pub(crate) fn read(files: &mut dyn Files, input: Input<'_>, options: &Options) -> Result<Shader> {
    let (loader, found, source) = Loader::start(files, input, options)?;
    let slots =
        vec![OnceCell::new(); if loader.files.is_some() { errors::limits::FILES } else { 1 }];
    let text = directives::Text::new(loader, options, &slots, matches!(input, Input::Bytes(_)));
    let modules = modules::Modules::new(text, found, source)?;
    blocks::Reader::new(names::Names::new(modules)).shader()
}
