//! [`Pack`], the trait of everything that can be in a block, and the visit of a derived struct.
//!
//! The derive writes only a description and `__ubo_members`, which visits each field in turn.
//! [`visit_struct`] does all that is the same for every struct: it tries the fast paths, moves the
//! cursor to the struct's start, zeros the padding that no member owns, and drops the members that
//! were built if a read stops half way.

use core::ptr::slice_from_raw_parts_mut;

use ubo_layout::{Member, Origin, Rules, Type};

use super::cursor::Cursor;
use super::pass::Pass;
use super::slots::{Slot, tiled_size};
use super::state::VisitState;
use crate::describe::Natural;
use crate::error::Cause;
use crate::pack::fast::plan::packed_size;
use crate::pack::fast::shuffle::{self, Described, Shuffle};
use crate::pack::fast::wide;

/// Packs a type in the way that the marker `As` selects.
///
/// # Safety
///
/// `__UBO_TYPE` is true of the type's memory (Description). `__ubo_visit` touches only the value's
/// slot or place, a write fills the slot (Tiling, Fit), and a read builds all of the value or
/// leaves nothing to drop (Ownership). `pack/mod.rs` explains these, and V1 to V4.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a member of a GLSL block",
    label = "no GLSL type",
    note = "use `f32`, `f64`, `i32`, `u32`, `i64`, `u64`, `bool`, a `#[derive(GlslStruct)]` \
            struct, a math type (with its ubo-core feature on), or an array of them",
    note = "or convert it with `AsGlsl` or `#[ubo(via = u32)]`, or leave it out with \
            `#[ubo(skip)]`",
    note = "a list needs `#[ubo(max = N)]`; a block with a run-time array, `offset`, `align` or a \
            block-level `row_major` is never a member"
)]
pub unsafe trait Pack<As = Natural>: Sized {
    /// The description: the GLSL type, and the facts about `Self`'s memory that a visit needs.
    #[doc(hidden)]
    const __UBO_TYPE: &'static Type;

    /// Does what `P` says with `value` and its bytes. The default is for a struct.
    ///
    /// # Safety
    ///
    /// V1 to V4.
    #[doc(hidden)]
    #[inline]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        // SAFETY: only the derive keeps this default, so `Self` is a derived struct. Our caller
        // vouches for the value (V1), its bytes (V2), its slot (V3) and the processor (V4), and the
        // call changes none of them.
        unsafe { visit_struct::<Self, As, P>(value, at, slot) }
    }

    /// Visits each member of a struct, in order.
    ///
    /// # Safety
    ///
    /// V1, V2 and V4 for the struct. The cursor is at its start, and has its members' places.
    #[doc(hidden)]
    #[inline]
    unsafe fn __ubo_members<P: Pass>(_value: *mut Self, _at: &Cursor<'_>) {}
}

/// The type `T`, packed as the marker `As` says.
pub(in crate::pack) struct Packed<T, As>(T, As);

// SAFETY: `Pack` requires that `__UBO_TYPE` is true of `T`'s memory (Description).
unsafe impl<T: Pack<As>, As> Described for Packed<T, As> {
    const TYPE: &'static Type = T::__UBO_TYPE;
}

/// Measures, writes or reads a derived struct.
///
/// # Safety
///
/// V1 to V4, for the derived struct `T`.
#[inline(always)]
pub(in crate::pack) unsafe fn visit_struct<T: Pack<As>, As, P: Pass>(
    value: *mut T,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    if const { P::MEASURES && !T::__UBO_TYPE.has_lists() } {
        return;
    }

    let shortcut = const {
        let ty = T::__UBO_TYPE;
        match (wide::applies_to_struct::<P>(ty), shuffle::pays::<P>(ty, false)) {
            (true, _) => Some(try_wide::<T, As, P> as unsafe fn(_, _, _) -> _),
            (_, true) => Some(try_shuffle::<T, As, P> as unsafe fn(_, _, _) -> _),
            _ => None,
        }
    };
    // SAFETY: V1 to V3: a shortcut gets the caller's value and slot, unchanged. Neither is chosen
    // under a table, nor `try_wide` for a struct with a run-time array.
    if matches!(shortcut, Some(shortcut) if unsafe { shortcut(value, at, slot) }) {
        return;
    }

    let inside = if const { P::BY_TABLE } {
        let place = at.place(slot);
        // An absent struct has no places inside, and takes no bytes. Once the optimiser knows how
        // many places there are, it also drops the test in each member's `Cursor::place`.
        if const { P::WRITES } && place.inner.len() != const { T::__UBO_TYPE.members().len() } {
            return;
        }
        Cursor { bytes: add!(at.bytes, place.offset), places: &place.inner, ..*at }
    } else {
        Cursor { bytes: add!(at.bytes, slot.offset), ..*at }
    };

    if const { P::WRITES && !P::BY_TABLE } {
        // SAFETY: by V2 the slot is writable, and no shorter than the struct. These two ranges are
        // its bytes before the first member's slot and after the last one's.
        unsafe {
            checked_zero!(at, inside.bytes, 0, const { first_offset(T::__UBO_TYPE, P::RULES) });
            let tiled =
                const { tiled_size(T::__UBO_TYPE, P::RULES.after(T::__UBO_TYPE.members())) };
            checked_zero!(at, inside.bytes, tiled, slot.capacity);
        }
    }

    // SAFETY: V1 and V4: the value and the pass are the caller's. V2: `inside` is at the start of
    // the struct's slot or place, and has its members' places. `read_or_drop` is only chosen in a
    // read.
    unsafe {
        match only_if!(
            P::READS && !T::__UBO_TYPE.is_plain_data(),
            read_or_drop::<T, As, P>(_, _, _)
        ) {
            Some(read_or_drop) => read_or_drop(value, &inside, slot),
            None => T::__ubo_members::<P>(value, &inside),
        }
    }
}

