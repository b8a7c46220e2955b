//! The kinds of memory that a block can be written into: slices, arrays and vectors of bytes, and
//! wgpu's mapped memory.
//!
//! Some of them are uninitialised or must not be read, so they cannot all become a `&mut [u8]`.
//! Each gives the kernel a raw slice instead, through the hidden trait [`Bytes`].

use core::mem::MaybeUninit;
use core::ptr::slice_from_raw_parts_mut;

/// Memory that `write_into` fills, and never reads. No other type can implement it.
///
/// | destination | for |
/// | --- | --- |
/// | `&mut` of a slice or an array of `u8` | bytes of your own |
/// | `&mut` of a slice or an array of `MaybeUninit<u8>` | a mapping, as from `vkMapMemory` |
/// | `&mut Vec<u8>` | the bytes that it has: it never grows |
/// | wgpu's `WriteOnly<[u8]>` | mapped and staged memory, with the feature for wgpu's version |
///
/// ```
/// use std::mem::MaybeUninit;
/// use ubo_core::{Block, UniformBlock};
///
/// #[derive(UniformBlock)]
/// #[ubo(layout = "std140")]
/// struct Fog {
///     density: f32,
/// }
///
/// let fog = Fog { density: 0.5 };
///
/// let mut bytes = vec![0xff_u8; 16];
/// fog.write_into(&mut bytes)?;
/// assert_eq!(bytes[..4], 0.5_f32.to_ne_bytes());
///
/// let mut uninitialised = [MaybeUninit::<u8>::uninit(); 16];
/// fog.write_into(&mut uninitialised)?;
/// # Ok::<(), ubo_core::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "a block cannot be written into `{Self}`",
    note = "pass `&mut` of a slice, an array or a `Vec` of bytes",
    note = "for wgpu's memory, pass `view.slice(..)`, and turn on ubo-core's feature for its \
            version: `wgpu-29`, `wgpu-30` or `wgpu-31`"
)]
pub trait Destination: Bytes {}

/// Gives the memory of a [`Destination`]. No other crate can name this trait, so it also seals that
/// one.
///
/// # Safety
///
/// Until `self` is used again or its borrow ends, any byte may be stored at each address of the
/// slice that is returned, and nothing else reaches them.
pub unsafe trait Bytes {
    fn __ubo_bytes(&mut self) -> *mut [u8];
}

/// Implements both traits. Each line has the impl's generic parameters, the type, and how to get
/// the address of its first byte.
macro_rules! destinations {
    ($($(#[$cfg:meta])* [$($parameter:tt)*] $ty:ty, |$memory:ident| $start:expr;)+) => {$(
        $(#[$cfg])*
        #[diagnostic::do_not_recommend]
        impl<$($parameter)*> Destination for $ty {}

        $(#[$cfg])*
        // SAFETY: each type is an exclusive borrow of `len()` elements, which have one byte each
        // and take any value.
        unsafe impl<$($parameter)*> Bytes for $ty {
            #[inline(always)]
            fn __ubo_bytes(&mut self) -> *mut [u8] {
                let (len, $memory) = (self.len(), self);
                slice_from_raw_parts_mut($start as *mut u8, len)
            }
        }
    )+};
}

destinations! {
    [] &mut [u8], |memory| &raw mut **memory;
    [] &mut [MaybeUninit<u8>], |memory| &raw mut **memory;
    [const N: usize] &mut [u8; N], |memory| &raw mut **memory;
    [const N: usize] &mut [MaybeUninit<u8>; N], |memory| &raw mut **memory;
    #[cfg(feature = "std")]
    [] &mut std::vec::Vec<u8>, |memory| memory.as_mut_ptr();
    #[cfg(feature = "wgpu-29")]
    [] wgpu_types_29::WriteOnly<'_, [u8]>, |memory| memory.as_raw_ptr().as_ptr();
    #[cfg(feature = "wgpu-30")]
    [] wgpu_types_30::WriteOnly<'_, [u8]>, |memory| memory.as_raw_ptr().as_ptr();
    #[cfg(feature = "wgpu-31")]
    [] wgpu_types_31::WriteOnly<'_, [u8]>, |memory| memory.as_raw_ptr().as_ptr();
}
