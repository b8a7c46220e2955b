//! Collects mistakes, so that one compile shows them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.push(syn::Error::new_spanned(tokens, message));
    }

    pub fn push(&mut self, error: syn::Error) {
        self.0.push(error);
    }

    #[cfg(feature = "reader")]
    pub fn append(&mut self, other: Errors) {
        self.0.extend(other.0);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn first(&self) -> Option<TokenStream> {
        self.0.first()?.into_iter().next().map(syn::Error::into_compile_error)
    }

    /// Thousands of errors would hide the first, so those past this number are only counted.
    pub fn into_tokens(mut self) -> TokenStream {
        const MOST: usize = 64;
        if let Some(next) = self.0.get(MOST) {
            let rest = syn::Error::new(
                next.span(),
                format!("and {} more mistakes from here on", self.0.len() - MOST),
            );
            self.0.splice(MOST.., [rest]);
        }
        self.0.into_iter().map(syn::Error::into_compile_error).collect()
    }
}
