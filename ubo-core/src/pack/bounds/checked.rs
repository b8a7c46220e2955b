//! Checks the table of a whole block once, so that each later write and read can trust it.
//!
//! A description, a tree of places and a size go in. They come from a driver or a shader, and may
//! be anything. If the places fit, a [`CheckedTable`] comes out, with what a visit would otherwise
//! work out each time: the stride of the run-time array, whether constant code can do the work, and
//! which bytes a write must zero. Fit and Cover in `pack/mod.rs` rest on this file.

#![forbid(unsafe_code)]

use core::ops::Range;
use std::vec::Vec;

use ubo_layout::{Kind, Length, MAX_SIZE, Place, Shape, Standard, Type};

use super::fits::fits;
use super::run::Filling;
use super::size::BlockSize;

/// The most bytes that the compiler zeros without a call.
pub(in crate::pack) const LONGEST_INLINE_CLEAR: usize = 256;

/// A table whose places fit a block's type, and lie within its size. `Table<T>` ties it to that
/// type. It has no type parameter itself, so that the check is compiled once.
#[derive(Clone)]
pub(in crate::pack) struct CheckedTable {
    /// The place of the block itself.
    pub root: Place,
    pub size: BlockSize,
    /// The standard that the elements of the run-time array obey, if any.
    pub tail_standard: Option<Standard>,
    /// A standard that gives this very table, so that the constant code can do all the work.
    pub standard: Option<Standard>,
    /// The bytes of the head that a write zeros first. See Cover in `pack/mod.rs`.
    pub gaps: Vec<Range<usize>>,
}

impl CheckedTable {
    /// `None` unless `root` fits `ty` within `size` bytes, and a run-time array starts right after
    /// those. `has_code_for` says which standards the type has constant code for.
    pub(in crate::pack) fn new(
        ty: &Type,
        root: Place,
        size: usize,
        has_code_for: fn(Standard) -> bool,
    ) -> Option<CheckedTable> {
        if size > MAX_SIZE || !fits(&root, ty, size) {
            return None;
        }

        let tail =
            if ty.has_tail() { root.member(ty.members().len() - 1) } else { Place::absent() };
        let (stride, tail_standard) = match tail.shape {
            Shape::Even { stride, constant, .. } if root.offset + tail.offset == size => {
                (Some(stride), constant)
            }
            Shape::Absent => (None, None),
            _ => return None,
        };

        // The size and the stride are compared on their own, so that constant code stays inside the
        // bytes even if the comparison of places were wrong.
        let all = [Standard::Std140, Standard::Std430, Standard::Scalar, Standard::Wgsl];
        let standard =
            all.into_iter().filter(|standard| has_code_for(*standard)).find(|standard| {
                let rules = standard.rules();
                [rules.unchecked_block_size(ty), rules.buffer_size(ty)].contains(&size)
                    && rules.tail_stride(ty) == stride
                    && Place::by_rules(ty, rules) == root
            });

        let gaps = gaps(ty, &root, size);
        let size = BlockSize { head: size, stride, padding: None };
        Some(CheckedTable { root, size, tail_standard, standard, gaps })
    }
}

/// The ranges that a write under the table zeros first: all bytes below `size`, less those of the
/// block's own arrays that have a [`Filling`]. A list may be shorter than its array and leave the
/// rest unwritten, so only Rust arrays count.
fn gaps(ty: &Type, root: &Place, size: usize) -> Vec<Range<usize>> {
    let filled = root.inner.iter().zip(ty.members()).filter_map(|(place, member)| {
        let (Shape::Even { count, stride, constant }, Kind::Array(_, Length::Exactly(_))) =
            (place.shape, member.ty.kind)
        else {
            return None;
        };
        let (start, len) = (root.offset + place.offset, count * stride);
        // Skipping a short array would cost more than zeroing it.
        Filling::of(constant).filter(|_| len >= LONGEST_INLINE_CLEAR).map(|_| (start, start + len))
    });
    let mut filled: Vec<_> = filled.collect();
    filled.sort_unstable();

    let mut gaps = Vec::new();
    let mut next = 0;
    for (start, end) in filled.into_iter().chain([(size, size)]) {
        gaps.extend((next < start).then_some(next..start));
        next = next.max(end);
    }
    gaps
}
