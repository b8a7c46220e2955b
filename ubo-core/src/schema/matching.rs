//! Pairs the fields of a host's type with a schema's members, by name, and gives each its place.

use std::collections::BTreeSet;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::column::Column;
use super::mismatch::MOST_LISTED;
use super::places::At;
use super::side_by_side::{Mark, side_by_side, without_indices};
use super::{Declaration, Declared, Record, Schema, nearest};
use crate::error::{Error, ErrorKind};
use ubo_layout::{ANY_LENGTH, Language, Member, PaddingSign, Place, Rules, Shape, Text, Type};
use ubo_reflect::{Body, bodies};

/// The side that writes the bytes: a Rust struct, or a schema that is checked against a program.
#[derive(Clone, Copy)]
pub(crate) struct Host<'a> {
    pub name: &'a str,
    pub record: &'a Record,
    pub allow_inactive: bool,
    /// Where it writes each member, if that is settled. Only the table in an error shows these.
    pub places: Option<&'a Place>,
}

impl<'a> Host<'a> {
    pub fn new(name: &'a str, record: &'a Record, allow_inactive: bool) -> Host<'a> {
        Host { name, record, allow_inactive, places: None }
    }

    /// Its side of a table, with the types spelled as `schema` spells them.
    pub(super) fn column(&self, schema: &Schema) -> Column {
        Column::of_fields(self.record, self.places, schema.head().language)
    }
}

/// The schema's places, in the shape of the host's type.
pub(crate) fn match_block(host: Host<'_>, schema: &Schema) -> Result<Place, Error> {
    match_struct(host, None, schema)
}

/// [`match_block`] for a Rust struct. If it has a constant `packing`, then the members that have no
/// names are matched by their bytes, and otherwise in order.
pub(crate) fn match_struct(
    host: Host<'_>,
    packing: Option<(&'static Type, Rules)>,
    schema: &Schema,
) -> Result<Place, Error> {
    let ours = host.record;
    let names: Vec<&str> = ours.members.iter().map(|field| &*field.name).collect();
    let attempt = |Body { record: theirs, is_wrapped }, packing: Option<_>| {
        let is_bare = schema.head().is_bare && !is_wrapped && names.len() == 1;
        let mut matcher = Matcher::new(host.allow_inactive, schema);
        matcher.by_bytes = packing.is_some();
        matcher.members(ours, theirs, is_bare, "", "");
        matcher.finish(host, || {
            let root = At::root(schema.root());
            Column::of_body(schema, theirs, if is_wrapped { root.member(0) } else { root })
        })?;
        if let Some((ty, rules)) = packing {
            return schema.places_by_bytes(ty, rules, host.allow_inactive);
        }
        let root = schema.root();
        let (place, start) = if is_wrapped { (root.member(0), root.offset) } else { (root, 0) };
        Ok(moved(transfer_members(ours, theirs, is_bare, place), start))
    };
    let mut first_error = None;
    for body in bodies(schema.record(), &names) {
        let outcome = attempt(body, packing.filter(|_| body.record.holds_nameless()));
        // A structured buffer of HLSL has one nameless member, and the names inside it place the
        // rest.
        let is_structured = matches!(&body.record.members[..], [only] if only.is_nameless
            && only.inner_record().is_some_and(|inner| !inner.holds_nameless()));
        match outcome {
            Ok(place) => return Ok(place),
            Err(error) => first_error.get_or_insert(error),
        };
        if let Some(Ok(place)) = is_structured.then(|| attempt(body, None)) {
            return Ok(place);
        }
    }
    Err(first_error.expect("a block has a body"))
}

/// Checks that a `GlslStruct` has the names, the types and the order of the struct `schema`. The
/// block that holds it decides its offsets.
#[cfg(feature = "audit")]
pub(crate) fn match_fields(host: Host<'_>, schema: &Schema) -> Result<(), Error> {
    let mut matcher = Matcher::new(false, schema);
    matcher.is_ordered = true;
    matcher.members(host.record, schema.record(), false, "", "");
    matcher.finish(host, || Column::of_schema(schema))
}

/// [`match_block`] for one value, whose outline is that of `theirs`. `path` leads there.
pub(crate) fn match_value(
    ours: &Declared,
    theirs: &Declared,
    place: &Place,
    schema: &Schema,
    path: &str,
) -> Result<Place, Error> {
    let language = schema.head().language;
    if !(same_kind(ours, theirs, language)
        && lengths(ours, theirs).all(|(ours, theirs)| ours == theirs || ours == Some(ANY_LENGTH)))
    {
        return Err(wrong_value(ours, theirs, schema, path));
    }
    if let (Some(fields), Some(members)) =
        (ours.innermost().as_record(), theirs.innermost().as_record())
    {
        let mut matcher = Matcher::new(false, schema);
        let levels = ours.lengths().count();
        let path = [path, &"[]".repeat(levels), "."].concat();
        matcher.start = path.len();
        matcher.members(fields, members, false, "", &path);
        matcher.finish(Host::new(&fields.name, fields, false), || {
            Column::of_body(schema, members, At { place, offset: 0 }.first_element())
        })?;
    }
    Ok(transfer(ours, theirs, place))
}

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

fn lengths<'a>(
    ours: &'a Declared,
    theirs: &'a Declared,
) -> impl Iterator<Item = (Option<usize>, Option<usize>)> + 'a {
    ours.lengths().zip(theirs.lengths())
}

