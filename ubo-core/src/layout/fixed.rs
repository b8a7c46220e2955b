//! The trait [`Block`], which uniform and storage blocks share. Its methods pack a struct under the
//! constant layout that it declares, so they need no table of offsets, no shader and no `std`. They
//! only pass the struct's rules on to `pack`.
//!
//! Not every struct has constant offsets that are sure to be right. So each method first evaluates
//! a constant, [`declared_standard`] or [`element_stride`], which panics while compiling for such a
//! struct. Its other uses, as through a driver's `Layout`, still build.

#![forbid(unsafe_code)]

use crate::check::{check_inner_padding, require_agreement};
use crate::error::{Error, or_panic};
use crate::pack::{self, ConstantRules, Derived, DerivedBlock, Destination, type_of};
use ubo_layout::Standard;

/// The standard (std140, std430, scalar or WGSL's) that `T` declares. Called in a constant, it
/// fails the build where constant offsets would give wrong bytes.
#[track_caller]
pub(crate) const fn declared_standard<T: Derived>() -> Standard {
    let () = T::__UBO_FITS;
    let Some(standard) = T::__UBO_OPTIONS.layout.standard() else {
        panic!(
            "under `layout = \"shared\"` or `\"packed\"` only the driver knows the offsets: get \
             the layout from `bind_layout`, and make a storage buffer with `with_layout`. \
             `include_blocks!` gives `shared` to a block with no layout qualifier, as GLSL does"
        );
    };
    // This panics if the block is too large, or has a list with `max = _`.
    standard.rules().block_size(type_of::<T>());
    // With no stated layout the shader may use std140 or std430, so the two must agree.
    if !T::__UBO_STATES_LAYOUT {
        require_agreement(type_of::<T>(), false);
    }
    standard
}

/// The stride of an array of `T`. Called in a constant, it fails the build where a constant stride
/// would give wrong bytes.
#[track_caller]
const fn element_stride<T: Derived>() -> usize {
    assert!(
        !type_of::<T>().has_tail(),
        "this block ends in a run-time array, so it has no constant size and cannot be an element: \
         read one block with `read_fixed`, and write each by itself, or give that array a `max`"
    );
    let standard = declared_standard::<T>();
    if !T::__UBO_STATES_LAYOUT {
        require_agreement(type_of::<T>(), true);
    }
    standard.rules().stride(type_of::<T>())
}

/// Gives back `function`, a pointer to one of `pack`'s functions for a slice of `T`, or fails the
/// build if `T` cannot be an element. Call it in a constant: if that fails, the compiler never sees
/// the function, whose own assertions would add more errors about the same mistake.
pub(super) const fn for_elements<T: Block, F>(function: F) -> F {
    let _ = T::FIXED_STRIDE;
    function
}

/// The length of the array of bytes that `to_std140` or `to_fixed` gives. It is 0 for a struct with
/// `max = _`: a call of those methods fails to compile then, but their signatures must not.
#[track_caller]
pub const fn array_size<T: Derived + DerivedBlock>() -> usize {
    let (ty, rules) = (type_of::<T>(), T::__UboRules::RULES);
    if T::__UBO_OPTIONS.layout.standard().is_some() {
        check_inner_padding(ty, rules);
    }
    if ty.has_open_lists() { 0 } else { rules.block_size(ty) }
}

/// A struct that derives [`UniformBlock`](macro@crate::UniformBlock) or
/// [`StorageBlock`](macro@crate::StorageBlock): the bound for generic code over a
/// [`Layout`](crate::Layout). The struct may borrow, but its type parameters must be `'static`.
/// No other type can implement it.
///
/// Its methods pack under the constant layout that the struct declares: std140, std430, scalar or
/// WGSL's. A call of one fails `cargo build` if the struct:
///
/// - has `layout = "shared"` or `"packed"`, whose offsets only a driver knows;
/// - has a list with `max = _`, whose length only the shader knows;
/// - states no layout, and std140 and std430 put one of its scalars at different offsets.
///
/// ```
/// use ubo_core::{Block, StorageBlock};
///
/// #[derive(Debug, PartialEq, StorageBlock)]
/// #[ubo(layout = "scalar")]
/// struct Points { positions: Vec<[f32; 3]> }
///
/// let points = Points { positions: vec![[1.0; 3]; 2] };
/// let mut bytes = vec![0; points.fixed_size()];
/// points.write_fixed(&mut bytes)?;
/// assert_eq!(bytes, points.to_fixed_vec());
/// assert_eq!((bytes.len(), Points::read_fixed(&bytes)?), (24, points));
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a block",
    label = "not a struct that derives `UniformBlock` or `StorageBlock`",
    note = "derive one of them on your struct. Its type parameters must be `'static`"
)]
pub trait Block: Derived + DerivedBlock {
    /// This struct with every lifetime made `'static`, so that it has a `TypeId`.
    /// [`Layout::lend_as`](crate::Layout::lend_as) turns a layout of that type back into one for
    /// the struct that borrows.
    type Static: Block<Static = Self::Static> + 'static;

