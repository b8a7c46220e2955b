//! Folds the flat names that GL reports back into the tree of declarations that they came from.
//! From `lights[0].color`, `lights[1].color` and `taps[0]`, it makes a root with two children:
//! `lights`, which has an array level of length 2 and a child `color`, and `taps`.
//!
//! GL names only what is active, so an array's length is taken from the highest index that is
//! listed. Drivers differ in how they spell a name, and a user may pass any table at all, so each
//! name is checked against those before it. `report.rs` turns the tree into types and offsets.

use std::collections::BTreeMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use crate::schema::MemberInfo;
use ubo_layout::shown;

/// The limit on a name's nested structs, and on one member's array levels. It is more than any
/// struct that compiles has, and keeps a user's own table from overflowing the stack.
const MAX_DEPTH: usize = 128;

/// One entry in a driver's list of a block's members.
pub(super) struct Reported {
    pub info: MemberInfo,
    /// One for each of the name's first indices at which element 0 stands for all elements.
    pub repeats: Vec<Repeat>,
}

/// An array that GL lists by its first element alone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Repeat {
    /// `None` for a run-time length.
    pub len: Option<usize>,
    pub stride: usize,
}

/// One declared member, or the block itself. One node serves all elements of the arrays around it.
#[derive(Default)]
pub(super) struct NameNode<'a> {
    /// Its own array levels, outermost first.
    pub levels: Vec<ArrayLevel>,
    /// The members of a struct. Any other member has `leaves` instead.
    pub children: BTreeMap<&'a str, NameNode<'a>>,
    /// The children's names in the order of their offsets, which [`sort`](Self::sort) fills in.
    order: Vec<&'a str>,
    /// The driver's entries for this member, by the indices in their names: `[1]` for
    /// `lights[1].taps[0]`. The `[0]` that ends an array of scalars, vectors or matrices is left
    /// out, since one entry covers that whole array.
    pub leaves: BTreeMap<Vec<usize>, &'a MemberInfo>,
}

/// One pair of brackets in a member's declaration.
#[derive(Clone, Copy)]
pub(super) struct ArrayLevel {
    /// One more than the highest active index. `None` for a run-time length.
    pub len: Option<usize>,
    /// The bytes between elements if GL lists only element 0, and `None` if it lists each.
    pub stride: Option<usize>,
}

/// What became of a name that contradicts no other.
enum Insertion {
    /// The name is in the tree, or another name there stands for it.
    Accepted,
    Duplicate,
}

impl<'a> NameNode<'a> {
    /// Makes the tree of `members`. The first `prefix_len` bytes of each name are the block's, and
    /// are left out. The error is the cause, for the message about an impossible table.
    pub fn tree(members: &'a [Reported], prefix_len: usize) -> Result<NameNode<'a>, String> {
        let mut root = NameNode::default();
        let names = || members.iter().map(|member| (&member.info.name[prefix_len..], member));
        let level_counts = most_levels(names().map(|(name, _)| name));
        for (name, member @ Reported { info, .. }) in names() {
            let name_shown = || shown(&info.name);
            match root.insert(name, member, &level_counts) {
                Some(Insertion::Accepted) => {}
                Some(Insertion::Duplicate) => {
                    return Err(format!("it lists `{}` twice", name_shown()));
                }
                None => {
                    return Err(format!(
                        "`{}`, with {} elements, is not a member that GL could report beside the \
                         others",
                        name_shown(),
                        info.array_size
                    ));
                }
            }
        }
        Ok(root)
    }

    /// Puts the children at each level in the order of their offsets, which is the declared one
    /// under std140. Gives the lowest offset.
    pub fn sort(&mut self) -> usize {
        let mut order: Vec<(usize, &str)> =
            self.children.iter_mut().map(|(name, child)| (child.sort(), *name)).collect();
        order.sort_unstable();
        self.order = order.iter().map(|(_, name)| *name).collect();

        let first_child = order.first().map(|(offset, _)| *offset);
        self.leaves.values().map(|info| info.offset).chain(first_child).min().unwrap_or(0)
    }

    pub fn in_order(&self) -> impl Iterator<Item = (&'a str, &NameNode<'a>)> {
        self.order.iter().map(|name| (*name, &self.children[name]))
    }

    /// One of the driver's entries for this member, all of which have its type. A struct has none.
    pub fn first_leaf(&self) -> Option<&'a MemberInfo> {
        self.leaves.values().next().copied()
    }

