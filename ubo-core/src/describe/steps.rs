//! The steps that a `field!` path may take, as traits.
//!
//! `field!(Scene, lights[2].color)` steps into a field, an element and a field again. Each step has
//! to know the Rust type and the marker of what it reaches. `InBlock` gives the marker for a field,
//! and `Index` gives both for an element. A step that makes no sense, such as into a skipped field,
//! has no impl, and fails with the message here.
//!
//! These traits are safe to implement, since `pack` checks each step against the types'
//! descriptions before it touches memory.

use super::{
    Array, BorrowedList, ElementOf, GlslArray, IsList, List, Narrow, Natural, RunTime, Via, With,
    WriteOnlyList, WriteOnlyVia,
};

/// The marker of a field that a path may name. `Skipped` is not one.
#[diagnostic::on_unimplemented(
    message = "this field is not in the block",
    label = "skipped",
    note = "remove its `#[ubo(skip)]`, or name another field"
)]
pub trait InBlock {
    /// The marker itself.
    type As;
}

/// Implements `InBlock` for each marker. The brackets hold the impl's generic parameters.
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
    [] Narrow,
    [As] Array<As>,
    [As] RunTime<As>,
    [const MAX: usize, As] List<MAX, As>,
    [const MAX: usize, As] BorrowedList<MAX, As>,
    [const MAX: usize, As] WriteOnlyList<MAX, As>,
    [R, As] Via<R, As>,
    [R, As] WriteOnlyVia<R, As>,
    [S, const FIELD: usize, R, As] With<S, FIELD, R, As>,
}

/// A container that a path may index, if it is packed with the marker `As`.
#[diagnostic::on_unimplemented(
    message = "`field!` cannot index `{Self}`",
    label = "set as a whole",
    note = "a path enters derived structs, Rust arrays and lists, but no math type and no \
            converted type: end it here"
)]
pub trait Index<As> {
    type Element;
    /// The marker of an element.
    type As;
}

/// Implements `Index`. A line reads `[parameters] container, marker => element, its marker`.
macro_rules! index {
    ($(
        [$($parameter:tt)*] $container:ty, $marker:ty => $element:ty, $inner:ty
        $(where [$($bound:tt)+])?;
    )+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameter)*> Index<$marker> for $container $(where $($bound)+)? {
            type Element = $element;
            type As = $inner;
        }
    )+};
    (arrays: $($array:ty),+) => {$(index! {
        [T, const N: usize] $array, Natural => T, Natural;
        [T, const N: usize] $array, Narrow => T, Narrow;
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
