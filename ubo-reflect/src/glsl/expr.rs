//! What literals and names mean in GLSL's constant expressions: those of `#if`, `const`, array
//! lengths and layout qualifiers.

use crate::Declared;
use crate::expr::{self, Cause, Context, Number, Parser, Type, Value};
use ubo_layout::{Basic, Language, Scalar};

use crate::glsl::guess::WHAT_DEFINES_TAKES;
use crate::glsl::lex::{Kind, Token, spell};
use crate::glsl::{Result, limits};

/// What has been declared before an expression.
pub(crate) trait Declarations {
    fn base(&self, name: &str) -> Option<Result<Declared>>;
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
    let mut parser = Evaluator { rest: tokens, names, context: Context::default() };
    let value = parser.expression()?;
    if parser.rest.is_empty() { Ok(value) } else { Err(parser.unexpected()) }
}

struct Evaluator<'a> {
    rest: &'a [Token],
    names: Names<'a>,
    context: Context,
}

impl<'a> Parser<'a> for Evaluator<'a> {
    type Error = String;

    const NESTING: usize = limits::NESTING;

    fn context(&mut self) -> &mut Context {
        &mut self.context
    }

    fn peek(&self) -> &'a str {
        self.rest.first().map_or("", |token| &token.text)
    }

    fn advance(&mut self) {
        self.rest = &self.rest[1..];
    }

    fn unexpected(&self) -> String {
        match spell(&self.rest[..self.rest.len().min(3)]) {
            _ if self.rest.is_empty() => "the expression ends too early".into(),
            next => format!("`{next}` is no part of a constant expression"),
        }
    }

    fn operand(&mut self) -> Result<Value> {
        let Some(token) = self.rest.first().filter(|token| token.kind != Kind::Other) else {
            return Err(self.unexpected());
        };
        self.advance();
        match token.kind {
            Kind::Word => self.name(token),
            _ => literal(token, matches!(self.names, Names::Macros { is_wide: true, .. })),
        }
    }

    fn fold(&self, value: Value) -> Result<Value> {
        Ok(match self.names {
            Names::Constants(scope) => scope.fold(value),
            Names::Macros { is_wide: true, .. } if !value.is_float() => value.cast(WIDE),
            Names::Macros { .. } => value,
        })
    }

    fn apply(&mut self, operator: &str, operands: [Value; 2]) -> Result<Value> {
        let value = self.operate(operator, &operands)?;
        let mut truths = value.numbers()?.iter().map(|number| number.is_true());
        // Vectors are compared as a whole.
        self.fold(match operator {
            "==" => Value::Number(truths.all(|truth| truth).into()),
            "!=" => Value::Number(truths.any(|truth| truth).into()),
            _ => value,
        })
    }
}

/// The integers of `#if`, for the compilers that work in 64 bits.
const WIDE: Type = Type::Of(Scalar::Int64);

impl<'a> Evaluator<'a> {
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
            if !self.context.is_dead {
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
}

fn call(
    scope: &dyn Declarations,
    name: &str,
    is_array: bool,
    arguments: Result<Vec<Value>>,
) -> Result<Value> {
    match scope.base(name).transpose()? {
        Some(base) if is_array => {
            let items = arguments?.into_iter().map(|item| convert(&base, item));
            Ok(Value::composite(items.collect(), [])?)
        }
        Some(base) => construct(&base, arguments?),
        None => expr::call(name, &arguments?).map_err(|cause| match cause {
            Cause::NotEvaluated(_) => {
                format!("`{name}(...)` is no macro call, and ubo does not evaluate it")
            }
            other => other.into(),
        }),
    }
}

/// `base(arguments)`.
pub(crate) fn construct(base: &Declared, arguments: Vec<Value>) -> Result<Value> {
    let name = base.name(Language::Glsl);
    Ok(match *base {
        Declared::Basic(Basic { scalar, columns: 1, rows }, None) => {
            expr::vector(&name, Type::Of(scalar), rows, &arguments)
        }
        Declared::Struct(ref declared) if declared.members.len() == arguments.len() => {
            let members = declared.members.iter();
            let fields = members.clone().zip(arguments);
            let fields = fields.map(|(member, value)| convert(member.ty.innermost(), value));
            Value::composite(fields.collect(), members.map(|member| member.name.clone()))
        }
        _ => Err(Cause::NotEvaluated(name.into())),
    }?)
}

/// `value`, as the type that it is assigned to.
pub(crate) fn convert(base: &Declared, value: Value) -> Value {
    if let Declared::Basic(Basic { scalar, .. }, None) = *base {
        value.cast(Type::Of(scalar))
    } else {
        value
    }
}

fn literal(Token { kind, text, .. }: &Token, is_wide: bool) -> Result<Value> {
    match kind {
        Kind::Number => number(&text.to_ascii_lowercase(), is_wide)
            .map(Value::Number)
            .ok_or_else(|| format!("`{text}` is no number of 32 bits")),
        _ => Err(text.to_string()),
    }
}

fn number(text: &str, is_wide: bool) -> Option<Number> {
    let (digits, radix) = match text.strip_prefix("0x") {
        Some(digits) => (digits, 16),
        None if text.contains(['.', 'e']) => {
            let digits = ["lf", "hf", "f"].iter().find_map(|suffix| text.strip_suffix(suffix));
            return Some(Number::Float(digits.unwrap_or(text).parse().ok()?, Type::FLOAT));
        }
        None => (text, if text.starts_with('0') { 8 } else { 10 }),
    };
    let (digits, suffix) = digits.split_at(digits.find(['u', 'l', 's']).unwrap_or(digits.len()));
    let ty = Type::Of(match suffix {
        "" => Scalar::Int,
        "u" => Scalar::Uint,
        "s" => Scalar::Int16,
        "us" => Scalar::Uint16,
        "l" => Scalar::Int64,
        "ul" => Scalar::Uint64,
        _ => return None,
    });
    let ty = if is_wide { WIDE } else { ty };
    let value = i128::from(u64::from_str_radix(digits, radix).ok()?);
    (value >> ty.bits() == 0).then(|| Number::new(value, ty))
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
