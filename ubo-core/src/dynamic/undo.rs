//! Takes back a write that stops halfway, as one does if a conversion panics.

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

/// Dropping this puts the block's backup back.
struct Undo<'a> {
    block: &'a mut DynamicBlock,
    range: Range<usize>,
    size: usize,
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
