//! Moves one part of a block (the piece that a `field!` path names) to or from a buffer whose bytes
//! are out of reach, such as a GL buffer. The caller passes a function that uploads or downloads a
//! range.
//!
//! If the part's Rust bytes are its packed bytes, they are uploaded as they are. Otherwise the part
//! is *staged*: packed into scratch memory first. Either way no byte of another member is uploaded,
//! since only the buffer knows that member's value.

#![forbid(unsafe_code)]

use std::borrow::Cow;
use std::format;
use std::ops::Range;
use std::vec::Vec;

use super::table::Layout;
use crate::error::{Cause, Error, ErrorKind, Refusal};
use crate::pack::{Count, Derived, Fetch, Field, Measured, Part};

/// A list's count is an `int` or a `uint`.
pub(super) const COUNT_SIZE: usize = size_of::<i32>();

/// A part of up to this many bytes is staged on the stack, which needs no allocation.
const MOST_BYTES_ON_STACK: usize = 128;

const CACHE_LINE: usize = 64;

impl<T: Derived> Layout<T> {
    /// Packs `value` as `part`, and gives `upload` its bytes and those of its counts, each with its
    /// offset in the block. `staging` is scratch memory, which the caller may keep for the next
    /// call.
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

    /// Packs `value` into scratch memory and uploads it. Gives the length for its counts.
    fn send_staged<V: ?Sized>(
        &self,
        part: &Part<'_, V>,
        value: &Measured<'_, V>,
        staging: &mut Vec<u8>,
        upload: &mut dyn FnMut(usize, &[u8]),
    ) -> Result<usize, Error> {
        // The window stands for the block's bytes from the part's start to the end of its padding.
        let (bytes, padded_end) = part.bounds().unwrap_or_default();
        let mut on_stack = [0; MOST_BYTES_ON_STACK];
        let window = match on_stack.get_mut(..padded_end - bytes.start) {
            Some(window) => window,
            None => stage_aligned(staging, padded_end - bytes.start)?,
        };
        if !part.writes_its_padding() {
            window.fill(0);
        }
        let len = part.write(value, false, bytes.start, window)?;

        let mut send = |range: Range<usize>| {
            upload(range.start, &window[range.start - bytes.start..range.end - bytes.start])
        };
        // One upload is quickest, but it would overwrite any other member, or other column of a
        // row-major matrix, that lies in the part's gaps.
        let interleaving = self.about.source.as_ref().and_then(|source| source.interleaving());
        let has_other_members = interleaving.is_some_and(|interleaving| {
            let mut own = 0;
            part.for_each_piece(&mut |piece| own += piece.len());
            interleaving.owned(&bytes) != own
        });
        if has_other_members || part.is_interleaved() {
            part.for_each_piece(&mut send)
        } else {
            send(bytes.clone())
        }
        Ok(len)
    }

    /// Reads a part, and for a whole list its count, from the ranges of the block's bytes that it
    /// asks `download` for. `tail_len` is the length of the run-time array, if anything limits
    /// that.
    pub(crate) fn fetch<'a, V: Fetch + ?Sized>(
        &self,
        field: &Field<T, V>,
        tail_len: Option<usize>,
        download: &mut dyn FnMut(Range<usize>) -> Result<Cow<'a, [u8]>, Error>,
    ) -> Result<V::Owned, Error> {
        let part = self.table.part(field, tail_len)?;
        let count =
            part.counts().next().map(|offset| download(offset..offset + COUNT_SIZE)).transpose()?;
        let (bytes, end) = part.bounds().unwrap_or_default();
        let window = download(bytes.start..end)?;
        part.read(count.map(|word| bytemuck::pod_read_unaligned(&word)), bytes.start, &window)
    }
}

/// The length `len` as the bytes of a list's count.
pub(crate) fn count_bytes(len: usize) -> [u8; COUNT_SIZE] {
    i32::try_from(len).unwrap_or(i32::MAX).to_ne_bytes()
}

/// Gives `put` the bytes of a `part` that is a list's count, set by itself. The count must not send
/// the shader out of its array. So one past the list's `max` is an error, and one past the elements
/// that the program has is cut to those.
pub(super) fn write_count<V: ?Sized>(
    part: &Part<'_, V>,
    value: &Measured<'_, V>,
    Count { max, in_program }: Count,
    put: &mut dyn FnMut(usize, &[u8]),
) -> Result<(), Error> {
    let Some(offset) = part.offset() else { return Ok(()) };
    // The value's type is not known here, so pack it to see its number.
    let mut word = [0; COUNT_SIZE];
    part.write(value, true, offset, &mut word)?;
    let count = i32::from_ne_bytes(word);

    match usize::try_from(count) {
        Ok(count) if count <= max => put(offset, &count_bytes(count.min(in_program))),
        _ => {
            let cause = Cause::CountTooHigh { count, max };
            return Err(Refusal { field: part.name(), cause }.into_error());
        }
    }
    Ok(())
}

/// `len` bytes of `staging` that start a cache line, so that no wide store is split over two.
fn stage_aligned(staging: &mut Vec<u8>, len: usize) -> Result<&mut [u8], Error> {
    let bytes = stage(staging, len + (CACHE_LINE - 1))?;
    let start = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
    Ok(&mut bytes[start..start + len])
}

/// The first `len` bytes of `staging`, which grows to hold them and never shrinks. They may hold
/// anything. Fails if memory runs out.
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
