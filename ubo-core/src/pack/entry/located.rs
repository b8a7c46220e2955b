//! The safe ways into the kernel for one value in a block that has no struct, as a `DynamicBlock`
//! sets and gets them by name.
//!
//! The caller finds a member's place in the schema. [`Located`] checks once that the place fits the
//! Rust type, and can then write and read it with no more than a check of the length.
//! [`LocatedArray`] does the same for a slice. Each method takes the block's bytes from the value's
//! start on, and panics if they are too few.

use core::marker::PhantomData;
use std::vec::Vec;

use ubo_layout::{ANY_LENGTH, Kind, Length, Place, Shape, Type};

use super::build::build;
use super::fetch::Fetch;
use crate::describe::Natural;
use crate::error::Error;
use crate::pack::bounds::fits::fits;
use crate::pack::bounds::run::Run;
use crate::pack::walk::arrays;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::derived::Invariant;
use crate::pack::walk::pass::{ByTable, Read, Write};
use crate::pack::walk::slots::Slot;
use crate::pack::walk::state::VisitState;
use crate::pack::walk::visit::Pack;

/// What errors call a value that is in no field.
const NAME: &str = "value";

/// A place that was checked to fit one `E`. Its offset is 0.
pub struct Located<E> {
    place: Place,
    element: Invariant<E>,
}

/// A place that was checked to fit an array of `E`.
pub struct LocatedArray<E>(Located<E>);

impl<E> Clone for Located<E> {
    fn clone(&self) -> Self {
        Located { place: self.place.clone(), element: PhantomData }
    }
}

impl<E> Clone for LocatedArray<E> {
    fn clone(&self) -> Self {
        LocatedArray(self.0.clone())
    }
}

impl<E: Pack> Located<E> {
    /// `None` unless `place` fits `E`, and `E` has no run-time array. The place's own offset is
    /// ignored.
    #[inline]
    pub(crate) fn new(place: Place) -> Option<Self> {
        Located::checked(place, E::__UBO_TYPE)
            .filter(|_| const { !E::__UBO_TYPE.has_tail() && !E::__UBO_TYPE.is_tail() })
    }

    /// `None` unless `E` is a scalar, a vector or a matrix of this shape. It is quicker than `new`.
    #[inline(always)]
    pub(crate) fn basic(shape: Shape) -> Option<Self> {
        let basic = const { E::__UBO_TYPE.as_basic() }?;
        // Fit holds, since the place has this very type and its whole span.
        let place = || Place::leaf(0, shape.span(basic), shape);
        (shape.basic() == Some(basic)).then(|| Located { place: place(), element: PhantomData })
    }

    /// `None` unless `place` fits `ty`, which is the description of `E`, or of an array of `E`.
    #[inline]
    fn checked(mut place: Place, ty: &Type) -> Option<Self> {
        place.offset = 0;
        fits(&place, ty, ubo_layout::MAX_SIZE).then_some(Located { place, element: PhantomData })
    }

    /// The bytes that a write may change.
    #[inline(always)]
    pub(crate) fn padded_len(&self) -> usize {
        self.place.padded_len
    }

    /// Writes `value`. Fails if a list is too long, and nothing is written then.
    #[inline(always)]
    pub(crate) fn write(&self, value: &E, out: &mut [u8]) -> Result<(), Error> {
        let out = &mut out[..self.padded_len()];
        let value = core::ptr::from_ref(value).cast_mut();
        let state = const { E::__UBO_TYPE.has_lists() }.then(VisitState::default);
        if let Some(state) = &state {
            // SAFETY: V1: `value` is a shared reference to one `E`, and measuring needs no more.
            unsafe { arrays::measure::<E, Natural>(value, 1, &Run::one(&self.place, 0), state) };
            state.outcome(NAME)?;
            // A write under a table leaves the unused elements of a list alone, so zero them.
            self.place.for_each_piece(0, 0, &mut |piece| out[piece].fill(0));
        }

        let at = self.cursor(out.as_mut_ptr(), state.as_ref());
        // SAFETY: V1: the value is borrowed. V2: the place was checked for `E` (Fit), and `out` was
        // cut to its `padded_len` above.
        unsafe { E::__ubo_visit::<ByTable<Write>>(value, &at, const { &Slot::here(0) }) };
        state.map_or(Ok(()), |state| state.outcome(NAME))
    }

