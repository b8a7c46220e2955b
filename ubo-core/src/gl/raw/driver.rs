//! Implements [`Driver`] and [`Resources`] for [`RawGl`], by calling its function pointers. The
//! traits say which GL function each method stands for.
//!
//! Every call is sound for the same reasons. The caller of a method promises what `Driver`
//! requires, above all a current context that owns the handles. `RawGl` holds only functions that
//! the context has. Each pointer that GL gets is to an argument or a local that outlives the call,
//! and has room for what GL reads or writes there.

#![allow(
    unsafe_op_in_unsafe_fn,
    reason = "each method is a GL call, and the top of this file argues for them all"
)]

use std::ffi::{CString, c_char};
use std::ptr::{null, null_mut};
use std::string::String;
use std::vec::Vec;

use super::context::RawGl;
use super::functions::{Labels, ResourceQueries};
use crate::gl::context::{GlContext, SealedContext};
use crate::gl::driver::{Driver, Feature, GlHandle, Resources};
use crate::gl::names::{self as gl, COPY_WRITE_BUFFER};

/// The size of the first buffer that a name is read into, which nearly every name fits.
const FIRST_NAME_CAPACITY: usize = 256;

/// The size at which that buffer stops growing, even if the driver fills it.
const LAST_NAME_CAPACITY: usize = 1 << 24;

/// Reads a name from GL. `ask` gets the size and the address of a buffer to write the name into.
///
/// Some drivers report the greatest length of a name one short or as 0. So this does not ask for
/// the length, but tries again with a longer buffer whenever one is full.
fn read_name(mut ask: impl FnMut(i32, *mut c_char)) -> String {
    let mut capacity = FIRST_NAME_CAPACITY;
    loop {
        let mut bytes = std::vec![0_u8; capacity];
        ask(capacity as i32, bytes.as_mut_ptr().cast());
        let len = bytes.iter().position(|&byte| byte == 0).unwrap_or(capacity);
        let has_room_left = len + 1 < capacity;
        if has_room_left || capacity >= LAST_NAME_CAPACITY {
            return String::from_utf8_lossy(&bytes[..len]).into();
        }
        capacity *= 4;
    }
}

/// Reads one number from GL. `ask` gets the address to write it to.
fn read_number(ask: impl FnOnce(*mut i32)) -> i32 {
    let mut number = 0;
    ask(&mut number);
    number
}

impl RawGl {
    fn labels(&self) -> &Labels {
        self.labels.as_ref().expect("`has` has checked that")
    }

    fn queries(&self) -> &ResourceQueries {
        self.queries.as_ref().expect("`resources` has checked that")
    }
}

impl SealedContext for RawGl {}

#[diagnostic::do_not_recommend]
impl GlContext for RawGl {
    type Program = u32;
    type Buffer = u32;

    #[inline]
    fn __ubo_driver(&self) -> &dyn Driver {
        self
    }

    fn __ubo_program(program: u32) -> Option<GlHandle> {
        program.try_into().ok().map(GlHandle)
    }

    fn __ubo_buffer(buffer: GlHandle) -> u32 {
        buffer.0.get()
    }
}

impl Driver for RawGl {
    fn has(&self, feature: Feature) -> bool {
        match feature {
            Feature::UniformBlocks => true,
            Feature::StorageBlocks => self.storage.is_some(),
            Feature::ResourceQueries => self.queries.is_some(),
            Feature::Labels => self.labels.is_some(),
        }
    }

    fn resources(&self) -> Option<&dyn Resources> {
        self.queries.is_some().then_some(self)
    }

    unsafe fn integer(&self, name: u32) -> i32 {
        read_number(|out| (self.basics.glGetIntegerv)(name, out))
    }

    unsafe fn indexed_integer(&self, name: u32, index: u32) -> i32 {
        read_number(|out| (self.uniforms.glGetIntegeri_v)(name, index, out))
    }

    unsafe fn is_linked(&self, program: GlHandle) -> Option<bool> {
        let exists = (self.uniforms.glIsProgram)(program.0.get()) != 0;
        exists.then(|| self.program_parameter(program, gl::LINK_STATUS) != 0)
    }

