//! Rust structs as OpenGL uniform and storage blocks. Every write lands where the shader reads it,
//! under `std140` and under the driver's own `shared` layout, or an [`Error`] says why it can't.
//!
//! ```glsl
//! uniform TransformBlock {
//!     float scale;
//!     vec3 translation;
//!     float rotation[3];
//!     mat4 projection_matrix;
//! } transform;
//! ```
//!
//! ```
//! use ubo_core::{GlContext, UniformBlock, UniformBuffer, field};
//!
//! #[derive(Default, UniformBlock)]
//! struct TransformBlock {
//!     scale: f32,
//!     translation: [f32; 3],
//!     #[ubo(array)]
//!     rotation: [f32; 3],
//!     projection_matrix: [[f32; 4]; 4],
//! }
//!
//! // std140 needs no GL.
//! let bytes: [u8; 144] = TransformBlock::default().to_std140();
//!
//! // Any layout: ask the driver once.
//! unsafe fn set_up<G: GlContext>(gl: &G, program: G::Program) -> Result<(), ubo_core::Error> {
//!     unsafe {
//!         let layout = TransformBlock::bind_layout(gl, program)?;
//!         let mut buffer = UniformBuffer::new(gl, layout, &TransformBlock::default())?;
//!         buffer.attach(gl, program, 2)?;
//!         buffer.bind(gl, 2)?;
//!         buffer.set(gl, field!(TransformBlock, rotation[1]), &0.5)
//!     }
//! }
//! ```
//!
//! | to | see |
//! | --- | --- |
//! | describe a block | [`UniformBlock`](macro@UniformBlock), [`StorageBlock`](macro@StorageBlock), [`GlslStruct`], [`GlslType`], [`AsGlsl`] |
//! | write into buffers that you own | [`Layout`], [`field!`] |
//! | have the buffer managed | [`UniformBuffer`], [`UniformStream`], [`StorageBuffer`] |
//! | keep shader and struct in step | [`Glsl`], [`include_blocks!`], `#[ubo(shader = "...")]` |
//!
//! # Features
//!
//! | feature | adds |
//! | --- | --- |
//! | `std` (default) | layouts, buffers, `Vec` fields and [`Glsl`]. Without it the crate is `no_std` and never allocates. |
//! | `glow-018` (default), `glow-017`, `glow-016` | [`GlContext`] for that version of glow |
//! | `glam-029` to `glam-034`, `mint`, `cgmath-018`, `nalgebra-034`, `nalgebra-035` | that crate's types as members |
//! | `glsl` | `#[ubo(shader = "...")]` and [`include_blocks!`] |

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(not(feature = "std"), allow(dead_code, reason = "paths and tables serve `std` only"))]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

#[cfg(feature = "std")]
extern crate std;

mod block;
mod check;
mod convert;
mod describe;
mod error;
mod field;
#[cfg(feature = "std")]
mod gl;
#[cfg(feature = "std")]
mod glsl;
#[cfg(feature = "std")]
mod layout;
mod math;
mod pack;
mod plan;
mod rules;
mod text;

pub use block::{Std140, StorageBlock, UniformBlock};
pub use convert::{AsGlsl, GlslType};
pub use error::{Error, ErrorKind};
pub use field::Field;
#[cfg(feature = "std")]
pub use gl::{GlContext, StorageBuffer, UniformBuffer, UniformStream};
#[cfg(feature = "std")]
pub use glsl::{Glsl, GlslVersion};
#[cfg(feature = "std")]
pub use layout::{BlockInfo, Layout, MemberInfo};
pub use ubo_derive::{GlslStruct, StorageBlock, UniformBlock};

/// Declares a `pub` struct for each block of a shader file, and for each struct that they use.
/// Needs the feature `glsl`.
///
/// ```text
/// include_blocks!("shaders/scene.frag", defines(MAX_LIGHTS = 16, FOG), include_dirs("shaders/lib"));
/// ```
///
/// Paths start at your Cargo.toml. A struct keeps its GLSL name, and has public snake_case fields of
/// plain Rust types. It is `Clone + Debug + PartialEq`, and `Copy` unless it holds a `Vec`. Editing
/// the file, or one that it includes, triggers a rebuild.
#[macro_export]
macro_rules! include_blocks {
    ($($arguments:tt)*) => {
        $crate::__private::include_blocks!($crate, $($arguments)*);
    };
}

/// What generated code needs. Not part of the API: it changes with any release.
#[doc(hidden)]
pub mod __private {
    pub use core::default::Default;
    pub use core::marker::PhantomData;
    pub use core::mem::{offset_of, size_of};
    pub use core::option::Option::{None, Some};
    pub use core::primitive::{str, u8, usize};
    pub use core::result::Result::{self, Ok};
    #[cfg(feature = "std")]
    pub use std::vec::Vec;

    pub use ubo_derive::{field, include_blocks};

    pub use crate::block::{Options, Struct};
    pub use crate::check::{Comparison, check_binding, check_offset};
    pub use crate::convert::{Array, Last, Natural, Rejected, RuntimeArray, Via, Whole};
    pub use crate::describe::{Kind, Member, Origin, Scalar, Type};
    pub use crate::field::{Name, Skipped, path};
    pub use crate::pack::{Cursor, Pack, Source, to_std140};
    pub use crate::plan::{Mode, Plan, Slot};
    pub use crate::rules::Rules;
}
