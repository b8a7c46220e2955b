//! Spells out variables as WGSL text, each after the structs that it holds. A struct is declared
//! only once, however many variables use it.
//!
//! A struct with `layout = "wgsl"` is packed by WGSL's own rules, so its fields need only be
//! copied, with their `@align` and `@size`. The writer refuses any other layout, a type that WGSL
//! lacks, and a name that is reserved or taken.

use std::collections::BTreeMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::names;
use crate::error::{Error, ErrorKind};
use ubo_layout::{BlockKind, Kind, Language, Qualifier, Scalar, StructOptions, Text, Type};

/// A module-scope `var` whose type is the struct `ty`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VariableToDeclare {
    pub ty: &'static Type,
    pub options: StructOptions,
    /// The address space and the access mode, as they stand between `var<` and `>`.
    pub space: &'static str,
    pub group: u32,
    pub binding: u32,
}

/// The whole text for `variables`, or the first error among them.
pub(crate) fn write(variables: &[VariableToDeclare]) -> Result<String, Error> {
    let mut writer = WgslWriter::default();
    variables.iter().try_for_each(|variable| writer.variable(variable))?;
    let directives = if writer.has_f16 { "enable f16;\n\n" } else { "" };
    Ok([directives, &writer.declarations.join("\n")].concat())
}

/// The text so far, and the names that it has taken.
#[derive(Default)]
struct WgslWriter {
    has_f16: bool,
    /// The text of each struct and variable, in order.
    declarations: Vec<String>,
    /// The index of the declaration of each global name.
    globals: BTreeMap<String, usize>,
}

fn unsupported(message: String) -> Result<(), Error> {
    Err(Error::new(ErrorKind::Unsupported, message))
}

/// The name of the first field that is an array, in `ty` or in a struct inside it.
fn first_array(ty: &Type) -> Option<&'static str> {
    ty.members().iter().find_map(|member| match member.ty.kind {
        Kind::Array(..) => Some(member.rust_name),
        _ => first_array(member.ty),
    })
}

impl VariableToDeclare {
    /// Fails if the struct's options cannot be said in WGSL, or contradict this variable.
    fn check_options(&self) -> Result<(), Error> {
        let &VariableToDeclare { ty, options, group, binding, .. } = self;
        let own = ty.name();
        if options.layout != Qualifier::Wgsl {
            return unsupported(format!(
                "`{own}` is {}, and WGSL would place it otherwise: add `#[ubo(layout = \"wgsl\")]`",
                options.layout.word()
            ));
        }
        if ty.has_open_lists() {
            return unsupported(format!(
                "`{own}` has a list with `max = _`, so its length is not known: give `max` a number"
            ));
        }
        if let Some(field) = first_array(ty).filter(|_| options.kind == BlockKind::PushConstant) {
            return unsupported(format!(
                "`{own}` holds the array `{field}`, and a `var<immediate>` may have none: use \
                 vectors, or remove `push_constant`"
            ));
        }
        if let Some(set) = options.set {
            let own_binding = options.binding.unwrap_or(binding);
            if (set, own_binding) != (group, binding) {
                let message = format!(
                    "`{own}` says that it is at set {set}, binding {own_binding}, but is declared \
                     at group {group}, binding {binding}: pass the struct's numbers, or change them"
                );
                return Err(Error::new(ErrorKind::Mismatch, message));
            }
        }
        Ok(())
    }
}

impl WgslWriter {
    /// Declares `variable`, after its structs.
    fn variable(&mut self, variable: &VariableToDeclare) -> Result<(), Error> {
        variable.check_options()?;
        let &VariableToDeclare { ty, options, space, group, binding } = variable;
        self.structure(ty)?;

        let own = ty.name();
        let name = options.instance.map_or_else(|| ubo_layout::snake_case(own), String::from);
        let text = match options.kind {
            BlockKind::PushConstant => format!("var<immediate> {name}: {own};\n"),
            _ => format!("@group({group}) @binding({binding}) var<{space}> {name}: {own};\n"),
        };
        self.declare(&name, text, &format!("the variable of `{own}`"), "instance")
    }

    /// Declares the struct `ty`, after the structs inside it.
    fn structure(&mut self, ty: &Type) -> Result<(), Error> {
        let name = ty.name();
        let mut text = format!("struct {name} {{\n");
        for member in ty.members() {
            let field = format!("field `{name}.{}`", member.rust_name);
            if let Some(objection) = names::objection(member.name, false) {
                return Err(invalid_name(member.name, &field, objection, "rename"));
            }
            match member.ty.innermost().as_basic().map(|basic| basic.scalar) {
                None => self.structure(member.ty.innermost())?,
                Some(Scalar::Float | Scalar::Int | Scalar::Uint | Scalar::Bool) => {}
                Some(Scalar::Float16) => self.has_f16 = true,
                Some(other) => {
                    return unsupported(format!(
                        "{field} holds `{}`, which WGSL lacks: use `f32`, `i32` or `u32`, or \
                         convert it with `via`",
                        other.rust_name()
                    ));
                }
            }

            let align =
                if member.align > 1 { format!("@align({}) ", member.align) } else { String::new() };
            let size =
                if member.size > 0 { format!("@size({}) ", member.size) } else { String::new() };
            text += &format!(
                "    {align}{size}{}: {},\n",
                member.name,
                Text::new().type_name(member.ty, Language::Wgsl).as_str()
            );
        }
        self.declare(name, text + "}\n", &format!("struct `{name}`"), "name")
    }

    /// Adds `text`, which declares the global `name`, unless the very same text is there already.
    /// For an error, `owner` says what has the name, and `option` is the derive's option that
    /// changes it.
    fn declare(
        &mut self,
        name: &str,
        text: String,
        owner: &str,
        option: &str,
    ) -> Result<(), Error> {
        match (self.globals.get(name), names::objection(name, true)) {
            (_, Some(objection)) => Err(invalid_name(name, owner, objection, option)),
            (Some(&index), _) if self.declarations[index] == text => Ok(()),
            (Some(_), _) => {
                Err(invalid_name(name, owner, "is taken by another declaration", option))
            }
            (None, None) => {
                self.globals.insert(name.into(), self.declarations.len());
                self.declarations.push(text);
                Ok(())
            }
        }
    }
}

fn invalid_name(name: &str, owner: &str, objection: &str, option: &str) -> Error {
    Error::new(
        ErrorKind::InvalidName,
        format!(
            "the name `{name}` of {owner} {objection}: give it another with `#[ubo({option} = \
             \"...\")]`"
        ),
    )
}
