//! Answers what is anywhere inside a type, such as a list, without walking the type.
//!
//! Constants ask these questions for every field, and rustc evaluates them slowly. So a struct's
//! description gathers flags from its members once, when it is built here, and each question tests
//! one bit.

use crate::types::Holds;
use crate::{ANY_LENGTH, Kind, Length, Member, Memory, Origin, Type};

impl Holds {
    /// A list with a `max`, or a run-time array.
    const LISTS: u8 = 1;
    /// A list with `max = _`.
    const OPEN_LISTS: u8 = 2;
    /// A field with the option `size`.
    const SIZES: u8 = 4;
    /// A value whose read may fail or call the user's code, or which needs dropping.
    const DELICATE: u8 = 8;
    /// A field that is named like padding.
    const PADDING: u8 = 16;
}

impl Type {
    /// Describes a derived block whose layout is not WGSL's, and which therefore cannot have
    /// `size`.
    #[track_caller]
    pub const fn block(
        name: &'static str,
        members: &'static [Member],
        keys: &'static [u8],
        origin: Origin,
        memory: Memory,
    ) -> Type {
        let ty = Type::structure(name, members, keys, origin, memory);
        assert!(
            !ty.has_sizes(),
            "a struct in this block has a field with `size`, which only WGSL has: put \
             `#[ubo(layout = \"wgsl\")]` on the block, or add a padding field instead"
        );
        ty
    }

    /// Describes any derived struct. [`Kind::Struct`] explains `keys`.
    pub const fn structure(
        name: &'static str,
        members: &'static [Member],
        keys: &'static [u8],
        origin: Origin,
        memory: Memory,
    ) -> Type {
        let mut flags = 0;
        let mut rest = members;
        while let [member, others @ ..] = rest {
            flags |= member.ty.flags() | if member.size > 0 { Holds::SIZES } else { 0 };
            flags |= if member.is_padding { Holds::PADDING } else { 0 };
            rest = others;
        }
        let holds = Holds(flags);
        let kind =
            Kind::Struct { name, members, keys, holds, is_push_constant: false, is_bare: false };
        Type { kind, origin, memory }
    }

    /// Marks a struct that has the option `shader`. The comparison with that shader tells padding
    /// from real members, so the fields' names need not.
    pub const fn names_a_shader(mut self) -> Type {
        if let Kind::Struct { holds, .. } = &mut self.kind {
            holds.0 &= !Holds::PADDING;
        }
        self
    }

    /// Whether a list or a run-time array is anywhere inside, so that lengths need checking.
    pub const fn has_lists(&self) -> bool {
        self.holds(Holds::LISTS)
    }

    /// Whether a list with `max = _` is anywhere inside.
    pub const fn has_open_lists(&self) -> bool {
        self.holds(Holds::OPEN_LISTS)
    }

    /// Whether a field with WGSL's `size` is anywhere inside.
    pub const fn has_sizes(&self) -> bool {
        self.holds(Holds::SIZES)
    }

    /// Whether a member that [`is_padding`](Member::is_padding) is anywhere inside, other than in a
    /// struct that names a shader.
    pub const fn has_padding_fields(&self) -> bool {
        self.holds(Holds::PADDING)
    }

    /// Whether a read only moves scalars: it cannot fail or panic, and makes nothing that needs
    /// dropping.
    pub const fn is_plain_data(&self) -> bool {
        !self.holds(Holds::DELICATE)
    }

    const fn holds(&self, flag: u8) -> bool {
        self.flags() & flag != 0
    }

    /// The [`Holds`] bits for this type and all that is inside it.
    const fn flags(&self) -> u8 {
        let own = match (self.origin, self.memory.drop) {
            (Origin::Primitive | Origin::Direct, None) => 0,
            _ => Holds::DELICATE,
        };
        own | match self.kind {
            Kind::Basic(_) => 0,
            Kind::Array(element, Length::Exactly(_)) => element.flags(),
            Kind::Array(element, Length::UpTo(ANY_LENGTH)) => {
                element.flags() | Holds::LISTS | Holds::OPEN_LISTS
            }
            Kind::Array(element, _) => element.flags() | Holds::LISTS,
            Kind::Struct { holds, .. } => holds.0,
        }
    }
}
