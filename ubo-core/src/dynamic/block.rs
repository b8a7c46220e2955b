//! A schema and its bytes.

use std::ops::Range;
use std::string::String;
use std::vec::Vec;
use std::{fmt, format};

use super::changes::{Changes, Upload};
use super::field::{GetKey, SetKey};
use crate::error::{Error, ErrorKind};
use crate::schema::{Found, MemberInfo, Schema};
use ubo_layout::MAX_SIZE;

/// The values of a block that no Rust struct mirrors, as the bytes that its shader reads.
///
/// A path is written as in GLSL, with no block or instance name before it: `lights[2].color`. It may go on
/// into a matrix or a vector. A call that fails changes nothing. `Display` prints the table with the values.
///
/// ```
/// use ubo_core::{DynamicBlock, DynamicField, Schema};
///
/// let schema = Schema::std140("Material").member::<[f32; 4]>("tint").member::<f32>("gloss").array::<i32>("steps", 4).finish()?;
/// let mut material = DynamicBlock::new(&schema);
/// material.set("tint", &[1.0_f32; 4])?; // Looked up and checked each time.
/// material.set("steps", &[3, 5][..])?; // The rest are zeros.
/// material.set_numbers("steps[2]", &[7.0])?; // From a file or a slider.
///
/// let gloss: DynamicField<f32> = schema.field("gloss")?; // Checked once.
/// material.set(&gloss, &0.5)?;
///
/// assert_eq!(material.get::<Vec<i32>>("steps")?, [3, 5, 7, 0]);
/// assert_eq!(material.bytes()[16..20], 0.5_f32.to_ne_bytes());
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[derive(Clone)]
pub struct DynamicBlock {
    pub(super) schema: Schema,
    /// `size_for(len)` of them, or none if memory ran out.
    pub(super) bytes: Vec<u8>,
    pub(super) len: usize,
    pub(super) changes: Changes,
}

#[expect(clippy::len_without_is_empty, reason = "the length is that of one member")]
impl DynamicBlock {
    /// Makes a block of zeros, with no element in its run-time array.
    ///
    /// If the block is too large for memory, it has no bytes, and each call that needs them is
    /// [`LimitExceeded`](ErrorKind::LimitExceeded). `resize(0)` tries again, and so tells at once.
    pub fn new(schema: &Schema) -> DynamicBlock {
        let bytes = bytemuck::allocation::try_zeroed_vec(schema.size()).unwrap_or_default();
        DynamicBlock { schema: schema.clone(), bytes, len: 0, changes: Changes::all() }
    }

    /// Makes a block of a copy of `bytes`. A run-time array gets as many whole elements as they hold.
    ///
    /// # Errors
    ///
    /// If the slice is shorter than the block, or the block is too large.
    pub fn from_bytes(schema: &Schema, bytes: &[u8]) -> Result<DynamicBlock, Error> {
        let rest = bytes.len().checked_sub(schema.size()).ok_or_else(|| {
            let message = format!(
                "block `{}` takes {} bytes, but the slice has {}: pass a longer one",
                schema.name(),
                schema.size(),
                bytes.len()
            );
            Error::new(ErrorKind::SliceTooShort, message)
        })?;
        let mut block = DynamicBlock::new(schema);
        block.resize(schema.stride().map_or(0, |stride| rest / stride))?;
        let size = block.bytes.len();
        block.bytes.copy_from_slice(&bytes[..size]);
        Ok(block)
    }

    /// Sets the part at `key`, which is a path or a [`&DynamicField`](crate::DynamicField).
    ///
    /// The value has any type that can be a member with no option. An array is set from a slice or a `Vec`:
    /// a short one zeros the rest, and one for the run-time array sets its length. An inactive part is not written.
    ///
    /// # Errors
    ///
    /// [`Mismatch`](ErrorKind::Mismatch) for an unknown path, a wrong type, or a field of another schema, and
    /// [`OutOfRange`](ErrorKind::OutOfRange) for an index or a slice past the end of its array.
    #[inline(always)]
    pub fn set<V: ?Sized>(&mut self, key: impl SetKey<V>, value: &V) -> Result<(), Error> {
        key.set(self, value)
    }

    /// Reads the part at `key`. An array is read as a `Vec`, and an inactive part as zeros.
    ///
    /// # Errors
    ///
    /// As for [`set`](Self::set), and if a conversion refuses what the bytes hold.
    #[inline]
    pub fn get<V>(&self, key: impl GetKey<V>) -> Result<V, Error> {
        key.get(self)
    }

