//! One value of a block in a GL buffer: what the uniform and the storage buffer share.
//!
//! Each `unsafe fn` has the public rule: the context is current, and the buffer is its own, neither
//! deleted nor mapped.

use std::borrow::Cow;
use std::format;
use std::mem::MaybeUninit;
use std::vec::Vec;

use crate::error::{Error, ErrorKind};
use crate::gl::{Buffer, CAN_MAP, Contents, Driver, Limits, Usage};
use crate::layout::Layout;
use crate::layout::{count_bytes, stage};
use crate::pack::{Derived, Fetch, Field, type_of};
use ubo_layout::{BlockKind, MAX_SIZE};

#[repr(C)]
pub(super) struct Single<T> {
    pub buffer: Buffer,
    pub layout: Layout<T>,
    /// The length of the run-time array.
    pub len: usize,
    /// Where bytes wait for their upload, unless the user's own memory holds them as they are.
    staging: Vec<u8>,
    /// While `staging` holds a whole value under `layout`, the length of its longest list.
    longest_list: Option<usize>,
}

impl<T: Derived> Single<T> {
    /// Makes a buffer and has `fill` fill it. If that fails, the buffer is deleted again.
    pub unsafe fn new(
        driver: &dyn Driver,
        kind: BlockKind,
        layout: Layout<T>,
        fill: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe {
            let limits = Limits::query(driver, kind)?;
            limits.check_size(type_of::<T>().name(), layout.size())?;
            let buffer = Buffer::new(driver, limits, Usage::Dynamic)?;
            let mut single =
                Single { buffer, layout, len: 0, staging: Vec::new(), longest_list: None };
            fill(&mut single).inspect_err(|_| single.buffer.delete(driver))?;
            single.buffer.label(driver, &|| Contents::of_layout(&single.layout));
            Ok(single)
        }
    }

    /// Uploads `value`, under a new layout if there is one.
    #[inline]
    pub unsafe fn write(
        &mut self,
        driver: &dyn Driver,
        layout: Option<Layout<T>>,
        value: &T,
    ) -> Result<(), Error> {
        let used = layout.as_ref().unwrap_or(&self.layout);
        let table = &used.table;
        let value = table.measure(value)?;
        let size = used.buffer_size(value.tail_len());
        self.buffer.limits.check_size(const { type_of::<T>().name() }, size)?;
        let tail = table.verbatim_tail(&value);
        let head = stage(&mut self.staging, size - tail.map_or(0, <[u8]>::len))?;
        let mut longest_list = self.longest_list.take().filter(|_| layout.is_none());
        if size > table.size_of(&value) {
            head[table.size()..].fill(0);
        }
        match tail {
            Some(_) => table.write_head(&value, head)?,
            None => table.rewrite(&value, head, &mut longest_list)?,
        }
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe {
            self.buffer.check_untouched(driver)?;
            self.len = 0;
            self.buffer.await_shaders(driver);
            self.buffer.fill(driver, size, head, tail.unwrap_or_default())?;
        }
        self.len = value.tail_len();
        self.longest_list = longest_list;
        if let Some(layout) = layout {
            self.layout = layout;
            // SAFETY: the context is current and owns the handles, as this function requires.
            unsafe { self.buffer.label(driver, &|| Contents::of_layout(&self.layout)) };
        }
        Ok(())
    }

    pub unsafe fn write_mapped(&mut self, driver: &dyn Driver, value: &T) -> Result<(), Error> {
        // A buffer that is longer than its block has zeros at its end, which packing leaves out.
        if !CAN_MAP || self.buffer.size() != self.layout.size() {
            // SAFETY: the context is current and owns the handles, as this function requires.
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
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe {
            self.buffer.check_untouched(driver)?;
            self.buffer.fill_mapped(driver, fill)
        }
    }

    /// Gives the run-time array `len` elements, and writes that to its counts.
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
        // The size alone sets no limit on an array that the program lacks.
        self.buffer
            .limits
            .check_size(ty.name(), if len > MAX_SIZE { len.max(size) } else { size })?;
        // SAFETY: the context is current and owns the handles, as this function requires.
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

    #[inline]
    pub unsafe fn set<V: ?Sized>(
        &mut self,
        driver: &dyn Driver,
        field: &Field<T, V>,
        value: &V,
    ) -> Result<(), Error> {
        self.longest_list = None;
        let buffer = &self.buffer;
        // SAFETY: the context is current and owns the handles, as this function requires.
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

    pub unsafe fn get<V: Fetch + ?Sized>(
        &self,
        driver: &dyn Driver,
        field: &Field<T, V>,
    ) -> Result<V::Owned, Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { self.check_whole(driver) }?;
        self.layout.table.part(field, Some(self.len))?;
        // A run-time array that the program lacks reads as empty, as it does in `read`.
        let tail_len = self.layout.stride().and(Some(self.len));
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe {
            self.buffer.await_shaders(driver);
            self.layout.fetch(field, tail_len, &mut |range| {
                self.buffer.download(driver, range).map(Cow::Owned)
            })
        }
    }

    pub unsafe fn read(&self, driver: &dyn Driver) -> Result<T, Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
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
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { self.buffer.check_untouched(driver) }?;
        if self.buffer.size() == self.layout.buffer_size(self.len) {
            return Ok(());
        }
        let message = "the buffer lost its contents when the driver could not allocate it: \
                       `write` a whole value first, and a smaller one if memory is still short";
        Err(Error::new(ErrorKind::Driver, message))
    }
}
