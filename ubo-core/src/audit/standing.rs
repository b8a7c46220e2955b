//! Sorts the blocks of an audit by how they stand once pairing is done: covered by structs, in need
//! of none, excused by `skip`, or lacking a struct.
//!
//! For a block that lacks one, it tells what exactly a new struct would have to be for: the whole
//! block, or the element of one of its arrays. The faults and the report are both written from
//! this.

use std::collections::HashMap;
use std::vec::Vec;

use ubo_layout::spelling;

use super::coverage::{Gap, needs_no_struct};
use super::item::{ItemId, ItemRole};
use super::structs::StructId;
use super::survey::Survey;

/// The blocks of an audit, by how they stand.
#[derive(Default)]
pub(super) struct Standings<'a> {
    /// The blocks that structs cover. They are proved unless a pair differs.
    pub covered: Vec<ItemId>,
    /// The blocks that are a plain value, or an array of those.
    pub plain: Vec<ItemId>,
    /// The blocks that `skip` has excused, in whole or in part.
    pub skipped: Vec<ItemId>,
    /// Each block or array element that needs a struct, with the block that it is or lies in.
    pub needs: Vec<(ItemId, ItemId)>,
    /// The blocks that have a struct for only some members, each with the members that are left.
    /// Arrays of structs are not among those, since their elements are in `needs`.
    pub partly_covered: Vec<(ItemId, Vec<Gap<'a>>)>,
    /// The structs that have `shader`, by each of their names.
    with_shader: HashMap<&'static str, Vec<StructId>>,
}

impl<'a> Standings<'a> {
    /// `named` are the blocks that structs with `shader` led to. If such a block is outside the
    /// audit's own paths, it counts only if it is covered.
    pub fn new(survey: Survey<'a>, named: &[ItemId]) -> Standings<'a> {
        let Survey { items, scope, .. } = survey;
        let mut standings = Standings::default();
        for (id, rust_struct) in
            survey.structs.iter().filter(|(_, rust_struct)| !rust_struct.shaders().is_empty())
        {
            rust_struct
                .wanted()
                .names()
                .for_each(|name| standings.with_shader.entry(name).or_default().push(id));
        }

        for &block in scope.items.iter().filter(|&&id| items[id].role == ItemRole::Block) {
            standings.add(survey, block);
        }

        let mut outside: Vec<ItemId> = named.iter().copied().filter(|&id| !scope.has(id)).collect();
        outside.sort_unstable();
        outside.dedup();
        standings
            .covered
            .extend(outside.into_iter().filter(|&id| survey.coverage().is_covered(id)));
        standings
    }

    /// Whether a block that would need no struct looks like an old copy of one that has a struct.
    /// It does if a struct with `shader` has its name and a field named like one of its members,
    /// and no such struct fits it.
    fn is_stale_copy(&self, survey: Survey<'_>, block: ItemId) -> bool {
        let item = &survey.items[block];
        let members = item.schema().map_or(&[][..], |schema| &schema.record().members);
        let has_member = |&&id: &&StructId| {
            let fields = survey.structs[id].checked.ty.members();
            let is_field = |name| fields.iter().any(|field| spelling(field.name) == spelling(name));
            members.iter().any(|member| is_field(&member.name))
        };
        let namesakes = item.names().filter_map(|name| self.with_shader.get(&**name)).flatten();
        let originals: Vec<&StructId> = namesakes.filter(has_member).collect();
        !originals.is_empty() && !originals.iter().any(|&&id| survey.comparer.fits(id, item))
    }

    /// Puts one block in the list where it belongs.
    fn add(&mut self, survey: Survey<'a>, block: ItemId) {
        let (item, coverage) = (&survey.items[block], survey.coverage());
        let has_writer = coverage.has_writer(block);
        if item.schema().is_err() {
            // `unread.rs` reports each unreadable block that is not excused.
            if !has_writer && survey.is_named_in_skip(block) {
                self.skipped.push(block);
            }
            return;
        }

        let mut gaps = coverage.gaps(block);
        if gaps.is_empty() {
            let is_plain = !has_writer && needs_no_struct(item);
            return match is_plain {
                false => self.covered.push(block),
                true if survey.is_named_in_skip(block) => self.skipped.push(block),
                true if self.is_stale_copy(survey, block) => self.needs.push((block, block)),
                true => self.plain.push(block),
            };
        }

        gaps.retain(|gap| !gap.element.is_some_and(|element| survey.is_named_in_skip(element)));
        if survey.is_named_in_skip(block) || gaps.is_empty() {
            return self.skipped.push(block);
        }

        let (arrays, others): (Vec<Gap>, Vec<Gap>) =
            gaps.into_iter().partition(|gap| gap.element.is_some());
        // A new struct for the whole block would have a field for each array of a constant length.
        // So only the element of a tail (a run-time array) is then asked for besides.
        let needs_whole = !has_writer && !others.is_empty();
        let arrays = arrays.iter().filter(|gap| !needs_whole || gap.member.is_tail());
        self.needs.extend(needs_whole.then_some((block, block)));
        self.needs.extend(arrays.filter_map(|gap| Some((gap.element?, block))));
        if has_writer && !others.is_empty() {
            self.partly_covered.push((block, others));
        }
    }
}
