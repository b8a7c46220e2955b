//! The schema of a block that a driver reports.

use std::format;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::names::{Level, Node, Repeat, Reported};
use crate::error::Error;
use crate::schema::description::impossible;
use crate::schema::{
    BlockInfo, Declaration, Declared, Head, Host, MemberInfo, OffsetSource, Record, Schema, Sizes,
    match_block,
};
use ubo_layout::{BlockKind, MAX_SIZE, Place, Shape, round_up};

/// All that a driver says of one block.
pub(crate) struct Report {
    pub head: Head,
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
        let head = Head {
            set: Some(0),
            binding: Some(block.binding),
            ..Head::new(&*block.name, BlockKind::Uniform, OffsetSource::Driver)
        };
        Report { head, data_size: block.data_size, members: members.collect() }
    }

    /// A storage block. GL need list only element 0 of an array of structs or arrays that is one of
    /// the block's own members, and gives that array's length and stride with each name.
    pub fn storage(block: BlockInfo, top_level: Vec<Repeat>) -> Report {
        let mut report = Report::uniform(block);
        report.head.kind = BlockKind::Storage;
        let prefix = [report.head.stem(), "."].concat();
        for (member, repeat) in report.members.iter_mut().zip(top_level) {
            let name = member.info.name.strip_prefix(&prefix).unwrap_or(&member.info.name);
            let own = name.split('.').next().unwrap_or_default();
            let is_leaf = own.len() == name.len() && own.matches('[').count() == 1;
            // In `B.a[0].x` with no instance name, `B` is a struct member, and the stride is 0.
            if own.contains('[') && !is_leaf && repeat.stride > 0 {
                member.repeats.push(repeat);
            }
        }
        report
    }

    /// The schema where no struct says what to expect.
    pub fn schema(&self) -> Result<Schema, Error> {
        self.reading(self.prefix_len())
    }

    /// Whether the two have the same members at the same places, whatever the blocks are called.
    pub fn has_members_of(&self, other: &Report) -> bool {
        let [ours, theirs] = [self, other].map(|report| {
            let prefix = report.prefix_len();
            let each = report.members.iter().map(|Reported { info, repeats }| {
                (MemberInfo { name: info.name[prefix..].into(), ..info.clone() }, repeats)
            });
            let mut members: Vec<_> = each.collect();
            members.sort_by_key(|(info, _)| info.offset);
            members
        });
        ours == theirs
    }

    /// The length of the `Block.` that starts every name if the block has an instance name.
    fn prefix_len(&self) -> usize {
        self.common_prefix("").map_or(0, |prefix| prefix.len() + 1)
    }

    /// The schema that matches `host`, and its places in the host's shape.
    pub fn matched(&self, host: Host<'_>, has_instance: bool) -> Result<(Schema, Place), Error> {
        let attempt = |prefix: usize| {
            let schema = self.reading(prefix)?;
            match_block(host, &schema).map(|place| (schema, place))
        };
        let Some(name) = self.common_prefix(host.name) else { return attempt(0) };
        // `camera.x` is member `x` of a block with an instance name, or part of a member `camera`.
        let prefix = name.len() + 1;
        let readings = match (host.record.member(name), has_instance) {
            (None, _) => return attempt(prefix),
            (Some(_), false) => [0, prefix],
            (Some(_), true) => [prefix, 0],
        };
        attempt(readings[0]).or_else(|error| attempt(readings[1]).map_err(|_| error))
    }

    /// The block's name, or `other`, if that and a `.` start every name, as with an instance name.
    fn common_prefix(&self, other: &str) -> Option<&str> {
        let (prefix, _) = self.members.first()?.info.name.split_once('.')?;
        let mut rests = self.members.iter().map(|member| member.info.name.strip_prefix(prefix));
        ((prefix == self.head.stem() || prefix == other)
            && rests.all(|rest| rest.is_some_and(|rest| rest.starts_with('.'))))
        .then_some(prefix)
    }

    /// `prefix` is the length of what comes before the members' own names.
    fn reading(&self, prefix: usize) -> Result<Schema, Error> {
        let impossible = |cause: String| impossible(&self.head.name, &cause);
        if self.members.is_empty() {
            return Err(impossible("the block is active, but lists no members".into()));
        }
        let mut tree = Node::tree(&self.members, prefix).map_err(impossible)?;
        let mut builder =
            Builder { indices: Vec::new(), steps_left: (1 << 20) + 128 * self.members.len() };
        tree.sort();
        let record = record(&tree, 1);
        let root = builder.members(&tree);
        let tail = root.inner.iter().find(|place| place.is_tail());
        let size = tail
            .map_or(round_up(self.data_size, 16), |tail| root.offset.saturating_add(tail.offset));
        let past_the_end = |member: &&Reported| {
            member.info.offset.saturating_add(member.info.span().unwrap_or(0)) > self.data_size
        };
        let flaw = match self.members.iter().find(past_the_end) {
            _ if builder.steps_left == 0 => {
                Some("its indices are too high for the few names that it lists".into())
            }
            Some(Reported { info, .. }) => Some(format!(
                "`{}`, at offset {}, runs past its {} bytes",
                info.name, info.offset, self.data_size
            )),
            None => (self.data_size > MAX_SIZE).then(|| {
                format!("its size of {} bytes is more than GL can address", self.data_size)
            }),
        };
        let head = Head { has_prefix: prefix > 0, ..self.head.clone() };
        Ok(Schema::new(
            head,
            Arc::new(record),
            root,
            Sizes { size, min_size: self.data_size },
            flaw.map(impossible),
        ))
    }
}

