//! The blocks of a linked program.

use std::vec::Vec;

use super::context::GlContext;
use super::program::Program;
use crate::error::Error;
use crate::schema::Catalog;
use crate::shaders::ShaderBlocks;

impl ShaderBlocks {
    /// Asks the driver for the program's uniform blocks, and through a [`RawGl`](crate::RawGl) for
    /// its storage blocks too.
    ///
    /// # Errors
    ///
    /// If the program is not linked, or the context is lost.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn query<G: GlContext>(gl: &G, program: G::Program) -> Result<ShaderBlocks, Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { Program::with_each_kind(gl, program, ShaderBlocks::of_program) }
    }

    fn of_program(kinds: &[&Program<'_>]) -> Result<ShaderBlocks, Error> {
        let mut reports = Vec::new();
        for program in kinds {
            for index in program.blocks() {
                reports.push(program.report(index, program.block_name(index)?)?);
            }
        }
        let note = if kinds.len() > 1 {
            ". A driver may drop a block that no shader uses"
        } else {
            ". A driver may drop a block that no shader uses, and storage blocks are listed only \
             through a `RawGl`"
        };
        #[allow(clippy::result_large_err, reason = "this runs once for each block")]
        let schemas =
            reports.into_iter().map(|report| report.schema().map_err(|error| (report.head, error)));
        Ok(ShaderBlocks::new(Catalog::of_program(schemas.collect(), note)))
    }
}
