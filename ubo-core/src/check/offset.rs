//! Checks `#[ubo(offset = ...)]`.

use ubo_layout::{Rules, Text, Type, round_up};

/// For each of the block's `N` members, where the one before it ends. Working these out once keeps
/// the checks of all members linear.
pub const fn ends<const N: usize>(block: &Type, rules: Rules) -> [usize; N] {
    let mut ends = [0; N];
    let mut placer = rules.placer();
    let mut index = 0;
    while index < N {
        ends[index] = placer.end;
        placer.next(&block.members()[index]);
        index += 1;
    }
    ends
}

/// Fails if the `offset` of the block's member `index` is one that GLSL refuses.
#[track_caller]
pub const fn check_offset(block: &Type, ends: &[usize], index: usize, rules: Rules) {
    let members = block.members();
    let member = &members[index];
    let Some(offset) = member.offset else { return };
    let end = ends[index];
    let align = rules.inside(member).extent(member.ty).align;
    if offset >= end && offset % align == 0 {
        return;
    }
    let mut text = Text::new();
    text.push(&["`offset = "]).number(offset);
    if offset < end {
        text.push(&["` overlaps `", members[index - 1].rust_name, "`, which ends at "]).number(end);
        text.push(&[": use "]).number(round_up(end, align)).push(&[" or more"]).fail();
    }
    text.push(&["` is misaligned: `"]).type_name(member.ty, ubo_layout::Language::Glsl);
    text.push(&["` starts at a multiple of "]).number(align);
    text.push(&[", such as "]).number(round_up(offset, align)).fail();
}
