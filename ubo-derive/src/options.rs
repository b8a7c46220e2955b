//! Parses `#[ubo(...)]`. Each option is checked alone here; `model` checks them against each other.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Error, Expr, LitInt, LitStr, Result, Token, Type};

use crate::errors::{Errors, needs_glsl};
use crate::names::{self, CASES, Rename};

/// What an attribute is on.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Block,
    Struct,
    BlockField,
    StructField,
    /// The arguments of `include_blocks!`.
    Include,
}

const STRUCTS: &[Place] = &[Place::Block, Place::Struct];
const BLOCKS: &[Place] = &[Place::Block];
const READERS: &[Place] = &[Place::Block, Place::Include];
const FIELDS: &[Place] = &[Place::BlockField, Place::StructField];
const BLOCK_FIELDS: &[Place] = &[Place::BlockField];

/// Each option, where it may stand, and an example.
const OPTIONS: [(&str, &[Place], &str); 18] = [
    ("layout", BLOCKS, "layout = \"shared\""),
    ("name", STRUCTS, "name = \"Camera\""),
    ("instance", BLOCKS, "instance = \"camera\""),
    ("binding", BLOCKS, "binding = 2"),
    ("allow_inactive", BLOCKS, "allow_inactive"),
    ("rename_all", STRUCTS, "rename_all = \"camelCase\""),
    ("crate", STRUCTS, "crate = \"path::to::ubo_core\""),
    ("shader", BLOCKS, "shader = \"shaders/a.frag\""),
    ("defines", READERS, "defines(N = 16, FOG)"),
    ("include_dirs", READERS, "include_dirs(\"shaders/lib\")"),
    ("rename", FIELDS, "rename = \"uScale\""),
    ("skip", FIELDS, "skip"),
    ("array", FIELDS, "array = 2"),
    ("via", FIELDS, "via = [f32; 3]"),
    ("row_major", &[Place::Block, Place::BlockField, Place::StructField], "row_major"),
    ("column_major", FIELDS, "column_major"),
    ("offset", BLOCK_FIELDS, "offset = 64"),
    ("align", BLOCK_FIELDS, "align = 32"),
];

/// The options of a struct or a field.
#[derive(Default)]
pub struct Options {
    /// The name of each option that was given and is valid, for its span.
    pub given: Vec<Ident>,
    pub layout: Option<LitStr>,
    /// `name` or `rename`.
    pub name: Option<LitStr>,
    pub instance: Option<LitStr>,
    pub binding: Option<Expr>,
    pub rename_all: Option<Rename>,
    pub krate: Option<TokenStream>,
    pub shaders: Vec<LitStr>,
    pub defines: Vec<(String, String)>,
    pub include_dirs: Vec<String>,
    pub array: usize,
    pub via: Option<Type>,
    pub offset: Option<usize>,
    pub align: Option<usize>,
}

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

    pub fn get(&self, name: &str) -> Option<&Ident> {
        self.given.iter().find(|given| *given == name)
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
                Ok(()) => syn::parse::discouraged::Speculative::advance_to(input, &ahead),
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
        let name = key.to_string();
        let fail = |message: String| Err(Error::new(key.span(), message));
        let Some((_, places, example)) = OPTIONS.iter().find(|(known, ..)| *known == name) else {
            return fail(unknown(&name, place));
        };
        if !places.contains(&place) {
            return fail(misplaced(&name, places, place));
        }
        if self.get(&name).is_some() && name != "shader" {
            return fail(format!("`{name}` is given twice: remove one"));
        }
        if name == "shader" && !cfg!(feature = "glsl") {
            return fail(needs_glsl("shader"));
        }
        let malformed = || Error::new(key.span(), format!("write this option as in `{example}`"));
        let value = Value::parse(&name, input).map_err(|_| malformed())?;
        if !input.is_empty() && !input.peek(Token![,]) {
            return Err(malformed());
        }
        self.store(&name, value)?;
        self.given.push(key);
        Ok(())
    }

    fn store(&mut self, name: &str, value: Value) -> Result<()> {
        match (name, value) {
            ("layout", Value::Text(text)) => self.layout = Some(text),
            ("instance", Value::Text(text)) => self.instance = Some(identifier(text)?),
            ("shader", Value::Text(text)) => self.shaders.push(text),
            ("rename_all", Value::Text(text)) => self.rename_all = Some(case(&text)?),
            ("crate", Value::Text(text)) => {
                let path = text.parse_with(syn::Path::parse_mod_style).map_err(|_| {
                    Error::new(
                        text.span(),
                        "expected the path of ubo-core, such as \"engine::ubo\"",
                    )
                })?;
                self.krate = Some(path.into_token_stream());
            }
            (_, Value::Text(text)) => self.name = Some(identifier(text)?),
            ("array", Value::Number(levels)) => self.array = number(&levels, 1, 32)?,
            ("array", _) => self.array = 1,
            ("offset", Value::Number(offset)) => self.offset = Some(number(&offset, 0, 1 << 30)?),
            (_, Value::Number(literal)) => {
                let align = number(&literal, 0, 1 << 30)?;
                if !align.is_power_of_two() {
                    let message = format!(
                        "`align` must be a power of two, such as {}",
                        align.next_power_of_two()
                    );
                    return Err(Error::new(literal.span(), message));
                }
                self.align = Some(align);
            }
            (_, Value::OwnCrate(path)) => self.krate = Some(path.into_token_stream()),
            (_, Value::Binding(binding)) => self.binding = Some(*binding),
            (_, Value::Via(ty)) => self.via = Some(*ty),
            (_, Value::Defines(defines)) => self.defines = defines,
            (_, Value::Folders(folders)) => self.include_dirs = folders,
            (_, Value::Flag) => {}
        }
        Ok(())
    }
}

