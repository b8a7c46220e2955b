//! Follows a path such as `lights[2].color` through a [`Schema`], and lists the paths that a schema
//! has. `DynamicBlock` finds every value this way. Following gives a [`Found`]: the type, the place
//! (offset and strides) and the start of what the path names.
//!
//! The text is taken one step at a time, where a step is `.name` or `[index]`. A step may go into a
//! matrix or a vector too, as in `model[3].x`. Since a path may be followed for every write,
//! nothing is allocated unless it fails.

use std::borrow::Cow;
use std::boxed::Box;
use std::format;
use std::string::String;

use super::places::At;
use super::{Declared, Record, Schema, nearest, quoted_list};
use crate::error::{Error, ErrorKind};
use ubo_layout::shown;
use ubo_layout::{Basic, Language, MAX_SIZE, Place};

/// What a path leads to. The type and the place are borrowed from the schema, except for a column
/// of a matrix or a component of a vector, for which the schema has none.
pub struct Found<'a> {
    pub(crate) ty: Cow<'a, Declared>,
    /// The shape and strides. Ignore its `offset`, which `start` includes.
    pub(crate) place: Cow<'a, Place>,
    /// The offset from the start of the block, or 0 if the value is inactive.
    pub(crate) start: usize,
    /// The path's index into the run-time array, if it has one. The caller has to check it, since a
    /// schema does not know that array's length.
    pub(crate) tail_index: Option<usize>,
}

/// GLSL's three sets of names for the four components of a vector.
const COMPONENT_NAMES: &str = "xyzwrgbastpq";
const NAMES_PER_SET: usize = 4;

/// Splits `path` into the name that it starts with, and the rest.
#[inline]
fn split_name(path: &str) -> (&str, &str) {
    path.split_at(path.bytes().position(|byte| byte == b'.' || byte == b'[').unwrap_or(path.len()))
}

/// Splits `[2].color` into 2 and `.color`. An index that overflows becomes `usize::MAX`, so that it
/// is refused as out of range and not as malformed.
fn split_index(path: &str) -> Option<(usize, &str)> {
    let (digits, rest) = path.strip_prefix('[')?.split_once(']')?;
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| (digits.parse().unwrap_or(usize::MAX), rest))
}

