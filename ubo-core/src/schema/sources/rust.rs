//! The schema of a Rust struct, under a table.

use std::sync::Arc;
use std::vec::Vec;

use crate::schema::{Declaration, Declared, Head, Record, Schema, Sizes};
use ubo_layout::{Basic, Kind, Language, Place, Scalar, Shape, Type};

impl Schema {
    /// What the table lacks is left out. If it was matched with a schema, `like` gives the shader's
    /// own types.
    pub(crate) fn of_struct(
        head: Head,
        ty: &Type,
        root: &Place,
        sizes: Sizes,
        like: Option<&Schema>,
    ) -> Schema {
        let (record, root) = structure(ty, root, like.map(Schema::record), head.language);
        Schema::new(head, Arc::new(record), root, sizes, None)
    }
}

fn structure(
    ty: &Type,
    place: &Place,
    like: Option<&Record>,
    language: Language,
) -> (Record, Place) {
    let present = ty.members().iter().zip(&place.inner).filter(|(_, place)| !place.is_absent());
    let each = present.map(|(field, place)| {
        let like = like.and_then(|like| like.member(field.name));
        let (ty, place) = value(field.ty, place, like.map(|like| like.ty.innermost()), language);
        (Declaration::new(field.name, ty), place)
    });
    let (members, inner): (_, Vec<Place>) = each.unzip();
    (
        Record::new(ty.name(), members),
        Place { inner, ..Place::leaf(place.offset, place.len, place.shape) },
    )
}

fn value(
    ty: &Type,
    place: &Place,
    like: Option<&Declared>,
    language: Language,
) -> (Declared, Place) {
    match (ty.kind, place.shape) {
        (Kind::Basic(basic), shape) => {
            let declared = match like {
                Some(like @ Declared::Basic(..)) => like.clone(),
                _ if basic.is_bool() && language == Language::Wgsl => {
                    Declared::basic(Basic { scalar: Scalar::Uint, ..basic })
                }
                _ => Declared::basic(basic),
            };
            let shape = match (shape, declared.as_basic()) {
                (Shape::Vector(_), Some(basic)) => Shape::Vector(basic),
                _ => shape,
            };
            (declared, Place::basic(place.offset, shape))
        }
        (Kind::Struct { .. }, _) => {
            let (record, place) =
                structure(ty, place, like.and_then(|like| Some(&**like.as_record()?)), language);
            (Declared::Struct(Arc::new(record)), place)
        }
        (Kind::Array(element, len), Shape::Even { count, stride, .. }) => {
            let (element, first) = value(element, place.member(0), like, language);
            let len = len.declared().map(|_| count);
            (element.array(len), Place { offset: place.offset, ..Place::even(first, len, stride) })
        }
        // Its elements may each lack other members.
        (Kind::Array(element, _), _) => (Declared::of(element).array(place.count()), place.clone()),
    }
}
