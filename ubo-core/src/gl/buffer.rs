//! [`GlBuffer`]: a GL buffer of plain bytes, on which all the public buffer types are built.
//!
//! This file makes, binds and deletes the buffer, and checks that it can still be used.
//! `transfers.rs` moves its bytes. GL reports a failure only through `glGetError`, whose pending
//! error belongs to the host (the user's Rust program). So failures are found by other means, such
//! as asking for the buffer's size, and become `Error`s.
//!
//! The `unsafe fn`s require that the context is current, and is the one that made the buffer.

use std::boxed::Box;
use std::format;
use std::sync::atomic::{AtomicBool, Ordering};

use super::contents::BufferContents;
use super::driver::{CAN_MAP, Driver, GlHandle, IS_WEB, LossWitness};
use super::limits::Limits;
use super::{labels, names as gl};
use crate::error::{Error, ErrorKind};
use ubo_layout::BlockKind;

/// How often a buffer is rewritten, as the hint that `glBufferData` takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BufferUsage {
    /// One value, which changes now and then.
    Dynamic = gl::DYNAMIC_DRAW as isize,
    /// New contents in every frame.
    Stream = gl::STREAM_DRAW as isize,
}

/// A GL buffer for one kind of block. Dropping it makes no GL call, and so does not delete it.
#[derive(Debug)]
pub(crate) struct GlBuffer {
    pub handle: GlHandle,
    /// The context's limits for the kind of block that the buffer is for.
    pub limits: Limits,
    pub(super) usage: BufferUsage,
    /// The bytes of storage that the buffer has. It is 0 after an allocation has failed.
    pub(super) size: usize,
    /// Whether the host has the handle, and so may have deleted or mapped the buffer.
    is_exposed: AtomicBool,
    /// On the web, a quick way to learn that the context was lost.
    witness: Option<Box<dyn LossWitness>>,
}

impl GlBuffer {
    /// Makes a buffer with no bytes.
    pub unsafe fn new(
        driver: &dyn Driver,
        limits: Limits,
        usage: BufferUsage,
    ) -> Result<GlBuffer, Error> {
        // SAFETY: the caller promises that the context is current, and the handle is one that it
        // has just made. GL knows the handle only as a name until it is bound, which `allocate`
        // does.
        unsafe {
            let handle = driver
                .create_buffer()
                .map_err(|cause| failed(&format!("create a buffer ({cause})")))?;
            driver.allocate(handle, 0, None, usage as u32);
            let (is_exposed, witness) = (AtomicBool::new(false), driver.witness(handle));
            Ok(GlBuffer { handle, limits, usage, size: 0, is_exposed, witness })
        }
    }

    /// Deletes the buffer, unless a loss of the context has done that.
    pub unsafe fn delete(&self, driver: &dyn Driver) {
        if !self.witness.as_ref().is_some_and(|witness| witness.has_seen_loss()) {
            // SAFETY: the caller promises that the context is current and made this buffer.
            unsafe { driver.delete_buffer(self.handle) };
        }
    }

    /// Tells `check_bindings` and frame debuggers what the buffer holds from now on.
    pub unsafe fn label(&self, driver: &dyn Driver, contents: &dyn Fn() -> BufferContents) {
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

    /// Gives the handle out to the host. From then on, a debug build watches for what the host does
    /// to the buffer.
    pub fn expose(&self) -> GlHandle {
        self.is_exposed.store(true, Ordering::Relaxed);
        self.handle
    }

    /// Whether to ask GL if the host has tampered with the buffer. Such a query can stall a driver,
    /// so only a debug build makes it, and only once the host has the handle.
    #[inline]
    fn is_watched(&self) -> bool {
        cfg!(debug_assertions) && self.is_exposed.load(Ordering::Relaxed)
    }

    /// Fails if the context was lost, and in a debug build if the host has deleted the buffer.
    #[inline]
    pub unsafe fn check_alive(&self, driver: &dyn Driver) -> Result<(), Error> {
        // SAFETY: the caller promises that the context is current and made this buffer.
        unsafe { self.check_not_lost(driver) }?;
        // SAFETY: the context is current, and GL answers this for any number.
        if self.is_watched() && unsafe { !driver.is_buffer(self.handle) } {
            return Err(tampered("was deleted through its `raw` handle: make a new one"));
        }
        Ok(())
    }

    /// Does what [`check_alive`](Self::check_alive) does. In a debug build it also fails if the
    /// host has mapped or reallocated the buffer.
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
            // GL gives the number of a deleted buffer to a new one, which only its size betrays.
            if self.size > 0 && usize::try_from(driver.size(self.handle)) != Ok(self.size) {
                return Err(tampered(
                    "was resized or deleted through its `raw` handle: make a new one",
                ));
            }
        }
        Ok(())
    }

    /// Fails if the buffer is mapped. GL refuses to copy such a buffer, and says so only through
    /// `glGetError`.
    pub unsafe fn check_unmapped(&self, driver: &dyn Driver) -> Result<(), Error> {
        // SAFETY: the context is current, and it is asked only where the context can map.
        let is_mapped = || unsafe { driver.parameter(self.handle, gl::BUFFER_MAPPED) } != 0;
        if CAN_MAP && is_mapped() {
            return Err(tampered("is mapped: unmap it first"));
        }
        Ok(())
    }

    /// Puts the whole buffer at the binding point `binding`.
    pub unsafe fn bind(&self, driver: &dyn Driver, binding: u32) -> Result<(), Error> {
        self.limits.check_binding(binding)?;
        let target = match self.limits.kind {
            BlockKind::Storage => gl::SHADER_STORAGE_BUFFER,
            _ => gl::UNIFORM_BUFFER,
        };
        // SAFETY: the caller promises that the context is current and made this buffer. The context
        // has this kind of block, or there would be no `limits` for it.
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
            // SAFETY: the caller promises that the context is current. It has storage blocks, or
            // there would be no `limits` for them.
            unsafe { driver.await_shader_writes() };
        }
    }
}

/// The error for a buffer that something other than ubo has changed. `what` follows "the buffer".
#[cold]
fn tampered(what: &str) -> Error {
    Error::new(ErrorKind::Driver, format!("the buffer {what}"))
}

/// The error for a GL call that failed. `action` follows "the driver could not".
#[cold]
pub(super) fn failed(action: &str) -> Error {
    let message = format!(
        "the driver could not {action}: check that the context is current and not lost, that \
         memory is free, and that nothing else has mapped or resized the buffer"
    );
    Error::new(ErrorKind::Driver, message)
}
