//! Checks against the driver's limits, so that no call fails silently in GL.

use std::format;

use super::adapter::{Driver, Limits, Target};
use crate::error::{Error, ErrorKind};
use crate::rules::MAX_SIZE;

impl Limits {
    /// # Safety
    ///
    /// The context is current.
    pub(super) unsafe fn query(driver: &dyn Driver, target: Target) -> Result<Limits, Error> {
        // SAFETY: the caller's promise.
        unsafe { driver.limits(target) }.ok_or_else(|| {
            let message = match target {
                Target::Uniform => {
                    "this context has no uniform blocks, or was lost: ask for OpenGL 3.1, \
                     OpenGL ES 3.0 or WebGL2"
                }
                Target::Storage => {
                    "this context has no storage blocks: ask for OpenGL 4.3 or OpenGL ES 3.1. \
                     WebGL2 has none, so use a uniform block or a texture there"
                }
            };
            Error::new(ErrorKind::Unsupported, message)
        })
    }

    #[inline]
    pub(super) fn check_binding(&self, binding: u32) -> Result<(), Error> {
        if binding < self.bindings { Ok(()) } else { Err(self.no_such_binding(binding)) }
    }

    #[cold]
    fn no_such_binding(&self, binding: u32) -> Error {
        let last = self.bindings - 1;
        let message = format!(
            "binding point {binding} is past this driver's limit: use one from 0 to {last}"
        );
        Error::new(ErrorKind::LimitExceeded, message)
    }

    pub(super) fn check_size(&self, block: &str, size: usize) -> Result<(), Error> {
        let limit = self.block_size.min(MAX_SIZE);
        if size <= limit {
            return Ok(());
        }
        let message = format!(
            "block `{block}` takes {size} bytes, past this driver's limit of {limit}: \
             shorten its arrays, or split it"
        );
        Err(Error::new(ErrorKind::LimitExceeded, message))
    }
}
