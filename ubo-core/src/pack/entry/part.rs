//! The safe ways into the kernel for one *part* of a block: what a path such as
//! `field!(Scene, lights[2].color)` names.
//!
//! [`Table::part`] follows the path through a table, and gives a [`Part`]. That knows which of the
//! block's bytes are its own, and writes or reads them in a *window*: a slice that holds only some
//! of the block. So a caller can upload or download a few bytes of a large buffer.
//!
//! Every part is a run of elements. A range has any number, and any other part has one.

use core::cell::Cell;
use core::ops::Range;

use ubo_layout::{ANY_LENGTH, Kind, Length, Place};

use super::fetch::Fetch;
use super::measured::Measured;
use super::table::Table;
use crate::error::{Cause, Error, Refusal};
use crate::pack::bounds::run::{Filling, Run};
use crate::pack::paths::field::{Access, Field};
use crate::pack::paths::route::{Parent, Reached, follow};
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::derived::{Derived, type_of};
use crate::pack::walk::state::VisitState;
use crate::pack::walk::verbatim::VerbatimBytes;

/// The part of a block that a [`Field`] names.
pub(crate) struct Part<'a, V: ?Sized> {
    /// Where the path leads in the table.
    reached: Reached<'a>,
    /// The length of the block's run-time array. `None` if nothing limits it.
    tail_len: Option<usize>,
    /// This and `elements` are the [`Field`]'s own.
    access: &'static Access,
    elements: fn(&V) -> (*const u8, usize),
    name: &'static str,
    invariant: crate::pack::walk::derived::Invariant<V>,
}

/// The limits on a part that is a list's count.
pub(crate) struct Count {
    /// The highest count that is allowed: the list's `max`, or else the length of its array in the
    /// program or the buffer.
    pub max: usize,
    /// How many elements the program has, which may be fewer.
    pub in_program: usize,
}

impl<T: Derived> Table<T> {
    /// Follows `field` through this table, in a block whose run-time array has `tail_len` elements.
    /// Fails if an index or a range is out of bounds.
    #[inline(always)]
    pub fn part<V: ?Sized>(
        &self,
        field: &Field<T, V>,
        tail_len: Option<usize>,
    ) -> Result<Part<'_, V>, Error> {
        let access = field.access;
        let elements = field.elements;
        let name = field.route.name;
        let reached = follow(type_of::<T>(), self.root(), &field.route, tail_len)
            .map_err(Refusal::into_error)?;
        Ok(Part { reached, tail_len, access, elements, name, invariant: core::marker::PhantomData })
    }

    /// The part in a buffer of unknown length, whose run-time array is as long as `value` needs.
    pub fn part_for<V: ?Sized>(
        &self,
        field: &Field<T, V>,
        value: &V,
    ) -> Result<Part<'_, V>, Error> {
        let most = self.most_elements();
        let mut whole = *field;
        whole.route.range = None;
        if !self.part(&whole, most)?.is_tail() {
            return self.part(field, most);
        }

        let needed = match field.route.range {
            Some((_, Some(end))) => end,
            Some((start, None)) => start.saturating_add((field.elements)(value).1),
            None => self.part(field, None)?.measure(value)?.tail_len,
        };
        self.part(field, Some(needed.min(most.unwrap_or(needed))))
    }

    /// The greatest length of the run-time array, if the program has one.
    pub fn most_elements(&self) -> Option<usize> {
        self.stride().map(|stride| (ubo_layout::MAX_SIZE - self.size()) / stride)
    }
}

