//! The safe ways into the kernel for a whole block under constant rules.

use core::mem::MaybeUninit;

use super::pass::{ByRules, ConstantRules, Measure, Read, Write};
use super::state::VisitState;
use super::verbatim::VerbatimBytes;
use super::{Cursor, Derived, Pass, Slot, structs, type_of};
use crate::error::Error;
use ubo_layout::Place;

/// A byte that may be overwritten: `u8`, or the `MaybeUninit<u8>` of a mapping.
///
/// # Safety
///
/// It has one byte, and any `u8` is a valid one.
pub(crate) unsafe trait Byte {}
// SAFETY: as it says.
unsafe impl Byte for u8 {}
// SAFETY: as it says.
unsafe impl Byte for MaybeUninit<u8> {}

/// A value whose lists all fit.
pub(crate) struct Measured<'a, T: ?Sized> {
    pub(super) value: &'a T,
    pub(super) tail_len: usize,
    pub(super) lent: Option<VerbatimBytes>,
}

impl<'a, T: Derived> Measured<'a, T> {
    /// Fails if a list is longer than its `max`.
    #[inline(always)]
    fn new(value: &'a T) -> Result<Self, Error> {
        Measured::by::<Measure>(value, &[])
    }

    /// The same in the pass `P`, which may need the block's place.
    #[inline(always)]
    pub(super) fn by<P: Pass>(value: &'a T, places: &[Place]) -> Result<Self, Error> {
        const { assert!(P::MEASURES) };
        if const { !type_of::<T>().has_lists() } {
            return Ok(Measured { value, tail_len: 0, lent: None });
        }
        let state = VisitState::default();
        let at = Cursor { places, ..Cursor::without_bytes(&state) };
        // SAFETY: measuring touches no bytes, and only reads the value.
        unsafe {
            structs::visit::<T, T::__UboAs, P>(
                core::ptr::from_ref(value).cast_mut(),
                &at,
                &Slot::here(0),
            )
        };
        state.outcome("")?;
        let tail_len = if const { type_of::<T>().has_tail() } { state.list_len.get() } else { 0 };
        Ok(Measured { value, tail_len, lent: state.lent.get() })
    }

    /// The length of the run-time array; 0 if there is none.
    #[inline]
    pub fn tail_len(&self) -> usize {
        self.tail_len
    }
}

/// The size of `T` under `R`, with `tail_len` elements in its run-time array.
#[inline(always)]
fn size_for<T: Derived, R: ConstantRules>(tail_len: usize) -> usize {
    let stride = const { R::RULES.tail_stride(type_of::<T>()) }.unwrap_or(0);
    tail_len.saturating_mul(stride).saturating_add(const { R::RULES.block_size(type_of::<T>()) })
}

/// The bytes that `value` takes under `R`.
#[inline]
pub(crate) fn fixed_size<T: Derived, R: ConstantRules>(value: &T) -> Result<usize, Error> {
    Ok(size_for::<T, R>(Measured::new(value)?.tail_len))
}

/// Writes every one of the first [`fixed_size`] bytes of `out`.
#[inline(always)]
pub(crate) fn write_fixed<T: Derived, R: ConstantRules>(
    value: &T,
    out: &mut [impl Byte],
) -> Result<(), Error> {
    let slot = const { &Slot::here(R::RULES.block_size(type_of::<T>())) };
    let len = out.len();
    let bytes = &raw mut *out as *mut u8;
    if const { type_of::<T>().has_lists() } {
        let Measured { tail_len, .. } = Measured::new(value)?;
        let needed = size_for::<T, R>(tail_len);
        if len < needed {
            return Err(Error::short_slice(type_of::<T>(), needed, len));
        }
        let state = VisitState { tail_len, ..VisitState::default() };
        let at = Cursor::new(bytes, needed, Some(&state));
        // SAFETY: Entry: the slot and the `tail_len` elements after it are the bytes just checked.
        unsafe {
            structs::visit::<T, T::__UboAs, ByRules<Write, R>>(
                &raw const *value as *mut T,
                &at,
                slot,
            )
        };
        return state.outcome("");
    }
    if len < slot.capacity {
        return Err(Error::short_slice(type_of::<T>(), slot.capacity, len));
    }
    let at = Cursor { bytes, end: add!(bytes, slot.capacity), places: &[], state: None };
    // SAFETY: Entry: the slot's bytes were just checked, and there is no run-time array.
    unsafe {
        structs::visit::<T, T::__UboAs, ByRules<Write, R>>(&raw const *value as *mut T, &at, slot)
    };
    Ok(())
}

