//! Writes an impl of ubo-core's `Convert` for each field that has `with = function`.
//!
//! A field's marker is a type, and a type cannot name a function or a closure. So the struct
//! implements `Convert<INDEX, From, To>` by calling the function, and the marker names the struct
//! and the field's index.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::{Expander, marker};
use crate::written;

impl Expander<'_> {
    /// The impls for all fields that have `with`.
    pub(super) fn conversions(&self) -> TokenStream {
        let ident = &self.input.syntax.ident;
        let (parameters, arguments, bounds) = self.input.syntax.generics.split_for_impl();
        let each = self.input.fields.iter().enumerate().filter_map(|(index, field)| {
            let function = &field.options.with.as_ref()?.value;
            let from = self.converted_type(index);
            let to = &field.options.via.as_ref()?.value;
            let span = function.span();
            let value = Ident::new("__ubo_value", Span::call_site());
            // A closure needs to be told its parameter's type. Any other function is called, and
            // not coerced to a pointer, which lets a `&String` serve as a `&str`.
            let body = match written::is_closure(function) {
                true => quote! {
                    let __ubo_function: fn(&#from) -> #to = #function;
                    __ubo_function(#value)
                },
                // A named function may take the field by value, which gets an error of its own.
                // ubo-core's `check/functions.rs` explains the three `&`.
                false if syn::parse2::<syn::ExprPath>(function.clone()).is_ok() => {
                    let name = Ident::new("__ubo_function", span);
                    let checked = quote_spanned!(span=> .of(#name)(#value));
                    quote! {
                        use __ubo::{TakesOther as _, TakesReference as _, TakesValue as _};
                        let #name = &#function;
                        (&&&__ubo::Function::<#from, _>::new(#name)).__ubo_pick() #checked
                    }
                }
                false => quote_spanned!(span=> #function(#value)),
            };
            Some(quote! {
                #[automatically_derived]
                impl #parameters __ubo::Convert<#index, #from, #to> for #ident #arguments #bounds {
                    #[inline]
                    fn convert(#value: &#from) -> #to { #body }
                }
            })
        });
        each.collect()
    }

    /// The type that the `with` of field `index` takes a reference to: with `each`, an element's.
    fn converted_type(&self, index: usize) -> TokenStream {
        let field = &self.input.fields[index];
        let ty = &field.syntax.ty;
        match (&field.options.each, written::element(ty)) {
            (None, _) => quote!(#ty),
            (_, Some(element)) => quote!(#element),
            _ if marker::converts_a_list(self.input, index) => {
                quote!(<#ty as __ubo::Index<__ubo::RunTime<__ubo::Natural>>>::Element)
            }
            _ => quote!(<#ty as __ubo::Index<__ubo::Natural>>::Element),
        }
    }
}
