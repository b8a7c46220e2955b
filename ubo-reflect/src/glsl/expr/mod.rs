//! Constant expressions, for `#if`, `const`, array lengths and layout qualifiers.

pub(crate) mod functions;
mod value;

use crate::Base;
pub(crate) use value::{Number, Value};

use crate::glsl::guess::WHAT_DEFINES_TAKES;
use crate::glsl::lex::{Kind, Token, spell};
use crate::glsl::{Result, limits};
use crate::prelude::*;

/// What has been declared before an expression.
pub(crate) trait Declarations {
    fn base(&self, name: &str) -> Option<Result<Base>>;
    fn constant(&self, name: &str) -> Option<Value>;
    /// Hears of each value on the way, and may round it.
    fn fold(&self, value: Value) -> Value;
}

/// What names stand for.
#[derive(Clone, Copy)]
pub(crate) enum Names<'a> {
    /// In `#if`, where any name is 0. `undefined` hears of each one whose value matters.
    Macros {
        is_defined: &'a dyn Fn(&str) -> bool,
        undefined: &'a dyn Fn(&Token),
        /// Whether integers have 64 bits.
        is_wide: bool,
    },
    Constants(&'a dyn Declarations),
}

/// The error is a cause, without a place or a cure.
pub(crate) fn evaluate(tokens: &[Token], names: Names<'_>) -> Result<Value> {
    let mut parser = Parser { rest: tokens, names, depth: 0, live: true };
    let value = parser.expression()?;
    if parser.rest.is_empty() { Ok(value) } else { Err(parser.unexpected()) }
}

