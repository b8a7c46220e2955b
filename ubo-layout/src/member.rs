//! Builds the description of one field, as the derive's code does in a constant.
//!
//! [`Member::new`] describes a field with no options, and each option is one more call:
//! `#[ubo(rename = "uTime", offset = 16)]` gives `.rename("uTime").offset(16)`. The mistakes that
//! only show once the compiler has resolved a type are panics, and so compile errors.

use crate::{Kind, Length, Member, OwnField, Type};

impl Member {
    /// Starts the advice for a field that is named like padding, and that the shader has no member
    /// for. The advice for any other missing member follows it.
    pub const LEFTOVER_PADDING: &str =
        "delete it, since ubo adds all padding. If it is no padding, ";

    /// Whether the field says `#[ubo(unchecked)]`.
    pub const fn is_unchecked(&self) -> bool {
        matches!(self.own, Some(own) if own.flags & OwnField::UNCHECKED != 0)
    }

    /// A field with no options. It panics if GLSL cannot have a member of type `ty`.
    #[track_caller]
    pub const fn new(rust_name: &'static str, ty: &'static Type, rust_offset: usize) -> Member {
        let mut level = ty;
        while let Kind::Array(element, len) = level.kind {
            if let Length::Exactly(0) | Length::UpTo(0) = len {
                panic!(
                    "GLSL has no arrays of length 0: give this one an element, or add \
                     `#[ubo(skip)]`"
                );
            }
            level = element;
        }
        assert!(
            !level.has_tail(),
            "this block ends in a run-time array, so it cannot be a member: give that array a `max`"
        );
        Member {
            name: rust_name,
            rust_name,
            ty,
            rust_offset,
            row_major: None,
            offset: None,
            align: 1,
            len_of: None,
            size: 0,
            is_padding: false,
            own: None,
        }
    }

    pub const fn rename(self, name: &'static str) -> Member {
        Member { name, ..self }
    }

    /// Marks a field whose name says padding.
    pub const fn padding(self) -> Member {
        Member { is_padding: true, ..self }
    }

    pub const fn row_major(self, row_major: bool) -> Member {
        Member { row_major: Some(row_major), ..self }
    }

    pub const fn offset(self, offset: usize) -> Member {
        Member { offset: Some(offset), ..self }
    }

    pub const fn align(self, align: usize) -> Member {
        Member { align, ..self }
    }

    /// Makes this the count of the member at `index`, whose type is `list`. The check is here, and
    /// not in the derive, since only the compiler knows whether an alias that ends a storage block
    /// is a `Vec`.
    #[track_caller]
    pub const fn len_of(self, index: usize, list: &Type) -> Member {
        assert!(
            matches!(list.kind, Kind::Array(_, Length::UpTo(_) | Length::RunTime)),
            "`len_of` names a field that is no list: name one that has `max`, or the `Vec` that \
             ends a storage block"
        );
        Member { len_of: Some(index), ..self }
    }

    pub const fn size(self, size: usize) -> Member {
        Member { size, ..self }
    }
}
