//! Runs the constant code for many bytes in a function of its own, which is compiled for AVX2.
//! `memcpy` picks the widest stores that the processor has, and a default build has only SSE2's.

#![allow(clippy::transmute_ptr_to_ref, reason = "see bytes.rs")]

use core::mem::MaybeUninit;
use core::ptr::copy_nonoverlapping;
use core::sync::atomic::{Ordering, compiler_fence};

use super::pass::Pass;
use ubo_layout::Type;

/// Fewer bytes than this do not repay a call.
const LEAST_BYTES: usize = 512;

/// The longest copy that the compiler writes out. A longer one calls `memcpy`.
const LONGEST_INLINE_COPY: usize = 256;

/// Whether the code of `P` gets a second copy.
pub(super) const fn applies<P: Pass>() -> bool {
    cfg!(all(target_arch = "x86_64", feature = "std", not(debug_assertions)))
        && !(P::MEASURES || P::BY_TABLE || P::IS_WIDE)
}

/// The same for the struct `ty` as a whole.
pub(super) const fn applies_to_struct<P: Pass>(ty: &Type) -> bool {
    applies::<P>()
        && !ty.has_tail()
        && !ty.has_open_lists()
        && P::RULES.unchecked_block_size(ty) >= LEAST_BYTES
}

/// If it pays, calls `visit` with the addresses of `value` and `bytes`. Says whether it did.
///
/// # Safety
///
/// The side that `P` stores to is valid to write, and until `visit` returns, it is reached only
/// through the address that `visit` gets.
#[inline(always)]
pub(super) unsafe fn try_visit<P: Pass>(
    value: *mut [u8],
    bytes: *mut [u8],
    visit: impl FnOnce(*mut u8, *mut u8),
) -> bool {
    if bytes.len() < LEAST_BYTES || !has_avx2() {
        return false;
    }
    let (from, to) = if const { P::WRITES } { (value, bytes) } else { (bytes, value) };
    // SAFETY: the caller's promise, and the processor has AVX2.
    unsafe { run::<P>(from.cast(), &mut *(to as *mut [MaybeUninit<u8>]), visit) };
    true
}

#[inline(always)]
fn has_avx2() -> bool {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    return std::is_x86_feature_detected!("avx2");
    #[cfg(not(all(target_arch = "x86_64", feature = "std")))]
    false
}

/// `to` is a reference, which tells the optimiser that the two sides are apart.
///
/// # Safety
///
/// The processor has AVX2.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
#[inline]
unsafe fn run<P: Pass>(
    from: *mut u8,
    to: &mut [MaybeUninit<u8>],
    visit: impl FnOnce(*mut u8, *mut u8),
) {
    let to = to.as_mut_ptr().cast();
    if const { P::WRITES } { visit(from, to) } else { visit(to, from) }
}

/// `copy_nonoverlapping`, whose stores rise in the second copy of the code. The compiler's own fall, which
/// takes twice the time on Intel processors once an array leaves the first cache.
///
/// # Safety
///
/// As for `copy_nonoverlapping`.
#[inline(always)]
pub(super) unsafe fn copy<P: Pass>(from: *const u8, to: *mut u8, len: usize) {
    let mut done = 0;
    // SAFETY: the caller's promise, and each piece lies within `len`.
    unsafe {
        if const { P::IS_WIDE } && len <= LONGEST_INLINE_COPY {
            while len - done > 32 {
                copy!(32, add!(from, done), add!(to, done));
                // It emits no instruction, and keeps the pieces from being joined again.
                compiler_fence(Ordering::Release);
                done += 32;
            }
            // One store that overlaps the last is quicker than several short ones.
            if done != 0 {
                done = len - (len - done).next_power_of_two();
            }
        }
        copy_nonoverlapping(add!(from, done), add!(to, done), len - done);
    }
}

/// Asks for the cache lines that an array's loop will store to soon, given where it stores now. Otherwise
/// short stores queue up behind each line that is missing. Small elements would ask too often, and large
/// ones have loops or copies of their own.
#[inline(always)]
pub(super) fn fetch_ahead(element: *const u8, size: usize) {
    const LINE: usize = 64;
    const LINES_AHEAD: usize = 8;
    if 16 < size && size <= LONGEST_INLINE_COPY {
        for line in LINES_AHEAD..LINES_AHEAD + size.div_ceil(LINE) {
            let _address = element.wrapping_add(line * LINE);
            #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
            // SAFETY: the target has SSE, and a prefetch is a hint that may name any address.
            unsafe {
                use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
                _mm_prefetch::<_MM_HINT_T0>(_address.cast());
            }
        }
    }
}
