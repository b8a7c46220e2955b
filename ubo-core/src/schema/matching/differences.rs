//! Finds every difference in names, types and lengths between a Rust type and a block, and words
//! each with its cure (the edit that would remove it). A [`NameMatcher`] walks the two trees of
//! types together, and goes on after a difference, so that one error can list them all. It does not
//! compare offsets.
//!
//! `field_path` and `member_path` lead to the struct that is being matched, by Rust's names and by
//! the shader's. Each is empty or ends with a dot, as in `lights[].`.

use std::collections::BTreeSet;
use std::format;
use std::string::String;
use std::vec::Vec;

use ubo_layout::{Language, Member, PaddingSign, Text};

use super::host::Host;
use super::partners::{is_long_enough, named_partner, partner, same_kind, same_lengths};
use crate::error::Error;
use crate::schema::column::SideColumn;
use crate::schema::mismatch::MOST_LISTED;
use crate::schema::side_by_side::{Mark, side_by_side, without_indices};
use crate::schema::{Declaration, Declared, Record, Schema, nearest};

/// The cure for a field that has no member.
const NO_MEMBER: &str =
    "add it to the shader, or add `#[ubo(skip)]`, or put `#[ubo(allow_inactive)]` on the block";

/// The cure for any difference if our side is a schema too, which has no field to edit.
const OWN_SCHEMA: &str = "take the schema from this program, or change the shader";

/// The most array levels that a cure spells out.
const MOST_LEVELS_IN_CURE: usize = 64;

/// Collects the differences between the host's type and `schema`.
pub(super) struct NameMatcher<'a> {
    allow_inactive: bool,
    /// Whether the nameless members are left to a comparison by bytes.
    pub by_bytes: bool,
    /// Whether the fields must have the order of their members.
    pub is_ordered: bool,
    /// The length of the start of each `member_path` that only leads to the outermost struct.
    pub prefix_len: usize,
    schema: &'a Schema,
    /// The first `MOST_LISTED` differences, in words.
    listed: Vec<String>,
    /// How many differences there are, listed or not.
    count: usize,
    /// The path of each field or member that differs, for marking its line in the error's table.
    paths: BTreeSet<String>,
}

impl<'a> NameMatcher<'a> {
    pub fn new(allow_inactive: bool, schema: &'a Schema) -> Self {
        NameMatcher {
            allow_inactive,
            by_bytes: false,
            is_ordered: false,
            prefix_len: 0,
            schema,
            listed: Vec::new(),
            count: 0,
            paths: BTreeSet::new(),
        }
    }

    /// Notes a difference at the field or member `name`, in the struct at the path `outer`. It is
    /// put into words only if it will be listed.
    fn report(&mut self, outer: &str, name: &str, difference: impl FnOnce() -> String) {
        self.count += 1;
        self.paths.insert(without_indices(outer) + name);
        if self.count <= MOST_LISTED {
            self.listed.push(difference());
        }
    }

    /// Fails if any difference was found. `theirs` gives the members that `host` was matched with,
    /// for the error's table.
    pub fn finish(self, host: Host<'_>, theirs: impl FnOnce() -> SideColumn) -> Result<(), Error> {
        if self.count == 0 {
            return Ok(());
        }
        let table = side_by_side(&[host.column(self.schema), theirs()], Mark::Paths(&self.paths));
        Err(self.schema.list_differences(host.name, &table, &self.listed, self.count))
    }

    /// Matches the fields of one struct with the members of another. `is_bare` says that `theirs`
    /// stands for a variable whose type is no struct, so that its one member's name does not count.
    pub fn members(
        &mut self,
        ours: &Record,
        theirs: &Record,
        is_bare: bool,
        field_path: &str,
        member_path: &str,
    ) {
        let language = self.schema.head().language;
        let by_bytes = self.by_bytes;
        let partners = (0..ours.members.len()).map(|index| match by_bytes {
            true => named_partner(ours, index, theirs),
            false => partner(ours, index, theirs, is_bare),
        });
        let partners: Vec<_> = partners.collect();

        // What stays `Some` here is a member that needs a field and has none.
        let needs_field = |member: &&Declaration| !(by_bytes && member.is_nameless);
        let mut unclaimed: Vec<Option<&Declaration>> =
            theirs.members.iter().map(|member| Some(member).filter(needs_field)).collect();
        partners.iter().flatten().for_each(|&index| unclaimed[index] = None);

        if self.is_ordered {
            self.check_order(ours, theirs, &partners, field_path);
        }

        // `allow_inactive` does not hold where members are matched in order, since the one after a
        // missing member would be taken for it.
        let is_nameless = theirs.is_nameless();
        let may_lack_members = if is_nameless { by_bytes } else { self.allow_inactive };
        for (field, partner) in ours.members.iter().zip(partners) {
            match partner {
                Some(index) => self.member(field, &theirs.members[index], field_path, member_path),
                None if may_lack_members => {}
                None => self.report(field_path, field.rust_name(), || {
                    let cure = cure_for_lone_field(field, &unclaimed, is_nameless);
                    let (own, ty, name) = (field.rust_name(), field.ty.name(language), &field.name);
                    format!(
                        "field `{field_path}{own}` (`{ty}`) has no member `{member_path}{name}`: \
                         {cure}"
                    )
                }),
            }
        }

        let is_rust = ours.members.iter().all(|field| field.rust.is_some());
        let cure = if is_rust { "add one" } else { OWN_SCHEMA };
        for Declaration { name, ty, at, .. } in unclaimed.into_iter().flatten() {
            self.report(&member_path[self.prefix_len..], name, || {
                let (ty, at) = (ty.name(language), at.phrase());
                format!("member `{member_path}{name}` (`{ty}`){at} has no field: {cure}")
            });
        }
    }

