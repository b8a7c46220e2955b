//! Checks a place, and all the places inside it, against a type. The invariant Fit of `pack/mod.rs`
//! rests on this one function.
//!
//! A table's offsets and strides come from a driver or a shader, and a visit follows them with no
//! bounds checks. So they are checked here once, before any visit: each place must be of the right
//! kind for its type, and lie inside its parent. Places may overlap, which gives wrong bytes but is
//! safe.

#![forbid(unsafe_code)]

use ubo_layout::{Kind, Length, MAX_SIZE, Place, Shape, Type};

/// Whether `place` has the shape of `ty`, and all that a visit touches there lies within `capacity`
/// bytes of its parent's start. The elements of a run-time array each stay within their stride.
pub(in crate::pack) fn fits(place: &Place, ty: &Type, capacity: usize) -> bool {
    let Place { offset, len, padded_len, shape, ref inner } = *place;
    if offset > capacity || padded_len > capacity - offset || len > padded_len {
        return false;
    }

    match (shape, ty.kind) {
        (Shape::Absent, _) => inner.is_empty(),
        (Shape::Vector(own) | Shape::Strided { basic: own, .. }, Kind::Basic(basic)) => {
            own == basic && shape.span(basic) <= padded_len
        }
        (Shape::Struct, Kind::Struct { members, .. }) => {
            inner.len() == members.len()
                && inner
                    .iter()
                    .zip(members)
                    .all(|(place, member)| fits(place, member.ty, padded_len))
        }
        (Shape::Uneven, Kind::Array(element, Length::Exactly(len) | Length::UpTo(len))) => {
            inner.len() <= len && inner.iter().all(|place| fits(place, element, padded_len))
        }
        (Shape::Even { count, stride, constant }, Kind::Array(element, len)) => {
            // The last element has the least room: what the strides before it leave of the array.
            // If it fits there, every element does.
            let last_capacity = match len.declared() {
                Some(len) if (1..=len).contains(&count) => {
                    padded_len.checked_sub(stride.saturating_mul(count - 1))
                }
                None if place.is_tail() && (1..=MAX_SIZE).contains(&stride) => Some(stride),
                _ => None,
            };
            let ([first @ Place { offset: 0, .. }], Some(last_capacity)) =
                (&inner[..], last_capacity)
            else {
                return false;
            };
            // Constant code never looks at the element's place, so it would write an absent element
            // too. It also fills whole strides of its standard, so the array must own the last one.
            !first.is_absent()
                && fits(first, element, last_capacity)
                && constant.is_none_or(|standard| {
                    standard.rules().stride(element) == stride && stride <= last_capacity
                })
        }
        _ => false,
    }
}
