//! What `via` and `with` ask of a field.

// The next two traits are not on the field's type, or the compiler would show `Pack`'s message.

#[diagnostic::on_unimplemented(
    message = "`{T}` does not convert to and from `{Self}`",
    label = "`via` needs conversions both ways",
    note = "it takes `{T}: Clone + Into<{Self}>`, and `{Self}: TryInto<{T}>` for reading",
    note = "to convert one way only, put `#[ubo(write_only)]` on the struct, or give a closure, \
            as in `with = |value| *value as {Self}`"
)]
pub trait StandsFor<T>: Sized {
    fn from_field(value: &T) -> Self;
    fn into_field(self) -> Option<T>;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + Into<R>, R: TryInto<T>> StandsFor<T> for R {
    #[inline]
    fn from_field(value: &T) -> R {
        value.clone().into()
    }

    #[inline]
    fn into_field(self) -> Option<T> {
        self.try_into().ok()
    }
}

#[diagnostic::on_unimplemented(
    message = "`{T}` does not convert to `{Self}`",
    label = "`via` needs a conversion",
    note = "it takes `{T}: Clone + Into<{Self}>`; failing that, give a closure, as in `with = \
            |value| *value as {Self}`"
)]
pub trait MadeFrom<T> {
    fn from_field(value: &T) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + Into<R>, R> MadeFrom<T> for R {
    #[inline]
    fn from_field(value: &T) -> R {
        value.clone().into()
    }
}

/// The `with` function of a struct's field number `FIELD`.
pub trait Convert<const FIELD: usize, T, R> {
    fn convert(value: &T) -> R;
}