    /// The bytes for the shader. Padding is zeros, unless `from_bytes` brought other bytes.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What the bytes hold.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The length of the run-time array; 0 if the block has none.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Gives the run-time array `len` elements. Values stay, and new elements are zeros.
    ///
    /// # Errors
    ///
    /// [`LimitExceeded`](ErrorKind::LimitExceeded) past 2 GiB or past what memory holds, and
    /// [`OutOfRange`](ErrorKind::OutOfRange) if `len` is not 0 and the block has no run-time array.
    pub fn resize(&mut self, len: usize) -> Result<(), Error> {
        let name = self.schema.name();
        if len > 0 && self.schema.stride().is_none() {
            let message = format!(
                "`{name}` has no run-time array, so it cannot have {len} elements: pass 0, or end the block with one"
            );
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        let size = self.schema.size_for(len);
        if size > MAX_SIZE {
            let message = format!(
                "with {len} elements, `{name}` is past the limit of 2 GiB: use fewer, or several blocks"
            );
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        if size > 2 * self.bytes.capacity() {
            // Fresh zeros cost no time until they are touched.
            let mut bytes = bytemuck::allocation::try_zeroed_vec(size)
                .map_err(|()| self.out_of_memory(size))?;
            bytes[..self.bytes.len()].copy_from_slice(&self.bytes);
            self.bytes = bytes;
        } else if size != self.bytes.len() {
            let more = size.saturating_sub(self.bytes.len());
            self.bytes
                .try_reserve(more)
                .or_else(|_| self.bytes.try_reserve_exact(more))
                .map_err(|_| self.out_of_memory(size))?;
            self.bytes.resize(size, 0);
        } else {
            return Ok(());
        }
        self.len = len;
        self.changes.add(0..usize::MAX);
        Ok(())
    }

    /// One range over all that was written since the last call, widened to multiples of 4. A block that is
    /// new, resized or has a new schema is changed whole.
    pub fn take_changed(&mut self) -> Option<Range<usize>> {
        self.changes.take(self.bytes.len())
    }

    /// What a buffer lacks whose last upload was `last`.
    pub(crate) fn unsent(&mut self, last: Option<Upload>) -> Option<Range<usize>> {
        self.changes.unsent(last, self.bytes.len())
    }

    pub(crate) fn sent(&mut self) -> Upload {
        self.changes.sent()
    }

    /// The bytes, unless memory ran out.
    pub(crate) fn whole(&self) -> Result<&[u8], Error> {
        if self.bytes.len() < self.schema.size() {
            Err(self.out_of_memory(self.schema.size()))
        } else {
            Ok(&self.bytes)
        }
    }

    #[cold]
    fn out_of_memory(&self, size: usize) -> Error {
        let message = format!(
            "block `{}` needs {size} bytes, and memory ran out: free some, or shorten its arrays",
            self.schema.name()
        );
        Error::new(ErrorKind::LimitExceeded, message)
    }

    /// Follows `path` to a part that the bytes hold.
    #[inline]
    pub(super) fn find(&self, path: &str) -> Result<Found<'_>, Error> {
        let schema = &self.schema;
        let found = schema.find(path)?;
        if found.tail_index.is_some_and(|index| index >= self.len)
            || self.bytes.len() < schema.size()
        {
            return Err(self.lacks(path));
        }
        Ok(found)
    }

    /// Says why the bytes do not reach as far as `path`.
    #[cold]
    pub(super) fn lacks(&self, path: &str) -> Error {
        let message = format!(
            "`{path}` is past the end of the run-time array, which has {} elements: use a lower index, or `resize`",
            self.len
        );
        self.whole().err().unwrap_or_else(|| Error::new(ErrorKind::OutOfRange, message))
    }

    /// As in " = [1, 0.5]".
    fn value_of(&self, member: &MemberInfo) -> String {
        const MOST: usize = 64;
        let prefix =
            if self.schema.head().has_prefix { self.schema.head().stem().len() + 1 } else { 0 };
        let path = &member.name[prefix..];
        let Ok(numbers) = self.shown_numbers(path.strip_suffix("[0]").unwrap_or(path), MOST + 1)
        else {
            return String::new();
        };
        match &numbers[..] {
            [one] if !member.is_array() => format!(" = {one}"),
            _ => format!(
                " = [{}{}]",
                numbers[..numbers.len().min(MOST)].join(", "),
                if numbers.len() > MOST { ", ..." } else { "" }
            ),
        }
    }
}

impl PartialEq for DynamicBlock {
    fn eq(&self, other: &DynamicBlock) -> bool {
        self.schema == other.schema && self.bytes == other.bytes
    }
}

impl Eq for DynamicBlock {}

impl fmt::Display for DynamicBlock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.schema.print(f, self.bytes.len(), &|member| self.value_of(member))
    }
}

impl fmt::Debug for DynamicBlock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicBlock")
            .field("schema", &self.schema)
            .field("len", &self.len)
            .finish_non_exhaustive()
    }
}
