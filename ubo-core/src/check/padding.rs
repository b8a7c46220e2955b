//! Finds a padding field that was left over from a struct that was padded by hand. If it gets a gap
//! before it, it fills no gap, and only moves the fields after it.

use ubo_layout::{Member, Rules, Text, Type};

/// Fails if member `index` of the struct `ty` is a padding field with a gap before it.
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
    let end = placer.end;
    let offset = placer.next(&members[index]);
    if offset != end {
        let Member { name, rust_name, .. } = members[index];
        let mut text = Text::new();
        text.push(&[
            "`",
            rust_name,
            "` in `",
            ty.name(),
            "` is named like padding, but it starts at ",
        ]);
        text.number(offset).push(&[" and not at "]).number(end).push(&[
            ", so it moves what follows it: remove it, since ubo adds all padding. If the shader \
             has this member, say so with `#[ubo(rename = \"",
            name,
            "\")]`",
        ]);
        text.fail()
    }
}

/// Checks the padding fields of the structs inside `ty`. Only a block knows their rules.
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
