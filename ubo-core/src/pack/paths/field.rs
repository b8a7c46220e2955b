//! [`Field`], the finished path that `field!` gives to the user.
//!
//! It holds the steps to the part, as a [`Route`], and pointers to the code that packs the part's
//! type. The pointers stand in for the marker that the field's options selected, so that users can
//! write `Field<Blur, f32>` and never name a marker.

use core::fmt;
use core::marker::PhantomData;

use super::route::Route;
use crate::pack::walk::derived::Invariant;
use crate::pack::walk::visit::Pack;
#[cfg(feature = "std")]
use crate::pack::{
    bounds::run::Run,
    walk::arrays,
    walk::cursor::Cursor,
    walk::pass::{ByTable, Pass, Read, Write},
    walk::state::VisitState,
    walk::verbatim::Verbatim,
};

/// A path to one value inside the block `T`, with which you write or read that value alone. `V` is
/// the value's Rust type. Make one with [`field!`].
///
/// It is `Copy`, allocates nothing, and can be a constant. A path that ends in a range has a slice
/// as its `V`.
///
/// ```
/// use ubo_core::{Field, Layout, UniformBlock, field};
///
/// #[derive(UniformBlock)]
/// #[ubo(layout = "std140")]
/// struct Blur {
///     radius: f32,
///     taps: [f32; 9],
/// }
///
/// const RADIUS: Field<Blur, f32> = field!(Blur, radius);
/// const MIDDLE: Field<Blur, [f32]> = field!(Blur, taps[3..6]);
///
/// let layout = Layout::<Blur>::fixed();
/// let bytes = Blur { radius: 2.0, taps: [0.5; 9] }.to_std140();
/// assert_eq!(layout.read_field(RADIUS, &bytes)?, 2.0);
/// assert_eq!(layout.read_field(MIDDLE, &bytes)?, [0.5; 3]);
/// # Ok::<(), ubo_core::Error>(())
/// ```
///
/// [`field!`]: crate::field!
pub struct Field<T, V: ?Sized> {
    pub(in crate::pack) route: Route,
    #[cfg(feature = "std")]
    pub(in crate::pack) access: &'static Access,
    /// Gives the address of a value's first element, and how many it has. Any value but a slice is
    /// one element.
    #[cfg(feature = "std")]
    pub(in crate::pack) elements: fn(&V) -> (*const u8, usize),
    block: Invariant<T>,
    value: Invariant<V>,
}

impl<T, E> Field<T, E> {
    /// The path to one `E`. `route` must lead to a value of that shape.
    #[inline]
    pub(in crate::pack) const fn one<As>(route: Route) -> Self
    where
        E: Pack<As>,
    {
        Field {
            route,
            #[cfg(feature = "std")]
            access: const { &Access::of::<E, As>() },
            #[cfg(feature = "std")]
            elements: |value| (core::ptr::from_ref(value).cast(), 1),
            block: PhantomData,
            value: PhantomData,
        }
    }
}

impl<T, E> Field<T, [E]> {
    /// The path to a slice of `E`. `route` must end in a range of values of that shape.
    #[inline]
    pub(in crate::pack) const fn range<As>(route: Route) -> Self
    where
        E: Pack<As>,
    {
        Field {
            route,
            #[cfg(feature = "std")]
            access: const { &Access::of::<E, As>() },
            #[cfg(feature = "std")]
            elements: |slice| (slice.as_ptr().cast(), slice.len()),
            block: PhantomData,
            value: PhantomData,
        }
    }
}

impl<T, V: ?Sized> Clone for Field<T, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, V: ?Sized> Copy for Field<T, V> {}

impl<T, V: ?Sized> fmt::Debug for Field<T, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field").field("name", &self.route.name).finish_non_exhaustive()
    }
}

/// `arrays::by_table` for one type of element, which is erased.
#[cfg(feature = "std")]
type VisitFn = unsafe fn(first: *mut u8, len: usize, at: &Cursor<'_>, run: &Run<'_>);
/// [`arrays::measure`] for one type of element, which is erased.
#[cfg(feature = "std")]
type MeasureFn = unsafe fn(first: *mut u8, len: usize, run: &Run<'_>, state: &VisitState);

/// The code for the elements of a path's value, which a [`Field`] carries in place of its marker.
#[cfg(feature = "std")]
pub(in crate::pack) struct Access {
    /// Under which standards a slice of the elements can be uploaded as it is.
    pub verbatim: Verbatim,
    /// `None` if an element holds no list.
    pub measure: Option<MeasureFn>,
    pub write: VisitFn,
    pub read: VisitFn,
}

#[cfg(feature = "std")]
impl Access {
    const fn of<E: Pack<As>, As>() -> Access {
        /// # Safety
        ///
        /// V1 for `len` values of `E`.
        unsafe fn measure<E: Pack<As>, As>(
            first: *mut u8,
            len: usize,
            run: &Run<'_>,
            state: &VisitState,
        ) {
            // SAFETY: V1: `first` is those `len` values of `E`, with their type erased.
            unsafe { arrays::measure::<E, As>(first.cast(), len, run, state) }
        }

        /// # Safety
        ///
        /// V1 for `len` values of `E`, and V2 for that many places of the run, which fit `E`. The
        /// visit has not failed.
        unsafe fn visit<E: Pack<As>, As, P: Pass>(
            first: *mut u8,
            len: usize,
            at: &Cursor<'_>,
            run: &Run<'_>,
        ) {
            // SAFETY: V1: `first` is those `len` values of `E`, with their type erased. V2: the
            // caller vouches for the run's places, and that the visit has not failed.
            unsafe { arrays::by_table::<E, As, P>(first.cast(), len, at, run) }
        }
        Access {
            verbatim: Verbatim::of(E::__UBO_TYPE),
            measure: if E::__UBO_TYPE.has_lists() { Some(measure::<E, As>) } else { None },
            write: visit::<E, As, ByTable<Write>>,
            read: visit::<E, As, ByTable<Read>>,
        }
    }
}
