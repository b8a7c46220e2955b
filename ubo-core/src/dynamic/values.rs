//! The Rust types that a path can be set from: one value, or an array's elements.

use std::boxed::Box;
use std::format;
use std::vec::Vec;

use super::DynamicBlock;
use crate::error::{Error, ErrorKind};
use crate::pack::{Located, LocatedArray, Pack};
use crate::schema::{Declared, Found, Schema, match_value};
use ubo_layout::{ANY_LENGTH, Kind, Length, Place, Type};

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a value of a `DynamicBlock`",
    label = "no GLSL type",
    note = "use a type that can be a member with no option, or a slice or a `Vec` of one. `set_numbers` takes plain numbers for any type"
)]
pub trait Value {
    /// The checked place of such a value.
    type Target: Clone + Send + Sync;

    fn target(found: &Found<'_>, schema: &Schema, path: &str) -> Result<Self::Target, Error>;
    /// The same, more quickly, if `name` is a member of the block that is this very scalar, vector or matrix.
    #[inline(always)]
    fn member(_schema: &Schema, _name: &str) -> Option<Self::Target> {
        None
    }
    /// `path` is for errors.
    fn store(
        &self,
        target: &Self::Target,
        block: &mut DynamicBlock,
        path: &str,
    ) -> Result<(), Error>;
}

/// A value that can be read too.
pub trait Owned: Value + Sized {
    fn load(target: &Self::Target, block: &DynamicBlock, path: &str) -> Result<Self, Error>;
}

#[derive(Clone)]
pub struct Target<L> {
    located: L,
    start: usize,
    /// How many elements an array has. `None` for the run-time array, and for one value.
    len: Option<usize>,
}

/// The place of what was `found`, in the shape of `ty`.
fn place_for(ty: &Type, found: &Found<'_>, schema: &Schema, path: &str) -> Result<Place, Error> {
    let mut place = match_value(&Declared::of(ty), &found.ty, &found.place, schema, path)?;
    if schema.interleaving().is_none() && !place.is_absent() {
        place.mark_constant_arrays(ty, found.place.padded_len);
    }
    Ok(place)
}

const FITS: &str = "a place that was matched with a type fits it";

#[diagnostic::do_not_recommend]
impl<V: Pack> Value for V {
    type Target = Target<Located<V>>;

    #[inline]
    fn target(found: &Found<'_>, schema: &Schema, path: &str) -> Result<Self::Target, Error> {
        let located = match Located::basic(found.place.shape) {
            Some(located) => located,
            None => Located::new(place_for(V::__UBO_TYPE, found, schema, path)?).expect(FITS),
        };
        Ok(Target { located, start: found.start, len: None })
    }

    #[inline(always)]
    fn member(schema: &Schema, name: &str) -> Option<Self::Target> {
        const { V::__UBO_TYPE.as_basic() }?;
        let place = schema.root().member(schema.record().index_of(name)?);
        let start = schema.root().offset + place.offset;
        Some(Target { located: Located::basic(place.shape)?, start, len: None })
    }

    #[inline(always)]
    fn store(
        &self,
        target: &Self::Target,
        block: &mut DynamicBlock,
        path: &str,
    ) -> Result<(), Error> {
        let bytes = target.start..target.start + target.located.padded_len();
        let Some(out) = block.bytes.get_mut(bytes.clone()) else { return Err(block.lacks(path)) };
        target.located.write(self, out)?;
        block.changes.add(bytes);
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<V: Pack> Owned for V {
    #[inline]
    fn load(target: &Self::Target, block: &DynamicBlock, path: &str) -> Result<V, Error> {
        target.located.read(
            block
                .bytes
                .get(target.start..target.start + target.located.padded_len())
                .ok_or_else(|| block.lacks(path))?,
        )
    }
}

impl<E: Pack> Value for [E] {
    type Target = Target<LocatedArray<E>>;

    fn target(found: &Found<'_>, schema: &Schema, path: &str) -> Result<Self::Target, Error> {
        let len = found.ty.lengths().next();
        let ty = Type::glsl(Kind::Array(
            E::__UBO_TYPE,
            if len == Some(None) { Length::RunTime } else { Length::UpTo(ANY_LENGTH) },
        ));
        let place = place_for(&ty, found, schema, path)?;
        Ok(Target {
            located: LocatedArray::new(place).expect(FITS),
            start: found.start,
            len: len.flatten(),
        })
    }

    #[inline]
    fn store(
        &self,
        target: &Self::Target,
        block: &mut DynamicBlock,
        path: &str,
    ) -> Result<(), Error> {
        target.located.measure(self)?;
        match target.len {
            Some(len) if self.len() > len => return Err(too_long(path, self.len(), len)),
            Some(_) => {}
            None => block.resize(self.len())?,
        }
        let bytes = target.start..target.start + target.located.padded_len(self.len());
        let Some(out) = block.bytes.get_mut(bytes.clone()) else { return Err(block.lacks(path)) };
        block.changes.add(bytes);
        target.located.write(self, out)
    }
}

#[cold]
fn too_long(path: &str, given: usize, len: usize) -> Error {
    Error::new(
        ErrorKind::OutOfRange,
        format!("`{path}` has {len} elements, but the value has {given}: pass no more than that"),
    )
}

macro_rules! lists {
    ($($list:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<E: Pack> Value for $list {
            type Target = Target<LocatedArray<E>>;

            fn target(found: &Found<'_>, schema: &Schema, path: &str) -> Result<Self::Target, Error> {
                <[E]>::target(found, schema, path)
            }

            #[inline]
            fn store(&self, target: &Self::Target, block: &mut DynamicBlock, path: &str) -> Result<(), Error> {
                <[E]>::store(self, target, block, path)
            }
        }
    )+};
}
lists!(Vec<E>, Box<[E]>, &[E]);

#[diagnostic::do_not_recommend]
impl<E: Pack> Owned for Vec<E> {
    fn load(target: &Self::Target, block: &DynamicBlock, path: &str) -> Result<Vec<E>, Error> {
        let len = target.len.unwrap_or(block.len);
        let bytes = block.bytes.get(target.start..target.start + target.located.padded_len(len));
        target.located.read(len, bytes.ok_or_else(|| block.lacks(path))?)
    }
}