/// What follows an option's name.
enum Value {
    Flag,
    Text(LitStr),
    Number(LitInt),
    Binding(Box<Expr>),
    Via(Box<Type>),
    Defines(Vec<(String, String)>),
    Folders(Vec<String>),
    /// The `$crate` that `include_blocks!` passes on, which no string can spell.
    OwnCrate(Ident),
}

impl Value {
    fn parse(name: &str, input: ParseStream) -> Result<Value> {
        match name {
            "allow_inactive" | "skip" | "row_major" | "column_major" => return Ok(Value::Flag),
            "array" if !input.peek(Token![=]) => return Ok(Value::Flag),
            "defines" => return list(input, define).map(Value::Defines),
            "include_dirs" => {
                return list(input, |input| Ok(input.parse::<LitStr>()?.value()))
                    .map(Value::Folders);
            }
            _ => input.parse::<Token![=]>()?,
        };
        Ok(match name {
            "array" | "offset" | "align" => Value::Number(input.parse()?),
            "binding" if input.peek(LitStr) || input.peek(Token![-]) => return Err(input.error("")),
            "binding" => Value::Binding(input.parse()?),
            "via" => Value::Via(input.parse()?),
            "crate" if input.cursor().ident().is_some_and(|(ident, _)| ident == "$crate") => {
                Value::OwnCrate(input.call(Ident::parse_any)?)
            }
            _ => Value::Text(input.parse()?),
        })
    }
}

fn list<T>(input: ParseStream, item: fn(ParseStream) -> Result<T>) -> Result<Vec<T>> {
    let content;
    syn::parenthesized!(content in input);
    Ok(content.parse_terminated(item, Token![,])?.into_iter().collect())
}

/// `FOG`, `N = 16`, or `LAYOUT = "layout(std140, row_major)"`.
fn define(input: ParseStream) -> Result<(String, String)> {
    let name = input.call(Ident::parse_any)?.unraw().to_string();
    if input.parse::<Option<Token![=]>>()?.is_none() {
        return Ok((name, "1".into()));
    }
    let value = until_comma(input)?;
    if value.is_empty() {
        return Err(input.error(""));
    }
    Ok((
        name,
        syn::parse2(value.clone()).map_or_else(|_| value.to_string(), |text: LitStr| text.value()),
    ))
}

fn until_comma(input: ParseStream) -> Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(tokens)
}

fn number(literal: &LitInt, least: usize, most: usize) -> Result<usize> {
    let value = literal.base10_parse().ok().filter(|value| (least..=most).contains(value));
    value.ok_or_else(|| Error::new(literal.span(), format!("use a number from {least} to {most}")))
}

fn identifier(text: LitStr) -> Result<LitStr> {
    match names::is_glsl_identifier(&text.value()) {
        true => Ok(text),
        false => Err(Error::new(text.span(), names::not_an_identifier(&text.value()))),
    }
}

fn case(text: &LitStr) -> Result<Rename> {
    let found = CASES.iter().find(|(name, _)| *name == text.value());
    found.map(|(_, rename)| *rename).ok_or_else(|| {
        let cases = CASES.map(|(name, _)| name).join("\", \"");
        Error::new(text.span(), format!("this spelling makes no GLSL name: use one of \"{cases}\""))
    })
}

fn unknown(name: &str, place: Place) -> String {
    let valid = OPTIONS.iter().filter(|(_, places, _)| places.contains(&place));
    let valid: Vec<&str> = valid.map(|(name, ..)| *name).collect();
    match (name, names::nearest(name, valid.iter().copied())) {
        ("std140" | "std430" | "shared" | "packed", _) if place == Place::Block => {
            format!("unknown option `{name}`: did you mean `layout = \"{name}\"`?")
        }
        (_, Some(near)) => format!("unknown option `{name}`: did you mean `{near}`?"),
        (_, None) => format!("unknown option `{name}`: use one of `{}`", valid.join("`, `")),
    }
}

fn misplaced(name: &str, places: &[Place], place: Place) -> String {
    let cure = match (name, place) {
        (_, Place::Include) => "use `defines` or `include_dirs`",
        ("name", _) => "name a field with `rename`",
        ("rename", _) => "name a struct with `name`",
        ("row_major", _) => "move it to the fields, or to the block's field that holds this struct",
        ("column_major", Place::Block) => "it is the default, so remove it",
        (_, Place::StructField) if places == BLOCK_FIELDS => {
            "GLSL allows it on a block's own members only, so add a padding field instead"
        }
        (_, Place::Struct) if places.contains(&Place::Block) => {
            "remove it, or derive `UniformBlock` instead"
        }
        (_, Place::Block | Place::Struct) => "move it to a field",
        _ => "move it to the struct",
    };
    let here = match place {
        Place::Block => "a block",
        Place::Struct => "a `GlslStruct`",
        Place::BlockField => "a field",
        Place::StructField => "a field of a `GlslStruct`",
        Place::Include => "`include_blocks!`",
    };
    format!("`{name}` is no option of {here}: {cure}")
}
