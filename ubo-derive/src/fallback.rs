//! Writes the impls for a struct in which `attr` or `valid` found a mistake.
//!
//! With no impls, every use of the struct would add an error of its own. So they are written all
//! the same, from what is left of the struct, and the mistakes in its other fields show at once
//! too. The output never runs, since a `compile_error!` goes with it.

use proc_macro2::TokenStream;
use quote::quote;
use ubo_layout::Qualifier;

use crate::ast::{DeriveKind, PackedStruct};
use crate::expand::{Expander, ShaderChecks};
use crate::valid;

/// Removes whatever would cause a second error for the same mistake.
pub fn repair(input: &mut PackedStruct) {
    if valid::repr(input.syntax, "packed").is_some() {
        input.fields.clear();
        input.skipped.clear();
    }
    // A field's type may be wrong only because the option that converts or bounds it was refused.
    input.fields.retain(|field| {
        let lacks_via = (field.options.with.is_some() || field.options.each.is_some())
            && field.options.via.is_none();
        field.zero_length().is_none() && !lacks_via && !field.options.lacks_conversion
    });

    for index in 0..input.fields.len() {
        let field = &input.fields[index];
        let has_bad_count = field
            .options
            .len_of
            .as_ref()
            .is_some_and(|len_of| valid::check_count(input, field, len_of).is_err());
        let options = &mut input.fields[index].options;
        if has_bad_count {
            options.len_of = None;
        }

        // Drop the options that the layout lacks.
        if input.derive != DeriveKind::Struct && input.layout != Qualifier::Wgsl {
            options.size = None;
        }
        if input.layout == Qualifier::Wgsl {
            options.offset = None;
            input.fields[index].row_major = None;
        } else if !input.layout.is_fixed() {
            options.offset = None;
            options.align = None;
        }
    }
}

/// The impls for a repaired struct. `mistake` is the `compile_error!` of its first mistake.
pub fn expand(input: &PackedStruct, mistake: &TokenStream) -> TokenStream {
    // Nothing can be implemented for a struct that has no size, and nothing can use one.
    if valid::unsized_field(input).is_some() {
        return TokenStream::new();
    }
    let names = match input.derive {
        _ if !input.parameters().is_empty() => &[][..],
        DeriveKind::Uniform => &[quote!(to_fixed), quote!(to_std140)],
        DeriveKind::Storage => &[quote!(to_fixed)],
        DeriveKind::Struct => &[],
    };
    // The error stands as the length of the array that these methods return. There it fits any use,
    // and the compiler shows it only once.
    let methods = quote! {#(
        #[doc(hidden)]
        pub fn #names(&self) -> [__ubo::u8; #mistake] { ::core::unreachable!() }
    )*};
    Expander::new(input).impls(TokenStream::new(), methods, ShaderChecks::default())
}
