//! The checked table of places, and the safe ways into the kernel for a whole block under one.

use core::marker::PhantomData;
use core::ops::Range;
use std::vec::Vec;

use super::cursor::VisitState;
use super::entry::{Byte, Measured, make, visit_block};
use super::pass::{ByRules, ByTable, Read, Std140, Std430, Write};
use super::{Cursor, Derived, Invariant, Slot, structs, type_of};
use crate::error::Error;
use crate::model::{Kind, Length, MAX_SIZE, Place, Rules, Shape, Standard, Type};

/// Where a program keeps the block `T`. Nothing but [`Table::new`] makes one, and none ever changes.
#[repr(transparent)]
pub(crate) struct Table<T> {
    pub(super) checked: Checked,
    block: Invariant<T>,
}

#[derive(Clone)]
pub(super) struct Checked {
    pub root: Place,
    size: usize,
    /// Of the run-time array, which starts at `size`.
    stride: Option<usize>,
    /// The same, if its elements obey a standard.
    tail_standard: Option<Standard>,
    /// A standard that gives this very table, so that the constant code can do all the work.
    standard: Option<Standard>,
    /// The bytes below `size` that a write zeros first: all but the block's constant arrays.
    gaps: Vec<Range<usize>>,
}

impl<T> Clone for Table<T> {
    fn clone(&self) -> Self {
        Table { checked: self.checked.clone(), block: PhantomData }
    }
}

impl<T> Table<T> {
    pub fn root(&self) -> &Place {
        &self.checked.root
    }

    /// With no element in a run-time array.
    #[inline]
    pub fn size(&self) -> usize {
        self.checked.size
    }

    #[inline]
    pub fn stride(&self) -> Option<usize> {
        self.checked.stride
    }

    #[inline]
    pub fn size_for(&self, tail_len: usize) -> usize {
        tail_len.saturating_mul(self.checked.stride.unwrap_or(0)).saturating_add(self.checked.size)
    }
}

impl<T: Derived> Table<T> {
    /// `None` unless `root` is a place for `T` that lies within `size` bytes.
    pub fn new(root: Place, size: usize) -> Option<Self> {
        Some(Table { checked: Checked::new(type_of::<T>(), root, size)?, block: PhantomData })
    }

    /// The bytes that `value` takes.
    #[inline(always)]
    pub fn size_of(&self, value: &Measured<'_, T>) -> usize {
        if const { type_of::<T>().has_tail() } {
            self.size_for(value.tail_len)
        } else {
            self.checked.size
        }
    }

    /// How many elements of the run-time array `len` bytes hold. Fails if they hold no block.
    #[inline]
    pub fn tail_len_in(&self, len: usize) -> Result<usize, Error> {
        match len.checked_sub(self.size()) {
            Some(rest) => Ok(self.stride().map_or(0, |stride| rest / stride)),
            None => Err(Error::short_slice(type_of::<T>(), self.size(), len)),
        }
    }

    /// Writes every one of the first [`size_of`](Self::size_of) bytes of `out`.
    #[inline(always)]
    pub fn write(&self, value: &Measured<'_, T>, out: &mut [impl Byte]) -> Result<(), Error> {
        self.write_with(value, false, out)
    }

