//! Picks each field's *marker*: the type that tells ubo-core how to pack the field.
//!
//! One Rust type can stand for several of a shader's, so the trait `Pack` takes a marker as its
//! parameter. A field with no options has `Natural`, and options nest others around that:
//! `#[ubo(max = 8, array = 2)]` gives `List<8, Array<Natural>>`.
//!
//! Where the written type hints at a mistake, the marker is passed through a *gate*. That is a
//! trait of ubo-core's `check/advice.rs`, which gives the marker back if the type can be packed,
//! and otherwise has an error that fits the mistake. Every use of a field's type is spelled
//! `<Type as Pack<..>>`, with the type's own tokens, so that the compiler shows the errors for an
//! unsupported type as one.
//!
//! The kernel's safety rests on this file: a field must be described and visited by the same impl
//! of `Pack`. Both take it from [`Marker::pack`], whose tokens cannot vary (see `once.rs`).

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

use crate::ast::{PackedField, PackedStruct};
use crate::written::{self, Outermost, WrittenLevel};

/// How one field is packed.
pub struct Marker {
    /// The marker that the options and the written lengths ask for. `None` is `Natural`.
    written: Option<TokenStream>,
    /// The name of the gate that the marker passes through, if any.
    gate: Option<&'static str>,
    /// Whether an array level has no length and no way to get one, so the field cannot be packed.
    pub is_unbounded: bool,
    /// The impl that describes and visits the field, as `<Type as Pack<..>>`.
    pack: TokenStream,
    /// If the user's tokens may vary, this is the only copy of them: the body of an impl of
    /// `__UboField`, which `pack` then refers to.
    pub declaration: Option<TokenStream>,
    /// The span of each use of `pack`. The compiler reports a gate's error for the whole path, so
    /// with a gate this is the span of the field's type.
    span: Span,
}

/// The gate that finds out whether an alias at the end of a storage block is a `Vec`.
const LAST: &str = "Last";

