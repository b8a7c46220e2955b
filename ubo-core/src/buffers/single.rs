//! What `UniformBuffer` and `StorageBuffer` share: one value of a block in a GL buffer.
//!
//! A write packs the value into staging memory under the buffer's layout, and uploads that. A read
//! downloads bytes and unpacks them. `set` and `get` do the same for one part, which is what a
//! `field!` path names. The *tail* is the run-time array that may end a storage block, and the
//! buffer's size follows its length.
//!
//! Each `unsafe fn` requires what the public methods do: the context is current, and the buffer is
//! its own, neither deleted nor mapped.

use std::borrow::Cow;
use std::format;
use std::mem::MaybeUninit;
use std::vec::Vec;

use crate::error::{Error, ErrorKind};
use crate::gl::{BufferContents, BufferUsage, CAN_MAP, Driver, GlBuffer, Limits};
use crate::layout::Layout;
use crate::layout::{count_bytes, stage};
use crate::pack::{Derived, Fetch, Field, type_of};
use ubo_layout::{BlockKind, MAX_SIZE};

/// A GL buffer that holds one `T`. It is `repr(C)` for the casts in `lend.rs`.
#[repr(C)]
pub(super) struct SingleValue<T> {
    pub buffer: GlBuffer,
    pub layout: Layout<T>,
    /// The number of elements in the tail, or 0 if the block has none.
    pub len: usize,
    /// Where bytes wait for their upload, unless the user's own memory holds them as they are.
    staging: Vec<u8>,
    /// While `staging` holds a whole value under `layout`, the length of that value's longest list.
    /// Later elements of all lists are zeros already, so the next write need not clear them.
    longest_list: Option<usize>,
}

impl<T: Derived> SingleValue<T> {
    /// Makes a buffer and has `fill` fill it. If that fails, the buffer is deleted again.
    pub unsafe fn new(
        driver: &dyn Driver,
        kind: BlockKind,
        layout: Layout<T>,
        fill: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        // SAFETY: the caller promises that the context is current, and the buffer is one that it
        // has just made.
        unsafe {
            let limits = Limits::query(driver, kind)?;
            limits.check_size(type_of::<T>().name(), layout.size())?;
            let buffer = GlBuffer::new(driver, limits, BufferUsage::Dynamic)?;
            let mut single =
                SingleValue { buffer, layout, len: 0, staging: Vec::new(), longest_list: None };
            fill(&mut single).inspect_err(|_| single.buffer.delete(driver))?;
            single.buffer.label(driver, &|| BufferContents::of_layout(&single.layout));
            Ok(single)
        }
    }

    /// Uploads `value`. If there is a `new_layout`, the value is packed under that, and the buffer
    /// keeps it once the upload has worked.
    #[inline]
    pub unsafe fn write(
        &mut self,
        driver: &dyn Driver,
        new_layout: Option<Layout<T>>,
        value: &T,
    ) -> Result<(), Error> {
        let layout = new_layout.as_ref().unwrap_or(&self.layout);
        let table = &layout.table;
        let value = table.measure(value)?;
        let size = layout.buffer_size(value.tail_len());
        self.buffer.limits.check_size(const { type_of::<T>().name() }, size)?;

        // A tail whose Rust bytes are its packed bytes is sent from the user's own memory. All
        // other bytes are packed into `head`.
        let tail = table.verbatim_tail(&value);
        let head = stage(&mut self.staging, size - tail.map_or(0, <[u8]>::len))?;
        let mut longest_list = self.longest_list.take().filter(|_| new_layout.is_none());
        // The driver may want a longer buffer than packing fills, and the rest is zeros.
        if size > table.size_of(&value) {
            head[table.size()..].fill(0);
        }
        match tail {
            Some(_) => table.write_head(&value, head)?,
            None => table.rewrite(&value, head, &mut longest_list)?,
        }

        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
        unsafe {
            self.buffer.check_untouched(driver)?;
            // If the allocation fails, the buffer has no elements.
            self.len = 0;
            self.buffer.await_shaders(driver);
            self.buffer.fill(driver, size, head, tail.unwrap_or_default())?;
        }

        self.len = value.tail_len();
        self.longest_list = longest_list;
        if let Some(layout) = new_layout {
            self.layout = layout;
            // SAFETY: the context is still current, and the buffer exists, since it was just
            // filled.
            unsafe { self.buffer.label(driver, &|| BufferContents::of_layout(&self.layout)) };
        }
        Ok(())
    }

