//! Makes the [`Schema`] of a block from a [`Report`], which is what a driver says of it: a size,
//! and a flat list of names with their types, offsets and strides.
//!
//! `names.rs` folds the names into a tree. From that tree this file makes the members' types and
//! their places (offsets and strides), and notes anything that makes the table impossible.
//!
//! One thing has to be guessed. If a block has an instance name, GL puts the block's name and a dot
//! before every member's, but it does not say that it has done so. `Camera.view` may thus be the
//! member `view`, or lie in a member `Camera` that is a struct.

use std::format;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::names::{ArrayLevel, NameNode, Repeat, Reported};
use crate::error::Error;
use crate::schema::description::impossible;
use crate::schema::{
    BlockHead, BlockInfo, Declaration, Declared, Host, MemberInfo, OffsetSource, Record, Schema,
    Sizes, match_block,
};
use ubo_layout::{BlockKind, MAX_SIZE, Place, Shape, round_up};

/// Some drivers round a block's size up to whole `vec4`s. A schema always does, so that all agree.
const VEC4_SIZE: usize = 16;

/// The work that making a block's places may take: this many steps, and some for each name.
const STEPS_PER_BLOCK: usize = 1 << 20;
const STEPS_PER_NAME: usize = 128;

/// All that a driver says of one block.
pub(crate) struct Report {
    pub head: BlockHead,
    /// The least size of a buffer for the block.
    pub data_size: usize,
    members: Vec<Reported>,
}

impl Schema {
    /// The schema of a uniform block, from a table of your own or from [`BlockInfo::query`].
    ///
    /// ```
    /// use ubo_core::{BlockInfo, MemberInfo, Schema};
    ///
    /// let (name, gl_type) = ("density".into(), glow::FLOAT);
    /// let density = MemberInfo { name, gl_type, array_size: 1, offset: 8, ..Default::default() };
    /// let info = BlockInfo { data_size: 16, members: vec![density], ..Default::default() };
    /// assert_eq!(Schema::from_info(&info)?.members()[0].offset, 8);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`InvalidTable`](crate::ErrorKind::InvalidTable) if it has no members, or if they overlap or
    /// run past `data_size`.
    pub fn from_info(info: &BlockInfo) -> Result<Schema, Error> {
        Report::uniform(info.clone()).schema()?.usable()
    }
}

impl Report {
    /// A uniform block, for which GL lists every element of an array of structs.
    pub fn uniform(block: BlockInfo) -> Report {
        let members = block.members.into_iter().map(|info| Reported { info, repeats: Vec::new() });
        let head = BlockHead {
            set: Some(0),
            binding: Some(block.binding),
            ..BlockHead::new(&*block.name, BlockKind::Uniform, OffsetSource::Driver)
        };
        Report { head, data_size: block.data_size, members: members.collect() }
    }

    /// A storage block. If one of its own members is an array of structs or of arrays, GL need list
    /// only element 0. It gives that array's length and stride with each name, and `top_level` has
    /// those, in the order of `block.members`.
    pub fn storage(block: BlockInfo, top_level: Vec<Repeat>) -> Report {
        let mut report = Report::uniform(block);
        report.head.kind = BlockKind::Storage;
        let prefix = [report.head.stem(), "."].concat();
        for (member, repeat) in report.members.iter_mut().zip(top_level) {
            let name = member.info.name.strip_prefix(&prefix).unwrap_or(&member.info.name);
            let outermost = name.split('.').next().unwrap_or_default();
            // An array of scalars, vectors or matrices has its length and stride in its own entry.
            let is_leaf = outermost.len() == name.len() && outermost.matches('[').count() == 1;
            // In `B.a[0].x` with no instance name, `B` is a struct member, and the stride is 0.
            if outermost.contains('[') && !is_leaf && repeat.stride > 0 {
                member.repeats.push(repeat);
            }
        }
        report
    }

    /// The block's schema, if there is no struct to compare with. If the block's name starts every
    /// member's name, it is taken to be a prefix.
    pub fn schema(&self) -> Result<Schema, Error> {
        self.schema_after(self.prefix_len())
    }

