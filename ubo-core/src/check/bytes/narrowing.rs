//! Finds the struct that is to blame for a mistake.
//!
//! A slip inside a nested struct often shows only later, in the next element or the next field. So
//! the nested struct is compared on its own with the shader's struct that it seems to stand for.

use ubo_layout::{Column, spelling};

use super::host::Value;
use super::mistake::Mistake;
use super::names::{has_known_word, points_elsewhere};
use super::pairing::Sides;
use super::paths::Words;
use super::shader::{Part, smaller};
use super::subject::{Size, Subject};
use super::walk::Walk;

/// The innermost subject that has a mistake of its own around `mistake`, and that mistake.
pub(super) const fn narrow<'a>(
    walk: &mut Walk<'a, '_>,
    mut subject: Subject<'a>,
    mut mistake: Mistake<'a>,
) -> (Subject<'a>, Mistake<'a>) {
    if let (Size::Stride(_), Some(tail)) = (subject.size, subject.part.tail()) {
        if tail.inner(0).is_struct() {
            subject.part = tail.inner(0).alone();
        }
    }
    while let Some(inner) = inner_mistake(walk, &subject, &mistake) {
        (subject, mistake) = inner;
    }
    (subject, mistake)
}

/// Looks in the last real field before the mistake, and then in the field that has it.
const fn inner_mistake<'a>(
    walk: &mut Walk<'a, '_>,
    outer: &Subject<'a>,
    mistake: &Mistake<'a>,
) -> Option<(Subject<'a>, Mistake<'a>)> {
    let mut suspects: &[Option<Value>] =
        &[last_real_before(&outer.value, mistake.offset), outer.value.inner_at(mistake.offset)];
    while let [suspect, rest @ ..] = suspects {
        suspects = rest;
        let Some(field) = suspect else { continue };
        let Some(member) = counterpart(&walk.sides, field, &outer.part) else { continue };
        if field.end <= mistake.offset && member.end <= mistake.offset {
            continue;
        }
        let inner = first_elements(*field, member);
        // The walk has been through this very pair, so another walk would find nothing new.
        let is_known = field.is_struct()
            && mistake.value.depth > field.depth
            && field.start <= mistake.offset
            && mistake.offset < smaller(field.end, member.end)
            && member.end <= field.end
            && field.end <= member.limit;
        if is_known {
            return Some((inner, *mistake));
        }
        if let Some(mistake) = inner.first_mistake(walk) {
            return Some((inner, mistake));
        }
    }
    None
}

pub(super) const fn last_real_before(holder: &Value, offset: usize) -> Option<Value> {
    let (mut fields, mut last) = (holder.fields(), None);
    while let Some(field) = fields.next() {
        if field.end <= offset && (field.looks_real() || field.is_unchecked()) {
            last = Some(field);
        }
    }
    last
}

/// The member that `field` seems to stand for, if both are structs, or arrays of them with as many
/// levels.
pub(super) const fn counterpart<'a>(
    sides: &Sides<'a>,
    field: &Value,
    holder: &Part<'a>,
) -> Option<Part<'a>> {
    if !field.looks_real() || !field.innermost().is_struct() {
        return None;
    }
    let mut next = holder.inner_at(field.start);
    while let Some(member) = next {
        let is_alike = member.start == field.start && have_one_shape(*field, member);
        if is_alike && !is_regrouped(field, &member) && are_related(sides, field, holder, &member) {
            return Some(member);
        }
        next = if member.is_struct() { member.inner_at(field.start) } else { None };
    }
    None
}

/// Whether two arrays have the same bytes in other numbers of elements, as if one held pairs.
const fn is_regrouped(field: &Value, member: &Part) -> bool {
    let (Some((_, len, stride)), Some(theirs)) = (field.as_array(), member.stride()) else {
        return false;
    };
    member.end < usize::MAX && stride != theirs && len * stride == member.len() * theirs
}

const fn have_one_shape(mut value: Value, mut part: Part) -> bool {
    while let (Some((element, ..)), Some(_)) = (value.as_array(), part.stride()) {
        (value, part) = (element, part.inner(0));
    }
    value.is_struct() && part.is_struct()
}

/// A struct may also be a group of members that only starts where a struct of the shader does, and
/// an array may have slipped onto another. Names decide, but an array that has none is trusted.
const fn are_related<'a>(
    sides: &Sides<'a>,
    field: &Value,
    holder: &Part<'a>,
    member: &Part,
) -> bool {
    let outline = sides.outline;
    if field.spelling() != member.node.spelling
        && points_elsewhere(outline, holder, field, member.start)
    {
        return false;
    }
    let their_type = spelling(outline.says(member.index, Column::RustType));
    if field.spelling() == member.node.spelling || spelling(field.ty.name()) == their_type {
        return true;
    }
    if matches!(sides.same_struct(field, holder), Some(same) if same.index == member.index) {
        return true;
    }
    let words = Words::NONE.and(field, false);
    words.meets(&Words::of_member(outline, member))
        || !field.is_struct() && !has_known_word(outline, holder, &words)
}

const fn first_elements<'a>(mut value: Value, mut part: Part<'a>) -> Subject<'a> {
    let mut size = Size::AtLeast(0);
    while let (Some((element, ..)), Some(stride)) = (value.as_array(), part.stride()) {
        (value, part) = (element, part.inner(0));
        // A driver gives an array of one struct no stride.
        size = if stride < part.node.span { Size::AtLeast(0) } else { Size::Stride(stride) };
    }
    Subject { value, part: part.alone(), size }
}
