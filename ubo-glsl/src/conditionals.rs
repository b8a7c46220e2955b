//! `#if` and its kin.

use core::cell::RefCell;

use crate::doubts::{Guess, WHAT_DEFINES_TAKES};
use crate::evaluate::{Names, evaluate};
use crate::lex::{Token, spell};
use crate::prelude::*;
use crate::preprocess::Preprocessor;
use crate::{Location, Result, limits};

/// An `#if` that has not ended.
pub(crate) struct Conditional<'a> {
    pub opening: &'a [Token],
    /// Whether a branch was taken, or none can be.
    settled: bool,
    /// Why the text is switched off, if it is.
    pub off: Option<Rc<str>>,
}

/// Whether a driver may define `name`, as in `GL_ARB_bindless_texture` or `GL_3DL_array_objects`.
fn is_extension(name: &str) -> bool {
    let parts = name.strip_prefix("GL_").and_then(|rest| rest.split_once('_'));
    parts.is_some_and(|(vendor, feature)| {
        !vendor.contains(char::is_lowercase) && feature.contains(char::is_lowercase)
    })
}

impl Preprocessor<'_, '_> {
    /// Handles `line` if it is `#if`, `#else` or one of their kin.
    pub(crate) fn conditional<'a>(
        &mut self,
        line: &'a [Token],
        open: &mut Vec<Conditional<'a>>,
    ) -> Result<bool> {
        let at = &line[0].at;
        let keyword = line.get(1).map_or("", |keyword| &keyword.text);
        let mut current = match keyword {
            "if" | "ifdef" | "ifndef" if open.len() == limits::NESTING => {
                return Err(format!(
                    "the `#{keyword}` at {at} nests past the limit of {}: flatten the conditions",
                    limits::NESTING
                ));
            }
            "if" | "ifdef" | "ifndef" => Conditional { opening: line, settled: false, off: None },
            "elif" | "else" | "endif" => open
                .pop()
                .ok_or_else(|| format!("the `#{keyword}` at {at} has no `#if`: remove it"))?,
            _ => return Ok(false),
        };
        if keyword == "endif" {
            return Ok(true);
        }
        // A condition that is not evaluated now may be, once another extension is there.
        self.guess_extensions(line);
        current.off = open.last().and_then(|outer| outer.off.clone());
        if current.off.is_some() {
            current.settled = true;
        } else if current.settled {
            current.off = Some(
                format!("under the `#{keyword}` at {at}, after a branch that is taken").into(),
            );
        } else if self.holds(line)? {
            current.settled = true;
        } else {
            current.off = Some(format!("under `{}` at {at}, which is false", spell(line)).into());
        }
        open.push(current);
        Ok(true)
    }

    fn guess(&mut self, guess: Guess, at: &Location) {
        let position = self.position();
        self.output.guesses.entry(guess).or_default().push((position, at.clone()));
    }

    fn guess_extensions(&mut self, condition: &[Token]) {
        for Token { text: name, at, .. } in condition {
            if is_extension(name) && !self.macros.is_defined(name) && !self.decided.contains(name) {
                self.guess(Guess::Extension(name.clone()), at);
            }
        }
    }

    fn holds(&mut self, line: &[Token]) -> Result<bool> {
        let keyword = &*line[1].text;
        let at = &line[0].at;
        let tokens = match (keyword, &line[2..]) {
            ("else", _) => return Ok(true),
            ("ifdef" | "ifndef", [name, ..]) => vec![Token::word("defined", at), name.clone()],
            (_, condition) => self.macros.expand(condition.to_vec(), true, 0)?,
        };
        self.guess_extensions(&tokens);
        let guesses = RefCell::new(BTreeSet::new());
        let undefined = |name: &Token| {
            let Some(define) = name.from_host.clone().filter(|_| !is_extension(&name.text)) else {
                return;
            };
            guesses.borrow_mut().insert(Guess::HostValue {
                file: at.file.clone(),
                line: at.line,
                define,
                name: name.text.clone(),
            });
        };
        let outcome = evaluate(
            &tokens,
            Names::Macros {
                is_defined: &|name| self.macros.is_defined(name),
                undefined: &undefined,
            },
        );
        let mut holds = match outcome.and_then(|value| value.integer()) {
            Ok(value) => (value != 0) != (keyword == "ifndef"),
            Err(cause) => {
                let cure = match tokens.iter().any(|token| token.from_host.is_some()) {
                    true => WHAT_DEFINES_TAKES,
                    false => "correct it, or pass the host's macros in `defines(...)`",
                };
                self.fault(
                    line,
                    &format!("cannot evaluate the `#{keyword}` at {at}, since {cause}: {cure}"),
                );
                return Ok(true);
            }
        };
        let guesses = guesses.into_inner();
        // No other value of the host's is known, so the other guess is the other branch.
        holds ^= guesses.iter().any(|guess| self.reversed.contains(guess));
        guesses.into_iter().for_each(|guess| self.guess(guess, at));
        Ok(holds)
    }
}
