//! Reads the body of a struct: each member's attributes, name, type and comment. `wgsl::members`
//! says which members are switched on, and `wgsl::types` then works out their offsets.
//!
//! An attribute that WGSL does not know is an error, and is not skipped: `@allign(16)` would
//! otherwise give wrong offsets without a word.

use std::rc::Rc;

use ubo_layout::{Basic, shown};

use super::evaluator::{ATTRIBUTE_START, EvalError, EvalResult, ItemEvaluator};
use crate::expr::{NumberType, Parser};
use crate::tree::{Declaration, Declared, Record};
use crate::wgsl::errors::WgslError;
use crate::wgsl::mangled::plain_member;
use crate::wgsl::members;
use crate::wgsl::modules::ROOT;
use crate::wgsl::predeclared as builtin;
use crate::wgsl::tokens::{WgslToken, attribute, comment_of, is_name};
use crate::wgsl::types::{InNaga, WgslType, structure};

/// The attributes that a member may have beside `@align` and `@size`. None of these moves it.
const HARMLESS_ATTRIBUTES: [&str; 11] = [
    "if",
    "elif",
    "else",
    "location",
    "builtin",
    "interpolate",
    "invariant",
    "blend_src",
    "second_blend_source",
    "per_primitive",
    "color",
];

impl ItemEvaluator<'_, '_> {
    /// Reads the braces and members of a struct that is declared in `module`, and lays it out.
    pub(super) fn structure(&mut self, module: usize) -> EvalResult<WgslType> {
        let (owner, body) = (self.subject, self.range.clone());
        self.expect("{")?;
        let mut members = Vec::new();
        for tokens in members::present(&self.names.modules.text, body.clone())? {
            self.range.start = tokens.start;
            members.push(self.member()?);
            self.subject = owner;
            if self.range.start != tokens.end {
                return Err(self.unexpected());
            }
        }
        // Skip any switched-off members before the closing brace.
        self.range.start = self.range.start.max(body.end - 1);
        self.expect("}")?;

        let modules = &self.names.modules;
        let is_imported = modules.all[module].is_for_naga_oil && !modules.text.signs.follows_c;
        let (record, in_naga) = structure(owner.text, self.at(&owner), members, is_imported)?;
        if is_imported && module != ROOT {
            self.check_not_captured(&record)?;
        }
        Ok(WgslType { in_naga, ..WgslType::new(Declared::Struct(record.into())) })
    }

    /// Fails if the shader declares the name of a scalar that the imported struct `record` uses, as
    /// `alias f16 = f32;` does. naga_oil imports a struct by writing it into the shader, with the
    /// plain names of its scalars, so that declaration would change the struct.
    fn check_not_captured(&self, record: &Record) -> EvalResult<()> {
        let modules = &self.names.modules;
        let basics = record.members.iter().filter_map(|member| member.ty.innermost().as_basic());
        for scalar in basics.map(|basic| builtin::name_of(NumberType::Of(basic.scalar))) {
            if let Some(items) = modules.all[ROOT].contents.items.get(scalar) {
                let declared = self.at(&modules.items[items[0]].name);
                return Err(self.fail(|name, at| WgslError::Captured {
                    name,
                    at,
                    scalar,
                    declared,
                }));
            }
        }
        Ok(())
    }

    /// Reads one member, such as `@align(16) color: vec3f,`. Also returns naga's view of its type,
    /// if that differs from the specification's.
    fn member(&mut self) -> EvalResult<(Declaration, Option<Rc<InNaga>>)> {
        let tokens = self.rest();
        let (mut align, mut size) = (None, None);
        while let Some((name, _, after)) = attribute(self.rest()) {
            self.range.start += ATTRIBUTE_START;
            match name.text {
                "align" if align.is_none() => align = Some(self.argument()?),
                "size" if size.is_none() => size = Some(self.argument()?),
                other if HARMLESS_ATTRIBUTES.contains(&other) => {
                    self.range.start = self.range.end - after.len();
                }
                _ => return Err(self.wrong_attribute(name)),
            }
        }

        let name = self.rest().first().filter(|name| is_name(name.text));
        self.subject = *name.ok_or_else(|| self.unexpected())?;
        self.advance();
        self.expect(":")?;
        let ty = self.ty()?;
        if self.peek() != "}" {
            self.expect(",")?;
        }
        if ty.elements.is_some() || ty.declared.innermost().as_basic().is_some_and(Basic::is_bool) {
            return Err(self.fail(|name, at| WgslError::NotShareable { name, at }));
        }

        let member = Declaration {
            plain_name: plain_member(self.subject.text),
            at: self.at(&self.subject),
            comment: comment_of(&tokens[0], self.rest().first()),
            align,
            size,
            ..Declaration::new(self.subject.text, ty.declared)
        };
        Ok((member, ty.in_naga))
    }

    /// The error for an attribute that a member has twice, or that WGSL does not know.
    fn wrong_attribute(&self, attribute: &WgslToken<'_>) -> EvalError {
        let written = shown(attribute.text);
        let (what, cure) = match ubo_layout::nearest(attribute.text, ["align", "size"].into_iter())
        {
            Some(near) if near == written => (format!("two `@{near}`s on a member"), "one".into()),
            near => (
                format!("`@{written}` on a member, which WGSL does not know"),
                near.map_or("one that WGSL has".into(), |near| format!("`@{near}`")),
            ),
        };
        let (name, at) = (shown(self.subject.text), self.at(attribute));
        EvalError::Fault(WgslError::Wrong { name, at, what, cure }.into())
    }
}
