//! The traits [`UniformBlock`], [`StorageBlock`] and [`Std140`], through which users pack a struct
//! or ask a program for its layout.
//!
//! A derive writes no method of these. It implements the hidden trait `Derived`, which describes
//! the struct, and every method here is a default that is built on that description.
//!
//! The std140 and std430 methods use constant offsets, so they refuse to compile where those would
//! be wrong. One reason is that the struct has another `layout`. The other is that a shader which
//! the struct names has other offsets: the constant `__UBO_FITS` fails to evaluate then, and
//! `let () = Self::__UBO_FITS;` makes the compiler evaluate it.

use crate::error::{Error, or_panic};
#[cfg(feature = "std")]
use crate::gl::GlContext;
#[cfg(feature = "std")]
use crate::layout::Layout;
use crate::pack::{self, Derived, type_of};
use ubo_layout::{BlockKind, Qualifier, Rules};

/// The value of `STD140_SIZE`. It panics, and so fails to compile, if the block has no such size.
#[track_caller]
const fn std140_size<T: Derived>() -> usize {
    assert!(
        T::__UBO_OPTIONS.layout.standard().is_some(),
        "under `layout = \"shared\"` or `\"packed\"` only the driver knows the size: \
         call `bind_layout(&gl, program)`, then `size()`. \
         `include_blocks!` gives `shared` to a block with no layout qualifier, as GLSL does"
    );
    assert!(
        !type_of::<T>().is_push_constant()
            && (matches!(T::__UBO_OPTIONS.layout, Qualifier::Std140)
                || matches!(T::__UBO_OPTIONS.kind, BlockKind::Storage)),
        "this block is no std140 uniform block, so it has no std140 size: call `fixed_size`, or \
         `to_fixed`"
    );
    Rules::STD140.block_size(type_of::<T>())
}

/// Fails to compile where the std430 methods would give wrong bytes.
#[track_caller]
const fn require_std430<T: Derived>() {
    let () = T::__UBO_FITS;
    match (T::__UBO_OPTIONS.kind, T::__UBO_OPTIONS.layout) {
        (BlockKind::Uniform, _) | (_, Qualifier::Std430) => {}
        (_, Qualifier::Std140) => panic!(
            "this storage block is std140, so its std430 bytes are wrong for the shader: \
             write and read it with `Layout::fixed()`"
        ),
        (_, Qualifier::Scalar | Qualifier::Wgsl) => panic!(
            "this storage block is not std430, so its std430 bytes may be wrong for the shader: \
     import the trait `Block`, and call `fixed_size`, `write_fixed` and `read_fixed`"
        ),
        (_, Qualifier::Shared | Qualifier::Packed) => panic!(
            "under `layout = \"shared\"` or `\"packed\"` only the driver knows the offsets: \
             call `bind_layout(&raw_gl, program)`, and use the `Layout` that it returns. \
             `include_blocks!` gives `shared` to a block with no layout qualifier, as GLSL does"
        ),
    }
}

/// Marks a [`UniformBlock`] whose shader says `layout(std140)`, so that its offsets are constants.
///
/// The derive implements it unless the struct has another `layout`, or `push_constant`; do not
/// implement it by hand. Generic code needs it as a bound to call the std140 methods.
///
/// ```
/// fn bytes<T: ubo_core::Std140>(block: &T) -> Vec<u8> {
///     block.to_std140_vec()
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a std140 uniform block",
    label = "this needs std140",
    note = "under `layout = \"shared\"` or `\"packed\"` only the driver knows the offsets: call \
            `bind_layout(&gl, program)`, and write with the `Layout` that it returns",
    note = "`include_blocks!` gives `shared` to a block with no layout qualifier, as GLSL does",
    note = "under `\"wgsl\"`, `\"std430\"` or `\"scalar\"`, and with `push_constant`, call \
            `to_fixed`, or the methods of the trait `Block`"
)]
pub trait Std140: UniformBlock {}

