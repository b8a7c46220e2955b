//! A derived struct and a shader's block, as the macros hand them to constants.

use ubo_layout::{Basic, Column, Form, Language, Member, Node, Outline, same_text};

use super::bytes::ByteComparison;

/// A struct that ubo packs, and the shader's block that it should match.
pub struct Comparison {
    /// Both sides. It has no packing if offsets come from a driver or from the shader, and then
    /// neither they nor the major axis are compared.
    pub bytes: ByteComparison<'static>,
    /// For each field, the node of its member if it has one.
    pub partners: &'static [Option<usize>],
    pub language: Language,
    /// Whether fields must have the order of their members.
    pub is_ordered: bool,
    /// Whether a module leaves a member at any depth nameless.
    pub holds_nameless: bool,
}

impl Comparison {
    /// Whether the struct has constant offsets to compare.
    pub(super) const fn has_offsets(&self) -> bool {
        self.bytes.packing.is_some() && !self.bytes.rust.has_open_lists()
    }

    /// Whether nameless members are compared by their bytes. Otherwise they are matched in order.
    pub(super) const fn goes_by_bytes(&self) -> bool {
        self.holds_nameless && self.has_offsets()
    }

    pub(super) const fn member(&self, index: usize) -> ShaderMember<'_> {
        ShaderMember { outline: &self.bytes.outline, index }
    }
}

/// A node of the outline that is a member.
#[derive(Clone, Copy)]
pub(super) struct ShaderMember<'a> {
    outline: &'a Outline<'a>,
    index: usize,
}

/// The index of the first of `$len` items for which `$test` holds. It tries `$likely` first, so
/// that structs that agree are compared in linear time.
macro_rules! position {
    ($len:expr, $likely:expr, |$index:ident| $test:expr) => {{
        let (mut step, mut found) = (0, None);
        while step < $len && found.is_none() {
            let $index = ($likely + step) % $len;
            (step, found) = (step + 1, if $test { Some($index) } else { None });
        }
        found
    }};
}

impl<'a> ShaderMember<'a> {
    pub const fn says(&self, column: Column) -> &'a str {
        self.outline.says(self.index, column)
    }

    pub const fn is_nameless(&self) -> bool {
        self.says(Column::Name).is_empty()
    }

    pub const fn form(&self) -> Form {
        self.outline.nodes[self.index].form
    }

    pub const fn at(&self, index: usize) -> ShaderMember<'a> {
        ShaderMember { index, ..*self }
    }

    /// The form under all array levels.
    const fn innermost(&self) -> Form {
        let mut node: &Node = &self.outline.nodes[self.index];
        while let Form::Array { element, .. } = node.form {
            node = &self.outline.nodes[element];
        }
        node.form
    }

    /// The type under all array levels, unless that is a struct.
    pub const fn basic(&self) -> Option<Basic> {
        if let Form::Basic(basic, _) = self.innermost() { Some(basic) } else { None }
    }

    pub const fn is_row_major(&self) -> bool {
        let Form::Basic(basic, (_, scalar_stride)) = self.innermost() else { return false };
        scalar_stride != basic.scalar.size()
    }

    /// How many members the struct under all array levels has.
    pub const fn len(&self) -> usize {
        if let Form::Struct { len, .. } = self.innermost() { len } else { 0 }
    }

    /// One of those members.
    pub const fn member(&self, index: usize) -> ShaderMember<'a> {
        let Form::Struct { first, .. } = self.innermost() else {
            panic!("only a struct has members")
        };
        self.at(first + index)
    }

    /// Whether one of those members is nameless.
    pub const fn holds_nameless(&self) -> bool {
        position!(self.len(), 0, |index| self.member(index).is_nameless()).is_some()
    }

    /// The member for field `index`. A plain name does not count if a field has the exact one.
    pub const fn find_member(&self, fields: &[Member], index: usize) -> Option<usize> {
        let (len, name) = (self.len(), fields[index].name);
        if index < len && self.member(index).is_nameless() {
            return Some(index);
        }
        let exact = position!(len, index, |at| same_text(self.member(at).says(Column::Name), name));
        if exact.is_some() {
            return exact;
        }
        match position!(len, index, |at| same_text(self.member(at).says(Column::PlainName), name)) {
            Some(found)
                if find_named(fields, self.member(found).says(Column::Name), 0).is_none() =>
            {
                Some(found)
            }
            _ => None,
        }
    }

    /// The field for member `index`.
    pub const fn find_field(&self, fields: &[Member], index: usize) -> Option<usize> {
        let member = self.member(index);
        match member.says(Column::Name) {
            name if name.is_empty() => {
                if index < fields.len() {
                    Some(index)
                } else {
                    None
                }
            }
            name => match find_named(fields, name, index) {
                None => find_named(fields, member.says(Column::PlainName), index),
                exact => exact,
            },
        }
    }
}

const fn find_named(fields: &[Member], name: &str, likely: usize) -> Option<usize> {
    position!(fields.len(), likely, |index| same_text(fields[index].name, name))
}
