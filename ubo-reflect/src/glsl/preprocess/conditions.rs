//! `#if` and its kin, which ask about each name that the text leaves open.

use std::cell::RefCell;

use super::macros::Macros;
use crate::glsl::errors::{Limit, Unknown, Unreadable};
use crate::glsl::expr::{self, Lookup, Names, evaluate};
use crate::glsl::guess::{Basis, Guess, Guesses, Trace};
use crate::glsl::lex::{Kind, Token, spell};
use crate::glsl::limits;
use crate::prelude::*;
use crate::{Fault, Result};

/// What `#version` may define (GLSL 4.60, section 3.3).
pub(super) const VERSION_MACROS: [&str; 6] = [
    "__VERSION__",
    "GL_ES",
    "GL_es_profile",
    "GL_FRAGMENT_PRECISION_HIGH",
    "GL_core_profile",
    "GL_compatibility_profile",
];

/// Whether a driver may define `name`, as in `GL_ARB_bindless_texture`.
fn is_extension(name: &str) -> bool {
    name.starts_with("GL_") && name.contains(char::is_lowercase) && !VERSION_MACROS.contains(&name)
}

/// Whether the specification keeps `name` for compilers, so that no host defines it.
fn is_reserved(name: &str) -> bool {
    name.starts_with("__") || name.starts_with("GL_") || ["VULKAN", "true", "false"].contains(&name)
}

/// An `#if` that has not ended.
pub(super) struct Conditional<'a> {
    pub opening: &'a [Token],
    /// Why the text is switched off, if it is.
    pub off: Option<Arc<str>>,
    has_taken_a_branch: bool,
    /// What the text around it is under.
    outer: Basis,
}

#[derive(Default)]
pub(super) struct Conditions {
    pub guesses: Guesses,
    /// The names that the options or an `#undef` say are undefined.
    pub undefined: BTreeSet<Arc<str>>,
    /// The note on the imports that were skipped so far, which may define any name.
    pub import_note: Option<Fault>,
    pub is_final: bool,
    pub is_vulkan: bool,
    /// Whether a condition has a name that a compiler for Vulkan may define.
    pub asks_for_vulkan: bool,
    /// The index of the latest question about each name.
    pub latest: BTreeMap<Arc<str>, usize>,
}

