//! The memory that a read of a part or a list builds in: one value, or a vector of elements.
//!
//! A path to one value gives that value, and a path to a range gives a `Vec`; [`Fetch`] hides the
//! difference. A vector's length can come from a buffer's bytes, so running out of memory for it is
//! an error, and not an abort.

use std::vec::Vec;

use super::build::build;
use crate::error::{Cause, Error, Refusal};
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::slots::Slot;

/// A type that `get` and `read_field` can read from a block: the type of any
/// [`Field`](crate::Field). You need it only as a bound in generic code, and cannot implement it.
///
/// ```
/// use ubo_core::{Error, Fetch, Field, Layout, UniformBlock, field};
///
/// fn peek<T: UniformBlock, V: Fetch + ?Sized>(
///     layout: &Layout<T>,
///     field: Field<T, V>,
///     bytes: &[u8],
/// ) -> Result<V::Owned, Error> {
///     layout.read_field(field, bytes)
/// }
///
/// #[derive(UniformBlock)]
/// #[ubo(layout = "std140")]
/// struct Blur {
///     taps: [f32; 5],
/// }
///
/// let layout = Layout::<Blur>::fixed();
/// let bytes = Blur { taps: [1.0, 2.0, 3.0, 4.0, 5.0] }.to_std140();
/// assert_eq!(peek(&layout, field!(Blur, taps[1]), &bytes)?, 2.0);
/// assert_eq!(peek(&layout, field!(Blur, taps[3..]), &bytes)?, vec![4.0, 5.0]);
/// # Ok::<(), Error>(())
/// ```
pub trait Fetch: SealedFetch {
    /// What a read gives: the field's own type, or a `Vec` for a range.
    type Owned;

    /// Gives `read` memory for the value's elements, and their number: `len` for a slice, and
    /// otherwise one. `name` is for errors.
    ///
    /// # Safety
    ///
    /// If `read` returns `Ok`, it has initialised them.
    #[doc(hidden)]
    unsafe fn __ubo_fetch(
        name: &'static str,
        len: usize,
        read: impl FnOnce(*mut u8, usize) -> Result<(), Error>,
    ) -> Result<Self::Owned, Error>;
}

/// No other crate can name this, so none can implement [`Fetch`].
pub trait SealedFetch {}
impl<V> SealedFetch for V {}
impl<V> SealedFetch for [V] {}

impl<V> Fetch for V {
    type Owned = V;

    unsafe fn __ubo_fetch(
        _: &'static str,
        _: usize,
        read: impl FnOnce(*mut u8, usize) -> Result<(), Error>,
    ) -> Result<V, Error> {
        // SAFETY: the caller vouches that `read` returns `Ok` only once it has initialised the one
        // element, which is the whole value.
        unsafe { build(|value: *mut V| read(value.cast(), 1)) }
    }
}

impl<V> Fetch for [V] {
    type Owned = Vec<V>;

    unsafe fn __ubo_fetch(
        field: &'static str,
        len: usize,
        read: impl FnOnce(*mut u8, usize) -> Result<(), Error>,
    ) -> Result<Vec<V>, Error> {
        let cause = Cause::OutOfMemory { bytes: len.saturating_mul(size_of::<V>()) };
        let mut elements =
            with_capacity::<V>(len).ok_or_else(|| Refusal { field, cause }.into_error())?;
        read(elements.as_mut_ptr().cast(), len)?;
        // SAFETY: room for `len` elements was reserved. `read` returned `Ok`, so it has initialised
        // them.
        unsafe { elements.set_len(len) };
        Ok(elements)
    }
}

/// Gives `read` memory for `len` elements, in the middle of a visit, and returns them. Gives `None`
/// if the visit has failed by then. If memory runs out, it makes the visit fail in `slot`.
///
/// # Safety
///
/// `read` initialises the elements, or leaves none to drop and makes the visit fail.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(in crate::pack) unsafe fn read_vec<T>(
    len: usize,
    at: &Cursor<'_>,
    slot: &Slot,
    read: impl FnOnce(*mut T),
) -> Option<Vec<T>> {
    let Some(mut elements) = with_capacity(len) else {
        at.fail(slot, Cause::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) });
        return None;
    };
    read(elements.as_mut_ptr());
    if at.state().has_failed() {
        return None;
    }
    // SAFETY: there is room for `len` elements. The visit has not failed, so `read` has initialised
    // them.
    unsafe { elements.set_len(len) };
    Some(elements)
}

/// An empty vector with room for `len` elements, or `None` if memory runs out. `try_reserve_exact`
/// does the same, but by the general code that grows a vector, which is slow for a short array.
#[inline]
fn with_capacity<T>(len: usize) -> Option<Vec<T>> {
    let layout = std::alloc::Layout::array::<T>(len).ok()?;
    if layout.size() == 0 {
        return Some(Vec::new());
    }
    // SAFETY: the layout's size is not zero.
    let memory = unsafe { std::alloc::alloc(layout) };
    // SAFETY: the memory is from the global allocator, with the layout of `len` values of `T`, and
    // none of them is claimed to be initialised.
    (!memory.is_null()).then(|| unsafe { Vec::from_raw_parts(memory.cast(), 0, len) })
}