/// Declares the methods that both kinds of block have. The arguments only fill in their docs:
///
/// - `$derive` is the derive, and `$keyword` is GLSL's word for such a block;
/// - `$context` and `$program` are the types of a context that can ask about it, and of a program;
/// - `$limit` is a paragraph on where `bind_layout` works.
macro_rules! block_methods {
    ($derive:ident, $keyword:literal, $context:literal, $program:literal, $limit:literal) => {
        /// Asks the driver where `program` keeps each member of this block, under any layout.
        /// Call it once after linking, and again after a shader reload.
        ///
        /// If the struct says `binding = 2`, this also has the block read from binding point 2, as
        /// `attach` would. That needs the block to be at point 0, where every block starts, or at 2
        /// already. If the shader has chosen any other point, that is a mismatch.
        ///
        #[doc = $limit]
        ///
        /// ```
        #[doc = concat!("use ubo_core::{Error, ", stringify!($derive), "};")]
        ///
        #[doc = concat!("#[derive(", stringify!($derive), ")]")]
        /// #[ubo(layout = "shared")]
        #[doc = concat!("struct Fog { density: f32 } // ", $keyword, " Fog { float density; };")]
        ///
        #[doc = concat!("unsafe fn pack(gl: &", $context, ", program: ", $program, ")")]
        ///     -> Result<Vec<u8>, Error>
        /// {
        ///     let layout = unsafe { Fog::bind_layout(gl, program) }?;
        ///     let mut bytes = vec![0; layout.size()];
        ///     layout.write(&Fog { density: 0.5 }, &mut bytes)?;
        ///     Ok(bytes)
        /// }
        /// ```
        ///
        /// # Errors
        ///
        /// [`BlockNotFound`](crate::ErrorKind::BlockNotFound) if the program has no such block,
        /// [`Mismatch`](crate::ErrorKind::Mismatch), listing every difference, if it has another
        /// shape, [`InvalidProgram`](crate::ErrorKind::InvalidProgram) if it is not linked, and
        /// [`Unsupported`](crate::ErrorKind::Unsupported) if it is from SPIR-V, which has no names.
        ///
        /// # Safety
        ///
        /// The context is current, and `program` is its own.
        #[cfg(feature = "std")]
        unsafe fn bind_layout<G: GlContext>(
            gl: &G,
            program: G::Program,
        ) -> Result<Layout<Self>, Error> {
            // SAFETY: the caller promises that the context is current and owns the program.
            unsafe { Layout::query(gl, program, None) }
        }

        /// [`bind_layout`](Self::bind_layout) for a block of another name, or for an element of an
        /// array of blocks, such as `"Lights[1]"`. It leaves bindings alone.
        ///
        /// ```
        #[doc = concat!("use ubo_core::{Error, Layout, ", stringify!($derive), "};")]
        ///
        #[doc = concat!("#[derive(", stringify!($derive), ")]")]
        /// #[ubo(layout = "shared")]
        #[doc = concat!("struct Fog { density: f32 } // ", $keyword, " Haze { float density; };")]
        ///
        #[doc = concat!("unsafe fn haze(gl: &", $context, ", program: ", $program, ")")]
        ///     -> Result<Layout<Fog>, Error>
        /// {
        ///     unsafe { Fog::bind_layout_named(gl, program, "Haze") }
        /// }
        /// ```
        ///
        /// # Errors
        ///
        /// Those of [`bind_layout`](Self::bind_layout).
        ///
        /// # Safety
        ///
        /// The context is current, and `program` is its own.
        #[cfg(feature = "std")]
        unsafe fn bind_layout_named<G: GlContext>(
            gl: &G,
            program: G::Program,
            name: &str,
        ) -> Result<Layout<Self>, Error> {
            // SAFETY: the caller promises that the context is current and owns the program.
            unsafe { Layout::query(gl, program, Some(name)) }
        }

        /// Checks this struct against the text that goes to `glShaderSource`, with no GL. It suits
        /// a test over every variant of a shader. Needs the feature `glsl`.
        ///
        /// Under a constant layout it passes only if the struct's constant bytes are right for the
        /// text. Under `shared` or `packed` it passes if `bind_layout` would. Bindings are not
        /// compared.
        ///
        /// ```
        #[doc = concat!("use ubo_core::", stringify!($derive), ";")]
        ///
        #[doc = concat!("#[derive(", stringify!($derive), ")]")]
        /// #[ubo(layout = "std140")]
        /// struct Fog { color: [f32; 3], density: f32 }
        ///
        #[doc = concat!("let start = \"layout(std140) ", $keyword, " Fog\";")]
        /// let check = |members| Fog::check_source(&format!("{start} {{ {members} }};"));
        /// check("vec3 color; float density;")?;
        /// assert!(check("float density; vec3 color;").is_err());
        /// # Ok::<(), ubo_core::Error>(())
        /// ```
        ///
        /// # Errors
        ///
        /// [`BlockNotFound`](crate::ErrorKind::BlockNotFound), a
        /// [`Mismatch`](crate::ErrorKind::Mismatch) with line numbers, or
        /// [`InvalidSource`](crate::ErrorKind::InvalidSource) if the text cannot be read, or if
        /// the block depends on a macro whose value the text does not settle. It opens no file, so
        /// `#include "x"` is such an error.
        #[cfg(all(feature = "std", feature = "glsl"))]
        fn check_source(source: &str) -> Result<(), Error> {
            crate::shaders::ShaderBlocks::from_glsl(source)?.check::<Self>()
        }
    };
}

