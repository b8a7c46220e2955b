//! Writes the impls. They describe and visit; ubo-core does the rest.
//!
//! The time of a user's rebuild grows with the number of tokens here, so each is counted. The
//! output allows no lint unless the struct itself needs that, since an `allow` breaks under a
//! `forbid`.

mod description;
mod generics;
mod marker;
mod visit;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use ubo_layout::Qualifier;

use crate::ast::{Input, Role};
use crate::{names, written};

pub use generics::allow_deprecated;
use marker::Marker;
pub use marker::arrays;

/// What `#[ubo(shader = "...")]` adds.
#[derive(Default)]
pub struct ShaderChecks {
    /// Constants that are evaluated under `cargo check`.
    pub items: TokenStream,
    /// Statements that are evaluated only where constant offsets are used.
    pub on_constant_use: TokenStream,
}

pub fn derive(input: &Input, checks: ShaderChecks) -> TokenStream {
    let expander = Expander::new(input);
    expander.impls(expander.destructuring(), expander.array_methods(), checks)
}

pub struct Expander<'a> {
    input: &'a Input<'a>,
    /// One for each field in the block.
    markers: Vec<Marker>,
    krate: TokenStream,
    /// The struct's own marker.
    own: TokenStream,
    /// The argument that sets the impls apart if another derive is on the struct.
    refused: Option<TokenStream>,
}

