//! [`UniformBuffer`], the public type for one value of a uniform block in a GL buffer. The work is
//! done in `single.rs`, and the methods that it has in common with `StorageBuffer` come from the
//! macros in `handles.rs`.

use std::fmt;

use super::single::SingleValue;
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
///
///         buffer.write_mapped(gl, &Camera::default())?;
///         assert_eq!(buffer.read(gl)?.time, 0.0);
///
///         println!("{:?} holds {} bytes", buffer.raw(gl), buffer.layout().size());
///         buffer.destroy(gl);
///     }
///     Ok(())
/// }
///
/// /// A reloaded shader may have other offsets, so ask for them again.
/// unsafe fn after_reload(
///     gl: &glow::Context,
///     program: glow::Program,
///     buffer: &mut UniformBuffer<Camera>,
///     camera: &Camera,
/// ) -> Result<(), Error> {
///     unsafe {
///         buffer.set_layout(gl, Camera::bind_layout(gl, program)?, camera)?;
///         buffer.attach(gl, program, 2)
///     }
/// }
/// ```
///
/// # What it does to GL's state
///
/// - Transfers go through the `COPY_WRITE_BUFFER` target, and leave this buffer bound there.
/// - No call touches the current program, the vertex array, or a binding point that it was not
///   given. As always in GL, `bind` also sets the generic `UNIFORM_BUFFER` or
///   `SHADER_STORAGE_BUFFER` target.
/// - A call that fails changes nothing, unless GL ran out of memory: then the next `write` starts
///   afresh.
/// - Only an allocation queries GL, to learn whether it failed.
/// - On the web, each call fails with a [`Driver`](crate::ErrorKind::Driver) error once the context
///   has been lost.
#[repr(transparent)]
pub struct UniformBuffer<T> {
    single: SingleValue<T>,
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
        // SAFETY: the caller promises that the context is current. The closure writes to the buffer
        // that this context has just made.
        let single = unsafe {
            SingleValue::new(driver, BlockKind::Uniform, layout, |new| {
                new.write(driver, None, value)
            })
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
        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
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
        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
        unsafe { self.single.write_mapped(gl.__ubo_driver(), value) }
    }

    single_methods!();
}

impl<T> fmt::Debug for UniformBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UniformBuffer").field("layout", &self.single.layout).finish_non_exhaustive()
    }
}
