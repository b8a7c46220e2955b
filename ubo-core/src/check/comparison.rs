//! The input of the checks of a packed struct that names a shader.
//!
//! The derive reads the shader, and writes each block that it found as a constant
//! `PackedComparison`. The shader's side of that is an outline: the block as flat tables that a
//! `const fn` can walk. `ShaderMember` is a view of one member in those tables. It gives the
//! member's type and text, and pairs the members of a nested struct with fields, by name.
//!
//! A SPIR-V module may have been stripped of its names. Such members are called nameless.

use ubo_layout::{Basic, Column, Form, Language, Member, Node, Outline, same_text};

use super::bytes::ByteComparison;

/// A struct that ubo packs, and the shader's block that it should match.
pub struct PackedComparison {
    /// The struct and the block. This has no `packing` if the offsets come from a driver or from
    /// the shader, and then neither offsets nor matrices' major axes are compared.
    pub bytes: ByteComparison<'static>,
    /// For each of the struct's own fields, the index in the outline of its member, if it has one.
    /// The derive has paired these by name.
    pub partners: &'static [Option<usize>],
    pub language: Language,
    /// Whether fields must have the order of their members.
    pub is_ordered: bool,
    /// Whether a module leaves a member at any depth nameless.
    pub holds_nameless: bool,
}

impl PackedComparison {
    /// Whether the struct has constant offsets to compare.
    pub(super) const fn has_offsets(&self) -> bool {
        self.bytes.packing.is_some() && !self.bytes.rust.has_open_lists()
    }

    /// Whether nameless members are left to the comparison by bytes. Otherwise they are paired with
    /// fields in order.
    pub(super) const fn goes_by_bytes(&self) -> bool {
        self.holds_nameless && self.has_offsets()
    }

    /// The member at this index of the outline.
    pub(super) const fn member(&self, index: usize) -> ShaderMember<'_> {
        ShaderMember { outline: &self.bytes.outline, index }
    }
}

/// A member of the shader, or the element of one that is an array.
#[derive(Clone, Copy)]
pub(super) struct ShaderMember<'a> {
    outline: &'a Outline<'a>,
    index: usize,
}

/// An index below `$len` for which `$test` holds, if there is one. The search starts at `$likely`
/// and wraps around, so two structs of the same order are compared in linear time. This is a macro
/// because a `const fn` cannot call a closure.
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
    /// One piece of the text that the outline has for this member.
    pub const fn says(&self, column: Column) -> &'a str {
        self.outline.says(self.index, column)
    }

    pub const fn is_nameless(&self) -> bool {
        self.says(Column::Name).is_empty()
    }

    pub const fn form(&self) -> Form {
        self.outline.nodes[self.index].form
    }

    /// Another node of the same outline.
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

    /// Whether the type under all array levels is a row-major matrix, whose columns' scalars are
    /// not adjacent.
    pub const fn is_row_major(&self) -> bool {
        let Form::Basic(basic, (_, scalar_stride)) = self.innermost() else { return false };
        scalar_stride != basic.scalar.size()
    }

    /// How many members the struct under all array levels has.
    pub const fn len(&self) -> usize {
        if let Form::Struct { len, .. } = self.innermost() { len } else { 0 }
    }

    /// Member number `index` of the struct under all array levels.
    pub const fn member(&self, index: usize) -> ShaderMember<'a> {
        let Form::Struct { first, .. } = self.innermost() else {
            panic!("only a struct has members")
        };
        self.at(first + index)
    }

    /// Whether that struct has a nameless member of its own. Deeper ones do not count.
    pub const fn holds_nameless(&self) -> bool {
        position!(self.len(), 0, |index| self.member(index).is_nameless()).is_some()
    }

    /// The number of the member for `fields[index]`. A nameless member goes with the field of its
    /// own number.
    ///
    /// A shader composer may have changed a member's name, and the one that its author wrote is
    /// then its plain name. A field may have either, but the plain name does not count if another
    /// field has the exact one.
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

    /// The number of the field for member number `index`. This is the inverse of `find_member`.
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

/// The number of the field that has this `name` in the shader. The search starts at `likely`.
const fn find_named(fields: &[Member], name: &str, likely: usize) -> Option<usize> {
    position!(fields.len(), likely, |index| same_text(fields[index].name, name))
}