    /// The bytes of the run-time array, if the user's own memory holds them as they are.
    pub fn lent_tail<'a>(&self, value: &Measured<'a, T>) -> Option<&'a [u8]> {
        value.lent?.under(self.checked.tail_standard)
    }

    /// Writes the first [`size`](Self::size) bytes, which is all but the run-time array's elements.
    pub fn write_head(&self, value: &Measured<'_, T>, out: &mut [u8]) -> Result<(), Error> {
        self.write_with(value, true, out)
    }

    #[inline(always)]
    fn write_with(
        &self,
        value: &Measured<'_, T>,
        skips_tail: bool,
        out: &mut [impl Byte],
    ) -> Result<(), Error> {
        let needed = if skips_tail { self.checked.size } else { self.size_of(value) };
        if out.len() < needed {
            return Err(Error::short_slice(type_of::<T>(), needed, out.len()));
        }
        let tail_len = value.tail_len;
        let value = &raw const *value.value as *mut T;
        let state = const { type_of::<T>().has_lists() }.then(|| VisitState {
            tail_len,
            skips_tail,
            ..VisitState::default()
        });
        let at = Cursor { bytes: &raw mut *out as *mut u8, places: &[], state: state.as_ref() };
        // SAFETY: `needed` covers the table's size and each element that is written. A standard is
        // only kept if it gives that size and that stride.
        unsafe {
            match self.checked.standard {
                Some(Standard::Std140) => T::__ubo_visit::<ByRules<Write, Std140>>(
                    value,
                    &at,
                    const { &Slot::here(Rules::STD140.buffer_size(type_of::<T>())) },
                ),
                Some(Standard::Std430) => T::__ubo_visit::<ByRules<Write, Std430>>(
                    value,
                    &at,
                    const { &Slot::here(Rules::STD430.buffer_size(type_of::<T>())) },
                ),
                None => self.write_by_table(value, at.bytes, needed, at.state),
            }
        }
        state.map_or(Ok(()), |state| state.outcome(""))
    }

    /// # Safety
    ///
    /// `bytes` has `needed` bytes: the table's size, and the elements that the state writes.
    #[inline(never)]
    unsafe fn write_by_table(
        &self,
        value: *mut T,
        bytes: *mut u8,
        needed: usize,
        state: Option<&VisitState>,
    ) {
        let checked = &self.checked;
        let usual = const { Rules::STD140.unchecked_block_size(type_of::<T>()) };
        if (32..=256).contains(&usual) && (usual - 16..=usual).contains(&checked.size) {
            // SAFETY: both lie below the table's size. Their constant lengths spare a call.
            unsafe {
                zero!(bytes, 0, usual - 16);
                zero!(add!(bytes, checked.size - 16), 0, 16);
            }
        } else {
            for gap in &checked.gaps {
                // SAFETY: a gap lies below the table's size.
                unsafe { zero!(bytes, gap.start, gap.end) };
            }
        }
        if const { type_of::<T>().has_tail() } && checked.tail_standard.is_none() {
            // SAFETY: these are the elements' bytes.
            unsafe { zero!(bytes, checked.size, needed) };
        }
        let at = Cursor { bytes, places: core::slice::from_ref(&checked.root), state };
        // SAFETY: the place was checked for `T`, and lies within those bytes.
        unsafe {
            structs::visit::<T, T::__UboAs, ByTable<Write>>(value, &at, const { &Slot::here(0) })
        }
    }

    /// Reads a block. A run-time array takes as many elements as fit.
    pub fn read(&self, bytes: &[u8]) -> Result<T, Error> {
        let state = match self.tail_len_in(bytes.len()) {
            Ok(tail_len) => VisitState { tail_len, ..VisitState::default() },
            Err(error) => return Err(error),
        };
        let places = core::slice::from_ref(self.root());
        let at = Cursor { bytes: bytes.as_ptr().cast_mut(), places, state: Some(&state) };
        let slot = Slot::here(self.size());
        // SAFETY: as for a write, so the visit initialises the value or fails.
        unsafe {
            make(|value| match self.checked.standard {
                Some(Standard::Std140) => {
                    visit_block::<T, ByRules<Read, Std140>>(value, &at, &slot)
                }
                Some(Standard::Std430) => {
                    visit_block::<T, ByRules<Read, Std430>>(value, &at, &slot)
                }
                None => visit_block::<T, ByTable<Read>>(value, &at, &slot),
            })
        }
    }
}

impl Checked {
    fn new(ty: &Type, root: Place, size: usize) -> Option<Checked> {
        if size > MAX_SIZE || !fits(&root, ty, size) {
            return None;
        }
        let tail =
            if ty.has_tail() { root.member(ty.members().len() - 1) } else { Place::absent() };
        let (stride, tail_standard) = match tail.shape {
            Shape::Even { stride, constant, .. } if root.offset + tail.offset == size => {
                (Some(stride), constant)
            }
            Shape::Absent => (None, None),
            _ => return None,
        };
        let standard = Standard::BOTH.into_iter().find(|standard| {
            let rules = standard.rules();
            (rules.buffer_size(ty), rules.tail_stride(ty)) == (size, stride)
                && Place::by_rules(ty, rules) == root
        });
        Some(Checked { gaps: gaps(ty, &root, size), root, size, stride, tail_standard, standard })
    }
}

