//! The seam to GL: the few calls that the crate makes, which each back end passes on.

use std::boxed::Box;
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::string::String;
use std::vec::Vec;

/// A program or buffer, without the type that ties it to one back end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handle(#[allow(dead_code, reason = "there may be no back end")] pub(super) RawHandle);

impl Handle {
    /// The object that GL reports as `number`. `None` for 0, and on the web, which has no numbers.
    pub(super) fn from_number(_number: i32) -> Option<Handle> {
        #[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
        return None;
        #[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
        RawHandle::new(_number as u32).map(Handle)
    }
}

#[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
type RawHandle = std::num::NonZeroU32;
#[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
type RawHandle = u64;

/// WebGL cannot map a buffer, so there [`Driver::read`] serves in place of [`Driver::map`].
pub(crate) const CAN_MAP: bool = !cfg!(target_family = "wasm");

/// A browser may take a context away at any time, and later give it back without its objects.
pub(crate) const IS_WEB: bool = cfg!(all(target_family = "wasm", not(target_os = "emscripten")));

#[derive(Clone, Copy, Debug)]
pub struct Version {
    pub number: (u32, u32),
    pub is_es: bool,
}

/// What a context may offer.
#[derive(Clone, Copy)]
pub enum Feature {
    UniformBlocks,
    StorageBlocks,
    ResourceQueries,
    Labels,
}

impl Feature {
    /// A feature comes with a version, or else with all of some extensions.
    #[allow(dead_code, reason = "there may be no back end")]
    pub(super) fn is_in(self, version: Version, has_extension: impl Fn(&str) -> bool) -> bool {
        let (desktop, es, extensions): (_, _, &[&str]) = match self {
            Feature::UniformBlocks => (
                (3, 1),
                (3, 0),
                &["GL_ARB_uniform_buffer_object", "GL_ARB_copy_buffer", "GL_ARB_map_buffer_range"],
            ),
            Feature::StorageBlocks => ((4, 3), (3, 1), &["GL_ARB_shader_storage_buffer_object"]),
            Feature::ResourceQueries => ((4, 3), (3, 1), &["GL_ARB_program_interface_query"]),
            Feature::Labels => ((4, 3), (3, 2), &["GL_KHR_debug"]),
        };
        version.number >= if version.is_es { es } else { desktop }
            || extensions.iter().all(|name| has_extension(name))
    }
}

/// Each method is the GL call that its name suggests. Sizes and offsets fit an `i32`.
///
/// # Safety
///
/// For each `unsafe fn`: the context is current, the handles are its own, and a program has passed
/// `is_linked`. The context has uniform blocks, and for what concerns storage blocks, those too.
pub trait Driver {
    fn has(&self, feature: Feature) -> bool;
    /// `None` if the back end cannot ask about storage blocks.
    fn resources(&self) -> Option<&dyn Resources>;
    unsafe fn integer(&self, name: u32) -> i32;
    unsafe fn indexed_integer(&self, name: u32, index: u32) -> i32;

    /// `None` if this is no program.
    unsafe fn is_linked(&self, program: Handle) -> Option<bool>;
    unsafe fn program_parameter(&self, program: Handle, name: u32) -> i32;
    /// The name holds no NUL.
    unsafe fn uniform_block_index(&self, program: Handle, name: &str) -> Option<u32>;
    /// The name holds no NUL, and the context has [`Feature::ResourceQueries`].
    unsafe fn storage_block_index(&self, program: Handle, name: &str) -> Option<u32>;
    /// `None` if a browser does not answer.
    unsafe fn uniform_block_name(&self, program: Handle, block: u32) -> Option<String>;
    /// `out` is long enough for all that the driver gives.
    unsafe fn uniform_block_parameter(
        &self,
        program: Handle,
        block: u32,
        name: u32,
        out: &mut [i32],
    );
    /// `None` if a browser does not answer.
    unsafe fn uniforms_parameter(
        &self,
        program: Handle,
        uniforms: &[u32],
        name: u32,
    ) -> Option<Vec<i32>>;
    /// Its name, type and number of elements.
    unsafe fn uniform(&self, program: Handle, uniform: u32) -> Option<(String, u32, i32)>;
    unsafe fn set_uniform_block_binding(&self, program: Handle, block: u32, binding: u32);

    unsafe fn create_buffer(&self) -> Result<Handle, String>;
    unsafe fn delete_buffer(&self, buffer: Handle);
    /// The handle may be one that was deleted.
    unsafe fn is_buffer(&self, buffer: Handle) -> bool;
    /// `None` unless this is a browser that lets ubo see its context.
    unsafe fn witness(&self, _buffer: Handle) -> Option<Box<dyn Witness>> {
        None
    }
    /// The context has [`Feature::Labels`], the buffer exists, and the label is under 256 bytes.
    unsafe fn set_label(&self, buffer: Handle, label: &str);
    /// The context has [`Feature::Labels`], and the buffer exists.
    unsafe fn label(&self, buffer: Handle) -> String;
    unsafe fn bind_base(&self, target: u32, binding: u32, buffer: Handle);
    unsafe fn bind_uniform_range(&self, binding: u32, buffer: Handle, offset: usize, len: usize);
    /// Orders the next transfer after what shaders have written to storage blocks.
    unsafe fn await_shader_writes(&self);

    /// Binds the buffer to `COPY_WRITE_BUFFER`, as each of the methods below does first.
    unsafe fn select(&self, buffer: Option<Handle>);
    /// Gives the buffer new storage of `len` bytes. If there are `bytes`, they are that many.
    unsafe fn allocate(&self, buffer: Handle, len: usize, bytes: Option<&[u8]>, usage: u32);
    unsafe fn parameter(&self, buffer: Handle, name: u32) -> i32;
    unsafe fn size(&self, buffer: Handle) -> i32 {
        // SAFETY: the context is current and owns the handles, as this function requires.
        unsafe { self.parameter(buffer, super::names::BUFFER_SIZE) }
    }
    unsafe fn update(&self, buffer: Handle, offset: usize, bytes: &[u8]);
    unsafe fn read(&self, buffer: Handle, offset: usize, out: &mut [u8]);
    /// Copies the first `len` bytes, with `from` bound to `COPY_READ_BUFFER`.
    unsafe fn copy(&self, buffer: Handle, from: Handle, len: usize);
    unsafe fn map(&self, buffer: Handle, offset: usize, len: usize, access: u32) -> *mut u8;
    /// False if the buffer's contents were lost while it was mapped.
    unsafe fn unmap(&self, buffer: Handle) -> bool;
}

/// Tells whether a context was lost since one of its buffers was made, quickly enough for each
/// draw.
pub trait Witness: Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn has_seen_loss(&self) -> bool;
}

/// The queries that describe storage blocks.
///
/// # Safety
///
/// Each method has the rule of [`Driver`].
pub trait Resources {
    unsafe fn count(&self, program: Handle, interface: u32) -> i32;
    unsafe fn name(&self, program: Handle, interface: u32, index: u32) -> String;
    unsafe fn properties(
        &self,
        program: Handle,
        interface: u32,
        index: u32,
        names: &[u32],
        out: &mut [i32],
    );
    /// False, with no call, where the context has no `glShaderStorageBlockBinding`.
    unsafe fn set_storage_block_binding(&self, program: Handle, block: u32, binding: u32) -> bool;
}
