//! The conditions of `@if` and `#if`, which may ask about names that only the host knows.

use std::collections::HashMap;

use ubo_layout::{quoted_list, shown};

use super::errors::{Error, limits};
use super::predeclared::literal;
use super::tokens::{Token, is_name};
use crate::expr::{ExprCause, ExprContext, ExprValue, Number, NumberType, Parser};
use crate::fault::Fault;
use crate::location::Location;
use crate::options::ReadOptions;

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
    names: HashMap<&'a str, Setting<'a>>,
    /// Each change so far, as the name and what it was before.
    changes: Vec<(&'a str, Option<Setting<'a>>)>,
    /// Whether any other name is undefined, as in a text that is passed as a string.
    is_final: bool,
}

impl<'a> Settings<'a> {
    pub fn new(options: &'a ReadOptions, is_final: bool) -> Settings<'a> {
        let undefined = options.undefined.iter().map(|name| (&**name, Setting::Undefined));
        let defined = options.defines.iter().map(|(name, value)| (&**name, Setting::Value(value)));
        Settings { names: undefined.chain(defined).collect(), changes: Vec::new(), is_final }
    }

    pub fn get(&self, name: &str) -> Option<&Setting<'a>> {
        self.names.get(name)
    }

    /// Gives what `name` was before.
    pub fn set(&mut self, name: &'a str, setting: Setting<'a>) -> Option<Setting<'a>> {
        let old = self.names.insert(name, setting);
        self.changes.push((name, old.clone()));
        old
    }

    /// A point that [`undo_to`](Self::undo_to) can go back to.
    pub fn mark(&self) -> usize {
        self.changes.len()
    }

    pub fn undo_to(&mut self, mark: usize) {
        for (name, old) in self.changes.drain(mark..).rev() {
            match old {
                Some(old) => self.names.insert(name, old),
                None => self.names.remove(name),
            };
        }
    }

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

    /// With `has_flags`, a name is one of WESL's flags. Otherwise it is a number.
    pub fn truth(&self, tokens: &[Token<'a>], has_flags: bool, at: Location) -> Truth {
        let evaluate = |is_final| {
            let (context, unknown, unclear) = Default::default();
            let mut parser = Condition {
                settings: self,
                tokens,
                context,
                has_flags,
                is_final,
                unknown,
                unclear,
            };
            let value = parser.expression().ok().filter(|_| parser.tokens.is_empty());
            (value, parser.unknown, parser.unclear)
        };
        let (value, mut names, unclear) = evaluate(self.is_final);
        let inherited = names.iter().find_map(|name| match self.names.get(name) {
            Some(Setting::Unsure(doubt)) => Some(doubt.clone()),
            _ => None,
        });
        names.dedup();
        let doubt = match (value, unclear, inherited) {
            (Some(value), ..) if value.is(true) => return Truth::Yes,
            (Some(value), ..) if value.is(false) => return Truth::No,
            (_, Some((name, value)), _) => match (shown(name), shown(value)) {
                (name, value) if is_name(&value) => Error::NoShaderText { name, value, at }.into(),
                (name, value) => Error::NoFlag { name, value, at }.into(),
            },
            (Some(_), _, Some(doubt)) => doubt,
            (Some(_), ..) => Error::Doubt { at, names: quoted_list(names.into_iter()) }.into(),
            (None, ..) => Error::Condition { at }.into(),
        };
        Truth::Unsure(doubt, evaluate(true).0.is_some_and(|value| value.is(true)))
    }
}

/// A name that nothing settles has an opaque value.
struct Condition<'s, 'a> {
    settings: &'s Settings<'a>,
    tokens: &'s [Token<'a>],
    context: ExprContext,
    has_flags: bool,
    is_final: bool,
    unknown: Vec<&'a str>,
    /// A name whose value does not settle the condition, and that value.
    unclear: Option<(&'a str, &'a str)>,
}

impl<'a> Parser<'a> for Condition<'_, 'a> {
    type Error = ExprCause;
    const NESTING: usize = limits::NESTING;

    fn context(&mut self) -> &mut ExprContext {
        &mut self.context
    }

    fn peek(&self) -> &'a str {
        self.tokens.first().map_or("", |token| token.text)
    }

    fn advance(&mut self) {
        self.tokens = self.tokens.get(1..).unwrap_or_default();
    }

    fn unexpected(&self) -> ExprCause {
        ExprCause::NoNumber
    }

    fn operand(&mut self) -> Result<ExprValue, ExprCause> {
        let asks_if_defined = self.eat("defined");
        let is_enclosed = asks_if_defined && self.eat("(");
        let word = self.peek();
        self.advance();
        if is_enclosed {
            self.expect(")")?;
        }
        let number = match (literal(word), self.settings.names.get(word)) {
            (Some(number), _) => number,
            _ if !is_name(word) => return Err(ExprCause::NoNumber),
            (_, Some(Setting::Value(value))) if asks_if_defined || value.is_empty() => true.into(),
            (_, Some(Setting::Value(value))) => {
                let (sign, digits) = value.strip_prefix('-').map_or(("+", *value), |it| ("-", it));
                let number = literal(digits.trim()).and_then(|number| number.unary(sign));
                // Bevy turns a flag on for any number, even for 0, and other hosts do not.
                let is_clear =
                    |number: &Number| !self.has_flags || number.is_true() || *value == "false";
                match number.filter(is_clear) {
                    Some(number) => number,
                    None if self.has_flags || is_name(value) => {
                        let own = Some((word, *value)).filter(|_| !self.context.is_dead);
                        self.unclear = self.unclear.or(own);
                        return Ok(ExprValue::Opaque([].into(), "".into()));
                    }
                    None => return Err(ExprCause::NoNumber),
                }
            }
            (_, Some(Setting::Undefined)) => false.into(),
            _ if self.is_final => false.into(),
            _ => {
                self.unknown.extend((!self.context.is_dead).then_some(word));
                return Ok(ExprValue::Opaque([].into(), "".into()));
            }
        };
        let ty = if number.ty().is_float() {
            NumberType::AbstractFloat
        } else {
            NumberType::AbstractInt
        };
        Ok(ExprValue::Number(Number::cast(number, ty)))
    }

    fn fold(&self, value: ExprValue) -> Result<ExprValue, ExprCause> {
        Ok(value)
    }

    fn apply(&mut self, operator: &str, operands: [ExprValue; 2]) -> Result<ExprValue, ExprCause> {
        let decides =
            |value: &ExprValue| matches!(operator, "&&" | "||") && value.is(operator == "||");
        if operands.iter().any(decides) {
            return Ok(ExprValue::Number((operator == "||").into()));
        }
        match operands.iter().find(|value| matches!(value, ExprValue::Opaque(..))) {
            Some(unknown) => Ok(unknown.clone()),
            None => self.operate(operator, &operands),
        }
    }
}
