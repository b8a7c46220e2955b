//! `set` and `get`, and the keys that they take: a path, or a field.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::block::DynamicBlock;
use super::field::DynamicField;
use super::values::{DynamicValue, Part, Target, Value};
use crate::error::{Error, ErrorKind};
use crate::pack::Pack;
use crate::schema::Schema;

impl DynamicBlock {
    /// Sets the part at `key`, which is a path or a [`&DynamicField`](DynamicField), to a
    /// [`DynamicValue`]. An inactive part is not written.
    ///
    /// An array is set from a slice or a `Vec`: a short one zeros the rest, and one for the
    /// run-time array sets its length.
    ///
    /// # Errors
    ///
    /// [`Mismatch`](ErrorKind::Mismatch) for an unknown path, a wrong type, or a field of another
    /// schema, and [`OutOfRange`](ErrorKind::OutOfRange) for an index or a slice past the end of
    /// its array.
    #[inline(always)]
    pub fn set<V: ?Sized>(&mut self, key: impl SetKey<V>, value: &V) -> Result<(), Error> {
        key.set(self, value)
    }

    /// Reads the part at `key`. An array is read as a `Vec`, and an inactive part as zeros.
    ///
    /// # Errors
    ///
    /// Those of [`set`](Self::set), and if a conversion refuses what the bytes hold.
    #[inline]
    pub fn get<V>(&self, key: impl GetKey<V>) -> Result<V, Error> {
        key.get(self)
    }

    #[inline(always)]
    fn store<V: Value + ?Sized>(
        &mut self,
        value: &V,
        target: &Target<V::Located>,
        path: &str,
    ) -> Result<(), Error> {
        if const { V::MAY_STOP_HALFWAY } {
            return self.all_or_nothing(V::reach(target), |block| block.write(value, target, path));
        }
        self.write(value, target, path)
    }

    #[inline(always)]
    fn write<V: Value + ?Sized>(
        &mut self,
        value: &V,
        target: &Target<V::Located>,
        path: &str,
    ) -> Result<(), Error> {
        if let Some(len) = V::tail_len(value, target)? {
            self.resize(len)?;
        }
        let part = Part { schema: &self.schema, path };
        let written = V::store(value, target, &mut self.bytes, part)?;
        self.changes.add(written, &target.shape);
        Ok(())
    }

    #[inline(always)]
    fn target<V: Value + ?Sized>(&self, path: &str) -> Result<Target<V::Located>, Error> {
        let part = Part { schema: &self.schema, path };
        match V::member(part) {
            Some(target) => Ok(target),
            None => V::target(&part.find(self.bytes.len())?, part),
        }
    }

    /// Fails unless the field that `part` describes is for this block's schema.
    #[inline(always)]
    fn check_field(&self, part: Part<'_>) -> Result<(), Error> {
        if part.schema.is(&self.schema) { Ok(()) } else { check_equal(part, &self.schema) }
    }
}

#[cold]
fn check_equal(Part { schema, path }: Part<'_>, of_block: &Schema) -> Result<(), Error> {
    if schema == of_block {
        return Ok(());
    }
    let message = format!(
        "the field `{path}` is from a schema `{}` that differs from this block's, `{}`: make it \
         again with `block.schema().field(...)`",
        schema.name(),
        of_block.name()
    );
    Err(Error::new(ErrorKind::Mismatch, message))
}

#[diagnostic::on_unimplemented(
    message = "a `{V}` cannot be set through `{Self}`",
    note = "the key is a path, as `&str` or `&String`, or a `&DynamicField` of the value's type",
    note = "the value is a type that can be a member with no option, or a slice or a `Vec` of one",
    note = "in generic code, give the value's type the bound `DynamicValue`"
)]
pub trait SetKey<V: ?Sized> {
    fn set(self, block: &mut DynamicBlock, value: &V) -> Result<(), Error>;
}

#[diagnostic::on_unimplemented(
    message = "a `{V}` cannot be read through `{Self}`",
    note = "the key is a path, as `&str` or `&String`, or a `&DynamicField` of the value's type",
    note = "the value is a type that can be a member with no option, or a `Vec` of one"
)]
pub trait GetKey<V> {
    fn get(self, block: &DynamicBlock) -> Result<V, Error>;
}

macro_rules! paths {
    ($($path:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<V: DynamicValue + ?Sized> SetKey<V> for $path {
            #[inline]
            fn set(self, block: &mut DynamicBlock, value: &V) -> Result<(), Error> {
                block.store(value, &block.target::<V>(self)?, self)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<V: Value<Owned = V>> GetKey<V> for $path {
            #[inline]
            fn get(self, block: &DynamicBlock) -> Result<V, Error> {
                let part = Part { schema: &block.schema, path: self };
                V::load(&block.target::<V>(self)?, &block.bytes, part)
            }
        }
    )+};
}
paths!(&str, &&str, &String);

/// Each line has a field's type, the value's, and the type that stores that.
macro_rules! fields {
    ($([$($parameter:tt)+] $field:ty, $value:ty, $stored:ty;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameter)+> SetKey<$value> for &DynamicField<$field> {
            #[inline(always)]
            fn set(self, block: &mut DynamicBlock, value: &$value) -> Result<(), Error> {
                block.check_field(self.part())?;
                block.store::<$stored>(value, &self.target, self.part().path)
            }
        }
    )+};
}

fields! {
    [V: DynamicValue + ?Sized] V, V, V;
    [E: Pack] [E], Vec<E>, [E];
    [E: Pack] [E], &[E], [E];
    [E: Pack, const N: usize] [E], [E; N], [E];
    [E: Pack] Vec<E>, [E], [E];
}

#[diagnostic::do_not_recommend]
impl<V: DynamicValue + ?Sized> GetKey<V::Owned> for &DynamicField<V> {
    #[inline]
    fn get(self, block: &DynamicBlock) -> Result<V::Owned, Error> {
        block.check_field(self.part())?;
        V::load(&self.target, &block.bytes, self.part())
    }
}
