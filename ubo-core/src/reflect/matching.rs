//! Pairs a struct's fields with the members of a report, by name, and gives each its place.

use std::collections::BTreeMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::info::brackets;
use super::names::{Level, Node, common_prefix, impossible};
use super::{BlockLabel, Interleaving, MemberInfo, OffsetSource, Report, nearest};
use crate::error::{Error, ErrorKind};
use crate::model::{Kind, MAX_SIZE, Member, Options, Place, Rules, Shape, Text, Type, round_up};
use crate::pack::{Derived, Table, type_of};

pub(crate) struct Matched<T> {
    pub table: Table<T>,
    pub interleaving: Option<Interleaving>,
    /// The names that were used, in the order of the struct's fields.
    pub members: Vec<MemberInfo>,
    /// Whether the names start with the block's.
    pub has_instance: bool,
}

/// Matches `T` with `report`. With no offsets there, it takes std140's, in the order of the fields.
pub(crate) fn match_block<T: Derived>(report: &Report) -> Result<Matched<T>, Error> {
    let Placed { root, size, interleaving, members, has_instance } =
        place(type_of::<T>(), T::__UBO_OPTIONS, report)?;
    let table = Table::new(root, size);
    let table =
        table.ok_or_else(|| impossible(report, "its members do not lie within its size"))?;
    Ok(Matched { table, interleaving, members, has_instance })
}

struct Placed {
    root: Place,
    size: usize,
    interleaving: Option<Interleaving>,
    members: Vec<MemberInfo>,
    has_instance: bool,
}

fn place(ty: &Type, options: Options, report: &Report) -> Result<Placed, Error> {
    let (tree, has_instance) = matching_tree(ty, options, report)?;
    let mut builder = Builder { indices: Vec::new(), used: Vec::new() };
    let mut root = builder.value(ty, &tree, 0);
    let mut size = report.data_size;
    if report.source == OffsetSource::NamesOnly {
        // Under std140 every declared member is active, so one that is not reported takes no room.
        let (assumed, extent) = Place::by_rules_like(ty, Rules::STD140, Some(&root));
        root = assumed;
        size = extent.size;
    } else if let Some(info) =
        builder.used.iter().find(|info| info.offset.saturating_add(info.span().unwrap_or(0)) > size)
    {
        let MemberInfo { name, offset, .. } = info;
        return Err(impossible(
            report,
            &format!("`{name}`, at offset {offset}, runs past its {size} bytes"),
        ));
    }
    if size > MAX_SIZE {
        return Err(impossible(
            report,
            &format!("its size of {size} bytes is more than GL can address"),
        ));
    }
    let size = match ty.has_tail().then(|| root.member(ty.members().len() - 1)) {
        Some(tail) if !tail.is_absent() => root.offset + tail.offset,
        _ => round_up(size, 16),
    };
    if root.offset.saturating_add(root.len) > size {
        return Err(impossible(report, &format!("its members run past its {size} bytes")));
    }
    let interleaving = match root.is_sequential() {
        true => None,
        false => Some(Interleaving::new(ty, &root).map_err(|cause| impossible(report, &cause))?),
    };
    if interleaving.is_none() && !root.is_absent() {
        root.mark_constant_arrays(ty, size - root.offset);
    }
    Ok(Placed {
        root,
        size,
        interleaving,
        members: builder.used.into_iter().cloned().collect(),
        has_instance,
    })
}

/// The report as a tree that matches `ty`, and whether its names start with the block's.
fn matching_tree<'a>(
    ty: &Type,
    options: Options,
    report: &'a Report,
) -> Result<(Node<'a>, bool), Error> {
    let attempt = |prefix: usize| {
        let tree = Node::tree(report, prefix)?;
        let mut matcher = Matcher {
            allow_inactive: options.allow_inactive,
            label: &report.label,
            differences: Vec::new(),
        };
        matcher.members(ty.members(), &tree, 1, "", "");
        mismatch(ty, &report.label, &matcher.differences).map(|()| (tree, prefix > 0))
    };
    if let OffsetSource::Text { has_instance } = report.source {
        return attempt(0).map(|(tree, _)| (tree, has_instance));
    }
    let Some(prefix) = common_prefix(report, ty.name()) else { return attempt(0) };
    // `camera.x` is member `x` of a block with an instance name, or part of a member `camera`.
    let name = &report.members[0].info.name[..prefix - 1];
    let readings = match (ty.members().iter().any(|member| member.name == name), options.instance) {
        (false, _) => return attempt(prefix),
        (true, None) => [0, prefix],
        (true, Some(_)) => [prefix, 0],
    };
    attempt(readings[0]).or_else(|error| attempt(readings[1]).map_err(|_| error))
}

/// An error that lists `differences`, if there are any.
pub(crate) fn mismatch(ty: &Type, label: &BlockLabel, differences: &[String]) -> Result<(), Error> {
    if differences.is_empty() {
        return Ok(());
    }
    let name = ty.name();
    let block = label.describe();
    let list = differences.join("\n  - ");
    Err(Error::new(ErrorKind::Mismatch, format!("`{name}` does not match {block}:\n  - {list}")))
}

