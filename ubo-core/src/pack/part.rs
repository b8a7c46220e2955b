//! A path, followed through a table: the safe ways into the kernel for one part of a block.
//!
//! Every part is a run of elements. A range has any number, and any other part has one.

use core::cell::Cell;
use core::ops::Range;
use std::vec::Vec;

use super::arrays::{self, Run};
use super::cursor::{Verbatim, VerbatimBytes, VisitState};
use super::entry::{Measured, make};
use super::pass::{ByTable, Measure, Read, Write};
use super::path::{Route, bits_for};
use super::{Cursor, Derived, Field, Pack, Slot, Table, type_of};
use crate::error::{Cause, Error, Refusal};
use crate::model::{Kind, Length, Member, Place, Shape, Standard, Type};

/// [`arrays::by_table`] for one type of element.
type Visit =
    unsafe fn(first: *mut u8, len: usize, bytes: *mut u8, run: &Run<'_>, state: &VisitState);

/// The code for the elements of a path's value, which a [`Field`] carries in place of its marker.
pub(super) struct Access {
    element: &'static Type,
    verbatim: Verbatim,
    /// `None` if an element holds no list.
    measure: Option<unsafe fn(first: *mut u8, len: usize, state: &VisitState)>,
    write: Visit,
    read: Visit,
}

impl Access {
    pub const fn of<E: Pack<As>, As>() -> Access {
        /// `first` and `len` are a slice of `E`.
        unsafe fn measure<E: Pack<As>, As>(first: *mut u8, len: usize, state: &VisitState) {
            let at = Cursor { bytes: core::ptr::null_mut(), places: &[], state: Some(state) };
            // SAFETY: the caller's promise, and measuring touches no bytes.
            unsafe { arrays::visit::<E, As, Measure>(first.cast(), len, &at, &Slot::here(0)) }
        }
        /// As for `by_table`.
        unsafe fn visit<E: Pack<As>, As, P: super::Pass>(
            first: *mut u8,
            len: usize,
            bytes: *mut u8,
            run: &Run<'_>,
            state: &VisitState,
        ) {
            // SAFETY: the caller's promise.
            unsafe { arrays::by_table::<E, As, P>(first.cast(), len, bytes, run, Some(state)) }
        }
        Access {
            element: E::__UBO_TYPE,
            verbatim: Verbatim::of(E::__UBO_TYPE),
            measure: if E::__UBO_TYPE.has_lists() { Some(measure::<E, As>) } else { None },
            write: visit::<E, As, ByTable<Write>>,
            read: visit::<E, As, ByTable<Read>>,
        }
    }
}

/// The struct that a part is a member of.
#[derive(Clone, Copy)]
struct Holder<'a> {
    members: &'static [Member],
    place: &'a Place,
    start: usize,
    index: usize,
}

impl<'a> Holder<'a> {
    /// The offsets of the counts that the program has for the member.
    fn counts(self) -> impl Iterator<Item = usize> + use<'a> {
        let members = self.members.iter().zip(&self.place.inner);
        let counts = members
            .filter(move |(member, place)| member.len_of == Some(self.index) && !place.is_absent());
        counts.map(move |(_, place)| self.start + place.offset)
    }
}

/// Where a route leads in a table.
struct Reached<'a> {
    kind: Kind,
    run: Run<'a>,
    /// Stands in for the run's places where the part is inside a vector or a matrix.
    inside_basic: Option<Place>,
    /// Whether that is a row-major matrix, whose columns lie between one another's scalars.
    is_interleaved: bool,
    len: usize,
    holder: Option<Holder<'a>>,
}

/// The part of a block that a [`Field`] names.
pub(crate) struct Part<'a, V: ?Sized> {
    reached: Reached<'a>,
    /// The elements of the block's run-time array. `None` if nothing limits them.
    tail_len: Option<usize>,
    access: &'static Access,
    elements: fn(&V) -> (*const u8, usize),
    name: &'static str,
    invariant: super::Invariant<V>,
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

    /// The offsets of the counts of the run-time array.
    pub fn tail_counts(&self) -> impl Iterator<Item = usize> {
        let ty = type_of::<T>();
        let place = self.root();
        let holder = ty.has_tail().then(|| Holder {
            members: ty.members(),
            place,
            start: place.offset,
            index: ty.members().len() - 1,
        });
        holder.into_iter().flat_map(Holder::counts)
    }
}

#[inline]
fn one(place: &Place, start: usize) -> Run<'_> {
    Run { start, places: core::slice::from_ref(place), stride: None, count: 1, constant: None }
}

