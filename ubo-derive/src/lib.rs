//! The macros of [ubo-core](https://docs.rs/ubo-core). Depend on that crate, which re-exports them.
//!
//! The derives only describe a struct: names, types, options, and a visit of each field. Every
//! offset is worked out in ubo-core.

// A derive runs in stages: `attr` parses each option, `ast` puts the struct together, `valid`
// checks options against each other, `fallback` repairs what was wrong, and `expand` writes the
// impls.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod as_glsl;
mod ast;
mod attr;
mod errors;
mod expand;
mod fallback;
mod field_path;
mod matches;
mod names;
mod once;
mod own_types;
#[cfg(feature = "audit")]
mod register;
#[cfg(feature = "reader")]
mod shader;
mod shader_options;
mod valid;
mod written;

use proc_macro::TokenStream;

use ast::{Input, Role};
use errors::Errors;

/// Makes a struct a GLSL uniform block. It needs no `repr`, `Copy`, `Default` or padding.
///
/// ```
/// use ubo_core::{GlslStruct, UniformBlock};
///
/// #[derive(GlslStruct)]
/// struct Light { position: [f32; 3], radius: f32 }
///
/// // layout(std140) uniform Lights { int lightCount; Light lights[8]; };
/// #[derive(UniformBlock)]
/// #[ubo(rename_all = "camelCase")]
/// struct Lights {
///     #[ubo(len_of = lights)]
///     light_count: i32,
///     #[ubo(max = 8)]
///     lights: Vec<Light>,
/// }
///
/// let lights = vec![Light { position: [0.0; 3], radius: 2.0 }];
/// let bytes: [u8; 144] = Lights { light_count: 0, lights }.to_std140();
/// assert_eq!(bytes[..4], 1_i32.to_ne_bytes());
/// ```
///
/// The trait `GlslType` lists what a field can be, and says when `[f32; 3]` is a vector.
///
/// | `#[ubo(...)]` on the struct | meaning |
/// | --- | --- |
/// | `layout = "std140"`, `"shared"`, `"packed"` | What the shader declares; std140 by default. A block with no qualifier is `shared`. The last two have no constant offsets. |
/// | `layout = "wgsl"`, `"std430"`, `"scalar"` | WGSL's rules, and those of `GL_EXT_scalar_block_layout`. Pack with `to_fixed`, or through the trait `Block`. |
/// | `push_constant` | It matches a shader's push constants or `var<immediate>`, of any name. Its layout is std430 by default. |
/// | `name = "Camera"` | The shader's name for the block; the struct's by default. |
/// | `alias = "Frame"` | One more name that finds the block. It may repeat. |
/// | `instance = "camera"` | The instance name in generated declarations. |
/// | `set = 1`, `binding = 2` | Compared with a `shader`, where they also find a block that has no name. Generated declarations have them, and `bind_layout` makes `binding` true. |
/// | `allow_inactive` | Fields that a program lacks, and shortened arrays, are no mismatch. `packed` implies it. |
/// | `backends = "primary"` | For WGSL. A block that wgpu's OpenGL back end would misread is an error, unless this says that it never runs there. With `"all"`, a uniform also needs a size that WebGL2 takes: a multiple of 16, up to 16 KiB. |
/// | `rename_all = "camelCase"` | serde's spellings, except the kebab ones. |
/// | `row_major` | Store all matrices row by row. |
/// | `write_only` | The struct is never read, so `via` needs only `Clone + Into`, `skip` no `Default`, and a list no `FromIterator`. |
/// | `shader = "a.frag"` | Compare with that file while compiling. It may repeat. Needs the feature `glsl`, or `wgsl` for `.wgsl` and `.wesl`, or `spirv` for a module. |
/// | `crate = "path"` | Where ubo-core is, if it is renamed or re-exported. |
///
/// A path starts at your Cargo.toml, or with an environment variable, as in `"$OUT_DIR/sky.spv"`.
///
/// | to read a `shader` | meaning |
/// | --- | --- |
/// | `defines(N = 4, FOG)` | What the host defines. Each value is the shader's text, not a Rust constant. |
/// | `undefined(FOG)` | What the host does not define. A name that can change the block must be in one of the two. |
/// | `include_dirs("lib")` | Where includes and imports are looked for. |
/// | `prelude("common.wgsl")` | Files that the host puts before the shader. |
/// | `packages(render = "../render/src")` | The folder of each other WESL package. |
/// | `c_preprocessor` | WGSL's `#if` and `#define` follow C. Without this or an `#include`, a block that naga_oil would lay out otherwise is an error. |
/// | `vulkan` | A GLSL block with no layout qualifier is std140, or std430 for `buffer`. |
/// | `specialize(N = 8)` | The values of specialization constants, which lengths follow. |
/// | `compiled_from = "hlsl"` | Or `"glsl"` or `"slang"`: a module's language, which decides what its matrices mean. |
///
/// | `#[ubo(...)]` on a field | meaning |
/// | --- | --- |
/// | `rename = "uScale"` | The GLSL name. |
/// | `skip` | Not in the block; reads back as its `Default`. A `PhantomData` needs no option. |
/// | `array`, `array = 2` | The outermost level, or that many, is an array: `float[3]`, not `vec3`. |
/// | `max = 8` | A `Vec`, a slice or the like is an array of that length. Unused elements are zeros. With `max = _`, the length is the shader's. |
/// | `len_of = lights` | On a `u32` or `i32`: that list's length is written in place of this field's value. |
/// | `via = [f32; 3]` | Convert with `Clone + Into`, and back with `TryInto`. |
/// | `via = u32, with = pack` | Convert one way, with a function or closure that takes a reference to the field. |
/// | `each` | Beside `via`: convert each element of an array or a list. |
/// | `narrow` | `i8`, `u8`, `i16` and `u16` are the shader's 8-bit and 16-bit types. |
/// | `size = 16` | WGSL's `@size`. There, `align` is `@align`. |
/// | `row_major`, `column_major` | Storage order. The Rust value is still indexed by column. |
/// | `offset = 64`, `align = 32` | As in GLSL 4.40. |
///
/// A struct with no type or const parameters also gets `fn to_fixed(&self) -> [u8; N]` under a
/// constant layout, and `to_std140` under std140. They panic if a list is longer than its `max`. If
/// it states no layout, `to_fixed` builds only where std140 and std430 agree on its offsets.
///
/// A field whose name says padding, such as `_pad`, is an error if it gets a gap before it, unless
/// the struct has `shader` or the field has `rename`.
#[proc_macro_derive(UniformBlock, attributes(ubo))]
pub fn derive_uniform_block(input: TokenStream) -> TokenStream {
    derive(input, Role::Uniform)
}

