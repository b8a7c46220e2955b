//! Writes `__ubo_members`, the one method that visits a struct's fields.
//!
//! The method is generic over a *pass*, which says at compile time whether the visit measures
//! lists, writes bytes or reads them. It makes one call for each field, with a raw pointer to the
//! field and the field's *slot*: the bytes that the field owns in the block, with the padding after
//! it. One method for all passes keeps the output short.
//!
//! ubo-core's kernel relies on each member being visited once, and in order, but for the counts of
//! `len_of`.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::Expander;

impl Expander<'_> {
    /// A statement that never runs, but compiles only if the struct has just the fields that the
    /// derive saw. An attribute macro that runs after the derive could change the struct. The raw
    /// pointers to the fields pin their types, and this refuses another set of fields, a packed
    /// struct, and a union of more than one field.
    pub(super) fn destructuring(&self) -> TokenStream {
        let fields = self.input.fields.iter().chain(&self.input.skipped).map(|field| field.ident);
        let bindings = (0_usize..).map(|index| format_ident!("__ubo_{index}"));
        let pairs = fields.zip(bindings).map(|(field, binding)| quote!(#field: #binding));
        quote!(if false { let Self { #(#pairs),* } = &*__ubo_value; })
    }

    /// The method `__ubo_members`.
    pub(super) fn members(&self, destructuring: TokenStream) -> TokenStream {
        let input = self.input;
        let own = &self.own;
        let count = self.input.fields.len();

        // A field with `len_of` is visited beside its list, so these visits go by the list's index.
        let mut counts = vec![TokenStream::new(); count];
        for (index, field) in input.fields.iter().enumerate() {
            if let Some(list) = input.list_of(field) {
                counts[list].extend(self.visit(index));
            }
        }

        let mut visits = TokenStream::new();
        for (index, counts) in counts
            .iter()
            .enumerate()
            .filter(|(index, _)| input.fields[*index].options.len_of.is_none())
        {
            let visit = self.visit(index);
            // A read needs the count before the list, and a write gets it from the list.
            visits.extend(match counts.is_empty() {
                true => visit,
                false => quote! {
                    if const { __UboPass::READS } { #counts }
                    #visit
                    if const { __UboPass::WRITES } { #counts }
                },
            });
        }

        // A read gives each skipped field its default.
        if !input.skipped.is_empty() && input.options.write_only.is_none() {
            let idents = input.skipped.iter().map(|field| field.ident);
            let types = input.skipped.iter().map(|field| &field.syntax.ty);
            let indices = (0..input.skipped.len()).map(Literal::usize_unsuffixed);
            // All are built before any is stored, so that one that panics leaks no other.
            visits.extend(quote! {
                if const { __UboPass::READS } && __ubo::members_are_read(__ubo_at) {
                    let __ubo_defaults = (#(<#types as __ubo::Default>::default(),)*);
                    #((&raw mut (*__ubo_value).#idents).write(__ubo_defaults.#indices);)*
                }
            });
        }
        quote! {
            #[inline]
            unsafe fn __ubo_members<__UboPass: __ubo::Pass>(
                __ubo_value: *mut Self,
                __ubo_at: &__ubo::Cursor<'_>,
            ) {
                let __ubo_slots = const {
                    &__ubo::member_slots::<#count>(
                        <Self as __ubo::Pack<#own>>::__UBO_TYPE,
                        __UboPass::RULES,
                    )
                };
                unsafe { #destructuring #visits }
            }
        }
    }

    /// The call that visits field `index`.
    fn visit(&self, index: usize) -> TokenStream {
        let field = &self.input.fields[index];
        let pass = match field.row_major {
            None => quote!(__UboPass),
            Some(true) => quote!(__UboPass::RowMajor),
            Some(false) => quote!(__UboPass::ColumnMajor),
        };
        let visit = self.markers[index].visit(&pass);
        let ident = field.ident;
        let index = Literal::usize_unsuffixed(index);
        quote!(#visit(&raw mut (*__ubo_value).#ident, __ubo_at, &__ubo_slots[#index]);)
    }
}
