//! One value of a storage block in a GL buffer.

use std::marker::PhantomData;
use std::vec::Vec;
use std::{fmt, format};

use super::adapter::{GlContext, Limits, Target};
use super::buffer::{Buffer, handle_methods};
use crate::block::{StorageBlock, type_of};
use crate::describe::Kind;
use crate::error::{Error, ErrorKind};
use crate::field::{Field, Invariant};
use crate::pack::Pack;
use crate::rules::{Rules, round_up};

/// A GL buffer that holds one `T` under std430. It needs OpenGL 4.3 or OpenGL ES 3.1.
///
/// The shader must say `layout(std430, binding = ...)`. glow cannot query that, so only
/// `#[ubo(shader = "...")]` checks it. Transfers wait for what shaders have written
/// (`glMemoryBarrier`); otherwise it treats GL's state as [`UniformBuffer`](crate::UniformBuffer) does.
pub struct StorageBuffer<T> {
    buffer: Buffer,
    size: usize,
    /// The length of the `Vec` that ends the block.
    tail_len: usize,
    staging: Vec<u8>,
    block: Invariant<T>,
}

impl<T: StorageBlock> StorageBuffer<T> {
    /// Makes a buffer that holds `value`.
    ///
    /// # Errors
    ///
    /// If the value is past the driver's size limit, or the context has no storage blocks.
    ///
    /// # Safety
    ///
    /// The context is current.
    pub unsafe fn new<G: GlContext>(gl: &G, value: &T) -> Result<Self, Error> {
        let (driver, mut staging) = (gl.__ubo_driver(), Vec::new());
        // SAFETY: the caller's promise.
        let limits = unsafe { Limits::query(driver, Target::Storage) }?;
        let tail_len = Self::pack(&limits, value, &mut staging)?;
        // SAFETY: the caller's promise.
        let buffer = unsafe { Buffer::new(driver, Target::Storage, limits, &staging) }?;
        Ok(StorageBuffer { buffer, size: staging.len(), tail_len, staging, block: PhantomData })
    }

    /// Makes `staging` the buffer's bytes, and returns the length of the `Vec`.
    fn pack(limits: &Limits, value: &T, staging: &mut Vec<u8>) -> Result<usize, Error> {
        let (ty, used) = (type_of::<T>(), value.std430_size());
        limits.check_size(ty.name(), used)?;
        // Drivers may ask for a multiple of 16, but a run-time array's length follows from the size.
        let has_tail = const { Rules::STD430.tail_stride(type_of::<T>()).is_some() };
        staging.resize(if has_tail { used } else { round_up(used, 16) }, 0);
        staging[used..].fill(0);
        value.write_std430(staging)?;
        Ok(<T as Pack<T::__UboAs>>::__ubo_tail_len(value))
    }

    /// Uploads `value`, and resizes the buffer if its `Vec` has another length. Bindings stay.
    ///
    /// # Errors
    ///
    /// If the value is past the driver's size limit.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own.
    pub unsafe fn write<G: GlContext>(&mut self, gl: &G, value: &T) -> Result<(), Error> {
        let driver = gl.__ubo_driver();
        self.tail_len = Self::pack(&self.buffer.limits, value, &mut self.staging)?;
        // SAFETY: the caller's promise.
        unsafe {
            driver.await_shader_writes();
            if self.staging.len() == self.size {
                driver.update(self.buffer.handle, 0, &self.staging);
            } else {
                driver.replace(self.buffer.handle, &self.staging, false);
            }
        }
        self.size = self.staging.len();
        Ok(())
    }

    /// Uploads one part, and no byte of any other.
    ///
    /// # Errors
    ///
    /// If an index on the path is out of range, or the part is the `Vec` and has another length:
    /// only [`write`](Self::write) resizes.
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
        let (driver, at) = (gl.__ubo_driver(), &field.position);
        if let Some((array, index)) = at.tail_index.filter(|&(_, index)| index >= self.tail_len) {
            return Err(Error::out_of_range(array, index, self.tail_len));
        }
        at.check()?;
        (field.write_std430)(part, &mut self.staging);
        if matches!(at.ty.kind, Kind::Array(_, None))
            && at.std430_offset + self.staging.len() != self.size
        {
            let message = format!(
                "`{}` has {} elements in the buffer, and `set` cannot change that: call `write`",
                at.name, self.tail_len
            );
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        let (piece, stride) = match (at.std430_scatter, at.ty.as_basic()) {
            (Some(stride), Some(column)) => (column.scalar.size(), stride),
            _ => (usize::MAX, 0),
        };
        // SAFETY: the caller's promise.
        unsafe {
            driver.await_shader_writes();
            for (index, bytes) in self.staging.chunks(piece).enumerate() {
                driver.update(self.buffer.handle, at.std430_offset + index * stride, bytes);
            }
        }
        Ok(())
    }

    /// Puts this buffer at the storage binding point `binding` (`glBindBufferBase`).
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

    /// Reads the value back from GL, with all that shaders have written so far.
    ///
    /// # Errors
    ///
    /// If the driver cannot read the buffer, or a conversion refuses what it holds.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own.
    pub unsafe fn read<G: GlContext>(&self, gl: &G) -> Result<T, Error> {
        let driver = gl.__ubo_driver();
        // SAFETY: the caller's promise.
        let bytes = unsafe {
            driver.await_shader_writes();
            self.buffer.download(driver, self.size)?
        };
        T::read_std430(&bytes)
    }

    handle_methods!();
}

impl<T> fmt::Debug for StorageBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StorageBuffer").field("size", &self.size).finish_non_exhaustive()
    }
}
