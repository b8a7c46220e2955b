//! [`Elements`] packs a slice of structs as a shader's array, as for WGSL's
//! `var<storage> particles: array<Particle>`. Element `i` starts at `i * FIXED_STRIDE`. The methods
//! only pass the struct's constant rules on to `pack`.
//!
//! Each gets its function from [`for_elements`] in a constant, which costs nothing at run time.
//! Evaluating that constant is what fails the build for a struct that cannot be an element.

#![forbid(unsafe_code)]

use super::fixed::{Block, for_elements};
use crate::error::{Error, or_panic};
use crate::pack::{self, Destination};

/// A slice of blocks as a shader's `array<T>` or `T[]`, with no struct around it. The elements are
/// [`Block::FIXED_STRIDE`] apart, and [`Block::read_fixed_vec`] reads them back. No other type can
/// implement it.
///
/// The block needs a constant layout and size, or the methods fail `cargo build`. If it states no
/// layout, std140 and std430 must agree on its offsets and its stride.
///
/// ```
/// use ubo_core::{Block, Elements, StorageBlock};
///
/// #[derive(Clone, Debug, PartialEq, StorageBlock)]
/// #[ubo(layout = "wgsl")]
/// struct Particle { position: [f32; 3], age: f32, velocity: [f32; 3] }
///
/// let particles = vec![Particle { position: [1.0; 3], age: 0.5, velocity: [2.0; 3] }; 3];
/// let bytes = particles.to_fixed_vec();
/// assert_eq!((Particle::FIXED_STRIDE, bytes.len()), (32, 96));
/// assert_eq!(Particle::read_fixed_vec(&bytes)?, particles);
///
/// // The same bytes, in memory that you have already.
/// let mut staging = vec![0; particles.fixed_size()];
/// particles.write_fixed(&mut staging)?;
/// assert_eq!(staging, bytes);
/// # Ok::<(), ubo_core::Error>(())
/// ```
pub trait Elements: SealedElements {
    /// The bytes that the elements take: a stride for each.
    ///
    /// # Panics
    ///
    /// If a list is longer than its `max`.
    #[must_use]
    fn fixed_size(&self) -> usize;

    /// Writes the first [`fixed_size`](Self::fixed_size) bytes of `out`, padding as zeros, and
    /// nothing past them. The slice may have any alignment.
    ///
    /// # Errors
    ///
    /// If the slice is too short, or a list is longer than its `max`. Nothing is written then.
    #[inline]
    fn write_fixed(&self, out: &mut [u8]) -> Result<(), Error> {
        self.write_into(out)
    }

    /// [`write_fixed`](Self::write_fixed) into any [`Destination`], such as mapped memory. It never
    /// reads the memory.
    ///
    /// ```
    /// use std::mem::MaybeUninit;
    /// use ubo_core::{Elements, StorageBlock};
    ///
    /// #[derive(StorageBlock)]
    /// #[ubo(layout = "wgsl")]
    /// struct Point { position: [f32; 2] }
    ///
    /// let points = [Point { position: [0.0, 1.0] }, Point { position: [2.0, 3.0] }];
    /// let mut mapping = [MaybeUninit::uninit(); 16];
    /// points.write_into(&mut mapping)?;
    /// # Ok::<(), ubo_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `out` is too short, or a list is longer than its `max`. Nothing is written then.
    fn write_into(&self, out: impl Destination) -> Result<(), Error>;

    /// The elements' bytes in a new vector.
    ///
    /// # Panics
    ///
    /// If a list is longer than its `max`.
    #[cfg(feature = "std")]
    #[must_use]
    fn to_fixed_vec(&self) -> std::vec::Vec<u8>;
}

/// Users cannot name this trait, so they cannot implement [`Elements`].
pub trait SealedElements {}
impl<T> SealedElements for [T] {}

impl<T: Block> Elements for [T] {
    #[inline]
    #[track_caller]
    fn fixed_size(&self) -> usize {
        let size: fn(&[T]) -> _ =
            const { for_elements::<T, _>(pack::elements_size::<T, T::__UboRules> as _) };
        or_panic(size(self))
    }

    #[inline]
    fn write_into(&self, out: impl Destination) -> Result<(), Error> {
        let write: fn(&[T], _) -> _ =
            const { for_elements::<T, _>(pack::write_elements::<T, T::__UboRules> as _) };
        write(self, out)
    }

    #[cfg(feature = "std")]
    #[track_caller]
    fn to_fixed_vec(&self) -> std::vec::Vec<u8> {
        let to_vec: fn(&[T]) -> _ =
            const { for_elements::<T, _>(pack::elements_to_vec::<T, T::__UboRules> as _) };
        or_panic(to_vec(self))
    }
}
