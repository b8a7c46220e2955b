//! `ShaderBlocks::query`: asks the driver about every block of a linked program, and gives a schema
//! (a run-time description) of each. If one block's report makes no schema, its error is kept in
//! the list, so that the other blocks can still be used.

use std::vec::Vec;

use super::context::GlContext;
use super::program::LinkedProgram;
use crate::error::Error;
use crate::schema::Catalog;
use crate::shaders::ShaderBlocks;

impl ShaderBlocks {
    /// Asks the driver for the program's uniform blocks, and through a [`RawGl`](crate::RawGl) for
    /// its storage blocks too.
    ///
    /// ```
    /// use ubo_core::{Error, ShaderBlocks};
    ///
    /// unsafe fn print_sizes(gl: &glow::Context, program: glow::Program) -> Result<(), Error> {
    ///     let blocks = unsafe { ShaderBlocks::query(gl, program) }?;
    ///     for schema in blocks.iter() {
    ///         let schema = schema?;
    ///         println!("{} takes {} bytes", schema.name(), schema.size());
    ///     }
    ///     Ok(())
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// If the program is not linked, or the context is lost.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn query<G: GlContext>(gl: &G, program: G::Program) -> Result<ShaderBlocks, Error> {
        // SAFETY: the caller promises that the context is current and that the program is its own.
        unsafe { LinkedProgram::with_each_kind(gl, program, ShaderBlocks::of_program) }
    }

    /// `kinds` is one program, as asked about its uniform blocks and perhaps its storage blocks.
    fn of_program(kinds: &[&LinkedProgram<'_>]) -> Result<ShaderBlocks, Error> {
        let mut reports = Vec::new();
        for program in kinds {
            for index in program.blocks() {
                reports.push(program.report(index, program.block_name(index)?)?);
            }
        }

        // The note ends the error for a name that is not among these blocks.
        let lists_storage_blocks = kinds.len() > 1;
        let note = if lists_storage_blocks {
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
