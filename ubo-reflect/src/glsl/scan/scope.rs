//! What has been declared so far: constants, the lengths of other variables, and structs.

use std::cell::{Cell, RefCell};

use super::syntax::skip_qualifiers;
use super::types;
use crate::expr::{ExprValue, Number};
use crate::glsl::errors::{NoValue, Unreadable};
use crate::glsl::expr::{self, Declarations, Names, construct, convert, evaluate};
use crate::glsl::guess::Basis;
use crate::glsl::lex::{Kind, Token, closing, split};
use crate::prelude::*;
use crate::{Declaration, Declared, Fault, Location, Result, SwitchedOff, limits};

/// A declaration that failed keeps its error for whoever uses it.
#[derive(Default)]
pub(super) struct Scope {
    pub constants: BTreeMap<Arc<str>, ExprValue>,
    /// For each constant that depends on a specialization constant: that one's name, and its own
    /// value under the defaults.
    pub specialized: BTreeMap<Arc<str>, (Arc<str>, ExprValue)>,
    uses_defaults: Cell<bool>,
    /// Structs, and the names of `buffer_reference` blocks.
    pub types: BTreeMap<Arc<str>, Result<Declared>>,
    pub switched_off: BTreeMap<Arc<str>, SwitchedOff>,
    /// Ends a message about something that is missing, if an import was skipped.
    pub import_note: Option<Fault>,
    /// What may change each name's declaration.
    pub bases: BTreeMap<Arc<str>, Basis>,
    /// Of the declaration that is being read: the names it adds, and the bases of those it uses.
    pub declared: Vec<Arc<str>>,
    pub used: RefCell<Basis>,
    pub is_single_precision: bool,
    met_float: Cell<bool>,
    /// Where float arithmetic decided something that is no float.
    pub rounded_at: RefCell<Option<Location>>,
}

impl Declarations for Scope {
    /// A struct comes first, since a shader without the extension may declare its own `u64vec2`.
    fn base(&self, name: &str) -> Option<Result<Declared>> {
        self.note_use(name);
        self.types.get(name).cloned().or_else(|| types::built_in(name).map(Ok))
    }

    fn constant(&self, name: &str) -> Option<ExprValue> {
        self.note_use(name);
        let default = self.specialized.get(name).filter(|_| self.uses_defaults.get());
        default.map(|(_, value)| value).or(self.constants.get(name)).cloned()
    }

    fn fold(&self, value: ExprValue) -> ExprValue {
        self.met_float.set(self.met_float.get() || value.is_float());
        if self.is_single_precision { value.map(&Number::single) } else { value }
    }
}

impl Scope {
    pub fn note_use(&self, name: &str) {
        self.bases.get(name).inspect(|basis| self.used.borrow_mut().add(basis));
    }

    /// Adds that what is missing may come from an import which was skipped.
    pub fn noting(&self, fault: Unreadable) -> Fault {
        match self.import_note.clone() {
            Some(note) => Unreadable::Noted { fault: fault.into(), note }.into(),
            None => fault.into(),
        }
    }

    pub fn add_constant(&mut self, name: Arc<str>, value: ExprValue) {
        self.declared.push(name.clone());
        self.constants.insert(name, value);
    }

    pub fn evaluate(&self, tokens: &[Token]) -> expr::Result<ExprValue> {
        self.met_float.set(false);
        let value = evaluate(tokens, Names::Constants(self))?;
        if self.met_float.get() && value.numbers().is_ok() && !value.is_float() {
            self.rounded_at.replace(Some(tokens[0].at.clone()));
        }
        Ok(value)
    }

    /// The specialization constant that `tokens` depend on.
    pub fn specialized_by(&self, tokens: &[Token]) -> Option<Arc<str>> {
        tokens.iter().find_map(|token| Some(self.specialized.get(&token.text)?.0.clone()))
    }

    /// Runs `read` with each specialization constant at its default.
    pub fn with_defaults<T>(&self, read: impl FnOnce() -> T) -> T {
        self.uses_defaults.set(true);
        let outcome = read();
        self.uses_defaults.set(false);
        outcome
    }

    /// The lengths that offsets go by. A specialization constant counts as its default, but glslang
    /// counts any expression of one as 1.
    pub fn laid_out_lengths(&self, mut brackets: &[Token]) -> Result<Vec<Option<usize>>> {
        let mut lengths = Vec::new();
        while let Some(close) = closing(brackets, "[", "]") {
            let (level, inside) = (&brackets[..=close], &brackets[1..close]);
            let is_bare = |name: &str| inside.iter().all(|token| token.is_any(&[name, "(", ")"]));
            match self.specialized_by(inside) {
                Some(name) if !is_bare(&name) => lengths.push(Some(1)),
                _ => lengths.extend(self.with_defaults(|| self.lengths(level).0)?),
            }
            brackets = &brackets[close + 1..];
        }
        Ok(lengths)
    }

    /// A length, offset or alignment, which is at least `least`.
    pub fn number(&self, what: &'static str, tokens: &[Token], least: i64) -> Result<usize> {
        let at = tokens[0].at.clone();
        match self.evaluate(tokens).and_then(|value| Ok(value.integer()?)) {
            Ok(value) if (least..=limits::SCALARS as i64).contains(&value) => Ok(value as usize),
            Ok(value) => Err(Unreadable::OutOfRange { what, at, value, least }.into()),
            Err(why) => {
                let is_from_host = matches!(*why, NoValue::FromHost(..));
                Err(self.noting(Unreadable::NoNumber { what, at, why, is_from_host }))
            }
        }
    }

