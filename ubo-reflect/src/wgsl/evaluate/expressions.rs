//! Reads types and constant expressions. They share a file because each can hold the other:
//! `array<f32, vec2<u32>(4, 8).y>` is a type with an expression in it, which has a type in it.
//!
//! The grammar and the operators are in `crate::expr`, which GLSL shares. This file adds what
//! WGSL's names and template lists mean, and WGSL's stricter rules for the operators.

use ubo_layout::{Basic, Scalar, shown};

use super::evaluator::{EvalError, EvalResult, ItemEvaluator, Meaning};
use crate::expr::{ExprCause, ExprContext, ExprValue, Parser};
use crate::limits::TYPE_NESTING;
use crate::tree::Declared;
use crate::wgsl::constructors::{construct, with_suffix};
use crate::wgsl::contents::{WgslItem, WgslItemKind};
use crate::wgsl::errors::{WgslError, limits};
use crate::wgsl::predeclared::{self as builtin, Predeclared};
use crate::wgsl::tokens::{WgslToken, is_name, path_len};
use crate::wgsl::types::WgslType;

/// The type `vec2u`, which is the only vector that can be atomic.
const VEC2U: Basic = Basic::new(Scalar::Uint, 1, 2);

/// What a name turns out to be, before any template list or arguments after it are read.
enum NameHead<'a> {
    /// An item of the shader, of a module, or of the host.
    Declared(Meaning),
    Predeclared(Predeclared),
    /// Neither an item nor one of WGSL's types. It may still be a built-in function.
    Unknown(WgslToken<'a>),
}

impl<'a> ItemEvaluator<'_, 'a> {
    /// What `item`, which the current item uses, stands for. A variable is an error, since no type
    /// or constant can depend on one.
    pub(super) fn meaning(&self, item: usize) -> EvalResult<Meaning> {
        let WgslItem { name, kind, .. } = &self.names.modules.items[item];
        match self.meanings.get(item).and_then(Option::as_ref) {
            _ if matches!(kind, WgslItemKind::Variable(_)) => Err(self.unexpected()),
            Some(meaning) => Ok(meaning.clone()?),
            None => Err(EvalError::Fault(
                WgslError::Cycle { name: shown(name.text), at: self.at(name) }.into(),
            )),
        }
    }

    /// Reads the parenthesized argument of an attribute, such as `(16)`.
    pub(super) fn argument(&mut self) -> EvalResult<usize> {
        self.expect("(")?;
        let [value] = &self.arguments()?[..] else { return Err(self.unexpected()) };
        let value = value.integer()?;
        let fits = u32::try_from(value).map_err(|_| ExprCause::OutOfRange(value as f64, "u32"));
        Ok(fits? as usize)
    }

    /// Reads a name or a path, and tells what it stands for.
    fn head(&mut self) -> EvalResult<NameHead<'a>> {
        let (start, tokens) = (self.range.start, self.rest());
        let used = self.names.uses.get(start).and_then(Option::as_ref);
        if used.is_none() && !is_name(self.peek()) {
            return Err(self.unexpected());
        }
        let head = match used {
            Some(item) => NameHead::Declared(self.meaning(item.clone()?)?),
            None => builtin::type_named(tokens[0].text)
                .map_or(NameHead::Unknown(tokens[0]), NameHead::Predeclared),
        };
        self.range.start += path_len(tokens);
        Ok(head)
    }

    /// Reads a type.
    pub(super) fn ty(&mut self) -> EvalResult<WgslType> {
        match self.head()? {
            NameHead::Declared(Meaning::Type(ty)) => Ok(ty),
            NameHead::Declared(_) => Err(self.wrong("a value for a type".into(), "a type")),
            NameHead::Predeclared(predeclared) => self.template(predeclared),
            NameHead::Unknown(token) => Err(self.undeclared(&token)),
        }
    }

    /// Reads the template list after the name of one of WGSL's types, such as the `<f32, 4>` of
    /// `array`, if that type takes one.
    fn template(&mut self, head: Predeclared) -> EvalResult<WgslType> {
        if let Predeclared::Basic(basic) = head {
            return Ok(WgslType::new(Declared::basic(basic)));
        }
        self.expect("<")?;
        let inner = self.nested(true, Self::ty)?;
        let has_length = self.eat(",") && !self.peek().starts_with('>');
        let len = if has_length { Some(self.nested(true, Self::length)?) } else { None };
        self.eat(",");

        match self.peek() {
            ">" => self.advance(),
            ">>" | ">=" => self.taken = 1,
            _ => return Err(self.unexpected()),
        }
        self.instance(head, inner, len)
    }

    /// Reads the length in an array's template list.
    fn length(&mut self) -> EvalResult<usize> {
        self.context.is_in_template = true;
        match self.expression()?.integer()? {
            len @ 1.. => Ok(len.try_into().unwrap_or(usize::MAX)),
            len => Err(self.wrong(format!("the length {len}"), "at least 1")),
        }
    }

    /// The type `head<inner>` or `head<inner, len>`. An atomic is laid out as the type inside it.
    fn instance(
        &self,
        head: Predeclared,
        inner: WgslType,
        len: Option<usize>,
    ) -> EvalResult<WgslType> {
        let scalar_argument =
            inner.declared.as_basic().filter(|it| it.columns * it.rows == 1 && len.is_none());
        match (head, scalar_argument, inner.elements) {
            (Predeclared::Array, ..) if inner.declared.lengths().count() == TYPE_NESTING => {
                let (limit, what) = (TYPE_NESTING, "levels of nested arrays");
                Err(self.fail(|_, at| WgslError::PastLimit { at, limit, what }))
            }
            (Predeclared::Array, _, None) => {
                Ok(WgslType { declared: inner.declared.array(len), ..inner })
            }
            (Predeclared::BindingArray, _, None) => {
                Ok(WgslType { elements: len.or(Some(usize::MAX)), ..inner })
            }
            (Predeclared::Atomic, Some(_), None) => Ok(inner),
            // `enable atomic_vec2u_min_max` allows this one.
            (Predeclared::Atomic, ..) if inner.declared.as_basic() == Some(VEC2U) => Ok(inner),
            (Predeclared::Shape(columns, rows), Some(Basic { scalar, .. }), None)
                if columns == 1 || scalar.has_matrices() =>
            {
                Ok(WgslType::new(Declared::basic(Basic::new(scalar, columns, rows))))
            }
            _ => Err(self.fail(|name, at| WgslError::NotShareable { name, at })),
        }
    }

    /// Whether the tokens from `start` to here are the whole argument of a built-in that rounds to
    /// an integer, as `log2(x)` is in `ceil(log2(x))`.
    fn is_rounded(&self, start: usize) -> bool {
        let [.., function, open] = &self.names.modules.text.tokens[..start] else { return false };
        matches!(function.text, "ceil" | "floor" | "trunc" | "u32" | "i32")
            && (open.text, self.peek()) == ("(", ")")
            && self.names.uses.get(start - 2).is_none_or(Option::is_none)
    }

    /// Reads the rest of an operand that starts with `name`, which stands for `head`: the arguments
    /// of a call, or nothing if it is a constant.
    fn value_of(&mut self, head: NameHead<'a>, name: &'a str) -> EvalResult<ExprValue> {
        let start = self.range.start - 1;
        let ty = match head {
            NameHead::Declared(Meaning::Value(value)) => return Ok(with_suffix(value, name)?),
            NameHead::Declared(Meaning::Type(ty)) => Some(ty),
            NameHead::Predeclared(head)
                if self.peek() == "<" || matches!(head, Predeclared::Basic(_)) =>
            {
                Some(self.template(head)?)
            }
            // `bitcast<T>` gives a `T`, and `atomic<T>` is read as just that.
            NameHead::Unknown(_) if name == "bitcast" => Some(self.template(Predeclared::Atomic)?),
            NameHead::Unknown(token) if self.peek() != "(" => return Err(self.undeclared(&token)),
            _ => None,
        };

        self.expect("(")?;
        let arguments = self.arguments()?;
        let may_estimate = ty.is_none() && self.is_rounded(start);
        if let Some(number) = may_estimate.then(|| builtin::estimate(name, &arguments)).flatten() {
            return Ok(ExprValue::Number(number));
        }
        Ok(construct(name, ty.as_ref().map(|ty| &ty.declared), arguments)?)
    }
}

