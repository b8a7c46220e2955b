//! The Rust types that `include_blocks!` gives to a shader's scalars, vectors and matrices.
//!
//! A `vec3` is `[f32; 3]` and a `mat2x3` is `[[f32; 3]; 2]`. With `math = glam`, a vector or a
//! square matrix is glam's type instead, unless its scalars have fewer than 32 bits. Each type
//! comes with its zero value, for a generated `Default`.

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::{format_ident, quote};
use ubo_layout::{Basic, Scalar};

/// A type, and an expression for its value that is all zeros.
pub struct RustType {
    pub name: TokenStream,
    pub zero: TokenStream,
}

impl RustType {
    /// The type for a basic type. `glam` is the user's name for that crate, if its types are
    /// wanted.
    pub fn basic(
        Basic { scalar, columns, rows }: Basic,
        glam: Option<&Ident>,
        krate: &TokenTree,
    ) -> RustType {
        let primitive = format_ident!("{}", scalar.rust_name());
        let (zero, glam_prefix) = match scalar {
            Scalar::Float => (quote!(0.0), Some("")),
            Scalar::Double => (quote!(0.0), Some("D")),
            Scalar::Int => (quote!(0), Some("I")),
            Scalar::Uint => (quote!(0), Some("U")),
            Scalar::Bool => (quote!(false), Some("B")),
            Scalar::Int64 => (quote!(0), Some("I64")),
            Scalar::Uint64 => (quote!(0), Some("U64")),
            Scalar::Float16 => (quote!(#krate::__private::f16::ZERO), None),
            Scalar::Int8 | Scalar::Uint8 | Scalar::Int16 | Scalar::Uint16 => (quote!(0), None),
        };
        let name = if scalar == Scalar::Float16 {
            quote!(#krate::__private::f16)
        } else {
            quote!(::core::primitive::#primitive)
        };

        let is_vector_or_square = rows > 1 && (columns == 1 || columns == rows);
        if let (Some(glam), Some(prefix), true) = (glam, glam_prefix, is_vector_or_square) {
            let name = format_ident!("{prefix}{}{rows}", if columns == 1 { "Vec" } else { "Mat" });
            // This names a constant, since the `Default` of glam's matrices is the identity.
            let zero = if scalar == Scalar::Bool { quote!(FALSE) } else { quote!(ZERO) };
            return RustType { name: quote!(#glam::#name), zero: quote!(#glam::#name::#zero) };
        }
        let sizes = [rows, columns].into_iter().filter(|&size| size > 1);
        sizes.fold(RustType { name, zero }, |inner, size| inner.array(size.into()))
    }

    /// An array of `len` of this type.
    pub fn array(self, len: usize) -> RustType {
        let RustType { name, zero } = self;
        let len = Literal::usize_unsuffixed(len);
        RustType { name: quote!([#name; #len]), zero: quote!([#zero; #len]) }
    }

    /// The type `name`, whose `Default` is its zero value.
    pub fn with_default(name: TokenStream) -> RustType {
        RustType { zero: quote!(<#name as ::core::default::Default>::default()), name }
    }
}
