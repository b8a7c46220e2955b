//! Where one program keeps a value: a tree that has the shape of the value's type.

use crate::{Basic, Rules, Standard};

#[cfg(feature = "std")]
type Places = std::vec::Vec<Place>;
/// Without `std` there are no tables, but the code that walks them still has to compile.
#[cfg(not(feature = "std"))]
type Places = &'static [Place];

#[derive(Clone, Debug)]
pub struct Place {
    /// Bytes from the start of the struct, array or block that holds the value.
    pub offset: usize,
    /// Bytes from the value's first scalar to the end of its last. A run-time array has none.
    pub len: usize,
    /// `len`, and the padding after it that a write may fill.
    pub padded_len: usize,
    pub shape: Shape,
    pub inner: Places,
}

#[derive(Clone, Copy, Debug)]
#[repr(u8)] // A plain tag is the quickest to test, and a write tests one for each member.
pub enum Shape {
    /// The program lacks the value.
    Absent,
    /// A scalar, or a vector with no gaps.
    Vector(Basic),
    /// A matrix, or a column of one. Scalar `r` of column `c` is at `c * columns + r * scalars`.
    Strided { basic: Basic, columns: usize, scalars: usize },
    /// `inner` has a place for each member.
    Struct,
    /// `inner` has the place of element 0, and the others follow it. A run-time array's `count` is
    /// `usize::MAX`. With `constant`, the elements obey that standard, and own their padding.
    Even { count: usize, stride: usize, constant: Option<Standard> },
    /// `inner` has a place for each element, up to the last that is active.
    Uneven,
}

impl Shape {
    /// `matrix_stride` is between columns, or between rows if `row_major`.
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

    /// The bytes between the columns of a matrix or the scalars of a vector, and the shape of one.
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
        let inner = Places::new();
        #[cfg(not(feature = "std"))]
        let inner = &[];
        Place { offset, len, padded_len: len, shape, inner }
    }

    pub const fn absent() -> &'static Place {
        static ABSENT: Place = Place::ABSENT;
        &ABSENT
    }

    pub const fn is_absent(&self) -> bool {
        matches!(self.shape, Shape::Absent)
    }

    /// The place of a struct's member.
    #[inline]
    pub fn member(&self, index: usize) -> &Place {
        self.inner.get(index).unwrap_or(Place::absent())
    }

    /// The place of an array's element, and what its offset counts from within the array.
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
