//! `#if` and its kin.

use core::cell::{Cell, RefCell};

use crate::Location;

use super::Preprocessor;
use super::macros::Macro;
use crate::glsl::expr::{Names, evaluate};
use crate::glsl::guess::{Guess, WHAT_DEFINES_TAKES};
use crate::glsl::lex::{Kind, Token, spell};
use crate::glsl::{Result, limits};
use crate::prelude::*;

/// An `#if` that has not ended.
pub(super) struct Conditional<'a> {
    pub opening: &'a [Token],
    /// Whether a branch was taken, or none can be.
    settled: bool,
    /// Why the text is switched off, if it is.
    pub off: Option<Arc<str>>,
}

/// Whether a driver may define `name`, as in `GL_ARB_bindless_texture` or `GL_3DL_array_objects`.
fn is_extension(name: &str) -> bool {
    let parts = name.strip_prefix("GL_").and_then(|rest| rest.split_once('_'));
    parts.is_some_and(|(vendor, feature)| {
        !vendor.contains(char::is_lowercase) && feature.contains(char::is_lowercase)
    })
}

/// What `#version` may define.
const VERSION_MACROS: [&str; 6] = [
    "__VERSION__",
    "GL_ES",
    "GL_es_profile",
    "GL_FRAGMENT_PRECISION_HIGH",
    "GL_core_profile",
    "GL_compatibility_profile",
];

/// Whether `lines` start with `#ifndef NAME` and `#define NAME`, around more text.
fn is_guard(lines: &[Vec<Token>]) -> bool {
    let [test, define, next, ..] = lines else { return false };
    let [_, keyword, name, value @ ..] = &define[..] else { return false };
    let words: Vec<&str> = test[1..]
        .iter()
        .map(|token| &*token.text)
        .filter(|word| !["(", ")"].contains(word))
        .collect();
    keyword.is("define")
        && (words == ["ifndef", &*name.text] || words == ["if", "!", "defined", &*name.text])
        && value.iter().all(|value| value.is("1") || value.text == name.text)
        && !(next[0].is("#")
            && next.get(1).is_some_and(|keyword| keyword.is("endif") || keyword.is("else")))
}

