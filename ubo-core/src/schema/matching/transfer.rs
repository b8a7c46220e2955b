//! The last step of a match. A schema's places (the tree of its offsets and strides) are in the
//! order of the shader's members, but the code that packs a value walks the Rust fields. This file
//! builds a tree with the same offsets in the order of the fields.

use ubo_layout::{Place, Shape};

use super::partners::partner;
use crate::schema::{Declared, Record};

/// Rearranges `place`, which is that of a value of the type `theirs`, into the shape of `ours`. The
/// two types must have been matched.
pub(super) fn transfer(ours: &Declared, theirs: &Declared, place: &Place) -> Place {
    match (ours, theirs, place.shape) {
        // The place takes our type, which may differ: a `bool` field matches the integer that WGSL
        // or SPIR-V stores.
        (&Declared::Basic(basic, _), _, Shape::Vector(_)) => {
            Place::basic(place.offset, Shape::Vector(basic))
        }
        (Declared::Basic(..), _, Shape::Strided { .. }) => Place::basic(place.offset, place.shape),
        // Our array of columns stands for their matrix.
        (&Declared::Array(_, len), _, Shape::Strided { basic, .. }) => {
            let (stride, column) = place.shape.indexed(basic);
            moved(Place::even(Place::basic(0, column), len, stride), place.offset)
        }
        (Declared::Struct(ours), Declared::Struct(theirs), Shape::Struct) => {
            transfer_members(ours, theirs, false, place)
        }
        (
            Declared::Array(ours, _),
            Declared::Array(theirs, len),
            Shape::Even { count, stride, .. },
        ) => {
            let first = transfer(ours, theirs, place.member(0));
            moved(Place::even(first, len.map(|_| count), stride), place.offset)
        }
        (Declared::Array(ours, _), Declared::Array(theirs, _), Shape::Uneven) => {
            let elements = place.inner.iter().map(|element| transfer(ours, theirs, element));
            moved(Place::array(elements.collect()), place.offset)
        }
        _ => Place::ABSENT,
    }
}

/// [`transfer`] for a struct or a block. A field with no member gets an absent place.
pub(super) fn transfer_members(
    ours: &Record,
    theirs: &Record,
    is_bare: bool,
    place: &Place,
) -> Place {
    let fields = ours.members.iter().enumerate().map(|(index, field)| {
        match partner(ours, index, theirs, is_bare) {
            Some(index) => transfer(&field.ty, &theirs.members[index].ty, place.member(index)),
            None => Place::ABSENT,
        }
    });
    moved(Place::structure(fields.collect()), place.offset)
}

/// `place` with `start` added to its offset, unless it is absent.
pub(super) fn moved(place: Place, start: usize) -> Place {
    if place.is_absent() {
        place
    } else {
        Place { offset: place.offset.saturating_add(start), ..place }
    }
}
