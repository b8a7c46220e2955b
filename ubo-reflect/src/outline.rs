//! Flattens a placed struct into the table that bytes are compared with.

use std::collections::HashMap;

use ubo_layout::{Form, Language, Node, Shape, is_padding};

use crate::tree::{Declaration, Declared, Record};

pub struct Outline<'a> {
    pub nodes: Vec<Node<'a>>,
    /// One line for each node. A member's is as in "`sun: vec3<f32>` at sky.wgsl:4".
    pub labels: String,
    language: Language,
    structs: HashMap<*const Record, Node<'a>>,
}

impl<'a> Outline<'a> {
    /// The members of `block` have their spacing.
    pub fn new(block: &'a Record, language: Language) -> Outline<'a> {
        let (nodes, labels, structs) = Default::default();
        let mut outline = Outline { nodes, labels, language, structs };
        let root = outline.structure(block);
        // A field may have the name of a wrapper's member, and stand for a member inside it. A
        // struct that lists the elements of an array is no wrapper.
        let has_plain_name = |member: &Declaration| !member.name.ends_with(']');
        let wrapped = block.wrapped().filter(|(_, inner)| inner.members.iter().all(has_plain_name));
        if let (Some(_), Some(member)) = (wrapped, outline.nodes.last_mut()) {
            member.name = "";
        }
        outline.push(root, "");
        outline
    }

    fn push(&mut self, node: Node<'a>, label: &str) -> usize {
        self.labels.extend(label.chars().filter(|&letter| letter != '\n').chain(['\n']));
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn structure(&mut self, record: &'a Record) -> Node<'a> {
        if let Some(&known) = self.structs.get(&std::ptr::from_ref(record)) {
            return known;
        }
        let real = record.by_offset().into_iter().filter(|member| !is_padding(&member.name));
        let members: Vec<_> = real.filter_map(|it| Some((self.member(it)?, it))).collect();
        let ends = members.iter().map(|(node, _)| node.offset.saturating_add(node.span));
        let name = record.plain_name.as_ref().unwrap_or(&record.name);
        let form = Form::Struct { name, first: self.nodes.len(), len: members.len() };
        let node = Node { name: "", offset: 0, span: ends.max().unwrap_or(0), form };
        for (node, member) in members {
            let label = match member.is_nameless {
                true => format!("a nameless `{}`", member.ty.name(self.language)),
                false => format!("`{}`", member.spelled(self.language)),
            };
            self.push(node, &(label + &member.at.phrase()));
        }
        self.structs.insert(record, node);
        node
    }

    /// `None` if the member holds nothing but padding.
    fn member(&mut self, member: &'a Declaration) -> Option<Node<'a>> {
        let spacing = &member.spacing;
        let mut node = match member.ty.innermost() {
            &Declared::Basic(basic, _) => {
                let shape = Shape::of(basic, spacing.matrix_stride, spacing.row_major);
                let form = Form::Basic(basic, shape.strides(basic));
                Node { name: "", offset: 0, span: shape.span(basic), form }
            }
            inner => Some(self.structure(inner.as_record()?)).filter(|node| node.span > 0)?,
        };
        let levels: Vec<_> = member.ty.lengths().zip(&spacing.strides).collect();
        for (len, &stride) in levels.into_iter().rev() {
            let last = len.map_or(usize::MAX, |len| stride.saturating_mul(len - 1));
            let form = Form::Array { element: self.push(node, ""), len, stride };
            node = Node { span: last.saturating_add(node.span), form, ..node };
        }
        let name = if member.is_nameless { "" } else { &*member.name };
        Some(Node { name, offset: spacing.offset, ..node })
    }
}
