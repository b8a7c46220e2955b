//! Asks GL which buffer, and which range of it, is at a binding point, for `check_bindings`. If the
//! buffer is one of ubo's, its label also tells what it holds. A browser does not tell what is
//! bound, so this is not used on the web.

use std::sync::Arc;

use super::contents::BufferContents;
use super::driver::GlHandle;
use super::program::LinkedProgram;
use super::{labels, names as gl};
use ubo_layout::BlockKind;

/// A buffer, or a range of one, at a binding point.
pub(super) struct BoundBuffer {
    pub buffer: GlHandle,
    /// The offset in the buffer at which the bound range starts.
    pub start: u64,
    /// The bytes in the bound range, or `None` if the whole buffer is bound.
    pub len: Option<u64>,
    pub buffer_size: u64,
    /// What the buffer holds, if it has one of ubo's labels.
    pub contents: Option<Arc<BufferContents>>,
}

impl BoundBuffer {
    /// What is bound at `point`, if anything is. Uniform and storage blocks have separate sets of
    /// points, and `program` tells which set is meant.
    pub fn at(program: &LinkedProgram<'_>, point: u32) -> Option<BoundBuffer> {
        let driver = program.driver;
        let names = match program.kind() {
            BlockKind::Storage => [
                gl::SHADER_STORAGE_BUFFER_BINDING,
                gl::SHADER_STORAGE_BUFFER_START,
                gl::SHADER_STORAGE_BUFFER_SIZE,
            ],
            _ => [gl::UNIFORM_BUFFER_BINDING, gl::UNIFORM_BUFFER_START, gl::UNIFORM_BUFFER_SIZE],
        };
        // GL answers with an `i32`, so a size of 2 GiB or more can come back negative.
        let bytes = |number: i32| u64::from(number as u32);
        // SAFETY: the context is current while `program` lives, and each buffer is one that the
        // context reports as bound. The label is asked for only once the buffer is known to exist.
        unsafe {
            let [buffer, start, len] = names.map(|name| driver.indexed_integer(name, point));
            let buffer =
                GlHandle::from_number(buffer).filter(|&buffer| driver.is_buffer(buffer))?;

            // Asking for the size binds the buffer to `COPY_WRITE_BUFFER`. `check_bindings`
            // promises to change no state, so the buffer that was there is put back.
            let selected = GlHandle::from_number(driver.integer(gl::COPY_WRITE_BUFFER_BINDING));
            let buffer_size = bytes(driver.size(buffer));
            driver.select(selected);

            Some(BoundBuffer {
                buffer,
                start: bytes(start),
                len: (len != 0).then(|| bytes(len)),
                buffer_size,
                contents: labels::get(driver, buffer),
            })
        }
    }
}
