//! [`UniformArena`]: a frame's values of any uniform blocks in one GL buffer.
//!
//! `push` packs a value in memory, and gives an [`ArenaSlot`] that holds its range of bytes.
//! `upload` sends them all, and `bind` binds a slot's range. A slot also holds the number of its
//! *round*, which is the time from one `clear` of one arena to the next. So a stale slot is an
//! error, and never binds another value's bytes.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fmt, format};

use super::frame::FrameBatch;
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
    frame: FrameBatch,
    /// The number of the current round, which tells this frame's slots from those of any other
    /// frame or arena.
    round: usize,
    /// How many of the batch's bytes GL has.
    uploaded: usize,
}

/// One value in a [`UniformArena`], until that is cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArenaSlot {
    /// The arena's round when the value was pushed.
    round: usize,
    /// The value's range in the buffer, with the start in the low half and the end in the high one.
    /// A struct of two words stays in registers, while one of three is copied through memory, which
    /// stalls each `push`.
    bytes: u64,
}

/// How far [`ArenaSlot::bytes`] has the end of its range shifted. GL's offsets fit 32 bits.
const END_SHIFT: u32 = 32;

/// A number that no round of any arena has had.
fn new_round() -> usize {
    static ROUNDS: AtomicUsize = AtomicUsize::new(0);
    ROUNDS.fetch_add(1, Ordering::Relaxed)
}

impl UniformArena {
    /// Makes an empty arena.
    ///
    /// ```
    /// use ubo_core::{DynamicBlock, Error, UniformArena};
    ///
    /// unsafe fn use_once(gl: &glow::Context, material: &DynamicBlock) -> Result<(), Error> {
    ///     unsafe {
    ///         let mut arena = UniformArena::new(gl)?;
    ///         let slot = arena.push_dynamic(material)?;
    ///         arena.upload(gl)?;
    ///         arena.bind(gl, 1, slot)?;
    ///
    ///         println!("point 1 reads from {:?}", arena.raw(gl));
    ///         arena.destroy(gl);
    ///     }
    ///     Ok(())
    /// }
    /// ```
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
        // SAFETY: the caller promises that the context is current, and no handle is passed.
        let frame = unsafe { FrameBatch::new(driver, Limits::query(driver, BlockKind::Uniform)?) }?;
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
        Ok(self.arena_slot(bytes))
    }

    /// Adds a uniform block that has no struct, with no GL call. See the example of
    /// [`new`](Self::new).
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
        Ok(self.arena_slot(bytes))
    }

    #[inline]
    fn arena_slot(&self, bytes: Range<usize>) -> ArenaSlot {
        ArenaSlot { round: self.round, bytes: bytes.start as u64 | (bytes.end as u64) << END_SHIFT }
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
        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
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
        let (start, end) = (slot.bytes as u32 as usize, (slot.bytes >> END_SHIFT) as usize);
        let is_uploaded = slot.round == self.round && end <= self.uploaded;
        let range = if is_uploaded { Ok(start..end) } else { Err(self.unusable(slot.round)) };
        // SAFETY: the caller promises that the context is current and owns the buffer. A range is
        // passed only if it is of this round and lies in what was uploaded.
        unsafe { self.frame.bind(gl.__ubo_driver(), binding, range) }
    }

    /// The error for a slot of `round` that is not in what was uploaded.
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
