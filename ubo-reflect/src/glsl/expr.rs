//! What literals and names mean in GLSL's constant expressions: those of `#if`, `const`, array
//! lengths and layout qualifiers.

use ubo_layout::{Basic, Language, Scalar};

use super::errors::NoValue;
use super::lex::{Kind, Token, closing, spell};
use super::limits;
use crate::Declared;
use crate::expr::{self, ExprCause, ExprContext, ExprValue, Number, NumberType, Parser};

/// The box keeps the parser's frames small.
pub(super) type Result<T> = std::result::Result<T, Box<NoValue>>;

/// What has been declared before an expression.
pub(super) trait Declarations {
    fn base(&self, name: &str) -> Option<crate::Result<Declared>>;
    fn constant(&self, name: &str) -> Option<ExprValue>;
    /// Sees each value on the way, and may round it.
    fn fold(&self, value: ExprValue) -> ExprValue;
}

/// Given a name in `#if`, and whether it is the operand of `defined`, tells whether it is 1 or 0.
/// `None` is an unknown value. It is not called for a name whose value does not matter.
pub(super) type Lookup<'a> = &'a dyn Fn(&Token, bool) -> Option<bool>;

/// What names stand for.
#[derive(Clone, Copy)]
pub(super) enum Names<'a> {
    /// In `#if`, where integers have 64 bits if `is_wide`.
    Macros {
        lookup: Lookup<'a>,
        is_wide: bool,
    },
    Constants(&'a dyn Declarations),
}

pub(super) fn evaluate(tokens: &[Token], names: Names<'_>) -> Result<ExprValue> {
    let mut parser = Evaluator { rest: tokens, names, context: ExprContext::default() };
    let value = parser.expression()?;
    if parser.rest.is_empty() { Ok(value) } else { Err(parser.unexpected()) }
}

struct Evaluator<'a> {
    rest: &'a [Token],
    names: Names<'a>,
    context: ExprContext,
}

impl<'a> Parser<'a> for Evaluator<'a> {
    type Error = Box<NoValue>;

    const NESTING: usize = limits::NESTING;

    fn context(&mut self) -> &mut ExprContext {
        &mut self.context
    }

    fn peek(&self) -> &'a str {
        self.rest.first().map_or("", |token| &token.text)
    }

    fn advance(&mut self) {
        self.rest = &self.rest[1..];
    }

    fn unexpected(&self) -> Box<NoValue> {
        Box::new(match self.rest {
            [] => NoValue::EndsEarly,
            rest => NoValue::Unexpected(spell(&rest[..rest.len().min(3)])),
        })
    }

    fn operand(&mut self) -> Result<ExprValue> {
        let Some(token) = self.rest.first().filter(|token| token.kind != Kind::Other) else {
            return Err(self.unexpected());
        };
        self.advance();
        let is_wide = matches!(self.names, Names::Macros { is_wide: true, .. });
        match (token.kind, self.names) {
            (Kind::Word, Names::Macros { lookup, .. }) => self.macro_name(token, lookup),
            (Kind::Word, Names::Constants(scope)) => self.name(token, scope),
            _ => number(&token.text.to_ascii_lowercase(), is_wide)
                .map(ExprValue::Number)
                .ok_or_else(|| NoValue::TooWide(token.text.clone()).into()),
        }
    }

    fn fold(&self, value: ExprValue) -> Result<ExprValue> {
        Ok(match self.names {
            Names::Constants(scope) => scope.fold(value),
            Names::Macros { is_wide: true, .. } if !value.is_float() => value.cast(WIDE),
            Names::Macros { .. } => value,
        })
    }

    fn apply(&mut self, operator: &str, operands: [ExprValue; 2]) -> Result<ExprValue> {
        if let [ExprValue::Opaque(_, why), _] | [_, ExprValue::Opaque(_, why)] = &operands {
            // One operand can decide these two alone.
            let truth = operator == "||";
            let is_decided = (truth || operator == "&&") && operands.iter().any(|it| it.is(truth));
            let unknown = || ExprValue::Opaque([].into(), why.clone());
            return Ok(if is_decided { ExprValue::Number(truth.into()) } else { unknown() });
        }
        let value = self.operate(operator, &operands)?;
        let mut truths = value.numbers()?.iter().map(|number| number.is_true());
        // Vectors are compared as a whole.
        self.fold(match operator {
            "==" => ExprValue::Number(truths.all(|truth| truth).into()),
            "!=" => ExprValue::Number(truths.any(|truth| truth).into()),
            _ => value,
        })
    }
}

