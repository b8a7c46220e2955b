//! Real engines' blocks and seeded random ones. That this compiles is a test too: each struct is
//! compared with its shader file.

use ubo_core::{Error, Layout, Schema};

use crate::values::{Fill, Filler};

#[allow(dead_code, non_snake_case, clippy::type_complexity)]
mod generated {
    use super::*;
    include!(concat!(env!("OUT_DIR"), "/device_shapes.rs"));
}
pub use generated::{VULKAN, WGSL};

pub struct Facts {
    pub id: &'static str,
    pub declarations: &'static str,
    /// Copies every word of the block to binding 1.
    pub body: &'static str,
    pub leaves: &'static str,
}

/// A struct's constant bytes, and the words that a shader must read from them.
pub struct Typed {
    pub bytes: Vec<u8>,
    pub words: Vec<u32>,
    pub schema: Schema,
}

pub struct WgslCase {
    pub facts: Facts,
    /// The same members under std140 or std430, with no `@size` and no `@align`.
    pub plain_glsl: &'static str,
    /// With the declarations that `Wgsl` writes.
    pub typed: fn() -> (Typed, Result<String, Error>),
    pub encase: Option<fn() -> Vec<u8>>,
}

pub struct VulkanCase {
    /// The block is std430.
    pub facts: Facts,
    pub scalar: Option<fn() -> Typed>,
}

/// Tests that share a table between them, each in a process of its own.
pub const PARTS: usize = 4;

/// One part of `cases`.
pub fn part<T>(cases: &[T], number: usize) -> impl Iterator<Item = &T> {
    cases.iter().skip(number).step_by(PARTS)
}

fn typed<T: ubo_core::Block + Fill>() -> Typed {
    let (value, words) = T::numbered(1);
    Typed { bytes: value.to_fixed_vec(), words, schema: Layout::<T>::fixed().schema() }
}

fn by_encase<T: encase::ShaderType + encase::internal::WriteInto + Fill>() -> Vec<u8> {
    let mut buffer = encase::StorageBuffer::new(Vec::new());
    buffer.write(&T::numbered(1).0).unwrap();
    buffer.into_inner()
}