/// A struct that mirrors a GLSL uniform block. [Derive](macro@crate::UniformBlock) this trait, and
/// do not implement it by hand: its hidden items may change with any release.
///
/// If the shader says `layout(std140)`, the std140 methods pack the struct with no GL. Under any
/// layout, `bind_layout` asks the driver for the offsets.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a uniform block",
    note = "add `#[derive(UniformBlock)]` to your struct. A block has named members, so wrap a \
            bare value, such as a matrix or a `Vec`, in a struct with one field"
)]
pub trait UniformBlock: Derived {
    /// The block's size under std140: a multiple of 16.
    const STD140_SIZE: usize = std140_size::<Self>();

    /// Writes the first [`STD140_SIZE`](Self::STD140_SIZE) bytes of `out`, padding as zeros, and
    /// nothing past them. The slice may have any alignment. The shader must say `layout(std140)`.
    ///
    /// ```
    /// use ubo_core::UniformBlock;
    ///
    /// #[derive(Debug, PartialEq, UniformBlock)]
    /// struct Fog { density: f32, color: [f32; 3] }
    ///
    /// let (fog, mut bytes) = (Fog { density: 0.5, color: [1.0; 3] }, [0; Fog::STD140_SIZE]);
    /// fog.write_std140(&mut bytes)?;
    /// assert_eq!(bytes[16..20], 1.0_f32.to_ne_bytes());
    /// assert_eq!(Fog::read_std140(&bytes)?, fog);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the slice is too short, or a list is longer than its `max`. Nothing is written then.
    #[inline]
    fn write_std140(&self, out: &mut [u8]) -> Result<(), Error>
    where
        Self: Std140,
    {
        let () = Self::__UBO_FITS;
        pack::write_fixed::<Self, pack::Std140Rules>(self, out)
    }

