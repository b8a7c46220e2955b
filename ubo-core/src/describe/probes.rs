//! Describes a field of a `MatchesShader` struct whose type may not implement [`OwnBytes`], such as
//! a vector of a math crate that ubo has no feature for.
//!
//! The derive sees only how a type is spelled, so it emits several questions about the type, and
//! [`known`] takes the first answer. `Probe::<T>::OWN` asks for `OwnBytes`, and
//! `Flat::<T, f32, 3>::ARRAY` asks whether `T` is just three `f32`s.
//!
//! A constant cannot ask directly whether a type has a trait. But an inherent constant hides a
//! trait's constant of the same name, and is passed over where its bounds do not hold. So each
//! question is an inherent constant with a bound, and a trait supplies the `None` behind it.

use core::marker::PhantomData;

use ubo_layout::{Kind, Length, Text, Type};

use super::own_bytes::{OwnBytes, opaque, own_type};

/// A type's description, or `None` if this question could not see its scalars.
type ProbeAnswer = Option<&'static Type>;

/// Asks whether `T` implements `OwnBytes`.
pub struct Probe<T>(PhantomData<T>);

impl<T: OwnBytes> Probe<T> {
    pub const OWN: ProbeAnswer = Some(T::__UBO_BYTES);
}

/// Answers a [`Probe`] whose type lacks `OwnBytes`.
pub trait NotOwn {
    const OWN: ProbeAnswer = None;
}

impl<T> NotOwn for Probe<T> {}

/// Asks whether `T` is nothing but `N` scalars of type `S`.
pub struct Flat<T, S, const N: usize>(PhantomData<(T, S)>);

impl<T: AsRef<[S; N]>, S: OwnBytes, const N: usize> Flat<T, S, N> {
    pub const ARRAY: ProbeAnswer =
        if size_of::<T>() == size_of::<[S; N]>() { Some(<[S; N]>::__UBO_BYTES) } else { None };
}

/// Answers a [`Flat`] whose type lacks that `AsRef`.
pub trait NotFlat {
    const ARRAY: ProbeAnswer = None;
}

impl<T, S, const N: usize> NotFlat for Flat<T, S, N> {}

/// The first of the `answers` about `T` that is a description. If there is none, the compile error
/// calls the type `name`, and suggests a `like` of the right size.
#[track_caller]
pub const fn known<T>(name: &str, mut answers: &[ProbeAnswer]) -> &'static Type {
    while let [answer, rest @ ..] = answers {
        if let Some(ty) = answer {
            return ty;
        }
        answers = rest;
    }

    let mut text = Text::new();
    text.push(&["`MatchesShader` cannot see which scalars `", name, "` holds: "]);
    text.push(&["name a type of the same size on the field, as in `#[ubo(like = "]);
    const WORD: usize = size_of::<u32>();
    match size_of::<T>() {
        WORD => text.push(&["u32"]),
        size if size % WORD == 0 => text.push(&["[f32; "]).number(size / WORD).push(&["]"]),
        size => text.push(&["[u8; "]).number(size).push(&["]"]),
    };
    text.push(&[
        ")]`. If it is a struct of yours, derive `MatchesShader` for it, and if that is in another \
         crate, under a feature, since `cfg(test)` does not reach other crates",
    ]);
    text.fail()
}

/// Describes a field that may be padding, and so may have any type.
pub const fn or_opaque<T>(answer: ProbeAnswer) -> &'static Type {
    if let Some(ty) = answer { ty } else { opaque::<T>() }
}

/// Describes the array `T`, given the description of its `element`. The length is worked out from
/// the two sizes, and is 0 if an element takes no bytes.
pub const fn array_of<T>(element: &'static Type) -> Type {
    let len = if let Some(len) = size_of::<T>().checked_div(element.memory.size) { len } else { 0 };
    own_type::<T>(Kind::Array(element, Length::Exactly(len)))
}
