//! Writes the constant that describes a struct, and the constants that check it.
//!
//! The description is a `ubo_layout::Type` with a `Member` for each field: its names, the
//! description of its type, its offset in the Rust struct, and its options. ubo-core's kernel
//! trusts that to be true of the struct's memory.
//!
//! Some mistakes show only once the fields' types are known, such as a misaligned `offset`, or a
//! stride that WGSL refuses. For each such check there is a call into ubo-core's `check` module,
//! with the span of the field to blame.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::LitStr;
use ubo_layout::{BlockKind, Language, Qualifier};

use super::{Expander, concrete_type, rules};
use crate::ast::{DeriveKind, PackedField, PackedStruct};
use crate::attr::KeyedValue;
use crate::names;

impl Expander<'_> {
    /// The expression that describes the struct.
    pub(super) fn description(&self) -> TokenStream {
        let input = self.input;
        let members = (0..input.fields.len()).map(|index| self.member(index));
        let name = &input.name;
        let keys = self.keys();
        let origin = self.origin();
        let constructor = if input.derive == DeriveKind::Struct || input.layout == Qualifier::Wgsl {
            quote!(structure)
        } else {
            quote!(block)
        };
        let push_constant = input.is_push_constant().then(|| quote!(.push_constant()));
        let bare = input.options.is_bare.then(|| quote!(.bare()));
        let names_a_shader = (!input.options.shaders.is_empty()).then(|| quote!(.names_a_shader()));
        // Each field's offset is taken from a raw pointer into a value that is never initialised.
        let description = quote! {
            &__ubo::Type::#constructor(
                #name,
                const {
                    let __ubo_memory = __ubo::MaybeUninit::<Self>::uninit();
                    let __ubo_value = __ubo_memory.as_ptr();
                    &unsafe { [#(#members),*] }
                },
                #keys,
                __ubo::Origin::#origin,
                __ubo::memory_of::<Self>(),
            ) #push_constant #bare #names_a_shader
        };

        if input.parameters().is_empty() || input.derive == DeriveKind::Struct {
            return description;
        }

        // Only here can a generic block's offsets be checked, once its parameters are known.
        let ty = quote!(__ubo_type);
        let mut checks = self.offset_checks(&ty, &quote!(&__ubo_starts));
        let starts = self.member_starts(&ty);
        let starts = (!checks.is_empty()).then(|| quote!(let __ubo_starts = #starts;));
        checks.extend(self.padding_checks(&ty));
        checks.extend(self.backends_check(&ty));
        if input.layout.is_fixed() {
            let rules = rules(input);
            checks.push(quote!(__ubo::check_inner_padding(#ty, #rules)));
        }
        quote!({ let #ty = const { #description }; #starts #(#checks;)* #ty })
    }

    /// The expression that describes field `index`.
    fn member(&self, index: usize) -> TokenStream {
        let field = &self.input.fields[index];
        let PackedField { ident, rust_name, name, options, .. } = field;
        let ty = self.markers[index].description();
        let offset = quote!(__ubo::offset_in(__ubo_value, &raw const (*__ubo_value).#ident));
        let mut member =
            quote_spanned!(ident.span()=> __ubo::Member::new(#rust_name, #ty, #offset));
        member.extend((name != rust_name).then(|| quote!(.rename(#name))));
        member.extend(is_padding(field).then(|| quote!(.padding())));
        member.extend(field.row_major.map(|row_major| quote!(.row_major(#row_major))));
        for KeyedValue { key, value } in
            [&options.offset, &options.align, &options.size].into_iter().flatten()
        {
            member.extend(quote!(.#key(#value)));
        }
        if let (Some(len_of), Some(index)) = (&options.len_of, self.input.list_of(field)) {
            let list = self.markers[index].description();
            member.extend(quote_spanned!(len_of.value.span()=> .len_of(#index, #list)));
        }
        member
    }

    /// The sorted table by which `field!` finds a member. `Kind::Struct` in ubo-layout has its
    /// format.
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

    /// The struct's variant of `ubo_layout::Origin`, which says whether bytes can be read into it.
    fn origin(&self) -> TokenStream {
        let input = self.input;
        if input.options.write_only.is_none() {
            return if input.skipped.is_empty() { quote!(Direct) } else { quote!(WithSkipped) };
        }
        // The error for a read names the field that most likely needs `write_only`.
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

    /// The expression for where each member starts, which all of `offset_checks` share.
    fn member_starts(&self, description: &TokenStream) -> TokenStream {
        let count = self.input.fields.len();
        let rules = rules(self.input);
        quote!(__ubo::member_starts::<#count>(#description, #rules))
    }

    /// The calls that check the members' offsets: one for each field in WGSL, and otherwise one for
    /// each field with `offset`. `ty` and `starts` are expressions for the description and for
    /// `member_starts`.
    fn offset_checks(&self, ty: &TokenStream, starts: &TokenStream) -> Vec<TokenStream> {
        let is_uniform = self.input.kind() == BlockKind::Uniform
            && !self.input.options.lifts_uniform_constraints;
        let checks = self.input.fields.iter().enumerate().filter_map(|(index, field)| {
            if self.input.layout == Qualifier::Wgsl {
                return Some(quote_spanned! {field.ident.span()=>
                    __ubo::check_wgsl_member(#ty, #starts, #index, #is_uniform)
                });
            }
            let key = &field.options.offset.as_ref()?.key;
            let rules = rules(self.input);
            Some(quote_spanned!(key.span()=> __ubo::check_offset(#ty, #starts, #index, #rules)))
        });
        checks.collect()
    }

    /// The call that checks a WGSL block against wgpu's OpenGL back end. If the struct names a WGSL
    /// shader, that is checked instead, since its errors can name lines.
    fn backends_check(&self, ty: &TokenStream) -> Option<TokenStream> {
        let PackedStruct { derive, layout, options, syntax, .. } = self.input;
        let is_wgsl = |path: &LitStr| Language::of_path(&path.value()) == Some(Language::Wgsl);
        let has_shader = options.shaders.iter().any(|shader| is_wgsl(&shader.value));
        let is_uniform = self.input.kind() == BlockKind::Uniform;
        let backends = options.backends as usize;
        (*derive != DeriveKind::Struct && *layout == Qualifier::Wgsl && !has_shader).then(|| {
            quote_spanned! {syntax.ident.span()=>
                __ubo::check_backends(#ty, #is_uniform, __ubo::Backends::ALL[#backends])
            }
        })
    }

    /// The calls that check a block's own fields which are named like padding. There are none if
    /// the block names a shader, since that tells which fields are real members.
    fn padding_checks(&self, ty: &TokenStream) -> Vec<TokenStream> {
        let PackedStruct { derive, layout, options, fields, .. } = self.input;
        if *derive == DeriveKind::Struct || !layout.is_fixed() || !options.shaders.is_empty() {
            return Vec::new();
        }
        let padding = fields.iter().enumerate().filter(|(_, field)| is_padding(field));
        let checks = padding.map(|(index, field)| {
            let rules = rules(self.input);
            quote_spanned!(field.ident.span()=> __ubo::check_padding(#ty, #index, #rules))
        });
        checks.collect()
    }

    /// The checks of a struct that is not generic. Each is a constant of its own, so that each
    /// failure is its own error under `cargo check`.
    pub(super) fn eager_checks(&self) -> TokenStream {
        if !self.input.parameters().is_empty() {
            return TokenStream::new();
        }
        let ty = concrete_type(self.input);
        let description = quote!(__ubo::type_of::<#ty>());
        // Either item has the compiler evaluate the description.
        let mut items = match self.has_array_methods() {
            true => quote!(type __UboBytes = [__ubo::u8; __ubo::array_size::<#ty>()];),
            false => quote!(const _: &__ubo::Type = #description;),
        };
        let mut checks = self.offset_checks(&description, &quote!(__UBO_STARTS));
        if !checks.is_empty() {
            let starts = self.member_starts(&description);
            items.extend(quote!(const __UBO_STARTS: &[__ubo::MemberStart] = &#starts;));
        }
        checks.extend(self.padding_checks(&description));
        checks.extend(self.backends_check(&description));
        items.extend(quote!(#(const _: () = #checks;)*));
        items
    }
}

/// Whether the field's name says padding. With `rename` it is a real member, whatever its name.
fn is_padding(field: &PackedField) -> bool {
    field.options.name.is_none() && ubo_layout::is_padding(&field.rust_name)
}
