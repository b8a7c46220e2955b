//! Where a shader keeps each scalar of a block, as one flat table. The macros write it as a
//! constant, and a program builds it at run time, so that one comparison serves both.

use crate::Basic;

/// A member, an array's element, or the block itself, which comes last. Members that are padding
/// by their words are left out. A struct's members are listed once, however often it is used.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// Empty unless this is a member whose name counts.
    pub name: &'a str,
    /// From the start of its struct.
    pub offset: usize,
    /// The bytes up to the end of its last scalar. With a run-time array inside, `usize::MAX`.
    pub span: usize,
    pub form: Form<'a>,
}

#[derive(Clone, Copy)]
pub enum Form<'a> {
    /// With the bytes between its columns, and between the scalars of one column.
    Basic(Basic, (usize, usize)),
    /// The element is the node at index `element`. `None` is a run-time length.
    Array { element: usize, len: Option<usize>, stride: usize },
    /// The members are `len` nodes from index `first` on, in the order of their offsets.
    Struct { name: &'a str, first: usize, len: usize },
}