    /// Whether the two have the same members at the same places, whatever the blocks are called.
    pub fn has_members_of(&self, other: &Report) -> bool {
        let [ours, theirs] = [self, other].map(|report| {
            let prefix = report.prefix_len();
            let unprefixed = report.members.iter().map(|Reported { info, repeats }| {
                (MemberInfo { name: info.name[prefix..].into(), ..info.clone() }, repeats)
            });
            let mut members: Vec<_> = unprefixed.collect();
            members.sort_by_key(|(info, _)| info.offset);
            members
        });
        ours == theirs
    }

    /// The length of the `Block.` that starts every name if the block has an instance name.
    fn prefix_len(&self) -> usize {
        self.common_prefix("").map_or(0, |prefix| prefix.len() + 1)
    }

    /// Matches the block with `host`. Gives its schema, and its places in the shape of the host's
    /// type. `has_instance` says that the host expects an instance name.
    pub fn matched(&self, host: Host<'_>, has_instance: bool) -> Result<(Schema, Place), Error> {
        let attempt = |prefix: usize| {
            let schema = self.schema_after(prefix)?;
            match_block(host, &schema).map(|place| (schema, place))
        };
        let Some(name) = self.common_prefix(host.name) else { return attempt(0) };

        // `camera.x` is the member `x` of a block with an instance name, or lies in a member
        // `camera`. If the host has such a member, try both, and give the likelier one's error.
        let prefix = name.len() + 1;
        let [likelier, other] = match (host.record.member(name), has_instance) {
            (None, _) => return attempt(prefix),
            (Some(_), false) => [0, prefix],
            (Some(_), true) => [prefix, 0],
        };
        attempt(likelier).or_else(|error| attempt(other).map_err(|_| error))
    }

    /// The name before the first dot, if all members share it and it is the block's name or
    /// `other`. That is how the members of a block with an instance name look.
    fn common_prefix(&self, other: &str) -> Option<&str> {
        let (prefix, _) = self.members.first()?.info.name.split_once('.')?;
        let has_prefix = |member: &Reported| {
            member.info.name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with('.'))
        };
        let is_block_name = prefix == self.head.stem() || prefix == other;
        (is_block_name && self.members.iter().all(has_prefix)).then_some(prefix)
    }

    /// The schema whose members' names start after the first `prefix_len` bytes of the reported
    /// ones. Names that form no tree are an error at once. Impossible offsets are only noted in the
    /// schema, so that a mismatch of names can be reported first.
    fn schema_after(&self, prefix_len: usize) -> Result<Schema, Error> {
        let impossible = |cause: String| impossible(&self.head.name, &cause);
        if self.members.is_empty() {
            return Err(impossible("the block is active, but lists no members".into()));
        }
        let mut tree = NameNode::tree(&self.members, prefix_len).map_err(impossible)?;
        tree.sort();

        let record = record(&tree, 1);
        let steps_left = STEPS_PER_BLOCK + STEPS_PER_NAME * self.members.len();
        let mut builder = PlaceBuilder { indices: Vec::new(), steps_left };
        let root = builder.members(&tree);

        // A schema's size leaves out the run-time array, of which GL counts one element.
        let size = match root.inner.iter().find(|place| place.is_tail()) {
            Some(tail) => root.offset.saturating_add(tail.offset),
            None => round_up(self.data_size, VEC4_SIZE),
        };
        let flaw = match builder.steps_left {
            0 => Some("its indices are too high for the few names that it lists".into()),
            _ => self.size_flaw(),
        };
        let head = BlockHead { has_prefix: prefix_len > 0, ..self.head.clone() };
        let sizes = Sizes { size, min_size: self.data_size };
        Ok(Schema::new(head, Arc::new(record), root, sizes, flaw.map(impossible)))
    }

    /// Says why the block cannot have the size that was reported, if it cannot.
    fn size_flaw(&self) -> Option<String> {
        let past_the_end = |member: &&Reported| {
            member.info.offset.saturating_add(member.info.span().unwrap_or(0)) > self.data_size
        };
        match self.members.iter().find(past_the_end) {
            Some(Reported { info, .. }) => Some(format!(
                "`{}`, at offset {}, runs past its {} bytes",
                info.name, info.offset, self.data_size
            )),
            None => (self.data_size > MAX_SIZE).then(|| {
                format!("its size of {} bytes is more than GL can address", self.data_size)
            }),
        }
    }
}

