//! Compares a derived struct with a block that was read from a shader. The macro has already
//! paired the block's own members by name; types and nested structs are only known here.

use crate::model::{Kind, Member, Rules, Text, Type, same_text};

/// More array levels than the shader reader accepts.
const MAX_LEVELS: usize = 64;

/// A struct, and the shader's block that it should match.
pub struct Comparison {
    pub rust: &'static Type,
    pub glsl: &'static Type,
    /// `None` if the driver picks the offsets, so that order and major axis do not matter.
    pub rules: Option<Rules>,
    pub allow_inactive: bool,
    /// What `ends` gives for each side.
    pub rust_ends: &'static [usize],
    pub glsl_ends: &'static [usize],
}

impl Comparison {
    /// Fails at the first difference between the struct's member `field` and the block's `member`.
    #[track_caller]
    pub const fn check(&self, field: usize, member: usize) {
        let rust = &self.rust.members()[field];
        let glsl = &self.glsl.members()[member];
        self.compare(rust, glsl, (false, false), &mut Text::new());
        if let Some(rules) = self.rules {
            if rust.offset.is_some() || glsl.offset.is_some() || rust.align != glsl.align {
                self.compare_offsets(field, member, rules);
            }
        }
    }

    /// Fails if what the shader lacks moves anything that it has.
    #[track_caller]
    pub const fn check_nothing_moved(&self) {
        if let Some(rules) = self.rules {
            nothing_moved(self.rust, self.glsl, rules);
        }
    }

    #[track_caller]
    const fn compare(
        &self,
        rust: &Member,
        glsl: &Member,
        inherited: (bool, bool),
        path: &mut Text,
    ) {
        let outer = path.len;
        path.push(&[if outer == 0 { "" } else { "." }, rust.rust_name]);
        let row_major = (
            if let Some(own) = rust.row_major { own } else { inherited.0 },
            if let Some(own) = glsl.row_major { own } else { inherited.1 },
        );
        if !self.same_outline(rust.ty, glsl.ty) {
            wrong_type(rust, glsl, path);
        }
        match (rust.ty.innermost().kind, glsl.ty.innermost().kind) {
            (Kind::Struct { members: fields, .. }, Kind::Struct { members, .. }) => {
                self.compare_structs(fields, members, glsl.location, row_major, path);
            }
            (Kind::Basic(basic), _)
                if basic.is_matrix() && self.rules.is_some() && row_major.0 != row_major.1 =>
            {
                let axis = ["column_major", "row_major"];
                let ours = axis[row_major.0 as usize];
                let theirs = axis[row_major.1 as usize];
                Text::new()
                    .push(&["`", path.as_str(), "` is ", ours, " in Rust, but ", theirs, " at "])
                    .push(&[glsl.location, ": add `#[ubo(", theirs, ")]`, or change the shader"])
                    .fail();
            }
            _ => {}
        }
        path.len = outer;
    }

    /// Whether array lengths and basic types agree, without looking into structs.
    const fn same_outline(&self, rust: &Type, glsl: &Type) -> bool {
        match (rust.kind, glsl.kind) {
            (Kind::Basic(a), Kind::Basic(b)) => a.is(b),
            (Kind::Array(a, ours), Kind::Array(b, theirs)) => {
                let fits = match (ours.declared(), theirs.declared()) {
                    (Some(ours), Some(theirs)) => {
                        ours == theirs || self.allow_inactive && ours > theirs
                    }
                    (ours, theirs) => ours.is_none() && theirs.is_none(),
                };
                fits && self.same_outline(a, b)
            }
            (Kind::Struct { .. }, Kind::Struct { .. }) => true,
            _ => false,
        }
    }

    #[track_caller]
    const fn compare_structs(
        &self,
        fields: &[Member],
        members: &[Member],
        location: &str,
        row_major: (bool, bool),
        path: &mut Text,
    ) {
        let mut index = 0;
        while index < fields.len() && !self.allow_inactive {
            let field = &fields[index];
            if find(members, field.name, index).is_none() {
                let mut text = Text::new();
                text.push(&[
                    "`",
                    path.as_str(),
                    ".",
                    field.rust_name,
                    "` has no member `",
                    field.name,
                ]);
                text.push(&["` in the struct used at ", location, ", which has"]);
                index = 0;
                while index < members.len() {
                    text.push(&[if index == 0 { " `" } else { ", `" }, members[index].name, "`"]);
                    index += 1;
                }
                text.push(&[": add it there, or `rename` or `skip` the field"]).fail();
            }
            index += 1;
        }
        let mut index = 0;
        let mut previous = 0;
        while index < members.len() {
            let member = &members[index];
            let Some(field) = find(fields, member.name, index) else {
                Text::new()
                    .push(&["`", path.as_str(), "` has no field for `"])
                    .type_name(member.ty, crate::model::Language::Glsl)
                    .push(&[" ", member.name, "` at ", member.location, ": add one to its struct"])
                    .fail();
            };
            if field < previous && self.rules.is_some() {
                Text::new()
                    .push(&["`", path.as_str(), ".", fields[field].rust_name, "` comes before `"])
                    .push(&[
                        fields[previous].rust_name,
                        "` in Rust, but after it at ",
                        member.location,
                    ])
                    .push(&[": put the fields in the shader's order"])
                    .fail();
            }
            self.compare(&fields[field], member, row_major, path);
            index = index + 1;
            previous = field;
        }
    }

