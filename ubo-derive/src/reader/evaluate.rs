//! Constant integer expressions, for `#if`, `const`, array lengths and layout qualifiers.

use super::lex::{Kind, Token, spell};
use super::{Result, limits};

/// A GLSL `int` or `uint`. A `bool` is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Integer {
    bits: u32,
    unsigned: bool,
}

impl Integer {
    pub fn value(self) -> i64 {
        if self.unsigned { self.bits.into() } else { (self.bits as i32).into() }
    }

    /// Wraps to 32 bits, as GLSL does.
    fn wrap(value: i64, unsigned: bool) -> Integer {
        Integer { bits: value as u32, unsigned }
    }

    pub fn cast(self, unsigned: bool) -> Integer {
        Integer { unsigned, ..self }
    }
}

impl From<bool> for Integer {
    fn from(value: bool) -> Integer {
        Integer::wrap(value.into(), false)
    }
}

/// What names stand for.
pub enum Names<'a> {
    /// In `#if`: 0, and this says which are `defined`.
    Macros(&'a dyn Fn(&str) -> bool),
    Constants(&'a dyn Fn(&str) -> Option<Result<Integer>>),
}

/// The error is a cause, without a place or a cure.
pub fn evaluate(tokens: &[Token], names: Names<'_>) -> Result<Integer> {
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

struct Parser<'a> {
    rest: &'a [Token],
    names: Names<'a>,
    depth: usize,
    /// False inside an operand whose value does not matter, where dividing by zero is no error.
    live: bool,
}

impl<'a> Parser<'a> {
    fn expression(&mut self) -> Result<Integer> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let yes = self.nested(condition.bits != 0, Self::expression)?;
        self.expect(":")?;
        let no = self.nested(condition.bits == 0, Self::expression)?;
        Ok(if condition.bits != 0 { yes } else { no }.cast(yes.unsigned || no.unsigned))
    }

    fn binary(&mut self, loosest: usize) -> Result<Integer> {
        let mut left = self.unary()?;
        while let [operator, rest @ ..] = self.rest {
            let level = PRECEDENCE.iter().position(|level| level.contains(&&*operator.text));
            let Some(level) = level.filter(|&level| level >= loosest) else { break };
            self.rest = rest;
            let decided = operator.is(if left.bits == 0 { "&&" } else { "||" });
            let right = self.nested(!decided, |parser| parser.binary(level + 1))?;
            left = match apply(&operator.text, left, right) {
                Some(value) => value,
                None if self.live => {
                    return Err(format!(
                        "`{} {} {}` is undefined",
                        left.value(),
                        operator.text,
                        right.value()
                    ));
                }
                None => left,
            };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Integer> {
        let [token, rest @ ..] = self.rest else { return Err(self.unexpected()) };
        if token.kind == Kind::Other && !["(", "+", "-", "~", "!"].contains(&&*token.text) {
            return Err(self.unexpected());
        }
        self.rest = rest;
        match (token.kind, &*token.text) {
            (Kind::Number, text) => {
                literal(text).ok_or_else(|| format!("`{text}` is no 32-bit integer"))
            }
            (Kind::Word, name) => self.name(name),
            (Kind::Fault, error) => Err(error.into()),
            (_, "(") => {
                let value = self.nested(true, Self::expression)?;
                self.expect(")").map(|()| value)
            }
            (_, operator) => {
                let value = self.nested(true, Self::unary)?;
                Ok(match operator {
                    "-" => Integer::wrap(-value.value(), value.unsigned),
                    "~" => Integer { bits: !value.bits, ..value },
                    "!" => (value.bits == 0).into(),
                    _ => value,
                })
            }
        }
    }

    fn name(&mut self, name: &str) -> Result<Integer> {
        match self.names {
            Names::Macros(is_defined) if name == "defined" => {
                let parenthesised = self.eat("(");
                let [operand @ Token { kind: Kind::Word, .. }, rest @ ..] = self.rest else {
                    return Err(self.unexpected());
                };
                self.rest = rest;
                if parenthesised {
                    self.expect(")")?;
                }
                Ok(is_defined(&operand.text).into())
            }
            Names::Macros(_) => Ok(false.into()),
            Names::Constants(_) if name == "true" || name == "false" => Ok((name == "true").into()),
            Names::Constants(find) => match self.eat("(") {
                true => self.call(name),
                false => find(name).unwrap_or_else(|| {
                    Err(format!("`{name}` is no macro and no integer constant"))
                }),
            },
        }
    }

    fn call(&mut self, name: &str) -> Result<Integer> {
        let mut arguments = vec![self.nested(true, Self::expression)?];
        while self.eat(",") {
            arguments.push(self.nested(true, Self::expression)?);
        }
        self.expect(")")?;
        let unsigned = arguments.iter().any(|argument| argument.unsigned);
        let values: Vec<i64> =
            arguments.iter().map(|argument| argument.cast(unsigned).value()).collect();
        Ok(match (name, &values[..]) {
            ("int" | "uint", &[value]) => Integer::wrap(value, name == "uint"),
            ("bool", &[value]) => (value != 0).into(),
            ("abs", &[value]) => Integer::wrap(value.abs(), unsigned),
            ("min", &[a, b]) => Integer::wrap(a.min(b), unsigned),
            ("max", &[a, b]) => Integer::wrap(a.max(b), unsigned),
            ("clamp", &[value, low, high]) => Integer::wrap(value.max(low).min(high), unsigned),
            _ => {
                return Err(format!(
                    "`{name}(...)` is no macro call and no function that ubo evaluates"
                ));
            }
        })
    }

    fn nested(
        &mut self,
        matters: bool,
        parse: impl FnOnce(&mut Self) -> Result<Integer>,
    ) -> Result<Integer> {
        if self.depth == limits::NESTING {
            return Err(format!("it nests past the limit of {}", limits::NESTING));
        }
        let outer = (self.depth, self.live);
        (self.depth, self.live) = (self.depth + 1, self.live && matters);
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
                "`{}` is no part of an integer expression",
                spell(&rest[..rest.len().min(3)])
            ),
        }
    }
}

fn literal(text: &str) -> Option<Integer> {
    let (digits, unsigned) =
        text.strip_suffix(['u', 'U']).map_or((text, false), |digits| (digits, true));
    let bits = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u32::from_str_radix(&digits[2..], 16),
        [b'0', ..] => u32::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    Some(Integer { bits: bits.ok()?, unsigned })
}

/// `None` where GLSL leaves the result undefined.
fn apply(operator: &str, left: Integer, right: Integer) -> Option<Integer> {
    if let "<<" | ">>" = operator {
        let shift = Some(right.bits).filter(|&shift| shift < 32)?;
        let value = if operator == "<<" { left.value() << shift } else { left.value() >> shift };
        return Some(Integer::wrap(value, left.unsigned));
    }
    let unsigned = left.unsigned || right.unsigned;
    let (a, b) = (left.cast(unsigned).value(), right.cast(unsigned).value());
    let number = |value| Integer::wrap(value, unsigned);
    Some(match operator {
        "||" => (a != 0 || b != 0).into(),
        "^^" => ((a != 0) != (b != 0)).into(),
        "&&" => (a != 0 && b != 0).into(),
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        ">" => (a > b).into(),
        "<=" => (a <= b).into(),
        ">=" => (a >= b).into(),
        "|" => number(a | b),
        "^" => number(a ^ b),
        "&" => number(a & b),
        "+" => number(a + b),
        "-" => number(a - b),
        "*" => number(a.wrapping_mul(b)),
        "/" => number(a.checked_div(b)?),
        _ => number(a.checked_rem(b)?),
    })
}
