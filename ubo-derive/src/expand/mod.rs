//! Writes the impls for a struct that ubo packs.
//!
//! The impls do two things: they describe the struct in a constant, and they visit its fields in
//! one method. ubo-core works out every offset from the description, and does all packing through
//! the visit. Everything goes inside one `const _`, where `__ubo` names ubo-core's `__private`.
//!
//! | file | what it writes |
//! | --- | --- |
//! | `marker.rs` | For each field, the type that says how to pack it. |
//! | `description.rs` | The description, and the constants that check it. |
//! | `visit.rs` | The method that visits the fields. |
//! | `generics.rs` | Bounds, and the struct at other lifetimes. |
//! | `methods.rs` | Inherent methods, such as `to_std140`. |
//! | `conversions.rs` | The impls for `with`. |
//! | `one_derive.rs` | The error for two packing derives on one struct. |
//!
//! The time of a user's rebuild grows with the number of tokens here, so the output is kept short.
//! It allows no lint unless the struct itself needs that, since an `allow` breaks under a `forbid`.

mod conversions;
mod description;
mod generics;
mod marker;
mod methods;
mod one_derive;
mod visit;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use ubo_layout::Qualifier;

use crate::ast::{DeriveKind, PackedStruct};

pub use generics::allow_deprecated;
use marker::Marker;
pub use marker::arrays;

/// What `#[ubo(shader = "...")]` and the feature `audit` add to the impls.
#[derive(Default)]
pub struct ShaderChecks {
    /// Items, most of them constants that `cargo check` evaluates.
    pub items: TokenStream,
    /// Statements that are evaluated only where constant offsets are used.
    pub on_constant_use: TokenStream,
}

/// The impls for a struct that has no mistake in its options.
pub fn derive(input: &PackedStruct, checks: ShaderChecks) -> TokenStream {
    let expander = Expander::new(input);
    expander.impls(expander.destructuring(), expander.array_methods(), checks)
}

/// What the pieces of the output are written from.
pub struct Expander<'a> {
    input: &'a PackedStruct<'a>,
    /// The marker of each field in the block.
    markers: Vec<Marker>,
    /// The path of ubo-core.
    krate: TokenStream,
    /// The struct's own marker, which says whether it can be a member of another block.
    own: TokenStream,
    /// The const argument that keeps these impls from conflicting with those of another derive on
    /// the struct. See `one_derive.rs`.
    refused: Option<TokenStream>,
}

