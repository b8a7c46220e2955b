//! Asks what a binding point holds. A browser does not tell.

use std::sync::Arc;

use super::contents::Contents;
use super::driver::Handle;
use super::program::Program;
use super::{labels, names as gl};
use ubo_layout::BlockKind;

/// A buffer, or a range of one, at a binding point.
pub(super) struct Bound {
    pub buffer: Handle,
    pub start: u64,
    /// `None` if the whole buffer is bound.
    pub len: Option<u64>,
    pub buffer_size: u64,
    /// `None` unless the buffer has one of our labels.
    pub contents: Option<Arc<Contents>>,
}

impl Bound {
    /// What is at `point` for the kind of block that `program` is asked about, if anything is.
    pub fn at(program: &Program<'_>, point: u32) -> Option<Bound> {
        let driver = program.driver;
        let names = match program.kind() {
            BlockKind::Storage => [
                gl::SHADER_STORAGE_BUFFER_BINDING,
                gl::SHADER_STORAGE_BUFFER_START,
                gl::SHADER_STORAGE_BUFFER_SIZE,
            ],
            _ => [gl::UNIFORM_BUFFER_BINDING, gl::UNIFORM_BUFFER_START, gl::UNIFORM_BUFFER_SIZE],
        };
        // A size of 2 GiB or more can come back negative.
        let bytes = |number: i32| u64::from(number as u32);
        // SAFETY: the context is current while `program` lives, and each buffer is one that it
        // reports as bound. The label is asked for only once the buffer is known to exist.
        unsafe {
            let [buffer, start, len] = names.map(|name| driver.indexed_integer(name, point));
            let buffer = Handle::from_number(buffer).filter(|&buffer| driver.is_buffer(buffer))?;
            let selected = Handle::from_number(driver.integer(gl::COPY_WRITE_BUFFER_BINDING));
            let buffer_size = bytes(driver.size(buffer));
            driver.select(selected);
            Some(Bound {
                buffer,
                start: bytes(start),
                len: (len != 0).then(|| bytes(len)),
                buffer_size,
                contents: labels::get(driver, buffer),
            })
        }
    }
}
