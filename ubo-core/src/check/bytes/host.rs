//! The Rust side of a comparison by bytes: a value in its own memory, or as some rules pack it.

use ubo_layout::{
    Basic, Kind, Length, Member, Origin, OwnField, Placer, Rules, Scalar, Shape, Type, Word,
    round_up, spelling,
};

use super::shader::Rows;

/// The struct, or a field or an element inside it. Offsets count from the start of the block.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub ty: &'static Type,
    pub start: usize,
    pub end: usize,
    /// The innermost field that is this value or holds it. The struct itself has none.
    pub field: Option<&'static Member>,
    /// How many fields and elements lead here.
    pub depth: usize,
    /// The flags of `OwnField`. An element has only those that reach inside a field.
    flags: u8,
    /// The rules that pack the value. With `None`, its bytes are its own memory.
    rules: Option<Rules>,
}

/// The fields of one struct that are yet to come.
#[derive(Clone, Copy)]
pub(super) struct Fields {
    holder: Value,
    pub rest: &'static [Member],
    placing: Placing,
}

#[derive(Clone, Copy)]
enum Placing {
    /// Where they are in memory.
    Own,
    Packed(Rules, Placer),
    /// Where `#[repr(C)]` would put them after this offset.
    After(usize),
}

/// How many elements stand for those of a packed run-time array. This number has many divisors, so
/// the array ends where an element of the shader does, however the two sides group their scalars.
const TAIL_LEN: usize = 5040;

impl Value {
    pub const fn root(ty: &'static Type, rules: Option<Rules>, allow_inactive: bool) -> Value {
        let end = match (rules, ty.members()) {
            (None, _) => ty.memory.size,
            (Some(rules), [.., last]) if ty.has_tail() => {
                rules.unpadded_size(ty).saturating_add(packed_size(last.ty, rules.inside(last)))
            }
            (Some(rules), _) => rules.buffer_size(ty),
        };
        let flags = if allow_inactive { OwnField::STRUCT_ALLOWS_INACTIVE } else { 0 };
        Value { ty, start: 0, end, field: None, depth: 0, flags, rules }
    }

    pub const fn moved_to(mut self, start: usize) -> Value {
        self.end = start.saturating_add(self.end - self.start);
        self.start = start;
        self
    }

    pub const fn ending_at(self, end: usize) -> Value {
        Value { end, ..self }
    }

    pub const fn size(&self) -> usize {
        self.end - self.start
    }

    /// The bytes between two of this struct in an array.
    pub const fn stride(&self) -> usize {
        if let Some(rules) = self.rules { rules.stride(self.ty) } else { self.size() }
    }

    pub const fn is_packed(&self) -> bool {
        self.rules.is_some()
    }

    pub const fn fields(&self) -> Fields {
        let placing = match self.rules {
            Some(rules) => Placing::Packed(rules, rules.placer()),
            None => Placing::Own,
        };
        Fields { holder: *self, rest: self.ty.members(), placing }
    }

    /// The field `member` of this struct, which takes `size` bytes from `start` on.
    pub const fn field(&self, member: &'static Member, start: usize, size: usize) -> Value {
        let own = match member.own {
            Some(own) => own.flags,
            // A module with no names may have dropped the member of a packed padding field.
            None if member.is_padding => OwnField::ALLOWS_INACTIVE,
            None => 0,
        };
        Value {
            ty: member.ty,
            start,
            end: start.saturating_add(size),
            field: Some(member),
            depth: self.depth + 1,
            flags: own | self.flags & OwnField::STRUCT_ALLOWS_INACTIVE,
            rules: if let Some(rules) = self.rules { Some(rules.inside(member)) } else { None },
        }
    }

    /// The first element, the number of elements and their stride, if this is an array.
    pub const fn as_array(&self) -> Option<(Value, usize, usize)> {
        let Kind::Array(ty, len) = self.ty.kind else { return None };
        let (size, stride) = match self.rules {
            Some(rules) => (rules.extent(ty).size, rules.stride(ty)),
            None => (ty.memory.size, ty.memory.size),
        };
        let len = if let Length::Exactly(len) | Length::UpTo(len) = len { len } else { TAIL_LEN };
        let (end, depth) = (self.start + size, self.depth + 1);
        let flags = self.flags & OwnField::STRUCT_ALLOWS_INACTIVE;
        Some((Value { ty, end, depth, flags, ..*self }, len, stride))
    }

    /// The first element under all array levels.
    pub const fn innermost(mut self) -> Value {
        while let Some((element, ..)) = self.as_array() {
            self = element;
        }
        self
    }

    /// The field or the element that holds the byte at `offset`.
    pub const fn inner_at(&self, offset: usize) -> Option<Value> {
        if offset < self.start || offset >= self.end {
            return None;
        }
        let inner = match self.as_array() {
            Some((first, _, stride)) => {
                Some(first.moved_to(offset - (offset - self.start) % stride))
            }
            None => self.fields().after(offset).next(),
        };
        match inner {
            Some(inner) if inner.start <= offset && offset < inner.end => Some(inner),
            _ => None,
        }
    }

