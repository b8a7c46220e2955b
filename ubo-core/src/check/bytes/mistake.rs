//! What a comparison by bytes can find.

use ubo_layout::Scalar;

use super::host::Value;
use super::shader::Part;

#[derive(Clone, Copy)]
pub(super) struct Mistake<'a> {
    pub flaw: Flaw,
    /// Where the two sides part. The mistake with the lowest offset is the cause of the others.
    pub offset: usize,
    pub value: Value,
    pub part: Part<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Flaw {
    /// The field stands for the member, but starts somewhere else.
    Misplaced,
    /// The field has the member's name, but ends before it does.
    Short,
    /// The two are arrays of the same things, with these strides in Rust and in the shader.
    Stride(usize, usize),
    /// The two are matrices with other strides or major axes.
    Matrix,
    /// The shader reads a scalar of the second type where Rust has one of the first.
    Scalar(Scalar, Scalar),
    /// The shader reads where Rust has padding, or nothing.
    Uncovered,
    /// Nothing reads the field.
    Unread,
    /// Nothing reads the last element of an array that is packed.
    Long,
    /// The struct has to take the second number of bytes, and takes the first.
    Size { ours: usize, theirs: usize, is_stride: bool },
}

impl Mistake<'_> {
    /// Whether the fields after this mistake may still be where they belong.
    pub const fn moves_nothing(&self) -> bool {
        match self.flaw {
            Flaw::Scalar(ours, theirs) => ours.rust_size() == theirs.size(),
            flaw => matches!(flaw, Flaw::Unread),
        }
    }
}

/// Keeps the mistake with the lowest offset from `from` on. Of two at one offset, it keeps the
/// first.
pub(super) struct Earliest<'a> {
    pub from: usize,
    /// The offset of `mistake`, or `usize::MAX`.
    pub before: usize,
    pub mistake: Option<Mistake<'a>>,
}

impl<'a> Earliest<'a> {
    pub const fn note(&mut self, flaw: Flaw, offset: usize, value: Value, part: Part<'a>) {
        if self.from <= offset && offset < self.before {
            self.before = offset;
            self.mistake = Some(Mistake { flaw, offset, value, part });
        }
    }
}
