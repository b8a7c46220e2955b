//! The conversions that the options `via` and `with` need.
//!
//! A field of type `T` with `#[ubo(via = R)]` is packed as an `R`. `StandsFor` converts both ways,
//! through `Into` and `TryInto`. `MadeFrom` converts one way only, for a `write_only` struct. Both
//! add nothing to the standard traits but an error message that names the cure. `Convert` carries
//! the function that `with` gives.

// The next two traits are implemented for `R` and not for the field's type. If a bound on the
// field's type failed, the compiler would show the message of `Pack` in place of these.

/// A type that a field of type `T` is converted to for writing, and back from for reading.
#[diagnostic::on_unimplemented(
    message = "`{T}` does not convert to and from `{Self}`",
    label = "`via` needs conversions both ways",
    note = "it takes `{T}: Clone + Into<{Self}>`, and `{Self}: TryInto<{T}>` for reading",
    note = "to convert one way only, put `#[ubo(write_only)]` on the struct, or give a closure, \
            as in `with = |value| *value as {Self}`"
)]
pub trait StandsFor<T>: Sized {
    fn from_field(value: &T) -> Self;
    /// Converts a value that was read. It is `None` if `T` has no such value.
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

/// A type that a field of type `T` is converted to for writing, and never back from.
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

/// The derive implements this for a struct, to call the `with` function of its field number
/// `FIELD`.
pub trait Convert<const FIELD: usize, T, R> {
    fn convert(value: &T) -> R;
}