/// Whether the two have as many array levels, around the same basic type or around structs. An
/// array of a matrix's columns stands for that matrix.
fn same_kind(ours: &Declared, theirs: &Declared, language: Language) -> bool {
    match (ours, theirs) {
        (Declared::Array(ours, _), Declared::Array(theirs, _)) => same_kind(ours, theirs, language),
        (Declared::Array(column, Some(len)), &Declared::Basic(matrix, _)) => {
            matrix.is_matrix()
                && *len == matrix.columns as usize
                && column.as_basic() == Some(matrix.indexed().0)
        }
        (Declared::Basic(ours, _), Declared::Basic(theirs, _)) => language.matches(*ours, *theirs),
        (Declared::Unknown(ours), Declared::Unknown(theirs)) => ours == theirs,
        (Declared::Struct(_), Declared::Struct(_)) => true,
        _ => false,
    }
}

/// The index in `theirs` of the member for field `index` of `ours`. A member whose name does not
/// count goes with the field of its own index.
fn partner(ours: &Record, index: usize, theirs: &Record, is_bare: bool) -> Option<usize> {
    if theirs.members.get(index).is_some_and(|member| member.is_nameless || is_bare) {
        return Some(index);
    }
    named_partner(ours, index, theirs)
}

fn named_partner(ours: &Record, index: usize, theirs: &Record) -> Option<usize> {
    let found = theirs.partner_of(&ours.members[index].name, |name| ours.index_of(name).is_some());
    found.filter(|&found| !theirs.members[found].is_nameless)
}

/// Finds every difference in names, types and lengths.
struct Matcher<'a> {
    allow_inactive: bool,
    /// Whether the nameless members are left to a comparison by bytes.
    by_bytes: bool,
    /// Whether the fields need the order of their members.
    is_ordered: bool,
    schema: &'a Schema,
    listed: Vec<String>,
    count: usize,
    /// How much of each member's path only leads to the struct that is matched.
    start: usize,
    /// The path of each field or member that differs, from the struct that is matched.
    paths: BTreeSet<String>,
}

impl<'a> Matcher<'a> {
    fn new(allow_inactive: bool, schema: &'a Schema) -> Self {
        let (listed, paths) = Default::default();
        Matcher {
            allow_inactive,
            by_bytes: false,
            is_ordered: false,
            schema,
            listed,
            count: 0,
            start: 0,
            paths,
        }
    }

    /// The difference is about `name`, in the struct that the fields `outer` lead to.
    fn report(&mut self, outer: &str, name: &str, difference: impl FnOnce() -> String) {
        self.count += 1;
        self.paths.insert(without_indices(outer) + name);
        if self.count <= MOST_LISTED {
            self.listed.push(difference());
        }
    }

    /// `theirs` gives the members that `host` was matched with.
    fn finish(self, host: Host<'_>, theirs: impl FnOnce() -> Column) -> Result<(), Error> {
        if self.count == 0 {
            return Ok(());
        }
        let table = side_by_side(&[host.column(self.schema), theirs()], Mark::Paths(&self.paths));
        Err(self.schema.list_differences(host.name, &table, &self.listed, self.count))
    }

