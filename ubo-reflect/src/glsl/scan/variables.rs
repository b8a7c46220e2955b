//! Adds constants and other global variables to the scope, since an array's length in a block may
//! use either.
//!
//! ```glsl
//! const int SIZES[] = { 2, 4 };   // has a value, so `SIZES[1]` is 4
//! uniform float weights[3];       // has no value, but `weights.length()` is 3
//! const float X = sin(1.0);       // has no value that all compilers agree on
//! ```
//!
//! Nothing here fails. A name with no value keeps the reason, which becomes an error only if a
//! block needs that value.

use super::scope::GlslScope;
use super::syntax::skip_qualifiers;
use crate::expr::ExprValue;
use crate::glsl::errors::NoValue;
use crate::glsl::expr::{self, Declarations, construct, convert};
use crate::glsl::lex::{GlslToken, TokenKind, closing, split};
use crate::prelude::*;
use crate::{Declaration, Declared, Result, limits};

impl GlslScope {
    /// Reads `const int A = 1, B[] = { A, 2 }` or `uniform float c[3]`, and ignores any declaration
    /// of another form. Returns the last name that it declares.
    pub fn variables(&mut self, tokens: &[GlslToken]) -> Option<Arc<str>> {
        let mut last_name = None;
        // `split` finds only a `const` outside all brackets. One in parentheses is a parameter's.
        let const_at =
            split(tokens, "const").next().map(<[GlslToken]>::len).filter(|&len| len < tokens.len());
        let [ty, rest @ ..] =
            skip_qualifiers(&tokens[const_at.map_or(0, |const_at| const_at + 1)..])
        else {
            return None;
        };

        // In `float[2] a[3]`, the type has the inner lengths and the name has the outer ones.
        let base = self.base(&ty.text).and_then(Result::ok);
        let (inner_lengths, rest) = self.lengths(rest);
        for declarator in split(rest, ",") {
            let [name @ GlslToken { kind: TokenKind::Word, .. }, rest @ ..] = declarator else {
                continue;
            };
            let (outer_lengths, rest) = self.lengths(rest);
            let initializer = match rest {
                [] => None,
                [equals, initializer @ ..] if equals.is("=") => Some(initializer),
                _ => continue,
            };

            let value = match (&base, initializer.filter(|_| const_at.is_some())) {
                (Some(base), Some(initializer)) => {
                    let levels =
                        [&outer_lengths, &inner_lengths].into_iter().flatten().map(Vec::len).sum();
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

            // Without a value, the lengths are still worth keeping for `.length()`. A first length
            // that is left out is the number of items in the initializer.
            let value = value.unwrap_or_else(|cause| {
                let (Ok(mut lengths), Ok(inner_lengths)) = (outer_lengths, &inner_lengths) else {
                    return opaque(&[], None, &cause);
                };
                lengths.extend(inner_lengths);
                if let (Some(first @ None), Some(initializer)) = (lengths.first_mut(), initializer)
                {
                    *first = items(initializer).map(Iterator::count);
                }
                opaque(&lengths, base.as_ref(), &cause)
            });
            self.add_constant(name.text.clone(), value);
            last_name = Some(name.text.clone());
        }
        last_name
    }

    /// Evaluates an initializer, which is an expression or a list in braces. Its type is `base`
    /// inside `levels` array levels, and it is itself inside `depth` lists.
    fn initializer(
        &self,
        tokens: &[GlslToken],
        base: &Declared,
        levels: usize,
        depth: usize,
    ) -> expr::OrNoValue<ExprValue> {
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
        let items = items.collect::<expr::OrNoValue<Vec<_>>>()?;
        if levels == 0 { construct(base, items) } else { Ok(ExprValue::composite(items, [])?) }
    }

    /// Declares a block's members as variables, since a later length may use theirs, as in
    /// `lights.colors.length()`. With no `instance`, each member is a global name.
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

/// A value of which only the lengths are known: the array `lengths`, and then the columns and rows
/// of `base`, up to the first that is unknown. `cause` is the error for any other use of it.
fn opaque(lengths: &[Option<usize>], base: Option<&Declared>, cause: &NoValue) -> ExprValue {
    let inner = match base {
        Some(Declared::Basic(basic, _)) => [basic.columns, basic.rows],
        _ => [1, 1],
    };
    let inner = inner.into_iter().filter(|&len| len > 1).map(|len| Some(len.into()));
    let lengths = lengths.iter().copied().chain(inner).map_while(|len| len);
    ExprValue::Opaque(lengths.collect(), cause.to_string().into())
}

/// The items of `{ a, b }` or of `float[](a, b)`. `None` if `tokens` as a whole have neither form.
fn items(tokens: &[GlslToken]) -> Option<impl Iterator<Item = &[GlslToken]>> {
    let (start, open, close) = match tokens {
        [open, ..] if open.is("{") => (0, "{", "}"),
        _ => (tokens.windows(2).position(|pair| pair[0].is("]") && pair[1].is("("))? + 1, "(", ")"),
    };
    let ends_all = closing(&tokens[start..], open, close)? + start + 1 == tokens.len();
    ends_all
        .then(|| split(&tokens[start + 1..tokens.len() - 1], ",").filter(|item| !item.is_empty()))
}