    /// The bytes between the elements of an array of this block, as [`Elements`](crate::Elements)
    /// writes it. The block must have a constant size.
    const FIXED_STRIDE: usize = element_stride::<Self>();

    /// The bytes that this value takes. A block with a run-time array ends after the last element's
    /// stride. The exception is `layout = "wgsl"` with a `len_of` count for that array: zeros then
    /// follow, up to the least size that wgpu accepts.
    ///
    /// # Panics
    ///
    /// If a list is longer than its `max`.
    #[inline]
    #[must_use]
    #[track_caller]
    fn fixed_size(&self) -> usize {
        const { declared_standard::<Self>() };
        or_panic(pack::fixed_size::<Self, Self::__UboRules>(self))
    }

    /// Writes the first [`fixed_size`](Self::fixed_size) bytes of `out`, padding as zeros, and
    /// nothing past them. The slice may have any alignment.
    ///
    /// # Errors
    ///
    /// If the slice is too short, or a list is longer than its `max`. Nothing is written then.
    #[inline]
    fn write_fixed(&self, out: &mut [u8]) -> Result<(), Error> {
        const { declared_standard::<Self>() };
        pack::write_fixed::<Self, Self::__UboRules>(self, out)
    }

    /// [`write_fixed`](Self::write_fixed) into any [`Destination`], such as mapped memory. It never
    /// reads the memory. After `Ok`, every one of the block's bytes is initialised.
    ///
    /// ```
    /// use std::mem::MaybeUninit;
    /// use ubo_core::{Block, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Fog { density: f32 }
    ///
    /// let mut mapping = [MaybeUninit::uninit(); 16];
    /// Fog { density: 0.5 }.write_into(&mut mapping)?;
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `out` is too short, or a list is longer than its `max`. Nothing is written then.
    #[inline]
    fn write_into(&self, out: impl Destination) -> Result<(), Error> {
        const { declared_standard::<Self>() };
        pack::write_fixed::<Self, Self::__UboRules>(self, out)
    }

    /// This value's bytes in a new vector.
    ///
    /// # Panics
    ///
    /// If a list is longer than its `max`.
    #[cfg(feature = "std")]
    #[must_use]
    #[track_caller]
    fn to_fixed_vec(&self) -> std::vec::Vec<u8> {
        const { declared_standard::<Self>() };
        or_panic(pack::to_vec::<Self, Self::__UboRules>(self))
    }

    /// Reads a value back. Skipped fields get their `Default`, and a list is cut to its count. A
    /// run-time array gets as many whole elements as the slice holds, not counting the zeros that a
    /// write adds for wgpu (see [`fixed_size`](Self::fixed_size)).
    ///
    /// # Errors
    ///
    /// If the slice is too short, a conversion refuses what it holds, a count does not fit its
    /// list, or a field can only be written.
    #[inline]
    fn read_fixed(bytes: &[u8]) -> Result<Self, Error> {
        const { declared_standard::<Self>() };
        pack::read_fixed::<Self, Self::__UboRules>(bytes)
    }

    /// Reads an array of this block: a value for each [`FIXED_STRIDE`](Self::FIXED_STRIDE). The
    /// last one needs no padding after it.
    ///
    /// ```
    /// use ubo_core::{Block, StorageBlock};
    ///
    /// #[derive(Debug, PartialEq, StorageBlock)]
    /// #[ubo(layout = "std430")]
    /// struct Hit { id: u32 }
    ///
    /// let downloaded = [7_u32, 9].map(u32::to_ne_bytes).concat();
    /// assert_eq!(Hit::FIXED_STRIDE, 4);
    /// assert_eq!(Hit::read_fixed_vec(&downloaded)?, [Hit { id: 7 }, Hit { id: 9 }]);
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the bytes end inside a value, a conversion refuses what they hold, a count does not fit
    /// its list, a field can only be written, or memory runs out.
    #[cfg(feature = "std")]
    fn read_fixed_vec(bytes: &[u8]) -> Result<std::vec::Vec<Self>, Error> {
        let read: fn(&[u8]) -> _ =
            const { for_elements::<Self, _>(pack::read_elements::<Self, Self::__UboRules> as _) };
        read(bytes)
    }
}

#[diagnostic::do_not_recommend]
impl<T> Block for T
where
    T: Derived + DerivedBlock,
    T::__UboStatic: Derived + DerivedBlock<__UboStatic = T::__UboStatic>,
{
    type Static = T::__UboStatic;
}
