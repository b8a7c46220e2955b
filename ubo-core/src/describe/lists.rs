//! What `max` asks of a field.

use core::ops::Deref;

// The next two traits are not on the field's type, or the compiler would show `Pack`'s message.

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

pub type ElementOf<L> = <() as IsList<L>>::Element;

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
