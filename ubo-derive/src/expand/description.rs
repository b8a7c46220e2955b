//! The constant that describes a struct, and the checks that read it.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use ubo_layout::Qualifier;

use super::{Expander, concrete_type, rules};
use crate::ast::Role;
use crate::attr::Given;
use crate::names;

impl Expander<'_> {
    pub(super) fn description(&self) -> TokenStream {
        let input = self.input;
        let members = input.fields.iter().zip(&self.markers).map(|(field, marker)| {
            let ident = field.ident;
            let rust_name = &field.rust_name;
            let name = &field.name;
            let ty = marker.description();
            let mut member = quote_spanned!(ident.span()=> __ubo::Member::new(#rust_name, #ty, __ubo::offset_of!(Self, #ident)));
            member.extend((name != rust_name).then(|| quote!(.rename(#name))));
            let [offset, align] = [&field.options.offset, &field.options.align].map(|given| given.as_ref().map(|given| given.value));
            member.extend(placement(field.row_major, offset, align));
            member.extend(field.options.size.as_ref().map(|Given { value, .. }| quote!(.size(#value))));
            if let (Some(len_of), Some(index)) = (&field.options.len_of, input.list_of(field)) {
                let list = self.markers[index].description();
                member.extend(quote_spanned!(len_of.value.span()=> .len_of(#index, #list)));
            }
            member
        });
        let name = &input.name;
        let keys = self.keys();
        let origin = self.origin();
        let constructor = if input.role == Role::Struct || input.layout == Qualifier::Wgsl {
            quote!(structure)
        } else {
            quote!(block)
        };
        let push_constant = input.is_push_constant().then(|| quote!(.push_constant()));
        let description = quote! {
            &__ubo::Type::#constructor(#name, const { &[#(#members),*] }, #keys, __ubo::Origin::#origin, __ubo::memory_of::<Self>()) #push_constant
        };
        // Only here can a generic struct's offsets be checked, once its parameters are known.
        let checks = self.offset_checks(&quote!(__ubo_type), &quote!(&__ubo_ends));
        if checks.is_empty() || input.parameters().is_empty() {
            return description;
        }
        let ends = self.ends(&quote!(__ubo_type));
        quote!({ let __ubo_type = const { #description }; let __ubo_ends = #ends; #(#checks;)* __ubo_type })
    }

    /// See `Kind::Struct` in ubo-core.
    fn keys(&self) -> Literal {
        let mut keys: Vec<(u64, u32)> =
            self.input.fields.iter().map(|field| names::key(&field.rust_name)).zip(0..).collect();
        keys.sort_unstable();
        let mut bytes = Vec::new();
        for (key, index) in keys {
            bytes.extend(key.to_le_bytes());
            bytes.extend(index.to_le_bytes());
        }
        Literal::byte_string(&bytes)
    }

    fn origin(&self) -> TokenStream {
        let input = self.input;
        if input.options.write_only.is_none() {
            return if input.skipped.is_empty() { quote!(Direct) } else { quote!(WithSkipped) };
        }
        // Errors name the field that most likely needs the option.
        let one_way = input
            .fields
            .iter()
            .filter(|field| field.options.via.is_some() || field.options.max.is_some());
        let name = one_way
            .chain(&input.skipped)
            .chain(&input.fields)
            .next()
            .map_or("", |field| &field.rust_name);
        quote!(WriteOnly(#name))
    }

    fn ends(&self, description: &TokenStream) -> TokenStream {
        let count = self.input.fields.len();
        let rules = rules(self.input);
        match self.input.layout {
            Qualifier::Wgsl => quote!(__ubo::wgsl_offsets::<#count>(#description)),
            _ => quote!(__ubo::ends::<#count>(#description, #rules)),
        }
    }

    fn offset_checks(&self, description: &TokenStream, ends: &TokenStream) -> Vec<TokenStream> {
        let checks = self.input.fields.iter().enumerate().filter_map(|(index, field)| {
            if self.input.layout == Qualifier::Wgsl {
                let is_uniform = self.input.kind() == ubo_layout::BlockKind::Uniform && !self.input.options.lifts_uniform_constraints;
                return Some(quote_spanned!(field.ident.span()=> __ubo::check_wgsl_member(#description, #ends, #index, #is_uniform)));
            }
            let key = &field.options.offset.as_ref()?.key;
            let rules = rules(self.input);
            Some(quote_spanned!(key.span()=> __ubo::check_offset(#description, #ends, #index, #rules)))
        });
        checks.collect()
    }

    /// One constant for each check, so that each failure is its own error under `cargo check`.
    pub(super) fn eager_checks(&self) -> TokenStream {
        if !self.input.parameters().is_empty() {
            return TokenStream::new();
        }
        let ty = concrete_type(self.input);
        let description = quote!(__ubo::type_of::<#ty>());
        // The signature of `to_std140` evaluates the description already.
        let mut items = if self.input.role == Role::Uniform {
            quote!()
        } else {
            quote!(const _: &__ubo::Type = #description;)
        };
        let checks = self.offset_checks(&description, &quote!(__UBO_ENDS));
        if !checks.is_empty() {
            let ends = self.ends(&description);
            items.extend(
                quote!(const __UBO_ENDS: &[__ubo::usize] = &#ends; #(const _: () = #checks;)*),
            );
        }
        items
    }
}

/// The calls on a `Member` that say where and how it is stored.
fn placement(
    row_major: Option<bool>,
    offset: Option<usize>,
    align: Option<usize>,
) -> impl Iterator<Item = TokenStream> {
    let row_major = row_major.map(|row_major| quote!(.row_major(#row_major)));
    [
        row_major,
        offset.map(|offset| quote!(.offset(#offset))),
        align.map(|align| quote!(.align(#align))),
    ]
    .into_iter()
    .flatten()
}