    /// `rust` and `glsl` are the paths so far.
    fn members(&mut self, ours: &Record, theirs: &Record, is_bare: bool, rust: &str, glsl: &str) {
        let language = self.schema.head().language;
        let by_bytes = self.by_bytes;
        let counted =
            theirs.members.iter().map(|it| Some(it).filter(|it| !(by_bytes && it.is_nameless)));
        let mut unclaimed: Vec<Option<&Declaration>> = counted.collect();
        let partners = (0..ours.members.len()).map(|index| match by_bytes {
            true => named_partner(ours, index, theirs),
            false => partner(ours, index, theirs, is_bare),
        });
        let partners: Vec<_> = partners.collect();
        partners.iter().flatten().for_each(|&index| unclaimed[index] = None);
        if self.is_ordered {
            self.order(ours, theirs, &partners, rust);
        }
        // In order, a member that is missing would give its place to the next.
        let is_nameless = theirs.is_nameless();
        let may_lack_members = if is_nameless { by_bytes } else { self.allow_inactive };
        for (field, partner) in ours.members.iter().zip(partners) {
            match partner {
                Some(index) => self.member(field, &theirs.members[index], rust, glsl),
                None if may_lack_members => {}
                None => self.report(rust, field.rust_name(), || {
                    let names = unclaimed.iter().flatten().map(|member| &*member.name);
                    let cure = match nearest(&field.name, names) {
                        _ if field.rust.is_none() => OWN_SCHEMA.into(),
                        _ if is_nameless => Language::COUNTS_DIFFER.into(),
                        Some(near) => format!("did you mean `#[ubo(rename = \"{near}\")]`?"),
                        None if PaddingSign::of(&field.name) == PaddingSign::None => {
                            NO_MEMBER.into()
                        }
                        None => [Member::LEFTOVER_PADDING, NO_MEMBER].concat(),
                    };
                    let (own, ty, name) = (field.rust_name(), field.ty.name(language), &field.name);
                    format!("field `{rust}{own}` (`{ty}`) has no member `{glsl}{name}`: {cure}")
                }),
            }
        }
        let cure = if ours.members.iter().all(|field| field.rust.is_some()) {
            "add one"
        } else {
            OWN_SCHEMA
        };
        for Declaration { name, ty, at, .. } in unclaimed.into_iter().flatten() {
            self.report(&glsl[self.start..], name, || {
                format!(
                    "member `{glsl}{name}` (`{}`){} has no field: {cure}",
                    ty.name(language),
                    at.phrase()
                )
            });
        }
    }

    /// `partners` has the index of the member for each field of `ours`.
    fn order(&mut self, ours: &Record, theirs: &Record, partners: &[Option<usize>], rust: &str) {
        let pairs = ours.members.iter().zip(partners);
        let pairs: Vec<_> = pairs.filter_map(|(field, index)| Some((field, (*index)?))).collect();
        // A module may list its members in another order than that of their offsets.
        let position = |index: usize| (theirs.members[index].spacing.offset, index);
        let is_reversed = |pair: &&[(_, usize)]| position(pair[1].1) < position(pair[0].1);
        if let Some(&[(before, _), (field, index)]) = pairs.windows(2).find(is_reversed) {
            let (before, field) = (before.rust_name(), field.rust_name());
            self.report(rust, field, || {
                format!(
                    "field `{rust}{field}` comes after `{before}` in Rust, but before it{}: put \
                     the fields in the shader's order",
                    theirs.members[index].at.phrase()
                )
            });
        }
    }

