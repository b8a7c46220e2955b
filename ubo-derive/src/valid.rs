//! Checks a packed struct's options against each other, and against the struct.
//!
//! `attr` has checked each option by itself. This stage finds what is wrong only in combination,
//! such as `offset` under `layout = "shared"`, or a `len_of` that names no list. Each mistake adds
//! an error that says what to change. What depends on a field's real type is left to the constants
//! that `expand` writes, since a macro sees only how a type is spelled.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenTree};
use syn::{Data, DeriveInput, Fields, Type};
use ubo_layout::Qualifier;

use crate::ast::{DeriveKind, PackedField, PackedStruct};
use crate::attr::{KeyedValue, UboOptions};
use crate::errors::Errors;
use crate::written::{self, Outermost};
use crate::{names, shader_options};

/// Adds an error for each mistake in `input`.
pub fn check(input: &PackedStruct, errors: &mut Errors) {
    check_name(&input.name, &input.syntax.ident, "name", errors);
    check_layout(input, errors);
    check_form(input.syntax, errors);
    if let Some(field) = unsized_field(input) {
        let message = "this type has no size, so no value of the struct can be built: use a \
                       `Vec<T>`, a `Box<[T]>` or a `&[T]`";
        errors.at(&field.syntax.ty, message);
    }
    for field in &input.skipped {
        check_skipped(field, errors);
    }
    for field in &input.fields {
        check_field(input, field, errors);
    }
    check_names_differ(input, errors);

    shader_options::check_struct(&input.options, &input.syntax.generics, errors);
    if input.fields.is_empty() && errors.count() == 0 {
        errors.at(
            &input.syntax.ident,
            "GLSL has no empty blocks or structs: add a field that is not skipped",
        );
    }
}

/// Refuses every option on a skipped field but `skip` itself.
fn check_skipped(field: &PackedField, errors: &mut Errors) {
    let skip = field.options.skip.as_ref();
    for other in field.options.keys.iter().filter(|key| Some(*key) != skip) {
        let message = match skip {
            None => format!(
                "a `PhantomData` field is skipped, so `{other}` does nothing there: \
                 remove it"
            ),
            Some(_) => format!("`{other}` does nothing on a skipped field: remove it, or `skip`"),
        };
        errors.at(other, message);
    }
}

/// Refuses a `name` that no shader can have. `option` is the one that would give another.
fn check_name(name: &str, ident: &Ident, option: &str, errors: &mut Errors) {
    if !ubo_layout::is_identifier(name) {
        errors.at(
            ident,
            format!("{}, in `#[ubo({option} = \"...\")]`", names::not_an_identifier(name)),
        );
    }
}

/// Checks the struct's `layout`, and the struct's options that depend on its kind of block.
fn check_layout(input: &PackedStruct, errors: &mut Errors) {
    let options = &input.options;
    if let Some(given) =
        options.layout.as_ref().filter(|given| Qualifier::from_word(&given.value()).is_none())
    {
        let words = Qualifier::ALL.map(Qualifier::word);
        errors
            .at(given, format!("there is no such layout: use one of \"{}\"", words.join("\", \"")));
    }
    if let (Some(row_major), Qualifier::Wgsl) = (&options.row_major, input.layout) {
        errors.at(row_major, NO_ROW_MAJOR);
    }
    match (&options.push_constant, input.derive, options.binding.as_ref().or(options.set.as_ref()))
    {
        (Some(key), DeriveKind::Storage, _) => errors
            .at(key, "push constants are no storage block: derive `UniformBlock`, or remove this"),
        (Some(_), _, Some(binding)) => {
            errors.at(binding, "push constants have no binding: remove it, or `push_constant`")
        }
        _ => {}
    }
}

const NO_ROW_MAJOR: &str =
    "WGSL has no `row_major`: remove it, and transpose the value or multiply the other way round";

/// Refuses any type but a struct with named fields that can be borrowed.
fn check_form(syntax: &DeriveInput, errors: &mut Errors) {
    if let Some(packed) = repr(syntax, "packed") {
        return errors.at(
            packed,
            "a `packed` struct's fields cannot be borrowed: remove it, since a block needs \
             no `repr`",
        );
    }
    match &syntax.data {
        Data::Struct(data) => {
            if let Fields::Unnamed(fields) = &data.fields {
                errors.at(
                    fields,
                    "GLSL members have names: name these fields, or derive `AsGlsl` for a newtype",
                );
            }
        }
        Data::Enum(_) => errors.at(
            &syntax.ident,
            "GLSL has no enums: use a struct, or derive `AsGlsl` to make this enum a member",
        ),
        Data::Union(_) => {
            errors.at(&syntax.ident, "GLSL has no unions: use a struct with named fields")
        }
    }
}

/// A field whose type is a bare slice, which Rust allows at the end of a struct.
pub fn unsized_field<'a>(input: &'a PackedStruct) -> Option<&'a PackedField<'a>> {
    let is_slice = |field: &&PackedField| matches!(written::bare(&field.syntax.ty), Type::Slice(_));
    input.fields.iter().chain(&input.skipped).find(is_slice)
}

/// The word `hint` in a `#[repr(...)]` of the type.
pub fn repr(syntax: &DeriveInput, hint: &str) -> Option<TokenTree> {
    let reprs = syntax.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
    let mut tokens =
        reprs.filter_map(|repr| repr.meta.require_list().ok()).flat_map(|list| list.tokens.clone());
    tokens.find(|token| matches!(token, TokenTree::Ident(ident) if ident == hint))
}

