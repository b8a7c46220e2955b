//! Reads one declaration: its types, its members and its constant expressions. The declarations
//! that it uses have been read before, so nothing here recurses from one into another.

use std::ops::Range;
use std::rc::Rc;

use ubo_layout::{Basic, Scalar, shown};

use super::constructors::{construct, converted, with_suffix};
use super::errors::{Error, limits};
use super::mangled::plain_member;
use super::members;
use super::names::Names;
use super::outline::{Item, Kind};
use super::predeclared::{self as builtin, Predeclared};
use super::tokens::{Token, attribute, comment_of, is_name, path_len, placeholder};
use super::types::{InNaga, Ty, structure};
use crate::expr::{ExprCause, ExprContext, ExprValue, NumberType, Parser};
use crate::fault::Fault;
use crate::limits::TYPE_NESTING;
use crate::location::Location;
use crate::tree::{Declaration, Declared, Record};

/// What a member may have beside `@align` and `@size`. None of these moves it.
const IDLE_ATTRIBUTES: [&str; 11] = [
    "if",
    "elif",
    "else",
    "location",
    "builtin",
    "interpolate",
    "invariant",
    "blend_src",
    "second_blend_source",
    "per_primitive",
    "color",
];

const VEC2U: Basic = Basic::new(Scalar::Uint, 1, 2);

/// What a name stands for. A variable stands for its type.
#[derive(Clone)]
pub(super) enum Meaning {
    Type(Ty),
    Value(ExprValue),
}

pub(super) enum Stop {
    Fault(Fault),
    /// An expression has no value. The place is added later.
    ExprCause(Box<ExprCause>),
}

impl From<ExprCause> for Stop {
    fn from(cause: ExprCause) -> Stop {
        Stop::ExprCause(cause.into())
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Fault(fault)
    }
}

type Result<T> = std::result::Result<T, Stop>;

/// What a name is, before its template or its arguments are read.
enum Head<'a> {
    Declared(Meaning),
    Predeclared(Predeclared),
    Unknown(Token<'a>),
}

pub(super) struct Evaluator<'s, 'a> {
    names: &'s Names<'a>,
    /// By item. `None` for one that waits for this one.
    meanings: &'s [Option<crate::Result<Meaning>>],
    /// The tokens that are left.
    range: Range<usize>,
    /// How much of the next token is read, as of a `>>` that ends two templates.
    taken: usize,
    /// The declaration or member that errors name.
    subject: Token<'a>,
    context: ExprContext,
}

impl<'s, 'a> Evaluator<'s, 'a> {
    pub fn new(
        names: &'s Names<'a>,
        meanings: &'s [Option<crate::Result<Meaning>>],
        item: &Item<'a>,
    ) -> Evaluator<'s, 'a> {
        let (range, context) = (item.body.clone(), ExprContext::default());
        Evaluator { names, meanings, range, taken: 0, subject: item.name, context }
    }

    pub fn item(mut self, item: &Item<'a>) -> crate::Result<Meaning> {
        let meaning = match (&item.inner_doubt, &item.kind) {
            (Some(doubt), _) => return Err(doubt.clone()),
            (_, Kind::Struct) => self.structure(item.module).map(Meaning::Type),
            (_, Kind::Alias) => self.typed("="),
            (_, Kind::Variable(_)) => self.typed(":"),
            (_, Kind::Const) => self.constant().map(Meaning::Value),
            (_, Kind::Define) => self.define(item),
            (_, Kind::Override) => Err(self.fail(|name, at| Error::Override { name, at })),
            (_, Kind::Choice(items)) => self.agreed(items, item.doubt.as_ref()),
        };
        meaning.map_err(|stop| match stop {
            Stop::Fault(fault) => fault,
            Stop::ExprCause(cause) => {
                let (name, at) = (shown(self.subject.text), self.at(&self.subject));
                Error::NoValue { name, at, cause: *cause }.into()
            }
        })
    }

