//! Gives one clear error for a `with` function that takes its field by value.
//!
//! `with` passes a reference, so `with = Color::to_array` is wrong if that method takes `self`. The
//! error here offers the closure to write instead. The derive calls
//!
//! ```text
//! (&&&Function::new(&function)).__ubo_pick().of(&function)
//! ```
//!
//! Three traits have a method `__ubo_pick`, and each is implemented for one `&` fewer than the one
//! before. Method lookup removes one `&` at a time, so it takes the first trait whose bounds hold:
//! `TakesReference`, `TakesValue` or `TakesOther`. The first and the last hand the function back
//! unchanged.

use core::marker::PhantomData;

/// Stands for a function of type `F` that is meant to convert a field of type `T`.
pub struct Function<T, F>(PhantomData<(T, F)>);

impl<T, F> Function<T, F> {
    #[inline(always)]
    pub fn new(_: &F) -> Self {
        Function(PhantomData)
    }
}

/// The first choice: the function takes a reference, as it should.
pub trait TakesReference<U: ?Sized, R> {
    #[inline(always)]
    fn __ubo_pick(&self) -> AsItIs {
        AsItIs
    }
}

impl<'a, T, U: ?Sized + 'a, R, F: FnOnce(&'a U) -> R> TakesReference<&'a U, R>
    for &&Function<T, F>
{
}

/// The second choice: the function takes the field by value, which is refused.
pub trait TakesValue<T, R> {
    fn __ubo_pick(&self) -> Refused<T, R> {
        Refused(PhantomData)
    }
}

impl<T, R, F: FnOnce(T) -> R> TakesValue<T, R> for &Function<T, F> {}

/// The last choice, for any other mistake. The compiler's own error describes those better.
pub trait TakesOther {
    #[inline(always)]
    fn __ubo_pick(&self) -> AsItIs {
        AsItIs
    }
}

impl<T, F> TakesOther for Function<T, F> {}

/// Lets a function through unchanged.
pub struct AsItIs;

impl AsItIs {
    #[inline(always)]
    pub fn of<F>(self, function: F) -> F {
        function
    }
}

/// Fails on the bound `ByReference`. Its method still has the return type that the derive expects,
/// so that no second error follows.
pub struct Refused<T, R>(PhantomData<(T, R)>);

impl<T, R> Refused<T, R> {
    pub fn of<F: ByReference<T>>(self, _: F) -> fn(&T) -> R {
        unreachable!()
    }
}

/// Nothing implements this trait. It exists for its message.
#[diagnostic::on_unimplemented(
    message = "this function takes `{T}` by value, but `with` passes a reference",
    label = "takes `self`, or another value",
    note = "wrap it in a closure, as in `with = |value| value.to_array()` or `with = |value| \
            function(*value)`"
)]
pub trait ByReference<T> {}
