//! The GLSL reader: `lex` gives lines of tokens, `preprocess` makes one list of them, and `scan`
//! finds the blocks in it. Where the text cannot tell something, such a reading notes a `guess`,
//! and `doubts` reads the shader again to see whether a block rests on it.

mod doubts;
mod errors;
mod expr;
mod guess;
mod lex;
mod limits;
mod preprocess;
mod scan;

use crate::{Files, Input, ReadOptions, Result, Shader};

pub(crate) fn read(
    files: &mut dyn Files,
    input: Input<'_>,
    options: &ReadOptions,
) -> Result<Shader> {
    doubts::read(&mut preprocess::Sources::new(files, input, options)?)
}
