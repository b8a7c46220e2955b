//! Expands `field!(Lights, lights[i].color)` into a chain of calls on ubo-core's path builder:
//! `.member(..)` for each name, `.index(..)` for each index, and `.range(..)` or `.finish()` at the
//! end.
//!
//! Each name needs its field's *marker*, the type that says how the field is packed. The derive
//! gives a struct an inherent method that returns the marker, but only for the fields whose marker
//! is not the default, `Natural`. The code here declares a trait with the same methods for all
//! types. An inherent method wins over a trait's, so plain fields cost the derive nothing.

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Result, Token, Type};

use crate::names;

/// The input is `$crate, Block, path`, as ubo-core's `field!` passes it on.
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

/// If `index` is written as a range, such as `2..` or `(a..=b)`, its start and its end as the
/// arguments of `.range(..)`.
fn range(krate: &TokenTree, index: TokenStream) -> Option<TokenStream> {
    let tokens: Vec<TokenTree> = index.into_iter().collect();
    if let [TokenTree::Group(group)] = &tokens[..] {
        return range(krate, group.stream())
            .filter(|_| matches!(group.delimiter(), Delimiter::None | Delimiter::Parenthesis));
    }

    let mark = |index: usize| match tokens.get(index) {
        Some(TokenTree::Punct(punct)) => Some((punct.as_char(), punct.spacing())),
        _ => None,
    };
    let starts_dots = |&index: &usize| {
        matches!((mark(index), mark(index + 1)), (Some(('.', Spacing::Joint)), Some(('.', _))))
    };
    let dots = (0..tokens.len()).find(starts_dots)?;
    let is_inclusive = matches!(mark(dots + 2), Some(('=', _)));
    let start = if dots == 0 { quote!(0) } else { tokens[..dots].iter().cloned().collect() };
    let end = match &tokens[dots + 2..] {
        [] => quote!(Unbounded),
        [_, last @ ..] if is_inclusive => quote!(Included(#(#last)*)),
        end => quote!(Excluded(#(#end)*)),
    };
    Some(quote!(#start, #krate::__private::Bound::#end))
}

fn expected_path(span: Span) -> Error {
    Error::new(span, "expected field names and indices, as in `field!(Lights, lights[i].color)`")
}
