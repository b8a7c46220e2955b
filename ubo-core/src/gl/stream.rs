//! Many values of a uniform block in one GL buffer, one for each draw.

use std::borrow::Borrow;
use std::vec::Vec;
use std::{fmt, format};

use super::adapter::{GlContext, Limits, Target};
use super::buffer::{Buffer, handle_methods};
use crate::block::{UniformBlock, type_of};
use crate::error::{Error, ErrorKind};
use crate::layout::Layout;
use crate::rules::MAX_SIZE;

/// A frame's values of `T`, one for each draw: [`upload`](Self::upload) them all at once, then
/// [`bind`](Self::bind) one before each draw.
///
/// It treats GL's state as [`UniformBuffer`](crate::UniformBuffer) does.
pub struct UniformStream<T> {
    buffer: Buffer,
    layout: Layout<T>,
    /// The block's size, rounded up to the driver's offset alignment.
    stride: usize,
    /// The number of values in the last upload.
    len: usize,
    /// Never shrinks. The bytes between values stay zero.
    staging: Vec<u8>,
}

impl<T: UniformBlock> UniformStream<T> {
    /// Makes an empty stream.
    ///
    /// # Errors
    ///
    /// If the block is past the driver's size limit, or the context has no uniform blocks.
    ///
    /// # Safety
    ///
    /// The context is current.
    pub unsafe fn new<G: GlContext>(gl: &G, layout: Layout<T>) -> Result<Self, Error> {
        let driver = gl.__ubo_driver();
        // SAFETY: the caller's promise.
        let limits = unsafe { Limits::query(driver, Target::Uniform) }?;
        limits.check_size(type_of::<T>().name(), layout.size())?;
        let stride = layout.size().max(1).next_multiple_of(limits.offset_alignment);
        // SAFETY: the caller's promise.
        let buffer = unsafe { Buffer::new(driver, Target::Uniform, limits, &[]) }?;
        Ok(UniformStream { buffer, layout, stride, len: 0, staging: Vec::new() })
    }

    /// Replaces all values, with one `glBufferData`: draws still in flight keep the old ones.
    /// `values` is a slice, or any iterator of values or references. Call [`bind`](Self::bind)
    /// again afterwards. Memory is allocated only for a frame larger than all before it.
    ///
    /// # Errors
    ///
    /// If the values take more than the 2 GiB that GL can address.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own.
    pub unsafe fn upload<G: GlContext>(
        &mut self,
        gl: &G,
        values: impl IntoIterator<Item = impl Borrow<T>>,
    ) -> Result<(), Error> {
        let (values, mut len) = (values.into_iter(), 0);
        self.make_room(values.size_hint().0)?;
        for value in values {
            if self.staging.len() == len * self.stride {
                self.make_room(len + 1)?;
            }
            self.layout.write(value.borrow(), &mut self.staging[len * self.stride..])?;
            len += 1;
        }
        // SAFETY: the caller's promise.
        unsafe {
            gl.__ubo_driver().replace(self.buffer.handle, &self.staging[..len * self.stride], true)
        };
        self.len = len;
        Ok(())
    }

    fn make_room(&mut self, len: usize) -> Result<(), Error> {
        let limit = MAX_SIZE / self.stride;
        if len > limit {
            let message = format!(
                "a stream of `{}` holds at most {limit} values, since GL addresses 2 GiB: \
                 upload and draw in batches",
                type_of::<T>().name()
            );
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        self.staging.resize(self.staging.len().max(len * self.stride), 0);
        Ok(())
    }

    /// Puts value `index` of the last upload at the binding point `binding` (`glBindBufferRange`).
    ///
    /// # Errors
    ///
    /// If the last upload had no such value, or the driver has no such binding point.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own.
    #[inline]
    pub unsafe fn bind<G: GlContext>(
        &self,
        gl: &G,
        binding: u32,
        index: usize,
    ) -> Result<(), Error> {
        self.buffer.limits.check_binding(binding)?;
        if index >= self.len {
            return Err(not_uploaded(index, self.len));
        }
        // SAFETY: the caller's promise.
        unsafe {
            gl.__ubo_driver().bind_range(
                binding,
                self.buffer.handle,
                index * self.stride,
                self.layout.size(),
            )
        };
        Ok(())
    }

    /// [`Layout::attach`]: has the block in `program` read from the binding point `binding`.
    ///
    /// # Errors
    ///
    /// As for `Layout::attach`.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn attach<G: GlContext>(
        &self,
        gl: &G,
        program: G::Program,
        binding: u32,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.layout.attach(gl, program, binding) }
    }

    handle_methods!();
}

#[cold]
fn not_uploaded(index: usize, len: usize) -> Error {
    let message = format!(
        "index {index} is out of range for a stream whose last `upload` had {len} values: \
         upload the whole frame first"
    );
    Error::new(ErrorKind::OutOfRange, message)
}

impl<T> fmt::Debug for UniformStream<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UniformStream")
            .field("layout", &self.layout)
            .field("len", &self.len)
            .finish_non_exhaustive()
    }
}
