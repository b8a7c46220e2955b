//! A struct that derives `UniformBlock`, `StorageBlock` or `GlslStruct`, in the form that the later
//! stages read.
//!
//! [`PackedStruct::new`] takes syn's syntax tree, parses each `#[ubo(...)]`, sets the skipped
//! fields apart, and works out the names and the layout that the shader sees. It accepts anything:
//! an enum simply has no fields, and `valid.rs` reports that afterwards. The methods answer the
//! questions that several stages ask.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Type};
use ubo_layout::{BlockKind, Qualifier};

use crate::attr::{OptionSite, UboOptions};
use crate::errors::Errors;
use crate::names::Rename;
use crate::once::may_vary;
use crate::written::{self, WrittenLevel};

/// Which of the three derives that pack a struct is running.
#[derive(Clone, Copy, PartialEq)]
pub enum DeriveKind {
    /// `UniformBlock`.
    Uniform,
    /// `StorageBlock`.
    Storage,
    /// `GlslStruct`.
    Struct,
}

impl DeriveKind {
    /// The layout of a struct that states none.
    pub fn default_layout(self, options: &UboOptions) -> Qualifier {
        match self == DeriveKind::Storage || options.push_constant.is_some() {
            true => Qualifier::Std430,
            false => Qualifier::Std140,
        }
    }
}

/// A struct that ubo packs.
pub struct PackedStruct<'a> {
    pub syntax: &'a DeriveInput,
    pub derive: DeriveKind,
    pub options: UboOptions,
    /// The name of the block or struct in the shader.
    pub name: String,
    /// The layout that the struct states, or else the default.
    pub layout: Qualifier,
    /// The fields that are in the block.
    pub fields: Vec<PackedField<'a>>,
    /// The fields that have `skip`, or are a `PhantomData`.
    pub skipped: Vec<PackedField<'a>>,
}

/// One field of a [`PackedStruct`].
pub struct PackedField<'a> {
    pub syntax: &'a syn::Field,
    pub ident: &'a Ident,
    pub options: UboOptions,
    /// The field's name, without any `r#`.
    pub rust_name: String,
    /// The member's name in the shader.
    pub name: String,
    /// `None` inherits the major axis from where the struct is used.
    pub row_major: Option<bool>,
}

impl<'a> PackedStruct<'a> {
    pub fn new(
        syntax: &'a DeriveInput,
        derive: DeriveKind,
        errors: &mut Errors,
    ) -> PackedStruct<'a> {
        let (site, field_site) = match derive {
            DeriveKind::Struct => (OptionSite::Struct, OptionSite::StructField),
            DeriveKind::Uniform | DeriveKind::Storage => {
                (OptionSite::Block, OptionSite::BlockField)
            }
        };
        let options = UboOptions::new(&syntax.attrs, site, errors);

        let named = match &syntax.data {
            Data::Struct(syn::DataStruct { fields: Fields::Named(fields), .. }) => {
                Some(&fields.named)
            }
            _ => None,
        };
        let all = named.into_iter().flatten().map(|field| {
            PackedField::new(field, UboOptions::new(&field.attrs, field_site, errors), &options)
        });
        let (skipped, fields) = all.partition(PackedField::is_skipped);