impl<V: ?Sized> Part<'_, V> {
    /// The last field on the path.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether this is a column of a row-major matrix, so that scalars of the other columns lie
    /// inside its bounds.
    pub fn is_interleaved(&self) -> bool {
        self.reached.is_interleaved
    }

    /// Whether a write without `keeps_padding` fills every byte of the part's bounds, so that they
    /// need no zeroing first.
    pub fn writes_its_padding(&self) -> bool {
        Filling::of(self.outermost_run().constant).is_some()
    }

    pub fn has_lists(&self) -> bool {
        self.access.measure.is_some()
    }

    /// Whether this is the whole run-time array.
    #[inline]
    pub fn is_tail(&self) -> bool {
        matches!(self.reached.kind, Kind::Array(_, Length::RunTime))
    }

    /// The run-time array's elements if this is that array, and otherwise the part's own run.
    #[inline]
    fn outermost_run(&self) -> Run<'_> {
        match self.is_tail() {
            true => Run::inside(self.reached.first(), self.reached.run.start)
                .select(0, self.tail_len.unwrap_or(0)),
            false => self.reached.run(),
        }
    }

    /// Where the part starts, even if it has no elements. `None` if the program lacks it.
    pub fn offset(&self) -> Option<usize> {
        let run = self.outermost_run();
        let is_empty = run.stride.is_some() && (self.is_tail() || self.reached.len == 0);
        self.bounds().map(|(bytes, _)| bytes.start).or(is_empty.then_some(run.start))
    }

    /// The part's bytes, from its first scalar to the end of its last, and then the end of the
    /// padding that a write may fill. `None` if it has no bytes.
    #[inline]
    pub fn bounds(&self) -> Option<(Range<usize>, usize)> {
        let run = self.outermost_run();
        // First find the least start and the greatest ends among the places, which may be in any
        // order.
        let mut present = run.places.iter().filter(|place| run.count > 0 && !place.is_absent());
        let ends = |place: &Place| {
            (place.offset, place.offset.saturating_add(place.len), place.offset + place.padded_len)
        };
        let first = ends(present.next()?);
        let (start, end, padded_end) =
            present.map(ends).fold(first, |a, b| (a.0.min(b.0), a.1.max(b.1), a.2.max(b.2)));

        // With a stride, that was the first element alone, and the ends count from the last one. An
        // element that obeys a standard owns its whole stride.
        let stride = run.stride.unwrap_or(0);
        let last = run.start.saturating_add(stride.saturating_mul(run.count - 1));
        let padded_end = if run.constant.is_some() { stride } else { padded_end };
        Some((
            run.start.saturating_add(start)..last.saturating_add(end.min(padded_end)),
            last.saturating_add(padded_end),
        ))
    }

    /// Calls `visit` with each stretch of the part's scalars that has no gap in it.
    pub fn for_each_piece(&self, visit: &mut dyn FnMut(Range<usize>)) {
        let run = self.reached.run();
        for index in 0..run.count {
            let element = run.select(index, 1);
            element.places[0].for_each_piece(element.start, self.tail_len.unwrap_or(0), visit);
        }
    }

    /// If this is a list, the offsets of the counts that the program has for it.
    #[inline]
    pub fn counts(&self) -> impl Iterator<Item = usize> {
        let is_list =
            matches!(self.reached.kind, Kind::Array(_, Length::UpTo(_) | Length::RunTime));
        self.reached.parent.filter(|_| is_list).into_iter().flat_map(Parent::counts)
    }

    /// If this part is a list's count, the limits on its value.
    #[inline]
    pub fn as_count(&self) -> Option<Count> {
        let Parent { members, place, index, .. } = self.reached.parent?;
        let list = members[index].len_of?;
        let in_program = place.member(list).count();
        let max = match members[list].ty.lengths().next()? {
            Some(ANY_LENGTH) => in_program,
            declared => declared.or(self.tail_len),
        };
        let max = max.unwrap_or(usize::MAX);
        Some(Count { max, in_program: in_program.unwrap_or(max) })
    }

    /// Fails unless `value` has the part's length, and its lists fit.
    #[inline]
    pub fn measure<'v>(&self, value: &'v V) -> Result<Measured<'v, V>, Error> {
        let wrong = |given, needed| {
            Refusal { field: self.name, cause: Cause::WrongLength { given, needed } }.into_error()
        };
        let (first, len) = (self.elements)(value);
        if len != self.reached.len {
            return Err(wrong(len, self.reached.len));
        }

        let bytes = core::ptr::slice_from_raw_parts(first, size_of_val(value));
        let mut measured = Measured {
            value,
            tail_len: 0,
            verbatim: Some(VerbatimBytes { bytes, standards: self.access.verbatim }),
        };

        if let Some(measure) = self.access.measure {
            let state = VisitState::default();
            // SAFETY: V1: `first` and `len` are the elements of the borrowed value. The `Field`
            // made `measure` for the type of those elements (Route).
            unsafe { measure(first.cast_mut(), len, &self.reached.run(), &state) };
            state.outcome(self.name)?;
            if self.is_tail() {
                measured.tail_len = state.list_len.get();
                measured.verbatim = state.verbatim.get();
                if let Some(needed) = self.tail_len.filter(|&len| len != measured.tail_len) {
                    return Err(wrong(measured.tail_len, needed));
                }
            }
        }
        Ok(measured)
    }

    /// If the user's own memory holds the part's bytes as they are, gives its offset in the block,
    /// those bytes, and its number of elements.
    #[inline]
    pub fn verbatim<'v>(&self, value: &Measured<'v, V>) -> Option<(usize, &'v [u8], usize)> {
        let run = self.outermost_run();
        // SAFETY: the bytes were noted while measuring the value, which the `Measured` borrows for
        // `'v`.
        let bytes = unsafe { value.verbatim?.under(run.constant) }?;
        Some((run.start, bytes.get(..run.count * run.stride?)?, run.count))
    }

    /// Writes the part into `window`, which holds the block's bytes from `start` on. Panics unless
    /// that covers the part's bounds. Unused elements of a list are left alone, and with
    /// `keeps_padding`, so is padding. If the part is a list, gives the number for its count.
    pub fn write(
        &self,
        value: &Measured<'_, V>,
        keeps_padding: bool,
        start: usize,
        window: &mut [u8],
    ) -> Result<usize, Error> {
        let (first, len) = (self.elements)(value.value);
        // With no known length, `bounds` covers no element, so none may be written. An array that
        // the program lacks touches no bytes, so there the value's own length is accepted.
        let tail_len = self.tail_len.unwrap_or(if self.reached.first().is_absent() {
            value.tail_len
        } else {
            0
        });
        let state = VisitState { tail_len, keeps_padding, ..VisitState::default() };
        let at = self.cursor(start, window.len(), window.as_mut_ptr(), &state);
        // SAFETY: V1: `first` and `len` are the elements of the borrowed value. V2: the `Field`
        // made the function for their type, and the run's places fit it (Route). `cursor` has
        // checked that the window covers those places. The state is new, so the visit has not
        // failed.
        unsafe { (self.access.write)(first.cast_mut(), len, &at, &self.reached.run()) };
        state.outcome(self.name).map(|()| state.list_len.get())
    }

    /// Reads the part from `window`, which is as for [`write`](Self::write). A list is cut to
    /// `count`.
    pub fn read(&self, count: Option<i32>, start: usize, window: &[u8]) -> Result<V::Owned, Error>
    where
        V: Fetch,
    {
        let state = VisitState {
            // A run-time array that the program lacks has no elements to read.
            tail_len: self.tail_len.filter(|_| !self.reached.first().is_absent()).unwrap_or(0),
            count: Cell::new(count),
            ..VisitState::default()
        };
        let at = self.cursor(start, window.len(), window.as_ptr().cast_mut(), &state);
        let read = |first, len| {
            // SAFETY: V1: `__ubo_fetch` gives memory for `len` elements. V2: the `Field` made the
            // function for their type, and the run's places fit it (Route). `cursor` has checked
            // that the window covers those places. The state is new, so the visit has not failed.
            unsafe { (self.access.read)(first, len, &at, &self.reached.run()) };
            state.outcome(self.name)
        };
        // SAFETY: `read` gives `Ok` only if the visit did not fail, and then it has initialised the
        // elements (Ownership).
        unsafe { V::__ubo_fetch(self.name, self.reached.len, read) }
    }

    /// A cursor at where the block would start, if `window` is its `len` bytes from `start` on.
    /// That address may lie before the window, but the part's places lead back inside. Panics
    /// unless the window covers the part's bounds.
    #[inline]
    fn cursor<'s>(
        &self,
        start: usize,
        len: usize,
        window: *mut u8,
        state: &'s VisitState,
    ) -> Cursor<'s> {
        if let Some((bytes, end)) = self.bounds() {
            // An end of `usize::MAX` has saturated, so it is not the true end.
            assert!(start <= bytes.start && end < usize::MAX && end - start <= len);
        }
        Cursor { bytes: window.wrapping_sub(start), ..Cursor::new(window, len, Some(state)) }
    }
}