/// Runs [`visit_struct`] in its AVX2 form, if the processor has that. Returns whether it did.
///
/// # Safety
///
/// V1 to V3, under constant rules, for a struct with no run-time array.
#[inline(always)]
unsafe fn try_wide<T: Pack<As>, As, P: Pass>(value: *mut T, at: &Cursor<'_>, slot: &Slot) -> bool {
    let memory = slice_from_raw_parts_mut(value.cast(), size_of::<T>());
    let bytes = slice_from_raw_parts_mut(add!(at.bytes, slot.offset), slot.capacity);
    let visit = |value: *mut u8, bytes| {
        let (at, slot) = (Cursor { bytes, ..*at }, Slot { offset: 0, ..*slot });
        // SAFETY: V1 to V3: `try_visit` hands back the addresses of the caller's value and slot.
        // V4: it calls this only once it has found AVX2.
        unsafe { visit_struct::<T, As, P::Wide>(value.cast(), &at, &slot) }
    };
    // SAFETY: the two slices are the value (V1) and its slot (V2), so the one that `P` stores to is
    // writable. The closure reaches them only through its arguments, and by Tiling touches no other
    // bytes.
    unsafe { wide::try_visit::<P>(memory, bytes, visit) }
}

/// Moves the whole struct by a shuffle, if it has one. Returns whether it did.
///
/// # Safety
///
/// V1 and V2, under constant rules.
#[inline(always)]
unsafe fn try_shuffle<T: Pack<As>, As, P: Pass>(
    value: *mut T,
    at: &Cursor<'_>,
    slot: &Slot,
) -> bool {
    if const { Shuffle::<Packed<T, As>, P, false>::COUNT == 0 } {
        return false;
    }
    let bytes = add!(at.bytes, slot.offset);
    // SAFETY: `COUNT` is not 0, and outside an array it is 1. V1: `value` is that one struct. V2:
    // the slot has at least its `packed_size`, and the zeros are the rest of the slot.
    unsafe {
        Shuffle::<Packed<T, As>, P, false>::apply(value.cast(), bytes);
        if const { P::WRITES } {
            zero!(bytes, const { packed_size(T::__UBO_TYPE, P::RULES) }, slot.capacity);
        }
    }
    true
}

/// Where the first member of the struct `ty` starts. That is 0, unless the member has an `offset`.
const fn first_offset(ty: &Type, rules: Rules) -> usize {
    match ty.members() {
        [first, ..] => rules.placer().next(first),
        [] => 0,
    }
}

/// Reads the members of a struct. If that fails or unwinds, it drops those that were read.
///
/// # Safety
///
/// V1, V2 and V4, in a pass that reads. The cursor is at the struct's start.
#[inline(always)]
unsafe fn read_or_drop<T: Pack<As>, As, P: Pass>(value: *mut T, at: &Cursor<'_>, slot: &Slot) {
    let Some(_entered) = at.enter(slot) else { return };
    let state = at.state();
    if let Origin::WriteOnly(field) = const { T::__UBO_TYPE.origin } {
        return state.refuse(field, Cause::OneWay("its struct is `write_only`"));
    }

    state.last_member.set(0);
    // A `Partial` holds the value's address, which keeps the optimiser from building the value in
    // registers. So there is none where it would have nothing to drop.
    let members = const { T::__UBO_TYPE.members() };
    let partial = match const { may_stop_after_a_member_to_drop(T::__UBO_TYPE) } {
        true => Some(Partial { value: value.cast(), members, state }),
        false => None,
    };
    // SAFETY: the value is memory for a `T` (V1), the cursor is at its bytes (V2), and the pass is
    // the caller's (V4). Ownership: if the call unwinds or fails, `partial` drops what it has
    // built.
    unsafe { T::__ubo_members::<P>(value, at) };
    if !state.has_failed() {
        core::mem::forget(partial);
    }
}

/// Whether a read of the struct `ty` can stop once it has built a member that needs dropping. It
/// cannot if only the last member needs that, as a run-time array does, and no default of a skipped
/// field is built after it.
const fn may_stop_after_a_member_to_drop(ty: &Type) -> bool {
    let mut members = ty.members();
    while let [member, later @ ..] = members {
        let is_last_step = later.is_empty() && matches!(ty.origin, Origin::Direct);
        if member.ty.memory.drop.is_some() && !is_last_step {
            return true;
        }
        members = later;
    }
    false
}

/// A struct that is being read. Dropping this drops the members that are initialised.
struct Partial<'a> {
    value: *mut u8,
    members: &'static [Member],
    state: &'a VisitState,
}

impl Drop for Partial<'_> {
    #[cold]
    fn drop(&mut self) {
        for member in self.members.iter().take(self.state.last_member.get()) {
            if let Some(drop) = member.ty.memory.drop {
                // SAFETY: the read stopped at `last_member`, so this earlier member is initialised,
                // and nothing will use it (Ownership). It lies at that offset in the struct, and
                // this is the `drop` of its type (Description).
                unsafe { drop(self.value.add(member.rust_offset)) };
            }
        }
    }
}

/// Whether all members of a struct were read, so that the derive's code may give its skipped fields
/// their defaults. It marks every member as initialised, so all are dropped if a default panics.
#[inline(always)]
pub fn members_are_read(at: &Cursor<'_>) -> bool {
    let state = at.state();
    if !state.has_failed() {
        state.last_member.set(usize::MAX);
    }
    !state.has_failed()
}
