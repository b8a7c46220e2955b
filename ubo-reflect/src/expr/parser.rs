//! The grammar of expressions, which is C's. WGSL forbids some mixes of operators, and agrees on
//! the rest.
//!
//! A reader implements the required methods of [`Parser`], which supply tokens and the meaning of
//! literals and names, and then calls [`Parser::expression`]. The provided methods parse by
//! precedence climbing, and work out each value as soon as its operands are read, so no syntax tree
//! is built.
//!
//! An operand whose value cannot matter, such as the right side of `false && 1 / 0`, is *dead*. It
//! is parsed all the same, but an undefined operation in it is no error.

use super::cause::ExprCause;
use super::number::{Number, NumberType};
use super::value::ExprValue;

/// What the parser knows about the surroundings of the operand that it is reading.
#[derive(Clone, Copy, Default)]
pub(crate) struct ExprContext {
    /// How many brackets and operators enclose the operand.
    depth: usize,
    /// Whether the operand's value does not matter, so that dividing by zero is no error.
    pub is_dead: bool,
    /// Whether a `>` ends the expression, as in WGSL's `array<f32, N>`.
    pub is_in_template: bool,
}

/// How tightly a binary operator binds: the higher, the tighter. `None` for any other token.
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

/// A source of tokens that can evaluate the expression at its position. `'a` is the lifetime of the
/// tokens' text.
///
/// The recursive methods are kept small, since the deepest nesting has to fit a stack of 1 MiB in a
/// debug build.
pub(crate) trait Parser<'a>: Sized {
    type Error: From<ExprCause>;

    /// The limit on parentheses and operators inside one another.
    const NESTING: usize;

    /// The state that the provided methods keep in the implementing type.
    fn context(&mut self) -> &mut ExprContext;

    /// The next token, which is empty at the end.
    fn peek(&self) -> &'a str;

    fn advance(&mut self);

    /// The error for a next token that does not belong.
    fn unexpected(&self) -> Self::Error;

    /// Reads a literal, a name or a call.
    fn operand(&mut self) -> Result<ExprValue, Self::Error>;

    /// Is called on each operand, and again after each index or `.` that follows it, so that the
    /// reader can round or check the value as its language does.
    fn fold(&self, value: ExprValue) -> Result<ExprValue, Self::Error>;

    /// Applies a binary operator by the rules of the reader's language. It can call
    /// [`Parser::operate`] for what the languages share.
    fn apply(&mut self, operator: &str, operands: [ExprValue; 2])
    -> Result<ExprValue, Self::Error>;

    /// Applies a binary operator to each component. In a dead operand, the left value stands in for
    /// an undefined result.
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

    /// Reads and evaluates a whole expression.
    fn expression(&mut self) -> Result<ExprValue, Self::Error> {
        let condition = self.binary(0)?;
        if self.eat("?") { self.choice(&condition) } else { Ok(condition) }
    }

    /// Reads the `a : b` that follows `condition ?`. The result has the common type of `a` and `b`.
    fn choice(&mut self, condition: &ExprValue) -> Result<ExprValue, Self::Error> {
        let holds = condition.integer()? != 0;
        let if_true = self.nested(holds, Self::expression)?;
        self.expect(":")?;
        let if_false = self.nested(!holds, Self::expression)?;
        let common = if_true.ty().zip(if_false.ty()).map(|(one, other)| one.common(other));
        let chosen = if holds { if_true } else { if_false };
        Ok(if let Some(ty) = common { chosen.cast(ty) } else { chosen })
    }

    /// Reads operands that are joined by operators of at least `min_precedence`.
    fn binary(&mut self, min_precedence: usize) -> Result<ExprValue, Self::Error> {
        let first = self.unary()?;
        self.operators(first, min_precedence)
    }

    /// The rest of [`Parser::binary`], after its first operand `left`.
    fn operators(
        &mut self,
        mut left: ExprValue,
        min_precedence: usize,
    ) -> Result<ExprValue, Self::Error> {
        while let Some(level) = precedence(self.peek()).filter(|&level| level >= min_precedence) {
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

    /// Reads one operand, with the operators before it and the indices and selections after it.
    fn unary(&mut self) -> Result<ExprValue, Self::Error> {
        let value = match self.peek().as_bytes() {
            b"+" | b"-" | b"~" | b"!" => return self.prefixed(),
            b"(" => self.enclosed(")"),
            _ => self.operand(),
        };
        self.postfix(value?)
    }

    /// Reads a unary operator and its operand. An opaque operand stays opaque.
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

    /// Reads an expression inside brackets, where a `>` is an operator again.
    fn bracketed(&mut self) -> Result<ExprValue, Self::Error> {
        self.context().is_in_template = false;
        self.expression()
    }

    /// Reads what follows the `(` of a call, up to and including its `)`.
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

    /// Applies each `[index]` and `.name` that follows `value`.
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

    /// Reads a `.` and what follows it: a vector's components, a struct's member, or GLSL's
    /// `length()`.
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

    /// Calls `parse` one level deeper, and then restores the context. Unless `matters`, all that
    /// `parse` reads is dead. Fails past [`Parser::NESTING`] levels.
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

    /// Takes the next token if it is `text`, and returns whether it was.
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
