//! [`DynamicBuffer`]: a block that has no Rust struct, with a GL buffer that is kept up to date.
//!
//! The `DynamicBlock` holds the bytes, and notes which of them were set. Before a bind, the buffer
//! asks it what has changed since the last upload, and sends only that. In a storage buffer all
//! other bytes must be left alone, since a shader may have written them.

use std::{fmt, format};

use crate::dynamic::{DynamicBlock, Unsent, Upload};
use crate::error::{Error, ErrorKind};
use crate::gl::{BufferContents, BufferUsage, Driver, GlBuffer, GlContext, Limits};
use crate::schema::Schema;

/// A [`DynamicBlock`] with a GL buffer. Change the block through [`block_mut`](Self::block_mut),
/// then [`bind`](Self::bind) before drawing.
///
/// ```
/// use ubo_core::{DynamicBlock, DynamicBuffer, Error, ShaderBlocks};
///
/// unsafe fn set_up(gl: &glow::Context, program: glow::Program) -> Result<DynamicBuffer, Error> {
///     unsafe {
///         let schema = ShaderBlocks::query(gl, program)?.get("Material")?;
///         let mut material = DynamicBuffer::new(gl, DynamicBlock::new(&schema)?)?;
///         material.attach(gl, program, 1)?;
///
///         material.block_mut().set("gloss", &0.5_f32)?;
///         material.bind(gl, 1)?; // Sends these four bytes first.
///         Ok(material)
///     }
/// }
///
/// unsafe fn polish(gl: &glow::Context, material: &mut DynamicBuffer) -> Result<(), Error> {
///     material.block_mut().set("gloss", &1.0_f32)?;
///     unsafe { material.upload(gl) } // It is bound already.
/// }
///
/// unsafe fn tear_down(gl: &glow::Context, material: DynamicBuffer) {
///     unsafe {
///         println!("{:?} held {} bytes", material.raw(gl), material.block().bytes().len());
///         material.destroy(gl);
///     }
/// }
/// ```
///
/// It treats GL's state as [`UniformBuffer`](crate::UniformBuffer) does.
pub struct DynamicBuffer {
    store: UploadedBuffer,
    block: DynamicBlock,
}

/// The GL buffer, and what was last sent to it.
struct UploadedBuffer {
    buffer: GlBuffer,
    /// The upload that the buffer holds, if any. The block tells what has changed since that one.
    last_upload: Option<Upload>,
    /// The schema that the buffer's label describes to `check_bindings`.
    labelled: Option<Schema>,
}

impl DynamicBuffer {
    /// Makes a uniform or storage buffer, as the block's kind says, that holds `block`.
    ///
    /// # Errors
    ///
    /// Those of [`upload`](Self::upload), and if the context has no such blocks.
    ///
    /// # Safety
    ///
    /// The context is current.
    pub unsafe fn new<G: GlContext>(gl: &G, block: DynamicBlock) -> Result<DynamicBuffer, Error> {
        let driver = gl.__ubo_driver();
        // SAFETY: the caller promises that the context is current, and the buffer is one that it
        // has just made.
        unsafe {
            let buffer = GlBuffer::new(
                driver,
                Limits::query(driver, block.schema().kind())?,
                BufferUsage::Dynamic,
            )?;
            let mut new = DynamicBuffer {
                store: UploadedBuffer { buffer, last_upload: None, labelled: None },
                block,
            };
            new.send(driver).inspect_err(|_| new.store.buffer.delete(driver))?;
            Ok(new)
        }
    }

    /// The values as they were set. What a shader writes is not read back.
    pub fn block(&self) -> &DynamicBlock {
        &self.block
    }

    /// The values, to change or to replace. GL gets them with the next [`bind`](Self::bind) or
    /// [`upload`](Self::upload).
    pub fn block_mut(&mut self) -> &mut DynamicBlock {
        &mut self.block
    }

    /// Sends what is unsent, and puts this buffer at the binding point `binding`.
    ///
    /// # Errors
    ///
    /// Those of [`upload`](Self::upload), and if the driver has no such binding point.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own, neither deleted nor mapped.
    pub unsafe fn bind<G: GlContext>(&mut self, gl: &G, binding: u32) -> Result<(), Error> {
        self.store.buffer.limits.check_binding(binding)?;
        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
        unsafe {
            self.send(gl.__ubo_driver())?;
            self.store.buffer.bind(gl.__ubo_driver(), binding)
        }
    }