    /// Adds one entry under `name`, making a node for each segment between its dots. Gives `None`
    /// if the name is malformed, or contradicts an earlier one. `level_counts` is from
    /// [`most_levels`].
    fn insert(
        &mut self,
        name: &'a str,
        Reported { info, repeats }: &'a Reported,
        level_counts: &BTreeMap<String, usize>,
    ) -> Option<Insertion> {
        let last_depth = name.matches('.').count();
        // A size of 0 marks a run-time array, which only a block's own member can be.
        let is_misplaced_tail = info.array_size == 0 && (last_depth > 0 || !info.is_array());
        if last_depth >= MAX_DEPTH || is_misplaced_tail {
            return None;
        }

        let mut node = self;
        let mut indices = Vec::new();
        let mut path = String::new();
        for (depth, segment) in name.split('.').enumerate() {
            let is_leaf = depth == last_depth;
            let mut pieces = segment.split('[');
            let member_name = pieces.next()?;
            path.extend([member_name, "."]);
            node = node.children.entry(member_name).or_default();

            // Some drivers list `l.x` for `l[0].x`, and `a` for `a[0]`.
            let zeros_left_out = match segment.matches('[').count() {
                listed if listed == 0 || !is_leaf => level_counts[&path] - listed,
                _ => 0,
            };
            if level_counts[&path] >= MAX_DEPTH {
                return None;
            }

            let mut levels = Vec::new();
            for piece in pieces.chain(std::iter::repeat_n("0]", zeros_left_out)) {
                let index: usize = piece.strip_suffix(']')?.parse().ok()?;
                levels.push(match repeats.get(indices.len()) {
                    // Element 0 stands for all, though some drivers list the others too.
                    Some(_) if index > 0 => return Some(Insertion::Accepted),
                    Some(&Repeat { len, stride }) => ArrayLevel { len, stride: Some(stride) },
                    None => ArrayLevel { len: Some(index.checked_add(1)?), stride: None },
                });
                indices.push(index);
            }

            // One entry covers the innermost array, so its index must be 0, and its length is the
            // entry's `array_size`.
            if is_leaf && (info.is_array() || !levels.is_empty()) {
                if levels.pop().is_some() && indices.pop() != Some(0) {
                    return None;
                }
                let len = Some(info.array_size).filter(|&len| len > 0);
                levels.push(ArrayLevel { len, stride: None });
            }
            node.merge(levels, is_leaf.then_some(info.gl_type))?;
        }

        // A driver may list both spellings of one name, with the same numbers.
        let is_respelled = |old: &MemberInfo| {
            old.name != info.name && *old == MemberInfo { name: old.name.clone(), ..info.clone() }
        };
        match node.leaves.insert(indices, info).is_none_or(is_respelled) {
            true => Some(Insertion::Accepted),
            false => Some(Insertion::Duplicate),
        }
    }

    /// Takes in what one more name says of this member: its array `levels`, and its `gl_type`,
    /// which is `None` for a struct. A length may grow. Gives `None` if anything else differs from
    /// what the earlier names said.
    fn merge(&mut self, levels: Vec<ArrayLevel>, gl_type: Option<u32>) -> Option<()> {
        let is_new = self.leaves.is_empty() && self.children.is_empty();
        if is_new {
            self.levels = levels;
            return Some(());
        }

        let known_type = self.first_leaf().map(|first| first.gl_type);
        if known_type != gl_type || self.levels.len() != levels.len() {
            return None;
        }
        for (known, level) in self.levels.iter_mut().zip(levels) {
            if (known.stride, known.len.is_some()) != (level.stride, level.len.is_some()) {
                return None;
            }
            known.len = known.len.max(level.len);
        }
        Some(())
    }
}

/// Counts each member's array levels, as the most indices that any name gives it. The key is the
/// member's path with no indices, and a dot after each name: `lights.color.`.
fn most_levels<'a>(names: impl Iterator<Item = &'a str>) -> BTreeMap<String, usize> {
    let mut most = BTreeMap::new();
    for name in names {
        let mut path = String::new();
        for segment in name.split('.').take(MAX_DEPTH) {
            path.extend([segment.split('[').next().unwrap_or_default(), "."]);
            let levels = segment.matches('[').count();
            match most.get_mut(&path) {
                Some(known) => *known = levels.max(*known),
                None => drop(most.insert(path.clone(), levels)),
            }
        }
    }
    most
}
