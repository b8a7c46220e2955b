//! Describes a field of a type that may not implement [`OwnBytes`], such as a vector of a math
//! crate that ubo has no feature for.
//!
//! A constant cannot ask whether a type has a trait. But an inherent constant hides a trait's
//! constant of the same name, and is passed over where its bounds do not hold.

use core::marker::PhantomData;

use ubo_layout::{Kind, Length, Text, Type};

use super::own_bytes::{OwnBytes, opaque, own_type};

/// `None` stands for a type whose scalars cannot be seen.
type Found = Option<&'static Type>;

pub struct Probe<T>(PhantomData<T>);

impl<T: OwnBytes> Probe<T> {
    pub const OWN: Found = Some(T::__UBO_BYTES);
}

pub trait NotOwn {
    const OWN: Found = None;
}

impl<T> NotOwn for Probe<T> {}

/// Asks whether `T` is nothing but `N` scalars of type `S`.
pub struct Flat<T, S, const N: usize>(PhantomData<(T, S)>);

impl<T: AsRef<[S; N]>, S: OwnBytes, const N: usize> Flat<T, S, N> {
    pub const ARRAY: Found =
        if size_of::<T>() == size_of::<[S; N]>() { Some(<[S; N]>::__UBO_BYTES) } else { None };
}

pub trait NotFlat {
    const ARRAY: Found = None;
}

impl<T, S, const N: usize> NotFlat for Flat<T, S, N> {}

/// The first of `answers` about `T`, which is written as `name`.
#[track_caller]
pub const fn known<T>(name: &str, mut answers: &[Found]) -> &'static Type {
    while let [answer, rest @ ..] = answers {
        if let Some(ty) = answer {
            return ty;
        }
        answers = rest;
    }
    let mut text = Text::new();
    text.push(&["`MatchesShader` cannot see which scalars `", name, "` holds: "]);
    text.push(&["name a type of the same size on the field, as in `#[ubo(like = "]);
    match size_of::<T>() {
        4 => text.push(&["u32"]),
        size if size % 4 == 0 => text.push(&["[f32; "]).number(size / 4).push(&["]"]),
        size => text.push(&["[u8; "]).number(size).push(&["]"]),
    };
    text.push(&[
        ")]`. If it is a struct of yours, derive `MatchesShader` for it, and if that is in another \
         crate, under a feature, since `cfg(test)` does not reach other crates",
    ]);
    text.fail()
}

/// Describes a field that may be padding, and so may have any type.
pub const fn or_opaque<T>(answer: Found) -> &'static Type {
    if let Some(ty) = answer { ty } else { opaque::<T>() }
}

/// Describes `T`, which is an array of `element`s.
pub const fn array_of<T>(element: &'static Type) -> Type {
    let len = if let Some(len) = size_of::<T>().checked_div(element.memory.size) { len } else { 0 };
    own_type::<T>(Kind::Array(element, Length::Exactly(len)))
}
