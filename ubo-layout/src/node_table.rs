//! Encodes the [`Node`]s of an outline as bytes, and decodes them in a constant.
//!
//! A macro writes the bytes as one literal, which compiles much faster than an expression for each
//! node. A node takes six `u64`s. The first is its `spelling`, and each of the others is a pair of
//! 32-bit halves, since no block has sizes that need more:
//!
//! | number | low half | high half |
//! | --- | --- | --- |
//! | 1 | `words.0` | `words.1` |
//! | 2 | `offset` | `span` |
//! | 3 | `line` | the form's tag, above one bit for `needs_namesake` |
//! | 4 | the form's first number | its second |
//! | 5 | its third | 0 |
//!
//! A basic type's three numbers are the type (a byte each for its scalar, columns and rows) and its
//! two strides. An array's are its element, length and stride, and a struct's are its first member
//! and how many it has.

use crate::{Basic, Form, Node, Scalar, number_at};

const NUMBERS_PER_NODE: usize = 6;
/// The high half that stands for `usize::MAX`: a run-time length, or the span of a node that has
/// one.
const ENDLESS: u32 = u32::MAX;

// The tag of each variant of `Form`.
const BASIC: u8 = 0;
const ARRAY: u8 = 1;
const STRUCT: u8 = 2;

/// The bytes that [`nodes_of`] turns back into `nodes`.
#[cfg(feature = "std")]
pub fn node_table(nodes: &[Node]) -> std::vec::Vec<u8> {
    let narrow = |number: usize| u32::try_from(number).unwrap_or(ENDLESS) as u64;
    let pair = |low: usize, high: usize| narrow(low) | narrow(high) << 32;
    let numbers = nodes.iter().flat_map(|node| -> [u64; NUMBERS_PER_NODE] {
        let (form, first, second, third) = match node.form {
            Form::Basic(Basic { scalar, columns, rows }, (between_columns, between_scalars)) => {
                let ty = u32::from_le_bytes([scalar as u8, columns, rows, 0]);
                (BASIC, ty as usize, between_columns, between_scalars)
            }
            Form::Array { element, len, stride } => {
                (ARRAY, element, len.unwrap_or(usize::MAX), stride)
            }
            Form::Struct { first, len } => (STRUCT, first, len, 0),
        };
        let flags = (form as usize) << 1 | node.needs_namesake as usize;
        [
            node.spelling,
            pair(node.words.0, node.words.1),
            pair(node.offset, node.span),
            pair(node.line, flags),
            pair(first, second),
            pair(third, 0),
        ]
    });
    crate::number_table(&numbers.collect::<std::vec::Vec<_>>())
}

/// The `N` nodes that `node_table` wrote to `table`.
pub const fn nodes_of<const N: usize>(table: &[u8]) -> [Node; N] {
    /// The low and the high half of the number at `index`.
    const fn halves(table: &[u8], index: usize) -> (usize, usize) {
        let number = number_at(table, index);
        let high = (number >> 32) as u32;
        (number as u32 as usize, if high == ENDLESS { usize::MAX } else { high as usize })
    }

    let mut nodes = [Node::unnamed(0, Form::Struct { first: 0, len: 0 }); N];
    let mut index = 0;
    while index < N {
        let at = index * NUMBERS_PER_NODE;
        let (spelling, words) = (number_at(table, at), halves(table, at + 1));
        let ((offset, span), (line, flags)) = (halves(table, at + 2), halves(table, at + 3));
        let ((first, second), (third, _)) = (halves(table, at + 4), halves(table, at + 5));

        let form = match (flags >> 1) as u8 {
            BASIC => {
                let (scalar, columns, rows) =
                    (first & 0xFF, (first >> 8) as u8, (first >> 16) as u8);
                Form::Basic(Basic { scalar: Scalar::ALL[scalar], columns, rows }, (second, third))
            }
            ARRAY => {
                let len = if second == usize::MAX { None } else { Some(second) };
                Form::Array { element: first, len, stride: third }
            }
            STRUCT => Form::Struct { first, len: second },
            _ => panic!("a node has one of three forms"),
        };
        let needs_namesake = flags & 1 == 1;
        nodes[index] = Node { spelling, words, line, needs_namesake, offset, span, form };
        index += 1;
    }
    nodes
}
