//! The best packers that we can write by hand for x86-64: `repr(C)` structs, bulk copies where the
//! layouts agree, and one 16-byte store for every other row. They write all padding, as ubo does.

use std::arch::x86_64::*;

use crate::ours::plain::{Mat3, Mat4, Vec2, Vec3, Vec4};
use crate::workloads::{Write, blocks};

type Bool = bool;
type Element = f32;
blocks!(flat: #[repr(C)], short: #[repr(C)], long: #[repr(C)], float3:);

#[inline(always)]
unsafe fn copy<T>(from: &T, len: usize, to: *mut f32) {
    // SAFETY: the caller's promise that both sides have `len` bytes.
    unsafe { std::ptr::copy_nonoverlapping(std::ptr::from_ref(from).cast::<u8>(), to.cast(), len) }
}

/// Three floats and a zero. It loads a fourth, which the struct must have.
#[inline(always)]
unsafe fn row3(from: *const f32, to: *mut f32) {
    // SAFETY: the caller's promise that both sides have 16 bytes.
    unsafe {
        _mm_storeu_ps(
            to,
            _mm_and_ps(_mm_loadu_ps(from), _mm_castsi128_ps(_mm_set_epi32(0, -1, -1, -1))),
        )
    }
}

#[inline(always)]
unsafe fn row1(value: f32, to: *mut f32) {
    // SAFETY: the caller's promise that `to` has 16 bytes.
    unsafe { _mm_storeu_ps(to, _mm_set_ss(value)) }
}

/// Implements [`Write`] with `$from` as the struct's floats and `$to` as the block's.
macro_rules! packer {
    ($name:ident, $size:literal, |$value:ident, $from:ident, $to:ident| $body:expr) => {
        impl Write for $name {
            #[inline]
            fn write(&self, out: &mut [u8]) {
                let ($value, $from) = (self, std::ptr::from_ref(self).cast::<f32>());
                let $to = out[..$size].as_mut_ptr().cast::<f32>();
                // SAFETY: every load is inside the `repr(C)` struct, and every store inside `out`.
                unsafe { $body }
            }
        }
    };
}

packer!(Transform, 144, |value, from, to| {
    row1(value.scale, to);
    row3(from.add(1), to.add(4));
    row1(value.rotation[0], to.add(8));
    row1(value.rotation[1], to.add(12));
    row1(value.rotation[2], to.add(16));
    copy(&value.projection, 64, to.add(20));
});

packer!(Camera, 224, |value, _from, to| {
    copy(value, 220, to);
    to.add(55).cast::<u32>().write_unaligned(value.fog.into());
});

packer!(Lights, 3136, |value, from, to| {
    copy(&value.lights, 3072, to);
    row1(f32::from_bits(value.count), to.add(768));
    row3(from.add(769), to.add(772));
    row3(from.add(772), to.add(776));
    _mm_storeu_si128(to.add(780).cast(), _mm_srli_si128(_mm_loadu_si128(from.add(774).cast()), 4));
});

packer!(Skin, 12288, |value, _from, to| {
    copy(&value.bones, 8192, to);
    for (index, weight) in value.weights.iter().enumerate() {
        row1(*weight, to.add(2048 + 4 * index));
    }
});

packer!(Object, 144, |value, from, to| {
    copy(&value.model, 64, to);
    row3(from.add(16), to.add(16));
    row3(from.add(19), to.add(20));
    row3(from.add(22), to.add(24));
    copy(&value.color, 16, to.add(28));
    row1(f32::from_bits(value.id), to.add(32));
});
