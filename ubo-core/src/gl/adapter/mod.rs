//! Every glow call, and every difference between its versions and back ends.

use std::boxed::Box;
use std::mem::MaybeUninit;
use std::rc::Rc;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use crate::layout::BlockInfo;

/// A `glow::Context` of any enabled version, or a reference, `Box`, `Rc` or `Arc` to one. Sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a GL context that ubo-core knows",
    note = "for a `glow::Context`, turn on ubo-core's feature for your version of glow: `glow-016`, `glow-017` or `glow-018`"
)]
pub trait GlContext: Sealed {
    /// glow's `Program`.
    type Program: Copy;
    /// glow's `Buffer`.
    type Buffer: Copy;

    #[doc(hidden)]
    fn __ubo_driver(&self) -> &dyn Driver;
    #[doc(hidden)]
    fn __ubo_program(program: Self::Program) -> Handle;
    #[doc(hidden)]
    fn __ubo_buffer(buffer: Handle) -> Self::Buffer;
}

pub trait Sealed {}

macro_rules! behind_pointer {
    ($($pointer:ty),+) => {$(
        impl<G: GlContext> Sealed for $pointer {}

        impl<G: GlContext> GlContext for $pointer {
            type Program = G::Program;
            type Buffer = G::Buffer;

            #[inline]
            fn __ubo_driver(&self) -> &dyn Driver {
                G::__ubo_driver(self)
            }

            fn __ubo_program(program: G::Program) -> Handle {
                G::__ubo_program(program)
            }

            fn __ubo_buffer(buffer: Handle) -> G::Buffer {
                G::__ubo_buffer(buffer)
            }
        }
    )+};
}
behind_pointer!(&G, Box<G>, Rc<G>, Arc<G>);

/// A program or buffer, without the type that ties it to one version of glow.
#[derive(Clone, Copy, Debug)]
pub struct Handle(
    #[cfg_attr(
        not(any(feature = "glow-016", feature = "glow-017", feature = "glow-018")),
        expect(dead_code)
    )]
    RawHandle,
);

/// Whether glow calls the browser's WebGL. Under Emscripten it calls a C library.
pub(super) const WEB: bool = cfg!(all(target_family = "wasm", not(target_os = "emscripten")));
pub(super) const CAN_MAP: bool = !cfg!(target_family = "wasm");

#[cfg(not(all(target_family = "wasm", not(target_os = "emscripten"))))]
type RawHandle = std::num::NonZeroU32;
#[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
type RawHandle = u64;

/// The two kinds of indexed binding point.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Uniform,
    Storage,
}

/// What a context allows for one [`Target`].
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub bindings: u32,
    pub block_size: usize,
    pub offset_alignment: usize,
}

/// The GL calls that the crate makes. Sizes and offsets fit an `i32`.
///
/// # Safety
///
/// For each `unsafe fn`: the context is current and the handles are its own. Apart from `limits`,
/// the context has limits for [`Target::Uniform`], and a program has passed `is_linked`.
pub trait Driver {
    /// `None` if the context has no such blocks.
    unsafe fn limits(&self, target: Target) -> Option<Limits>;
    /// `None` if this is no program.
    unsafe fn is_linked(&self, program: Handle) -> Option<bool>;
    unsafe fn block_count(&self, program: Handle) -> u32;
    unsafe fn block_name(&self, program: Handle, index: u32) -> String;
    unsafe fn block_index(&self, program: Handle, name: &str) -> Option<u32>;
    /// With no name, and on the web with no offsets or strides.
    unsafe fn block(&self, program: Handle, index: u32) -> BlockInfo;
    unsafe fn set_block_binding(&self, program: Handle, index: u32, binding: u32);

    unsafe fn create_buffer(&self) -> Result<Handle, String>;
    unsafe fn delete_buffer(&self, buffer: Handle);
    /// Gives the buffer new storage, so that draws in flight keep the old.
    unsafe fn replace(&self, buffer: Handle, bytes: &[u8], streamed: bool);
    unsafe fn size(&self, buffer: Handle) -> usize;
    unsafe fn update(&self, buffer: Handle, offset: usize, bytes: &[u8]);
    /// Discards the buffer's `len` bytes and has `fill` write them. False if mapping failed.
    unsafe fn fill_mapped(
        &self,
        buffer: Handle,
        len: usize,
        fill: &mut dyn FnMut(&mut [MaybeUninit<u8>]),
    ) -> bool;
    unsafe fn download(&self, buffer: Handle, len: usize) -> Option<Vec<u8>>;
    /// Orders the next transfer after what shaders have written to storage blocks.
    unsafe fn await_shader_writes(&self);
    unsafe fn bind(&self, target: Target, binding: u32, buffer: Handle);
    unsafe fn bind_range(&self, binding: u32, buffer: Handle, offset: usize, len: usize);
}

#[cfg(any(feature = "glow-016", feature = "glow-017", feature = "glow-018"))]
mod glow;
