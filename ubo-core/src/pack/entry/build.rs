//! Gives a read the memory for its value, and returns the value once it is built.
//!
//! A visit builds a value through a pointer, while users get a `Result<T, Error>`. The functions
//! here bridge the two. They are shaped so that a large block is copied as seldom as possible: by
//! the optimiser in a release build, and by having few temporaries in a debug build.

use core::mem::MaybeUninit;

use crate::error::Error;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::derived::{Derived, type_of};
use crate::pack::walk::pass::{OPTIMISES, Pass};
use crate::pack::walk::slots::Slot;
use crate::pack::walk::visit::visit_struct;

/// Up to this size, a value is cheaper to copy once more than to build in a call of its own.
const CHEAP_TO_COPY: usize = 128;

/// Reads the block `T` into `value`. If it returns `Ok`, it has initialised the value, and for
/// plain data it always does.
///
/// # Safety
///
/// V1 to V4, in a pass that reads. Unless `T` is plain data, the cursor has a state.
#[inline(always)]
pub(in crate::pack) unsafe fn read_block<T: Derived, P: Pass>(
    value: *mut T,
    at: &Cursor<'_>,
    slot: &Slot,
) -> Result<(), Error> {
    // SAFETY: `Derived` says that `T` is a struct under this marker. Our caller vouches for the
    // memory (V1), the bytes (V2), the slot (V3) and the processor (V4), and the call changes none
    // of them.
    unsafe { visit_struct::<T, T::__UboAs, P>(value, at, slot) };
    if const { type_of::<T>().is_plain_data() } { Ok(()) } else { at.state().outcome("") }
}

/// [`build`] for a block. If one call builds a value, and nothing comes between that call and the
/// value's move, the optimiser has it built right where the caller wants it. That saves a large
/// block a copy.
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

    if const { !OPTIMISES || size_of::<T>() <= CHEAP_TO_COPY || !type_of::<T>().is_plain_data() } {
        // SAFETY: by 1, `read` has initialised the value whenever it returns `Ok`.
        return unsafe { build(read) };
    }

    let mut value = MaybeUninit::uninit();
    fill(&mut value, read);
    // SAFETY: `T` is plain data here, so by 2 `read` returned `Ok`, and by 1 it has initialised the
    // value.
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
