//! The Rust types that a part of a `DynamicBlock` can be set from and read as: one value of any
//! type that ubo can pack, or a slice or a `Vec` of such values for an array.
//!
//! Each goes through two steps of the trait [`SealedValue`]. `target` matches the Rust type with
//! what a path leads to, and gives a [`ValueTarget`], which can be kept. `store` and `load` then
//! cut the target's bytes out of the block, and hand them to the code in `pack`.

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
pub trait DynamicValue: SealedValue {}

#[diagnostic::do_not_recommend]
impl<V: SealedValue + ?Sized> DynamicValue for V {}

/// The workings of [`DynamicValue`], which users cannot name. Each parameter `bytes` is a whole
/// block's, with whole elements in its run-time array.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be a value of a `DynamicBlock`")]
pub trait SealedValue {
    /// The offsets and strides of such a value, in the form that `pack` has checked and can write
    /// by.
    type Located: Clone + Send + Sync;
    /// What such a value is read as.
    type Owned;
    /// Whether a store may run the user's code, or fail, after it has changed a byte.
    const MAY_STOP_HALFWAY: bool;

    /// All bytes that a store may change. For the run-time array the range ends at `usize::MAX`.
    fn reach(target: &TargetOf<Self>) -> Range<usize>;

    /// Checks that such a value can go where `path` has led.
    fn target(found: &Found<'_>, path: SchemaPath<'_>) -> Result<TargetOf<Self>, Error>;

    /// A short cut past following the path and `target`. It serves the usual case: the path is the
    /// name of one of the block's own members, which is this very scalar, vector or matrix.
    #[inline(always)]
    fn member(_path: SchemaPath<'_>) -> Option<TargetOf<Self>> {
        None
    }

    /// The length that `value` gives the run-time array, if that is its target.
    #[inline(always)]
    fn tail_len(_value: &Self, _target: &TargetOf<Self>) -> Result<Option<usize>, Error> {
        Ok(None)
    }

    /// Writes `value`, and gives the range of the bytes that it has changed.
    fn store(
        value: &Self,
        target: &TargetOf<Self>,
        bytes: &mut [u8],
        path: SchemaPath<'_>,
    ) -> Result<Range<usize>, Error>;

    fn load(
        target: &TargetOf<Self>,
        bytes: &[u8],
        path: SchemaPath<'_>,
    ) -> Result<Self::Owned, Error>;
}

/// Where a `V` goes in a block.
pub(super) type TargetOf<V> = ValueTarget<<V as SealedValue>::Located>;

/// A path, and the schema that it leads through. Errors name both.
#[derive(Clone, Copy)]
pub struct SchemaPath<'a> {
    pub(super) schema: &'a Schema,
    pub(super) path: &'a str,
}

/// Where a value goes in a block.
#[derive(Clone)]
pub struct ValueTarget<L> {
    /// The offsets and strides inside the value: a [`SealedValue::Located`].
    located: L,
    /// The value's offset in the block.
    start: usize,
    /// The block's record of changes needs this, to tell which bytes are the value's own.
    pub(super) shape: Shape,
}

impl<'a> SchemaPath<'a> {
    /// Follows the path. Fails if it names an element of the run-time array that a block of `size`
    /// bytes lacks.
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

    /// Matches the Rust type `ty` with what was `found`, and gives the place of that (its offsets
    /// and strides) in the shape of `ty`.
    fn place_for(self, ty: &Type, found: &Found<'_>) -> Result<Place, Error> {
        let SchemaPath { schema, path } = self;
        let mut place = match_value(&Declared::of(ty), &found.ty, &found.place, schema, path)?;
        // The quicker code for arrays fills their padding, so no other member may lie there.
        if schema.interleaving().is_none() && !place.is_absent() {
            place.mark_constant_arrays(ty, found.place.padded_len);
        }
        Ok(place)
    }
}

/// Why `pack` cannot refuse a place from [`SchemaPath::place_for`].
const FITS: &str = "a place that was matched with a type fits it";

#[diagnostic::do_not_recommend]
impl<V: Pack> SealedValue for V {
    type Located = Located<V>;
    type Owned = V;
    // A scalar, a vector or a matrix is converted whole, before its first byte is stored.
    const MAY_STOP_HALFWAY: bool =
        !V::__UBO_TYPE.is_plain_data() && V::__UBO_TYPE.as_basic().is_none();

    #[inline(always)]
    fn reach(target: &ValueTarget<Located<V>>) -> Range<usize> {
        target.start..target.start + target.located.padded_len()
    }

    #[inline]
    fn target(found: &Found<'_>, path: SchemaPath<'_>) -> Result<ValueTarget<Located<V>>, Error> {
        let located = match Located::basic(found.place.shape) {
            Some(located) => located,
            None => Located::new(path.place_for(V::__UBO_TYPE, found)?).expect(FITS),
        };
        Ok(ValueTarget { located, start: found.start, shape: found.place.shape })
    }

    #[inline(always)]
    fn member(SchemaPath { schema, path }: SchemaPath<'_>) -> Option<ValueTarget<Located<V>>> {
        const { V::__UBO_TYPE.as_basic() }?;
        let root = schema.root();
        let &Place { offset, shape, .. } = root.member(schema.record().index_of(path)?);
        Some(ValueTarget { located: Located::basic(shape)?, start: root.offset + offset, shape })
    }

