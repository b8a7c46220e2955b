//! [`Driver`] for each version of glow.

#![allow(unsafe_op_in_unsafe_fn, reason = "each method passes `Driver`'s one rule on to glow")]

use std::mem::MaybeUninit;
use std::string::String;
use std::vec::Vec;

use super::{CAN_MAP, Driver, GlContext, Handle, Limits, Sealed, Target, WEB};
use crate::layout::{BlockInfo, MemberInfo};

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

/// What stands in for a recent enough version of GL.
const UNIFORM_EXTENSIONS: &[&str] =
    &["GL_ARB_uniform_buffer_object", "GL_ARB_copy_buffer", "GL_ARB_map_buffer_range"];
const STORAGE_EXTENSIONS: &[&str] = &["GL_ARB_shader_storage_buffer_object"];

/// Runs a closure even if the code before it panics.
struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

/// GL gives -1 for what does not apply.
fn count(value: i32) -> usize {
    value.max(0) as usize
}

macro_rules! adapt {
    ($feature:literal, $module:ident, $glow:ident) => {
        #[cfg(feature = $feature)]
        mod $module {
            use $glow::{self as gl, COPY_WRITE_BUFFER, Context, HasContext};

            use super::*;

            fn program(handle: Handle) -> gl::Program {
                handle!(handle => gl::NativeProgram)
            }

            fn buffer(handle: Handle) -> gl::Buffer {
                handle!(handle => gl::NativeBuffer)
            }

            impl Sealed for Context {}

            impl GlContext for Context {
                type Program = gl::Program;
                type Buffer = gl::Buffer;

                #[inline]
                fn __ubo_driver(&self) -> &dyn Driver {
                    self
                }

                fn __ubo_program(program: gl::Program) -> Handle {
                    handle!(from program)
                }

                fn __ubo_buffer(handle: Handle) -> gl::Buffer {
                    buffer(handle)
                }
            }

            impl Driver for Context {
                unsafe fn limits(&self, target: Target) -> Option<Limits> {
                    let version = self.version();
                    let has = |desktop, es, extensions: &[&str]| {
                        let needed = if version.is_embedded { es } else { desktop };
                        let supported = |name: &&str| self.supported_extensions().contains(*name);
                        (version.major, version.minor) >= needed || extensions.iter().all(supported)
                    };
                    let [bindings, block_size, offset_alignment] = match target {
                        Target::Uniform if has((3, 1), (3, 0), UNIFORM_EXTENSIONS) => [
                            gl::MAX_UNIFORM_BUFFER_BINDINGS,
                            gl::MAX_UNIFORM_BLOCK_SIZE,
                            gl::UNIFORM_BUFFER_OFFSET_ALIGNMENT,
                        ],
                        Target::Storage if has((4, 3), (3, 1), STORAGE_EXTENSIONS) => [
                            gl::MAX_SHADER_STORAGE_BUFFER_BINDINGS,
                            gl::MAX_SHADER_STORAGE_BLOCK_SIZE,
                            gl::SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT,
                        ],
                        _ => return None,
                    }
                    // A limit of 2 GiB or more can come back negative.
                    .map(|name| self.get_parameter_i32(name) as u32);
                    // A lost context answers 0.
                    (bindings > 0).then_some(Limits {
                        bindings,
                        block_size: block_size as usize,
                        offset_alignment: offset_alignment.max(1) as usize,
                    })
                }

                unsafe fn is_linked(&self, handle: Handle) -> Option<bool> {
                    let program = program(handle);
                    self.is_program(program).then(|| self.get_program_link_status(program))
                }

                unsafe fn block_count(&self, handle: Handle) -> u32 {
                    let name = gl::ACTIVE_UNIFORM_BLOCKS;
                    count(self.get_program_parameter_i32(program(handle), name)) as u32
                }

                unsafe fn block_name(&self, handle: Handle, index: u32) -> String {
                    self.get_active_uniform_block_name(program(handle), index)
                }

                unsafe fn block_index(&self, handle: Handle, name: &str) -> Option<u32> {
                    // glow panics on a NUL, and no block has one in its name.
                    if name.contains('\0') {
                        return None;
                    }
                    self.get_uniform_block_index(program(handle), name)
                }

                unsafe fn block(&self, handle: Handle, index: u32) -> BlockInfo {
                    let program = program(handle);
                    let block = |name| {
                        count(self.get_active_uniform_block_parameter_i32(program, index, name))
                    };
                    // glow does not check this slice's length: it must be the driver's own count.
                    let mut uniforms = std::vec![0; block(gl::UNIFORM_BLOCK_ACTIVE_UNIFORMS)];
                    if !uniforms.is_empty() {
                        let name = gl::UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES;
                        let out = &mut uniforms;
                        self.get_active_uniform_block_parameter_i32_slice(program, index, name, out);
                    }
                    let uniforms: &[u32] = bytemuck::cast_slice(&uniforms);
                    let of_each = |name| match WEB {
                        true => std::vec![0; uniforms.len()],
                        false => self.get_active_uniforms_parameter(program, uniforms, name),
                    };
                    let offsets = of_each(gl::UNIFORM_OFFSET);
                    let array_strides = of_each(gl::UNIFORM_ARRAY_STRIDE);
                    let matrix_strides = of_each(gl::UNIFORM_MATRIX_STRIDE);
                    let row_major = of_each(gl::UNIFORM_IS_ROW_MAJOR);
                    let members = uniforms.iter().enumerate().filter_map(|(at, &uniform)| {
                        let uniform = self.get_active_uniform(program, uniform)?;
                        Some(MemberInfo {
                            name: uniform.name,
                            gl_type: uniform.utype,
                            array_size: count(uniform.size),
                            offset: count(offsets[at]),
                            array_stride: count(array_strides[at]),
                            matrix_stride: count(matrix_strides[at]),
                            row_major: row_major[at] > 0,
                        })
                    });
                    BlockInfo {
                        name: String::new(),
                        index,
                        binding: block(gl::UNIFORM_BLOCK_BINDING) as u32,
                        data_size: block(gl::UNIFORM_BLOCK_DATA_SIZE),
                        members: members.collect(),
                    }
                }

                unsafe fn set_block_binding(&self, handle: Handle, index: u32, binding: u32) {
                    self.uniform_block_binding(program(handle), index, binding);
                }

                unsafe fn create_buffer(&self) -> Result<Handle, String> {
                    HasContext::create_buffer(self).map(|buffer| handle!(from buffer))
                }

                unsafe fn delete_buffer(&self, handle: Handle) {
                    HasContext::delete_buffer(self, buffer(handle));
                }

                unsafe fn replace(&self, handle: Handle, bytes: &[u8], streamed: bool) {
                    let usage = if streamed { gl::STREAM_DRAW } else { gl::DYNAMIC_DRAW };
                    self.bind_buffer(COPY_WRITE_BUFFER, Some(buffer(handle)));
                    self.buffer_data_u8_slice(COPY_WRITE_BUFFER, bytes, usage);
                }

                unsafe fn size(&self, handle: Handle) -> usize {
                    self.bind_buffer(COPY_WRITE_BUFFER, Some(buffer(handle)));
                    count(self.get_buffer_parameter_i32(COPY_WRITE_BUFFER, gl::BUFFER_SIZE))
                }

                unsafe fn update(&self, handle: Handle, offset: usize, bytes: &[u8]) {
                    self.bind_buffer(COPY_WRITE_BUFFER, Some(buffer(handle)));
                    self.buffer_sub_data_u8_slice(COPY_WRITE_BUFFER, offset as i32, bytes);
                }

                unsafe fn fill_mapped(
                    &self,
                    handle: Handle,
                    len: usize,
                    fill: &mut dyn FnMut(&mut [MaybeUninit<u8>]),
                ) -> bool {
                    self.bind_buffer(COPY_WRITE_BUFFER, Some(buffer(handle)));
                    let access = gl::MAP_WRITE_BIT | gl::MAP_INVALIDATE_BUFFER_BIT;
                    let mapping = self.map_buffer_range(COPY_WRITE_BUFFER, 0, len as i32, access);
                    if !mapping.is_null() {
                        let _unmap = Finally(|| self.unmap_buffer(COPY_WRITE_BUFFER));
                        // SAFETY: GL lends these `len` bytes until they are unmapped.
                        fill(unsafe { std::slice::from_raw_parts_mut(mapping.cast(), len) });
                    }
                    !mapping.is_null()
                }

                unsafe fn download(&self, handle: Handle, len: usize) -> Option<Vec<u8>> {
                    self.bind_buffer(COPY_WRITE_BUFFER, Some(buffer(handle)));
                    // WebGL cannot map, and OpenGL ES has no `glGetBufferSubData`.
                    if !CAN_MAP {
                        let mut bytes = std::vec![0; len];
                        self.get_buffer_sub_data(COPY_WRITE_BUFFER, 0, &mut bytes);
                        // A lost context leaves the bytes alone, and has no size to report.
                        return (self.size(handle) >= len).then_some(bytes);
                    }
                    let access = gl::MAP_READ_BIT;
                    let mapping = self.map_buffer_range(COPY_WRITE_BUFFER, 0, len as i32, access);
                    (!mapping.is_null()).then(|| {
                        let _unmap = Finally(|| self.unmap_buffer(COPY_WRITE_BUFFER));
                        // SAFETY: GL lends these `len` bytes until they are unmapped.
                        unsafe { std::slice::from_raw_parts(mapping, len) }.to_vec()
                    })
                }

                unsafe fn await_shader_writes(&self) {
                    self.memory_barrier(gl::BUFFER_UPDATE_BARRIER_BIT);
                }

                unsafe fn bind(&self, target: Target, binding: u32, handle: Handle) {
                    let target = match target {
                        Target::Uniform => gl::UNIFORM_BUFFER,
                        Target::Storage => gl::SHADER_STORAGE_BUFFER,
                    };
                    self.bind_buffer_base(target, binding, Some(buffer(handle)));
                }

                unsafe fn bind_range(&self, binding: u32, handle: Handle, offset: usize, len: usize) {
                    let (buffer, offset, len) = (Some(buffer(handle)), offset as i32, len as i32);
                    self.bind_buffer_range(gl::UNIFORM_BUFFER, binding, buffer, offset, len);
                }
            }
        }
    };
}

adapt!("glow-016", v016, glow_016);
adapt!("glow-017", v017, glow_017);
adapt!("glow-018", v018, glow_018);
