//! The macros of [ubo-core](https://docs.rs/ubo-core). Depend on that crate, which re-exports them.
//!
//! The derives only describe a struct: names, types, options, and a visit of each field. Every
//! offset is worked out in ubo-core.

// The three derives that pack a struct run in stages: `attr` parses each option, `ast` puts the
// struct together, `valid` checks options against each other, `shader` compares the struct with the
// files that it names, and `expand` writes the impls. After a mistake, `fallback` writes them
// instead.
//
// The other macros are `matches` (`MatchesShader`), `as_glsl` (`AsGlsl`), `field_path` (`field!`)
// and `shader::include_blocks`. They share `written` (what a type's spelling shows), `once` (tokens
// that may expand in two ways), `names`, `errors`, `shader_options`, and `register` (the list of
// structs for an audit).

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
#[cfg(feature = "audit")]
mod register;
#[cfg(feature = "reader")]
mod shader;
mod shader_options;
mod valid;
mod written;

use proc_macro::TokenStream;

use ast::{DeriveKind, PackedStruct};
use errors::Errors;

/// Makes a struct a shader's uniform block. It needs no `repr`, `Copy`, `Default` or padding.
///
/// ```
/// use ubo_core::{GlslStruct, UniformBlock};
///
/// #[derive(GlslStruct)]
/// struct Light {
///     position: [f32; 3],
///     radius: f32,
/// }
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
/// # Getting the bytes
///
/// Say which layout the shader has, with `layout`, or name the shader, with `shader`. Under a
/// constant layout the struct then has the method `fn to_fixed(&self) -> [u8; N]`, and under std140
/// it has `to_std140` too. Both panic if a list is longer than its `max`.
///
/// ```
/// use ubo_core::UniformBlock;
///
/// // struct Fog { color: vec3f, density: f32 }
/// #[derive(UniformBlock)]
/// #[ubo(layout = "wgsl")]
/// struct Fog {
///     color: [f32; 3],
///     density: f32,
/// }
///
/// let bytes: [u8; 16] = Fog { color: [1.0; 3], density: 0.5 }.to_fixed();
/// assert_eq!(bytes[12..], 0.5_f32.to_ne_bytes());
/// ```
///
/// If the struct states no layout, `to_fixed` could be meant for std140 or for std430, so a call
/// builds only if the two give the same offsets. A struct with type or const parameters has neither
/// method: use those of the trait `Block`.
///
/// # Padding
///
/// Write no padding fields, since ubo adds the padding. A leftover one can push later fields too
/// far. So a field that is named like padding, such as `_pad` or `unused`, is an error if the
/// layout puts a gap before it. If it is a real member, say so with `rename`. A struct that has
/// `shader` is compared with that shader instead.
///
/// # Options
///
/// | `#[ubo(...)]` on the struct | meaning |
/// | --- | --- |
/// | `layout = "std140"`, `"shared"`, `"packed"` | The layout that the shader declares. The default is std140, but in GLSL a block with no qualifier is `shared`. Under `shared` and `packed` the driver picks the offsets, so write through a `Layout`. |
/// | `layout = "wgsl"`, `"std430"`, `"scalar"` | WGSL's layout, and the two that `GL_EXT_scalar_block_layout` allows for a uniform block. Pack with `to_fixed`, or through the trait `Block`. |
/// | `push_constant` | The struct is the shader's push constants or `var<immediate>`, whatever those are called. Its layout is std430 by default. |
/// | `name = "Camera"` | The shader's name for the block; the struct's by default. |
/// | `alias = "Frame"` | One more name that finds the block. It may repeat. |
/// | `instance = "camera"` | The instance name in generated declarations. |
/// | `set = 1`, `binding = 2` | The block's descriptor set (WGSL's group) and binding. They are compared with those in a `shader`, and there they also find a block that has no name. Generated declarations have them. If the struct says `binding = 2`, `bind_layout` also makes the program read the block from point 2. |
/// | `allow_inactive` | A program may lack some fields, or have shorter arrays, as a shader's variants do. `packed` implies it. |
/// | `backends = "primary"` | For WGSL. wgpu's OpenGL back end misreads some blocks, and such a block is an error. This option says that the program never runs on that back end. With `"all"`, a uniform also needs a size that WebGL2 takes: a multiple of 16, up to 16 KiB. |
/// | `rename_all = "camelCase"` | How the shader spells the fields' names. It takes serde's values, except the kebab ones. |
/// | `row_major` | Store all matrices row by row. |
/// | `write_only` | The struct is never read back from bytes. Then `via` needs only `Clone + Into`, a skipped field needs no `Default`, and a list needs no `FromIterator`. |
/// | `shader = "a.frag"` | Compare the struct with that file while compiling. It may repeat. It needs the feature `wgsl` for `.wgsl` and `.wesl`, `spirv` for a SPIR-V module, and otherwise `glsl`. |
/// | `crate = "path"` | Where ubo-core is, if it is renamed or re-exported. |
///
/// A path starts at your Cargo.toml, or with an environment variable, as in `"$OUT_DIR/sky.spv"`.
///
/// | to read a `shader` | meaning |
/// | --- | --- |
/// | `defines(N = 4, FOG)` | The macros that your program defines when it compiles the shader. Each value is the shader's text, not a Rust constant. |
/// | `undefined(FOG)` | The macros that your program does not define. If an `#ifdef FOG` can change the block, `FOG` must be here or in `defines`. |
/// | `include_dirs("lib")` | Where includes and imports are looked for. |
/// | `prelude("common.wgsl")` | Files that your program puts before the shader. |
/// | `packages(render = "../render/src")` | The folder of each other WESL package. |
/// | `c_preprocessor` | The `#if` and `#define` in a WGSL file mean what they do in C. Without this option or an `#include`, the file could be naga_oil's too, and a block that the two would lay out differently is an error. |
/// | `vulkan` | The GLSL is for Vulkan, where a block with no layout qualifier is std140, or std430 for `buffer`. |
/// | `specialize(N = 8)` | The values of specialization constants, which arrays' lengths may depend on. |
/// | `compiled_from = "hlsl"` | The language that a SPIR-V module came from, which decides what its matrices mean: `"hlsl"`, `"slang"` or `"glsl"`. |
///
/// | `#[ubo(...)]` on a field | meaning |
/// | --- | --- |
/// | `rename = "uScale"` | The member's name in the shader. |
/// | `skip` | The field is not in the block, and is read back as its `Default`. A `PhantomData` is skipped with no option. |
/// | `array`, `array = 2` | `[f32; 3]` is a `float[3]`, and not a `vec3`. With a number, that many of the outer levels are arrays. |
/// | `max = 8` | A `Vec`, a slice or the like is an array of that length. Unused elements are zeros. With `max = _`, the length is the shader's. |
/// | `len_of = lights` | On a `u32` or `i32`: that list's length is written in place of this field's value. |
/// | `via = [f32; 3]` | Convert with `Clone + Into`, and back with `TryInto`. |
/// | `via = u32, with = pack` | Convert one way, with a function or closure that takes a reference to the field. |
/// | `each` | Beside `via`: convert each element of an array or a list. |
/// | `narrow` | `i8`, `u8`, `i16` and `u16` are the shader's 8-bit and 16-bit types. |
/// | `size = 16` | WGSL's `@size`. There, `align` is `@align`. |
/// | `row_major`, `column_major` | How the block stores the field's matrices. The Rust value is still indexed by column. |
/// | `offset = 64`, `align = 32` | As GLSL's `layout(offset = 64)` and `layout(align = 32)`. |
#[proc_macro_derive(UniformBlock, attributes(ubo))]
pub fn derive_uniform_block(input: TokenStream) -> TokenStream {
    derive(input, DeriveKind::Uniform)
}