/// Makes a struct a GLSL `buffer` block. Its last field may be an array of run-time length: a
/// `Vec<T>`, a `&[T]` or a `Box<[T]>`.
///
/// ```
/// use ubo_core::StorageBlock;
///
/// // layout(std430) buffer Instances { uint count; mat4 models[]; };
/// #[derive(StorageBlock)]
/// struct Instances<'a> {
///     #[ubo(len_of = models)]
///     count: u32,
///     models: &'a [[[f32; 4]; 4]],
/// }
///
/// assert_eq!(Instances { count: 0, models: &[[[0.0; 4]; 4]; 2] }.std430_size(), 16 + 2 * 64);
/// ```
///
/// It takes the options of [`UniformBlock`](macro@UniformBlock). Its `layout` is `"std430"` by
/// default, or any of the others. A `buffer` block with no qualifier is `shared`.
#[proc_macro_derive(StorageBlock, attributes(ubo))]
pub fn derive_storage_block(input: TokenStream) -> TokenStream {
    derive(input, Role::Storage)
}

/// Makes a struct a GLSL struct, for use in uniform and storage blocks alike.
///
/// ```
/// use ubo_core::{GlslStruct, UniformBlock};
///
/// #[derive(GlslStruct)]
/// struct Light { position: [f32; 3], radius: f32 }
///
/// #[derive(UniformBlock)]
/// struct Scene { sun: Light, lamps: [Light; 4] }
///
/// assert_eq!(Scene::STD140_SIZE, 5 * 16);
/// ```
///
/// Of the options of [`UniformBlock`](macro@UniformBlock), the struct takes `name`, `alias`,
/// `rename_all`, `write_only`, `crate`, and `shader` with the options that read one. Its fields
/// take all but `offset` and `align`. With `shader`, it must have the names, types and order of the
/// shader's struct of its name.
#[proc_macro_derive(GlslStruct, attributes(ubo))]
pub fn derive_glsl_struct(input: TokenStream) -> TokenStream {
    derive(input, Role::Struct)
}

