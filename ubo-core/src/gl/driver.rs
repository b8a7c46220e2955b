//! [`Driver`]: the few GL calls that ubo makes, as a trait that each back end (a version of glow,
//! or `RawGl`) implements. All other code reaches GL through a `&dyn Driver`, so it does not depend
//! on which back end the user has.
//!
//! This file also has the types that those calls take, and the rule for which versions and
//! extensions of GL offer each [`Feature`].

use std::boxed::Box;
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::string::String;
use std::vec::Vec;

/// A program or buffer, without the type that ties it to one back end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GlHandle(#[allow(dead_code, reason = "there may be no back end")] pub(super) RawHandle);

impl GlHandle {
    /// The object that GL reports as `number`. `None` for 0, and on the web, which has no numbers.
    pub(super) fn from_number(_number: i32) -> Option<GlHandle> {
        #[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
        return None;
        #[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
        RawHandle::new(_number as u32).map(GlHandle)
    }
}

/// Native GL names an object by a number other than 0.
#[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
type RawHandle = std::num::NonZeroU32;
/// On the web, glow names an object by a key into its own table. These are the key's bits.
#[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
type RawHandle = u64;

/// WebGL cannot map a buffer, so there [`Driver::read`] serves in place of [`Driver::map`].
pub(crate) const CAN_MAP: bool = !cfg!(target_family = "wasm");

/// Whether GL is a browser's WebGL, reached through JavaScript. A browser may take a context away
/// at any time, and later give it back without its objects.
pub(crate) const IS_WEB: bool = cfg!(all(target_family = "wasm", not(target_os = "emscripten")));

/// The version of GL that a context implements.
#[derive(Clone, Copy, Debug)]
pub struct Version {
    /// The major and the minor version, as in `(4, 3)`.
    pub number: (u32, u32),
    /// Whether the number is a version of OpenGL ES, and not of desktop OpenGL.
    pub is_es: bool,
}

/// A group of GL functions that a context may have or lack.
#[derive(Clone, Copy)]
pub enum Feature {
    /// Uniform blocks, with the copying and mapping of buffers that ubo's transfers use.
    UniformBlocks,
    /// Shader storage blocks, which GLSL declares with `buffer`.
    StorageBlocks,
    /// The `glGetProgramResource*` functions, which are the only way to ask about storage blocks.
    ResourceQueries,
    /// `glObjectLabel` and `glGetObjectLabel`.
    Labels,
}

impl Feature {
    /// Whether a context has this feature. It does from some version on, and in an earlier version
    /// if it has all of the feature's extensions.
    #[allow(dead_code, reason = "there may be no back end")]
    pub(super) fn is_in(self, version: Version, has_extension: impl Fn(&str) -> bool) -> bool {
        let (first_desktop, first_es, extensions): (_, _, &[&str]) = match self {
            Feature::UniformBlocks => (
                (3, 1),
                (3, 0),
                &["GL_ARB_uniform_buffer_object", "GL_ARB_copy_buffer", "GL_ARB_map_buffer_range"],
            ),
            Feature::StorageBlocks => ((4, 3), (3, 1), &["GL_ARB_shader_storage_buffer_object"]),
            Feature::ResourceQueries => ((4, 3), (3, 1), &["GL_ARB_program_interface_query"]),
            Feature::Labels => ((4, 3), (3, 2), &["GL_KHR_debug"]),
        };
        version.number >= if version.is_es { first_es } else { first_desktop }
            || extensions.iter().all(|name| has_extension(name))
    }
}

/// The GL calls that ubo makes. A parameter `name: u32` is one of the constants in `names.rs`.
///
/// # Safety
///
/// Every `unsafe fn` requires that:
///
/// - the context is current, and the handles are its own;
/// - a program has passed [`is_linked`](Self::is_linked);
/// - sizes and offsets fit an `i32`;
/// - the context has uniform blocks, and for a call that concerns storage blocks, those too.
///
/// Some methods require more, and say so.
pub trait Driver {
    /// Whether this back end can call the feature's functions in this context.
    fn has(&self, feature: Feature) -> bool;
    /// The queries for storage blocks, or `None` if the back end cannot make them.
    fn resources(&self) -> Option<&dyn Resources>;
    /// `glGetIntegerv`. `name` must be a value that is one number.
    unsafe fn integer(&self, name: u32) -> i32;
    /// `glGetIntegeri_v`. `name` must be a value that is one number.
    unsafe fn indexed_integer(&self, name: u32, index: u32) -> i32;

    /// The program's `LINK_STATUS`, or `None` if the context has no such program.
    unsafe fn is_linked(&self, program: GlHandle) -> Option<bool>;
    /// `glGetProgramiv`. `name` must be a value that is one number.
    unsafe fn program_parameter(&self, program: GlHandle, name: u32) -> i32;
    /// `glGetUniformBlockIndex`. The name must hold no NUL.
    unsafe fn uniform_block_index(&self, program: GlHandle, name: &str) -> Option<u32>;
    /// `glGetProgramResourceIndex`. The name must hold no NUL, and the context must have
    /// [`Feature::ResourceQueries`].
    unsafe fn storage_block_index(&self, program: GlHandle, name: &str) -> Option<u32>;
    /// `glGetActiveUniformBlockName`. Gives `None` if a browser does not answer.
    unsafe fn uniform_block_name(&self, program: GlHandle, block: u32) -> Option<String>;
    /// `glGetActiveUniformBlockiv`. `out` must be long enough for all that the driver gives.
    unsafe fn uniform_block_parameter(
        &self,
        program: GlHandle,
        block: u32,
        name: u32,
        out: &mut [i32],
    );
    /// `glGetActiveUniformsiv`: one number for each of `uniforms`. Gives `None` if a browser does
    /// not answer.
    unsafe fn uniforms_parameter(
        &self,
        program: GlHandle,
        uniforms: &[u32],
        name: u32,
    ) -> Option<Vec<i32>>;
    /// `glGetActiveUniform`: the uniform's name, its type and its number of elements.
    unsafe fn uniform(&self, program: GlHandle, uniform: u32) -> Option<(String, u32, i32)>;
    /// `glUniformBlockBinding`.
    unsafe fn set_uniform_block_binding(&self, program: GlHandle, block: u32, binding: u32);

