//! What the three kinds of buffer share.

use std::format;
use std::vec::Vec;

use super::adapter::{Driver, Handle, Limits, Target};
use crate::error::{Error, ErrorKind};

/// A GL buffer, with the limits that were queried when it was made. Each `unsafe fn` has the public
/// rule: the context is current, and the buffer is its own.
#[derive(Debug)]
pub(super) struct Buffer {
    pub handle: Handle,
    pub limits: Limits,
    target: Target,
}

impl Buffer {
    /// Makes a buffer that holds `bytes`. The caller has checked their size against `limits`.
    pub unsafe fn new(
        driver: &dyn Driver,
        target: Target,
        limits: Limits,
        bytes: &[u8],
    ) -> Result<Buffer, Error> {
        // SAFETY: the caller's promise; the handle is new.
        unsafe {
            let handle = driver
                .create_buffer()
                .map_err(|cause| failed(&format!("create a buffer ({cause})")))?;
            driver.replace(handle, bytes, false);
            // Asking for the size finds a failure without consuming the host's `glGetError`.
            if driver.size(handle) != bytes.len() {
                driver.delete_buffer(handle);
                return Err(failed(&format!("allocate {} bytes", bytes.len())));
            }
            Ok(Buffer { handle, limits, target })
        }
    }

    pub unsafe fn bind(&self, driver: &dyn Driver, binding: u32) -> Result<(), Error> {
        self.limits.check_binding(binding)?;
        // SAFETY: the caller's promise.
        unsafe { driver.bind(self.target, binding, self.handle) };
        Ok(())
    }

    pub unsafe fn download(&self, driver: &dyn Driver, len: usize) -> Result<Vec<u8>, Error> {
        if len == 0 {
            return Ok(Vec::new());
        }
        // SAFETY: the caller's promise.
        unsafe { driver.download(self.handle, len) }.ok_or_else(|| failed("read the buffer"))
    }
}

pub(super) fn failed(action: &str) -> Error {
    let message = format!(
        "the driver could not {action}: check that the context is current and not lost, that memory \
         is free, and that nothing else has mapped or resized the buffer"
    );
    Error::new(ErrorKind::Driver, message)
}

/// The methods that every kind of buffer has. `Self` has a field `buffer`.
macro_rules! handle_methods {
    () => {
        /// glow's handle. A host's own `Drop` may delete it instead of calling
        /// [`destroy`](Self::destroy).
        ///
        /// # Safety
        ///
        /// The context is current, and the buffer is its own.
        pub unsafe fn raw<G: GlContext>(&self, _gl: &G) -> G::Buffer {
            G::__ubo_buffer(self.buffer.handle)
        }

        /// Deletes the GL buffer. Dropping does not, since it makes no GL call.
        ///
        /// # Safety
        ///
        /// The context is current, and the buffer is its own.
        pub unsafe fn destroy<G: GlContext>(self, gl: &G) {
            // SAFETY: the caller's promise.
            unsafe { gl.__ubo_driver().delete_buffer(self.buffer.handle) }
        }
    };
}
pub(super) use handle_methods;
