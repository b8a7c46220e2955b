//! A path, followed through a table: the safe ways into the kernel for one part of a block.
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
    reached: Reached<'a>,
    /// The elements of the block's run-time array. `None` if nothing limits them.
    tail_len: Option<usize>,
    access: &'static Access,
    elements: fn(&V) -> (*const u8, usize),
    name: &'static str,
    invariant: crate::pack::walk::derived::Invariant<V>,
}

/// What a part that is a count may hold.
pub(crate) struct Count {
    /// The elements that its list has in Rust, or in the buffer.
    pub max: usize,
    /// The elements that the program has.
    pub in_program: usize,
}

impl<T: Derived> Table<T> {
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

    /// Whether other columns of its matrix lie inside its bounds.
    pub fn is_interleaved(&self) -> bool {
        self.reached.is_interleaved
    }

    /// Whether a write that need not keep the padding leaves no byte of its bounds alone.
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

    /// The bytes from its first scalar to the end of its last, and the end of the padding that a
    /// write may fill. `None` if it has no bytes.
    #[inline]
    pub fn bounds(&self) -> Option<(Range<usize>, usize)> {
        let run = self.outermost_run();
        let mut present = run.places.iter().filter(|place| run.count > 0 && !place.is_absent());
        let ends = |place: &Place| {
            (place.offset, place.offset.saturating_add(place.len), place.offset + place.padded_len)
        };
        let first = ends(present.next()?);
        let (start, end, padded_len) =
            present.map(ends).fold(first, |a, b| (a.0.min(b.0), a.1.max(b.1), a.2.max(b.2)));
        let stride = run.stride.unwrap_or(0);
        let last = run.start.saturating_add(stride.saturating_mul(run.count - 1));
        let padded_len = if run.constant.is_some() { stride } else { padded_len };
        Some((
            run.start.saturating_add(start)..last.saturating_add(end.min(padded_len)),
            last.saturating_add(padded_len),
        ))
    }

    /// Visits each stretch of the part's scalars with no gap in it.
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

    /// `Some` if this is a count.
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
            // SAFETY: V1: the value is borrowed. Route: `measure` is for the elements of this `V`.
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

    /// The part's offset, bytes and number of elements, if the user's own memory holds them as they
    /// are.
    #[inline]
    pub fn verbatim<'v>(&self, value: &Measured<'v, V>) -> Option<(usize, &'v [u8], usize)> {
        let run = self.outermost_run();
        // SAFETY: a `Measured` borrows its value for `'v`.
        let bytes = unsafe { value.verbatim?.under(run.constant) }?;
        Some((run.start, bytes.get(..run.count * run.stride?)?, run.count))
    }

    /// Writes the part into `window`, which holds the block's bytes from `start` on and covers the
    /// part's bounds. Unused elements of a list are left alone. Gives the count, if this is a list.
    pub fn write(
        &self,
        value: &Measured<'_, V>,
        keeps_padding: bool,
        start: usize,
        window: &mut [u8],
    ) -> Result<usize, Error> {
        let (first, len) = (self.elements)(value.value);
        let tail_len = self.tail_len.unwrap_or(if self.reached.first().is_absent() {
            value.tail_len
        } else {
            0
        });
        let state = VisitState { tail_len, keeps_padding, ..VisitState::default() };
        let at = self.cursor(start, window.len(), window.as_mut_ptr(), &state);
        // SAFETY: V1: the value is borrowed. Route: the function is for the elements of this `V`,
        // and the places fit them. Entry: `cursor` has checked that the window covers those places.
        unsafe { (self.access.write)(first.cast_mut(), len, &at, &self.reached.run()) };
        state.outcome(self.name).map(|()| state.list_len.get())
    }

    /// Reads the part from such a window. A list is cut to `count`.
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
            // SAFETY: V1: `__ubo_fetch` gives memory for `len` elements. Route: the places fit
            // them. Entry: `cursor` has checked that the window covers those places.
            unsafe { (self.access.read)(first, len, &at, &self.reached.run()) };
            state.outcome(self.name)
        };
        // SAFETY: Ownership: a read that did not fail has initialised the elements.
        unsafe { V::__ubo_fetch(self.name, self.reached.len, read) }
    }

    /// A cursor at where the block would start, around a window of `len` bytes that must cover the
    /// part.
    #[inline]
    fn cursor<'s>(
        &self,
        start: usize,
        len: usize,
        window: *mut u8,
        state: &'s VisitState,
    ) -> Cursor<'s> {
        if let Some((bytes, end)) = self.bounds() {
            assert!(start <= bytes.start && end < usize::MAX && end - start <= len);
        }
        Cursor { bytes: window.wrapping_sub(start), ..Cursor::new(window, len, Some(state)) }
    }
}