    fn member(&mut self, field: &Declaration, member: &Declaration, rust: &str, glsl: &str) {
        let language = self.schema.head().language;
        let pairs = || lengths(&field.ty, &member.ty);
        let same_kind = same_kind(&field.ty, &member.ty, language);
        let fits = same_kind
            && pairs().all(|(ours, theirs)| ours.is_some() == theirs.is_some() && ours >= theirs);
        let is_exact = pairs().all(|(ours, theirs)| ours == theirs || ours == Some(ANY_LENGTH));
        let holds_nameless = member.inner_record().is_some_and(|inner| inner.is_nameless());
        if self.by_bytes && holds_nameless && !(fits && is_exact) {
            return;
        }
        let paths = || ([rust, field.rust_name()].concat(), [glsl, &member.name].concat());
        match (fits && (self.allow_inactive || is_exact), member.holes) {
            (false, _) => self.report(rust, field.rust_name(), || {
                wrong_type(field, member, paths(), language, fits)
            }),
            (true, Some((active, all))) if !self.allow_inactive && field.rust.is_some() => {
                self.report(rust, field.rust_name(), || {
                    let (rust, glsl) = paths();
                    format!(
                        "field `{rust}` has {all} elements, but only {active} of member `{glsl}` \
                         are active: put `#[ubo(allow_inactive)]` on the block"
                    )
                });
            }
            (true, _) => {}
        }
        if let (true, Some(ours), Some(theirs)) =
            (same_kind, field.ty.innermost().as_record(), member.ty.innermost().as_record())
        {
            let (rust, glsl) = paths();
            let dot = "[]".repeat(field.ty.lengths().count()) + ".";
            self.members(ours, theirs, false, &(rust + &dot), &(glsl + &dot));
        }
    }
}

const NO_MEMBER: &str =
    "add it to the shader, or add `#[ubo(skip)]`, or put `#[ubo(allow_inactive)]` on the block";

/// The cure where the host is a schema.
const OWN_SCHEMA: &str = "take the schema from this program, or change the shader";

fn wrong_type(
    field: &Declaration,
    member: &Declaration,
    (rust, glsl): (String, String),
    language: Language,
    is_shorter: bool,
) -> String {
    let lengths: Vec<_> = member.ty.lengths().take(64).collect();
    let mut cure = Text::new();
    match (field.rust, member.ty.innermost()) {
        (None, _) => cure.push(&[OWN_SCHEMA]),
        (_, Declared::Unknown(_)) => {
            cure.push(&["no Rust type stands for that, so change the shader"])
        }
        (Some(field), inner) => cure.cure(field.ty, &lengths, inner.as_basic()),
    };
    if is_shorter && field.rust.is_some() {
        cure.push(&[", or put `#[ubo(allow_inactive)]` on the block"]);
    }
    if let Some(constant) = &member.specialized_by {
        cure.push(&[
            ". Its length follows the specialization constant `",
            constant,
            "`: set that with `specialize`",
        ]);
    }
    format!(
        "field `{rust}` is `{}`, but member `{glsl}`{} is `{}`: {}",
        field.ty.name(language),
        member.at.phrase(),
        member.ty.name(language),
        cure.as_str()
    )
}

/// `place`, for a holder that starts `start` bytes earlier.
fn moved(place: Place, start: usize) -> Place {
    if place.is_absent() {
        place
    } else {
        Place { offset: place.offset.saturating_add(start), ..place }
    }
}

/// The place of `theirs`, in the shape of `ours`, which matches it.
fn transfer(ours: &Declared, theirs: &Declared, place: &Place) -> Place {
    match (ours, theirs, place.shape) {
        (&Declared::Basic(basic, _), _, Shape::Vector(_)) => {
            Place::basic(place.offset, Shape::Vector(basic))
        }
        (Declared::Basic(..), _, Shape::Strided { .. }) => Place::basic(place.offset, place.shape),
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
        ) => moved(
            Place::even(transfer(ours, theirs, place.member(0)), len.map(|_| count), stride),
            place.offset,
        ),
        (Declared::Array(ours, _), Declared::Array(theirs, _), Shape::Uneven) => moved(
            Place::array(place.inner.iter().map(|place| transfer(ours, theirs, place)).collect()),
            place.offset,
        ),
        _ => Place::ABSENT,
    }
}

fn transfer_members(ours: &Record, theirs: &Record, is_bare: bool, place: &Place) -> Place {
    let each = ours.members.iter().enumerate().map(|(index, field)| {
        match partner(ours, index, theirs, is_bare) {
            Some(index) => transfer(&field.ty, &theirs.members[index].ty, place.member(index)),
            None => Place::ABSENT,
        }
    });
    moved(Place::structure(each.collect()), place.offset)
}
