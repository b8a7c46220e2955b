//! Follows `#if`, `#ifdef`, `#ifndef`, `#elif`, `#else` and `#endif`. It takes one directive at a
//! time, and keeps track of whether the text after it is switched on, and of the guesses that
//! decided that.
//!
//! A name that the shader has not defined counts as 0, as it does for a compiler. But the host, the
//! driver or a skipped import might define it, so unless the options settle the name, the condition
//! adds a question about it (see `guess`).
//!
//! ```glsl
//! #ifdef FOG                       // asks: the host may define `FOG`
//! #ifdef GL_ARB_gpu_shader_int64   // asks: the driver may have the extension
//! #if FOG && 0                     // does not ask: `FOG` cannot matter
//! #ifndef N                        // asks, but the next line answers: it is a default
//! #define N 4
//! ```

use std::cell::RefCell;

use super::macros::Macros;
use crate::glsl::errors::{GlslError, Limit, Unknown};
use crate::glsl::expr::{self, MacroLookup, NameSource, evaluate};
use crate::glsl::guess::{Basis, Guess, Guesses, Trace};
use crate::glsl::lex::{GlslToken, TokenKind, spell};
use crate::glsl::limits;
use crate::prelude::*;
use crate::{Fault, Result};

/// The macros that a `#version` line may define (GLSL 4.60, section 3.3).
/// `Preprocessor::set_version` relies on their order.
pub(super) const VERSION_MACROS: [&str; 6] = [
    "__VERSION__",
    "GL_ES",
    "GL_es_profile",
    "GL_FRAGMENT_PRECISION_HIGH",
    "GL_core_profile",
    "GL_compatibility_profile",
];

/// Whether `name` looks like the macro that a driver defines for an extension, such as
/// `GL_ARB_bindless_texture`.
fn is_extension(name: &str) -> bool {
    name.starts_with("GL_") && name.contains(char::is_lowercase) && !VERSION_MACROS.contains(&name)
}

/// Whether the specification keeps `name` for compilers, so that no host defines it.
fn is_reserved(name: &str) -> bool {
    name.starts_with("__") || name.starts_with("GL_") || ["VULKAN", "true", "false"].contains(&name)
}

/// An `#if` that has not ended.
pub(super) struct OpenGlslIf<'a> {
    /// The `#if`, `#ifdef` or `#ifndef` line that opened it.
    pub opening: &'a [GlslToken],
    /// Why the current branch is switched off, worded for a message. `None` if it is switched on.
    pub off: Option<Arc<str>>,
    has_taken_a_branch: bool,
    /// The questions of the conditions around this `#if`, which apply again after its `#endif`.
    outer: Basis,
}

/// What the conditions of one reading know beyond the macros, and the questions that they have
/// asked.
#[derive(Default)]
pub(super) struct Conditions {
    pub guesses: Guesses,
    /// The names that the options or an `#undef` say are undefined.
    pub undefined: BTreeSet<Arc<str>>,
    /// The note on the imports that were skipped so far, which may define any name.
    pub import_note: Option<Fault>,
    /// Whether the shader is the complete text that goes to the compiler, so that the host defines
    /// nothing beyond the options.
    pub is_final: bool,
    pub is_vulkan: bool,
    /// Whether a condition has mentioned `VULKAN` or `GL_SPIRV`, which a compiler for Vulkan may
    /// define.
    pub asks_for_vulkan: bool,
    /// The index of the latest question about each name.
    pub latest_question: BTreeMap<Arc<str>, usize>,
}

