//! A user's slice that may already be the bytes that a block needs.

use ubo_layout::{Rules, Standard, Type};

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
        // SAFETY: Verbatim: each byte is initialised and in no cell. The value is borrowed for
        // `'a`.
        is_verbatim.then(|| unsafe { &*self.bytes })
    }
}