    unsafe fn program_parameter(&self, program: GlHandle, name: u32) -> i32 {
        read_number(|out| (self.uniforms.glGetProgramiv)(program.0.get(), name, out))
    }

    unsafe fn uniform_block_index(&self, program: GlHandle, name: &str) -> Option<u32> {
        let name = CString::new(name).ok()?;
        let index = (self.uniforms.glGetUniformBlockIndex)(program.0.get(), name.as_ptr());
        (index != gl::INVALID_INDEX).then_some(index)
    }

    unsafe fn storage_block_index(&self, program: GlHandle, name: &str) -> Option<u32> {
        let name = CString::new(name).ok()?;
        let find = self.queries?.glGetProgramResourceIndex;
        let index = find(program.0.get(), gl::SHADER_STORAGE_BLOCK, name.as_ptr());
        (index != gl::INVALID_INDEX).then_some(index)
    }

    unsafe fn uniform_block_name(&self, program: GlHandle, block: u32) -> Option<String> {
        let ask = self.uniforms.glGetActiveUniformBlockName;
        Some(read_name(|capacity, out| ask(program.0.get(), block, capacity, null_mut(), out)))
    }

    unsafe fn uniform_block_parameter(
        &self,
        program: GlHandle,
        block: u32,
        name: u32,
        out: &mut [i32],
    ) {
        (self.uniforms.glGetActiveUniformBlockiv)(program.0.get(), block, name, out.as_mut_ptr());
    }

    unsafe fn uniforms_parameter(
        &self,
        program: GlHandle,
        uniforms: &[u32],
        name: u32,
    ) -> Option<Vec<i32>> {
        let mut answers = std::vec![0; uniforms.len()];
        let count = uniforms.len() as i32;
        (self.uniforms.glGetActiveUniformsiv)(
            program.0.get(),
            count,
            uniforms.as_ptr(),
            name,
            answers.as_mut_ptr(),
        );
        Some(answers)
    }

    unsafe fn uniform(&self, program: GlHandle, uniform: u32) -> Option<(String, u32, i32)> {
        let ask = self.uniforms.glGetActiveUniform;
        let mut size = 0;
        let mut gl_type = 0;
        let name = read_name(|capacity, out| {
            ask(program.0.get(), uniform, capacity, null_mut(), &mut size, &mut gl_type, out)
        });
        Some((name, gl_type, size))
    }

    unsafe fn set_uniform_block_binding(&self, program: GlHandle, block: u32, binding: u32) {
        (self.uniforms.glUniformBlockBinding)(program.0.get(), block, binding);
    }

    unsafe fn create_buffer(&self) -> Result<GlHandle, String> {
        let mut buffer = 0;
        (self.uniforms.glGenBuffers)(1, &mut buffer);
        buffer.try_into().map(GlHandle).map_err(|_| "`glGenBuffers` gave 0".into())
    }

    unsafe fn delete_buffer(&self, buffer: GlHandle) {
        (self.uniforms.glDeleteBuffers)(1, &buffer.0.get());
    }

    unsafe fn is_buffer(&self, buffer: GlHandle) -> bool {
        (self.uniforms.glIsBuffer)(buffer.0.get()) != 0
    }

    unsafe fn set_label(&self, buffer: GlHandle, label: &str) {
        let set = self.labels().glObjectLabel;
        set(gl::BUFFER, buffer.0.get(), label.len() as i32, label.as_ptr().cast());
    }

    unsafe fn label(&self, buffer: GlHandle) -> String {
        let ask = self.labels().glGetObjectLabel;
        read_name(|capacity, out| ask(gl::BUFFER, buffer.0.get(), capacity, null_mut(), out))
    }

    unsafe fn bind_base(&self, target: u32, binding: u32, buffer: GlHandle) {
        (self.uniforms.glBindBufferBase)(target, binding, buffer.0.get());
    }

