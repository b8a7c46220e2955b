//! Follows `#if` and its relatives through a file, to tell whether the text at each point is on,
//! off or unsure.
//!
//! Every branch that the host may take is kept. If nothing settles `HDR` here, both constants are
//! read, and the tokens of each are marked with the doubt about `HDR`:
//!
//! ```wgsl
//! #ifdef HDR
//! const BITS = 16;
//! #else
//! const BITS = 8;
//! #endif
//! ```
//!
//! The doubt becomes an error only for a block that uses `BITS`, and only because the two values
//! differ.

use super::composers::DirectiveDialect;
use super::conditions::{BranchChain, Truth};
use super::dialects::{ConditionalStep, DirectiveLine};
use super::errors::WgslError;
use super::text::WgslText;
use super::tokens::{TextCursor, WgslToken};
use crate::fault::Result;
use crate::location::Location;

/// What holds for the text at one point of a file.
#[derive(Clone, Copy, Default)]
pub(super) struct ScanState {
    /// Whether a condition certainly switches the text off.
    pub is_off: bool,
    /// If the host may leave the text out, the index of the doubt that says why.
    pub doubt: Option<u32>,
    /// The function that the text is in, if any.
    pub function: Option<OpenFunction>,
}

/// A function whose body has not ended.
#[derive(Clone, Copy)]
pub(super) struct OpenFunction {
    /// How many of its braces are open. That is 0 between its `fn` and its body.
    pub depth: usize,
    /// The line of its `fn`.
    pub line: u32,
}

/// An `#if` that has not ended.
#[derive(Default)]
pub(super) struct OpenWgslIf {
    chain: BranchChain,
    /// The state before the `#if`, from which each branch starts.
    outer: ScanState,
    /// Whether the braces of the current branch still count after the `#endif`. Only one branch's
    /// may, since each branch may open the same function with another signature.
    keeps_braces: bool,
    /// The function that will be open after the `#endif`.
    function_after: Option<OpenFunction>,
    /// The directive that started the current branch.
    pub at: Location,
}

impl<'a> WgslText<'a> {
    /// What `line` does in this reading's dialect. This also notes in `signs` what the line shows
    /// about naga_oil.
    pub(super) fn step(
        &mut self,
        line: DirectiveLine<'_, 'a>,
        state: &ScanState,
        at: &Location,
    ) -> ConditionalStep<'a> {
        let in_naga_oil = line.step_in_naga_oil();
        if let Some(quirk) = line.quirk() {
            self.signs.quirks.entry(quirk).or_insert_with(|| at.clone());
        }

        // Only the shader's own lines count here. naga_oil composes just the modules whose items
        // are used, so a line that it would refuse in a module proves nothing.
        if !at.is_imported {
            let define = line.define_in_naga_oil();
            self.signs.hoisted.extend(define.map(|(name, value)| (name.into(), value)));
            // naga_oil leaves a line that it does not know in the text, where naga refuses it.
            let is_unknown = matches!(line.keyword.text, "undef" | "elif" | "elifdef" | "elifndef");
            let is_left = is_unknown && !state.is_off && state.doubt.is_none();
            self.signs.is_refused |= is_left || in_naga_oil.is_none();
        }

        match (self.dialect, in_naga_oil) {
            (DirectiveDialect::NagaOil(_), Some(step)) => step,
            _ => line.step_in_c(),
        }
    }

    /// Updates `state` for the text after a conditional directive, which does `step` and is spelled
    /// `keyword`. `after` is at the end of its line. `conditionals` has the file's unfinished
    /// `#if`s, outermost first.
    pub(super) fn follow_conditional(
        &mut self,
        step: ConditionalStep<'a>,
        keyword: &str,
        at: Location,
        after: &TextCursor<'a>,
        state: &mut ScanState,
        conditionals: &mut Vec<OpenWgslIf>,
    ) -> Result<()> {
        if let ConditionalStep::If(_) = step {
            conditionals.push(OpenWgslIf {
                outer: *state,
                keeps_braces: true,
                ..Default::default()
            });
        }
        let Some(open) = conditionals.last_mut() else {
            let directive = format!("#{keyword}");
            return Err(WgslError::Unpaired { directive, at, partner: "#if" }.into());
        };

        // End the branch before this directive.
        if open.keeps_braces {
            open.function_after = state.function;
        }
        *state = open.outer;

        let own_truth = match step {
            ConditionalStep::EndIf | ConditionalStep::Other => {
                state.function = open.function_after;
                conditionals.pop();
                return Ok(());
            }
            _ if state.is_off => Truth::No,
            ConditionalStep::Else => Truth::Yes,
            ConditionalStep::If(test) | ConditionalStep::ElseIf(test) => {
                match self.is_default(&test, after.clone()) {
                    true => Truth::Yes,
                    false => self.settings.truth(&test, false, at.clone()),
                }
            }
        };

        // Start the next branch.
        let truth = open.chain.branch(own_truth);
        (state.is_off, open.at) = (matches!(truth, Truth::No), at);
        open.keeps_braces = matches!(truth, Truth::Yes | Truth::Unsure(_, true));
        if let Truth::Unsure(doubt, _) = truth {
            state.doubt = self.add_doubt(doubt);
        }
        Ok(())
    }

    /// Whether `test` is an `#ifndef N` of a name that nothing has mentioned, and `#define N` comes
    /// next in `ahead`. That is an include guard or a default, and counts as true without a doubt.
    ///
    /// A file that was not found may have given the name another value, though. So after a missing
    /// include, only a guard counts, which has no value.
    fn is_default(&self, test: &[WgslToken<'a>], mut ahead: TextCursor<'a>) -> bool {
        let words = test.iter().map(|token| token.text).filter(|it| !matches!(*it, "(" | ")"));
        let &["!", "defined", name] = &words.collect::<Vec<_>>()[..] else { return false };
        self.settings.get(name).is_none()
            && [ahead.next().text, ahead.next().text] == ["#define", name]
            && (self.missing.is_none() || ahead.next_on_line().is_none())
    }
}
