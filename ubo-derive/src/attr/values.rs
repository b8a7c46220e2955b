//! Parsers for what follows an option's name, such as `= 16` or `(FOG, N = 4)`.
//!
//! The rows of `table.rs` call these. Most failures need no words of their own, since the error
//! shows the option's example. A parser explains only where it knows more, as for an `align` that
//! is no power of two.

use proc_macro2::{Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, LitInt, LitStr, Token};
use ubo_layout::Backends;
use ubo_layout::SourceLanguage;

use crate::names::{self, CASES, Rename};

/// The largest `offset`, `align` or `size`: the largest power of two in a block of under 2 GiB.
pub(super) const MOST_BYTES: usize = 1 << 30;

/// Why an option's value was refused.
pub(super) enum BadOptionValue {
    /// The value has the wrong form, and the option's example says best what is wrong.
    Malformed,
    /// The value has an error of its own.
    Explained(Error),
}

impl From<Error> for BadOptionValue {
    fn from(_: Error) -> BadOptionValue {
        BadOptionValue::Malformed
    }
}

type Parsed<T> = std::result::Result<T, BadOptionValue>;

fn explained<T>(at: impl ToTokens, message: String) -> Parsed<T> {
    Err(BadOptionValue::Explained(Error::new_spanned(at, message)))
}

/// Parses `= value`.
pub(super) fn assigned<T: Parse>(input: ParseStream) -> Parsed<T> {
    input.parse::<Token![=]>()?;
    Ok(input.parse()?)
}

