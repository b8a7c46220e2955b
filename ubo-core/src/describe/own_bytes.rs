//! Describes a Rust type as it lies in memory, for `MatchesShader`.
//!
//! That derive packs nothing: the user uploads the struct's own bytes, and ubo only compares them
//! with the shader. So each field's type gives a constant `Type`, through the trait `OwnBytes`,
//! that says which scalars it holds and how many bytes it takes. The derive builds a struct's
//! description from those of its fields with the functions here, and `check/bytes` compares it.
//!
//! No memory is ever read or written through these descriptions, which is why the trait is safe.

use ubo_layout::{Kind, Length, Member, Memory, Origin, OwnField, Text, Type};

/// A type whose scalars, and their offsets in memory, are known.
#[diagnostic::on_unimplemented(
    message = "`MatchesShader` cannot see which scalars `{Self}` holds",
    label = "not a scalar, an array, a math crate's type or a `MatchesShader` struct",
    note = "name a type of the same size on the field, as in `#[ubo(like = [f32; 4])]`",
    note = "or derive `MatchesShader` for it, or turn on ubo-core's feature for its math crate"
)]
pub trait OwnBytes {
    /// The description. Unlike in that of a packed type, a Rust array is never a vector here, and a
    /// `bool` takes one byte.
    const __UBO_BYTES: &'static Type;
}

#[diagnostic::do_not_recommend]
impl<T: OwnBytes, const N: usize> OwnBytes for [T; N] {
    const __UBO_BYTES: &'static Type =
        &own_type::<Self>(Kind::Array(T::__UBO_BYTES, Length::Exactly(N)));
}

/// Implements [`OwnBytes`] for a math crate's vectors and matrices, and lets `Schema::check` take
/// them. `$origin` is `Direct`, or `Converted` for a matrix that is stored row by row.
macro_rules! own_bytes {
    ($origin:ident: $($ty:ty => $scalar:ident $columns:literal x $rows:literal),+ $(,)?) => {$(
        #[diagnostic::do_not_recommend]
        impl $crate::describe::OwnBytes for $ty {
            const __UBO_BYTES: &'static ::ubo_layout::Type = &{
                use ::ubo_layout::{Basic, Kind, Origin, Scalar, Type};
                let kind = Kind::Basic(Basic::new(Scalar::$scalar, $columns, $rows));
                Type { origin: Origin::$origin, ..$crate::describe::own_type::<$ty>(kind) }
            };
        }

        #[diagnostic::do_not_recommend]
        impl $crate::__private::Checked for $ty {
            const __UBO_SUBJECT: (&'static ::ubo_layout::Type, ::ubo_layout::StructOptions) =
                (
                    <$ty as $crate::describe::OwnBytes>::__UBO_BYTES,
                    ::ubo_layout::StructOptions::DEFAULT,
                );
            const __UBO_NAME: &'static str = "";
        }
    )+};
}
pub(crate) use own_bytes;

/// A struct with no fields, from which the functions below copy what only packing needs.
const EMPTY: &Type = &Type::structure("", &[], &[], Origin::Direct, Memory { size: 0, drop: None });

/// Describes `T` as a type of this `kind`, with the size that Rust gives it.
pub(crate) const fn own_type<T>(kind: Kind) -> Type {
    Type { kind, origin: Origin::Direct, memory: Memory { size: size_of::<T>(), drop: None } }
}

/// Describes the struct `T`, whose `members` come from [`own_field`].
pub const fn own_struct<T>(name: &'static str, members: &'static [Member]) -> Type {
    let Kind::Struct { keys, holds, .. } = EMPTY.kind else { unreachable!() };
    own_type::<T>(Kind::Struct {
        name,
        members,
        keys,
        holds,
        is_push_constant: false,
        is_bare: false,
    })
}

/// Describes one field of a struct. Unlike a packed field, this one may be an empty array.
pub const fn own_field(
    rust_name: &'static str,
    ty: &'static Type,
    rust_offset: usize,
    own: &'static OwnField,
) -> Member {
    Member {
        name: rust_name,
        rust_name,
        ty,
        rust_offset,
        own: Some(own),
        ..const { Member::new("", EMPTY, 0) }
    }
}

/// The description of a field of `S`. The function `_address` leads to that field and is never
/// called: it only lets the compiler infer the field's type `T`.
pub const fn own_bytes_at<S, T: OwnBytes>(_address: fn(&S) -> *const T) -> &'static Type {
    T::__UBO_BYTES
}

/// Describes `T` as a struct with no fields. It takes up its bytes, but has no scalar for a member
/// to lie on.
pub const fn opaque<T>() -> &'static Type {
    const { &own_struct::<T>("", &[]) }
}

/// The description of `Like`, for a field of type `T` that has `#[ubo(like = Like)]`.
#[track_caller]
pub const fn like<T, Like: OwnBytes>() -> &'static Type {
    if size_of::<T>() != size_of::<Like>() {
        let mut text = Text::new();
        text.push(&["the field takes "]).number(size_of::<T>());
        text.push(&[" bytes, but the type after `like` takes "]).number(size_of::<Like>());
        text.push(&[": name one of the field's size"]).fail()
    }
    Like::__UBO_BYTES
}