// Inlined, it spares a copy of its result, and a constant route folds away.
#[cfg_attr(not(debug_assertions), inline(always))]
fn follow<'a>(
    block: &Type,
    root: &'a Place,
    route: &Route,
    tail_len: Option<usize>,
) -> Result<Reached<'a>, Refusal> {
    if let Some(mistake) = route.mistake {
        return Err(mistake);
    }
    let mut at = Reached {
        kind: block.kind,
        run: one(root, 0),
        inside_basic: None,
        is_interleaved: false,
        len: 1,
        holder: None,
    };
    let mut choices = route.choices;
    let mut field = "";
    let mut choose = |count: usize| {
        let choice = choices as usize & ((1 << bits_for(count)) - 1);
        choices >>= bits_for(count);
        choice
    };
    for _ in 0..route.steps {
        if let Kind::Struct { members, .. } = at.kind {
            let index = choose(members.len());
            let place = at.first();
            let start = at.run.start.saturating_add(place.offset);
            at.kind = members[index].ty.kind;
            field = members[index].rust_name;
            at.run = one(place.member(index), start);
            at.holder = Some(Holder { members, place, start, index });
            continue;
        }
        let index = match (at.enter_elements(), tail_len) {
            (Some(len), _) => choose(len),
            (None, Some(len)) if route.tail_index >= len => {
                return Err(Refusal {
                    field,
                    cause: Cause::NoSuchIndex { index: route.tail_index, len },
                });
            }
            (None, _) => route.tail_index,
        };
        at.run = at.run.select(index, 1);
    }
    if let Some((start, end)) = route.range {
        let len = at.enter_elements().or(tail_len);
        let end = end.or(len).unwrap_or(start);
        if start > end || len.is_some_and(|len| end > len) {
            return Err(Refusal {
                field,
                cause: Cause::NoSuchRange { start, end, len: len.unwrap_or(start) },
            });
        }
        at.run = at.run.select(start, end - start);
        at.len = end - start;
    }
    Ok(at)
}

