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

/// The feature of ubo-core that reads the file at `path`, which is also the name of its language.
pub fn feature_for(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "wgsl" => "wgsl",
        "spv" | "spirv" => "spirv",
        _ => "glsl",
    }
}

/// Fails unless the reader for `path` is there.
pub fn require_reader(path: &str) -> Result<(), String> {
    let on = [
        ("glsl", cfg!(feature = "glsl")),
        ("wgsl", cfg!(feature = "wgsl")),
        ("spirv", cfg!(feature = "spirv")),
    ];
    match feature_for(path) {
        feature if on.contains(&(feature, true)) => Ok(()),
        feature => {
            Err(format!("reading {path:?} needs the feature `{feature}` of ubo-core: turn it on"))
        }
    }
}
