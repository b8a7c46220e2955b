//! The flat names that GL reports, folded back into the tree of declarations they came from.

use std::collections::BTreeMap;
use std::format;
use std::vec::Vec;

use super::{MemberInfo, Repeat, Report, Reported};
use crate::error::{Error, ErrorKind};

/// Deeper than any struct that compiles. It keeps a made-up table from overflowing the stack.
const MAX_DEPTH: usize = 128;

/// One declared member, for all elements of the arrays around it.
#[derive(Default)]
pub(super) struct Node<'a> {
    /// Its own array levels, outermost first.
    pub levels: Vec<Level>,
    pub children: BTreeMap<&'a str, Node<'a>>,
    /// Each reported name, by the indices in it, without the `[0]` that ends an array of a basic type.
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
    /// `prefix` is the length of what comes before the members' own names.
    pub fn tree(report: &'a Report, prefix: usize) -> Result<Node<'a>, Error> {
        let mut root = Node::default();
        for member @ Reported { info, .. } in &report.members {
            let cause = match root.insert(&info.name[prefix..], member) {
                Some(true) => continue,
                Some(false) => format!("it lists `{}` twice", info.name),
                None => format!(
                    "`{}`, with {} elements, is not a member that GL could report beside the others",
                    info.name, info.array_size
                ),
            };
            return Err(impossible(report, &cause));
        }
        Ok(root)
    }

    pub fn first_leaf(&self) -> Option<&'a MemberInfo> {
        self.leaves.values().next().copied()
    }

    /// False if the name is there already, and `None` if it contradicts itself or another.
    fn insert(&mut self, name: &'a str, Reported { info, repeats }: &'a Reported) -> Option<bool> {
        let last = name.matches('.').count();
        if last >= MAX_DEPTH || info.array_size == 0 && (last > 0 || !info.is_array()) {
            return None;
        }
        let mut node = self;
        let mut indices = Vec::new();
        for (depth, segment) in name.split('.').enumerate() {
            let mut parts = segment.split('[');
            node = node.children.entry(parts.next()?).or_default();
            let mut levels = Vec::new();
            for part in parts {
                let index: usize = part.strip_suffix(']')?.parse().ok()?;
                levels.push(match repeats.get(indices.len()) {
                    // Some drivers list the other elements too.
                    Some(_) if index > 0 => return Some(true),
                    Some(&Repeat { len, stride }) => Level { len, stride: Some(stride) },
                    None => Level { len: Some(index.checked_add(1)?), stride: None },
                });
                indices.push(index);
            }
            if depth == last && info.is_array() {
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
        Some(node.leaves.insert(indices, info).is_none())
    }
}

/// The length of a `Block.` that starts every name, as it does if the block has an instance name.
/// `rust_name` is the struct's name in GLSL.
pub(super) fn common_prefix(report: &Report, rust_name: &str) -> Option<usize> {
    let (prefix, _) = report.members.first()?.info.name.split_once('.')?;
    let names_block = Some(prefix) == report.label.name.split('[').next() || prefix == rust_name;
    let mut rests = report.members.iter().map(|member| member.info.name.strip_prefix(prefix));
    (names_block && rests.all(|rest| rest.is_some_and(|rest| rest.starts_with('.'))))
        .then_some(prefix.len() + 1)
}

pub(super) fn impossible(report: &Report, cause: &str) -> Error {
    let message = format!(
        "the table of block `{}` is impossible: {cause}. If a driver gave it, do without its \
         reflection: declare the block with `layout(std140, binding = N)`, write it with \
         `Layout::fixed()`, and call only `bind`, since `attach` and `check` would ask again",
        report.label.name
    );
    Error::new(ErrorKind::InvalidTable, message)
}