    /// Reports the first field that is out of the shader's order. `partners` has the index of the
    /// member for each field of `ours`.
    fn check_order(
        &mut self,
        ours: &Record,
        theirs: &Record,
        partners: &[Option<usize>],
        field_path: &str,
    ) {
        let pairs = ours.members.iter().zip(partners);
        let pairs: Vec<_> = pairs.filter_map(|(field, index)| Some((field, (*index)?))).collect();
        // A module may list its members in another order than that of their offsets.
        let position = |index: usize| (theirs.members[index].spacing.offset, index);
        let is_reversed = |two: &&[(_, usize)]| position(two[1].1) < position(two[0].1);
        if let Some(&[(before, _), (field, index)]) = pairs.windows(2).find(is_reversed) {
            let (before, field) = (before.rust_name(), field.rust_name());
            self.report(field_path, field, || {
                format!(
                    "field `{field_path}{field}` comes after `{before}` in Rust, but before it{}: \
                     put the fields in the shader's order",
                    theirs.members[index].at.phrase()
                )
            });
        }
    }

    /// Compares the types of a field and its partner, and goes on into them if they hold structs.
    fn member(
        &mut self,
        field: &Declaration,
        member: &Declaration,
        field_path: &str,
        member_path: &str,
    ) {
        let language = self.schema.head().language;
        let same_kind = same_kind(&field.ty, &member.ty, language);
        let fits = same_kind && is_long_enough(&field.ty, &member.ty);
        let is_exact = same_lengths(&field.ty, &member.ty);
        // A struct of nameless members may be split into fields in any way that gives its bytes, so
        // the comparison by bytes decides.
        let holds_nameless = member.inner_record().is_some_and(|inner| inner.is_nameless());
        if self.by_bytes && holds_nameless && !(fits && is_exact) {
            return;
        }

        let paths =
            || ([field_path, field.rust_name()].concat(), [member_path, &member.name].concat());
        // A driver may drop the end of an array, so `allow_inactive` lets ours be the longer one.
        let is_right_type = fits && (self.allow_inactive || is_exact);
        match (is_right_type, member.holes) {
            (false, _) => self.report(field_path, field.rust_name(), || {
                wrong_type(field, member, paths(), language, fits)
            }),
            (true, Some((active, all))) if !self.allow_inactive && field.rust.is_some() => {
                self.report(field_path, field.rust_name(), || {
                    let (field_path, member_path) = paths();
                    format!(
                        "field `{field_path}` has {all} elements, but only {active} of member \
                         `{member_path}` are active: put `#[ubo(allow_inactive)]` on the block"
                    )
                });
            }
            (true, _) => {}
        }

        if let (true, Some(ours), Some(theirs)) =
            (same_kind, field.ty.innermost().as_record(), member.ty.innermost().as_record())
        {
            let (field_path, member_path) = paths();
            let step = "[]".repeat(field.ty.lengths().count()) + ".";
            self.members(ours, theirs, false, &(field_path + &step), &(member_path + &step));
        }
    }
}

/// The cure for a `field` that has no member. `unclaimed` are the members that have no field, of
/// which one may be meant. `is_nameless` says that the members are matched in order.
fn cure_for_lone_field(
    field: &Declaration,
    unclaimed: &[Option<&Declaration>],
    is_nameless: bool,
) -> String {
    let names = unclaimed.iter().flatten().map(|member| &*member.name);
    match nearest(&field.name, names) {
        _ if field.rust.is_none() => OWN_SCHEMA.into(),
        _ if is_nameless => Language::COUNTS_DIFFER.into(),
        Some(near) => format!("did you mean `#[ubo(rename = \"{near}\")]`?"),
        None if PaddingSign::of(&field.name) == PaddingSign::None => NO_MEMBER.into(),
        None => [Member::LEFTOVER_PADDING, NO_MEMBER].concat(),
    }
}

/// Words the difference between the types of a field and its member, whose whole paths are given.
/// `is_shorter` says that the member differs only in having fewer elements.
fn wrong_type(
    field: &Declaration,
    member: &Declaration,
    (field_path, member_path): (String, String),
    language: Language,
    is_shorter: bool,
) -> String {
    let lengths: Vec<_> = member.ty.lengths().take(MOST_LEVELS_IN_CURE).collect();
    let mut cure = Text::new();
    match (field.rust, member.ty.innermost()) {
        (None, _) => match &member.specialized_by {
            Some(constant) => cure.offer_specialize(constant, None).push(&[OWN_SCHEMA]),
            None => cure.push(&[OWN_SCHEMA]),
        },
        (_, Declared::Unknown(_)) => {
            cure.push(&["no Rust type stands for that, so change the shader"])
        }
        (Some(field), inner) => {
            let constant = member.specialized_by.as_deref().unwrap_or_default();
            cure.offer_specialize_for(constant, field.ty, &lengths);
            cure.cure(field.ty, &lengths, inner.as_basic())
        }
    };
    if is_shorter && field.rust.is_some() {
        cure.push(&[", or put `#[ubo(allow_inactive)]` on the block"]);
    }
    format!(
        "field `{field_path}` is `{}`, but member `{member_path}`{} is `{}`: {}",
        field.ty.name(language),
        member.at.phrase(),
        member.ty.name(language),
        cure.as_str()
    )
}
