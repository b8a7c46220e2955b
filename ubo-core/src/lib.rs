#![doc = include_str!("../README.md")]
//!
//! # Where to look
//!
//! | to | see |
//! | --- | --- |
//! | check a `repr(C)` struct as it is | [`MatchesShader`](macro@MatchesShader) |
//! | prove that every block has a struct that is right | `Audit`, with the feature `audit` |
//! | describe a block | [`UniformBlock`](macro@UniformBlock), [`StorageBlock`](macro@StorageBlock), [`GlslStruct`] |
//! | know what a field can be, and when `[f32; 3]` is a vector | [`GlslType`], [`AsGlsl`](trait@AsGlsl) |
//! | write into buffers that you own | [`Layout`], [`field!`], [`BlockBatch`] |
//! | have the buffer managed | [`UniformBuffer`], [`StorageBuffer`], [`UniformStream`], [`UniformArena`] |
//! | keep shader and struct in step | `#[ubo(shader = "...")]`, [`UniformBlock::check_source`], [`include_blocks!`], [`Glsl`] |
//! | fill a block that has no struct | [`ShaderReader`], [`ShaderBlocks`], [`Schema`], [`DynamicBlock`], [`DynamicBuffer`] |
//! | pack for wgpu or Vulkan | `layout = "wgsl"`, `"scalar"` or `push_constant` on the struct, then [`Block`] and [`Elements`]; [`Wgsl`] |
//! | work without glow | [`RawGl`] |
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

// Each module imports only those of the groups above its own, which tests/architecture checks.
// docs/design.md says what each is for, and so does the first comment of its `mod.rs`.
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

#[cfg(feature = "audit")]
mod audit;
#[cfg(feature = "std")]
mod buffers;
#[cfg(feature = "std")]
mod emit;

#[cfg(feature = "audit")]
pub use audit::{Audit, AuditReport, WgpuBackends};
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

/// The names that the macros' generated code uses. This is not part of the API, and may change with
/// any release.
#[doc(hidden)]
pub mod __private {
    // Generated code takes even these from here, since the user's crate may shadow their names.
    pub use core::clone::Clone;
    pub use core::default::Default;
    pub use core::marker::PhantomData;
    pub use core::mem::{MaybeUninit, offset_of, size_of};
    pub use core::ops::Bound;
    pub use core::option::Option::{self, None, Some};
    pub use core::primitive::{bool, f32, f64, i32, i64, i128, str, u8, u32, u64, usize};
    #[cfg(feature = "std")]
    pub use std::vec::Vec;

    // The procedural macros behind `field!` and `include_blocks!`.
    pub use ubo_derive::{field, include_blocks};

    #[cfg(feature = "half")]
    pub use half::f16;

    #[cfg(feature = "audit")]
    pub use {
        crate::audit::{Derive, Registration, ShaderFiles, run_audit_in_module},
        inventory::submit,
        ubo_layout::SourceLanguage,
    };

    // The checks that run while compiling, and the traits and types that describe and pack a
    // struct.
    pub use crate::check::*;
    pub use crate::describe::{
        Array, BlockOnly, BorrowedList, Convert, Flat, Index, LenOf, List, Marked, Narrow, Natural,
        NotFlat, NotOwn, OwnBytes, Probe, RunTime, Skipped, Via, With, WriteOnlyList, WriteOnlyVia,
        array_of, known, like, opaque, or_opaque, own_bytes_at, own_field, own_struct,
    };
    pub use crate::layout::{Checked, IsPacked, NotPacked, array_size};
    pub use crate::pack::{
        ConstantRules, Cursor, Derived, DerivedBlock, Pack, Pass, ScalarRules, Slot, Std140Rules,
        Std430Rules, WgslRules, member_slots, members_are_read, memory_of, offset_in, path,
        to_array, type_of,
    };
    #[cfg(feature = "std")]
    pub use crate::schema::check_description;
    pub use ubo_layout::{
        ANY_LENGTH, Backends, BlockKind, Kind, Language, Length, Member, Origin, Outline, OwnField,
        Qualifier, Rules, StructOptions, Type, nodes_of,
    };
}
