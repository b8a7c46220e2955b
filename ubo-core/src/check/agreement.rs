//! Decides whether a struct that states no layout still has constant bytes.
//!
//! It does if std140 and std430 put each of its scalars at the same offset, since the bytes are
//! then right for both. `{ vec3 a; float b; }` is such a struct. `{ float a[2]; }` is not: its
//! stride is 16 under std140, and 4 under std430.
//!
//! `extents` lays a type out under both rules at once, and stops at the first disagreement. The
//! derive's `to_fixed` gets the answer as a trait bound, and generic code as a constant that fails.

use ubo_layout::{Extent, Kind, Length, Rules, Text, Type};

/// A bound of `to_fixed`, where `AGREE` comes from [`layouts_agree`]. As a bound it fails only if
/// the method is called, and does so under `cargo check` too.
#[diagnostic::on_unimplemented(
    message = "`{Self}` states no layout, and std140 and std430 put its scalars at different \
               offsets",
    label = "these bytes could be wrong for the shader",
    note = "add the shader's layout to the struct: `#[ubo(layout = \"std140\")]`, `\"std430\"`, \
            `\"wgsl\"` or `\"scalar\"`, or name the shader with `#[ubo(shader = \"...\")]`",
    note = "an OpenGL block with no layout qualifier is `\"shared\"`: write it through \
            `bind_layout`"
)]
pub trait Fits<const AGREE: bool> {}

#[diagnostic::do_not_recommend]
impl<T> Fits<true> for T {}

/// The other bound of a storage block's `to_fixed`, where `HOLDS` comes from [`has_constant_size`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` ends in a run-time array, so its bytes are no Rust array",
    label = "no constant size",
    note = "import the trait `Block`, and call `to_fixed_vec` or `write_into`"
)]
pub trait HasConstantSize<const HOLDS: bool> {}

#[diagnostic::do_not_recommend]
impl<T> HasConstantSize<true> for T {}

pub const fn has_constant_size(block: &Type) -> bool {
    !block.has_tail()
}

/// Whether std140 and std430 put every scalar of `block` at the same offset.
pub const fn layouts_agree(block: &Type) -> bool {
    extents(block, Rules::STD140, Rules::STD430).is_ok()
}

/// Fails unless [`layouts_agree`]. With `as_element`, an array of `block` must have one stride too.
#[track_caller]
pub(crate) const fn require_agreement(block: &Type, as_element: bool) {
    let (std140, std430) = (Rules::STD140, Rules::STD430);
    let mut text = Text::new();
    text.push(&["`", block.name(), "` states no layout, but "]);

    let numbers = match extents(block, std140, std430) {
        Ok([in_140, in_430])
            if as_element && std140.stride_of(in_140) != std430.stride_of(in_430) =>
        {
            text.push(&["an array of it has a stride of "]);
            [std140.stride_of(in_140), std430.stride_of(in_430)]
        }
        Ok(_) => return,
        Err(Disagreement { inner, outer, what, numbers }) => {
            if !inner.is_empty() {
                text.push(&["`", inner, "` in "]);
            }
            text.push(&["`", outer, "` ", what]);
            numbers
        }
    };

    text.number(numbers[0]).push(&[" under std140, and "]).number(numbers[1]).push(&[
        " under std430 and in WGSL: add the shader's layout to the struct, as in \
         `#[ubo(layout = \"std140\")]`, `\"std430\"`, `\"wgsl\"` or `\"scalar\"`, or name the \
         shader with `#[ubo(shader = \"...\")]`. An OpenGL block with no layout qualifier is \
         `\"shared\"`: write it through `bind_layout`",
    ]);
    text.fail()
}

/// The first offset or stride on which std140 and std430 disagree.
struct Disagreement {
    /// The innermost field that has the disagreement. It is empty if that field is `outer`.
    inner: &'static str,
    /// The outermost field that holds the disagreement.
    outer: &'static str,
    /// Says in the message what the numbers are, as in "is at offset ".
    what: &'static str,
    /// The number under std140, and the number under std430.
    numbers: [usize; 2],
}

/// A disagreement whose fields are yet to be named, by the structs around it.
const fn differ(what: &'static str, a: usize, b: usize) -> Disagreement {
    Disagreement { inner: "", outer: "", what, numbers: [a, b] }
}

/// The size and alignment of `ty` under the rules `a` and under `b`, if those put each scalar at
/// the same offset inside it. The two sizes may still differ, by padding at the end.
const fn extents(ty: &Type, a: Rules, b: Rules) -> Result<[Extent; 2], Disagreement> {
    match ty.kind {
        Kind::Basic(basic) if a.matrix_stride(basic) != b.matrix_stride(basic) => {
            Err(differ("has a matrix stride of ", a.matrix_stride(basic), b.matrix_stride(basic)))
        }
        Kind::Basic(basic) => Ok([a.basic(basic), b.basic(basic)]),
        Kind::Array(element, len) => match (extents(element, a, b), len) {
            // The stride of an array of one element moves no scalar.
            (Ok([in_a, in_b]), Length::Exactly(len) | Length::UpTo(len))
                if len == 1 || a.stride_of(in_a) == b.stride_of(in_b) =>
            {
                Ok([a.array(in_a, len), b.array(in_b, len)])
            }
            (Ok([in_a, in_b]), _) if a.stride_of(in_a) != b.stride_of(in_b) => {
                Err(differ("has an array stride of ", a.stride_of(in_a), b.stride_of(in_b)))
            }
            // This is a run-time array, which adds nothing to the size.
            (Ok([in_a, in_b]), _) => Ok([a.array(in_a, 0), b.array(in_b, 0)]),
            (difference, _) => difference,
        },
        Kind::Struct { mut members, .. } => {
            let (mut placer_a, mut placer_b) = (a.placer(), b.placer());
            while let [member, rest @ ..] = members {
                members = rest;
                let found = match extents(member.ty, a.inside(member), b.inside(member)) {
                    Ok([in_a, in_b]) => {
                        let offset_a = placer_a.place_member(in_a, member);
                        let offset_b = placer_b.place_member(in_b, member);
                        if offset_a == offset_b {
                            continue;
                        }
                        differ("is at offset ", offset_a, offset_b)
                    }
                    Err(found) => found,
                };
                let inner = if found.inner.is_empty() { found.outer } else { found.inner };
                return Err(Disagreement { inner, outer: member.rust_name, ..found });
            }
            Ok([placer_a.finish(), placer_b.finish()])
        }
    }
}