    /// The type of the scalars, and where they lie, unless this is a struct or holds arrays. In
    /// memory an array of scalars is one row. Packed, each of its elements is.
    pub const fn rows(&self) -> Option<(Scalar, Rows)> {
        match (self.ty.kind, self.rules) {
            (Kind::Basic(basic), Some(_)) => {
                Some((basic.scalar, Rows::of(basic, self.strides(basic))))
            }
            (Kind::Basic(basic @ Basic { columns: 2.., .. }), None) => {
                Some((basic.scalar, Rows::of(basic, self.strides(basic))))
            }
            (Kind::Basic(basic), None) => Some((basic.scalar, Rows::one(basic.rust_size()))),
            (
                Kind::Array(&Type { kind: Kind::Basic(basic @ Basic { rows: 1, .. }), .. }, _),
                None,
            ) => Some((basic.scalar, Rows::one(self.end - self.start))),
            _ => None,
        }
    }

    /// The bytes between the columns of this value, which is `basic`, and between their scalars.
    pub const fn strides(&self, basic: Basic) -> (usize, usize) {
        let scalar = basic.scalar.size();
        let has_wide_columns = self.size() == basic.columns as usize * 4 * scalar;
        match (self.rules, self.ty.origin) {
            (Some(rules), _) => Shape::by_rules(basic, rules).strides(basic),
            (None, Origin::Converted) => (scalar, basic.columns as usize * scalar),
            // glam's `Mat3A` and `Affine3A` have a fourth lane, which holds nothing.
            _ if basic.rows == 3 && has_wide_columns => (4 * scalar, scalar),
            _ => (basic.column_size(), scalar),
        }
    }

    pub const fn is_struct(&self) -> bool {
        matches!(self.ty.kind, Kind::Struct { .. })
    }

    pub const fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// Whether the shader may lack this value, or shorten it if it is an array.
    pub const fn allows_inactive(&self) -> bool {
        self.has(OwnField::ALLOWS_INACTIVE | OwnField::STRUCT_ALLOWS_INACTIVE)
    }

    pub const fn is_unchecked(&self) -> bool {
        self.has(OwnField::UNCHECKED)
    }

    /// Whether its name and its options say that this field holds values for the shader.
    pub const fn looks_real(&self) -> bool {
        self.start < self.end && !self.has(OwnField::NAMED_LIKE_PADDING | OwnField::UNCHECKED)
    }

    /// The spelling of the name that the field's member would have, or 0.
    pub const fn spelling(&self) -> Word {
        match self.field {
            Some(Member { own: Some(own), .. }) => own.spelling,
            Some(member) => spelling(member.name),
            None => 0,
        }
    }

    /// The table of the words of that name. A packed field has none, since its name must be its
    /// member's.
    pub const fn words(&self) -> &'static [u8] {
        if let Some(Member { own: Some(own), .. }) = self.field { own.words } else { &[] }
    }

    pub const fn alignment(&self) -> usize {
        if let Some(Member { own: Some(own), .. }) = self.field { own.align } else { 1 }
    }

    pub const fn rust_name(&self) -> &'static str {
        if let Some(member) = self.field { member.rust_name } else { "" }
    }
}

const fn packed_size(ty: &Type, rules: Rules) -> usize {
    match ty.kind {
        Kind::Array(element, Length::RunTime) => rules.stride(element).saturating_mul(TAIL_LEN),
        _ => rules.extent(ty).size,
    }
}

impl Fields {
    pub const fn next(&mut self) -> Option<Value> {
        let [member, rest @ ..] = self.rest else { return None };
        self.rest = rest;
        let (base, size) = (self.holder.start, member.ty.memory.size);
        Some(match &mut self.placing {
            Placing::Own => self.holder.field(member, base + member.rust_offset, size),
            Placing::Packed(rules, placer) => {
                let size = packed_size(member.ty, rules.inside(member));
                self.holder.field(member, base + placer.next(member), size)
            }
            Placing::After(end) => {
                let align = if let Some(own) = member.own { own.align } else { 1 };
                let start = base + round_up(*end - base, align);
                *end = start + size;
                self.holder.field(member, start, size)
            }
        })
    }

    pub const fn peek(mut self) -> Option<Value> {
        self.next()
    }

    /// Without the fields that end at or before `offset`.
    pub const fn after(mut self, offset: usize) -> Fields {
        if let Placing::Own = self.placing {
            let (mut low, mut high) = (0, self.rest.len());
            while low < high {
                let middle = (low + high) / 2;
                let Member { rust_offset, ty, .. } = self.rest[middle];
                let is_before = self.holder.start + rust_offset + ty.memory.size <= offset;
                (low, high) = if is_before { (middle + 1, high) } else { (low, middle) };
            }
            return self.skip(low);
        }
        while matches!(self.peek(), Some(field) if field.end <= offset) {
            self.next();
        }
        self
    }

    /// Without the next `count` fields. The struct must not be packed.
    pub const fn skip(self, count: usize) -> Fields {
        Fields { rest: self.rest.split_at(count).1, ..self }
    }

    /// The same fields, as they would lie if those before them ended at `offset`.
    pub const fn placed_after(self, offset: usize) -> Fields {
        Fields { placing: Placing::After(offset), ..self }
    }

    /// The index of the next field in its struct.
    pub const fn index(&self) -> usize {
        self.holder.ty.members().len() - self.rest.len()
    }
}
