//! Tells quickly whether a struct has a field of some name, at any depth.

use ubo_layout::{Kind, Member, Type, same_letters};

const BITS: usize = 1 << 16;

/// A Bloom filter of the names. Without it, a struct whose names all differ from the shader's would
/// be searched once for each member.
pub(super) struct FieldNames {
    ty: &'static Type,
    /// Filled on the first question, since most structs get none.
    bits: Option<[u8; BITS / 8]>,
}

impl FieldNames {
    pub const fn of(ty: &'static Type) -> FieldNames {
        FieldNames { ty, bits: None }
    }

    pub const fn has(&mut self, name: &str) -> bool {
        let Some(bits) = &self.bits else {
            let mut bits = [0; BITS / 8];
            insert_all(self.ty, &mut bits);
            self.bits = Some(bits);
            return self.has(name);
        };
        let bit = hash(name);
        bits[bit / 8] & 1 << (bit % 8) != 0 && has_field(self.ty, name)
    }
}

/// The fields of `ty`, or of its elements.
const fn fields(ty: &Type) -> &'static [Member] {
    match ty.kind {
        Kind::Basic(_) => &[],
        Kind::Array(element, _) => fields(element),
        Kind::Struct { members, .. } => members,
    }
}

const fn insert_all(ty: &Type, bits: &mut [u8; BITS / 8]) {
    let mut rest = fields(ty);
    while let [field, others @ ..] = rest {
        let bit = hash(field.name);
        bits[bit / 8] |= 1 << (bit % 8);
        insert_all(field.ty, bits);
        rest = others;
    }
}

/// Whether a field at any depth of `ty` has this name.
pub(super) const fn has_field(ty: &Type, name: &str) -> bool {
    let mut rest = fields(ty);
    while let [field, others @ ..] = rest {
        if same_letters(field.name, name) || has_field(field.ty, name) {
            return true;
        }
        rest = others;
    }
    false
}

/// Ignores case and underscores, as `same_letters` does.
const fn hash(name: &str) -> usize {
    let (mut rest, mut hash) = (name.as_bytes(), 0);
    while let [byte, others @ ..] = rest {
        if *byte != b'_' {
            hash = (hash * 263 + (*byte | 0x20) as usize) % BITS;
        }
        rest = others;
    }
    hash
}
