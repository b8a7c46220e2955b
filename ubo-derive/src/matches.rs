//! `#[derive(MatchesShader)]`. It describes the struct's own memory, and ubo-core compares that.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Member, Type};
use ubo_layout::{OwnField, PaddingSign};

use crate::attr::{Given, Options, Place};
use crate::errors::Errors;
use crate::once::{Aliases, may_vary};
use crate::own_types::{Types, is_scalar, own_bytes};
use crate::written::{self, is_generic_in};
use crate::{expand, shader_options, valid};

const BESIDE_ANOTHER: &str = "`MatchesShader` checks a struct's own memory, and `UniformBlock`, \
    `StorageBlock` and `GlslStruct` pack it anew: keep one derive. Those three take `shader` too";

struct Field<'a> {
    member: Member,
    /// With a name for each part that may vary. See `once.rs`.
    ty: &'a Type,
    /// Whether the struct's own copy of the type could differ from `ty`.
    may_vary: bool,
    /// The name that a member would have. A tuple struct's field has none.
    name: String,
    is_named_like_padding: bool,
    options: Options,
    span: Span,
}

pub fn derive(syntax: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let options = Options::new(&syntax.attrs, Place::Matching, &mut errors);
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
    let is_generic = syntax.generics.params.len() > syntax.generics.lifetimes().count();
    let described = fields.iter().filter(|field| is_generic && !field.may_be_opaque());
    let described = described.map(Field::described_type).filter(|ty| is_generic_in(ty, syntax));
    let target = quote!(#ident #arguments where #(#own_bounds,)* #(#described: __ubo::OwnBytes,)*);

    // After a mistake the description is that same error, so that nothing else fails for it.
    let description = errors.first().unwrap_or_else(|| {
        let mut types = Types::default();
        let previous = [None].into_iter().chain(fields.iter().map(Some));
        let each = fields.iter().zip(previous);
        let each =
            each.map(|(field, previous)| field.description(previous, syntax, &options, &mut types));
        let each: Vec<TokenStream> = each.collect();
        let items = types.items;
        let pins = fields.iter().filter(|field| field.may_vary).map(Field::pin);
        quote!({ #items #(#pins)* &__ubo::own_struct::<Self>(#rust_name, &[#(#each),*]) })
    });
    let mut checks = aliases.items;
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

/// `aliased` has a type for each field whose own may vary.
fn fields<'a>(
    syntax: &'a DeriveInput,
    aliased: &'a [Option<Type>],
    errors: &mut Errors,
) -> Vec<Field<'a>> {
    let fields = match &syntax.data {
        Data::Struct(data) if !data.fields.is_empty() => &data.fields,
        _ => {
            let cure =
                "remove the derive, and where this type is a field, add `#[ubo(like = ...)]`";
            errors.at(&syntax.ident, format!("`MatchesShader` needs a struct with fields: {cure}"));
            return Vec::new();
        }
    };
    let has_order = valid::repr(syntax, "C").or(valid::repr(syntax, "transparent")).is_some();
    if !has_order && fields.len() > 1 {
        errors.at(&syntax.ident, "Rust may reorder this struct's fields: add `#[repr(C)]`");
    }
    let each =
        fields.iter().zip(fields.members()).zip(aliased).map(|((field, member), aliased)| {
            let options = Options::new(&field.attrs, Place::MatchingField, errors);
            if let Type::Slice(_) = field.ty {
                let cure = "end the struct before the run-time array, or give this one a length";
                errors.at(&field.ty, format!("a slice has no size to compare: {cure}"));
            }
            let own = field.ident.as_ref().map(|ident| ident.unraw().to_string());
            let name = options.name.as_ref().map(|name| name.value()).or(own).unwrap_or_default();
            let span = field.ident.as_ref().map_or(field.ty.span(), Spanned::span);
            let is_named_like_padding = PaddingSign::of(&name) != PaddingSign::None;
            let (ty, may_vary) = (aliased.as_ref().unwrap_or(&field.ty), aliased.is_some());
            Field { member, ty, may_vary, name, is_named_like_padding, options, span }
        });
    each.collect()
}

impl Field<'_> {
    /// A closure that gives the field's address, and so has the field's true type.
    fn address(&self) -> TokenStream {
        let member = &self.member;
        quote_spanned!(self.span=> |__ubo_value: &Self| &raw const __ubo_value.#member)
    }

    /// A statement that compiles only if the struct's field has the type that is described.
    fn pin(&self) -> TokenStream {
        let (ty, address) = (self.ty, self.address());
        quote_spanned!(self.span=> let _: fn(&Self) -> *const #ty = #address;)
    }

    /// Whether the field may have a type whose scalars cannot be seen.
    fn may_be_opaque(&self) -> bool {
        let may_hold_nothing = self.is_named_like_padding || written::is_phantom(self.ty);
        self.options.unchecked.is_some() || self.options.like.is_none() && may_hold_nothing
    }

    fn described_type(&self) -> &Type {
        self.options.like.as_ref().unwrap_or(self.ty)
    }

    /// The type as it is written, if nothing else decides what the field holds.
    fn plain_type(&self) -> Option<String> {
        // Only a struct's repeats are skipped, and to spell a type is slow.
        let is_path = matches!(written::bare(self.ty), Type::Path(_)) && !is_scalar(self.ty);
        let is_plain = is_path && self.options.keys.is_empty() && !self.may_be_opaque();
        is_plain.then(|| self.ty.to_token_stream().to_string())
    }

    fn description(
        &self,
        previous: Option<&Field>,
        syntax: &DeriveInput,
        options: &Options,
        types: &mut Types,
    ) -> TokenStream {
        let Field { member, ty, name, .. } = self;
        let description = match &self.options.like {
            _ if self.options.unchecked.is_some() => quote!(__ubo::opaque::<#ty>()),
            Some(like) => quote_spanned!(self.span=> __ubo::like::<#ty, #like>()),
            // No alias could be made for this type, so it is not spelled again.
            None if may_vary(ty) && !self.may_be_opaque() => {
                let address = self.address();
                quote!(__ubo::own_bytes_at(#address))
            }
            None if is_scalar(written::levels(ty).1) => own_bytes(ty),
            None if self.may_be_opaque() => {
                quote!(__ubo::or_opaque::<#ty>(__ubo::Probe::<#ty>::OWN))
            }
            None if is_generic_in(ty, syntax) => own_bytes(ty),
            None => types.description(ty),
        };
        // Beside the one real field of a transparent struct, the empty ones may be in any order.
        let offset = match valid::repr(syntax, "transparent") {
            Some(_) => quote!(0),
            None => quote!(__ubo::offset_of!(Self, #member)),
        };
        let rust_name = member.to_token_stream().to_string();
        let rust_name = rust_name.trim_start_matches("r#");
        let repeats_type =
            previous.and_then(Field::plain_type).is_some_and(|it| Some(it) == self.plain_type());
        let flags = [
            (self.is_named_like_padding, OwnField::NAMED_LIKE_PADDING),
            (self.options.unchecked.is_some(), OwnField::UNCHECKED),
            (self.options.allow_inactive.is_some(), OwnField::ALLOWS_INACTIVE),
            (options.allow_inactive.is_some(), OwnField::STRUCT_ALLOWS_INACTIVE),
            (repeats_type, OwnField::REPEATS_TYPE),
        ];
        let flags: u8 = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).sum();
        let (spelling, words) = (ubo_layout::spelling(name), ubo_layout::words(name));
        let words = Literal::byte_string(&ubo_layout::number_table(&words));
        // An array is aligned as its elements are, and each length costs rustc a constant.
        let mut aligned_as = *ty;
        while let Type::Array(array) = written::bare(aligned_as) {
            aligned_as = &array.elem;
        }
        let own = quote!(&__ubo::OwnField::of::<#aligned_as>(#spelling, #words, #flags));
        quote!(__ubo::own_field(#rust_name, #description, #offset, #own))
    }
}

/// What finds the struct's block at run time.
fn block_options(options: &Options) -> TokenStream {
    let Options { aliases, set, binding, allow_inactive, push_constant, offset, .. } = options;
    let backends = options.backends as usize;
    let given = [
        (!aliases.is_empty()).then(|| quote!(aliases: &[#(#aliases),*],)),
        set.as_ref().map(|set| quote!(set: __ubo::Some(#set),)),
        binding.as_ref().map(|binding| quote!(binding: __ubo::Some(#binding),)),
        allow_inactive.as_ref().map(|_| quote!(allow_inactive: true,)),
        push_constant.as_ref().map(|_| quote!(kind: __ubo::BlockKind::PushConstant,)),
        offset.as_ref().map(|Given { value, .. }| quote!(offset: __ubo::Some(#value),)),
        (backends > 0).then(|| quote!(backends: __ubo::Backends::ALL[#backends],)),
    ];
    quote!(__ubo::StructOptions { #(#given)* ..__ubo::StructOptions::DEFAULT })
}
