//! Makes the [`Schema`] of a Rust struct, from the struct's description and the places (offsets and
//! strides) of its fields. A `Layout` lists and prints its members through this schema, which has
//! them in the order of the fields.
//!
//! A field that the program lacks is left out, and an array has the length that it has in the
//! program.

use std::sync::Arc;
use std::vec::Vec;

use crate::schema::{BlockHead, Declaration, Declared, Record, Schema, Sizes};
use ubo_layout::{Basic, Kind, Language, Place, Scalar, Shape, Type};

impl Schema {
    /// The schema of the struct `ty` with the places `root`. If those came from matching the struct
    /// with a schema, `matched` is that one. It supplies the shader's own types, such as a sampler
    /// where the field is a `u64`.
    pub(crate) fn of_struct(
        head: BlockHead,
        ty: &Type,
        root: &Place,
        sizes: Sizes,
        matched: Option<&Schema>,
    ) -> Schema {
        let (record, root) = structure(ty, root, matched.map(Schema::record), head.language);
        Schema::new(head, Arc::new(record), root, sizes, None)
    }
}

/// The record and the place of the struct `ty`, both without the fields that are absent.
fn structure(
    ty: &Type,
    place: &Place,
    matched: Option<&Record>,
    language: Language,
) -> (Record, Place) {
    let present = ty.members().iter().zip(&place.inner).filter(|(_, place)| !place.is_absent());
    let pairs = present.map(|(field, place)| {
        let matched = matched.and_then(|matched| matched.member(field.name));
        let (ty, place) =
            value(field.ty, place, matched.map(|matched| matched.ty.innermost()), language);
        (Declaration::new(field.name, ty), place)
    });
    let (members, inner): (_, Vec<Place>) = pairs.unzip();
    (
        Record::new(ty.name(), members),
        Place { inner, ..Place::leaf(place.offset, place.len, place.shape) },
    )
}

/// The declared type and the place of one value. `matched` is the type that the shader has for it,
/// under all array levels.
fn value(
    ty: &Type,
    place: &Place,
    matched: Option<&Declared>,
    language: Language,
) -> (Declared, Place) {
    match (ty.kind, place.shape) {
        (Kind::Basic(basic), shape) => {
            let declared = match matched {
                Some(matched @ Declared::Basic(..)) => matched.clone(),
                // A WGSL block cannot hold a `bool`, so the shader has a `u32` there.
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
            let matched = matched.and_then(|matched| Some(&**matched.as_record()?));
            let (record, place) = structure(ty, place, matched, language);
            (Declared::Struct(Arc::new(record)), place)
        }
        (Kind::Array(element, len), Shape::Even { count, stride, .. }) => {
            let (element, first) = value(element, place.member(0), matched, language);
            let len = len.declared().map(|_| count);
            (element.array(len), Place { offset: place.offset, ..Place::even(first, len, stride) })
        }
        // The elements are unevenly spaced, and each may lack other members, so the type keeps all.
        (Kind::Array(element, _), _) => (Declared::of(element).array(place.count()), place.clone()),
    }
}
