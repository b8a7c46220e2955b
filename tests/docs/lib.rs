//! Runs the code in the README and in docs/ as doctests. examples/apps/recipes runs adopting.md.

#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
mod readme {}
#[doc = include_str!("../../docs/audit.md")]
mod audit {}
#[doc = include_str!("../../docs/checking.md")]
mod checking {}
#[doc = include_str!("../../docs/types.md")]
mod types {}
#[doc = include_str!("../../docs/layouts.md")]
mod layouts {}
#[doc = include_str!("../../docs/buffers.md")]
mod buffers {}
#[doc = include_str!("../../docs/glsl.md")]
mod glsl {}
#[doc = include_str!("../../docs/recipes.md")]
mod recipes {}
#[doc = include_str!("../../docs/materials.md")]
mod materials {}
#[doc = include_str!("../../docs/wgpu.md")]
mod wgpu {}
#[doc = include_str!("../../docs/vulkan.md")]
mod vulkan {}
#[doc = include_str!("../../docs/composed.md")]
mod composed {}