    unsafe fn bind_uniform_range(&self, binding: u32, buffer: GlHandle, offset: usize, len: usize) {
        (self.uniforms.glBindBufferRange)(
            gl::UNIFORM_BUFFER,
            binding,
            buffer.0.get(),
            offset as isize,
            len as isize,
        );
    }

    unsafe fn await_shader_writes(&self) {
        if let Some(storage) = &self.storage {
            (storage.glMemoryBarrier)(gl::BUFFER_UPDATE_BARRIER_BIT);
        }
    }

    unsafe fn select(&self, buffer: Option<GlHandle>) {
        (self.uniforms.glBindBuffer)(COPY_WRITE_BUFFER, buffer.map_or(0, |buffer| buffer.0.get()));
    }

    unsafe fn allocate(&self, buffer: GlHandle, len: usize, bytes: Option<&[u8]>, usage: u32) {
        self.select(Some(buffer));
        (self.uniforms.glBufferData)(
            COPY_WRITE_BUFFER,
            len as isize,
            bytes.map_or(null(), <[u8]>::as_ptr),
            usage,
        );
    }

    unsafe fn parameter(&self, buffer: GlHandle, name: u32) -> i32 {
        self.select(Some(buffer));
        read_number(|out| (self.uniforms.glGetBufferParameteriv)(COPY_WRITE_BUFFER, name, out))
    }

    unsafe fn update(&self, buffer: GlHandle, offset: usize, bytes: &[u8]) {
        self.select(Some(buffer));
        (self.uniforms.glBufferSubData)(
            COPY_WRITE_BUFFER,
            offset as isize,
            bytes.len() as isize,
            bytes.as_ptr(),
        );
    }

    unsafe fn read(&self, _: GlHandle, _: usize, _: &mut [u8]) {
        unreachable!("a back end that maps is read through a mapping");
    }

    unsafe fn copy(&self, buffer: GlHandle, from: GlHandle, len: usize) {
        self.select(Some(buffer));
        (self.uniforms.glBindBuffer)(gl::COPY_READ_BUFFER, from.0.get());
        (self.uniforms.glCopyBufferSubData)(
            gl::COPY_READ_BUFFER,
            COPY_WRITE_BUFFER,
            0,
            0,
            len as isize,
        );
    }

    unsafe fn map(&self, buffer: GlHandle, offset: usize, len: usize, access: u32) -> *mut u8 {
        self.select(Some(buffer));
        (self.uniforms.glMapBufferRange)(COPY_WRITE_BUFFER, offset as isize, len as isize, access)
    }

    unsafe fn unmap(&self, buffer: GlHandle) -> bool {
        self.select(Some(buffer));
        (self.uniforms.glUnmapBuffer)(COPY_WRITE_BUFFER) != 0
    }
}

impl Resources for RawGl {
    unsafe fn count(&self, program: GlHandle, interface: u32) -> i32 {
        read_number(|out| {
            (self.queries().glGetProgramInterfaceiv)(
                program.0.get(),
                interface,
                gl::ACTIVE_RESOURCES,
                out,
            )
        })
    }

    unsafe fn name(&self, program: GlHandle, interface: u32, index: u32) -> String {
        let ask = self.queries().glGetProgramResourceName;
        read_name(|capacity, out| ask(program.0.get(), interface, index, capacity, null_mut(), out))
    }

    unsafe fn properties(
        &self,
        program: GlHandle,
        interface: u32,
        index: u32,
        names: &[u32],
        out: &mut [i32],
    ) {
        let ask = self.queries().glGetProgramResourceiv;
        let count = names.len() as i32;
        let capacity = out.len() as i32;
        ask(
            program.0.get(),
            interface,
            index,
            count,
            names.as_ptr(),
            capacity,
            null_mut(),
            out.as_mut_ptr(),
        );
    }

    unsafe fn set_storage_block_binding(
        &self,
        program: GlHandle,
        block: u32,
        binding: u32,
    ) -> bool {
        let Some(functions) = &self.storage_binding else { return false };
        (functions.glShaderStorageBlockBinding)(program.0.get(), block, binding);
        true
    }
}
