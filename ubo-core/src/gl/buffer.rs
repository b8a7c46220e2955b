//! A GL buffer of plain bytes, whose failures are errors.

use std::boxed::Box;
use std::format;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::vec::Vec;

use super::contents::Contents;
use super::driver::{CAN_MAP, Driver, Handle, IS_WEB, Witness};
use super::limits::Limits;
use super::{labels, names as gl};
use crate::error::{Error, ErrorKind};
use ubo_layout::{BlockKind, MAX_SIZE};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Usage {
    /// One value, which changes now and then.
    Dynamic = gl::DYNAMIC_DRAW as isize,
    /// New contents in every frame.
    Stream = gl::STREAM_DRAW as isize,
}

/// The access of a mapping that gives the whole buffer fresh storage.
const DISCARDING_WRITE: u32 = gl::MAP_WRITE_BIT | gl::MAP_INVALIDATE_BUFFER_BIT;

#[derive(Debug)]
pub(crate) struct Buffer {
    pub handle: Handle,
    pub limits: Limits,
    usage: Usage,
    /// 0 after an allocation has failed.
    size: usize,
    /// Whether the host has the handle, and so may have deleted or mapped the buffer.
    is_exposed: AtomicBool,
    witness: Option<Box<dyn Witness>>,
}

impl Buffer {
    /// Makes a buffer with no bytes.
    pub unsafe fn new(driver: &dyn Driver, limits: Limits, usage: Usage) -> Result<Buffer, Error> {
        // SAFETY: the context is current, and the handle is new. Until it is bound, GL knows it
        // only as a name.
        unsafe {
            let handle = driver
                .create_buffer()
                .map_err(|cause| failed(&format!("create a buffer ({cause})")))?;
            driver.allocate(handle, 0, None, usage as u32);
            let (is_exposed, witness) = (AtomicBool::new(false), driver.witness(handle));
            Ok(Buffer { handle, limits, usage, size: 0, is_exposed, witness })
        }
    }

    /// Deletes the buffer, unless a loss of the context has done that.
    pub unsafe fn delete(&self, driver: &dyn Driver) {
        if !self.witness.as_ref().is_some_and(|witness| witness.has_seen_loss()) {
            // SAFETY: the context is current and owns the handle, as this function requires.
            unsafe { driver.delete_buffer(self.handle) };
        }
    }

    /// Tells `check_bindings` and frame debuggers what the buffer holds from now on.
    pub unsafe fn label(&self, driver: &dyn Driver, contents: &dyn Fn() -> Contents) {
        // SAFETY: the context is current, and `new` has bound the buffer, so it exists.
        unsafe { labels::set(driver, self.handle, contents) };
    }

