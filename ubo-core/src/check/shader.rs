//! Compares a derived struct with a block that was read from a shader. The macro has already
//! paired the block's own members by name; types, nested structs and offsets are only known here.

use super::bytes::{ByteComparison, SwapSlot};
use super::comparison::{Comparison, ShaderMember, find_field, find_member};
use super::misplaced;
use ubo_layout::{ANY_LENGTH, Kind, Member, Text, Type};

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
        if let Some(member) = self.partners[field] {
            if let Some(difference) =
                self.compare(&self.rust.members()[field], member, false, &mut Text::new())
            {
                difference.fail();
            }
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
            if first.types_agree() && !(by_offsets && misplaced::first(first).is_some()) {
                return first;
            }
            rest = others;
        }
        if by_offsets { Comparison::pick(comparisons, false) } else { comparisons[0] }
    }

    const fn types_agree(&self) -> bool {
        let mut index = 0;
        while index < self.partners.len() {
            if let Some(member) = self.partners[index] {
                let field = &self.rust.members()[index];
                if self.compare(field, member, false, &mut Text::new()).is_some() {
                    return false;
                }
            }
            index += 1;
        }
        true
    }

    /// The first field that is somewhere else than its member. It is `usize::MAX` if there is none,
    /// and also if a field differs in another way, since that would move those after it.
    pub const fn first_misplaced(&self) -> usize {
        if !self.types_agree() {
            return usize::MAX;
        }
        match misplaced::first(self) {
            Some((field, _)) => field,
            None => usize::MAX,
        }
    }

    /// Fails if any field is somewhere else than its member.
    #[track_caller]
    pub const fn check_places(&self) {
        if let Some((_, difference)) = misplaced::first(self) {
            difference.fail();
        }
    }

    const fn compare(
        &self,
        rust: &Member,
        member: &ShaderMember,
        inherited: bool,
        path: &mut Text,
    ) -> Option<Text> {
        let has_outline = self.same_outline(rust.ty, member, 0);
        let is_left_to_bytes = member.is_nameless || member.holds_nameless && !has_outline;
        if is_left_to_bytes && self.goes_by_bytes() {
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
                if basic.is_matrix() && self.rules.is_some() && row_major != member.row_major =>
            {
                let axis = ["column_major", "row_major"];
                let theirs = axis[member.row_major as usize];
                let mut text = Text::new();
                text.push(&[
                    "`",
                    path.as_str(),
                    "` is ",
                    axis[row_major as usize],
                    " in Rust, but ",
                    theirs,
                    " at ",
                ]);
                text.push(&[member.location, ": add `#[ubo(", theirs, ")]`, or change the shader"]);
                return Some(text);
            }
            _ => {}
        }
        path.len = outer;
        None
    }

    /// Whether array lengths from `level` on and basic types agree, without looking into structs.
    const fn same_outline(&self, rust: &Type, member: &ShaderMember, level: usize) -> bool {
        match (rust.kind, member.basic, level < member.lengths.len()) {
            (Kind::Basic(ours), Some(theirs), false) => self.language.matches(ours, theirs),
            (Kind::Struct { .. }, None, false) => true,
            (Kind::Array(element, len), _, true) => {
                let fits = match (len.declared(), member.lengths[level]) {
                    (Some(ours), Some(theirs)) => {
                        ours == theirs || ours == ANY_LENGTH || self.allow_inactive && ours > theirs
                    }
                    (ours, theirs) => ours.is_none() && theirs.is_none(),
                };
                fits && self.same_outline(element, member, level + 1)
            }
            _ => false,
        }
    }

    const fn compare_structs(
        &self,
        fields: &[Member],
        holder: &ShaderMember,
        row_major: bool,
        path: &mut Text,
    ) -> Option<Text> {
        let members = holder.members;
        let by_bytes = holder.holds_nameless && self.goes_by_bytes();
        let may_lack_members = if holder.holds_nameless { by_bytes } else { self.allow_inactive };
        let mut index = 0;
        while index < fields.len() && !may_lack_members {
            if find_member(holder, fields, index).is_none() {
                return Some(no_member(&fields[index], holder, path));
            }
            index += 1;
        }
        let mut index = 0;
        let mut previous = 0;
        while index < members.len() {
            let member = &members[index];
            if member.is_nameless && by_bytes {
                index += 1;
                continue;
            }
            let Some(field) = find_field(fields, holder, index) else {
                let mut text = Text::new();
                text.push(&[
                    "`",
                    path.as_str(),
                    "` has no field for `",
                    member.declaration,
                    "` at ",
                    member.location,
                    ": add one to its struct",
                ]);
                return Some(text);
            };
            if field < previous && self.is_ordered {
                let mut text = Text::new();
                text.push(&[
                    "`",
                    path.as_str(),
                    ".",
                    fields[field].rust_name,
                    "` comes before `",
                    fields[previous].rust_name,
                ]);
                text.push(&[
                    "` in Rust, but after it at ",
                    member.location,
                    ": put the fields in the shader's order",
                ]);
                return Some(text);
            }
            if let Some(difference) = self.compare(&fields[field], member, row_major, path) {
                return Some(difference);
            }
            index += 1;
            previous = field;
        }
        None
    }

    const fn wrong_type(&self, rust: &Member, member: &ShaderMember, path: &Text) -> Text {
        let mut text = Text::new();
        text.push(&["`", path.as_str(), "` is `"]).type_name(rust.ty, self.language);
        text.push(&["` in Rust, but `", member.type_name, "` at ", member.location, ": "]).cure(
            rust.ty,
            member.lengths,
            member.basic,
        );
        if !member.specialized_by.is_empty() {
            text.push(&[
                ". Its length follows a specialization constant, which `specialize(",
                member.specialized_by,
                " = ...)` sets",
            ]);
        }
        text
    }
}

const fn no_member(field: &Member, holder: &ShaderMember, path: &Text) -> Text {
    let mut text = Text::new();
    text.push(&["`", path.as_str(), ".", field.rust_name, "` has no member `", field.name]);
    text.push(&["` in the struct used at ", holder.location, ", which has"]);
    let mut index = 0;
    while index < holder.members.len() && index < 32 {
        text.push(&[if index == 0 { " `" } else { ", `" }, holder.members[index].name, "`"]);
        index += 1;
    }
    text.push(&[": add it there, or `rename` or `skip` the field"]);
    text
}
