//! `#[derive(MatchesShader)]`. It describes the struct's own memory, and ubo-core compares that.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Member, Type};
use ubo_layout::is_padding;

use crate::attr::{Options, Place};
use crate::errors::Errors;
use crate::{expand, shader_options, valid, written};

const BESIDE_ANOTHER: &str = "`MatchesShader` checks a struct's own memory, and `UniformBlock`, \
    `StorageBlock` and `GlslStruct` pack it anew: keep one derive. Those three take `shader` too";

struct Field<'a> {
    member: Member,
    ty: &'a Type,
    /// The name that a member would have. A tuple struct's field has none.
    name: String,
    like: Option<Type>,
    span: Span,
}

pub fn derive(syntax: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let options = Options::new(&syntax.attrs, Place::Matching, &mut errors);
    let fields = fields(syntax, &mut errors);
    shader_options::check_struct(&options, &syntax.generics, &mut errors);

    let ident = &syntax.ident;
    let name = options.name.as_ref().map_or(ident.unraw().to_string(), |name| name.value());
    let (parameters, arguments, own_bounds) = syntax.generics.split_for_impl();
    let own_bounds = own_bounds.iter().flat_map(|bounds| &bounds.predicates);
    let is_generic = syntax.generics.params.len() > syntax.generics.lifetimes().count();
    let described = fields.iter().filter(|field| is_generic && !field.may_be_padding());
    let described = described.map(|field| field.like.as_ref().unwrap_or(field.ty));
    let target = quote!(#ident #arguments where #(#own_bounds,)* #(#described: __ubo::OwnBytes,)*);

    // After a mistake the description is that same error, so that nothing else fails for it.
    let description = errors.first().unwrap_or_else(|| {
        let previous = [None].into_iter().chain(fields.iter().map(Some));
        let each = fields.iter().zip(previous);
        let each = each.map(|(field, previous)| field.description(previous, syntax, &options));
        quote!(&__ubo::own_struct::<Self>(#name, &[#(#each),*]))
    });
    let mut checks = TokenStream::new();
    let mut refused = None;
    if !is_generic {
        let lifetimes = syntax.generics.lifetimes().map(|_| quote!('static));
        let ty = quote!(#ident<#(#lifetimes),*>);
        let bytes = quote!(<#ty as __ubo::OwnBytes>::__UBO_BYTES);
        refused = Some(quote!(<{ __UBO_IS_PACKED }>));
        checks.extend(quote! {
            const __UBO_IS_PACKED: __ubo::bool = __ubo::IsPacked::<#ty>::ANSWER;
            const _: () = { __ubo::require(!__UBO_IS_PACKED, #BESIDE_ANOTHER); let _ = #bytes; };
        });
        #[cfg(feature = "reader")]
        if errors.count() == 0 {
            let spans: Vec<Span> = fields.iter().map(|field| field.span).collect();
            checks.extend(crate::shader::compare_bytes(
                &name,
                &bytes,
                &spans,
                &options,
                &mut errors,
            ));
        }
    }
    let (krate, allow) = (options.krate(), expand::allow_deprecated(syntax));
    let (block_options, errors) = (block_options(&options), errors.into_tokens());
    quote! {
        #allow
        const _: () = {
            use #krate::__private::{self as __ubo, NotPacked as _, Opaque as _};

            #[automatically_derived]
            impl #parameters __ubo::OwnBytes for #target {
                const __UBO_BYTES: &'static __ubo::Type = #description;
            }

            #[automatically_derived]
            impl #parameters __ubo::Checked #refused for #target {
                const __UBO_SUBJECT: (&'static __ubo::Type, __ubo::Options) =
                    (<Self as __ubo::OwnBytes>::__UBO_BYTES, #block_options);
            }

            #checks
        };
        #errors
    }
}

fn fields<'a>(syntax: &'a DeriveInput, errors: &mut Errors) -> Vec<Field<'a>> {
    let fields = match &syntax.data {
        Data::Struct(data) if !data.fields.is_empty() => &data.fields,
        _ => {
            let cure =
                "remove the derive, and where this type is a field, add `#[ubo(like = ...)]`";
            errors.at(&syntax.ident, format!("`MatchesShader` needs a struct with fields: {cure}"));
            return Vec::new();
        }
    };
    if valid::repr(syntax, "C").or(valid::repr(syntax, "transparent")).is_none() {
        errors.at(&syntax.ident, "Rust may reorder this struct's fields: add `#[repr(C)]`");
    }
    let each = fields.iter().zip(fields.members()).map(|(field, member)| {
        let Options { name, like, .. } = Options::new(&field.attrs, Place::MatchingField, errors);
        if let Type::Slice(_) = field.ty {
            let cure = "end the struct before the run-time array, or give this one a length";
            errors.at(&field.ty, format!("a slice has no size to compare: {cure}"));
        }
        let own = field.ident.as_ref().map(|ident| ident.unraw().to_string());
        let name = name.map(|name| name.value()).or(own).unwrap_or_default();
        let span = field.ident.as_ref().map_or(field.ty.span(), Spanned::span);
        Field { member, ty: &field.ty, name, like, span }
    });
    each.collect()
}

impl Field<'_> {
    fn may_be_padding(&self) -> bool {
        is_padding(&self.name)
            || self.like.is_none() && (self.name.starts_with('_') || written::is_phantom(self.ty))
    }

    /// The type as it is written, if nothing else decides what the field holds.
    fn plain_type(&self) -> Option<String> {
        let is_plain = self.like.is_none() && !self.may_be_padding();
        is_plain.then(|| self.ty.to_token_stream().to_string())
    }

    fn description(
        &self,
        previous: Option<&Field>,
        syntax: &DeriveInput,
        options: &Options,
    ) -> TokenStream {
        let Field { member, ty, name, .. } = self;
        let description = match &self.like {
            _ if is_padding(name) => quote!(<__ubo::Probe<#ty> as __ubo::Opaque>::BYTES),
            Some(like) => quote_spanned!(self.span=> __ubo::like::<#ty, #like>()),
            None if self.may_be_padding() => quote!(__ubo::Probe::<#ty>::BYTES),
            None => quote_spanned!(ty.span()=> <#ty as __ubo::OwnBytes>::__UBO_BYTES),
        };
        // Beside the one real field of a transparent struct, the empty ones may be in any order.
        let offset = match valid::repr(syntax, "transparent") {
            Some(_) => quote!(0),
            None => quote!(__ubo::offset_of!(Self, #member)),
        };
        let rust_name = member.to_token_stream().to_string();
        let (rust_name, allow_inactive) =
            (rust_name.trim_start_matches("r#"), options.allow_inactive.is_some());
        let repeats_type =
            previous.and_then(Field::plain_type).is_some_and(|it| Some(it) == self.plain_type());
        let flags = quote!(#allow_inactive, #repeats_type);
        quote!(__ubo::own_field(#name, #rust_name, #description, #offset, #flags))
    }
}

/// What finds the struct's block at run time.
fn block_options(options: &Options) -> TokenStream {
    let Options { aliases, set, binding, allow_inactive, push_constant, .. } = options;
    let given = [
        (!aliases.is_empty()).then(|| quote!(aliases: &[#(#aliases),*],)),
        set.as_ref().map(|set| quote!(set: __ubo::Some(#set),)),
        binding.as_ref().map(|binding| quote!(binding: __ubo::Some(#binding),)),
        allow_inactive.as_ref().map(|_| quote!(allow_inactive: true,)),
        push_constant.as_ref().map(|_| quote!(kind: __ubo::BlockKind::PushConstant,)),
    ];
    quote!(__ubo::Options { #(#given)* ..__ubo::Options::DEFAULT })
}
