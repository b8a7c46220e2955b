//! A block with no struct in a GL buffer.

use std::{fmt, format};

use crate::dynamic::{DynamicBlock, Unsent, Upload};
use crate::error::{Error, ErrorKind};
use crate::gl::{Buffer, Contents, Driver, GlContext, Limits, Usage};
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
/// ```
///
/// It treats GL's state as [`UniformBuffer`](crate::UniformBuffer) does.
pub struct DynamicBuffer {
    store: Store,
    block: DynamicBlock,
}

/// What GL has.
struct Store {
    buffer: Buffer,
    /// `None` if the buffer holds no upload.
    last: Option<Upload>,
    /// The schema that the buffer's label tells of.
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
        // SAFETY: the context is current, and the buffer is new.
        unsafe {
            let buffer =
                Buffer::new(driver, Limits::query(driver, block.schema().kind())?, Usage::Dynamic)?;
            let mut new =
                DynamicBuffer { store: Store { buffer, last: None, labelled: None }, block };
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
        // SAFETY: the context is current and owns the handles, as this function requires.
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
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { self.send(gl.__ubo_driver()) }
    }

    unsafe fn send(&mut self, driver: &dyn Driver) -> Result<(), Error> {
        let Store { buffer, last, labelled } = &mut self.store;
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { buffer.check_not_lost(driver) }?;
        let Some(unsent) = self.block.unsent(*last) else { return Ok(()) };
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
        // SAFETY: the context is current and owns the handles, as this function requires.
        let outcome = unsafe {
            buffer.check_untouched(driver)?;
            buffer.await_shaders(driver);
            transfer(driver, buffer, &self.block, unsent)
        };
        if outcome.is_ok() && !labelled.as_ref().is_some_and(|labelled| labelled.is(schema)) {
            // SAFETY: the context is current and owns the handles, as this function requires.
            unsafe { buffer.label(driver, &|| Contents::of_schema(schema)) };
            *labelled = Some(schema.clone());
        }
        match outcome {
            Ok(()) => *last = Some(self.block.sent()),
            Err(_) if buffer.size() == 0 => *last = None,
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
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe {
            self.store.buffer.check_not_lost(gl.__ubo_driver())?;
            self.block.schema().attach(gl, program, binding)
        }
    }

    handle_methods!(store);
}

/// # Safety
///
/// The context is current, and the buffer is its own, neither deleted nor mapped.
unsafe fn transfer(
    driver: &dyn Driver,
    buffer: &mut Buffer,
    block: &DynamicBlock,
    unsent: Unsent,
) -> Result<(), Error> {
    let (bytes, size) = (block.bytes(), block.schema().buffer_size(block.len()));
    // SAFETY: the context is current and owns the handles, as this function requires.
    unsafe {
        match unsent {
            Unsent::Range(range) if buffer.size() == size => {
                buffer.update(driver, range.start, &bytes[range]);
            }
            Unsent::Everything | Unsent::Range(_) => buffer.fill(driver, size, bytes, &[])?,
            Unsent::Parts => {
                if buffer.size() != size {
                    buffer.check_unmapped(driver)?;
                    buffer.resize(driver, size)?;
                }
                block.set_parts().for_each(|part| buffer.update(driver, part.start, &bytes[part]));
            }
            Unsent::Schema => {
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
