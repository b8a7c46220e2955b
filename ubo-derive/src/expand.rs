//! Writes the impls. They describe and visit; ubo-core does the rest.
//!
//! Every use of a field's type is spelled `<Type as Pack<..>>`, with the type's own tokens, so that
//! the compiler shows the errors for an unsupported one as one.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use crate::field_path::marker_method;
use crate::model::{Field, Input, Role};
use crate::written::{self, Level, Outermost};

/// What `#[ubo(shader = "...")]` adds.
#[derive(Default)]
pub struct ShaderChecks {
    /// Constants that are evaluated under `cargo check`.
    pub items: TokenStream,
    /// Statements that are evaluated only where std140 methods are used.
    pub on_std140_use: TokenStream,
}

pub fn derive(input: &Input, checks: ShaderChecks) -> TokenStream {
    let krate = input.options.krate.clone().unwrap_or_else(|| quote!(::ubo_core));
    let markers: Vec<_> = (0..input.fields.len()).map(|index| marker(input, index)).collect();
    let packs: Vec<_> = input
        .fields
        .iter()
        .zip(&markers)
        .map(|(field, marker)| Packer::new(field, marker))
        .collect();

    let (ident, bounds) = (&input.syntax.ident, where_clause(input, &markers));
    let (parameters, arguments, _) = input.syntax.generics.split_for_impl();
    let target = quote!(#ident #arguments #bounds);
    let own = own_marker(input);

    let description = description(input, &packs);
    let methods = methods(input, &packs);
    let options = block_options(input, checks.on_std140_use);
    let traits = match input.role {
        Role::Struct => Vec::new(),
        Role::Storage => vec![quote!(StorageBlock)],
        Role::Uniform if input.is_fixed() => vec![quote!(UniformBlock), quote!(Std140)],
        Role::Uniform => vec![quote!(UniformBlock)],
    };
    let traits = traits
        .iter()
        .map(|name| quote!(#[automatically_derived] impl #parameters #krate::#name for #target {}));
    let (to_std140, marker_methods) = (to_std140(input, &krate), marker_methods(input, &markers));
    let (eager_checks, shader_checks) = (eager_checks(input), checks.items);
    quote! {
        const _: () = {
            use #krate::__private as __ubo;

            #[automatically_derived]
            unsafe impl #parameters __ubo::Pack<#own> for #target {
                const __UBO_TYPE: &'static __ubo::Type = #description;
                #methods
            }

            #[automatically_derived]
            impl #parameters __ubo::Struct for #target {
                type __UboAs = #own;
                #options
            }

            #(#traits)*

            #[allow(dead_code, non_snake_case, private_interfaces)]
            impl #parameters #target {
                #to_std140
                #marker_methods
            }

            #eager_checks
            #shader_checks
        };
    }
}

fn own_marker(input: &Input) -> TokenStream {
    if input.can_be_member() { quote!(__ubo::Natural) } else { quote!(__ubo::Whole) }
}

