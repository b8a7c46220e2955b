//! [`Driver`] for [`RawGl`].

#![allow(
    unsafe_op_in_unsafe_fn,
    reason = "each method passes `Driver`'s one rule on to GL, with pointers to its own arguments"
)]

use std::ffi::{CString, c_char};
use std::ptr::{null, null_mut};
use std::string::String;
use std::vec::Vec;

use super::context::RawGl;
use super::functions::{Labels, ResourceQueries};
use crate::gl::context::{GlContext, Sealed};
use crate::gl::driver::{Driver, Feature, Handle, Resources};
use crate::gl::names::{self as gl, COPY_WRITE_BUFFER};

/// Has `ask` fill a buffer of a given size with a name. Some drivers report the greatest length of
/// a name one short or as 0, so this asks again with a longer buffer whenever one is full.
fn name(mut ask: impl FnMut(i32, *mut c_char)) -> String {
    let mut capacity = 256;
    loop {
        let mut bytes = std::vec![0_u8; capacity];
        ask(capacity as i32, bytes.as_mut_ptr().cast());
        let len = bytes.iter().position(|&byte| byte == 0).unwrap_or(capacity);
        if len + 1 < capacity || capacity >= 1 << 24 {
            return String::from_utf8_lossy(&bytes[..len]).into();
        }
        capacity *= 4;
    }
}

