//! Matches a Rust type with a schema by name. Each field is paired with the member of its name, and
//! the two must agree in type and length. The result is the schema's places (offsets and strides),
//! rearranged into the shape of the Rust type, so that place `i` is where field `i` is written.
//! Otherwise it is an error that lists the differences.
//!
//! For `struct Fog { density: f32, color: [f32; 3] }` and std140's `{ vec3 color; float density;
//! }`, the places have the offsets 12 and 0.
//!
//! In all these files `ours` is the host's side, which writes the bytes, and `theirs` is the
//! schema's. This one has the ways in. `host.rs` describes our side, `partners.rs` says which
//! member goes with a field, `differences.rs` finds and words what is wrong, and `transfer.rs`
//! rearranges the places once nothing is.

mod differences;
mod host;
mod partners;
mod transfer;

use std::format;
use std::string::String;
use std::vec::Vec;

use differences::NameMatcher;
pub(crate) use host::Host;
use partners::{same_kind, same_lengths};
use transfer::{moved, transfer, transfer_members};

use super::column::SideColumn;
use super::places::At;
use super::{Declared, Record, Schema};
use crate::error::{Error, ErrorKind};
use ubo_layout::{Place, Rules, Type};
use ubo_reflect::{Body, bodies};

/// Matches `host` with `schema`, and gives the schema's places in the shape of the host's type.
pub(crate) fn match_block(host: Host<'_>, schema: &Schema) -> Result<Place, Error> {
    match_struct(host, None, schema)
}

/// [`match_block`] for a Rust struct, which may meet a SPIR-V module whose members have no names.
/// If the struct has constant offsets, `packing` has its type and rules, and such members are
/// matched by their bytes. Otherwise they are matched in order.
pub(crate) fn match_struct(
    host: Host<'_>,
    packing: Option<(&'static Type, Rules)>,
    schema: &Schema,
) -> Result<Place, Error> {
    let names: Vec<&str> = host.record.members.iter().map(|field| &*field.name).collect();
    let mut first_error = None;
    // If the block only wraps a struct, the fields may stand for the block's one member or for the
    // members of that struct. The likelier body comes first, so its error is the one to give.
    for body in bodies(schema.record(), &names) {
        let by_bytes = packing.filter(|_| body.record.holds_nameless());
        match match_body(host, by_bytes, schema, body) {
            Ok(place) => return Ok(place),
            Err(error) => first_error.get_or_insert(error),
        };
        if is_structured_buffer(body.record) {
            if let Ok(place) = match_body(host, None, schema, body) {
                return Ok(place);
            }
        }
    }
    Err(first_error.expect("a block has a body"))
}

/// Whether `record` is like a structured buffer of HLSL: one nameless member, with names for all
/// that is inside. Those names can place the fields even if the struct's constant offsets are
/// wrong.
fn is_structured_buffer(record: &Record) -> bool {
    let [only] = &record.members[..] else { return false };
    only.is_nameless && only.inner_record().is_some_and(|inner| !inner.holds_nameless())
}

/// Matches the fields of `host` with the members of one body of `schema`. With `by_bytes`, the
/// nameless members are compared with the bytes that those rules pack.
fn match_body(
    host: Host<'_>,
    by_bytes: Option<(&'static Type, Rules)>,
    schema: &Schema,
    Body { record: theirs, is_wrapped }: Body<'_>,
) -> Result<Place, Error> {
    let ours = host.record;
    let is_bare = schema.head().is_bare && !is_wrapped && ours.members.len() == 1;
    let mut matcher = NameMatcher::new(host.allow_inactive, schema);
    matcher.by_bytes = by_bytes.is_some();
    matcher.members(ours, theirs, is_bare, "", "");
    matcher.finish(host, || {
        let root = At::root(schema.root());
        SideColumn::of_body(schema, theirs, if is_wrapped { root.member(0) } else { root })
    })?;

    if let Some((ty, rules)) = by_bytes {
        return schema.places_by_bytes(ty, rules, host.allow_inactive);
    }
    let root = schema.root();
    let (place, start) = if is_wrapped { (root.member(0), root.offset) } else { (root, 0) };
    Ok(moved(transfer_members(ours, theirs, is_bare, place), start))
}

/// Checks that a `GlslStruct` has the names, the types and the order of the shader's struct
/// `schema`. Offsets are not compared, since the block that holds the struct decides them.
#[cfg(feature = "audit")]
pub(crate) fn match_fields(host: Host<'_>, schema: &Schema) -> Result<(), Error> {
    let mut matcher = NameMatcher::new(false, schema);
    matcher.is_ordered = true;
    matcher.members(host.record, schema.record(), false, "", "");
    matcher.finish(host, || SideColumn::of_schema(schema))
}

/// [`match_block`] for one value of a `DynamicBlock`. `ours` is the value's Rust type, and `path`
/// leads through `schema` to a member of the type `theirs` at `place`.
pub(crate) fn match_value(
    ours: &Declared,
    theirs: &Declared,
    place: &Place,
    schema: &Schema,
    path: &str,
) -> Result<Place, Error> {
    let language = schema.head().language;
    if !(same_kind(ours, theirs, language) && same_lengths(ours, theirs)) {
        return Err(wrong_value(ours, theirs, schema, path));
    }

    // So far any two structs have passed, so their members are still to be matched.
    if let (Some(fields), Some(members)) =
        (ours.innermost().as_record(), theirs.innermost().as_record())
    {
        let mut matcher = NameMatcher::new(false, schema);
        let levels = ours.lengths().count();
        let path = [path, &"[]".repeat(levels), "."].concat();
        matcher.prefix_len = path.len();
        matcher.members(fields, members, false, "", &path);
        matcher.finish(Host::new(&fields.name, fields, false), || {
            SideColumn::of_body(schema, members, At { place, offset: 0 }.first_element())
        })?;
    }
    Ok(transfer(ours, theirs, place))
}

/// The error for a value of the Rust type `ours` at a `path` whose type is `theirs`.
#[cold]
fn wrong_value(ours: &Declared, theirs: &Declared, schema: &Schema, path: &str) -> Error {
    use ubo_layout::Scalar::{Double, Float};
    let language = schema.head().language;
    let scalar = |ty: &Declared| ty.innermost().as_basic().map(|basic| basic.scalar);
    let cure = match (scalar(ours), scalar(theirs), theirs) {
        (Some(Double), Some(Float), _) => {
            "a float literal is an `f64` unless it has a suffix, so write it as in `0.5_f32`"
        }
        (_, _, Declared::Array(..)) => {
            "set an array from a slice or a `Vec` of its elements, and get it as a `Vec`"
        }
        (_, None, _) => "use a `GlslStruct` with those members, or name one of them",
        _ => "use a value of that type, or `set_numbers` and `numbers`, which convert",
    };
    let rust =
        scalar(ours).map_or(String::new(), |scalar| format!(" (of `{}`)", scalar.rust_name()));
    let message = format!(
        "`{path}` in {} is `{}`, but the Rust type is `{}`{rust}: {cure}",
        schema.describe(),
        theirs.name(language),
        ours.name(language)
    );
    Error::new(ErrorKind::Mismatch, message)
}
