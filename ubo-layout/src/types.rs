//! A Rust type, described in GLSL's terms. Everything else in the crate reads this description.

use crate::{Basic, Word};

/// GL gives sizes and offsets as 32-bit signed integers.
pub const MAX_SIZE: usize = i32::MAX as usize & !15;

/// The `max` of a list with `max = _`. No array that fits a block is longer.
pub const ANY_LENGTH: usize = MAX_SIZE;

/// The shape of a GLSL type.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Basic(Basic),
    Array(&'static Type, Length),
    Struct {
        name: &'static str,
        members: &'static [Member],
        /// Lets `field!` find a member quickly. For each one, sorted: eight bytes of a hash of its
        /// Rust name, then four of its index, both little-endian.
        keys: &'static [u8],
        holds: Holds,
        is_push_constant: bool,
        /// Whether it stands for a WGSL variable that is no struct, and so has no padding at its
        /// end.
        is_bare: bool,
    },
}

/// What is anywhere inside a type. A struct works it out once, which keeps constants quick to
/// evaluate.
#[derive(Clone, Copy, Debug)]
pub struct Holds(u8);

impl Holds {
    const LISTS: u8 = 1;
    const OPEN_LISTS: u8 = 2;
    const SIZES: u8 = 4;
    /// A read may fail or call the user's code, or what it makes needs dropping.
    const DELICATE: u8 = 8;
    const PADDING: u8 = 16;
}

#[derive(Clone, Copy, Debug)]
pub enum Length {
    Exactly(usize),
    /// A list: GLSL declares this many elements, and the Rust value may have fewer.
    UpTo(usize),
    /// The array that may end a storage block. The buffer's size decides.
    RunTime,
}

impl Length {
    /// The number between the brackets in GLSL.
    pub const fn declared(self) -> Option<usize> {
        match self {
            Length::Exactly(len) | Length::UpTo(len) => Some(len),
            Length::RunTime => None,
        }
    }
}

/// How the Rust value holds its GLSL value.
#[derive(Clone, Copy, Debug)]
pub enum Origin {
    /// A Rust scalar, or a vector written as an array: two to four make a vector or a matrix.
    Primitive,
    /// In its own memory, as the description says.
    Direct,
    /// As `Direct`, but the struct has skipped fields too, so bytes alone do not make one.
    WithSkipped,
    /// As `Direct`, but the struct is never read. Errors name this field.
    WriteOnly(&'static str),
    /// Only a conversion or a pointer leads to it.
    Converted,
}

/// The Rust value's own memory.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub size: usize,
    /// `drop_in_place`, if the type needs it.
    pub drop: Option<unsafe fn(*mut u8)>,
}

/// A GLSL type, and what packing has to know of the Rust type behind it.
#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub kind: Kind,
    pub origin: Origin,
    pub memory: Memory,
}

impl Type {
    /// A derived struct that is not WGSL's.
    #[track_caller]
    pub const fn block(
        name: &'static str,
        members: &'static [Member],
        keys: &'static [u8],
        origin: Origin,
        memory: Memory,
    ) -> Type {
        let ty = Type::structure(name, members, keys, origin, memory);
        assert!(
            !ty.has_sizes(),
            "a struct in this block has a field with `size`, which only WGSL has: put \
         `#[ubo(layout = \"wgsl\")]` on the block, or add a padding field instead"
        );
        ty
    }

    /// Any derived struct.
    pub const fn structure(
        name: &'static str,
        members: &'static [Member],
        keys: &'static [u8],
        origin: Origin,
        memory: Memory,
    ) -> Type {
        let mut flags = 0;
        let mut rest = members;
        while let [member, others @ ..] = rest {
            flags |= member.ty.flags() | if member.size > 0 { Holds::SIZES } else { 0 };
            flags |= if member.is_padding { Holds::PADDING } else { 0 };
            rest = others;
        }
        let holds = Holds(flags);
        let kind =
            Kind::Struct { name, members, keys, holds, is_push_constant: false, is_bare: false };
        Type { kind, origin, memory }
    }

    pub const fn push_constant(mut self) -> Type {
        if let Kind::Struct { is_push_constant, .. } = &mut self.kind {
            *is_push_constant = true;
        }
        self
    }

    pub const fn bare(mut self) -> Type {
        if let Kind::Struct { is_bare, .. } = &mut self.kind {
            *is_bare = true;
        }
        self
    }

    /// For a struct that is compared with a shader, which tells padding from real members.
    pub const fn names_a_shader(mut self) -> Type {
        if let Kind::Struct { holds, .. } = &mut self.kind {
            holds.0 &= !Holds::PADDING;
        }
        self
    }

    pub const fn is_push_constant(&self) -> bool {
        matches!(self.kind, Kind::Struct { is_push_constant: true, .. })
    }

    /// A type with no Rust side.
    pub const fn glsl(kind: Kind) -> Type {
        Type { kind, origin: Origin::Converted, memory: Memory { size: 0, drop: None } }
    }

