//! The safe ways into the kernel for a whole block under a table: the offsets that one shader
//! program uses. A `Layout<T>` holds a [`Table<T>`], which was checked once, by
//! `bounds/checked.rs`.
//!
//! Most tables are exactly what std140 or another standard gives, and a write or a read then runs
//! that standard's constant code. Otherwise a write first zeros the block, since a table says
//! nothing of padding, and then stores each value at its place.

use core::marker::PhantomData;

use ubo_layout::{Place, Rules, Standard};

use super::build::{build_block, read_block};
use super::destination::Destination;
use super::measured::Measured;
use crate::error::Error;
use crate::pack::bounds::checked::{CheckedTable, LONGEST_INLINE_CLEAR};
use crate::pack::bounds::run::Filling;
use crate::pack::bounds::size::Padding;
use crate::pack::paths::route::Parent;
use crate::pack::walk::bytes::VEC4_BYTES;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::derived::{Derived, Invariant, type_of};
use crate::pack::walk::pass::{
    ByRules, ByTable, ConstantRules, Measure, Measuring, Read, ScalarRules, Std140Rules,
    Std430Rules, WgslRules, Write,
};
use crate::pack::walk::slots::Slot;
use crate::pack::walk::state::VisitState;
use crate::pack::walk::visit::visit_struct;

/// Where a program keeps the block `T`. Only [`Table::new`] makes one, and its places never change.
#[repr(transparent)]
pub(crate) struct Table<T> {
    pub(in crate::pack) checked: CheckedTable,
    block: Invariant<T>,
}

impl<T> Clone for Table<T> {
    fn clone(&self) -> Self {
        Table { checked: self.checked.clone(), block: PhantomData }
    }
}

impl<T> Table<T> {
    /// The place of the block itself.
    pub fn root(&self) -> &Place {
        &self.checked.root
    }

    /// The bytes before the run-time array, or all bytes if there is none.
    #[inline]
    pub fn size(&self) -> usize {
        self.checked.size.head
    }

    /// The bytes between the elements of the run-time array, if the program has one.
    #[inline]
    pub fn stride(&self) -> Option<usize> {
        self.checked.size.stride
    }

    /// The bytes that a write fills if the run-time array has `tail_len` elements.
    #[inline]
    pub fn size_for(&self, tail_len: usize) -> usize {
        self.checked.size.padded(tail_len)
    }
}

/// Whether `T` gets constant code for `standard`. Each standard makes the user's build longer, so a
/// block that is for GL gets std140 and std430, and any other only its own.
const fn has_code_for<T: Derived>(standard: Standard) -> bool {
    match T::__UBO_OPTIONS.layout.standard() {
        _ if type_of::<T>().has_open_lists() => false,
        Some(own @ (Standard::Scalar | Standard::Wgsl)) => own as u8 == standard as u8,
        _ => matches!(standard, Standard::Std140 | Standard::Std430),
    }
}

