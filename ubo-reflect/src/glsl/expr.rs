//! Evaluates GLSL's constant expressions: those in `#if`, `const` initializers, array lengths and
//! layout qualifiers.
//!
//! [`evaluate`] takes tokens whose macros are already expanded, and gives a value or the reason why
//! there is none. The grammar and the operators are in `crate::expr`, which WGSL shares. This file
//! adds what GLSL's literals, names and constructors mean. The caller says what names stand for:
//! macros in `#if defined(FOG) && N > 2`, and declarations in `ivec2(N, 4).x + weights.length()`.

use ubo_layout::{Basic, Language, Scalar};

use super::errors::NoValue;
use super::lex::{GlslToken, TokenKind, closing, spell};
use super::limits;
use crate::Declared;
use crate::expr::{self, ExprCause, ExprContext, ExprValue, Number, NumberType, Parser};

/// How many tokens an error quotes from the point where an expression stops making sense.
const QUOTED_TOKENS: usize = 3;

/// A value, or why there is none. The error is boxed to keep the recursive parser's stack frames
/// small.
pub(super) type OrNoValue<T> = Result<T, Box<NoValue>>;

/// What has been declared before an expression.
pub(super) trait Declarations {
    /// The type that `name` stands for, without array levels. It is `None` if `name` is no type,
    /// and an error for a struct whose declaration could not be read.
    fn base(&self, name: &str) -> Option<crate::Result<Declared>>;
    /// The value of the constant or variable `name`. Of a variable, only the lengths are known.
    fn constant(&self, name: &str) -> Option<ExprValue>;
    /// Sees each intermediate value, and may round it to single precision.
    fn fold(&self, value: ExprValue) -> ExprValue;
}

/// Gives the value of a name that is left in an `#if` after macros are expanded: `true` for 1,
/// `false` for 0, or `None` if it is unknown. The second argument says whether the name is the
/// operand of `defined`. It is not called for a name whose value cannot matter, such as the `B` of
/// `0 && B`.
pub(super) type MacroLookup<'a> = &'a dyn Fn(&GlslToken, bool) -> Option<bool>;

/// What the names in an expression stand for.
#[derive(Clone, Copy)]
pub(super) enum NameSource<'a> {
    /// The expression is a directive's, so names are macros. Its integers have 64 bits if
    /// `is_wide`, and otherwise 32.
    Macros { lookup: MacroLookup<'a>, is_wide: bool },
    /// The expression is in a declaration, so names are constants, types and built-in functions.
    Constants(&'a dyn Declarations),
}

/// The value of `tokens`, all of which must belong to one expression.
pub(super) fn evaluate(tokens: &[GlslToken], names: NameSource<'_>) -> OrNoValue<ExprValue> {
    let mut parser = GlslEvaluator { rest: tokens, names, context: ExprContext::default() };
    let value = parser.expression()?;
    if parser.rest.is_empty() { Ok(value) } else { Err(parser.unexpected()) }
}

/// The state of the shared parser while it works through one GLSL expression.
struct GlslEvaluator<'a> {
    /// The tokens that have not been read yet.
    rest: &'a [GlslToken],
    names: NameSource<'a>,
    context: ExprContext,
}

impl<'a> Parser<'a> for GlslEvaluator<'a> {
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
            rest => NoValue::Unexpected(spell(&rest[..rest.len().min(QUOTED_TOKENS)])),
        })
    }

    fn operand(&mut self) -> OrNoValue<ExprValue> {
        let Some(token) = self.rest.first().filter(|token| token.kind != TokenKind::Other) else {
            return Err(self.unexpected());
        };
        self.advance();
        let is_wide = matches!(self.names, NameSource::Macros { is_wide: true, .. });
        match (token.kind, self.names) {
            (TokenKind::Word, NameSource::Macros { lookup, .. }) => self.macro_name(token, lookup),
            (TokenKind::Word, NameSource::Constants(scope)) => self.name(token, scope),
            _ => parse_number(&token.text.to_ascii_lowercase(), is_wide)
                .map(ExprValue::Number)
                .ok_or_else(|| NoValue::TooWide(token.text.clone()).into()),
        }
    }

    fn fold(&self, value: ExprValue) -> OrNoValue<ExprValue> {
        Ok(match self.names {
            NameSource::Constants(scope) => scope.fold(value),
            NameSource::Macros { is_wide: true, .. } if !value.is_float() => value.cast(WIDE),
            NameSource::Macros { .. } => value,
        })
    }

    fn apply(&mut self, operator: &str, operands: [ExprValue; 2]) -> OrNoValue<ExprValue> {
        if let [ExprValue::Opaque(_, why), _] | [_, ExprValue::Opaque(_, why)] = &operands {
            // An unknown operand makes the result unknown, except that `x || 1` is always true and
            // `x && 0` is always false.
            let truth = operator == "||";
            let is_decided = (truth || operator == "&&") && operands.iter().any(|it| it.is(truth));
            let unknown = || ExprValue::Opaque([].into(), why.clone());
            return Ok(if is_decided { ExprValue::Number(truth.into()) } else { unknown() });
        }

        let value = self.operate(operator, &operands)?;
        let mut truths = value.numbers()?.iter().map(|number| number.is_true());
        // GLSL's `==` and `!=` compare vectors as a whole, and give one `bool`.
        self.fold(match operator {
            "==" => ExprValue::Number(truths.all(|truth| truth).into()),
            "!=" => ExprValue::Number(truths.any(|truth| truth).into()),
            _ => value,
        })
    }
}

