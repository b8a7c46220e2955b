//! A Rust type, described in GLSL's terms. Everything else in the crate reads this description.

#![allow(missing_docs, reason = "public for generated code only")]

/// A GLSL scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Float,
    Double,
    Int,
    Uint,
    Bool,
}

impl Scalar {
    /// Bytes in a block.
    pub const fn size(self) -> usize {
        if matches!(self, Scalar::Double) { 8 } else { 4 }
    }
}

/// A scalar (one column of one row), a vector (one column) or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Basic {
    pub scalar: Scalar,
    pub columns: u8,
    pub rows: u8,
}

impl Basic {
    pub const fn is_matrix(self) -> bool {
        self.columns > 1
    }

    pub const fn is_bool(self) -> bool {
        matches!(self.scalar, Scalar::Bool)
    }

    /// Bytes of one column in a block.
    pub const fn column_size(self) -> usize {
        self.rows as usize * self.scalar.size()
    }

    /// Bytes of one scalar in Rust.
    pub const fn rust_scalar_size(self) -> usize {
        if self.is_bool() { 1 } else { self.scalar.size() }
    }

    /// Bytes of the whole value in Rust, where nothing is padded.
    pub const fn rust_size(self) -> usize {
        self.columns as usize * self.rows as usize * self.rust_scalar_size()
    }

    /// `==`, for constants.
    pub const fn is(self, other: Basic) -> bool {
        self.scalar as u8 == other.scalar as u8
            && self.columns == other.columns
            && self.rows == other.rows
    }

    /// The type's name in GLSL.
    pub const fn name(self) -> &'static str {
        let column: [[&str; 4]; 4] = match self.scalar {
            Scalar::Float => [
                ["float", "vec2", "vec3", "vec4"],
                ["", "mat2", "mat2x3", "mat2x4"],
                ["", "mat3x2", "mat3", "mat3x4"],
                ["", "mat4x2", "mat4x3", "mat4"],
            ],
            Scalar::Double => [
                ["double", "dvec2", "dvec3", "dvec4"],
                ["", "dmat2", "dmat2x3", "dmat2x4"],
                ["", "dmat3x2", "dmat3", "dmat3x4"],
                ["", "dmat4x2", "dmat4x3", "dmat4"],
            ],
            Scalar::Int => [["int", "ivec2", "ivec3", "ivec4"]; 4],
            Scalar::Uint => [["uint", "uvec2", "uvec3", "uvec4"]; 4],
            Scalar::Bool => [["bool", "bvec2", "bvec3", "bvec4"]; 4],
        };
        column[self.columns as usize - 1][self.rows as usize - 1]
    }
}

/// The shape of a GLSL type.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Basic(Basic),
    /// The length is `None` for the array of run-time length that may end a storage block.
    Array(&'static Type, Option<usize>),
    Struct {
        name: &'static str,
        members: &'static [Member],
    },
}

/// How the Rust value holds its GLSL value.
#[derive(Clone, Copy, Debug)]
pub enum Origin {
    /// A Rust scalar, or a vector written as an array: two to four make a vector or a matrix.
    Primitive,
    /// In its own memory, as the description says.
    Direct,
    /// Only a conversion yields it.
    Converted,
}

/// A GLSL type, and what packing has to know of the Rust type behind it.
#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub kind: Kind,
    pub origin: Origin,
    pub rust_size: usize,
}

impl Type {
    pub const fn basic(scalar: Scalar, columns: u8, rows: u8, origin: Origin) -> Type {
        let basic = Basic { scalar, columns, rows };
        Type { kind: Kind::Basic(basic), origin, rust_size: basic.rust_size() }
    }

    pub(crate) const fn array(element: &'static Type, len: usize) -> Type {
        Type {
            kind: Kind::Array(element, Some(len)),
            origin: Origin::Direct,
            rust_size: element.rust_size * len,
        }
    }

    /// What `[element; len]` is when no option says otherwise.
    pub(crate) const fn rust_array(element: &'static Type, len: usize) -> Type {
        match (element.kind, element.origin, len) {
            (Kind::Basic(Basic { scalar, rows: 1, .. }), Origin::Primitive, 2..=4) => {
                Type::basic(scalar, 1, len as u8, Origin::Primitive)
            }
            (
                Kind::Basic(Basic {
                    scalar: scalar @ (Scalar::Float | Scalar::Double), rows, ..
                }),
                Origin::Primitive,
                2..=4,
            ) => Type::basic(scalar, len as u8, rows, Origin::Direct),
            _ => Type::array(element, len),
        }
    }

    /// The same GLSL type, behind a conversion or in a type with no Rust side.
    pub const fn converted(kind: Kind) -> Type {
        Type { kind, origin: Origin::Converted, rust_size: 0 }
    }

    pub(crate) const fn as_basic(&self) -> Option<Basic> {
        match self.kind {
            Kind::Basic(basic) => Some(basic),
            _ => None,
        }
    }

    /// Whether this is a scalar or vector that the Rust value holds in its own memory.
    pub(crate) const fn is_stored_vector(&self) -> bool {
        matches!(self.kind, Kind::Basic(Basic { columns: 1, .. }))
            && !matches!(self.origin, Origin::Converted)
    }

    /// A struct's members; none for any other type.
    pub(crate) const fn members(&self) -> &'static [Member] {
        match self.kind {
            Kind::Struct { members, .. } => members,
            _ => &[],
        }
    }

    /// The GLSL name of the type under all array levels.
    pub(crate) const fn name(&self) -> &'static str {
        match self.kind {
            Kind::Basic(basic) => basic.name(),
            Kind::Array(element, _) => element.name(),
            Kind::Struct { name, .. } => name,
        }
    }

    /// The type under all array levels.
    pub(crate) const fn innermost(&self) -> &Type {
        match self.kind {
            Kind::Array(element, _) => element.innermost(),
            _ => self,
        }
    }

    /// The length of each array level, outermost first.
    pub(crate) fn lengths(&self) -> impl Iterator<Item = Option<usize>> + Clone {
        let level = |ty: &Type| match ty.kind {
            Kind::Array(element, len) => Some((element, len)),
            _ => None,
        };
        core::iter::successors(level(self), move |(element, _)| level(element)).map(|(_, len)| len)
    }

    /// How many names GL reports for a member of this type. An array of a basic type is one.
    pub(crate) const fn entries(&self) -> usize {
        match self.kind {
            Kind::Array(element, Some(len)) if element.as_basic().is_none() => {
                element.entries() * len
            }
            Kind::Struct { members, .. } => {
                let (mut sum, mut index) = (0, 0);
                while index < members.len() {
                    sum += members[index].ty.entries();
                    index += 1;
                }
                sum
            }
            _ => 1,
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
    /// File and line, if this was read from a shader.
    pub location: &'static str,
}

impl Member {
    #[track_caller]
    pub const fn new(rust_name: &'static str, ty: &'static Type, rust_offset: usize) -> Member {
        let mut level = ty;
        while let Kind::Array(element, len) = level.kind {
            if let Some(0) = len {
                panic!(
                    "GLSL has no arrays of length 0: give this one an element, or add `#[ubo(skip)]`"
                );
            }
            level = element;
        }
        Member {
            name: rust_name,
            rust_name,
            ty,
            rust_offset,
            row_major: None,
            offset: None,
            align: 1,
            location: "",
        }
    }

    pub const fn rename(self, name: &'static str) -> Member {
        Member { name, ..self }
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

    pub const fn location(self, location: &'static str) -> Member {
        Member { location, ..self }
    }
}

/// `==` on text, for constants.
pub(crate) const fn same_text(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}
