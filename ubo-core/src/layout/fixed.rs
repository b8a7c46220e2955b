//! What both kinds of block have, for generic code and under any constant layout.

#![forbid(unsafe_code)]

use crate::check::{check_inner_padding, require_agreement};
use crate::error::{Error, or_panic};
use crate::pack::{self, ConstantRules, Derived, DerivedBlock, Destination, type_of};
use ubo_layout::Standard;

/// The standard that `T` declares. It fails to compile where constant offsets would give wrong
/// bytes.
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
    standard.rules().block_size(type_of::<T>());
    if !T::__UBO_STATES_LAYOUT {
        require_agreement(type_of::<T>(), false);
    }
    standard
}

/// The stride of an array of `T`. It fails to compile where that would give wrong bytes.
#[track_caller]
const fn element_stride<T: Derived>() -> usize {
    assert!(
        !type_of::<T>().has_tail(),
        "this block ends in a run-time array, so it has no constant size and cannot be an element: \
         give that array a `max`, or write each block by itself"
    );
    let standard = declared_standard::<T>();
    if !T::__UBO_STATES_LAYOUT {
        require_agreement(type_of::<T>(), true);
    }
    standard.rules().stride(type_of::<T>())
}

/// The length of the array that `to_std140` or `to_fixed` gives. With `max = _`, a call of those
/// fails to compile, but their signatures must not.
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
/// WGSL's. Under `shared` or `packed`, and with `max = _`, they fail `cargo build`. So they do if
/// the struct states no layout, and std140 and std430 put one of its scalars at different offsets.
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
/// assert_eq!((bytes.len(), Points::read_fixed(&bytes)?), (24, points));
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a block",
    label = "not a struct that derives `UniformBlock` or `StorageBlock`",
    note = "derive one of them on your struct. Its type parameters must be `'static`"
)]
pub trait Block: Derived + DerivedBlock {
    /// This struct with every lifetime `'static`, which has a `TypeId`.
    /// [`Layout::lend_as`](crate::Layout::lend_as) goes back.
    type Static: Block<Static = Self::Static> + 'static;

    /// The bytes between the elements of an array of this block, as [`Elements`](crate::Elements)
    /// writes it. The block must have a constant size.
    const FIXED_STRIDE: usize = element_stride::<Self>();

    /// The bytes that this value takes. A run-time array ends the block at its last stride. Under
    /// `layout = "wgsl"`, zeros follow an array that has a `len_of` count, up to what wgpu accepts.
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

    /// Reads a value back. Skipped fields get their `Default`, a list is cut to its count, and a
    /// run-time array gets as many whole elements as the slice holds, less those that are only the
    /// padding of a write.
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
    /// # Errors
    ///
    /// If the bytes end inside a value, a conversion refuses what they hold, a count does not fit
    /// its list, a field can only be written, or memory runs out.
    #[cfg(feature = "std")]
    fn read_fixed_vec(bytes: &[u8]) -> Result<std::vec::Vec<Self>, Error> {
        const { Self::FIXED_STRIDE };
        pack::read_elements::<Self, Self::__UboRules>(bytes)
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
