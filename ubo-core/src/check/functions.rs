//! Gives a `with` function that takes its field by value one error, which offers a closure.
//!
//! The derive calls `(&&&Function::new(&function)).pick().of(&function)`. Method lookup takes the
//! first of the three traits that holds, since each is for one `&` fewer.

use core::marker::PhantomData;

/// `F` is meant to convert a `T`.
pub struct Function<T, F>(PhantomData<(T, F)>);

impl<T, F> Function<T, F> {
    #[inline(always)]
    pub fn new(_: &F) -> Self {
        Function(PhantomData)
    }
}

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

pub trait TakesValue<T, R> {
    fn __ubo_pick(&self) -> Refused<T, R> {
        Refused(PhantomData)
    }
}

impl<T, R, F: FnOnce(T) -> R> TakesValue<T, R> for &Function<T, F> {}

/// The compiler has the better words for any other mistake.
pub trait TakesOther {
    #[inline(always)]
    fn __ubo_pick(&self) -> AsItIs {
        AsItIs
    }
}

impl<T, F> TakesOther for Function<T, F> {}

pub struct AsItIs;

impl AsItIs {
    #[inline(always)]
    pub fn of<F>(self, function: F) -> F {
        function
    }
}

pub struct Refused<T, R>(PhantomData<(T, R)>);

impl<T, R> Refused<T, R> {
    pub fn of<F: ByReference<T>>(self, _: F) -> fn(&T) -> R {
        unreachable!()
    }
}

#[diagnostic::on_unimplemented(
    message = "this function takes `{T}` by value, but `with` passes a reference",
    label = "takes `self`, or another value",
    note = "wrap it in a closure, as in `with = |value| value.to_array()` or `with = |value| \
            function(*value)`"
)]
pub trait ByReference<T> {}
