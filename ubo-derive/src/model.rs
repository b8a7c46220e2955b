//! A struct and its options, checked against each other. After a mistake it holds what is left.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Type};

use crate::errors::Errors;
use crate::names;
use crate::options::{Options, Place};
use crate::written::{self, Level};

/// Which derive this is.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Uniform,
    Storage,
    Struct,
}

pub struct Input<'a> {
    pub syntax: &'a DeriveInput,
    pub role: Role,
    pub options: Options,
    /// The GLSL name.
    pub name: String,
    /// `std140`, `std430`, `shared` or `packed`.
    pub layout: &'static str,
    /// The fields that are in the block.
    pub fields: Vec<Field<'a>>,
    pub skipped: Vec<&'a syn::Field>,
    /// A `compile_error!`, if there was a mistake. The rest may then not be what was meant.
    pub first_mistake: Option<TokenStream>,
}

pub struct Field<'a> {
    pub syntax: &'a syn::Field,
    pub ident: &'a Ident,
    pub options: Options,
    /// The GLSL name.
    pub name: String,
    /// How many outer levels are arrays whatever their length.
    pub array_levels: usize,
    /// `None` inherits the major axis from where the struct is used.
    pub row_major: Option<bool>,
}

impl<'a> Input<'a> {
    pub fn new(syntax: &'a DeriveInput, role: Role, errors: &mut Errors) -> Input<'a> {
        let place = if role == Role::Struct { Place::Struct } else { Place::Block };
        let options = Options::new(&syntax.attrs, place, errors);
        let name = glsl_name(&syntax.ident, &options, None, "name", errors);
        let layout = layout(role, &options, errors);
        let mut input = Input {
            syntax,
            role,
            options,
            name,
            layout,
            fields: Vec::new(),
            skipped: Vec::new(),
            first_mistake: None,
        };
        for field in named_fields(syntax, errors) {
            input.add_field(field, errors);
        }
        input.check_names(errors);
        input.check_shader_options(errors);
        if input.fields.is_empty() && errors.count() == 0 {
            errors.at(
                &syntax.ident,
                "GLSL has no empty blocks or structs: add a field that is not skipped",
            );
        }
        input.first_mistake = errors.first();
        input
    }

    /// The type and const parameters.
    pub fn parameters(&self) -> Vec<&'a Ident> {
        let generics = &self.syntax.generics;
        let types = generics.type_params().map(|parameter| &parameter.ident);
        types.chain(generics.const_params().map(|parameter| &parameter.ident)).collect()
    }

    /// Whether the offsets are constants.
    pub fn is_fixed(&self) -> bool {
        matches!(self.layout, "std140" | "std430")
    }

    pub fn allows_inactive(&self) -> bool {
        self.layout == "packed" || self.options.get("allow_inactive").is_some()
    }

    /// Whether GLSL could declare this as a struct too.
    pub fn can_be_member(&self) -> bool {
        let placed = |field: &Field| field.options.offset.or(field.options.align).is_some();
        self.role != Role::Storage
            && self.options.get("row_major").is_none()
            && !self.fields.iter().any(placed)
    }

    fn add_field(&mut self, syntax: &'a syn::Field, errors: &mut Errors) {
        let place = if self.role == Role::Struct { Place::StructField } else { Place::BlockField };
        let mut options = Options::new(&syntax.attrs, place, errors);
        if options.get("skip").is_some() {
            for other in options.given.iter().filter(|given| *given != "skip") {
                errors.at(
                    other,
                    format!("`{other}` does nothing on a skipped field: remove it, or `skip`"),
                );
            }
            return self.skipped.push(syntax);
        }
        let row_major = match (options.get("row_major"), options.get("column_major")) {
            (Some(_), Some(second)) => {
                errors.at(second, "a field is `row_major` or `column_major`: remove one");
                None
            }
            (None, Some(_)) => Some(false),
            (own, None) => own.or(self.options.get("row_major")).map(|_| true),
        };
        if !self.is_fixed() {
            for key in ["offset", "align"].into_iter().filter_map(|key| options.get(key)) {
                let layout = self.layout;
                errors.at(key, format!("under `{layout}` the driver picks the offsets: remove `{key}`, or use std140"));
            }
            (options.offset, options.align) = (None, None);
        }
        let ident = syntax.ident.as_ref().expect("the fields are named");
        let name = glsl_name(ident, &options, self.options.rename_all, "rename", errors);
        let (levels, _) = written::levels(options.via.as_ref().unwrap_or(&syntax.ty));
        if let Some(zero) = levels.iter().find_map(zero_length) {
            return errors.at(
                zero,
                "GLSL has no arrays of length 0: give this one an element, or add `#[ubo(skip)]`",
            );
        }
        let computed = levels.iter().rposition(|level| matches!(level, Level::Computed));
        let array_levels = options.array.max(computed.map_or(0, |level| level + 1));
        self.fields.push(Field { syntax, ident, options, name, array_levels, row_major });
    }

