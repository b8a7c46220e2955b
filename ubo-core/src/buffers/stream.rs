//! [`UniformStream`]: a frame's values of one uniform block in one GL buffer, one for each draw.
//!
//! All values have one size, so value `i` starts at `i * stride`, where the stride is that size
//! rounded up to the driver's offset alignment. With a block of 80 bytes and an alignment of 256,
//! `bind` of value 2 binds the bytes `512..592`.

use std::borrow::Borrow;
use std::{fmt, format};

use super::frame::FrameBatch;
use crate::derives::UniformBlock;
use crate::error::{Error, ErrorKind};
use crate::gl::{BufferContents, GlContext, Limits};
use crate::layout::Layout;
use crate::pack::type_of;
use ubo_layout::{BlockKind, round_up};

/// A frame's values of `T`, one for each draw: [`upload`](Self::upload) them all at once, then
/// [`bind`](Self::bind) one before each draw. For blocks of several types, use a
/// [`UniformArena`](crate::UniformArena).
///
/// ```
/// use glow::HasContext;
/// use ubo_core::{Error, UniformBlock, UniformStream};
///
/// #[derive(UniformBlock)]
/// struct Object { model: [[f32; 4]; 4] }
///
/// unsafe fn draw(
///     gl: &glow::Context,
///     stream: &mut UniformStream<Object>,
///     objects: &[Object],
/// ) -> Result<(), Error> {
///     unsafe {
///         stream.upload(gl, objects)?;
///         for index in 0..stream.len() {
///             stream.bind(gl, 1, index)?;
///             gl.draw_arrays(glow::TRIANGLES, 0, 36);
///         }
///     }
///     Ok(())
/// }
/// ```
///
/// It treats GL's state as [`UniformBuffer`](crate::UniformBuffer) does.
#[repr(C)]
pub struct UniformStream<T> {
    frame: FrameBatch,
    layout: Layout<T>,
    /// The block's size, rounded up to the driver's offset alignment.
    stride: usize,
    /// The number of values that the GL buffer holds.
    len: usize,
    /// Whether the buffer's label describes `layout`. A new layout gets its label only with the
    /// next upload, since until then the old bytes may still be bound.
    is_labelled: bool,
}

impl<T: UniformBlock> UniformStream<T> {
    /// Makes an empty stream.
    ///
    /// ```
    /// use ubo_core::{Error, UniformBlock, UniformStream};
    ///
    /// #[derive(UniformBlock)]
    /// struct Object { model: [[f32; 4]; 4] }
    ///
    /// unsafe fn set_up(gl: &glow::Context, programs: [glow::Program; 2]) -> Result<(), Error> {
    ///     let [program, reloaded] = programs;
    ///     unsafe {
    ///         let mut stream = UniformStream::new(gl, Object::bind_layout(gl, program)?)?;
    ///         stream.attach(gl, program, 1)?;
    ///         assert!(stream.is_empty());
    ///
    ///         // A reloaded shader may have other offsets.
    ///         stream.set_layout(gl, Object::bind_layout(gl, reloaded)?)?;
    ///         stream.attach(gl, reloaded, 1)?;
    ///
    ///         println!("{:?} takes values of {} bytes", stream.raw(gl), stream.layout().size());
    ///         stream.destroy(gl);
    ///     }
    ///     Ok(())
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// If the block is past the driver's size limit, or the context has no uniform blocks.
    ///
    /// # Safety
    ///
    /// The context is current.
    pub unsafe fn new<G: GlContext>(gl: &G, layout: Layout<T>) -> Result<Self, Error> {
        // SAFETY: the caller promises that the context is current.
        let limits = unsafe { Limits::query(gl.__ubo_driver(), BlockKind::Uniform) }?;
        let stride = Self::stride(&limits, &layout)?;
        // SAFETY: the caller promises that the context is current.
        let frame = unsafe { FrameBatch::new(gl.__ubo_driver(), limits) }?;
        Ok(UniformStream { frame, layout, stride, len: 0, is_labelled: false })
    }

    /// The bytes from one value to the next. Fails if the block is past the driver's size limit.
    fn stride(limits: &Limits, layout: &Layout<T>) -> Result<usize, Error> {
        limits.check_size(type_of::<T>().name(), layout.size())?;
        Ok(round_up(layout.buffer_size(0), limits.offset_alignment))
    }