        let given = options.layout.as_ref().and_then(|word| Qualifier::from_word(&word.value()));
        let default = derive.default_layout(&options);
        let name = glsl_name(&syntax.ident.unraw().to_string(), &options, None);
        PackedStruct {
            syntax,
            derive,
            options,
            name,
            layout: given.unwrap_or(default),
            fields,
            skipped,
        }
    }

    /// The names of the type and const parameters. Lifetimes do not make a struct generic here.
    pub fn parameters(&self) -> Vec<&'a Ident> {
        let generics = &self.syntax.generics;
        let types = generics.type_params().map(|parameter| &parameter.ident);
        types.chain(generics.const_params().map(|parameter| &parameter.ident)).collect()
    }

    /// The kind of block. A `GlslStruct` counts as a uniform.
    pub fn kind(&self) -> BlockKind {
        match self.derive {
            DeriveKind::Storage => BlockKind::Storage,
            _ if self.is_push_constant() => BlockKind::PushConstant,
            _ => BlockKind::Uniform,
        }
    }

    pub fn is_push_constant(&self) -> bool {
        self.derive == DeriveKind::Uniform && self.options.push_constant.is_some()
    }

    /// Whether the struct gets the trait `Std140` and the method `to_std140`.
    pub fn is_std140(&self) -> bool {
        self.derive == DeriveKind::Uniform
            && self.layout == Qualifier::Std140
            && !self.is_push_constant()
    }

    /// Whether the layout is more than a default: the struct names one, is push constants, or is
    /// compared with a shader.
    pub fn states_layout(&self) -> bool {
        self.options.layout.is_some() || self.is_push_constant() || !self.options.shaders.is_empty()
    }

    /// Whether a program may lack some fields. Under `packed` a driver drops the unused ones.
    pub fn allows_inactive(&self) -> bool {
        self.layout == Qualifier::Packed || self.options.allow_inactive.is_some()
    }

    /// Whether this block can be a member of other blocks too. It cannot if it has what GLSL allows
    /// only on a block: a run-time array, `row_major` on the whole, `push_constant`, or a field
    /// with `offset` or `align`.
    pub fn can_be_member(&self) -> bool {
        let is_placed =
            |field: &PackedField| field.options.offset.is_some() || field.options.align.is_some();
        let is_tail = |(index, field): (usize, &PackedField)| {
            self.may_be_tail(index) && matches!(field.levels().0.first(), Some(WrittenLevel::Slice))
        };
        !self.fields.iter().enumerate().any(is_tail)
            && self.options.row_major.is_none()
            && !self.is_push_constant()
            && !self.fields.iter().any(is_placed)
    }

    /// Whether field `index` may be the *tail*, the run-time array that ends a storage block. Only
    /// the last field may, and only if it has no `max`.
    pub fn may_be_tail(&self, index: usize) -> bool {
        self.derive == DeriveKind::Storage
            && index + 1 == self.fields.len()
            && self.fields[index].options.max.is_none()
    }

    /// The index of the list that the field `count` names in its `len_of`.
    pub fn list_of(&self, count: &PackedField) -> Option<usize> {
        let name = &count.options.len_of.as_ref()?.value;
        self.fields.iter().position(|field| *name == field.rust_name)
    }
}

impl<'a> PackedField<'a> {
    /// `options` are the field's own, and `outer` are its struct's.
    fn new(syntax: &'a syn::Field, options: UboOptions, outer: &UboOptions) -> PackedField<'a> {
        let ident = syntax.ident.as_ref().expect("the fields are named");
        let rust_name = ident.unraw().to_string();
        let row_major = match options.column_major {
            Some(_) => Some(false),
            None => options.row_major.as_ref().or(outer.row_major.as_ref()).map(|_| true),
        };
        PackedField {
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

    /// Whether two copies of the field's type, `via` or `max` could mean different things. See
    /// `once.rs`.
    pub fn may_vary(&self) -> bool {
        let UboOptions { via, max, .. } = &self.options;
        may_vary(&self.syntax.ty)
            || via.as_ref().is_some_and(|via| may_vary(&via.value))
            || max.as_ref().is_some_and(|max| may_vary(&max.value))
    }

    /// The type whose outermost level is the member's: the `via` type if the whole field is
    /// converted, and otherwise the field's own.
    pub fn packed_type(&self) -> &Type {
        match (&self.options.via, &self.options.each) {
            (Some(via), None) => &via.value,
            _ => &self.syntax.ty,
        }
    }

    /// The member's array levels as they are written, and the type under them.
    pub fn levels(&self) -> (Vec<WrittenLevel<'_>>, &Type) {
        let (mut levels, inner) = match self.options.max {
            Some(_) => written::list_levels(self.packed_type()),
            None => written::levels(self.packed_type()),
        };
        let (Some(via), Some(_)) = (&self.options.via, &self.options.each) else {
            return (levels, inner);
        };

        // With `each`, the outermost level is the field's own, and the rest are those of `via`. If
        // no level is written out, an alias hides it.
        let (converted, inner) = written::levels(&via.value);
        levels.truncate(1);
        levels.resize_with(1, || WrittenLevel::Computed);
        levels.extend(converted);
        (levels, inner)
    }

    /// How many outer levels are arrays in the shader, even if their lengths would make a vector or
    /// a matrix.
    pub fn array_levels(&self) -> usize {
        self.options.array.max(written::array_levels(&self.levels().0))
    }

    /// A length of 0 that is written out, in the type or in `max`.
    pub fn zero_length(&self) -> Option<&syn::LitInt> {
        let in_type = self.levels().0.into_iter().filter_map(|level| match level {
            WrittenLevel::Literal(length) => Some(length),
            WrittenLevel::Computed | WrittenLevel::Slice => None,
        });
        let max = self.options.max.as_ref().and_then(|max| written::literal(&max.value));
        in_type.chain(max).find(|length| length.base10_digits() == "0")
    }
}

/// The name in the shader: an explicit one, or else the Rust name under any `rename_all`.
fn glsl_name(rust_name: &str, options: &UboOptions, rule: Option<Rename>) -> String {
    match (&options.name, rule) {
        (Some(name), _) => name.value(),
        (None, Some(rule)) => rule(rust_name),
        (None, None) => rust_name.into(),
    }
}
