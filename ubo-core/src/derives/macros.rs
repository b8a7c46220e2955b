//! The two macros that users call. Each passes the crate's path on to ubo-derive.

/// Makes a [`Field`](crate::Field): a typed path to a part of a block, in Rust names.
///
/// A path enters derived structs, Rust arrays, lists and run-time arrays. It may end in a range,
/// which must be written out between the brackets; the value is a slice of exactly that length.
///
/// An unknown or skipped field is a compile error, and so is entering a math or converted type. An
/// index out of range is an [`Error`](crate::Error) where the path is used.
///
/// ```
/// use ubo_core::{Field, GlslStruct, Layout, UniformBlock, field};
///
/// #[derive(GlslStruct)]
/// struct Light { position: [f32; 3], color: [f32; 3] }
///
/// #[derive(UniformBlock)]
/// struct Lights { count: u32, lights: [Light; 8] }
///
/// const COUNT: Field<Lights, u32> = field!(Lights, count);
///
/// let (layout, i) = (Layout::std140(), 2);
/// assert_eq!(layout.offset_of(COUNT)?, 0);
/// assert_eq!(layout.offset_of(field!(Lights, lights[i].color))?, 96);
/// assert_eq!(layout.offset_of(field!(Lights, lights[i..]))?, 80);
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[macro_export]
macro_rules! field {
    ($block:ty, $($path:tt)+) => {
        $crate::__private::field!($crate, $block, $($path)+)
    };
}

/// Declares a `pub` struct for each block of a program's shader files, and for each struct that
/// they use. Needs the feature `glsl`, or `wgsl` for `.wgsl` and `.wesl`, or `spirv` for a module.
///
/// ```ignore
/// include_blocks!("lit.vert", "lit.frag", defines(MAX_LIGHTS = 16), derive(Default), math = glam);
/// ```
///
/// | argument | meaning |
/// | --- | --- |
/// | paths | They start at your Cargo.toml. A block or struct that several files share is declared once. |
/// | `defines(N = 16)`, `include_dirs("lib")` and the like | The options that read a shader, which [`UniformBlock`](macro@crate::UniformBlock) lists. |
/// | `backends = "primary"` | For WGSL, as on a [`UniformBlock`](macro@crate::UniformBlock). |
/// | `only(Camera, Lights)` | Just those blocks. |
/// | `derive(Default, Hash)` | More derives on each struct. `Default` gives zeros, for arrays of any length. |
/// | `math = glam` | Your glam's types, wherever it has one for a member. Turn on the feature for its version. |
///
/// A struct keeps the shader's name, and has public snake_case fields. It is
/// `Clone + Debug + PartialEq`, and `Copy` unless it holds a `Vec`. Its `layout` is the block's,
/// and so `"shared"` if GLSL names none, or if no constant layout has a module's offsets. Editing a
/// file, or one that it includes, triggers a rebuild.
#[macro_export]
macro_rules! include_blocks {
    ($($arguments:tt)*) => {
        $crate::__private::include_blocks!($crate, $($arguments)*);
    };
}