/// The bytes of `value` under `R`, as an array of exactly their size.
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
    // SAFETY: Tiling: the block takes `N` bytes, and the write has filled every one.
    unsafe { core::ptr::read((&raw const bytes).cast()) }
}

/// Reads a block under `R`. A run-time array takes as many elements as fit.
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(debug_assertions, inline)]
pub(crate) fn read_fixed<T: Derived, R: ConstantRules>(bytes: &[u8]) -> Result<T, Error> {
    let needed = const { R::RULES.block_size(type_of::<T>()) };
    let Some(rest) = bytes.len().checked_sub(needed) else {
        return Err(Error::short_slice(type_of::<T>(), needed, bytes.len()));
    };
    let tail_len = const { R::RULES.tail_stride(type_of::<T>()) }.map_or(0, |stride| rest / stride);
    let state = VisitState { tail_len, ..VisitState::default() };
    let at = Cursor::new(bytes.as_ptr().cast_mut(), size_for::<T, R>(tail_len), Some(&state));
    // SAFETY: Entry: the block and `tail_len` elements lie inside `bytes`. Ownership: the visit
    // initialises the value or fails.
    unsafe {
        make_block(|value| visit_block::<T, ByRules<Read, R>>(value, &at, &Slot::here(needed)))
    }
}

/// # Safety
///
/// As for `__ubo_visit`, with a state.
#[inline(always)]
pub(super) unsafe fn visit_block<T: Derived, P: Pass>(
    value: *mut T,
    at: &Cursor<'_>,
    slot: &Slot,
) -> Result<(), Error> {
    // SAFETY: the caller's promise.
    unsafe { structs::visit::<T, T::__UboAs, P>(value, at, slot) };
    if const { type_of::<T>().is_plain_data() } { Ok(()) } else { at.state().outcome("") }
}

/// As [`make`]. Where one call builds a value and nothing comes between that and its move, the
/// optimiser has it built right in the caller's place. For a large block, that saves a copy.
///
/// # Safety
///
/// As for `make`, and `read` cannot fail if `T` is plain data.
#[inline(always)]
pub(super) unsafe fn make_block<T: Derived>(
    read: impl FnOnce(*mut T) -> Result<(), Error>,
) -> Result<T, Error> {
    #[inline(never)]
    fn fill<T>(value: &mut MaybeUninit<T>, read: impl FnOnce(*mut T) -> Result<(), Error>) {
        _ = read(value.as_mut_ptr());
    }
    if const { cfg!(debug_assertions) || size_of::<T>() <= 128 || !type_of::<T>().is_plain_data() }
    {
        // SAFETY: the caller's promise.
        return unsafe { make(read) };
    }
    let mut value = MaybeUninit::uninit();
    fill(&mut value, read);
    // SAFETY: the caller's promise.
    Ok(unsafe { value.assume_init() })
}

/// Has `read` build a value in place. A debug build keeps each temporary on the stack, so this has
/// just one beside the value.
///
/// # Safety
///
/// If `read` returns `Ok`, it has initialised the value.
#[inline]
pub(super) unsafe fn make<T>(read: impl FnOnce(*mut T) -> Result<(), Error>) -> Result<T, Error> {
    let mut value = MaybeUninit::<T>::uninit();
    match read(value.as_mut_ptr()) {
        // SAFETY: the caller's promise.
        Ok(()) => Ok(unsafe { core::ptr::read(value.as_ptr()) }),
        Err(error) => Err(error),
    }
}
