//! Collects the mistakes that a macro finds, so that one compile shows them all.
//!
//! Each stage adds to an [`Errors`] and goes on. At the end, each mistake becomes a
//! `compile_error!` that points at the user's tokens.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

/// Thousands of errors would hide the first, so those past this number are only counted.
const MOST_SHOWN: usize = 64;

/// The mistakes so far, in the order in which they were found.
#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    /// Adds an error that points at `tokens`.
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

    /// The `compile_error!` for the first mistake, if there is one.
    pub fn first(&self) -> Option<TokenStream> {
        self.0.first()?.into_iter().next().map(syn::Error::into_compile_error)
    }

    /// A `compile_error!` for each mistake, up to [`MOST_SHOWN`].
    pub fn into_tokens(mut self) -> TokenStream {
        if let Some(next) = self.0.get(MOST_SHOWN) {
            let rest = syn::Error::new(
                next.span(),
                format!("and {} more mistakes from here on", self.0.len() - MOST_SHOWN),
            );
            self.0.splice(MOST_SHOWN.., [rest]);
        }
        self.0.into_iter().map(syn::Error::into_compile_error).collect()
    }
}
