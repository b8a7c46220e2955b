//! The one rule for seeing through a block that only wraps a struct.

use crate::tree::Record;

/// The members that a struct's fields may stand for.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub record: &'a Record,
    /// Whether `record` is the struct inside the block, and not the block itself.
    pub is_wrapped: bool,
}

/// The bodies of `block` for a struct with fields of these `names`. The struct takes the first that
/// it matches. If it matches none, the differences from the first are the ones to report.
pub fn bodies<'a>(block: &'a Record, names: &[&str]) -> Vec<Body<'a>> {
    let outer = Body { record: block, is_wrapped: false };
    let Some((only, record)) = block.wrapped() else { return vec![outer] };
    let inner = Body { record, is_wrapped: true };
    // Compared by its bytes, a nameless wrapper would hide a wrong name in the struct inside it.
    if only.is_nameless && names.len() > 1 {
        return vec![inner];
    }
    let shares_a_name = |record: &Record| names.iter().any(|name| record.index_of(name).is_some());
    let is_like_outer = names.len() == 1 && (only.is_nameless || shares_a_name(block));
    let is_like_inner = record.is_nameless() || shares_a_name(record);
    if is_like_inner && !is_like_outer { vec![inner, outer] } else { vec![outer, inner] }
}
