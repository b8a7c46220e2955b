//! One Rust struct against one struct or block of the shader, and the rule of sizes.
//!
//! `Subject::first_mistake` is the whole comparison: it walks the fields, checks that the shader
//! reads nothing after them, and checks the struct's size.
//!
//! The size that is needed depends on the block's tail, the run-time array that may end it. For
//! `{ uint count; vec4 items[]; }` a struct may be just the header, and must then take 16 bytes. Or
//! it may end in an array of any length, which must then start at 16. If the tail is the block's
//! only member, the struct may also be one element. `Subject::whole` decides which is meant.

use ubo_layout::{Kind, Outline};

use super::context::WalkContext;
use super::host::{HostFields, HostValue};
use super::mistake::{ByteFlaw, ByteMistake, stop_at};
use super::names::intended_member;
use super::pairing::Sides;
use super::paths::{FIRST_WORD, NO_PAIRS, PathWords};
use super::shader::{ENDLESS, NO_NAME, RowSpacing, ShaderValue};
use super::walk::ByteWalk;

/// A Rust struct, and what should read it. At first that is the whole struct and the whole block.
/// For a message, it is narrowed down to the innermost such pair that has the mistake.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub value: HostValue,
    pub shader: ShaderValue<'a>,
    pub size: NeededSize,
}

/// The size that a struct needs.
#[derive(Clone, Copy)]
pub(super) enum NeededSize {
    /// At least this size, since the graphics API takes no smaller buffer.
    AtLeast(usize),
    /// Exactly this size, since the shader has an array of the struct with this stride.
    Stride(usize),
    /// Exactly this size, since the tail starts there and the struct holds none of it.
    Header(usize),
    /// Any size, but the struct ends in an array that has to start where the tail does.
    HoldsTail,
    /// Any size, since the struct is a range of push constants, and nothing outside it is compared.
    /// The number is 0 for the verdict. For a cure, it is the offset up to which an edit has to
    /// keep the members in the range.
    Range(usize),
}

impl NeededSize {
    /// The size that a struct should have if its fields take `own` bytes.
    pub const fn wanted(self, own: usize) -> usize {
        match self {
            NeededSize::AtLeast(least) if own < least => least,
            NeededSize::Stride(exact) | NeededSize::Header(exact) => exact,
            _ => own,
        }
    }
}

impl<'a> Subject<'a> {
    /// The whole struct against the whole block. The struct needs `size`, unless the block has a
    /// tail.
    pub const fn whole(value: HostValue, outline: &Outline<'a>, size: NeededSize) -> Subject<'a> {
        let mut shader = ShaderValue::root(outline.nodes);
        let Some(tail) = shader.tail() else { return Subject { value, shader, size } };
        let stride = tail.stride().expect("a run-time array has a stride");

        // Count how many elements of the tail the struct's last array would hold.
        let array = last_array(&value);
        let elements_held = match array {
            Some(array) if array.end > tail.start || array.start == tail.start => {
                array.size().div_ceil(stride)
            }
            _ => 0,
        };

        let starts_there = matches!(array, Some(array) if array.start == tail.start);
        let (len, size) = match (tail.start, elements_held) {
            // The tail is the whole block. The struct holds several of its elements, or else is
            // one.
            (0, 2..) if starts_there => (elements_held, NeededSize::HoldsTail),
            (0, _) => (1, NeededSize::Stride(stride)),
            (start, 0) => (0, NeededSize::Header(start)),
            _ => (elements_held, NeededSize::HoldsTail),
        };
        shader.tail_len = len;
        Subject { value, shader, size }
    }

    /// Prepares a wrong struct for its cure. If its last array lies wholly before the tail, the
    /// struct has been taken for a header. But if that array is named after the tail and is not on
    /// a member of its own name, the cure should move it there.
    pub const fn keeping_tail(mut self, outline: &Outline) -> Subject<'a> {
        if let (NeededSize::Header(_), Some(array), Some(tail)) =
            (self.size, last_array(&self.value), self.shader.tail())
        {
            let (ours, theirs) = (
                PathWords::NONE.with_field(&array, NO_PAIRS),
                PathWords::of_member(outline, &tail),
            );
            // The array may lack the first word of the tail's name, which may be a prefix.
            let names_it =
                ours.meets(&theirs) && theirs.letters() & !theirs.shared_with(&ours) <= FIRST_WORD;
            let first_row = self.shader.first_row(array.start, array.end, NO_NAME);
            let is_on_namesake = matches!(first_row, Some(row)
                if self.shader.member_at(row.start).node.spelling == array.spelling());
            if names_it && !is_on_namesake {
                (self.size, self.shader.tail_len) = (NeededSize::HoldsTail, 1);
            }
        }
        self
    }