/// Finds every difference in names, types and lengths.
struct Matcher<'a> {
    allow_inactive: bool,
    label: &'a BlockLabel,
    differences: Vec<String>,
}

impl Matcher<'_> {
    /// `rust` and `glsl` are the paths so far. Arrays around them make GL list each name `copies` times.
    fn members(
        &mut self,
        fields: &[Member],
        node: &Node<'_>,
        copies: usize,
        rust: &str,
        glsl: &str,
    ) {
        let mut unclaimed: BTreeMap<_, _> = node.children.iter().collect();
        for field in fields {
            unclaimed.remove(&field.name);
        }
        for field in fields {
            let rust = [rust, field.rust_name].concat();
            let name = [glsl, field.name].concat();
            match node.children.get(field.name) {
                Some(child) => self.member(field.ty, child, copies, &rust, &name),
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
                        Text::new().type_name(field.ty, crate::model::Language::Glsl).as_str()
                    ));
                }
            }
        }
        for (name, child) in unclaimed {
            let ty = type_name(child);
            let name = [glsl, name].concat();
            let at = self.label.at(&name);
            self.differences.push(format!("member `{name}` (`{ty}`){at} has no field: add one"));
        }
    }

    fn member(&mut self, ty: &Type, node: &Node<'_>, copies: usize, rust: &str, glsl: &str) {
        let inner = ty.innermost();
        let first = node.first_leaf();
        let lengths = || ty.lengths().zip(node.levels.iter().map(|level| level.len));
        let same_kind = ty.lengths().count() == node.levels.len()
            && inner.as_basic().map(Some) == first.map(MemberInfo::basic);
        let fits =
            lengths().all(|(ours, theirs)| ours.is_some() == theirs.is_some() && ours >= theirs);
        let before = self.differences.len();
        if !(same_kind
            && fits
            && (self.allow_inactive || lengths().all(|(ours, theirs)| ours == theirs)))
        {
            self.wrong_type(ty, node, rust, glsl, same_kind && fits);
        }
        if !same_kind {
            return;
        }
        let listed = node.levels.iter().filter(|level| level.stride.is_none());
        let all = listed.fold(copies, |all, level| all.saturating_mul(level.len.unwrap_or(1)));
        if first.is_none() {
            let dot = "[]".repeat(node.levels.len()) + ".";
            return self.members(
                inner.members(),
                node,
                all,
                &[rust, &dot].concat(),
                &[glsl, &dot].concat(),
            );
        }
        let active =
            node.leaves.values().fold(0, |sum, info| info.array_size.max(1).saturating_add(sum));
        if active < all && !self.allow_inactive && self.differences.len() == before {
            self.differences.push(format!(
                "field `{rust}` has {all} elements, but only {active} of member `{glsl}` are \
                 active: put `#[ubo(allow_inactive)]` on the block"
            ));
        }
    }

    fn wrong_type(&mut self, ty: &Type, node: &Node<'_>, rust: &str, glsl: &str, shorter: bool) {
        let lengths: Vec<_> = node.levels.iter().map(|level| level.len).take(64).collect();
        let mut text = Text::new();
        text.push(&["field `", rust, "` is `"]).type_name(ty, crate::model::Language::Glsl);
        text.push(&[
            "`, but member `",
            glsl,
            "`",
            &self.label.at(glsl),
            " is `",
            &type_name(node),
            "`: ",
        ]);
        match node.first_leaf().map(MemberInfo::basic) {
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
    let name = node.first_leaf().map_or("struct".into(), MemberInfo::type_name);
    node.levels.iter().fold(name, |name, level| name + &brackets(level.len))
}

/// Makes the places of a type from a tree that matches it.
struct Builder<'a> {
    /// The element that is being placed, at each array level around it.
    indices: Vec<usize>,
    used: Vec<&'a MemberInfo>,
}

impl<'a> Builder<'a> {
    /// `level` counts the node's array levels that were entered already.
    fn value(&mut self, ty: &Type, node: &Node<'a>, level: usize) -> Place {
        match ty.kind {
            Kind::Struct { members, .. } => {
                let each = members.iter().map(|member| {
                    node.children
                        .get(member.name)
                        .map_or(Place::ABSENT, |child| self.value(member.ty, child, 0))
                });
                Place::structure(each.collect())
            }
            Kind::Array(element, _) if element.as_basic().is_none() => {
                let mut element = |index| {
                    self.indices.push(index);
                    let place = self.value(element, node, level + 1);
                    self.indices.pop();
                    place
                };
                match node.levels[level] {
                    Level { len, stride: Some(stride) } => Place::even(element(0), len, stride),
                    Level { len, stride: None } => {
                        Place::array((0..len.unwrap_or(0)).map(element).collect())
                    }
                }
            }
            _ => {
                let (Some(&info), Some(basic)) =
                    (node.leaves.get(&self.indices), ty.innermost().as_basic())
                else {
                    return Place::ABSENT;
                };
                self.used.push(info);
                let first =
                    Place::basic(info.offset, Shape::of(basic, info.matrix_stride, info.row_major));
                match ty.kind {
                    Kind::Array(_, len) => Place::even(
                        first,
                        len.declared().map(|_| info.array_size),
                        info.array_stride,
                    ),
                    _ => first,
                }
            }
        }
    }
}