impl Marker {
    /// The marker of field `index`.
    pub fn new(input: &PackedStruct, index: usize) -> Marker {
        let field = &input.fields[index];
        let may_be_tail = input.may_be_tail(index);
        let (levels, inner) = field.levels();
        let may_have_no_length = may_be_tail || field.options.max.is_some();
        let is_unbounded = levels
            .iter()
            .skip(may_have_no_length.into())
            .any(|level| matches!(level, WrittenLevel::Slice));

        let gate = match advice(inner) {
            _ if field.options.len_of.is_some() => None,
            _ if is_unbounded => Some("Unbounded"),
            _ if field.options.via.is_some() => None,
            None if may_be_tail && written::outermost(&field.syntax.ty) == Outermost::Named => {
                Some(LAST)
            }
            None if field.options.narrow.is_some() => Some("NotNarrow"),
            advice => advice,
        };

        let ty = &field.syntax.ty;
        let span = if gate.is_some() { ty.span() } else { Span::call_site() };
        let mut marker = Marker {
            written: written_marker(input, index),
            gate,
            is_unbounded,
            pack: quote!(),
            declaration: None,
            span,
        };
        marker.pack = match marker.resolved(ty) {
            resolved if field.may_vary() => {
                let resolved = resolved.unwrap_or_else(|| quote!(__ubo::Natural));
                marker.declaration = Some(quote!(type Type = #ty; type As = #resolved;));
                let named = quote!(<Self as __UboField<#index>>);
                quote_spanned!(ty.span()=> <#named::Type as __ubo::Pack<#named::As>>)
            }
            Some(resolved) => quote_spanned!(span=> <#ty as __ubo::Pack<#resolved>>),
            None => quote!(<#ty as __ubo::Pack>),
        };
        marker
    }

    /// The marker for the type `ty`, passed through its gate. `None` is a plain `Natural`.
    fn resolved(&self, ty: &Type) -> Option<TokenStream> {
        let gate = self.gate.map(|gate| Ident::new(gate, Span::call_site()));
        let written = self.or_natural();
        match self.gate {
            Some(LAST) => Some(quote_spanned!(self.span=> <#ty as __ubo::#gate<#written>>::As)),
            Some(_) => Some(quote_spanned!(self.span=> <() as __ubo::#gate<#ty, #written>>::As)),
            None => self.written.clone(),
        }
    }

    /// The written marker, or else `Natural`.
    fn or_natural(&self) -> TokenStream {
        self.written.clone().unwrap_or_else(|| quote!(__ubo::Natural))
    }

    /// The marker that `field!` uses, unless that is `Natural`. A path to a `len_of` field treats
    /// it as a plain number.
    pub fn for_paths(&self, field: &PackedField) -> Option<TokenStream> {
        match self.gate {
            Some(LAST) => self.resolved(&field.syntax.ty),
            _ => self.written.clone().filter(|_| field.options.len_of.is_none()),
        }
    }

    /// What the field's type must implement.
    pub fn bound(&self) -> TokenStream {
        let written = self.or_natural();
        if self.gate == Some(LAST) {
            quote!(__ubo::Last<#written>)
        } else {
            quote!(__ubo::Pack<#written>)
        }
    }

    /// The expression that describes the field's type.
    pub fn description(&self) -> TokenStream {
        let pack = &self.pack;
        quote_spanned!(self.span=> #pack::__UBO_TYPE)
    }

    /// The path of the function that visits the field in `pass`.
    pub fn visit(&self, pass: &TokenStream) -> TokenStream {
        let pack = &self.pack;
        quote_spanned!(self.span=> #pack::__ubo_visit::<#pass>)
    }
}

/// The gate for the likely mistake, in case `ty` turns out to have no GLSL type.
fn advice(ty: &Type) -> Option<&'static str> {
    if let Type::Reference(_) = ty {
        return Some("Borrowed");
    }
    match &*written::last_name(ty)?.to_string() {
        "u8" | "i8" | "u16" | "i16" | "f16" | "bf16" => Some("Small"),
        "usize" | "isize" => Some("PointerSized"),
        "Option" => Some("Optional"),
        _ => None,
    }
}

/// Whether `each` is on a list or a run-time array, and not on a Rust array.
pub fn converts_a_list(input: &PackedStruct, index: usize) -> bool {
    let field = &input.fields[index];
    field.options.max.is_some()
        || input.may_be_tail(index) && written::outermost(&field.syntax.ty) != Outermost::Other
}

/// The marker that field `index` asks for by its options and its written type. `None` is `Natural`.
fn written_marker(input: &PackedStruct, index: usize) -> Option<TokenStream> {
    let field = &input.fields[index];
    let options = &field.options;
    let levels = field.array_levels();
    let is_write_only = input.options.write_only.is_some();
    if options.len_of.is_some() {
        return Some(quote!(__ubo::LenOf));
    }

    // Build from the inside out: the scalars, the inner array levels, and the outermost level. A
    // conversion goes around the elements with `each`, and otherwise around the whole.
    let innermost =
        if options.narrow.is_some() { quote!(__ubo::Narrow) } else { quote!(__ubo::Natural) };
    let converted =
        |packed: TokenStream| match (options.via.as_ref().map(|via| &via.value), &options.with) {
            (Some(via), Some(_)) => quote!(__ubo::With<Self, #index, #via, #packed>),
            (Some(via), None) if is_write_only => quote!(__ubo::WriteOnlyVia<#via, #packed>),
            (Some(via), None) => quote!(__ubo::Via<#via, #packed>),
            (None, _) => packed,
        };
    let is_each = options.each.is_some();
    let elements = arrays(levels.saturating_sub(1), innermost.clone());
    let elements = if is_each { converted(elements) } else { elements };

    let is_tail = match is_each {
        true => converts_a_list(input, index),
        false => {
            input.may_be_tail(index) && written::outermost(field.packed_type()) == Outermost::Slice
        }
    };
    let packed = match &options.max {
        Some(max) => {
            let list = match written::bare(field.packed_type()) {
                Type::Reference(_) => quote!(BorrowedList),
                _ if is_write_only || options.with.is_some() => quote!(WriteOnlyList),
                _ => quote!(List),
            };
            let max = &max.value;
            quote!(__ubo::#list<{ #max }, #elements>)
        }
        None if is_tail => quote!(__ubo::RunTime<#elements>),
        None if is_each || levels > 0 => quote!(__ubo::Array<#elements>),
        None if options.via.is_none() && options.narrow.is_none() => return None,
        None => innermost,
    };
    Some(if is_each { packed } else { converted(packed) })
}

/// The marker `inner`, inside that many array levels.
pub fn arrays(levels: usize, inner: TokenStream) -> TokenStream {
    (0..levels).fold(inner, |inner, _| quote!(__ubo::Array<#inner>))
}
