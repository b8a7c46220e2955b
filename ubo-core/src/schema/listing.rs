//! What GL would report for a tree of places.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::{Declared, MemberInfo, Record};
use ubo_layout::{BlockKind, Place, Shape};

/// The names of a block, in the order of its members, each after `prefix`.
pub(super) fn list(block: &Record, kind: BlockKind, root: &Place, prefix: &str) -> Vec<MemberInfo> {
    let mut listed = Vec::new();
    for (member, place) in block.members.iter().zip(&root.inner) {
        let name = [prefix, &member.name].concat();
        value(&member.ty, place, root.offset, name, kind == BlockKind::Storage, &mut listed);
    }
    listed
}

/// With `first_only`, an array of structs or arrays is listed by its element 0.
fn value(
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
            value(element, place.member(0), offset, name + "[0]", false, listed);
            if let Some(info) = listed.last_mut() {
                info.array_size = len.map_or(0, |_| count);
                info.array_stride = stride;
            }
        }
        (Declared::Array(element, len), _) => {
            for index in 0..if first_only || len.is_none() { 1 } else { place.count().unwrap_or(0) }
            {
                let (place, start) = place.element(index);
                value(element, place, offset + start, format!("{name}[{index}]"), false, listed);
            }
        }
        (Declared::Struct(record), _) => {
            for (member, place) in record.members.iter().zip(&place.inner) {
                value(&member.ty, place, offset, format!("{name}.{}", member.name), false, listed);
            }
        }
    }
}
