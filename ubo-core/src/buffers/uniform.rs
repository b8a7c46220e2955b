//! One value of a uniform block in a GL buffer.

use std::fmt;

use super::single::Single;
use crate::derives::UniformBlock;
use crate::error::Error;
use crate::gl::GlContext;
use crate::layout::Layout;
use crate::pack::{Fetch, Field};
use ubo_layout::BlockKind;

/// A GL buffer that holds one `T`. It serves every program whose block has its [`Layout`]. A
/// block's members have names, so wrap a bare value, such as a matrix, in a struct of one field.
///
/// ```
/// use ubo_core::{Error, UniformBlock, UniformBuffer, field};
///
/// #[derive(Default, UniformBlock)]
/// struct Camera { view: [[f32; 4]; 4], time: f32 }
///
/// unsafe fn set_up(gl: &glow::Context, program: glow::Program) -> Result<(), Error> {
///     unsafe {
///         let layout = Camera::bind_layout(gl, program)?;
///         let mut buffer = UniformBuffer::new(gl, layout, &Camera::default())?;
///         buffer.attach(gl, program, 2)?;
///         buffer.bind(gl, 2)?;
///
///         buffer.write(gl, &Camera { time: 1.0, ..Camera::default() })?;
///         buffer.set(gl, field!(Camera, time), &1.5)?;
///         assert_eq!(buffer.get(gl, field!(Camera, time))?, 1.5);
///         buffer.destroy(gl);
///     }
///     Ok(())
/// }
/// ```
///
/// Transfers go through the `COPY_WRITE_BUFFER` target, and leave this buffer bound there. No call
/// touches the current program, the vertex array, or a binding point that it was not given. A call
/// that fails changes nothing, unless GL ran out of memory: then the next `write` starts afresh.
/// Only an allocation queries GL, to learn whether it failed. On the web, each call fails with a
/// [`Driver`](crate::ErrorKind::Driver) error once the context has been lost. As always in GL,
/// `bind` also sets the generic `UNIFORM_BUFFER` or `SHADER_STORAGE_BUFFER` target.
#[repr(transparent)]
pub struct UniformBuffer<T> {
    single: Single<T>,
}

impl<T: UniformBlock> UniformBuffer<T> {
    /// Makes a buffer that holds `value`.
    ///
    /// # Errors
    ///
    /// If the block is past the driver's size limit, a list is longer than its `max`, or the
    /// context has no uniform blocks.
    ///
    /// # Safety
    ///
    /// The context is current.
    pub unsafe fn new<G: GlContext>(gl: &G, layout: Layout<T>, value: &T) -> Result<Self, Error> {
        let driver = gl.__ubo_driver();
        // SAFETY: the context is current, and the buffer is new.
        let single = unsafe {
            Single::new(driver, BlockKind::Uniform, layout, |new| new.write(driver, None, value))
        }?;
        Ok(UniformBuffer { single })
    }

    /// Packs `value` in memory, and uploads it with one `glBufferSubData`.
    ///
    /// # Errors
    ///
    /// If a list is longer than its `max`. Nothing is written then.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own, neither deleted nor mapped.
    #[inline]
    pub unsafe fn write<G: GlContext>(&mut self, gl: &G, value: &T) -> Result<(), Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { self.single.write(gl.__ubo_driver(), None, value) }
    }

    /// Uploads `value` through `glMapBufferRange`. On WebGL2 this is [`write`](Self::write).
    ///
    /// Plain numbers are packed straight into the mapping. A block with a list, a pointer or a
    /// conversion is packed in memory first, so that a panic there leaves the buffer as it was.
    ///
    /// # Errors
    ///
    /// Those of `write`, and if the driver cannot map the buffer. Through a `RawGl` it is an error
    /// too if the driver loses the mapped bytes, which glow does not pass on.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own, neither deleted nor mapped.
    pub unsafe fn write_mapped<G: GlContext>(&mut self, gl: &G, value: &T) -> Result<(), Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { self.single.write_mapped(gl.__ubo_driver(), value) }
    }

    single_methods!();
}

impl<T> fmt::Debug for UniformBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UniformBuffer").field("layout", &self.single.layout).finish_non_exhaustive()
    }
}
