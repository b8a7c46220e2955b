//! The methods of [`GlBuffer`] that give it storage, and move bytes between it and memory.
//!
//! There are three ways up. `fill` and `update` write into the storage that the buffer has, if its
//! size is right. `renew` takes fresh storage, for contents that change in every frame.
//! `fill_mapped` lets the caller pack straight into GL's memory. `download` is the way back.
//!
//! The `unsafe fn`s require that the context is current, and is the one that made the buffer.

use std::format;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::vec::Vec;

use super::buffer::{BufferUsage, GlBuffer, failed};
use super::driver::{CAN_MAP, Driver};
use super::names as gl;
use crate::error::{Error, ErrorKind};
use ubo_layout::MAX_SIZE;

/// The access of a mapping that gives the whole buffer fresh storage.
const DISCARDING_WRITE: u32 = gl::MAP_WRITE_BIT | gl::MAP_INVALIDATE_BUFFER_BIT;

impl GlBuffer {
    /// Gives the buffer new storage of `len` bytes. If there are `bytes`, they must be that many,
    /// and the storage holds them. If GL cannot allocate, the buffer counts as having no bytes.
    pub unsafe fn allocate(
        &mut self,
        driver: &dyn Driver,
        len: usize,
        bytes: Option<&[u8]>,
    ) -> Result<(), Error> {
        // SAFETY: the caller promises that the context is current and made this buffer, and that
        // `bytes` are `len` long. Asking for the size finds a failure without consuming the host's
        // pending GL error.
        let has_worked = unsafe {
            driver.allocate(self.handle, len, bytes, self.usage as u32);
            usize::try_from(driver.size(self.handle)) == Ok(len)
        };
        self.size = if has_worked { len } else { 0 };
        if has_worked { Ok(()) } else { Err(failed(&format!("allocate {len} bytes"))) }
    }

    /// Gives the buffer `len` bytes, which start with `head` and then `tail`. It allocates only if
    /// `len` is a new size. The bytes come in two slices so that a run-time array can be sent
    /// straight from the user's memory.
    #[inline]
    pub unsafe fn fill(
        &mut self,
        driver: &dyn Driver,
        len: usize,
        head: &[u8],
        tail: &[u8],
    ) -> Result<(), Error> {
        // SAFETY: the caller promises that the context is current and made this buffer. `allocate`
        // is given bytes only if they are `len` long.
        unsafe {
            if len != self.size {
                // If one slice has all the bytes, a single call both allocates and uploads.
                if let Some(all) = [head, tail].into_iter().find(|bytes| bytes.len() == len) {
                    return self.allocate(driver, len, Some(all));
                }
                self.allocate(driver, len, None)?;
            }
            self.update(driver, 0, head);
            self.update(driver, head.len(), tail);
        }
        Ok(())
    }

    /// Puts `bytes` at the start of fresh storage. Writing into the storage that earlier draws
    /// still use would make a tiled GPU wait for them, or copy the buffer.
    pub unsafe fn renew(&mut self, driver: &dyn Driver, bytes: &[u8]) -> Result<(), Error> {
        let (len, size) = (bytes.len(), self.size);
        // SAFETY: the caller promises that the context is current and made this buffer. A mapping
        // has the `len` bytes that were asked for, and being GL's memory, it does not overlap
        // `bytes`.
        unsafe {
            if len == 0 {
                Ok(())
            } else if !CAN_MAP {
                self.allocate(driver, len, Some(bytes))
            } else if len > size {
                // The buffer grows by half at least, so that its size seldom changes.
                self.fill(driver, len.max(size + size / 2).min(MAX_SIZE), bytes, &[])
            } else {
                // A discarding mapping gives fresh storage as `glBufferData` does, but a failure
                // shows in the null pointer, with no query.
                self.mapped(driver, 0..len, DISCARDING_WRITE, |mapping| {
                    mapping.copy_from_nonoverlapping(bytes.as_ptr(), len);
                    Ok(())
                })
            }
        }
    }

    /// Overwrites the bytes from `offset` on.
    #[inline]
    pub unsafe fn update(&self, driver: &dyn Driver, offset: usize, bytes: &[u8]) {
        if !bytes.is_empty() {
            // SAFETY: the caller promises that the context is current and made this buffer. GL
            // itself refuses a range that is past the buffer's end.
            unsafe { driver.update(self.handle, offset, bytes) };
        }
    }