    /// Prepares a wrong range of push constants for its cure. A range with fewer fields may pass,
    /// but that is no cure. So this notes where the member for the last field ends.
    pub const fn keeping_range(mut self, sides: &Sides<'a>) -> Subject<'a> {
        if let (NeededSize::Range(_), Some(last)) = (self.size, last_with_data(self.value.fields()))
        {
            let member = match sides.member_spelled(self.shader, last.spelling()) {
                None => intended_member(sides.outline, self.shader, &last),
                found => found,
            };
            self.size =
                NeededSize::Range(if let Some(member) = member { member.end } else { last.end });
        }
        self
    }

    pub const fn holds_tail(&self) -> bool {
        matches!(self.size, NeededSize::HoldsTail)
    }

    /// Applies all the rules, and stops at the first mistake.
    pub const fn first_mistake(&self, walk: &mut ByteWalk<'a, '_>) -> Option<ByteMistake<'a>> {
        let (value, sides) = (&self.value, &walk.sides);
        if let NeededSize::Range(_) = self.size {
            stop_at!(self.partly_pushed(sides, value.start));
            stop_at!(self.partly_pushed(sides, value.end));
        }

        stop_at!(walk.compare_value(value, WalkContext::of(self.shader)));
        stop_at!(self.after_end(walk, value));

        let is_right = match self.size {
            NeededSize::HoldsTail => return self.wrong_tail(value),
            NeededSize::Stride(stride) => value.stride() == stride,
            _ => self.size.wanted(value.size()) == value.size(),
        };
        if is_right { None } else { ByteFlaw::WrongSize.at(value.end, value) }
    }

    /// Fails unless the array that ends `value` starts where the tail does, and has its elements.
    pub const fn wrong_tail(&self, value: &HostValue) -> Option<ByteMistake<'a>> {
        let (Some(array), Some(tail)) = (last_array(value), self.shader.tail()) else {
            return None;
        };
        match array.start == tail.start && has_same_elements(&array, &tail) {
            true => None,
            false => ByteFlaw::WrongTail.at(array.start, &array),
        }
    }

    /// Fails if the shader reads past the end of `value`.
    pub const fn after_end(
        &self,
        walk: &mut ByteWalk<'a, '_>,
        value: &HostValue,
    ) -> Option<ByteMistake<'a>> {
        match self.size {
            NeededSize::Range(end) => walk.rows.check_gap(value, &self.shader, value.end, end),
            _ => walk.rows.check_gap(value, &self.shader, value.end, ENDLESS),
        }
    }

    /// Fails if one member has scalars on both sides of `edge`, which is an end of the pushed
    /// range.
    const fn partly_pushed(&self, sides: &Sides<'a>, edge: usize) -> Option<ByteMistake<'a>> {
        let Some((offset, _)) = sides.first_compared(&self.shader, edge, ENDLESS) else {
            return None;
        };
        let member = self.shader.member_at(offset);
        match member.first_row(member.start, edge, NO_NAME) {
            Some(_) => ByteFlaw::PartlyPushed(member).at(edge, &self.value),
            None => None,
        }
    }
}

/// Whether `array` groups its scalars as the run-time array `tail` does. For any other array a
/// wrong grouping shows in the length, but a tail has none.
///
/// So the strides must be equal, unless the array only lists scalars, or lists the vectors that
/// larger elements consist of. A packed array has had its type compared already.
const fn has_same_elements(array: &HostValue, tail: &ShaderValue) -> bool {
    let (Some((element, _, stride)), Some(theirs)) = (array.as_array(), tail.stride()) else {
        return true;
    };
    let their_row = match tail.first_row(tail.start, ENDLESS, NO_NAME) {
        Some(row) => row.end - row.start,
        None => 0,
    };
    let is_one_row = matches!(element.rows(), Some((_, RowSpacing { count: 1, .. })));
    let is_a_vector =
        is_one_row && their_row <= stride && stride <= size_of::<[f32; 4]>() && stride < theirs;
    stride == theirs || array.rows().is_some() || is_a_vector || array.is_packed()
}

/// The array that ends `value`: its last field that is not padding, at any depth, if that is an
/// array or has `unchecked`.
pub(super) const fn last_array(value: &HostValue) -> Option<HostValue> {
    let mut last = *value;
    while last.is_struct() && !last.is_unchecked() {
        let Some(inner) = last_with_data(last.fields()) else { return None };
        last = inner;
    }
    if matches!(last.ty.kind, Kind::Array(..)) || last.is_unchecked() { Some(last) } else { None }
}

/// The last of `fields` that is not padding.
pub(super) const fn last_with_data(mut fields: HostFields) -> Option<HostValue> {
    let mut last = None;
    while let Some(field) = fields.next() {
        if field.looks_real() || field.is_unchecked() {
            last = Some(field);
        }
    }
    last
}