impl<'a> Expander<'a> {
    pub fn new(input: &'a PackedStruct<'a>) -> Expander<'a> {
        let markers = (0..input.fields.len()).map(|index| Marker::new(input, index)).collect();
        let may_be_refused = input.derive != DeriveKind::Uniform && input.parameters().is_empty();
        let refused = may_be_refused.then(|| quote!(<{ __UBO_IS_TAKEN }>));
        let own = if input.can_be_member() {
            quote!(__ubo::Natural #refused)
        } else {
            quote!(__ubo::BlockOnly #refused)
        };
        Expander { input, markers, krate: input.options.krate(), own, refused }
    }

    /// All of the output. `fallback.rs` calls this too, with no `destructuring` and its own
    /// `array_methods`.
    pub fn impls(
        &self,
        destructuring: TokenStream,
        array_methods: TokenStream,
        checks: ShaderChecks,
    ) -> TokenStream {
        let Expander { input, krate, own, refused, .. } = self;
        let ident = &input.syntax.ident;
        let bounds = self.where_clause();
        let (parameters, arguments, _) = input.syntax.generics.split_for_impl();
        let one_derive = self.one_derive();
        let (only_derive, if_only_derive) = (one_derive.check, one_derive.bound);
        let sign = one_derive.sign;
        let target = quote!(#ident #arguments #bounds);
        let traits = match (input.derive, input.layout) {
            (DeriveKind::Struct, _) => &[][..],
            (DeriveKind::Storage, _) => &["StorageBlock"],
            (DeriveKind::Uniform, _) if input.is_std140() => &["UniformBlock", "Std140"],
            (DeriveKind::Uniform, _) => &["UniformBlock"],
        };
        let traits = traits.iter().map(|name| Ident::new(name, Span::call_site()));

        let description = self.description();
        let members = self.members(destructuring);
        let at_any_lifetime = self.at_any_lifetime();
        let derived_block = (input.derive != DeriveKind::Struct).then(|| self.derived_block());
        let options = self.block_options(&checks.on_constant_use);
        let marker_methods = self.marker_methods();
        let conversions = self.conversions();
        let named_fields = self.named_fields(&target);
        let eager_checks = self.eager_checks();
        let allow = allow_deprecated(input.syntax);
        let ShaderChecks { items, .. } = checks;

        quote! {
            #allow
            const _: () = {
                use #krate::__private as __ubo;

                #[automatically_derived]
                unsafe impl #parameters __ubo::Pack<#own> for #target {
                    const __UBO_TYPE: &'static __ubo::Type = #description;
                    #members
                }

                #[automatically_derived]
                unsafe impl #parameters __ubo::Derived #refused for #target {
                    type __UboAs = #own;
                    #at_any_lifetime
                    #options
                }

                #derived_block
                #(#[automatically_derived] impl #parameters #krate::#traits for #target {})*

                impl #parameters #target #if_only_derive {
                    #sign
                    #array_methods
                    #marker_methods
                }

                #conversions
                #named_fields
                #only_derive
                #eager_checks
                #items
            };
        }
    }

    /// The constants of the trait `Derived` that hold the block's options. They are left out where
    /// the trait's defaults serve. `on_constant_use` goes into a constant that is evaluated only by
    /// code which relies on constant offsets.
    fn block_options(&self, on_constant_use: &TokenStream) -> TokenStream {
        fn optional(value: Option<impl ToTokens>) -> TokenStream {
            value.map_or_else(|| quote!(__ubo::None), |value| quote!(__ubo::Some(#value)))
        }
        let PackedStruct { derive, layout, ref options, .. } = *self.input;
        if derive == DeriveKind::Struct || derive == DeriveKind::Uniform && options.keys.is_empty()
        {
            return TokenStream::new();
        }

        let kind = match derive {
            DeriveKind::Storage => quote!(Storage),
            _ if self.input.is_push_constant() => quote!(PushConstant),
            _ => quote!(Uniform),
        };
        let layout = layout as usize;
        let instance = optional(options.instance.as_ref());
        let aliases = &options.aliases;
        let set = optional(options.set.as_ref());
        let binding = optional(options.binding.as_ref());
        let allow_inactive = self.input.allows_inactive();
        let backends = options.backends as usize;
        let states_layout = self.input.states_layout();
        let refusal = options.why_not_constant.iter();
        quote! {
            const __UBO_OPTIONS: __ubo::StructOptions = __ubo::StructOptions {
                kind: __ubo::BlockKind::#kind,
                layout: __ubo::Qualifier::ALL[#layout],
                instance: #instance,
                aliases: &[#(#aliases),*],
                set: #set,
                binding: #binding,
                allow_inactive: #allow_inactive,
                offset: __ubo::None,
                backends: __ubo::Backends::ALL[#backends],
            };
            const __UBO_STATES_LAYOUT: __ubo::bool = #states_layout;
            const __UBO_FITS: () = { #(__ubo::require(false, #refusal);)* #on_constant_use };
        }
    }

    /// Gives a name to the type and the marker of each field whose tokens may vary (see `once.rs`),
    /// as the associated types of a trait. An alias would not do, since the tokens may use `Self`
    /// and the struct's parameters. The trait is private, since the types may be.
    fn named_fields(&self, target: &TokenStream) -> TokenStream {
        let (parameters, ..) = self.input.syntax.generics.split_for_impl();
        let each = self.markers.iter().enumerate().filter_map(|(index, marker)| {
            let declaration = marker.declaration.as_ref()?;
            Some(quote!(impl #parameters __UboField<#index> for #target { #declaration }))
        });
        let impls: TokenStream = each.collect();
        if impls.is_empty() {
            return impls;
        }
        quote!(trait __UboField<const INDEX: __ubo::usize> { type Type; type As; } #impls)
    }
}

/// The struct's type for use outside its impls, with `'static` for each lifetime. The struct must
/// have no type or const parameters.
pub fn concrete_type(input: &PackedStruct) -> TokenStream {
    let ident = &input.syntax.ident;
    let lifetimes = input.syntax.generics.lifetimes().map(|_| quote!('static));
    quote!(#ident<#(#lifetimes),*>)
}

/// An expression for the struct's layout `Rules`. A `shared` block is checked with std140's.
pub fn rules(input: &PackedStruct) -> TokenStream {
    let ty = rules_type(input);
    quote!(<#ty as __ubo::ConstantRules>::RULES)
}

/// The type by which ubo-core's generic code knows the struct's layout rules.
fn rules_type(input: &PackedStruct) -> TokenStream {
    match input.layout {
        Qualifier::Std430 => quote!(__ubo::Std430Rules),
        Qualifier::Scalar => quote!(__ubo::ScalarRules),
        Qualifier::Wgsl => quote!(__ubo::WgslRules),
        Qualifier::Std140 | Qualifier::Shared | Qualifier::Packed => quote!(__ubo::Std140Rules),
    }
}
