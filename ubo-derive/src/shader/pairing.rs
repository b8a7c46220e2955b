//! Pairs a packed struct's fields with a shader's members by their names.
//!
//! The result says which member each field stands for, and lists what is wrong: a field with no
//! member, a member with no field, fields in the wrong order, or a layout that differs from the
//! shader's qualifier. The errors are only collected here, since `compare.rs` may try several
//! candidates, and reports those of the closest.
//!
//! A SPIR-V module may have lost its members' names. Those members are paired in order, or left to
//! ubo-core's comparison by bytes.

use std::collections::{HashMap, HashSet};

use proc_macro2::Ident;
use syn::LitStr;
use ubo_layout::{Language, Member, PaddingSign, Qualifier};
use ubo_reflect::{Body, Declaration, Entry, Record};

use super::target::ShaderTarget;
use crate::ast::{DeriveKind, PackedField, PackedStruct};
use crate::errors::Errors;

/// The struct's fields, paired by name with the members of one candidate.
pub struct NamePairing<'a> {
    pub target: &'a ShaderTarget,
    /// The members: those of `target`, or of the struct that it only wraps.
    pub body: Body<'a>,
    /// For each field, the index of its member in the order of the offsets.
    pub partners: Vec<Option<usize>>,
    /// Whether the struct's constant offsets must be the shader's.
    pub has_offsets: bool,
    /// Each field that comes too late, and its error. These are apart from `errors`, since only the
    /// compiler can tell whether a block needs the order.
    pub misordered: Vec<(&'a Ident, String)>,
    pub errors: Errors,
}

impl NamePairing<'_> {
    pub fn mistakes(&self) -> usize {
        self.errors.count() + self.misordered.len()
    }
}

/// Whether `input` is a block with a constant layout.
pub fn has_constant_offsets(input: &PackedStruct) -> bool {
    input.derive != DeriveKind::Struct && input.layout.is_fixed()
}

/// Pairs one struct with candidates from one file.
pub struct NamePairer<'a> {
    pub input: &'a PackedStruct<'a>,
    /// The file's path in the attribute. An error that belongs to no field points at it.
    pub path: &'a LitStr,
    pub language: Language,
}

impl<'a> NamePairer<'a> {
    pub fn pair(&self, target: &'a ShaderTarget, body: Body<'a>) -> NamePairing<'a> {
        let input = self.input;
        let Entry { name, at, block, .. } = &target.entry;
        let mut errors = Errors::default();
        if let Some(message) = self.layout_difference(target) {
            errors.at(input.options.layout.as_ref().unwrap_or(self.path), message);
        }
        let has_offsets = has_constant_offsets(input) && errors.count() == 0;

        let record = body.record;
        let members = record.by_offset();
        // A variable that is no struct has one member, whose name does not count.
        let is_bare = block.is_bare && !body.is_wrapped && input.fields.len() == 1;
        // With constant offsets, ubo-core compares the nameless members by their bytes.
        let is_nameless = record.is_nameless();
        let by_bytes = has_offsets && is_nameless;
        let partners = self.partners(record, &members, is_bare, by_bytes);

        let claimed: HashSet<usize> = partners.iter().flatten().copied().collect();
        let unclaimed = (0..members.len()).filter(|index| !claimed.contains(index));
        let mut unclaimed: Vec<&Declaration> = unclaimed.map(|index| members[index]).collect();
        unclaimed.retain(|member| !(by_bytes && member.is_nameless));

        let may_lack_members = if is_nameless { by_bytes } else { input.allows_inactive() };
        for (PackedField { ident, name: own, .. }, partner) in input.fields.iter().zip(&partners) {
            if partner.is_none() && !may_lack_members {
                let cure = match is_nameless {
                    true => Language::COUNTS_DIFFER.into(),
                    false => self.cure_for_missing(own, &mut unclaimed),
                };
                errors.at(ident, format!("`{name}` at {at} has no member `{own}`: {cure}"));
            }
        }
        for member in unclaimed {
            let (member, at) = (member.spelled(self.language), &member.at);
            errors.at(self.path, format!("`{member}` at {at} has no field: add one"));
        }

