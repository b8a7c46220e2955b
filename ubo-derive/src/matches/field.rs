//! Reads the fields of a `MatchesShader` struct, and writes the expression that describes each.
//!
//! A description has the field's name, its offset, the scalars of its type, and flags for its
//! options. How the scalars are found depends on the field: `like` names another type for them,
//! `unchecked` hides them, and a field that may be padding need have none.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Member, Type};
use ubo_layout::{OwnField, PaddingSign};

use super::types::{TypeConstants, is_scalar, own_bytes};
use crate::attr::{OptionSite, UboOptions};
use crate::errors::Errors;
use crate::once::may_vary;
use crate::valid;
use crate::written::{self, is_generic_in};

/// One field of a struct that derives `MatchesShader`.
pub struct MatchedField<'a> {
    /// The field's name, or its index in a tuple struct.
    member: Member,
    /// The field's type, with an alias for each piece that may vary. See `once.rs`.
    ty: &'a Type,
    /// Whether the struct's own copy of the type could differ from `ty`.
    pub may_vary: bool,
    /// The name that is compared with the shader's. It is empty in a tuple struct, unless renamed.
    name: String,
    is_named_like_padding: bool,
    options: UboOptions,
    pub span: Span,
}

/// Reads the fields of `syntax`, and refuses a type whose memory cannot be compared. `aliased` has
/// an entry for each field: the type to use in place of one that may vary.
pub fn fields<'a>(
    syntax: &'a DeriveInput,
    aliased: &'a [Option<Type>],
    errors: &mut Errors,
) -> Vec<MatchedField<'a>> {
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
            let options = UboOptions::new(&field.attrs, OptionSite::MatchingField, errors);
            if let Type::Slice(_) = field.ty {
                let cure = "end the struct before the run-time array, or give this one a length";
                errors.at(&field.ty, format!("a slice has no size to compare: {cure}"));
            }
            let own = field.ident.as_ref().map(|ident| ident.unraw().to_string());
            let name = options.name.as_ref().map(|name| name.value()).or(own).unwrap_or_default();
            let span = field.ident.as_ref().map_or(field.ty.span(), Spanned::span);
            let is_named_like_padding = PaddingSign::of(&name) != PaddingSign::None;
            let (ty, may_vary) = (aliased.as_ref().unwrap_or(&field.ty), aliased.is_some());
            MatchedField { member, ty, may_vary, name, is_named_like_padding, options, span }
        });
    each.collect()
}

impl MatchedField<'_> {
    /// A closure that gives the field's address, and so has the field's true type.
    fn address(&self) -> TokenStream {
        let member = &self.member;
        quote_spanned!(self.span=> |__ubo_value: &Self| &raw const __ubo_value.#member)
    }

    /// A statement that compiles only if the struct's field has the type that is described.
    pub fn pin(&self) -> TokenStream {
        let (ty, address) = (self.ty, self.address());
        quote_spanned!(self.span=> let _: fn(&Self) -> *const #ty = #address;)
    }

    /// Whether the field may have a type whose scalars ubo cannot see.
    pub fn may_be_opaque(&self) -> bool {
        let may_hold_nothing = self.is_named_like_padding || written::is_phantom(self.ty);
        self.options.unchecked.is_some() || self.options.like.is_none() && may_hold_nothing
    }

    /// The type whose scalars are compared: that of `like`, or else the field's own.
    pub fn described_type(&self) -> &Type {
        self.options.like.as_ref().unwrap_or(self.ty)
    }

    /// The type as it is written, if it may be a struct, and nothing else decides what the field
    /// holds. Two neighbours with the same text here are known to repeat a type.
    fn plain_type(&self) -> Option<String> {
        // The comparison skips only the repeats of a struct, and to spell a type is slow.
        let is_path = matches!(written::bare(self.ty), Type::Path(_)) && !is_scalar(self.ty);
        let is_plain = is_path && self.options.keys.is_empty() && !self.may_be_opaque();
        is_plain.then(|| self.ty.to_token_stream().to_string())
    }

    /// The expression that describes this field. `previous` is the field before it, and `syntax`
    /// and `options` are its struct's.
    pub fn description(
        &self,
        previous: Option<&MatchedField>,
        syntax: &DeriveInput,
        options: &UboOptions,
        types: &mut TypeConstants,
    ) -> TokenStream {
        let MatchedField { member, ty, name, .. } = self;
        let description = self.type_description(syntax, types);
        // Beside the one real field of a transparent struct, the empty ones may be in any order.
        let offset = match valid::repr(syntax, "transparent") {
            Some(_) => quote!(0),
            None => quote!(__ubo::offset_of!(Self, #member)),
        };
        let rust_name = member.to_token_stream().to_string();
        let rust_name = rust_name.trim_start_matches("r#");

        let flags = self.flags(previous, options);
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

    /// The expression that describes the scalars of the field's type.
    fn type_description(&self, syntax: &DeriveInput, types: &mut TypeConstants) -> TokenStream {
        let ty = self.ty;
        match &self.options.like {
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
            // A constant of `types` is an item, and so cannot name the struct's parameters.
            None if is_generic_in(ty, syntax) => own_bytes(ty),
            None => types.description(ty),
        }
    }

    /// The field's [`OwnField::flags`].
    fn flags(&self, previous: Option<&MatchedField>, struct_options: &UboOptions) -> u8 {
        let previous_type = previous.and_then(MatchedField::plain_type);
        let repeats_type = previous_type.is_some() && previous_type == self.plain_type();
        let flags = [
            (self.is_named_like_padding, OwnField::NAMED_LIKE_PADDING),
            (self.options.unchecked.is_some(), OwnField::UNCHECKED),
            (self.options.allow_inactive.is_some(), OwnField::ALLOWS_INACTIVE),
            (struct_options.allow_inactive.is_some(), OwnField::STRUCT_ALLOWS_INACTIVE),
            (repeats_type, OwnField::REPEATS_TYPE),
        ];
        flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).sum()
    }
}
