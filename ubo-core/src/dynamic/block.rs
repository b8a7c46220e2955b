//! The type [`DynamicBlock`]: a schema, and the bytes that a shader reads under it. This file makes
//! a block, sizes its tail (the run-time array that may end a storage block), and tells users and
//! buffers which bytes have changed. The methods that set and get values are in the files beside
//! it.

use std::ops::Range;
use std::vec::Vec;
use std::{fmt, format};

use super::changes::{Changes, Unsent, Upload};
use crate::error::{Error, ErrorKind};
use crate::schema::Schema;
use ubo_layout::{BlockKind, MAX_SIZE};

/// The values of a block that no Rust struct mirrors, as the bytes that its shader reads.
///
/// A path is written as in GLSL, with no block or instance name before it: `lights[2].color`. It
/// may go on into a matrix or a vector. If the block only wraps one struct, a path may leave that
/// member out. A call that fails or panics changes nothing. `Display` prints the table with the
/// values.
///
/// ```
/// use ubo_core::{DynamicBlock, DynamicField, Schema};
///
/// let schema = Schema::std140("Material").typed("tint", "vec4").typed("gloss", "float");
/// let schema = schema.typed("steps", "int[4]").finish()?;
/// let mut material = DynamicBlock::new(&schema)?;
/// material.set("tint", &[1.0_f32; 4])?; // Looked up and checked each time.
/// material.set("steps", &[3, 5][..])?; // The rest are zeros.
/// material.set_numbers("steps[2]", &[7.0])?; // From a file or a slider.
///
/// let gloss: DynamicField<f32> = schema.field("gloss")?; // Checked once.
/// material.set(&gloss, &0.5)?;
///
/// assert_eq!(material.get::<Vec<i32>>("steps")?, [3, 5, 7, 0]);
/// assert_eq!(material.bytes()[16..20], 0.5_f32.to_ne_bytes());
/// assert_eq!(material.schema(), &schema);
/// # Ok::<(), ubo_core::Error>(())
/// ```
pub struct DynamicBlock {
    pub(super) schema: Schema,
    /// There are always `schema.size_for(len)` bytes.
    pub(super) bytes: Vec<u8>,
    /// How many elements the run-time array has.
    pub(super) len: usize,
    pub(super) changes: Changes,
    /// What a storage block was before each `set_schema` since its last upload, oldest first. A
    /// buffer needs these to move what shaders wrote into the new layout: see `replay`.
    pub(super) earlier: Vec<DynamicBlock>,
    /// Memory in which `set` keeps the old bytes, while it runs code that may panic.
    pub(super) backup: Vec<u8>,
}

#[expect(clippy::len_without_is_empty, reason = "the length is that of one member")]
impl DynamicBlock {
    /// Makes a block of zeros, with no element in its run-time array.
    ///
    /// # Errors
    ///
    /// [`LimitExceeded`](ErrorKind::LimitExceeded) if memory cannot hold it.
    pub fn new(schema: &Schema) -> Result<DynamicBlock, Error> {
        let (schema, bytes) = (schema.clone(), zeros(schema, schema.size())?);
        // A shader's places are worked out on first use. Do it now, so that no `set` allocates.
        schema.root();
        let (earlier, backup) = Default::default();
        Ok(DynamicBlock { schema, bytes, len: 0, changes: Changes::all(), earlier, backup })
    }

    /// Makes a block of a copy of `bytes`. A run-time array gets as many whole elements as they
    /// hold.
    ///
    /// ```
    /// use ubo_core::{DynamicBlock, Schema};
    ///
    /// let schema = Schema::std430("Hits").typed("total", "uint").typed("ids", "uint[]").finish()?;
    /// let downloaded = [2_u32, 70, 71].map(u32::to_ne_bytes).concat();
    ///
    /// let hits = DynamicBlock::from_bytes(&schema, &downloaded)?;
    /// assert_eq!(hits.len(), 2);
    /// assert_eq!(hits.get::<Vec<u32>>("ids")?, [70, 71]);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the slice is shorter than the block, or the block is too large.
    pub fn from_bytes(schema: &Schema, bytes: &[u8]) -> Result<DynamicBlock, Error> {
        let len = schema.tail_len_in(bytes.len())?;
        let mut block = DynamicBlock::new(schema)?;
        block.resize(len)?;
        block.bytes.copy_from_slice(&bytes[..schema.size_for(len)]);
        Ok(block)
    }

