//! How `field!` builds a [`Field`]. The macro turns `field!(Scene, lights[2].color)` into a chain
//! of calls, roughly `path::<Scene>().member(..).index(2).member(..).finish()`.
//!
//! Each call adds a step to the route, and changes the [`Path`]'s type to that of the value
//! reached. It also compares, in a constant, that type's description with the one that the parent
//! has for it. The invariant Route of `pack/mod.rs` rests on those comparisons.

#![forbid(unsafe_code)]

use core::marker::PhantomData;
use core::ops::Bound;

use ubo_layout::{Kind, Type};

use super::field::Field;
use super::route::Route;
use crate::describe::{InBlock, Index};
use crate::pack::walk::derived::{Derived, Invariant};
use crate::pack::walk::visit::Pack;

/// A path under construction, from the block `T`. It has reached a `V`, which is packed as the
/// marker `As` says.
pub struct Path<T, V, As> {
    route: Route,
    types: Invariant<(T, V, As)>,
}

/// The path to a whole block.
#[inline]
pub const fn path<T: Derived>() -> Path<T, T, T::__UboAs> {
    Path { route: Route::START, types: PhantomData }
}

impl<T, V: Pack<As>, As> Path<T, V, As> {
    /// Enters the field whose name has the hash `KEY`. The argument is never called: it gives the
    /// field's type and marker, and has the compiler check the name.
    #[inline]
    pub const fn member<const KEY: u64, F: Pack<M::As>, M: InBlock>(
        mut self,
        _: fn(&V) -> (&F, PhantomData<M>),
    ) -> Path<T, F, M::As>
    where
        V: Enter<As>,
    {
        let (index, count, name) = const { find(V::__UBO_TYPE, KEY, F::__UBO_TYPE) };
        self.route.name = name;
        self.route.step(index, count);
        Path { route: self.route, types: PhantomData }
    }

    /// Enters an element of an array, a column of a matrix, or a scalar of a vector.
    #[inline]
    pub const fn index<E: Pack<Inner>, Inner>(mut self, index: usize) -> Path<T, E, Inner>
    where
        V: Index<As, Element = E, As = Inner>,
    {
        match const { length(V::__UBO_TYPE, E::__UBO_TYPE) } {
            Some(len) => self.route.step(index, len),
            // A run-time array has no declared length, so its index is kept apart.
            None => (self.route.tail_index, self.route.steps) = (index, self.route.steps + 1),
        }
        Path { route: self.route, types: PhantomData }
    }

    /// Ends the path with the elements from `start` to `end`.
    #[inline]
    pub const fn range<E: Pack<Inner>, Inner>(
        mut self,
        start: usize,
        end: Bound<usize>,
    ) -> Field<T, [E]>
    where
        V: Index<As, Element = E, As = Inner>,
    {
        const { length(V::__UBO_TYPE, E::__UBO_TYPE) };
        let end = match end {
            Bound::Excluded(end) => Some(end),
            Bound::Included(last) => Some(last.saturating_add(1)),
            Bound::Unbounded => None,
        };
        self.route.range = Some((start, end));
        Field::<T, [E]>::range::<Inner>(self.route)
    }

    /// Ends the path at the value that it has reached.
    #[inline]
    pub const fn finish(self) -> Field<T, V> {
        Field::one::<As>(self.route)
    }
}

/// Finds the member of `parent` whose name has the hash `key`, and gives its index, the number of
/// members, and its name. The member must have the shape `expected`, since `Deref` can lead the
/// compiler to a field of another struct.
const fn find(parent: &Type, key: u64, expected: &Type) -> (usize, usize, &'static str) {
    // `keys` has a record for each member, sorted by hash: the hash, then the member's index.
    const RECORD: usize = size_of::<u64>() + size_of::<u32>();

    if let Kind::Struct { members, keys, .. } = parent.kind {
        let mut low = 0;
        let mut high = keys.len() / RECORD;
        while low < high {
            let middle = (low + high) / 2;
            let (hash, rest) = keys.split_at(middle * RECORD).1.split_first_chunk().unwrap();
            let hash = u64::from_le_bytes(*hash);
            let index = u32::from_le_bytes(*rest.first_chunk().unwrap());
            if hash == key && members[index as usize].ty.has_shape_of(expected) {
                return (index as usize, members.len(), members[index as usize].rust_name);
            }
            if hash < key { low = middle + 1 } else { high = middle }
        }
    }
    panic!("`field!` names a field that is reached through `Deref`: name one of the block's own")
}

/// How many elements, columns or scalars `parent` has, or `None` for a run-time array. Stops the
/// build unless each has the shape `expected`.
const fn length(parent: &Type, expected: &Type) -> Option<usize> {
    match parent.kind {
        Kind::Array(element, len) if element.has_shape_of(expected) => len.declared(),
        Kind::Basic(basic) if Type::glsl(Kind::Basic(basic.indexed().0)).has_shape_of(expected) => {
            Some(basic.indexed().1)
        }
        _ => panic!("`field!` cannot index this type"),
    }
}

/// Holds for the types whose fields a path can name: derived structs.
#[diagnostic::on_unimplemented(
    message = "`field!` cannot enter `{Self}`",
    label = "set as a whole",
    note = "a path enters derived structs, Rust arrays and lists, but no math type and no \
            converted type: end it here"
)]
pub trait Enter<As> {}

#[diagnostic::do_not_recommend]
impl<T: Derived> Enter<T::__UboAs> for T {}
