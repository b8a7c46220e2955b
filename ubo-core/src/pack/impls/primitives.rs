//! [`Pack`] for scalars and for Rust arrays, and the macro that implements it for other crates'
//! vectors and matrices.
//!
//! With no option, an array's description decides what it is: `[f32; 3]` is a `vec3`,
//! `[[f32; 3]; 3]` a `mat3`, and `[f32; 5]` an array. The marker [`Array`] and the type
//! [`GlslArray`] make it an array whatever its length. A scalar, a vector or a matrix is visited as
//! a leaf (`walk/leaf.rs`), and an array by `walk/arrays/`.

use ubo_layout::{Kind, Length, Origin, Type};

use crate::describe::{Array, ElementMarker, GlslArray, Marked, Narrow, Natural};
use crate::pack::walk::arrays;
use crate::pack::walk::cursor::Cursor;
use crate::pack::walk::derived::memory_of;
use crate::pack::walk::pass::Pass;
use crate::pack::walk::slots::Slot;
use crate::pack::walk::visit::Pack;

/// The body of `__ubo_visit` for a type whose memory is the scalars of a basic type. It needs V1 to
/// V4. A member of a group is moved with its group, and any other value is stored or loaded alone.
/// Measuring has nothing to do.
macro_rules! visit_leaf {
    ($marker:ident, $pass:ty, $value:expr, $at:expr, $slot:expr) => {{
        type Leaf<T> = $crate::pack::walk::leaf::Leaf<T, $crate::describe::$marker>;
        if const { $crate::pack::walk::pass::OPTIMISES && !<$pass>::MEASURES && !<$pass>::BY_TABLE }
            && $crate::pack::fast::group::visit::<$pass>($value as *mut u8, $at, $slot)
        {
        } else if const { <$pass>::WRITES && !<$pass>::BY_TABLE } {
            Leaf::<Self>::store_by_rules::<$pass>($value as *const u8, $at, $slot)
        } else if const { <$pass>::WRITES } {
            Leaf::<Self>::store_by_table($value as *const u8, $at, $slot)
        } else if const { <$pass>::READS } {
            Leaf::<Self>::load::<$pass>($value as *mut u8, $at, $slot)
        }
    }};
}
pub(in crate::pack) use visit_leaf;

/// Implements [`Pack`] for types whose memory is exactly the scalars of a GLSL scalar, vector or
/// matrix, column after column. The caller vouches for that, and only the size is checked.
///
/// `Vec3 => Float 1 x 3` gives the type, its scalar, and its columns and rows. The first word is
/// the description's `Origin`: only arrays of a `Primitive` can be vectors and matrices.
macro_rules! unsafe_stored_as {
    ($origin:ident: $($rest:tt)+) => {
        $crate::pack::impls::primitives::unsafe_stored_as!($origin as Natural: $($rest)+);
    };
    (
        $origin:ident as $marker:ident:
        $($ty:ty => $scalar:ident $columns:literal x $rows:literal),+ $(,)?
    ) => {$(
        // SAFETY: the macro's caller vouches that the memory is these scalars (Description). A
        // leaf's visit fills its slot, stays in its place, and builds plain data.
        #[diagnostic::do_not_recommend]
        unsafe impl $crate::pack::walk::visit::Pack<$crate::describe::$marker> for $ty {
            const __UBO_TYPE: &'static ::ubo_layout::Type = {
                use ::ubo_layout::{Basic, Kind, Origin, Scalar, Type};
                const BASIC: Basic =
                    Basic { scalar: Scalar::$scalar, columns: $columns, rows: $rows };
                assert!(BASIC.rust_size() == size_of::<$ty>());
                let memory = $crate::pack::walk::derived::memory_of::<$ty>();
                &Type { kind: Kind::Basic(BASIC), origin: Origin::$origin, memory }
            };

            // Forced only when optimising, so that a debug build shares one copy.
            #[cfg_attr(not(debug_assertions), inline(always))]
            #[cfg_attr(debug_assertions, inline)]
            unsafe fn __ubo_visit<P: $crate::pack::walk::pass::Pass>(
                value: *mut Self,
                at: &$crate::pack::walk::cursor::Cursor<'_>,
                slot: &$crate::pack::walk::slots::Slot,
            ) {
                // SAFETY: Description: the memory is the scalars, so V1 holds for those. V2 to V4:
                // the slot and the pass are the caller's, and the leaf is of this very type.
                unsafe { $crate::pack::impls::primitives::visit_leaf!($marker, P, value, at, slot) }
            }
        }

        $crate::describe::own_bytes!(Direct: $ty => $scalar $columns x $rows);
    )+};
}

pub(in crate::pack) use unsafe_stored_as;

// SAFETY: each type is one scalar of the kind that it is paired with.
unsafe_stored_as!(Primitive:
    f32 => Float 1 x 1, f64 => Double 1 x 1, bool => Bool 1 x 1,
    i32 => Int 1 x 1, u32 => Uint 1 x 1, i64 => Int64 1 x 1, u64 => Uint64 1 x 1,
);