    /// The value of a variable's `@group` or `@binding`, if it is certain.
    pub fn binding(mut self, item: &Item<'a>, wanted: &str) -> Option<u32> {
        self.range = item.attributes.clone();
        self.rest().iter().all(|token| token.doubt == item.name.doubt).then_some(())?;
        let is_wanted = |pair: &[Token<'_>]| pair[0].text == "@" && pair[1].text == wanted;
        self.range.start += self.rest().windows(2).position(is_wanted)? + 2;
        self.argument().ok()?.try_into().ok()
    }

    fn rest(&self) -> &'s [Token<'a>] {
        &self.names.modules.text.tokens[self.range.clone()]
    }

    fn at(&self, token: &Token<'_>) -> Location {
        self.names.modules.text.at(token)
    }

    /// An error about the subject.
    fn fail(&self, error: impl FnOnce(String, Location) -> Error) -> Stop {
        Stop::Fault(error(shown(self.subject.text), self.at(&self.subject)).into())
    }

    fn wrong(&self, what: String, cure: &str) -> Stop {
        self.fail(|name, at| Error::Wrong { name, at, what, cure: cure.into() })
    }

    fn meaning(&self, item: usize) -> Result<Meaning> {
        let Item { name, kind, .. } = &self.names.modules.items[item];
        match self.meanings.get(item).and_then(Option::as_ref) {
            _ if matches!(kind, Kind::Variable(_)) => Err(self.unexpected()),
            Some(meaning) => Ok(meaning.clone()?),
            None => {
                Err(Stop::Fault(Error::Cycle { name: shown(name.text), at: self.at(name) }.into()))
            }
        }
    }

    fn agreed(&self, items: &[usize], doubt: Option<&Fault>) -> Result<Meaning> {
        let read =
            |item| self.meaning(item).map_err(|stop| doubt.cloned().map_or(stop, Stop::Fault));
        let meaning = read(items[0])?;
        for &other in &items[1..] {
            let agrees = match (&meaning, &read(other)?) {
                (Meaning::Type(a), Meaning::Type(b)) => a.is_like(b),
                (Meaning::Value(a), Meaning::Value(b)) => {
                    a.numbers().is_ok_and(|a| b.numbers().is_ok_and(|b| a == b))
                }
                _ => false,
            };
            if !agrees {
                let second = self.at(&self.names.modules.items[other].name);
                let repeated = self.fail(|name, first| Error::Repeated { name, first, second });
                return Err(doubt.cloned().map_or(repeated, Stop::Fault));
            }
        }
        Ok(meaning)
    }

    /// Reads `= type;` or `: type;`.
    fn typed(&mut self, separator: &str) -> Result<Meaning> {
        self.expect(separator)?;
        let ty = self.ty()?;
        self.expect(";").map(|()| Meaning::Type(ty))
    }

    fn constant(&mut self) -> Result<ExprValue> {
        let ty = self.eat(":").then(|| self.ty()).transpose()?;
        self.expect("=")?;
        let value = self.expression()?;
        self.expect(";")?;
        Ok(if let Some(ty) = ty { converted(value, &ty.declared)? } else { value })
    }

    /// A define is one operand or a type. More would bind differently as text than as a value.
    fn define(&mut self, item: &Item<'a>) -> Result<Meaning> {
        let (start, tokens) = (self.range.clone(), self.rest());
        if !tokens.is_empty() && is_name(tokens[0].text) && path_len(tokens) == tokens.len() {
            let is_known = match self.names.uses.get(start.start).and_then(Option::as_ref) {
                Some(Ok(used)) => self.names.modules.items[*used].body != item.body,
                Some(Err(_)) => !matches!(tokens[0].text, "crate" | "Self" | "self"),
                None => {
                    let name = tokens[0].text;
                    builtin::type_named(name).is_some() || builtin::literal(name).is_some()
                }
            };
            if !is_known {
                let value = shown(&tokens.iter().map(|token| token.text).collect::<String>());
                return Err(self.fail(|name, at| Error::NoShaderText { name, value, at }));
            }
        }
        if let (Ok(ty), true) = (self.ty(), self.range.is_empty()) {
            return Ok(Meaning::Type(ty));
        }
        (self.range, self.taken) = (start, 0);
        match (self.unary()?, self.range.is_empty()) {
            (value, true) => Ok(Meaning::Value(value)),
            _ => Err(self.wrong("several terms".into(), "one, in parentheses")),
        }
    }

