//! Parses `#[ubo(...)]`, and the options of `include_blocks!`, into [`UboOptions`].
//!
//! Each option is checked by itself here, and `valid.rs` checks options against each other. A bad
//! option adds an error, and parsing goes on with the next.
//!
//! - `options.rs` has the result.
//! - `table.rs` has one row for each option: where it may stand, and how it is parsed.
//! - `values.rs` parses what follows an option's name.

mod options;
mod table;
mod values;

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;
use syn::{Attribute, Error, Result, Token};

use crate::errors::Errors;
pub use options::{KeyedValue, OptionSite, UboOptions};
use values::{BadOptionValue, until_comma};

impl UboOptions {
    /// The options of all `#[ubo(...)]` among `attributes`, which are on `site`.
    pub fn new(attributes: &[Attribute], site: OptionSite, errors: &mut Errors) -> UboOptions {
        let mut options = UboOptions::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("ubo")) {
            let parse = |input: ParseStream| options.parse_list(input, site, errors);
            if attribute.parse_args_with(parse).is_err() {
                errors
                    .at(attribute, "expected a list of options, as in `#[ubo(name = \"Camera\")]`");
            }
        }
        options
    }

    /// The path by which generated code names ubo-core.
    pub fn krate(&self) -> TokenStream {
        self.krate.clone().unwrap_or_else(|| quote::quote!(::ubo_core))
    }

    /// Adds the options of a list with commas. After a bad option it goes on at the next comma.
    pub fn parse_list(
        &mut self,
        input: ParseStream,
        site: OptionSite,
        errors: &mut Errors,
    ) -> Result<()> {
        while !input.is_empty() {
            let ahead = input.fork();
            match self.parse_option(&ahead, site) {
                Ok(()) => input.advance_to(&ahead),
                Err(error) => {
                    errors.push(error);
                    until_comma(input)?;
                }
            }
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(())
    }

    fn parse_option(&mut self, input: ParseStream, site: OptionSite) -> Result<()> {
        let key = input
            .call(Ident::parse_any)
            .map_err(|error| Error::new(error.span(), "expected the name of an option"))?;
        let fail = |message: String| Error::new(key.span(), message);
        let option = table::find(&key.to_string(), site).map_err(fail)?;
        if self.keys.contains(&key) && !option.may_repeat() {
            return Err(fail(format!("`{key}` is given twice: remove one")));
        }

        let outcome = (option.parse)(self, key.clone(), input);
        self.lacks_conversion |= outcome.is_err() && option.converts();
        match outcome {
            Ok(()) if input.is_empty() || input.peek(Token![,]) => self.keys.push(key),
            Ok(()) | Err(BadOptionValue::Malformed) => {
                return Err(fail(format!("write this option as in `{}`", option.example)));
            }
            Err(BadOptionValue::Explained(error)) => return Err(error),
        }
        Ok(())
    }
}
