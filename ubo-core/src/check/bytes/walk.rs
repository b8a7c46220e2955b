//! Walks the Rust struct in the order of its offsets, and applies each rule where it belongs. It
//! stops at the first mistake.

use ubo_layout::{Form, OwnField, is_number, number_word};

use super::host::{Fields, Value};
use super::mistake::{Flaw, Mistake, stop_at};
use super::names::{check_words, has_known_word, holding_member};
use super::pairing::{Sides, repeating};
use super::paths::{Leaves, Words};
use super::rows::{RowRules, is_twin};
use super::shader::{Part, smaller};
use super::swap_table::SwapTable;
use super::swaps::Siblings;

pub(super) struct Walk<'a, 's> {
    pub sides: Sides<'a>,
    pub rows: RowRules<'a>,
    swaps: SwapTable<'s>,
    /// How many fields so far have a name that would fail in any other place of their scope.
    held: usize,
    /// Whether mistakes will be explained. Those of an edit that is only tried are not.
    pub looks_for_swaps: bool,
    /// The struct that the last mistake about swaps was in.
    pub swapped_among: Option<Siblings<'a>>,
}

/// Where the walk is on the shader's side.
#[derive(Clone, Copy)]
pub(super) struct Context<'a, 'p> {
    /// Holds every scalar under the current value.
    around: Part<'a>,
    /// The struct that paths start from, and the Rust path from there.
    scope: Part<'a>,
    path: &'p Words,
    /// Whether that path has any field, and whether one of them lies on its own member.
    is_in_field: bool,
    is_on_member: bool,
}

impl<'a> Context<'a, '_> {
    /// At the start of a struct that both sides have.
    pub const fn of(part: Part<'a>) -> Context<'a, 'static> {
        Context {
            around: part,
            scope: part,
            path: &Words::NONE,
            is_in_field: false,
            is_on_member: false,
        }
    }
}

impl<'a, 's> Walk<'a, 's> {
    pub const fn new(sides: Sides<'a>, swaps: SwapTable<'s>) -> Walk<'a, 's> {
        Walk {
            sides,
            rows: RowRules::new(sides),
            swaps,
            held: 0,
            looks_for_swaps: true,
            swapped_among: None,
        }
    }

    pub const fn restart(&mut self, sides: Sides<'a>) {
        (self.sides, self.rows) = (sides, RowRules::new(sides));
    }

