//! The markers that a field's options select, and the safe traits that they ask of its type. `As`
//! is always the marker of the next level.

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

/// The type alone decides. `REFUSED` is explained in `check/derives.rs`.
pub struct Natural<const REFUSED: bool = false>;
/// `#[ubo(narrow)]`: as `Natural`, for integers of 8 and 16 bits.
pub struct Narrow;
/// The outermost level is an array, whatever its length.
pub struct Array<As>(PhantomData<As>);
/// `#[ubo(max = MAX)]`.
pub struct List<const MAX: usize, As>(PhantomData<As>);
/// `#[ubo(max = MAX)]` on a reference.
pub struct BorrowedList<const MAX: usize, As>(PhantomData<As>);
/// `#[ubo(max = MAX)]` where nothing is read, so that the list needs no `FromIterator`.
pub struct WriteOnlyList<const MAX: usize, As>(PhantomData<As>);
/// The slice that ends a storage block.
pub struct RunTime<As>(PhantomData<As>);
/// `#[ubo(len_of = ...)]`.
pub struct LenOf;
/// `#[ubo(via = R)]`.
pub struct Via<R, As>(PhantomData<(R, As)>);
/// `#[ubo(via = R)]` in a `write_only` struct.
pub struct WriteOnlyVia<R, As>(PhantomData<(R, As)>);
/// `#[ubo(via = R, with = ...)]` on field number `FIELD` of the struct `S`, which has the function.
pub struct With<S, const FIELD: usize, R, As>(PhantomData<(S, R, As)>);
/// A block that GLSL could not declare as a struct, so that it is never a member.
pub struct BlockOnly<const REFUSED: bool = false>;
/// `#[ubo(skip)]`. Nothing is packed this way; it gives `field!` an error to show.
pub struct Skipped;

/// The markers of an array's elements. It keeps a run-time array from being nested.
pub trait ElementMarker {}
impl ElementMarker for Natural {}
impl ElementMarker for Narrow {}
impl<R, As: ElementMarker> ElementMarker for Via<R, As> {}
impl<R, As: ElementMarker> ElementMarker for WriteOnlyVia<R, As> {}
impl<S, const FIELD: usize, R, As: ElementMarker> ElementMarker for With<S, FIELD, R, As> {}
impl<As: ElementMarker> ElementMarker for Array<As> {}
