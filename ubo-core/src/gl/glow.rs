//! [`Driver`] for each version of glow.

#![allow(unsafe_op_in_unsafe_fn, reason = "each method passes `Driver`'s one rule on to glow")]

use std::string::String;
use std::vec::Vec;

use super::context::{GlContext, Sealed};
use super::driver::{Driver, Feature, Handle, Resources, Version};
use super::names::{
    self, BUFFER_UPDATE_BARRIER_BIT, COPY_READ_BUFFER, COPY_WRITE_BUFFER,
    UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, UNIFORM_BUFFER,
};

#[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
macro_rules! handle {
    (from $handle:expr) => {
        Handle($handle.0)
    };
    ($handle:expr => $native:path) => {
        $native($handle.0)
    };
}

#[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
macro_rules! handle {
    (from $handle:expr) => {
        Handle(slotmap::Key::data(&$handle).as_ffi())
    };
    ($handle:expr => $native:path) => {
        slotmap::KeyData::from_ffi($handle.0).into()
    };
}

/// GL's own name of a buffer, which only labels need.
fn number(_buffer: Handle) -> u32 {
    #[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
    unreachable!("WebGL has no labels");
    #[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
    _buffer.0.get()
}

macro_rules! adapt {
    ($feature:literal, $module:ident, $glow:ident, knows_khr_names: $knows_khr_names:literal) => {
        #[cfg(feature = $feature)]
        mod $module {
            use $glow::{self as gl, Context, HasContext};

            use super::*;

            fn program(handle: Handle) -> gl::Program {
                handle!(handle => gl::NativeProgram)
            }

            fn buffer(handle: Handle) -> gl::Buffer {
                handle!(handle => gl::NativeBuffer)
            }

            impl Sealed for Context {}

            #[diagnostic::do_not_recommend]
            impl GlContext for Context {
                type Program = gl::Program;
                type Buffer = gl::Buffer;

                #[inline]
                fn __ubo_driver(&self) -> &dyn Driver {
                    self
                }

                fn __ubo_program(program: gl::Program) -> Option<Handle> {
                    Some(handle!(from program))
                }

                fn __ubo_buffer(handle: Handle) -> gl::Buffer {
                    buffer(handle)
                }
            }

            impl Driver for Context {
                fn has(&self, feature: Feature) -> bool {
                    let own = self.version();
                    let number = (own.major, own.minor);
                    let version = Version { number, is_es: own.is_embedded };
                    // Before OpenGL ES 3.2, the names of the functions for labels end in `KHR`.
                    let can_use_extension =
                        $knows_khr_names || !(version.is_es && matches!(feature, Feature::Labels));
                    feature.is_in(version, |name| {
                        can_use_extension && self.supported_extensions().contains(name)
                    })
                }

                /// glow's `get_program_resource_i32` always gives an empty list.
                fn resources(&self) -> Option<&dyn Resources> {
                    None
                }

                unsafe fn integer(&self, name: u32) -> i32 {
                    self.get_parameter_i32(name)
                }

                unsafe fn indexed_integer(&self, name: u32, index: u32) -> i32 {
                    self.get_parameter_indexed_i32(name, index)
                }

                unsafe fn is_linked(&self, handle: Handle) -> Option<bool> {
                    let program = program(handle);
                    self.is_program(program).then(|| self.get_program_link_status(program))
                }

                unsafe fn program_parameter(&self, handle: Handle, name: u32) -> i32 {
                    self.get_program_parameter_i32(program(handle), name)
                }

                unsafe fn uniform_block_index(&self, handle: Handle, name: &str) -> Option<u32> {
                    self.get_uniform_block_index(program(handle), name)
                }

                unsafe fn storage_block_index(&self, handle: Handle, name: &str) -> Option<u32> {
                    self.get_shader_storage_block_index(program(handle), name)
                }

                /// glow's own call panics if the browser gives no name.
                #[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
                unsafe fn uniform_block_name(&self, handle: Handle, block: u32) -> Option<String> {
                    crate::gl::webgl::block_name(|| self.is_program(program(handle)), block)
                }

                /// glow calls `glGetError` here, which would take a pending error from the host. So
                /// a call that must fail, and changes nothing, raises that error again.
                #[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
                unsafe fn uniform_block_name(&self, handle: Handle, block: u32) -> Option<String> {
                    let (program, pending) = (program(handle), self.get_error());
                    let name = self.get_active_uniform_block_name(program, block);
                    match pending {
                        names::INVALID_ENUM => _ = self.get_program_parameter_i32(program, 0),
                        names::INVALID_VALUE => {
                            self.get_parameter_indexed_i32(names::UNIFORM_BUFFER_BINDING, u32::MAX);
                        }
                        names::INVALID_OPERATION => {
                            let nowhere = gl::NativeUniformLocation(i32::MAX as u32);
                            self.get_uniform_i32(program, &nowhere, &mut [0; 32]);
                        }
                        _ => {}
                    }
                    Some(name)
                }

                unsafe fn uniform_block_parameter(
                    &self,
                    handle: Handle,
                    block: u32,
                    name: u32,
                    out: &mut [i32],
                ) {
                    let program = program(handle);
                    // On the web, a number and a list of one are different things.
                    if name == UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES {
                        self.get_active_uniform_block_parameter_i32_slice(
                            program, block, name, out,
                        );
                    } else {
                        out[0] = self.get_active_uniform_block_parameter_i32(program, block, name);
                    }
                }

                unsafe fn uniforms_parameter(
                    &self,
                    handle: Handle,
                    uniforms: &[u32],
                    name: u32,
                ) -> Option<Vec<i32>> {
                    let program = program(handle);
                    #[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
                    return crate::gl::webgl::active_uniforms(
                        || self.is_program(program),
                        uniforms,
                        name,
                    );
                    #[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
                    Some(self.get_active_uniforms_parameter(program, uniforms, name))
                }

                unsafe fn uniform(&self, handle: Handle, index: u32) -> Option<(String, u32, i32)> {
                    let uniform = self.get_active_uniform(program(handle), index)?;
                    Some((uniform.name, uniform.utype, uniform.size))
                }

                unsafe fn set_uniform_block_binding(&self, handle: Handle, block: u32, to: u32) {
                    self.uniform_block_binding(program(handle), block, to);
                }

                unsafe fn create_buffer(&self) -> Result<Handle, String> {
                    HasContext::create_buffer(self).map(|buffer| handle!(from buffer))
                }

                unsafe fn delete_buffer(&self, handle: Handle) {
                    HasContext::delete_buffer(self, buffer(handle));
                }

                unsafe fn is_buffer(&self, handle: Handle) -> bool {
                    HasContext::is_buffer(self, buffer(handle))
                }

                #[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
                unsafe fn witness(
                    &self,
                    handle: Handle,
                ) -> Option<std::boxed::Box<dyn crate::gl::driver::Witness>> {
                    crate::gl::webgl::witness(|| HasContext::is_buffer(self, buffer(handle)))
                }

                unsafe fn set_label(&self, handle: Handle, label: &str) {
                    self.object_label(names::BUFFER, number(handle), Some(label));
                }

                unsafe fn label(&self, handle: Handle) -> String {
                    self.get_object_label(names::BUFFER, number(handle))
                }

                #[inline]
                unsafe fn bind_base(&self, target: u32, binding: u32, handle: Handle) {
                    self.bind_buffer_base(target, binding, Some(buffer(handle)));
                }

                #[inline]
                unsafe fn bind_uniform_range(
                    &self,
                    binding: u32,
                    handle: Handle,
                    offset: usize,
                    len: usize,
                ) {
                    let buffer = Some(buffer(handle));
                    let offset = offset as i32;
                    let len = len as i32;
                    self.bind_buffer_range(UNIFORM_BUFFER, binding, buffer, offset, len);
                }

                unsafe fn await_shader_writes(&self) {
                    self.memory_barrier(BUFFER_UPDATE_BARRIER_BIT);
                }

                #[inline]
                unsafe fn select(&self, handle: Option<Handle>) {
                    self.bind_buffer(COPY_WRITE_BUFFER, handle.map(buffer));
                }

                unsafe fn allocate(
                    &self,
                    handle: Handle,
                    len: usize,
                    bytes: Option<&[u8]>,
                    usage: u32,
                ) {
                    self.select(Some(handle));
                    match bytes {
                        Some(bytes) => self.buffer_data_u8_slice(COPY_WRITE_BUFFER, bytes, usage),
                        None => self.buffer_data_size(COPY_WRITE_BUFFER, len as i32, usage),
                    }
                }

                unsafe fn parameter(&self, handle: Handle, name: u32) -> i32 {
                    self.select(Some(handle));
                    self.get_buffer_parameter_i32(COPY_WRITE_BUFFER, name)
                }

                #[inline]
                unsafe fn update(&self, handle: Handle, offset: usize, bytes: &[u8]) {
                    self.select(Some(handle));
                    self.buffer_sub_data_u8_slice(COPY_WRITE_BUFFER, offset as i32, bytes);
                }

                unsafe fn read(&self, handle: Handle, offset: usize, out: &mut [u8]) {
                    self.select(Some(handle));
                    self.get_buffer_sub_data(COPY_WRITE_BUFFER, offset as i32, out);
                }

                unsafe fn copy(&self, handle: Handle, from: Handle, len: usize) {
                    self.select(Some(handle));
                    self.bind_buffer(COPY_READ_BUFFER, Some(buffer(from)));
                    let len = len as i32;
                    self.copy_buffer_sub_data(COPY_READ_BUFFER, COPY_WRITE_BUFFER, 0, 0, len);
                }

                unsafe fn map(
                    &self,
                    handle: Handle,
                    offset: usize,
                    len: usize,
                    access: u32,
                ) -> *mut u8 {
                    self.select(Some(handle));
                    self.map_buffer_range(COPY_WRITE_BUFFER, offset as i32, len as i32, access)
                }

                /// glow drops the result.
                unsafe fn unmap(&self, handle: Handle) -> bool {
                    self.select(Some(handle));
                    self.unmap_buffer(COPY_WRITE_BUFFER);
                    true
                }
            }
        }
    };
}

adapt!("glow-016", v016, glow_016, knows_khr_names: false);
adapt!("glow-017", v017, glow_017, knows_khr_names: true);
adapt!("glow-018", v018, glow, knows_khr_names: true);
