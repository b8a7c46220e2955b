//! Checks `#[ubo(offset = ...)]` while compiling.
//!
//! GLSL refuses an explicit offset that lies inside the member before it, or that is no multiple of
//! the member's alignment (GLSL 4.60, section 4.4.5). Only the compiler knows the fields' types, so
//! the derive writes a constant for each such field, which calls [`check_offset`]. The error names
//! an offset that would work.

use ubo_layout::{Language, Rules, Text, Type, round_up};

/// Where one of a block's own members starts.
#[derive(Clone, Copy)]
pub struct MemberStart {
    pub(super) offset: usize,
    /// Where the member before it ends, or 0 for the first. Padding lies between this and `offset`.
    previous_end: usize,
}

/// The start of each of the block's `N` members under `rules`. Each member is checked by a constant
/// of its own, so working these out once keeps the checks of all members linear.
pub const fn member_starts<const N: usize>(block: &Type, rules: Rules) -> [MemberStart; N] {
    let mut starts = [MemberStart { offset: 0, previous_end: 0 }; N];
    let mut placer = rules.placer();
    let mut index = 0;
    while index < N {
        starts[index].previous_end = placer.end;
        starts[index].offset = placer.next(&block.members()[index]);
        index += 1;
    }
    starts
}

/// Fails if the `offset` of the block's member `index` is one that GLSL refuses. `starts` is what
/// [`member_starts`] gave.
#[track_caller]
pub const fn check_offset(block: &Type, starts: &[MemberStart], index: usize, rules: Rules) {
    let members = block.members();
    let member = &members[index];
    let Some(offset) = member.offset else { return };
    let previous_end = starts[index].previous_end;
    let align = rules.inside(member).extent(member.ty).align;
    if offset >= previous_end && offset % align == 0 {
        return;
    }

    let mut text = Text::new();
    text.push(&["`offset = "]).number(offset);
    if offset < previous_end {
        text.push(&["` overlaps `", members[index - 1].rust_name, "`, which ends at "])
            .number(previous_end);
        text.push(&[": use "]).number(round_up(previous_end, align)).push(&[" or more"]).fail();
    }
    text.push(&["` is misaligned: `"]).type_name(member.ty, Language::Glsl);
    text.push(&["` starts at a multiple of "]).number(align);
    text.push(&[", such as "]).number(round_up(offset, align)).fail();
}