    /// What `[self; len]` is when no option says otherwise.
    pub const fn in_rust_array(&'static self, len: usize) -> (Kind, Origin) {
        match (self.kind, self.origin, len) {
            (Kind::Basic(Basic { scalar, rows: 1, .. }), Origin::Primitive, 2..=4) => {
                (Kind::Basic(Basic { scalar, columns: 1, rows: len as u8 }), Origin::Primitive)
            }
            (Kind::Basic(column), Origin::Primitive, 2..=4) if column.scalar.has_matrices() => {
                (Kind::Basic(Basic { columns: len as u8, ..column }), Origin::Direct)
            }
            _ => (Kind::Array(self, Length::Exactly(len)), Origin::Direct),
        }
    }

    pub const fn as_basic(&self) -> Option<Basic> {
        match self.kind {
            Kind::Basic(basic) => Some(basic),
            _ => None,
        }
    }

    /// Whether this is an array with one vector for each column of `matrix`.
    pub const fn lists_columns_of(&self, matrix: Basic) -> bool {
        let Kind::Array(&Type { kind: Kind::Basic(column), .. }, Length::Exactly(len)) = self.kind
        else {
            return false;
        };
        matrix.is_matrix() && len == matrix.columns as usize && column.is(matrix.indexed().0)
    }

    /// The scalar, vector or matrix that the Rust value holds in its own memory, if it is one.
    pub const fn stored_basic(&self) -> Option<Basic> {
        if matches!(self.origin, Origin::Converted) { None } else { self.as_basic() }
    }

    /// Whether this is a struct whose own memory holds only scalars, vectors and matrices.
    pub const fn is_flat_struct(&self) -> bool {
        let mut members = self.members();
        while let [member, rest @ ..] = members {
            if member.ty.stored_basic().is_none() {
                return false;
            }
            members = rest;
        }
        matches!(self.kind, Kind::Struct { .. }) && !matches!(self.origin, Origin::Converted)
    }

    /// A struct's members; none for any other type.
    pub const fn members(&self) -> &'static [Member] {
        match self.kind {
            Kind::Struct { members, .. } => members,
            _ => &[],
        }
    }

    /// The GLSL name of the type under all array levels.
    pub const fn name(&self) -> &'static str {
        match self.kind {
            Kind::Basic(basic) => basic.name(),
            Kind::Array(element, _) => element.name(),
            Kind::Struct { name, .. } => name,
        }
    }

    /// The type under all array levels.
    pub const fn innermost(&self) -> &Type {
        match self.kind {
            Kind::Array(element, _) => element.innermost(),
            _ => self,
        }
    }

    /// The declared length of each array level, outermost first.
    pub fn lengths(&self) -> impl Iterator<Item = Option<usize>> + Clone {
        let level = |ty: &Type| match ty.kind {
            Kind::Array(element, len) => Some((element, len.declared())),
            _ => None,
        };
        core::iter::successors(level(self), move |(element, _)| level(element)).map(|(_, len)| len)
    }

    /// Whether this is the run-time array that ends a storage block.
    pub const fn is_tail(&self) -> bool {
        matches!(self.kind, Kind::Array(_, Length::RunTime))
    }

    /// Whether this is a storage block that ends in a run-time array.
    pub const fn has_tail(&self) -> bool {
        matches!(self.members(), [.., last] if last.ty.is_tail())
    }

    /// Whether a list or a run-time array is anywhere inside, so that lengths need checking.
    pub const fn has_lists(&self) -> bool {
        self.holds(Holds::LISTS)
    }

    /// Whether a list with `max = _` is anywhere inside.
    pub const fn has_open_lists(&self) -> bool {
        self.holds(Holds::OPEN_LISTS)
    }

    /// Whether a field with WGSL's `size` is anywhere inside.
    pub const fn has_sizes(&self) -> bool {
        self.holds(Holds::SIZES)
    }

    /// Whether a member that [`is_padding`](Member::is_padding) is anywhere inside, and no shader
    /// vouches for it.
    pub const fn has_padding_fields(&self) -> bool {
        self.holds(Holds::PADDING)
    }

    /// Whether a read only moves scalars: it cannot fail or panic, and makes nothing that needs
    /// dropping.
    pub const fn is_plain_data(&self) -> bool {
        !self.holds(Holds::DELICATE)
    }

    const fn holds(&self, flag: u8) -> bool {
        self.flags() & flag != 0
    }

    const fn flags(&self) -> u8 {
        let own = match (self.origin, self.memory.drop) {
            (Origin::Primitive | Origin::Direct, None) => 0,
            _ => Holds::DELICATE,
        };
        own | match self.kind {
            Kind::Basic(_) => 0,
            Kind::Array(element, Length::Exactly(_)) => element.flags(),
            Kind::Array(element, Length::UpTo(ANY_LENGTH)) => {
                element.flags() | Holds::LISTS | Holds::OPEN_LISTS
            }
            Kind::Array(element, _) => element.flags() | Holds::LISTS,
            Kind::Struct { holds, .. } => holds.0,
        }
    }

    /// Whether any rules and any table give the two the same places. Names do not count.
    pub const fn has_shape_of(&self, other: &Type) -> bool {
        const fn same(a: Option<usize>, b: Option<usize>) -> bool {
            matches!((a, b), (None, None)) || matches!((a, b), (Some(a), Some(b)) if a == b)
        }
        match (self.kind, other.kind) {
            (Kind::Basic(a), Kind::Basic(b)) => a.is(b),
            (Kind::Array(a, m), Kind::Array(b, n)) => {
                same(m.declared(), n.declared()) && a.has_shape_of(b)
            }
            (Kind::Struct { members: mut ours, .. }, Kind::Struct { members: mut theirs, .. }) => {
                while let ([a, our_rest @ ..], [b, their_rest @ ..]) = (ours, theirs) {
                    let same_axis = matches!(
                        (a.row_major, b.row_major),
                        (None, None) | (Some(true), Some(true)) | (Some(false), Some(false))
                    );
                    let same_options = same_axis
                        && same(a.offset, b.offset)
                        && a.align == b.align
                        && a.size == b.size;
                    if !(same_options && a.ty.has_shape_of(b.ty)) {
                        return false;
                    }
                    ours = our_rest;
                    theirs = their_rest;
                }
                ours.is_empty() && theirs.is_empty()
            }
            _ => false,
        }
    }
}