/// If the table obeys a standard that `T` has code for, runs `$constant`, with `$rules` as the type
/// of that standard's rules. Otherwise it runs `$other`.
macro_rules! by_standard {
    ($table:expr, $rules:ident => $constant:expr, $other:expr) => {
        by_standard!(
            $table, $rules => $constant, $other;
            Std140 Std140Rules, Std430 Std430Rules, Scalar ScalarRules, Wgsl WgslRules
        )
    };
    ($table:expr, $rules:ident => $constant:expr, $other:expr; $($standard:ident $ty:ty),+) => {
        $(if const { has_code_for::<T>(Standard::$standard) }
            && matches!($table.checked.standard, Some(Standard::$standard))
        {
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
        let checked = CheckedTable::new(type_of::<T>(), root, size, has_code_for::<T>)?;
        Some(Table { checked, block: PhantomData })
    }

    /// From here on, a write pads the block to `min_size` and to whole words, as wgpu needs. That
    /// applies only if the run-time array has a count.
    pub fn pad_for_wgpu(&mut self, min_size: usize) {
        let count = self.stride().and(self.tail_counts().next());
        self.checked.size.padding = count.map(|count_offset| Padding { min_size, count_offset });
    }

    /// The offsets of the counts of the run-time array.
    pub fn tail_counts(&self) -> impl Iterator<Item = usize> {
        let (members, place) = (type_of::<T>().members(), self.root());
        let block = Parent { members, place, start: place.offset, index: members.len() - 1 };
        block.counts().filter(|_| type_of::<T>().has_tail())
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
            self.size()
        }
    }

    /// How many elements of the run-time array `size` bytes can hold. Fails if they hold no block.
    #[inline]
    pub fn capacity(&self, size: usize) -> Result<usize, Error> {
        let short = || Error::short_slice(type_of::<T>(), self.size(), size);
        self.checked.size.capacity(size).ok_or_else(short)
    }

    /// The length of the run-time array in `block`: its capacity, less any padding.
    #[inline]
    pub fn len_in(&self, block: &[u8]) -> Result<usize, Error> {
        let short = || Error::short_slice(type_of::<T>(), self.size(), block.len());
        self.checked.size.len_in(block).ok_or_else(short)
    }

    /// Writes every one of the first [`size_of`](Self::size_of) bytes of `out`.
    #[inline(always)]
    pub fn write(&self, value: &Measured<'_, T>, out: impl Destination) -> Result<(), Error> {
        self.write_with(value, false, None, out).map(drop)
    }

    /// Does what [`write`](Self::write) does, but does not zero the unused elements of lists again.
    /// `longest_list` must be what the last call left in it, or `None` if `out` has changed since.
    #[inline(always)]
    pub fn rewrite(
        &self,
        value: &Measured<'_, T>,
        out: &mut [u8],
        longest_list: &mut Option<usize>,
    ) -> Result<(), Error> {
        // A run-time array may grow over bytes that the last call did not write.
        let zeros_from = longest_list.take().filter(|_| const { !type_of::<T>().has_tail() });
        *longest_list = Some(self.write_with(value, false, zeros_from, out)?);
        Ok(())
    }

    /// The bytes from the run-time array's start to the block's end, if the user's own memory holds
    /// them as they are.
    pub fn verbatim_tail<'a>(&self, value: &Measured<'a, T>) -> Option<&'a [u8]> {
        // SAFETY: the bytes were noted while measuring the value, which the `Measured` borrows for
        // `'a`.
        let bytes = unsafe { value.verbatim?.under(self.checked.tail_standard) }?;
        (self.size() + bytes.len() == self.size_of(value)).then_some(bytes)
    }

    /// Writes the first [`size`](Self::size) bytes, which is all but the run-time array's elements.
    pub fn write_head(&self, value: &Measured<'_, T>, out: &mut [u8]) -> Result<(), Error> {
        self.write_with(value, true, None, out).map(drop)
    }

    /// Every write of a block. `skips_tail` and `zeros_from` are as in [`VisitState`], so `out`
    /// must be initialised if there is a `zeros_from`. Gives the length of the longest list.
    #[inline(always)]
    fn write_with(
        &self,
        value: &Measured<'_, T>,
        skips_tail: bool,
        zeros_from: Option<usize>,
        mut out: impl Destination,
    ) -> Result<usize, Error> {
        let needed = if skips_tail { self.size() } else { self.size_of(value) };
        let bytes = out.__ubo_bytes();
        if bytes.len() < needed {
            return Err(Error::short_slice(type_of::<T>(), needed, bytes.len()));
        }

        let tail_len = value.tail_len;
        let value = &raw const *value.value as *mut T;
        let state = const { type_of::<T>().has_lists() }.then(|| VisitState {
            tail_len,
            skips_tail,
            zeros_from,
            ..VisitState::default()
        });
        let at = Cursor::new(bytes as *mut u8, needed, state.as_ref());

        // SAFETY: V1: the value is borrowed. V2: `out` has `needed` writable bytes, as was checked
        // above: the head, each element that is written, and the padding. Constant code stays
        // within them, since a standard is only kept if it gives the table's stride, and its head
        // as the block's own size or as its buffer's. Both clears end at `needed`, and zero what
        // the visit leaves (Cover).
        unsafe {
            by_standard!(
                self,
                R => {
                    let slot = const { &Slot::here(R::RULES.unchecked_block_size(type_of::<T>())) };
                    visit_struct::<T, T::__UboAs, ByRules<Write, R>>(value, &at, slot);
                    if const { R::RULES.has_padded_buffer(type_of::<T>()) } {
                        checked_zero!(at, at.bytes, slot.capacity, needed);
                    }
                },
                self.write_by_table(value, at.bytes, needed, at.state)
            );
            if const { type_of::<T>().has_tail() } {
                zero!(at.bytes, self.checked.size.unpadded(tail_len), needed);
            }
        }
        state.map_or(Ok(0), |state| state.outcome("").map(|()| state.longest_list.get()))
    }

    /// Zeros each byte that the visit may leave alone, and then visits the block by its places.
    ///
    /// # Safety
    ///
    /// 1. `value` is valid as a shared reference.
    /// 2. `bytes` has `needed` writable bytes: the head, and the elements that the state writes.
    #[inline(never)]
    unsafe fn write_by_table(
        &self,
        value: *mut T,
        bytes: *mut u8,
        needed: usize,
        state: Option<&VisitState>,
    ) {
        let (checked, head) = (&self.checked, self.size());
        let at = Cursor {
            places: core::slice::from_ref(&checked.root),
            ..Cursor::new(bytes, needed, state)
        };

        let std140_size = const { Rules::STD140.unchecked_block_size(type_of::<T>()) };
        if takes_two_constant_clears(head, std140_size) {
            // SAFETY: by 2 the head is writable. The condition gives
            // `std140_size - VEC4_BYTES <= head` and `VEC4_BYTES <= head`, so both clears lie
            // inside it. Cover: it also gives `head <= std140_size`, so the second starts no later
            // than the first ends.
            unsafe {
                checked_zero!(at, bytes, 0, std140_size - VEC4_BYTES);
                checked_zero!(at, add!(bytes, head - VEC4_BYTES), 0, VEC4_BYTES);
            }
        } else {
            for gap in &checked.gaps {
                // SAFETY: a gap lies inside the head, which by 2 is writable.
                unsafe { checked_zero!(at, bytes, gap.start, gap.end) };
            }
        }
        if const { type_of::<T>().has_tail() } && Filling::of(checked.tail_standard).is_none() {
            // SAFETY: the range ends at `needed`, so by 2 it is writable.
            unsafe { checked_zero!(at, bytes, head, needed) };
        }

        let slot = const { &Slot::here(0) };
        // SAFETY: V1: by 1 the value is borrowed. V2: the cursor has the root place, which was
        // checked to fit `T` within the head (Fit). By 2 the head and the elements are writable.
        unsafe { visit_struct::<T, T::__UboAs, ByTable<Write>>(value, &at, slot) }
    }

    /// Reads a block. A run-time array takes as many elements as fit.
    pub fn read(&self, bytes: &[u8]) -> Result<T, Error> {
        let state = match self.len_in(bytes) {
            Ok(tail_len) => VisitState { tail_len, ..VisitState::default() },
            Err(error) => return Err(error),
        };
        let places = core::slice::from_ref(self.root());
        let len = self.checked.size.unpadded(state.tail_len);
        let at = Cursor { places, ..Cursor::new(bytes.as_ptr().cast_mut(), len, Some(&state)) };
        let slot = Slot::here(self.size());
        // SAFETY: V1: `build_block` gives memory for a value. V2: `len_in` has found that the head
        // and `tail_len` elements lie inside `bytes`. The places fit within those (Fit), and a
        // standard is only kept if it gives that stride, and no more than that head. As
        // `build_block` needs, `read_block` gives `Ok` only with a whole value (Ownership), and
        // always for plain data.
        unsafe {
            build_block(|value| {
                by_standard!(
                    self,
                    R => read_block::<T, ByRules<Read, R>>(value, &at, &slot),
                    read_block::<T, ByTable<Read>>(value, &at, &slot)
                )
            })
        }
    }
}

/// Whether a head of `head` bytes can be zeroed by two clears of constant lengths, which spare a
/// call: one of `std140_size - VEC4_BYTES` at its start, and one of `VEC4_BYTES` at its end. A
/// driver's size is seldom more than a `vec4` below the block's size under std140.
#[inline(always)]
fn takes_two_constant_clears(head: usize, std140_size: usize) -> bool {
    (2 * VEC4_BYTES..=LONGEST_INLINE_CLEAR).contains(&std140_size)
        && (std140_size - VEC4_BYTES..=std140_size).contains(&head)
}