    /// On the web, fails if the context was lost since the buffer was made. Binding the buffer
    /// would fail then, and a transfer would go to whichever one was bound before.
    #[inline]
    pub unsafe fn check_not_lost(&self, driver: &dyn Driver) -> Result<(), Error> {
        let is_lost = || match &self.witness {
            Some(witness) => witness.has_seen_loss(),
            // SAFETY: the context is current, and GL answers this for any handle.
            None => unsafe { !driver.is_buffer(self.handle) },
        };
        if IS_WEB && is_lost() {
            return Err(tampered(
                "is gone, since its context was lost: once that is restored, link your programs \
                 and make your buffers again",
            ));
        }
        Ok(())
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// The handle, for the host.
    pub fn expose(&self) -> Handle {
        self.is_exposed.store(true, Ordering::Relaxed);
        self.handle
    }

    #[inline]
    fn is_watched(&self) -> bool {
        cfg!(debug_assertions) && self.is_exposed.load(Ordering::Relaxed)
    }

    /// Fails if the context was lost, and in a debug build if the host has deleted the buffer.
    #[inline]
    pub unsafe fn check_alive(&self, driver: &dyn Driver) -> Result<(), Error> {
        // SAFETY: the context is current, as this function requires.
        unsafe { self.check_not_lost(driver) }?;
        // SAFETY: the context is current, and GL answers this for any number.
        if self.is_watched() && unsafe { !driver.is_buffer(self.handle) } {
            return Err(tampered("was deleted through its `raw` handle: make a new one"));
        }
        Ok(())
    }

    /// [`check_alive`](Self::check_alive), which in a debug build fails too if the host has mapped
    /// or reallocated the buffer.
    #[inline]
    pub unsafe fn check_untouched(&self, driver: &dyn Driver) -> Result<(), Error> {
        // SAFETY: the context is current, and the buffer is asked about only once it is known to
        // exist.
        unsafe {
            self.check_alive(driver)?;
            if !self.is_watched() {
                return Ok(());
            }
            self.check_unmapped(driver)?;
            // GL gives the number of a deleted buffer out again, and then only the size tells.
            if self.size > 0 && usize::try_from(driver.size(self.handle)) != Ok(self.size) {
                return Err(tampered(
                    "was resized or deleted through its `raw` handle: make a new one",
                ));
            }
        }
        Ok(())
    }

    /// GL refuses to copy a mapped buffer, and says so only through `glGetError`.
    pub unsafe fn check_unmapped(&self, driver: &dyn Driver) -> Result<(), Error> {
        // SAFETY: the context is current, and it is asked only where the context can map.
        let is_mapped = || unsafe { driver.parameter(self.handle, gl::BUFFER_MAPPED) } != 0;
        if CAN_MAP && is_mapped() {
            return Err(tampered("is mapped: unmap it first"));
        }
        Ok(())
    }

    /// Gives the buffer new storage, which holds `bytes` if there are any. If that fails, it has
    /// none.
    pub unsafe fn allocate(
        &mut self,
        driver: &dyn Driver,
        len: usize,
        bytes: Option<&[u8]>,
    ) -> Result<(), Error> {
        // SAFETY: the context is current and owns the handles, as this function requires. Asking
        // for the size finds a failure without consuming the host's `glGetError`.
        let has_worked = unsafe {
            driver.allocate(self.handle, len, bytes, self.usage as u32);
            usize::try_from(driver.size(self.handle)) == Ok(len)
        };
        self.size = if has_worked { len } else { 0 };
        if has_worked { Ok(()) } else { Err(failed(&format!("allocate {len} bytes"))) }
    }

    /// Gives the buffer `len` bytes, which start with `head` and then `tail`. It allocates only if
    /// that is a new size.
    #[inline]
    pub unsafe fn fill(
        &mut self,
        driver: &dyn Driver,
        len: usize,
        head: &[u8],
        tail: &[u8],
    ) -> Result<(), Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe {
            if len != self.size {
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
        // SAFETY: the context is current and owns the handles, as this function requires. A mapping
        // has the `len` bytes that it was asked for, apart from `bytes`.
        unsafe {
            if len == 0 {
                Ok(())
            } else if !CAN_MAP {
                self.allocate(driver, len, Some(bytes))
            } else if len > size {
                // The buffer grows by half at least, so that its size seldom changes.
                self.fill(driver, len.max(size + size / 2).min(MAX_SIZE), bytes, &[])
            } else {
                // Unlike `glBufferData`, this tells of a failure with no query.
                self.mapped(driver, 0..len, DISCARDING_WRITE, |mapping| {
                    mapping.copy_from_nonoverlapping(bytes.as_ptr(), len);
                    Ok(())
                })
            }
        }
    }

    #[inline]
    pub unsafe fn update(&self, driver: &dyn Driver, offset: usize, bytes: &[u8]) {
        if !bytes.is_empty() {
            // SAFETY: the context is current and owns the handles, as this function requires.
            unsafe { driver.update(self.handle, offset, bytes) };
        }
    }

    /// Gives the buffer `len` bytes, and keeps its contents. Added bytes are undefined. If GL
    /// has no memory for that, the buffer stays as it was.
    pub unsafe fn resize(&mut self, driver: &dyn Driver, len: usize) -> Result<(), Error> {
        let old_len = self.size;
        let copy = |to: &Buffer, from: &Buffer| {
            let len = to.size.min(from.size);
            if len > 0 {
                // SAFETY: the context is current, and both buffers have these bytes.
                unsafe { driver.copy(to.handle, from.handle, len) };
            }
        };
        // SAFETY: the context is current, and the spare buffer is new.
        unsafe {
            // New storage is empty and the handle must stay, so the contents wait in a spare.
            let mut spare = Buffer::new(driver, self.limits, Usage::Dynamic)?;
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
        const CHUNK: usize = 1 << 20;
        let zeros = std::vec![0; self.size.saturating_sub(start).min(CHUNK)];
        for offset in (start..self.size).step_by(CHUNK) {
            // SAFETY: the context is current and owns the handles, as this function requires.
            unsafe { self.update(driver, offset, &zeros[..CHUNK.min(self.size - offset)]) };
        }
    }

    /// Discards all bytes, and has `fill` write new ones straight into GL's memory.
    pub unsafe fn fill_mapped(
        &self,
        driver: &dyn Driver,
        fill: impl FnOnce(&mut [MaybeUninit<u8>]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // SAFETY: the context is current, and GL lends these bytes until they are unmapped.
        unsafe {
            self.mapped(driver, 0..self.size, DISCARDING_WRITE, |bytes| {
                fill(std::slice::from_raw_parts_mut(bytes.cast(), self.size))
            })
        }
    }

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
            // SAFETY: the context is current, and GL lends these bytes until they are unmapped.
            unsafe {
                self.mapped(driver, range, gl::MAP_READ_BIT, |mapping| {
                    bytes.extend_from_slice(std::slice::from_raw_parts(mapping, len));
                    Ok(())
                })?;
            }
            return Ok(bytes);
        }
        bytes.resize(len, 0);
        // SAFETY: the context is current and owns the handles, as this function requires.
        let size = unsafe {
            driver.read(self.handle, range.start, &mut bytes);
            driver.size(self.handle)
        };
        // A lost context leaves the bytes alone, and has no size to report.
        if size > 0 && size as usize >= range.end {
            Ok(bytes)
        } else {
            Err(failed("read the buffer"))
        }
    }

    /// `use_mapping` must not panic, or the buffer stays mapped.
    unsafe fn mapped(
        &self,
        driver: &dyn Driver,
        range: Range<usize>,
        access: u32,
        use_mapping: impl FnOnce(*mut u8) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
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

    pub unsafe fn bind(&self, driver: &dyn Driver, binding: u32) -> Result<(), Error> {
        self.limits.check_binding(binding)?;
        let target = match self.limits.kind {
            BlockKind::Storage => gl::SHADER_STORAGE_BUFFER,
            _ => gl::UNIFORM_BUFFER,
        };
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe {
            self.check_alive(driver)?;
            driver.bind_base(target, binding, self.handle);
        }
        Ok(())
    }

    /// Orders the next transfer after what shaders have written, if they can write this buffer.
    #[inline]
    pub unsafe fn await_shaders(&self, driver: &dyn Driver) {
        if self.limits.kind == BlockKind::Storage {
            // SAFETY: the context is current, and has storage blocks.
            unsafe { driver.await_shader_writes() };
        }
    }
}

#[cold]
fn tampered(what: &str) -> Error {
    Error::new(ErrorKind::Driver, format!("the buffer {what}"))
}

#[cold]
fn failed(action: &str) -> Error {
    let message = format!(
        "the driver could not {action}: check that the context is current and not lost, that \
         memory is free, and that nothing else has mapped or resized the buffer"
    );
    Error::new(ErrorKind::Driver, message)
}
