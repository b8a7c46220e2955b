//! Records what a reading of the shader had to assume, and which tokens rest on each assumption.
//!
//! A [`Guess`] is one assumption, such as "the host does not define `FOG`". Each time a reading
//! relies on a guess it adds a [`Question`] to a list. A [`Basis`] is a set of indices into that
//! list: the questions whose answers could change some token, macro or declaration.
//!
//! ```glsl
//! #ifdef HIGH            // question 0: is `HIGH` undefined?
//! #define N 8
//! #else
//! #define N 4            // the macro `N` gets the basis {0}
//! #endif
//! uniform A { vec4 taps[N]; };   // so does the token `4`, and through it `A`
//! uniform B { vec4 color; };     // `B` has an empty basis, and is certain
//! ```
//!
//! A basis may hold more questions than really matter. `doubts` finds out which do, by reading the
//! shader again with those guesses reversed.

use std::rc::Rc;

use super::errors::Unknown;
use crate::fault::Fault;
use crate::prelude::*;

/// An assumption about something outside the text. A reading makes each assumption as it is
/// described here, unless it has been told to reverse it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Guess {
    /// Nothing outside the text defines this name. When reversed, the name is defined, with an
    /// unknown value.
    Undefined(Arc<str>),
    /// The condition with this text, which cannot be evaluated, is true.
    Holds(String),
    /// The compiler evaluates `#if` with integers of 32 bits, and not 64.
    NarrowConditions,
    /// The compiler folds float constants in double precision, and not single.
    DoublePrecision,
    /// A `//` comment that ends in a `\` takes in the next line.
    CommentsContinue,
}

/// One spot in the text where a reading relied on a guess.
#[derive(Clone)]
pub(super) struct Question {
    pub guess: Guess,
    /// The explanation and the cure, for the error of a block that turns out to depend on the
    /// guess.
    pub unknown: Fault,
    /// Whether the guess is about a name that only the host could define, and no driver or skipped
    /// import. Hosts switch whole blocks on and off all the time, so such a name puts a block in
    /// doubt only if it changes the members, and not if it just removes the block.
    pub is_for_host: bool,
    /// Whether the text goes on to define the name, as an include guard or a default does. Such a
    /// question puts nothing in doubt.
    pub is_answered: bool,
}

/// The guesses of one reading.
#[derive(Default)]
pub(super) struct Guesses {
    /// The guesses that this reading takes the other way. The first reading reverses none.
    pub reversed: BTreeSet<Guess>,
    /// The questions in the order in which they came up. A [`Basis`] has indices into this list.
    pub questions: Vec<Question>,
}

impl Guesses {
    /// Adds a question about `guess`, and puts it in `basis`. Returns whether this reading reverses
    /// the guess.
    pub fn ask(&mut self, guess: Guess, unknown: Unknown, basis: &mut Basis) -> bool {
        let is_reversed = self.reversed.contains(&guess);
        let is_for_host = matches!(unknown, Unknown::Name { note: None, .. });
        basis.add(&Basis::of([self.questions.len()]));
        let unknown = unknown.into();
        self.questions.push(Question { guess, unknown, is_for_host, is_answered: false });
        is_reversed
    }

    /// The questions of `basis` that are not answered, in the order in which they came up.
    pub fn open<'a>(&'a self, basis: &'a Basis) -> impl Iterator<Item = &'a Question> {
        let all = basis.indices().iter().map(|&index| &self.questions[index]);
        all.filter(|question| !question.is_answered)
    }

    /// The names that the unanswered questions of `basis` ask about and that only the host could
    /// define, sorted and without repeats.
    pub fn open_macros(&self, basis: &Basis) -> Vec<Arc<str>> {
        let names = self.open(basis).filter_map(|question| match &question.guess {
            Guess::Undefined(name) if question.is_for_host => Some(name.clone()),
            _ => None,
        });
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// The questions whose answers could change something, as sorted indices into
/// [`Guesses::questions`].
///
/// Each token has three of these, so a basis takes one word and is cheap to clone.
#[derive(Clone, Debug, Default)]
pub(super) struct Basis(Option<Rc<Vec<usize>>>);

impl Basis {
    /// The most questions that a basis holds. Without a cap, a file with many conditions would cost
    /// quadratic time. `doubts` treats whatever has a full basis as being in doubt.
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

    /// Whether the basis has reached its capacity, and so may have lost questions.
    pub fn is_full(&self) -> bool {
        self.indices().len() == Basis::CAPACITY
    }

    /// Adds the questions of `other`. It allocates only if both have some, and `other` has a new
    /// one.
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

    /// Removes the question `index`, and returns whether it did. A full basis stays as it is, since
    /// it would otherwise no longer show that it may have lost questions.
    pub fn remove(&mut self, index: usize) -> bool {
        let is_there = self.indices().contains(&index) && !self.is_full();
        if is_there {
            *self = Basis::of(self.indices().iter().copied().filter(|&it| it != index));
        }
        is_there
    }
}

/// The questions whose answers could change a token, in three sets by how they would change it.
#[derive(Clone, Debug, Default)]
pub(super) struct Trace {
    /// The questions that could change the token itself. They come from the macros that produced
    /// it, from a macro of its name that might be defined, and from switched-off qualifiers
    /// directly before it, as when an `#ifdef` encloses only `layout(std140)`.
    pub own: Basis,
    /// The questions of the conditional directives between the previous token and this one. Other
    /// answers could put more tokens there.
    pub before: Basis,
    /// The questions of the conditions that enclose the token. Other answers could remove it.
    pub under: Basis,
}

impl Trace {
    /// Takes over the questions of `other`, which belongs to something that leaves no token of its
    /// own, such as a macro's call.
    pub fn inherit(&mut self, other: &Trace) {
        self.own.add(&other.own);
        self.before.add(&other.before);
    }
}