/// The type of the integers in `#if`, for the compilers that work in 64 bits.
const WIDE: NumberType = NumberType::Of(Scalar::Int64);

impl<'a> GlslEvaluator<'a> {
    /// The value of the constant `name`, or of the call that starts with it. `name` has just been
    /// read.
    fn name(&mut self, name: &'a GlslToken, scope: &dyn Declarations) -> OrNoValue<ExprValue> {
        // In `float[2](a, b)` the arguments already give the length, so the brackets are skipped.
        let is_array = scope.base(&name.text).is_some() && self.skip_brackets();
        match self.eat("(") {
            true => call(scope, &name.text, is_array, self.arguments()),
            false => constant(scope, name),
        }
    }

    /// Skips any `[...]` groups that come next, and returns whether there was one.
    fn skip_brackets(&mut self) -> bool {
        let before = self.rest.len();
        while self.peek() == "[" {
            self.rest = closing(self.rest, "[", "]").map_or(&[], |close| &self.rest[close + 1..]);
        }
        self.rest.len() < before
    }

    /// The value of `name` in an `#if`. If `name` is `defined`, this reads its operand too.
    fn macro_name(
        &mut self,
        mut name: &'a GlslToken,
        lookup: MacroLookup<'_>,
    ) -> OrNoValue<ExprValue> {
        let is_operand = name.is("defined");
        if is_operand {
            let has_parentheses = self.eat("(");
            let operand = self.rest.first().filter(|operand| operand.kind == TokenKind::Word);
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

/// The result of the constructor or built-in function `name`. With `is_array`, `name` is the
/// element type of an array's constructor.
fn call(
    scope: &dyn Declarations,
    name: &str,
    is_array: bool,
    arguments: OrNoValue<Vec<ExprValue>>,
) -> OrNoValue<ExprValue> {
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

/// The value of the constructor `base(arguments)`, for a scalar, a vector or a struct. Matrices are
/// not evaluated.
pub(super) fn construct(base: &Declared, arguments: Vec<ExprValue>) -> OrNoValue<ExprValue> {
    let name = base.name(Language::Glsl);
    Ok(match *base {
        Declared::Basic(Basic { scalar, columns: 1, rows }, None) => {
            expr::vector(&name, NumberType::Of(scalar), rows, &arguments)
        }
        Declared::Struct(ref declared) if declared.members.len() == arguments.len() => {
            let members = declared.members.iter();
            let values = members.clone().zip(arguments);
            let values = values.map(|(member, value)| convert(member.ty.innermost(), value));
            ExprValue::composite(values.collect(), members.map(|member| member.name.clone()))
        }
        _ => Err(ExprCause::NotEvaluated(name.into())),
    }?)
}

/// Converts `value` implicitly to the scalar type of `base`, as `const float X = 1;` does. A value
/// for a struct stays as it is.
pub(super) fn convert(base: &Declared, value: ExprValue) -> ExprValue {
    if let Declared::Basic(Basic { scalar, .. }, None) = *base {
        value.cast(NumberType::Of(scalar))
    } else {
        value
    }
}

/// Parses a literal in lower case, such as `0x1fu`, `017` or `1.5lf`. With `is_wide`, every integer
/// gets the type [`WIDE`]. Returns `None` if the literal is malformed or has more bits than its
/// type.
fn parse_number(text: &str, is_wide: bool) -> Option<Number> {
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
    // Only the bits have to fit: GLSL reads `0xffffffff` as the `int` -1.
    (value >> ty.bits() == 0).then(|| Number::new(value, ty))
}

/// The value of a name that is not called: `true`, `false`, or something that `scope` declares.
fn constant(scope: &dyn Declarations, name: &GlslToken) -> OrNoValue<ExprValue> {
    if name.is_any(&["true", "false"]) {
        return Ok(ExprValue::Number(name.is("true").into()));
    }
    scope.constant(&name.text).ok_or_else(|| match name.from_host.clone() {
        Some(define) => NoValue::FromHost(define, name.text.clone()).into(),
        None => NoValue::NoConstant(name.text.clone()).into(),
    })
}
