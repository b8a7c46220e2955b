//! What a shader cannot tell about itself, and which of its parts that may change.

use std::rc::Rc;

use super::errors::Unknown;
use crate::fault::Fault;
use crate::prelude::*;

/// Each says what a reading assumes, unless it reverses the guess.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Guess {
    /// That nothing outside the text defines this name. Reversed, the name has an unknown value.
    Undefined(Arc<str>),
    /// That this condition, which cannot be evaluated, holds.
    Holds(String),
    /// That `#if` works in 32 bits.
    NarrowConditions,
    /// That constants are folded in double precision.
    DoublePrecision,
    /// That a `//` comment goes on after a `\`.
    CommentsContinue,
}

/// One place where a reading needs a guess.
#[derive(Clone)]
pub(super) struct Question {
    pub guess: Guess,
    pub unknown: Fault,
    /// Whether only the host could define the name. Hosts switch whole blocks on and off all the
    /// time, so for such a name only other members make a doubt.
    pub is_for_host: bool,
    /// Whether the text goes on to define the name, as a guard or a default does.
    pub is_answered: bool,
}

/// The guesses of one reading.
#[derive(Default)]
pub(super) struct Guesses {
    pub reversed: BTreeSet<Guess>,
    pub questions: Vec<Question>,
}

impl Guesses {
    /// Notes that `basis` needs `guess`. Returns whether this reading reverses it.
    pub fn ask(&mut self, guess: Guess, unknown: Unknown, basis: &mut Basis) -> bool {
        let is_reversed = self.reversed.contains(&guess);
        let is_for_host = matches!(unknown, Unknown::Name { note: None, .. });
        basis.add(&Basis::of([self.questions.len()]));
        let unknown = unknown.into();
        self.questions.push(Question { guess, unknown, is_for_host, is_answered: false });
        is_reversed
    }

    /// The questions of `basis` that are still open, in the order in which they came up.
    pub fn open<'a>(&'a self, basis: &'a Basis) -> impl Iterator<Item = &'a Question> {
        let all = basis.indices().iter().map(|&index| &self.questions[index]);
        all.filter(|question| !question.is_answered)
    }

    /// The names among those questions that only the host could define, each once.
    pub fn open_macros(&self, basis: &Basis) -> Vec<Arc<str>> {
        let names = self.open(basis).filter_map(|question| match &question.guess {
            Guess::Undefined(name) if question.is_for_host => Some(name.clone()),
            _ => None,
        });
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// The questions whose answers may change something, as sorted indices. It is cheap to clone, and
/// takes one word, since each token has three.
#[derive(Clone, Debug, Default)]
pub(super) struct Basis(Option<Rc<Vec<usize>>>);

impl Basis {
    /// A basis stops growing here, which keeps a reading's cost linear.
    const CAPACITY: usize = 128;

    fn of(indices: impl IntoIterator<Item = usize>) -> Basis {
        Basis(Some(Rc::new(indices.into_iter().take(Basis::CAPACITY).collect())))
    }

    pub fn indices(&self) -> &[usize] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.indices().is_empty()
    }

    /// Whether it may have lost questions.
    pub fn is_full(&self) -> bool {
        self.indices().len() == Basis::CAPACITY
    }

    pub fn add(&mut self, other: &Basis) {
        let (Some(ours), Some(theirs)) = (&self.0, &other.0) else {
            return self.0 = self.0.take().or_else(|| other.0.clone());
        };
        let is_new = |index: &usize| ours.binary_search(index).is_err();
        if !Rc::ptr_eq(ours, theirs) && !self.is_full() && theirs.iter().any(is_new) {
            let all: BTreeSet<usize> = ours.iter().chain(theirs.iter()).copied().collect();
            *self = Basis::of(all);
        }
    }

    /// Returns whether the question was there.
    pub fn remove(&mut self, index: usize) -> bool {
        let is_there = self.indices().contains(&index) && !self.is_full();
        if is_there {
            *self = Basis::of(self.indices().iter().copied().filter(|&it| it != index));
        }
        is_there
    }
}

/// What may change a token.
#[derive(Clone, Debug, Default)]
pub(super) struct Trace {
    /// Through the macros that it comes from or may be, or through qualifiers just before it that
    /// are switched off.
    pub own: Basis,
    /// Of the conditional directives between it and the token before.
    pub before: Basis,
    /// Of the conditions around it.
    pub under: Basis,
}

impl Trace {
    /// Takes over from something that leaves no token of its own, such as a macro's call.
    pub fn inherit(&mut self, other: &Trace) {
        self.own.add(&other.own);
        self.before.add(&other.before);
    }
}
