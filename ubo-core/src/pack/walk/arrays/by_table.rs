//! Visits an array's elements under a table. They come as a [`Run`]: consecutive elements, with
//! their places.
//!
//! Most programs lay out an array as a standard does, even if they put it at an offset of their
//! own. The table marks such an array, and the constant code of `by_rules.rs` then does the work.
//! Any other array is visited element by element, or by `fast/flat.rs` if that applies.

use ubo_layout::{Rules, Standard};

use super::by_rules::by_rules;
use super::element::{element, has_stopped};
use crate::pack::bounds::run::{Filling, Run};
use crate::pack::fast::flat;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::pass::Pass;
use crate::pack::walk::slots::Slot;
use crate::pack::walk::state::VisitState;
use crate::pack::walk::visit::Pack;

/// Visits `len` values and the elements of `run`. The run may be shorter, since a program can drop
/// the end of an array: a write then skips the other values, and a read gives them zeros.
///
/// If the run has a [`Filling`], a write fills each element's whole stride, unless the state keeps
/// padding. Cover relies on that.
///
/// # Safety
///
/// V1. V2, for the first `len` of the run's places, which count from the cursor and fit a type of
/// `T`'s shape. The visit has not failed, unless `T` is plain data.
// A call would pass the cursor and the run through memory, and double the time of a small block.
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(debug_assertions, inline)]
pub(in crate::pack) unsafe fn by_table<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    len: usize,
    at: &Cursor<'_>,
    run: &Run<'_>,
) {
    let active = if len < run.count { len } else { run.count };
    let mut at = Cursor { bytes: add!(at.bytes, run.start), places: run.places, ..*at };
    // Constant code writes padding too, which the state may forbid.
    let may_fill = |has_no_padding: bool| {
        has_no_padding || !matches!(at.state, Some(VisitState { keeps_padding: true, .. }))
    };

    // SAFETY: V1: `active` is at most `len`. V2: it is at most the run's count too. By Fit, a run
    // that obeys a standard owns that standard's stride for each element, as `by_rules` needs, and
    // any run has places that fit `T`, as the other two need. `flat::store` gets only a flat
    // struct, in a write. V4: none of these passes is wide.
    unsafe {
        match Filling::of(run.constant) {
            // An empty run may start anywhere.
            _ if active == 0 => {}
            Some(Filling::Std140)
                if const { !P::MEASURES }
                    && may_fill(
                        const { Rules::STD140.slice_is_verbatim(T::__UBO_TYPE, false) },
                    ) =>
            {
                by_rules::<T, As, P::Std140>(first, active, at.bytes, &at);
            }
            Some(Filling::Std430)
                if const { !P::MEASURES }
                    && may_fill(
                        const { Rules::STD430.slice_is_verbatim(T::__UBO_TYPE, false) },
                    ) =>
            {
                by_rules::<T, As, P::Std430>(first, active, at.bytes, &at);
            }
            // An array of the scalar layout takes constant code only where that is one copy.
            None if const { !P::MEASURES }
                && matches!(run.constant, Some(Standard::Scalar))
                && const { Rules::SCALAR.slice_is_verbatim(T::__UBO_TYPE, P::READS) } =>
            {
                by_rules::<T, As, P::Scalar>(first, active, at.bytes, &at);
            }
            _ => match run.stride {
                Some(stride)
                    if const { P::WRITES && T::__UBO_TYPE.is_flat_struct() }
                        && active >= flat::MIN_LEN =>
                {
                    flat::store(T::__UBO_TYPE, first as *const u8, active, &at, stride);
                }
                stride => one_by_one::<T, As, P>(first, active, at, stride),
            },
        }
    }

    // An element with no place is absent, and reads as zeros.
    if const { P::READS } && !has_stopped::<T, As, P>(&at) {
        at.places = &[];
        // SAFETY: V1: each index is less than `len`. V2: with no place, an element needs no bytes.
        (active..len)
            .all(|index| unsafe { element::<T, As, P>(first, index, &at, &Slot::here(0)) });
    }
}

/// Visits `len` elements, each at its own place.
///
/// # Safety
///
/// V1 for the `len` values. V2 for `len` places: with a `stride`, the cursor's first place repeated
/// at that stride, and with none, the cursor's first `len` places.
#[inline(never)]
unsafe fn one_by_one<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    len: usize,
    mut at: Cursor<'_>,
    stride: Option<usize>,
) {
    let mut index = 0;
    while index < len {
        // SAFETY: V1: `index` is less than `len`. V2: the cursor's first place is this element's.
        if unsafe { !element::<T, As, P>(first, index, &at, const { &Slot::here(0) }) } {
            return;
        }
        match stride {
            Some(stride) => at.bytes = add!(at.bytes, stride),
            None => at.places = &at.places[1..],
        }
        index += 1;
    }
}
