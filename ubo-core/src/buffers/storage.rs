//! One value of a storage block in a GL buffer.

use std::fmt;

use super::single::Single;
use crate::derives::StorageBlock;
use crate::error::Error;
use crate::gl::GlContext;
use crate::layout::Layout;
use crate::pack::{Fetch, Field};
use ubo_layout::BlockKind;

/// A GL buffer that holds one `T` for a `buffer` block. It needs OpenGL 4.3 or OpenGL ES 3.1.
///
/// ```
/// use glow::HasContext;
/// use ubo_core::{Error, Layout, StorageBlock, StorageBuffer, field};
///
/// // layout(std430, binding = 0) buffer Particles { uint alive; vec4 positions[]; };
/// #[derive(StorageBlock)]
/// struct Particles { alive: u32, positions: Vec<[f32; 4]> }
///
/// unsafe fn simulate(gl: &glow::Context, spawned: &[[f32; 4]]) -> Result<u32, Error> {
///     unsafe {
///         let mut buffer = StorageBuffer::zeroed(gl, Layout::fixed(), 100_000)?;
///         buffer.set(gl, field!(Particles, positions[..spawned.len()]), spawned)?;
///         buffer.bind(gl, 0)?;
///         gl.dispatch_compute(buffer.len().div_ceil(64) as u32, 1, 1);
///         buffer.get(gl, field!(Particles, alive)) // Reads four bytes.
///     }
/// }
/// ```
///
/// Transfers wait for what shaders have written (`glMemoryBarrier`). Otherwise it treats GL's state
/// as [`UniformBuffer`](crate::UniformBuffer) does. GL leaves it undefined what a shader sees if
/// the run-time array is empty, so skip that draw. [`check_bindings`](crate::check_bindings)
/// reports one.
#[repr(transparent)]
pub struct StorageBuffer<T> {
    single: Single<T>,
}

#[expect(clippy::len_without_is_empty, reason = "the length is that of one member")]
impl<T: StorageBlock> StorageBuffer<T> {
    /// Makes a buffer that holds `value` under [`Layout::fixed`]. Nothing here checks that the
    /// shader agrees: call [`attach`](Self::attach), `layout().check(...)` or `check_source` for
    /// that.
    ///
    /// # Errors
    ///
    /// Those of [`write`](Self::write), and if the context has no storage blocks.
    ///
    /// # Safety
    ///
    /// The context is current.
    pub unsafe fn new<G: GlContext>(gl: &G, value: &T) -> Result<Self, Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { Self::with_layout(gl, Layout::fixed(), value) }
    }

    /// Makes a buffer that holds `value` under any layout. That may have come from another kind of
    /// context, so a `RawGl` can ask for it, and glow can do the rest.
    ///
    /// # Errors
    ///
    /// Those of [`new`](Self::new).
    ///
    /// # Safety
    ///
    /// The context is current.
    pub unsafe fn with_layout<G: GlContext>(
        gl: &G,
        layout: Layout<T>,
        value: &T,
    ) -> Result<Self, Error> {
        let driver = gl.__ubo_driver();
        // SAFETY: the context is current, and the buffer is new.
        let single = unsafe {
            Single::new(driver, BlockKind::Storage, layout, |new| new.write(driver, None, value))
        }?;
        Ok(StorageBuffer { single })
    }

    /// Makes a buffer of zeros with `len` elements in its run-time array, and that number in the
    /// array's count if it has one. It needs no value, and keeps no copy in memory.
    ///
    /// # Errors
    ///
    /// Those of [`resize`](Self::resize), and if the context has no storage blocks.
    ///
    /// # Safety
    ///
    /// The context is current.
    pub unsafe fn zeroed<G: GlContext>(
        gl: &G,
        layout: Layout<T>,
        len: usize,
    ) -> Result<Self, Error> {
        let driver = gl.__ubo_driver();
        // SAFETY: the context is current, and the buffer is new.
        let single = unsafe {
            Single::new(driver, BlockKind::Storage, layout, |new| new.resize(driver, len))
        }?;
        Ok(StorageBuffer { single })
    }

    /// The length of the run-time array; 0 if the block has none.
    pub fn len(&self) -> usize {
        self.single.len
    }

    /// Gives the run-time array `len` elements, and writes that to its count. The contents, the
    /// handle and its bindings stay, and new elements are zeros. The copy is made inside GL,
    /// through the `COPY_READ_BUFFER` target, which is left unbound.
    ///
    /// Each call copies all that is kept, so grow a buffer by doubling, not by one element at a
    /// time.
    ///
    /// # Errors
    ///
    /// If the size is past the driver's limit or its memory, if you have the buffer mapped, or if
    /// `len` is not 0 and the block has no run-time array. The buffer stays as it was then.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own, neither deleted nor mapped.
    pub unsafe fn resize<G: GlContext>(&mut self, gl: &G, len: usize) -> Result<(), Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { self.single.resize(gl.__ubo_driver(), len) }
    }

    /// Uploads `value`, and resizes the buffer if its run-time array has another length. Bindings
    /// stay. Elements whose Rust bytes are their GLSL bytes go straight from your memory.
    ///
    /// # Errors
    ///
    /// If the value is past the driver's size limit, or a list is longer than its `max`; nothing
    /// changes then. If GL has no memory for its new size, the buffer is empty until the next
    /// `write`.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own, neither deleted nor mapped.
    pub unsafe fn write<G: GlContext>(&mut self, gl: &G, value: &T) -> Result<(), Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { self.single.write(gl.__ubo_driver(), None, value) }
    }

    single_methods!();
}

impl<T> fmt::Debug for StorageBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Single { buffer, layout, len, .. } = &self.single;
        f.debug_struct("StorageBuffer")
            .field("size", &buffer.size())
            .field("len", len)
            .field("layout", layout)
            .finish_non_exhaustive()
    }
}
