//! The blocks of a linked program.

use ubo_layout::BlockKind;

use super::context::GlContext;
use super::program::Program;
use crate::error::Error;
use crate::schema::Catalog;
use crate::shaders::ShaderBlocks;

impl ShaderBlocks {
    /// Asks the driver for the program's uniform blocks, and through a [`RawGl`](crate::RawGl) for its
    /// storage blocks too. Through glow, this consumes a pending `glGetError`.
    ///
    /// # Errors
    ///
    /// If the program is not linked. On WebGL2, where offsets cannot be asked for, it is
    /// [`Unsupported`](crate::ErrorKind::Unsupported): use `from_glsl` there.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn query<G: GlContext>(gl: &G, program: G::Program) -> Result<ShaderBlocks, Error> {
        // SAFETY: the caller's promise.
        let (uniforms, storage) = unsafe {
            (
                Program::new(gl, program, BlockKind::Uniform)?,
                Program::new(gl, program, BlockKind::Storage),
            )
        };
        let mut reports = uniforms.reports()?;
        let mut note = ". A driver may drop a block that no shader uses";
        match storage {
            Ok(storage) => reports.extend(storage.reports()?),
            Err(_) => {
                note = ". A driver may drop a block that no shader uses, and storage blocks are listed only through a `RawGl`"
            }
        }
        #[allow(clippy::result_large_err, reason = "this runs once for each block")]
        let schemas =
            reports.into_iter().map(|report| report.schema().map_err(|error| (report.head, error)));
        Ok(ShaderBlocks::new(Catalog::of_program(schemas.collect(), note)))
    }
}
