//! `#[derive(MatchesShader)]`, which checks a `repr(C)` struct's own memory against a shader.
//!
//! The derive packs nothing and compares nothing itself. It writes a constant that describes the
//! struct's memory: each field's type, its offset from `offset_of!`, and its name as hashed words.
//! If the struct names a shader, `shader/bytes.rs` adds a constant that has ubo-core compare the
//! two.
//!
//! This file writes the impls, `field.rs` reads and describes each field, and `types.rs` describes
//! the fields' types.

mod field;
mod types;

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Type};

use crate::attr::{KeyedValue, OptionSite, UboOptions};
use crate::errors::Errors;
use crate::once::Aliases;
use crate::written::is_generic_in;
use crate::{expand, shader_options};
use field::{MatchedField, fields};
use types::TypeConstants;

/// The error for a struct that has a packing derive too.
const BESIDE_ANOTHER: &str = "`MatchesShader` checks a struct's own memory, and `UniformBlock`, \
    `StorageBlock` and `GlslStruct` pack it anew: keep one derive. Those three take `shader` too";

pub fn derive(syntax: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let options = UboOptions::new(&syntax.attrs, OptionSite::Matching, &mut errors);
    let mut aliases = Aliases::default();
    let aliased: Vec<Option<Type>> = match &syntax.data {
        Data::Struct(data) => data.fields.iter().map(|it| aliases.apply(&it.ty, syntax)).collect(),
        _ => Vec::new(),
    };
    let fields = fields(syntax, &aliased, &mut errors);
    shader_options::check_struct(&options, &syntax.generics, &mut errors);
    if let (Some(offset), None) = (&options.offset, &options.push_constant) {
        let cure = "add `push_constant`, or remove it";
        errors.at(
            &offset.key,
            format!("`offset` says where a range of push constants starts: {cure}"),
        );
    }

    let ident = &syntax.ident;
    let rust_name = ident.unraw().to_string();
    let name = options.name.as_ref().map_or(rust_name.clone(), |name| name.value());
    let (parameters, arguments, own_bounds) = syntax.generics.split_for_impl();
    let own_bounds = own_bounds.iter().flat_map(|bounds| &bounds.predicates);

    // In a generic struct, each field's type that names a parameter has to describe itself.
    let is_generic = syntax.generics.params.len() > syntax.generics.lifetimes().count();
    let described = fields.iter().filter(|field| is_generic && !field.may_be_opaque());
    let described =
        described.map(MatchedField::described_type).filter(|ty| is_generic_in(ty, syntax));
    let target = quote!(#ident #arguments where #(#own_bounds,)* #(#described: __ubo::OwnBytes,)*);

    // After a mistake the description is that same error, so that nothing else fails for it.
    let description =
        errors.first().unwrap_or_else(|| description(syntax, &rust_name, &fields, &options));

    // Constants can check only a struct that has no type or const parameters.
    let mut checks = aliases.items;
    let mut refused = None;
    if !is_generic {
        let lifetimes = syntax.generics.lifetimes().map(|_| quote!('static));
        let ty = quote!(#ident<#(#lifetimes),*>);
        let bytes = quote!(<#ty as __ubo::OwnBytes>::__UBO_BYTES);
        // This argument keeps the impl of `Checked` from conflicting with a packing derive's.
        refused = Some(quote!(<{ __UBO_IS_PACKED }>));
        checks.extend(quote! {
            const __UBO_IS_PACKED: __ubo::bool = __ubo::IsPacked::<#ty>::ANSWER;
            const _: () = { __ubo::require(!__UBO_IS_PACKED, #BESIDE_ANOTHER); let _ = #bytes; };
        });
        #[cfg(feature = "reader")]
        if errors.count() == 0 {
            let spans: Vec<_> = fields.iter().map(|field| field.span).collect();
            checks.extend(crate::shader::compare_bytes(
                &name,
                &quote!(<#ty as __ubo::Checked #refused>::__UBO_SUBJECT.1),
                &bytes,
                &spans,
                &options,
                &mut errors,
            ));
            #[cfg(feature = "audit")]
            checks.extend(crate::register::matching_struct(
                ident,
                &name,
                &quote!(<#ty as __ubo::Checked #refused>::__UBO_SUBJECT),
                &options,
            ));
        }
    }

    let (krate, allow) = (options.krate(), expand::allow_deprecated(syntax));
    let (block_options, errors) = (block_options(&options), errors.into_tokens());
    quote! {
        #allow
        const _: () = {
            use #krate::__private::{self as __ubo, NotFlat as _, NotOwn as _, NotPacked as _};

            #[automatically_derived]
            impl #parameters __ubo::OwnBytes for #target {
                const __UBO_BYTES: &'static __ubo::Type = #description;
            }

            #[automatically_derived]
            impl #parameters __ubo::Checked #refused for #target {
                const __UBO_SUBJECT: (&'static __ubo::Type, __ubo::StructOptions) =
                    (<Self as __ubo::OwnBytes>::__UBO_BYTES, #block_options);
                const __UBO_NAME: &'static __ubo::str = #name;
            }

            #checks
        };
        #errors
    }
}

/// The expression that describes the struct's own memory.
fn description(
    syntax: &DeriveInput,
    rust_name: &str,
    fields: &[MatchedField],
    options: &UboOptions,
) -> TokenStream {
    let mut types = TypeConstants::default();
    let previous = [None].into_iter().chain(fields.iter().map(Some));
    let each: Vec<TokenStream> = fields
        .iter()
        .zip(previous)
        .map(|(field, previous)| field.description(previous, syntax, options, &mut types))
        .collect();
    let items = types.items;
    let pins = fields.iter().filter(|field| field.may_vary).map(MatchedField::pin);
    quote!({ #items #(#pins)* &__ubo::own_struct::<Self>(#rust_name, &[#(#each),*]) })
}

/// The expression for the struct's `StructOptions`, which find and check its block at run time.
fn block_options(options: &UboOptions) -> TokenStream {
    let UboOptions { aliases, set, binding, allow_inactive, push_constant, offset, .. } = options;
    let backends = options.backends as usize;
    let given = [
        (!aliases.is_empty()).then(|| quote!(aliases: &[#(#aliases),*],)),
        set.as_ref().map(|set| quote!(set: __ubo::Some(#set),)),
        binding.as_ref().map(|binding| quote!(binding: __ubo::Some(#binding),)),
        allow_inactive.as_ref().map(|_| quote!(allow_inactive: true,)),
        push_constant.as_ref().map(|_| quote!(kind: __ubo::BlockKind::PushConstant,)),
        offset.as_ref().map(|KeyedValue { value, .. }| quote!(offset: __ubo::Some(#value),)),
        (backends > 0).then(|| quote!(backends: __ubo::Backends::ALL[#backends],)),
    ];
    quote!(__ubo::StructOptions { #(#given)* ..__ubo::StructOptions::DEFAULT })
}