/// The struct's type outside its impls. It has no type or const parameters.
fn concrete_type(input: &Input) -> TokenStream {
    let (ident, lifetimes) =
        (&input.syntax.ident, input.syntax.generics.lifetimes().map(|_| quote!('static)));
    quote!(#ident<#(#lifetimes),*>)
}

/// The struct's description outside its impls.
pub fn concrete_description(input: &Input) -> TokenStream {
    let (ty, own) = (concrete_type(input), own_marker(input));
    quote!(<#ty as __ubo::Pack<#own>>::__UBO_TYPE)
}

/// How a field is packed, where its type alone does not say.
struct Marker {
    /// What the options and the written lengths ask for.
    written: Option<TokenStream>,
    /// Whether the field ends a storage block.
    is_last: bool,
    /// Whether it does, and has a name that could be an alias of a `Vec`.
    may_be_vec: bool,
}

fn marker(input: &Input, index: usize) -> Marker {
    let field = &input.fields[index];
    let arrays =
        |levels| (0..levels).fold(quote!(__ubo::Natural), |inner, _| quote!(__ubo::Array<#inner>));
    let is_last = input.role == Role::Storage && index + 1 == input.fields.len();
    let (levels, outermost) = (field.array_levels, written::outermost(&field.syntax.ty));
    let written = match &field.options.via {
        Some(via) => Some(arrays(levels)).map(|arrays| quote!(__ubo::Via<#via, #arrays>)),
        None if is_last && outermost == Outermost::Vec => Some(arrays(levels.saturating_sub(1)))
            .map(|arrays| quote!(__ubo::RuntimeArray<#arrays>)),
        None => (levels > 0).then(|| arrays(levels)),
    };
    let may_be_vec = is_last && outermost == Outermost::Named && field.options.via.is_none();
    Marker { written, may_be_vec, is_last }
}

impl Marker {
    fn resolved(&self, field: &Field) -> Option<TokenStream> {
        let ty = &field.syntax.ty;
        match self.may_be_vec {
            true => Some(self.bound()).map(|last| quote_spanned!(ty.span()=> <#ty as #last>::As)),
            false => self.written.clone(),
        }
    }

    /// What the field's type must implement.
    fn bound(&self) -> TokenStream {
        let written = self.written.clone().unwrap_or_else(|| quote!(__ubo::Natural));
        if self.may_be_vec { quote!(__ubo::Last<#written>) } else { quote!(__ubo::Pack<#written>) }
    }
}

/// `<Type as Pack<..>>`, for one field.
struct Packer {
    prefix: TokenStream,
    /// The compiler reports an unresolved `Last` for the whole path, so that needs the type's span.
    span: Span,
}

impl Packer {
    fn new(field: &Field, marker: &Marker) -> Packer {
        let ty = &field.syntax.ty;
        let span = if marker.may_be_vec { ty.span() } else { Span::call_site() };
        let prefix = match marker.resolved(field) {
            Some(marker) => quote_spanned!(span=> <#ty as __ubo::Pack<#marker>>),
            None => quote!(<#ty as __ubo::Pack>),
        };
        Packer { prefix, span }
    }

    fn item(&self, name: &str, mode: Option<&TokenStream>) -> TokenStream {
        let (prefix, name) = (&self.prefix, Ident::new(name, self.span));
        match mode {
            Some(mode) => quote_spanned!(self.span=> #prefix::#name::<#mode>),
            None => quote_spanned!(self.span=> #prefix::#name),
        }
    }
}

/// Bounds the fields that depend on a parameter. A type that can never work gets no bound, so that
/// its error shows at the field and not at each use.
fn where_clause(input: &Input, markers: &[Marker]) -> TokenStream {
    let (mut bounds, parameters) = (quote!(where), input.parameters());
    for own in input.syntax.generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
        bounds.extend(quote!(#own,));
    }
    for (field, marker) in input.fields.iter().zip(markers) {
        let (ty, bound) = (&field.syntax.ty, marker.bound());
        let (levels, inner) = written::levels(field.packed_type());
        let stray_vec =
            levels.iter().skip(marker.is_last.into()).any(|level| matches!(level, Level::Vec));
        let possible = matches!(inner, syn::Type::Path(_) | syn::Type::Macro(_)) && !stray_vec;
        let generic = written::mentions(inner, &parameters)
            || field.options.via.is_some() && written::mentions(ty, &parameters);
        if possible && generic {
            bounds.extend(quote!(#ty: #bound,));
        }
    }
    for ty in
        input.skipped.iter().map(|field| &field.ty).filter(|ty| written::mentions(ty, &parameters))
    {
        bounds.extend(quote!(#ty: __ubo::Default,));
    }
    bounds
}

fn description(input: &Input, packs: &[Packer]) -> TokenStream {
    let members = input.fields.iter().zip(packs).map(|(field, pack)| {
        let (ident, rust_name) = (field.ident, field.ident.unraw().to_string());
        let ty = pack.item("__UBO_TYPE", None);
        let mut member = quote_spanned! {ident.span()=>
            __ubo::Member::new(#rust_name, #ty, __ubo::offset_of!(Self, #ident))
        };
        member.extend(
            Some(&field.name).filter(|name| **name != rust_name).map(|name| quote!(.rename(#name))),
        );
        member.extend(placement(field.row_major, field.options.offset, field.options.align));
        member
    });
    let name = &input.name;
    let description = quote! {
        &__ubo::Type {
            kind: __ubo::Kind::Struct { name: #name, members: &[#(#members),*] },
            origin: __ubo::Origin::Direct,
            rust_size: __ubo::size_of::<Self>(),
        }
    };
    // Only here can a generic struct's offsets be checked, once its parameters are known.
    let checks = offset_checks(input, &quote!(__ubo_type));
    if checks.is_empty() || input.parameters().is_empty() {
        return description;
    }
    quote!({ let __ubo_type = const { #description }; #(#checks;)* __ubo_type })
}

/// The calls on a `Member` that say where and how it is stored.
pub fn placement(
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

pub fn rules(input: &Input) -> TokenStream {
    if input.role == Role::Storage {
        quote!(__ubo::Rules::STD430)
    } else {
        quote!(__ubo::Rules::STD140)
    }
}

fn offset_checks(input: &Input, description: &TokenStream) -> Vec<TokenStream> {
    let checks = input.fields.iter().enumerate().filter_map(|(index, field)| {
        let (key, rules) = (field.options.offset.and(field.options.get("offset"))?, rules(input));
        Some(quote_spanned!(key.span()=> __ubo::check_offset(#description, #index, #rules)))
    });
    checks.collect()
}

/// One constant for each check, so that each failure is its own error under `cargo check`.
fn eager_checks(input: &Input) -> TokenStream {
    if !input.parameters().is_empty() {
        return TokenStream::new();
    }
    let description = concrete_description(input);
    let checks = offset_checks(input, &description);
    // The signature of `to_std140` evaluates the description already.
    let evaluate =
        (input.role != Role::Uniform).then(|| quote!(const _: &__ubo::Type = #description;));
    quote!(#evaluate #(const _: () = #checks;)*)
}

fn methods(input: &Input, packs: &[Packer]) -> TokenStream {
    let (own, count) = (own_marker(input), input.fields.len());
    let plan = quote! {
        let __ubo_plan = const { &__ubo::Plan::<#count>::new(<Self as __ubo::Pack<#own>>::__UBO_TYPE, __UboMode::RULES) };
    };
    let (mut writes, mut reads) = (TokenStream::new(), TokenStream::new());
    for (index, (field, pack)) in input.fields.iter().zip(packs).enumerate() {
        let (ident, index) = (field.ident, Literal::usize_unsuffixed(index));
        let mode = match field.row_major {
            None => quote!(__UboMode),
            Some(true) => quote!(__UboMode::RowMajor),
            Some(false) => quote!(__UboMode::ColumnMajor),
        };
        let [write, read] = ["__ubo_write", "__ubo_read"].map(|name| pack.item(name, Some(&mode)));
        writes.extend(quote!(#write(&__ubo_value.#ident, __ubo_at, &__ubo_plan.slots[#index]);));
        reads.extend(quote!(#ident: #read(__ubo_at, &__ubo_plan.slots[#index])?,));
    }
    for syn::Field { ident, ty, .. } in &input.skipped {
        reads.extend(quote!(#ident: <#ty as __ubo::Default>::default(),));
    }
    let read = match input.first_mistake.is_some() {
        true => quote!(
            #[allow(unreachable_code)]
            return ::core::unreachable!()
        ),
        false => quote!(__ubo::Ok(Self { #reads })),
    };
    let tail_len =
        input.fields.last().zip(packs.last()).filter(|_| input.role == Role::Storage).map(
            |(field, pack)| {
                let (ident, tail_len) = (field.ident, pack.item("__ubo_tail_len", None));
                quote! {
                    #[inline]
                    fn __ubo_tail_len(__ubo_value: &Self) -> __ubo::usize {
                        #tail_len(&__ubo_value.#ident)
                    }
                }
            },
        );
    quote! {
        #[inline]
        unsafe fn __ubo_write<__UboMode: __ubo::Mode>(
            __ubo_value: &Self,
            __ubo_at: __ubo::Cursor,
            __ubo_slot: &__ubo::Slot
        ) {
            #plan
            unsafe {
                let __ubo_at = __ubo_at.enter::<__UboMode>(__ubo_slot, __ubo_plan.filled);
                #writes
            }
        }

        #[inline]
        unsafe fn __ubo_read<__UboMode: __ubo::Mode>(
            __ubo_at: __ubo::Source,
            __ubo_slot: &__ubo::Slot
        ) -> __ubo::Result<Self, __ubo::Rejected> {
            #plan
            let __ubo_at = __ubo_at.enter::<__UboMode>(__ubo_slot);
            unsafe { #read }
        }

        #tail_len
    }
}

fn block_options(input: &Input, on_std140_use: TokenStream) -> TokenStream {
    fn optional(value: Option<impl ToTokens>) -> TokenStream {
        value.map_or_else(|| quote!(__ubo::None), |value| quote!(__ubo::Some(#value)))
    }
    if input.options.given.is_empty() {
        return TokenStream::new();
    }
    let driver_layout = optional((!input.is_fixed()).then_some(input.layout));
    let (instance, binding) =
        (optional(input.options.instance.as_ref()), optional(input.options.binding.as_ref()));
    let allow_inactive = input.allows_inactive();
    quote! {
        const __UBO_OPTIONS: __ubo::Options = __ubo::Options {
            driver_layout: #driver_layout,
            instance: #instance,
            binding: #binding,
            allow_inactive: #allow_inactive,
        };
        const __UBO_STD140_FITS: () = { #on_std140_use };
    }
}

fn to_std140(input: &Input, krate: &TokenStream) -> TokenStream {
    if input.role != Role::Uniform || !input.parameters().is_empty() {
        return TokenStream::new();
    }
    let stub = |output: TokenStream, bound: TokenStream| quote!(#[doc(hidden)] pub fn to_std140(&self) -> #output #bound { ::core::unreachable!() });
    if let Some(mistake) = &input.first_mistake {
        // As the length, the error fits any use, and the compiler shows it only once.
        return stub(quote!([__ubo::u8; #mistake]), TokenStream::new());
    }
    if !input.is_fixed() {
        // A call fails on the bound, which names the cure. `for<'_>` keeps it from failing here.
        let description = concrete_description(input);
        let output = quote!([__ubo::u8; __ubo::Rules::STD140.block_size(#description)]);
        return stub(output, quote!(where for<'__ubo> Self: #krate::Std140));
    }
    let ty = concrete_type(input);
    quote! {
        /// This value's bytes under std140, with padding as zeros.
        #[inline]
        #[must_use]
        pub fn to_std140(&self) -> [__ubo::u8; <#ty as #krate::UniformBlock>::STD140_SIZE] {
            __ubo::to_std140(self)
        }
    }
}

/// Tells `field!` of each field that is not packed in the natural way.
fn marker_methods(input: &Input, markers: &[Marker]) -> TokenStream {
    let packed = input
        .fields
        .iter()
        .zip(markers)
        .filter_map(|(field, marker)| Some((field.syntax, marker.resolved(field)?)));
    let skipped = input.skipped.iter().map(|field| (*field, quote!(__ubo::Skipped)));
    let methods = packed.chain(skipped).map(|(field, marker)| {
        let (visibility, method) =
            (&field.vis, marker_method(field.ident.as_ref().expect("named")));
        let output = quote_spanned!(field.ty.span()=> __ubo::PhantomData<#marker>);
        quote!(#[doc(hidden)] #visibility fn #method(&self) -> #output { __ubo::PhantomData })
    });
    methods.collect()
}
