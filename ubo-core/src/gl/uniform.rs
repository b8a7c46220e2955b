//! One value of a uniform block in a GL buffer.

use std::fmt;
use std::vec::Vec;

use super::adapter::{CAN_MAP, GlContext, Limits, Target};
use super::buffer::{Buffer, failed, handle_methods};
use crate::block::{UniformBlock, type_of};
use crate::error::Error;
use crate::field::Field;
use crate::layout::Layout;

/// A GL buffer that holds one `T`. It serves every program whose block has its [`Layout`].
///
/// Transfers go through the `COPY_WRITE_BUFFER` target, and leave this buffer bound there. No call
/// touches the current program, the vertex array, or a binding point that it was not given. A call
/// that fails changes nothing, short of GL running out of memory. Writes and binds query nothing.
pub struct UniformBuffer<T> {
    buffer: Buffer,
    layout: Layout<T>,
    /// Where values are packed. Its padding stays zero; its members may be stale.
    staging: Vec<u8>,
}

impl<T: UniformBlock> UniformBuffer<T> {
    /// Makes a buffer that holds `value`.
    ///
    /// # Errors
    ///
    /// If the block is past the driver's size limit, or the context has no uniform blocks.
    ///
    /// # Safety
    ///
    /// The context is current.
    pub unsafe fn new<G: GlContext>(gl: &G, layout: Layout<T>, value: &T) -> Result<Self, Error> {
        let driver = gl.__ubo_driver();
        // SAFETY: the caller's promise.
        let limits = unsafe { Limits::query(driver, Target::Uniform) }?;
        limits.check_size(type_of::<T>().name(), layout.size())?;
        let mut staging = std::vec![0; layout.size()];
        layout.write(value, &mut staging)?;
        // SAFETY: the caller's promise.
        let buffer = unsafe { Buffer::new(driver, Target::Uniform, limits, &staging) }?;
        Ok(UniformBuffer { buffer, layout, staging })
    }

    /// Packs `value` in memory, and uploads it with one `glBufferSubData`.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own.
    pub unsafe fn write<G: GlContext>(&mut self, gl: &G, value: &T) -> Result<(), Error> {
        self.layout.write(value, &mut self.staging)?;
        // SAFETY: the caller's promise.
        unsafe { gl.__ubo_driver().update(self.buffer.handle, 0, &self.staging) };
        Ok(())
    }

    /// Packs `value` straight into `glMapBufferRange`. On WebGL2 this is [`write`](Self::write).
    ///
    /// # Errors
    ///
    /// If the driver cannot map the buffer.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own.
    pub unsafe fn write_mapped<G: GlContext>(&mut self, gl: &G, value: &T) -> Result<(), Error> {
        if !CAN_MAP {
            // SAFETY: the caller's promise.
            return unsafe { self.write(gl, value) };
        }
        let mut outcome = Ok(());
        let mut fill = |mapping: &mut [_]| outcome = self.layout.write_bytes(value, mapping);
        // SAFETY: the caller's promise.
        let mapped = unsafe {
            gl.__ubo_driver().fill_mapped(self.buffer.handle, self.layout.size(), &mut fill)
        };
        if mapped { outcome } else { Err(failed("map the buffer")) }
    }

    /// Uploads one part, and no byte of any other. An inactive part is not written.
    ///
    /// # Errors
    ///
    /// If an index on the path is out of range.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own.
    pub unsafe fn set<G: GlContext, V>(
        &mut self,
        gl: &G,
        field: Field<T, V>,
        part: &V,
    ) -> Result<(), Error> {
        self.layout.write_part(field, part, &mut self.staging)?.for_each_range(|range| {
            // SAFETY: the caller's promise.
            unsafe {
                gl.__ubo_driver().update(self.buffer.handle, range.start, &self.staging[range])
            }
        });
        Ok(())
    }

    /// [`Layout::attach`]: has the block in `program` read from the binding point `binding`. With
    /// `layout(binding = ...)` in the shader, [`bind`](Self::bind) alone is enough.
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

    /// Puts this buffer at the binding point `binding` (`glBindBufferBase`).
    ///
    /// # Errors
    ///
    /// If the driver has no such binding point.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own.
    pub unsafe fn bind<G: GlContext>(&self, gl: &G, binding: u32) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.buffer.bind(gl.__ubo_driver(), binding) }
    }

    /// Reads the value back from GL.
    ///
    /// # Errors
    ///
    /// If the driver cannot read the buffer, or a conversion refuses what it holds.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own.
    pub unsafe fn read<G: GlContext>(&self, gl: &G) -> Result<T, Error> {
        // SAFETY: the caller's promise.
        self.layout.read(&unsafe { self.buffer.download(gl.__ubo_driver(), self.layout.size()) }?)
    }

    handle_methods!();
}

impl<T> fmt::Debug for UniformBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UniformBuffer").field("layout", &self.layout).finish_non_exhaustive()
    }
}
