//! Turns two packing derives on one struct into one clear error, in place of conflicting impls.
//!
//! No derive can see another. So `UniformBlock` and `StorageBlock` each give the struct an inherent
//! constant as a sign. `StorageBlock` looks for the sign of `UniformBlock`, and `GlslStruct` for
//! both. A derive that finds one is refused. ubo-core's `check/derives.rs` has the traits that make
//! this work.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Expander, concrete_type};
use crate::ast::DeriveKind;

/// The pieces of the check. All are empty for a generic struct.
#[derive(Default)]
pub struct OneDerive {
    /// Items that declare `__UBO_IS_TAKEN`, and fail if another derive has left its sign.
    pub check: TokenStream,
    /// The same as a bound, which switches off this derive's inherent methods.
    pub bound: TokenStream,
    /// The inherent constant that other derives look for.
    pub sign: TokenStream,
}

impl Expander<'_> {
    pub(super) fn one_derive(&self) -> OneDerive {
        if !self.input.parameters().is_empty() {
            return OneDerive::default();
        }
        let ty = concrete_type(self.input);
        let (is_taken, sign) = match self.input.derive {
            DeriveKind::Uniform => {
                let sign = quote! { const __UBO_IS_UNIFORM: __ubo::bool = true; };
                return OneDerive { sign, ..OneDerive::default() };
            }
            DeriveKind::Storage => (
                quote!(<#ty>::__UBO_IS_UNIFORM),
                quote! { const __UBO_IS_STORAGE: __ubo::bool = true; },
            ),
            DeriveKind::Struct => {
                (quote!(<#ty>::__UBO_IS_UNIFORM || <#ty>::__UBO_IS_STORAGE), quote!())
            }
        };

        let check = quote! {
            use __ubo::NoDerive as _;
            const __UBO_IS_TAKEN: __ubo::bool = #is_taken;
            const _: &dyn __ubo::Free<#ty> = &__ubo::Derives::<{ __UBO_IS_TAKEN }>;
        };
        // `for<'__ubo>` keeps a bound that does not hold from being an error of its own.
        let bound = quote!(for<'__ubo> __ubo::Derives<{ __UBO_IS_TAKEN }>: __ubo::Free<#ty>);
        OneDerive { check, bound, sign }
    }
}
