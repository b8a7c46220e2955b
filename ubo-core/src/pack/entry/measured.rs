//! The first step of a write: checking that each list in a value fits its array, and noting the
//! length of the run-time array, from which the block's size follows.
//!
//! It is a visit of its own, so that a list that is too long is refused before any byte is written.
//! For a type with no lists it compiles to nothing.

use ubo_layout::Place;

use crate::error::Error;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::derived::{Derived, type_of};
use crate::pack::walk::pass::{Measure, Pass};
use crate::pack::walk::slots::Slot;
use crate::pack::walk::state::VisitState;
use crate::pack::walk::verbatim::VerbatimBytes;
use crate::pack::walk::visit::visit_struct;

/// A value whose lists all fitted when it was measured. No write relies on that for safety: see
/// Length in `pack/mod.rs`.
pub(crate) struct Measured<'a, T: ?Sized> {
    pub(in crate::pack) value: &'a T,
    /// The length of the run-time array, or 0 if there is none.
    pub(in crate::pack) tail_len: usize,
    /// Memory inside `value` that may be right to upload as it is.
    pub(in crate::pack) verbatim: Option<VerbatimBytes>,
}

impl<'a, T: Derived> Measured<'a, T> {
    /// Fails if a list is longer than its `max`.
    #[inline(always)]
    pub(super) fn new(value: &'a T) -> Result<Self, Error> {
        Measured::by::<Measure>(value, &[])
    }

    /// Measures `value` in the pass `P`. Under a table, `places` has the block's place.
    #[inline(always)]
    pub(in crate::pack) fn by<P: Pass>(value: &'a T, places: &[Place]) -> Result<Self, Error> {
        const { assert!(P::MEASURES) };
        if const { !type_of::<T>().has_lists() } {
            return Ok(Measured { value, tail_len: 0, verbatim: None });
        }

        let state = VisitState::default();
        let at = Cursor { places, ..Cursor::without_bytes(&state) };
        let pointer = core::ptr::from_ref(value).cast_mut();
        // SAFETY: V1: `pointer` is a shared reference, which measuring only reads. V2: measuring
        // needs no bytes.
        unsafe { visit_struct::<T, T::__UboAs, P>(pointer, &at, &Slot::here(0)) };
        state.outcome("")?;

        let tail_len = if const { type_of::<T>().has_tail() } { state.list_len.get() } else { 0 };
        Ok(Measured { value, tail_len, verbatim: state.verbatim.get() })
    }
}

impl<T: ?Sized> Measured<'_, T> {
    /// The length of the run-time array; 0 if there is none.
    #[inline]
    pub fn tail_len(&self) -> usize {
        self.tail_len
    }
}
