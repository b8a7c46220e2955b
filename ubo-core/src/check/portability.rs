//! Checks a struct with `layout = "wgsl"` that names no shader against its `backends`.

use ubo_layout::{Backends, Extent, Kind, Language, Member, Misreading, Rules, Text, Type};

/// Fails if wgpu's OpenGL back end would misread `block`, or would refuse it where that matters.
#[track_caller]
pub const fn check_backends(block: &Type, is_uniform: bool, backends: Backends) {
    if let Backends::Primary = backends {
        return;
    }
    let extents = extents(block, Backends::gl_rules(is_uniform), None);
    if let (true, Some((wgsl, _))) = (is_uniform, extents) {
        if let Some(refusal) = backends.size_refusal(block.name(), wgsl.size) {
            refusal.fail();
        }
    }
}

/// What `ty` takes in WGSL, and under the rules `gl`. `field` has that type, or holds it. It is
/// `None` if WGSL itself refuses the layout, since that has an error of its own.
#[track_caller]
const fn extents(ty: &Type, gl: Rules, field: Option<&Member>) -> Option<(Extent, Extent)> {
    let wgsl = Rules::WGSL;
    match ty.kind {
        Kind::Basic(basic) => {
            let (ours, theirs) = (wgsl.matrix_stride(basic), gl.matrix_stride(basic));
            if ours != theirs {
                fail(Misreading::Columns(ours, theirs), field);
            }
            Some((wgsl.basic(basic), gl.basic(basic)))
        }
        Kind::Array(element, len) => {
            let Some((in_wgsl, in_gl)) = extents(element, gl, field) else { return None };
            let (ours, theirs) = (wgsl.stride_of(in_wgsl), gl.stride_of(in_gl));
            let len = if let Some(len) = len.declared() { len } else { 0 };
            if ours > theirs && len != 1 {
                fail(Misreading::StructStride(ours, theirs), field);
            }
            // Only std140 spaces anything more widely than WGSL, whose uniforms demand the same.
            if ours < theirs {
                None
            } else {
                Some((wgsl.array(in_wgsl, len), gl.array(in_gl, len)))
            }
        }
        Kind::Struct { mut members, .. } => {
            let (mut in_wgsl, mut in_gl) = (wgsl.placer(), gl.placer());
            while let [member, rest @ ..] = members {
                let Some((ours, theirs)) = extents(member.ty, gl, Some(member)) else {
                    return None;
                };
                let (ours, theirs) =
                    (in_wgsl.place_member(ours, member), in_gl.place(theirs, None, 1));
                if ours > theirs {
                    fail(Misreading::Offset(ours, theirs), Some(member));
                } else if ours < theirs {
                    return None;
                }
                members = rest;
            }
            Some((in_wgsl.finish(), in_gl.finish()))
        }
    }
}

#[track_caller]
const fn fail(misreading: Misreading, field: Option<&Member>) -> ! {
    let field = field.expect("a block is a struct, so all else is in a field");
    let mut label = Text::new();
    label.push(&["`", field.rust_name, ": "]).type_name(field.ty, Language::Wgsl).push(&["`"]);
    misreading.explain(label.as_str()).fail()
}
