//! Typed paths to a part of a block, and how `field!` builds them.

use core::fmt;
use core::marker::PhantomData;
use core::ops::Bound;

use super::lists::{ElementOf, IsList};
use super::markers::{
    Array, BorrowedList, List, Natural, RunTime, Via, With, WriteOnlyList, WriteOnlyVia,
};
#[cfg(feature = "std")]
use super::part::Access;
use super::{Derived, GlslArray, Invariant, Pack};
use crate::error::{Cause, Refusal};
use crate::model::{Kind, Type};

/// A path to a part of the block `T` that has the Rust type `V`. Make one with [`field!`].
///
/// It is `Copy`, allocates nothing, and can be a constant. A path that ends in a range has a slice
/// as its `V`.
///
/// ```
/// use ubo_core::{Field, UniformBlock, field};
///
/// #[derive(UniformBlock)]
/// struct Blur { radius: f32, taps: [f32; 9] }
///
/// const RADIUS: Field<Blur, f32> = field!(Blur, radius);
/// const MIDDLE: Field<Blur, [f32]> = field!(Blur, taps[3..6]);
/// ```
///
/// [`field!`]: crate::field!
pub struct Field<T, V: ?Sized> {
    pub(super) route: Route,
    #[cfg(feature = "std")]
    pub(super) access: &'static Access,
    /// The address of a value's first element, and how many it has. Any but a slice is one.
    #[cfg(feature = "std")]
    pub(super) elements: fn(&V) -> (*const u8, usize),
    block: Invariant<T>,
    value: Invariant<V>,
}

impl<T, V: ?Sized> Clone for Field<T, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, V: ?Sized> Copy for Field<T, V> {}

impl<T, V: ?Sized> fmt::Debug for Field<T, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field").field("name", &self.route.name).finish_non_exhaustive()
    }
}

/// The way from a block to a part, in terms that serve any table.
#[derive(Clone, Copy)]
pub(super) struct Route {
    /// The member or index that each step picks, the first in the lowest bits. Each step has the
    /// bits that its number of choices needs.
    pub choices: u128,
    bits: u32,
    pub steps: u32,
    /// The index into a run-time array, which only a buffer can check.
    pub tail_index: usize,
    /// The start and the end of a range, which is always last.
    pub range: Option<(usize, Option<usize>)>,
    /// The last field on the way.
    pub name: &'static str,
    /// The first step that cannot be taken.
    pub mistake: Option<Refusal>,
}

/// The bits that a choice among `count` needs.
#[inline]
pub(super) const fn bits_for(count: usize) -> u32 {
    usize::BITS - count.saturating_sub(1).leading_zeros()
}

impl Route {
    #[inline]
    const fn step(&mut self, choice: usize, count: usize) {
        let cause = if choice >= count {
            Cause::NoSuchIndex { index: choice, len: count }
        } else if self.bits + bits_for(count) >= u128::BITS {
            Cause::PathTooDeep
        } else {
            self.choices |= (choice as u128) << self.bits;
            self.bits += bits_for(count);
            self.steps += 1;
            return;
        };
        if self.mistake.is_none() {
            self.mistake = Some(Refusal { field: self.name, cause });
        }
    }
}

/// A path under construction: it has reached a `V`, which is packed as `As` says.
pub struct Path<T, V, As>(Route, Invariant<(T, V, As)>);

/// The path to a whole block.
#[inline]
pub const fn path<T: Derived>() -> Path<T, T, T::__UboAs> {
    let route = Route {
        choices: 0,
        bits: 0,
        steps: 0,
        tail_index: 0,
        range: None,
        name: "",
        mistake: None,
    };
    Path(route, PhantomData)
}