/// The integers of `#if`, for the compilers that work in 64 bits.
const WIDE: NumberType = NumberType::Of(Scalar::Int64);

impl<'a> Evaluator<'a> {
    fn name(&mut self, name: &'a Token, scope: &dyn Declarations) -> Result<ExprValue> {
        // The lengths of an array's constructor add nothing to its arguments.
        let is_array = scope.base(&name.text).is_some() && self.skip_brackets();
        match self.eat("(") {
            true => call(scope, &name.text, is_array, self.arguments()),
            false => constant(scope, name),
        }
    }

    fn skip_brackets(&mut self) -> bool {
        let before = self.rest.len();
        while self.peek() == "[" {
            self.rest = closing(self.rest, "[", "]").map_or(&[], |close| &self.rest[close + 1..]);
        }
        self.rest.len() < before
    }

    fn macro_name(&mut self, mut name: &'a Token, lookup: Lookup<'_>) -> Result<ExprValue> {
        let is_operand = name.is("defined");
        if is_operand {
            let has_parentheses = self.eat("(");
            let operand = self.rest.first().filter(|operand| operand.kind == Kind::Word);
            name = operand.ok_or_else(|| self.unexpected())?;
            self.advance();
            if has_parentheses {
                self.expect(")")?;
            }
        }
        let truth = if self.context.is_dead { Some(false) } else { lookup(name, is_operand) };
        let unknown = || ExprValue::Opaque([].into(), "a macro's value is unknown".into());
        Ok(truth.map_or_else(unknown, |truth| ExprValue::Number(truth.into())))
    }
}

fn call(
    scope: &dyn Declarations,
    name: &str,
    is_array: bool,
    arguments: Result<Vec<ExprValue>>,
) -> Result<ExprValue> {
    match scope.base(name) {
        Some(Ok(base)) if is_array => {
            let items = arguments?.into_iter().map(|item| convert(&base, item));
            Ok(ExprValue::composite(items.collect(), [])?)
        }
        Some(Ok(base)) => construct(&base, arguments?),
        Some(Err(_)) => Err(ExprCause::NotEvaluated(name.into()).into()),
        None => expr::call(name, &arguments?).map_err(|cause| match cause {
            ExprCause::NotEvaluated(name) => NoValue::NoFunction(name).into(),
            other => other.into(),
        }),
    }
}

/// `base(arguments)`.
pub(super) fn construct(base: &Declared, arguments: Vec<ExprValue>) -> Result<ExprValue> {
    let name = base.name(Language::Glsl);
    Ok(match *base {
        Declared::Basic(Basic { scalar, columns: 1, rows }, None) => {
            expr::vector(&name, NumberType::Of(scalar), rows, &arguments)
        }
        Declared::Struct(ref declared) if declared.members.len() == arguments.len() => {
            let members = declared.members.iter();
            let fields = members.clone().zip(arguments);
            let fields = fields.map(|(member, value)| convert(member.ty.innermost(), value));
            ExprValue::composite(fields.collect(), members.map(|member| member.name.clone()))
        }
        _ => Err(ExprCause::NotEvaluated(name.into())),
    }?)
}

/// `value`, as the type that it is assigned to.
pub(super) fn convert(base: &Declared, value: ExprValue) -> ExprValue {
    if let Declared::Basic(Basic { scalar, .. }, None) = *base {
        value.cast(NumberType::Of(scalar))
    } else {
        value
    }
}

fn number(text: &str, is_wide: bool) -> Option<Number> {
    let (digits, radix) = match text.strip_prefix("0x") {
        Some(digits) => (digits, 16),
        None if text.contains(['.', 'e']) => {
            let digits = ["lf", "hf", "f"].iter().find_map(|suffix| text.strip_suffix(suffix));
            return Some(Number::Float(digits.unwrap_or(text).parse().ok()?, NumberType::FLOAT));
        }
        None => (text, if text.starts_with('0') { 8 } else { 10 }),
    };
    let (digits, suffix) = digits.split_at(digits.find(['u', 'l', 's']).unwrap_or(digits.len()));
    let ty = NumberType::Of(match suffix {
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

fn constant(scope: &dyn Declarations, name: &Token) -> Result<ExprValue> {
    if name.is_any(&["true", "false"]) {
        return Ok(ExprValue::Number(name.is("true").into()));
    }
    scope.constant(&name.text).ok_or_else(|| match name.from_host.clone() {
        Some(define) => NoValue::FromHost(define, name.text.clone()).into(),
        None => NoValue::NoConstant(name.text.clone()).into(),
    })
}
