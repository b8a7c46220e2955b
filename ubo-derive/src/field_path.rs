//! `field!`.
//!
//! The derive gives a struct an inherent marker method for each field that is not packed in the
//! natural way. Here a trait supplies the same method for all types, and inherent methods win, so
//! plain fields cost the derive nothing.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Result, Token, Type};

pub fn marker_method(field: &Ident) -> Ident {
    format_ident!("__ubo_marker_{}", field.unraw(), span = Span::call_site())
}

/// The input is `$crate, Block, path`.
pub fn expand(input: ParseStream) -> Result<TokenStream> {
    let krate: TokenTree = input.parse()?;
    input.parse::<Token![,]>()?;
    let block: Type = input.parse()?;
    input.parse::<Token![,]>()?;

    let mut items = TokenStream::new();
    let mut path = quote!(#krate::__private::path::<#block>());
    let mut methods = Vec::new();
    for step in 0_usize.. {
        let field: Ident = input.parse().map_err(|error| expected_path(error.span()))?;
        let (name, text, method) =
            (format_ident!("__UboName{step}"), field.unraw().to_string(), marker_method(&field));
        items.extend(quote! {
            #[derive(::core::clone::Clone, ::core::marker::Copy)]
            struct #name;
            impl #krate::__private::Name for #name {
                const NAME: &'static #krate::__private::str = #text;
            }
        });
        path.extend(quote_spanned! {field.span()=>
            .member(#name, |__ubo_value| (&__ubo_value.#field, (*__ubo_value).#method()))
        });
        if !methods.contains(&method) {
            methods.push(method);
        }
        while input.peek(syn::token::Bracket) {
            let content;
            let span = syn::bracketed!(content in input).span.join();
            let index: TokenStream = content.parse()?;
            path.extend(quote_spanned!(span=> .index(#index)));
        }
        if input.parse::<Option<Token![.]>>()?.is_none() {
            break;
        }
    }
    input.parse::<Option<Token![,]>>()?;
    if !input.is_empty() {
        return Err(expected_path(input.span()));
    }
    Ok(quote!({
        #[allow(dead_code, non_snake_case)]
        trait __UboNatural {
            #(fn #methods(&self) -> #krate::__private::PhantomData<#krate::__private::Natural> {
                #krate::__private::PhantomData
            })*
        }
        impl<T> __UboNatural for T {}
        #items
        #path.finish()
    }))
}

fn expected_path(span: Span) -> syn::Error {
    syn::Error::new(
        span,
        "expected field names and indices, as in `field!(Lights, lights[i].color)`",
    )
}