impl Preprocessor<'_, '_> {
    /// Handles the first of `lines` if it is `#if`, `#else` or one of their kin.
    pub(super) fn conditional<'a>(
        &mut self,
        lines: &'a [Vec<Token>],
        open: &mut Vec<Conditional<'a>>,
    ) -> Result<bool> {
        let line = &lines[0][..];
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
        // A condition that is not evaluated now may be, once another guess goes the other way.
        if !is_guard(lines) {
            self.guess_names(&line[2..], keyword == "if" || keyword == "elif")?;
        }
        current.off = open.last().and_then(|outer| outer.off.clone());
        if current.off.is_some() {
            current.settled = true;
        } else if current.settled {
            current.off = Some(
                format!("under the `#{keyword}` at {at}, after a branch that is taken").into(),
            );
        } else if self.holds(line, is_guard(lines))? {
            current.settled = true;
        } else {
            current.off = Some(format!("under `{}` at {at}, which is false", spell(line)).into());
        }
        open.push(current);
        Ok(true)
    }

    /// Notes that `guess` is needed here. True if this reading takes it the other way.
    pub(super) fn guess(&mut self, guess: Guess, at: &Location) -> bool {
        let is_reversed = self.reversed.contains(&guess);
        let position = self.position();
        self.output.guesses.entry(guess).or_default().push((position, at.clone()));
        is_reversed
    }

    /// Notes each name in `condition` that is undefined here, but may not be for the compiler.
    fn guess_names(&mut self, condition: &[Token], has_numbers: bool) -> Result<()> {
        let mut asks_for_version = None;
        for token @ Token { text: name, at, .. } in condition {
            if token.kind != Kind::Word
                || token.is("defined")
                || self.macros.is_defined(name)
                || self.decided.contains(name)
            {
                continue;
            }
            self.output.asks_for_vulkan |= token.is("VULKAN") || token.is("GL_SPIRV");
            if is_extension(name) || token.is("GL_SPIRV") && self.host.is_vulkan {
                self.guess(Guess::Extension(name.clone()), at);
            } else if VERSION_MACROS.contains(&&**name) {
                asks_for_version = Some(at).filter(|_| !self.macros.is_defined("__VERSION__"));
            } else if let Some(import) = self
                .first_skipped
                .clone()
                .filter(|_| !name.starts_with("__") && !name.starts_with("GL_"))
            {
                // A macro that stands for itself is defined, and has no value that could be right.
                if self.guess(Guess::NotImported { name: name.clone(), import }, at) {
                    self.flush()?;
                    self.macros
                        .defined
                        .insert(name.clone(), Arc::new(Macro::object(vec![token.clone()])));
                    self.unknown.insert(name.clone());
                }
            }
        }
        let Some(at) = asks_for_version else { return Ok(()) };
        let named =
            condition.iter().filter(|_| has_numbers).filter_map(|token| token.text.parse().ok());
        let named = named.filter(|number| (100..=460).contains(number) && number % 10 == 0).take(2);
        let named =
            named.map(|number| (number, if matches!(number, 300 | 310 | 320) { "es" } else { "" }));
        for (number, profile) in named.chain([(320, "es"), (460, "compatibility")]) {
            self.guess(Guess::NotVersion { number, profile }, at);
        }
        Ok(())
    }

    fn holds(&mut self, line: &[Token], is_guard: bool) -> Result<bool> {
        let keyword = &*line[1].text;
        let at = &line[0].at;
        let tokens = match (keyword, &line[2..]) {
            ("else", _) => return Ok(true),
            ("ifdef" | "ifndef", [name, ..]) => vec![Token::word("defined", at), name.clone()],
            (_, condition) => self.macros.expand(condition.to_vec(), true, 0)?,
        };
        if !is_guard {
            self.guess_names(&tokens, true)?;
        }
        let from_host = RefCell::new(BTreeSet::new());
        let needs_unknown = Cell::new(false);
        let undefined = |name: &Token| {
            needs_unknown.set(needs_unknown.get() || self.unknown.contains(&name.text));
            if let Some(define) = name.from_host.clone().filter(|_| !is_extension(&name.text)) {
                from_host.borrow_mut().insert(Guess::HostValue {
                    file: at.file.clone(),
                    line: at.line,
                    define,
                    name: name.text.clone(),
                });
            }
        };
        let truth = |is_defined: &dyn Fn(&str) -> bool, is_wide| {
            let value =
                evaluate(&tokens, Names::Macros { is_defined, undefined: &undefined, is_wide });
            value
                .and_then(|value| Ok(value.integer()?))
                .map(|value| (value != 0) != (keyword == "ifndef"))
        };
        let is_defined = |name: &str| self.macros.is_defined(name);
        let (mut outcome, wide) = (truth(&is_defined, false), truth(&is_defined, true));
        if needs_unknown.get() {
            // An import may have given it any value, so the other guess is the other branch.
            outcome = truth(&|name| is_defined(name) && !self.unknown.contains(name), false)
                .map(|holds| !holds);
        }
        let mut holds = match outcome {
            Ok(holds) => holds,
            Err(cause) => {
                let cure = match tokens.iter().any(|token| token.from_host.is_some()) {
                    true => WHAT_DEFINES_TAKES,
                    false => "correct it, or pass the host's macros in `defines(...)`",
                };
                let why = format!(
                    "the `#{keyword}` at {at}, which cannot be evaluated, since {cause}: {cure}"
                );
                return Ok(!self.guess(Guess::Holds(why.into()), at));
            }
        };
        if !needs_unknown.get() && wide.is_ok_and(|wide| wide != holds) {
            holds ^= self.guess(Guess::NarrowConditions, at);
        }
        // No other value of the host's is known, so the other guess is the other branch.
        let reversed = from_host
            .into_inner()
            .into_iter()
            .filter(|guess| self.guess(guess.clone(), at))
            .count();
        Ok(holds ^ (reversed > 0))
    }
}
