//! Finds the types whose Rust memory is already their packed bytes.
//!
//! ubo-core copies such a value with one `memcpy`, or uploads it from where it is. `[[f32; 4]; 8]`
//! is such a type under every layout. As a `float[8]`, `[f32; 8]` is one under std430, but not
//! under std140, where its elements are 16 bytes apart. The kernel's safety rests on these answers.

use crate::{Kind, Origin, Rules, Type};

impl Rules {
    /// Whether the bytes of a Rust value of `ty` are its packed bytes, with no padding on either
    /// side. With `to_read`, any such bytes must also make a whole Rust value.
    pub const fn is_verbatim(self, ty: &Type, to_read: bool) -> bool {
        let is_direct = match ty.origin {
            Origin::Primitive | Origin::Direct => true,
            Origin::WithSkipped | Origin::WriteOnly(_) => !to_read,
            Origin::Converted => false,
        };
        if !is_direct || ty.memory.size != self.extent(ty).size {
            return false;
        }

        match ty.kind {
            Kind::Basic(basic) => !(basic.is_bool() || self.row_major && basic.is_matrix()),
            Kind::Array(element, _) => self.is_verbatim(element, to_read),
            Kind::Struct { mut members, .. } => {
                let mut placer = self.placer();
                while let [member, rest @ ..] = members {
                    let end = placer.end;
                    // On both sides the member must start where the one before ends, and have one
                    // size.
                    if placer.next(member) != end
                        || member.rust_offset != end
                        || placer.end - end != member.ty.memory.size
                        || !self.inside(member).is_verbatim(member.ty, to_read)
                    {
                        return false;
                    }
                    members = rest;
                }
                placer.end == ty.memory.size
            }
        }
    }

    /// Whether the memory of a Rust slice of `element` is its packed bytes, as in `is_verbatim`.
    pub const fn slice_is_verbatim(self, element: &Type, to_read: bool) -> bool {
        self.is_verbatim(element, to_read) && self.stride(element) == element.memory.size
    }
}
