//! `lend`, which lets one layout or buffer serve a struct that borrows, at any lifetime.
//!
//! A `Layout<Skin<'static>>` is kept for the whole program, but each frame writes a `Skin<'a>` that
//! borrows that frame's data. The two are different types to Rust, so `lend` casts a reference to
//! the first into a reference to `Layout<Skin<'a>>`.
//!
//! Each cast is sound for the same reasons:
//!
//! 1. The unsafe traits `Derived` and `DerivedBlock` promise that the two structs differ in
//!    lifetimes alone. So they have one description, and one table of offsets serves both.
//! 2. No layout or buffer holds a value of its struct, so no borrow can outlive its data.
//! 3. Each of these types has a `repr` that fixes its memory layout, whatever the struct is.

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
        // SAFETY: `Derived` promises that `__UboAt` is `T` but for lifetimes. A `Layout` holds no
        // `T`, and its `repr` makes its memory the same for both.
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
        // SAFETY: `Block` builds on `DerivedBlock`, which promises that `T` is `U` but for
        // lifetimes. A `Layout` holds no `T`, and its `repr` makes its memory the same for both.
        unsafe { &*core::ptr::from_ref(self).cast() }
    }
}

/// Declares `lend` for each buffer type. `$derive` and `$write` fill in its example: they are the
/// struct's derive, and the call that uploads a value.
macro_rules! lend {
    ($($buffer:ident: $derive:literal, $write:literal;)+) => {$(
        impl<T: Derived> $buffer<T> {
            /// This buffer, for a struct that borrows for another lifetime. A buffer outlives a
            /// frame's borrows, so keep it for `'static`. See [`Layout::lend`].
            ///
            /// ```
            #[doc = concat!("use ubo_core::{Error, ", $derive, ", ", stringify!($buffer), "};")]
            ///
            #[doc = concat!("#[derive(", $derive, ")]")]
            /// struct Skin<'a> {
            ///     #[ubo(max = 64)]
            ///     bones: &'a [[[f32; 4]; 4]],
            /// }
            ///
            /// unsafe fn pose(
            ///     gl: &glow::Context,
            #[doc = concat!("    buffer: &mut ", stringify!($buffer), "<Skin<'static>>,")]
            ///     bones: &[[[f32; 4]; 4]],
            /// ) -> Result<(), Error> {
            #[doc = concat!("    unsafe { buffer.lend().", $write, " }")]
            /// }
            /// ```
            #[inline]
            pub fn lend<'a>(&mut self) -> &mut $buffer<T::__UboAt<'a>>
            where
                T: 'a,
            {
                // SAFETY: `Derived` promises that `__UboAt` is `T` but for lifetimes. The buffer
                // holds no `T`, and its `repr` makes its memory the same for both. The result takes
                // over the one mutable borrow of `self`.
                unsafe { &mut *core::ptr::from_mut(self).cast() }
            }
        }
    )+};
}
lend! {
    UniformBuffer: "UniformBlock", "write(gl, &Skin { bones })";
    StorageBuffer: "StorageBlock", "write(gl, &Skin { bones })";
    UniformStream: "UniformBlock", "upload(gl, [Skin { bones }])";
}
