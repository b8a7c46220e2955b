//! The finished tables of an outline, which describe a block in a form that a `const fn` can walk,
//! and the questions that callers ask about them before a comparison. `builder` fills them.

use ubo_layout::{Column, Form, Node, Outline};

/// Owns the tables that an [`Outline`] borrows. Each field is described there.
#[derive(Default)]
pub struct OutlineTables {
    pub nodes: Vec<Node>,
    pub words: Vec<u8>,
    pub vocabulary: Vec<u8>,
    pub wording: String,
}

impl OutlineTables {
    /// Fails with a message if members or elements are interleaved, as a GL driver may lay them
    /// out. The comparison walks the members in the order of their offsets, so each has to end
    /// before the next starts.
    pub fn check_order(&self) -> Result<(), String> {
        let Some(node) = self.interleaved() else { return Ok(()) };
        Err(format!(
            "{} lies between the scalars of another member or element, so its bytes cannot be \
             compared: derive `UniformBlock` or `StorageBlock` with `layout = \"shared\"`, and \
             write through a `Layout`",
            self.outline().says(node, Column::Label)
        ))
    }

    /// The index of the node of the block's first member. With `is_wrapped`, it is that of the
    /// first member of the struct that the block wraps.
    pub fn first_member(&self, is_wrapped: bool) -> usize {
        let first = |node: &Node| match node.form {
            Form::Struct { first, .. } => first,
            _ => unreachable!("a block is a struct, and so is what it wraps"),
        };
        let own = first(&self.nodes[self.nodes.len() - 1]);
        if is_wrapped { first(&self.nodes[own]) } else { own }
    }

    pub fn outline(&self) -> Outline<'_> {
        let OutlineTables { nodes, words, vocabulary, wording } = self;
        Outline { nodes, words, vocabulary, wording }
    }

    /// The index of a node that starts before the member or the element before it has ended.
    fn interleaved(&self) -> Option<usize> {
        let end = |node: &Node| node.offset.saturating_add(node.span);
        self.nodes.iter().find_map(|node| match node.form {
            Form::Basic(..) | Form::Array { len: Some(1), .. } => None,
            Form::Array { element, stride, .. } => {
                (self.nodes[element].span > stride).then_some(element)
            }
            Form::Struct { first, len } => (first + 1..first + len)
                .find(|&index| end(&self.nodes[index - 1]) > self.nodes[index].offset),
        })
    }
}
