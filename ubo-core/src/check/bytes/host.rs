//! The Rust side of a comparison by bytes: a value in its own memory, or as some rules pack it.

use ubo_layout::{
    Basic, Kind, Length, MAX_SIZE, Member, Origin, Placer, Rules, Scalar, Shape, Type, is_padding,
};

use super::shader::{Part, Runs};

/// The struct, or a field or an element inside it. Offsets count from the start of the struct.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub ty: &'static Type,
    pub start: usize,
    pub end: usize,
    /// `None` for the struct itself, and for an element.
    pub field: Option<&'static Member>,
    /// How many fields and elements lead here.
    pub depth: usize,
    pub is_packed: bool,
    pub allow_inactive: bool,
    /// The name of a field that starts with `_` and holds this value, or nothing.
    pub underscored: &'static str,
    rules: Rules,
    /// The fields that `next_field` has yet to give, and the placer that has placed the others.
    rest: &'static [Member],
    placer: Placer,
}

/// Scalars of one type that follow one another with no gap.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub scalar: Scalar,
    pub width: usize,
    pub start: usize,
    pub end: usize,
}

impl Value {
    pub const fn root(ty: &'static Type, packing: Option<Rules>, allow_inactive: bool) -> Value {
        let rules = if let Some(rules) = packing { rules } else { Rules::SCALAR };
        let end = match packing {
            None => ty.memory.size,
            Some(_) if ty.has_tail() => MAX_SIZE,
            Some(rules) => rules.buffer_size(ty),
        };
        Value {
            ty,
            start: 0,
            end,
            field: None,
            depth: 0,
            is_packed: packing.is_some(),
            allow_inactive,
            underscored: "",
            rules,
            rest: ty.members(),
            placer: rules.placer(),
        }
    }

    const fn inside(&self, ty: &'static Type, start: usize, size: usize) -> Value {
        let mut inner = *self;
        inner.ty = ty;
        inner.start = start;
        inner.end = start + size;
        inner.field = None;
        inner.depth += 1;
        inner.rest = if let Kind::Struct { members, .. } = ty.kind { members } else { &[] };
        inner
    }

    pub const fn next_field(&mut self) -> Option<Value> {
        let [member, rest @ ..] = self.rest else { return None };
        self.rest = rest;
        let mut field = if self.is_packed {
            let rules = self.rules.inside(member);
            let start = self.start + self.placer.next(member);
            let size = match member.ty.kind {
                Kind::Array(_, Length::RunTime) => MAX_SIZE.saturating_sub(start),
                _ => rules.extent(member.ty).size,
            };
            Value { rules, placer: rules.placer(), ..self.inside(member.ty, start, size) }
        } else {
            let start = self.start + member.rust_offset;
            let mut field = self.inside(member.ty, start, member.ty.memory.size);
            if let [b'_', ..] = member.name.as_bytes() {
                field.underscored = member.name;
            }
            field
        };
        field.field = Some(member);
        field.allow_inactive |= member.allow_inactive;
        Some(field)
    }

    /// Gives the first field that ends after `offset`, and drops those before it. So a walk in the
    /// order of the offsets passes each field once.
    pub const fn seek(&mut self, offset: usize) -> Option<Value> {
        loop {
            let mut ahead = *self;
            match ahead.next_field() {
                Some(field) if field.end <= offset => *self = ahead,
                other => return other,
            }
        }
    }

    /// The first element, the number of elements and their stride, if this is an array.
    pub const fn as_array(&self) -> Option<(Value, usize, usize)> {
        let Kind::Array(ty, len) = self.ty.kind else { return None };
        let (size, stride) = match self.is_packed {
            true => (self.rules.extent(ty).size, self.rules.stride(ty)),
            false => (ty.memory.size, ty.memory.size),
        };
        let len = match len {
            Length::Exactly(len) | Length::UpTo(len) => len,
            Length::RunTime => (self.end - self.start) / stride,
        };
        Some((self.inside(ty, self.start, size), len, stride))
    }

    pub const fn moved(mut self, by: usize) -> Value {
        self.start += by;
        self.end += by;
        self
    }

    /// The field or the element that holds all the bytes from `start` to `end`.
    pub const fn step(&mut self, start: usize, end: usize) -> Option<Value> {
        let inner = match self.as_array() {
            None => self.seek(start),
            Some(_) if start < self.start || start >= self.end => None,
            Some((first, _, stride)) => Some(first.moved((start - self.start) / stride * stride)),
        };
        match inner {
            Some(inner) if inner.start <= start && end <= inner.end => Some(inner),
            _ => None,
        }
    }

