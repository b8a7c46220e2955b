//! Implements [`GlContext`] and [`Driver`] for `glow::Context`.
//!
//! Each version of glow has its own types but the same methods, so the macro `adapt!` writes the
//! impls once for each version that is enabled. Most methods are one call of glow. In a browser, a
//! few go through `webgl.rs`.
//!
//! glow's methods are unsafe because they need a current context that owns the handles, and slices
//! that are long enough. The caller of a `Driver` method promises both, which is why the calls here
//! have no `unsafe` blocks of their own.

#![allow(unsafe_op_in_unsafe_fn, reason = "the top of this file argues for each call of glow")]

use std::string::String;
use std::vec::Vec;

use super::context::{GlContext, SealedContext};
use super::driver::{Driver, Feature, GlHandle, Resources, Version};
use super::names::{
    self, BUFFER_UPDATE_BARRIER_BIT, COPY_READ_BUFFER, COPY_WRITE_BUFFER,
    UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, UNIFORM_BUFFER,
};

/// Converts between glow's handles and ubo's: `handle!(from glow_handle)` gives a [`GlHandle`], and
/// `handle!(handle => GlowType)` goes back. In native GL both wrap the object's number.
#[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
macro_rules! handle {
    (from $handle:expr) => {
        GlHandle($handle.0)
    };
    ($handle:expr => $native:path) => {
        $native($handle.0)
    };
}

/// The same conversions on the web, where glow's handles are keys of a `slotmap`.
#[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
macro_rules! handle {
    (from $handle:expr) => {
        GlHandle(slotmap::Key::data(&$handle).as_ffi())
    };
    ($handle:expr => $native:path) => {
        slotmap::KeyData::from_ffi($handle.0).into()
    };
}

/// The number by which GL knows a buffer. glow's functions for labels take that, and no handle.
fn number(_buffer: GlHandle) -> u32 {
    #[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
    unreachable!("WebGL has no labels");
    #[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
    _buffer.0.get()
}

