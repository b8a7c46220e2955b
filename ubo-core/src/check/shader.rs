//! Compares a derived struct with a block that was read from a shader. The macro has already
//! paired the block's own members by name; types, nested structs and offsets are only known here.

use ubo_layout::{ANY_LENGTH, Column, Form, Kind, Member, Text, Type, is_padding};

use super::bytes::{ByteComparison, Difference, SwapSlot};
use super::comparison::{Comparison, ShaderMember};

/// No reader gives a type with more array levels.
const MOST_LEVELS: usize = 32;

/// Fails with a message that the macro wrote, on a condition that only the compiler knows.
#[track_caller]
pub const fn require(holds: bool, message: &str) {
    assert!(holds, "{}", message);
}

/// Fails unless a packed struct, which has a block of its own, is right as an array's element too.
#[track_caller]
pub const fn check_element(bytes: &ByteComparison) {
    if bytes.rust.has_open_lists() {
        return;
    }
    if let Some(difference) = bytes.difference(&mut [SwapSlot::EMPTY]) {
        difference.text.fail();
    }
}

impl Comparison {
    /// Fails at the first difference in type, name or order inside the struct's member `field`.
    #[track_caller]
    pub const fn check(&self, field: usize) {
        if let Some(difference) = self.compare_field(field) {
            difference.fail();
        }
    }

    /// The first of `comparisons` whose types agree, and `by_offsets`, whose offsets do too.
    /// Failing that, the first whose types agree, or else the very first.
    pub const fn pick(
        comparisons: &[&'static Comparison],
        by_offsets: bool,
    ) -> &'static Comparison {
        let mut rest = comparisons;
        while let [first, others @ ..] = rest {
            if first.types_agree() && !(by_offsets && first.misplaced().is_some()) {
                return first;
            }
            rest = others;
        }
        if by_offsets { Comparison::pick(comparisons, false) } else { comparisons[0] }
    }

    const fn types_agree(&self) -> bool {
        let mut index = 0;
        while index < self.partners.len() && self.compare_field(index).is_none() {
            index += 1;
        }
        index == self.partners.len()
    }

    /// The first field that is somewhere else than its member. It is `usize::MAX` if there is none,
    /// and also if a field differs in another way, since that would move those after it.
    pub const fn first_misplaced(&self) -> usize {
        match self.misplaced() {
            Some(difference) if self.types_agree() => difference.field,
            _ => usize::MAX,
        }
    }

    /// Fails if any field is somewhere else than its member.
    #[track_caller]
    pub const fn check_places(&self) {
        if let Some(difference) = self.misplaced() {
            difference.text.fail();
        }
    }

    const fn misplaced(&self) -> Option<Difference> {
        if !self.has_offsets() {
            return None;
        }
        match self.bytes.difference(&mut [SwapSlot::EMPTY]) {
            None => self.count_past_array(),
            difference => difference,
        }
    }

    /// With `allow_inactive` a list may be shorter in the shader, and constant code knows no
    /// shorter length than `max` to cut its count to.
    const fn count_past_array(&self) -> Option<Difference> {
        let (fields, mut field) = (self.bytes.rust.members(), 0);
        while field < fields.len() && self.bytes.allow_inactive {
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

    const fn compare_field(&self, field: usize) -> Option<Text> {
        let Some(member) = self.partners[field] else { return None };
        self.compare(
            &self.bytes.rust.members()[field],
            self.member(member),
            false,
            &mut Text::new(),
        )
    }

    const fn compare(
        &self,
        rust: &Member,
        member: ShaderMember,
        inherited: bool,
        path: &mut Text,
    ) -> Option<Text> {
        let has_outline = self.same_outline(rust.ty, member);
        if self.goes_by_bytes() && (member.is_nameless() || !has_outline && member.holds_nameless())
        {
            return None;
        }
        let outer = path.len;
        path.push(&[if outer == 0 { "" } else { "." }, rust.rust_name]);
        let row_major = if let Some(own) = rust.row_major { own } else { inherited };
        if !has_outline {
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
        path.len = outer;
        None
    }

    /// Whether array lengths and basic types agree, without looking into structs.
    const fn same_outline(&self, rust: &Type, member: ShaderMember) -> bool {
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
                fits && self.same_outline(element, member.at(inner))
            }
            (Kind::Array(..), Form::Basic(matrix, _)) => {
                // Constant offsets would put the columns where the shader reads rows.
                rust.lists_columns_of(matrix) && !(member.is_row_major() && self.has_offsets())
            }
            _ => false,
        }
    }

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
        let mut index = 0;
        while index < fields.len() && !may_lack_members {
            if holder.find_member(fields, index).is_none() {
                return Some(no_member(&fields[index], holder, path));
            }
            index += 1;
        }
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

    const fn wrong_type(&self, rust: &Member, member: ShaderMember, path: &Text) -> Text {
        let (mut lengths, mut levels, mut form) = ([None; MOST_LEVELS], 0, member.form());
        while let (Form::Array { element, len, .. }, ..MOST_LEVELS) = (form, levels) {
            lengths[levels] = len;
            (levels, form) = (levels + 1, member.at(element).form());
        }
        let mut text = Text::new();
        text.push(&["`", path.as_str(), "` is `"]).type_name(rust.ty, self.language);
        text.push(&["` in Rust, but `", member.says(Column::Type), "` at "]);
        text.push(&[member.says(Column::Location), ": "]);
        text.cure(rust.ty, lengths.split_at(levels).0, member.basic());
        let constant = member.says(Column::SpecializedBy);
        if !constant.is_empty() {
            text.push(&[". Its length follows a specialization constant, which `specialize("]);
            text.push(&[constant, " = ...)` sets"]);
        }
        text
    }
}

/// The error if `field` `has_count` and is longer than `member`, or if that goes for a list inside.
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
