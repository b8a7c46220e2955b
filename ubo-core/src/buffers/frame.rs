//! A batch with a GL buffer: what the stream and the arena share.
//!
//! Each `unsafe fn` has the public rule: the context is current, and the buffer is its own.

use std::ops::Range;

use crate::error::Error;
use crate::gl::{Buffer, Driver, Limits, Usage};
use crate::layout::BlockBatch;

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
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { self.buffer.renew(driver, self.batch.bytes()) }
    }

    /// Binds `range`, which lies in what was uploaded, or is the error that says why there is none.
    #[inline]
    pub unsafe fn bind(
        &self,
        driver: &dyn Driver,
        binding: u32,
        range: Result<Range<usize>, Error>,
    ) -> Result<(), Error> {
        self.buffer.limits.check_binding(binding)?;
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe {
            self.buffer.check_alive(driver)?;
            let Range { start, end } = range?;
            driver.bind_uniform_range(binding, self.buffer.handle, start, end - start);
        }
        Ok(())
    }
}
