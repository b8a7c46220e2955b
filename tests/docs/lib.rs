//! Runs the code in the README and in docs/ as doctests, and that in the docs of the macros.
//!
//! Two pages are compiled elsewhere: adopting.md by examples/apps/recipes, and tutorial.md as the
//! example examples/opengl/tutorial. The test in pages/ checks the errors and the links.

#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
mod readme {}
#[doc = include_str!("../../docs/audit.md")]
mod audit {}
#[doc = include_str!("../../docs/checking.md")]
mod checking {}
#[doc = include_str!("../../docs/composed.md")]
mod composed {}
#[doc = include_str!("../../docs/glsl.md")]
mod glsl {}
#[doc = include_str!("../../docs/layouts.md")]
mod layouts {}
#[doc = include_str!(concat!(env!("OUT_DIR"), "/macros.md"))]
mod macros {}
#[doc = include_str!("../../docs/materials.md")]
mod materials {}
#[doc = include_str!("../../docs/opengl.md")]
mod opengl {}
#[doc = include_str!("../../docs/publishing.md")]
mod publishing {}
#[doc = include_str!("../../docs/recipes.md")]
mod recipes {}
#[doc = include_str!("../../docs/reference.md")]
mod reference {}
#[doc = include_str!("../../docs/types.md")]
mod types {}
#[doc = include_str!("../../docs/vulkan.md")]
mod vulkan {}
#[doc = include_str!("../../docs/wgpu.md")]
mod wgpu {}
