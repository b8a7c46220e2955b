//! Compares where a struct's rules put its fields with where a shader has them. Their types match
//! already.

use super::comparison::{Comparison, ShaderMember, find_member};
use ubo_layout::{Kind, Language, Member, Rules, Text};

/// The first field that is somewhere else, and what to say of it.
pub(super) const fn first(comparison: &Comparison) -> Option<(usize, Text)> {
    let Some(rules) = comparison.rules else { return None };
    if comparison.rust.has_open_lists() {
        return None;
    }
    if let Some(bytes) = comparison.bytes {
        let Some(mut difference) = bytes.difference(&mut [super::SwapSlot::EMPTY]) else {
            return None;
        };
        difference.text.push(&[comparison.other_layout]);
        return Some((difference.field, difference.text));
    }
    let fields = comparison.rust.members();
    let mut placer = rules.placer();
    let mut index = 0;
    while index < fields.len() {
        let offset = placer.next(&fields[index]);
        if let Some(member) = comparison.partners[index] {
            if let Some(text) =
                field(comparison, &fields[index], member, offset, rules, &mut Text::new())
            {
                return Some((index, text));
            }
            if let Some(list) = fields[index].len_of {
                if let Some(text) = count_stays_inside(&fields[list], comparison.partners[list]) {
                    return Some((index, text));
                }
            }
        }
        index += 1;
    }
    if let Some(theirs) = comparison.stride {
        let ours = rules.stride(comparison.rust);
        if ours != theirs {
            let mut text = Text::new();
            text.push(&["the struct has a stride of "]).number(ours);
            text.push(&[" in Rust, but "]).number(theirs).push(&[" in the shader: "]);
            text.push(&[
                "give it the shader's padding, `size` and `align`",
                comparison.other_layout,
            ]);
            return Some((fields.len() - 1, text));
        }
    }
    let size = rules.buffer_size(comparison.rust);
    if size >= comparison.needed || comparison.rust.has_tail() {
        return None;
    }
    let mut text = Text::new();
    text.push(&["the struct takes "])
        .number(size)
        .push(&[" bytes, but the shader's block takes "])
        .number(comparison.needed);
    text.push(&[": give the fields the shader's `size` and `align`", comparison.other_layout]);
    Some((fields.len() - 1, text))
}

const fn field(
    comparison: &Comparison,
    rust: &Member,
    member: &ShaderMember,
    offset: usize,
    rules: Rules,
    path: &mut Text,
) -> Option<Text> {
    let outer = path.len;
    path.push(&[if outer == 0 { "" } else { "." }, rust.rust_name]);
    let rules = rules.inside(rust);
    if offset != member.offset {
        return Some(differs(
            comparison,
            member,
            path,
            "is at offset ",
            [offset, member.offset],
            member.options,
        ));
    }
    let mut ty = rust.ty;
    let mut level = 0;
    let mut wrong_stride = None;
    while let Kind::Array(element, _) = ty.kind {
        if rules.stride(element) != member.strides[level]
            && !matches!(member.lengths[level], Some(1))
        {
            wrong_stride = Some([rules.stride(element), member.strides[level]]);
        }
        ty = element;
        level += 1;
    }
    if let Kind::Basic(basic) = ty.kind {
        if rules.matrix_stride(basic) != member.matrix_stride {
            return Some(differs(
                comparison,
                member,
                path,
                "has a column stride of ",
                [rules.matrix_stride(basic), member.matrix_stride],
                "",
            ));
        }
    }
    let fields = ty.members();
    let mut placer = rules.placer();
    let mut index = 0;
    while index < fields.len() {
        let offset = placer.next(&fields[index]);
        if let Some(inner) = find_member(member, fields, index) {
            if let Some(text) =
                field(comparison, &fields[index], &member.members[inner], offset, rules, path)
            {
                return Some(text);
            }
            if let Some(list) = fields[index].len_of {
                let partner = if let Some(list) = find_member(member, fields, list) {
                    Some(&member.members[list])
                } else {
                    None
                };
                if let Some(text) = count_stays_inside(&fields[list], partner) {
                    return Some(text);
                }
            }
        }
        index += 1;
    }
    if let Some(strides) = wrong_stride {
        let is_padded = matches!(comparison.language, Language::Wgsl) && !fields.is_empty();
        let options = if is_padded {
            "the shader's `@size` as `#[ubo(size = ...)]` in its struct"
        } else {
            ""
        };
        return Some(differs(
            comparison,
            member,
            path,
            "has an array stride of ",
            strides,
            options,
        ));
    }
    path.len = outer;
    None
}

/// `numbers` are Rust's and the shader's.
const fn differs(
    comparison: &Comparison,
    member: &ShaderMember,
    path: &Text,
    what: &str,
    numbers: [usize; 2],
    options: &str,
) -> Text {
    let mut text = Text::new();
    if comparison.allow_inactive {
        text.push(&["what the shader leaves out moves `", member.name, "` at ", member.location]);
        text.push(&[
            " from its constant offset: move the optional parts to the end, or write through \
             `bind_layout`",
        ]);
        return text;
    }
    text.push(&["`", path.as_str(), "` ", what])
        .number(numbers[0])
        .push(&[" in Rust, but "])
        .number(numbers[1]);
    text.push(&[" at ", member.location, ": "]);
    match (comparison.other_layout.is_empty(), options.is_empty()) {
        (false, _) => text.push(&["change the shader", comparison.other_layout]),
        (true, false) => text.push(&["use ", options, ", or change the shader"]),
        (true, true) => text.push(&["remove the options that move it, or change the shader"]),
    };
    text
}

/// Constant code knows no shorter length than `max` to cut a count to.
const fn count_stays_inside(list: &Member, member: Option<&ShaderMember>) -> Option<Text> {
    let (Kind::Array(_, len), Some(member)) = (list.ty.kind, member) else { return None };
    let (Some(ours), [Some(theirs), ..]) = (len.declared(), member.lengths) else { return None };
    if ours <= *theirs {
        return None;
    }
    let mut text = Text::new();
    text.push(&[
        "`",
        list.name,
        "` is shorter at ",
        member.location,
        " than its `max`, so its count could send the shader out of bounds",
    ]);
    text.push(&[": give them one length, or write through `bind_layout`"]);
    Some(text)
}
