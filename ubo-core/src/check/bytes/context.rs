//! Where the walk is on the shader's side, and what the names so far have said.
//!
//! The walk follows the Rust struct, and the shader need not nest in the same way. Rust may group
//! `fog_color` and `fog_density` in a struct `fog`, which the shader lacks. The field `color` is
//! then judged by its whole path, `fog.color`. But where both sides have a struct, paths start anew
//! inside it, and it is called the *scope*.
//!
//! A `WalkContext` holds the scope and the path. Its methods judge a field's name by them.

use ubo_layout::Outline;

use super::host::{HostFields, HostValue};
use super::mistake::ByteMistake;
use super::names::{check_words, has_known_word, pinning_member};
use super::pairing::Sides;
use super::paths::{NO_PAIRS, PathWords, WordedLeaves};
use super::shader::{NO_NAME, ShaderValue};
use super::swaps::Siblings;

/// What the walk knows about the surroundings of the current Rust value.
#[derive(Clone, Copy)]
pub(super) struct WalkContext<'a, 'p> {
    /// Holds every scalar of the shader that is under the current value, so that no search has to
    /// start from the block.
    pub around: ShaderValue<'a>,
    /// The struct of the shader that paths start from.
    pub scope: ShaderValue<'a>,
    /// The words of the Rust fields that lead from the scope to the current value.
    pub path: &'p PathWords,
    /// Whether any field leads there.
    pub is_in_field: bool,
    /// Whether one of those fields lies on the member that it is named after.
    pub is_on_member: bool,
}

impl<'a, 'p> WalkContext<'a, 'p> {
    /// The context at the start of a struct that both sides have.
    pub const fn of(scope: ShaderValue<'a>) -> WalkContext<'a, 'static> {
        WalkContext {
            around: scope,
            scope,
            path: &PathWords::NONE,
            is_in_field: false,
            is_on_member: false,
        }
    }

    /// The context inside the Rust struct `value`. If it covers a struct of the shader, that is a
    /// new scope, unless the two sides call it by names that have nothing in common.
    pub const fn entering(self, sides: &Sides<'a>, value: &HostValue) -> WalkContext<'a, 'p> {
        let Some(around) = sides.same_struct(value, &self.around) else { return self };
        let names_agree = self.is_on_member
            || self.path.phrase == NO_NAME
            || match WordedLeaves::under(sides.outline, self.scope, value, value.start).next() {
                Some(leaf) => self.path.shared_with(&leaf.words) != 0,
                None => false,
            };
        if names_agree { WalkContext::of(around) } else { WalkContext { around, ..self } }
    }

    /// The path for what is inside `field`. `is_on_member` says whether the field lies on the
    /// member that it is named after.
    pub const fn path_into(
        &self,
        outline: &Outline,
        field: &HostValue,
        is_on_member: bool,
    ) -> PathWords {
        let mut path = self.path.with_field(field, NO_PAIRS);
        let own = PathWords::NONE.with_field(field, NO_PAIRS);
        // If the shader knows no `group`, the number in `group3` says nothing about a member. So
        // the words of such a name are dropped, and only its phrase stays.
        if !is_on_member && !has_known_word(outline, &self.scope, &own) {
            path.len = self.path.len;
        }
        path
    }

    /// Applies the rule of words to a field of `holder` that does not lie on a namesake. It gives
    /// the member that the field's words pin it to, or else their mistake, or neither.
    pub const fn judge_words(
        &self,
        sides: &Sides<'a>,
        field: &HostValue,
        holder: &HostValue,
    ) -> (Option<ShaderValue<'a>>, Option<ByteMistake<'a>>) {
        let (outline, scope) = (sides.outline, &self.scope);
        let path = &self.path.with_field(field, NO_PAIRS);
        if path.len == 0 {
            return (None, None);
        }
        match pinning_member(outline, scope, field, path) {
            // If some member has the field's very name, the rule of namesakes has judged it.
            None if !sides.has_member(field.spelling()) => {
                let leaves = WordedLeaves::under(outline, *scope, field, holder.start);
                (None, check_words(outline, scope, (field, path), leaves))
            }
            member => (member, None),
        }
    }

    /// Whether `field` lies on a member whose name other members have too. Another field may be
    /// the namesake of one of those, and would pass here as well, so the two could be swapped.
    ///
    /// The answer matters only for a struct's first loose field. So it is `false`, with no search,
    /// once the count of `loose` fields is above 0.
    pub const fn lies_on_shared_name(
        &self,
        outline: &Outline,
        field: &HostValue,
        loose: usize,
    ) -> bool {
        let mut next = if loose == 0 { self.scope.inner_at(field.start) } else { None };
        while let Some(member) = next {
            if member.node.spelling != NO_NAME
                && outline.count(self.scope.node, member.node.spelling) > 1
            {
                return true;
            }
            next = member.inner_at(field.start);
        }
        false
    }

    /// Sets up the `fields` of `holder` for the rule of swaps.
    pub const fn siblings(
        &self,
        sides: &Sides<'a>,
        holder: &HostValue,
        fields: HostFields,
    ) -> Siblings<'a> {
        let WalkContext { around, scope, path, .. } = *self;
        Siblings { sides: *sides, holder: *holder, fields, around, scope, path: path.only_phrase() }
    }
}