/// Proves, while compiling, that a `#[repr(C)]` struct's own memory is what a shader reads. It
/// packs nothing and adds no code, so ubo-core can be a dev-dependency.
///
/// ```
/// use ubo_core::{MatchesShader, ShaderBlocks};
///
/// #[repr(C)]
/// #[derive(MatchesShader)] // With `#[ubo(shader = "src/sky.wgsl")]`, the compiler checks it.
/// struct Sky { view: [f32; 16], sun: [f32; 3], _pad: u32, steps: u32, _end: [u32; 3] }
///
/// let shader = "struct Sky { view: mat4x4f, sun: vec3f, pad0: u32, steps: u32 }";
/// ShaderBlocks::from_wgsl(shader)?.check::<Sky>()?;
/// # Ok::<(), ubo_core::Error>(())
/// ```
///
/// It finds a block of any kind, or else a struct, by its name. The two may nest differently.
/// Below, a *row* is a scalar, a vector or a stored vector of a matrix, and in Rust an innermost
/// array too. docs/checking.md in the repository has an example of each rule, and what no rule can
/// catch.
///
/// 1. Each scalar of the shader lies on a Rust scalar of the same type. A 32-bit integer serves a
///    `bool`, and a Rust `bool` serves nothing. A `u64` serves an address, or two `u32`s. Narrower
///    integers or `f16`s that together cover an integer serve it.
/// 2. Each Rust scalar is read, but for the last ones in a row of four that starts at a multiple of
///    its size.
/// 3. A Rust row holds whole rows of the shader, or part of one. A flat array of a matrix's size
///    stands for its rows. A math crate's matrix has the member's strides and major axis.
/// 4. A field covers just the member of its name, ignoring case and underscores. If no member has
///    its name, its words must not speak of other members than those under it.
/// 5. Two fields of one struct that hold the same scalars have names that fit better as they stand
///    than if they were swapped, unless both lie in one vector, matrix or array of those.
/// 6. The struct's size is the stride of any array of it, and no less than the API takes for the
///    block. It ends where a run-time array starts, or has an array there, or if the block has
///    nothing else, is one element.
///
/// Padding is left out on both sides. A field is padding if it starts with `_` or has the word
/// `pad`, `padding`, `unused` or `reserved`, unless a member that counts has its name. A member
/// counts if the shader's code uses it. Otherwise one such as `pad0` never does, and one such as
/// `pad_h`, or in a text `_tail`, only if a field has its name.
///
/// The struct is `repr(C)` or `repr(transparent)` unless it has just one field, and may be a tuple
/// struct. A field is a scalar, an array, a type of an enabled math crate, or a struct that derives
/// `MatchesShader`, which then needs no `shader`. It may also be any type that is `AsRef<[S; N]>`
/// and has that size, where `S` has 32 or 64 bits, if it names no parameter of the struct. Padding
/// may have any type.
///
/// | `#[ubo(...)]` | meaning |
/// | --- | --- |
/// | `shader`, and the options that read one | As for [`UniformBlock`](macro@UniformBlock). A `shared` block has no offsets in its text, so check it against the linked program, with `ShaderBlocks::query`. |
/// | `name`, `alias`, `set`, `binding`, `backends`, `crate` | As for `UniformBlock`. |
/// | `push_constant` | The struct is the shader's push constants. Of several such blocks, it has to name one. |
/// | `offset = 64`, with `push_constant` | The struct is the range that is pushed there, and no member outside it is compared. |
/// | `allow_inactive`, on a field | The shader may lack the field, or if it is an array, its last elements. On the struct, that goes for each field at any depth. |
/// | `unchecked`, on a field | Neither the field nor the scalars of the shader that it touches are compared. It may have any type. |
/// | `rename = "uScale"`, on a field | The name that it is compared by. That name also decides whether it is padding. |
/// | `like = [f32; 4]`, on a field | A type of the same size that stands for the field's. |
///
/// With the feature `audit`, `Audit` finds the struct's blocks in a whole folder, with no `shader`.
///
/// Under `#[cfg_attr(test, derive(...))]`, each `ubo(...)` needs `cfg_attr` too. It may sit beside
/// another crate's derive, but not beside `UniformBlock`, `StorageBlock` or `GlslStruct`.
#[proc_macro_derive(MatchesShader, attributes(ubo))]
pub fn derive_matches_shader(input: TokenStream) -> TokenStream {
    matches::derive(&syn::parse_macro_input!(input as syn::DeriveInput)).into()
}

