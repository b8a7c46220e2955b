//! The steps from a block to a part, and where they lead in a table.
//!
//! A [`Route`] is only a list of choices, such as "member 1, element 2, member 0", packed into one
//! integer so that a path is `Copy` and needs no allocation. [`follow`] takes those steps through a
//! block's description and a table side by side. It checks the indices that could not be checked
//! earlier, and gives the part's places as a [`Reached`]. The invariant Route of `pack/mod.rs`
//! rests on this file.

#![forbid(unsafe_code)]

use ubo_layout::{ANY_LENGTH, Kind, Length, MAX_SIZE, Member, Place, Type};

use crate::error::{Cause, Refusal};
use crate::pack::bounds::run::Run;

/// The way from a block to a part, in terms that serve any table.
#[derive(Clone, Copy)]
pub(in crate::pack) struct Route {
    /// The member or index that each step picks, the first in the lowest bits. Each step has the
    /// bits that its number of choices needs.
    pub choices: u128,
    /// How many bits of `choices` are in use.
    bits: u32,
    /// How many members and indices the route picks. A range is not counted.
    pub steps: u32,
    /// The index into a run-time array, which only a buffer can check.
    pub tail_index: usize,
    /// The start and the end of a range, which is always last. It has no end if it is written
    /// `3..`.
    pub range: Option<(usize, Option<usize>)>,
    /// The last field on the way.
    pub name: &'static str,
    /// Why the first step that cannot be taken fails. Making a path gives no `Result`, so
    /// [`follow`] reports it.
    pub mistake: Option<Refusal>,
}

/// The bits that a choice among `count` needs.
#[inline]
pub(in crate::pack) const fn bits_for(count: usize) -> u32 {
    usize::BITS - count.saturating_sub(1).leading_zeros()
}

impl Route {
    /// The route with no steps yet.
    pub const START: Route = Route {
        choices: 0,
        bits: 0,
        steps: 0,
        tail_index: 0,
        range: None,
        name: "",
        mistake: None,
    };

    /// Adds a step that picks `choice` among `count` members or elements.
    #[inline]
    pub const fn step(&mut self, choice: usize, count: usize) {
        let cause = if choice >= count {
            Cause::NoSuchIndex { index: choice, len: count }
        } else if self.bits + bits_for(count) >= u128::BITS {
            Cause::PathTooDeep
        } else {
            self.choices |= (choice as u128) << self.bits;
            self.bits += bits_for(count);
            self.steps += 1;
            return;
        };
        if self.mistake.is_none() {
            self.mistake = Some(Refusal { field: self.name, cause });
        }
    }
}

/// The struct that a part is a member of. It is kept to find a list's counts, or a count's list.
#[derive(Clone, Copy)]
pub(in crate::pack) struct Parent<'a> {
    pub members: &'static [Member],
    pub place: &'a Place,
    /// The struct's offset in the block.
    pub start: usize,
    /// Which of `members` the part is.
    pub index: usize,
}

impl<'a> Parent<'a> {
    /// The offsets of the counts that the program has for the member.
    pub fn counts(self) -> impl Iterator<Item = usize> + use<'a> {
        let members = self.members.iter().zip(self.place.inner.iter());
        let counts = members
            .filter(move |(member, place)| member.len_of == Some(self.index) && !place.is_absent());
        counts.map(move |(_, place)| self.start + place.offset)
    }
}

/// Where a route leads in a table.
pub(in crate::pack) struct Reached<'a> {
    /// The part's type, or for a range, the type of one element.
    pub kind: Kind,
    /// The part's elements in the table. Call [`run`](Self::run()) to get them with their places.
    pub run: Run<'a>,
    /// A table has no place for a matrix's column or a vector's scalar. For such a part, this one
    /// is made up, and stands in for the run's places.
    pub inside_basic: Option<Place>,
    /// Whether the part is a column of a row-major matrix, and so lies between the scalars of the
    /// other columns.
    pub is_interleaved: bool,
    /// How many elements the part has in Rust: 1, unless it is a range. The run may have fewer.
    pub len: usize,
    /// `None` unless the last step picks a member.
    pub parent: Option<Parent<'a>>,
}

