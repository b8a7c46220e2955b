//! What `UniformStream` and `UniformArena` share: a frame's values are packed one after another in
//! memory, sent to one GL buffer at once, and then bound a range at a time.
//!
//! Each `unsafe fn` requires what the public methods do: the context is current, and the buffer is
//! its own.

use std::ops::Range;

use crate::error::Error;
use crate::gl::{BufferUsage, Driver, GlBuffer, Limits};
use crate::layout::BlockBatch;

/// A batch of packed values, and the GL buffer that it is uploaded to.
pub(super) struct FrameBatch {
    pub buffer: GlBuffer,
    /// The values in memory. Each starts at an offset that the driver can bind a range at.
    pub batch: BlockBatch,
}

impl FrameBatch {
    pub unsafe fn new(driver: &dyn Driver, limits: Limits) -> Result<FrameBatch, Error> {
        // SAFETY: the caller promises that the context is current.
        let buffer = unsafe { GlBuffer::new(driver, limits, BufferUsage::Stream) }?;
        Ok(FrameBatch { buffer, batch: BlockBatch::new(limits.offset_alignment) })
    }

    /// Sends the batch to fresh storage. If this fails, no range of the buffer may be bound.
    pub unsafe fn upload(&mut self, driver: &dyn Driver) -> Result<(), Error> {
        // SAFETY: the caller promises that the context is current and owns the buffer.
        unsafe { self.buffer.renew(driver, self.batch.bytes()) }
    }

    /// Puts `range`, which must lie in what was uploaded, at the binding point `binding`. A caller
    /// that has no such range passes its error, which is returned unless the point or the buffer is
    /// wrong too.
    #[inline]
    pub unsafe fn bind(
        &self,
        driver: &dyn Driver,
        binding: u32,
        range: Result<Range<usize>, Error>,
    ) -> Result<(), Error> {
        self.buffer.limits.check_binding(binding)?;
        // SAFETY: the caller promises that the context is current and owns the buffer. The range
        // lies in the buffer, whose size fits an `i32`.
        unsafe {
            self.buffer.check_alive(driver)?;
            let Range { start, end } = range?;
            driver.bind_uniform_range(binding, self.buffer.handle, start, end - start);
        }
        Ok(())
    }
}
