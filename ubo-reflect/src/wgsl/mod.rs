//! The WGSL reader. It takes a shader's text and the host's options (the host is the Rust program
//! that compiles the shader), and gives a [`Shader`]: each `uniform`, `storage` or `immediate`
//! variable as a block with offsets, or with the reason why those cannot be known.
//!
//! Renderers seldom keep plain WGSL. A *composer* puts the shader together first: WESL with
//! `import` and `@if`, naga_oil with `#import` and `#ifdef`, or the engine's own C-like
//! preprocessor. This reader understands all three. It evaluates only the declarations that a block
//! or a struct depends on, so nothing else in a shader can cause a refusal.
//!
//! 1. `directives` turns files into one list of tokens, the `text`, without function bodies.
//!    `branches` follows its `#if`s, `conditions` evaluates them, `includes` reads the operands of
//!    its imports, and `templates` fills in `{{NAME}}`.
//! 2. `contents` finds where each declaration and import is, and `members` does that inside a
//!    struct.
//! 3. `names` finds the declaration that a name stands for, and `modules` loads the files for that.
//! 4. `evaluate` works out a declaration's type or value, with `constructors` and `types`.
//! 5. `blocks` drives steps 3 and 4 for each variable and struct, and builds the result.
//!
//! `dialects` knows where naga_oil reads a `#` line otherwise than C does, and `composers` refuses
//! a block that this changes. Beneath all of these are `tokens`, `store`, `errors`, `predeclared`
//! (WGSL's own names) and `mangled` (names in text that is already composed).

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
mod text;

mod branches;
mod contents;
mod directives;
mod members;

// Names to declarations, in any module.
mod modules;
mod names;

// Declarations to types and values, and variables to blocks.
mod constructors;
mod types;

mod evaluate;

mod blocks;

use composers::{DirectiveDialect, NagaOilSigns};

use crate::fault::Result;
use crate::files::{Files, Input, Loader};
use crate::options::ReadOptions;
use crate::shader::Shader;

/// Reads the shader `input` as a preprocessor that follows C would. If naga_oil might compose it
/// instead, and would take some line differently, it is read a second time and the results are
/// compared.
pub(crate) fn read(
    files: &mut dyn Files,
    input: Input<'_>,
    options: &ReadOptions,
) -> Result<Shader> {
    let (mut shader, signs) = read_as(DirectiveDialect::C, files, input, options)?;
    if signs.follows_c || signs.quirks.is_empty() {
        return Ok(shader);
    }

    // If naga_oil would refuse the whole text, then naga_oil is not what composes it.
    let by_naga_oil = read_as(DirectiveDialect::NagaOil(&signs.hoisted), files, input, options);
    if let Ok((other, NagaOilSigns { is_refused: false, .. })) = by_naga_oil {
        composers::refuse_differences(&mut shader, &other, &signs);
    }
    Ok(shader)
}

/// Reads the shader once, with `#` lines in `dialect`. Also returns what the text showed about
/// naga_oil.
fn read_as(
    dialect: DirectiveDialect<'_>,
    files: &mut dyn Files,
    input: Input<'_>,
    options: &ReadOptions,
) -> Result<(Shader, NagaOilSigns)> {
    let (loader, found, source) = Loader::start(files, input, options)?;
    let (store, is_final) = (store::TextStore::default(), matches!(input, Input::Bytes(_)));
    let text = text::WgslText::new(loader, options, dialect, &store, is_final);
    let modules = modules::Modules::new(text, found, source)?;
    blocks::WgslBlockReader::new(names::NameResolver::new(modules)).shader()
}