/// Makes a struct a shader's storage block: GLSL's `buffer`, or WGSL's `var<storage>`. Its last
/// field may be an array of run-time length: a `Vec<T>`, a `&[T]` or a `Box<[T]>`.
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
/// let instances = Instances { count: 0, models: &[[[0.0; 4]; 4]; 2] };
/// assert_eq!(instances.std430_size(), 16 + 2 * 64);
/// ```
///
/// It takes the options of [`UniformBlock`](macro@UniformBlock), and any of those layouts. The
/// default is `"std430"`, but in OpenGL a `buffer` block with no qualifier is `shared`.
#[proc_macro_derive(StorageBlock, attributes(ubo))]
pub fn derive_storage_block(input: TokenStream) -> TokenStream {
    derive(input, DeriveKind::Storage)
}

/// Makes a struct a GLSL struct, for use in uniform and storage blocks alike.
///
/// ```
/// use ubo_core::{GlslStruct, UniformBlock};
///
/// #[derive(GlslStruct)]
/// struct Light {
///     position: [f32; 3],
///     radius: f32,
/// }
///
/// #[derive(UniformBlock)]
/// struct Scene {
///     sun: Light,
///     lamps: [Light; 4],
/// }
///
/// assert_eq!(Scene::STD140_SIZE, 5 * 16);
/// ```
///
/// Of the options of [`UniformBlock`](macro@UniformBlock), the struct takes `name`, `alias`,
/// `rename_all`, `write_only`, `crate`, and `shader` with the options that read one. Its fields
/// take all of the fields' options but `offset` and `align`. With `shader`, the shader must have a
/// struct of this name, whose members have the names, types and order of these fields.
#[proc_macro_derive(GlslStruct, attributes(ubo))]
pub fn derive_glsl_struct(input: TokenStream) -> TokenStream {
    derive(input, DeriveKind::Struct)
}

