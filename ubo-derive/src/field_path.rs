//! `field!`.
//!
//! The derive gives a struct an inherent marker method for each field that is not packed in the
//! natural way. Here a trait supplies the same method for all types, and inherent methods win, so
//! plain fields cost the derive nothing.

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Result, Token, Type};

use crate::names;

/// The input is `$crate, Block, path`.
pub fn expand(input: ParseStream) -> Result<TokenStream> {
    let krate: TokenTree = input.parse()?;
    input.parse::<Token![,]>()?;
    let block: Type = input.parse()?;
    input.parse::<Token![,]>()?;

    let mut path = quote!(#krate::__private::path::<#block>());
    let mut methods = Vec::new();
    let last_call = 'path: loop {
        let field: Ident = input.parse().map_err(|error| expected_path(error.span()))?;
        let name = field.unraw().to_string();
        let key = names::key(&name);
        let method = names::marker_method(&name);
        path.extend(quote_spanned! {field.span()=>
            .member::<#key, _, _>(|__ubo_value| (&__ubo_value.#field, (*__ubo_value).#method()))
        });
        if !methods.contains(&method) {
            methods.push(method);
        }
        while input.peek(syn::token::Bracket) {
            let content;
            let span = syn::bracketed!(content in input).span.join();
            let index: TokenStream = content.parse()?;
            match range(&krate, index.clone()) {
                Some(_) if input.peek(syn::token::Bracket) || input.peek(Token![.]) => {
                    return Err(
                        input.error("a range ends a path: remove what follows it, or use an index")
                    );
                }
                Some(bounds) => break 'path quote_spanned!(span=> .range(#bounds)),
                None => path.extend(quote_spanned!(span=> .index(#index))),
            }
        }
        if input.parse::<Option<Token![.]>>()?.is_none() {
            break quote!(.finish());
        }
    };
    input.parse::<Option<Token![,]>>()?;
    if !input.is_empty() {
        return Err(expected_path(input.span()));
    }
    Ok(quote!({
        trait __UboNatural {
            #(fn #methods(&self) -> #krate::__private::PhantomData<#krate::__private::Natural> {
                #krate::__private::PhantomData
            })*
        }
        impl<T> __UboNatural for T {}
        #path #last_call
    }))
}

/// The start and the end of a range that is written out, as arguments.
fn range(krate: &TokenTree, index: TokenStream) -> Option<TokenStream> {
    let tokens: Vec<TokenTree> = index.into_iter().collect();
    if let [TokenTree::Group(group)] = &tokens[..] {
        return range(krate, group.stream())
            .filter(|_| matches!(group.delimiter(), Delimiter::None | Delimiter::Parenthesis));
    }
    let is = |index: usize, letter: char, is_joined: bool| {
        matches!(tokens.get(index), Some(TokenTree::Punct(punct))
            if punct.as_char() == letter && (!is_joined || punct.spacing() == Spacing::Joint))
    };
    let dots =
        (0..tokens.len()).find(|&index| is(index, '.', true) && is(index + 1, '.', false))?;
    let start = if dots == 0 { quote!(0) } else { tokens[..dots].iter().cloned().collect() };
    let end = match &tokens[dots + 2..] {
        [] => quote!(Unbounded),
        [_, last @ ..] if is(dots + 2, '=', false) => quote!(Included(#(#last)*)),
        end => quote!(Excluded(#(#end)*)),
    };
    Some(quote!(#start, #krate::__private::Bound::#end))
}

fn expected_path(span: Span) -> Error {
    Error::new(span, "expected field names and indices, as in `field!(Lights, lights[i].color)`")
}
