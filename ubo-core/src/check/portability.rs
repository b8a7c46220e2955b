//! Checks that wgpu's OpenGL back end reads a block where WGSL says that it lies.
//!
//! That back end translates WGSL to GLSL, where the block gets std140 or std430 and loses its
//! `@size` and `@align`. A `mat3x2f` in a uniform, for example, has columns 8 bytes apart in WGSL,
//! but 16 in std140. So this file lays a struct out under both sets of rules, and fails to compile
//! at the first stride or offset that differs.
//!
//! It serves a struct with `layout = "wgsl"` that names no shader. The struct's option `backends`
//! says how much is demanded.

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

/// The size and alignment of `ty` in WGSL, and under the rules `gl`. It fails if a scalar inside
/// would be misread, and then blames `field`, which has this type or holds it.
///
/// The result is `None` if WGSL itself refuses the layout, since that has an error of its own.
#[track_caller]
const fn extents(ty: &Type, gl: Rules, field: Option<&Member>) -> Option<(Extent, Extent)> {
    let wgsl = Rules::WGSL;
    match ty.kind {
        Kind::Basic(basic) => {
            let (wgsl_stride, gl_stride) = (wgsl.matrix_stride(basic), gl.matrix_stride(basic));
            if wgsl_stride != gl_stride {
                fail(Misreading::Columns(wgsl_stride, gl_stride), field);
            }
            Some((wgsl.basic(basic), gl.basic(basic)))
        }
        Kind::Array(element, len) => {
            let Some((in_wgsl, in_gl)) = extents(element, gl, field) else { return None };
            let (wgsl_stride, gl_stride) = (wgsl.stride_of(in_wgsl), gl.stride_of(in_gl));
            let len = if let Some(len) = len.declared() { len } else { 0 };
            if wgsl_stride > gl_stride && len != 1 {
                fail(Misreading::StructStride(wgsl_stride, gl_stride), field);
            }
            // Only std140 spaces elements more widely than WGSL does. WGSL demands that same
            // spacing of a uniform, and so refuses this one.
            if wgsl_stride < gl_stride {
                None
            } else {
                Some((wgsl.array(in_wgsl, len), gl.array(in_gl, len)))
            }
        }
        Kind::Struct { mut members, .. } => {
            let (mut in_wgsl, mut in_gl) = (wgsl.placer(), gl.placer());
            while let [member, rest @ ..] = members {
                let Some((wgsl_extent, gl_extent)) = extents(member.ty, gl, Some(member)) else {
                    return None;
                };
                let wgsl_offset = in_wgsl.place_member(wgsl_extent, member);
                // The GLSL has no explicit offset, and no alignment but that of the type.
                let gl_offset = in_gl.place(gl_extent, None, 1);
                if wgsl_offset > gl_offset {
                    fail(Misreading::Offset(wgsl_offset, gl_offset), Some(member));
                } else if wgsl_offset < gl_offset {
                    return None;
                }
                members = rest;
            }
            Some((in_wgsl.finish(), in_gl.finish()))
        }
    }
}

/// Fails to compile, with a message that shows `field` as WGSL would declare it.
#[track_caller]
const fn fail(misreading: Misreading, field: Option<&Member>) -> ! {
    let field = field.expect("a block is a struct, so all else is in a field");
    let mut label = Text::new();
    label.push(&["`", field.rust_name, ": "]).type_name(field.ty, Language::Wgsl).push(&["`"]);
    misreading.explain(label.as_str()).fail()
}