    fn check_names(&self, errors: &mut Errors) {
        let mut owners = HashMap::new();
        for field in &self.fields {
            let owner = *owners.entry(&field.name).or_insert(field.ident);
            if !std::ptr::eq(owner, field.ident) {
                let message = format!(
                    "`{owner}` has the GLSL name `{}` too: `rename` one of them",
                    field.name
                );
                match &field.options.name {
                    Some(rename) => errors.at(rename, message),
                    None => errors.at(field.ident, message),
                }
            }
        }
    }

    fn check_shader_options(&mut self, errors: &mut Errors) {
        match self.options.get("shader") {
            Some(shader) if !self.parameters().is_empty() => {
                errors.at(shader, "a generic struct has no one layout to compare: remove `shader`, and check it with `bind_layout`");
            }
            None if cfg!(feature = "glsl") || errors.count() == 0 => {
                for key in
                    ["defines", "include_dirs"].into_iter().filter_map(|key| self.options.get(key))
                {
                    errors.at(
                        key,
                        format!(
                            "`{key}` is for reading a shader: add `shader = \"...\"`, or remove it"
                        ),
                    );
                }
            }
            _ => {}
        }
    }
}

impl Field<'_> {
    /// The type that is packed.
    pub fn packed_type(&self) -> &Type {
        self.options.via.as_ref().unwrap_or(&self.syntax.ty)
    }
}

fn zero_length<'a>(level: &Level<'a>) -> Option<&'a syn::LitInt> {
    match level {
        Level::Literal(length) if length.base10_digits() == "0" => Some(length),
        _ => None,
    }
}

fn glsl_name(
    ident: &Ident,
    options: &Options,
    rule: Option<names::Rename>,
    cure: &str,
    errors: &mut Errors,
) -> String {
    if let Some(name) = &options.name {
        return name.value();
    }
    let name = ident.unraw().to_string();
    let name = rule.map(|rule| rule(&name)).unwrap_or(name);
    if !names::is_glsl_identifier(&name) {
        errors.at(
            ident,
            format!("{}, in `#[ubo({cure} = \"...\")]`", names::not_an_identifier(&name)),
        );
    }
    name
}

fn layout(role: Role, options: &Options, errors: &mut Errors) -> &'static str {
    let (known, cure): (&[&str], _) = match role {
        Role::Storage => (&["std430"], "a storage block is always \"std430\": remove `layout`"),
        _ => (
            &["std140", "shared", "packed"],
            "a uniform block's layout is \"std140\", \"shared\" or \"packed\"; for std430, derive `StorageBlock`",
        ),
    };
    let Some(given) = &options.layout else { return known[0] };
    known.iter().copied().find(|known| *known == given.value()).unwrap_or_else(|| {
        errors.at(given, cure);
        known[0]
    })
}

fn named_fields<'a>(syntax: &'a DeriveInput, errors: &mut Errors) -> Vec<&'a syn::Field> {
    if let Some(packed) = repr_packed(syntax) {
        errors.at(packed, "a `packed` struct's fields cannot be borrowed: remove it, since a block needs no `repr`");
        return Vec::new();
    }
    match &syntax.data {
        Data::Struct(data) => match &data.fields {
            Fields::Named(fields) => return fields.named.iter().collect(),
            Fields::Unit => {}
            Fields::Unnamed(fields) => errors.at(
                fields,
                "GLSL members have names: name these fields, or implement `AsGlsl` for a newtype",
            ),
        },
        Data::Enum(_) => errors.at(
            &syntax.ident,
            "GLSL has no enums: use a struct, or implement `AsGlsl` to make this enum a member",
        ),
        Data::Union(_) => {
            errors.at(&syntax.ident, "GLSL has no unions: use a struct with named fields")
        }
    }
    Vec::new()
}

fn repr_packed(syntax: &DeriveInput) -> Option<TokenTree> {
    let reprs = syntax.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
    let mut tokens =
        reprs.filter_map(|repr| repr.meta.require_list().ok()).flat_map(|list| list.tokens.clone());
    tokens.find(|token| matches!(token, TokenTree::Ident(ident) if ident == "packed"))
}