    /// Reads a struct that is declared in `module`.
    fn structure(&mut self, module: usize) -> Result<Ty> {
        let (owner, body) = (self.subject, self.range.clone());
        self.expect("{")?;
        let mut members = Vec::new();
        for tokens in members::present(&self.names.modules.text, body.clone())? {
            self.range.start = tokens.start;
            members.push(self.member()?);
            self.subject = owner;
            if self.range.start != tokens.end {
                return Err(self.unexpected());
            }
        }
        self.range.start = self.range.start.max(body.end - 1);
        self.expect("}")?;
        let modules = &self.names.modules;
        let is_imported = modules.all[module].is_for_naga_oil && !modules.text.signs.follows_c;
        let (record, in_naga) = structure(owner.text, self.at(&owner), members, is_imported)?;
        if is_imported && module != 0 {
            self.check_not_captured(&record)?;
        }
        Ok(Ty { in_naga, ..Ty::new(Declared::Struct(record.into())) })
    }

    /// naga_oil imports a struct by writing it into the shader, with the plain names of its
    /// scalars. The shader may have declared those as something else.
    fn check_not_captured(&self, record: &Record) -> Result<()> {
        let modules = &self.names.modules;
        let basics = record.members.iter().filter_map(|member| member.ty.innermost().as_basic());
        for scalar in basics.map(|basic| builtin::name_of(NumberType::Of(basic.scalar))) {
            if let Some(items) = modules.all[0].outline.items.get(scalar) {
                let declared = self.at(&modules.items[items[0]].name);
                return Err(self.fail(|name, at| Error::Captured { name, at, scalar, declared }));
            }
        }
        Ok(())
    }

    fn member(&mut self) -> Result<(Declaration, Option<Rc<InNaga>>)> {
        let tokens = self.rest();
        let (mut align, mut size) = (None, None);
        while let Some((name, _, after)) = attribute(self.rest()) {
            self.range.start += 2;
            match name.text {
                "align" if align.is_none() => align = Some(self.argument()?),
                "size" if size.is_none() => size = Some(self.argument()?),
                other if IDLE_ATTRIBUTES.contains(&other) => {
                    self.range.start = self.range.end - after.len();
                }
                _ => return Err(self.wrong_attribute(name)),
            }
        }
        let name = self.rest().first().filter(|name| is_name(name.text));
        self.subject = *name.ok_or_else(|| self.unexpected())?;
        self.advance();
        self.expect(":")?;
        let ty = self.ty()?;
        if self.peek() != "}" {
            self.expect(",")?;
        }
        if ty.elements.is_some() || ty.declared.innermost().as_basic().is_some_and(Basic::is_bool) {
            return Err(self.fail(|name, at| Error::NotShareable { name, at }));
        }

        let member = Declaration {
            plain_name: plain_member(self.subject.text),
            at: self.at(&self.subject),
            comment: comment_of(&tokens[0], self.rest().first()),
            align,
            size,
            ..Declaration::new(self.subject.text, ty.declared)
        };
        Ok((member, ty.in_naga))
    }

    fn wrong_attribute(&self, attribute: &Token<'_>) -> Stop {
        let written = shown(attribute.text);
        let (what, cure) = match ubo_layout::nearest(attribute.text, ["align", "size"].into_iter())
        {
            Some(near) if near == written => (format!("two `@{near}`s on a member"), "one".into()),
            near => (
                format!("`@{written}` on a member, which WGSL does not know"),
                near.map_or("one that WGSL has".into(), |near| format!("`@{near}`")),
            ),
        };
        let (name, at) = (shown(self.subject.text), self.at(attribute));
        Stop::Fault(Error::Wrong { name, at, what, cure }.into())
    }

