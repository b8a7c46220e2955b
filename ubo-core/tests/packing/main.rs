//! The tests that move values into and out of bytes, and so run the `unsafe` code. CI runs them
//! optimised too: on x86-64 with and without AVX2, and on ARM.

extern crate glam_034 as glam;

mod allocator;
#[path = "../common/mod.rs"]
mod common;

mod conversions;
mod dynamic;
mod fixed;
mod foreign_tables;
mod guards;
mod lists;
mod long_arrays;
mod open_lists;
mod parts;
mod std140;
mod vulkan;
mod wgsl;
