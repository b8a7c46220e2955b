//! `#[derive(AsGlsl)]`, which lets a newtype or an enum without fields be a member of blocks.
//!
//! The output is one impl of ubo-core's trait `AsGlsl`. It names the type that is packed in this
//! one's stead, and converts to it and back. For a newtype that is its field's type, and for an
//! enum it is `u32` or `i32`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DataEnum, DeriveInput, Fields, Type};

use crate::attr::{OptionSite, UboOptions};
use crate::errors::Errors;
use crate::expand::{allow_deprecated, arrays};
use crate::{valid, written};

/// The pieces of the impl.
struct Conversion {
    /// The type that is packed.
    repr: TokenStream,
    /// The body of the method `to_glsl`.
    to_glsl: TokenStream,
    /// The body of the method `from_glsl`, whose argument is `__ubo_repr`.
    from_glsl: TokenStream,
    /// What the impl adds to the type's own `where` clause.
    bounds: TokenStream,
    /// Constants that fail if an enum's discriminant does not fit.
    checks: TokenStream,
}

pub fn derive(syntax: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let krate = UboOptions::new(&syntax.attrs, OptionSite::Converted, &mut errors).krate();
    let conversion = match &syntax.data {
        Data::Struct(data)
            if data.fields.iter().filter(|field| !written::is_phantom(&field.ty)).count() == 1 =>
        {
            newtype(syntax, &data.fields, &krate, &mut errors)
        }
        Data::Enum(data) => enumeration(syntax, data, &mut errors),
        Data::Struct(_) | Data::Union(_) => {
            let message = "`AsGlsl` is derived for a struct with one field, or an enum: derive \
                 `GlslStruct` for several named fields, or implement `AsGlsl` by hand";
            errors.at(&syntax.ident, message);
            None
        }
    };

    // After a mistake there is still an impl, so that uses of the type add no errors.
    let Conversion { repr, to_glsl, from_glsl, bounds, checks } =
        conversion.unwrap_or_else(|| Conversion {
            repr: quote!(__ubo::u32),
            to_glsl: quote!(0),
            from_glsl: quote!(__ubo::None),
            bounds: quote!(),
            checks: quote!(),
        });

    let ident = &syntax.ident;
    let allow = allow_deprecated(syntax);
    let errors = errors.into_tokens();
    let (parameters, arguments, _) = syntax.generics.split_for_impl();
    let own_bounds = syntax.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    quote! {
        #allow
        const _: () = {
            use #krate::__private as __ubo;

            #[automatically_derived]
            impl #parameters #krate::AsGlsl for #ident #arguments where #(#own_bounds,)* #bounds {
                type Repr = #repr;

                #[inline]
                fn to_glsl(&self) -> #repr { #to_glsl }

                #[inline]
                fn from_glsl(__ubo_repr: #repr) -> __ubo::Option<Self> { #from_glsl }
            }
            #checks
        };
        #errors
    }
}

/// The conversion for a struct with one field, beside any number of `PhantomData`s.
fn newtype(
    syntax: &DeriveInput,
    fields: &Fields,
    krate: &TokenStream,
    errors: &mut Errors,
) -> Option<Conversion> {
    let (phantoms, own): (Vec<_>, Vec<_>) =
        fields.iter().zip(fields.members()).partition(|(field, _)| written::is_phantom(&field.ty));
    let (field, member) = own.first()?;
    for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("ubo")) {
        let message = "a newtype's field takes no options: for an array that is no vector, make \
             its type a `GlslArray`; for anything else, implement `AsGlsl` by hand";
        errors.at(attribute, message);
    }

    let ty = &field.ty;
    let clone = quote_spanned!(ty.span()=> <#ty as __ubo::Clone>::clone(&self.#member));
    // As in a block, a length that is no literal makes an array and not a vector. The field's type
    // alone cannot say so, so it is then wrapped in a type that does.
    let levels = written::array_levels(&written::levels(ty).0);
    let (repr, to_glsl, unwrap) = match (levels, written::bare(ty)) {
        (0, _) => (quote!(#ty), clone, quote!()),
        (1, Type::Array(syn::TypeArray { elem, len, .. })) => (
            quote!(#krate::GlslArray<#elem, { #len }>),
            quote!(#krate::GlslArray(#clone)),
            quote!(.0),
        ),
        _ => {
            let marker = arrays(levels, quote!(__ubo::Natural));
            (
                quote!(__ubo::Marked<#ty, #marker>),
                quote!(__ubo::Marked(#clone, __ubo::PhantomData)),
                quote!(.0),
            )
        }
    };

    let parameters: Vec<&Ident> =
        syntax.generics.type_params().map(|parameter| &parameter.ident).collect();
    let bounds = written::mentions(ty, &parameters)
        .then(|| quote!(#ty: __ubo::Clone, #repr: #krate::GlslType));
    let phantoms = phantoms.iter().map(|(_, member)| member);
    let from_glsl = quote! {
        __ubo::Some(Self { #member: __ubo_repr #unwrap, #(#phantoms: __ubo::PhantomData),* })
    };
    Some(Conversion {
        repr,
        to_glsl,
        from_glsl,
        bounds: bounds.unwrap_or_default(),
        checks: quote!(),
    })
}

/// The conversion for an enum, or `None` after an error.
fn enumeration(syntax: &DeriveInput, data: &DataEnum, errors: &mut Errors) -> Option<Conversion> {
    if let Some(variant) =
        data.variants.iter().find(|variant| !matches!(variant.fields, Fields::Unit))
    {
        let message = "an enum is packed as a number, which has no room for fields: remove them, \
                       or implement `AsGlsl` by hand";
        errors.at(&variant.fields, message);
        return None;
    }
    if data.variants.is_empty() {
        errors.at(&syntax.ident, "this enum has no value to pack: add a variant");
        return None;
    }

    let repr = Ident::new(
        if valid::repr(syntax, "i32").is_some() { "i32" } else { "u32" },
        Span::call_site(),
    );
    let ident = &syntax.ident;
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    // Under `repr(i32)` the compiler itself refuses a discriminant that does not fit.
    let checks = variants.iter().filter(|_| repr == "u32").map(|variant| {
        let message = format!(
            "`{variant}` does not fit a `uint`: give it a value that does, or add \
             `#[repr(i32)]` for negative ones"
        );
        let fits = quote!((#ident::#variant as __ubo::i128) >> 32 == 0);
        quote_spanned!(variant.span()=> const _: () = __ubo::require(#fits, #message);)
    });
    Some(Conversion {
        repr: quote!(__ubo::#repr),
        to_glsl: quote!(match self { #(Self::#variants => Self::#variants as __ubo::#repr,)* }),
        from_glsl: quote! {
            #(if __ubo_repr == Self::#variants as __ubo::#repr {
                return __ubo::Some(Self::#variants);
            })*
            __ubo::None
        },
        bounds: quote!(),
        checks: checks.collect(),
    })
}