    /// The error, if the next token is a placeholder that nothing has filled.
    fn unfilled(&self) -> Option<Stop> {
        let token = self.rest().first()?;
        let (name, ..) = placeholder(token.text)?;
        let is_unknown = self.names.modules.text.settings.get(name).is_none();
        is_unknown.then(|| Stop::Fault(Error::no_value(name, token, self.at(token)).into()))
    }

    /// Reads the `(16)` of an attribute.
    fn argument(&mut self) -> Result<usize> {
        self.expect("(")?;
        let [value] = &self.arguments()?[..] else { return Err(self.unexpected()) };
        let value = value.integer()?;
        let fits = u32::try_from(value).map_err(|_| ExprCause::OutOfRange(value as f64, "u32"));
        Ok(fits? as usize)
    }

    fn head(&mut self) -> Result<Head<'a>> {
        let (start, tokens) = (self.range.start, self.rest());
        let used = self.names.uses.get(start).and_then(Option::as_ref);
        if used.is_none() && !is_name(self.peek()) {
            return Err(self.unexpected());
        }
        let head = match used {
            Some(item) => Head::Declared(self.meaning(item.clone()?)?),
            None => builtin::type_named(tokens[0].text)
                .map_or(Head::Unknown(tokens[0]), Head::Predeclared),
        };
        self.range.start += path_len(tokens);
        Ok(head)
    }

    fn undeclared(&self, token: &Token<'_>) -> Stop {
        let handles = ["texture_", "sampler", "acceleration_structure"];
        if handles.iter().any(|start| token.text.starts_with(start)) {
            return self.fail(|name, at| Error::NotShareable { name, at });
        }
        if token.text == "buffer" {
            return self.fail(|name, at| Error::Untyped { name, at });
        }
        // As in `vec#{N}`, the name may be only the start of a word.
        if let Some(stop) = self.unfilled().filter(|_| self.rest()[0].before.is_empty()) {
            return stop;
        }
        let text = &self.names.modules.text;
        // A template leaves no trace of the define whose text it took.
        if let Some((name, value)) = text.options.defines.iter().find(|it| it.1 == token.text) {
            let (name, value, at) = (shown(name), shown(value), self.at(token));
            return Stop::Fault(Error::NoShaderText { name, value, at }.into());
        }
        let missing = text.missing.clone();
        let missing = missing.map(|cause| Error::Skipped { cause }.into());
        Stop::Fault(
            Error::Undeclared { name: shown(token.text), at: self.at(token), missing }.into(),
        )
    }

    fn ty(&mut self) -> Result<Ty> {
        match self.head()? {
            Head::Declared(Meaning::Type(ty)) => Ok(ty),
            Head::Declared(_) => Err(self.wrong("a value for a type".into(), "a type")),
            Head::Predeclared(predeclared) => self.template(predeclared),
            Head::Unknown(token) => Err(self.undeclared(&token)),
        }
    }

    /// Reads what follows the name of one of WGSL's types.
    fn template(&mut self, head: Predeclared) -> Result<Ty> {
        if let Predeclared::Basic(basic) = head {
            return Ok(Ty::new(Declared::basic(basic)));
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

    fn length(&mut self) -> Result<usize> {
        self.context.is_in_template = true;
        match self.expression()?.integer()? {
            len @ 1.. => Ok(len.try_into().unwrap_or(usize::MAX)),
            len => Err(self.wrong(format!("the length {len}"), "at least 1")),
        }
    }

    fn instance(&self, head: Predeclared, inner: Ty, len: Option<usize>) -> Result<Ty> {
        let basic =
            inner.declared.as_basic().filter(|it| it.columns * it.rows == 1 && len.is_none());
        match (head, basic, inner.elements) {
            (Predeclared::Array, ..) if inner.declared.lengths().count() == TYPE_NESTING => {
                let (limit, what) = (TYPE_NESTING, "levels of nested arrays");
                Err(self.fail(|_, at| Error::PastLimit { at, limit, what }))
            }
            (Predeclared::Array, _, None) => {
                Ok(Ty { declared: inner.declared.array(len), ..inner })
            }
            (Predeclared::BindingArray, _, None) => {
                Ok(Ty { elements: len.or(Some(usize::MAX)), ..inner })
            }
            (Predeclared::Atomic, Some(_), None) => Ok(inner),
            // This one comes with `enable atomic_vec2u_min_max`.
            (Predeclared::Atomic, ..) if inner.declared.as_basic() == Some(VEC2U) => Ok(inner),
            (Predeclared::Shape(columns, rows), Some(Basic { scalar, .. }), None)
                if columns == 1 || scalar.has_matrices() =>
            {
                Ok(Ty::new(Declared::basic(Basic::new(scalar, columns, rows))))
            }
            _ => Err(self.fail(|name, at| Error::NotShareable { name, at })),
        }
    }

    /// Whether the tokens from `start` to here are the whole argument of a call that rounds.
    fn is_rounded(&self, start: usize) -> bool {
        let [.., function, open] = &self.names.modules.text.tokens[..start] else { return false };
        matches!(function.text, "ceil" | "floor" | "trunc" | "u32" | "i32")
            && (open.text, self.peek()) == ("(", ")")
            && self.names.uses.get(start - 2).is_none_or(Option::is_none)
    }

    /// Reads a call, or nothing more if `head` is a constant.
    fn value_of(&mut self, head: Head<'a>, name: &'a str) -> Result<ExprValue> {
        let start = self.range.start - 1;
        let ty = match head {
            Head::Declared(Meaning::Value(value)) => return Ok(with_suffix(value, name)?),
            Head::Declared(Meaning::Type(ty)) => Some(ty),
            Head::Predeclared(head)
                if self.peek() == "<" || matches!(head, Predeclared::Basic(_)) =>
            {
                Some(self.template(head)?)
            }
            Head::Unknown(_) if name == "bitcast" => Some(self.template(Predeclared::Atomic)?),
            Head::Unknown(token) if self.peek() != "(" => return Err(self.undeclared(&token)),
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

impl<'a> Parser<'a> for Evaluator<'_, 'a> {
    type Error = Stop;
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

    fn unexpected(&self) -> Stop {
        if let Some(stop) = self.unfilled() {
            return stop;
        }
        self.names.modules.text.has_syntax_error.set(true);
        let (token, found) = match self.rest().first() {
            Some(token) => (token, format!("`{}`", shown(self.peek()))),
            None => (&self.subject, "the end".into()),
        };
        Stop::Fault(
            Error::Syntax { name: shown(self.subject.text), at: self.at(token), found }.into(),
        )
    }

    fn operand(&mut self) -> Result<ExprValue> {
        let name = self.peek();
        if let Some(number) = builtin::literal(name) {
            self.advance();
            return Ok(ExprValue::Number(number));
        }
        let head = self.head()?;
        self.value_of(head, name)
    }

    fn fold(&self, value: ExprValue) -> Result<ExprValue> {
        Ok(builtin::each(value, builtin::rounded)?)
    }

    fn apply(&mut self, operator: &str, mut operands: [ExprValue; 2]) -> Result<ExprValue> {
        if !matches!(operator, "<<" | ">>") {
            builtin::unify(&mut operands)?;
        }
        let value = self.operate(operator, &operands)?;
        if operator == "%" && value.is_float() && !self.context.is_dead {
            ExprValue::componentwise(&operands, &|pair| {
                builtin::check_remainder(pair[0], pair[1]).map(|()| pair[0])
            })?;
        }
        if operator == "<<" {
            // WGSL refuses a shift that loses bits.
            let back = self.operate(">>", &[value.clone(), operands[1].clone()])?;
            if back.numbers()? != operands[0].numbers()? && !self.context.is_dead {
                return Err(ExprCause::Opaque("a shift overflows".into()).into());
            }
        }
        self.fold(value)
    }
}
