//! Traits that only choose the message for a field that has no GLSL type.
//!
//! Such a field fails the bound `Pack`, whose one message has to suit every mistake. To say more,
//! the derive guesses the mistake from how the type is written, and asks the matching trait here
//! for the field's marker (the type that says how a field is packed, see `describe`). So a `usize`
//! goes through `PointerSized`, and an `Option<f32>` through `Optional`.
//!
//! For any type that can be packed, each trait gives back the marker that it got as `Written`. So a
//! wrong guess, such as for a user's own type named `Option`, costs nothing. The traits are
//! implemented for `()`, because for a bound on the field's type the compiler would show the
//! message of `Pack`.

use crate::describe::{Array, ElementMarker, Narrow, Natural, RunTime};
use crate::pack::{IsArray, Pack};

/// Declares one trait for each `Name: "label", "note", ...;`.
macro_rules! advice {
    ($($name:ident: $label:literal, $($note:literal),+;)+) => {$(
        #[diagnostic::on_unimplemented(
            message = "`{T}` cannot be a member of a GLSL block", label = $label,
            $(note = $note),+
        )]
        pub trait $name<T, Written> {
            type As;
        }

        #[diagnostic::do_not_recommend]
        impl<T: Pack<Written>, Written> $name<T, Written> for () {
            type As = Written;
        }
    )+};
}

advice! {
    Unbounded: "GLSL needs a length",
        "add `#[ubo(max = N)]`, where `N` is the array's length in the shader. Only a \
         `StorageBlock`'s last field needs none",
        "`max` is for the outermost level: wrap an inner list in a `#[derive(GlslStruct)]` struct";
    Small: "plain GLSL has no scalars of 8 or 16 bits",
        "widen one with `#[ubo(via = u32)]`, `i32` or `f32`",
        "or pack several into a `uint` with `#[ubo(via = u32, with = |bytes| \
         u32::from_le_bytes(*bytes))]` or the like, and call `unpackUnorm4x8` or `unpackHalf2x16` \
         in the shader",
        "if the shader has such a type through an extension, add `#[ubo(narrow)]` for an integer, \
         or turn on ubo-core's feature `half` for `f16`";
    NotNarrow: "`narrow` is for `i8`, `u8`, `i16` and `u16`, their vectors and their arrays",
        "remove `narrow`: `f16` and the wider types need no option, and a struct has it on its \
         own fields";
    PointerSized: "its size depends on the platform",
        "use `u32` or `i32`, or convert it with `#[ubo(via = u32, with = |n| *n as u32)]`",
        "for the length of a list, use a `u32` with `#[ubo(len_of = list)]`";
    Optional: "GLSL has no optional values",
        "say what `None` is with `#[ubo(via = f32, with = |x| x.unwrap_or(0.0))]` or the like, \
         and add a `bool` if the shader must know";
    Borrowed: "only arrays and slices can be borrowed",
        "remove the `&`: a vector or a matrix is cheap to copy",
        "or keep it, and add `#[ubo(via = TheType, with = |x| **x)]`";
}

/// Picks the marker for a storage block's last field, so that a `Vec` works behind an alias too.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot end a storage block",
    label = "no GLSL type",
    note = "use `f32`, `f64`, `i32`, `u32`, `i64`, `u64`, `bool`, a `#[derive(GlslStruct)]` \
            struct, a math type (with its ubo-core feature on), or an array, `Vec` or slice of \
            them",
    note = "or convert it with `AsGlsl` or `#[ubo(via = u32)]`, or leave it out with `#[ubo(skip)]`"
)]
pub trait Last<Written>: Pack<<Self as Last<Written>>::As> {
    /// The marker `Written`, or for a slice, the `RunTime` marker with the same elements.
    type As;
}

#[diagnostic::do_not_recommend]
impl<T: Pack> Last<Natural> for T {
    type As = Natural;
}

#[diagnostic::do_not_recommend]
impl<T: Pack<Narrow>> Last<Narrow> for T {
    type As = Narrow;
}

#[diagnostic::do_not_recommend]
impl<A, As: ElementMarker> Last<Array<As>> for A
where
    (): IsArray<A, Element: Pack<As>>,
{
    type As = Array<As>;
}

/// Implements `Last` for the types that point to their elements. Each of the `slices` becomes a
/// run-time array, and each of the `arrays` keeps its constant length.
macro_rules! last {
    (slices: $($slice:ty),+; arrays: $($pointer:ty),+) => {
        $(
            #[diagnostic::do_not_recommend]
            impl<T: Pack> Last<Natural> for $slice {
                type As = RunTime<Natural>;
            }

            #[diagnostic::do_not_recommend]
            impl<T: Pack<Narrow>> Last<Narrow> for $slice {
                type As = RunTime<Narrow>;
            }

            #[diagnostic::do_not_recommend]
            impl<T: Pack<As>, As: ElementMarker> Last<Array<As>> for $slice {
                type As = RunTime<As>;
            }
        )+
        $(
            #[diagnostic::do_not_recommend]
            impl<T: Pack<As>, As: ElementMarker, const N: usize> Last<Array<As>> for $pointer {
                type As = Array<As>;
            }
        )+
    };
}

last!(slices: &[T]; arrays: &[T; N]);
#[cfg(feature = "std")]
last!(
    slices: std::vec::Vec<T>, std::boxed::Box<[T]>;
    arrays: std::boxed::Box<[T; N]>, std::rc::Rc<[T; N]>, std::sync::Arc<[T; N]>
);
