//! Pairs a struct's fields with the members that a driver reported, by name.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::names::Node;
use super::{BlockInfo, MemberInfo};
use crate::describe::{Member, Type};
use crate::error::{Error, ErrorKind};
use crate::text::Text;

/// For each entry of `ty`, the member that the driver reported, or `None` where it is inactive.
pub(super) fn match_members<'a>(
    ty: &Type,
    block: &'a BlockInfo,
    allow_inactive: bool,
) -> Result<Vec<Option<&'a MemberInfo>>, Error> {
    let mut matcher = Matcher {
        allow_inactive,
        entries: std::vec![None; ty.entries()],
        levels: Vec::new(),
        differences: Vec::new(),
        repeated: None,
    };
    matcher.members(ty.members(), &Node::tree(block, ty)?, 0, "", "");
    if let Some(MemberInfo { name, .. }) = matcher.repeated {
        let message = format!("the table of block `{}` lists `{name}` twice", block.name);
        return Err(Error::new(ErrorKind::InvalidTable, message));
    }
    mismatch(ty, &block.name, &matcher.differences)?;
    Ok(matcher.entries)
}

/// An error that lists `differences`, if there are any.
pub(super) fn mismatch(ty: &Type, block: &str, differences: &[String]) -> Result<(), Error> {
    if differences.is_empty() {
        return Ok(());
    }
    let (name, list) = (ty.name(), differences.join("\n  - "));
    let message = format!("`{name}` does not match the program's block `{block}`:\n  - {list}");
    Err(Error::new(ErrorKind::Mismatch, message))
}

struct Matcher<'a> {
    allow_inactive: bool,
    entries: Vec<Option<&'a MemberInfo>>,
    /// The array levels around the current member that GL spells out: length, entries per element.
    levels: Vec<(usize, usize)>,
    differences: Vec<String>,
    repeated: Option<&'a MemberInfo>,
}

impl<'a> Matcher<'a> {
    /// `rust` and `glsl` are the paths so far; `entry` is the first entry of the first element.
    fn members(
        &mut self,
        fields: &[Member],
        node: &Node<'a>,
        mut entry: usize,
        rust: &str,
        glsl: &str,
    ) {
        let mut unclaimed: std::collections::BTreeMap<_, _> = node.children.iter().collect();
        for field in fields {
            unclaimed.remove(&field.name);
        }
        for field in fields {
            let (rust, name) = ([rust, field.rust_name].concat(), [glsl, field.name].concat());
            match node.children.get(field.name) {
                Some(child) => self.member(field.ty, child, entry, &rust, &name),
                None if self.allow_inactive => {}
                None => {
                    let cure = match nearest(field.name, unclaimed.keys().map(|name| **name)) {
                        Some(near) => format!("did you mean `#[ubo(rename = \"{near}\")]`?"),
                        None => "add it to the shader, or add `#[ubo(skip)]`, or put \
                                 `#[ubo(allow_inactive)]` on the block"
                            .into(),
                    };
                    self.differences.push(format!(
                        "field `{rust}` (`{}`) has no member `{name}`: {cure}",
                        Text::new().glsl_type(field.ty).as_str()
                    ));
                }
            }
            entry += field.ty.entries();
        }
        for (name, child) in unclaimed {
            let ty = type_name(child);
            self.differences.push(format!("member `{glsl}{name}` (`{ty}`) has no field: add one"));
        }
    }

