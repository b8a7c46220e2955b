//! Finds the innermost struct that is to blame for a mistake.
//!
//! A slip inside a nested struct often shows only later. If `Light` lacks the padding at its end,
//! all of `lights[0]` lies where it should, and only `lights[1]` is off. Yet the cure belongs in
//! `Light`.
//!
//! So `narrow` takes a nested struct at or just before the wrong byte, guesses which struct of the
//! shader it stands for, and compares those two on their own. If they differ, it goes on inside
//! them. The guess only shapes the message.

use ubo_layout::{Column, spelling};

use crate::check::bytes::host::HostValue;
use crate::check::bytes::mistake::ByteMistake;
use crate::check::bytes::names::{has_known_word, points_elsewhere};
use crate::check::bytes::pairing::Sides;
use crate::check::bytes::paths::{NO_PAIRS, PathWords};
use crate::check::bytes::shader::{ENDLESS, ShaderValue, smaller};
use crate::check::bytes::subject::{NeededSize, Subject};
use crate::check::bytes::walk::ByteWalk;

/// Narrows `subject` down to the innermost pair of structs that has a mistake of its own near
/// `mistake`, and gives that pair with its mistake.
pub(super) const fn narrow<'a>(
    walk: &mut ByteWalk<'a, '_>,
    mut subject: Subject<'a>,
    mut mistake: ByteMistake<'a>,
) -> (Subject<'a>, ByteMistake<'a>) {
    // A struct that stands for one element of a run-time array is compared with that element.
    if let (NeededSize::Stride(_), Some(tail)) = (subject.size, subject.shader.tail()) {
        if tail.inner(0).is_struct() {
            subject.shader = tail.inner(0).alone();
        }
    }
    while let Some(inner) = inner_mistake(walk, &subject, &mistake) {
        (subject, mistake) = inner;
    }
    (subject, mistake)
}

/// Goes one level in. It looks in the last real field before the mistake, and then in the field
/// that has the wrong byte.
const fn inner_mistake<'a>(
    walk: &mut ByteWalk<'a, '_>,
    outer: &Subject<'a>,
    mistake: &ByteMistake<'a>,
) -> Option<(Subject<'a>, ByteMistake<'a>)> {
    let mut suspects: &[Option<HostValue>] =
        &[last_real_before(&outer.value, mistake.offset), outer.value.inner_at(mistake.offset)];
    while let [suspect, rest @ ..] = suspects {
        suspects = rest;
        let Some(field) = suspect else { continue };
        let Some(member) = counterpart(&walk.sides, field, &outer.shader) else { continue };
        // Both end before the mistake, so this pair has passed.
        if field.end <= mistake.offset && member.end <= mistake.offset {
            continue;
        }

        let inner = first_elements(*field, member);
        // If the walk found the mistake inside this very pair, another walk would find nothing new.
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

/// The last field of `holder` that is not padding, and ends at or before `offset`.
pub(super) const fn last_real_before(holder: &HostValue, offset: usize) -> Option<HostValue> {
    let (mut fields, mut last) = (holder.fields(), None);
    while let Some(field) = fields.next() {
        if field.end <= offset && (field.looks_real() || field.is_unchecked()) {
            last = Some(field);
        }
    }
    last
}

/// The member inside `holder` that `field` seems to stand for. Both must be structs, or arrays of
/// structs with equally many levels, and they must start together.
pub(super) const fn counterpart<'a>(
    sides: &Sides<'a>,
    field: &HostValue,
    holder: &ShaderValue<'a>,
) -> Option<ShaderValue<'a>> {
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

/// Whether two arrays split the same bytes into different numbers of elements, as when one holds
/// pairs of the other's. Their elements then do not stand for each other.
const fn is_regrouped(field: &HostValue, member: &ShaderValue) -> bool {
    let (Some((_, len, stride)), Some(theirs)) = (field.as_array(), member.stride()) else {
        return false;
    };
    member.end < ENDLESS && stride != theirs && len * stride == member.len() * theirs
}

/// Whether both are structs, under equally many array levels.
const fn have_one_shape(mut value: HostValue, mut shader: ShaderValue) -> bool {
    while let (Some((element, ..)), Some(_)) = (value.as_array(), shader.stride()) {
        (value, shader) = (element, shader.inner(0));
    }
    value.is_struct() && shader.is_struct()
}

/// Whether `field` is meant for `member`, and does not just start there by chance. A Rust struct
/// may be a group of members that begins with a struct of the shader, and an array may have slipped
/// onto another.
///
/// The names of the two, the names of their types and their bytes decide. An array whose name the
/// shader does not know at all is trusted.
const fn are_related<'a>(
    sides: &Sides<'a>,
    field: &HostValue,
    holder: &ShaderValue<'a>,
    member: &ShaderValue,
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
    let words = PathWords::NONE.with_field(field, NO_PAIRS);
    words.meets(&PathWords::of_member(outline, member))
        || !field.is_struct() && !has_known_word(outline, holder, &words)
}

/// The structs under all array levels of `value` and of `shader`, as a subject. The Rust struct
/// needs the innermost stride as its size.
const fn first_elements<'a>(mut value: HostValue, mut shader: ShaderValue<'a>) -> Subject<'a> {
    let mut size = NeededSize::AtLeast(0);
    while let (Some((element, ..)), Some(stride)) = (value.as_array(), shader.stride()) {
        (value, shader) = (element, shader.inner(0));
        // A driver gives an array of one struct no stride.
        size = if stride < shader.node.span {
            NeededSize::AtLeast(0)
        } else {
            NeededSize::Stride(stride)
        };
    }
    Subject { value, shader: shader.alone(), size }
}
