//! A path that was checked once, and the keys that `set` and `get` take.

use std::boxed::Box;
use std::string::String;
use std::vec::Vec;
use std::{fmt, format};

use super::DynamicBlock;
use super::values::{Owned, Value};
use crate::error::{Error, ErrorKind};
use crate::pack::Pack;
use crate::schema::Schema;

/// A path through a [`Schema`] that was looked up and checked against the type `V` once, by
/// [`Schema::field`]. Setting it is a store. An array's is a `DynamicField<[E]>`.
///
/// It serves every [`DynamicBlock`] of an equal schema. It is quickest with the schema that made it, or
/// a clone of that, so make it again after a shader reload.
pub struct DynamicField<V: Value + ?Sized> {
    schema: Schema,
    target: V::Target,
    path: Box<str>,
}

impl Schema {
    /// Looks `path` up and checks it against `V`, for [`DynamicBlock::set`] and `get`.
    ///
    /// # Errors
    ///
    /// As for `set`. An index into the run-time array is checked when the field is used.
    pub fn field<V: Value + ?Sized>(&self, path: &str) -> Result<DynamicField<V>, Error> {
        Ok(DynamicField {
            schema: self.clone(),
            target: V::target(&self.find(path)?, self, path)?,
            path: path.into(),
        })
    }
}

impl<V: Value + ?Sized> DynamicField<V> {
    #[inline(always)]
    fn check_schema(&self, block: &DynamicBlock) -> Result<(), Error> {
        if self.schema.is(&block.schema) {
            Ok(())
        } else {
            check_equal(&self.schema, &block.schema, &self.path)
        }
    }
}

#[cold]
fn check_equal(ours: &Schema, theirs: &Schema, path: &str) -> Result<(), Error> {
    if ours == theirs {
        return Ok(());
    }
    let message = format!(
        "the field `{path}` is from a schema `{}` that differs from this block's, `{}`: make it again with `block.schema().field(...)`",
        ours.name(),
        theirs.name()
    );
    Err(Error::new(ErrorKind::Mismatch, message))
}

impl<V: Value + ?Sized> Clone for DynamicField<V> {
    fn clone(&self) -> Self {
        DynamicField {
            schema: self.schema.clone(),
            target: self.target.clone(),
            path: self.path.clone(),
        }
    }
}

impl<V: Value + ?Sized> fmt::Debug for DynamicField<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicField")
            .field("block", &self.schema.name())
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}

#[diagnostic::on_unimplemented(
    message = "a `{V}` cannot be set through `{Self}`",
    note = "the key is a path, as `&str` or `&String`, or a `&DynamicField` of the value's type",
    note = "the value is a type that can be a member with no option, or a slice or a `Vec` of one"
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
        impl<V: Value + ?Sized> SetKey<V> for $path {
            #[inline]
            fn set(self, block: &mut DynamicBlock, value: &V) -> Result<(), Error> {
                if let Some(target) = V::member(&block.schema, self) {
                    return value.store(&target, block, self);
                }
                let target = V::target(&block.find(self)?, &block.schema, self)?;
                value.store(&target, block, self)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<V: Owned> GetKey<V> for $path {
            #[inline]
            fn get(self, block: &DynamicBlock) -> Result<V, Error> {
                if let Some(target) = V::member(&block.schema, self) {
                    return V::load(&target, block, self);
                }
                V::load(&V::target(&block.find(self)?, &block.schema, self)?, block, self)
            }
        }
    )+};
}
paths!(&str, &&str, &String);

/// Each line has a field's type, the value's, and the type that stores or loads that.
macro_rules! fields {
    (set: $([$($parameter:tt)+] $field:ty, $value:ty, $stored:ty;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameter)+> SetKey<$value> for &DynamicField<$field> {
            #[inline(always)]
            fn set(self, block: &mut DynamicBlock, value: &$value) -> Result<(), Error> {
                self.check_schema(block)?;
                <$stored>::store(value, &self.target, block, &self.path)
            }
        }
    )+};
    (get: $([$($parameter:tt)+] $field:ty, $value:ty;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameter)+> GetKey<$value> for &DynamicField<$field> {
            #[inline]
            fn get(self, block: &DynamicBlock) -> Result<$value, Error> {
                self.check_schema(block)?;
                <$value>::load(&self.target, block, &self.path)
            }
        }
    )+};
}

fields! { set:
    [V: Value + ?Sized] V, V, V;
    [E: Pack] [E], Vec<E>, [E];
    [E: Pack] [E], &[E], [E];
    [E: Pack, const N: usize] [E], [E; N], [E];
    [E: Pack] Vec<E>, [E], [E];
}
fields! { get:
    [V: Owned] V, V;
    [E: Pack] [E], Vec<E>;
}
