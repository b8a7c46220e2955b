//! The host side of a comparison by bytes: the Rust struct, and where each thing inside it lies.
//!
//! A `HostValue` is the struct, or a field or an element at any depth, with its range of bytes in
//! the block. Its methods step inwards, to fields, to elements, or to whatever holds a given
//! offset.
//!
//! The offsets come from one of two sources. For `MatchesShader` they are those of the struct's own
//! memory. For a struct that ubo packs, they are those that a layout's `Rules` give it. The rest of
//! the comparison seldom needs to know which.

use ubo_layout::{
    Basic, Kind, Length, Member, Origin, OwnField, Placer, Rules, Scalar, Shape, Type, Word,
    round_up, spelling,
};

use super::shader::{NO_NAME, RowSpacing};

/// The struct, or a field or an element inside it. Offsets count from the start of the block.
#[derive(Clone, Copy)]
pub(super) struct HostValue {
    pub ty: &'static Type,
    pub start: usize,
    /// The offset after the value's last byte.
    pub end: usize,
    /// The innermost field that is this value or holds it. The checked struct itself has none.
    pub field: Option<&'static Member>,
    /// How many steps, into fields and into elements, lead here from the checked struct.
    pub depth: usize,
    /// The field's flags, which are constants of `OwnField`. An element inherits only
    /// `STRUCT_ALLOWS_INACTIVE`.
    flags: u8,
    /// The rules that pack the value. With `None`, its bytes are its own memory.
    rules: Option<Rules>,
}

/// An iterator over the fields of one struct.
#[derive(Clone, Copy)]
pub(super) struct HostFields {
    holder: HostValue,
    /// The fields that are yet to come.
    pub rest: &'static [Member],
    placing: FieldPlacing,
}

/// How `HostFields` gives each field its offset.
#[derive(Clone, Copy)]
enum FieldPlacing {
    /// The fields lie where they do in the struct's memory.
    Own,
    /// The fields lie where these rules pack them.
    Packed(Rules, Placer),
    /// The fields lie where `#[repr(C)]` would put them if the one before ended at this offset.
    /// This lets a cure be tried out before it is offered.
    After(usize),
}

/// How many elements a packed tail (the run-time array that ends a storage block) is taken to have.
/// 5040 is 7!, which has many divisors. So the array ends where an element of the shader does,
/// however the two sides group their scalars.
const TAIL_LEN: usize = 5040;

impl HostValue {
    /// The checked type itself, at offset 0.
    pub const fn root(ty: &'static Type, rules: Option<Rules>, allow_inactive: bool) -> HostValue {
        let end = match (rules, ty.members()) {
            (None, _) => ty.memory.size,
            (Some(rules), [.., last]) if ty.has_tail() => {
                rules.unpadded_size(ty).saturating_add(packed_size(last.ty, rules.inside(last)))
            }
            (Some(rules), _) => rules.buffer_size(ty),
        };
        let flags = if allow_inactive { OwnField::STRUCT_ALLOWS_INACTIVE } else { 0 };
        HostValue { ty, start: 0, end, field: None, depth: 0, flags, rules }
    }

    /// The same value, as if it started at `start`.
    pub const fn moved_to(mut self, start: usize) -> HostValue {
        self.end = start.saturating_add(self.end - self.start);
        self.start = start;
        self
    }

    /// The same value, as if it were cut or stretched to `end`.
    pub const fn ending_at(self, end: usize) -> HostValue {
        HostValue { end, ..self }
    }

    pub const fn size(&self) -> usize {
        self.end - self.start
    }

    /// The bytes from one element to the next in an array of this struct.
    pub const fn stride(&self) -> usize {
        if let Some(rules) = self.rules { rules.stride(self.ty) } else { self.size() }
    }

    pub const fn is_packed(&self) -> bool {
        self.rules.is_some()
    }

    /// The fields of this value. It has none unless it is a struct.
    pub const fn fields(&self) -> HostFields {
        let placing = match self.rules {
            Some(rules) => FieldPlacing::Packed(rules, rules.placer()),
            None => FieldPlacing::Own,
        };
        HostFields { holder: *self, rest: self.ty.members(), placing }
    }

