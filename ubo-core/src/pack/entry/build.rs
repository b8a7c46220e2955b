//! x

use core::mem::MaybeUninit;

use crate::error::Error;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::derived::{Derived, type_of};
use crate::pack::walk::pass::{OPTIMISES, Pass};
use crate::pack::walk::slots::Slot;
use crate::pack::walk::visit::visit_struct;

/// # Safety
///
/// V1 to V4, in a pass that reads. The cursor has a state.
#[inline(always)]
pub(in crate::pack) unsafe fn read_block<T: Derived, P: Pass>(
    value: *mut T,
    at: &Cursor<'_>,
    slot: &Slot,
) -> Result<(), Error> {
    // SAFETY: `Derived` says that `T` is a struct under this marker, and this function requires V1
    // to V4 for the same value, slot and pass.
    unsafe { visit_struct::<T, T::__UboAs, P>(value, at, slot) };
    if const { type_of::<T>().is_plain_data() } { Ok(()) } else { at.state().outcome("") }
}

/// [`build`] for a block. Where one call builds a value and nothing comes between that and its
/// move, the optimiser has it built right in the caller's place. That saves a large block a copy.
///
/// # Safety
///
/// 1. If `read` returns `Ok`, it has initialised the value.
/// 2. If `T` is plain data, `read` returns `Ok`.
#[inline(always)]
pub(in crate::pack) unsafe fn build_block<T: Derived>(
    read: impl FnOnce(*mut T) -> Result<(), Error>,
) -> Result<T, Error> {
    #[inline(never)]
    fn fill<T>(value: &mut MaybeUninit<T>, read: impl FnOnce(*mut T) -> Result<(), Error>) {
        _ = read(value.as_mut_ptr());
    }
    if const { !OPTIMISES || size_of::<T>() <= 128 || !type_of::<T>().is_plain_data() } {
        // SAFETY: by 1.
        return unsafe { build(read) };
    }
    let mut value = MaybeUninit::uninit();
    fill(&mut value, read);
    // SAFETY: by 2 and 1.
    Ok(unsafe { value.assume_init() })
}

/// Has `read` build a value in place. A debug build keeps each temporary on the stack, so this has
/// just one beside the value.
///
/// # Safety
///
/// If `read` returns `Ok`, it has initialised the value.
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(debug_assertions, inline)]
pub(in crate::pack) unsafe fn build<T>(
    read: impl FnOnce(*mut T) -> Result<(), Error>,
) -> Result<T, Error> {
    let mut value = MaybeUninit::<T>::uninit();
    match read(value.as_mut_ptr()) {
        // SAFETY: `read` returned `Ok`, so it has initialised the value.
        Ok(()) => Ok(unsafe { core::ptr::read(value.as_ptr()) }),
        Err(error) => Err(error),
    }
}
