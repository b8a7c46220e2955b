//! Tells whether all of a block is accounted for. In go a block and the pairs so far, and out come
//! its *gaps*: the members whose bytes no struct vouches for.

use std::collections::HashSet;
use std::ops::Range;
use std::vec::Vec;

use ubo_layout::{Language, Place, Shape};

use super::items::{Item, ItemId, Items, Role};
use super::pairs::Pairs;
use super::scope::Scope;
use super::structs::{RustStruct, RustStructs};
use crate::schema::{At, Declaration, Declared, Record, Schema};

/// A member that no struct covers. A member that is itself a struct counts as its members.
pub(super) struct Gap<'a> {
    pub member: &'a Declaration,
    pub offset: usize,
    /// The struct of its elements, if it is an array of structs whose name is known.
    pub element: Option<ItemId>,
}

#[derive(Clone, Copy)]
pub(super) struct Coverage<'a> {
    pub items: &'a Items,
    pub structs: &'a RustStructs,
    pub pairs: &'a Pairs,
}

impl<'a> Coverage<'a> {
    /// The structs that stand for `block` itself, or for a part of it. A `GlslStruct` has no bytes
    /// of its own, so it is not among them.
    pub fn writers(self, block: ItemId) -> impl Iterator<Item = &'a RustStruct> {
        let paired = self.pairs.structs_of(block).iter().map(move |&id| &self.structs[id]);
        paired.filter(|own| !own.is_glsl_struct())
    }

    pub fn has_writer(self, block: ItemId) -> bool {
        self.writers(block).next().is_some()
    }

    /// A block that cannot be read is covered if a struct stands for it.
    pub fn is_covered(self, block: ItemId) -> bool {
        match self.items[block].schema() {
            Ok(_) => self.gaps(block).is_empty(),
            Err(_) => self.has_writer(block),
        }
    }

    pub fn gaps(self, block: ItemId) -> Vec<Gap<'a>> {
        let item = &self.items[block];
        let Ok(schema) = item.schema() else { return Vec::new() };
        let covered: Vec<Range<usize>> =
            self.writers(block).map(|own| bytes_of(own, schema)).collect();
        if covered.contains(&(0..usize::MAX)) || needs_no_struct(item) {
            return Vec::new();
        }
        let has_header = self.writers(block).any(|own| !own.is_range());
        let mut members = self.members(item, schema);
        // A block whose members all look like padding must not pass for that alone.
        if !members.iter().all(|(gap, _)| item.usage.is_padding(&gap.member.name)) {
            members.retain(|(gap, _)| !item.usage.is_padding(&gap.member.name));
        }
        let is_covered = |(gap, place): &(Gap, &Place)| {
            covered.iter().any(|bytes| bytes.contains(&gap.offset))
                || gap.element.is_some_and(|element| !self.pairs.structs_of(element).is_empty())
                || has_header && dense_size(place).is_some()
        };
        members.into_iter().filter(|member| !is_covered(member)).map(|(gap, _)| gap).collect()
    }

    /// The items that no struct vouches for as part of a block: the blocks that are not covered,
    /// the structs that are only declared, and all that lies in either.
    pub fn exposed(self, scope: &Scope) -> HashSet<ItemId> {
        let roots = scope.items.iter().copied().filter(|&id| match self.items[id].role {
            Role::Block => !self.is_covered(id),
            Role::Declared => true,
            Role::Nested => false,
        });
        let mut exposed = HashSet::new();
        self.items.descend(roots, |id| exposed.insert(id));
        exposed
    }

    /// Whether `block` has a member that lies in the range of push constants that `own` is.
    pub fn reads_from(self, block: ItemId, own: &RustStruct) -> bool {
        let item = &self.items[block];
        let Ok(schema) = item.schema() else { return true };
        let range = bytes_of(own, schema);
        self.members(item, schema).iter().any(|(gap, place)| {
            let overlaps = gap.offset < range.end && range.start < gap.offset + place.len;
            overlaps && !item.usage.is_padding(&gap.member.name)
        })
    }

    /// Each member of `block`, as if it were a gap, with its place.
    fn members(self, block: &'a Item, schema: &'a Schema) -> Vec<(Gap<'a>, &'a Place)> {
        let mut members = Vec::new();
        self.add_members(Some(block), schema.record(), At::root(schema.root()), &mut members);
        members
    }

    /// `item` is that of `record`. A driver names no structs, so inside its blocks there is none.
    fn add_members(
        self,
        item: Option<&'a Item>,
        record: &'a Record,
        at: At<'a>,
        members: &mut Vec<(Gap<'a>, &'a Place)>,
    ) {
        let mut inner = item.into_iter().flat_map(|item| &item.inner).peekable();
        for (index, member) in record.members.iter().enumerate() {
            let nested = inner.next_if(|(own, _)| *own == index).map(|&(_, id)| id);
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

/// The offsets in the block `schema` that the struct `own` stands for.
fn bytes_of(own: &RustStruct, schema: &Schema) -> Range<usize> {
    let ty = own.checked.ty;
    if let Some(offset) = own.checked.options.offset {
        return offset..offset + ty.memory.size;
    }
    // Where the run-time array starts. If that is at 0, the struct may be one element of it.
    let Some(tail @ 1..) = schema.stride().map(|_| schema.size()) else { return 0..usize::MAX };
    let is_header = if own.checked.is_packed { !ty.has_tail() } else { ty.memory.size <= tail };
    if is_header { 0..tail } else { 0..usize::MAX }
}

/// Whether `block` is one scalar, vector or matrix, or an array of them with no gaps. A program
/// uploads those as they are. Where WGSL wraps one value in a struct, Rust usually does too.
pub(super) fn needs_no_struct(block: &Item) -> bool {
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

/// The bytes of the value at `place`, if it is no struct and its scalars have no gaps between them.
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