    /// The layout of each value.
    pub fn layout(&self) -> &Layout<T> {
        &self.layout
    }

    /// Takes the layout of a reloaded shader. The handle stays, and the stream is empty until the
    /// next [`upload`](Self::upload).
    ///
    /// # Errors
    ///
    /// If the block is past the driver's size limit. Nothing changes then.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own, neither deleted nor mapped.
    pub unsafe fn set_layout<G: GlContext>(
        &mut self,
        gl: &G,
        layout: Layout<T>,
    ) -> Result<(), Error> {
        let (driver, buffer) = (gl.__ubo_driver(), &self.frame.buffer);
        // SAFETY: the caller promises that the context is current and owns the buffer.
        unsafe { buffer.check_alive(driver) }?;
        self.stride = Self::stride(&buffer.limits, &layout)?;
        self.is_labelled = false;
        self.layout = layout;
        self.len = 0;
        Ok(())
    }

    /// The number of values in the last upload.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no value to bind.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Replaces all values at once. They get fresh storage, so draws that were issued before keep
    /// the old ones, and nothing waits for those. `values` is a slice, or any iterator of values or
    /// references. Call [`bind`](Self::bind) again afterwards.
    ///
    /// # Errors
    ///
    /// If a list is longer than its `max`, or the values take more than the 2 GiB that GL can
    /// address; the last frame stays then. If GL has no memory for them, the stream is empty.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own, neither deleted nor mapped.
    pub unsafe fn upload<G: GlContext>(
        &mut self,
        gl: &G,
        values: impl IntoIterator<Item = impl Borrow<T>>,
    ) -> Result<(), Error> {
        // SAFETY: the caller promises that the context is current and owns the buffer.
        unsafe { self.frame.buffer.check_untouched(gl.__ubo_driver()) }?;

        // All values are packed before GL is touched, so a bad one leaves the last frame as it was.
        let batch = &mut self.frame.batch;
        let values = values.into_iter();
        let mut len = 0;
        batch.clear();
        batch.reserve(values.size_hint().0.saturating_mul(self.stride.max(1)))?;
        for value in values {
            batch.push_for_gl(&self.layout, value.borrow())?;
            len += 1;
        }

        // If the upload fails, the stream is empty.
        self.len = 0;
        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
        unsafe { self.frame.upload(gl.__ubo_driver()) }?;
        self.len = len;

        if !std::mem::replace(&mut self.is_labelled, true) {
            let contents = || BufferContents::of_layout(&self.layout);
            // SAFETY: the context is still current, and the buffer exists, as the caller promises.
            unsafe { self.frame.buffer.label(gl.__ubo_driver(), &contents) };
        }
        Ok(())
    }

    /// Puts value `index` of the last upload at the binding point `binding` (`glBindBufferRange`).
    ///
    /// # Errors
    ///
    /// If the last upload had no such value, or the driver has no such binding point.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own, neither deleted nor mapped.
    #[inline]
    pub unsafe fn bind<G: GlContext>(
        &self,
        gl: &G,
        binding: u32,
        index: usize,
    ) -> Result<(), Error> {
        let range = match index < self.len {
            true => Ok(index * self.stride..index * self.stride + self.layout.buffer_size(0)),
            false => Err(not_uploaded(index, self.len)),
        };
        // SAFETY: the caller promises that the context is current and owns the buffer. A range is
        // passed only for a value of the last upload.
        unsafe { self.frame.bind(gl.__ubo_driver(), binding, range) }
    }

    attach_method!(frame);
    handle_methods!(frame);
}

#[cold]
fn not_uploaded(index: usize, len: usize) -> Error {
    let cure = match len {
        0 => "upload the whole frame first",
        _ => "the index must be below the number of values that were uploaded",
    };
    let message = format!(
        "index {index} is out of range for a stream whose last `upload` had {len} values: {cure}"
    );
    Error::new(ErrorKind::OutOfRange, message)
}

impl<T> fmt::Debug for UniformStream<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UniformStream")
            .field("layout", &self.layout)
            .field("len", &self.len)
            .finish_non_exhaustive()
    }
}
