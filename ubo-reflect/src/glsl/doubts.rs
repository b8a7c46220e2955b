//! Reads a shader as often as needed to find the blocks and structs that rest on a guess, and turns
//! those into errors.
//!
//! The first reading makes every guess in the usual way (see `guess`), and tells which guesses
//! could affect each declaration. Usually there are none, and that reading is the result. Otherwise
//! each *trial* reads the shader again with some of those guesses reversed, first alone and then
//! together, until the declaration comes out differently or all ways have been tried.
//!
//! ```glsl
//! uniform Sky {
//! #if defined(FOG) && defined(HAZE)
//!     float density;
//! #endif
//!     vec4 color;
//! };
//! ```
//!
//! The first reading asks only about `FOG`. The trial that defines `FOG` leaves `Sky` as it is, but
//! asks about `HAZE`. The trial that defines both adds a member, so `Sky` is in doubt.
//!
//! The number of trials can grow exponentially, so they share a budget. A declaration whose trials
//! do not fit in it is an error too, which says "may depend" and not "depends".

use std::collections::VecDeque;
use std::rc::Rc;

use super::errors::InDoubt;
use super::guess::{Guess, Question};
use super::limits;
use super::preprocess::{ErrorDirective, GlslFiles};
use super::scan::{self, Finding, GlslReading};
use crate::prelude::*;
use crate::{Entry, Fault, Result, Shader};

/// All trials of a shader together may cost `READINGS * tokens + SPARE_TOKENS`, where `tokens` is
/// the cost of the first reading, but no more than the limit of one reading.
const READINGS: usize = 32;
/// An allowance on top, so that a short shader can have many more trials than `READINGS`.
const SPARE_TOKENS: usize = 1 << 19;

/// Reads the shader, and replaces each block and struct that depends on a guess with an error.
pub(super) fn read(sources: &mut GlslFiles<'_>) -> Result<Shader> {
    let (mut shader, first) = scan::read(sources, BTreeSet::new())?;

    // An `#error` fails the whole shader if only the host's names could avoid it, since the options
    // have to give those. One that a driver or a skipped import may avoid does not.
    let mut error_directives = first.error_directives.iter();
    let error =
        error_directives.find(|error| first.guesses.open(&error.under).all(|it| it.is_for_host));
    if let Some(fault) = error.map(|error| &error.fault).or(first.missing_file.as_ref()) {
        return Err(fault.clone());
    }
    if first.guesses.questions.iter().all(|question| question.is_answered) {
        return Ok(shader);
    }

    let budget = (READINGS * first.tokens + SPARE_TOKENS).min(limits::TOKENS);
    let mut trials = Trials { sources, first: &first, others: BTreeMap::new(), budget };
    refuse_doubtful_entries(&mut shader, &mut trials);
    add_hidden_blocks(&mut shader, &mut trials);
    Ok(shader)
}

/// Makes an error of each block and struct that a reversed guess changes. If a guess changes only
/// the set or the binding, those become unknown.
fn refuse_doubtful_entries(shader: &mut Shader, trials: &mut Trials<'_, '_>) {
    let mut outcomes = BTreeMap::new();
    let entries = shader.blocks.iter_mut().chain(&mut shader.structs);
    for entry in entries.filter(|entry| entry.block.is_ok()) {
        for key in scan::keys(entry) {
            let outcome = outcomes.entry(key).or_insert_with_key(|key| trials.investigate(key));
            if outcome.changes_binding {
                (entry.set, entry.binding) = (None, None);
            }
            if let Some(doubt) = outcome.doubt(&entry.name) {
                entry.block = Err(doubt);
                break;
            }
        }
    }
}

/// Adds an error for each block that is switched off in the first reading but that a trial finds,
/// such as one under `#ifdef GL_ARB_bindless_texture`. Whoever looks for the block then learns what
/// it depends on.
fn add_hidden_blocks(shader: &mut Shader, trials: &mut Trials<'_, '_>) {
    for (name, _) in shader.switched_off.iter().filter(|(_, off)| off.is_block) {
        let outcome = (!trials.first.findings.contains_key(name)).then(|| trials.investigate(name));
        if let Some(outcome @ TrialOutcome { entry: Some(entry), .. }) = &outcome {
            shader.blocks.extend(outcome.doubt(name).map(|doubt| entry.with_block(Err(doubt))));
        }
    }
}

/// What the trials find out about the declarations of one name.
#[derive(Default)]
struct TrialOutcome {
    /// The question that the error should name. `None` if the declarations are not in doubt.
    blamed: Option<Question>,
    /// Whether a trial really gave other declarations. Otherwise the doubt only means that not
    /// every way could be tried.
    is_proven: bool,
    /// The undefined macros that could change the declarations, according to the first reading.
    names: BTreeSet<Arc<str>>,
    /// The declaration as the trial that differs has it, without its members.
    entry: Option<Entry<()>>,
    /// Whether some trial gave another set or binding.
    changes_binding: bool,
}

impl TrialOutcome {
    /// The error for the declaration `name`, if it is in doubt.
    fn doubt(&self, name: &Arc<str>) -> Option<Fault> {
        let Question { guess, unknown, .. } = self.blamed.clone()?;
        let others = self.names.iter().filter(|name| Guess::Undefined((*name).clone()) != guess);
        let (name, others) = (name.clone(), others.cloned().collect());
        Some(InDoubt::Depends { name, unknown, is_proven: self.is_proven, others }.into())
    }
}

