//! What reading a part gives.

use std::vec::Vec;

use super::entry::make;
use crate::error::{Cause, Error, Refusal};

/// What `get` and `read_field` can read: any part, or a range of them. No other type can implement it.
///
/// ```
/// use ubo_core::{Error, Fetch, Field, Layout, UniformBlock};
///
/// fn peek<T: UniformBlock, V: Fetch + ?Sized>(layout: &Layout<T>, field: Field<T, V>, bytes: &[u8]) -> Result<V::Owned, Error> {
///     layout.read_field(field, bytes)
/// }
/// ```
pub trait Fetch: Sealed {
    /// The part's own type, or a `Vec` for a range.
    type Owned;

    /// Has `read` fill room for the value's elements: `len` of a slice, and otherwise one. `name` is
    /// for errors.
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
        // SAFETY: the caller's promise.
        unsafe { make(|value: *mut V| read(value.cast(), 1)) }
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
        // SAFETY: the caller's promise.
        unsafe { elements.set_len(len) };
        Ok(elements)
    }
}
