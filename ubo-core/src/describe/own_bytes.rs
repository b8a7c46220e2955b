//! Describes a Rust value's own memory, for `MatchesShader`. Nothing is read or written by these
//! descriptions: they are only compared.

use ubo_layout::{Kind, Length, Member, Memory, Origin, OwnField, Text, Type};

#[diagnostic::on_unimplemented(
    message = "`MatchesShader` cannot see which scalars `{Self}` holds",
    label = "not a scalar, an array, a math crate's type or a `MatchesShader` struct",
    note = "name a type of the same size on the field, as in `#[ubo(like = [f32; 4])]`",
    note = "or derive `MatchesShader` for it, or turn on ubo-core's feature for its math crate"
)]
pub trait OwnBytes {
    /// Here an array is never a vector, and a `bool` is one byte.
    const __UBO_BYTES: &'static Type;
}

#[diagnostic::do_not_recommend]
impl<T: OwnBytes, const N: usize> OwnBytes for [T; N] {
    const __UBO_BYTES: &'static Type =
        &own_type::<Self>(Kind::Array(T::__UBO_BYTES, Length::Exactly(N)));
}

/// Implements [`OwnBytes`] for a math crate's vectors and matrices. The origin is `Direct`, or for
/// a matrix that is stored row by row, `Converted`.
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

const EMPTY: &Type = &Type::structure("", &[], &[], Origin::Direct, Memory { size: 0, drop: None });

pub(crate) const fn own_type<T>(kind: Kind) -> Type {
    Type { kind, origin: Origin::Direct, memory: Memory { size: size_of::<T>(), drop: None } }
}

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

/// Unlike a packed field, this one may be an empty array.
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

/// The description of the field of `S` that `_address` leads to.
pub const fn own_bytes_at<S, T: OwnBytes>(_address: fn(&S) -> *const T) -> &'static Type {
    T::__UBO_BYTES
}

/// A struct with no fields, and so with no scalar for a member to lie on.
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
