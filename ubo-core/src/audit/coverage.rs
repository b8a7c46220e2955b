//! Tells whether the structs that are paired with a block account for all of its members.
//!
//! The answer is the block's *gaps*: the members whose bytes no struct vouches for. For `buffer
//! Swarm { uint count; Fly flies[];
//! }` and a struct that has only `count`, the gap is `flies`, until `Fly` has a struct too. Such a
//! struct, for all that comes before the tail (the run-time array), is a *prefix*. Whether a
//! struct's bytes are right is not asked here.

use std::collections::HashSet;
use std::ops::Range;
use std::vec::Vec;

use ubo_layout::{Language, Place, Shape};

use super::item::{ItemId, ItemRole, ShaderItem};
use super::items::ShaderItems;
use super::pairs::Pairs;
use super::scope::AuditScope;
use super::structs::{RustStruct, RustStructs};
use crate::schema::{At, Declaration, Declared, Record, Schema};

/// The offsets that a struct for a whole block stands for.
const WHOLE_BLOCK: Range<usize> = 0..usize::MAX;

/// A member that no struct covers. A member that is itself a struct counts as its members.
pub(super) struct Gap<'a> {
    pub member: &'a Declaration,
    pub offset: usize,
    /// The struct of its elements, if it is an array of structs whose name is known.
    pub element: Option<ItemId>,
}

/// Answers questions about blocks, by the pairs that there are so far.
#[derive(Clone, Copy)]
pub(super) struct Coverage<'a> {
    pub items: &'a ShaderItems,
    pub structs: &'a RustStructs,
    pub pairs: &'a Pairs,
}

impl<'a> Coverage<'a> {
    /// The structs that stand for `block` itself, or for some of its bytes. A `GlslStruct` has no
    /// bytes of its own, so it is not among them.
    pub fn writers(self, block: ItemId) -> impl Iterator<Item = &'a RustStruct> {
        let paired = self.pairs.structs_of(block).iter().map(move |&id| &self.structs[id]);
        paired.filter(|rust_struct| !rust_struct.is_glsl_struct())
    }

    pub fn has_writer(self, block: ItemId) -> bool {
        self.writers(block).next().is_some()
    }

    /// Whether `block` has no gaps. A block that cannot be read is covered if a struct stands for
    /// it.
    pub fn is_covered(self, block: ItemId) -> bool {
        match self.items[block].schema() {
            Ok(_) => self.gaps(block).is_empty(),
            Err(_) => self.has_writer(block),
        }
    }

    /// The members of `block` that need a struct and have none. Padding needs none.
    pub fn gaps(self, block: ItemId) -> Vec<Gap<'a>> {
        let item = &self.items[block];
        let Ok(schema) = item.schema() else { return Vec::new() };
        let covered: Vec<Range<usize>> =
            self.writers(block).map(|rust_struct| bytes_of(rust_struct, schema)).collect();
        if covered.contains(&WHOLE_BLOCK) || needs_no_struct(item) {
            return Vec::new();
        }

        let has_prefix_struct = self.writers(block).any(|rust_struct| !rust_struct.is_range());
        let mut members = self.members(item, schema);
        // A block whose members all look like padding must not pass for that alone.
        if !members.iter().all(|(gap, _)| item.usage.is_padding(&gap.member.name)) {
            members.retain(|(gap, _)| !item.usage.is_padding(&gap.member.name));
        }

        // A member is covered if a struct has its bytes, or has its elements. After a prefix, a
        // tail of plain values with no padding needs no struct either.
        let is_covered = |(gap, place): &(Gap, &Place)| {
            covered.iter().any(|bytes| bytes.contains(&gap.offset))
                || gap.element.is_some_and(|element| !self.pairs.structs_of(element).is_empty())
                || has_prefix_struct && dense_size(place).is_some()
        };
        members.into_iter().filter(|member| !is_covered(member)).map(|(gap, _)| gap).collect()
    }

    /// The items that no struct vouches for as part of a block: the blocks that are not covered,
    /// the structs that are only declared, and all that lies in either.
    pub fn exposed(self, scope: &AuditScope) -> HashSet<ItemId> {
        let roots = scope.items.iter().copied().filter(|&id| match self.items[id].role {
            ItemRole::Block => !self.is_covered(id),
            ItemRole::Declared => true,
            ItemRole::Nested => false,
        });
        let mut exposed = HashSet::new();
        self.items.descend(roots, |id| exposed.insert(id));
        exposed
    }

    /// Whether `block` has a member, other than padding, in the range of push constants that the
    /// struct stands for.
    pub fn reads_from(self, block: ItemId, rust_struct: &RustStruct) -> bool {
        let item = &self.items[block];
        let Ok(schema) = item.schema() else { return true };
        let range = bytes_of(rust_struct, schema);
        self.members(item, schema).iter().any(|(gap, place)| {
            let overlaps = gap.offset < range.end && range.start < gap.offset + place.len;
            overlaps && !item.usage.is_padding(&gap.member.name)
        })
    }

    /// Each member of `block`, as if it were a gap, with its place in the block's table of offsets.
    fn members(self, block: &'a ShaderItem, schema: &'a Schema) -> Vec<(Gap<'a>, &'a Place)> {
        let mut members = Vec::new();
        self.add_members(Some(block), schema.record(), At::root(schema.root()), &mut members);
        members
    }

    /// Adds the members of `record`, going into those that are structs. `item` is the item of
    /// `record`. A driver names no structs, so inside its blocks there is none.
    fn add_members(
        self,
        item: Option<&'a ShaderItem>,
        record: &'a Record,
        at: At<'a>,
        members: &mut Vec<(Gap<'a>, &'a Place)>,
    ) {
        let mut inner = item.into_iter().flat_map(|item| &item.inner).peekable();
        for (index, member) in record.members.iter().enumerate() {
            let nested =
                inner.next_if(|(member_index, _)| *member_index == index).map(|&(_, id)| id);
            let at = at.member(index);
            match &member.ty {
                _ if at.place.is_absent() => {}
                Declared::Struct(record) => {
                    self.add_members(nested.map(|id| &self.items[id]), record, at, members);
                }
                _ => {
                    let element = nested.filter(|&id| self.items[id].names().next().is_some());
                    members.push((Gap { member, offset: at.offset, element }, at.place));
                }
            }
        }
    }
}

