//! Layouts and buffers for a struct that borrows, at any lifetime.
//!
//! Each cast is sound for the same reasons. `Derived` and `DerivedBlock` promise that the two types
//! differ in lifetimes alone, so they have one description and one table. None of these types holds
//! a value of its block, and each has a `repr` that fixes its layout whatever the block is.

use super::storage::StorageBuffer;
use super::stream::UniformStream;
use super::uniform::UniformBuffer;
use crate::layout::Block;
use crate::layout::Layout;
use crate::pack::Derived;

impl<T: Derived> Layout<T> {
    /// This layout, for a struct that borrows for another lifetime. A layout outlives a frame's
    /// borrows, so keep it for `'static`.
    ///
    /// ```
    /// use ubo_core::{Error, Layout, UniformBlock};
    ///
    /// #[derive(UniformBlock)]
    /// struct Skin<'a> {
    ///     #[ubo(max = 64)]
    ///     bones: &'a [[[f32; 4]; 4]],
    /// }
    ///
    /// fn pack(
    ///     layout: &Layout<Skin<'static>>,
    ///     bones: &[[[f32; 4]; 4]],
    ///     out: &mut [u8],
    /// ) -> Result<(), Error> {
    ///     layout.lend().write(&Skin { bones }, out)
    /// }
    /// ```
    #[inline]
    pub fn lend<'a>(&self) -> &Layout<T::__UboAt<'a>>
    where
        T: 'a,
    {
        // SAFETY: the two types differ in lifetimes alone (see the top of this file).
        unsafe { &*core::ptr::from_ref(self).cast() }
    }
}

impl<T: Block> Layout<T> {
    /// The layout of a block's [`Static`](Block::Static) form, as that of the block. With it,
    /// generic code keeps one layout for each type, also where the type borrows.
    ///
    /// ```
    /// use ubo_core::{Block, Error, Layout};
    ///
    /// fn pack<T: Block>(kept: &Layout<T::Static>, block: &T, to: &mut [u8]) -> Result<(), Error> {
    ///     kept.lend_as().write(block, to)
    /// }
    /// ```
    #[inline]
    pub fn lend_as<U: Block<Static = T>>(&self) -> &Layout<U> {
        // SAFETY: the two types differ in lifetimes alone (see the top of this file).
        unsafe { &*core::ptr::from_ref(self).cast() }
    }
}

macro_rules! lend {
    ($($buffer:ident),+) => {$(
        impl<T: Derived> $buffer<T> {
            /// This buffer, for a struct that borrows for another lifetime, as in
            /// `buffer.lend().write(&gl, &Skin { bones })`. See [`Layout::lend`].
            #[inline]
            pub fn lend<'a>(&mut self) -> &mut $buffer<T::__UboAt<'a>>
            where
                T: 'a,
            {
                // SAFETY: the two types differ in lifetimes alone (see the top of this file).
                unsafe { &mut *core::ptr::from_mut(self).cast() }
            }
        }
    )+};
}
lend!(UniformBuffer, StorageBuffer, UniformStream);
