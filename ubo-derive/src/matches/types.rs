//! Writes the expressions that describe the types of a `MatchesShader` struct's fields.
//!
//! A type that implements ubo-core's `OwnBytes` describes itself. Any other, such as a vector of an
//! unknown math crate, is *probed*: a constant asks whether it is `AsRef<[f32; N]>` or the like.
//! ubo-core's `describe/probes.rs` says how a constant can ask that.

use std::collections::HashMap;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

use crate::written;

/// Gives each probed type one constant for its description, however many fields have it.
#[derive(Default)]
pub struct TypeConstants {
    /// The declarations of the constants.
    pub items: TokenStream,
    /// Each constant's name, by the type as it is written.
    known: HashMap<String, Ident>,
}

/// The description of a type that has to implement `OwnBytes`.
pub fn own_bytes(ty: &Type) -> TokenStream {
    quote_spanned!(ty.span()=> <#ty as __ubo::OwnBytes>::__UBO_BYTES)
}

/// Whether `ty` is written as one of Rust's own numbers, which need no probing.
pub fn is_scalar(ty: &Type) -> bool {
    const SCALARS: [&str; 10] =
        ["f32", "u32", "i32", "f64", "u64", "i64", "u16", "i16", "u8", "i8"];
    let Type::Path(path) = written::bare(ty) else { return false };
    path.path.get_ident().is_some_and(|ident| SCALARS.contains(&&*ident.to_string()))
}

impl TypeConstants {
    /// The name of the constant that describes `ty`. It is declared at the first use.
    pub fn description(&mut self, ty: &Type) -> TokenStream {
        let text = ty.to_token_stream().to_string();
        if let Some(ident) = self.known.get(&text) {
            return ident.to_token_stream();
        }
        let value = match written::bare(ty) {
            Type::Array(array) => {
                let element = self.description(&array.elem);
                quote!(&__ubo::array_of::<#ty>(#element))
            }
            _ => probes(ty, &text.replace(' ', "")),
        };
        let ident = format_ident!("__UBO_TYPE_{}", self.known.len());
        self.items.extend(quote!(const #ident: &__ubo::Type = #value;));
        self.known.entry(text).or_insert(ident).to_token_stream()
    }
}

/// An expression that describes `ty` if that has a description, or is an array of 32-bit or 64-bit
/// scalars. Otherwise it fails with an error that calls the type `name`.
fn probes(ty: &Type, name: &str) -> TokenStream {
    let flat = [("f32", 4_usize), ("u32", 4), ("i32", 4), ("f64", 8), ("u64", 8), ("i64", 8)];
    let flat = flat.map(|(scalar, size)| {
        let scalar = Ident::new(scalar, Span::call_site());
        quote!(__ubo::Flat::<#ty, __ubo::#scalar, { __ubo::size_of::<#ty>() / #size }>::ARRAY)
    });
    let answers = quote!(&[__ubo::Probe::<#ty>::OWN, #(#flat),*]);
    quote_spanned!(ty.span()=> __ubo::known::<#ty>(#name, #answers))
}