/// Whether `place` has the shape of `ty`, and all that a visit touches there lies within `capacity`
/// bytes of its holder's start. The elements of a run-time array each stay within their stride.
fn fits(place: &Place, ty: &Type, capacity: usize) -> bool {
    let Place { offset, padded_len, shape, ref inner, .. } = *place;
    if offset > capacity || padded_len > capacity - offset {
        return false;
    }
    match (shape, ty.kind) {
        (Shape::Absent, _) => inner.is_empty(),
        (Shape::Vector | Shape::Strided { .. }, Kind::Basic(basic)) => {
            shape.span(basic) <= padded_len
        }
        (Shape::Struct, Kind::Struct { members, .. }) => {
            inner.len() == members.len()
                && inner
                    .iter()
                    .zip(members)
                    .all(|(place, member)| fits(place, member.ty, padded_len))
        }
        (Shape::Uneven, Kind::Array(element, Length::Exactly(len) | Length::UpTo(len))) => {
            inner.len() <= len && inner.iter().all(|place| fits(place, element, padded_len))
        }
        (Shape::Even { count, stride, constant }, Kind::Array(element, len)) => {
            let last_capacity = match len.declared() {
                Some(len) if (1..=len).contains(&count) => {
                    padded_len.checked_sub(stride.saturating_mul(count - 1))
                }
                Some(_) => None,
                None => (1..=MAX_SIZE).contains(&stride).then_some(stride),
            };
            let ([first @ Place { offset: 0, .. }], Some(last_capacity)) =
                (&inner[..], last_capacity)
            else {
                return false;
            };
            fits(first, element, last_capacity)
                && constant.is_none_or(|standard| {
                    standard.rules().stride(element) == stride && stride <= last_capacity
                })
        }
        _ => false,
    }
}

/// All bytes below `size`, less those that a constant array among the block's members always fills.
fn gaps(ty: &Type, root: &Place, size: usize) -> Vec<Range<usize>> {
    let filled = root.inner.iter().zip(ty.members()).filter_map(|(place, member)| {
        match (place.shape, member.ty.kind) {
            // Skipping a short array would cost more than zeroing it.
            (
                Shape::Even { count, stride, constant: Some(_) },
                Kind::Array(_, Length::Exactly(_)),
            ) => {
                let start = root.offset + place.offset;
                (count * stride >= 256).then_some((start, start + count * stride))
            }
            _ => None,
        }
    });
    let mut filled: Vec<_> = filled.collect();
    filled.sort_unstable();
    let mut gaps = Vec::new();
    let mut next = 0;
    for (start, end) in filled.into_iter().chain([(size, size)]) {
        gaps.extend((next < start).then_some(next..start));
        next = next.max(end);
    }
    gaps
}

#[cfg(test)]
mod tests {
    use std::vec;

    use super::*;
    use crate::model::{Basic, Member, Scalar};

    const MATRIX: Basic = Basic { scalar: Scalar::Float, columns: 4, rows: 4 };
    const ELEMENT: &Type = &Type::glsl(Kind::Basic(MATRIX));
    const MEMBERS: &[Member] = &[
        Member::new("pair", &Type::glsl(Kind::Array(ELEMENT, Length::Exactly(2))), 0),
        Member::new("tail", &Type::glsl(Kind::Array(ELEMENT, Length::RunTime)), 0),
    ];
    const BLOCK: &Type = &Type::glsl(Kind::Struct { name: "B", members: MEMBERS, keys: &[] });

    /// Matching never makes these, so no test from outside can tell that they would be refused.
    #[test]
    fn a_place_that_does_not_fit_its_type_is_refused() {
        fn even(count: usize, stride: usize, constant: Option<Standard>) -> Shape {
            Shape::Even { count, stride, constant }
        }
        let mistakes: [fn(&mut Place); 12] = [
            |root| root.offset = 16,
            |root| root.padded_len = 64,
            |root| root.inner.truncate(1),
            |root| root.inner[0].offset = usize::MAX,
            |root| root.inner[0].shape = even(3, 32, None),
            |root| root.inner[0].shape = even(2, 80, None),
            |root| root.inner[0].shape = even(2, 48, Some(Standard::Std430)),
            |root| root.inner[0].inner[0].shape = Shape::Strided { columns: 32, scalars: 4 },
            |root| {
                root.inner[0].inner[0] =
                    Place::basic(Basic { columns: 2, ..MATRIX }, 0, Shape::Vector)
            },
            |root| {
                root.inner[0] =
                    Place { shape: Shape::Uneven, inner: vec![Place::ABSENT; 3], ..Place::ABSENT }
            },
            |root| root.inner[1].shape = even(usize::MAX, 48, None),
            |root| root.inner[1].offset = 64,
        ];
        let good = Place::by_rules(BLOCK, Rules::STD430);
        assert!(Checked::new(BLOCK, good.clone(), 128).is_some());
        for (index, mistake) in mistakes.into_iter().enumerate() {
            let mut root = good.clone();
            mistake(&mut root);
            assert!(Checked::new(BLOCK, root, 128).is_none(), "mistake {index}");
        }
    }
}
