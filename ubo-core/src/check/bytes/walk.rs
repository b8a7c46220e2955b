//! Walks the Rust struct in the order of its offsets, and applies each rule where it belongs. It
//! stops at the first mistake.

use ubo_layout::{Form, OwnField};

use super::host::{Fields, Value};
use super::mistake::{Flaw, Mistake, stop_at};
use super::names::check_words;
use super::pairing::{Sides, repeating};
use super::paths::{Leaves, Words};
use super::rows::{RowRules, is_twin};
use super::shader::{Part, smaller};
use super::swaps::{Siblings, SwapTable};

pub(super) struct Walk<'a, 's> {
    pub sides: Sides<'a>,
    pub rows: RowRules<'a>,
    swaps: SwapTable<'s>,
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
    /// Whether a field of that path lies on its namesake.
    has_namesake: bool,
}

impl<'a> Context<'a, '_> {
    /// At the start of a struct that both sides have.
    pub const fn of(part: Part<'a>) -> Context<'a, 'static> {
        Context { around: part, scope: part, path: &Words::NONE, has_namesake: false }
    }
}

impl<'a, 's> Walk<'a, 's> {
    pub const fn new(sides: Sides<'a>, swaps: SwapTable<'s>) -> Walk<'a, 's> {
        Walk { sides, rows: RowRules::new(sides), swaps, swapped_among: None }
    }

    pub const fn restart(&mut self, sides: Sides<'a>) {
        (self.sides, self.rows) = (sides, RowRules::new(sides));
    }

    pub const fn value(&mut self, value: &Value, context: Context<'a, '_>) -> Option<Mistake<'a>> {
        if value.is_struct() {
            return self.fields(value, value.fields(), value.start, self.entering(value, context));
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
        let is_agreed = context.has_namesake
            || context.path.len == 0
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
        let mut previous_namesake: Option<Part> = None;
        let mut has_other_names = false;
        while let Some(field) = fields.next() {
            let namesake = match members.namesake(&field) {
                _ if field.is_unchecked() => {
                    stop_at!(self.rows.gap(holder, around, covered, field.start));
                    (covered, previous_namesake) = (field.end, None);
                    continue;
                }
                Some(member) => Some(member),
                None if !self.sides.is_real(&field, around) => continue,
                None => self.sides.namesake(&field, around),
            };
            if namesake.is_none() {
                has_other_names = true;
                if let Some(mistake) = self.check_name(&field, holder, &context) {
                    let swap = self.siblings(holder, all, &context).mending_swap(&field);
                    return if swap.is_some() && !field.is_packed() { swap } else { Some(mistake) };
                }
            }
            stop_at!(self.rows.gap(holder, around, covered, field.start));
            covered = field.end;

            let is_settled = match namesake {
                Some(member) if member.start == field.start => {
                    is_twin(field, member) || self.repeats(&field, &member, previous_namesake)
                }
                Some(_) => false,
                None => {
                    field.allows_inactive() && around.first_row(field.start, field.end, 0).is_none()
                }
            };
            previous_namesake = if matches!(namesake, Some(it) if it.start == field.start) {
                namesake
            } else {
                None
            };
            if !is_settled {
                let path = &context.path.and(&field, false);
                let inner = match namesake {
                    Some(around) => Context { around, path, has_namesake: true, ..context },
                    None => Context { path, ..context },
                };
                stop_at!(self.value(&field, inner));
            }
        }
        stop_at!(self.rows.gap(holder, around, covered, holder.end));
        if has_other_names && all.rest.len() > 1 && !holder.is_packed() {
            let siblings = self.siblings(holder, all, &context);
            if let mistake @ Some(_) = self.swaps.check(&siblings) {
                self.swapped_among = Some(siblings);
                return mistake;
            }
        }
        None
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
            path: path.only_bag(),
        }
    }

    /// Checks the name of a real field that does not lie exactly on a namesake in the context.
    const fn check_name(
        &self,
        field: &Value,
        holder: &Value,
        context: &Context<'a, '_>,
    ) -> Option<Mistake<'a>> {
        let Sides { block, outline, .. } = self.sides;
        if self.sides.has_member(field.spelling()) {
            // The namesake may be a member that only wraps what the context is inside.
            if self.sides.namesake(field, &block).is_some() {
                return None;
            }
            let is_inactive = field.allows_inactive()
                && block.first_row(field.start, field.end, 0).is_none()
                && !self.sides.lacks_namesake(field.spelling());
            return if is_inactive { None } else { Flaw::Apart.at(field.start, field) };
        }
        if field.innermost().is_struct() {
            return None;
        }
        let leaves = Leaves::under(outline, context.scope, field, holder.start);
        check_words(outline, &context.scope, (field, &context.path.and(field, false)), leaves)
    }

    /// Whether `field` and its namesake `member` are both copies of the pair just before them.
    /// Skipping those keeps structs that nest `{ a: T, b: T }` from doubling the cost at each level.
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
            let excuses = self.rows.excuses;
            stop_at!(self.value(&element, context));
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