impl Schema {
    /// Lists the path of each scalar, vector or matrix in the block, and of each array of them,
    /// with the name of its type in GLSL. They come in the order of [`members`](Self::members).
    /// Saving the [`numbers`](crate::DynamicBlock::numbers) at each path and loading them with
    /// [`set_numbers`](crate::DynamicBlock::set_numbers) loses nothing.
    ///
    /// A run-time array is one path even if it holds structs, since its length is not known here.
    ///
    /// ```
    /// use ubo_core::Schema;
    ///
    /// let lamp = Schema::std140("Lamp").typed("color", "vec3").finish()?;
    /// let look = Schema::std140("Look").typed("taps", "float[4]").nested("sun", &lamp).finish()?;
    /// let paths = look.paths().map(|(path, ty)| format!("{ty} {path}"));
    /// assert_eq!(paths.collect::<Vec<_>>(), ["float[4] taps", "vec3 sun.color"]);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn paths(&self) -> impl Iterator<Item = (String, String)> + '_ {
        let (record, at) = self.body();
        record.members.iter().enumerate().flat_map(move |(index, member)| {
            // If the block only wraps a struct, paths leave the wrapper out. But a member that has
            // the wrapper's own name needs the whole path, since that name alone finds the wrapper.
            let is_hidden = self.record().wrapped().is_some_and(|(own, _)| own.name == member.name);
            let name = &*member.name;
            let path = if is_hidden { format!("{name}.{name}") } else { name.into() };
            paths(&member.ty, at.place.member(index), path)
        })
    }

    /// The block's members, or those of the struct that it only wraps.
    fn body(&self) -> (&Record, At<'_>) {
        let root = At::root(self.root());
        self.record().wrapped().map_or((self.record(), root), |(_, inner)| (inner, root.member(0)))
    }

    /// How many whole elements of the run-time array a block of `size` bytes has.
    #[inline]
    pub(crate) fn tail_len_in(&self, size: usize) -> Result<usize, Error> {
        let rest = size.checked_sub(self.size()).ok_or_else(|| self.too_short(size))?;
        Ok(self.stride().map_or(0, |stride| rest / stride))
    }

    #[cold]
    fn too_short(&self, size: usize) -> Error {
        let message = format!(
            "block `{}` takes {} bytes, but the slice has {size}: pass a longer one",
            self.name(),
            self.size()
        );
        Error::new(ErrorKind::SliceTooShort, message)
    }

    /// Follows `path` from the block. If the block only wraps one struct, the path may leave that
    /// member out, though a path that fits as it is written wins.
    #[inline]
    pub(crate) fn find<'a>(&'a self, path: &str) -> Result<Found<'a>, Error> {
        let (name, _) = split_name(path);
        let exact = || self.follow((self.record(), At::root(self.root())), path);
        match self.record().wrapped() {
            None => exact(),
            Some(_) if self.record().index_of(name).is_none() => self.follow(self.body(), path),
            Some(_) => exact().or_else(|error| self.follow(self.body(), path).map_err(|_| error)),
        }
    }

    /// Follows the whole of `path` from the struct `record`.
    #[inline]
    fn follow<'a>(
        &self,
        (record, at): (&'a Record, At<'a>),
        path: &str,
    ) -> Result<Found<'a>, Error> {
        let (name, mut rest) = split_name(path);
        let mut found = self.enter(record, at.place, at.offset, name, path, rest)?;
        while !rest.is_empty() {
            (found, rest) = self.step(found, path, rest)?;
        }
        if found.place.is_absent() {
            found.start = 0;
        }
        Ok(found)
    }

    /// Goes into the member `name` of the struct `record`, which has the place `outer` and the
    /// offset `start`. The whole `path`, and the `rest` that follows `name` in it, are for the
    /// error.
    #[inline]
    fn enter<'a>(
        &self,
        record: &'a Record,
        outer: &'a Place,
        start: usize,
        name: &str,
        path: &str,
        rest: &str,
    ) -> Result<Found<'a>, Error> {
        let Some(index) = record.index_of(name) else {
            return Err(self.no_member(record, name, path, rest));
        };
        let place = outer.member(index);
        Ok(Found {
            ty: Cow::Borrowed(&record.members[index].ty),
            place: Cow::Borrowed(place),
            start: start + place.offset,
            tail_index: None,
        })
    }

    /// Takes the step that `rest` starts with, from `at`. Gives where it leads, and what is left of
    /// `path`.
    fn step<'a, 'p>(
        &self,
        at: Found<'a>,
        path: &str,
        rest: &'p str,
    ) -> Result<(Found<'a>, &'p str), Error> {
        let before = &path[..path.len() - rest.len()];
        let refuse = |kind, why: String| {
            Error::new(
                kind,
                format!("cannot follow `{}` in {}: {why}", shown(path), self.describe()),
            )
        };
        let wrong_step = |what: &str| {
            refuse(
                ErrorKind::Mismatch,
                format!("`{before}` is `{}`, {what}", at.ty.name(self.head().language)),
            )
        };

        // A member's name is followed at once. A component's name stands for an index.
        let (index, rest) = if let Some(rest) = rest.strip_prefix('.') {
            let (name, rest) = split_name(rest);
            let component = COMPONENT_NAMES.find(name).filter(|_| name.len() == 1);
            match (&at.ty, &at.place, at.ty.as_basic(), component) {
                (Cow::Borrowed(Declared::Struct(record)), &Cow::Borrowed(place), ..) => {
                    let found = self.enter(record, place, at.start, name, path, rest)?;
                    return Ok((Found { tail_index: at.tail_index, ..found }, rest));
                }
                (_, _, Some(Basic { columns: 1, rows: 2.., .. }), Some(component)) => {
                    (component % NAMES_PER_SET, rest)
                }
                _ => {
                    return Err(wrong_step(
                        "which has no such member: end the path there, or give an index",
                    ));
                }
            }
        } else {
            let malformed = || {
                refuse(
                    ErrorKind::Mismatch,
                    "write names and indices, as in `lights[2].color`".into(),
                )
            };
            split_index(rest).ok_or_else(malformed)?
        };
        let len = match (&*at.ty, self.stride()) {
            (Declared::Array(_, Some(len)), _) => *len,
            // A run-time array may have as many elements as fit the largest block.
            (Declared::Array(_, None), stride) => (MAX_SIZE - self.size()) / stride.unwrap_or(1),
            (Declared::Basic(basic, _), _) if basic.rows > 1 => basic.indexed().1,
            _ => return Err(wrong_step("which takes no index: remove that")),
        };
        if index >= len {
            return Err(refuse(
                ErrorKind::OutOfRange,
                format!("`{before}` has no more than {len} elements, so use a lower index"),
            ));
        }
        Ok((at.element(index), rest))
    }

    /// The error for a `name` that `record` lacks. `rest` is what follows `name` in `path`.
    #[cold]
    fn no_member(&self, record: &Record, name: &str, path: &str, rest: &str) -> Error {
        let before = &path[..path.len() - rest.len() - name.len()];
        let names = || record.members.iter().map(|member| &*member.name);
        let is_prefix =
            before.is_empty() && (name == self.head().stem() || Some(name) == self.instance());
        let cure = match (rest.strip_prefix('.').filter(|_| is_prefix), nearest(name, names())) {
            (Some(rest), _) => format!(
                "a path has no block or instance name before it, so did you mean `{}`?",
                shown(rest)
            ),
            (_, Some(near)) => format!("did you mean `{before}{near}`?"),
            _ => format!("name one of {}", quoted_list(names())),
        };
        Error::new(
            ErrorKind::Mismatch,
            format!("{} has no member `{before}{}`: {cure}", self.describe(), shown(name)),
        )
    }
}

