//! Keeps the user's tokens from meaning two things.
//!
//! A derive writes a field's type and its options in several places. Plain tokens mean the same in
//! each. A macro call is expanded anew each time, and a procedural macro may then give another
//! result: a list would be described with room for 1 element, and written with 1,001. So tokens
//! that [`may_vary`] are written once, under a name, and the other places use that name.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{DeriveInput, Type, parse_quote};

use crate::written;

/// Whether two copies of `syntax` could differ: it has a macro call, an attribute, a block that may
/// declare items, or a name that generated code declares in only some places.
pub fn may_vary(syntax: &impl ToTokens) -> bool {
    syntax.to_token_stream().into_iter().any(|token| match token {
        TokenTree::Punct(punct) => matches!(punct.as_char(), '!' | '#'),
        TokenTree::Group(group) => {
            group.delimiter() == Delimiter::Brace || may_vary(&group.stream())
        }
        TokenTree::Ident(ident) => ident.to_string().trim_start_matches("r#").starts_with("__Ubo"),
        TokenTree::Literal(_) => false,
    })
}

/// Declares an alias or a constant for each piece of a type that may vary.
#[derive(Default)]
pub struct Aliases {
    /// The declarations, which the output must have beside the types that use them.
    pub items: TokenStream,
    /// Numbers the names.
    count: usize,
}

impl Aliases {
    /// `ty` with a name for each piece that may vary, or `None` if it has no such piece. Arrays
    /// stay arrays, so that their elements can be described. A piece that needs the parameters of
    /// the struct `owner` is left as it is, since no item outside the struct could name it.
    pub fn apply(&mut self, ty: &Type, owner: &DeriveInput) -> Option<Type> {
        may_vary(ty).then(|| {
            let tokens = self.spell(ty, owner);
            parse_quote!(#tokens)
        })
    }

    fn spell(&mut self, ty: &Type, owner: &DeriveInput) -> TokenStream {
        self.count += 1;
        match written::bare(ty) {
            _ if !may_vary(ty) => quote!(#ty),
            Type::Array(syn::TypeArray { elem, len, .. }) => {
                let name = format_ident!("__UBO_LENGTH_{}", self.count);
                let element = self.spell(elem, owner);
                if !may_vary(len) || written::is_generic_in(len, owner) {
                    return quote!([#element; #len]);
                }
                self.items.extend(quote!(const #name: __ubo::usize = #len;));
                quote!([#element; #name])
            }
            _ if written::is_generic_in(ty, owner) => quote!(#ty),
            _ => {
                let name = format_ident!("__UboType{}", self.count);
                self.items.extend(quote!(type #name = #ty;));
                quote!(#name)
            }
        }
    }
}
