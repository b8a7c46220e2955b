//! Checks what is bound where a program's blocks read.

use std::collections::BTreeMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::context::GlContext;
use super::program::Program;
use crate::error::{Error, ErrorKind};

/// Checks that each block of `program` has a buffer to read. Call it before a draw, in a debug
/// build or a test: it queries GL, which can stall a driver. It changes no state.
///
/// Storage blocks are covered through a [`RawGl`](crate::RawGl). A browser checks buffers itself,
/// so on the web this looks only for blocks that share a point.
///
/// ```
/// use glow::HasContext;
///
/// unsafe fn draw(gl: &glow::Context, program: glow::Program) -> Result<(), ubo_core::Error> {
///     unsafe {
///         if cfg!(debug_assertions) {
///             ubo_core::check_bindings(gl, program)?;
///         }
///         gl.draw_arrays(glow::TRIANGLES, 0, 3);
///     }
///     Ok(())
/// }
/// ```
///
/// # Errors
///
/// A [`Mismatch`](ErrorKind::Mismatch) that names the blocks, if two with different members share
/// a binding point, a point has no buffer, or a bound range is shorter than its block or runs past
/// its buffer. [`InvalidProgram`](ErrorKind::InvalidProgram) if the program is not linked.
///
/// # Safety
///
/// The context is current, and `program` is its own.
pub unsafe fn check_bindings<G: GlContext>(gl: &G, program: G::Program) -> Result<(), Error> {
    let mut faults = Vec::new();
    // SAFETY: the context is current and owns the handles, as this function requires.
    for program in unsafe { Program::of_each_kind(gl, program) }? {
        let mut first_readers = BTreeMap::new();
        for index in program.blocks() {
            let point = program.binding(index);
            let first = *first_readers.entry(point).or_insert(index);
            if first != index {
                faults.extend(sharing_fault(&program, [first, index], point)?);
            }
            #[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
            faults.extend(ranges::fault(&program, index, point));
        }
    }
    if faults.is_empty() {
        return Ok(());
    }
    let message = format!("the program's blocks are bound wrongly:\n  - {}", faults.join("\n  - "));
    Err(Error::new(ErrorKind::Mismatch, message))
}

/// Describes two blocks that read one point, if they differ.
fn sharing_fault(
    program: &Program<'_>,
    indices: [u32; 2],
    point: u32,
) -> Result<Option<String>, Error> {
    let [first, second] = indices.map(|index| program.report(index, program.block_name(index)));
    let (first, second) = (first?, second?);
    if first.has_members_of(&second) {
        return Ok(None);
    }
    Ok(Some(format!(
        "the {}s `{}` and `{}` differ, but both read binding point {point}: give each its own, \
         with `attach` or `binding = N`",
        program.kind().noun(),
        first.head.name,
        second.head.name
    )))
}

/// The web has no numbers for buffers, and so no way to ask for the size of a bound one.
#[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
mod ranges {
    use super::{Program, String, format};
    use crate::gl::driver::Handle;
    use crate::gl::names as gl;
    use ubo_layout::BlockKind;

    /// What a binding point holds.
    struct Bound {
        start: u64,
        /// `None` if the whole buffer is bound.
        len: Option<u64>,
        buffer_size: u64,
    }

    /// Describes what is wrong with the bytes at `point`, for the block `index`.
    pub fn fault(program: &Program<'_>, index: u32, point: u32) -> Option<String> {
        let problem = match bound(program, point) {
            None => "which has no buffer: `bind` one there".into(),
            Some(Bound { start, len: Some(len), buffer_size }) if start + len > buffer_size => {
                format!(
                    "whose range {start}..{} runs past its buffer of {buffer_size} bytes: bind \
                     it again after the buffer shrinks",
                    start + len
                )
            }
            Some(Bound { len, buffer_size, .. }) => {
                let len = len.unwrap_or(buffer_size);
                let needed = more_than(len, program, index)?;
                format!(
                    "which has {len} bytes, but the block needs {needed}: bind the buffer that \
                     was made for it, with an element in any run-time array"
                )
            }
        };
        let (kind, name) = (program.kind().noun(), program.block_name(index));
        Some(format!("the {kind} `{name}` reads binding point {point}, {problem}"))
    }

    /// The bytes that a block needs, if they are more than `len`.
    fn more_than(len: u64, program: &Program<'_>, index: u32) -> Option<usize> {
        let mut needed = program.data_size(index);
        if len < needed as u64 && program.kind() == BlockKind::Storage {
            // Mesa rounds the size up to 16, but padding would lengthen a run-time array.
            let report = program.report(index, program.block_name(index));
            if let Ok(schema) = report.and_then(|report| report.schema()) {
                needed = needed.min(schema.size_for(1));
            }
        }
        (len < needed as u64).then_some(needed)
    }

    fn bound(program: &Program<'_>, point: u32) -> Option<Bound> {
        let driver = program.driver;
        let names = match program.kind() {
            BlockKind::Storage => [
                gl::SHADER_STORAGE_BUFFER_BINDING,
                gl::SHADER_STORAGE_BUFFER_START,
                gl::SHADER_STORAGE_BUFFER_SIZE,
            ],
            _ => [gl::UNIFORM_BUFFER_BINDING, gl::UNIFORM_BUFFER_START, gl::UNIFORM_BUFFER_SIZE],
        };
        let handle = |number: i32| (number as u32).try_into().ok().map(Handle);
        // A size of 2 GiB or more can come back negative.
        let bytes = |number: i32| u64::from(number as u32);
        // SAFETY: the context is current while `program` lives, and each buffer is one that it
        // reports as bound.
        unsafe {
            let [buffer, start, len] = names.map(|name| driver.indexed_integer(name, point));
            let buffer = handle(buffer).filter(|&buffer| driver.is_buffer(buffer))?;
            let selected = handle(driver.integer(gl::COPY_WRITE_BUFFER_BINDING));
            let buffer_size = bytes(driver.size(buffer));
            driver.select(selected);
            Some(Bound { start: bytes(start), len: (len != 0).then(|| bytes(len)), buffer_size })
        }
    }
}
