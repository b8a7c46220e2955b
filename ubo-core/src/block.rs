//! The traits that the derives implement.

use crate::describe::Type;
use crate::error::Error;
use crate::pack::{self, Pack};
use crate::plan::{Std140Mode, Std430Mode};
use crate::rules::Rules;
#[cfg(feature = "std")]
use crate::{GlContext, Layout};

/// A struct with one of the three derives.
#[diagnostic::on_unimplemented(
    message = "`field!` cannot enter `{Self}`",
    label = "not a struct that derives `UniformBlock`, `StorageBlock` or `GlslStruct`",
    note = "math types and converted types are set as a whole: end the path here"
)]
pub trait Struct: Pack<<Self as Struct>::__UboAs> {
    #[doc(hidden)]
    type __UboAs;
    #[doc(hidden)]
    const __UBO_OPTIONS: Options = Options::DEFAULT;
    /// Fails to evaluate where std140 offsets are known to be wrong for one of the shaders.
    #[doc(hidden)]
    const __UBO_STD140_FITS: () = ();
}

pub(crate) const fn type_of<T: Struct>() -> &'static Type {
    <T as Pack<T::__UboAs>>::__UBO_TYPE
}

#[track_caller]
const fn std140_size<T: Struct>() -> usize {
    assert!(
        T::__UBO_OPTIONS.driver_layout.is_none(),
        "under `layout = \"shared\"` or `\"packed\"` only the driver knows the size: \
         call `bind_layout(&gl, program)`, then `size()`"
    );
    Rules::STD140.block_size(type_of::<T>())
}

/// A block's `#[ubo(...)]` options.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// `shared` or `packed`; `None` for std140 and std430.
    pub driver_layout: Option<&'static str>,
    /// The instance name.
    pub instance: Option<&'static str>,
    /// The binding point.
    pub binding: Option<u32>,
    /// Whether a program may lack parts of the block.
    pub allow_inactive: bool,
}

impl Options {
    const DEFAULT: Options =
        Options { driver_layout: None, instance: None, binding: None, allow_inactive: false };
}

/// Marks a [`UniformBlock`] whose shader says `layout(std140)`, so that its offsets are constants.
///
/// The derive implements it unless `layout` is `"shared"` or `"packed"`. Generic code that calls
/// the std140 methods bounds on this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a std140 uniform block",
    label = "this needs std140",
    note = "under `layout = \"shared\"` or `\"packed\"` only the driver knows the offsets: call `bind_layout(&gl, program)`, and write with the `Layout` that it returns"
)]
pub trait Std140: UniformBlock {}

/// A struct that mirrors a GLSL uniform block. [Derive it](macro@crate::UniformBlock).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a uniform block",
    note = "add `#[derive(UniformBlock)]` to it"
)]
pub trait UniformBlock: Struct {
    /// The block's size under std140: a multiple of 16.
    const STD140_SIZE: usize = std140_size::<Self>();

    /// Writes the first [`STD140_SIZE`](Self::STD140_SIZE) bytes of `out`, padding as zeros, and
    /// nothing past them. The slice may have any alignment.
    ///
    /// # Errors
    ///
    /// If the slice is too short. Nothing is written then.
    #[inline]
    fn write_std140(&self, out: &mut [u8]) -> Result<(), Error>
    where
        Self: Std140,
    {
        let () = Self::__UBO_STD140_FITS;
        pack::write_fixed::<Self, Self::__UboAs, Std140Mode>(self, out)
    }

    /// The std140 bytes in a new vector. A struct with no type or const parameters also has
    /// `to_std140()`, which returns an array.
    #[cfg(feature = "std")]
    fn to_std140_vec(&self) -> std::vec::Vec<u8>
    where
        Self: Std140,
    {
        let mut bytes = std::vec![0; Self::STD140_SIZE];
        self.write_std140(&mut bytes).expect("the vector has the block's size");
        bytes
    }

    /// Reads a value back from std140 bytes. Skipped fields get their `Default`.
    ///
    /// # Errors
    ///
    /// If the slice is too short, or a conversion refuses what it holds.
    fn read_std140(bytes: &[u8]) -> Result<Self, Error>
    where
        Self: Std140,
    {
        let () = Self::__UBO_STD140_FITS;
        pack::read_fixed::<Self, Self::__UboAs, Std140Mode>(bytes)
    }

    /// Asks the driver where `program` keeps each member of this block, under any layout.
    /// After a shader reload, call it again.
    ///
    /// # Errors
    ///
    /// [`BlockNotFound`](crate::ErrorKind::BlockNotFound) if the program has no such block,
    /// [`Mismatch`](crate::ErrorKind::Mismatch), listing every difference, if it has another shape,
    /// and [`InvalidProgram`](crate::ErrorKind::InvalidProgram) if it is not linked.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    #[cfg(feature = "std")]
    unsafe fn bind_layout<G: GlContext>(
        gl: &G,
        program: G::Program,
    ) -> Result<Layout<Self>, Error> {
        // SAFETY: the caller's promise.
        unsafe { Self::bind_layout_named(gl, program, type_of::<Self>().name()) }
    }

    /// [`bind_layout`](Self::bind_layout) for a block of another name, or for an element of an
    /// array of blocks, such as `"Lights[1]"`.
    ///
    /// # Errors
    ///
    /// As for `bind_layout`.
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
        // SAFETY: the caller's promise.
        unsafe { Layout::query(gl, program, name) }
    }

    /// Checks that [`write_std140`](Self::write_std140) is right for `program`.
    ///
    /// # Errors
    ///
    /// As for [`bind_layout`](Self::bind_layout), and a mismatch if an offset, a stride or a major
    /// axis is not std140's.
    ///
    /// # Safety
    ///
    /// The context is current, and `program` is its own.
    #[cfg(feature = "std")]
    unsafe fn check_std140<G: GlContext>(gl: &G, program: G::Program) -> Result<(), Error>
    where
        Self: Std140,
    {
        // SAFETY: the caller's promise.
        Layout::<Self>::std140().serves(&unsafe { Self::bind_layout(gl, program) }?)
    }
}

/// A struct that mirrors a GLSL `buffer` block with `layout(std430)`.
/// [Derive it](macro@crate::StorageBlock).
///
/// glow cannot query a storage block's members, so only `#[ubo(shader = "...")]` checks that the
/// shader agrees, and that it says `std430`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a storage block",
    note = "add `#[derive(StorageBlock)]` to it"
)]
pub trait StorageBlock: Struct {
    /// The bytes that this value takes. A `Vec` ends the block at its last stride; without one, the
    /// size is rounded up to the block's alignment.
    #[inline]
    fn std430_size(&self) -> usize {
        pack::fixed_size::<Self, Self::__UboAs, Std430Mode>(self)
    }

    /// Writes the first [`std430_size`](Self::std430_size) bytes of `out`, padding as zeros, and
    /// nothing past them. The slice may have any alignment.
    ///
    /// # Errors
    ///
    /// If the slice is too short. Nothing is written then.
    #[inline]
    fn write_std430(&self, out: &mut [u8]) -> Result<(), Error> {
        pack::write_fixed::<Self, Self::__UboAs, Std430Mode>(self, out)
    }

    /// Reads a value back. A `Vec` gets as many whole elements as the slice holds, like GLSL's
    /// `length()`.
    ///
    /// # Errors
    ///
    /// If the slice is too short for the other members, or a conversion refuses what it holds.
    fn read_std430(bytes: &[u8]) -> Result<Self, Error> {
        pack::read_fixed::<Self, Self::__UboAs, Std430Mode>(bytes)
    }
}
