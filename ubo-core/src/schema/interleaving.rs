//! Tables in which one member lies between the scalars of another. No driver is known to give one,
//! but the specification allows it.

use std::format;
use std::ops::Range;
use std::string::String;
use std::vec::Vec;

use super::Record;
use super::listing::list;
use ubo_layout::{BlockKind, Place, Shape};

/// Each stretch of bytes that members own, in order, with the bytes owned before it.
pub(crate) struct Interleaving(Vec<(Range<usize>, usize)>);

impl Interleaving {
    /// Fails with the cause if two members overlap.
    pub(super) fn new(block: &Record, root: &Place) -> Result<Interleaving, String> {
        if root.inner.iter().any(Place::is_tail) {
            return Err("its members overlap, or lie between one another's elements".into());
        }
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
        let before = |offset: usize| match self.0
            [..self.0.partition_point(|(run, _)| run.start < offset)]
            .last()
        {
            Some((run, before)) => before + offset.min(run.end) - run.start,
            None => 0,
        };
        before(bytes.end) - before(bytes.start)
    }
}
