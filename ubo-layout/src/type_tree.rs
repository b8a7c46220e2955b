//! Lays out a type: given a tree of types and layout [`Rules`], it builds the tree of [`Place`]s
//! that says where each value lies in a block's bytes.
//!
//! ubo has two trees of types: [`Type`] for a Rust type, and ubo-reflect's `Declared` for a
//! shader's. Both implement [`TypeTree`], so that one walk serves them.

use crate::{Basic, Extent, Kind, Member, Place, Rules, Shape, Type};

/// A tree of types that [`Place::lay_out`] can walk.
pub trait TypeTree: Sized {
    /// What this type is at its outermost level, or `None` if ubo does not know the type.
    fn outer_layer(&self) -> Option<TypeLayer<'_, Self>>;

    /// The type of this struct's member `index`. If a Rust field's options (`offset`, `align`,
    /// `size` and the major axis) help to place the member, that field comes with it.
    fn member_at(&self, index: usize) -> (&Self, Option<&Member>);
}

/// The outermost level of a [`TypeTree`].
pub enum TypeLayer<'a, T> {
    Basic(Basic),
    /// The element, and the length. `None` is a run-time length.
    Array(&'a T, Option<usize>),
    Struct {
        member_count: usize,
    },
}

impl TypeTree for Type {
    fn outer_layer(&self) -> Option<TypeLayer<'_, Type>> {
        Some(match self.kind {
            Kind::Basic(basic) => TypeLayer::Basic(basic),
            Kind::Array(element, len) => TypeLayer::Array(element, len.declared()),
            Kind::Struct { members, .. } => TypeLayer::Struct { member_count: members.len() },
        })
    }

    fn member_at(&self, index: usize) -> (&Type, Option<&Member>) {
        let member = &self.members()[index];
        (member.ty, Some(member))
    }
}

impl Place {
    /// Where `rules` put a value of `ty`.
    pub fn by_rules(ty: &Type, rules: Rules) -> Place {
        Place::lay_out(ty, Place::absent(), rules).expect("every Rust type is known").0
    }

    /// Where `rules` put a value of `ty`, with its size and alignment. It is `None` if `ty` holds
    /// an unknown type.
    ///
    /// `axes` is absent, or is another place for `ty`. A matrix is row-major if `rules` say so, or
    /// if it is row-major in `axes`.
    pub fn lay_out<T: TypeTree>(ty: &T, axes: &Place, rules: Rules) -> Option<(Place, Extent)> {
        Some(match ty.outer_layer()? {
            TypeLayer::Basic(basic) => {
                let (_, scalar_stride) = axes.shape.strides(basic);
                let row_major = rules.row_major || scalar_stride != basic.scalar.size();
                let rules = Rules { row_major, ..rules };
                (Place::basic(0, Shape::by_rules(basic, rules)), rules.basic(basic))
            }
            TypeLayer::Array(element, len) => {
                let (first, extent) = Place::lay_out(element, axes.member(0), rules)?;
                let array = Place::even(first, len, rules.stride_of(extent));
                (array, rules.array(extent, len.unwrap_or(0)))
            }
            TypeLayer::Struct { member_count } => {
                let mut placer = rules.placer();
                let mut members = std::vec::Vec::with_capacity(member_count);
                for index in 0..member_count {
                    let (member_ty, field) = ty.member_at(index);
                    let rules = field.map_or(rules, |field| rules.inside(field));
                    let (place, extent) = Place::lay_out(member_ty, axes.member(index), rules)?;
                    let offset = match field {
                        Some(field) => placer.place_member(extent, field),
                        None => placer.place(extent, None, 1),
                    };
                    members.push(Place { offset, ..place });
                }
                (Place::structure(members), placer.finish())
            }
        })
    }
}