/// Arrays around `node` make GL list each of its names `copies` times.
fn record(node: &Node<'_>, copies: usize) -> Record {
    let each = node.in_order().map(|(name, child)| {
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
    Record::new("", each.collect())
}

/// Makes the places of a tree of names.
struct Builder {
    /// The element that is being placed, at each array level around it.
    indices: Vec<usize>,
    /// One name with a huge index must not cost a place for each element before it.
    steps_left: usize,
}

impl Builder {
    fn members(&mut self, node: &Node<'_>) -> Place {
        Place::structure(node.in_order().map(|(_, child)| self.value(child, 0)).collect())
    }

    /// `level` counts the node's array levels that were entered already.
    fn value(&mut self, node: &Node<'_>, level: usize) -> Place {
        let is_leaf = node.first_leaf().is_some();
        if level + usize::from(is_leaf) < node.levels.len() {
            let Level { len, stride } = node.levels[level];
            let listed = if stride.is_some() { 1 } else { len.unwrap_or(0) };
            self.steps_left =
                self.steps_left.saturating_sub(listed.saturating_mul(1 + node.children.len()));
            let mut elements: Vec<Place> = (0..if self.steps_left == 0 { 0 } else { listed })
                .map(|index| {
                    self.indices.push(index);
                    let place = self.value(node, level + 1);
                    self.indices.pop();
                    place
                })
                .collect();
            return match (stride, elements.len()) {
                (Some(stride), 1) => Place::even(elements.swap_remove(0), len, stride),
                _ => Place::array(elements),
            };
        }
        if !is_leaf {
            return self.members(node);
        }
        let Some((info, basic)) =
            node.leaves.get(&self.indices).and_then(|info| Some((info, info.basic()?)))
        else {
            return Place::ABSENT;
        };
        let first = Place::basic(info.offset, Shape::of(basic, info.matrix_stride, info.row_major));
        match node.levels.last() {
            // The greatest count stands for a run-time length.
            Some(level) => Place::even(
                first,
                level.len.map(|_| info.array_size.min(usize::MAX - 1)),
                info.array_stride,
            ),
            None => first,
        }
    }
}