    #[inline(always)]
    fn store(
        value: &V,
        target: &ValueTarget<Located<V>>,
        bytes: &mut [u8],
        path: SchemaPath<'_>,
    ) -> Result<Range<usize>, Error> {
        let (range, size) = (Self::reach(target), bytes.len());
        let out = bytes.get_mut(range.clone()).ok_or_else(|| path.past_the_end(size))?;
        target.located.write(value, out).map(|()| range)
    }

    #[inline]
    fn load(
        target: &ValueTarget<Located<V>>,
        bytes: &[u8],
        path: SchemaPath<'_>,
    ) -> Result<V, Error> {
        let own = bytes.get(Self::reach(target));
        target.located.read(own.ok_or_else(|| path.past_the_end(bytes.len()))?)
    }
}

/// Where an array's elements go, and how many it has unless it is the run-time array.
type ArrayAndLen<E> = (LocatedArray<E>, Option<usize>);

type ArrayTarget<E> = ValueTarget<ArrayAndLen<E>>;

/// The length of an array in a block of `size` bytes, and the range of its bytes.
#[inline]
fn extent<E: Pack>(
    ValueTarget { located: (array, len), start, .. }: &ArrayTarget<E>,
    size: usize,
    path: SchemaPath<'_>,
) -> Result<(usize, Range<usize>), Error> {
    let len = len.map_or_else(|| path.schema.tail_len_in(size), Ok)?;
    let end = start + array.padded_len(len);
    if end <= size { Ok((len, *start..end)) } else { Err(path.past_the_end(size)) }
}

impl<E: Pack> SealedValue for [E] {
    type Located = ArrayAndLen<E>;
    type Owned = Vec<E>;
    const MAY_STOP_HALFWAY: bool = !E::__UBO_TYPE.is_plain_data();

    fn reach(ValueTarget { located: (array, len), start, .. }: &ArrayTarget<E>) -> Range<usize> {
        *start..len.map_or(usize::MAX, |len| start + array.padded_len(len))
    }

    fn target(found: &Found<'_>, path: SchemaPath<'_>) -> Result<ArrayTarget<E>, Error> {
        let len = found.ty.lengths().next();
        // A slice has no length in its type, so it matches an array of any length.
        let length = if len == Some(None) { Length::RunTime } else { Length::UpTo(ANY_LENGTH) };
        let place = path.place_for(&Type::glsl(Kind::Array(E::__UBO_TYPE, length)), found)?;
        let located = (LocatedArray::new(place).expect(FITS), len.flatten());
        Ok(ValueTarget { located, start: found.start, shape: found.place.shape })
    }

    #[inline]
    fn tail_len(elements: &[E], target: &ArrayTarget<E>) -> Result<Option<usize>, Error> {
        let (array, None) = &target.located else { return Ok(None) };
        array.measure(elements).map(|()| Some(elements.len()))
    }

    #[inline]
    fn store(
        elements: &[E],
        target: &ArrayTarget<E>,
        bytes: &mut [u8],
        path: SchemaPath<'_>,
    ) -> Result<Range<usize>, Error> {
        let (array, _) = &target.located;
        let (len, range) = extent(target, bytes.len(), path)?;
        if elements.len() > len {
            return Err(path.too_long(elements.len(), len));
        }
        array.measure(elements)?;

        // `pack` zeros the rest of a fixed array, but knows no length for a run-time one.
        let (out, rest) = bytes[range.clone()].split_at_mut(array.padded_len(elements.len()));
        rest.fill(0);
        array.write(elements, out).map(|()| range)
    }

    fn load(target: &ArrayTarget<E>, bytes: &[u8], path: SchemaPath<'_>) -> Result<Vec<E>, Error> {
        let (len, range) = extent(target, bytes.len(), path)?;
        target.located.0.read(len, &bytes[range])
    }
}

/// Lets each of these types be a value in the way that a slice is.
macro_rules! lists {
    ($($list:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<E: Pack> SealedValue for $list {
            type Located = ArrayAndLen<E>;
            type Owned = Vec<E>;
            const MAY_STOP_HALFWAY: bool = <[E]>::MAY_STOP_HALFWAY;

            fn reach(target: &ArrayTarget<E>) -> Range<usize> {
                <[E]>::reach(target)
            }

            fn target(found: &Found<'_>, path: SchemaPath<'_>) -> Result<ArrayTarget<E>, Error> {
                <[E]>::target(found, path)
            }

            #[inline]
            fn tail_len(list: &Self, target: &ArrayTarget<E>) -> Result<Option<usize>, Error> {
                <[E]>::tail_len(list, target)
            }

            #[inline]
            fn store(
                list: &Self,
                target: &ArrayTarget<E>,
                bytes: &mut [u8],
                path: SchemaPath<'_>,
            ) -> Result<Range<usize>, Error> {
                <[E]>::store(list, target, bytes, path)
            }

            fn load(
                target: &ArrayTarget<E>,
                bytes: &[u8],
                path: SchemaPath<'_>,
            ) -> Result<Vec<E>, Error> {
                <[E]>::load(target, bytes, path)
            }
        }
    )+};
}
lists!(Vec<E>, Box<[E]>, &[E]);
