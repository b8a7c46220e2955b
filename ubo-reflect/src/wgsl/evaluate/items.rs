//! Evaluates a whole item, by its kind, from the tokens after its name.
//!
//! ```wgsl
//! const N: u32 = 2 * 4;          // the value 8u
//! alias Taps = array<f32, N>;    // the type `array<f32, 8>`
//! var<storage> taps: Taps;       // the same type
//! override M: u32 = 4;           // an error, since the host may change it after layout
//! ```

use ubo_layout::shown;

use super::evaluator::{ATTRIBUTE_START, EvalError, EvalResult, ItemEvaluator, Meaning};
use crate::expr::{ExprValue, Parser};
use crate::fault::Fault;
use crate::wgsl::constructors::converted;
use crate::wgsl::contents::{WgslItem, WgslItemKind};
use crate::wgsl::errors::WgslError;
use crate::wgsl::predeclared as builtin;
use crate::wgsl::tokens::{WgslToken, is_name, path_len};

impl<'a> ItemEvaluator<'_, 'a> {
    /// Evaluates `item`, which must be the one that this evaluator was made for.
    pub fn item(mut self, item: &WgslItem<'a>) -> crate::Result<Meaning> {
        let meaning = match (&item.inner_doubt, &item.kind) {
            (Some(doubt), _) => return Err(doubt.clone()),
            (_, WgslItemKind::Struct) => self.structure(item.module).map(Meaning::Type),
            (_, WgslItemKind::Alias) => self.typed("="),
            (_, WgslItemKind::Variable(_)) => self.typed(":"),
            (_, WgslItemKind::Const) => self.constant().map(Meaning::Value),
            (_, WgslItemKind::Define) => self.define(item),
            (_, WgslItemKind::Override) => {
                Err(self.fail(|name, at| WgslError::Override { name, at }))
            }
            (_, WgslItemKind::Choice(items)) => self.agreed(items, item.doubt.as_ref()),
        };
        meaning.map_err(|error| match error {
            EvalError::Fault(fault) => fault,
            EvalError::ExprCause(cause) => {
                let (name, at) = (shown(self.subject.text), self.at(&self.subject));
                WgslError::NoValue { name, at, cause: *cause }.into()
            }
        })
    }

    /// The value of the variable's attribute `wanted`, which is `group` or `binding`. `None` if it
    /// is missing, cannot be evaluated, or may depend on the host.
    pub fn binding(mut self, item: &WgslItem<'a>, wanted: &str) -> Option<u32> {
        self.range = item.attributes.clone();
        // A condition around just some of the attributes could change the number.
        self.rest().iter().all(|token| token.doubt == item.name.doubt).then_some(())?;
        let is_wanted = |pair: &[WgslToken<'_>]| pair[0].text == "@" && pair[1].text == wanted;
        self.range.start += self.rest().windows(2).position(is_wanted)? + ATTRIBUTE_START;
        self.argument().ok()?.try_into().ok()
    }

    /// The one meaning that all of `items` have, where they are the declarations of one name. If
    /// they differ or one fails, the error is the `doubt` about which of them is there, if there is
    /// one.
    fn agreed(&self, items: &[usize], doubt: Option<&Fault>) -> EvalResult<Meaning> {
        let read = |item| {
            self.meaning(item).map_err(|error| doubt.cloned().map_or(error, EvalError::Fault))
        };
        let meaning = read(items[0])?;
        for &other in &items[1..] {
            let agrees = match (&meaning, &read(other)?) {
                (Meaning::Type(a), Meaning::Type(b)) => a.is_like(b),
                (Meaning::Value(a), Meaning::Value(b)) => {
                    a.numbers().is_ok_and(|a| b.numbers().is_ok_and(|b| a == b))
                }
                _ => false,
            };
            if !agrees {
                let second = self.at(&self.names.modules.items[other].name);
                let repeated = self.fail(|name, first| WgslError::Repeated { name, first, second });
                return Err(doubt.cloned().map_or(repeated, EvalError::Fault));
            }
        }
        Ok(meaning)
    }

    /// Reads the `= type;` of an alias or the `: type;` of a variable.
    fn typed(&mut self, separator: &str) -> EvalResult<Meaning> {
        self.expect(separator)?;
        let ty = self.ty()?;
        self.expect(";").map(|()| Meaning::Type(ty))
    }

    /// Reads the `= value;` or `: type = value;` of a constant.
    fn constant(&mut self) -> EvalResult<ExprValue> {
        let ty = self.eat(":").then(|| self.ty()).transpose()?;
        self.expect("=")?;
        let value = self.expression()?;
        self.expect(";")?;
        Ok(if let Some(ty) = ty { converted(value, &ty.declared)? } else { value })
    }

    /// Reads the value of a define, which has to be a type or a single operand. A composer pastes
    /// it in as text, so with `N` as `1 + 1`, `#{N} * 2` would be 3 and not 4.
    fn define(&mut self, item: &WgslItem<'a>) -> EvalResult<Meaning> {
        let (start, tokens) = (self.range.clone(), self.rest());
        // A lone name or path that means nothing in the shader is probably that of a Rust constant,
        // which has a cure of its own.
        if !tokens.is_empty() && is_name(tokens[0].text) && path_len(tokens) == tokens.len() {
            let is_known = match self.names.uses.get(start.start).and_then(Option::as_ref) {
                // A define whose value is its own name resolves to itself.
                Some(Ok(used)) => self.names.modules.items[*used].body != item.body,
                Some(Err(_)) => !matches!(tokens[0].text, "crate" | "Self" | "self"),
                None => {
                    let name = tokens[0].text;
                    builtin::type_named(name).is_some() || builtin::literal(name).is_some()
                }
            };
            if !is_known {
                let value = shown(&tokens.iter().map(|token| token.text).collect::<String>());
                return Err(self.fail(|name, at| WgslError::NoShaderText { name, value, at }));
            }
        }

        // Try the tokens as a type, and then again as a value.
        if let (Ok(ty), true) = (self.ty(), self.range.is_empty()) {
            return Ok(Meaning::Type(ty));
        }
        (self.range, self.taken) = (start, 0);
        match (self.unary()?, self.range.is_empty()) {
            (value, true) => Ok(Meaning::Value(value)),
            _ => Err(self.wrong("several terms".into(), "one, in parentheses")),
        }
    }
}
