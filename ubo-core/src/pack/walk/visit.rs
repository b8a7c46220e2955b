//! The trait of everything that can be packed, and its default: the visit of a struct.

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
/// `__UBO_TYPE` keeps to Description, and `__ubo_visit` to Tiling, Fit and Ownership. `mod.rs`
/// explains these, and V1 to V4.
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
        // SAFETY: only the derive keeps this default, so `Self` is a derived struct. This function
        // requires V1 to V4 for the same value, slot and pass.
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

// SAFETY: `Pack` keeps to Description.
unsafe impl<T: Pack<As>, As> Described for Packed<T, As> {
    const TYPE: &'static Type = T::__UBO_TYPE;
}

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
    // SAFETY: each shortcut asks for some of V1 to V4, and gets the caller's value, slot and pass.
    // Neither is chosen under a table, nor `try_wide` for a struct with a run-time array.
    if matches!(shortcut, Some(shortcut) if unsafe { shortcut(value, at, slot) }) {
        return;
    }
    let inside = if const { P::BY_TABLE } {
        let place = at.place(slot);
        // An absent struct takes no bytes. Knowing the length also spares each member a test.
        if const { P::WRITES } && place.inner.len() != const { T::__UBO_TYPE.members().len() } {
            return;
        }
        Cursor { bytes: add!(at.bytes, place.offset), places: &place.inner, ..*at }
    } else {
        Cursor { bytes: add!(at.bytes, slot.offset), ..*at }
    };
    if const { P::WRITES && !P::BY_TABLE } {
        // SAFETY: V2: both ranges lie inside the slot, before and after the members' slots.
        unsafe {
            checked_zero!(at, inside.bytes, 0, const { first_offset(T::__UBO_TYPE, P::RULES) });
            let tiled =
                const { tiled_size(T::__UBO_TYPE, P::RULES.after(T::__UBO_TYPE.members())) };
            checked_zero!(at, inside.bytes, tiled, slot.capacity);
        }
    }
    // SAFETY: V1 and V4: the value and the pass are the caller's. V2: `inside` is at the start of
    // the struct's slot, or of its place, whose members' places it has.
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
        // SAFETY: V1 to V3: these are the same addresses. V4: `try_visit` has found AVX2.
        unsafe { visit_struct::<T, As, P::Wide>(value.cast(), &at, &slot) }
    };
    // SAFETY: V1 and V2 cover both slices. Tiling: the visit touches nothing else of either side.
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
    // SAFETY: V1. V2: the slot has the `packed_size`, and the zeros are the rest of it.
    unsafe {
        Shuffle::<Packed<T, As>, P, false>::run(value.cast(), bytes);
        if const { P::WRITES } {
            zero!(bytes, const { packed_size(T::__UBO_TYPE, P::RULES) }, slot.capacity);
        }
    }
    true
}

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
    let partial =
        Partial { value: value.cast(), members: const { T::__UBO_TYPE.members() }, state };
    // SAFETY: `__ubo_members` asks for what this function does, and gets the same value, cursor and
    // pass. Ownership: if it unwinds or fails, `partial` drops what it has built.
    unsafe { T::__ubo_members::<P>(value, at) };
    if !state.has_failed() {
        core::mem::forget(partial);
    }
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
                // SAFETY: Ownership: this member is initialised, and nothing will use it.
                // Description: it is at that offset, and this is its `drop`.
                unsafe { drop(self.value.add(member.rust_offset)) };
            }
        }
    }
}

/// Whether all members of a struct were read, so that its skipped fields get their defaults now. If
/// one of those panics, all members are dropped.
#[inline(always)]
pub fn members_are_read(at: &Cursor<'_>) -> bool {
    let state = at.state();
    if !state.has_failed() {
        state.last_member.set(usize::MAX);
    }
    !state.has_failed()
}
