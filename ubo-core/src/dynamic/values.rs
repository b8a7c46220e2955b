//! The Rust types that a path can be set from: one value, or an array's elements.

use std::boxed::Box;
use std::format;
use std::ops::Range;
use std::vec::Vec;

use crate::error::{Error, ErrorKind};
use crate::pack::{Located, LocatedArray, Pack};
use crate::schema::{Declared, Found, Schema, match_value};
use ubo_layout::{ANY_LENGTH, Kind, Length, Place, Shape, Type};

/// What a part of a [`DynamicBlock`](crate::DynamicBlock) can be set from: a type that can be a
/// member with no option, or a slice or a `Vec` of one. No other type can implement it.
///
/// ```
/// use ubo_core::{DynamicBlock, DynamicValue, Error};
///
/// struct Material(DynamicBlock);
///
/// impl Material {
///     fn set<V: DynamicValue + ?Sized>(&mut self, name: &str, value: &V) -> Result<(), Error> {
///         self.0.set(name, value)
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a value of a `DynamicBlock`",
    label = "no GLSL type",
    note = "use a type that can be a member with no option, or a slice or a `Vec` of one",
    note = "`set_numbers` takes plain numbers for any type"
)]
pub trait DynamicValue: Value {}

#[diagnostic::do_not_recommend]
impl<V: Value + ?Sized> DynamicValue for V {}

/// The workings of [`DynamicValue`]. Each `bytes` is a whole block's, with whole elements.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be a value of a `DynamicBlock`")]
pub trait Value {
    /// The kernel's checked place for such a value.
    type Located: Clone + Send + Sync;
    /// What such a value is read as.
    type Owned;
    /// Whether a store may run the user's code, or fail, after it has changed a byte.
    const MAY_STOP_HALFWAY: bool;

    /// All bytes that a store may change. For the run-time array that has no end.
    fn reach(target: &Target<Self::Located>) -> Range<usize>;

    fn target(found: &Found<'_>, part: Part<'_>) -> Result<Target<Self::Located>, Error>;

    /// A quicker `target`, for a member of the block that is this very scalar, vector or matrix.
    #[inline(always)]
    fn member(_part: Part<'_>) -> Option<Target<Self::Located>> {
        None
    }

    /// The length that `value` gives the run-time array, if that is its target.
    #[inline(always)]
    fn tail_len(_value: &Self, _target: &Target<Self::Located>) -> Result<Option<usize>, Error> {
        Ok(None)
    }

    /// Gives the bytes that it has changed.
    fn store(
        value: &Self,
        target: &Target<Self::Located>,
        bytes: &mut [u8],
        part: Part<'_>,
    ) -> Result<Range<usize>, Error>;

    fn load(
        target: &Target<Self::Located>,
        bytes: &[u8],
        part: Part<'_>,
    ) -> Result<Self::Owned, Error>;
}

/// A path, and the schema that it leads through.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub(super) schema: &'a Schema,
    pub(super) path: &'a str,
}

/// Where a value goes in a block.
#[derive(Clone)]
pub struct Target<L> {
    located: L,
    start: usize,
    pub(super) shape: Shape,
}

impl<'a> Part<'a> {
    /// Follows the path to something that a block of `size` bytes holds.
    #[inline]
    pub(super) fn find(self, size: usize) -> Result<Found<'a>, Error> {
        let found = self.schema.find(self.path)?;
        match found.tail_index {
            Some(index) if self.schema.size_for(index + 1) > size => Err(self.past_the_end(size)),
            _ => Ok(found),
        }
    }

    #[cold]
    fn past_the_end(self, size: usize) -> Error {
        let message = format!(
            "`{}` is past the end of the run-time array, which has {} elements: use a lower \
             index, or `resize`",
            self.path,
            self.schema.tail_len_in(size).unwrap_or(0)
        );
        Error::new(ErrorKind::OutOfRange, message)
    }

    #[cold]
    fn too_long(self, given: usize, len: usize) -> Error {
        let message = format!(
            "`{}` has {len} elements, but the value has {given}: pass no more than that",
            self.path
        );
        Error::new(ErrorKind::OutOfRange, message)
    }

    /// The place of what was `found`, in the shape of `ty`.
    fn place_for(self, ty: &Type, found: &Found<'_>) -> Result<Place, Error> {
        let Part { schema, path } = self;
        let mut place = match_value(&Declared::of(ty), &found.ty, &found.place, schema, path)?;
        if schema.interleaving().is_none() && !place.is_absent() {
            place.mark_constant_arrays(ty, found.place.padded_len);
        }
        Ok(place)
    }
}

const FITS: &str = "a place that was matched with a type fits it";

#[diagnostic::do_not_recommend]
impl<V: Pack> Value for V {
    type Located = Located<V>;
    type Owned = V;
    // A scalar, a vector or a matrix is converted whole, before its first byte is stored.
    const MAY_STOP_HALFWAY: bool =
        !V::__UBO_TYPE.is_plain_data() && V::__UBO_TYPE.as_basic().is_none();

    #[inline(always)]
    fn reach(target: &Target<Located<V>>) -> Range<usize> {
        target.start..target.start + target.located.padded_len()
    }