/// Loosest first.
const PRECEDENCE: [&[&str]; 11] = [
    &["||"],
    &["^^"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// The recursive methods are kept small, since the deepest nesting has to fit a stack of 1 MiB in a
/// debug build.
struct Parser<'a> {
    rest: &'a [Token],
    names: Names<'a>,
    depth: usize,
    /// False inside an operand whose value does not matter, where dividing by zero is no error.
    live: bool,
}

fn is_true(value: &Value) -> bool {
    matches!(value, Value::Number(number) if number.is_true())
}

impl<'a> Parser<'a> {
    fn expression(&mut self) -> Result<Value> {
        let condition = self.binary(0)?;
        if self.eat("?") { self.choice(&condition) } else { Ok(condition) }
    }

    fn choice(&mut self, condition: &Value) -> Result<Value> {
        let holds = condition.integer()? != 0;
        let yes = self.nested(holds, Self::expression)?;
        self.expect(":")?;
        let no = self.nested(!holds, Self::expression)?;
        Ok(match (yes, no) {
            (Value::Number(yes), Value::Number(no)) => {
                Value::Number(if holds { yes } else { no }.cast(Number::common(&[yes, no])))
            }
            (yes, no) => {
                if holds {
                    yes
                } else {
                    no
                }
            }
        })
    }

    fn binary(&mut self, loosest: usize) -> Result<Value> {
        let first = self.unary()?;
        self.operators(first, loosest)
    }

    fn operators(&mut self, mut left: Value, loosest: usize) -> Result<Value> {
        while let [operator, rest @ ..] = self.rest {
            let level = PRECEDENCE.iter().position(|level| level.contains(&&*operator.text));
            let Some(level) = level.filter(|&level| level >= loosest) else { break };
            self.rest = rest;
            let decided = operator.is(if is_true(&left) { "||" } else { "&&" });
            let right = self.nested(!decided, |parser| parser.binary(level + 1))?;
            left = self.apply(&operator.text, [left, right])?;
        }
        Ok(left)
    }

    fn apply(&self, operator: &str, operands: [Value; 2]) -> Result<Value> {
        let value =
            Value::componentwise(&operands, &|pair| match pair[0].binary(operator, pair[1]) {
                None if self.live => {
                    Err(format!("`{} {operator} {}` is undefined", pair[0].real(), pair[1].real()))
                }
                number => Ok(number.unwrap_or(pair[0])),
            })?;
        let value = self.fold(value);
        // Vectors are compared as a whole.
        Ok(match operator {
            "==" => Value::Number(value.numbers()?.iter().all(|number| number.is_true()).into()),
            "!=" => Value::Number(value.numbers()?.iter().any(|number| number.is_true()).into()),
            _ => value,
        })
    }

    fn fold(&self, value: Value) -> Value {
        match self.names {
            Names::Constants(scope) => scope.fold(value),
            Names::Macros { is_wide: true, .. } => value.map(Number::widened),
            Names::Macros { .. } => value,
        }
    }

    fn unary(&mut self) -> Result<Value> {
        let [token, rest @ ..] = self.rest else { return Err(self.unexpected()) };
        if token.kind == Kind::Other && !["(", "+", "-", "~", "!"].contains(&&*token.text) {
            return Err(self.unexpected());
        }
        self.rest = rest;
        let value = match token.kind {
            Kind::Word => self.name(token),
            Kind::Other if token.is("(") => self.enclosed(")"),
            Kind::Other => return self.prefixed(&token.text),
            _ => literal(token, matches!(self.names, Names::Macros { is_wide: true, .. })),
        };
        self.postfix(self.fold(value?))
    }

    fn prefixed(&mut self, operator: &str) -> Result<Value> {
        let operand = self.nested(true, Self::unary)?;
        Value::componentwise(&[operand], &|number| {
            number[0].unary(operator).ok_or_else(|| format!("`{operator}` needs an integer"))
        })
    }

    fn enclosed(&mut self, close: &str) -> Result<Value> {
        let value = self.nested(true, Self::expression)?;
        self.expect(close).map(|()| value)
    }

    fn postfix(&mut self, mut value: Value) -> Result<Value> {
        loop {
            if self.eat("[") {
                let index = self.enclosed("]");
                value = indexed(&value, index)?;
            } else if self.eat(".") {
                value = self.selected(&value)?;
            } else {
                return Ok(value);
            }
        }
    }

    /// What follows a `.`: components, a field, or `length()`.
    fn selected(&mut self, value: &Value) -> Result<Value> {
        let [name @ Token { kind: Kind::Word, .. }, rest @ ..] = self.rest else {
            return Err(self.unexpected());
        };
        self.rest = rest;
        if name.is("length") && self.eat("(") {
            self.expect(")")?;
            return value.length().map(|len| Value::Number(Number::Int(len as i32)));
        }
        value.select(&name.text)
    }

    fn name(&mut self, name: &'a Token) -> Result<Value> {
        let scope = match self.names {
            Names::Macros { is_defined, undefined, .. } => {
                return self.macro_name(name, is_defined, undefined);
            }
            Names::Constants(scope) => scope,
        };
        // The lengths of an array's constructor add nothing to its arguments.
        let is_array = scope.base(&name.text).is_some() && self.skip_brackets();
        match self.eat("(") {
            true => call(scope, &name.text, is_array, self.arguments()),
            false => constant(scope, name),
        }
    }

    fn arguments(&mut self) -> Result<Vec<Value>> {
        let mut arguments = Vec::new();
        while arguments.is_empty() || self.eat(",") {
            arguments.push(self.nested(true, Self::expression)?);
        }
        self.expect(")").map(|()| arguments)
    }

    fn skip_brackets(&mut self) -> bool {
        let before = self.rest.len();
        while self.rest.first().is_some_and(|open| open.is("[")) {
            self.rest = &self.rest[crate::glsl::lex::closing(self.rest, "[", "]")
                .map_or(self.rest.len(), |close| close + 1)..];
        }
        self.rest.len() < before
    }

    fn macro_name(
        &mut self,
        name: &'a Token,
        is_defined: &dyn Fn(&str) -> bool,
        undefined: &dyn Fn(&Token),
    ) -> Result<Value> {
        if !name.is("defined") {
            if self.live {
                undefined(name);
            }
            return Ok(Value::Number(false.into()));
        }
        let parenthesised = self.eat("(");
        let [operand @ Token { kind: Kind::Word, .. }, rest @ ..] = self.rest else {
            return Err(self.unexpected());
        };
        self.rest = rest;
        if parenthesised {
            self.expect(")")?;
        }
        Ok(Value::Number(is_defined(&operand.text).into()))
    }

    fn nested(
        &mut self,
        matters: bool,
        parse: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        if self.depth == limits::NESTING {
            return Err(too_deep());
        }
        let outer = (self.depth, self.live);
        self.depth += 1;
        self.live = self.live && matters;
        let value = parse(self);
        (self.depth, self.live) = outer;
        value
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest.first().is_some_and(|token| token.is(text));
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn unexpected(&self) -> String {
        match self.rest {
            [] => "the expression ends too early".into(),
            rest => format!(
                "`{}` is no part of a constant expression",
                spell(&rest[..rest.len().min(3)])
            ),
        }
    }
}

fn indexed(value: &Value, index: Result<Value>) -> Result<Value> {
    value.index(index?.integer()?)
}

fn call(
    scope: &dyn Declarations,
    name: &str,
    is_array: bool,
    arguments: Result<Vec<Value>>,
) -> Result<Value> {
    match scope.base(name).transpose()? {
        Some(base) if is_array => Value::composite(
            arguments?.into_iter().map(|item| functions::convert(&base, item)).collect(),
            [].into_iter(),
        ),
        Some(base) => functions::construct(&base, arguments?),
        None => functions::call(name, &arguments?),
    }
}

fn too_deep() -> String {
    format!("it nests past the limit of {}", limits::NESTING)
}

fn literal(Token { kind, text, .. }: &Token, is_wide: bool) -> Result<Value> {
    match kind {
        Kind::Number => Number::literal(text, is_wide)
            .map(Value::Number)
            .ok_or_else(|| format!("`{text}` is no number of 32 bits")),
        _ => Err(text.to_string()),
    }
}

fn constant(
    scope: &dyn Declarations,
    Token { text: name, from_host, .. }: &Token,
) -> Result<Value> {
    match (&**name, scope.constant(name), from_host) {
        ("true" | "false", ..) => Ok(Value::Number((&**name == "true").into())),
        (_, Some(value), _) => Ok(value),
        (_, None, Some(define)) => {
            Err(format!("the value of `{define}` leaves `{name}` undefined ({WHAT_DEFINES_TAKES})"))
        }
        (_, None, None) => Err(format!("`{name}` is no macro and no integer constant")),
    }
}
