//! The Rust types that `include_blocks!` gives to GLSL's scalars, vectors and matrices.

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::{format_ident, quote};
use ubo_layout::{Basic, Scalar};

/// A type, and an expression for its value that is all zeros.
pub struct RustType {
    pub name: TokenStream,
    pub zero: TokenStream,
}

impl RustType {
    /// `glam` is the user's name for that crate, if its types are wanted.
    pub fn basic(
        Basic { scalar, columns, rows }: Basic,
        glam: Option<&Ident>,
        krate: &TokenTree,
    ) -> RustType {
        let primitive = format_ident!("{}", scalar.rust_name());
        let (zero, prefix) = match scalar {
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
        if let Some((glam, prefix)) =
            glam.zip(prefix).filter(|_| rows > 1 && (columns == 1 || columns == rows))
        {
            let name = format_ident!("{prefix}{}{rows}", if columns == 1 { "Vec" } else { "Mat" });
            // The `Default` of a matrix is the identity.
            let zero = if scalar == Scalar::Bool { quote!(FALSE) } else { quote!(ZERO) };
            return RustType { name: quote!(#glam::#name), zero: quote!(#glam::#name::#zero) };
        }
        let sizes = [rows, columns].into_iter().filter(|&size| size > 1);
        sizes.fold(RustType { name, zero }, |inner, size| inner.array(size.into()))
    }

    pub fn array(self, len: usize) -> RustType {
        let RustType { name, zero } = self;
        let len = Literal::usize_unsuffixed(len);
        RustType { name: quote!([#name; #len]), zero: quote!([#zero; #len]) }
    }

    pub fn with_default(name: TokenStream) -> RustType {
        RustType { zero: quote!(<#name as ::core::default::Default>::default()), name }
    }
}
