//! [`BlockBatch`] packs values of any blocks one after another into one `Vec`, so that a frame's
//! uniforms take one upload. Each value starts at a multiple of the device's alignment for offsets,
//! and the user binds the range that `push` gave. With an alignment of 256, values of 64 and 16
//! bytes get `0..64` and `256..272`.

#![forbid(unsafe_code)]

use std::ops::Range;
use std::vec::Vec;
use std::{fmt, format};

use super::staging::stage;
use super::table::Layout;
use crate::dynamic::DynamicBlock;
use crate::error::{Error, ErrorKind};
use crate::pack::Derived;
use ubo_layout::{MAX_SIZE, round_up};

/// The `misaligned_bits` of an alignment that is no power of 2. Every offset but 0 has one of these
/// bits, and so takes the slow path.
const NOT_A_POWER_OF_TWO: usize = usize::MAX;

/// A frame's values of any blocks in one string of bytes, for a buffer of your own or for wgpu. It
/// needs no GL. [`UniformArena`](crate::UniformArena) is the same with a GL buffer.
///
/// ```
/// use ubo_core::{BlockBatch, Layout, UniformBlock};
///
/// #[derive(UniformBlock)]
/// struct Object { model: [[f32; 4]; 4] }
///
/// #[derive(UniformBlock)]
/// struct Material { color: [f32; 4] }
///
/// let (objects, materials) = (Layout::fixed(), Layout::fixed());
/// let mut batch = BlockBatch::new(256); // The device's alignment for offsets.
/// assert_eq!(batch.push(&objects, &Object { model: [[0.0; 4]; 4] })?, 0..64);
/// assert_eq!(batch.push(&materials, &Material { color: [1.0; 4] })?, 256..272);
/// assert_eq!(batch.bytes().len(), 272);
/// batch.clear(); // Keeps the memory for the next frame.
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[derive(Clone)]
pub struct BlockBatch {
    alignment: usize,
    /// An offset that has none of these bits is aligned: `alignment - 1`, or
    /// [`NOT_A_POWER_OF_TWO`].
    misaligned_bits: usize,
    /// Only the first `len` bytes count. It never shrinks, so a later frame need not zero it again.
    memory: Vec<u8>,
    len: usize,
}

impl BlockBatch {
    /// Makes an empty batch whose values start at multiples of `offset_alignment`. 0 counts as 1.
    pub fn new(offset_alignment: usize) -> BlockBatch {
        let alignment = offset_alignment.max(1);
        let misaligned_bits =
            if alignment.is_power_of_two() { alignment - 1 } else { NOT_A_POWER_OF_TWO };
        BlockBatch { alignment, misaligned_bits, memory: Vec::new(), len: 0 }
    }

    /// Adds `value`, and gives the range of its bytes. The bytes between values are zeros.
    ///
    /// # Errors
    ///
    /// If a list is longer than its `max`, or the batch would pass 2 GiB or what memory holds.
    /// Nothing changes then.
    #[inline(always)]
    pub fn push<T: Derived>(
        &mut self,
        layout: &Layout<T>,
        value: &T,
    ) -> Result<Range<usize>, Error> {
        let value = layout.table.measure(value)?;
        self.push_with(layout.table.size_of(&value), |out| layout.table.write(&value, out))
    }

    /// [`push`](Self::push), with zeros up to the size that GL may ask of a bound range.
    #[inline(always)]
    pub(crate) fn push_for_gl<T: Derived>(
        &mut self,
        layout: &Layout<T>,
        value: &T,
    ) -> Result<Range<usize>, Error> {
        let value = layout.table.measure(value)?;
        let size = layout.table.size_of(&value);
        self.push_with(size.max(layout.min_size()), |out| {
            if out.len() > size {
                out[size..].fill(0);
            }
            layout.table.write(&value, out)
        })
    }

    /// Adds the bytes of a block that has no struct, and gives their range.
    ///
    /// ```
    /// use ubo_core::{BlockBatch, DynamicBlock, Schema};
    ///
    /// let schema = Schema::std140("Material").typed("tint", "vec4").finish()?;
    /// let material = DynamicBlock::new(&schema)?;
    ///
    /// let mut batch = BlockBatch::new(256);
    /// assert_eq!(batch.push_dynamic(&material)?, 0..16);
    /// assert_eq!(batch.push_dynamic(&material)?, 256..272);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the batch would pass 2 GiB or what memory holds. Nothing changes then.
    pub fn push_dynamic(&mut self, block: &DynamicBlock) -> Result<Range<usize>, Error> {
        self.push_bytes(block.bytes(), block.bytes().len())
    }

    /// Adds `bytes`, and then zeros up to `size`.
    pub(crate) fn push_bytes(&mut self, bytes: &[u8], size: usize) -> Result<Range<usize>, Error> {
        self.push_with(size, |out| {
            let (own, padding) = out.split_at_mut(bytes.len());
            own.copy_from_slice(bytes);
            padding.fill(0);
            Ok(())
        })
    }

    /// Has `write` fill `size` bytes at the next aligned offset. They count only if it succeeds.
    #[inline(always)]
    fn push_with(
        &mut self,
        size: usize,
        write: impl FnOnce(&mut [u8]) -> Result<(), Error>,
    ) -> Result<Range<usize>, Error> {
        let start = if self.len & self.misaligned_bits == 0 { self.len } else { self.pad()? };
        let end = start.saturating_add(size);
        if end > self.memory.len() {
            self.reserve(end)?;
        }
        write(&mut self.memory[start..end])?;
        self.len = end;
        Ok(start..end)
    }

    /// Writes zeros up to the start of the next value, and gives that start.
    #[inline(always)]
    fn pad(&mut self) -> Result<usize, Error> {
        // A division would cost as much as packing a small block, so use the bits where that works.
        // The caller has seen that `len` is not aligned yet.
        let start = match self.misaligned_bits {
            NOT_A_POWER_OF_TWO => round_up(self.len, self.alignment),
            bits => (self.len | bits) + 1,
        };
        let len = self.len;
        self.reserve(start)?[len..].fill(0);
        Ok(start)
    }

    /// The first `len` bytes of the memory, which grows to hold them.
    #[inline]
    pub(crate) fn reserve(&mut self, len: usize) -> Result<&mut [u8], Error> {
        if len > MAX_SIZE { Err(too_large(len)) } else { stage(&mut self.memory, len) }
    }

    /// All bytes, up to the end of the last value.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.memory[..self.len]
    }

    /// Removes all values, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }
}

#[cold]
fn too_large(len: usize) -> Error {
    let message = format!(
        "these values take {len} bytes or more, but a batch holds less than 2 GiB: upload and \
         draw them in several rounds"
    );
    Error::new(ErrorKind::LimitExceeded, message)
}

impl fmt::Debug for BlockBatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BlockBatch")
            .field("alignment", &self.alignment)
            .field("len", &self.len)
            .finish_non_exhaustive()
    }
}
