//! Keeps `DynamicBlock`'s promise that a call which fails or panics changes nothing. Writing a
//! struct or an array may run the user's conversions, and one of those may panic after other fields
//! have been stored. So the bytes that such a write can reach are copied first, and a guard puts
//! them back unless the write succeeds.

use std::ops::Range;

use super::block::{DynamicBlock, out_of_memory};
use crate::error::Error;

impl DynamicBlock {
    /// Runs `write`, which may change the bytes in `range` and the length of the run-time array. If
    /// that fails or unwinds, both are as they were.
    pub(super) fn all_or_nothing(
        &mut self,
        range: Range<usize>,
        write: impl FnOnce(&mut DynamicBlock) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (size, len) = (self.bytes.len(), self.len);
        let range = range.start.min(size)..range.end.min(size);
        self.backup.clear();
        self.backup.try_reserve(range.len()).map_err(|_| out_of_memory(&self.schema, size))?;
        self.backup.extend_from_slice(&self.bytes[range.clone()]);

        let undo = Undo { block: self, range, size, len };
        write(undo.block)?;
        std::mem::forget(undo);
        Ok(())
    }
}

/// A guard that, when it is dropped, puts the block's `backup` back into `range`.
struct Undo<'a> {
    block: &'a mut DynamicBlock,
    range: Range<usize>,
    /// How many bytes the block had.
    size: usize,
    /// How many elements its run-time array had.
    len: usize,
}

impl Drop for Undo<'_> {
    fn drop(&mut self) {
        let DynamicBlock { bytes, backup, len, .. } = self.block;
        bytes.resize(self.size, 0);
        bytes[self.range.clone()].copy_from_slice(backup);
        *len = self.len;
    }
}
