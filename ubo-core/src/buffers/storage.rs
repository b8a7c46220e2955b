//! [`StorageBuffer`], the public type for one value of a storage block in a GL buffer. Unlike a
//! uniform buffer, it may end in a run-time array, so its size can change, and shaders may write to
//! it. The work is done in `single.rs`, and the methods that it has in common with `UniformBuffer`
//! come from the macros in `handles.rs`.

use std::fmt;

use super::single::SingleValue;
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
///
/// unsafe fn grow_and_shrink(gl: &glow::Context) -> Result<(), Error> {
///     let particles = Particles { alive: 2, positions: vec![[1.0; 4]; 2] };
///     unsafe {
///         let mut buffer = StorageBuffer::new(gl, &particles)?;
///         buffer.resize(gl, 4)?;
///         assert_eq!(buffer.read(gl)?.positions, [[1.0; 4], [1.0; 4], [0.0; 4], [0.0; 4]]);
///
///         buffer.write(gl, &particles)?;
///         assert_eq!(buffer.len(), 2);
///
///         println!("{:?} has a stride of {:?}", buffer.raw(gl), buffer.layout().stride());
///         buffer.destroy(gl);
///     }
///     Ok(())
/// }
/// ```
///
/// Transfers wait for what shaders have written (`glMemoryBarrier`). Otherwise it treats GL's state
/// as [`UniformBuffer`](crate::UniformBuffer) does.
///
/// GL leaves it undefined what a shader sees if the run-time array is empty, so skip that draw.
/// [`check_bindings`](crate::check_bindings) reports such a buffer.
#[repr(transparent)]
pub struct StorageBuffer<T> {
    single: SingleValue<T>,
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
        // SAFETY: the caller promises that the context is current, which is all that `with_layout`
        // needs.
        unsafe { Self::with_layout(gl, Layout::fixed(), value) }
    }

    /// Makes a buffer that holds `value` under any layout. The layout may have come from another
    /// kind of context, so a `RawGl` can ask for it, and glow can do the rest.
    ///
    /// ```
    /// use ubo_core::{Error, RawGl, StorageBlock, StorageBuffer};
    ///
    /// #[derive(StorageBlock)]
    /// #[ubo(layout = "shared")]
    /// struct Samples { values: Vec<f32> }
    ///
    /// unsafe fn set_up(gl: &RawGl, program: u32, reloaded: u32) -> Result<(), Error> {
    ///     let samples = Samples { values: vec![0.5; 64] };
    ///     unsafe {
    ///         let layout = Samples::bind_layout(gl, program)?;
    ///         let mut buffer = StorageBuffer::with_layout(gl, layout, &samples)?;
    ///         buffer.attach(gl, program, 1)?;
    ///
    ///         // A reloaded shader may have other offsets.
    ///         buffer.set_layout(gl, Samples::bind_layout(gl, reloaded)?, &samples)?;
    ///         buffer.attach(gl, reloaded, 1)
    ///     }
    /// }
    /// ```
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
        // SAFETY: the caller promises that the context is current. The closure writes to the buffer
        // that this context has just made.
        let single = unsafe {
            SingleValue::new(driver, BlockKind::Storage, layout, |new| {
                new.write(driver, None, value)
            })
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
        // SAFETY: the caller promises that the context is current. The closure resizes the buffer
        // that this context has just made.
        let single = unsafe {
            SingleValue::new(driver, BlockKind::Storage, layout, |new| new.resize(driver, len))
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
        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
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
        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
        unsafe { self.single.write(gl.__ubo_driver(), None, value) }
    }

    single_methods!();
}

impl<T> fmt::Debug for StorageBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SingleValue { buffer, layout, len, .. } = &self.single;
        f.debug_struct("StorageBuffer")
            .field("size", &buffer.size())
            .field("len", len)
            .field("layout", layout)
            .finish_non_exhaustive()
    }
}
