//! Checks, while compiling, that WGSL can declare a block that has `layout = "wgsl"`.
//!
//! The derive writes a constant for each field, which calls [`check_wgsl_member`]. That looks at
//! the field and at everything inside it. It refuses options that WGSL lacks or would reject. In a
//! uniform it also applies WGSL's "Address Space Layout Constraints": an array's stride, and the
//! offset of a struct or an array, must be multiples of 16. WGSL does not pad to meet those, but
//! rejects the shader, so `array<f32, 4>` cannot be in a uniform.
//!
//! wgpu's GL back end ignores `@size` and `@align`, and reads a uniform as std140. So each edit
//! that an error offers here puts members only where std140 does.

use ubo_layout::{Extent, Kind, Language, Member, Rules, Text, Type, round_up};

use super::offset::MemberStart;

const RULES: Rules = Rules::WGSL;

/// What a uniform's array strides, and the offsets of its structs and arrays, are multiples of.
const UNIFORM_ALIGN: usize = 16;

/// Follows each cure that puts `@size` or `@align` in the shader.
const UNLESS_IMPORTED: &str =
    " (in a struct that naga_oil imports, which loses that, add padding members to both instead)";

/// Fails at the first thing in the block's member `index` that WGSL refuses. `starts` has the
/// offsets of all the block's members.
#[track_caller]
pub const fn check_wgsl_member(
    block: &Type,
    starts: &[MemberStart],
    index: usize,
    is_uniform: bool,
) {
    let member = &block.members()[index];
    let path = MemberChain { member, outer: None };
    let extent = check_type(member.ty, is_uniform, &path);
    check_options(&path, extent);
    if is_uniform {
        let offset = starts[index].offset;
        check_uniform_start(&path, offset, None);
        if index + 1 < starts.len() {
            check_uniform_end(&path, extent, starts[index + 1].offset - offset);
        }
    }
}

/// A member, linked to the members that it is inside, so that an error can name them all.
struct MemberChain<'a> {
    member: &'a Member,
    outer: Option<&'a MemberChain<'a>>,
}

impl MemberChain<'_> {
    /// The start of an error about the member, as in "`scene.lights` (`array<Light, 4>`) ".
    const fn subject(&self) -> Text {
        let mut text = Text::new();
        self.write(text.push(&["`"]));
        text.push(&["` (`"]).type_name(self.member.ty, Language::Wgsl).push(&["`) "]);
        text
    }

    /// Appends the fields' names, outermost first, with dots between them.
    const fn write(&self, text: &mut Text) {
        if let Some(outer) = self.outer {
            outer.write(text);
            text.push(&["."]);
        }
        text.push(&[self.member.rust_name]);
    }
}

/// Checks what is inside `ty`, and returns its extent. Each nested member is visited once, since
/// rustc limits the steps of a constant.
#[track_caller]
const fn check_type(ty: &Type, is_uniform: bool, path: &MemberChain<'_>) -> Extent {
    let mut members = match ty.kind {
        Kind::Basic(basic) => return RULES.basic(basic),
        Kind::Array(element, len) => {
            let extent = check_type(element, is_uniform, path);
            if is_uniform {
                check_uniform_stride(path, element, RULES.stride_of(extent));
            }
            return RULES.array(extent, if let Some(len) = len.declared() { len } else { 0 });
        }
        Kind::Struct { members, .. } => members,
    };

    let mut placer = RULES.placer();
    // The member before, with its offset and its extent.
    let mut previous: Option<(&Member, usize, Extent)> = None;
    while let [member, rest @ ..] = members {
        let inner = MemberChain { member, outer: Some(path) };
        let extent = check_type(member.ty, is_uniform, &inner);
        let offset = placer.place_member(extent, member);
        check_options(&inner, extent);
        if let (true, Some((member, start, extent))) = (is_uniform, previous) {
            check_uniform_end(&MemberChain { member, outer: Some(path) }, extent, offset - start);
            check_uniform_start(&inner, offset, Some((member.rust_name, start)));
        }
        previous = Some((member, offset, extent));
        members = rest;
    }
    placer.finish()
}