    /// The array levels that start `tokens`, and what follows them.
    pub fn lengths<'a>(
        &self,
        mut tokens: &'a [Token],
    ) -> (Result<Vec<Option<usize>>>, &'a [Token]) {
        let mut lengths = Vec::new();
        while tokens.first().is_some_and(|open| open.is("[")) {
            let Some(close) = closing(tokens, "[", "]") else { break };
            // One level past the limit is enough for the refusal, and each declarator copies these.
            if lengths.len() <= limits::TYPE_NESTING {
                let len = (close > 1).then(|| self.number("array length", &tokens[1..close], 1));
                lengths.push(len.transpose());
            }
            tokens = &tokens[close + 1..];
        }
        (lengths.into_iter().collect(), tokens)
    }

    /// Reads `const int A = 1, B[] = { A, 2 }` or `uniform float c[3]`, and passes over all else.
    /// Gives the last name that it declares.
    pub fn variables(&mut self, tokens: &[Token]) -> Option<Arc<str>> {
        let mut last = None;
        // A `const` inside parentheses is a parameter's.
        let keyword =
            split(tokens, "const").next().map(<[Token]>::len).filter(|&len| len < tokens.len());
        let [ty, rest @ ..] = skip_qualifiers(&tokens[keyword.map_or(0, |keyword| keyword + 1)..])
        else {
            return None;
        };
        let base = self.base(&ty.text).and_then(Result::ok);
        let (inner, rest) = self.lengths(rest);
        for declarator in split(rest, ",") {
            let [name @ Token { kind: Kind::Word, .. }, rest @ ..] = declarator else { continue };
            let (outer, rest) = self.lengths(rest);
            let initializer = match rest {
                [] => None,
                [equals, initializer @ ..] if equals.is("=") => Some(initializer),
                _ => continue,
            };
            let value = match (&base, initializer.filter(|_| keyword.is_some())) {
                (Some(base), Some(initializer)) => {
                    let levels = [&outer, &inner].into_iter().flatten().map(Vec::len).sum();
                    let read = || self.initializer(initializer, base, levels, 0);
                    let default = self
                        .specialized_by(initializer)
                        .and_then(|by| Some((by, self.with_defaults(read).ok()?)));
                    let value = read();
                    self.specialized.extend(default.map(|default| (name.text.clone(), default)));
                    value
                }
                _ => Err(NoValue::NoConstant(name.text.clone()).into()),
            };
            let value = value.unwrap_or_else(|cause| {
                let (Ok(mut lengths), Ok(inner)) = (outer, &inner) else {
                    return opaque(&[], None, &cause);
                };
                lengths.extend(inner);
                if let (Some(first @ None), Some(initializer)) = (lengths.first_mut(), initializer)
                {
                    *first = items(initializer).map(Iterator::count);
                }
                opaque(&lengths, base.as_ref(), &cause)
            });
            self.add_constant(name.text.clone(), value);
            last = Some(name.text.clone());
        }
        last
    }

    /// An expression, or a list in braces. The type has `levels` array levels around `base`.
    fn initializer(
        &self,
        tokens: &[Token],
        base: &Declared,
        levels: usize,
        depth: usize,
    ) -> expr::Result<ExprValue> {
        let is_list =
            tokens.first().is_some_and(|open| open.is("{")) && depth <= limits::TYPE_NESTING;
        let Some(items) = items(tokens).filter(|_| is_list) else {
            return self.evaluate(tokens).map(|value| convert(base, value));
        };
        let items = items.enumerate().map(|(index, item)| match base {
            Declared::Struct(declared) if levels == 0 && index < declared.members.len() => {
                let ty = &declared.members[index].ty;
                self.initializer(item, ty.innermost(), ty.lengths().count(), depth + 1)
            }
            _ => self.initializer(item, base, levels.saturating_sub(1), depth + 1),
        });
        let items = items.collect::<expr::Result<Vec<_>>>()?;
        if levels == 0 { construct(base, items) } else { Ok(ExprValue::composite(items, [])?) }
    }

    /// A block's members are variables too, whose lengths later blocks may use.
    pub fn block_members(&mut self, instance: Option<&Arc<str>>, members: &[Declaration]) {
        let names = members.iter().map(|member| member.name.clone());
        let values = members.iter().map(|member| {
            let lengths: Vec<_> = member.ty.lengths().collect();
            opaque(&lengths, Some(member.ty.innermost()), &NoValue::NoConstant(member.name.clone()))
        });
        match instance {
            Some(instance) => ExprValue::composite(values.collect(), names)
                .into_iter()
                .for_each(|block| self.add_constant(instance.clone(), block)),
            None => names.zip(values).for_each(|(name, value)| self.add_constant(name, value)),
        }
    }
}

/// A value of which only the lengths are known.
fn opaque(lengths: &[Option<usize>], base: Option<&Declared>, cause: &NoValue) -> ExprValue {
    let inner = match base {
        Some(Declared::Basic(basic, _)) => [basic.columns, basic.rows],
        _ => [1, 1],
    };
    let inner = inner.into_iter().filter(|&len| len > 1).map(|len| Some(len.into()));
    let lengths = lengths.iter().copied().chain(inner).map_while(|len| len);
    ExprValue::Opaque(lengths.collect(), cause.to_string().into())
}

/// The items of `{ a, b }` or of `float[](a, b)`.
fn items(tokens: &[Token]) -> Option<impl Iterator<Item = &[Token]>> {
    let (start, open, close) = match tokens {
        [open, ..] if open.is("{") => (0, "{", "}"),
        _ => (tokens.windows(2).position(|pair| pair[0].is("]") && pair[1].is("("))? + 1, "(", ")"),
    };
    let ends_all = closing(&tokens[start..], open, close)? + start + 1 == tokens.len();
    ends_all
        .then(|| split(&tokens[start + 1..tokens.len() - 1], ",").filter(|item| !item.is_empty()))
}
