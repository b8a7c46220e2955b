//! The shader's side of a comparison by bytes: ways to find what it reads at an offset.

use ubo_layout::{Basic, Form, Node, Word};

/// The block, or a member or an element inside it. Offsets count from the start of the block.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    nodes: &'a [Node],
    pub node: &'a Node,
    /// The index of `node`.
    pub index: usize,
    pub start: usize,
    /// After the last scalar. With a run-time array inside, `usize::MAX`.
    pub end: usize,
    /// Where the next member or element starts.
    pub limit: usize,
    /// How many elements of the run-time array the Rust struct holds.
    pub tail_len: usize,
}

/// A scalar, a vector or a matrix, as `count` rows of `len` bytes that are `stride` bytes apart.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub count: usize,
    pub stride: usize,
    pub len: usize,
}

/// A scalar, a vector, or one column of a matrix. Of a row-major matrix it is one row.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub start: usize,
    pub end: usize,
    /// The scalar, the vector or the whole matrix, with its type and its strides.
    pub part: Part<'a>,
    pub basic: Basic,
    pub strides: (usize, usize),
}

impl Rows {
    pub const fn one(len: usize) -> Rows {
        Rows { count: 1, stride: len, len }
    }

    pub const fn of(basic: Basic, (columns, scalars): (usize, usize)) -> Rows {
        let width = basic.scalar.size();
        match (basic.columns as usize, basic.rows as usize) {
            (1, rows) => Rows::one(rows * width),
            (count, rows) if scalars == width => Rows { count, stride: columns, len: rows * width },
            (len, count) => Rows { count, stride: scalars, len: len * width },
        }
    }
}

impl<'a> Part<'a> {
    pub const fn root(nodes: &'a [Node]) -> Part<'a> {
        let index = nodes.len() - 1;
        let node = &nodes[index];
        Part { nodes, node, index, start: 0, end: node.span, limit: usize::MAX, tail_len: 1 }
    }

    /// The number of members or elements.
    pub const fn len(&self) -> usize {
        match self.node.form {
            Form::Basic(..) => 0,
            Form::Array { len: Some(len), .. } | Form::Struct { len, .. } => len,
            Form::Array { len: None, .. } => self.tail_len,
        }
    }

    /// A member or an element.
    pub const fn inner(&self, index: usize) -> Part<'a> {
        let mut inner = *self;
        match self.node.form {
            Form::Basic(..) => panic!("a scalar, a vector or a matrix has no parts"),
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
            if inner.node.span == usize::MAX { usize::MAX } else { inner.start + inner.node.span };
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
            Form::Array { stride: 0, .. } => 1,
            Form::Array { stride, .. } => smaller(offset / stride + 1, self.len()),
            Form::Struct { first, len } => {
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
    pub const fn inner_at(&self, offset: usize) -> Option<Part<'a>> {
        match self.count_up_to(offset) {
            0 => None,
            count => Some(self.inner(count - 1)),
        }
    }

    /// The first element under all array levels.
    pub const fn innermost(mut self) -> Part<'a> {
        while self.stride().is_some() {
            self = self.inner(0);
        }
        self
    }

    /// This part, as if nothing came after it.
    pub const fn alone(self) -> Part<'a> {
        Part { limit: usize::MAX, ..self }
    }

    pub const fn is_struct(&self) -> bool {
        matches!(self.node.form, Form::Struct { .. })
    }

    /// The bytes between the elements, if this is an array.
    pub const fn stride(&self) -> Option<usize> {
        if let Form::Array { stride, .. } = self.node.form { Some(stride) } else { None }
    }

    /// The outermost part around `offset` that is no struct. The shader must read `offset`.
    pub const fn member_at(mut self, offset: usize) -> Part<'a> {
        while self.is_struct() {
            self = self.inner_at(offset).expect("a part holds what is read");
        }
        self
    }

    /// The run-time array that ends this part.
    pub const fn tail(mut self) -> Option<Part<'a>> {
        while self.end == usize::MAX && self.is_struct() {
            self = self.inner(self.len() - 1);
        }
        if self.end == usize::MAX { Some(self) } else { None }
    }

    /// Whether some array has elements both before `offset` and from it on.
    pub const fn has_array_across(mut self, offset: usize) -> bool {
        while self.stride().is_none() || self.start >= offset || self.end <= offset {
            let Some(inner) = self.inner_at(offset) else { return false };
            self = inner;
        }
        true
    }

    /// The first row that has a byte from `start` up to `end`. A member that needs a namesake
    /// counts only if it has the `spelling`.
    pub const fn first_row(&self, start: usize, end: usize, spelling: Word) -> Option<Row<'a>> {
        if start >= end || start >= self.end {
            return None;
        }
        let mut index = match self.node.form {
            Form::Basic(basic, strides) => {
                let Rows { stride, len, .. } = Rows::of(basic, strides);
                let mut at = self.start;
                while at + len <= start {
                    at += stride;
                }
                let row = Row { start: at, end: at + len, part: *self, basic, strides };
                return if at < end { Some(row) } else { None };
            }
            _ => self.count_up_to(start).saturating_sub(1),
        };
        // All elements are alike, so if the one after `start` has no row, no later one has.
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

pub(super) const fn smaller(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

pub(super) const fn larger(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}
