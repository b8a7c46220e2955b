//! What counts as a list, for a field with `#[ubo(max = N)]` or a storage block's run-time array.
//!
//! Any type that derefs to a slice can be written, so a `Vec`, a `&[T]` and other crates' small
//! vectors all work. To be read back, the type needs `FromIterator` too. The two traits here wrap
//! those bounds, to give each an error message that names the cure.

use core::ops::Deref;

// The next two traits are implemented for `()` and not for the list. If a bound on the field's type
// failed, the compiler would show the message of `Pack` in place of these.

/// `(): IsList<L>` holds if the elements of `L` can be seen as a slice.
#[diagnostic::on_unimplemented(
    message = "`max` needs a list, but `{L}` does not deref to a slice",
    label = "no list",
    note = "use a `Vec<T>`, a `&[T]` or the like. A Rust array has a length of its own, so remove \
            `max` from it"
)]
pub trait IsList<L> {
    type Element;
    fn elements(list: &L) -> &[Self::Element];
}

#[diagnostic::do_not_recommend]
impl<L: Deref<Target = [T]>, T> IsList<L> for () {
    type Element = T;

    #[inline]
    fn elements(list: &L) -> &[T] {
        list
    }
}

/// The type of the elements of the list `L`.
pub type ElementOf<L> = <() as IsList<L>>::Element;

/// `(): IsOwnedList<L>` holds if `L` is a list that can also be built from its elements.
#[diagnostic::on_unimplemented(
    message = "`max` needs a list that can be read back, but `{L}` is none",
    label = "no `Deref` to a slice, or no `FromIterator`",
    note = "use a `Vec<T>`, a `&[T]` or the like. A Rust array has a length of its own, so remove \
            `max` from it",
    note = "if the type only lacks `FromIterator`, put `#[ubo(write_only)]` on the struct"
)]
pub trait IsOwnedList<L> {
    type Element;
    fn elements(list: &L) -> &[Self::Element];
    fn collect(elements: impl Iterator<Item = Self::Element>) -> L;
}

#[diagnostic::do_not_recommend]
impl<L: Deref<Target = [T]> + FromIterator<T>, T> IsOwnedList<L> for () {
    type Element = T;

    #[inline]
    fn elements(list: &L) -> &[T] {
        list
    }

    #[inline]
    fn collect(elements: impl Iterator<Item = T>) -> L {
        elements.collect()
    }
}
