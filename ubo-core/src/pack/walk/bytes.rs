//! The smallest steps of a visit: macros that load, store, copy or zero a few bytes at a raw
//! pointer. Those that touch memory must stand in an `unsafe` block, whose comment argues that the
//! bytes are there.
//!
//! They are macros because a debug build spills every argument of a function to the stack, even of
//! an inlined one. They turn the pointer into a reference by `transmute`, because with debug
//! assertions each use of a raw pointer is checked for null, also in optimised code.

#![allow(clippy::transmute_ptr_to_ref, reason = "see above")]

/// The bytes of a `float`, an `int`, or a block's `bool`.
pub(in crate::pack) const WORD_BYTES: usize = 4;
/// The bytes of a `vec4`, and of a [`Register`]. std140 pads each smaller column and element to it.
pub(in crate::pack) const VEC4_BYTES: usize = 16;

/// `$pointer`, `$bytes` further on. It is safe, since it only computes an address.
macro_rules! add {
    ($pointer:expr, $bytes:expr) => {
        $pointer.wrapping_add($bytes)
    };
}

/// `Some($function)` if the constant `$condition` holds, and otherwise `None`.
///
/// A plain `if const` would skip the call too, but the compiler would still look through all that
/// `$function` calls, and that is much of the time of a user's build.
macro_rules! only_if {
    ($condition:expr, $function:ident::<$($argument:ty),+>($($parameter:ty),+)) => {
        const {
            match $condition {
                true => Some($function::<$($argument),+> as unsafe fn($($parameter),+) -> _),
                false => None,
            }
        }
    };
}

/// In a debug build, panics unless the block has `$len` bytes from `$pointer` on. `$at` is a
/// cursor, which knows the block's end. This is a net for bugs: no `SAFETY` comment relies on it.
macro_rules! check_end {
    ($at:expr, $pointer:expr, $len:expr) => {
        if cfg!(debug_assertions)
            && (($at.end as usize).wrapping_sub($pointer as usize) as isize) < $len as isize
        {
            $crate::pack::walk::bytes::overrun()
        }
    };
}

/// The panic of `check_end!`.
#[cold]
#[inline(never)]
pub(in crate::pack) fn overrun() -> ! {
    panic!(
        "ubo-core was about to pass the end of a block, which is a bug in it: please report this"
    )
}

/// The `$ty` at `$pointer`, which must be valid to read. `$ty` must have an alignment of 1.
macro_rules! get {
    ($ty:ty, $pointer:expr) => {
        *core::mem::transmute::<*const u8, &$ty>($pointer)
    };
}

/// Stores `$value` at `$pointer`, which must be valid to write. It may be unaligned and
/// uninitialised, since an `Unaligned` is packed and has no invalid value.
macro_rules! put {
    ($ty:ty, $pointer:expr, $value:expr) => {
        core::mem::transmute::<*mut u8, &mut $crate::pack::walk::bytes::Unaligned<$ty>>($pointer)
            .value = $value
    };
}

/// Copies `$bytes` bytes, which is a constant. `$from` must have that many initialised bytes, and
/// `$to` that many writable ones.
macro_rules! copy {
    ($bytes:expr, $from:expr, $to:expr) => {
        put!([u8; $bytes], $to, get!([u8; $bytes], $from))
    };
}

/// `zero!` for bytes that no other check of the block's end has covered.
macro_rules! checked_zero {
    ($at:expr, $bytes:expr, $start:expr, $end:expr) => {
        if $start < $end {
            check_end!($at, $bytes, $end);
            core::ptr::write_bytes(add!($bytes, $start), 0, $end - $start);
        }
    };
}

/// Zeros `$start..$end` of `$bytes`, which must be writable. An empty or reversed range does
/// nothing.
macro_rules! zero {
    ($bytes:expr, $start:expr, $end:expr) => {
        if $start < $end {
            core::ptr::write_bytes(add!($bytes, $start), 0, $end - $start);
        }
    };
}

/// Memory for a `T`, at any address, which may be uninitialised.
#[repr(C, packed)]
pub(in crate::pack) union Unaligned<T: Copy> {
    pub value: T,
    _nothing: (),
}

/// A vector register of [`VEC4_BYTES`]. Naming one keeps the optimiser from splitting a padded
/// column into three stores.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(in crate::pack) type Register = core::arch::x86_64::__m128i;
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(in crate::pack) type Register = [u8; VEC4_BYTES];

/// Stores one to three words, and zeros up to the size of a `vec4`, with a single store.
///
/// # Safety
///
/// 1. `from` has `len` initialised bytes, which are one to three words.
/// 2. `to` has [`VEC4_BYTES`] writable bytes.
#[inline(always)]
pub(in crate::pack) unsafe fn store_padded_vec4(from: *const u8, len: usize, to: *mut u8) {
    macro_rules! word {
        ($index:literal) => {
            if $index * WORD_BYTES < len {
                u32::from_ne_bytes(get!([u8; WORD_BYTES], add!(from, $index * WORD_BYTES)))
            } else {
                0
            }
        };
    }
    // SAFETY: a word is loaded only if it starts below `len`, and by 1 it is then initialised. By
    // 2, `to` has room for a `Register`, and any four words are a valid one.
    unsafe {
        put!(
            Register,
            to,
            core::mem::transmute::<[u32; 4], Register>([word!(0), word!(1), word!(2), 0])
        )
    }
}
