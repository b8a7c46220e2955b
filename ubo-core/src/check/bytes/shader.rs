//! The shader's side of a comparison by bytes.

use ubo_layout::{Basic, Form, Node};

/// The block, or a member or an element inside it. Offsets count from the start of the block.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    nodes: &'a [Node<'a>],
    pub node: &'a Node<'a>,
    pub start: usize,
    /// After the last scalar. With a run-time array inside, `usize::MAX`.
    pub end: usize,
    /// The index and the start of the innermost member that is this part or holds it.
    pub member: (usize, usize),
    /// How many elements of the run-time array the Rust struct holds.
    pub tail_len: usize,
}

/// A scalar, a vector or a matrix, as `count` stretches of `len` bytes with no gap in them.
pub(super) struct Runs {
    pub count: usize,
    pub stride: usize,
    pub len: usize,
}

impl Runs {
    pub const fn of(basic: Basic, (columns, scalars): (usize, usize)) -> Runs {
        let width = basic.scalar.size();
        let (count, stride, len) = match scalars == width {
            true => (basic.columns, columns, basic.rows),
            false => (basic.rows, scalars, basic.columns),
        };
        Runs { count: count as usize, stride, len: len as usize * width }
    }
}

impl<'a> Part<'a> {
    pub const fn root(nodes: &'a [Node<'a>]) -> Part<'a> {
        let node = &nodes[nodes.len() - 1];
        Part { nodes, node, start: 0, end: node.span, member: (nodes.len() - 1, 0), tail_len: 1 }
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
            Form::Basic(..) => {}
            Form::Array { element, stride, .. } => {
                inner.node = &self.nodes[element];
                inner.start += index * stride;
            }
            Form::Struct { first, .. } => {
                inner.node = &self.nodes[first + index];
                inner.start += inner.node.offset;
                inner.member = (first + index, inner.start);
            }
        }
        inner.end = inner.start.saturating_add(inner.node.span);
        inner
    }

    /// The innermost member that is this part or holds it.
    pub const fn whole_member(&self) -> Part<'a> {
        let (node, start) = (&self.nodes[self.member.0], self.member.1);
        Part { node, start, end: start.saturating_add(node.span), ..*self }
    }

    /// The first element under all array levels.
    pub const fn innermost(self) -> Part<'a> {
        if let Form::Array { .. } = self.node.form { self.inner(0).innermost() } else { self }
    }

    pub const fn is_struct(&self) -> bool {
        matches!(self.node.form, Form::Struct { .. })
    }

    /// Whether this struct stands for an array, with members such as `lights[0]` and `lights[2]`.
    pub const fn lists_elements(&self) -> bool {
        self.is_struct() && matches!(self.inner(0).node.name.as_bytes(), [.., b']'])
    }

    /// The run-time array that ends this part, and its stride.
    pub const fn tail(&self) -> Option<(Part<'a>, usize)> {
        match self.node.form {
            _ if self.end < usize::MAX => None,
            Form::Array { stride, .. } => Some((*self, stride)),
            _ => self.inner(self.len() - 1).tail(),
        }
    }

    /// The index of the first member or element that may end after `offset`.
    pub const fn index_from(&self, offset: usize) -> usize {
        if let Form::Array { stride, .. } = self.node.form {
            return match offset.saturating_sub(self.start).checked_div(stride) {
                Some(index) => index,
                None => 0,
            };
        }
        let (mut low, mut high) = (0, self.len());
        while low < high && offset > self.start {
            let middle = low + (high - low) / 2;
            if self.inner(middle).end <= offset { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The first byte from `offset` on that the shader reads, and the basic value that it is in.
    pub const fn read_from(&self, offset: usize) -> Option<(usize, Part<'a>)> {
        if let Form::Basic(basic, strides) = self.node.form {
            let Runs { mut count, stride, len } = Runs::of(basic, strides);
            let mut start = self.start;
            while count > 0 {
                if offset < start + len {
                    return Some((if offset > start { offset } else { start }, *self));
                }
                (count, start) = (count - 1, start + stride);
            }
        }
        let mut index = self.index_from(offset);
        while index < self.len() {
            if let found @ Some(_) = self.inner(index).read_from(offset) {
                return found;
            }
            index += 1;
        }
        None
    }

    /// Whether the shader reads any of the bytes from `start` to `end`.
    pub const fn reads(&self, start: usize, end: usize) -> bool {
        matches!(self.read_from(start), Some((first, _)) if first < end)
    }

    /// Whether the bytes from `start` to `end` hold just one member, a struct, and as many bytes
    /// before them hold just another of that struct.
    pub const fn repeats_at(&self, start: usize, end: usize) -> bool {
        let index = self.index_from(start);
        if index >= self.len() {
            return false;
        }
        let (before, part) = (self.inner(index.saturating_sub(1)), self.inner(index));
        match (before.node.form, part.node.form) {
            _ if part.start < start => part.repeats_at(start, end) && !self.reads(part.end, end),
            (Form::Struct { first, .. }, Form::Struct { first: other, .. }) => {
                first == other
                    && part.start == start
                    && start - before.start == end - start
                    && part.end <= end
                    && !self.reads(part.end, end)
            }
            _ => false,
        }
    }

    /// Whether any member at any depth of the block has this name.
    pub const fn has_name(&self, name: &str) -> bool {
        let mut nodes = self.nodes;
        while let [node, rest @ ..] = nodes {
            if ubo_layout::same_letters(node.name, name) {
                return true;
            }
            nodes = rest;
        }
        false
    }
}