    #[inline]
    pub(crate) fn read(&self, bytes: &[u8]) -> Result<E, Error> {
        let state = VisitState::default();
        let at = self.cursor(bytes[..self.padded_len()].as_ptr().cast_mut(), Some(&state));
        // SAFETY: V1: `build` gives memory for a value. V2: the place was checked for `E` (Fit),
        // and `bytes` was cut to its `padded_len` above. The closure gives `Ok` only if the visit
        // did not fail, and then it has initialised the value (Ownership).
        unsafe {
            build(|value| {
                E::__ubo_visit::<ByTable<Read>>(value, &at, const { &Slot::here(0) });
                state.outcome(NAME)
            })
        }
    }

    #[inline(always)]
    fn cursor<'a>(&'a self, bytes: *mut u8, state: Option<&'a VisitState>) -> Cursor<'a> {
        Cursor {
            places: core::slice::from_ref(&self.place),
            ..Cursor::new(bytes, self.padded_len(), state)
        }
    }
}

impl<E: Pack> LocatedArray<E> {
    /// `None` unless `place` is one for an array of `E`, of any length.
    pub(crate) fn new(place: Place) -> Option<Self> {
        let len = if place.is_tail() { Length::RunTime } else { Length::UpTo(ANY_LENGTH) };
        let array = Located::checked(place, &Type::glsl(Kind::Array(E::__UBO_TYPE, len)))?;
        const { !E::__UBO_TYPE.has_tail() && !E::__UBO_TYPE.is_tail() }
            .then_some(LocatedArray(array))
    }

    /// The bytes that a write may change, if the array has `len` elements.
    #[inline]
    pub(crate) fn padded_len(&self, len: usize) -> usize {
        match self.0.place.shape {
            // This count marks a run-time array.
            Shape::Even { count: usize::MAX, stride, .. } => len.saturating_mul(stride),
            _ => self.0.place.padded_len,
        }
    }

    /// Fails if a list in `elements` is too long.
    #[inline]
    pub(crate) fn measure(&self, elements: &[E]) -> Result<(), Error> {
        let state = VisitState::default();
        // SAFETY: V1: the pointer and the length are those of a borrowed slice, and measuring needs
        // no more.
        unsafe {
            arrays::measure::<E, Natural>(
                elements.as_ptr().cast_mut(),
                elements.len(),
                &self.run(),
                &state,
            )
        };
        state.outcome(NAME)
    }

    /// Writes `elements`, which were measured, and zeros for those that follow in the array.
    #[inline]
    pub(crate) fn write(&self, elements: &[E], out: &mut [u8]) -> Result<(), Error> {
        let len = elements.len();
        let out = &mut out[..self.padded_len(len)];

        // Zero the elements that the write leaves alone. If they hold lists, it may leave some
        // bytes of any element alone, so all are zeroed.
        let unused = if const { E::__UBO_TYPE.has_lists() } { 0 } else { len };
        for index in unused..if self.0.place.is_tail() { len } else { self.run().count } {
            let (place, start) = self.0.place.element(index);
            place.for_each_piece(start, 0, &mut |piece| out[piece].fill(0));
        }

        let state = const { E::__UBO_TYPE.has_lists() }.then(VisitState::default);
        let at = Cursor::new(out.as_mut_ptr(), out.len(), state.as_ref());
        // SAFETY: V1: the elements are borrowed. V2: the run's places were checked for `E` (Fit).
        // `out` was cut above to the whole array, or for a run-time array to `len` strides. Any
        // state is new, so the visit has not failed.
        unsafe {
            arrays::by_table::<E, Natural, ByTable<Write>>(
                elements.as_ptr().cast_mut(),
                len,
                &at,
                &self.run(),
            )
        };
        state.map_or(Ok(()), |state| state.outcome(NAME))
    }

    /// Reads `len` elements. Those that the program's array lacks are zeros.
    pub(crate) fn read(&self, len: usize, bytes: &[u8]) -> Result<Vec<E>, Error> {
        let bytes = &bytes[..self.padded_len(len)];
        let state = VisitState::default();
        let at = Cursor::new(bytes.as_ptr().cast_mut(), bytes.len(), Some(&state));
        // SAFETY: V1: `__ubo_fetch` gives memory for `len` elements. V2: the run's places were
        // checked for `E` (Fit), and `bytes` was cut above to cover them. The state is new, and the
        // closure gives `Ok` only if the visit has initialised the elements (Ownership).
        unsafe {
            <[E]>::__ubo_fetch(NAME, len, |first, len| {
                arrays::by_table::<E, Natural, ByTable<Read>>(first.cast(), len, &at, &self.run());
                state.outcome(NAME)
            })
        }
    }

    #[inline]
    fn run(&self) -> Run<'_> {
        Run::inside(&self.0.place, 0)
    }
}