impl Conditions {
    /// Follows the directive `line` if it is a conditional one, and returns whether it is. `open`
    /// has the file's unfinished `#if`s, outermost first. `trace` is updated for the text after the
    /// directive.
    pub fn follow<'a>(
        &mut self,
        line: &'a [GlslToken],
        open: &mut Vec<OpenGlslIf<'a>>,
        macros: &mut Macros,
        trace: &mut Trace,
    ) -> Result<bool> {
        let [GlslToken { at, .. }, GlslToken { text: keyword, .. }, ..] = line else {
            return Ok(false);
        };
        let no_if = || GlslError::NoIf { keyword: keyword.clone(), at: at.clone() };
        let mut current = match &**keyword {
            "if" | "ifdef" | "ifndef" if open.len() == limits::NESTING => {
                return Err(Limit::Conditions.at(at));
            }
            "if" | "ifdef" | "ifndef" => {
                let outer = trace.under.clone();
                OpenGlslIf { opening: line, off: None, has_taken_a_branch: false, outer }
            }
            "elif" | "else" | "endif" => open.pop().ok_or_else(no_if)?,
            _ => return Ok(false),
        };

        if &**keyword == "endif" {
            trace.before.add(&std::mem::replace(&mut trace.under, current.outer));
            return Ok(true);
        }

        // A condition is evaluated only if its branch could be taken, so no other asks questions.
        current.off = match open.last().and_then(|outer| outer.off.clone()) {
            outer @ Some(_) => outer,
            None if current.has_taken_a_branch => {
                Some(format!("under the `#{keyword}` at {at}, after a branch that is taken").into())
            }
            None if self.holds_for(line, macros, &mut trace.under)? => None,
            None => Some(format!("under `{}` at {at}, which is false", spell(line)).into()),
        };
        current.has_taken_a_branch |= current.off.is_none();
        trace.before.add(&trace.under);
        open.push(current);
        Ok(true)
    }

    /// Whether the condition of the directive `line` is true. The questions that could change the
    /// answer are added to `basis`.
    fn holds_for(
        &mut self,
        line: &[GlslToken],
        macros: &mut Macros,
        basis: &mut Basis,
    ) -> Result<bool> {
        let at = line[0].at.clone();
        // `#ifdef N` is read as `#if defined N`, and `#ifndef N` as `#if !defined N`.
        let tokens = match (&*line[1].text, &line[2..]) {
            ("else", _) => return Ok(true),
            ("ifdef" | "ifndef", [name, ..]) => {
                let words = [(TokenKind::Other, "!"), (TokenKind::Word, "defined")];
                let [not, defined] = words.map(|(kind, text)| GlslToken::new(kind, text, &at));
                let skipped = usize::from(line[1].is("ifdef"));
                macros.expand_aside(&[not, defined, name.clone()][skipped..], basis)?
            }
            (_, condition) => macros.expand_aside(condition, basis)?,
        };
        self.asks_for_vulkan |= tokens.iter().any(|token| token.is_any(&["VULKAN", "GL_SPIRV"]));

        let truth = |lookup: MacroLookup<'_>, is_wide| -> expr::OrNoValue<bool> {
            Ok(evaluate(&tokens, NameSource::Macros { lookup, is_wide })?.integer()? != 0)
        };

        // There are three ways to look a name up. `as_written` takes the macros as they are.
        // `without_guess` leaves a name unknown if something outside the text may define it.
        // `with_guess` follows this reading's guess about such a name, and notes the name.
        let as_written =
            |name: &GlslToken, is_operand| Some(is_operand && macros.is_defined(&name.text));
        let without_guess = |name: &GlslToken, is_operand| {
            as_written(name, is_operand)
                .filter(|_| self.unknown(name, is_operand, macros).is_none())
        };
        let asked = RefCell::new(Vec::new());
        let with_guess = |name: &GlslToken, is_operand| {
            let Some(unknown) = self.unknown(name, is_operand, macros) else {
                return as_written(name, is_operand);
            };
            asked.borrow_mut().push((name.text.clone(), unknown));
            let is_defined = self.guesses.reversed.contains(&Guess::Undefined(name.text.clone()));
            (is_operand || !is_defined).then_some(is_defined)
        };

        // If the undecided names cannot matter, as in `#if FOG && 0`, the first evaluation succeeds
        // and nothing is asked about them.
        let holds = truth(&without_guess, false).or_else(|_| truth(&with_guess, false));
        // The names are taken first, since the evaluation in 64 bits would note them again.
        let asked = asked.take();
        let holds_in_64_bits = truth(&with_guess, true);
        let holds = match holds {
            Ok(holds) => holds,
            Err(why) => {
                let is_from_host = tokens.iter().any(|token| token.from_host.is_some());
                let unknown = Unknown::Condition { at, why, is_from_host };
                return Ok(!self.guesses.ask(Guess::Holds(spell(&tokens)), unknown, basis));
            }
        };

        for (name, unknown) in asked {
            self.latest_question.insert(name.clone(), self.guesses.questions.len());
            self.guesses.ask(Guess::Undefined(name), unknown, basis);
        }

        // If 64 bits give the opposite answer, the width is a guess too. Reversing it flips the
        // result.
        let is_flipped = holds_in_64_bits.is_ok_and(|holds_in_64_bits| holds_in_64_bits != holds)
            && self.guesses.ask(Guess::NarrowConditions, Unknown::Width { at }, basis);
        Ok(holds != is_flipped)
    }

    /// Why the compiler may see a definition of the name `token` that this reading does not, or
    /// `None` if the name is settled. `is_operand` says whether the name follows `defined`.
    fn unknown(&self, token: &GlslToken, is_operand: bool, macros: &Macros) -> Option<Unknown> {
        let (name, at) = (token.text.clone(), token.at.clone());
        // A name that is left over from the host's own value, as with `defines(N = COUNT)`, is
        // probably a Rust constant, and gets a cure of its own.
        let define = token.from_host.clone().filter(|_| !is_operand && !is_extension(&name));
        Some(match define {
            _ if self.undefined.contains(&name) => return None,
            Some(define) if token.is_any(&["true", "false"]) => {
                Unknown::HostFlag { define, name, at }
            }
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

    /// Notes that the text defines `name`, at a line whose enclosing conditions have the
    /// questions `under`. If one of those is about `name` itself, the definition is an include
    /// guard or a default. That question is then answered, and leaves `under`.
    ///
    /// A driver or a skipped import may well replace a default, though. So a question that is not
    /// just for the host is answered only if the definition `is_like_guard`.
    pub fn answer(&mut self, name: &str, is_like_guard: bool, under: &mut Basis) {
        let Some(&index) = self.latest_question.get(name) else { return };
        let question = &mut self.guesses.questions[index];
        question.is_answered |= (question.is_for_host || is_like_guard) && under.remove(index);
    }
}
