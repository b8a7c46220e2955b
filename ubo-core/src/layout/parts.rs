//! The methods of `Layout` for one *part* of a block: the piece that a `field!` path names, such as
//! `lights[2].color` or `taps[3..5]`. The layout's table follows the path to the part's offsets,
//! and the part is then written or read without touching any other member.
//!
//! A list may have a count, a field with `len_of` that tells the shader how many elements to read.
//! Writing the whole list writes its counts too. `staging.rs` does the work where the block's bytes
//! are not at hand in one slice.

#![forbid(unsafe_code)]

use std::borrow::Cow;
use std::format;
use std::vec::Vec;

use super::staging::{COUNT_SIZE, count_bytes, write_count};
use super::table::Layout;
use crate::error::{Error, ErrorKind};
use crate::pack::{Derived, Fetch, Field};

impl<T: Derived> Layout<T> {
    /// The offset in the block of the part that [`field!`](crate::field) names. An index into a
    /// run-time array is not checked against any buffer's length.
    ///
    /// ```
    /// use ubo_core::{GlslStruct, Layout, StorageBlock, field};
    ///
    /// #[derive(GlslStruct)]
    /// struct Particle { position: [f32; 3], color: [f32; 4] }
    ///
    /// #[derive(StorageBlock)]
    /// struct Particles { time: f32, items: Vec<Particle> }
    ///
    /// // The numbers of a vertex attribute that reads the same buffer.
    /// let layout = Layout::fixed();
    /// assert_eq!(layout.offset_of(field!(Particles, items[0].color))?, 32);
    /// assert_eq!(layout.stride(), Some(32));
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an index is out of range, or the part is [`Inactive`](ErrorKind::Inactive).
    pub fn offset_of<V: ?Sized>(&self, field: Field<T, V>) -> Result<usize, Error> {
        let part = self.table.part(&field, self.table.most_elements())?;
        part.offset().ok_or_else(|| {
            let message = format!(
                "this part of `{}` has no offset, since the program's block `{}` lacks it: \
                 use it in the shader, or skip this write",
                part.name(),
                self.name()
            );
            Error::new(ErrorKind::Inactive, message)
        })
    }

    /// Changes one part in a whole block's bytes, and no other byte. An inactive part is not
    /// written.
    ///
    /// A whole list also gets its count, and zeros after its last element. An element or a range
    /// leaves the count alone. A run-time array has as many elements as the slice holds.
    ///
    /// ```
    /// use ubo_core::{Layout, UniformBlock, field};
    ///
    /// #[derive(UniformBlock)]
    /// #[ubo(layout = "std140")]
    /// struct Blur { radius: f32, taps: [f32; 9] }
    ///
    /// let (layout, mut bytes) = (Layout::fixed(), [0; Blur::STD140_SIZE]);
    /// layout.write_field(field!(Blur, taps[3..5]), &[0.25, 0.5], &mut bytes)?;
    /// assert_eq!(layout.read_field(field!(Blur, taps[2..=4]), &bytes)?, [0.0, 0.25, 0.5]);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an index, a length or a count is out of range, or the slice is shorter than the block.
    /// Nothing is written then.
    pub fn write_field<V: ?Sized>(
        &self,
        field: Field<T, V>,
        part: &V,
        block: &mut [u8],
    ) -> Result<(), Error> {
        let value = part;
        let capacity = self.stride().and(Some(self.table.capacity(block.len())?));
        let mut part = self.table.part(&field, capacity)?;
        if part.is_tail() && capacity.is_some() {
            // A write for wgpu may pad the run-time array. If the slice has just the size that this
            // value would be padded to, its other elements are that padding, and need no values.
            let len = self.table.part(&field, None)?.measure(value)?.tail_len();
            if block.len() == self.size_for(len) {
                part = self.table.part(&field, Some(len))?;
            }
        }

        let value = part.measure(value)?;
        let mut put =
            |offset: usize, bytes: &[u8]| block[offset..][..bytes.len()].copy_from_slice(bytes);
        if let Some(count) = part.as_count() {
            return write_count(&part, &value, count, &mut put);
        }

        // A list that has become shorter must not leave its old elements behind.
        if part.has_lists() {
            part.for_each_piece(&mut |piece| block[piece].fill(0));
        }
        let len = part.write(&value, true, 0, block)?;
        for offset in part.counts() {
            block[offset..][..COUNT_SIZE].copy_from_slice(&count_bytes(len));
        }
        Ok(())
    }

    /// Packs one part for a buffer that you own, as for wgpu's `queue.write_buffer`.
    ///
    /// `write` gets an offset and the bytes that go there. It is called again for each stretch of
    /// bytes that lies apart, such as a list's count. It gets no byte of another member, and no
    /// call for an inactive part. The buffer's length is not known here, so a run-time array is
    /// taken to be as long as the part needs.
    ///
    /// ```
    /// use ubo_core::{Layout, UniformBlock, field};
    ///
    /// #[derive(UniformBlock)]
    /// struct Camera { view: [[f32; 4]; 4], time: f32 }
    ///
    /// let mut writes = Vec::new();
    /// let write = |offset, bytes: &[u8]| writes.push((offset, bytes.len()));
    /// Layout::fixed().write_field_with(field!(Camera, time), &1.5, write)?;
    /// assert_eq!(writes, [(64, 4)]);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an index, a length or a count is out of range. `write` is not called then.
    pub fn write_field_with<V: ?Sized>(
        &self,
        field: Field<T, V>,
        part: &V,
        mut write: impl FnMut(usize, &[u8]),
    ) -> Result<(), Error> {
        self.send(&self.table.part_for(&field, part)?, part, &mut Vec::new(), |offset, bytes| {
            if !bytes.is_empty() {
                write(offset, bytes);
            }
        })
    }

    /// Reads one part from a whole block's bytes, and no more. A range gives a `Vec`, and a whole
    /// list is cut to its count. See [`write_field`](Self::write_field) for an example.
    ///
    /// # Errors
    ///
    /// If an index is out of range, or this part has one of the errors of [`read`](Self::read).
    pub fn read_field<V: Fetch + ?Sized>(
        &self,
        field: Field<T, V>,
        block: &[u8],
    ) -> Result<V::Owned, Error> {
        // If the program has no run-time array, nothing limits an index into the struct's.
        let tail_len = self.stride().and(Some(self.table.len_in(block)?));
        self.fetch(&field, tail_len, &mut |range| Ok(Cow::Borrowed(&block[range])))
    }
}