    pub const fn value(&mut self, value: &Value, context: Context<'a, '_>) -> Option<Mistake<'a>> {
        if value.is_struct() {
            let (inner, held) = (self.entering(value, context), self.held);
            let mistake = self.fields(value, value.fields(), value.start, inner);
            // Names that start anew hold a field inside the struct, but not the struct itself.
            if inner.scope.index != context.scope.index {
                self.held = held;
            }
            return mistake;
        }
        match value.rows() {
            Some(rows) => self.rows.value(value, rows, &context.around),
            None => self.elements(value, context),
        }
    }

    /// The context inside the struct `value`. A struct that the shader has too is a new scope,
    /// unless the two call it by names that have nothing in common.
    const fn entering<'p>(&self, value: &Value, context: Context<'a, 'p>) -> Context<'a, 'p> {
        let Some(around) = self.sides.same_struct(value, &context.around) else { return context };
        let is_agreed = context.is_on_member
            || context.path.phrase == 0
            || match Leaves::under(self.sides.outline, context.scope, value, value.start).next() {
                Some(leaf) => context.path.shared_with(&leaf.words) != 0,
                None => false,
            };
        if is_agreed { Context::of(around) } else { Context { around, ..context } }
    }

    /// Compares `fields`, which are the last ones of `holder`, and the gaps from `covered` on.
    pub const fn fields(
        &mut self,
        holder: &Value,
        all: Fields,
        mut covered: usize,
        context: Context<'a, '_>,
    ) -> Option<Mistake<'a>> {
        let around = &context.around;
        let (mut fields, mut members) = (all, Members::of(around, covered));
        let mut previous_member: Option<Part> = None;
        // How many fields could be swapped with another as far as the rule of words can tell.
        let mut loose = 0;
        while let Some(field) = fields.next() {
            let namesake = match members.namesake(&field) {
                _ if field.is_unchecked() => {
                    stop_at!(self.rows.gap(holder, around, covered, field.start));
                    (covered, previous_member) = (field.end, None);
                    continue;
                }
                Some(member) => Some(member),
                None if !self.sides.is_real(&field, around) => continue,
                None if !self.sides.has_member(field.spelling()) => None,
                None => match self.sides.namesake(&field, around) {
                    None => {
                        let mistake = self.apart(&field);
                        stop_at!(self.or_swap(mistake, holder, all, &context));
                        None
                    }
                    found => found,
                },
            };
            let (held_before, mut member) = (self.held, namesake);
            if namesake.is_none() {
                let outcome = self.by_words(&field, holder, &context);
                stop_at!(self.or_swap(outcome.1, holder, all, &context));
                member = outcome.0;
            }
            stop_at!(self.rows.gap(holder, around, covered, field.start));
            // rustc allows a constant 128 frames, so a level of nesting must take only two.
            if !self.is_settled(&field, member, previous_member, around) {
                let path = &self.path_into(&field, member.is_some(), &context);
                let inner = Context {
                    around: if let Some(member) = member { member } else { *around },
                    scope: context.scope,
                    path,
                    is_in_field: true,
                    is_on_member: context.is_on_member || member.is_some(),
                };
                stop_at!(self.value(&field, inner));
            }
            if member.is_none() && self.held == held_before {
                loose += 1 + self.lies_on_shared_name(&field, &context, loose) as usize;
            }
            // Only a struct that groups members needs to know whether a field in it is held.
            if context.is_in_field && member.is_some() && self.held == held_before {
                let is_unique = namesake.is_none()
                    || self.sides.outline.count(context.scope.node, field.spelling()) == 1;
                self.held += is_unique as usize;
            }
            previous_member =
                if matches!(member, Some(it) if it.start == field.start) { member } else { None };
            covered = field.end;
        }
        stop_at!(self.rows.gap(holder, around, covered, holder.end));
        if loose > 1 && !holder.is_packed() {
            let siblings = self.siblings(holder, all, &context);
            if let mistake @ Some(_) = self.swaps.check(&siblings) {
                self.swapped_among = Some(siblings);
                return mistake;
            }
        }
        None
    }

    /// Whether the bytes of `field` are right without a closer look. It lies on its own `member` if
    /// it has one, and `previous` is that of the field before, if the two start together.
    const fn is_settled(
        &self,
        field: &Value,
        member: Option<Part<'a>>,
        previous: Option<Part>,
        around: &Part,
    ) -> bool {
        match &member {
            Some(member) if member.start == field.start => {
                is_twin(*field, *member) || self.repeats(field, member, previous)
            }
            Some(_) => false,
            None => {
                field.allows_inactive() && around.first_row(field.start, field.end, 0).is_none()
            }
        }
    }

    /// The path for what is inside `field`.
    const fn path_into(&self, field: &Value, is_on_member: bool, context: &Context) -> Words {
        let (mut path, own) = (context.path.and(field, false), Words::NONE.and(field, false));
        // The number in `group3` says nothing of a member, if the shader knows no `group`.
        if !is_on_member && !has_known_word(self.sides.outline, &context.scope, &own) {
            path.len = context.path.len;
        }
        path
    }

    /// For a field that has no namesake: the member that its words hold it on, or else their
    /// mistake.
    const fn by_words(
        &self,
        field: &Value,
        holder: &Value,
        context: &Context<'a, '_>,
    ) -> (Option<Part<'a>>, Option<Mistake<'a>>) {
        let (outline, scope, path) =
            (self.sides.outline, &context.scope, &context.path.and(field, false));
        if path.len == 0 {
            return (None, None);
        }
        match holding_member(outline, scope, field, path) {
            // A field that has a member's name has been judged by that.
            None if !self.sides.has_member(field.spelling()) => {
                let leaves = Leaves::under(outline, *scope, field, holder.start);
                (None, check_words(outline, scope, (field, path), leaves))
            }
            member => (member, None),
        }
    }

    /// Whether the first loose field lies on a member whose name others have too. A field on one of
    /// those is not held by being its namesake.
    const fn lies_on_shared_name(
        &self,
        field: &Value,
        context: &Context<'a, '_>,
        loose: usize,
    ) -> bool {
        let mut next = if loose == 0 { context.scope.inner_at(field.start) } else { None };
        while let Some(part) = next {
            if part.node.spelling != 0
                && self.sides.outline.count(context.scope.node, part.node.spelling) > 1
            {
                return true;
            }
            next = part.inner_at(field.start);
        }
        false
    }

    /// A name in the wrong place is best explained as a swap, if one would mend it.
    const fn or_swap(
        &self,
        mistake: Option<Mistake<'a>>,
        holder: &Value,
        fields: Fields,
        context: &Context<'a, '_>,
    ) -> Option<Mistake<'a>> {
        let Some(Mistake { flaw: Flaw::Apart | Flaw::Misnamed(_), value, .. }) = &mistake else {
            return mistake;
        };
        if self.looks_for_swaps && value.depth == holder.depth + 1 && !holder.is_packed() {
            stop_at!(self.siblings(holder, fields, context).mending_swap(value, context.path));
        }
        mistake
    }

    const fn siblings(
        &self,
        holder: &Value,
        fields: Fields,
        context: &Context<'a, '_>,
    ) -> Siblings<'a> {
        let Context { around, scope, path, .. } = *context;
        Siblings {
            sides: self.sides,
            holder: *holder,
            fields,
            around,
            scope,
            path: path.only_phrase(),
        }
    }

    /// The mistake of a real field that has a member's name, and is not on it in the context.
    const fn apart(&self, field: &Value) -> Option<Mistake<'a>> {
        let block = &self.sides.block;
        // The namesake may be a member that only wraps what the context is inside.
        let is_excused = self.sides.namesake(field, block).is_some()
            || field.allows_inactive()
                && block.first_row(field.start, field.end, 0).is_none()
                && !self.sides.lacks_namesake(field.spelling());
        if is_excused { None } else { Flaw::Apart.at(field.start, field) }
    }

    /// Whether `field` and its `member` are both copies of the pair just before them.
    /// Skipping those keeps structs that nest `{ a: T, b: T }` from doubling the cost at each
    /// level.
    const fn repeats(&self, field: &Value, member: &Part, previous: Option<Part>) -> bool {
        let Some(previous) = previous else { return false };
        let (Form::Struct { first: ours, .. }, Form::Struct { first: theirs, .. }) =
            (member.node.form, previous.node.form)
        else {
            return false;
        };
        field.has(OwnField::REPEATS_TYPE)
            && ours == theirs
            && member.start - previous.start == field.size()
            && member.end <= field.end
            && field.size() % self.rows.spare_row_size == 0
    }

    const fn elements(&mut self, array: &Value, context: Context<'a, '_>) -> Option<Mistake<'a>> {
        let Some((first, _, stride @ 1..)) = array.as_array() else { return None };
        let around = &context.around;
        let (mut alike_from, mut at) = (array.start, array.start);
        while at < array.end {
            let element = first.moved_to(at);
            if array.allows_inactive() {
                let Some(row) = around.first_row(at, array.end, 0) else { break };
                if row.start >= element.end {
                    // Only a driver drops elements from the middle, and it then lists the others
                    // one by one. In an array of the shader, this is a wrong stride.
                    if row.start < at + stride || around.has_array_across(at) {
                        return Flaw::Unread.at(at, &element);
                    }
                    at += (row.start - at) / stride * stride;
                    continue;
                }
            }
            let (excuses, mut inner) = (self.rows.excuses, context);
            if let Some(listed) = listed_element(around, &element) {
                if listed.node.spelling != number_word((at - array.start) / stride) {
                    return Flaw::Misnamed(listed).at(at, &element);
                }
                inner.around = if element.end <= listed.limit { listed } else { *around };
            }
            stop_at!(self.value(&element, inner));
            at = smaller(at + stride, array.end);
            stop_at!(self.rows.gap(array, around, element.end, at));
            // What excused a scalar of the first element may be a field before the array.
            if element.start == array.start && excuses != self.rows.excuses {
                alike_from = at;
            }
            at += repeating(around, (alike_from, at, array.end), stride, self.rows.spare_row_size);
        }
        None
    }
}

