//! `DynamicBlock::set` and `get`. Each takes a *key* that says which part of the block is meant: a
//! path as a string, or a [`DynamicField`]. The traits [`SetKey`] and [`GetKey`] turn either into a
//! [`ValueTarget`], which is where the value goes, and `values.rs` then stores or loads it. A
//! string is followed and checked at each call, and a field need only be for this block's schema.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::block::DynamicBlock;
use super::field::DynamicField;
use super::values::{DynamicValue, SchemaPath, SealedValue, ValueTarget};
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
    /// ```
    /// use ubo_core::{DynamicBlock, Schema};
    ///
    /// let schema = Schema::std140("Look").typed("tint", "vec3").finish()?;
    /// let mut look = DynamicBlock::new(&schema)?;
    /// look.set("tint", &[1.0_f32; 3])?;
    /// look.set("tint.g", &0.5_f32)?;
    /// assert_eq!(look.get::<[f32; 3]>("tint")?, [1.0, 0.5, 1.0]);
    /// assert!(look.set("tint", &1_u32).is_err());
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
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

    /// Writes `value`, so that a failure or a panic leaves the block as it was.
    #[inline(always)]
    fn store<V: SealedValue + ?Sized>(
        &mut self,
        value: &V,
        target: &ValueTarget<V::Located>,
        path: &str,
    ) -> Result<(), Error> {
        if const { V::MAY_STOP_HALFWAY } {
            return self.all_or_nothing(V::reach(target), |block| block.write(value, target, path));
        }
        self.write(value, target, path)
    }

    /// Writes `value` and notes the change. A value for the whole run-time array resizes that
    /// first.
    #[inline(always)]
    fn write<V: SealedValue + ?Sized>(
        &mut self,
        value: &V,
        target: &ValueTarget<V::Located>,
        path: &str,
    ) -> Result<(), Error> {
        if let Some(len) = V::tail_len(value, target)? {
            self.resize(len)?;
        }
        let path = SchemaPath { schema: &self.schema, path };
        let written = V::store(value, target, &mut self.bytes, path)?;
        self.changes.add(written, &target.shape);
        Ok(())
    }

    /// Follows `path`, and checks that a `V` can go there.
    #[inline(always)]
    fn target<V: SealedValue + ?Sized>(
        &self,
        path: &str,
    ) -> Result<ValueTarget<V::Located>, Error> {
        let path = SchemaPath { schema: &self.schema, path };
        match V::member(path) {
            Some(target) => Ok(target),
            None => V::target(&path.find(self.bytes.len())?, path),
        }
    }

    /// Fails unless `field` was made from this block's schema, or from an equal one.
    #[inline(always)]
    fn check_field(&self, field: SchemaPath<'_>) -> Result<(), Error> {
        if field.schema.is(&self.schema) { Ok(()) } else { check_equal(field, &self.schema) }
    }
}

/// The slow half of `check_field`, for two schemas that are not clones of one another.
#[cold]
fn check_equal(
    SchemaPath { schema, path }: SchemaPath<'_>,
    of_block: &Schema,
) -> Result<(), Error> {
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

/// A key through which a `V` can be set. It is public only because `set` names it.
#[diagnostic::on_unimplemented(
    message = "a `{V}` cannot be set through `{Self}`",
    note = "the key is a path, as `&str` or `&String`, or a `&DynamicField` of the value's type",
    note = "the value is a type that can be a member with no option, or a slice or a `Vec` of one",
    note = "in generic code, give the value's type the bound `DynamicValue`"
)]
pub trait SetKey<V: ?Sized> {
    fn set(self, block: &mut DynamicBlock, value: &V) -> Result<(), Error>;
}

/// A key through which a `V` can be read. It is public only because `get` names it.
#[diagnostic::on_unimplemented(
    message = "a `{V}` cannot be read through `{Self}`",
    note = "the key is a path, as `&str` or `&String`, or a `&DynamicField` of the value's type",
    note = "the value is a type that can be a member with no option, or a `Vec` of one"
)]
pub trait GetKey<V> {
    fn get(self, block: &DynamicBlock) -> Result<V, Error>;
}

/// Makes each of these types of string a key.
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
        impl<V: SealedValue<Owned = V>> GetKey<V> for $path {
            #[inline]
            fn get(self, block: &DynamicBlock) -> Result<V, Error> {
                let path = SchemaPath { schema: &block.schema, path: self };
                V::load(&block.target::<V>(self)?, &block.bytes, path)
            }
        }
    )+};
}
paths!(&str, &&str, &String);

/// Lets a field be a key for a value. Each line has the generic parameters, the field's type, the
/// value's type, and the type as which the value is stored. So the field of an array takes a slice,
/// a `Vec` and an array alike.
macro_rules! fields {
    ($([$($parameter:tt)+] $field:ty, $value:ty, $stored:ty;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameter)+> SetKey<$value> for &DynamicField<$field> {
            #[inline(always)]
            fn set(self, block: &mut DynamicBlock, value: &$value) -> Result<(), Error> {
                block.check_field(self.schema_path())?;
                block.store::<$stored>(value, &self.target, self.schema_path().path)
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
        block.check_field(self.schema_path())?;
        V::load(&self.target, &block.bytes, self.schema_path())
    }
}
