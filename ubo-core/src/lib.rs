//! Rust structs as shaders' uniform and storage blocks, for OpenGL, wgpu and Vulkan. Every write
//! lands where the shader reads it, under `std140` and under the driver's own `shared` layout, or
//! an [`Error`] says why it can't.
//!
//! ```toml
//! [dependencies]
//! ubo-core = { path = "../ubo/ubo-core" } # Your clone, or its `git` address.
//! ```
//!
//! Mirror the block with no padding. If the shader says `layout(std140)`, its offsets are
//! constants, and packing needs no GL:
//!
//! ```
//! use ubo_core::UniformBlock;
//!
//! // layout(std140) uniform Transform { float scale; vec3 shift; float angles[3]; mat4 projection; };
//! #[derive(Default, UniformBlock)]
//! struct Transform {
//!     scale: f32,
//!     shift: [f32; 3],
//!     #[ubo(array)] // `float[3]`, not `vec3`
//!     angles: [f32; 3],
//!     projection: [[f32; 4]; 4],
//! }
//!
//! let bytes: [u8; 144] = Transform::default().to_std140();
//! ```
//!
//! A block with no qualifier is `shared`, and only the driver knows its offsets. Say so, which
//! takes `to_std140` away, and ask the driver once. That works under any layout:
//!
//! ```
//! # extern crate glow_018 as glow;
//! use ubo_core::{UniformBlock, UniformBuffer, field};
//!
//! // uniform Fog { float density; vec3 color; };
//! #[derive(Default, UniformBlock)]
//! #[ubo(layout = "shared")]
//! struct Fog { density: f32, color: [f32; 3] }
//!
//! unsafe fn set_up(gl: &glow::Context, program: glow::Program) -> Result<(), ubo_core::Error> {
//!     unsafe {
//!         let layout = Fog::bind_layout(gl, program)?;
//!         let mut buffer = UniformBuffer::new(gl, layout, &Fog::default())?;
//!         buffer.attach(gl, program, 2)?;
//!         buffer.bind(gl, 2)?;
//!         buffer.set(gl, field!(Fog, density), &0.5)
//!     }
//! }
//! ```
//!
//! | to | see |
//! | --- | --- |
//! | describe a block | [`UniformBlock`](macro@UniformBlock), [`StorageBlock`](macro@StorageBlock), [`GlslStruct`] |
//! | know what a field can be, and when `[f32; 3]` is a vector | [`GlslType`], [`AsGlsl`](trait@AsGlsl) |
//! | write into buffers that you own | [`Layout`], [`field!`], [`BlockBatch`] |
//! | have the buffer managed | [`UniformBuffer`], [`StorageBuffer`], [`UniformStream`], [`UniformArena`] |
//! | keep shader and struct in step | `#[ubo(shader = "...")]`, [`UniformBlock::check_source`], [`include_blocks!`], [`Glsl`] |
//! | fill a block that has no struct | [`ShaderBlocks`], [`Schema`], [`DynamicBlock`], [`DynamicBuffer`] |
//! | pack for wgpu or Vulkan | `layout = "wgsl"`, `"scalar"` or `push_constant` on the struct, then [`Block`]; [`Wgsl`] |
//! | work without glow | [`RawGl`] |
//!
//! # Features
//!
//! | feature | adds |
//! | --- | --- |
//! | `std` (default) | layouts, buffers, `Vec` and `Box` fields, [`RawGl`] and [`Glsl`]. Without it the crate is `no_std` and never allocates. |
//! | `glow-018` (default), `glow-017`, `glow-016` | [`GlContext`] for that version of glow |
//! | `glam-029` to `glam-034`, `mint`, `cgmath-018`, `nalgebra-034`, `nalgebra-035`, `half` | that crate's types as members |
//! | `wgpu-29`, `wgpu-30`, `wgpu-31` | that wgpu's `WriteOnly<[u8]>` as a [`Destination`]. Each brings only wgpu-types, and needs Rust 1.87. |
//! | `glsl` | reading shaders: `#[ubo(shader = "...")]` and [`include_blocks!`], and with `std`, `check_source` and [`Layout::from_source`] |
//! | `wgsl`, `spirv` | the same two macros for those files, and [`ShaderBlocks::from_wgsl`] and [`ShaderBlocks::from_spirv`] |

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    not(feature = "std"),
    allow(dead_code, unused_imports, reason = "paths and tables serve `std` only"),
    allow(clippy::needless_borrow, reason = "with `std`, a place holds a `Vec` and not a slice")
)]
#![deny(unsafe_op_in_unsafe_fn)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

