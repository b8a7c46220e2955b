//! The layout rules, for what a shader declares. ubo-core has them as `const fn` for Rust types, and
//! a build with no reader must not depend on this crate. Drivers and compilers test both.

use crate::prelude::*;
use crate::{Base, Member, Packing, Place, Result, Struct};

/// In the order of `Packing`, which indexes `Struct::obeys`.
pub(crate) const CONSTANT: [Packing; 4] =
    [Packing::Std140, Packing::Std430, Packing::Scalar, Packing::Wgsl];

/// The bytes that a value takes, and the multiple at which it starts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub size: usize,
    pub align: usize,
}

pub(crate) fn round_up(size: usize, multiple: usize) -> usize {
    size.checked_next_multiple_of(multiple).unwrap_or(usize::MAX)
}

/// The least alignment of an array or a struct.
fn least_alignment(packing: Packing) -> usize {
    if packing == Packing::Std140 { 16 } else { 1 }
}

/// An array's extent and stride.
fn array(element: Extent, len: usize, packing: Packing) -> (Extent, usize) {
    let align = element.align.max(least_alignment(packing));
    let stride = round_up(element.size, align);
    let size = match (packing, len) {
        (Packing::Scalar, 1..) => stride.saturating_mul(len - 1).saturating_add(element.size),
        _ => stride.saturating_mul(len),
    };
    (Extent { size, align }, stride)
}

/// The extent of `member` with these `lengths`, and its place but for the offset. `of_struct` gives
/// the extent of a struct inside it.
fn measure(
    member: &Member,
    lengths: &[Option<usize>],
    row_major: bool,
    packing: Packing,
    of_struct: impl Fn(&Struct) -> Option<Extent>,
) -> Option<(Extent, Place)> {
    let mut place = Place::default();
    let mut extent = match (&member.base, member.base.basic()) {
        (Base::Struct(declared), _) => of_struct(declared)?,
        (_, basic) => {
            let (scalar, columns, rows) = basic?;
            place.row_major = row_major && columns > 1;
            let (count, len) = if place.row_major { (rows, columns) } else { (columns, rows) };
            let aligned = if packing == Packing::Scalar { 1 } else { len.next_power_of_two() };
            let mut extent = Extent {
                size: usize::from(len) * scalar.size(),
                align: usize::from(aligned) * scalar.size(),
            };
            if count > 1 {
                (extent, place.matrix_stride) = array(extent, count.into(), packing);
            }
            extent
        }
    };
    for len in lengths.iter().rev() {
        let stride;
        (extent, stride) = array(extent, len.unwrap_or(0), packing);
        place.strides.insert(0, stride);
    }
    Some((extent, place))
}

/// The extent of a Rust field for `member` under `packing`, if that has the member's strides.
pub(crate) fn field_extent(member: &Member, packing: Packing) -> Option<Extent> {
    let (extent, place) =
        measure(member, &member.lengths, member.place.row_major, packing, |inner| {
            inner.obeys[packing as usize]
        })?;
    (Place { offset: member.place.offset, ..place } == member.place).then_some(extent)
}

/// The same for a `GlslStruct`, whose fields can have no `offset` or `align`.
pub(crate) fn extent_if_obeyed(declared: &Struct, packing: Packing) -> Option<Extent> {
    let mut all = Extent { size: 0, align: least_alignment(packing) };
    for member in &declared.members {
        let extent = field_extent(member, packing)?;
        if round_up(all.size, extent.align) != member.place.offset {
            return None;
        }
        all.size = member.place.offset.saturating_add(extent.size.max(member.size.unwrap_or(0)));
        all.align = all.align.max(extent.align);
    }
    Some(finished(all, packing))
}

fn finished(members: Extent, packing: Packing) -> Extent {
    Extent {
        size: if packing == Packing::Scalar {
            members.size
        } else {
            round_up(members.size, members.align)
        },
        ..members
    }
}

/// Places the members of `declared`, whose own structs are placed already. With `row_major`, all
/// its matrices are. Only Vulkan lets an `offset` be lower than the end of the member before it.
pub fn lay_out(
    mut declared: Struct,
    packing: Packing,
    row_major: bool,
    offsets_may_fall: bool,
) -> Result<Struct> {
    let mut all = Extent { size: 0, align: least_alignment(packing) };
    let mut next = 0;
    for member in &mut declared.members {
        let lengths = member.default_lengths.as_ref().unwrap_or(&member.lengths);
        let measured = measure(member, lengths, row_major || member.row_major, packing, |inner| {
            Some(inner.extent)
        });
        let (extent, place) = measured.expect("each struct has an extent");
        let Member { name, at, .. } = &*member;
        let align = extent.align.max(member.align.unwrap_or(1));
        match member.offset {
            Some(offset) if offset % extent.align != 0 => {
                return Err(format!(
                    "the offset of `{name}` at {at} is {offset}: use a multiple of {}",
                    extent.align
                ));
            }
            Some(offset) if offset < next && !offsets_may_fall => {
                return Err(format!(
                    "the offset of `{name}` at {at} is {offset}, but the member before it ends at {next}: raise it. \
                     Offsets may fall only in Vulkan, so for that add `set = 0` to the block's `layout(...)`"
                ));
            }
            _ => {}
        }
        member.place = Place { offset: round_up(member.offset.unwrap_or(next), align), ..place };
        next = member.place.offset.saturating_add(extent.size.max(member.size.unwrap_or(0)));
        all.size = all.size.max(next);
        all.align = all.align.max(if packing == Packing::Wgsl { align } else { extent.align });
    }
    declared.extent = finished(all, packing);
    if packing == Packing::Wgsl {
        pad_with_sizes(&mut declared);
    }
    declared.placed()
}

/// A `GlslStruct` takes no `align`, so where WGSL's leaves a gap, the member before it gets a `size`.
fn pad_with_sizes(declared: &mut Struct) {
    let extents: Vec<Extent> =
        declared.members.iter().filter_map(|member| field_extent(member, Packing::Wgsl)).collect();
    let mut next = Extent {
        size: declared.extent.size,
        align: extents.iter().fold(1, |all, own| all.max(own.align)),
    };
    for (member, own) in declared.members.iter_mut().zip(extents).rev() {
        let room = next.size - member.place.offset;
        if !member.is_tail()
            && round_up(member.place.offset + own.size.max(member.size.unwrap_or(0)), next.align)
                != next.size
        {
            member.size = Some(room);
        }
        next = Extent { size: member.place.offset, align: own.align };
    }
}
