//! Flattens a block's members and their places (offsets and strides) into the list that GL would
//! report for it, whatever the block came from. GL has an entry for each scalar, vector or matrix,
//! and one for a whole array of them. It spells out structs, and arrays of structs or of arrays:
//!
//! | declaration | entries |
//! | --- | --- |
//! | `float taps[4]` | `taps[0]`, with an `array_size` of 4 |
//! | `Light lights[2]` in a uniform block | `lights[0].color`, `lights[1].color` |
//! | the same in a storage block | `lights[0].color` |

use std::format;
use std::string::String;
use std::vec::Vec;

use super::{Declared, MemberInfo, Record};
use ubo_layout::{BlockKind, Place, Shape};

/// Lists the active members of `block` in its own order, with `prefix` before each name.
pub(super) fn list(block: &Record, kind: BlockKind, root: &Place, prefix: &str) -> Vec<MemberInfo> {
    let mut listed = Vec::new();
    for (member, place) in block.members.iter().zip(&root.inner) {
        let name = [prefix, &member.name].concat();
        list_value(&member.ty, place, root.offset, name, kind == BlockKind::Storage, &mut listed);
    }
    listed
}

/// Adds the entries for one value to `listed`. `start` is the offset of the struct or array that
/// holds it. With `first_only`, an array of structs or of arrays is listed by its element 0 alone.
fn list_value(
    ty: &Declared,
    place: &Place,
    start: usize,
    name: String,
    first_only: bool,
    listed: &mut Vec<MemberInfo>,
) {
    let offset = start + place.offset;
    match (ty, place.shape) {
        (_, Shape::Absent) | (Declared::Unknown(_), _) => {}
        (&Declared::Basic(basic, _), shape) => {
            let (columns, scalars) = shape.strides(basic);
            let row_major = scalars != basic.scalar.size();
            let matrix_stride =
                if row_major { scalars } else { columns * usize::from(basic.is_matrix()) };
            listed.push(MemberInfo {
                name,
                gl_type: ty.gl_type(),
                array_size: 1,
                offset,
                array_stride: 0,
                matrix_stride,
                row_major,
            });
        }
        (Declared::Array(element, len), Shape::Even { count, stride, .. })
            if element.as_basic().is_some() =>
        {
            list_value(element, place.member(0), offset, name + "[0]", false, listed);
            if let Some(info) = listed.last_mut() {
                info.array_size = len.map_or(0, |_| count);
                info.array_stride = stride;
            }
        }
        (Declared::Array(element, len), _) => {
            let count = if first_only || len.is_none() { 1 } else { place.count().unwrap_or(0) };
            for index in 0..count {
                let (place, start) = place.element(index);
                list_value(
                    element,
                    place,
                    offset + start,
                    format!("{name}[{index}]"),
                    false,
                    listed,
                );
            }
        }
        (Declared::Struct(record), _) => {
            for (member, place) in record.members.iter().zip(&place.inner) {
                list_value(
                    &member.ty,
                    place,
                    offset,
                    format!("{name}.{}", member.name),
                    false,
                    listed,
                );
            }
        }
    }
}