/// Proves, while compiling, that a `#[repr(C)]` struct's own memory is what a shader reads. It
/// packs nothing and adds no code, so ubo-core can be a dev-dependency.
///
/// ```
/// use ubo_core::{MatchesShader, ShaderBlocks};
///
/// #[repr(C)]
/// #[derive(MatchesShader)] // With `#[ubo(shader = "src/sky.wgsl")]`, the compiler checks it.
/// struct Sky {
///     view: [f32; 16],
///     sun: [f32; 3],
///     _pad: u32,
///     steps: u32,
///     _end: [u32; 3],
/// }
///
/// let shader = "struct Sky { view: mat4x4f, sun: vec3f, pad0: u32, steps: u32 }";
/// ShaderBlocks::from_wgsl(shader)?.check::<Sky>()?;
/// # Ok::<(), ubo_core::Error>(())
/// ```
///
/// The struct's name finds a block of any kind, or else a struct of the shader.
///
/// # The rules
///
/// The two sides need not be spelled alike, and may nest differently: `[f32; 16]` serves a `mat4`.
/// docs/checking.md in the repository has an example of each rule, and lists what no rule can
/// catch.
///
/// 1. **The shader reads only your fields.** Each scalar of the shader lies on a Rust scalar of the
///    same type. There are three exceptions. A 32-bit integer serves a `bool`, whereas Rust's
///    `bool` serves nothing. A `u64` serves an address, or two `u32`s. Narrower integers or `f16`s
///    serve an integer that they cover together, as `[u8; 4]` does a `uint`.
/// 2. **The shader reads all of your fields.** Only the last scalars of a vector or an array of
///    four may go unread, so `[f32; 4]` serves a `vec3`. The four must start at a multiple of their
///    size.
/// 3. **Vectors and columns are not cut across.** A Rust vector, or an innermost array, holds whole
///    vectors of the shader or lies inside one. A flat array of a matrix's size stands for the
///    matrix's stored vectors. A math crate's matrix must have the member's strides and major axis.
/// 4. **A name belongs with its member.** A field covers just the member of its name, ignoring case
///    and underscores. If no member has its name, its words must not speak of other members than
///    those that it lies on.
/// 5. **Two fields of one type are told apart.** If two fields of a struct hold the same scalars,
///    their names must fit the members better as they stand than if they were swapped. This is not
///    asked if both lie in one vector, one matrix, or one array of those.
/// 6. **The struct has the right size.** It is no smaller than the buffer that the API demands for
///    the block. If the shader has an array of the struct, its size is that array's stride. If the
///    block ends in a run-time array, the struct ends where that starts, or has an array there. If
///    the block is nothing but that array, the struct may be one element.
///
/// # Padding
///
/// Padding is left out on both sides. A field is padding if its name starts with `_`, or has the
/// word `pad`, `padding`, `unused` or `reserved`. But a field that has the name of a real member is
/// never padding.
///
/// A member is real if the shader's code uses it. Otherwise one such as `pad0` is padding, and one
/// such as `pad_h` is padding unless a field has its name. `_tail` counts as `pad_h` does in GLSL
/// and WGSL, and is always real in SPIR-V or a driver's table.
///
/// # Types
///
/// The struct must be `repr(C)` or `repr(transparent)`, unless it has just one field. It may be a
/// tuple struct. A field may be:
///
/// - a scalar, an array, or a type of a math crate whose feature is on;
/// - a struct that derives `MatchesShader`, which then needs no `shader` of its own;
/// - any type that is `AsRef<[S; N]>` and has that array's size, where `S` has 32 or 64 bits, as
///   long as the type names no parameter of the struct;
/// - any type at all, if it is padding.
///
/// # Options
///
/// | `#[ubo(...)]` | meaning |
/// | --- | --- |
/// | `shader`, and the options that read one | As for [`UniformBlock`](macro@UniformBlock). A `shared` block has no offsets in its text, so check it against the linked program, with `ShaderBlocks::query`. |
/// | `name`, `alias`, `set`, `binding`, `backends`, `crate` | As for `UniformBlock`. |
/// | `push_constant` | The struct is the shader's push constants. If the shader has several such blocks, the struct's name has to find one. |
/// | `offset = 64`, with `push_constant` | The struct is the range of push constants that starts at that offset. No member outside the range is compared. |
/// | `allow_inactive`, on a field | The shader may lack the field, or if it is an array, its last elements. On the struct, that goes for each field at any depth. |
/// | `unchecked`, on a field | Neither the field nor the scalars of the shader that it touches are compared. It may have any type. |
/// | `rename = "uScale"`, on a field | The name that it is compared by. That name also decides whether it is padding. |
/// | `like = [f32; 4]`, on a field | A type of the same size that stands for the field's. |
///
/// With the feature `audit`, `Audit` finds the struct's blocks in a whole folder, with no `shader`.
///
/// Under `#[cfg_attr(test, derive(...))]`, each `ubo(...)` needs `cfg_attr` too. This derive may
/// sit beside another crate's, but not beside `UniformBlock`, `StorageBlock` or `GlslStruct`.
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
/// enum Fog {
///     Off,
///     Linear = 5,
/// }
///
/// #[derive(UniformBlock)]
/// struct Weather {
///     fog: Fog,
///     visibility: Meters,
/// }
///
/// let bytes = Weather { fog: Fog::Linear, visibility: Meters(80.0) }.to_std140();
/// assert_eq!(bytes[..4], 5_u32.to_ne_bytes());
/// ```
#[proc_macro_derive(AsGlsl, attributes(ubo))]
pub fn derive_as_glsl(input: TokenStream) -> TokenStream {
    as_glsl::derive(&syn::parse_macro_input!(input as syn::DeriveInput)).into()
}

/// Runs the stages of a derive that packs a struct.
fn derive(input: TokenStream, kind: DeriveKind) -> TokenStream {
    let syntax = syn::parse_macro_input!(input as syn::DeriveInput);
    let mut errors = Errors::default();
    let mut input = PackedStruct::new(&syntax, kind, &mut errors);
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

/// What ubo-core's `field!` expands to.
#[doc(hidden)]
#[proc_macro]
pub fn field(input: TokenStream) -> TokenStream {
    syn::parse_macro_input!(input with field_path::expand).into()
}

/// What ubo-core's `include_blocks!` expands to.
#[doc(hidden)]
#[proc_macro]
pub fn include_blocks(input: TokenStream) -> TokenStream {
    #[cfg(feature = "reader")]
    return syn::parse_macro_input!(input with shader::include_blocks).into();
    #[cfg(not(feature = "reader"))]
    {
        // With no reader, all that is left is to say which feature the first file needs.
        let path = input.into_iter().find_map(|token| syn::parse::<syn::LitStr>(token.into()).ok());
        let message =
            shader_options::language_of(&path.map(|path| path.value()).unwrap_or_default())
                .unwrap_err();
        syn::Error::new(proc_macro2::Span::call_site(), message).into_compile_error().into()
    }
}