    /// The field `member` of this struct, which takes `size` bytes from `start` on.
    pub const fn field(&self, member: &'static Member, start: usize, size: usize) -> HostValue {
        let own = match member.own {
            Some(own) => own.flags,
            // A packed field that is named like padding may lack a member, since a module with no
            // names may have dropped that.
            None if member.is_padding => OwnField::ALLOWS_INACTIVE,
            None => 0,
        };
        HostValue {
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
    pub const fn as_array(&self) -> Option<(HostValue, usize, usize)> {
        let Kind::Array(ty, len) = self.ty.kind else { return None };
        let (size, stride) = match self.rules {
            Some(rules) => (rules.extent(ty).size, rules.stride(ty)),
            None => (ty.memory.size, ty.memory.size),
        };
        let len = if let Length::Exactly(len) | Length::UpTo(len) = len { len } else { TAIL_LEN };

        let (end, depth) = (self.start + size, self.depth + 1);
        let flags = self.flags & OwnField::STRUCT_ALLOWS_INACTIVE;
        Some((HostValue { ty, end, depth, flags, ..*self }, len, stride))
    }

    /// The first element under all array levels.
    pub const fn innermost(mut self) -> HostValue {
        while let Some((element, ..)) = self.as_array() {
            self = element;
        }
        self
    }

    /// The field or the element, one level in, that holds the byte at `offset`.
    pub const fn inner_at(&self, offset: usize) -> Option<HostValue> {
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

    /// The type of this value's scalars, and the rows that they form. It is `None` for a struct,
    /// and for an array that must be compared element by element.
    ///
    /// In a struct's own memory, an array of scalars is one row, because it may stand for a vector.
    /// A packed array is always compared by its elements.
    pub const fn rows(&self) -> Option<(Scalar, RowSpacing)> {
        match (self.ty.kind, self.rules) {
            (Kind::Basic(basic), Some(_)) => {
                Some((basic.scalar, RowSpacing::of(basic, self.strides(basic))))
            }
            (Kind::Basic(basic @ Basic { columns: 2.., .. }), None) => {
                Some((basic.scalar, RowSpacing::of(basic, self.strides(basic))))
            }
            (Kind::Basic(basic), None) => Some((basic.scalar, RowSpacing::one(basic.rust_size()))),
            (
                Kind::Array(&Type { kind: Kind::Basic(basic @ Basic { rows: 1, .. }), .. }, _),
                None,
            ) => Some((basic.scalar, RowSpacing::one(self.end - self.start))),
            _ => None,
        }
    }

    /// For this value, whose type is `basic`: the bytes from one column to the next, and from one
    /// scalar of a column to the next.
    pub const fn strides(&self, basic: Basic) -> (usize, usize) {
        let scalar = basic.scalar.size();
        let has_wide_columns = self.size() == basic.columns as usize * 4 * scalar;
        match (self.rules, self.ty.origin) {
            (Some(rules), _) => Shape::by_rules(basic, rules).strides(basic),
            // This matrix is stored row by row.
            (None, Origin::Converted) => (scalar, basic.columns as usize * scalar),
            // glam's `Mat3A` and `Affine3A` have a fourth lane, which holds nothing.
            _ if basic.rows == 3 && has_wide_columns => (4 * scalar, scalar),
            _ => (basic.column_size(), scalar),
        }
    }

    pub const fn is_struct(&self) -> bool {
        matches!(self.ty.kind, Kind::Struct { .. })
    }

    /// Whether the value has any of the `OwnField` flags in `flag`.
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

    /// Whether this field seems to hold values for the shader: it is not empty, not named like
    /// padding, and not `unchecked`. `Sides::is_real` has the last word, since a member may have
    /// the same name.
    pub const fn looks_real(&self) -> bool {
        self.start < self.end && !self.has(OwnField::NAMED_LIKE_PADDING | OwnField::UNCHECKED)
    }

    /// The hash of the field's name, or of its `rename`, without case and underscores. It is
    /// `NO_NAME` if there is none.
    pub const fn spelling(&self) -> Word {
        match self.field {
            Some(Member { own: Some(own), .. }) => own.spelling,
            Some(member) => spelling(member.name),
            None => NO_NAME,
        }
    }

    /// The hashed words of that name, as the derive wrote them: its phrase, its words, and then
    /// their pairs. A packed field has none, since it must have its member's very name.
    pub const fn words(&self) -> &'static [u8] {
        if let Some(Member { own: Some(own), .. }) = self.field { own.words } else { &[] }
    }

    /// The alignment of the field's Rust type. Only a struct's own memory records it.
    pub const fn alignment(&self) -> usize {
        if let Some(Member { own: Some(own), .. }) = self.field { own.align } else { 1 }
    }

    pub const fn rust_name(&self) -> &'static str {
        if let Some(member) = self.field { member.rust_name } else { "" }
    }
}

/// The bytes that `rules` give `ty`, where a run-time array has `TAIL_LEN` elements.
const fn packed_size(ty: &Type, rules: Rules) -> usize {
    match ty.kind {
        Kind::Array(element, Length::RunTime) => rules.stride(element).saturating_mul(TAIL_LEN),
        _ => rules.extent(ty).size,
    }
}

impl HostFields {
    pub const fn next(&mut self) -> Option<HostValue> {
        let [member, rest @ ..] = self.rest else { return None };
        self.rest = rest;
        let (base, size) = (self.holder.start, member.ty.memory.size);
        Some(match &mut self.placing {
            FieldPlacing::Own => self.holder.field(member, base + member.rust_offset, size),
            FieldPlacing::Packed(rules, placer) => {
                let size = packed_size(member.ty, rules.inside(member));
                self.holder.field(member, base + placer.next(member), size)
            }
            FieldPlacing::After(end) => {
                let align = if let Some(own) = member.own { own.align } else { 1 };
                let start = base + round_up(*end - base, align);
                *end = start + size;
                self.holder.field(member, start, size)
            }
        })
    }

    pub const fn peek(mut self) -> Option<HostValue> {
        self.next()
    }

    /// Skips the fields that end at or before `offset`.
    pub const fn after(mut self, offset: usize) -> HostFields {
        // Offsets in memory are known, and so allow a binary search. Any others have to be worked
        // out in order.
        if let FieldPlacing::Own = self.placing {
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

    /// Skips the next `count` fields. The struct must not be packed, since that would lose the
    /// offset.
    pub const fn skip(self, count: usize) -> HostFields {
        HostFields { rest: self.rest.split_at(count).1, ..self }
    }

    /// The same fields, as they would lie if those before them ended at `offset`.
    pub const fn placed_after(self, offset: usize) -> HostFields {
        HostFields { placing: FieldPlacing::After(offset), ..self }
    }

    /// The index of the next field in its struct.
    pub const fn index(&self) -> usize {
        self.holder.ty.members().len() - self.rest.len()
    }
}