impl<'a> Parser<'a> for ItemEvaluator<'_, 'a> {
    type Error = EvalError;
    const NESTING: usize = limits::NESTING;

    fn context(&mut self) -> &mut ExprContext {
        &mut self.context
    }

    fn peek(&self) -> &'a str {
        self.rest().first().map_or("", |token| &token.text[self.taken..])
    }

    fn advance(&mut self) {
        (self.range.start, self.taken) = (self.range.end.min(self.range.start + 1), 0);
    }

    fn unexpected(&self) -> EvalError {
        if let Some(error) = self.unfilled() {
            return error;
        }
        self.names.modules.text.has_syntax_error.set(true);
        let (token, found) = match self.rest().first() {
            Some(token) => (token, format!("`{}`", shown(self.peek()))),
            None => (&self.subject, "the end".into()),
        };
        EvalError::Fault(
            WgslError::Syntax { name: shown(self.subject.text), at: self.at(token), found }.into(),
        )
    }

    fn operand(&mut self) -> EvalResult<ExprValue> {
        let name = self.peek();
        if let Some(number) = builtin::literal(name) {
            self.advance();
            return Ok(ExprValue::Number(number));
        }
        let head = self.head()?;
        self.value_of(head, name)
    }

    fn fold(&self, value: ExprValue) -> EvalResult<ExprValue> {
        Ok(builtin::each(value, builtin::rounded)?)
    }

    fn apply(&mut self, operator: &str, mut operands: [ExprValue; 2]) -> EvalResult<ExprValue> {
        // The operands of a shift need not have one type.
        if !matches!(operator, "<<" | ">>") {
            builtin::unify(&mut operands)?;
        }
        let value = self.operate(operator, &operands)?;
        // Compilers work out the remainder of floats in different ways.
        if operator == "%" && value.is_float() && !self.context.is_dead {
            ExprValue::componentwise(&operands, &|pair| {
                builtin::check_remainder(pair[0], pair[1]).map(|()| pair[0])
            })?;
        }
        if operator == "<<" {
            // WGSL refuses a shift that loses bits, which shifting back reveals.
            let back = self.operate(">>", &[value.clone(), operands[1].clone()])?;
            if back.numbers()? != operands[0].numbers()? && !self.context.is_dead {
                return Err(ExprCause::Opaque("a shift overflows".into()).into());
            }
        }
        self.fold(value)
    }
}
