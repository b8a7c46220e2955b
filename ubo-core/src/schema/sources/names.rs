//! The flat names that GL reports, folded back into the tree of declarations they came from.

use std::collections::BTreeMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use crate::schema::MemberInfo;
use ubo_layout::shown;

/// Deeper than any struct that compiles. It keeps a caller's own table from overflowing the stack.
const MAX_DEPTH: usize = 128;

/// One name of a block.
pub(super) struct Reported {
    pub info: MemberInfo,
    /// For the first so many indices in the name: the name stands for all elements at that level.
    pub repeats: Vec<Repeat>,
}

/// An array that GL lists by its first element alone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Repeat {
    /// `None` for a run-time length.
    pub len: Option<usize>,
    pub stride: usize,
}

/// One declared member, for all elements of the arrays around it.
#[derive(Default)]
pub(super) struct Node<'a> {
    /// Its own array levels, outermost first.
    pub levels: Vec<Level>,
    pub children: BTreeMap<&'a str, Node<'a>>,
    /// The children's names, once they are sorted.
    order: Vec<&'a str>,
    /// Each reported name, by the indices in it, without the `[0]` that ends an array of a basic
    /// type.
    pub leaves: BTreeMap<Vec<usize>, &'a MemberInfo>,
}

#[derive(Clone, Copy)]
pub(super) struct Level {
    /// One more than the highest active index. `None` for a run-time length.
    pub len: Option<usize>,
    /// `Some` if element 0 stands for all.
    pub stride: Option<usize>,
}

impl<'a> Node<'a> {
    /// `prefix` is the length of what comes before the members' own names. The error is a cause.
    pub fn tree(members: &'a [Reported], prefix: usize) -> Result<Node<'a>, String> {
        let mut root = Node::default();
        let names = || members.iter().map(|member| (&member.info.name[prefix..], member));
        let levels = most_levels(names().map(|(name, _)| name));
        for (name, member @ Reported { info, .. }) in names() {
            let name_shown = || shown(&info.name);
            match root.insert(name, member, &levels) {
                Some(true) => {}
                Some(false) => return Err(format!("it lists `{}` twice", name_shown())),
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
        self.leaves
            .values()
            .map(|info| info.offset)
            .chain(order.first().map(|(offset, _)| *offset))
            .min()
            .unwrap_or(0)
    }

    pub fn in_order(&self) -> impl Iterator<Item = (&'a str, &Node<'a>)> {
        self.order.iter().map(|name| (*name, &self.children[name]))
    }

    pub fn first_leaf(&self) -> Option<&'a MemberInfo> {
        self.leaves.values().next().copied()
    }

    /// False if the name is there already, and `None` if it contradicts itself or another.
    fn insert(
        &mut self,
        name: &'a str,
        Reported { info, repeats }: &'a Reported,
        most: &BTreeMap<String, usize>,
    ) -> Option<bool> {
        let last = name.matches('.').count();
        if last >= MAX_DEPTH || info.array_size == 0 && (last > 0 || !info.is_array()) {
            return None;
        }
        let mut node = self;
        let mut indices = Vec::new();
        let mut path = String::new();
        for (depth, segment) in name.split('.').enumerate() {
            let mut parts = segment.split('[');
            let own = parts.next()?;
            path.extend([own, "."]);
            node = node.children.entry(own).or_default();
            let mut levels = Vec::new();
            // Some drivers list `l.x` for `l[0].x`, and `a` for `a[0]`.
            let left_out = match segment.matches('[').count() {
                listed if listed == 0 || depth < last => most[&path] - listed,
                _ => 0,
            };
            if most[&path] >= MAX_DEPTH {
                return None;
            }
            for part in parts.chain(std::iter::repeat_n("0]", left_out)) {
                let index: usize = part.strip_suffix(']')?.parse().ok()?;
                levels.push(match repeats.get(indices.len()) {
                    // Some drivers list the other elements too.
                    Some(_) if index > 0 => return Some(true),
                    Some(&Repeat { len, stride }) => Level { len, stride: Some(stride) },
                    None => Level { len: Some(index.checked_add(1)?), stride: None },
                });
                indices.push(index);
            }
            if depth == last && (info.is_array() || !levels.is_empty()) {
                if levels.pop().is_some() && indices.pop() != Some(0) {
                    return None;
                }
                levels.push(Level {
                    len: Some(info.array_size).filter(|&len| len > 0),
                    stride: None,
                });
            }
            let same_kind = match node.first_leaf() {
                Some(first) => depth == last && first.gl_type == info.gl_type,
                None => depth < last || node.children.is_empty(),
            };
            if node.leaves.is_empty() && node.children.is_empty() {
                node.levels = levels;
            } else if same_kind && node.levels.len() == levels.len() {
                for (known, level) in node.levels.iter_mut().zip(levels) {
                    if (known.stride, known.len.is_some()) != (level.stride, level.len.is_some()) {
                        return None;
                    }
                    known.len = known.len.max(level.len);
                }
            } else {
                return None;
            }
        }
        // The two spellings of one name may both be listed.
        let is_respelled = |old: &MemberInfo| {
            old.name != info.name && *old == MemberInfo { name: old.name.clone(), ..info.clone() }
        };
        Some(node.leaves.insert(indices, info).is_none_or(is_respelled))
    }
}

/// For each declaration, by its path with a `.` after each name: the most indices that it is listed
/// with.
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