        let is_ordered = has_offsets || input.derive == DeriveKind::Struct;
        let misordered =
            if is_ordered { self.misordered(record, &members, &partners) } else { Vec::new() };
        NamePairing { target, body, partners, has_offsets, misordered, errors }
    }

    /// For each field, the index of its member among `members`, which are those of `record` in the
    /// order of their offsets. A member whose name does not count goes to the field at its own
    /// index. With `by_bytes`, a member that has the field's name comes before that.
    fn partners(
        &self,
        record: &Record,
        members: &[&Declaration],
        is_bare: bool,
        by_bytes: bool,
    ) -> Vec<Option<usize>> {
        let positions: HashMap<&str, usize> = members.iter().map(|it| &*it.name).zip(0..).collect();
        let fields: HashSet<&str> = self.input.fields.iter().map(|field| &*field.name).collect();
        let partner = |(index, field): (usize, &PackedField)| {
            let named = record.partner_of(&field.name, |name| fields.contains(name));
            let named = named.map(|index| &record.members[index]).filter(|it| !it.is_nameless);
            let named = named.map(|member| positions[&*member.name]);
            let in_order = members.get(index).filter(|member| member.is_nameless || is_bare);
            let in_order = in_order.map(|_| index);
            if by_bytes { named.or(in_order) } else { in_order.or(named) }
        };
        self.input.fields.iter().enumerate().map(partner).collect()
    }

    /// Each field whose member comes before that of the field before it, with its error. Only
    /// fields with a named member count.
    fn misordered(
        &self,
        record: &Record,
        members: &[&Declaration],
        partners: &[Option<usize>],
    ) -> Vec<(&'a Ident, String)> {
        let is_as_written = members.iter().zip(&record.members).all(|(a, b)| a.name == b.name);
        let order = if is_as_written { "shader's order" } else { "order of the shader's offsets" };
        let mut previous = None;
        let mut misordered = Vec::new();
        for (&PackedField { ident, .. }, partner) in self.input.fields.iter().zip(partners) {
            let Some(member) = partner.filter(|&member| !members[member].is_nameless) else {
                continue;
            };
            let before = previous.replace((ident, member));
            if let Some((before, _)) = before.filter(|&(_, its_member)| member < its_member) {
                let at = &members[member].at;
                let message = format!(
                    "`{ident}` comes after `{before}` in Rust, but before it at {at}: put the \
                     fields in the {order}"
                );
                misordered.push((ident, message));
            }
        }
        misordered
    }

    /// The advice for the field `name`, which has no member. If the name likely misspells a member
    /// of `unclaimed`, that member is taken off the list, so that one mistake gives one error.
    fn cure_for_missing(&self, name: &str, unclaimed: &mut Vec<&Declaration>) -> String {
        let is_leftover = PaddingSign::of(name) != PaddingSign::None;
        let near = ubo_layout::nearest(name, unclaimed.iter().map(|member| &*member.name));
        if let Some(index) = unclaimed.iter().position(|member| Some(&*member.name) == near) {
            let Declaration { name, at, .. } = unclaimed.remove(index);
            return format!("did you mean `#[ubo(rename = \"{name}\")]`, for the one at {at}?");
        }

        let switch = match self.language {
            Language::Glsl => " or switch it on with `defines(...)`",
            Language::Wgsl | Language::SpirV => "",
        };
        let allow = match self.input.derive {
            DeriveKind::Struct => "",
            _ => ", or put `#[ubo(allow_inactive)]` on the block",
        };
        let delete = if is_leftover { Member::LEFTOVER_PADDING } else { "" };
        format!("{delete}add it there{switch}, or add `#[ubo(skip)]`{allow}")
    }

    /// The error, if the struct's `layout` is not the qualifier of a GLSL block. In the other
    /// languages only the offsets count, as they do for a struct that states no layout.
    fn layout_difference(&self, target: &ShaderTarget) -> Option<String> {
        let PackedStruct { derive, layout: ours, options, .. } = self.input;
        let Entry { name, at, block, .. } = &target.entry;
        let theirs = block.layout.unwrap_or(Qualifier::Shared);
        let goes_by_offsets = match ours {
            _ if options.layout.is_none() => theirs.is_fixed(),
            Qualifier::Wgsl => block.is_constant,
            // A `shared` struct is written through a `Layout`, which is right under any layout. It
            // is accepted where the text names no layout, or one that no Rust struct can follow.
            Qualifier::Shared => {
                block.has_vulkan_default || theirs.is_fixed() && !block.is_constant
            }
            _ => false,
        };
        if self.language != Language::Glsl
            || *derive == DeriveKind::Struct
            || *ours == theirs
            || goes_by_offsets
        {
            return None;
        }

        let word = theirs.word();
        let found = match block.layout {
            Some(_) if block.has_vulkan_default => {
                format!("has no layout qualifier, which in Vulkan means `{word}`")
            }
            Some(_) => format!("says `layout({word})`"),
            None => {
                "has no layout qualifier, so it is `shared`: the driver picks its offsets".into()
            }
        };
        let mut other_cure = match theirs {
            _ if theirs == derive.default_layout(options) => {
                "remove `layout` from the struct".into()
            }
            _ if theirs.is_fixed() => format!("add `#[ubo(layout = \"{word}\")]`"),
            _ => format!("add `#[ubo(layout = \"{word}\")]` and write through `bind_layout`"),
        };
        if block.layout.is_none() {
            other_cure += ". If the shader is for Vulkan, add the option `vulkan`";
        }
        let qualifier = if *ours == Qualifier::Wgsl { "std140" } else { ours.word() };
        let holder = if target.is_struct { "the block that holds " } else { "" };
        Some(format!(
            "the struct is {}, but {holder}`{name}` at {at} {found}. Write `layout({qualifier})` \
             in the shader, or {other_cure}",
            ours.word()
        ))
    }
}
