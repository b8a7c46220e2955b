//! One part of a block at a time: in a slice, or on its way to and from a buffer.

#![forbid(unsafe_code)]

use std::borrow::Cow;
use std::format;
use std::ops::Range;
use std::vec::Vec;

use super::table::Layout;
use crate::error::{Cause, Error, ErrorKind, Refusal};
use crate::pack::{Count, Derived, Fetch, Field, Measured, Part};

impl<T: Derived> Layout<T> {
    /// The offset of a part's first byte. An index into a run-time array may have any size.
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
            // The elements that the block has beyond these may be only the padding of a write.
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
        if part.has_lists() {
            part.for_each_piece(&mut |piece| block[piece].fill(0));
        }
        let len = part.write(&value, true, 0, block)?;
        for offset in part.counts() {
            block[offset..][..4].copy_from_slice(&count_bytes(len));
        }
        Ok(())
    }

    /// Packs one part for a buffer that you own, as for wgpu's `queue.write_buffer`.
    ///
    /// `write` gets an offset and the bytes that go there, once for each run of bytes: a list's
    /// count is a second call. It gets no byte of another member, and no call for an inactive part.
    /// The buffer's length is not known here, so a run-time array is as long as the part needs.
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

    /// Gives `upload` the bytes of a part and of its counts, each with its offset, and no byte of
    /// any other member.
    #[inline]
    pub(crate) fn send<V: ?Sized>(
        &self,
        part: &Part<'_, V>,
        value: &V,
        staging: &mut Vec<u8>,
        mut upload: impl FnMut(usize, &[u8]),
    ) -> Result<(), Error> {
        let value = part.measure(value)?;
        let len = match part.verbatim(&value) {
            Some((offset, bytes, len)) => {
                upload(offset, bytes);
                len
            }
            None => match part.as_count() {
                Some(count) => return write_count(part, &value, count, &mut upload),
                None => self.send_staged(part, &value, staging, &mut upload)?,
            },
        };
        part.counts().for_each(|offset| upload(offset, &count_bytes(len)));
        Ok(())
    }

    fn send_staged<V: ?Sized>(
        &self,
        part: &Part<'_, V>,
        value: &Measured<'_, V>,
        staging: &mut Vec<u8>,
        upload: &mut dyn FnMut(usize, &[u8]),
    ) -> Result<usize, Error> {
        let (bytes, end) = part.bounds().unwrap_or_default();
        let mut small = [0; 128];
        let window = match small.get_mut(..end - bytes.start) {
            Some(window) => window,
            None => stage_aligned(staging, end - bytes.start)?,
        };
        if !part.writes_its_padding() {
            window.fill(0);
        }
        let len = part.write(value, false, bytes.start, window)?;
        let mut send = |range: Range<usize>| {
            upload(range.start, &window[range.start - bytes.start..range.end - bytes.start])
        };
        let has_strangers =
            self.about.source.as_ref().and_then(|source| source.interleaving()).is_some_and(
                |interleaving| {
                    let mut own = 0;
                    part.for_each_piece(&mut |piece| own += piece.len());
                    interleaving.owned(&bytes) != own
                },
            );
        if has_strangers || part.is_interleaved() {
            part.for_each_piece(&mut send)
        } else {
            send(bytes.clone())
        }
        Ok(len)
    }

    /// Reads a part from the ranges of bytes that it asks `download` for.
    pub(crate) fn fetch<'a, V: Fetch + ?Sized>(
        &self,
        field: &Field<T, V>,
        tail_len: Option<usize>,
        download: &mut dyn FnMut(Range<usize>) -> Result<Cow<'a, [u8]>, Error>,
    ) -> Result<V::Owned, Error> {
        let part = self.table.part(field, tail_len)?;
        let count = part.counts().next().map(|offset| download(offset..offset + 4)).transpose()?;
        let (bytes, end) = part.bounds().unwrap_or_default();
        let window = download(bytes.start..end)?;
        part.read(count.map(|word| bytemuck::pod_read_unaligned(&word)), bytes.start, &window)
    }
}

pub(crate) fn count_bytes(len: usize) -> [u8; 4] {
    i32::try_from(len).unwrap_or(i32::MAX).to_ne_bytes()
}

/// A count that is set alone must not send the shader out of its array either.
fn write_count<V: ?Sized>(
    part: &Part<'_, V>,
    value: &Measured<'_, V>,
    Count { max, in_program }: Count,
    put: &mut dyn FnMut(usize, &[u8]),
) -> Result<(), Error> {
    let (Some(offset), mut word) = (part.offset(), [0; 4]) else { return Ok(()) };
    part.write(value, true, offset, &mut word)?;
    let count = i32::from_ne_bytes(word);
    match usize::try_from(count) {
        Ok(count) if count <= max => put(offset, &count_bytes(count.min(in_program))),
        _ => {
            return Err(Refusal { field: part.name(), cause: Cause::CountTooHigh { count, max } }
                .into_error());
        }
    }
    Ok(())
}

/// `len` bytes of `staging` that start a cache line, so that no wide store is split.
fn stage_aligned(staging: &mut Vec<u8>, len: usize) -> Result<&mut [u8], Error> {
    let bytes = stage(staging, len + 63)?;
    let start = bytes.as_ptr().addr().wrapping_neg() % 64;
    Ok(&mut bytes[start..start + len])
}

/// The first `len` bytes of `staging`, which never shrinks.
#[inline]
pub(crate) fn stage(staging: &mut Vec<u8>, len: usize) -> Result<&mut [u8], Error> {
    #[cold]
    fn grow(staging: &mut Vec<u8>, len: usize) -> Result<(), Error> {
        staging.try_reserve(len - staging.len()).map_err(|_| {
            let message = format!("{len} bytes are needed, and memory ran out: free some");
            Error::new(ErrorKind::LimitExceeded, message)
        })?;
        staging.resize(len, 0);
        Ok(())
    }
    if staging.len() < len {
        grow(staging, len)?;
    }
    Ok(&mut staging[..len])
}