    /// Blames a field only for its own `offset` and `align`, not for what moved before it.
    #[track_caller]
    const fn compare_offsets(&self, field: usize, member: usize, rules: Rules) {
        let rust = &self.rust.members()[field];
        let glsl = &self.glsl.members()[member];
        let mut our_placer = rules.placer();
        let mut placer = rules.placer();
        our_placer.end = self.rust_ends[field];
        placer.end = self.glsl_ends[member];
        let ours = our_placer.next(rust);
        let theirs = { placer }.next(glsl);
        let extent = rules.inside(glsl).extent(glsl.ty);
        if ours != theirs && placer.place(extent, rust.offset, rust.align) != theirs {
            let mut text = Text::new();
            text.push(&["`", rust.rust_name, "` is at offset "]).number(ours);
            text.push(&[" in Rust, but at "]).number(theirs).push(&[" at ", glsl.location]);
            match (glsl.offset, glsl.align) {
                (None, 1) => text.push(&[": remove the field's `offset` and `align`"]),
                (None, align) => text.push(&[": use `#[ubo(align = "]).number(align).push(&[")]`"]),
                _ => text.push(&[": use `#[ubo(offset = "]).number(theirs).push(&[")]`"]),
            };
            text.push(&[", or change the shader"]).fail();
        }
    }
}

/// Fails with a message that the macro wrote, on a condition that only the compiler knows.
#[track_caller]
pub const fn require(holds: bool, message: &str) {
    assert!(holds, "{}", message);
}

#[track_caller]
const fn wrong_type(rust: &Member, glsl: &Member, path: &Text) -> ! {
    let mut lengths = [None; MAX_LEVELS];
    let mut levels = 0;
    let mut inner = glsl.ty;
    while let Kind::Array(element, len) = inner.kind {
        lengths[levels] = len.declared();
        levels = levels + 1;
        inner = element;
    }
    Text::new()
        .push(&["`", path.as_str(), "` is `"])
        .type_name(rust.ty, crate::model::Language::Glsl)
        .push(&["` in Rust, but `"])
        .type_name(glsl.ty, crate::model::Language::Glsl)
        .push(&["` at ", glsl.location, ": "])
        .cure(rust.ty, lengths.split_at(levels).0, inner.as_basic())
        .fail()
}

#[track_caller]
const fn nothing_moved(rust: &Type, glsl: &Type, rules: Rules) {
    let fields = rust.members();
    let members = glsl.members();
    let mut ours = rules.placer();
    let mut theirs = rules.placer();
    let mut field = 0;
    let mut index = 0;
    while field < fields.len() && index < members.len() {
        let rust = &fields[field];
        let glsl = &members[index];
        let offset = ours.next(rust);
        field += 1;
        if !same_text(rust.name, glsl.name) {
            continue;
        }
        let inside = rules.inside(glsl);
        if offset != theirs.next(glsl) || !same_strides(rust.ty, glsl.ty, inside) {
            Text::new()
                .push(&["what the shader leaves out moves `", glsl.name, "` at ", glsl.location])
                .push(&[" from its constant offset: move the optional parts to the end"])
                .push(&[", or write through `bind_layout`"])
                .fail();
        }
        if let Some(list) = rust.len_of {
            count_stays_inside(&fields[list], members);
        }
        nothing_moved(rust.ty.innermost(), glsl.ty.innermost(), inside);
        index += 1;
    }
}

/// Constant code knows no shorter length than `max` to cut a count to.
#[track_caller]
const fn count_stays_inside(list: &Member, members: &[Member]) {
    let Some(index) = find(members, list.name, 0) else { return };
    if let (Kind::Array(_, ours), Kind::Array(_, theirs)) = (list.ty.kind, members[index].ty.kind) {
        if matches!((ours.declared(), theirs.declared()), (Some(ours), Some(theirs)) if ours > theirs)
        {
            Text::new()
                .push(&["`", list.name, "` is shorter at ", members[index].location])
                .push(&[" than its `max`, so its count could send the shader out of bounds"])
                .push(&[": give them one length, or write through `bind_layout`"])
                .fail();
        }
    }
}

const fn same_strides(rust: &Type, glsl: &Type, rules: Rules) -> bool {
    match (rust.kind, glsl.kind) {
        (Kind::Array(a, _), Kind::Array(b, len)) => {
            (matches!(len.declared(), Some(1)) || rules.stride(a) == rules.stride(b))
                && same_strides(a, b, rules)
        }
        _ => true,
    }
}

/// Looks at `likely` first, so that structs that agree are compared in linear time.
const fn find(members: &[Member], name: &str, likely: usize) -> Option<usize> {
    let mut step = 0;
    while step < members.len() {
        let index = (likely + step) % members.len();
        if same_text(members[index].name, name) {
            return Some(index);
        }
        step += 1;
    }
    None
}