impl Conditions {
    /// Handles the directive `line` if it is a conditional one. `trace` is for the text after it.
    pub fn step<'a>(
        &mut self,
        line: &'a [Token],
        open: &mut Vec<Conditional<'a>>,
        macros: &mut Macros,
        trace: &mut Trace,
    ) -> Result<bool> {
        let [Token { at, .. }, Token { text: keyword, .. }, ..] = line else { return Ok(false) };
        let no_if = || Unreadable::NoIf { keyword: keyword.clone(), at: at.clone() };
        let mut current = match &**keyword {
            "if" | "ifdef" | "ifndef" if open.len() == limits::NESTING => {
                return Err(Limit::Conditions.at(at));
            }
            "if" | "ifdef" | "ifndef" => {
                let outer = trace.under.clone();
                Conditional { opening: line, off: None, has_taken_a_branch: false, outer }
            }
            "elif" | "else" | "endif" => open.pop().ok_or_else(no_if)?,
            _ => return Ok(false),
        };
        if &**keyword == "endif" {
            trace.before.add(&std::mem::replace(&mut trace.under, current.outer));
            return Ok(true);
        }
        current.off = match open.last().and_then(|outer| outer.off.clone()) {
            outer @ Some(_) => outer,
            None if current.has_taken_a_branch => {
                Some(format!("under the `#{keyword}` at {at}, after a branch that is taken").into())
            }
            None if self.hold(line, macros, &mut trace.under)? => None,
            None => Some(format!("under `{}` at {at}, which is false", spell(line)).into()),
        };
        current.has_taken_a_branch |= current.off.is_none();
        trace.before.add(&trace.under);
        open.push(current);
        Ok(true)
    }

    /// Whether the directive `line` switches its text on. Adds what may change that to `basis`.
    fn hold(&mut self, line: &[Token], macros: &mut Macros, basis: &mut Basis) -> Result<bool> {
        let at = line[0].at.clone();
        let tokens = match (&*line[1].text, &line[2..]) {
            ("else", _) => return Ok(true),
            ("ifdef" | "ifndef", [name, ..]) => {
                let words = [(Kind::Other, "!"), (Kind::Word, "defined")];
                let [not, defined] = words.map(|(kind, text)| Token::new(kind, text, &at));
                let skipped = usize::from(line[1].is("ifdef"));
                macros.expand_aside(&[not, defined, name.clone()][skipped..], basis)?
            }
            (_, condition) => macros.expand_aside(condition, basis)?,
        };
        self.asks_for_vulkan |= tokens.iter().any(|token| token.is_any(&["VULKAN", "GL_SPIRV"]));
        let truth = |lookup: Lookup<'_>, is_wide| -> expr::Result<bool> {
            Ok(evaluate(&tokens, Names::Macros { lookup, is_wide })?.integer()? != 0)
        };
        let known = |name: &Token, is_operand| Some(is_operand && macros.is_defined(&name.text));
        let unguessed = |name: &Token, is_operand| {
            known(name, is_operand).filter(|_| self.unknown(name, is_operand, macros).is_none())
        };
        let asked = RefCell::new(Vec::new());
        let guessed = |name: &Token, is_operand| {
            let Some(unknown) = self.unknown(name, is_operand, macros) else {
                return known(name, is_operand);
            };
            asked.borrow_mut().push((name.text.clone(), unknown));
            let is_defined = self.guesses.reversed.contains(&Guess::Undefined(name.text.clone()));
            (is_operand || !is_defined).then_some(is_defined)
        };
        // Where the open names cannot matter, as in `#if FOG && 0`, nothing is asked about them.
        let holds = truth(&unguessed, false).or_else(|_| truth(&guessed, false));
        let asked = asked.take();
        let wide = truth(&guessed, true);
        let holds = match holds {
            Ok(holds) => holds,
            Err(why) => {
                let is_from_host = tokens.iter().any(|token| token.from_host.is_some());
                let unknown = Unknown::Condition { at, why, is_from_host };
                return Ok(!self.guesses.ask(Guess::Holds(spell(&tokens)), unknown, basis));
            }
        };
        for (name, unknown) in asked {
            self.latest.insert(name.clone(), self.guesses.questions.len());
            self.guesses.ask(Guess::Undefined(name), unknown, basis);
        }
        let is_wide = wide.is_ok_and(|wide| wide != holds)
            && self.guesses.ask(Guess::NarrowConditions, Unknown::Width { at }, basis);
        Ok(holds != is_wide)
    }

    /// Why the compiler may see a definition of `token` that this reading does not.
    fn unknown(&self, token: &Token, is_operand: bool, macros: &Macros) -> Option<Unknown> {
        let (name, at) = (token.text.clone(), token.at.clone());
        let define = token.from_host.clone().filter(|_| !is_operand && !is_extension(&name));
        Some(match define {
            _ if self.undefined.contains(&name) => return None,
            Some(define) => Unknown::HostValue { define, name, at },
            None if macros.is_defined(&name) => return None,
            None if is_extension(&name) => Unknown::Extension { name, at },
            None if token.is("GL_SPIRV") && self.is_vulkan => Unknown::SpirV { at },
            None if token.is_any(&VERSION_MACROS) && !macros.is_defined("__VERSION__") => {
                Unknown::Version { name, at }
            }
            None if is_reserved(&name) || self.is_final && self.import_note.is_none() => {
                return None;
            }
            None => Unknown::Name { name, at, note: self.import_note.clone() },
        })
    }

    /// Sees a `#define` of `name` in text that is `under` these questions. If one of them is about
    /// that name, this is its guard or its default, and the question is closed. An import that was
    /// skipped may well replace a default, though.
    pub fn answer(&mut self, name: &str, is_like_guard: bool, under: &mut Basis) {
        let Some(&index) = self.latest.get(name) else { return };
        let question = &mut self.guesses.questions[index];
        question.is_answered |= (question.is_for_host || is_like_guard) && under.remove(index);
    }
}
