//! The names that the shader has declared so far, and the evaluation of lengths and other numbers
//! with them. After `const int N = 4;` the scope turns the tokens `[N * 2][]` into the lengths
//! `[Some(8), None]`.
//!
//! Each lookup of a name also notes the guesses that its declaration rests on, so that the scanner
//! can pass them on to the declaration that is being read. The expression parser has only a shared
//! reference, which is why some fields are cells.

use std::cell::{Cell, RefCell};

use super::types;
use crate::expr::{ExprValue, Number};
use crate::glsl::errors::{GlslError, NoValue};
use crate::glsl::expr::{self, Declarations, NameSource, evaluate};
use crate::glsl::guess::Basis;
use crate::glsl::lex::{GlslToken, closing};
use crate::prelude::*;
use crate::{Declared, Fault, Location, Result, SwitchedOff, limits};

/// The global names at one point of the shader. A declaration that failed is kept with its error,
/// which is reported only for whatever uses it.
#[derive(Default)]
pub(super) struct GlslScope {
    /// The value of each constant. Other variables are here too, as values of which only the
    /// lengths are known.
    pub constants: BTreeMap<Arc<str>, ExprValue>,
    /// For each constant that is or depends on a specialization constant: the name of that
    /// specialization constant, and the value that this one has if nothing is specialized.
    pub specialized: BTreeMap<Arc<str>, (Arc<str>, ExprValue)>,
    /// Whether lookups give those unspecialized values. See [`Self::with_defaults`].
    uses_defaults: Cell<bool>,
    /// Structs, and the names of `buffer_reference` blocks.
    pub types: BTreeMap<Arc<str>, Result<Declared>>,
    /// The names that switched-off text seems to declare, for messages.
    pub switched_off: BTreeMap<Arc<str>, SwitchedOff>,
    /// The sentence to append to a message about something missing, if an import was skipped.
    pub import_note: Option<Fault>,
    /// For each name, the questions that could change its declaration.
    pub bases: BTreeMap<Arc<str>, Basis>,
    /// The names that the current declaration has added.
    pub declared: Vec<Arc<str>>,
    /// The questions of all the names that the current declaration has looked up.
    pub used: RefCell<Basis>,
    /// Whether this reading rounds each float to single precision, and not double.
    pub is_single_precision: bool,
    /// Whether the current expression has had a float among its intermediate values.
    met_float: Cell<bool>,
    /// Where the current declaration got an integer or a `bool` from float arithmetic, as in
    /// `int(0.29 * 100.0)`. Such a result may depend on the compiler's precision.
    pub rounded_at: RefCell<Option<Location>>,
}

impl Declarations for GlslScope {
    /// A declared struct comes before a built-in type, since a shader that lacks the extension may
    /// declare its own `u64vec2`.
    fn base(&self, name: &str) -> Option<Result<Declared>> {
        self.note_use(name);
        self.types.get(name).cloned().or_else(|| types::built_in(name).map(Ok))
    }

    fn constant(&self, name: &str) -> Option<ExprValue> {
        self.note_use(name);
        let default = self.specialized.get(name).filter(|_| self.uses_defaults.get());
        default.map(|(_, value)| value).or(self.constants.get(name)).cloned()
    }

    fn fold(&self, value: ExprValue) -> ExprValue {
        self.met_float.set(self.met_float.get() || value.is_float());
        if self.is_single_precision { value.map(&Number::single) } else { value }
    }
}

impl GlslScope {
    /// Notes that the current declaration depends on the declaration of `name`.
    pub fn note_use(&self, name: &str) {
        self.bases.get(name).inspect(|basis| self.used.borrow_mut().add(basis));
    }

    /// Turns `fault`, which is about something missing, into an error that also names the skipped
    /// imports that may have it.
    pub fn with_import_note(&self, fault: GlslError) -> Fault {
        match self.import_note.clone() {
            Some(note) => GlslError::Noted { fault: fault.into(), note }.into(),
            None => fault.into(),
        }
    }