/// Implements the traits for the crate `$glow`, in a module `$module`, if `$feature` is on.
/// `knows_khr_names` says whether that version of glow loads functions whose names end in `KHR`.
macro_rules! adapt {
    ($feature:literal, $module:ident, $glow:ident, knows_khr_names: $knows_khr_names:literal) => {
        #[cfg(feature = $feature)]
        mod $module {
            use $glow::{self as gl, Context, HasContext};

            use super::*;

            fn program(handle: GlHandle) -> gl::Program {
                handle!(handle => gl::NativeProgram)
            }

            fn buffer(handle: GlHandle) -> gl::Buffer {
                handle!(handle => gl::NativeBuffer)
            }

            impl SealedContext for Context {}

            #[diagnostic::do_not_recommend]
            impl GlContext for Context {
                type Program = gl::Program;
                type Buffer = gl::Buffer;

                #[inline]
                fn __ubo_driver(&self) -> &dyn Driver {
                    self
                }

                fn __ubo_program(program: gl::Program) -> Option<GlHandle> {
                    Some(handle!(from program))
                }

                fn __ubo_buffer(handle: GlHandle) -> gl::Buffer {
                    buffer(handle)
                }
            }

            impl Driver for Context {
                fn has(&self, feature: Feature) -> bool {
                    let reported = self.version();
                    let number = (reported.major, reported.minor);
                    let version = Version { number, is_es: reported.is_embedded };
                    // Before OpenGL ES 3.2, the names of the functions for labels end in `KHR`.
                    let can_use_extension =
                        $knows_khr_names || !(version.is_es && matches!(feature, Feature::Labels));
                    feature.is_in(version, |name| {
                        can_use_extension && self.supported_extensions().contains(name)
                    })
                }

                /// glow cannot describe storage blocks, since its `get_program_resource_i32` always
                /// gives an empty list.
                fn resources(&self) -> Option<&dyn Resources> {
                    None
                }

                unsafe fn integer(&self, name: u32) -> i32 {
                    self.get_parameter_i32(name)
                }

                unsafe fn indexed_integer(&self, name: u32, index: u32) -> i32 {
                    self.get_parameter_indexed_i32(name, index)
                }

                unsafe fn is_linked(&self, handle: GlHandle) -> Option<bool> {
                    let program = program(handle);
                    self.is_program(program).then(|| self.get_program_link_status(program))
                }

                unsafe fn program_parameter(&self, handle: GlHandle, name: u32) -> i32 {
                    self.get_program_parameter_i32(program(handle), name)
                }

                unsafe fn uniform_block_index(&self, handle: GlHandle, name: &str) -> Option<u32> {
                    self.get_uniform_block_index(program(handle), name)
                }

                unsafe fn storage_block_index(&self, handle: GlHandle, name: &str) -> Option<u32> {
                    self.get_shader_storage_block_index(program(handle), name)
                }

                /// glow's own call panics if the browser gives no name.
                #[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
                unsafe fn uniform_block_name(
                    &self,
                    handle: GlHandle,
                    block: u32,
                ) -> Option<String> {
                    crate::gl::webgl::block_name(|| self.is_program(program(handle)), block)
                }

                /// glow calls `glGetError` here, which would consume the host's pending error. So
                /// this takes that error first, and afterwards raises it again with a query that
                /// must fail in the same way, and changes nothing. Only three kinds of error can be
                /// raised so.
                #[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
                unsafe fn uniform_block_name(
                    &self,
                    handle: GlHandle,
                    block: u32,
                ) -> Option<String> {
                    let (program, pending) = (program(handle), self.get_error());
                    let name = self.get_active_uniform_block_name(program, block);
                    match pending {
                        // 0 is the name of no parameter.
                        names::INVALID_ENUM => _ = self.get_program_parameter_i32(program, 0),
                        // No context has this many binding points.
                        names::INVALID_VALUE => {
                            self.get_parameter_indexed_i32(names::UNIFORM_BUFFER_BINDING, u32::MAX);
                        }
                        // No uniform has this location.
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
                    handle: GlHandle,
                    block: u32,
                    name: u32,
                    out: &mut [i32],
                ) {
                    let program = program(handle);
                    // A browser answers with a list for this property and with a number for the
                    // others, and glow has a method for each.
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
                    handle: GlHandle,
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

                unsafe fn uniform(
                    &self,
                    handle: GlHandle,
                    index: u32,
                ) -> Option<(String, u32, i32)> {
                    let uniform = self.get_active_uniform(program(handle), index)?;
                    Some((uniform.name, uniform.utype, uniform.size))
                }

                unsafe fn set_uniform_block_binding(&self, handle: GlHandle, block: u32, to: u32) {
                    self.uniform_block_binding(program(handle), block, to);
                }

                unsafe fn create_buffer(&self) -> Result<GlHandle, String> {
                    HasContext::create_buffer(self).map(|buffer| handle!(from buffer))
                }

                unsafe fn delete_buffer(&self, handle: GlHandle) {
                    HasContext::delete_buffer(self, buffer(handle));
                }

                unsafe fn is_buffer(&self, handle: GlHandle) -> bool {
                    HasContext::is_buffer(self, buffer(handle))
                }

                #[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
                unsafe fn witness(
                    &self,
                    handle: GlHandle,
                ) -> Option<std::boxed::Box<dyn crate::gl::driver::LossWitness>> {
                    crate::gl::webgl::witness(|| HasContext::is_buffer(self, buffer(handle)))
                }

                unsafe fn set_label(&self, handle: GlHandle, label: &str) {
                    self.object_label(names::BUFFER, number(handle), Some(label));
                }

                unsafe fn label(&self, handle: GlHandle) -> String {
                    self.get_object_label(names::BUFFER, number(handle))
                }

                #[inline]
                unsafe fn bind_base(&self, target: u32, binding: u32, handle: GlHandle) {
                    self.bind_buffer_base(target, binding, Some(buffer(handle)));
                }

                #[inline]
                unsafe fn bind_uniform_range(
                    &self,
                    binding: u32,
                    handle: GlHandle,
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
                unsafe fn select(&self, handle: Option<GlHandle>) {
                    self.bind_buffer(COPY_WRITE_BUFFER, handle.map(buffer));
                }

                unsafe fn allocate(
                    &self,
                    handle: GlHandle,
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

                unsafe fn parameter(&self, handle: GlHandle, name: u32) -> i32 {
                    self.select(Some(handle));
                    self.get_buffer_parameter_i32(COPY_WRITE_BUFFER, name)
                }

                #[inline]
                unsafe fn update(&self, handle: GlHandle, offset: usize, bytes: &[u8]) {
                    self.select(Some(handle));
                    self.buffer_sub_data_u8_slice(COPY_WRITE_BUFFER, offset as i32, bytes);
                }

                unsafe fn read(&self, handle: GlHandle, offset: usize, out: &mut [u8]) {
                    self.select(Some(handle));
                    self.get_buffer_sub_data(COPY_WRITE_BUFFER, offset as i32, out);
                }

                unsafe fn copy(&self, handle: GlHandle, from: GlHandle, len: usize) {
                    self.select(Some(handle));
                    self.bind_buffer(COPY_READ_BUFFER, Some(buffer(from)));
                    let len = len as i32;
                    self.copy_buffer_sub_data(COPY_READ_BUFFER, COPY_WRITE_BUFFER, 0, 0, len);
                }

                unsafe fn map(
                    &self,
                    handle: GlHandle,
                    offset: usize,
                    len: usize,
                    access: u32,
                ) -> *mut u8 {
                    self.select(Some(handle));
                    self.map_buffer_range(COPY_WRITE_BUFFER, offset as i32, len as i32, access)
                }

                /// glow drops the result of `glUnmapBuffer`, so a loss cannot be seen.
                unsafe fn unmap(&self, handle: GlHandle) -> bool {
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