impl<T, V: Pack<As>, As> Path<T, V, As> {
    /// Enters the field whose name has the hash `KEY`. The function is never called: it gives the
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
        self.0.name = name;
        self.0.step(index, count);
        Path(self.0, PhantomData)
    }

    #[inline]
    pub const fn index<E: Pack<Inner>, Inner>(mut self, index: usize) -> Path<T, E, Inner>
    where
        V: Index<As, Element = E, As = Inner>,
    {
        match const { length(V::__UBO_TYPE, E::__UBO_TYPE) } {
            Some(len) => self.0.step(index, len),
            None => (self.0.tail_index, self.0.steps) = (index, self.0.steps + 1),
        }
        Path(self.0, PhantomData)
    }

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
        self.0.range = Some((start, end));
        Field {
            route: self.0,
            #[cfg(feature = "std")]
            access: const { &Access::of::<E, Inner>() },
            #[cfg(feature = "std")]
            elements: |slice| (slice.as_ptr().cast(), slice.len()),
            block: PhantomData,
            value: PhantomData,
        }
    }

    #[inline]
    pub const fn finish(self) -> Field<T, V> {
        Field {
            route: self.0,
            #[cfg(feature = "std")]
            access: const { &Access::of::<V, As>() },
            #[cfg(feature = "std")]
            elements: |value| (core::ptr::from_ref(value).cast(), 1),
            block: PhantomData,
            value: PhantomData,
        }
    }
}

/// The index of a member of `parent`, the number of members, and the member's name. It must have
/// the shape `expected`: `Deref` can lead the compiler to a field of another struct.
const fn find(parent: &Type, key: u64, expected: &Type) -> (usize, usize, &'static str) {
    const RECORD: usize = 12;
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

/// How many elements, columns or scalars `parent` has. Each must have the shape `expected`.
const fn length(parent: &Type, expected: &Type) -> Option<usize> {
    match parent.kind {
        Kind::Array(element, len) if element.has_shape_of(expected) => len.declared(),
        Kind::Basic(basic) if Type::glsl(Kind::Basic(basic.indexed().0)).has_shape_of(expected) => {
            Some(basic.indexed().1)
        }
        _ => panic!("`field!` cannot index this type"),
    }
}

#[diagnostic::on_unimplemented(
    message = "this field is not in the block",
    label = "skipped",
    note = "remove its `#[ubo(skip)]`, or name another field"
)]
pub trait InBlock {
    type As;
}

macro_rules! in_block {
    ($([$($parameter:tt)*] $marker:ty),+ $(,)?) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameter)*> InBlock for $marker {
            type As = Self;
        }
    )+};
}

in_block! {
    [] Natural,
    [As] Array<As>,
    [As] RunTime<As>,
    [const MAX: usize, As] List<MAX, As>,
    [const MAX: usize, As] BorrowedList<MAX, As>,
    [const MAX: usize, As] WriteOnlyList<MAX, As>,
    [R, As] Via<R, As>,
    [R, As] WriteOnlyVia<R, As>,
    [S, const FIELD: usize, R, As] With<S, FIELD, R, As>,
}

#[diagnostic::on_unimplemented(
    message = "`field!` cannot enter `{Self}`",
    label = "set as a whole",
    note = "a path enters derived structs, Rust arrays and lists, but no math type and no converted type: end it here"
)]
pub trait Enter<As> {}

#[diagnostic::do_not_recommend]
impl<T: Derived> Enter<T::__UboAs> for T {}

#[diagnostic::on_unimplemented(
    message = "`field!` cannot index `{Self}`",
    label = "set as a whole",
    note = "a path enters derived structs, Rust arrays and lists, but no math type and no converted type: end it here"
)]
pub trait Index<As> {
    type Element;
    type As;
}

macro_rules! index {
    ($([$($parameter:tt)*] $holder:ty, $marker:ty => $element:ty, $inner:ty $(where [$($bound:tt)+])?;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameter)*> Index<$marker> for $holder $(where $($bound)+)? {
            type Element = $element;
            type As = $inner;
        }
    )+};
    (arrays: $($array:ty),+) => {$(index! {
        [T, const N: usize] $array, Natural => T, Natural;
        [T, As, const N: usize] $array, Array<As> => T, As;
    })+};
}

index!(arrays: [T; N], &[T; N], GlslArray<T, N>);
#[cfg(feature = "std")]
index!(arrays: std::boxed::Box<[T; N]>, std::rc::Rc<[T; N]>, std::sync::Arc<[T; N]>);
index! {
    [L, As] L, RunTime<As> => ElementOf<L>, As where [(): IsList<L>];
    [L, const MAX: usize, As] L, List<MAX, As> => ElementOf<L>, As where [(): IsList<L>];
    [L, const MAX: usize, As] L, BorrowedList<MAX, As> => ElementOf<L>, As where [(): IsList<L>];
    [L, const MAX: usize, As] L, WriteOnlyList<MAX, As> => ElementOf<L>, As where [(): IsList<L>];
}
