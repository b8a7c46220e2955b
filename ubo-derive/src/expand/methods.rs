//! Writes the struct's inherent methods.
//!
//! `to_fixed` and `to_std140` return an array whose length depends on the struct, which a trait's
//! method cannot do on stable Rust. The others are hidden, and tell `field!` how a field is packed.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::{Expander, concrete_type, rules_type};
use crate::ast::{DeriveKind, PackedStruct};
use crate::names;

impl Expander<'_> {
    /// `to_fixed` and `to_std140`, which return the array type `__UboBytes` of `description.rs`. A
    /// call that must not build fails on a bound, whose error names the cure. `for<'__ubo>` keeps
    /// such a bound from being an error where the method is declared.
    pub(super) fn array_methods(&self) -> TokenStream {
        let Expander { input, krate, .. } = self;
        if !self.has_array_methods() {
            return TokenStream::new();
        }
        let (ty, rules) = (concrete_type(input), rules_type(input));
        let method = |name: TokenStream, doc: &str, bounds: TokenStream| {
            quote! {
                #[doc = #doc]
                #[inline]
                #[must_use]
                #[track_caller]
                pub fn #name(&self) -> __UboBytes #bounds { __ubo::to_array(self, #rules) }
            }
        };

        let mut methods = TokenStream::new();
        if input.layout.is_fixed() {
            let description = quote!(__ubo::type_of::<#ty>());
            // With no stated layout, `to_fixed` needs std140 and std430 to agree on the offsets. A
            // storage block must have no run-time array.
            let fits = (!input.states_layout())
                .then(|| quote!(__ubo::Fits<{ __ubo::layouts_agree(#description) }> +));
            let is_sized = (input.derive == DeriveKind::Storage).then(
                || quote!(__ubo::HasConstantSize<{ __ubo::has_constant_size(#description) }>),
            );
            let bounds = (fits.is_some() || is_sized.is_some())
                .then(|| quote!(where for<'__ubo> Self: #fits #is_sized));
            let doc = "This value's bytes under its layout, with padding as zeros.";
            methods.extend(method(quote!(to_fixed), doc, bounds.unwrap_or_default()));
        }
        if input.is_std140() {
            let doc = "This value's bytes under std140, with padding as zeros.";
            methods.extend(method(quote!(to_std140), doc, quote!()));
        } else if input.derive == DeriveKind::Uniform {
            // This method can never be called. It is there so that a call gets the error of the
            // trait `Std140`, and not "no such method".
            methods.extend(quote! {
                #[doc(hidden)]
                pub fn to_std140(&self) -> __UboBytes where for<'__ubo> Self: #krate::Std140 {
                    ::core::unreachable!()
                }
            });
        }
        methods
    }

    /// Whether the struct gets `to_fixed` or `to_std140`. A generic one has no one size.
    pub(super) fn has_array_methods(&self) -> bool {
        let PackedStruct { derive, layout, .. } = *self.input;
        (derive == DeriveKind::Uniform || derive == DeriveKind::Storage && layout.is_fixed())
            && self.input.parameters().is_empty()
    }

    /// A method for each field whose marker is not `Natural`, which gives that marker to `field!`.
    /// See `field_path.rs`.
    pub(super) fn marker_methods(&self) -> TokenStream {
        let packed = self
            .input
            .fields
            .iter()
            .zip(&self.markers)
            .filter_map(|(field, marker)| Some((field, marker.for_paths(field)?)));
        let skipped = self.input.skipped.iter().map(|field| (field, quote!(__ubo::Skipped)));
        let methods = packed.chain(skipped).map(|(field, marker)| {
            let visibility = &field.syntax.vis;
            let method = names::marker_method(&field.rust_name);
            let output = quote_spanned!(field.syntax.ty.span()=> __ubo::PhantomData<#marker>);
            quote!(#[doc(hidden)] #visibility fn #method(&self) -> #output { __ubo::PhantomData })
        });
        methods.collect()
    }
}
