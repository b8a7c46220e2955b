//! The safe ways into the kernel for a whole block under constant rules. `to_std140`,
//! `write_fixed`, `read_fixed` and their like all end here.
//!
//! The rules are the type parameter `R`, so every offset is a constant. For a block with no lists,
//! a write is one comparison of the length, and then straight-line stores.

use core::mem::MaybeUninit;

use super::build::{build, build_block, read_block};
use super::destination::Destination;
use super::measured::Measured;
use crate::error::Error;
use crate::pack::bounds::size::BlockSize;
use crate::pack::fast::wide;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::derived::{Derived, type_of};
use crate::pack::walk::pass::{ByRules, ConstantRules, Read, Write};
use crate::pack::walk::slots::Slot;
use crate::pack::walk::state::VisitState;
use crate::pack::walk::visit::visit_struct;

/// The bytes that `value` takes under `R`. Fails if a list is longer than its `max`.
#[inline]
pub(crate) fn fixed_size<T: Derived, R: ConstantRules>(value: &T) -> Result<usize, Error> {
    let tail_len = Measured::new(value)?.tail_len;
    Ok(const { BlockSize::by_rules(type_of::<T>(), R::RULES) }.padded(tail_len))
}

/// Writes every one of the first [`fixed_size`] bytes of `out`.
#[inline(always)]
pub(crate) fn write_fixed<T: Derived, R: ConstantRules>(
    value: &T,
    mut out: impl Destination,
) -> Result<(), Error> {
    let bytes = out.__ubo_bytes();
    if let Some(write) = only_if!(type_of::<T>().has_lists(), write_with_lists::<T, R>(_, _)) {
        // SAFETY: `bytes` are those of `out`, which is alive and is not used again.
        return unsafe { write(value, bytes) };
    }

    // With no list there is no state, and nothing can fail once the length is checked.
    let slot = const { &Slot::here(R::RULES.block_size(type_of::<T>())) };
    if bytes.len() < slot.capacity {
        return Err(Error::short_slice(type_of::<T>(), slot.capacity, bytes.len()));
    }

    let (value, bytes) = (&raw const *value as *mut T, bytes as *mut u8);
    let at = Cursor { bytes, end: add!(bytes, slot.capacity), places: &[], state: None };
    // SAFETY: V1: the value is borrowed. V2: `out` is writable, and has the slot's bytes, as was
    // checked above. There is no run-time array to need more.
    unsafe { visit_struct::<T, T::__UboAs, ByRules<Write, R>>(value, &at, slot) };
    Ok(())
}

/// The rest of [`write_fixed`], for a block that has lists to measure first.
///
/// # Safety
///
/// `bytes` are those of a [`Destination`] that is still borrowed.
#[inline(always)]
unsafe fn write_with_lists<T: Derived, R: ConstantRules>(
    value: &T,
    bytes: *mut [u8],
) -> Result<(), Error> {
    // SAFETY: a destination's bytes are writable, and nothing else reaches them while it is
    // borrowed. `MaybeUninit` allows them to be uninitialised.
    let out = unsafe { &mut *(bytes as *mut [MaybeUninit<u8>]) };
    write_measured::<T, R>(&Measured::new(value)?, out)
}

/// Writes every byte of `out` up to the padded size for the length that was measured.
#[inline(always)]
fn write_measured<T: Derived, R: ConstantRules>(
    &Measured { value, tail_len, .. }: &Measured<'_, T>,
    mut out: impl Destination,
) -> Result<(), Error> {
    let size = const { &BlockSize::by_rules(type_of::<T>(), R::RULES) };
    let (bytes, needed) = (out.__ubo_bytes(), size.padded(tail_len));
    if bytes.len() < needed {
        return Err(Error::short_slice(type_of::<T>(), needed, bytes.len()));
    }

    let state = VisitState { tail_len, ..VisitState::default() };
    let at = Cursor::new(bytes.cast(), needed, Some(&state));
    let (value, slot) = (&raw const *value as *mut T, &Slot::here(size.head));
    // SAFETY: V1: the value is borrowed. V2: `out` has `needed` writable bytes, as was checked
    // above. That covers the slot, the `tail_len` elements after it, and the padding after those,
    // which is what is zeroed.
    unsafe {
        visit_struct::<T, T::__UboAs, ByRules<Write, R>>(value, &at, slot);
        zero!(at.bytes, size.unpadded(tail_len), needed);
    }
    state.outcome("")
}