    /// Sends what has changed since the last upload, for a buffer that is bound already. It makes
    /// no GL call if nothing has. `take_changed` hides nothing from it, and a block that was
    /// assigned or swapped in is sent whole. The handle and its bindings stay.
    ///
    /// A storage buffer keeps what shaders wrote to the parts that were not set, also through
    /// `resize` and `set_schema`. After `set_schema`, that means reading the buffer back once.
    ///
    /// # Errors
    ///
    /// If the block is past the driver's size limit or its memory, or is now of another kind.
    ///
    /// # Safety
    ///
    /// The context is current, and the buffer is its own, neither deleted nor mapped.
    pub unsafe fn upload<G: GlContext>(&mut self, gl: &G) -> Result<(), Error> {
        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
        unsafe { self.send(gl.__ubo_driver()) }
    }

    /// Uploads what the GL buffer lacks of the block, and labels the buffer anew if the block has
    /// another schema. It requires what [`upload`](Self::upload) does.
    unsafe fn send(&mut self, driver: &dyn Driver) -> Result<(), Error> {
        let UploadedBuffer { buffer, last_upload, labelled } = &mut self.store;
        // SAFETY: the caller promises that the context is current.
        unsafe { buffer.check_not_lost(driver) }?;
        let Some(unsent) = self.block.unsent(*last_upload) else { return Ok(()) };

        let schema = self.block.schema();
        if schema.kind() != buffer.limits.kind {
            let message = format!(
                "`{}` is a {}, but this buffer was made for a {}: make a new one",
                schema.name(),
                schema.kind().noun(),
                buffer.limits.kind.noun()
            );
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        let bytes = self.block.bytes();
        buffer.limits.check_size(schema.name(), bytes.len())?;

        // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
        let outcome = unsafe {
            buffer.check_untouched(driver)?;
            buffer.await_shaders(driver);
            transfer(driver, buffer, &self.block, unsent)
        };

        if outcome.is_ok() && !labelled.as_ref().is_some_and(|labelled| labelled.is(schema)) {
            // SAFETY: the context is still current, and the buffer exists, since the upload worked.
            unsafe { buffer.label(driver, &|| BufferContents::of_schema(schema)) };
            *labelled = Some(schema.clone());
        }

        match outcome {
            Ok(()) => *last_upload = Some(self.block.sent()),
            // A failed allocation has emptied the buffer, so the next upload sends everything.
            Err(_) if buffer.size() == 0 => *last_upload = None,
            Err(_) => {}
        }
        outcome
    }

    /// [`Schema::attach`](crate::Schema::attach): checks the block in `program`, and has it read
    /// from the binding point `binding`.
    ///
    /// # Errors
    ///
    /// Those of `Schema::attach`.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    pub unsafe fn attach<G: GlContext>(
        &self,
        gl: &G,
        program: G::Program,
        binding: u32,
    ) -> Result<(), Error> {
        // SAFETY: the caller promises that the context is current and owns the program. The buffer
        // is only checked for a loss, which works for any handle.
        unsafe {
            self.store.buffer.check_not_lost(gl.__ubo_driver())?;
            self.block.schema().attach(gl, program, binding)
        }
    }

    handle_methods!(store);
}

/// Sends the bytes of `block` that are `unsent`, and gives `buffer` the block's size.
///
/// # Safety
///
/// The context is current, and the buffer is its own, neither deleted nor mapped.
unsafe fn transfer(
    driver: &dyn Driver,
    buffer: &mut GlBuffer,
    block: &DynamicBlock,
    unsent: Unsent,
) -> Result<(), Error> {
    let (bytes, size) = (block.bytes(), block.schema().buffer_size(block.len()));
    // SAFETY: the caller promises a current context, which owns this live, unmapped buffer.
    unsafe {
        match unsent {
            Unsent::Range(range) if buffer.size() == size => {
                buffer.update(driver, range.start, &bytes[range]);
            }
            Unsent::Everything | Unsent::Range(_) => buffer.fill(driver, size, bytes, &[])?,
            Unsent::WrittenRanges => {
                if buffer.size() != size {
                    buffer.check_unmapped(driver)?;
                    buffer.resize(driver, size)?;
                }
                block
                    .written_ranges()
                    .for_each(|set| buffer.update(driver, set.start, &bytes[set]));
            }
            Unsent::Schema => {
                // What shaders wrote has to move to the new offsets, so it is read back, and the
                // block's changes are applied to it in memory.
                let merged = block.replay(&buffer.download(driver, 0..buffer.size())?)?;
                buffer.fill(driver, size, merged.bytes(), &[])?;
            }
        }
    }
    Ok(())
}

impl fmt::Debug for DynamicBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicBuffer").field("block", &self.block).finish_non_exhaustive()
    }
}
