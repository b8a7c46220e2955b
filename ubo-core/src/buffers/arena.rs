//! A frame's values of any uniform blocks in one GL buffer.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fmt, format};

use super::frame::Frame;
use crate::derives::UniformBlock;
use crate::dynamic::DynamicBlock;
use crate::error::{Error, ErrorKind};
use crate::gl::{GlContext, Limits};
use crate::layout::Layout;
use crate::pack::type_of;
use ubo_layout::BlockKind;

/// A frame's values of any uniform blocks in one GL buffer: [`push`](Self::push) them all,
/// [`upload`](Self::upload) once, and [`bind`](Self::bind) each before its draw.
///
/// ```
/// use glow::HasContext;
/// use ubo_core::{Error, Layout, UniformArena, UniformBlock};
///
/// #[derive(UniformBlock)]
/// struct Object { model: [[f32; 4]; 4] }
///
/// #[derive(UniformBlock)]
/// struct Material { color: [f32; 4] }
///
/// struct Renderer { arena: UniformArena, object: Layout<Object>, material: Layout<Material> }
///
/// unsafe fn draw(
///     gl: &glow::Context,
///     renderer: &mut Renderer,
///     scene: &[(Object, Material)],
/// ) -> Result<(), Error> {
///     let (arena, mut slots) = (&mut renderer.arena, Vec::new());
///     arena.clear();
///     for (object, material) in scene {
///         let object = arena.push(&renderer.object, object)?;
///         slots.push((object, arena.push(&renderer.material, material)?));
///     }
///     unsafe {
///         arena.upload(gl)?;
///         for (object, material) in slots {
///             arena.bind(gl, 1, object)?;
///             arena.bind(gl, 2, material)?;
///             gl.draw_arrays(glow::TRIANGLES, 0, 36);
///         }
///     }
///     Ok(())
/// }
/// ```
///
/// It treats GL's state as [`UniformBuffer`](crate::UniformBuffer) does.
pub struct UniformArena {
    frame: Frame,
    /// Tells this frame's slots from those of any other frame or arena.
    round: usize,
    /// How many of the batch's bytes GL has.
    uploaded: usize,
}

/// One value in a [`UniformArena`], until that is cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArenaSlot {
    round: usize,
    /// The start in the low half, and the end in the high one. A struct of two words stays in
    /// registers, while one of three is copied through memory, which stalls each `push`.
    bytes: u64,
}

fn new_round() -> usize {
    static ROUNDS: AtomicUsize = AtomicUsize::new(0);
    ROUNDS.fetch_add(1, Ordering::Relaxed)
}

impl UniformArena {
    /// Makes an empty arena.
    ///
    /// # Errors
    ///
    /// If the context has no uniform blocks.
    ///
    /// # Safety
    ///
    /// The context is current.
    pub unsafe fn new<G: GlContext>(gl: &G) -> Result<UniformArena, Error> {
        let driver = gl.__ubo_driver();
        // SAFETY: the context is current and owns the handles, as this function requires.
        let frame = unsafe { Frame::new(driver, Limits::query(driver, BlockKind::Uniform)?) }?;
        Ok(UniformArena { frame, round: new_round(), uploaded: 0 })
    }

    /// Adds `value`, with no GL call.
    ///
    /// # Errors
    ///
    /// If a list is longer than its `max`, the block is past the driver's size limit, or the arena
    /// would pass the 2 GiB that GL can address. Nothing changes then.
    #[inline(always)]
    pub fn push<T: UniformBlock>(
        &mut self,
        layout: &Layout<T>,
        value: &T,
    ) -> Result<ArenaSlot, Error> {
        self.frame.buffer.limits.check_size(const { type_of::<T>().name() }, layout.size())?;
        let bytes = self.frame.batch.push_for_gl(layout, value)?;
        Ok(self.slot(bytes))
    }

    /// Adds a uniform block that has no struct, with no GL call.
    ///
    /// # Errors
    ///
    /// Those of [`push`](Self::push), and a mismatch if it is another kind of block.
    pub fn push_dynamic(&mut self, block: &DynamicBlock) -> Result<ArenaSlot, Error> {
        let schema = block.schema();
        if schema.kind() != BlockKind::Uniform {
            let message = format!(
                "`{}` is a {}, but an arena holds uniform blocks: use a \
                 `DynamicBuffer` or a `BlockBatch`",
                schema.name(),
                schema.kind().noun()
            );
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        self.frame.buffer.limits.check_size(schema.name(), schema.size())?;
        let bytes = self.frame.batch.push_bytes(block.bytes(), schema.buffer_size(0))?;
        Ok(self.slot(bytes))
    }

    #[inline]
    fn slot(&self, bytes: Range<usize>) -> ArenaSlot {
        ArenaSlot { round: self.round, bytes: bytes.start as u64 | (bytes.end as u64) << 32 }
    }

    /// Uploads all values at once. They get fresh storage, so draws that were issued before keep
    /// the old ones, and nothing waits for those. Call [`bind`](Self::bind) again afterwards.
    ///
    /// # Errors
    ///
    /// If GL has no memory for them. No slot can be bound then, until an upload succeeds.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own, neither deleted nor mapped.
    pub unsafe fn upload<G: GlContext>(&mut self, gl: &G) -> Result<(), Error> {
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe {
            self.frame.buffer.check_untouched(gl.__ubo_driver())?;
            self.uploaded = 0;
            self.frame.upload(gl.__ubo_driver())?;
        }
        self.uploaded = self.frame.batch.bytes().len();
        Ok(())
    }

    /// Puts a value at the binding point `binding` (`glBindBufferRange`).
    ///
    /// # Errors
    ///
    /// [`OutOfRange`](ErrorKind::OutOfRange) if the slot is not uploaded, is from before
    /// [`clear`](Self::clear), or is another arena's. It is an error too if the driver has no such
    /// binding point.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own, neither deleted nor mapped.
    #[inline]
    pub unsafe fn bind<G: GlContext>(
        &self,
        gl: &G,
        binding: u32,
        slot: ArenaSlot,
    ) -> Result<(), Error> {
        let (start, end) = (slot.bytes as u32 as usize, (slot.bytes >> 32) as usize);
        let is_uploaded = slot.round == self.round && end <= self.uploaded;
        let range = if is_uploaded { Ok(start..end) } else { Err(self.unusable(slot.round)) };
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { self.frame.bind(gl.__ubo_driver(), binding, range) }
    }

    #[cold]
    fn unusable(&self, round: usize) -> Error {
        let message = match round == self.round {
            true => {
                "this slot is not uploaded: call `upload` after the last `push`, and before `bind`"
            }
            false => {
                "this slot is from before `clear`, or from another arena: `push` the value again"
            }
        };
        Error::new(ErrorKind::OutOfRange, message)
    }

    /// Removes all values, and keeps the memory. It makes no GL call.
    pub fn clear(&mut self) {
        self.frame.batch.clear();
        self.round = new_round();
        self.uploaded = 0;
    }

    handle_methods!(frame);
}

impl fmt::Debug for UniformArena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UniformArena")
            .field("batch", &self.frame.batch)
            .field("uploaded", &self.uploaded)
            .finish_non_exhaustive()
    }
}
