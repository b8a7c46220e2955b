//! Handles a table of offsets in which one member lies between the scalars of another, such as a
//! `float` in the padding between two elements of an array. No driver is known to give such a
//! table, but GL's specification allows it.
//!
//! An [`Interleaving`] is made by listing the bytes of every member and sorting them, which also
//! finds any two that overlap. It then tells how many bytes of a range belong to members. If those
//! are more than one member's own, uploading the whole range would overwrite a neighbour.

use std::format;
use std::ops::Range;
use std::string::String;
use std::vec::Vec;

use super::Record;
use super::listing::list;
use ubo_layout::{BlockKind, Place, Shape};

/// Each stretch of bytes that members own, in order, with the count of owned bytes before it.
pub(crate) struct Interleaving(Vec<(Range<usize>, usize)>);

impl Interleaving {
    /// Fails if two members overlap, or if the block has a run-time array, whose bytes cannot be
    /// listed. The error is the cause, for the message about an impossible table.
    pub(super) fn new(block: &Record, root: &Place) -> Result<Interleaving, String> {
        if root.inner.iter().any(Place::is_tail) {
            return Err("its members overlap, or lie between one another's elements".into());
        }

        // A piece is a stretch of one member's scalars with no gap in it. Listing the block as a
        // uniform block names every element of an array of structs.
        let members = list(block, BlockKind::Uniform, root, "");
        let mut pieces = Vec::new();
        for (info, basic) in members.iter().filter_map(|info| Some((info, info.basic()?))) {
            let place =
                Place::basic(info.offset, Shape::of(basic, info.matrix_stride, info.row_major));
            for index in 0..info.array_size {
                let mut add = |piece| pieces.push((piece, &*info.name));
                place.for_each_piece(index * info.array_stride, 0, &mut add);
            }
        }
        pieces.sort_by_key(|(piece, _)| piece.start);

        // Join the pieces that touch.
        let mut owned = Vec::<(Range<usize>, usize)>::new();
        let mut total = 0;
        let mut previous = "";
        for (piece, name) in pieces {
            match owned.last_mut() {
                Some((last, _)) if piece.start < last.end => {
                    return Err(format!(
                        "`{name}` overlaps `{previous}` at offset {}",
                        piece.start
                    ));
                }
                Some((last, _)) if piece.start == last.end => last.end = piece.end,
                _ => owned.push((piece.clone(), total)),
            }
            total += piece.len();
            previous = name;
        }
        Ok(Interleaving(owned))
    }

    /// How many of `bytes` belong to any member.
    pub fn owned(&self, bytes: &Range<usize>) -> usize {
        self.owned_before(bytes.end) - self.owned_before(bytes.start)
    }

    fn owned_before(&self, offset: usize) -> usize {
        let started = self.0.partition_point(|(stretch, _)| stretch.start < offset);
        match self.0[..started].last() {
            Some((stretch, before)) => before + offset.min(stretch.end) - stretch.start,
            None => 0,
        }
    }
}
