//! Finds the blocks and structs that rest on a guess.
//!
//! A reading tells which guesses may touch each declaration. Usually there are none. Otherwise
//! further readings reverse them, alone and together, until the declaration comes out differently
//! or all ways have been tried.

use std::collections::VecDeque;
use std::rc::Rc;

use super::errors::Doubt;
use super::guess::{Guess, Question};
use super::limits;
use super::preprocess::{Sources, Stop};
use super::scan::{self, Finding, Reading};
use crate::prelude::*;
use crate::{Entry, Fault, Result, Shader};

/// The further readings of a shader may cost this many times its tokens, and `SPARE_TOKENS` more,
/// up to the limit of one reading.
const READINGS: usize = 32;
const SPARE_TOKENS: usize = 1 << 19;

pub(super) fn read(sources: &mut Sources<'_>) -> Result<Shader> {
    let (mut shader, first) = scan::read(sources, BTreeSet::new())?;
    // A driver or an import may avoid an `#error`, but the options must give the host's names.
    let mut stops = first.stops.iter();
    let stop = stops.find(|stop| first.guesses.open(&stop.under).all(|it| it.is_for_host));
    if let Some(fault) = stop.map(|stop| &stop.fault).or(first.missing_file.as_ref()) {
        return Err(fault.clone());
    }
    if first.guesses.questions.iter().all(|question| question.is_answered) {
        return Ok(shader);
    }
    let budget = (READINGS * first.tokens + SPARE_TOKENS).min(limits::TOKENS);
    let mut trials = Trials { sources, first: &first, others: BTreeMap::new(), budget };
    let mut known = BTreeMap::new();
    let entries = shader.blocks.iter_mut().chain(&mut shader.structs);
    for entry in entries.filter(|entry| entry.block.is_ok()) {
        for key in scan::keys(entry) {
            let outcome = known.entry(key).or_insert_with_key(|key| trials.run(key));
            if outcome.moves_binding {
                (entry.set, entry.binding) = (None, None);
            }
            if let Some(doubt) = outcome.doubt(&entry.name) {
                entry.block = Err(doubt);
                break;
            }
        }
    }
    for (name, _) in shader.switched_off.iter().filter(|(_, off)| off.is_block) {
        let outcome = (!first.findings.contains_key(name)).then(|| trials.run(name));
        if let Some(outcome @ Outcome { entry: Some(entry), .. }) = &outcome {
            shader.blocks.extend(outcome.doubt(name).map(|doubt| entry.with_block(Err(doubt))));
        }
    }
    Ok(shader)
}

/// What the trials find out about the declarations of one name.
#[derive(Default)]
struct Outcome {
    /// The question to blame, if they are in doubt.
    blamed: Option<Question>,
    is_proven: bool,
    /// Each name that may change them.
    names: BTreeSet<Arc<str>>,
    /// How they are declared in the reading that differs.
    entry: Option<Entry<()>>,
    moves_binding: bool,
}

impl Outcome {
    fn doubt(&self, name: &Arc<str>) -> Option<Fault> {
        let Question { guess, unknown, .. } = self.blamed.clone()?;
        let others = self.names.iter().filter(|name| Guess::Undefined((*name).clone()) != guess);
        let (name, others) = (name.clone(), others.cloned().collect());
        Some(Doubt::Depends { name, unknown, is_proven: self.is_proven, others }.into())
    }
}

/// One way to read the shader.
#[derive(Default)]
struct Trial {
    /// The guesses to reverse. Each came up in the reading that reverses those before it.
    reversed: Vec<Question>,
    /// The guesses that are reversed here, or that other trials see to.
    settled: BTreeSet<Guess>,
}

struct Trials<'a, 'f> {
    sources: &'a mut Sources<'f>,
    first: &'a Reading,
    /// Each has only the stops that the first lacks. `None` for a reading that fails.
    others: BTreeMap<BTreeSet<Guess>, Option<Rc<Reading>>>,
    /// In tokens.
    budget: usize,
}

impl Trials<'_, '_> {
    /// Goes breadth first, so the fewest guesses that make a difference are found.
    fn run(&mut self, key: &str) -> Outcome {
        let nothing = Finding::default();
        let own = self.first.findings.get(key).unwrap_or(&nothing);
        let mut outcome = Outcome::default();
        // Half of the budget stays for the declarations that follow.
        let reserve = self.budget / 2;
        let mut pending = VecDeque::from([Trial::default()]);
        while let Some(Trial { reversed, mut settled }) = pending.pop_front() {
            let other;
            let reading = if reversed.is_empty() {
                self.first
            } else {
                other = (self.budget > reserve).then(|| self.reading(&reversed)).flatten();
                let Some(other) = &other else {
                    return Outcome { blamed: reversed.into_iter().next(), ..outcome };
                };
                other
            };
            let theirs = reading.findings.get(key).unwrap_or(&nothing);
            // No compiler takes a reading with a new `#error`, so only the ways around that matter.
            let stop = reading.stops.first().filter(|_| !reversed.is_empty());
            if stop.is_none() {
                let may_vanish = reversed.iter().any(|question| question.is_for_host);
                let has_vanished = theirs.shapes.len() < own.shapes.len() && !may_vanish;
                if has_vanished || !theirs.shapes.is_subset(&own.shapes) {
                    let (blamed, entry) = (reversed.into_iter().next(), theirs.entry.clone());
                    return Outcome { blamed, is_proven: true, entry, ..outcome };
                }
                outcome.moves_binding |= !theirs.bindings.is_subset(&own.bindings);
            }
            let basis = stop.map_or_else(|| reading.basis_of(key), |stop| stop.under.clone());
            let around = reading.guesses.open(&theirs.under).filter(|it| !it.is_for_host);
            let questions = reading.guesses.open(&basis).chain(around);
            for question in questions.filter(|it| !it.is_for_host || !own.shapes.is_empty()) {
                if let (Guess::Undefined(name), []) = (&question.guess, &reversed[..]) {
                    outcome.names.insert(name.clone());
                }
                if settled.insert(question.guess.clone()) {
                    self.budget = self.budget.saturating_sub(settled.len());
                    let reversed = reversed.iter().chain([question]).cloned().collect();
                    pending.push_back(Trial { reversed, settled: settled.clone() });
                }
            }
            // Questions that were lost cannot be tried, so they leave a doubt.
            if basis.is_full() && outcome.blamed.is_none() {
                outcome.blamed = reversed.first().or(reading.guesses.open(&basis).next()).cloned();
            }
        }
        outcome
    }

    fn reading(&mut self, reversed: &[Question]) -> Option<Rc<Reading>> {
        let reversed = reversed.iter().map(|question| question.guess.clone()).collect();
        let known = self.others.entry(reversed).or_insert_with_key(|reversed| {
            let reading = scan::read(self.sources, reversed.clone()).ok();
            // A reading that fails may have run up to a limit.
            let cost = reading.as_ref().map_or(self.budget / 2, |(_, reading)| reading.tokens);
            self.budget = self.budget.saturating_sub(cost);
            let (_, mut reading) = reading?;
            let place = |stop: &Stop| (stop.at.file.clone(), stop.at.line);
            let known: BTreeSet<_> = self.first.stops.iter().map(place).collect();
            reading.stops.retain(|stop| !known.contains(&place(stop)));
            Some(Rc::new(reading))
        });
        known.clone()
    }
}
