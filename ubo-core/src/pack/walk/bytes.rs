//! Moves of a few bytes. They are macros, because a debug build spills every argument of a
//! function, even of an inlined one. They go through references, because with debug assertions each
//! use of a raw pointer is checked for null, also in optimised code.

#![allow(clippy::transmute_ptr_to_ref, reason = "see above")]

/// `$pointer`, `$bytes` further on.
macro_rules! add {
    ($pointer:expr, $bytes:expr) => {
        $pointer.wrapping_add($bytes)
    };
}

/// `Some($function)` if the constant `$condition` holds. After an `if const`, the compiler would
/// still look through all that `$function` calls, and that is much of the time of a user's build.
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
/// cursor.
macro_rules! check_end {
    ($at:expr, $pointer:expr, $len:expr) => {
        if cfg!(debug_assertions)
            && (($at.end as usize).wrapping_sub($pointer as usize) as isize) < $len as isize
        {
            $crate::pack::walk::bytes::overrun()
        }
    };
}

#[cold]
#[inline(never)]
pub(in crate::pack) fn overrun() -> ! {
    panic!(
        "ubo-core was about to pass the end of a block, which is a bug in it: please report this"
    )
}

/// The `$ty` at `$pointer`, which must be valid to read. The type has an alignment of 1.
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

macro_rules! copy {
    ($bytes:literal, $from:expr, $to:expr) => {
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

/// Zeros `$start..$end` of `$bytes`, if that is not empty.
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

/// Naming a vector register keeps the optimiser from splitting a padded column into three stores.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(in crate::pack) type Register = core::arch::x86_64::__m128i;
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(in crate::pack) type Register = [u8; 16];

/// Builds a padded row of 16 bytes in a register, and stores it once.
///
/// # Safety
///
/// 1. `from` has `len` initialised bytes, which are one to three words.
/// 2. `to` has 16 writable bytes.
#[inline(always)]
pub(in crate::pack) unsafe fn store_padded_row(from: *const u8, len: usize, to: *mut u8) {
    macro_rules! word {
        ($at:literal) => {
            if $at < len { u32::from_ne_bytes(get!([u8; 4], add!(from, $at))) } else { 0 }
        };
    }
    // SAFETY: by 1, since only words below `len` are read. By 2; any 16 bytes are a `Register`.
    unsafe {
        put!(
            Register,
            to,
            core::mem::transmute::<[u32; 4], Register>([word!(0), word!(4), word!(8), 0])
        )
    }
}
