//! A struct and its options, as the later stages read them.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Type};
use ubo_layout::{BlockKind, Qualifier};

use crate::attr::{Options, Place};
use crate::errors::Errors;
use crate::names::Rename;
use crate::once::may_vary;
use crate::written::{self, Level};

/// Which derive this is.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Uniform,
    Storage,
    Struct,
}

impl Role {
    /// The layout of a struct that states none.
    pub fn default_layout(self, options: &Options) -> Qualifier {
        match self == Role::Storage || options.push_constant.is_some() {
            true => Qualifier::Std430,
            false => Qualifier::Std140,
        }
    }
}

pub struct Input<'a> {
    pub syntax: &'a DeriveInput,
    pub role: Role,
    pub options: Options,
    /// The GLSL name.
    pub name: String,
    pub layout: Qualifier,
    /// The fields that are in the block.
    pub fields: Vec<Field<'a>>,
    pub skipped: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub syntax: &'a syn::Field,
    pub ident: &'a Ident,
    pub options: Options,
    /// Without `r#`.
    pub rust_name: String,
    /// The GLSL name.
    pub name: String,
    /// `None` inherits the major axis from where the struct is used.
    pub row_major: Option<bool>,
}

impl<'a> Input<'a> {
    pub fn new(syntax: &'a DeriveInput, role: Role, errors: &mut Errors) -> Input<'a> {
        let (place, field_place) = match role {
            Role::Struct => (Place::Struct, Place::StructField),
            Role::Uniform | Role::Storage => (Place::Block, Place::BlockField),
        };
        let options = Options::new(&syntax.attrs, place, errors);
        let named = match &syntax.data {
            Data::Struct(syn::DataStruct { fields: Fields::Named(fields), .. }) => {
                Some(&fields.named)
            }
            _ => None,
        };
        let all = named.into_iter().flatten().map(|field| {
            Field::new(field, Options::new(&field.attrs, field_place, errors), &options)
        });
        let (skipped, fields) = all.partition(Field::is_skipped);
        let given = options.layout.as_ref().and_then(|word| Qualifier::from_word(&word.value()));
        let default = role.default_layout(&options);
        let name = glsl_name(&syntax.ident.unraw().to_string(), &options, None);
        Input { syntax, role, options, name, layout: given.unwrap_or(default), fields, skipped }
    }

    /// The type and const parameters.
    pub fn parameters(&self) -> Vec<&'a Ident> {
        let generics = &self.syntax.generics;
        let types = generics.type_params().map(|parameter| &parameter.ident);
        types.chain(generics.const_params().map(|parameter| &parameter.ident)).collect()
    }

    pub fn kind(&self) -> BlockKind {
        match self.role {
            Role::Storage => BlockKind::Storage,
            _ if self.is_push_constant() => BlockKind::PushConstant,
            _ => BlockKind::Uniform,
        }
    }

    pub fn is_push_constant(&self) -> bool {
        self.role == Role::Uniform && self.options.push_constant.is_some()
    }

    /// Whether the struct has the std140 methods.
    pub fn is_std140(&self) -> bool {
        self.role == Role::Uniform && self.layout == Qualifier::Std140 && !self.is_push_constant()
    }

    /// Whether the layout is more than a default.
    pub fn states_layout(&self) -> bool {
        self.options.layout.is_some() || self.is_push_constant() || !self.options.shaders.is_empty()
    }

    pub fn allows_inactive(&self) -> bool {
        self.layout == Qualifier::Packed || self.options.allow_inactive.is_some()
    }

    /// Whether GLSL could declare this as a struct too.
    pub fn can_be_member(&self) -> bool {
        let is_placed =
            |field: &Field| field.options.offset.is_some() || field.options.align.is_some();
        let is_tail = |(index, field): (usize, &Field)| {
            self.may_be_tail(index) && matches!(field.levels().0.first(), Some(Level::Slice))
        };
        !self.fields.iter().enumerate().any(is_tail)
            && self.options.row_major.is_none()
            && !self.is_push_constant()
            && !self.fields.iter().any(is_placed)
    }

    /// Whether field `index` is where an array may have a run-time length.
    pub fn may_be_tail(&self, index: usize) -> bool {
        self.role == Role::Storage
            && index + 1 == self.fields.len()
            && self.fields[index].options.max.is_none()
    }

    /// The index of the field whose length `count` holds.
    pub fn list_of(&self, count: &Field) -> Option<usize> {
        let name = &count.options.len_of.as_ref()?.value;
        self.fields.iter().position(|field| *name == field.rust_name)
    }
}

impl<'a> Field<'a> {
    fn new(syntax: &'a syn::Field, options: Options, outer: &Options) -> Field<'a> {
        let ident = syntax.ident.as_ref().expect("the fields are named");
        let rust_name = ident.unraw().to_string();
        let row_major = match options.column_major {
            Some(_) => Some(false),
            None => options.row_major.as_ref().or(outer.row_major.as_ref()).map(|_| true),
        };
        Field {
            syntax,
            ident,
            name: glsl_name(&rust_name, &options, outer.rename_all),
            rust_name,
            options,
            row_major,
        }
    }

    fn is_skipped(&self) -> bool {
        self.options.skip.is_some()
            || self.options.via.is_none() && written::is_phantom(&self.syntax.ty)
    }

    /// Whether two copies of the tokens that say how the field is packed could differ.
    pub fn may_vary(&self) -> bool {
        let Options { via, max, .. } = &self.options;
        may_vary(&self.syntax.ty)
            || via.as_ref().is_some_and(|via| may_vary(&via.value))
            || max.as_ref().is_some_and(|max| may_vary(&max.value))
    }

    /// The type whose outermost level is that of the member.
    pub fn packed_type(&self) -> &Type {
        match (&self.options.via, &self.options.each) {
            (Some(via), None) => &via.value,
            _ => &self.syntax.ty,
        }
    }

    /// The member's array levels as they are written, and the type under them.
    pub fn levels(&self) -> (Vec<Level<'_>>, &Type) {
        let (mut levels, inner) = match self.options.max {
            Some(_) => written::list_levels(self.packed_type()),
            None => written::levels(self.packed_type()),
        };
        let (Some(via), Some(_)) = (&self.options.via, &self.options.each) else {
            return (levels, inner);
        };
        let (converted, inner) = written::levels(&via.value);
        levels.truncate(1);
        levels.resize_with(1, || Level::Computed);
        levels.extend(converted);
        (levels, inner)
    }

    /// How many outer levels are arrays whatever their length.
    pub fn array_levels(&self) -> usize {
        self.options.array.max(written::array_levels(&self.levels().0))
    }

    /// A length of 0 that is written out, in the type or in `max`.
    pub fn zero_length(&self) -> Option<&syn::LitInt> {
        let in_type = self.levels().0.into_iter().filter_map(|level| match level {
            Level::Literal(length) => Some(length),
            Level::Computed | Level::Slice => None,
        });
        let max = self.options.max.as_ref().and_then(|max| written::literal(&max.value));
        in_type.chain(max).find(|length| length.base10_digits() == "0")
    }
}

fn glsl_name(rust_name: &str, options: &Options, rule: Option<Rename>) -> String {
    match (&options.name, rule) {
        (Some(name), _) => name.value(),
        (None, Some(rule)) => rule(rust_name),
        (None, None) => rust_name.into(),
    }
}