/// The one number that `ask` gives.
fn number(ask: impl FnOnce(*mut i32)) -> i32 {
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

impl Sealed for RawGl {}

#[diagnostic::do_not_recommend]
impl GlContext for RawGl {
    type Program = u32;
    type Buffer = u32;

    #[inline]
    fn __ubo_driver(&self) -> &dyn Driver {
        self
    }

    fn __ubo_program(program: u32) -> Option<Handle> {
        program.try_into().ok().map(Handle)
    }

    fn __ubo_buffer(buffer: Handle) -> u32 {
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
        number(|out| (self.basics.glGetIntegerv)(name, out))
    }

    unsafe fn indexed_integer(&self, name: u32, index: u32) -> i32 {
        number(|out| (self.uniforms.glGetIntegeri_v)(name, index, out))
    }

    unsafe fn is_linked(&self, program: Handle) -> Option<bool> {
        let exists = (self.uniforms.glIsProgram)(program.0.get()) != 0;
        exists.then(|| self.program_parameter(program, gl::LINK_STATUS) != 0)
    }

    unsafe fn program_parameter(&self, program: Handle, name: u32) -> i32 {
        number(|out| (self.uniforms.glGetProgramiv)(program.0.get(), name, out))
    }

    unsafe fn uniform_block_index(&self, program: Handle, name: &str) -> Option<u32> {
        let name = CString::new(name).ok()?;
        let index = (self.uniforms.glGetUniformBlockIndex)(program.0.get(), name.as_ptr());
        (index != gl::INVALID_INDEX).then_some(index)
    }

    unsafe fn storage_block_index(&self, program: Handle, name: &str) -> Option<u32> {
        let name = CString::new(name).ok()?;
        let find = self.queries?.glGetProgramResourceIndex;
        let index = find(program.0.get(), gl::SHADER_STORAGE_BLOCK, name.as_ptr());
        (index != gl::INVALID_INDEX).then_some(index)
    }

    unsafe fn uniform_block_name(&self, program: Handle, block: u32) -> Option<String> {
        let ask = self.uniforms.glGetActiveUniformBlockName;
        Some(name(|capacity, out| ask(program.0.get(), block, capacity, null_mut(), out)))
    }

    unsafe fn uniform_block_parameter(
        &self,
        program: Handle,
        block: u32,
        name: u32,
        out: &mut [i32],
    ) {
        (self.uniforms.glGetActiveUniformBlockiv)(program.0.get(), block, name, out.as_mut_ptr());
    }

    unsafe fn uniforms_parameter(
        &self,
        program: Handle,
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

    unsafe fn uniform(&self, program: Handle, uniform: u32) -> Option<(String, u32, i32)> {
        let ask = self.uniforms.glGetActiveUniform;
        let mut size = 0;
        let mut gl_type = 0;
        let name = name(|capacity, out| {
            ask(program.0.get(), uniform, capacity, null_mut(), &mut size, &mut gl_type, out)
        });
        Some((name, gl_type, size))
    }

    unsafe fn set_uniform_block_binding(&self, program: Handle, block: u32, binding: u32) {
        (self.uniforms.glUniformBlockBinding)(program.0.get(), block, binding);
    }

    unsafe fn create_buffer(&self) -> Result<Handle, String> {
        let mut buffer = 0;
        (self.uniforms.glGenBuffers)(1, &mut buffer);
        buffer.try_into().map(Handle).map_err(|_| "`glGenBuffers` gave 0".into())
    }

    unsafe fn delete_buffer(&self, buffer: Handle) {
        (self.uniforms.glDeleteBuffers)(1, &buffer.0.get());
    }

    unsafe fn is_buffer(&self, buffer: Handle) -> bool {
        (self.uniforms.glIsBuffer)(buffer.0.get()) != 0
    }

    unsafe fn set_label(&self, buffer: Handle, label: &str) {
        let set = self.labels().glObjectLabel;
        set(gl::BUFFER, buffer.0.get(), label.len() as i32, label.as_ptr().cast());
    }

    unsafe fn label(&self, buffer: Handle) -> String {
        let ask = self.labels().glGetObjectLabel;
        name(|capacity, out| ask(gl::BUFFER, buffer.0.get(), capacity, null_mut(), out))
    }

    unsafe fn bind_base(&self, target: u32, binding: u32, buffer: Handle) {
        (self.uniforms.glBindBufferBase)(target, binding, buffer.0.get());
    }

    unsafe fn bind_uniform_range(&self, binding: u32, buffer: Handle, offset: usize, len: usize) {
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

    unsafe fn select(&self, buffer: Option<Handle>) {
        (self.uniforms.glBindBuffer)(COPY_WRITE_BUFFER, buffer.map_or(0, |buffer| buffer.0.get()));
    }

    unsafe fn allocate(&self, buffer: Handle, len: usize, bytes: Option<&[u8]>, usage: u32) {
        self.select(Some(buffer));
        (self.uniforms.glBufferData)(
            COPY_WRITE_BUFFER,
            len as isize,
            bytes.map_or(null(), <[u8]>::as_ptr),
            usage,
        );
    }

    unsafe fn parameter(&self, buffer: Handle, name: u32) -> i32 {
        self.select(Some(buffer));
        number(|out| (self.uniforms.glGetBufferParameteriv)(COPY_WRITE_BUFFER, name, out))
    }

    unsafe fn update(&self, buffer: Handle, offset: usize, bytes: &[u8]) {
        self.select(Some(buffer));
        (self.uniforms.glBufferSubData)(
            COPY_WRITE_BUFFER,
            offset as isize,
            bytes.len() as isize,
            bytes.as_ptr(),
        );
    }

    unsafe fn read(&self, _: Handle, _: usize, _: &mut [u8]) {
        unreachable!("a back end that maps is read through a mapping");
    }

    unsafe fn copy(&self, buffer: Handle, from: Handle, len: usize) {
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

    unsafe fn map(&self, buffer: Handle, offset: usize, len: usize, access: u32) -> *mut u8 {
        self.select(Some(buffer));
        (self.uniforms.glMapBufferRange)(COPY_WRITE_BUFFER, offset as isize, len as isize, access)
    }

    unsafe fn unmap(&self, buffer: Handle) -> bool {
        self.select(Some(buffer));
        (self.uniforms.glUnmapBuffer)(COPY_WRITE_BUFFER) != 0
    }
}

impl Resources for RawGl {
    unsafe fn count(&self, program: Handle, interface: u32) -> i32 {
        number(|out| {
            (self.queries().glGetProgramInterfaceiv)(
                program.0.get(),
                interface,
                gl::ACTIVE_RESOURCES,
                out,
            )
        })
    }

    unsafe fn name(&self, program: Handle, interface: u32, index: u32) -> String {
        let ask = self.queries().glGetProgramResourceName;
        name(|capacity, out| ask(program.0.get(), interface, index, capacity, null_mut(), out))
    }

    unsafe fn properties(
        &self,
        program: Handle,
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

    unsafe fn set_storage_block_binding(&self, program: Handle, block: u32, binding: u32) -> bool {
        let Some(functions) = &self.storage_binding else { return false };
        (functions.glShaderStorageBlockBinding)(program.0.get(), block, binding);
        true
    }
}
