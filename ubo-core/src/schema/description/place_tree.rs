//! Checks a block's places (the tree of its members' offsets and strides) against the block's size.
//! A driver or a user may hand over any numbers, so a schema trusts none of them until they have
//! passed here. Members that follow one another, as they nearly always do, are also given the
//! padding after them, so that a write may fill it.

use std::format;
use std::sync::OnceLock;

use ubo_layout::{Place, Shape};

use super::head::BlockHead;
use crate::error::{Error, ErrorKind};
use crate::schema::interleaving::Interleaving;

/// A block's places, and what the checks found.
pub(super) struct PlaceTree {
    pub root: Place,
    /// Why the places cannot be used. The members' names can be matched all the same.
    pub flaw: Option<Error>,
    /// `Some` if the members lie between one another's scalars, or overlap. Telling which takes a
    /// look at every scalar, so that is done on demand.
    pub interleaving: Option<OnceLock<Result<Interleaving, Error>>>,
}

impl PlaceTree {
    /// Checks that `root` fits a block of `size` bytes, unless the caller has found a `flaw`.
    pub fn new(
        head: &BlockHead,
        mut root: Place,
        size: usize,
        mut flaw: Option<Error>,
    ) -> PlaceTree {
        let mut interleaving = None;
        if flaw.is_none() {
            // A run-time array must start where the rest of the block ends.
            let ends_block = |(offset, stride)| root.offset + offset == size && stride != 0;
            let end = root.offset.saturating_add(root.len);
            if end > size || !find_tail(&root).is_none_or(ends_block) {
                let cause = format!("its members run past its {size} bytes");
                flaw = Some(impossible(&head.name, &cause));
            } else if root.is_sequential() {
                root.claim_padding(size - root.offset);
            } else {
                interleaving = Some(OnceLock::new());
            }
        }
        PlaceTree { root, flaw, interleaving }
    }
}

/// The offset and the stride of the run-time array in `root`.
pub(super) fn find_tail(root: &Place) -> Option<(usize, usize)> {
    root.inner.iter().find_map(|place| match place.shape {
        Shape::Even { stride, .. } if place.is_tail() => Some((place.offset, stride)),
        _ => None,
    })
}

/// The error for a table of offsets that no block can have. `cause` says what is wrong with it.
pub(in crate::schema) fn impossible(block: &str, cause: &str) -> Error {
    let message = format!(
        "the table of block `{block}` is impossible: {cause}. If a driver gave it, do without its \
         reflection: declare the block with `layout(std140, binding = N)`, write it with \
         `Layout::fixed()` or `Layout::from_source`, and call only `bind`, since `attach` and \
         `check` would ask again"
    );
    Error::new(ErrorKind::InvalidTable, message)
}
