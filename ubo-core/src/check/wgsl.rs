//! Checks a block with `layout = "wgsl"` against what WGSL allows.
//!
//! wgpu's GL back end ignores `@size` and `@align`, and reads a uniform as std140. So each cure
//! here puts members only where std140 does.

use ubo_layout::{Kind, Language, Member, Rules, Text, Type, round_up};

const RULES: Rules = Rules::WGSL;

/// Where each of the block's `N` members starts. Working these out once keeps the checks linear.
pub const fn wgsl_offsets<const N: usize>(block: &Type) -> [usize; N] {
    let mut offsets = [0; N];
    let mut placer = RULES.placer();
    let mut index = 0;
    while index < N {
        offsets[index] = placer.next(&block.members()[index]);
        index += 1;
    }
    offsets
}

/// Fails at the first thing in the block's member `index` that WGSL refuses.
#[track_caller]
pub const fn check_wgsl_member(block: &Type, offsets: &[usize], index: usize, is_uniform: bool) {
    let next = if index + 1 < offsets.len() { Some(offsets[index + 1]) } else { None };
    let position = Position { offset: offsets[index], next, previous: None };
    check(&block.members()[index], position, is_uniform, &mut Text::new());
}

/// Where a member is in its struct.
#[derive(Clone, Copy)]
struct Position {
    offset: usize,
    next: Option<usize>,
    /// Inside a `GlslStruct`, the field before it and that field's offset.
    previous: Option<(&'static str, usize)>,
}

#[track_caller]
const fn check(member: &Member, position: Position, is_uniform: bool, path: &mut Text) {
    let outer = path.len;
    path.push(&[if outer == 0 { "" } else { "." }, member.rust_name]);
    let mut members = member.ty.innermost().members();
    let mut placer = RULES.placer();
    let mut previous = None;
    while let [inner, rest @ ..] = members {
        let offset = placer.next(inner);
        let next = match rest {
            [next, ..] => Some({ placer }.next(next)),
            [] => None,
        };
        check(inner, Position { offset, next, previous }, is_uniform, path);
        previous = Some((inner.rust_name, offset));
        members = rest;
    }
    check_options(member, path);
    if is_uniform {
        check_uniform(member, position, path);
    }
    path.len = outer;
}

/// As in "`lights` (`array<Light, 4>`)".
const fn subject(member: &Member, path: &Text) -> Text {
    let mut text = Text::new();
    text.push(&["`", path.as_str(), "` (`"]).type_name(member.ty, Language::Wgsl).push(&["`) "]);
    text
}

#[track_caller]
const fn check_options(member: &Member, path: &Text) {
    let extent = RULES.extent(member.ty);
    if let Some(true) = member.row_major {
        subject(member, path)
            .push(&["is `row_major`, which WGSL lacks: remove that, and transpose the value"])
            .fail();
    }
    if member.size > 0 && member.ty.is_tail() {
        subject(member, path)
            .push(&["has a run-time length, so it takes no `@size`: remove `size`"])
            .fail();
    }
    if member.size > 0 && member.size < extent.size {
        subject(member, path)
            .push(&["takes "])
            .number(extent.size)
            .push(&[" bytes, more than its `@size`: remove `size`"])
            .fail();
    }
    if member.align > 1 && member.align < extent.align {
        subject(member, path)
            .push(&["starts at a multiple of "])
            .number(extent.align)
            .push(&[", more than its `@align`: remove `align`"])
            .fail();
    }
}

/// The constraints of the `uniform` address space. WGSL never pads for them.
#[track_caller]
const fn check_uniform(
    member: &Member,
    Position { offset, next, previous }: Position,
    path: &Text,
) {
    let mut ty = member.ty;
    while let Kind::Array(element, _) = ty.kind {
        ty = element;
        let stride = RULES.stride(element);
        if stride % 16 == 0 || matches!(element.kind, Kind::Array(..)) {
            continue;
        }
        let mut text = subject(member, path);
        text.push(&["has elements "])
            .number(stride)
            .push(&[" bytes apart, but a WGSL uniform needs a multiple of 16: "]);
        match element.members() {
            [.., last] => {
                let size = if last.size > 0 { last.size } else { RULES.extent(last.ty).size };
                let padding = round_up(stride, 16) - RULES.unpadded_size(element);
                text.push(&["put `#[ubo(size = "]).number(size + padding).push(&[
                    ")]` on `",
                    element.name(),
                    ".",
                    last.rust_name,
                    "`, and that `@size` in the shader",
                ])
            }
            [] if matches!(element.as_basic(), Some(basic) if basic.is_matrix()) => {
                text.push(&["use `vec4` elements"])
            }
            [] => text
                .push(&[
                    "use `vec4` elements, or a `GlslStruct` whose one field has `#[ubo(size = ",
                ])
                .number(round_up(stride, 16))
                .push(&[")]`"]),
        };
        text.push(&[", or derive `StorageBlock`"]).fail();
    }
    if member.ty.as_basic().is_some() {
        return;
    }
    if offset % 16 != 0 {
        let mut text = subject(member, path);
        text.push(&["is at offset "])
            .number(offset)
            .push(&[", but a WGSL uniform needs a multiple of 16 for a struct or an array: "]);
        match previous {
            None => text.push(&["add `#[ubo(align = 16)]`, and `@align(16)` in the shader"]),
            Some((name, start)) => text
                .push(&["put `#[ubo(size = "])
                .number(round_up(offset, 16) - start)
                .push(&[")]` on `", name, "`, and that `@size` in the shader"]),
        }
        .fail();
    }
    let needed = round_up(RULES.extent(member.ty).size, 16);
    if matches!(next, Some(next) if next - offset < needed) {
        subject(member, path)
            .push(&["needs "])
            .number(needed)
            .push(&[" bytes before the next member in a WGSL uniform: add `#[ubo(size = "])
            .number(needed)
            .push(&[")]`, and that `@size` in the shader"])
            .fail();
    }
}
