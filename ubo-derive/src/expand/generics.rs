//! What the impls need for a struct with parameters, lifetimes or deprecated parts.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{Data, DeriveInput, GenericParam, Type, TypeParamBound, WherePredicate};

use super::Expander;
use crate::written;

impl Expander<'_> {
    /// Bounds the fields that depend on a parameter. A type that can never work gets no bound, so that
    /// its error shows at the field and not at each use.
    pub(super) fn where_clause(&self) -> TokenStream {
        let input = self.input;
        let mut bounds = quote!(where);
        let parameters = input.parameters();
        for own in input.syntax.generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            bounds.extend(quote!(#own,));
        }
        for (field, marker) in
            input.fields.iter().zip(&self.markers).filter(|_| !parameters.is_empty())
        {
            let ty = &field.syntax.ty;
            let bound = marker.bound();
            let (_, inner) = written::levels(field.packed_type());
            let possible = matches!(inner, Type::Path(_) | Type::Macro(_)) && !marker.is_unbounded;
            let generic = written::mentions(inner, &parameters)
                || field.options.via.is_some() && written::mentions(ty, &parameters);
            if possible && generic {
                bounds.extend(quote!(#ty: #bound,));
            }
        }
        let skipped = input
            .skipped
            .iter()
            .map(|field| &field.syntax.ty)
            .filter(|_| input.options.write_only.is_none());
        for ty in skipped.filter(|ty| written::mentions(ty, &parameters)) {
            bounds.extend(quote!(#ty: __ubo::Default,));
        }
        bounds
    }

    /// The type that `lend` gives. If a bound depends on one of the struct's lifetimes, it may not
    /// hold for another, so then that is the struct itself.
    pub(super) fn at_any_lifetime(&self) -> TokenStream {
        let DeriveInput { ident, generics, .. } = self.input.syntax;
        let lifetimes: Vec<&Ident> = generics.lifetimes().map(|own| &own.lifetime.ident).collect();
        let depends = |bound: &TypeParamBound| {
            !matches!(bound, TypeParamBound::Lifetime(_)) && written::mentions(bound, &lifetimes)
        };
        let is_static = |lifetime: &syn::Lifetime| lifetime.ident == "static";
        let mut predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let is_tied = generics.type_params().flat_map(|own| &own.bounds).any(depends)
            || generics.lifetimes().flat_map(|own| &own.bounds).any(is_static)
            || predicates.any(|predicate| match predicate {
                WherePredicate::Type(own) => {
                    written::mentions(&own.bounded_ty, &lifetimes) || own.bounds.iter().any(depends)
                }
                WherePredicate::Lifetime(own) => own.bounds.iter().any(is_static),
                _ => true,
            });
        if lifetimes.is_empty() || is_tied {
            let bound = (!generics.params.is_empty()).then(|| quote!(where Self: '__ubo));
            return quote!(type __UboAt<'__ubo> = Self #bound;);
        }
        let arguments = generics.params.iter().map(|parameter| match parameter {
            GenericParam::Lifetime(_) => quote!('__ubo),
            GenericParam::Type(syn::TypeParam { ident, .. })
            | GenericParam::Const(syn::ConstParam { ident, .. }) => quote!(#ident),
        });
        quote!(type __UboAt<'__ubo> = #ident<#(#arguments),*> where Self: '__ubo;)
    }
}

/// `#[allow(deprecated)]`, if the type or a part of it is deprecated, or allows what is.
pub fn allow_deprecated(syntax: &DeriveInput) -> Option<TokenStream> {
    let parts: Vec<_> = match &syntax.data {
        Data::Struct(data) => data.fields.iter().map(|field| &field.attrs).collect(),
        Data::Enum(data) => data.variants.iter().map(|variant| &variant.attrs).collect(),
        Data::Union(_) => Vec::new(),
    };
    let mut attributes = parts.into_iter().flatten().chain(&syntax.attrs);
    let is_needed = attributes.any(|attribute| {
        let path = attribute.path();
        let word = Ident::new("deprecated", Span::call_site());
        path.is_ident(&word)
            || (path.is_ident("allow") || path.is_ident("expect"))
                && written::mentions(&attribute.meta, &[&word])
    });
    is_needed.then(|| quote!(#[allow(deprecated)]))
}