fn check_field(input: &PackedStruct, field: &PackedField, errors: &mut Errors) {
    check_placement(input, field, errors);
    check_contents(input, field, errors);
}

/// Checks the options that move a member or its scalars. Each layout has only some of them.
fn check_placement(input: &PackedStruct, field: &PackedField, errors: &mut Errors) {
    let options = &field.options;
    if let (Some(_), Some(second)) = (&options.row_major, &options.column_major) {
        errors.at(second, "a field is `row_major` or `column_major`: remove one");
    }

    for KeyedValue { key, .. } in
        [&options.offset, &options.align].into_iter().flatten().filter(|_| !input.layout.is_fixed())
    {
        let layout = input.layout.word();
        let default = input.derive.default_layout(&input.options).word();
        errors.at(
            key,
            format!(
                "under `{layout}` the driver picks the offsets: remove `{key}`, or use {default}"
            ),
        );
    }

    // A `GlslStruct` has no layout of its own, so the block that holds it is checked later.
    match (input.derive, input.layout, options) {
        (DeriveKind::Struct, ..) => {}
        (_, Qualifier::Wgsl, UboOptions { row_major: Some(key), .. }) => {
            errors.at(key, NO_ROW_MAJOR)
        }
        (_, Qualifier::Wgsl, UboOptions { offset: Some(KeyedValue { key, .. }), .. }) => {
            errors.at(key, "WGSL has no `offset`: use `align`, or `size` on the field before");
        }
        (_, Qualifier::Wgsl, _) => {}
        (_, _, UboOptions { size: Some(KeyedValue { key, .. }), .. }) => {
            errors.at(
                key,
                "`size` is WGSL's `@size`: put `#[ubo(layout = \"wgsl\")]` on the block, or \
                 `offset` on the next field",
            );
        }
        _ => {}
    }
}

/// Checks the field's name, and the options that say what its member holds.
fn check_contents(input: &PackedStruct, field: &PackedField, errors: &mut Errors) {
    let options = &field.options;
    if let (Some(each), None, None, false) =
        (&options.each, &options.via, &options.with, options.lacks_conversion)
    {
        errors.at(
            each,
            "`each` converts every element: say to what, as in `via = u32`, or remove it",
        );
    }
    check_name(&field.name, field.ident, "rename", errors);
    if let Some(zero) = field.zero_length() {
        errors.at(
            zero,
            "GLSL has no arrays of length 0: give this one an element, or add `#[ubo(skip)]`",
        );
    }
    if let (Some(with), None) = (&options.with, &options.via) {
        errors.at(
            &with.key,
            "`with` needs the type that its function gives: add it as in `via = u32`",
        );
    }
    if let Some(Err((at, message))) =
        options.len_of.as_ref().map(|len_of| check_count(input, field, len_of))
    {
        errors.at(at, message);
    }
}

/// Checks the option `len_of` of the field `count`. The error is the token to point at, and a
/// message.
pub fn check_count<'a>(
    input: &PackedStruct,
    count: &PackedField,
    KeyedValue { key, value: name }: &'a KeyedValue<Ident>,
) -> Result<(), (&'a Ident, String)> {
    let options = &count.options;
    if options.via.is_some() || options.max.is_some() || options.array > 0 {
        return Err((
            key,
            "a count is a plain `u32` or `i32`: remove `via`, `max` and `array` from it, or \
             `len_of`"
                .into(),
        ));
    }

    let is_list = |index: usize| {
        let list = &input.fields[index];
        list.options.max.is_some()
            || input.may_be_tail(index)
                && written::outermost(list.packed_type()) != Outermost::Other
    };
    let message = match input.list_of(count) {
        Some(index) if is_list(index) => return Ok(()),
        // That field's own error names the cure for both.
        Some(index)
            if written::outermost(input.fields[index].packed_type()) == Outermost::Slice =>
        {
            return Ok(());
        }
        Some(_) => format!(
            "`{name}` is no list: give it a `max`, or name the `Vec` that ends a storage block"
        ),
        None if input.skipped.iter().any(|field| *name == field.rust_name) => {
            format!(
                "`{name}` is skipped, so it has no length in the block: remove its `skip`, or \
                 `len_of`"
            )
        }
        None => match ubo_layout::nearest(
            &name.to_string(),
            input.fields.iter().map(|field| &*field.rust_name),
        ) {
            Some(near) => format!("this struct has no field `{name}`: did you mean `{near}`?"),
            None => format!(
                "this struct has no field `{name}`: name one of its lists, by its Rust name"
            ),
        },
    };
    Err((name, message))
}

/// Refuses two fields that have one name in the shader.
fn check_names_differ(input: &PackedStruct, errors: &mut Errors) {
    let mut owners = HashMap::new();
    for field in &input.fields {
        let owner = *owners.entry(&field.name).or_insert(field.ident);
        if !std::ptr::eq(owner, field.ident) {
            let message =
                format!("`{owner}` has the GLSL name `{}` too: `rename` one of them", field.name);
            match &field.options.name {
                Some(rename) => errors.at(rename, message),
                None => errors.at(field.ident, message),
            }
        }
    }
}
