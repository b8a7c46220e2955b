//! Connects the tree of declared types to tables of offsets.
//!
//! A [`Place`] says where one value lies in a block's bytes, and a tree of them has the shape of
//! the block's type. This file builds that tree from the offsets that a reader found, lets
//! ubo-layout build one from layout rules, and compares two blocks together with their trees.

use ubo_layout::{Member, Place, Shape, TypeLayer, TypeTree};

use super::{Declaration, Declared, Record, Spacing};

impl Declaration {
    /// The member's `spacing`, as a tree of places.
    fn place(&self) -> Place {
        let Spacing { offset, ref strides, matrix_stride, row_major } = self.spacing;
        let mut place = match self.ty.innermost() {
            Declared::Struct(record) => record.place(),
            Declared::Basic(basic, _) => {
                Place::basic(0, Shape::of(*basic, matrix_stride, row_major))
            }
            _ => return Place::ABSENT,
        };
        let levels: Vec<_> = self.ty.lengths().zip(strides).collect();
        for (len, &stride) in levels.into_iter().rev() {
            place = Place::even(place, len, stride);
        }
        place.offset += offset;
        place
    }
}

impl Record {
    /// The members' `spacing`, as a tree of places. It has a node for each use of a nested struct.
    pub fn place(&self) -> Place {
        Place::structure(self.members.iter().map(Declaration::place).collect())
    }

    /// Whether this record at `place` and `other` at `other_place` have the same members at the
    /// same offsets, in any order.
    pub fn same(&self, place: &Place, other: &Record, other_place: &Place) -> bool {
        self.members.len() == other.members.len()
            && self.members.iter().enumerate().all(|(index, ours)| {
                let theirs = other.index_of(&ours.name);
                theirs.is_some_and(|theirs| {
                    ours.ty.same(
                        place.member(index),
                        &other.members[theirs].ty,
                        other_place.member(theirs),
                    )
                })
            })
    }
}

impl Declared {
    /// Whether this type at `place` is `other` at `other_place`. The names of structs do not count.
    fn same(&self, place: &Place, other: &Declared, other_place: &Place) -> bool {
        if (place.offset, place.count()) != (other_place.offset, other_place.count()) {
            return false;
        }
        match (self, other) {
            (Declared::Basic(ours, _), Declared::Basic(theirs, _)) => {
                ours == theirs && place == other_place
            }
            (Declared::Unknown(ours), Declared::Unknown(theirs)) => ours == theirs,
            (Declared::Struct(ours), Declared::Struct(theirs)) => {
                ours.same(place, theirs, other_place)
            }
            (Declared::Array(ours, len), Declared::Array(theirs, other_len)) => {
                let same_spacing = match (place.shape, other_place.shape) {
                    (Shape::Even { count, stride, .. }, Shape::Even { stride: other, .. }) => {
                        count == 1 || stride == other
                    }
                    _ => place.inner.len() == other_place.inner.len(),
                };
                let mut pairs = place.inner.iter().zip(&other_place.inner);
                len == other_len
                    && same_spacing
                    && pairs.all(|(place, other_place)| ours.same(place, theirs, other_place))
            }
            _ => false,
        }
    }
}

impl TypeTree for Declared {
    fn outer_layer(&self) -> Option<TypeLayer<'_, Declared>> {
        Some(match self {
            Declared::Unknown(_) => return None,
            Declared::Basic(basic, _) => TypeLayer::Basic(*basic),
            Declared::Array(element, len) => TypeLayer::Array(&**element, *len),
            Declared::Struct(record) => TypeLayer::Struct { member_count: record.members.len() },
        })
    }

    /// No option applies, even if a Rust field is behind the member: the rules alone place it.
    fn member_at(&self, index: usize) -> (&Declared, Option<&Member>) {
        let record = self.as_record().expect("only a struct has members");
        (&record.members[index].ty, None)
    }
}
