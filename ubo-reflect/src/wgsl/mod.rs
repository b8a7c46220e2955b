//! The WGSL reader. It reads only the declarations that a block depends on, so nothing else in a
//! shader can cause a refusal.

// Each module imports only those above it. tests/architecture checks that.
mod mangled;
mod predeclared;
mod store;
mod tokens;

mod errors;

// Files to tokens, and tokens to a list of declarations.
mod dialects;
mod includes;
mod templates;

mod composers;
mod conditions;
mod directives;
mod members;
mod outline;

// Names to declarations, in any module.
mod modules;
mod names;

// Declarations to types and values, and variables to blocks.
mod constructors;
mod types;

mod evaluate;

mod blocks;

use composers::{Dialect, Signs};

use crate::fault::Result;
use crate::files::{Files, Input, Loader};
use crate::options::ReadOptions;
use crate::shader::Shader;

pub(crate) fn read(
    files: &mut dyn Files,
    input: Input<'_>,
    options: &ReadOptions,
) -> Result<Shader> {
    let (mut shader, signs) = read_as(Dialect::C, files, input, options)?;
    if signs.follows_c || signs.quirks.is_empty() {
        return Ok(shader);
    }
    // If the text is wrong as a whole to naga_oil, then that is not what composes it.
    let by_naga_oil = read_as(Dialect::NagaOil(&signs.hoisted), files, input, options);
    if let Ok((other, Signs { is_refused: false, .. })) = by_naga_oil {
        composers::refuse_differences(&mut shader, &other, &signs);
    }
    Ok(shader)
}

fn read_as(
    dialect: Dialect<'_>,
    files: &mut dyn Files,
    input: Input<'_>,
    options: &ReadOptions,
) -> Result<(Shader, Signs)> {
    let (loader, found, source) = Loader::start(files, input, options)?;
    let (store, is_final) = (store::Store::default(), matches!(input, Input::Bytes(_)));
    let text = directives::Text::new(loader, options, dialect, &store, is_final);
    let modules = modules::Modules::new(text, found, source)?;
    blocks::Reader::new(names::Names::new(modules)).shader()
}
