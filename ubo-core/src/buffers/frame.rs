//! A batch with a GL buffer: what the stream and the arena share.
//!
//! Each `unsafe fn` has the public rule: the context is current, and the buffer is its own.

use crate::error::Error;
use crate::gl::{Buffer, Driver, Limits, Usage};
use crate::layout::BlockBatch;
use ubo_layout::MAX_SIZE;

pub(super) struct Frame {
    pub buffer: Buffer,
    pub batch: BlockBatch,
}

impl Frame {
    pub unsafe fn new(driver: &dyn Driver, limits: Limits) -> Result<Frame, Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        let buffer = unsafe { Buffer::new(driver, limits, Usage::Stream) }?;
        Ok(Frame { buffer, batch: BlockBatch::new(limits.offset_alignment) })
    }

    /// Sends the batch. If this fails, the buffer holds nothing.
    pub unsafe fn upload(&mut self, driver: &dyn Driver) -> Result<(), Error> {
        let (bytes, size) = (self.batch.bytes(), self.buffer.size());
        // The buffer grows by half at least, so that slowly growing frames seldom allocate.
        let grown = bytes.len().max(size + size / 2).min(MAX_SIZE);
        let size = if bytes.len() <= size { size } else { grown };
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { self.buffer.fill(driver, size, bytes, &[]) }
    }

    /// The range lies in what was uploaded.
    #[inline]
    pub unsafe fn bind(
        &self,
        driver: &dyn Driver,
        binding: u32,
        offset: usize,
        len: usize,
    ) -> Result<(), Error> {
        self.buffer.limits.check_binding(binding)?;
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe {
            self.buffer.check_alive(driver)?;
            driver.bind_uniform_range(binding, self.buffer.handle, offset, len);
        }
        Ok(())
    }
}