    /// Uploads `value` through a mapping, where one can serve. Only a uniform buffer calls this, so
    /// the block has no tail.
    pub unsafe fn write_mapped(&mut self, driver: &dyn Driver, value: &T) -> Result<(), Error> {
        // A buffer that is longer than its block has zeros at its end, which packing leaves out.
        if !CAN_MAP || self.buffer.size() != self.layout.size() {
            // SAFETY: `write` requires what this function does, which the caller promises.
            return unsafe { self.write(driver, None, value) };
        }

        let table = &self.layout.table;
        let value = table.measure(value)?;

        // Mapping discards the old bytes, so a value whose packing may fail or panic is packed
        // first.
        let mut packed = None;
        if const { !type_of::<T>().is_plain_data() } {
            let bytes = packed.insert(stage(&mut self.staging, table.size())?);
            table.rewrite(&value, bytes, &mut self.longest_list)?;
        }
        let fill = |mapping: &mut [MaybeUninit<u8>]| match packed {
            None => table.write(&value, mapping),
            Some(bytes) => {
                mapping.iter_mut().zip(bytes).for_each(|(to, byte)| *to = MaybeUninit::new(*byte));
                Ok(())
            }
        };

        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
        unsafe {
            self.buffer.check_untouched(driver)?;
            self.buffer.fill_mapped(driver, fill)
        }
    }

    /// Gives the tail `len` elements, and writes that number to each field that counts them.
    pub unsafe fn resize(&mut self, driver: &dyn Driver, len: usize) -> Result<(), Error> {
        let ty = type_of::<T>();
        let size = self.layout.buffer_size(len);
        if len > 0 && !ty.has_tail() {
            let message = format!(
                "`{}` has no run-time array, so it cannot have {len} elements: pass 0, or end \
                 the struct with a `Vec`",
                ty.name()
            );
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }

        // If the program lacks the tail, `size` does not grow with `len`, and so sets no limit on
        // it. A length that no buffer could hold is refused as if each element were a byte.
        let size_to_check = if len > MAX_SIZE { len.max(size) } else { size };
        self.buffer.limits.check_size(ty.name(), size_to_check)?;

        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
        unsafe {
            self.buffer.check_untouched(driver)?;
            self.buffer.check_unmapped(driver)?;
            self.buffer.await_shaders(driver);

            let old_size = self.buffer.size();
            if size != old_size {
                self.buffer.resize(driver, size)?;
                self.buffer.clear_from(driver, old_size);
            }
            for offset in self.layout.table.tail_counts() {
                self.buffer.update(driver, offset, &count_bytes(len));
            }
        }
        self.len = len;
        Ok(())
    }

    /// Uploads `value` as the part that `field` names.
    #[inline]
    pub unsafe fn set<V: ?Sized>(
        &mut self,
        driver: &dyn Driver,
        field: &Field<T, V>,
        value: &V,
    ) -> Result<(), Error> {
        // The part is packed in `staging`, which then no longer holds a whole value.
        self.longest_list = None;
        let buffer = &self.buffer;
        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
        unsafe {
            self.check_whole(driver)?;
            buffer.await_shaders(driver);
            self.layout.send(
                &self.layout.table.part(field, Some(self.len))?,
                value,
                &mut self.staging,
                |offset, bytes| buffer.update(driver, offset, bytes),
            )
        }
    }

    /// Downloads and unpacks the part that `field` names.
    pub unsafe fn get<V: Fetch + ?Sized>(
        &self,
        driver: &dyn Driver,
        field: &Field<T, V>,
    ) -> Result<V::Owned, Error> {
        // SAFETY: the caller promises that the context is current and owns the buffer.
        unsafe { self.check_whole(driver) }?;
        // This only checks the path's indices against the tail's length.
        self.layout.table.part(field, Some(self.len))?;

        // A run-time array that the program lacks reads as empty, as it does in `read`.
        let tail_len = self.layout.stride().and(Some(self.len));
        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
        unsafe {
            self.buffer.await_shaders(driver);
            self.layout.fetch(field, tail_len, &mut |range| {
                self.buffer.download(driver, range).map(Cow::Owned)
            })
        }
    }

    pub unsafe fn read(&self, driver: &dyn Driver) -> Result<T, Error> {
        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
        let bytes = unsafe {
            self.check_whole(driver)?;
            self.buffer.await_shaders(driver);
            self.buffer.download(driver, 0..self.buffer.size())?
        };
        self.layout.read(&bytes)
    }

    /// Fails if the buffer is gone, or the last allocation has left it without its bytes.
    #[inline]
    unsafe fn check_whole(&self, driver: &dyn Driver) -> Result<(), Error> {
        // SAFETY: the caller promises that the context is current and owns the buffer.
        unsafe { self.buffer.check_untouched(driver) }?;
        if self.buffer.size() == self.layout.buffer_size(self.len) {
            return Ok(());
        }
        let message = "the buffer lost its contents when the driver could not allocate it: \
                       `write` a whole value first, and a smaller one if memory is still short";
        Err(Error::new(ErrorKind::Driver, message))
    }
}
