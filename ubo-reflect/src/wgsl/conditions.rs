//! Evaluates the conditions of WESL's `@if` and of `#if`, which may ask about names that only the
//! host knows.
//!
//! So a condition has three possible results. With `defines(FOG = true)`, and nothing said of
//! `HAZE`:
//!
//! ```wgsl
//! @if(!FOG)          // no
//! @if(FOG || HAZE)   // yes, whatever `HAZE` is
//! @if(FOG && HAZE)   // unsure
//! ```
//!
//! An unsure result carries a *doubt*: the error, naming `HAZE`, that a block gets if it turns out
//! to depend on this condition. [`Settings`] has the names that are known, and [`BranchChain`]
//! combines the results along an `if`, `elif` and `else`.

use std::collections::HashMap;

use ubo_layout::{quoted_list, shown};

use super::errors::{WgslError, limits};
use super::predeclared::literal;
use super::tokens::{WgslToken, is_name};
use crate::expr::{ExprCause, ExprContext, ExprValue, Number, NumberType, Parser};
use crate::fault::Fault;
use crate::location::Location;
use crate::options::ReadOptions;

/// Whether a condition holds, or a branch is taken.
#[derive(Clone)]
pub(super) enum Truth {
    No,
    Yes,
    /// It cannot be told. This has the error that says why, and the answer *by default*, which is
    /// if the host defines nothing beyond the options.
    Unsure(Fault, bool),
}

/// What is known of an `if` and of the branches that have followed it so far.
#[derive(Default)]
pub(super) struct BranchChain {
    /// Whether some branch's own condition is certainly true, so that no later branch can be taken.
    is_taken: bool,
    /// Whether some branch is taken if the host defines nothing more.
    is_taken_by_default: bool,
    /// The doubt of the latest unsure branch. Every later branch that may be taken is unsure too.
    doubt: Option<Fault>,
}

impl BranchChain {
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
        let is_the_default_branch = by_default && !self.is_taken_by_default;
        self.is_taken_by_default |= by_default;
        self.doubt.clone().map_or(Truth::Yes, |doubt| Truth::Unsure(doubt, is_the_default_branch))
    }
}

/// What is known about one name.
#[derive(Clone)]
pub(super) enum Setting<'a> {
    /// It is defined as this text, which is empty after a bare `#define NAME`.
    Value(&'a str),
    Undefined,
    /// A `#define` or `#undef` of it stands under an unsure condition, which has this doubt.
    Unsure(Fault),
}

/// The names that the options, and the `#define`s and `#undef`s so far, have mentioned.
pub(super) struct Settings<'a> {
    names: HashMap<&'a str, Setting<'a>>,
    /// A log for undoing: each change so far, as the name and its setting before.
    changes: Vec<(&'a str, Option<Setting<'a>>)>,
    /// Whether every other name is known to be undefined, as in a shader that is passed as a
    /// string.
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

    /// Changes the setting of `name`, and returns the old one.
    pub fn set(&mut self, name: &'a str, setting: Setting<'a>) -> Option<Setting<'a>> {
        let old = self.names.insert(name, setting);
        self.changes.push((name, old.clone()));
        old
    }

    /// A point that [`undo_to`](Self::undo_to) can go back to.
    pub fn mark(&self) -> usize {
        self.changes.len()
    }

    /// Takes back every change since [`mark`](Self::mark) returned `mark`.
    pub fn undo_to(&mut self, mark: usize) {
        for (name, old) in self.changes.drain(mark..).rev() {
            match old {
                Some(old) => self.names.insert(name, old),
                None => self.names.remove(name),
            };
        }
    }

    /// Whether the branch that WESL's `@if`, `@elif` or `@else` starts is taken. `name` is the
    /// attribute's, and for any other this returns `None`. An `@if` starts `chain` afresh, and the
    /// others continue it.
    pub fn attribute(
        &self,
        name: &str,
        arguments: &[WgslToken<'a>],
        at: impl Fn() -> Location,
        chain: &mut BranchChain,
    ) -> Option<Truth> {
        match name {
            "if" => *chain = BranchChain::default(),
            "elif" => {}
            "else" => return Some(chain.branch(Truth::Yes)),
            _ => return None,
        }
        Some(chain.branch(self.truth(arguments, true, at())))
    }

    /// Evaluates the condition `tokens`. With `has_flags`, names are WESL's flags, which are true
    /// or false. Otherwise they are numbers, as in `#if`.
    pub fn truth(&self, tokens: &[WgslToken<'a>], has_flags: bool, at: Location) -> Truth {
        let evaluate = |is_final| {
            let (context, unknown, unclear) = Default::default();
            let mut parser = ConditionEvaluator {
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

        let (value, mut unknown_names, unclear) = evaluate(self.is_final);
        let inherited = unknown_names.iter().find_map(|name| match self.names.get(name) {
            Some(Setting::Unsure(doubt)) => Some(doubt.clone()),
            _ => None,
        });
        unknown_names.dedup();

        // If there is no answer, the most specific cause is the one to report.
        let doubt = match (value, unclear, inherited) {
            (Some(value), ..) if value.is(true) => return Truth::Yes,
            (Some(value), ..) if value.is(false) => return Truth::No,
            (_, Some((name, value)), _) => match (shown(name), shown(value)) {
                (name, value) if is_name(&value) => {
                    WgslError::NoShaderText { name, value, at }.into()
                }
                (name, value) => WgslError::NoFlag { name, value, at }.into(),
            },
            (Some(_), _, Some(doubt)) => doubt,
            (Some(_), ..) => {
                WgslError::Doubt { at, names: quoted_list(unknown_names.into_iter()) }.into()
            }
            (None, ..) => WgslError::Condition { at }.into(),
        };
        Truth::Unsure(doubt, evaluate(true).0.is_some_and(|value| value.is(true)))
    }
}

/// The state of the shared expression parser while it works through one condition. A name that
/// nothing settles gets an opaque value, which spreads to the result unless a `&&` or `||` makes it
/// irrelevant.
struct ConditionEvaluator<'s, 'a> {
    settings: &'s Settings<'a>,
    /// The tokens that have not been read yet.
    tokens: &'s [WgslToken<'a>],
    context: ExprContext,
    has_flags: bool,
    is_final: bool,
    /// The names that nothing settles, leaving out those in operands that do not matter.
    unknown: Vec<&'a str>,
    /// The first name whose value cannot be used as a number or a flag, and that value.
    unclear: Option<(&'a str, &'a str)>,
}

impl<'a> Parser<'a> for ConditionEvaluator<'_, 'a> {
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
                // Bevy turns a flag on for any number, even for 0, and other hosts do not. So only
                // `false` clearly turns one off.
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

        // Conditions have no types, so `4u` and `4` must compare as equal.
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
        // `true || x` and `false && x` have a value even if `x` is unknown.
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