    #[inline]
    fn target(found: &Found<'_>, part: Part<'_>) -> Result<Target<Located<V>>, Error> {
        let located = match Located::basic(found.place.shape) {
            Some(located) => located,
            None => Located::new(part.place_for(V::__UBO_TYPE, found)?).expect(FITS),
        };
        Ok(Target { located, start: found.start, shape: found.place.shape })
    }

    #[inline(always)]
    fn member(Part { schema, path }: Part<'_>) -> Option<Target<Located<V>>> {
        const { V::__UBO_TYPE.as_basic() }?;
        let root = schema.root();
        let &Place { offset, shape, .. } = root.member(schema.record().index_of(path)?);
        Some(Target { located: Located::basic(shape)?, start: root.offset + offset, shape })
    }

    #[inline(always)]
    fn store(
        value: &V,
        target: &Target<Located<V>>,
        bytes: &mut [u8],
        part: Part<'_>,
    ) -> Result<Range<usize>, Error> {
        let (range, size) = (Self::reach(target), bytes.len());
        let out = bytes.get_mut(range.clone()).ok_or_else(|| part.past_the_end(size))?;
        target.located.write(value, out).map(|()| range)
    }

    #[inline]
    fn load(target: &Target<Located<V>>, bytes: &[u8], part: Part<'_>) -> Result<V, Error> {
        let own = bytes.get(Self::reach(target));
        target.located.read(own.ok_or_else(|| part.past_the_end(bytes.len()))?)
    }
}

/// The place of an array, and its length unless that is set at run time.
type Array<E> = (LocatedArray<E>, Option<usize>);

/// The length of an array in a block of `size` bytes, and where its elements are.
#[inline]
fn extent<E: Pack>(
    Target { located: (array, len), start, .. }: &Target<Array<E>>,
    size: usize,
    part: Part<'_>,
) -> Result<(usize, Range<usize>), Error> {
    let len = len.map_or_else(|| part.schema.tail_len_in(size), Ok)?;
    let end = start + array.padded_len(len);
    if end <= size { Ok((len, *start..end)) } else { Err(part.past_the_end(size)) }
}

impl<E: Pack> Value for [E] {
    type Located = Array<E>;
    type Owned = Vec<E>;
    const MAY_STOP_HALFWAY: bool = !E::__UBO_TYPE.is_plain_data();

    fn reach(Target { located: (array, len), start, .. }: &Target<Array<E>>) -> Range<usize> {
        *start..len.map_or(usize::MAX, |len| start + array.padded_len(len))
    }

    fn target(found: &Found<'_>, part: Part<'_>) -> Result<Target<Array<E>>, Error> {
        let len = found.ty.lengths().next();
        let length = if len == Some(None) { Length::RunTime } else { Length::UpTo(ANY_LENGTH) };
        let place = part.place_for(&Type::glsl(Kind::Array(E::__UBO_TYPE, length)), found)?;
        let located = (LocatedArray::new(place).expect(FITS), len.flatten());
        Ok(Target { located, start: found.start, shape: found.place.shape })
    }

    #[inline]
    fn tail_len(elements: &[E], target: &Target<Array<E>>) -> Result<Option<usize>, Error> {
        let (array, None) = &target.located else { return Ok(None) };
        array.measure(elements).map(|()| Some(elements.len()))
    }

    #[inline]
    fn store(
        elements: &[E],
        target: &Target<Array<E>>,
        bytes: &mut [u8],
        part: Part<'_>,
    ) -> Result<Range<usize>, Error> {
        let (array, _) = &target.located;
        let (len, range) = extent(target, bytes.len(), part)?;
        if elements.len() > len {
            return Err(part.too_long(elements.len(), len));
        }
        array.measure(elements)?;
        // The kernel zeros the rest of a fixed array, but knows no length for a run-time one.
        let (out, rest) = bytes[range.clone()].split_at_mut(array.padded_len(elements.len()));
        rest.fill(0);
        array.write(elements, out).map(|()| range)
    }

    fn load(target: &Target<Array<E>>, bytes: &[u8], part: Part<'_>) -> Result<Vec<E>, Error> {
        let (len, range) = extent(target, bytes.len(), part)?;
        target.located.0.read(len, &bytes[range])
    }
}

macro_rules! lists {
    ($($list:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<E: Pack> Value for $list {
            type Located = Array<E>;
            type Owned = Vec<E>;
            const MAY_STOP_HALFWAY: bool = <[E]>::MAY_STOP_HALFWAY;

            fn reach(target: &Target<Array<E>>) -> Range<usize> {
                <[E]>::reach(target)
            }

            fn target(found: &Found<'_>, part: Part<'_>) -> Result<Target<Array<E>>, Error> {
                <[E]>::target(found, part)
            }

            #[inline]
            fn tail_len(list: &Self, target: &Target<Array<E>>) -> Result<Option<usize>, Error> {
                <[E]>::tail_len(list, target)
            }

            #[inline]
            fn store(
                list: &Self,
                target: &Target<Array<E>>,
                bytes: &mut [u8],
                part: Part<'_>,
            ) -> Result<Range<usize>, Error> {
                <[E]>::store(list, target, bytes, part)
            }

            fn load(at: &Target<Array<E>>, bytes: &[u8], part: Part<'_>) -> Result<Vec<E>, Error> {
                <[E]>::load(at, bytes, part)
            }
        }
    )+};
}
lists!(Vec<E>, Box<[E]>, &[E]);
