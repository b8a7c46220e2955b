//! Lets a user's slice be uploaded from where it is, with no packing and no copy.
//!
//! The memory of a `[[f32; 4]]` already is an array of `vec4`s under every standard, and that of a
//! `[f32]` is a `float[]` under std430 but not std140. We call such memory *verbatim*. Measuring
//! notes the slice as [`VerbatimBytes`]. Once the array's standard is known,
//! [`VerbatimBytes::under`] gives the bytes, if they are right for it.

use ubo_layout::{Rules, Standard, Type};

/// A slice's memory. It may hold padding, so it stays a raw pointer until `under` has ruled that
/// out.
#[derive(Clone, Copy)]
pub(in crate::pack) struct VerbatimBytes {
    pub bytes: *const [u8],
    pub standards: Verbatim,
}

/// Under which standards a slice's memory is its packed bytes.
#[derive(Clone, Copy)]
pub(in crate::pack) struct Verbatim {
    std140: bool,
    std430: bool,
    scalar: bool,
}

impl Verbatim {
    /// The answers for a slice of `element`.
    pub const fn of(element: &Type) -> Verbatim {
        Verbatim {
            std140: Rules::STD140.slice_is_verbatim(element, false),
            std430: Rules::STD430.slice_is_verbatim(element, false),
            scalar: Rules::SCALAR.slice_is_verbatim(element, false),
        }
    }
}

impl VerbatimBytes {
    /// The bytes, if they are right as they are for an array that obeys `standard`.
    ///
    /// # Safety
    ///
    /// The value that was measured is borrowed for `'a`.
    #[inline]
    pub unsafe fn under<'a>(self, standard: Option<Standard>) -> Option<&'a [u8]> {
        let is_verbatim = match standard? {
            Standard::Std140 => self.standards.std140,
            Standard::Std430 | Standard::Wgsl => self.standards.std430,
            Standard::Scalar => self.standards.scalar,
        };
        // SAFETY: a verbatim slice has no padding and no cell, so each byte is initialised and
        // cannot change (Verbatim). The caller vouches that it stays borrowed for `'a`.
        is_verbatim.then(|| unsafe { &*self.bytes })
    }
}
