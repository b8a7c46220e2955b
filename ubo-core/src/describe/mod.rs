//! The types and traits with which generated code describes a struct's fields.
//!
//! One Rust type can stand for several shader types: a `[f32; 4]` is a `vec4`, but with
//! `#[ubo(array)]` it is a `float[4]`. So the derive turns each field's options into a *marker*, a
//! type that is never constructed, and packs the field through `Pack<Marker>`. Markers nest as
//! types do, and a parameter named `As` is always the marker of the next level in. For example, a
//! `Vec<f32>` with `#[ubo(max = 8)]` has the marker `List<8, Natural>`.
//!
//! This file declares the markers. Nothing in this module is `unsafe`, and `pack` holds the code
//! that writes bytes.
//!
//! - `conversions` and `lists` have the traits that `via`, `with` and `max` ask of a field's type.
//! - `steps` says which fields and indices a `field!` path may step into.
//! - `wrappers` has types that bring their own marker.
//! - `own_bytes` and `probes` describe a struct as it lies in memory, for `MatchesShader`.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "public for generated code only")]

mod conversions;
mod lists;
mod own_bytes;
mod probes;
mod steps;
mod wrappers;

use core::marker::PhantomData;

pub use conversions::Convert;
pub(crate) use conversions::{MadeFrom, StandsFor};
pub(crate) use lists::{ElementOf, IsList, IsOwnedList};
pub use own_bytes::{OwnBytes, like, opaque, own_bytes_at, own_field, own_struct};
pub(crate) use own_bytes::{own_bytes, own_type};
pub use probes::{Flat, NotFlat, NotOwn, Probe, array_of, known, or_opaque};
pub(crate) use steps::InBlock;
pub use steps::Index;
pub use wrappers::{GlslArray, Marked};

/// A field with no option, whose Rust type alone decides its shader type. `REFUSED` is true only
/// for a second derive on one struct, as `check/derives.rs` explains.
pub struct Natural<const REFUSED: bool = false>;
/// A field with `#[ubo(narrow)]`. It is packed as with `Natural`, but holds integers of 8 or 16
/// bits.
pub struct Narrow;
/// The outermost level of the field is an array in the shader, even at a length that would
/// otherwise make it a vector or a matrix.
pub struct Array<As>(PhantomData<As>);
/// A field with `#[ubo(max = MAX)]`: a list of any length up to `MAX`, in an array of `MAX`
/// elements.
pub struct List<const MAX: usize, As>(PhantomData<As>);
/// A `List` that is a reference, and so cannot be read back.
pub struct BorrowedList<const MAX: usize, As>(PhantomData<As>);
/// A `List` that is never read back, and so needs no `FromIterator`.
pub struct WriteOnlyList<const MAX: usize, As>(PhantomData<As>);
/// The slice or `Vec` that ends a storage block, whose length is chosen at run time.
pub struct RunTime<As>(PhantomData<As>);
/// A field with `#[ubo(len_of = list)]`, which is written as the length of that list.
pub struct LenOf;
/// A field with `#[ubo(via = R)]`, which is converted to an `R` and packed as that.
pub struct Via<R, As>(PhantomData<(R, As)>);
/// A `Via` in a `write_only` struct, which needs no conversion back from `R`.
pub struct WriteOnlyVia<R, As>(PhantomData<(R, As)>);
/// A field with `#[ubo(via = R, with = function)]`. A type cannot hold the function, so the marker
/// names field number `FIELD` of the struct `S`, whose impl of [`Convert`] calls it.
pub struct With<S, const FIELD: usize, R, As>(PhantomData<(S, R, As)>);
/// The marker of a block that GLSL could not declare as a struct. No field has this marker, so such
/// a block can never be a member of another. `REFUSED` is as in [`Natural`].
pub struct BlockOnly<const REFUSED: bool = false>;
/// A field with `#[ubo(skip)]`. Nothing is packed this way: the marker only gives `field!` an error
/// to show.
pub struct Skipped;

/// The markers that an array's elements may have. `RunTime` is not among them, which keeps a
/// run-time array from being nested in another array.
pub trait ElementMarker {}
impl ElementMarker for Natural {}
impl ElementMarker for Narrow {}
impl<R, As: ElementMarker> ElementMarker for Via<R, As> {}
impl<R, As: ElementMarker> ElementMarker for WriteOnlyVia<R, As> {}
impl<S, const FIELD: usize, R, As: ElementMarker> ElementMarker for With<S, FIELD, R, As> {}
impl<As: ElementMarker> ElementMarker for Array<As> {}
