//! The safe ways into the kernel for a slice of blocks, as an array under constant rules. This is a
//! buffer that the shader declares as `Particle particles[];`, with no struct around the array.
//!
//! Value `i` owns the stride that starts at `i * stride`, so the bytes are the slice's length times
//! the stride.

use ubo_layout::{Rules, Type};

use super::destination::Destination;
use crate::error::Error;
#[cfg(feature = "std")]
use crate::error::{Cause, ErrorKind, Refusal};
use crate::pack::walk::arrays;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::derived::{Derived, type_of};
use crate::pack::walk::pass::{ByRules, ConstantRules, Measure, Read, Write};
use crate::pack::walk::slots::Slot;
use crate::pack::walk::state::VisitState;

/// The bytes between two values. Stops the build for a type that cannot be an element: one with a
/// run-time array, with no bytes, or with no constant size.
const fn stride(ty: &Type, rules: Rules) -> usize {
    assert!(!ty.has_tail() && rules.block_size(ty) > 0);
    rules.stride(ty)
}

/// The bytes that `values` take under `R`. Fails if a list in one is longer than its `max`.
#[inline(always)]
pub(crate) fn elements_size<T: Derived, R: ConstantRules>(values: &[T]) -> Result<usize, Error> {
    if const { type_of::<T>().has_lists() } {
        let state = VisitState::default();
        let (first, at) = (values.as_ptr().cast_mut(), Cursor::without_bytes(&state));
        // SAFETY: V1: the values are borrowed. V2: measuring needs no bytes.
        unsafe {
            arrays::visit::<T, T::__UboAs, Measure>(first, values.len(), &at, &Slot::here(0))
        };
        state.outcome("")?;
    }
    Ok(values.len().saturating_mul(const { stride(type_of::<T>(), R::RULES) }))
}

/// Writes every one of the first [`elements_size`] bytes of `out`.
#[inline]
pub(crate) fn write_elements<T: Derived, R: ConstantRules>(
    values: &[T],
    mut out: impl Destination,
) -> Result<(), Error> {
    let size = elements_size::<T, R>(values)?;
    let bytes = out.__ubo_bytes();
    if bytes.len() < size {
        return Err(Error::short_slice(type_of::<T>(), size, bytes.len()));
    }

    let state = VisitState::default();
    let (first, at) = (values.as_ptr().cast_mut(), Cursor::new(bytes.cast(), size, Some(&state)));
    // SAFETY: V1: the values are borrowed. V2: `out` has `size` writable bytes, as was checked
    // above, which is a stride for each.
    unsafe {
        arrays::visit::<T, T::__UboAs, ByRules<Write, R>>(
            first,
            values.len(),
            &at,
            &Slot::here(size),
        )
    };
    state.outcome("")
}

/// The bytes of `values` under `R`, in a new vector.
#[cfg(feature = "std")]
pub(crate) fn elements_to_vec<T: Derived, R: ConstantRules>(
    values: &[T],
) -> Result<std::vec::Vec<u8>, Error> {
    let size = elements_size::<T, R>(values)?;
    let mut bytes = std::vec::Vec::with_capacity(size);
    write_elements::<T, R>(values, bytes.spare_capacity_mut())?;
    // SAFETY: the vector has room for `size` bytes. The write succeeded, so by Tiling it has filled
    // a stride for each value, which makes `size`.
    unsafe { bytes.set_len(size) };
    Ok(bytes)
}

/// Reads a value for each stride. The last stride may lack its padding, as in a tight buffer.
#[cfg(feature = "std")]
pub(crate) fn read_elements<T: Derived, R: ConstantRules>(
    bytes: &[u8],
) -> Result<std::vec::Vec<T>, Error> {
    let (ty, stride) = const { (type_of::<T>(), stride(type_of::<T>(), R::RULES)) };
    let rest = bytes.len() % stride;
    if rest == 0 {
        return read_strides::<T, R>(bytes);
    }

    let place = ubo_layout::Place::by_rules(ty, R::RULES);
    if rest < place.offset + place.len {
        let message = std::format!(
            "these {} bytes end {rest} bytes into a `{}`, which has {} of its stride of {stride}: \
             pass whole values, and check the struct's `layout`",
            bytes.len(),
            ty.name(),
            place.offset + place.len
        );
        return Err(Error::new(ErrorKind::SliceTooShort, message));
    }

    // The constant code may load a whole stride, padding too, so it reads from a padded copy.
    let padded_len = bytes.len() - rest + stride;
    let cause = Cause::OutOfMemory { bytes: padded_len };
    let mut padded: std::vec::Vec<u8> = bytemuck::allocation::try_zeroed_vec(padded_len)
        .map_err(|()| Refusal { field: ty.name(), cause }.into_error())?;
    padded[..bytes.len()].copy_from_slice(bytes);
    read_strides::<T, R>(&padded)
}

/// Reads as many values as `bytes` has whole strides.
#[cfg(feature = "std")]
fn read_strides<T: Derived, R: ConstantRules>(bytes: &[u8]) -> Result<std::vec::Vec<T>, Error> {
    let stride = const { stride(type_of::<T>(), R::RULES) };
    let slot = Slot::here(bytes.len() / stride * stride);
    let state = VisitState::default();
    let at = Cursor::new(bytes.as_ptr().cast_mut(), slot.capacity, Some(&state));

    let read = |first: *mut u8, len| {
        // SAFETY: V1: `__ubo_fetch` gives memory for `len` values. V2: the slot lies inside
        // `bytes`, and has a stride for each.
        unsafe { arrays::visit::<T, T::__UboAs, ByRules<Read, R>>(first.cast(), len, &at, &slot) };
        state.outcome("")
    };

    let name = type_of::<T>().name();
    // SAFETY: `read` gives `Ok` only if the visit did not fail, and then it has initialised all
    // values (Ownership).
    unsafe { <[T] as super::fetch::Fetch>::__ubo_fetch(name, bytes.len() / stride, read) }
}
