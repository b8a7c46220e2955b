//! One Rust struct against one struct or block of the shader: the walk, and the rule of sizes.

use ubo_layout::{Kind, Outline};

use super::host::{Fields, Value};
use super::mistake::{Flaw, Mistake, stop_at};
use super::names::member_worded;
use super::pairing::Sides;
use super::paths::Words;
use super::shader::{Part, Rows};
use super::walk::{Context, Walk};

/// A struct, and what should read it. An error narrows this down to the innermost such pair.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub value: Value,
    pub part: Part<'a>,
    pub size: Size,
}

/// The size that a struct needs.
#[derive(Clone, Copy)]
pub(super) enum Size {
    /// The API takes no smaller buffer.
    AtLeast(usize),
    /// The shader has an array of the struct.
    Stride(usize),
    /// A run-time array starts here, and the struct has none of it.
    Header(usize),
    /// The struct ends in an array, which has to start where the run-time array does.
    HoldsTail,
    /// The struct is a range of push constants, and nothing outside it is compared. An edit has to
    /// keep the members up to this offset in it.
    Range(usize),
}

impl Size {
    /// The bytes that a struct should have whose fields take `own`.
    pub const fn wanted(self, own: usize) -> usize {
        match self {
            Size::AtLeast(least) if own < least => least,
            Size::Stride(exact) | Size::Header(exact) => exact,
            _ => own,
        }
    }
}

impl<'a> Subject<'a> {
    /// The whole struct and the whole block, which needs `size` unless it has a run-time array.
    pub const fn whole(value: Value, outline: &Outline<'a>, size: Size) -> Subject<'a> {
        let mut part = Part::root(outline.nodes);
        let Some(tail) = part.tail() else { return Subject { value, part, size } };
        let stride = tail.stride().expect("a run-time array has a stride");
        let array = last_array(&value);
        let held = match array {
            Some(array) if array.end > tail.start || array.start == tail.start => {
                array.size().div_ceil(stride)
            }
            _ => 0,
        };
        let starts_there = matches!(array, Some(array) if array.start == tail.start);
        let (len, size) = match (tail.start, held) {
            (0, 2..) if starts_there => (held, Size::HoldsTail),
            (0, _) => (1, Size::Stride(stride)),
            (start, 0) => (0, Size::Header(start)),
            _ => (held, Size::HoldsTail),
        };
        part.tail_len = len;
        Subject { value, part, size }
    }

    /// A wrong struct may have its array for the run-time one too early. Its cure should move that
    /// array, and not take the struct for a header.
    pub const fn keeping_tail(mut self, outline: &Outline) -> Subject<'a> {
        if let (Size::Header(_), Some(array), Some(tail)) =
            (self.size, last_array(&self.value), self.part.tail())
        {
            let (ours, theirs) = (Words::NONE.and(&array, false), Words::of_member(outline, &tail));
            // The first word may be a prefix.
            let names_it =
                ours.meets(&theirs) && theirs.letters() & !theirs.shared_with(&ours) <= 1;
            let is_placed = matches!(self.part.first_row(array.start, array.end, 0), Some(row)
                if self.part.member_at(row.start).node.spelling == array.spelling());
            if names_it && !is_placed {
                (self.size, self.part.tail_len) = (Size::HoldsTail, 1);
            }
        }
        self
    }

    /// A cure must not shorten a range until it passes.
    pub const fn keeping_range(mut self, sides: &Sides<'a>) -> Subject<'a> {
        if let (Size::Range(_), Some(last)) = (self.size, last_with_data(self.value.fields())) {
            let member = match sides.member_spelled(self.part, last.spelling()) {
                None => member_worded(sides.outline, self.part, &last),
                found => found,
            };
            self.size = Size::Range(if let Some(member) = member { member.end } else { last.end });
        }
        self
    }

    pub const fn holds_tail(&self) -> bool {
        matches!(self.size, Size::HoldsTail)
    }

    pub const fn first_mistake(&self, walk: &mut Walk<'a, '_>) -> Option<Mistake<'a>> {
        let (value, sides) = (&self.value, &walk.sides);
        if let Size::Range(_) = self.size {
            stop_at!(self.partly_pushed(sides, value.start));
            stop_at!(self.partly_pushed(sides, value.end));
        }
        stop_at!(walk.value(value, Context::of(self.part)));
        stop_at!(self.after_end(walk, value));
        let is_right = match self.size {
            Size::HoldsTail => return self.wrong_tail(value),
            Size::Stride(stride) => value.stride() == stride,
            _ => self.size.wanted(value.size()) == value.size(),
        };
        if is_right { None } else { Flaw::WrongSize.at(value.end, value) }
    }

    /// Compares the array that ends `value` with the run-time array.
    pub const fn wrong_tail(&self, value: &Value) -> Option<Mistake<'a>> {
        let (Some(array), Some(tail)) = (last_array(value), self.part.tail()) else { return None };
        match array.start == tail.start && has_same_elements(&array, &tail) {
            true => None,
            false => Flaw::WrongTail.at(array.start, &array),
        }
    }

    /// Fails if the shader reads past the end of `value`.
    pub const fn after_end(&self, walk: &mut Walk<'a, '_>, value: &Value) -> Option<Mistake<'a>> {
        match self.size {
            Size::Range(end) => walk.rows.gap(value, &self.part, value.end, end),
            _ => walk.rows.gap(value, &self.part, value.end, usize::MAX),
        }
    }

    /// Fails if one member has scalars on both sides of `edge`.
    const fn partly_pushed(&self, sides: &Sides<'a>, edge: usize) -> Option<Mistake<'a>> {
        let Some((offset, _)) = sides.first_compared(&self.part, edge, usize::MAX) else {
            return None;
        };
        let member = self.part.member_at(offset);
        match member.first_row(member.start, edge, 0) {
            Some(_) => Flaw::PartlyPushed(member).at(edge, &self.value),
            None => None,
        }
    }
}

/// No length shows that `array` groups the scalars of the run-time array `tail` as the shader does.
/// So it needs the same stride, unless it only lists scalars, or the vectors of larger elements.
const fn has_same_elements(array: &Value, tail: &Part) -> bool {
    let (Some((element, _, stride)), Some(theirs)) = (array.as_array(), tail.stride()) else {
        return true;
    };
    let their_row = match tail.first_row(tail.start, usize::MAX, 0) {
        Some(row) => row.end - row.start,
        None => 0,
    };
    let is_one_row = matches!(element.rows(), Some((_, Rows { count: 1, .. })));
    let is_a_vector =
        is_one_row && their_row <= stride && stride <= size_of::<[f32; 4]>() && stride < theirs;
    stride == theirs || array.rows().is_some() || is_a_vector || array.is_packed()
}

/// The last field that is no padding, at any depth, if that is an array or has `unchecked`.
pub(super) const fn last_array(value: &Value) -> Option<Value> {
    let mut last = *value;
    while last.is_struct() && !last.is_unchecked() {
        let Some(inner) = last_with_data(last.fields()) else { return None };
        last = inner;
    }
    if matches!(last.ty.kind, Kind::Array(..)) || last.is_unchecked() { Some(last) } else { None }
}

pub(super) const fn last_with_data(mut fields: Fields) -> Option<Value> {
    let mut last = None;
    while let Some(field) = fields.next() {
        if field.looks_real() || field.is_unchecked() {
            last = Some(field);
        }
    }
    last
}
