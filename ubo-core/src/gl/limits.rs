//! Asks a context for its limits on one kind of block, and checks sizes and binding points against
//! them.
//!
//! GL reports a call past a limit only through `glGetError`, and otherwise ignores it. Checking
//! first turns that into an error that names the limit. The limits also show whether the context is
//! there at all, since a lost one reports no binding points.

use std::format;

use super::driver::{Driver, Feature};
use super::names as gl;
use crate::error::{Error, ErrorKind};
use ubo_layout::{BlockKind, MAX_SIZE};

/// What a context allows for one kind of block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub kind: BlockKind,
    /// The number of binding points, which is at least 1.
    bindings: u32,
    /// The most bytes that a block may have.
    block_size: usize,
    /// A range that is bound must start at a multiple of this, which is at least 1.
    pub offset_alignment: usize,
}

impl Limits {
    /// Asks the driver for its limits. Fails if the context is lost, or has no blocks of this kind.
    pub unsafe fn query(driver: &dyn Driver, kind: BlockKind) -> Result<Limits, Error> {
        let (feature, names, unsupported_message) = match kind {
            BlockKind::Uniform => (
                Feature::UniformBlocks,
                [
                    gl::MAX_UNIFORM_BUFFER_BINDINGS,
                    gl::MAX_UNIFORM_BLOCK_SIZE,
                    gl::UNIFORM_BUFFER_OFFSET_ALIGNMENT,
                ],
                "this context has no uniform blocks: ask for OpenGL 3.1, OpenGL ES 3.0 or WebGL2",
            ),
            BlockKind::Storage => (
                Feature::StorageBlocks,
                [
                    gl::MAX_SHADER_STORAGE_BUFFER_BINDINGS,
                    gl::MAX_SHADER_STORAGE_BLOCK_SIZE,
                    gl::SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT,
                ],
                "this context has no storage blocks: ask for OpenGL 4.3 or OpenGL ES 3.1. \
                 WebGL2 has none, so use a uniform block or a texture there",
            ),
            _ => {
                let message = "OpenGL has no push constants: make this a uniform block";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        };

        // SAFETY: the caller promises that the context is current.
        unsafe { check_not_lost(driver) }?;

        // SAFETY: the context is current, and it knows these names because it has the feature.
        let ask = |name| unsafe { driver.integer(name) };
        // A limit of 2 GiB or more can come back negative, which the cast undoes.
        let answers = driver.has(feature).then(|| names.map(|name| ask(name) as u32));
        match answers {
            Some([bindings @ (1..), block_size, offset_alignment]) => Ok(Limits {
                kind,
                bindings,
                block_size: MAX_SIZE.min(block_size as usize),
                offset_alignment: offset_alignment.max(1) as usize,
            }),
            _ => Err(Error::new(ErrorKind::Unsupported, unsupported_message)),
        }
    }

    #[inline]
    pub fn check_binding(&self, binding: u32) -> Result<(), Error> {
        if binding < self.bindings { Ok(()) } else { Err(self.no_such_binding(binding)) }
    }

    #[cold]
    fn no_such_binding(&self, binding: u32) -> Error {
        let last = self.bindings - 1;
        let message = format!(
            "binding point {binding} is past this driver's limit: use one from 0 to {last}"
        );
        Error::new(ErrorKind::LimitExceeded, message)
    }

    /// Fails if `size` bytes are too many for one block. `block` is the name for the error.
    #[inline]
    pub fn check_size(&self, block: &str, size: usize) -> Result<(), Error> {
        if size <= self.block_size { Ok(()) } else { Err(self.too_large(block, size)) }
    }

    #[cold]
    fn too_large(&self, block: &str, size: usize) -> Error {
        let message = format!(
            "block `{block}` takes {size} bytes, past this driver's limit of {}: \
             shorten its arrays, or split it",
            self.block_size
        );
        Error::new(ErrorKind::LimitExceeded, message)
    }
}

/// Fails if the context is lost. A lost context answers every question with 0 or with nothing, so
/// one that should have uniform blocks then reports no binding points for them.
pub(super) unsafe fn check_not_lost(driver: &dyn Driver) -> Result<(), Error> {
    // SAFETY: the caller promises that the context is current. It is asked only if it has uniform
    // blocks, and so knows the name.
    let has_no_points = || unsafe { driver.integer(gl::MAX_UNIFORM_BUFFER_BINDINGS) } == 0;
    if !(driver.has(Feature::UniformBlocks) && has_no_points()) {
        return Ok(());
    }
    let message = "the context is lost, or is not current: once it is back, link your programs and \
                   make your buffers again";
    Err(Error::new(ErrorKind::Unsupported, message))
}
