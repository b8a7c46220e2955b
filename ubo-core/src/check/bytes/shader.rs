//! The shader's side of a comparison by bytes: what the shader reads at each offset.
//!
//! The block comes as an outline, a flat table of nodes in which an array's element and a struct's
//! members are listed only once. A `ShaderValue` is one node at one offset, such as
//! `lights[2].color`, and its methods step inwards from there.
//!
//! Most questions come down to `first_row`: which is the first row that the shader reads in this
//! range of bytes? A row is a scalar, a vector or one column of a matrix. Members that are surely
//! padding are not in the outline, so nothing reads their bytes.

use ubo_layout::{Basic, Form, Node, Word};

/// The spelling of something that has no name. No real name has this hash.
pub(super) const NO_NAME: Word = 0;

/// The end of a run-time array, and of a range of bytes that has no upper bound.
pub(super) const ENDLESS: usize = usize::MAX;

/// The block, or a member or an element inside it. Offsets count from the start of the block.
#[derive(Clone, Copy)]
pub(super) struct ShaderValue<'a> {
    /// All nodes of the outline.
    nodes: &'a [Node],
    pub node: &'a Node,
    /// The index of `node` among those.
    pub index: usize,
    pub start: usize,
    /// The offset after the last scalar. It is `ENDLESS` if there is a run-time array inside.
    pub end: usize,
    /// Where the next member or element starts. The bytes from `end` up to here are padding.
    pub limit: usize,
    /// How many elements the block's tail (its run-time array) is taken to have. That is as many as
    /// the Rust struct holds.
    pub tail_len: usize,
}

/// Where the rows of a scalar, a vector or a matrix lie: there are `count` rows of `len` bytes,
/// `stride` bytes apart. A std140 `mat3` has 3 rows of 12 bytes, 16 apart.
#[derive(Clone, Copy)]
pub(super) struct RowSpacing {
    pub count: usize,
    pub stride: usize,
    pub len: usize,
}

/// One row that the shader reads: a scalar, a vector, or one column of a matrix. If the matrix is
/// row-major, it is one of the matrix's own rows, since those scalars are the adjacent ones.
#[derive(Clone, Copy)]
pub(super) struct ShaderRow<'a> {
    pub start: usize,
    pub end: usize,
    /// The scalar, the vector or the whole matrix that has this row.
    pub owner: ShaderValue<'a>,
    /// The type of `owner`.
    pub basic: Basic,
    /// The bytes between the columns of `owner`, and between the scalars of one column.
    pub strides: (usize, usize),
}

impl RowSpacing {
    pub const fn one(len: usize) -> RowSpacing {
        RowSpacing { count: 1, stride: len, len }
    }

    /// The rows of `basic`, given the strides of its columns and of the scalars in one column.
    pub const fn of(basic: Basic, (columns, scalars): (usize, usize)) -> RowSpacing {
        let width = basic.scalar.size();
        match (basic.columns as usize, basic.rows as usize) {
            (1, rows) => RowSpacing::one(rows * width),
            (count, rows) if scalars == width => {
                RowSpacing { count, stride: columns, len: rows * width }
            }
            // The scalars of a column are not adjacent, so the matrix is row-major.
            (row_len, count) => RowSpacing { count, stride: scalars, len: row_len * width },
        }
    }
}

impl<'a> ShaderValue<'a> {
    /// The block itself, which is the last node of an outline.
    pub const fn root(nodes: &'a [Node]) -> ShaderValue<'a> {
        let index = nodes.len() - 1;
        let node = &nodes[index];
        ShaderValue { nodes, node, index, start: 0, end: node.span, limit: ENDLESS, tail_len: 1 }
    }

    /// The number of members or elements.
    pub const fn len(&self) -> usize {
        match self.node.form {
            Form::Basic(..) => 0,
            Form::Array { len: Some(len), .. } | Form::Struct { len, .. } => len,
            Form::Array { len: None, .. } => self.tail_len,
        }
    }

    /// Member or element number `index`.
    pub const fn inner(&self, index: usize) -> ShaderValue<'a> {
        let mut inner = *self;
        match self.node.form {
            Form::Basic(..) => panic!("a scalar, a vector or a matrix holds no other value"),
            Form::Array { element, stride, .. } => {
                inner.index = element;
                inner.start += index * stride;
                if inner.start + stride < inner.limit {
                    inner.limit = inner.start + stride;
                }
            }
            Form::Struct { first, len } => {
                inner.index = first + index;
                inner.start += self.nodes[inner.index].offset;
                if index + 1 < len {
                    inner.limit = self.start + self.nodes[inner.index + 1].offset;
                }
            }
        }

        inner.node = &self.nodes[inner.index];
        inner.end =
            if inner.node.span == ENDLESS { ENDLESS } else { inner.start + inner.node.span };
        inner
    }