/// The names and types of the members of `node`. `copies` is how many times GL would list each of
/// them, because of the arrays around `node`, if all elements were active.
fn record(node: &NameNode<'_>, copies: usize) -> Record {
    let members = node.in_order().map(|(name, child)| {
        // If fewer elements are listed than the lengths allow for, the driver has dropped some.
        let listed = child.levels.iter().filter(|level| level.stride.is_none());
        let all = listed.fold(copies, |all, level| all.saturating_mul(level.len.unwrap_or(1)));
        let active =
            child.leaves.values().fold(0, |sum, info| info.array_size.max(1).saturating_add(sum));

        let element = match child.first_leaf() {
            Some(info) => Declared::from_gl_type(info.gl_type),
            None => Declared::Struct(Arc::new(record(child, all))),
        };
        let ty = child.levels.iter().rev().fold(element, |element, level| element.array(level.len));
        Declaration {
            holes: (1..all).contains(&active).then_some((active, all)),
            ..Declaration::new(name, ty)
        }
    });
    Record::new("", members.collect())
}

/// Makes the places of a tree of names.
struct PlaceBuilder {
    /// The index of the element that is being placed, at each array level around it.
    indices: Vec<usize>,
    /// How many more places may be made. Without this limit, one name with a huge index would cost
    /// a place for each element before it.
    steps_left: usize,
}

impl PlaceBuilder {
    fn members(&mut self, node: &NameNode<'_>) -> Place {
        Place::structure(node.in_order().map(|(_, child)| self.value(child, 0)).collect())
    }

    /// The place of the member `node`, inside the first `level` of its own array levels.
    fn value(&mut self, node: &NameNode<'_>, level: usize) -> Place {
        // The innermost array of a leaf has one entry, so that level is not gone through.
        let is_leaf = node.first_leaf().is_some();
        if level + usize::from(is_leaf) < node.levels.len() {
            self.array(node, level)
        } else if is_leaf {
            self.leaf(node)
        } else {
            self.members(node)
        }
    }

    /// The place of array level `level` of `node`, whose elements are structs or arrays.
    fn array(&mut self, node: &NameNode<'_>, level: usize) -> Place {
        let ArrayLevel { len, stride } = node.levels[level];
        let listed = if stride.is_some() { 1 } else { len.unwrap_or(0) };
        let steps = listed.saturating_mul(1 + node.children.len());
        self.steps_left = self.steps_left.saturating_sub(steps);

        let count = if self.steps_left == 0 { 0 } else { listed };
        let elements = (0..count).map(|index| {
            self.indices.push(index);
            let place = self.value(node, level + 1);
            self.indices.pop();
            place
        });
        let mut elements: Vec<Place> = elements.collect();
        match (stride, elements.len()) {
            (Some(stride), 1) => Place::even(elements.swap_remove(0), len, stride),
            _ => Place::array(elements),
        }
    }

    /// The place of the driver's entry for `node` at the current indices. It is absent if there is
    /// no such entry, or if no Rust type stands for its type.
    fn leaf(&self, node: &NameNode<'_>) -> Place {
        let Some(info) = node.leaves.get(&self.indices) else { return Place::ABSENT };
        let Some(basic) = info.basic() else { return Place::ABSENT };
        let first = Place::basic(info.offset, Shape::of(basic, info.matrix_stride, info.row_major));

        let Some(innermost) = node.levels.last() else { return first };
        // In a place, a count of `usize::MAX` would mean a run-time length.
        let len = innermost.len.map(|_| info.array_size.min(usize::MAX - 1));
        Place::even(first, len, info.array_stride)
    }
}