/// The offsets in the block `schema` that the struct stands for.
fn bytes_of(rust_struct: &RustStruct, schema: &Schema) -> Range<usize> {
    let ty = rust_struct.checked.ty;
    if let Some(offset) = rust_struct.checked.options.offset {
        return offset..offset + ty.memory.size;
    }

    // A block with no tail has no prefix. Nor has one whose tail starts at 0, where the struct may
    // be one element of the tail.
    let Some(tail_start @ 1..) = schema.stride().map(|_| schema.size()) else { return WHOLE_BLOCK };
    let is_prefix =
        if rust_struct.checked.is_packed { !ty.has_tail() } else { ty.memory.size <= tail_start };
    if is_prefix { 0..tail_start } else { WHOLE_BLOCK }
}

/// Whether `block` is one scalar, vector or matrix, or an array of them with no padding. A program
/// uploads those as they are. One value that WGSL wraps in a struct does need a struct, since Rust
/// usually has one for it too.
pub(super) fn needs_no_struct(block: &ShaderItem) -> bool {
    let Ok(schema) = block.schema() else { return false };
    let [only] = &schema.record().members[..] else { return false };
    match only.ty {
        Declared::Basic(..) => block.language != Language::Wgsl || schema.head().is_bare,
        Declared::Array(..) => {
            !block.is_left_to_driver() && dense_size(schema.root().member(0)).is_some()
        }
        Declared::Struct(_) | Declared::Unknown(_) => false,
    }
}

/// The size of the value at `place`, if it is no struct and has no padding between its scalars.
fn dense_size(place: &Place) -> Option<usize> {
    match place.shape {
        Shape::Vector(basic) | Shape::Strided { basic, .. } => {
            let scalars = usize::from(basic.columns) * basic.column_size();
            (place.len == scalars).then_some(scalars)
        }
        Shape::Even { count, stride, .. } => {
            let element = dense_size(place.member(0))?;
            (element == stride || count == 1).then(|| element.saturating_mul(count))
        }
        Shape::Absent | Shape::Struct | Shape::Uneven => None,
    }
}
