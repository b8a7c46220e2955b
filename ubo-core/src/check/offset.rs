//! Checks `#[ubo(offset = ...)]`.

use crate::describe::Type;
use crate::rules::{Rules, round_up};
use crate::text::Text;

/// Fails if the `offset` of the block's member `index` is one that GLSL refuses.
#[track_caller]
pub const fn check_offset(block: &Type, index: usize, rules: Rules) {
    let members = block.members();
    let member = &members[index];
    let Some(offset) = member.offset else { return };
    let end = rules.after(members, index).end;
    let align = rules.inside(member).extent(member.ty).align;
    let mut text = Text::new();
    text.push(&["`offset = "]).number(offset);
    if offset < end {
        text.push(&["` overlaps `", members[index - 1].rust_name, "`, which ends at "]).number(end);
        text.push(&[": use "]).number(round_up(end, align)).push(&[" or more"]).fail();
    }
    if offset % align != 0 {
        text.push(&["` is misaligned: `"]).glsl_type(member.ty);
        text.push(&["` starts at a multiple of "]).number(align);
        text.push(&[", such as "]).number(round_up(offset, align)).fail();
    }
}
