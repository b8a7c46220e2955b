//! A slice of blocks as a shader's array.

#![forbid(unsafe_code)]

use super::fixed::Block;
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
/// # Ok::<(), ubo_core::Error>(())
/// ```
pub trait Elements: Sealed {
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

pub trait Sealed {}
impl<T> Sealed for [T] {}

impl<T: Block> Elements for [T] {
    #[inline]
    #[track_caller]
    fn fixed_size(&self) -> usize {
        const { T::FIXED_STRIDE };
        or_panic(pack::elements_size::<T, T::__UboRules>(self))
    }

    #[inline]
    fn write_into(&self, out: impl Destination) -> Result<(), Error> {
        const { T::FIXED_STRIDE };
        pack::write_elements::<T, T::__UboRules>(self, out)
    }

    #[cfg(feature = "std")]
    #[track_caller]
    fn to_fixed_vec(&self) -> std::vec::Vec<u8> {
        const { T::FIXED_STRIDE };
        or_panic(pack::elements_to_vec::<T, T::__UboRules>(self))
    }
}
