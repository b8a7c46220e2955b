//! The checked table of places, and the safe ways into the kernel for a whole block under one.

use core::marker::PhantomData;
use core::ops::Range;
use std::vec::Vec;

use super::entry::{Byte, Measured, make_block, visit_block};
use super::fits::fits;
use super::pass::{
    ByRules, ByTable, ConstantRules, Measure, Measuring, Read, ScalarRules, Std140Rules,
    Std430Rules, WgslRules, Write,
};
use super::state::VisitState;
use super::{Cursor, Derived, Invariant, Slot, structs, type_of};
use crate::error::Error;
use ubo_layout::{Kind, Length, MAX_SIZE, Place, Rules, Shape, Standard, Type};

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

/// Whether `T` gets constant code for `standard`. Each one makes its build longer, so a block that is
/// for GL gets both of GL's, and any other only its own.
const fn has_code_for<T: Derived>(standard: Standard) -> bool {
    match T::__UBO_OPTIONS.layout.standard() {
        _ if type_of::<T>().has_open_lists() => false,
        Some(own @ (Standard::Scalar | Standard::Wgsl)) => own as u8 == standard as u8,
        _ => matches!(standard, Standard::Std140 | Standard::Std430),
    }
}

/// Runs `$constant` with `$rules` as the type of the standard that the table obeys, or else `$other`.
macro_rules! by_standard {
    ($table:expr, $rules:ident => $constant:expr, $other:expr) => {
        by_standard!($table, $rules => $constant, $other; Std140 Std140Rules, Std430 Std430Rules, Scalar ScalarRules, Wgsl WgslRules)
    };
    ($table:expr, $rules:ident => $constant:expr, $other:expr; $($standard:ident $ty:ty),+) => {
        $(if const { has_code_for::<T>(Standard::$standard) } && matches!($table.checked.standard, Some(Standard::$standard)) {
            type $rules = $ty;
            $constant
        } else)+ {
            $other
        }
    };
}

impl<T: Derived> Table<T> {
    /// `None` unless `root` is a place for `T` that lies within `size` bytes.
    pub fn new(root: Place, size: usize) -> Option<Self> {
        let checked = Checked::new(type_of::<T>(), root, size, has_code_for::<T>)?;
        Some(Table { checked, block: PhantomData })
    }

    /// Fails if a list is longer than its `max`, or with `max = _`, than its array here.
    #[inline(always)]
    pub fn measure<'a>(&self, value: &'a T) -> Result<Measured<'a, T>, Error> {
        if const { type_of::<T>().has_open_lists() } {
            Measured::by::<ByTable<Measuring>>(value, core::slice::from_ref(self.root()))
        } else {
            Measured::by::<Measure>(value, &[])
        }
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
        // SAFETY: a `Measured` borrows its value.
        unsafe { value.lent?.under(self.checked.tail_standard) }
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
        let at = Cursor::new(&raw mut *out as *mut u8, needed, state.as_ref());
        // SAFETY: Entry: `needed` covers the table's size and each element that is written. A standard
        // is only kept if it gives that size and that stride.
        unsafe {
            by_standard!(
                self,
                R => T::__ubo_visit::<ByRules<Write, R>>(value, &at, const { &Slot::here(R::RULES.buffer_size(type_of::<T>())) }),
                self.write_by_table(value, at.bytes, needed, at.state)
            );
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
        let at = Cursor {
            places: core::slice::from_ref(&checked.root),
            ..Cursor::new(bytes, needed, state)
        };
        let usual = const { Rules::STD140.unchecked_block_size(type_of::<T>()) };
        if (32..=256).contains(&usual) && (usual - 16..=usual).contains(&checked.size) {
            // SAFETY: both lie below the table's size. Their constant lengths spare a call.
            unsafe {
                checked_zero!(at, bytes, 0, usual - 16);
                checked_zero!(at, add!(bytes, checked.size - 16), 0, 16);
            }
        } else {
            for gap in &checked.gaps {
                // SAFETY: a gap lies below the table's size.
                unsafe { checked_zero!(at, bytes, gap.start, gap.end) };
            }
        }
        if const { type_of::<T>().has_tail() }
            && !matches!(checked.tail_standard, Some(Standard::Std140 | Standard::Std430))
        {
            // SAFETY: these are the elements' bytes.
            unsafe { checked_zero!(at, bytes, checked.size, needed) };
        }
        // SAFETY: Fit: the place was checked for `T`, and lies within those bytes.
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
        let len = self.size_for(state.tail_len);
        let at = Cursor { places, ..Cursor::new(bytes.as_ptr().cast_mut(), len, Some(&state)) };
        let slot = Slot::here(self.size());
        // SAFETY: Entry, as for a write. Ownership: the visit initialises the value or fails.
        unsafe {
            make_block(|value| {
                by_standard!(
                    self,
                    R => visit_block::<T, ByRules<Read, R>>(value, &at, &slot),
                    visit_block::<T, ByTable<Read>>(value, &at, &slot)
                )
            })
        }
    }
}

impl Checked {
    pub(super) fn new(
        ty: &Type,
        root: Place,
        size: usize,
        has_code_for: fn(Standard) -> bool,
    ) -> Option<Checked> {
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
        let all = [Standard::Std140, Standard::Std430, Standard::Scalar, Standard::Wgsl];
        let standard =
            all.into_iter().filter(|standard| has_code_for(*standard)).find(|standard| {
                let rules = standard.rules();
                (rules.buffer_size(ty), rules.tail_stride(ty)) == (size, stride)
                    && Place::by_rules(ty, rules) == root
            });
        Some(Checked { gaps: gaps(ty, &root, size), root, size, stride, tail_standard, standard })
    }
}

/// All bytes below `size`, less those that a constant array among the block's members always fills.
fn gaps(ty: &Type, root: &Place, size: usize) -> Vec<Range<usize>> {
    let filled = root.inner.iter().zip(ty.members()).filter_map(|(place, member)| {
        match (place.shape, member.ty.kind) {
            // Skipping a short array would cost more than zeroing it.
            (
                Shape::Even { count, stride, constant: Some(Standard::Std140 | Standard::Std430) },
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
