//! The two macros that read shader files.

mod compare;
mod describe;
mod files;
mod include;
mod program;
mod rust_names;
mod rust_types;

pub use compare::compare;
pub use include::include_blocks;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::LitStr;

/// Stable Rust has no way for a macro to warn, but using something deprecated does.
fn warning(path: &LitStr, message: &str) -> TokenStream {
    let name = quote_spanned!(path.span()=> SHADER_IN_DOUBT);
    quote! {
        const _: () = {
            #[deprecated(note = #message)]
            const #name: () = ();
            #name
        };
    }
}