/// The bytes of `value` under `R`, in a new vector.
#[cfg(feature = "std")]
#[inline]
pub(crate) fn to_vec<T: Derived, R: ConstantRules>(value: &T) -> Result<std::vec::Vec<u8>, Error> {
    let value = Measured::new(value)?;
    let size = const { BlockSize::by_rules(type_of::<T>(), R::RULES) }.padded(value.tail_len);
    let mut bytes = std::vec::Vec::with_capacity(size);
    write_measured::<T, R>(&value, bytes.spare_capacity_mut())?;
    // SAFETY: the vector has room for `size` bytes. The write succeeded, so by Tiling it has filled
    // the padded size for the length that was measured, which is `size`.
    unsafe { bytes.set_len(size) };
    Ok(bytes)
}

/// The bytes of `value` under `R`, as an array of exactly their size. Panics if a list is longer
/// than its `max`.
#[inline(always)]
#[track_caller]
pub fn to_array<T: Derived, R: ConstantRules, const N: usize>(value: &T, _: R) -> [u8; N] {
    const {
        let () = T::__UBO_FITS;
        assert!(R::RULES.block_size(type_of::<T>()) == N && !type_of::<T>().has_tail());
    }
    let mut bytes = [MaybeUninit::<u8>::uninit(); N];
    if let Err(error) = write_fixed::<T, R>(value, &mut bytes) {
        panic!("{error}");
    }
    // SAFETY: the block takes `N` bytes, as the constant above asserts. The write succeeded, so by
    // Tiling it has filled every one.
    unsafe { core::ptr::read((&raw const bytes).cast()) }
}

/// Reads a block under `R`. A run-time array takes as many elements as fit.
#[inline(always)]
pub(crate) fn read_fixed<T: Derived, R: ConstantRules>(bytes: &[u8]) -> Result<T, Error> {
    // A call through a function pointer is inlined by LLVM, and not earlier by rustc, which would
    // forget that `bytes` do not overlap the result. A large array would be copied twice then.
    let read = const {
        match type_of::<T>().is_plain_data() {
            true => read_plain_data::<T, R> as fn(&[u8]) -> _,
            false => read_with_state::<T, R>,
        }
    };
    read(bytes)
}

/// Reads a block that is plain data. Nothing can fail once the length is checked, so the visit
/// needs no state, and to set one up would take as long as a small block's moves.
#[inline]
fn read_plain_data<T: Derived, R: ConstantRules>(bytes: &[u8]) -> Result<T, Error> {
    let size = const { R::RULES.block_size(type_of::<T>()) };
    if bytes.len() < size {
        return Err(Error::short_slice(type_of::<T>(), size, bytes.len()));
    }

    // The closure holds only this pointer, so a call of it that is not inlined takes one register.
    let start = bytes.as_ptr().cast_mut();
    let read = move |value| {
        let slot = const { &Slot::here(R::RULES.block_size(type_of::<T>())) };
        let at = Cursor::new(start, slot.capacity, None);
        // SAFETY: V1: both builders give memory for a value. V2: `bytes` have the whole slot, as
        // was checked above, and a read stores nothing there. Plain data has no run-time array.
        unsafe { read_block::<T, ByRules<Read, R>>(value, &at, slot) }
    };
    // SAFETY: as the builders need, `read_block` gives `Ok` only with a whole value (Ownership),
    // and always for plain data.
    unsafe {
        match const { wide::is_few_moves::<ByRules<Read, R>>(type_of::<T>()) } {
            // Inlined, these moves can go straight to where the caller takes the value from `Ok`.
            true => build(read),
            false => build_block(read),
        }
    }
}

/// Reads a block that has a list, a conversion or the like, whose read may fail.
#[inline]
fn read_with_state<T: Derived, R: ConstantRules>(bytes: &[u8]) -> Result<T, Error> {
    let size = const { &BlockSize::by_rules(type_of::<T>(), R::RULES) };
    let Some(tail_len) = size.len_in(bytes) else {
        return Err(Error::short_slice(type_of::<T>(), size.head, bytes.len()));
    };

    let state = VisitState { tail_len, ..VisitState::default() };
    let at = Cursor::new(bytes.as_ptr().cast_mut(), size.unpadded(tail_len), Some(&state));
    // SAFETY: V1: `build` gives memory for a value. V2: `len_in` has found that the head and
    // `tail_len` elements lie inside `bytes`, and a read stores nothing there. As `build` needs,
    // `read_block` gives `Ok` only with a whole value (Ownership).
    unsafe { build(|value| read_block::<T, ByRules<Read, R>>(value, &at, &Slot::here(size.head))) }
}