    /// The bytes for the shader. Padding is zeros, unless `from_bytes` brought other bytes.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The description of the block's members.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The length of the run-time array; 0 if the block has none.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Gives the run-time array `len` elements. Values stay, and new elements are zeros.
    ///
    /// ```
    /// use ubo_core::{DynamicBlock, Schema};
    ///
    /// let schema = Schema::std430("Samples").typed("values", "float[]").finish()?;
    /// let mut samples = DynamicBlock::new(&schema)?;
    /// samples.set("values", &[0.5_f32][..])?;
    /// samples.resize(3)?;
    /// assert_eq!(samples.get::<Vec<f32>>("values")?, [0.5, 0.0, 0.0]);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`LimitExceeded`](ErrorKind::LimitExceeded) past 2 GiB or past what memory holds, and
    /// [`OutOfRange`](ErrorKind::OutOfRange) if `len` is not 0 and there is no run-time array.
    pub fn resize(&mut self, len: usize) -> Result<(), Error> {
        if len == self.len {
            return Ok(());
        }

        let name = self.schema.name();
        if self.schema.stride().is_none() {
            let message = format!(
                "`{name}` has no run-time array, so it cannot have {len} elements: pass 0, or end \
                 the block with one"
            );
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        let (old_size, size) = (self.bytes.len(), self.schema.size_for(len));
        if size > MAX_SIZE {
            let message = format!(
                "with {len} elements, `{name}` is past the limit of 2 GiB: use fewer, or several \
                 blocks"
            );
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }

        if size / 2 > self.bytes.capacity() {
            // Most of the new block will be zeros. Those cost no time if they come fresh from the
            // allocator, whereas `Vec::resize` would write each one.
            let mut bytes = zeros(&self.schema, size)?;
            bytes[..old_size].copy_from_slice(&self.bytes);
            self.bytes = bytes;
        } else {
            let more = size.saturating_sub(old_size);
            self.bytes.try_reserve(more).map_err(|_| out_of_memory(&self.schema, size))?;
            self.bytes.resize(size, 0);
        }

        self.len = len;
        self.changes.add_resize(old_size..size);
        Ok(())
    }

    /// The bytes to upload: one range that covers all that was written since the last call, widened
    /// to multiples of 4. It is `None` if nothing was. It is the whole block if that is new, was
    /// resized, or has a new schema.
    ///
    /// The range covers the members between those that were set. Where a shader writes those, use a
    /// [`DynamicBuffer`](crate::DynamicBuffer), or call this after each `set`.
    ///
    /// ```
    /// use ubo_core::{DynamicBlock, Schema};
    ///
    /// let schema = Schema::std140("Fog").typed("color", "vec4").typed("end", "float").finish()?;
    /// let mut fog = DynamicBlock::new(&schema)?;
    /// assert_eq!(fog.take_changed(), Some(0..32));
    ///
    /// fog.set("end", &50.0_f32)?;
    /// assert_eq!(fog.take_changed(), Some(16..20));
    /// assert_eq!(fog.take_changed(), None);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    pub fn take_changed(&mut self) -> Option<Range<usize>> {
        self.changes.take(self.bytes.len())
    }

    /// What has to be sent to a buffer whose latest upload was `last`, or `None` if it is up to
    /// date.
    pub(crate) fn unsent(&mut self, last: Option<Upload>) -> Option<Unsent> {
        let len = self.bytes.len();
        Some(match self.changes.unsent(last, len)? {
            Unsent::WrittenRanges if self.written_ranges().next() == Some(0..len) => {
                Unsent::Everything
            }
            Unsent::WrittenRanges if !self.earlier.is_empty() => Unsent::Schema,
            other => other,
        })
    }

    /// The ranges of bytes that were set in a storage block since its last upload.
    pub(crate) fn written_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.changes.written(self.bytes.len())
    }

    /// Notes that a buffer has taken all changes. It keeps the result for its next call of
    /// `unsent`.
    pub(crate) fn sent(&mut self) -> Upload {
        self.earlier.clear();
        self.changes.sent(self.schema.kind() == BlockKind::Storage)
    }
}

/// `size` zeros, or an error where `vec!` would abort for lack of memory.
fn zeros(schema: &Schema, size: usize) -> Result<Vec<u8>, Error> {
    bytemuck::allocation::try_zeroed_vec(size).map_err(|()| out_of_memory(schema, size))
}

#[cold]
pub(super) fn out_of_memory(schema: &Schema, size: usize) -> Error {
    let message = format!(
        "block `{}` needs {size} bytes, and memory ran out: free some, or shorten its arrays",
        schema.name()
    );
    Error::new(ErrorKind::LimitExceeded, message)
}

impl Clone for DynamicBlock {
    /// The clone has the same values, but no buffer has seen it, so it needs no `earlier`.
    fn clone(&self) -> DynamicBlock {
        DynamicBlock {
            schema: self.schema.clone(),
            bytes: self.bytes.clone(),
            len: self.len,
            changes: self.changes.clone(),
            earlier: Vec::new(),
            backup: Vec::new(),
        }
    }
}

impl PartialEq for DynamicBlock {
    fn eq(&self, other: &DynamicBlock) -> bool {
        self.schema == other.schema && self.bytes == other.bytes
    }
}

impl Eq for DynamicBlock {}

impl fmt::Debug for DynamicBlock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicBlock")
            .field("schema", &self.schema)
            .field("len", &self.len)
            .finish_non_exhaustive()
    }
}
