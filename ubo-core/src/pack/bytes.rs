//! Moves of a few bytes. They are macros, because a debug build spills every argument of a function,
//! even of an inlined one. They go through references, because with debug assertions each use of a
//! raw pointer is checked for null, also in optimised code.

/// `$pointer`, `$bytes` further on.
macro_rules! add {
    ($pointer:expr, $bytes:expr) => {
        $pointer.wrapping_add($bytes)
    };
}

/// The `$ty` at `$pointer`, which must be valid to read. The type has an alignment of 1.
macro_rules! get {
    ($ty:ty, $pointer:expr) => {
        *core::mem::transmute::<*const u8, &$ty>($pointer)
    };
}

/// Stores `$value` at `$pointer`, which must be valid to write. The type has an alignment of 1.
macro_rules! put {
    ($ty:ty, $pointer:expr, $value:expr) => {
        core::mem::transmute::<*mut u8, &mut $crate::pack::bytes::Room<$ty>>($pointer).value =
            $value
    };
}

macro_rules! copy {
    ($bytes:literal, $from:expr, $to:expr) => {
        put!([u8; $bytes], $to, get!([u8; $bytes], $from))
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

/// Room for a `T`, at any address, which may be uninitialised.
#[repr(C, packed)]
pub(super) union Room<T: Copy> {
    pub value: T,
    _nothing: (),
}
