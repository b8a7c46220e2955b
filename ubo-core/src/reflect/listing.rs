//! What GL would report for a tree of places.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::MemberInfo;
use crate::model::{BlockKind, Kind, Place, Shape, Type};

/// The names of the block `ty`, in the order of its fields, each after `prefix`.
pub(crate) fn list(ty: &Type, kind: BlockKind, root: &Place, prefix: &str) -> Vec<MemberInfo> {
    let mut listed = Vec::new();
    for (member, place) in ty.members().iter().zip(&root.inner) {
        let name = [prefix, member.name].concat();
        value(member.ty, place, root.offset, name, kind == BlockKind::Storage, &mut listed);
    }
    listed
}

/// Elements of an array that [`list`] leaves out.
pub(crate) struct Unlisted {
    pub name: &'static str,
    /// The bytes from element 1 on. A run-time array has no end.
    pub start: usize,
    pub end: Option<usize>,
    pub stride: usize,
}

pub(crate) fn unlisted(ty: &Type, kind: BlockKind, root: &Place) -> Vec<Unlisted> {
    let each = ty.members().iter().zip(&root.inner).filter_map(|(member, place)| {
        let Shape::Even { count: 2.., stride, .. } = place.shape else { return None };
        let name = member.name;
        let offset = root.offset + place.offset;
        let end = (!member.ty.is_tail()).then_some(offset + place.len);
        let is_cut = kind == BlockKind::Storage && member.ty.inside(0).as_basic().is_none();
        is_cut.then_some(Unlisted { name, start: offset + stride, end, stride })
    });
    each.collect()
}

/// With `first_only`, an array of structs or arrays is listed by its element 0.
fn value(
    ty: &Type,
    place: &Place,
    start: usize,
    name: String,
    first_only: bool,
    listed: &mut Vec<MemberInfo>,
) {
    let offset = start + place.offset;
    match (ty.kind, place.shape) {
        (_, Shape::Absent) => {}
        (Kind::Basic(basic), shape) => {
            let (columns, scalars) = shape.strides(basic);
            let row_major = scalars != basic.scalar.size();
            listed.push(MemberInfo {
                name,
                gl_type: basic.gl_type(),
                array_size: 1,
                offset,
                array_stride: 0,
                matrix_stride: if row_major {
                    scalars
                } else {
                    columns * usize::from(basic.is_matrix())
                },
                row_major,
            });
        }
        (Kind::Array(element, len), Shape::Even { count, stride, .. })
            if element.as_basic().is_some() =>
        {
            value(element, place.member(0), offset, name + "[0]", false, listed);
            if let Some(info) = listed.last_mut() {
                info.array_size = len.declared().map_or(0, |_| count);
                info.array_stride = stride;
            }
        }
        (Kind::Array(element, _), shape) => {
            for index in 0..if first_only || ty.is_tail() { 1 } else { place.count().unwrap_or(0) }
            {
                let (place, offset) = match shape {
                    Shape::Even { stride, .. } => (place.member(0), offset + index * stride),
                    _ => (place.member(index), offset),
                };
                value(element, place, offset, format!("{name}[{index}]"), false, listed);
            }
        }
        (Kind::Struct { members, .. }, _) => {
            for (member, place) in members.iter().zip(&place.inner) {
                value(member.ty, place, offset, format!("{name}.{}", member.name), false, listed);
            }
        }
    }
}