/// The first thing under `element` inside `around` that a driver lists by its index.
const fn listed_element<'a>(around: &Part<'a>, element: &Value) -> Option<Part<'a>> {
    let Some(row) = around.first_row(element.start, element.end, 0) else { return None };
    let mut next = around.inner_at(row.start);
    while let Some(part) = next {
        if is_number(part.node.spelling) {
            return Some(part);
        }
        // The elements of a further array belong to what is inside `element`.
        next = if part.is_struct() { part.inner_at(row.start) } else { None };
    }
    None
}

/// The members of a struct of the shader, which are passed in step with the fields.
struct Members<'a> {
    holder: Part<'a>,
    next: usize,
    len: usize,
}

impl<'a> Members<'a> {
    const fn of(holder: &Part<'a>, offset: usize) -> Members<'a> {
        let len = if holder.is_struct() { holder.len() } else { 0 };
        Members { holder: *holder, next: holder.count_up_to(offset).saturating_sub(1), len }
    }

    /// The namesake of `field`, if it starts there, and the field covers it and no other member.
    /// That is the common case, and it needs no search.
    const fn namesake(&mut self, field: &Value) -> Option<Part<'a>> {
        while self.next < self.len {
            let member = self.holder.inner(self.next);
            if member.start > field.start {
                break;
            }
            if member.start == field.start {
                let is_exact = member.end <= field.end && field.end <= member.limit;
                let spelling = member.node.spelling;
                return if is_exact && spelling != 0 && spelling == field.spelling() {
                    Some(member)
                } else {
                    None
                };
            }
            self.next += 1;
        }
        None
    }
}