/// One way to read the shader that is waiting to be tried.
#[derive(Default)]
struct Trial {
    /// The questions whose guesses to reverse. Each came up in the reading that reverses those
    /// before it.
    reversed: Vec<Question>,
    /// The guesses that this trial's successors need not reverse, because they are reversed here or
    /// other trials cover them. This keeps one set of guesses from being tried in several orders.
    settled: BTreeSet<Guess>,
}

/// The readings of one shader so far. All declarations share them, and the budget.
struct Trials<'a, 'f> {
    sources: &'a mut GlslFiles<'f>,
    /// The reading that reverses no guess.
    first: &'a GlslReading,
    /// The other readings, by the guesses that they reverse. `None` stands for a reading that
    /// failed. Each keeps only the `#error`s that the first reading lacks.
    others: BTreeMap<BTreeSet<Guess>, Option<Rc<GlslReading>>>,
    /// How many more tokens the trials may read.
    budget: usize,
}

impl Trials<'_, '_> {
    /// Tries the guesses that could affect the declarations that `key` finds. The search is breadth
    /// first, so it finds the fewest guesses that make a difference.
    fn investigate(&mut self, key: &str) -> TrialOutcome {
        let nothing = Finding::default();
        let original = self.first.findings.get(key).unwrap_or(&nothing);
        let mut outcome = TrialOutcome::default();
        // Half of the budget stays for the declarations that follow.
        let reserve = self.budget / 2;
        let mut pending = VecDeque::from([Trial::default()]);
        while let Some(Trial { reversed, mut settled }) = pending.pop_front() {
            let other;
            let reading = if reversed.is_empty() {
                self.first
            } else {
                other = (self.budget > reserve).then(|| self.reading(&reversed)).flatten();
                // Without this reading, nothing shows that the declarations stay the same.
                let Some(other) = &other else {
                    return TrialOutcome { blamed: reversed.into_iter().next(), ..outcome };
                };
                other
            };

            let in_trial = reading.findings.get(key).unwrap_or(&nothing);
            // No compiler accepts a reading that reaches a new `#error`. So its declarations are
            // not compared, and only the guesses that could avoid the `#error` are followed.
            let new_error = reading.error_directives.first().filter(|_| !reversed.is_empty());
            if new_error.is_none() {
                let may_vanish = reversed.iter().any(|question| question.is_for_host);
                let has_vanished = in_trial.shapes.len() < original.shapes.len() && !may_vanish;
                if has_vanished || !in_trial.shapes.is_subset(&original.shapes) {
                    let (blamed, entry) = (reversed.into_iter().next(), in_trial.entry.clone());
                    return TrialOutcome { blamed, is_proven: true, entry, ..outcome };
                }
                outcome.changes_binding |= !in_trial.bindings.is_subset(&original.bindings);
            }

            // Queue one trial for each further guess. The host may switch whole declarations on and
            // off, so its names do not count if they only enclose a declaration, or if the first
            // reading has none.
            let basis =
                new_error.map_or_else(|| reading.basis_of(key), |error| error.under.clone());
            let enclosing = reading.guesses.open(&in_trial.under).filter(|it| !it.is_for_host);
            let questions = reading.guesses.open(&basis).chain(enclosing);
            for question in questions.filter(|it| !it.is_for_host || !original.shapes.is_empty()) {
                if let (Guess::Undefined(name), []) = (&question.guess, &reversed[..]) {
                    outcome.names.insert(name.clone());
                }
                if settled.insert(question.guess.clone()) {
                    self.budget = self.budget.saturating_sub(settled.len());
                    let reversed = reversed.iter().chain([question]).cloned().collect();
                    pending.push_back(Trial { reversed, settled: settled.clone() });
                }
            }

            // A full basis may have lost questions. Those cannot be tried, so they leave a doubt.
            if basis.is_full() && outcome.blamed.is_none() {
                outcome.blamed = reversed.first().or(reading.guesses.open(&basis).next()).cloned();
            }
        }
        outcome
    }

    /// The reading that reverses the guesses of these questions, or `None` if it fails. A reading
    /// is made, and charged to the budget, only once.
    fn reading(&mut self, reversed: &[Question]) -> Option<Rc<GlslReading>> {
        let reversed = reversed.iter().map(|question| question.guess.clone()).collect();
        let known = self.others.entry(reversed).or_insert_with_key(|reversed| {
            let reading = scan::read(self.sources, reversed.clone()).ok();
            // A reading that fails has no known cost, but may have gone on up to a limit.
            let cost = reading.as_ref().map_or(self.budget / 2, |(_, reading)| reading.tokens);
            self.budget = self.budget.saturating_sub(cost);
            let (_, mut reading) = reading?;

            let line_of = |error: &ErrorDirective| (error.at.file.clone(), error.at.line);
            let in_first: BTreeSet<_> = self.first.error_directives.iter().map(line_of).collect();
            reading.error_directives.retain(|error| !in_first.contains(&line_of(error)));
            Some(Rc::new(reading))
        });
        known.clone()
    }
}