    /// The innermost value that holds all the bytes from `start` to `end`, or else this one. It is
    /// never one scalar of an array.
    pub const fn narrow(mut self, start: usize, end: usize) -> Value {
        loop {
            match self.ty.kind {
                Kind::Basic(_) => return self,
                Kind::Array(Type { kind: Kind::Basic(Basic { rows: 1, .. }), .. }, _)
                    if !self.is_packed =>
                {
                    return self;
                }
                _ => {}
            }
            let Some(inner) = self.step(start, end) else { return self };
            self = inner;
        }
    }

    /// The scalars around `offset`, in a value that `narrow` gave.
    pub const fn run_at(&self, offset: usize) -> Option<Run> {
        let (scalar, start, end) = match self.ty.kind {
            Kind::Basic(basic) if basic.columns > 1 || self.is_packed => {
                let runs = Runs::of(basic, self.strides(basic));
                let start = offset - (offset - self.start) % runs.stride;
                let is_inside = start < self.start + runs.count * runs.stride;
                (basic.scalar, start, if is_inside { start + runs.len } else { start })
            }
            Kind::Basic(basic) => (basic.scalar, self.start, self.start + basic.rust_size()),
            Kind::Array(Type { kind: Kind::Basic(basic @ Basic { rows: 1, .. }), .. }, _)
                if !self.is_packed =>
            {
                (basic.scalar, self.start, self.end)
            }
            _ => return None,
        };
        let width = if self.is_packed { scalar.size() } else { scalar.rust_size() };
        if start <= offset && offset < end { Some(Run { scalar, width, start, end }) } else { None }
    }

    /// The bytes between the columns of this value, which is `basic`, and between their scalars.
    pub const fn strides(&self, basic: Basic) -> (usize, usize) {
        let scalar = basic.scalar.size();
        let has_wide_columns = self.end - self.start == basic.columns as usize * 4 * scalar;
        match self.ty.origin {
            _ if self.is_packed => Shape::by_rules(basic, self.rules).strides(basic),
            Origin::Converted => (scalar, basic.columns as usize * scalar),
            // glam's `Mat3A` and `Affine3A` have a fourth lane, which holds nothing.
            _ if basic.rows == 3 && has_wide_columns => (4 * scalar, scalar),
            _ => (basic.column_size(), scalar),
        }
    }

    /// The first element under all array levels.
    pub const fn innermost(self) -> Value {
        match self.as_array() {
            Some((element, ..)) => element.innermost(),
            None => self,
        }
    }

    pub const fn is_struct(&self) -> bool {
        matches!(self.ty.kind, Kind::Struct { members: [_, ..], .. })
    }

    /// Whether this field and what `block` has there are both copies of what comes just before
    /// them. Skipping those keeps structs that nest `{ a: T, b: T }` from doubling the cost at each
    /// level.
    pub const fn repeats_in(&self, block: &Part) -> bool {
        matches!(self.field, Some(Member { repeats_type: true, .. }))
            && self.is_struct()
            && block.repeats_at(self.start, self.end)
    }

    /// The name that a member would have.
    pub const fn name(&self) -> &'static str {
        if let Some(field) = self.field { field.name } else { "" }
    }

    /// Whether it is no mistake if nothing reads this field.
    pub const fn is_padding(&self) -> bool {
        !self.underscored.is_empty() || is_padding(self.name())
    }

    /// The bytes between two of this struct in an array.
    pub const fn stride(&self) -> usize {
        if self.is_packed { self.rules.stride(self.ty) } else { self.end }
    }

    /// Where the last field ends that is not padding.
    pub const fn data_end(mut self) -> usize {
        let mut end = 0;
        while let Some(field) = self.next_field() {
            if field.end > field.start && !field.is_padding() {
                end = field.end;
            }
        }
        end
    }

    /// The index of the field at `offset`, or of the next one, or else of the last; and its end.
    pub const fn blame(mut self, offset: usize) -> (usize, usize) {
        let count = self.ty.members().len();
        match self.seek(offset) {
            Some(field) => (count - self.rest.len(), field.end),
            None => (count - 1, self.end),
        }
    }
}
