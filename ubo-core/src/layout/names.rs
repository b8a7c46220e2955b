//! The flat names that GL reports, folded back into the tree of declarations they came from.

use std::collections::BTreeMap;
use std::format;
use std::vec::Vec;

use super::{BlockInfo, MemberInfo};
use crate::describe::Type;
use crate::error::{Error, ErrorKind};

/// Deeper than any struct that compiles. It keeps a made-up table from overflowing the stack.
const MAX_DEPTH: usize = 128;

/// One declared member, for all elements of the arrays around it.
#[derive(Default)]
pub(super) struct Node<'a> {
    /// For each of its own array levels, one more than the highest active index.
    pub lengths: Vec<usize>,
    pub children: BTreeMap<&'a str, Node<'a>>,
    pub leaves: Vec<Leaf<'a>>,
}

/// One reported name.
pub(super) struct Leaf<'a> {
    /// The indices in the name, without the `[0]` that ends an array of a basic type.
    pub indices: Vec<usize>,
    pub info: &'a MemberInfo,
}

impl<'a> Node<'a> {
    /// `ty` is the Rust struct. Its names tell a prefix from a member.
    pub fn tree(block: &'a BlockInfo, ty: &Type) -> Result<Node<'a>, Error> {
        let (mut root, prefix) = (Node::default(), prefix_len(block, ty));
        for info in &block.members {
            root.insert(&info.name[prefix..], info).ok_or_else(|| {
                let message = format!(
                    "the table of block `{}` is impossible: `{}`, with {} elements, is not a \
                     member that GL could report beside the others",
                    block.name, info.name, info.array_size
                );
                Error::new(ErrorKind::InvalidTable, message)
            })?;
        }
        Ok(root)
    }

    fn insert(&mut self, name: &'a str, info: &'a MemberInfo) -> Option<()> {
        let last = name.matches('.').count();
        if last >= MAX_DEPTH || info.array_size == 0 {
            return None;
        }
        let (mut node, mut indices) = (self, Vec::new());
        for (depth, segment) in name.split('.').enumerate() {
            let mut parts = segment.split('[');
            node = node.children.entry(parts.next()?).or_default();
            let mut lengths = Vec::new();
            for part in parts {
                let index: usize = part.strip_suffix(']')?.parse().ok()?;
                indices.push(index);
                lengths.push(index.checked_add(1)?);
            }
            if depth == last && info.is_array() {
                if lengths.pop().is_some() && indices.pop() != Some(0) {
                    return None;
                }
                lengths.push(info.array_size);
            }
            let consistent = match node.leaves.first() {
                Some(first) => depth == last && first.info.gl_type == info.gl_type,
                None => depth < last || node.children.is_empty(),
            };
            if node.leaves.is_empty() && node.children.is_empty() {
                node.lengths = lengths;
            } else if consistent && node.lengths.len() == lengths.len() {
                node.lengths.iter_mut().zip(lengths).for_each(|(most, len)| *most = len.max(*most));
            } else {
                return None;
            }
        }
        node.leaves.push(Leaf { indices, info });
        Some(())
    }
}

/// The length of the `Block.` that starts every name if the block has an instance name.
pub(super) fn prefix_len(block: &BlockInfo, ty: &Type) -> usize {
    let Some((prefix, _)) = block.members.first().and_then(|first| first.name.split_once('.'))
    else {
        return 0;
    };
    let names_block = Some(prefix) == block.name.split('[').next() || prefix == ty.name();
    let starts_all = block
        .members
        .iter()
        .all(|member| member.name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with('.')));
    if names_block && starts_all { prefix.len() + 1 } else { 0 }
}
