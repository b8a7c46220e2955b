//! Writes a whole value into a block's bytes at the offsets of a [`Layout`], and reads one back.
//! The layout's table, from `pack`, does the work. A write has two steps: `measure` checks the
//! length of every list in the value, and only then does `write` store anything. That is why an
//! error leaves the bytes untouched.

#![forbid(unsafe_code)]

use super::table::Layout;
use crate::error::Error;
use crate::pack::{Derived, Destination};

impl<T: Derived> Layout<T> {
    /// Writes the block's bytes at the start of `out`, padding as zeros, and nothing past them. The
    /// slice may have any alignment.
    ///
    /// # Errors
    ///
    /// If the slice is too short, or a list is longer than its `max`. Nothing is written then.
    #[inline(always)]
    pub fn write(&self, value: &T, out: &mut [u8]) -> Result<(), Error> {
        self.table.write(&self.table.measure(value)?, out)
    }

    /// [`write`](Self::write) into any [`Destination`], such as mapped memory. It never reads the
    /// memory. After `Ok`, every one of the block's bytes is initialised.
    ///
    /// ```
    /// use std::mem::MaybeUninit;
    /// use ubo_core::{Layout, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32 }
    ///
    /// let mut mapping = [MaybeUninit::uninit(); 16];
    /// Layout::fixed().write_into(&Fog { density: 0.5 }, &mut mapping)?;
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `out` is too short, or a list is longer than its `max`. Nothing is written then.
    #[inline(always)]
    pub fn write_into(&self, value: &T, out: impl Destination) -> Result<(), Error> {
        self.table.write(&self.table.measure(value)?, out)
    }

    /// Reads a value back. Inactive members read as zeros, skipped fields get their `Default`, and
    /// a list is cut to its count. A run-time array gets as many elements as the slice holds, not
    /// counting the zeros that a write adds for wgpu (see [`size_for`](Self::size_for)).
    ///
    /// # Errors
    ///
    /// If the slice is too short, a conversion refuses what it holds, a count does not fit its
    /// list, or a field can only be written.
    #[inline]
    pub fn read(&self, bytes: &[u8]) -> Result<T, Error> {
        self.table.read(bytes)
    }
}
