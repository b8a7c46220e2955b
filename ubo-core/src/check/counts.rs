//! Checks that a list's count cannot send the shader past the end of its array.
//!
//! A field with `len_of` is written as the length of a list, which may be as long as its `max`.
//! With `allow_inactive`, the shader's array may be shorter than that. A `Layout` knows the shorter
//! length, and cuts the count to it. Code with constant offsets knows only `max`, so for that code
//! such a list is an error.

use ubo_layout::{Column, Form, Kind, Member, Text};

use super::bytes::Difference;
use super::comparison::{PackedComparison, ShaderMember};

impl PackedComparison {
    /// The first list with a count that is shorter in the shader, at any depth.
    pub(super) const fn count_past_array(&self) -> Option<Difference> {
        let (fields, mut field) = (self.bytes.rust.members(), 0);
        while field < fields.len() && self.bytes.allow_inactive {
            // For a count, look at its list. Any other field may have lists inside it.
            let list = if let Some(list) = fields[field].len_of { list } else { field };
            if let (Some(_), Some(member)) = (self.partners[field], self.partners[list]) {
                if let Some(text) = shortened(&fields[list], self.member(member), list != field) {
                    return Some(Difference { field, text });
                }
            }
            field += 1;
        }
        None
    }
}

/// The error if `field` is a list that `has_count` and is longer than `member`, or if the same goes
/// for a list in a struct inside it.
const fn shortened(field: &Member, member: ShaderMember, has_count: bool) -> Option<Text> {
    if let (true, Kind::Array(_, len), Form::Array { len: Some(theirs), .. }) =
        (has_count, field.ty.kind, member.form())
    {
        if matches!(len.declared(), Some(ours) if ours > theirs) {
            let mut text = Text::new();
            text.push(&["`", field.name, "` is shorter at ", member.says(Column::Location)]);
            text.push(&[" than its `max`, so its count could send the shader out of bounds"]);
            text.push(&[": give them one length, or write through `bind_layout`"]);
            return Some(text);
        }
    }

    let inner = field.ty.innermost();
    let (fields, mut index) = (if inner.has_lists() { inner.members() } else { &[] }, 0);
    while index < fields.len() {
        let list = if let Some(list) = fields[index].len_of { list } else { index };
        if let (Some(_), Some(own)) =
            (member.find_member(fields, index), member.find_member(fields, list))
        {
            if let found @ Some(_) = shortened(&fields[list], member.member(own), list != index) {
                return found;
            }
        }
        index += 1;
    }
    None
}