    /// `glGenBuffers`. The error is the back end's reason for failing.
    unsafe fn create_buffer(&self) -> Result<GlHandle, String>;
    /// `glDeleteBuffers`.
    unsafe fn delete_buffer(&self, buffer: GlHandle);
    /// `glIsBuffer`. The handle may be one that was deleted.
    unsafe fn is_buffer(&self, buffer: GlHandle) -> bool;
    /// Makes a witness to any loss of the context from now on. Gives `None` unless this is a
    /// browser that lets ubo see its context.
    unsafe fn witness(&self, _buffer: GlHandle) -> Option<Box<dyn LossWitness>> {
        None
    }
    /// `glObjectLabel`. The context must have [`Feature::Labels`], the buffer must exist, and the
    /// label must be under 256 bytes.
    unsafe fn set_label(&self, buffer: GlHandle, label: &str);
    /// `glGetObjectLabel`. The context must have [`Feature::Labels`], and the buffer must exist.
    unsafe fn label(&self, buffer: GlHandle) -> String;
    /// `glBindBufferBase`.
    unsafe fn bind_base(&self, target: u32, binding: u32, buffer: GlHandle);
    /// `glBindBufferRange`, for the target `UNIFORM_BUFFER`.
    unsafe fn bind_uniform_range(&self, binding: u32, buffer: GlHandle, offset: usize, len: usize);
    /// `glMemoryBarrier`: orders the next transfer after what shaders have written to storage
    /// blocks.
    unsafe fn await_shader_writes(&self);

    /// Binds the buffer to `COPY_WRITE_BUFFER`, as each of the methods below does first. No draw
    /// reads that target, so a transfer does not disturb what the host has bound for drawing.
    unsafe fn select(&self, buffer: Option<GlHandle>);
    /// `glBufferData`: gives the buffer new storage of `len` bytes. If there are `bytes`, they must
    /// be that many.
    unsafe fn allocate(&self, buffer: GlHandle, len: usize, bytes: Option<&[u8]>, usage: u32);
    /// `glGetBufferParameteriv`.
    unsafe fn parameter(&self, buffer: GlHandle, name: u32) -> i32;
    /// The number of bytes that GL says the buffer has.
    unsafe fn size(&self, buffer: GlHandle) -> i32 {
        // SAFETY: the caller promises that the context is current and owns the buffer, and
        // `parameter` needs no more.
        unsafe { self.parameter(buffer, super::names::BUFFER_SIZE) }
    }
    /// `glBufferSubData`.
    unsafe fn update(&self, buffer: GlHandle, offset: usize, bytes: &[u8]);
    /// `glGetBufferSubData`. It is called only where [`CAN_MAP`] is false.
    unsafe fn read(&self, buffer: GlHandle, offset: usize, out: &mut [u8]);
    /// `glCopyBufferSubData`: copies the first `len` bytes of `from`, which it binds to
    /// `COPY_READ_BUFFER`.
    unsafe fn copy(&self, buffer: GlHandle, from: GlHandle, len: usize);
    /// `glMapBufferRange`. Gives null if it fails.
    unsafe fn map(&self, buffer: GlHandle, offset: usize, len: usize, access: u32) -> *mut u8;
    /// `glUnmapBuffer`. Gives false if the buffer's contents were lost while it was mapped.
    unsafe fn unmap(&self, buffer: GlHandle) -> bool;
}

/// Tells whether a browser's context was lost since one of its buffers was made. It answers quickly
/// enough to be asked before each draw.
pub trait LossWitness: Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn has_seen_loss(&self) -> bool;
}

/// The queries that describe storage blocks. GL calls a block or a member a *resource*, and
/// `interface` says which of the two is meant: `SHADER_STORAGE_BLOCK` or `BUFFER_VARIABLE`.
///
/// # Safety
///
/// Each method requires what those of [`Driver`] do.
pub trait Resources {
    /// `glGetProgramInterfaceiv`: how many active resources of this kind the program has.
    unsafe fn count(&self, program: GlHandle, interface: u32) -> i32;
    /// `glGetProgramResourceName`.
    unsafe fn name(&self, program: GlHandle, interface: u32, index: u32) -> String;
    /// `glGetProgramResourceiv`: writes the values of the properties `names`, as far as `out` goes.
    unsafe fn properties(
        &self,
        program: GlHandle,
        interface: u32,
        index: u32,
        names: &[u32],
        out: &mut [i32],
    );
    /// `glShaderStorageBlockBinding`. Gives false, with no call, if the context lacks that
    /// function.
    unsafe fn set_storage_block_binding(&self, program: GlHandle, block: u32, binding: u32)
    -> bool;
}