    /// Gives the buffer `len` bytes, and keeps its contents. Added bytes are undefined. If GL
    /// has no memory for that, the buffer stays as it was.
    pub unsafe fn resize(&mut self, driver: &dyn Driver, len: usize) -> Result<(), Error> {
        let old_len = self.size;
        let copy = |to: &GlBuffer, from: &GlBuffer| {
            let len = to.size.min(from.size);
            if len > 0 {
                // SAFETY: the context is current, and both buffers have these bytes.
                unsafe { driver.copy(to.handle, from.handle, len) };
            }
        };
        // SAFETY: the caller promises that the context is current and made this buffer, and the
        // spare one is made in the same context.
        unsafe {
            // New storage is empty, and the handle must stay the same. So the contents wait in a
            // spare buffer, and are copied back.
            let mut spare = GlBuffer::new(driver, self.limits, BufferUsage::Dynamic)?;
            let outcome = spare.allocate(driver, old_len, None).and_then(|()| {
                copy(&spare, self);
                let outcome = self.allocate(driver, len, None);
                if outcome.is_err() {
                    self.allocate(driver, old_len, None)?;
                }
                copy(self, &spare);
                outcome
            });
            spare.delete(driver);
            outcome
        }
    }

    /// Writes zeros from `start` to the end.
    pub unsafe fn clear_from(&self, driver: &dyn Driver, start: usize) {
        // The zeros go up 1 MiB at a time, so a large buffer needs no copy in memory.
        const CHUNK: usize = 1 << 20;
        let zeros = std::vec![0; self.size.saturating_sub(start).min(CHUNK)];
        for offset in (start..self.size).step_by(CHUNK) {
            // SAFETY: the caller promises that the context is current and made this buffer.
            unsafe { self.update(driver, offset, &zeros[..CHUNK.min(self.size - offset)]) };
        }
    }

    /// Discards all bytes, and has `fill` write new ones straight into GL's memory.
    pub unsafe fn fill_mapped(
        &self,
        driver: &dyn Driver,
        fill: impl FnOnce(&mut [MaybeUninit<u8>]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // SAFETY: the context is current, as the caller promises. The mapping has `self.size`
        // bytes, which GL lends to this call alone until they are unmapped. As `MaybeUninit`, they
        // may hold anything.
        unsafe {
            self.mapped(driver, 0..self.size, DISCARDING_WRITE, |bytes| {
                fill(std::slice::from_raw_parts_mut(bytes.cast(), self.size))
            })
        }
    }

    /// Reads the bytes in `range` back from GL.
    pub unsafe fn download(
        &self,
        driver: &dyn Driver,
        range: Range<usize>,
    ) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let len = range.len();
        if len == 0 {
            return Ok(bytes);
        }
        bytes
            .try_reserve_exact(len)
            .map_err(|_| failed(&format!("hand over {len} bytes, since memory ran out")))?;

        // WebGL cannot map, and OpenGL ES has no `glGetBufferSubData`.
        if CAN_MAP {
            // SAFETY: the context is current, as the caller promises. The mapping has the `len`
            // bytes of `range`, which GL lends for reading until they are unmapped.
            unsafe {
                self.mapped(driver, range, gl::MAP_READ_BIT, |mapping| {
                    bytes.extend_from_slice(std::slice::from_raw_parts(mapping, len));
                    Ok(())
                })?;
            }
            return Ok(bytes);
        }

        bytes.resize(len, 0);
        // SAFETY: the caller promises that the context is current and made this buffer, and `bytes`
        // has room for all that is read.
        let size = unsafe {
            driver.read(self.handle, range.start, &mut bytes);
            driver.size(self.handle)
        };
        // A lost context leaves `bytes` as they were and reports no size, which is how a failed
        // read shows.
        if size > 0 && size as usize >= range.end {
            Ok(bytes)
        } else {
            Err(failed("read the buffer"))
        }
    }

    /// Maps `range`, calls `use_mapping` with the address of its first byte, and unmaps it.
    /// `use_mapping` must not panic, or the buffer stays mapped.
    unsafe fn mapped(
        &self,
        driver: &dyn Driver,
        range: Range<usize>,
        access: u32,
        use_mapping: impl FnOnce(*mut u8) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // SAFETY: the caller promises that the context is current and made this buffer.
        let mapping = unsafe { driver.map(self.handle, range.start, range.len(), access) };
        if mapping.is_null() {
            return Err(failed("map the buffer"));
        }

        let outcome = use_mapping(mapping);
        // SAFETY: the context is current, and the mapping is no longer used.
        if unsafe { driver.unmap(self.handle) } {
            return outcome;
        }
        let message = "the driver lost the buffer's contents while it was mapped (`glUnmapBuffer` \
                       gave FALSE), as it may when the display changes: write the value again";
        Err(Error::new(ErrorKind::Driver, message))
    }
}