/// Makes a newtype or an enum without fields a member of blocks.
///
/// A newtype is packed as its one field, which must be `Clone`. An enum is a `uint` that holds its
/// discriminant, or an `int` under `#[repr(i32)]`. Reading a number that no variant has is an
/// error.
///
/// ```
/// use ubo_core::{AsGlsl, UniformBlock};
///
/// #[derive(AsGlsl)]
/// struct Meters(f32);
///
/// #[derive(AsGlsl)]
/// enum Fog { Off, Linear = 5 }
///
/// #[derive(UniformBlock)]
/// struct Weather { fog: Fog, visibility: Meters }
///
/// let bytes = Weather { fog: Fog::Linear, visibility: Meters(80.0) }.to_std140();
/// assert_eq!(bytes[..4], 5_u32.to_ne_bytes());
/// ```
#[proc_macro_derive(AsGlsl, attributes(ubo))]
pub fn derive_as_glsl(input: TokenStream) -> TokenStream {
    as_glsl::derive(&syn::parse_macro_input!(input as syn::DeriveInput)).into()
}

fn derive(input: TokenStream, role: Role) -> TokenStream {
    let syntax = syn::parse_macro_input!(input as syn::DeriveInput);
    let mut errors = Errors::default();
    let mut input = Input::new(&syntax, role, &mut errors);
    valid::check(&input, &mut errors);
    let mut output = match errors.first() {
        Some(mistake) => {
            fallback::repair(&mut input);
            fallback::expand(&input, &mistake)
        }
        #[cfg(feature = "reader")]
        None => {
            let checks = shader::compare(&mut input, &mut errors);
            #[cfg(feature = "audit")]
            let checks = register::packed_struct(&input, checks);
            expand::derive(&input, checks)
        }
        #[cfg(not(feature = "reader"))]
        None => expand::derive(&input, expand::ShaderChecks::default()),
    };
    output.extend(errors.into_tokens());
    output.into()
}

#[doc(hidden)]
#[proc_macro]
pub fn field(input: TokenStream) -> TokenStream {
    syn::parse_macro_input!(input with field_path::expand).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn include_blocks(input: TokenStream) -> TokenStream {
    #[cfg(feature = "reader")]
    return syn::parse_macro_input!(input with shader::include_blocks).into();
    #[cfg(not(feature = "reader"))]
    {
        let path = input.into_iter().find_map(|token| syn::parse::<syn::LitStr>(token.into()).ok());
        let message =
            shader_options::language_of(&path.map(|path| path.value()).unwrap_or_default())
                .unwrap_err();
        syn::Error::new(proc_macro2::Span::call_site(), message).into_compile_error().into()
    }
}