impl<'a> Reached<'a> {
    /// The table's place for the run's first element.
    #[inline]
    fn first(&self) -> &'a Place {
        self.run.places.first().filter(|_| self.run.count > 0).unwrap_or(Place::absent())
    }

    /// Moves from one array, matrix or vector to all its elements, and gives their declared number.
    #[inline]
    fn enter_elements(&mut self) -> Option<usize> {
        self.holder = None;
        let basic = match self.kind {
            Kind::Basic(basic) => basic,
            Kind::Array(element, len) => {
                self.kind = element.kind;
                self.run = Run::inside(self.first(), self.run.start);
                return len.declared();
            }
            Kind::Struct { .. } => unreachable!("`field!` indexes no struct"),
        };
        let place =
            self.inside_basic.as_ref().filter(|_| self.run.count > 0).unwrap_or(self.first());
        let (element, len) = basic.indexed();
        let (columns, scalars) = place.shape.strides(basic);
        let (stride, shape) = match basic.is_matrix() {
            true if scalars == basic.scalar.size() => (columns, Shape::Vector),
            true => (columns, Shape::Strided { columns: 0, scalars }),
            false => (scalars, Shape::Vector),
        };
        let start = self.run.start.saturating_add(place.offset);
        let count = if place.is_absent() { 0 } else { len };
        self.is_interleaved = scalars != basic.scalar.size();
        self.run = Run { start, places: &[], stride: Some(stride), count, constant: None };
        self.kind = Kind::Basic(element);
        self.inside_basic = Some(Place::basic(element, 0, shape));
        Some(len)
    }

    #[inline]
    fn run(&self) -> Run<'_> {
        match &self.inside_basic {
            Some(place) => Run { places: core::slice::from_ref(place), ..self.run },
            None => self.run,
        }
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

    pub fn has_lists(&self) -> bool {
        self.access.measure.is_some()
    }

    #[inline]
    fn is_tail(&self) -> bool {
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
            element.places[0].for_each_piece(
                self.access.element,
                element.start,
                self.tail_len.unwrap_or(0),
                visit,
            );
        }
    }

    /// If this is a list, the offsets of the counts that the program has for it.
    #[inline]
    pub fn counts(&self) -> impl Iterator<Item = usize> {
        let is_list =
            matches!(self.reached.kind, Kind::Array(_, Length::UpTo(_) | Length::RunTime));
        self.reached.holder.filter(|_| is_list).into_iter().flat_map(Holder::counts)
    }

    /// `Some` if this is a count.
    #[inline]
    pub fn as_count(&self) -> Option<Count> {
        let Holder { members, place, index, .. } = self.reached.holder?;
        let list = members[index].len_of?;
        let max = members[list].ty.lengths().next()?.or(self.tail_len).unwrap_or(usize::MAX);
        Some(Count { max, in_program: place.member(list).count().unwrap_or(max) })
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
            lent: Some(VerbatimBytes { bytes, verbatim: self.access.verbatim }),
        };
        if let Some(measure) = self.access.measure {
            let state = VisitState::default();
            // SAFETY: a `Field` has the functions for the elements of its own `V`.
            unsafe { measure(first.cast_mut(), len, &state) };
            state.outcome(self.name)?;
            if self.is_tail() {
                measured.tail_len = state.list_len.get();
                measured.lent = state.lent.get();
                if let Some(needed) = self.tail_len.filter(|&len| len != measured.tail_len) {
                    return Err(wrong(measured.tail_len, needed));
                }
            }
        }
        Ok(measured)
    }

    /// The part's offset, bytes and number of elements, if the user's own memory holds them as they are.
    #[inline]
    pub fn lent<'v>(&self, value: &Measured<'v, V>) -> Option<(usize, &'v [u8], usize)> {
        let run = self.outermost_run();
        Some((
            run.start,
            value.lent?.under(run.constant)?.get(..run.count * run.stride?)?,
            run.count,
        ))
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
        let bytes = self.block_start(start, window.len(), window.as_mut_ptr());
        // SAFETY: a `Field` has the functions for the elements of its own `V`, and leads to places
        // of their shape. The window covers those places.
        unsafe { (self.access.write)(first.cast_mut(), len, bytes, &self.reached.run(), &state) };
        state.outcome(self.name).map(|()| state.list_len.get())
    }

    /// Reads the part from such a window. A list is cut to `count`.
    pub fn read(&self, count: Option<i32>, start: usize, window: &[u8]) -> Result<V::Owned, Error>
    where
        V: Fetch,
    {
        let state = VisitState {
            tail_len: self.tail_len.unwrap_or(0),
            count: Cell::new(count),
            ..VisitState::default()
        };
        let bytes = self.block_start(start, window.len(), window.as_ptr().cast_mut());
        let read = |first, len| {
            // SAFETY: as in `write`, and `fetch` gives room for `len` elements.
            unsafe { (self.access.read)(first, len, bytes, &self.reached.run(), &state) };
            state.outcome(self.name)
        };
        // SAFETY: a read that did not fail has initialised the elements.
        unsafe { V::fetch(self.reached.len, read) }
    }

    /// Where the block would start, around a window that must cover the part.
    #[inline]
    fn block_start(&self, start: usize, len: usize, window: *mut u8) -> *mut u8 {
        if let Some((bytes, padded_len)) = self.bounds() {
            assert!(start <= bytes.start && padded_len < usize::MAX && padded_len - start <= len);
        }
        window.wrapping_sub(start)
    }
}

impl VerbatimBytes {
    /// The caller picks the lifetime: that of the value which was measured.
    #[inline]
    pub(super) fn under<'a>(self, standard: Option<Standard>) -> Option<&'a [u8]> {
        // SAFETY: verbatim memory has no padding and no cell, and it lasts while that value is borrowed.
        self.verbatim.under(standard?).then(|| unsafe { &*self.bytes })
    }
}

/// What reading a part gives: its own type, or a `Vec` for a range. No other type can implement it.
pub trait Fetch {
    type Owned;

    /// Has `read` fill room for the value's elements: `len` of a slice, and otherwise one.
    ///
    /// # Safety
    ///
    /// If `read` returns `Ok`, it has initialised them.
    #[doc(hidden)]
    unsafe fn fetch(
        len: usize,
        read: impl FnOnce(*mut u8, usize) -> Result<(), Error>,
    ) -> Result<Self::Owned, Error>;
}

impl<V> Fetch for V {
    type Owned = V;

    unsafe fn fetch(
        _: usize,
        read: impl FnOnce(*mut u8, usize) -> Result<(), Error>,
    ) -> Result<V, Error> {
        // SAFETY: the caller's promise.
        unsafe { make(|value: *mut V| read(value.cast(), 1)) }
    }
}

impl<V> Fetch for [V] {
    type Owned = Vec<V>;

    unsafe fn fetch(
        len: usize,
        read: impl FnOnce(*mut u8, usize) -> Result<(), Error>,
    ) -> Result<Vec<V>, Error> {
        let mut elements = Vec::<V>::with_capacity(len);
        read(elements.as_mut_ptr().cast(), len)?;
        // SAFETY: the caller's promise.
        unsafe { elements.set_len(len) };
        Ok(elements)
    }
}
