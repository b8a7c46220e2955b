//! [`DynamicField`], the quick way to set a part of a block that has no struct. Setting by a string
//! means following the path and matching the value's type each time. A field does both once, and
//! keeps the result, with the schema that it holds for.

use std::boxed::Box;
use std::fmt;

use super::values::{DynamicValue, SchemaPath, ValueTarget};
use crate::error::Error;
use crate::schema::Schema;

/// A path through a [`Schema`] that [`Schema::field`] has looked up and checked against the type
/// `V`, so that setting it only stores the value. The field for an array of `E` is a
/// `DynamicField<[E]>`.
///
/// It serves bytes of your own, and every [`DynamicBlock`](crate::DynamicBlock) of an equal schema.
/// It is quickest with the schema that it came from, or a clone of that, so make it again after a
/// shader reload.
pub struct DynamicField<V: DynamicValue + ?Sized> {
    schema: Schema,
    pub(super) target: ValueTarget<V::Located>,
    /// It is kept only for errors and for `Debug`.
    path: Box<str>,
}

impl Schema {
    /// Looks `path` up and checks it against `V`. See [`DynamicField::write`] for an example.
    ///
    /// # Errors
    ///
    /// Those of [`DynamicBlock::set`](crate::DynamicBlock::set). An index into the run-time array
    /// is checked when the field is used.
    pub fn field<V: DynamicValue + ?Sized>(&self, path: &str) -> Result<DynamicField<V>, Error> {
        let target = V::target(&self.find(path)?, SchemaPath { schema: self, path })?;
        Ok(DynamicField { schema: self.clone(), target, path: path.into() })
    }
}

impl<V: DynamicValue + ?Sized> DynamicField<V> {
    /// Writes `value` into a whole block's bytes, and changes no other member. A run-time array has
    /// as many elements as `block` holds, and a short slice zeros the rest of its array.
    ///
    /// ```
    /// use ubo_core::Schema;
    ///
    /// let schema = Schema::std140("Fog").typed("start", "float").typed("end", "float").finish()?;
    /// let (end, mut bytes) = (schema.field::<f32>("end")?, vec![0; schema.size()]);
    /// end.write(&50.0, &mut bytes)?;
    /// assert_eq!((end.read(&bytes)?, &bytes[4..8]), (50.0, &50_f32.to_ne_bytes()[..]));
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`SliceTooShort`](crate::ErrorKind::SliceTooShort) if `block` is shorter than the schema's
    /// size, and [`OutOfRange`](crate::ErrorKind::OutOfRange) for an index or a slice past the end
    /// of its array. Nothing is written then.
    #[inline]
    pub fn write(&self, value: &V, block: &mut [u8]) -> Result<(), Error> {
        let size = self.size_in(block)?;
        V::store(value, &self.target, &mut block[..size], self.schema_path()).map(drop)
    }

    /// Reads the value from a whole block's bytes. An array is read as a `Vec`.
    ///
    /// # Errors
    ///
    /// Those of [`write`](Self::write), and if a conversion refuses what the bytes hold.
    #[inline]
    pub fn read(&self, block: &[u8]) -> Result<V::Owned, Error> {
        V::load(&self.target, &block[..self.size_in(block)?], self.schema_path())
    }

    /// How many bytes at the start of `block` are the block's, with whole elements in its run-time
    /// array. Fails if the slice is too short.
    #[inline]
    fn size_in(&self, block: &[u8]) -> Result<usize, Error> {
        Ok(self.schema.size_for(self.schema.tail_len_in(block.len())?))
    }

    #[inline(always)]
    pub(super) fn schema_path(&self) -> SchemaPath<'_> {
        SchemaPath { schema: &self.schema, path: &self.path }
    }
}

impl<V: DynamicValue + ?Sized> Clone for DynamicField<V> {
    fn clone(&self) -> Self {
        DynamicField {
            schema: self.schema.clone(),
            target: self.target.clone(),
            path: self.path.clone(),
        }
    }
}

impl<V: DynamicValue + ?Sized> fmt::Debug for DynamicField<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicField")
            .field("block", &self.schema.name())
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}
