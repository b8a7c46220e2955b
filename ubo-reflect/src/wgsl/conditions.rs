//! The conditions of `@if` and `#if`, which may ask about names that only the host knows.

use std::collections::HashMap;

use ubo_layout::quoted_list;

use super::errors::{Error, limits};
use super::predeclared::literal;
use super::tokens::{Token, is_name};
use crate::expr::{Cause, Context, Number, Parser, Type, Value};
use crate::fault::Fault;
use crate::location::Location;

#[derive(Clone)]
pub(super) enum Truth {
    No,
    Yes,
    /// Why it is not known, and whether it holds if the host defines nothing more.
    Unsure(Fault, bool),
}

/// An `if` and the branches that have followed it.
#[derive(Default)]
pub(super) struct Chain {
    is_taken: bool,
    is_taken_by_default: bool,
    doubt: Option<Fault>,
}

impl Chain {
    /// Whether the next branch is taken, if its own condition has this `truth`.
    pub fn branch(&mut self, truth: Truth) -> Truth {
        let by_default = match truth {
            _ if self.is_taken => return Truth::No,
            Truth::No => return Truth::No,
            Truth::Yes => {
                self.is_taken = true;
                true
            }
            Truth::Unsure(doubt, by_default) => {
                self.doubt = Some(doubt);
                by_default
            }
        };
        let is_first = by_default && !self.is_taken_by_default;
        self.is_taken_by_default |= by_default;
        self.doubt.clone().map_or(Truth::Yes, |doubt| Truth::Unsure(doubt, is_first))
    }
}

#[derive(Clone)]
pub(super) enum Setting<'a> {
    Value(&'a str),
    Undefined,
    /// The text defines it, or undefines it, under this doubt.
    Unsure(Fault),
}

/// What the options and the `#define`s so far say.
pub(super) struct Settings<'a> {
    pub names: HashMap<&'a str, Setting<'a>>,
    /// Whether any other name is undefined, as in a text that is passed as a string.
    pub is_final: bool,
}

impl<'a> Settings<'a> {
    /// The truth of WESL's attribute `name`, which continues `chain`. `None` if it is no condition.
    pub fn attribute(
        &self,
        name: &str,
        arguments: &[Token<'a>],
        at: impl Fn() -> Location,
        chain: &mut Chain,
    ) -> Option<Truth> {
        match name {
            "if" => *chain = Chain::default(),
            "elif" => {}
            "else" => return Some(chain.branch(Truth::Yes)),
            _ => return None,
        }
        Some(chain.branch(self.truth(arguments, true, at())))
    }

    /// With `has_flags`, a name is true unless its value is 0 or `false`. Otherwise it is a number.
    pub fn truth(&self, tokens: &[Token<'a>], has_flags: bool, at: Location) -> Truth {
        let evaluate = |is_final| {
            let (context, unknown) = Default::default();
            let mut parser =
                Condition { settings: self, tokens, context, has_flags, is_final, unknown };
            let value = parser.expression().ok().filter(|_| parser.tokens.is_empty());
            (value, parser.unknown)
        };
        let (value, mut names) = evaluate(self.is_final);
        let inherited = names.iter().find_map(|name| match self.names.get(name) {
            Some(Setting::Unsure(doubt)) => Some(doubt.clone()),
            _ => None,
        });
        names.dedup();
        let doubt = match (value, inherited) {
            (Some(value), _) if value.is(true) => return Truth::Yes,
            (Some(value), _) if value.is(false) => return Truth::No,
            (Some(_), Some(doubt)) => doubt,
            (Some(_), None) => Error::Doubt { at, names: quoted_list(names.into_iter()) }.into(),
            (None, _) => Error::Condition { at }.into(),
        };
        Truth::Unsure(doubt, evaluate(true).0.is_some_and(|value| value.is(true)))
    }
}

/// A name that nothing settles has an opaque value.
struct Condition<'s, 'a> {
    settings: &'s Settings<'a>,
    tokens: &'s [Token<'a>],
    context: Context,
    has_flags: bool,
    is_final: bool,
    unknown: Vec<&'a str>,
}

impl<'a> Parser<'a> for Condition<'_, 'a> {
    type Error = Cause;
    const NESTING: usize = limits::NESTING;

    fn context(&mut self) -> &mut Context {
        &mut self.context
    }

    fn peek(&self) -> &'a str {
        self.tokens.first().map_or("", |token| token.text)
    }

    fn advance(&mut self) {
        self.tokens = self.tokens.get(1..).unwrap_or_default();
    }

    fn unexpected(&self) -> Cause {
        Cause::NoNumber
    }

    fn operand(&mut self) -> Result<Value, Cause> {
        let asks_if_defined = self.eat("defined");
        let is_enclosed = asks_if_defined && self.eat("(");
        let word = self.peek();
        self.advance();
        if is_enclosed {
            self.expect(")")?;
        }
        let number = match (literal(word), self.settings.names.get(word)) {
            (Some(number), _) => number,
            _ if !is_name(word) => return Err(Cause::NoNumber),
            (_, Some(Setting::Value(value))) => {
                let (sign, digits) = value.strip_prefix('-').map_or(("+", *value), |it| ("-", it));
                let number = literal(digits.trim()).and_then(|number| number.unary(sign));
                let is_true = asks_if_defined || self.has_flags || value.is_empty();
                let number = number.filter(|_| !asks_if_defined);
                number.or(is_true.then_some(true.into())).ok_or(Cause::NoNumber)?
            }
            (_, Some(Setting::Undefined)) => false.into(),
            _ if self.is_final => false.into(),
            _ => {
                self.unknown.extend((!self.context.is_dead).then_some(word));
                return Ok(Value::Opaque([].into(), "".into()));
            }
        };
        let ty = if number.ty().is_float() { Type::AbstractFloat } else { Type::AbstractInt };
        Ok(Value::Number(Number::cast(number, ty)))
    }

    fn fold(&self, value: Value) -> Result<Value, Cause> {
        Ok(value)
    }

    fn apply(&mut self, operator: &str, operands: [Value; 2]) -> Result<Value, Cause> {
        let decides = |value: &Value| matches!(operator, "&&" | "||") && value.is(operator == "||");
        if operands.iter().any(decides) {
            return Ok(Value::Number((operator == "||").into()));
        }
        match operands.iter().find(|value| matches!(value, Value::Opaque(..))) {
            Some(unknown) => Ok(unknown.clone()),
            None => self.operate(operator, &operands),
        }
    }
}
