//! Writes what the impls need for a struct with parameters, lifetimes or deprecated fields: bounds,
//! the same struct at other lifetimes, and an `allow`.
//!
//! ubo-core lets a buffer for `Lights<'static>` take a `Lights<'a>`, and learns from `__UboAt` and
//! `__UboStatic` which types those are. The kernel's safety rests on this file: the two must differ
//! from the struct in lifetimes alone. So they are spelled from the parameters' names, and from no
//! other tokens.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{Data, DeriveInput, GenericParam, Type, TypeParamBound, WherePredicate};

use super::Expander;
use crate::written;

impl Expander<'_> {
    /// The struct's own `where` clause, with a bound for each field that depends on a parameter. A
    /// type that can never be packed gets no bound, so that its error shows at the field, and not
    /// at each use.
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
            let (_, inner) = field.levels();
            let may_be_packed =
                matches!(inner, Type::Path(_) | Type::Macro(_)) && !marker.is_unbounded;
            let is_generic = written::mentions(inner, &parameters)
                || field.options.via.is_some() && written::mentions(ty, &parameters);
            if may_be_packed && is_generic {
                bounds.extend(quote!(#ty: #bound,));
            }
        }

        // A read fills each skipped field with its default.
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

    /// Declares `__UboAt`: the struct at another lifetime, which is the type that `lend` gives.
    pub(super) fn at_any_lifetime(&self) -> TokenStream {
        let bound =
            (!self.input.syntax.generics.params.is_empty()).then(|| quote!(where Self: '__ubo));
        let ty = self.borrowing_for(&quote!('__ubo));
        quote!(type __UboAt<'__ubo> = #ty #bound;)
    }

    /// The impl of `DerivedBlock`, which the trait `Block` builds on. It has none of the fields'
    /// bounds, since those would tie it to particular lifetimes.
    pub(super) fn derived_block(&self) -> TokenStream {
        let DeriveInput { ident, generics, .. } = self.input.syntax;
        let (parameters, arguments, _) = generics.split_for_impl();
        let own = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let types = generics.type_params().map(|parameter| &parameter.ident);
        let tied = self.has_tied_lifetimes().then(|| quote!(Self: 'static));
        let bounds = (!generics.params.is_empty())
            .then(|| quote!(where #(#own,)* #(#types: 'static,)* #tied));
        let (refused, at_static, rules) =
            (&self.refused, self.borrowing_for(&quote!('static)), super::rules_type(self.input));
        quote! {
            #[automatically_derived]
            unsafe impl #parameters __ubo::DerivedBlock #refused for #ident #arguments #bounds {
                type __UboStatic = #at_static;
                type __UboRules = #rules;
            }
        }
    }

    /// The struct with `lifetime` in place of all its own, or `Self` if those cannot change.
    fn borrowing_for(&self, lifetime: &TokenStream) -> TokenStream {
        let DeriveInput { ident, generics, .. } = self.input.syntax;
        if generics.lifetimes().next().is_none() || self.has_tied_lifetimes() {
            return quote!(Self);
        }
        let arguments = generics.params.iter().map(|parameter| match parameter {
            GenericParam::Lifetime(_) => lifetime.clone(),
            GenericParam::Type(syn::TypeParam { ident, .. })
            | GenericParam::Const(syn::ConstParam { ident, .. }) => quote!(#ident),
        });
        quote!(#ident<#(#arguments),*>)
    }

    /// Whether one of the struct's bounds depends on one of its lifetimes, so that the bound may
    /// not hold at another lifetime.
    fn has_tied_lifetimes(&self) -> bool {
        let generics = &self.input.syntax.generics;
        let lifetimes: Vec<&Ident> = generics.lifetimes().map(|own| &own.lifetime.ident).collect();
        let depends = |bound: &TypeParamBound| {
            !matches!(bound, TypeParamBound::Lifetime(_)) && written::mentions(bound, &lifetimes)
        };
        let is_static = |lifetime: &syn::Lifetime| lifetime.ident == "static";
        let mut predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        generics.type_params().flat_map(|own| &own.bounds).any(depends)
            || generics.lifetimes().flat_map(|own| &own.bounds).any(is_static)
            || predicates.any(|predicate| match predicate {
                WherePredicate::Type(own) => {
                    written::mentions(&own.bounded_ty, &lifetimes) || own.bounds.iter().any(depends)
                }
                WherePredicate::Lifetime(own) => own.bounds.iter().any(is_static),
                _ => true,
            })
    }
}

/// `#[allow(deprecated)]`, if the type or one of its fields or variants is deprecated, or itself
/// allows the use of deprecated items.
pub fn allow_deprecated(syntax: &DeriveInput) -> Option<TokenStream> {
    let inner_attributes: Vec<_> = match &syntax.data {
        Data::Struct(data) => data.fields.iter().map(|field| &field.attrs).collect(),
        Data::Enum(data) => data.variants.iter().map(|variant| &variant.attrs).collect(),
        Data::Union(_) => Vec::new(),
    };
    let mut attributes = inner_attributes.into_iter().flatten().chain(&syntax.attrs);
    let is_needed = attributes.any(|attribute| {
        let path = attribute.path();
        let word = Ident::new("deprecated", Span::call_site());
        path.is_ident(&word)
            || (path.is_ident("allow") || path.is_ident("expect"))
                && written::mentions(&attribute.meta, &[&word])
    });
    is_needed.then(|| quote!(#[allow(deprecated)]))
}