/// Paths, each with the name of its type. It is boxed since [`paths`] is recursive.
type Paths<'a> = Box<dyn Iterator<Item = (String, String)> + Send + 'a>;

/// Those of [`Schema::paths`] that start with `path`, which leads to a value of the type `ty`.
fn paths<'a>(ty: &'a Declared, place: &'a Place, path: String) -> Paths<'a> {
    match ty {
        _ if place.is_absent() || matches!(ty.innermost(), Declared::Unknown(_)) => {
            Box::new(std::iter::empty())
        }
        Declared::Struct(record) => {
            Box::new(record.members.iter().zip(&place.inner).flat_map(move |(member, place)| {
                paths(&member.ty, place, format!("{path}.{}", member.name))
            }))
        }
        Declared::Array(element, Some(len)) if ty.innermost().as_record().is_some() => {
            Box::new((0..*len).flat_map(move |index| {
                paths(element, place.element(index).0, format!("{path}[{index}]"))
            }))
        }
        _ => Box::new(std::iter::once((path, ty.name(Language::Glsl)))),
    }
}

impl<'a> Found<'a> {
    /// Goes into an element of an array, a column of a matrix, or a component of a vector. The
    /// caller has checked that `index` is in range.
    fn element(self, index: usize) -> Found<'a> {
        if let (&Cow::Borrowed(Declared::Array(element, len)), &Cow::Borrowed(array)) =
            (&self.ty, &self.place)
        {
            let (place, start) = array.element(index);
            let tail_index = if len.is_none() { Some(index) } else { self.tail_index };
            return Found {
                ty: Cow::Borrowed(element),
                place: Cow::Borrowed(place),
                start: self.start + start + place.offset,
                tail_index,
            };
        }

        let basic = self.ty.as_basic().expect("only arrays and basic types take an index");
        let (element, _) = basic.indexed();
        let (stride, shape) = self.place.shape.indexed(basic);
        let place = if self.place.is_absent() { Place::ABSENT } else { Place::basic(0, shape) };
        Found {
            ty: Cow::Owned(Declared::basic(element)),
            place: Cow::Owned(place),
            start: self.start + index * stride,
            ..self
        }
    }
}
