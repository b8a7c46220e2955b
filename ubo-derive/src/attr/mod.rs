//! Parses `#[ubo(...)]`. Each option is checked alone here; `valid` checks them against each other.

mod options;
mod table;
mod values;

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;
use syn::{Attribute, Error, Result, Token};

use crate::errors::Errors;
pub use options::{Given, Options, Place};
use values::{Mistake, until_comma};

impl Options {
    pub fn new(attributes: &[Attribute], place: Place, errors: &mut Errors) -> Options {
        let mut options = Options::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("ubo")) {
            let parse = |input: ParseStream| options.parse_list(input, place, errors);
            if attribute.parse_args_with(parse).is_err() {
                errors
                    .at(attribute, "expected a list of options, as in `#[ubo(name = \"Camera\")]`");
            }
        }
        options
    }

    /// The path of ubo-core.
    pub fn krate(&self) -> TokenStream {
        self.krate.clone().unwrap_or_else(|| quote::quote!(::ubo_core))
    }

    /// Goes on after a bad option, at the next comma.
    pub fn parse_list(
        &mut self,
        input: ParseStream,
        place: Place,
        errors: &mut Errors,
    ) -> Result<()> {
        while !input.is_empty() {
            let ahead = input.fork();
            match self.parse_option(&ahead, place) {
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

    fn parse_option(&mut self, input: ParseStream, place: Place) -> Result<()> {
        let key = input
            .call(Ident::parse_any)
            .map_err(|error| Error::new(error.span(), "expected the name of an option"))?;
        let fail = |message: String| Error::new(key.span(), message);
        let option = table::find(&key.to_string(), place).map_err(fail)?;
        if self.keys.contains(&key) && !option.may_repeat() {
            return Err(fail(format!("`{key}` is given twice: remove one")));
        }
        let outcome = (option.parse)(self, key.clone(), input);
        self.lacks_conversion |= outcome.is_err() && option.converts();
        match outcome {
            Ok(()) if input.is_empty() || input.peek(Token![,]) => self.keys.push(key),
            Ok(()) | Err(Mistake::Malformed) => {
                return Err(fail(format!("write this option as in `{}`", option.example)));
            }
            Err(Mistake::Explained(error)) => return Err(error),
        }
        Ok(())
    }
}
