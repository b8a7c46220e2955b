//! x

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

/// Visits the elements of `run`. A read gives zeros to those that the run lacks. If the run has a
/// [`Filling`], a write fills each element's whole stride, unless the state keeps padding (Cover).
///
/// # Safety
///
/// V1. V2, for the first `len` of the run's places, which count from the cursor and fit a type of
/// `T`'s shape. The visit has not failed, unless `T` is plain data.
#[inline]
pub(in crate::pack) unsafe fn by_table<T: Pack<As>, As, P: Pass>(
    first: *mut T,
    len: usize,
    at: &Cursor<'_>,
    run: &Run<'_>,
) {
    let active = if len < run.count { len } else { run.count };
    let mut at = Cursor { bytes: add!(at.bytes, run.start), places: run.places, ..*at };
    let may_fill = |has_no_padding: bool| {
        has_no_padding || !matches!(at.state, Some(VisitState { keeps_padding: true, .. }))
    };
    // SAFETY: V1 and V2: `active` is at most `len`, and at most the run's count. Fit: a constant
    // run owns a stride of its standard for each element, and any other has a place that fits `T`.
    // `flat::store` gets a flat struct. V4: these passes are not wide.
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
    if const { P::READS } && !has_stopped::<T, As, P>(&at) {
        at.places = &[];
        // SAFETY: V1: each index is less than `len`. V2: with no place, an element needs no bytes.
        (active..len)
            .all(|index| unsafe { element::<T, As, P>(first, index, &at, &Slot::here(0)) });
    }
}

/// # Safety
///
/// V1. V2, for `len` places: the cursor's first at each `stride`, or with no stride, all of them.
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