/// Parses `(item, item, ...)`.
pub(super) fn list<T>(
    input: ParseStream,
    item: fn(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let content;
    syn::parenthesized!(content in input);
    Ok(content.parse_terminated(item, Token![,])?.into_iter().collect())
}

/// Parses `=` and an expression that only the compiler can evaluate. A string or a negative number
/// is surely wrong, so it is refused here.
pub(super) fn constant(input: ParseStream) -> Parsed<Expr> {
    if input.peek2(LitStr) || input.peek2(Token![-]) {
        Err(BadOptionValue::Malformed)
    } else {
        assigned(input)
    }
}

/// Parses `=` and a constant, or `= _` for the length that the shader has.
pub(super) fn max(input: ParseStream) -> Parsed<Expr> {
    if !input.peek2(Token![_]) {
        return constant(input);
    }
    assigned::<Token![_]>(input)?;
    Ok(syn::parse_quote!(__ubo::ANY_LENGTH))
}

/// Parses `=` and a literal from `least` to `most`. It gives the literal too, for errors.
pub(super) fn number(input: ParseStream, least: usize, most: usize) -> Parsed<(LitInt, usize)> {
    let literal: LitInt = assigned(input)?;
    match literal.base10_parse().ok().filter(|value| (least..=most).contains(value)) {
        Some(value) => Ok((literal, value)),
        None => explained(literal, format!("use a number from {least} to {most}")),
    }
}

pub(super) fn alignment(input: ParseStream) -> Parsed<usize> {
    match number(input, 0, MOST_BYTES)? {
        (_, align) if align.is_power_of_two() => Ok(align),
        (literal, align) => explained(
            literal,
            format!("`align` must be a power of two, such as {}", align.next_power_of_two()),
        ),
    }
}

/// Parses `= "name"`, where a shader must be able to have that name.
pub(super) fn identifier(input: ParseStream) -> Parsed<LitStr> {
    let text: LitStr = assigned(input)?;
    if ubo_layout::is_identifier(&text.value()) {
        Ok(text)
    } else {
        explained(&text, names::not_an_identifier(&text.value()))
    }
}

/// Parses the value of `rename_all`.
pub(super) fn case(input: ParseStream) -> Parsed<Rename> {
    let text: LitStr = assigned(input)?;
    match CASES.iter().find(|(name, _)| *name == text.value()) {
        Some((_, rename)) => Ok(*rename),
        None => {
            let cases = CASES.map(|(name, _)| name).join("\", \"");
            explained(text, format!("this spelling makes no GLSL name: use one of \"{cases}\""))
        }
    }
}

pub(super) fn crate_path(input: ParseStream) -> Parsed<TokenStream> {
    input.parse::<Token![=]>()?;
    // `include_blocks!` passes its `$crate` on, which no string can spell.
    if input.cursor().ident().is_some_and(|(ident, _)| ident == "$crate") {
        return Ok(input.call(Ident::parse_any)?.into_token_stream());
    }
    let text: LitStr = input.parse()?;
    match text.parse_with(syn::Path::parse_mod_style) {
        Ok(path) => Ok(path.into_token_stream()),
        Err(_) => explained(text, "expected the path of ubo-core, such as \"engine::ubo\"".into()),
    }
}

/// Parses a name in a list. It may be one of Rust's keywords.
pub(super) fn name(input: ParseStream) -> syn::Result<Ident> {
    Ok(input.call(Ident::parse_any)?.unraw())
}

pub(super) fn path(input: ParseStream) -> syn::Result<String> {
    Ok(input.parse::<LitStr>()?.value())
}

/// Parses one item of `packages(...)`, as in `render = "../render/src"`.
pub(super) fn package(input: ParseStream) -> syn::Result<(String, String)> {
    let name = name(input)?;
    input.parse::<Token![=]>()?;
    Ok((name.to_string(), path(input)?))
}

pub(super) fn source_language(input: ParseStream) -> Parsed<SourceLanguage> {
    let text: LitStr = assigned(input)?;
    match &*text.value() {
        "glsl" => Ok(SourceLanguage::Glsl),
        "hlsl" => Ok(SourceLanguage::Hlsl),
        "slang" => Ok(SourceLanguage::Slang),
        _ => explained(text, "use \"hlsl\", \"slang\", or for any other language, \"glsl\"".into()),
    }
}

pub(super) fn backends(input: ParseStream) -> Parsed<Backends> {
    let text: LitStr = assigned(input)?;
    match &*text.value() {
        "primary" => Ok(Backends::Primary),
        "all" => Ok(Backends::All),
        _ => explained(
            text,
            "use \"primary\" for Vulkan, Metal, Direct3D and WebGPU alone, or \"all\" for \
             WebGL2 too"
                .into(),
        ),
    }
}

/// Parses the list of `only(...)`, which must not be empty.
pub(super) fn block_names(input: ParseStream) -> Parsed<Vec<Ident>> {
    let names = list(input, name)?;
    if names.is_empty() { Err(BadOptionValue::Malformed) } else { Ok(names) }
}

pub(super) fn math(input: ParseStream) -> Parsed<Ident> {
    match assigned::<Ident>(input)? {
        name if name == "glam" => Ok(name),
        name => explained(
            name,
            "the only choice is `math = glam`: use that, or remove it to get plain arrays".into(),
        ),
    }
}

/// Parses one item of `defines(...)` into a macro's name and its text: `FOG`, whose text is 1, or
/// `N = 16`, or `LAYOUT = "layout(std140, row_major)"`.
pub(super) fn define(input: ParseStream) -> syn::Result<(String, String)> {
    let name = input.call(Ident::parse_any)?.unraw().to_string();
    if input.parse::<Option<Token![=]>>()?.is_none() {
        return Ok((name, "1".into()));
    }
    let value = until_comma(input)?;
    if value.is_empty() {
        return Err(input.error(""));
    }
    let text = syn::parse2(value.clone());
    Ok((name, text.map_or_else(|_| value.to_string(), |text: LitStr| text.value())))
}

/// Parses the list of `specialize(...)` into each constant's name or id, and its value.
pub(super) fn specializations(input: ParseStream) -> Parsed<Vec<(String, u32)>> {
    let with_number = |(constant, value): (String, TokenStream)| {
        let number = match syn::parse2(value.clone()) {
            Ok(syn::Lit::Bool(flag)) => Some(flag.value.into()),
            Ok(syn::Lit::Int(number)) => number.base10_parse().ok(),
            _ => None,
        };
        match number {
            Some(number) => Ok((constant, number)),
            None if value.is_empty() => Err(BadOptionValue::Malformed),
            None => explained(
                value,
                format!(
                    "the value of `{constant}` must be a literal number that fits a `u32`, or \
                     `true` or `false`, since a macro cannot read a Rust constant: write the value \
                     out, or check the struct in a test with `ShaderBlocks::specialize`"
                ),
            ),
        }
    };
    list(input, specialization)?.into_iter().map(with_number).collect()
}

/// Parses one item of that list: `COUNT = 8`, or by the constant's id, `0 = 8`.
fn specialization(input: ParseStream) -> syn::Result<(String, TokenStream)> {
    let constant = match input.parse::<Option<LitInt>>()? {
        Some(id) => id.base10_parse::<u32>()?.to_string(),
        None => input.call(Ident::parse_any)?.unraw().to_string(),
    };
    input.parse::<Token![=]>()?;
    Ok((constant, until_comma(input)?))
}

/// Parses `=` and a path or a closure, as plain tokens up to the option's end. syn parses closures
/// only with its feature `full`, which is slow to build.
pub(super) fn function(input: ParseStream) -> Parsed<TokenStream> {
    input.parse::<Token![=]>()?;
    if input.is_empty() || input.peek(syn::Lit) || input.peek(Token![,]) {
        return Err(BadOptionValue::Malformed);
    }

    let starts_closure = input.peek(Token![|]) || input.peek(Token![move]);
    let mut tokens = TokenStream::new();
    // How many `|` have passed, and how many `<` of generic arguments are open.
    let mut bars = 0;
    let mut angles = 0;
    // The mark before, if it can join the next one, as in `::<` and `->`.
    let mut previous = '<';
    while !input.is_empty() {
        // A comma does not end the option among a closure's parameters, or inside `::<...>`.
        let is_in_parameters = starts_closure && bars == 1;
        if input.peek(Token![,]) && angles == 0 && !is_in_parameters {
            break;
        }
        let token: TokenTree = input.parse()?;
        let (letter, is_joined) = match &token {
            TokenTree::Punct(punct) => (punct.as_char(), punct.spacing() == Spacing::Joint),
            _ => (' ', false),
        };
        match letter {
            '|' => bars += 1,
            '<' if angles > 0 || previous == ':' || tokens.is_empty() => angles += 1,
            '>' if angles > 0 && previous != '-' => angles -= 1,
            _ => {}
        }
        previous = if is_joined || letter == ':' { letter } else { ' ' };
        tokens.extend([token]);
    }
    Ok(tokens)
}

/// Takes all tokens up to the next comma that is in no brackets.
pub(super) fn until_comma(input: ParseStream) -> syn::Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(tokens)
}
