//! The Rust types that `include_blocks!` gives to GLSL's scalars, vectors and matrices.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use ubo_glsl::Scalar;

/// A type, and an expression for its value that is all zeros.
pub struct RustType {
    pub name: TokenStream,
    pub zero: TokenStream,
}

impl RustType {
    /// `glam` is the user's name for that crate, if its types are wanted.
    pub fn basic(scalar: Scalar, columns: u8, rows: u8, glam: Option<&Ident>) -> RustType {
        let (primitive, zero, prefix) = match scalar {
            Scalar::Float => (quote!(f32), quote!(0.0), ""),
            Scalar::Double => (quote!(f64), quote!(0.0), "D"),
            Scalar::Int => (quote!(i32), quote!(0), "I"),
            Scalar::Uint => (quote!(u32), quote!(0), "U"),
            Scalar::Bool => (quote!(bool), quote!(false), "B"),
            Scalar::Int64 => (quote!(i64), quote!(0), "I64"),
            Scalar::Uint64 => (quote!(u64), quote!(0), "U64"),
        };
        if let Some(glam) = glam.filter(|_| rows > 1 && (columns == 1 || columns == rows)) {
            let name = format_ident!("{prefix}{}{rows}", if columns == 1 { "Vec" } else { "Mat" });
            // The `Default` of a matrix is the identity.
            let zero = if scalar == Scalar::Bool { quote!(FALSE) } else { quote!(ZERO) };
            return RustType { name: quote!(#glam::#name), zero: quote!(#glam::#name::#zero) };
        }
        let sizes = [rows, columns].into_iter().filter(|&size| size > 1);
        sizes.fold(RustType { name: quote!(::core::primitive::#primitive), zero }, |inner, size| {
            inner.array(size.into())
        })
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