// SAFETY: each type is one scalar of the kind that it is paired with.
unsafe_stored_as!(Primitive as Narrow:
    i8 => Int8 1 x 1, u8 => Uint8 1 x 1, i16 => Int16 1 x 1, u16 => Uint16 1 x 1
);
// SAFETY: `f16` is a transparent `u16`, which holds the bits of a 16-bit float.
#[cfg(feature = "half")]
unsafe_stored_as!(Primitive: half::f16 => Float16 1 x 1);

/// Implements `Pack` for `[T; N]` and `GlslArray<T, N>`, under each marker that scalars have.
macro_rules! rust_arrays {
    ($($marker:ident),+) => {$(
        // SAFETY: `in_rust_array` gives a basic type only for an array of scalars, or an array of
        // such vectors, whose memory is the scalars. Any other is described as `N` elements, which
        // it is (Description). The visit is that of a leaf or of an array, to match.
        #[diagnostic::do_not_recommend]
        unsafe impl<T: Pack<$marker>, const N: usize> Pack<$marker> for [T; N] {
            const __UBO_TYPE: &'static Type = &{
                let (kind, origin) = T::__UBO_TYPE.in_rust_array(N);
                Type { kind, origin, memory: memory_of::<Self>() }
            };

            #[cfg_attr(not(debug_assertions), inline(always))]
            #[cfg_attr(debug_assertions, inline)]
            unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
                if const { <Self as Pack<$marker>>::__UBO_TYPE.as_basic().is_some() } {
                    // SAFETY: an array is a basic type only if its memory is the scalars, so V1
                    // holds for those. V2 to V4: the slot and the pass are the caller's.
                    unsafe { visit_leaf!($marker, P, value, at, slot) }
                } else {
                    // SAFETY: V1: the value is these elements. V2: it is described as an array of
                    // that many, so the slot is one for them. V4: the pass is the caller's.
                    unsafe { arrays::visit::<T, $marker, P>(value as *mut T, N, at, slot) }
                }
            }
        }

        // SAFETY: a `GlslArray` is a transparent `[T; N]`, so that array's description is true of
        // it, and it is visited as that array.
        #[diagnostic::do_not_recommend]
        unsafe impl<T: Pack<$marker>, const N: usize> Pack<$marker> for GlslArray<T, N> {
            const __UBO_TYPE: &'static Type = <[T; N] as Pack<Array<$marker>>>::__UBO_TYPE;

            #[inline(always)]
            unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
                // SAFETY: V1: the value is these elements. V2: it is described as an array of
                // that many, so the slot is one for them. V4: the pass is the caller's.
                unsafe { arrays::visit::<T, $marker, P>(value as *mut T, N, at, slot) }
            }
        }
    )+};
}
rust_arrays!(Natural, Narrow);

/// Holds if `A` is `[Element; LEN]`. It is implemented for `()`, since for a bound on the field's
/// own type the compiler would show `Pack`'s message instead of this one.
///
/// # Safety
///
/// `A` is exactly `[Self::Element; Self::LEN]`.
#[diagnostic::on_unimplemented(
    message = "`array` and `each` need a Rust array here, but this level is `{A}`",
    label = "too few array levels",
    note = "remove the option, or lower the number of `array`"
)]
pub unsafe trait IsArray<A> {
    type Element;
    const LEN: usize;
}

// SAFETY: `[T; N]` is an array of `N` elements of `T`.
#[diagnostic::do_not_recommend]
unsafe impl<T, const N: usize> IsArray<[T; N]> for () {
    type Element = T;
    const LEN: usize = N;
}

/// The element type of the Rust array `A`.
type ArrayElement<A> = <() as IsArray<A>>::Element;

// SAFETY: `IsArray` vouches that `A` is an array of that element and length, so the description is
// true, and it is visited as that array.
unsafe impl<A, As: ElementMarker> Pack<Array<As>> for A
where
    (): IsArray<A, Element: Pack<As>>,
{
    const __UBO_TYPE: &'static Type = &Type {
        kind: Kind::Array(ArrayElement::<A>::__UBO_TYPE, Length::Exactly(<() as IsArray<A>>::LEN)),
        origin: Origin::Direct,
        memory: memory_of::<A>(),
    };

    #[inline(always)]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        // SAFETY: V1: the value is these elements. V2: it is described as an array of
        // that many, so the slot is one for them. V4: the pass is the caller's.
        unsafe {
            arrays::visit::<_, As, P>(
                value as *mut ArrayElement<A>,
                <() as IsArray<A>>::LEN,
                at,
                slot,
            )
        }
    }
}

// SAFETY: `Marked` is a transparent `T`, so `T`'s description and visit are right for it. An
// element's marker never gives a run-time array, so none can become a member this way.
#[diagnostic::do_not_recommend]
unsafe impl<T: Pack<As>, As: ElementMarker> Pack for Marked<T, As> {
    const __UBO_TYPE: &'static Type = T::__UBO_TYPE;

    #[inline(always)]
    unsafe fn __ubo_visit<P: Pass>(value: *mut Self, at: &Cursor<'_>, slot: &Slot) {
        // SAFETY: V1: `Marked` is a transparent `T`. V2 to V4: it has `T`'s description, so the
        // slot and its group are those of a `T`, and the pass is the caller's.
        unsafe { T::__ubo_visit::<P>(value.cast(), at, slot) }
    }
}
