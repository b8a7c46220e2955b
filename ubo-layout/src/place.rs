//! A table of offsets: where one program keeps each value of a block.
//!
//! The table is a tree of [`Place`]s that has the shape of the block's type. It can hold what no
//! rule gives, such as a GL driver's `shared` layout, with unused members missing. For
//! `{ float a; vec2 b[3]; }` under std140, the root is a `Struct` with two places inside: a
//! `Vector` at offset 0, and an `Even` array at offset 16, whose stride is 16.
//!
//! This file has what a write needs to read a table. `placing.rs` builds tables.

use crate::{Basic, Rules, Standard};

#[cfg(feature = "std")]
type InnerPlaces = std::vec::Vec<Place>;
/// Without `std` there are no tables, but the code that walks them still has to compile.
#[cfg(not(feature = "std"))]
type InnerPlaces = &'static [Place];

/// Where one value lies in a block's bytes, and where the values inside it do.
#[derive(Clone, Debug)]
pub struct Place {
    /// Bytes from the start of the struct, array or block that holds the value.
    pub offset: usize,
    /// Bytes from the value's first scalar to the end of its last. For a run-time array, 0.
    pub len: usize,
    /// `len`, plus the padding after the value that a write may fill.
    pub padded_len: usize,
    pub shape: Shape,
    /// The places of a struct's members or an array's elements, as `shape` says.
    pub inner: InnerPlaces,
}

/// How the value at a [`Place`] is arranged.
#[derive(Clone, Copy, Debug)]
#[repr(u8)] // A plain tag is the quickest to test, and a write tests one for each member.
pub enum Shape {
    /// The program lacks the value.
    Absent,
    /// A scalar, or a vector with no gaps.
    Vector(Basic),
    /// A matrix, or a column of a row-major one. `columns` and `scalars` are strides in bytes:
    /// scalar `r` of column `c` is at `c * columns + r * scalars`.
    Strided { basic: Basic, columns: usize, scalars: usize },
    /// A struct or a block. `inner` has a place for each member.
    Struct,
    /// An array of evenly spaced elements. `inner` has the place of element 0, and element `i` is
    /// `i * stride` bytes after it. A run-time array's `count` is `usize::MAX`. If there is a
    /// `constant`, the elements obey that standard, and each may fill its whole stride.
    Even { count: usize, stride: usize, constant: Option<Standard> },
    /// An array whose elements a driver has placed one by one. `inner` has a place for each
    /// element, up to the last that is active.
    Uneven,
}

impl Shape {
    /// The shape of a scalar, a vector or a matrix. `matrix_stride` is the bytes between a matrix's
    /// columns, or between its rows if it is `row_major`.
    pub const fn of(basic: Basic, matrix_stride: usize, row_major: bool) -> Shape {
        match (basic.is_matrix(), row_major) {
            (false, _) => Shape::Vector(basic),
            (true, false) => {
                Shape::Strided { basic, columns: matrix_stride, scalars: basic.scalar.size() }
            }
            (true, true) => {
                Shape::Strided { basic, columns: basic.scalar.size(), scalars: matrix_stride }
            }
        }
    }

    /// The shape that `rules` give to `basic`.
    pub const fn by_rules(basic: Basic, rules: Rules) -> Shape {
        Shape::of(basic, rules.matrix_stride(basic), rules.row_major)
    }

    pub const fn basic(self) -> Option<Basic> {
        match self {
            Shape::Vector(basic) | Shape::Strided { basic, .. } => Some(basic),
            _ => None,
        }
    }

    /// The bytes between the columns of `basic`, and between the scalars of one column.
    pub const fn strides(self, basic: Basic) -> (usize, usize) {
        match self {
            Shape::Strided { columns, scalars, .. } => (columns, scalars),
            _ => (basic.column_size(), basic.scalar.size()),
        }
    }

    /// What indexing `basic` steps through: the bytes between the columns of a matrix or the
    /// scalars of a vector, and the shape of one of them.
    pub const fn indexed(self, basic: Basic) -> (usize, Shape) {
        let (columns, scalars) = self.strides(basic);
        let (element, _) = basic.indexed();
        match basic.is_matrix() {
            true if scalars == basic.scalar.size() => (columns, Shape::Vector(element)),
            true => (columns, Shape::Strided { basic: element, columns: 0, scalars }),
            false => (scalars, Shape::Vector(element)),
        }
    }

    /// The bytes from the first scalar of `basic` to the end of its last.
    pub const fn span(self, basic: Basic) -> usize {
        let (columns, scalars) = self.strides(basic);
        let last_column = columns.saturating_mul(basic.columns as usize - 1);
        let last_scalar = scalars.saturating_mul(basic.rows as usize - 1);
        last_column.saturating_add(last_scalar).saturating_add(basic.scalar.size())
    }
}

impl Place {
    pub const ABSENT: Place = Place::leaf(0, 0, Shape::Absent);

    /// A place with none inside it.
    pub const fn leaf(offset: usize, len: usize, shape: Shape) -> Place {
        #[cfg(feature = "std")]
        let inner = InnerPlaces::new();
        #[cfg(not(feature = "std"))]
        let inner = &[];
        Place { offset, len, padded_len: len, shape, inner }
    }

    /// [`Place::ABSENT`], for a caller that needs a lasting reference.
    pub const fn absent() -> &'static Place {
        static ABSENT: Place = Place::ABSENT;
        &ABSENT
    }

    pub const fn is_absent(&self) -> bool {
        matches!(self.shape, Shape::Absent)
    }

    /// The place of a struct's member. It is absent if there is no such member.
    #[inline]
    pub fn member(&self, index: usize) -> &Place {
        self.inner.get(index).unwrap_or(Place::absent())
    }

    /// The place of an array's element, and the byte of the array that its `offset` counts from.
    /// The place is absent if the program lacks the element.
    #[inline]
    pub fn element(&self, index: usize) -> (&Place, usize) {
        match self.shape {
            Shape::Even { count, stride, .. } if index < count => {
                (self.member(0), index.saturating_mul(stride))
            }
            Shape::Uneven => (self.member(index), 0),
            _ => (Place::absent(), 0),
        }
    }

    /// Whether this is the run-time array that ends a storage block.
    pub const fn is_tail(&self) -> bool {
        matches!(self.shape, Shape::Even { count: usize::MAX, .. })
    }

    /// The length of an array in the program, or `None` if it lacks the array.
    #[inline]
    pub fn count(&self) -> Option<usize> {
        match self.shape {
            Shape::Even { count, .. } => Some(count),
            Shape::Uneven => Some(self.inner.len()),
            _ => None,
        }
    }
}
