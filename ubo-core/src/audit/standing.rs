//! Sorts the blocks of an audit by how they stand: with a struct, in need of none, excused by
//! `skip`, or lacking one. For the last it tells what exactly a new struct would have to be for.

use std::vec::Vec;

use super::coverage::{Gap, needs_no_struct};
use super::items::{ItemId, Role};
use super::survey::Survey;

#[derive(Default)]
pub(super) struct Standings<'a> {
    /// The blocks that structs cover. They are proved unless a pair differs.
    pub covered: Vec<ItemId>,
    /// The blocks that are a plain value, or an array of those.
    pub plain: Vec<ItemId>,
    pub skipped: Vec<ItemId>,
    /// Each block or element that needs a struct, with the block that it is or lies in.
    pub needs: Vec<(ItemId, ItemId)>,
    /// The blocks that have a struct for a part, with the other members that are no arrays of
    /// structs.
    pub partly_covered: Vec<(ItemId, Vec<Gap<'a>>)>,
}

impl<'a> Standings<'a> {
    /// `named` are the blocks that structs with `shader` led to. Outside the audit's own paths,
    /// those count only if they are covered.
    pub fn new(survey: Survey<'a>, named: &[ItemId]) -> Standings<'a> {
        let Survey { items, scope, .. } = survey;
        let mut standings = Standings::default();
        for &block in scope.items.iter().filter(|&&id| items[id].role == Role::Block) {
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

    fn add(&mut self, survey: Survey<'a>, block: ItemId) {
        let (item, coverage) = (&survey.items[block], survey.coverage());
        let has_writer = coverage.writers(block).next().is_some();
        if item.schema().is_err() {
            // `unread.rs` reports all that are not excused.
            return self
                .skipped
                .extend((!has_writer && survey.is_named_in_skip(block)).then_some(block));
        }
        let mut gaps = coverage.gaps(block);
        if gaps.is_empty() {
            let is_plain = !has_writer && (needs_no_struct(item) || item.inner.is_empty());
            return match is_plain {
                false => self.covered.push(block),
                true if survey.is_named_in_skip(block) => self.skipped.push(block),
                true => self.plain.push(block),
            };
        }
        gaps.retain(|gap| !gap.element.is_some_and(|element| survey.is_named_in_skip(element)));
        if survey.is_named_in_skip(block) || gaps.is_empty() {
            return self.skipped.push(block);
        }

        let (arrays, others): (Vec<Gap>, Vec<Gap>) =
            gaps.into_iter().partition(|gap| gap.element.is_some());
        // A struct for the whole block would have a field for each array of a constant length.
        let needs_whole = !has_writer && !others.is_empty();
        let arrays = arrays.iter().filter(|gap| !needs_whole || gap.member.is_tail());
        self.needs.extend(needs_whole.then_some((block, block)));
        self.needs.extend(arrays.filter_map(|gap| Some((gap.element?, block))));
        if has_writer && !others.is_empty() {
            self.partly_covered.push((block, others));
        }
    }
}