#[cfg(feature = "std")]
extern crate std;

// Each module imports only those above it. tests/architecture.rs checks that.
mod describe;
mod error;

mod pack;

mod check;
#[cfg(feature = "std")]
mod schema;

#[cfg(feature = "std")]
mod dynamic;

mod layout;

#[cfg(feature = "std")]
mod shaders;

#[cfg(feature = "std")]
mod gl;

mod derives;

#[cfg(feature = "std")]
mod buffers;
#[cfg(feature = "std")]
mod emit;

pub use derives::{Std140, StorageBlock, UniformBlock};
pub use describe::GlslArray;
pub use error::{Error, ErrorKind};
#[cfg(all(feature = "std", not(target_family = "wasm")))]
pub use gl::RawGl;
pub use layout::{Block, Elements};
pub use pack::{AsGlsl, Destination, Field, GlslType};
pub use ubo_derive::{AsGlsl, GlslStruct, MatchesShader, StorageBlock, UniformBlock};
#[cfg(feature = "std")]
pub use {
    buffers::{
        ArenaSlot, DynamicBuffer, StorageBuffer, UniformArena, UniformBuffer, UniformStream,
    },
    dynamic::{DynamicBlock, DynamicField, DynamicValue, SchemaBuilder},
    emit::{Glsl, GlslVersion, Wgsl},
    gl::{GlContext, check_bindings},
    layout::{BlockBatch, Layout},
    pack::Fetch,
    schema::{BlockInfo, MemberInfo, Schema},
    shaders::ShaderBlocks,
    ubo_layout::BlockKind,
};
#[cfg(all(feature = "std", feature = "__reader"))]
pub use {shaders::ShaderReader, ubo_layout::SourceLanguage};

/// What generated code needs. Not part of the API: it changes with any release.
#[doc(hidden)]
pub mod __private {
    pub use core::clone::Clone;
    pub use core::default::Default;
    pub use core::marker::PhantomData;
    pub use core::mem::{MaybeUninit, offset_of};
    pub use core::ops::Bound;
    pub use core::option::Option::{self, None, Some};
    pub use core::primitive::{bool, i32, i128, u8, u32, usize};
    #[cfg(feature = "std")]
    pub use std::vec::Vec;

    pub use ubo_derive::{field, include_blocks};

    #[cfg(feature = "half")]
    pub use half::f16;

    pub use crate::check::*;
    pub use crate::describe::{
        Array, BlockOnly, BorrowedList, Convert, Index, LenOf, List, Marked, Narrow, Natural,
        Opaque, OwnBytes, Probe, RunTime, Skipped, Via, With, WriteOnlyList, WriteOnlyVia, like,
        own_field, own_struct,
    };
    pub use crate::layout::{Checked, IsPacked, NotPacked, array_size};
    pub use crate::pack::{
        ConstantRules, Cursor, Derived, DerivedBlock, Pack, Pass, ScalarRules, Slot, Std140Rules,
        Std430Rules, WgslRules, member_slots, members_are_read, memory_of, offset_in, path,
        to_array, type_of,
    };
    pub use ubo_layout::{
        ANY_LENGTH, Basic, BlockKind, Form, Kind, Language, Length, Member, Node, Options, Origin,
        Qualifier, Rules, Scalar, Type,
    };
}
