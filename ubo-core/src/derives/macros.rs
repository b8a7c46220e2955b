//! `field!` and `include_blocks!`, the two macros that users call.
//!
//! Both are procedural macros in ubo-derive. The wrappers here add `$crate` as a first argument, so
//! that the generated code finds ubo-core under whatever name the user's crate has for it.

/// Makes a [`Field`](crate::Field): a typed path to a part of a block, in Rust names.
///
/// A path can go into derived structs, Rust arrays, lists (fields with `max`) and run-time arrays.
/// It may end in a range, such as `lights[2..4]`, whose value is a slice of exactly that length.
/// Write the range out between the brackets: a variable that holds a range does not work.
///
/// An unknown or skipped field is a compile error. So is going into a math library's type or a
/// converted field, which can be named only as a whole. An index out of range is an
/// [`Error`](crate::Error) where the path is used.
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
/// Given this shader:
///
/// ```glsl
#[doc = include_str!("example.frag")]
/// ```
///
/// it declares the structs `Lighting` and `Light`:
///
/// ```
/// ubo_core::include_blocks!("src/derives/example.frag", defines(MAX_LIGHTS = 2), derive(Default));
///
/// fn main() {
///     let mut lighting = Lighting::default();
///     lighting.ambient_color = [0.1; 3];
///     lighting.lights[1] = Light { position: [0.0, 4.0, 0.0], range: 10.0 };
///     assert_eq!(lighting.to_std140().len(), 48);
/// }
/// ```
///
/// | argument | meaning |
/// | --- | --- |
/// | `"lit.vert", "lit.frag"` | The shader files. Their paths start at your Cargo.toml. A block or struct that several files share is declared once. |
/// | `defines(N = 16)`, `include_dirs("lib")` and the like | The options that read a shader, which [`UniformBlock`](macro@crate::UniformBlock) lists. |
/// | `backends = "primary"` | For WGSL, as on a [`UniformBlock`](macro@crate::UniformBlock). |
/// | `only(Camera, Lights)` | Just those blocks. |
/// | `derive(Default, Hash)` | More derives on each struct. `Default` gives zeros, for arrays of any length. |
/// | `math = glam` | Your glam's types, wherever it has one for a member. Turn on the feature for its version. |
///
/// A struct keeps the shader's name, and has public snake_case fields. It is
/// `Clone + Debug + PartialEq`, and `Copy` unless it holds a `Vec`. Editing a file, or one that it
/// includes, triggers a rebuild.
///
/// A struct's `layout` is its block's. That is `"shared"` for a GLSL block with no layout
/// qualifier, and for a SPIR-V block whose offsets are those of no constant layout.
#[macro_export]
macro_rules! include_blocks {
    ($($arguments:tt)*) => {
        $crate::__private::include_blocks!($crate, $($arguments)*);
    };
}
