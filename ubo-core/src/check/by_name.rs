//! Compares one field of a packed struct with its member in the shader, by names and types.
//!
//! The comparison goes down through arrays and nested structs, and gives the first difference as an
//! error message: another type or length, another major axis, a field or a member with no partner,
//! or another order. Offsets are left to `bytes`.
//!
//! While it descends it keeps the Rust path, such as `light.color`, in a `Text`, for the message.

use ubo_layout::{ANY_LENGTH, Column, Form, Kind, Member, Text, Type, is_padding};

use super::comparison::{PackedComparison, ShaderMember};

/// No shader reader gives a type with more array levels than this.
const MOST_LEVELS: usize = 32;

impl PackedComparison {
    /// The first difference inside the struct's own field number `field`. A field with no member
    /// has none here, since the derive has dealt with it.
    pub(super) const fn compare_field(&self, field: usize) -> Option<Text> {
        let Some(member) = self.partners[field] else { return None };
        let inherits_row_major = false;
        self.compare(
            &self.bytes.rust.members()[field],
            self.member(member),
            inherits_row_major,
            &mut Text::new(),
        )
    }

    /// The first difference between the field `rust` and `member`. `inherits_row_major` is the
    /// major axis of a field that states none. `path` leads to the field's struct, and is left as
    /// it was if there is no difference.
    const fn compare(
        &self,
        rust: &Member,
        member: ShaderMember,
        inherits_row_major: bool,
        path: &mut Text,
    ) -> Option<Text> {
        let has_same_shape = self.same_shape(rust.ty, member);
        // A module with no names may also group its members in another way. The comparison by bytes
        // judges such members.
        if self.goes_by_bytes()
            && (member.is_nameless() || !has_same_shape && member.holds_nameless())
        {
            return None;
        }

        let outer_path_len = path.len;
        path.push(&[if outer_path_len == 0 { "" } else { "." }, rust.rust_name]);
        let row_major = if let Some(own) = rust.row_major { own } else { inherits_row_major };
        if !has_same_shape {
            return Some(self.wrong_type(rust, member, path));
        }

        match rust.ty.innermost().kind {
            Kind::Struct { members: fields, .. } => {
                if let Some(difference) = self.compare_structs(fields, member, row_major, path) {
                    return Some(difference);
                }
            }
            Kind::Basic(basic)
                if basic.is_matrix()
                    && self.bytes.packing.is_some()
                    && row_major != member.is_row_major() =>
            {
                let axis = ["column_major", "row_major"];
                let (ours, theirs) = (axis[row_major as usize], axis[!row_major as usize]);
                let mut text = Text::new();
                text.push(&["`", path.as_str(), "` is ", ours, " in Rust, but ", theirs, " at "]);
                text.push(&[member.says(Column::Location), ": add `#[ubo(", theirs, ")]`"]);
                text.push(&[", or change the shader"]);
                return Some(text);
            }
            _ => {}
        }

        path.len = outer_path_len;
        None
    }

    /// Whether array lengths and basic types agree. Any two structs agree here, since
    /// `compare_structs` looks inside them.
    const fn same_shape(&self, rust: &Type, member: ShaderMember) -> bool {
        match (rust.kind, member.form()) {
            (Kind::Basic(ours), Form::Basic(theirs, _)) => self.language.matches(ours, theirs),
            (Kind::Struct { .. }, Form::Struct { .. }) => true,
            (Kind::Array(element, len), Form::Array { element: inner, len: theirs, .. }) => {
                let fits = match (len.declared(), theirs) {
                    (Some(ours), Some(theirs)) => {
                        ours == theirs
                            || ours == ANY_LENGTH
                            || self.bytes.allow_inactive && ours > theirs
                    }
                    (ours, theirs) => ours.is_none() && theirs.is_none(),
                };
                fits && self.same_shape(element, member.at(inner))
            }
            (Kind::Array(..), Form::Basic(matrix, _)) => {
                // An array of vectors may stand for a matrix's columns. But if the matrix is
                // row-major, constant offsets would put the columns where the shader reads rows.
                rust.lists_columns_of(matrix) && !(member.is_row_major() && self.has_offsets())
            }
            _ => false,
        }
    }