    pub fn add_constant(&mut self, name: Arc<str>, value: ExprValue) {
        self.declared.push(name.clone());
        self.constants.insert(name, value);
    }

    /// The value of the expression `tokens`. Sets `rounded_at` if it may depend on float precision.
    pub fn evaluate(&self, tokens: &[GlslToken]) -> expr::OrNoValue<ExprValue> {
        self.met_float.set(false);
        let value = evaluate(tokens, NameSource::Constants(self))?;
        if self.met_float.get() && value.numbers().is_ok() && !value.is_float() {
            self.rounded_at.replace(Some(tokens[0].at.clone()));
        }
        Ok(value)
    }

    /// The name of the first specialization constant that `tokens` depend on, directly or through
    /// another constant.
    pub fn specialized_by(&self, tokens: &[GlslToken]) -> Option<Arc<str>> {
        tokens.iter().find_map(|token| Some(self.specialized.get(&token.text)?.0.clone()))
    }

    /// Calls `read` with each specialization constant at its default, whatever the options say.
    pub fn with_defaults<T>(&self, read: impl FnOnce() -> T) -> T {
        self.uses_defaults.set(true);
        let outcome = read();
        self.uses_defaults.set(false);
        outcome
    }

    /// The lengths in `brackets` as the compiler counts them when it works out offsets, which is
    /// before any constant is specialized. So `[N]` counts as the default of the specialization
    /// constant `N`, but glslang counts any expression of one, such as `[N + 1]`, as 1.
    pub fn laid_out_lengths(&self, mut brackets: &[GlslToken]) -> Result<Vec<Option<usize>>> {
        let mut lengths = Vec::new();
        while let Some(close) = closing(brackets, "[", "]") {
            let (level, inside) = (&brackets[..=close], &brackets[1..close]);
            let is_bare = |name: &str| inside.iter().all(|token| token.is_any(&[name, "(", ")"]));
            match self.specialized_by(inside) {
                Some(name) if !is_bare(&name) => lengths.push(Some(1)),
                _ => lengths.extend(self.with_defaults(|| self.lengths(level).0)?),
            }
            brackets = &brackets[close + 1..];
        }
        Ok(lengths)
    }

    /// Evaluates a length, an offset or an alignment, which must be at least `least`. `what` says
    /// which it is, for messages.
    pub fn number(&self, what: &'static str, tokens: &[GlslToken], least: i64) -> Result<usize> {
        let at = tokens[0].at.clone();
        match self.evaluate(tokens).and_then(|value| Ok(value.integer()?)) {
            Ok(value) if (least..=limits::SCALARS as i64).contains(&value) => Ok(value as usize),
            Ok(value) => Err(GlslError::OutOfRange { what, at, value, least }.into()),
            Err(why) => {
                let is_from_host = matches!(*why, NoValue::FromHost(..));
                Err(self.with_import_note(GlslError::NoNumber { what, at, why, is_from_host }))
            }
        }
    }

    /// Reads the array levels that start `tokens`, such as `[2][]`. Returns their lengths,
    /// outermost first and with `None` for `[]`, and the tokens that follow them.
    pub fn lengths<'a>(
        &self,
        mut tokens: &'a [GlslToken],
    ) -> (Result<Vec<Option<usize>>>, &'a [GlslToken]) {
        let mut lengths = Vec::new();
        while tokens.first().is_some_and(|open| open.is("[")) {
            let Some(close) = closing(tokens, "[", "]") else { break };
            // One level past the limit is enough for the type to be refused later. More are not
            // kept, since each name in the declaration gets a copy of this list.
            if lengths.len() <= limits::TYPE_NESTING {
                let len = (close > 1).then(|| self.number("array length", &tokens[1..close], 1));
                lengths.push(len.transpose());
            }
            tokens = &tokens[close + 1..];
        }
        (lengths.into_iter().collect(), tokens)
    }
}