impl<'a> Expander<'a> {
    pub fn new(input: &'a Input<'a>) -> Expander<'a> {
        let markers = (0..input.fields.len()).map(|index| Marker::new(input, index)).collect();
        let may_be_refused = input.role != Role::Uniform && input.parameters().is_empty();
        let refused = may_be_refused.then(|| quote!(<{ __UBO_IS_TAKEN }>));
        let own = if input.can_be_member() {
            quote!(__ubo::Natural #refused)
        } else {
            quote!(__ubo::BlockOnly #refused)
        };
        Expander { input, markers, krate: input.options.krate(), own, refused }
    }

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
        let (only_derive, if_only_derive, sign) = self.one_derive();
        let target = quote!(#ident #arguments #bounds);
        let traits = match (input.role, input.layout) {
            (Role::Struct, _) => &[][..],
            (Role::Storage, _) => &["StorageBlock"],
            (Role::Uniform, _) if input.is_std140() => &["UniformBlock", "Std140"],
            (Role::Uniform, _) => &["UniformBlock"],
        };
        let traits = traits.iter().map(|name| Ident::new(name, Span::call_site()));
        let description = self.description();
        let members = self.members(destructuring);
        let relent = self.at_any_lifetime();
        let derived_block = (input.role != Role::Struct).then(|| self.derived_block());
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
                    #relent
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

    /// See `check/derives.rs` in ubo-core. Gives the check that no earlier derive is on the struct,
    /// the same as a bound, and the constant that later derives look for.
    fn one_derive(&self) -> (TokenStream, TokenStream, TokenStream) {
        let ty = concrete_type(self.input);
        let (is_taken, sign) = match self.input.role {
            _ if !self.input.parameters().is_empty() => return Default::default(),
            Role::Uniform => {
                return (
                    quote!(),
                    quote!(),
                    quote!(
                        const __UBO_IS_UNIFORM: __ubo::bool = true;
                    ),
                );
            }
            Role::Storage => (
                quote!(<#ty>::__UBO_IS_UNIFORM),
                quote!(
                    const __UBO_IS_STORAGE: __ubo::bool = true;
                ),
            ),
            Role::Struct => (quote!(<#ty>::__UBO_IS_UNIFORM || <#ty>::__UBO_IS_STORAGE), quote!()),
        };
        let check = quote! {
            use __ubo::NoDerive as _;
            const __UBO_IS_TAKEN: __ubo::bool = #is_taken;
            const _: &dyn __ubo::Free<#ty> = &__ubo::Derives::<{ __UBO_IS_TAKEN }>;
        };
        // `for<'_>` keeps a bound that does not hold from being an error of its own.
        (check, quote!(for<'__ubo> __ubo::Derives<{ __UBO_IS_TAKEN }>: __ubo::Free<#ty>), sign)
    }

    fn block_options(&self, on_constant_use: &TokenStream) -> TokenStream {
        fn optional(value: Option<impl ToTokens>) -> TokenStream {
            value.map_or_else(|| quote!(__ubo::None), |value| quote!(__ubo::Some(#value)))
        }
        let Input { role, layout, ref options, .. } = *self.input;
        if role == Role::Struct || role == Role::Uniform && options.keys.is_empty() {
            return TokenStream::new();
        }
        let kind = match role {
            Role::Storage => quote!(Storage),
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

    /// `to_fixed` and `to_std140`, which return the type `__UboBytes`. A call that must not build
    /// fails on a bound, which names the cure. `for<'_>` keeps the bound from failing here.
    fn array_methods(&self) -> TokenStream {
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
            let fits = (!input.states_layout())
                .then(|| quote!(__ubo::Fits<{ __ubo::layouts_agree(#description) }> +));
            let is_sized = (input.role == Role::Storage).then(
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
        } else if input.role == Role::Uniform {
            methods.extend(quote! {
                #[doc(hidden)]
                pub fn to_std140(&self) -> __UboBytes where for<'__ubo> Self: #krate::Std140 {
                    ::core::unreachable!()
                }
            });
        }
        methods
    }

    fn has_array_methods(&self) -> bool {
        let Input { role, layout, .. } = *self.input;
        (role == Role::Uniform || role == Role::Storage && layout.is_fixed())
            && self.input.parameters().is_empty()
    }

    /// Tells `field!` of each field that is not packed in the natural way.
    fn marker_methods(&self) -> TokenStream {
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

    /// Names the type and the marker of each field whose tokens may vary. An alias would not do,
    /// since they may use `Self` and the struct's parameters. The trait is private, as the types
    /// may be.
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

    /// An impl for each `with`, which gives its function a type that a marker can name.
    fn conversions(&self) -> TokenStream {
        let ident = &self.input.syntax.ident;
        let (parameters, arguments, bounds) = self.input.syntax.generics.split_for_impl();
        let each = self.input.fields.iter().enumerate().filter_map(|(index, field)| {
            let function = &field.options.with.as_ref()?.value;
            let from = self.converted_type(index);
            let to = &field.options.via.as_ref()?.value;
            let span = function.span();
            let value = Ident::new("__ubo_value", Span::call_site());
            // A closure needs to be told its parameter's type. A call lets `&String` serve as
            // `&str`.
            let body = match written::is_closure(function) {
                true => quote! {
                    let __ubo_function: fn(&#from) -> #to = #function;
                    __ubo_function(#value)
                },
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

    /// What the `with` of field `index` takes a reference to.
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

/// The struct's type outside its impls. It has no type or const parameters.
pub fn concrete_type(input: &Input) -> TokenStream {
    let ident = &input.syntax.ident;
    let lifetimes = input.syntax.generics.lifetimes().map(|_| quote!('static));
    quote!(#ident<#(#lifetimes),*>)
}

/// The constant rules of the struct. A `shared` block is checked with those of std140.
pub fn rules(input: &Input) -> TokenStream {
    let ty = rules_type(input);
    quote!(<#ty as __ubo::ConstantRules>::RULES)
}

/// The type that stands for the constant rules of the struct.
fn rules_type(input: &Input) -> TokenStream {
    match input.layout {
        Qualifier::Std430 => quote!(__ubo::Std430Rules),
        Qualifier::Scalar => quote!(__ubo::ScalarRules),
        Qualifier::Wgsl => quote!(__ubo::WgslRules),
        Qualifier::Std140 | Qualifier::Shared | Qualifier::Packed => quote!(__ubo::Std140Rules),
    }
}
