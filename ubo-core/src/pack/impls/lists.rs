//! [`Pack`] for a *list*: a field with `#[ubo(max = N)]`, such as a `Vec<Light>` that stands for
//! `Light lights[N]`.
//!
//! A write stores the list's elements at the start of the array, and fails if there are more than
//! `N`. A read builds as many elements as the list's count says (see `counts.rs`), or with no
//! count, all `N`. With `max = _`, `N` is `ANY_LENGTH`, and the length of the program's array takes
//! over.

use core::mem::MaybeUninit;

use ubo_layout::{ANY_LENGTH, Kind, Length, Origin, Type};

use super::convert::one_way;
use crate::describe::{BorrowedList, ElementMarker, IsList, IsOwnedList, List, WriteOnlyList};
use crate::error::Cause;
#[cfg(feature = "std")]
use crate::pack::entry::fetch::read_vec;
use crate::pack::walk::arrays;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::derived::memory_of;
use crate::pack::walk::pass::Pass;
use crate::pack::walk::slots::Slot;
use crate::pack::walk::visit::Pack;

/// The description of the list type `L`, as an array of `element`. It is `Converted`, since the
/// kernel does not know where an `L` keeps its elements.
pub(super) const fn describe<L>(element: &'static Type, len: Length) -> Type {
    Type { kind: Kind::Array(element, len), origin: Origin::Converted, memory: memory_of::<L>() }
}

/// Measures or writes at most `capacity` of `elements`. It leaves their number in the state for a
/// count, cut to the elements that the program has.
///
/// # Safety
///
/// V2 and V4, in a pass that does not read, for an array of `capacity` elements.
#[inline(always)]
pub(super) unsafe fn visit_slice<T: Pack<As>, As, P: Pass>(
    elements: &[T],
    capacity: usize,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    let len = elements.len().min(capacity);
    // SAFETY: `len` is at most the borrowed slice's length (V1), and at most the array's `capacity`
    // (V2, Length). V4: the pass is the caller's.
    unsafe { arrays::visit::<T, As, P>(elements.as_ptr().cast_mut(), len, at, slot) };
    let in_program = if const { P::BY_TABLE } { at.place(slot).count() } else { None };
    at.state().list_len.set(len.min(in_program.unwrap_or(len)));
}

/// Measures or writes a list, and makes the visit fail if the list is too long.
///
/// # Safety
///
/// V2 and V4, in a pass that does not read, for an array of `max` elements.
#[inline(always)]
unsafe fn visit_list<T: Pack<As>, As, P: Pass>(
    elements: &[T],
    max: usize,
    at: &Cursor<'_>,
    slot: &Slot,
) {
    let in_program = const { P::BY_TABLE }.then(|| open_len(max, at, slot)).flatten();
    let len = elements.len();
    if len > in_program.unwrap_or(max) {
        let cause = match in_program {
            // Measuring found that it fits, so the list has changed since.
            _ if const { !P::MEASURES } => Cause::ListChanged,
            Some(max) => Cause::LongerThanShader { len, max },
            None => Cause::ListTooLong { len, max },
        };
        at.fail(slot, cause);
    }

    // If the array's end is known to be zeros already, shorten the slot, so that it is not zeroed
    // again.
    let mut slot = *slot;
    if const { P::WRITES && !P::BY_TABLE } {
        let state = at.state();
        state.longest_list.set(state.longest_list.get().max(len));
        if let Some(count) = state.zeros_from.map(|from| from.max(len)).filter(|&count| count < max)
        {
            slot.capacity = count * const { P::RULES.stride(T::__UBO_TYPE) };
        }
    }

    // SAFETY: V2: the slot is the caller's, for `max` elements, or its start, with a stride for
    // each that is written. Tiling: the bytes that it then leaves out are initialised. V4: the pass
    // is the caller's.
    unsafe { visit_slice::<T, As, P>(elements, max, at, &slot) }
}

