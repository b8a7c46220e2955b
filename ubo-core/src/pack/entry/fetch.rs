//! What a read builds: a part's own type, or a vector of elements.

use std::vec::Vec;

use super::build::build;
use crate::error::{Cause, Error, Refusal};
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::slots::Slot;

/// What `get` and `read_field` can read: any part, or a range of them. No other type can implement
/// it.
///
/// ```
/// use ubo_core::{Error, Fetch, Field, Layout, UniformBlock};
///
/// fn peek<T: UniformBlock, V: Fetch + ?Sized>(
///     layout: &Layout<T>,
///     field: Field<T, V>,
///     bytes: &[u8],
/// ) -> Result<V::Owned, Error> {
///     layout.read_field(field, bytes)
/// }
/// ```
pub trait Fetch: Sealed {
    /// The part's own type, or a `Vec` for a range.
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

pub trait Sealed {}
impl<V> Sealed for V {}
impl<V> Sealed for [V] {}

impl<V> Fetch for V {
    type Owned = V;

    unsafe fn __ubo_fetch(
        _: &'static str,
        _: usize,
        read: impl FnOnce(*mut u8, usize) -> Result<(), Error>,
    ) -> Result<V, Error> {
        // SAFETY: if `read` returns `Ok`, it has initialised the one element.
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
        let mut elements = Vec::<V>::new();
        let cause = Cause::OutOfMemory { bytes: len.saturating_mul(size_of::<V>()) };
        elements.try_reserve_exact(len).map_err(|_| Refusal { field, cause }.into_error())?;
        read(elements.as_mut_ptr().cast(), len)?;
        // SAFETY: `read` returned `Ok`, so it has initialised `len` elements.
        unsafe { elements.set_len(len) };
        Ok(elements)
    }
}

/// Gives `read` memory for `len` elements, in the middle of a visit. `None` if the visit has failed
/// afterwards, as it does in `slot` if memory runs out.
///
/// # Safety
///
/// `read` initialises the elements, or leaves none to drop and makes the visit fail.
pub(in crate::pack) unsafe fn read_vec<T>(
    len: usize,
    at: &Cursor<'_>,
    slot: &Slot,
    read: impl FnOnce(*mut T),
) -> Option<Vec<T>> {
    let mut elements = Vec::new();
    match elements.try_reserve_exact(len) {
        Ok(()) => read(elements.as_mut_ptr()),
        Err(_) => at.fail(slot, Cause::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) }),
    }
    if at.state().has_failed() {
        return None;
    }
    // SAFETY: the visit has not failed, so `read` ran and initialised `len` elements.
    unsafe { elements.set_len(len) };
    Some(elements)
}