    /// How many members or elements start at or before `offset`.
    pub const fn count_up_to(&self, offset: usize) -> usize {
        if offset < self.start {
            return 0;
        }
        let offset = offset - self.start;
        match self.node.form {
            Form::Basic(..) => 0,
            // A driver gives an array of one struct no stride.
            Form::Array { stride: 0, .. } => 1,
            Form::Array { stride, .. } => smaller(offset / stride + 1, self.len()),
            Form::Struct { first, len } => {
                // Members are in the order of their offsets, which allows a binary search.
                let (mut low, mut high) = (0, len);
                while low < high {
                    let middle = (low + high) / 2;
                    if self.nodes[first + middle].offset <= offset {
                        low = middle + 1;
                    } else {
                        high = middle;
                    }
                }
                low
            }
        }
    }

    /// The last member or element that starts at or before `offset`.
    pub const fn inner_at(&self, offset: usize) -> Option<ShaderValue<'a>> {
        match self.count_up_to(offset) {
            0 => None,
            count => Some(self.inner(count - 1)),
        }
    }

    /// The first element under all array levels.
    pub const fn innermost(mut self) -> ShaderValue<'a> {
        while self.stride().is_some() {
            self = self.inner(0);
        }
        self
    }

    /// This value, as if nothing came after it.
    pub const fn alone(self) -> ShaderValue<'a> {
        ShaderValue { limit: ENDLESS, ..self }
    }

    pub const fn is_struct(&self) -> bool {
        matches!(self.node.form, Form::Struct { .. })
    }

    /// The bytes between the elements, if this is an array.
    pub const fn stride(&self) -> Option<usize> {
        if let Form::Array { stride, .. } = self.node.form { Some(stride) } else { None }
    }

    /// Goes down through structs to the scalar, vector, matrix or array that holds `offset`. The
    /// shader must read that offset.
    pub const fn member_at(mut self, offset: usize) -> ShaderValue<'a> {
        while self.is_struct() {
            self = self.inner_at(offset).expect("an inner value holds what is read");
        }
        self
    }

    /// The run-time array that ends this value, if it has one.
    pub const fn tail(mut self) -> Option<ShaderValue<'a>> {
        while self.end == ENDLESS && self.is_struct() {
            self = self.inner(self.len() - 1);
        }
        if self.end == ENDLESS { Some(self) } else { None }
    }

    /// Whether this value, or one inside it, is an array with bytes both before `offset` and from
    /// it on.
    pub const fn has_array_across(mut self, offset: usize) -> bool {
        while self.stride().is_none() || self.start >= offset || self.end <= offset {
            let Some(inner) = self.inner_at(offset) else { return false };
            self = inner;
        }
        true
    }

    /// The first row that has a byte from `start` up to `end`, or `None` if the shader reads
    /// nothing there.
    ///
    /// A member such as `pad_h` is padding unless a field has its name, and its node
    /// `needs_namesake`. Such a member counts only if it has this `spelling`, so `NO_NAME` leaves
    /// them all out.
    pub const fn first_row(
        &self,
        start: usize,
        end: usize,
        spelling: Word,
    ) -> Option<ShaderRow<'a>> {
        if start >= end || start >= self.end {
            return None;
        }
        let mut index = match self.node.form {
            Form::Basic(basic, strides) => {
                let RowSpacing { stride, len, .. } = RowSpacing::of(basic, strides);
                let mut at = self.start;
                while at + len <= start {
                    at += stride;
                }
                let row = ShaderRow { start: at, end: at + len, owner: *self, basic, strides };
                return if at < end { Some(row) } else { None };
            }
            _ => self.count_up_to(start).saturating_sub(1),
        };

        // `index` is the member or element at `start`. All elements of an array are alike, so if
        // neither that one nor the next has a row in the range, no later one has.
        let len = if self.is_struct() { self.len() } else { smaller(self.len(), index + 2) };
        while index < len {
            let inner = self.inner(index);
            if inner.start >= end {
                break;
            }
            if !inner.node.needs_namesake || inner.node.spelling == spelling {
                if let found @ Some(_) = inner.first_row(start, end, spelling) {
                    return found;
                }
            }
            index += 1;
        }
        None
    }
}

/// `min`, which a `const fn` cannot call.
pub(super) const fn smaller(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

/// `max`, which a `const fn` cannot call.
pub(super) const fn larger(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}