    /// The std140 bytes in a new vector. A struct with no type or const parameters also has
    /// `to_std140()`, which returns an array.
    ///
    /// ```
    /// use ubo_core::UniformBlock;
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32, color: [f32; 3] }
    ///
    /// let fog = Fog { density: 0.5, color: [1.0; 3] };
    /// assert_eq!(fog.to_std140_vec(), fog.to_std140());
    /// ```
    ///
    /// # Panics
    ///
    /// If a list is longer than its `max`.
    #[cfg(feature = "std")]
    #[track_caller]
    fn to_std140_vec(&self) -> std::vec::Vec<u8>
    where
        Self: Std140,
    {
        let () = Self::__UBO_FITS;
        or_panic(pack::to_vec::<Self, pack::Std140Rules>(self))
    }

    /// Reads a value back from std140 bytes. Skipped fields get their `Default`, and a list is cut
    /// to its count. See the example of [`write_std140`](Self::write_std140).
    ///
    /// # Errors
    ///
    /// If the slice is too short, a conversion refuses what it holds, a count does not fit its
    /// list, or a field can only be written.
    #[inline]
    fn read_std140(bytes: &[u8]) -> Result<Self, Error>
    where
        Self: Std140,
    {
        let () = Self::__UBO_FITS;
        pack::read_fixed::<Self, pack::Std140Rules>(bytes)
    }

    block_methods!(
        UniformBlock,
        "uniform",
        "glow::Context",
        "glow::Program",
        "This works on WebGL2 too, where the offsets are the browser's own answers."
    );

    /// Checks that [`write_std140`](Self::write_std140) is right for `program`.
    ///
    /// ```
    /// use ubo_core::{Error, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32, color: [f32; 3] }
    ///
    /// /// Call this once after linking. It fails if the shader's block is not what Rust writes.
    /// unsafe fn check(gl: &glow::Context, program: glow::Program) -> Result<(), Error> {
    ///     unsafe { Fog::check_std140(gl, program) }
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`bind_layout`](Self::bind_layout), and a mismatch if an offset, a stride or a
    /// major axis is not std140's.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    #[cfg(feature = "std")]
    unsafe fn check_std140<G: GlContext>(gl: &G, program: G::Program) -> Result<(), Error>
    where
        Self: Std140,
    {
        // SAFETY: the caller promises that the context is current and owns the program.
        unsafe { Layout::<Self>::std140().check(gl, program) }
    }
}

/// A struct that mirrors a GLSL `buffer` block. [Derive](macro@crate::StorageBlock) this trait, and
/// do not implement it by hand: its hidden items may change with any release.
///
/// The std430 methods are for a shader that says `layout(std430)`. If the struct has another
/// `layout`, they fail `cargo build`; use a [`Layout`](crate::Layout) then.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a storage block",
    note = "add `#[derive(StorageBlock)]` to your struct. A block has named members, so wrap a \
            bare value, such as a `Vec` or a matrix, in a struct with one field"
)]
pub trait StorageBlock: Derived {
    /// The bytes that this value takes. A run-time array ends the block at its last stride; without
    /// one, the size is rounded up to the block's alignment.
    ///
    /// # Panics
    ///
    /// If a list is longer than its `max`.
    #[inline]
    #[track_caller]
    fn std430_size(&self) -> usize {
        const { require_std430::<Self>() };
        or_panic(pack::fixed_size::<Self, pack::Std430Rules>(self))
    }

    /// Writes the first [`std430_size`](Self::std430_size) bytes of `out`, padding as zeros, and
    /// nothing past them. The slice may have any alignment.
    ///
    /// ```
    /// use ubo_core::StorageBlock;
    ///
    /// #[derive(Debug, PartialEq, StorageBlock)]
    /// struct Samples { rate: u32, values: Vec<f32> }
    ///
    /// let samples = Samples { rate: 60, values: vec![0.5; 3] };
    /// let mut bytes = vec![0; samples.std430_size()];
    /// samples.write_std430(&mut bytes)?;
    /// assert_eq!((bytes.len(), Samples::read_std430(&bytes)?), (16, samples));
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the slice is too short, or a list is longer than its `max`. Nothing is written then.
    #[inline]
    fn write_std430(&self, out: &mut [u8]) -> Result<(), Error> {
        const { require_std430::<Self>() };
        pack::write_fixed::<Self, pack::Std430Rules>(self, out)
    }

    /// Reads a value back. A run-time array gets as many whole elements as the slice holds, like
    /// GLSL's `length()`. See the example of [`write_std430`](Self::write_std430).
    ///
    /// # Errors
    ///
    /// If the slice is too short for the other members, a conversion refuses what it holds, a count
    /// does not fit its list, or a field can only be written.
    #[inline]
    fn read_std430(bytes: &[u8]) -> Result<Self, Error> {
        const { require_std430::<Self>() };
        pack::read_fixed::<Self, pack::Std430Rules>(bytes)
    }

    block_methods!(
        StorageBlock,
        "buffer",
        "ubo_core::RawGl",
        "u32",
        "glow cannot ask about storage blocks, so with its context this is `Unsupported`. Pass a \
         `RawGl`, or use `Layout::from_source`."
    );
}
