//! Runs the constant code for a large struct or array with AVX2, if the processor has it.
//!
//! A default build may use only SSE2's 16-byte stores, while `memcpy` picks the widest that the
//! processor has. To keep up with it, such a visit is compiled a second time, as a *wide* pass that
//! is inlined into a function with AVX2 enabled. [`try_visit`] chooses between the two at run time.
//! [`copy()`] is the bulk copy that the walk uses in any pass.

#![allow(clippy::transmute_ptr_to_ref, reason = "see bytes.rs")]

use core::mem::MaybeUninit;
use core::ptr::copy_nonoverlapping;
use core::sync::atomic::{Ordering, compiler_fence};

use ubo_layout::{Kind, Length, Rules, Type};

use crate::pack::walk::bytes::Register;
use crate::pack::walk::pass::{OPTIMISES, Pass};

/// Fewer bytes than this do not repay a call. A read of more than a few moves is a call anyway,
/// since that builds the value where its caller wants it.
const fn least_bytes<P: Pass>() -> usize {
    if P::READS { LONGEST_INLINE_COPY } else { 2 * LONGEST_INLINE_COPY }
}

/// The longest copy that the compiler writes out. A longer one calls `memcpy`.
pub(super) const LONGEST_INLINE_COPY: usize = 256;

/// The bytes of an AVX2 register.
const WIDE_BYTES: usize = 32;
/// The bytes of a [`Register`].
const NARROW_BYTES: usize = size_of::<Register>();
const _: () = assert!(2 * NARROW_BYTES <= LONGEST_INLINE_COPY, "`copy` relies on it");

/// Whether the code of `P` gets a second copy, for AVX2.
pub(in crate::pack) const fn applies<P: Pass>() -> bool {
    OPTIMISES
        && cfg!(all(target_arch = "x86_64", feature = "std"))
        && !(P::MEASURES || P::BY_TABLE || P::IS_WIDE)
}

/// Whether the code for the struct `ty` as a whole gets a second copy, for AVX2.
pub(in crate::pack) const fn applies_to_struct<P: Pass>(ty: &Type) -> bool {
    applies::<P>()
        && !ty.has_tail()
        && !ty.has_open_lists()
        && P::RULES.unchecked_block_size(ty) >= least_bytes::<P>()
        && !is_few_moves::<P>(ty)
}

/// Whether the struct `ty` takes only calls of `memcpy`, and moves that fit the registers. AVX2
/// gains it nothing then.
pub(in crate::pack) const fn is_few_moves<P: Pass>(ty: &Type) -> bool {
    let size = P::RULES.unchecked_block_size(ty);
    size.saturating_sub(by_memcpy(ty, P::RULES, P::READS)) <= LONGEST_INLINE_COPY
}

/// How many bytes of `ty` are in arrays that one call of `memcpy` moves.
const fn by_memcpy(ty: &Type, rules: Rules, to_read: bool) -> usize {
    match ty.kind {
        Kind::Array(_, Length::Exactly(_))
            if ty.memory.size > LONGEST_INLINE_COPY && rules.is_verbatim(ty, to_read) =>
        {
            ty.memory.size
        }
        Kind::Struct { mut members, .. } => {
            let mut bytes = 0;
            while let [member, rest @ ..] = members {
                bytes += by_memcpy(member.ty, rules.inside(member), to_read);
                members = rest;
            }
            bytes
        }
        _ => 0,
    }
}

/// If the bytes are many and the processor has AVX2, calls `visit` with the addresses of `value`
/// and `bytes`, from code that is compiled for AVX2. Returns whether it did.
///
/// # Safety
///
/// The side that `P` stores to is valid to write, and until `visit` returns, it is reached only
/// through the address that `visit` gets.
#[inline(always)]
pub(in crate::pack) unsafe fn try_visit<P: Pass>(
    value: *mut [u8],
    bytes: *mut [u8],
    visit: impl FnOnce(*mut u8, *mut u8),
) -> bool {
    if bytes.len() < const { least_bytes::<P>() } || !has_avx2() {
        return false;
    }
    let (from, to) = if const { P::WRITES } { (value, bytes) } else { (bytes, value) };
    // SAFETY: the caller vouches that `to` is writable and that nothing else reaches it meanwhile,
    // so it may be a `&mut` of bytes that need no initialising. AVX2 was found above.
    unsafe { with_avx2::<P>(from.cast(), &mut *(to as *mut [MaybeUninit<u8>]), visit) };
    true
}

#[inline(always)]
fn has_avx2() -> bool {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    return std::is_x86_feature_detected!("avx2");
    #[cfg(not(all(target_arch = "x86_64", feature = "std")))]
    false
}

/// Calls `visit`, which is inlined here and so compiled for AVX2. `to` is a reference, which tells
/// the optimiser that the two sides do not overlap.
///
/// # Safety
///
/// The processor has AVX2.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
#[inline]
unsafe fn with_avx2<P: Pass>(
    from: *mut u8,
    to: &mut [MaybeUninit<u8>],
    visit: impl FnOnce(*mut u8, *mut u8),
) {
    let to = to.as_mut_ptr().cast();
    if const { P::WRITES } { visit(from, to) } else { visit(to, from) }
}

/// Copies `len` bytes. In a wide pass it stores at rising addresses. The compiler's own inline copy
/// stores at falling ones, which takes twice the time on Intel processors once an array leaves the
/// first-level cache.
///
/// # Safety
///
/// `from` has `len` initialised bytes, and `to` has `len` writable ones apart from those.
#[inline(always)]
pub(in crate::pack) unsafe fn copy<P: Pass>(from: *const u8, to: *mut u8, len: usize) {
    let mut done = 0;
    // SAFETY: the caller vouches for `len` bytes on each side, apart from one another, and each
    // piece lies within them. The loop copies only while more than `WIDE_BYTES` are left, and
    // `done` then steps back by less than the `WIDE_BYTES` that it has passed. The two end
    // registers are used only if `len` is above `LONGEST_INLINE_COPY`, which holds both.
    unsafe {
        if const { P::IS_WIDE } && len <= LONGEST_INLINE_COPY {
            while len - done > WIDE_BYTES {
                copy!(WIDE_BYTES, add!(from, done), add!(to, done));
                // The fence emits no instruction, and keeps the pieces from being joined again.
                compiler_fence(Ordering::Release);
                done += WIDE_BYTES;
            }
            // One store that overlaps the last is quicker than several short ones.
            if done != 0 {
                done = len - (len - done).next_power_of_two();
            }
        } else if const { OPTIMISES && P::READS && !P::IS_WIDE } && len > LONGEST_INLINE_COPY {
            // With a register at each end, the optimiser treats the middle as a variable of its
            // own. It can then copy that once, to wherever the value is moved afterwards.
            for end in [0, len - NARROW_BYTES] {
                put!(Register, add!(to, end), add!(from, end).cast::<Register>().read_unaligned());
            }
            return copy_nonoverlapping(
                add!(from, NARROW_BYTES),
                add!(to, NARROW_BYTES),
                len - 2 * NARROW_BYTES,
            );
        }
        copy_nonoverlapping(add!(from, done), add!(to, done), len - done);
    }
}