/// Builds the list `L` from the array's first elements. Fails if the count is negative, or more
/// than the array has.
///
/// # Safety
///
/// V1 for `L`, and V2 and V4 for an array of `MAX` elements, in a pass that reads.
unsafe fn read_list<L, T: Pack<As>, const MAX: usize, As, P: Pass>(
    value: *mut L,
    at: &Cursor<'_>,
    slot: &Slot,
) where
    (): IsOwnedList<L, Element = T>,
{
    let Some(_entered) = at.enter(slot) else { return };
    let state = at.state();
    let (max, count) = match (open_len(MAX, at, slot), state.count.take()) {
        // The list has `max = _`, and the program lacks its array.
        (None, _) if MAX == ANY_LENGTH => (0, None),
        (in_program, count) => (in_program.unwrap_or(MAX), count),
    };
    let len = match count {
        None => max,
        Some(count) if count >= 0 && count as usize <= max => count as usize,
        Some(count) => return at.fail(slot, Cause::BadCount { count, max }),
    };

    // A list that cannot hold its elements inline is on the heap. It is read into a vector, whose
    // allocation is checked, and which a `Vec` or a `Box<[T]>` takes over as it is.
    #[cfg(feature = "std")]
    if const { size_of::<L>() < MAX.saturating_mul(size_of::<T>()) } {
        // SAFETY: V1: `read_vec` gives memory for `len` elements. V2: the array has that many.
        let read = |first| unsafe { arrays::visit::<T, As, P>(first, len, at, slot) };
        // SAFETY: `read` initialises the elements or fails, as `read_vec` needs (Ownership). By V1,
        // `value` is writable memory for the list.
        return unsafe {
            if let Some(elements) = read_vec(len, at, slot, read) {
                value.write(<()>::collect(elements.into_iter()));
            }
        };
    }

    let list = <()>::collect((0..len).map_while(|index| {
        let mut element = MaybeUninit::<T>::uninit();
        if !state.has_failed() {
            // SAFETY: V1: `element` is memory for one value. V2: `index` is below `len`, so the
            // array has this element. The visit has not failed.
            unsafe { arrays::read_one::<T, As, P>(element.as_mut_ptr(), index, at, slot) };
        }
        // SAFETY: the read did not fail, so it has initialised the element (Ownership).
        (!state.has_failed()).then(|| unsafe { element.assume_init() })
    }));
    if !state.has_failed() {
        // SAFETY: by V1, `value` is writable memory for the list, with nothing in it to drop.
        unsafe { value.write(list) };
    }
}

/// For a list with `max = _`, the length of the program's array, if it has that.
#[inline(always)]
fn open_len(max: usize, at: &Cursor<'_>, slot: &Slot) -> Option<usize> {
    if max == ANY_LENGTH { at.place(slot).count() } else { None }
}

/// Implements `Pack` for each marker of a list. A line has the marker, the trait that gives the
/// list's elements, and what a read does.
macro_rules! lists {
    ($($marker:ident: $bound:ident, |$value:pat_param, $at:ident, $slot:ident| $read:expr;)+) => {$(
        // SAFETY: the description is `Converted`, so it claims nothing of what `L`'s memory holds.
        // At most `MAX` elements are visited, which keeps Tiling and Fit. A read stores the list
        // only once it is whole (Ownership).
        unsafe impl<L, const MAX: usize, As: ElementMarker> Pack<$marker<MAX, As>> for L
        where
            (): $bound<L, Element: Pack<As>>,
        {
            const __UBO_TYPE: &'static Type =
                &describe::<L>(<() as $bound<L>>::Element::__UBO_TYPE, Length::UpTo(MAX));

            #[inline]
            unsafe fn __ubo_visit<P: Pass>(value: *mut Self, $at: &Cursor<'_>, $slot: &Slot) {
                // SAFETY: V1 gives a read memory for the list, and lets any other pass borrow it.
                // V2: the list is described as an array of `MAX` elements, so the slot is one for
                // such an array. V4: the pass is the caller's.
                unsafe {
                    if const { P::READS } {
                        let $value = value;
                        return $read;
                    }
                    visit_list::<_, As, P>(<() as $bound<L>>::elements(&*value), MAX, $at, $slot)
                }
            }
        }
    )+};
}

lists! {
    List: IsOwnedList, |value, at, slot| read_list::<L, _, MAX, As, P>(value, at, slot);
    BorrowedList: IsList, |_, at, slot| one_way("it is borrowed", at, slot);
    WriteOnlyList: IsList, |_, at, slot| one_way("its struct is `write_only`", at, slot);
}
