//! Checks a struct with `layout = "wgsl"` that names no shader against its `backends`.

use ubo_layout::{Backends, Extent, Kind, Language, Member, Misreading, Rules, Text, Type};

/// Fails if wgpu's OpenGL back end would misread `block`, or would refuse it where that matters.
#[track_caller]
pub const fn check_backends(block: &Type, is_uniform: bool, backends: Backends) {
    if let Backends::Primary = backends {
        return;
    }
    let (wgsl, _) = extents(block, Backends::gl_rules(is_uniform), None);
    if let (true, Some(refusal)) = (is_uniform, backends.size_refusal(block.name(), wgsl.size)) {
        refusal.fail();
    }
}

/// What `ty` takes in WGSL, and under the rules `gl`. `field` has that type, or holds it.
#[track_caller]
const fn extents(ty: &Type, gl: Rules, field: Option<&Member>) -> (Extent, Extent) {
    let wgsl = Rules::WGSL;
    match ty.kind {
        Kind::Basic(basic) => {
            let (ours, theirs) = (wgsl.matrix_stride(basic), gl.matrix_stride(basic));
            require_alike(ours == theirs, Misreading::Columns(ours, theirs), field);
            (wgsl.basic(basic), gl.basic(basic))
        }
        Kind::Array(element, len) => {
            let (in_wgsl, in_gl) = extents(element, gl, field);
            let (ours, theirs) = (wgsl.stride_of(in_wgsl), gl.stride_of(in_gl));
            let misreading = match element.innermost().kind {
                Kind::Struct { .. } => Misreading::StructStride(ours, theirs),
                _ => Misreading::Stride(ours, theirs),
            };
            let len = if let Some(len) = len.declared() { len } else { 0 };
            require_alike(ours == theirs || len == 1, misreading, field);
            (wgsl.array(in_wgsl, len), gl.array(in_gl, len))
        }
        Kind::Struct { mut members, .. } => {
            let (mut in_wgsl, mut in_gl) = (wgsl.placer(), gl.placer());
            while let [member, rest @ ..] = members {
                let (ours, theirs) = extents(member.ty, gl, Some(member));
                let (ours, theirs) =
                    (in_wgsl.place_member(ours, member), in_gl.place(theirs, None, 1));
                require_alike(ours == theirs, Misreading::Offset(ours, theirs), Some(member));
                members = rest;
            }
            (in_wgsl.finish(), in_gl.finish())
        }
    }
}

#[track_caller]
const fn require_alike(is_alike: bool, misreading: Misreading, field: Option<&Member>) {
    if let (false, Some(field)) = (is_alike, field) {
        let mut label = Text::new();
        label.push(&["`", field.rust_name, ": "]).type_name(field.ty, Language::Wgsl).push(&["`"]);
        misreading.explain(label.as_str()).fail();
    }
}