/// Takes the steps of `route` through the type `block` and its place `root`. `tail_len` is the
/// length of the run-time array, if anything limits it. Fails if an index or a range is out of
/// bounds. A part that the program lacks is no failure: its places are absent.
// Inlining spares a copy of the result, and lets a constant route fold away.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(in crate::pack) fn follow<'a>(
    block: &Type,
    root: &'a Place,
    route: &Route,
    tail_len: Option<usize>,
) -> Result<Reached<'a>, Refusal> {
    if let Some(mistake) = route.mistake {
        return Err(mistake);
    }
    assert!(route.steps > 0, "a path names a field at least");

    let mut at = Reached {
        kind: block.kind,
        run: Run::one(root, 0),
        inside_basic: None,
        is_interleaved: false,
        len: 1,
        parent: None,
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
            at.run = Run::one(place.member(index), start);
            at.parent = Some(Parent { members, place, start, index });
            continue;
        }

        // The step is an index. `Route::step` has checked it against the declared length, which
        // leaves the lengths that only a program or a buffer knows.
        let open_len = at.open_len();
        let (index, len) = match at.enter_elements() {
            Some(declared) => (choose(declared), open_len),
            None => (route.tail_index, tail_len),
        };
        if let Some(len) = len.filter(|&len| index >= len) {
            return Err(Refusal { field, cause: Cause::NoSuchIndex { index, len } });
        }
        at.run = at.run.select(index, 1);
    }

    if let Some((start, end)) = route.range {
        let open_len = at.open_len();
        // Nothing but the largest block limits an array that the program lacks.
        let len = match at.enter_elements() {
            Some(ANY_LENGTH) => open_len,
            declared => declared.or(tail_len),
        };
        let end = end.or(len).unwrap_or(start);
        let len = len.unwrap_or(MAX_SIZE);
        if start > end || end > len {
            return Err(Refusal { field, cause: Cause::NoSuchRange { start, end, len } });
        }
        at.run = at.run.select(start, end - start);
        at.len = end - start;
    }
    Ok(at)
}

impl<'a> Reached<'a> {
    /// The table's place for the run's first element.
    #[inline]
    pub fn first(&self) -> &'a Place {
        self.run.places.first().filter(|_| self.run.count > 0).unwrap_or(Place::absent())
    }

    /// If this is a list with `max = _`, the length of the program's array.
    #[inline]
    fn open_len(&self) -> Option<usize> {
        matches!(self.kind, Kind::Array(_, Length::UpTo(ANY_LENGTH)))
            .then(|| self.first().count())?
    }

    /// Moves from one array, matrix or vector to all its elements. Gives their declared number, or
    /// `None` for a run-time array.
    #[inline]
    fn enter_elements(&mut self) -> Option<usize> {
        self.parent = None;
        let basic = match self.kind {
            Kind::Basic(basic) => basic,
            Kind::Array(element, len) => {
                self.kind = element.kind;
                self.run = Run::inside(self.first(), self.run.start);
                return len.declared();
            }
            Kind::Struct { .. } => unreachable!("`field!` indexes no struct"),
        };

        // A matrix's elements are its columns, and a vector's are its scalars.
        let place =
            self.inside_basic.as_ref().filter(|_| self.run.count > 0).unwrap_or(self.first());
        let (element, len) = basic.indexed();
        let (_, scalars) = place.shape.strides(basic);
        let (stride, shape) = place.shape.indexed(basic);
        let start = self.run.start.saturating_add(place.offset);
        let count = if place.is_absent() { 0 } else { len };
        self.is_interleaved = scalars != basic.scalar.size();
        self.run = Run { start, places: &[], stride: Some(stride), count, constant: None };
        self.kind = Kind::Basic(element);
        self.inside_basic = Some(Place::leaf(0, shape.span(element), shape));
        Some(len)
    }

    /// The part's elements, with `inside_basic` as their place if there is one.
    #[inline]
    pub fn run(&self) -> Run<'_> {
        match &self.inside_basic {
            Some(place) => Run { places: core::slice::from_ref(place), ..self.run },
            None => self.run,
        }
    }
}