/// Fails if WGSL would refuse one of the member's options. `extent` is that of its type.
#[track_caller]
const fn check_options(path: &MemberChain<'_>, extent: Extent) {
    let member = path.member;
    if let Some(true) = member.row_major {
        path.subject()
            .push(&["is `row_major`, which WGSL lacks: remove that, and transpose the value"])
            .fail();
    }
    if member.size > 0 && member.ty.is_tail() {
        path.subject()
            .push(&["has a run-time length, so it takes no `@size`: remove `size`"])
            .fail();
    }
    if member.size > 0 && member.size < extent.size {
        path.subject()
            .push(&["takes "])
            .number(extent.size)
            .push(&[" bytes, more than its `@size`: remove `size`"])
            .fail();
    }
    if member.align > 1 && member.align < extent.align {
        path.subject()
            .push(&["starts at a multiple of "])
            .number(extent.align)
            .push(&[", more than its `@align`: remove `align`"])
            .fail();
    }
}

/// Fails unless an array in a uniform has a stride that WGSL allows. An array of arrays is left to
/// the check of its innermost level.
#[track_caller]
const fn check_uniform_stride(path: &MemberChain<'_>, element: &Type, stride: usize) {
    if stride % UNIFORM_ALIGN != 0 && !matches!(element.kind, Kind::Array(..)) {
        let mut text = path.subject();
        text.push(&["has elements "])
            .number(stride)
            .push(&[" bytes apart, but a WGSL uniform needs a multiple of 16: "]);
        match element.members() {
            [.., last] => {
                let size = if last.size > 0 { last.size } else { RULES.extent(last.ty).size };
                let padding = round_up(stride, UNIFORM_ALIGN) - RULES.unpadded_size(element);
                text.push(&["put `#[ubo(size = "]).number(size + padding).push(&[
                    ")]` on `",
                    element.name(),
                    ".",
                    last.rust_name,
                    "`, and that `@size` in the shader",
                    UNLESS_IMPORTED,
                ])
            }
            [] if matches!(element.as_basic(), Some(basic) if basic.is_matrix()) => {
                text.push(&["use `vec4` elements"])
            }
            [] => text
                .push(&[
                    "use `vec4` elements, or a `GlslStruct` whose one field has `#[ubo(size = ",
                ])
                .number(round_up(stride, UNIFORM_ALIGN))
                .push(&[")]`"]),
        };
        text.push(&[", or derive `StorageBlock`"]).fail();
    }
}

/// Fails if a struct or an array in a uniform starts at an `offset` that WGSL refuses. A
/// `GlslStruct`'s fields cannot take `align`, so there the cure goes on `previous`: the name and
/// the offset of the field before.
#[track_caller]
const fn check_uniform_start(
    path: &MemberChain<'_>,
    offset: usize,
    previous: Option<(&str, usize)>,
) {
    if offset % UNIFORM_ALIGN != 0 && path.member.ty.as_basic().is_none() {
        let mut text = path.subject();
        text.push(&["is at offset "])
            .number(offset)
            .push(&[", but a WGSL uniform needs a multiple of 16 for a struct or an array: "]);
        match previous {
            None => text.push(&["add `#[ubo(align = 16)]`, and `@align(16)` in the shader"]),
            Some((name, start)) => text
                .push(&["put `#[ubo(size = "])
                .number(round_up(offset, UNIFORM_ALIGN) - start)
                .push(&[")]` on `", name, "`, and that `@size` in the shader"]),
        }
        .push(&[UNLESS_IMPORTED])
        .fail();
    }
}

/// Fails if the member after a struct or an array in a uniform starts too soon. It starts
/// `distance` bytes after this one does, and WGSL wants this one's size, rounded up to 16.
#[track_caller]
const fn check_uniform_end(path: &MemberChain<'_>, extent: Extent, distance: usize) {
    let needed = round_up(extent.size, UNIFORM_ALIGN);
    if distance < needed && path.member.ty.as_basic().is_none() {
        path.subject()
            .push(&["needs "])
            .number(needed)
            .push(&[" bytes before the next member in a WGSL uniform: add `#[ubo(size = "])
            .number(needed)
            .push(&[")]`, and that `@size` in the shader", UNLESS_IMPORTED])
            .fail();
    }
}