    /// The first difference between the `fields` of a nested struct and the members of `holder`.
    const fn compare_structs(
        &self,
        fields: &[Member],
        holder: ShaderMember,
        row_major: bool,
        path: &mut Text,
    ) -> Option<Text> {
        let holds_nameless = self.holds_nameless && holder.holds_nameless();
        let by_bytes = holds_nameless && self.goes_by_bytes();
        let may_lack_members = if holds_nameless { by_bytes } else { self.bytes.allow_inactive };

        // Each field needs a member.
        let mut index = 0;
        while index < fields.len() && !may_lack_members {
            if holder.find_member(fields, index).is_none() {
                return Some(no_member(&fields[index], holder, path));
            }
            index += 1;
        }

        // Each member needs a field, in the same order where that matters, and of its type.
        let is_ordered = self.is_ordered && !self.bytes.rust.has_open_lists();
        let (mut index, mut previous) = (0, 0);
        while index < holder.len() {
            let member = holder.member(index);
            if by_bytes && member.is_nameless() {
                index += 1;
                continue;
            }
            let Some(field) = holder.find_field(fields, index) else {
                let mut text = Text::new();
                text.push(&["`", path.as_str(), "` has no field for ", member.says(Column::Label)]);
                text.push(&[": add one to its struct"]);
                return Some(text);
            };
            if field < previous && is_ordered {
                let mut text = Text::new();
                text.push(&["`", path.as_str(), ".", fields[field].rust_name, "` comes before `"]);
                text.push(&[fields[previous].rust_name, "` in Rust, but after it at "]);
                text.push(&[
                    member.says(Column::Location),
                    ": put the fields in the shader's order",
                ]);
                return Some(text);
            }
            if let Some(difference) = self.compare(&fields[field], member, row_major, path) {
                return Some(difference);
            }
            (index, previous) = (index + 1, field);
        }
        None
    }

    /// The error for a field whose type or array lengths are not those of `member`.
    const fn wrong_type(&self, rust: &Member, member: ShaderMember, path: &Text) -> Text {
        // The cure needs the member's length at each array level, outermost first.
        let (mut lengths, mut levels, mut form) = ([None; MOST_LEVELS], 0, member.form());
        while let (Form::Array { element, len, .. }, ..MOST_LEVELS) = (form, levels) {
            lengths[levels] = len;
            (levels, form) = (levels + 1, member.at(element).form());
        }

        let mut text = Text::new();
        text.push(&["`", path.as_str(), "` is `"]).type_name(rust.ty, self.language);
        text.push(&["` in Rust, but `", member.says(Column::Type), "` at "]);
        text.push(&[member.says(Column::Location), ": "]);
        let lengths = lengths.split_at(levels).0;
        text.offer_specialize_for(member.says(Column::SpecializedBy), rust.ty, lengths);
        text.cure(rust.ty, lengths, member.basic());
        text
    }
}

/// The error for a field that the shader's struct `holder` has no member for. It lists the members
/// that there are.
const fn no_member(field: &Member, holder: ShaderMember, path: &Text) -> Text {
    const MOST_LISTED: usize = 32;
    let mut text = Text::new();
    text.push(&["`", path.as_str(), ".", field.rust_name, "` has no member `", field.name]);
    text.push(&["` in the struct used at ", holder.says(Column::Location), ", which has"]);
    let mut index = 0;
    while index < holder.len() && index < MOST_LISTED {
        let name = holder.member(index).says(Column::Name);
        text.push(&[if index == 0 { " `" } else { ", `" }, name, "`"]);
        index += 1;
    }
    let is_leftover = is_padding(field.name) || matches!(field.name.as_bytes(), [b'_', ..]);
    text.push(&[": ", if is_leftover { Member::LEFTOVER_PADDING } else { "" }]);
    text.push(&["add it there, or `rename` or `skip` the field"]);
    text
}
