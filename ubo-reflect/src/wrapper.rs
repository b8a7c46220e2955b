//! Decides which members a Rust struct is compared with, where a block only wraps a struct.
//!
//! For `uniform Scene { Camera camera; }`, Rust may declare one field `camera`, or the fields of
//! `Camera` directly. Both have the same bytes. [`bodies`] takes the block and the names of the
//! struct's fields, and lists the block's members and the wrapped struct's, with the likelier
//! first. The macros and the checks at run time share this rule.

use crate::tree::Record;

/// A list of members that a Rust struct's fields may stand for.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub record: &'a Record,
    /// Whether `record` is the struct inside the block, and not the block itself.
    pub is_wrapped: bool,
}

/// The bodies of `block` to try for a Rust struct whose fields have these `names`. The struct takes
/// the first that it matches. If it matches none, its differences from the first are the ones to
/// report.
pub fn bodies<'a>(block: &'a Record, names: &[&str]) -> Vec<Body<'a>> {
    let outer = Body { record: block, is_wrapped: false };
    let Some((only, record)) = block.wrapped() else { return vec![outer] };
    let inner = Body { record, is_wrapped: true };
    // A nameless member is compared only by its bytes, so trying the outer body would let a wrong
    // name in the struct inside it pass.
    if only.is_nameless && names.len() > 1 {
        return vec![inner];
    }

    let shares_a_name = |record: &Record| names.iter().any(|name| record.index_of(name).is_some());
    let is_like_outer = names.len() == 1 && (only.is_nameless || shares_a_name(block));
    let is_like_inner = record.is_nameless() || shares_a_name(record);
    if is_like_inner && !is_like_outer { vec![inner, outer] } else { vec![outer, inner] }
}