/// A member of a struct or block.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub name: &'static str,
    pub rust_name: &'static str,
    pub ty: &'static Type,
    pub rust_offset: usize,
    /// `None` inherits the major axis.
    pub row_major: Option<bool>,
    pub offset: Option<usize>,
    pub align: usize,

    /// WGSL's `@size`, or 0.
    pub size: usize,
    /// If this is a count, the index of the member whose length it holds.
    pub len_of: Option<usize>,
    /// Whether the field is padding by its words, and has no `rename`.
    pub is_padding: bool,
    /// `None` unless the struct derives `MatchesShader`.
    pub own: Option<&'static OwnField>,
}

/// What `MatchesShader` knows of a field, beside its type and its offset.
#[derive(Clone, Copy, Debug)]
pub struct OwnField {
    /// The `spelling` and the `words` of its name, the latter
    /// as a `number_table`.
    pub spelling: Word,
    pub words: &'static [u8],
    /// The alignment of its type.
    pub align: usize,
    /// The constants below, joined with `|`.
    pub flags: u8,
}

impl OwnField {
    /// Its name has a padding word, or starts with `_`.
    pub const NAMED_LIKE_PADDING: u8 = 1;
    pub const UNCHECKED: u8 = 2;
    pub const ALLOWS_INACTIVE: u8 = 4;
    /// Its struct has `allow_inactive`, which reaches the fields of nested structs too.
    pub const STRUCT_ALLOWS_INACTIVE: u8 = 8;
    /// It is written with the type of the field before it, and neither has an option.
    pub const REPEATS_TYPE: u8 = 16;

    pub const fn of<T>(spelling: Word, words: &'static [u8], flags: u8) -> OwnField {
        OwnField { spelling, words, align: align_of::<T>(), flags }
    }
}

impl Member {
    /// The first cure for a field named like padding that the shader has no member for.
    pub const LEFTOVER_PADDING: &str =
        "delete it, since ubo adds all padding. If it is no padding, ";

    /// Whether the field says `#[ubo(unchecked)]`.
    pub const fn is_unchecked(&self) -> bool {
        matches!(self.own, Some(own) if own.flags & OwnField::UNCHECKED != 0)
    }

    #[track_caller]
    pub const fn new(rust_name: &'static str, ty: &'static Type, rust_offset: usize) -> Member {
        let mut level = ty;
        while let Kind::Array(element, len) = level.kind {
            if let Length::Exactly(0) | Length::UpTo(0) = len {
                panic!(
                    "GLSL has no arrays of length 0: give this one an element, or add \
                     `#[ubo(skip)]`"
                );
            }
            level = element;
        }
        assert!(
            !level.has_tail(),
            "this block ends in a run-time array, so it cannot be a member: give that array a `max`"
        );
        Member {
            name: rust_name,
            rust_name,
            ty,
            rust_offset,
            row_major: None,
            offset: None,
            align: 1,
            len_of: None,
            size: 0,
            is_padding: false,
            own: None,
        }
    }

    pub const fn rename(self, name: &'static str) -> Member {
        Member { name, ..self }
    }

    pub const fn padding(self) -> Member {
        Member { is_padding: true, ..self }
    }

    pub const fn row_major(self, row_major: bool) -> Member {
        Member { row_major: Some(row_major), ..self }
    }

    pub const fn offset(self, offset: usize) -> Member {
        Member { offset: Some(offset), ..self }
    }

    pub const fn align(self, align: usize) -> Member {
        Member { align, ..self }
    }

    /// Only the compiler knows whether an alias that ends a storage block is a `Vec`.
    #[track_caller]
    pub const fn len_of(self, index: usize, list: &Type) -> Member {
        assert!(
            matches!(list.kind, Kind::Array(_, Length::UpTo(_) | Length::RunTime)),
            "`len_of` names a field that is no list: name one that has `max`, or the `Vec` that \
             ends a storage block"
        );
        Member { len_of: Some(index), ..self }
    }

    pub const fn size(self, size: usize) -> Member {
        Member { size, ..self }
    }
}
