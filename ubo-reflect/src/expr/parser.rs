//! The grammar of expressions, which is C's. WGSL forbids some mixes of operators, and agrees on
//! the rest.

use super::cause::ExprCause;
use super::number::{Number, NumberType};
use super::value::ExprValue;

/// Where the parser is, inside one expression.
#[derive(Clone, Copy, Default)]
pub(crate) struct ExprContext {
    depth: usize,
    /// Whether the operand's value does not matter, so that dividing by zero is no error.
    pub is_dead: bool,
    /// Whether a `>` ends the expression, as in WGSL's `array<f32, N>`.
    pub is_in_template: bool,
}

/// How tightly a binary operator binds.
pub(crate) fn precedence(operator: &str) -> Option<usize> {
    Some(match operator.as_bytes() {
        b"||" => 0,
        b"^^" => 1,
        b"&&" => 2,
        b"|" => 3,
        b"^" => 4,
        b"&" => 5,
        b"==" | b"!=" => 6,
        b"<" | b">" | b"<=" | b">=" => 7,
        b"<<" | b">>" => 8,
        b"+" | b"-" => 9,
        b"*" | b"/" | b"%" => 10,
        _ => return None,
    })
}

/// Evaluates as it parses. The recursive methods are kept small, since the deepest nesting has to
/// fit a stack of 1 MiB in a debug build.
pub(crate) trait Parser<'a>: Sized {
    type Error: From<ExprCause>;

    /// The limit on parentheses and operators inside one another.
    const NESTING: usize;

    fn context(&mut self) -> &mut ExprContext;

    /// The next token, which is empty at the end.
    fn peek(&self) -> &'a str;

    fn advance(&mut self);

    /// The error for a next token that does not belong.
    fn unexpected(&self) -> Self::Error;

    /// Reads a literal, a name or a call.
    fn operand(&mut self) -> Result<ExprValue, Self::Error>;

    /// Sees each value on the way, and rounds it as the language does.
    fn fold(&self, value: ExprValue) -> Result<ExprValue, Self::Error>;

    /// Applies a binary operator. [`Parser::operate`] does what the languages share.
    fn apply(&mut self, operator: &str, operands: [ExprValue; 2])
    -> Result<ExprValue, Self::Error>;

    fn operate(
        &mut self,
        operator: &str,
        operands: &[ExprValue; 2],
    ) -> Result<ExprValue, ExprCause> {
        let is_dead = self.context().is_dead;
        ExprValue::componentwise(operands, &|pair| {
            let result = pair[0].binary(operator, pair[1]).or(is_dead.then_some(pair[0]));
            let (left, right) = (pair[0].real(), pair[1].real());
            result.ok_or_else(|| ExprCause::Undefined(format!("{left} {operator} {right}").into()))
        })
    }

    fn expression(&mut self) -> Result<ExprValue, Self::Error> {
        let condition = self.binary(0)?;
        if self.eat("?") { self.choice(&condition) } else { Ok(condition) }
    }

    fn choice(&mut self, condition: &ExprValue) -> Result<ExprValue, Self::Error> {
        let holds = condition.integer()? != 0;
        let yes = self.nested(holds, Self::expression)?;
        self.expect(":")?;
        let no = self.nested(!holds, Self::expression)?;
        let common = yes.ty().zip(no.ty()).map(|(yes, no)| yes.common(no));
        let chosen = if holds { yes } else { no };
        Ok(if let Some(ty) = common { chosen.cast(ty) } else { chosen })
    }

    fn binary(&mut self, loosest: usize) -> Result<ExprValue, Self::Error> {
        let first = self.unary()?;
        self.operators(first, loosest)
    }

    fn operators(&mut self, mut left: ExprValue, loosest: usize) -> Result<ExprValue, Self::Error> {
        while let Some(level) = precedence(self.peek()).filter(|&level| level >= loosest) {
            let operator = self.peek();
            if self.context().is_in_template && operator.starts_with('>') {
                break;
            }
            self.advance();
            let is_decided =
                operator == "||" && left.is(true) || operator == "&&" && left.is(false);
            let right = self.nested(!is_decided, |parser| parser.binary(level + 1))?;
            left = self.apply(operator, [left, right])?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<ExprValue, Self::Error> {
        let value = match self.peek().as_bytes() {
            b"+" | b"-" | b"~" | b"!" => return self.prefixed(),
            b"(" => self.enclosed(")"),
            _ => self.operand(),
        };
        self.postfix(value?)
    }

    fn prefixed(&mut self) -> Result<ExprValue, Self::Error> {
        let operator = self.peek();
        self.advance();
        match self.nested(true, Self::unary)? {
            opaque @ ExprValue::Opaque(..) => Ok(opaque),
            operand => Ok(ExprValue::componentwise(&[operand], &|number| {
                number[0].unary(operator).ok_or(ExprCause::NoInteger(number[0].real()))
            })?),
        }
    }

    /// Reads an opening bracket, an expression and `close`.
    fn enclosed(&mut self, close: &str) -> Result<ExprValue, Self::Error> {
        self.advance();
        let value = self.nested(true, Self::bracketed)?;
        self.expect(close).map(|()| value)
    }

    fn bracketed(&mut self) -> Result<ExprValue, Self::Error> {
        self.context().is_in_template = false;
        self.expression()
    }

    /// Reads what follows the `(` of a call.
    fn arguments(&mut self) -> Result<Vec<ExprValue>, Self::Error> {
        let mut arguments = Vec::new();
        while self.peek() != ")" {
            arguments.push(self.nested(true, Self::bracketed)?);
            if !self.eat(",") {
                break;
            }
        }
        self.expect(")").map(|()| arguments)
    }

    fn postfix(&mut self, mut value: ExprValue) -> Result<ExprValue, Self::Error> {
        loop {
            value = self.fold(value)?;
            value = match self.peek().as_bytes() {
                b"[" => self.indexed(&value),
                b"." => self.selected(&value),
                _ => return Ok(value),
            }?;
        }
    }

    fn indexed(&mut self, value: &ExprValue) -> Result<ExprValue, Self::Error> {
        Ok(value.index(self.enclosed("]")?.integer()?)?)
    }

    /// Reads a `.` and what follows it: components, a field, or GLSL's `length()`.
    fn selected(&mut self, value: &ExprValue) -> Result<ExprValue, Self::Error> {
        self.advance();
        let name = self.peek();
        if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            return Err(self.unexpected());
        }
        self.advance();
        if name == "length" && self.eat("(") {
            self.expect(")")?;
            return Ok(ExprValue::Number(Number::new(value.length()? as i128, NumberType::INT)));
        }
        Ok(value.select(name)?)
    }

    /// Runs `parse` one level deeper, and then restores the context.
    fn nested<T>(
        &mut self,
        matters: bool,
        parse: impl FnOnce(&mut Self) -> Result<T, Self::Error>,
    ) -> Result<T, Self::Error> {
        let outer = *self.context();
        if outer.depth == Self::NESTING {
            return Err(ExprCause::TooDeep(Self::NESTING).into());
        }
        let is_dead = outer.is_dead || !matters;
        *self.context() = ExprContext { depth: outer.depth + 1, is_dead, ..outer };
        let value = parse(self);
        *self.context() = outer;
        value
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        if is_next {
            self.advance();
        }
        is_next
    }

    fn expect(&mut self, text: &str) -> Result<(), Self::Error> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected()) }
    }
}
