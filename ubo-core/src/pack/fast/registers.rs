//! Copies a column or a group of members in a small read, each piece by way of a register.
//!
//! A read builds its value, and then moves it into a `Result`. If plain copies fill the value, the
//! optimiser keeps it on the stack, and makes that move in pieces of other sizes. A load that spans
//! two recent stores then stalls the processor, for longer than the whole read should take. Pieces
//! that have the type of a register go straight into the `Result`.

#![allow(clippy::transmute_ptr_to_ref, reason = "see bytes.rs")]

use core::ptr::copy_nonoverlapping;

use crate::pack::walk::bytes::Register;
use crate::pack::walk::pass::{OPTIMISES, Pass};

/// Whether `P` copies in this way. A wide pass builds its value in a call of its own, and under a
/// table the value is built in memory anyway.
pub(in crate::pack) const fn applies<P: Pass>() -> bool {
    OPTIMISES && P::READS && !P::IS_WIDE && !P::BY_TABLE
}

/// Copies `len` bytes. That should be a small constant, so that the optimiser unrolls the loop.
///
/// # Safety
///
/// `from` has `len` initialised bytes, and `to` has `len` writable ones apart from those.
#[inline(always)]
pub(in crate::pack) unsafe fn copy(from: *const u8, to: *mut u8, len: usize) {
    let mut done = 0;
    macro_rules! piece {
        ($ty:ty) => {{
            put!($ty, add!(to, done), add!(from, done).cast::<$ty>().read_unaligned());
            done += size_of::<$ty>();
        }};
    }
    // SAFETY: the caller vouches for `len` bytes on each side, and a piece is moved only if that
    // many of them are left. Any initialised bytes are a `Register` or an integer.
    unsafe {
        while len - done >= size_of::<Register>() {
            piece!(Register);
        }
        if len - done >= size_of::<u64>() {
            piece!(u64);
        }
        if len - done >= size_of::<u32>() {
            piece!(u32);
        }
        copy_nonoverlapping(add!(from, done), add!(to, done), len - done);
    }
}