    fn member(&mut self, ty: &Type, node: &Node<'a>, entry: usize, rust: &str, glsl: &str) {
        let lengths: Vec<usize> = ty.lengths().flatten().collect();
        let (inner, first) = (ty.innermost(), node.leaves.first().map(|leaf| leaf.info));
        let same_kind = lengths.len() == node.lengths.len()
            && inner.as_basic().map(|basic| basic.gl_type()) == first.map(|info| info.gl_type);
        let fits = lengths.iter().zip(&node.lengths).all(|(ours, theirs)| ours >= theirs);
        let before = self.differences.len();
        if !(same_kind && fits && (self.allow_inactive || lengths == node.lengths)) {
            self.wrong_type(ty, node, rust, glsl, same_kind && fits);
        }
        if !same_kind {
            return;
        }
        let outer = self.levels.len();
        let spelled = lengths.len().saturating_sub(usize::from(first.is_some()));
        let mut entries = ty.entries();
        for (ours, theirs) in lengths.iter().zip(&node.lengths).take(spelled) {
            entries /= ours;
            self.levels.push((*ours.min(theirs), entries));
        }
        if first.is_none() {
            let dot = "[]".repeat(lengths.len()) + ".";
            self.members(
                inner.members(),
                node,
                entry,
                &[rust, &dot].concat(),
                &[glsl, &dot].concat(),
            );
        } else if self.differences.len() == before {
            self.leaves(node, entry, rust, glsl);
        }
        self.levels.truncate(outer);
    }

    fn leaves(&mut self, node: &Node<'a>, entry: usize, rust: &str, glsl: &str) {
        let mut active = 0;
        for leaf in &node.leaves {
            let mut indices = leaf.indices.iter().zip(&self.levels);
            // An index past the Rust array was reported with that array's length.
            let Some(entry) = indices.try_fold(entry, |entry, (index, (len, entries))| {
                (index < len).then(|| entry + index * entries)
            }) else {
                continue;
            };
            if self.entries[entry].replace(leaf.info).is_some() {
                self.repeated = Some(leaf.info);
            }
            active += leaf.info.array_size;
        }
        let all = self.levels.iter().map(|(len, _)| len).chain(node.lengths.last()).product();
        if active < all && !self.allow_inactive {
            self.differences.push(format!(
                "field `{rust}` has {all} elements, but only {active} of member `{glsl}` are \
                 active: put `#[ubo(allow_inactive)]` on the block"
            ));
        }
    }

    fn wrong_type(&mut self, ty: &Type, node: &Node<'_>, rust: &str, glsl: &str, shorter: bool) {
        let lengths: Vec<_> = node.lengths.iter().copied().map(Some).take(64).collect();
        let mut text = Text::new();
        text.push(&["field `", rust, "` is `"]).glsl_type(ty);
        text.push(&["`, but member `", glsl, "` is `", &type_name(node), "`: "]);
        match node.leaves.first().map(|leaf| leaf.info.basic()) {
            Some(None) => text.push(&["no Rust type stands for that, so change the shader"]),
            basic => text.cure(ty, &lengths, basic.flatten()),
        };
        if shorter {
            text.push(&[", or put `#[ubo(allow_inactive)]` on the block"]);
        }
        self.differences.push(text.as_str().into());
    }
}

fn type_name(node: &Node<'_>) -> String {
    let name = node.leaves.first().map_or("struct".into(), |leaf| leaf.info.type_name());
    node.lengths.iter().fold(name, |name, len| name + &format!("[{len}]"))
}

/// The candidate that `name` most likely misspells. Case and underscores do not count.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let plain = |name: &str| -> Vec<u8> {
        name.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase()).collect()
    };
    let name = plain(name);
    // The bound keeps a block whose names are all wrong from taking quadratic time.
    let scored = candidates.take(256).filter_map(|candidate| {
        let other = plain(candidate);
        let distance = edit_distance(&name, &other);
        let (short, long) = (name.len().min(other.len()), name.len().max(other.len()));
        let contained = short >= 3 && distance == long - short;
        (distance <= long.div_ceil(3) && distance < long || contained)
            .then_some((distance, candidate))
    });
    scored.min().map(|(_, candidate)| candidate)
}

fn edit_distance(a: &[u8], b: &[u8]) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, x) in a.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, y) in b.iter().enumerate() {
            let best = (diagonal + usize::from(x != y)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}
