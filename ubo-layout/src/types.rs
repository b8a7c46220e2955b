//! Describes a Rust type in a shader's terms.
//!
//! Each type that can be in a block has one constant [`Type`]: a tree of scalars, vectors,
//! matrices, arrays and structs. `[f32; 3]` is described as a `vec3`, and a derived struct as a
//! list of [`Member`]s. A description has the Rust side's sizes and offsets, but none of the
//! block's: `rules.rs` works those out from it.
//!
//! The derive builds descriptions with the methods here, in `holds.rs` and in `member.rs`.

use crate::{Basic, OwnField};

/// The largest size of a block. GL gives sizes and offsets as 32-bit signed integers, and this is
/// the largest multiple of 16 among those.
pub const MAX_SIZE: usize = i32::MAX as usize & !15;

/// The `max` of a list with `max = _`. No array that fits a block is longer.
pub const ANY_LENGTH: usize = MAX_SIZE;

/// The shape of a GLSL type.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A scalar, a vector or a matrix.
    Basic(Basic),
    /// The element, and the length.
    Array(&'static Type, Length),
    Struct {
        name: &'static str,
        members: &'static [Member],
        /// Lets `field!` find a member by binary search. Each member has 12 bytes here: 8 of a hash
        /// of its Rust name, and then 4 of its index, both little-endian. They are sorted by hash.
        keys: &'static [u8],
        holds: Holds,
        is_push_constant: bool,
        /// Whether the struct stands for a WGSL variable that is no struct, such as
        /// `var<uniform> tint: vec3f`, and so has no padding at its end.
        is_bare: bool,
    },
}

/// Flags for what is anywhere inside a struct. `holds.rs` sets and reads them.
#[derive(Clone, Copy, Debug)]
pub struct Holds(pub(crate) u8);

/// The length of an array.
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
    /// The value is a Rust scalar, or a vector written as an array. A Rust array of two to four of
    /// these is a vector or a matrix.
    Primitive,
    /// The value holds it in its own memory, as the description says.
    Direct,
    /// As `Direct`, but the struct has skipped fields too, so bytes alone do not make one.
    WithSkipped,
    /// As `Direct`, but the struct has `write_only`, so it is never read. The text is the field
    /// that the error for a read names.
    WriteOnly(&'static str),
    /// Only a conversion or a pointer leads from the value to what is packed.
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
    /// Marks a struct as push constants, whose size is rounded differently.
    pub const fn push_constant(mut self) -> Type {
        if let Kind::Struct { is_push_constant, .. } = &mut self.kind {
            *is_push_constant = true;
        }
        self
    }

    /// Marks a struct as a WGSL variable that is no struct.
    pub const fn bare(mut self) -> Type {
        if let Kind::Struct { is_bare, .. } = &mut self.kind {
            *is_bare = true;
        }
        self
    }

    pub const fn is_push_constant(&self) -> bool {
        matches!(self.kind, Kind::Struct { is_push_constant: true, .. })
    }

    /// A type with no Rust value behind it, whose `kind` alone means something.
    pub const fn glsl(kind: Kind) -> Type {
        Type { kind, origin: Origin::Converted, memory: Memory { size: 0, drop: None } }
    }

    /// What `[self; len]` is when no option says otherwise. Two to four scalars are a vector, and
    /// two to four such vectors are a matrix if GLSL has matrices of that scalar. Anything else is
    /// an array.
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

    /// Whether the two types have the same offsets under any rules, and fit the same tables of
    /// offsets. Names do not count.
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

/// A field of a Rust struct, as a member of the shader's struct or block.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// The member's name in the shader.
    pub name: &'static str,
    pub rust_name: &'static str,
    pub ty: &'static Type,
    /// Where the field starts in the Rust struct's memory.
    pub rust_offset: usize,
    /// The major axis of the matrices inside. `None` inherits it from the struct around.
    pub row_major: Option<bool>,
    /// The option `offset`.
    pub offset: Option<usize>,
    /// The option `align`, or 1.
    pub align: usize,
    /// The option `size`, which is WGSL's `@size`, or 0.
    pub size: usize,
    /// If the field has `len_of`, the index of the list whose length it holds.
    pub len_of: Option<usize>,
    /// Whether the field's name has a padding word, and no `rename` says that it is a real member.
    pub is_padding: bool,
    /// `None` unless the struct derives `MatchesShader`.
    pub own: Option<&'static OwnField>,
}
