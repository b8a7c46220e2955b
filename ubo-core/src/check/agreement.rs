//! A struct that states no layout has constant bytes only where std140 and std430 agree on them.

use ubo_layout::{Extent, Kind, Length, Rules, Text, Type};

/// A bound of `to_fixed`, so that only a call fails, and does so under `cargo check`.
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

/// The other bound of a storage block's `to_fixed`.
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
        Ok([a, b]) if as_element && std140.stride_of(a) != std430.stride_of(b) => {
            text.push(&["an array of it has a stride of "]);
            [std140.stride_of(a), std430.stride_of(b)]
        }
        Ok(_) => return,
        Err(Difference { inner, outer, what, numbers }) => {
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

/// The first place where std140 and std430 part.
struct Difference {
    /// The innermost field that has the difference, unless that is `outer`.
    inner: &'static str,
    /// The outermost field that holds it.
    outer: &'static str,
    what: &'static str,
    /// Under std140, and under std430.
    numbers: [usize; 2],
}

const fn differ(what: &'static str, a: usize, b: usize) -> Difference {
    Difference { inner: "", outer: "", what, numbers: [a, b] }
}

/// The extents of `ty` under `a` and `b`, if those put each scalar at the same offset inside it.
const fn extents(ty: &Type, a: Rules, b: Rules) -> Result<[Extent; 2], Difference> {
    match ty.kind {
        Kind::Basic(basic) if a.matrix_stride(basic) != b.matrix_stride(basic) => {
            Err(differ("has a matrix stride of ", a.matrix_stride(basic), b.matrix_stride(basic)))
        }
        Kind::Basic(basic) => Ok([a.basic(basic), b.basic(basic)]),
        Kind::Array(element, len) => match (extents(element, a, b), len) {
            (Ok([x, y]), Length::Exactly(len) | Length::UpTo(len))
                if len == 1 || a.stride_of(x) == b.stride_of(y) =>
            {
                Ok([a.array(x, len), b.array(y, len)])
            }
            (Ok([x, y]), _) if a.stride_of(x) != b.stride_of(y) => {
                Err(differ("has an array stride of ", a.stride_of(x), b.stride_of(y)))
            }
            (Ok([x, y]), _) => Ok([a.array(x, 0), b.array(y, 0)]),
            (difference, _) => difference,
        },
        Kind::Struct { mut members, .. } => {
            let (mut first, mut second) = (a.placer(), b.placer());
            while let [member, rest @ ..] = members {
                members = rest;
                let found = match extents(member.ty, a.inside(member), b.inside(member)) {
                    Ok([x, y]) => {
                        let (x, y) =
                            (first.place_member(x, member), second.place_member(y, member));
                        if x == y {
                            continue;
                        }
                        differ("is at offset ", x, y)
                    }
                    Err(found) => found,
                };
                let inner = if found.inner.is_empty() { found.outer } else { found.inner };
                return Err(Difference { inner, outer: member.rust_name, ..found });
            }
            Ok([first.finish(), second.finish()])
        }
    }
}
