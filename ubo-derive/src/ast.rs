//! A struct and its options, as the later stages read them.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Type};

use crate::attr::{Options, Place};
use crate::errors::Errors;
use crate::names::Rename;
use crate::written::{self, Level};

/// Which derive this is.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Uniform,
    Storage,
    Struct,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Std140,
    Std430,
    Scalar,
    Wgsl,
    Shared,
    Packed,
}

impl Role {
    /// The default is first.
    pub fn layouts(self) -> &'static [Layout] {
        use Layout::*;
        match self {
            Role::Storage => &[Std430, Std140, Shared, Packed, Scalar, Wgsl],
            Role::Uniform | Role::Struct => &[Std140, Shared, Packed, Std430, Scalar, Wgsl],
        }
    }

    pub fn layout_named(self, word: &str) -> Option<Layout> {
        self.layouts().iter().copied().find(|layout| layout.word() == word)
    }
}

impl Layout {
    pub fn word(self) -> &'static str {
        match self {
            Layout::Std140 => "std140",
            Layout::Std430 => "std430",
            Layout::Scalar => "scalar",
            Layout::Wgsl => "wgsl",
            Layout::Shared => "shared",
            Layout::Packed => "packed",
        }
    }

    /// Whether the offsets are constants.
    pub fn is_fixed(self) -> bool {
        !matches!(self, Layout::Shared | Layout::Packed)
    }
}

pub struct Input<'a> {
    pub syntax: &'a DeriveInput,
    pub role: Role,
    pub options: Options,
    /// The GLSL name.
    pub name: String,
    pub layout: Layout,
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
        let given = options.layout.as_ref().and_then(|word| role.layout_named(&word.value()));
        let default =
            if options.push_constant.is_some() { Layout::Std430 } else { role.layouts()[0] };
        let name = glsl_name(&syntax.ident.unraw().to_string(), &options, None);
        Input { syntax, role, options, name, layout: given.unwrap_or(default), fields, skipped }
    }

    /// The type and const parameters.
    pub fn parameters(&self) -> Vec<&'a Ident> {
        let generics = &self.syntax.generics;
        let types = generics.type_params().map(|parameter| &parameter.ident);
        types.chain(generics.const_params().map(|parameter| &parameter.ident)).collect()
    }

    pub fn is_push_constant(&self) -> bool {
        self.role == Role::Uniform && self.options.push_constant.is_some()
    }

    /// Whether the struct has the std140 methods.
    pub fn is_std140(&self) -> bool {
        self.role == Role::Uniform && self.layout == Layout::Std140 && !self.is_push_constant()
    }

    pub fn allows_inactive(&self) -> bool {
        self.layout == Layout::Packed || self.options.allow_inactive.is_some()
    }

    /// Whether GLSL could declare this as a struct too.
    pub fn can_be_member(&self) -> bool {
        let is_placed =
            |field: &Field| field.options.offset.is_some() || field.options.align.is_some();
        self.role != Role::Storage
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
