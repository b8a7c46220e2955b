//! Finds a padding field that is left over from a struct that was once padded by hand.
//!
//! ubo adds all padding itself. A field such as `_pad` does no harm while it fills a gap that the
//! layout has anyway. But if the layout puts a gap before it, it fills none, and only moves the
//! fields after it. In `{ a: f32, _pad: [f32; 3], b: [f32; 4] }` the padding is a `vec3`, so it
//! starts at 16 and not at 4, and pushes `b` from 16 to 32. The functions here make that a compile
//! error.

use ubo_layout::{Member, Rules, Text, Type};

/// Fails if field number `index` of the struct `ty` is named like padding, and `rules` leave a gap
/// before it.
#[track_caller]
pub const fn check_padding(ty: &Type, index: usize, rules: Rules) {
    let members = ty.members();
    if !members[index].is_padding {
        return;
    }

    let mut placer = rules.placer();
    let mut before = members.split_at(index).0;
    while let [member, rest @ ..] = before {
        placer.next(member);
        before = rest;
    }
    let previous_end = placer.end;
    let offset = placer.next(&members[index]);

    if offset != previous_end {
        let Member { name, rust_name, .. } = members[index];
        let mut text = Text::new();
        text.push(&[
            "`",
            rust_name,
            "` in `",
            ty.name(),
            "` is named like padding, but it starts at ",
        ]);
        text.number(offset).push(&[" and not at "]).number(previous_end).push(&[
            ", so it moves what follows it: remove it, since ubo adds all padding. If the shader \
             has this member, say so with `#[ubo(rename = \"",
            name,
            "\")]`",
        ]);
        text.fail()
    }
}

/// Checks the padding fields of all structs that are nested in `ty`. A nested struct cannot check
/// itself, since its rules come from the block that holds it.
#[track_caller]
pub const fn check_inner_padding(ty: &Type, rules: Rules) {
    let mut members = if ty.has_padding_fields() { ty.members() } else { &[] };
    while let [member, rest @ ..] = members {
        let (inner, rules) = (member.ty.innermost(), rules.inside(member));
        let mut index = 0;
        while index < inner.members().len() && inner.has_padding_fields() {
            check_padding(inner, index, rules);
            index += 1;
        }
        check_inner_padding(inner, rules);
        members = rest;
    }
}
