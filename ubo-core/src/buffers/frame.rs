//! A batch with a GL buffer: what the stream and the arena share.
//!
//! Each `unsafe fn` has the public rule: the context is current, and the buffer is its own.

use crate::error::Error;
use crate::gl::{Buffer, Driver, Limits, Usage};
use crate::layout::BlockBatch;

/// What a new buffer has room for, so that small frames never make it grow. Every driver allows a
/// block of this size.
const FIRST_SIZE: usize = 16 << 10;

pub(super) struct Frame {
    pub buffer: Buffer,
    pub batch: BlockBatch,
}

impl Frame {
    pub unsafe fn new(driver: &dyn Driver, limits: Limits) -> Result<Frame, Error> {
        // SAFETY: the caller's promise.
        let buffer = unsafe {
            let mut buffer = Buffer::new(driver, limits, Usage::Stream)?;
            buffer
                .allocate(driver, FIRST_SIZE, None)
                .inspect_err(|_| driver.delete_buffer(buffer.handle))?;
            buffer
        };
        Ok(Frame { buffer, batch: BlockBatch::new(limits.offset_alignment) })
    }

    /// If this fails, the buffer holds nothing. Call `check_untouched` before giving up the last frame.
    pub unsafe fn upload(&mut self, driver: &dyn Driver) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.buffer.fill(driver, self.batch.bytes(), &[]) }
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
        // SAFETY: the caller's promise.
        unsafe {
            self.buffer.check_alive(driver)?;
            driver.bind_uniform_range(binding, self.buffer.handle, offset, len);
        }
        Ok(())
    }
}
